//! Sends a file, in such a way that it can never act as a page of this site.

use super::links;
use crate::error::Context;
use crate::server::refusal::{Answer, Refusal};
use axum::body::Body;
use axum::http::header;
use axum::response::IntoResponse;
use std::fs::File;
use std::path::Path;
use tokio::io::AsyncReadExt;

/// A picture in SVG could hold a script.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; sandbox; frame-ancestors 'none'";
/// A browser's own reader of PDFs does not work in a sandbox.
const POLICY_FOR_PDF: &str = "script-src 'none'; frame-ancestors 'none'";

/// For the browser to save under this name.
pub fn attachment(name: &str, body: impl Into<Body>) -> Answer {
    let name = links::escaped(name.rsplit('/').next().unwrap_or(name));
    let headers = [
        (
            header::CONTENT_TYPE,
            if name.ends_with(".zip") { "application/zip" } else { "application/octet-stream" }.into(),
        ),
        (header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}")),
        (header::CONTENT_SECURITY_POLICY, POLICY.into()),
    ];
    Ok((headers, body.into()).into_response())
}

/// For the browser to show: a picture or a PDF of the teacher's.
pub fn shown(path: &Path) -> Answer {
    let kind = mime_guess::from_path(path).first_or_octet_stream().to_string();
    let policy = if kind == "application/pdf" { POLICY_FOR_PDF } else { POLICY };
    Ok(([(header::CONTENT_TYPE, &*kind), (header::CONTENT_SECURITY_POLICY, policy)], open(path)?)
        .into_response())
}

pub fn open(path: &Path) -> Answer<Body> {
    path.is_file().then_some(()).ok_or_else(Refusal::not_found)?;
    Ok(streamed(File::open(path).or_unreadable(path)?))
}

/// The rest of the file, read as it is sent.
pub fn streamed(file: File) -> Body {
    Body::from_stream(futures_util::stream::try_unfold(tokio::fs::File::from_std(file), |mut file| async {
        let mut chunk = Vec::with_capacity(64 << 10);
        file.read_buf(&mut chunk).await.map(|size| (size > 0).then_some((chunk, file)))
    }))
}

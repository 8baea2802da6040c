//! Reads what a request sends, within limits: a form's fields, and any files.

use super::limits;
use super::refusal::{Answer, Refusal};
use crate::class::ongoing::SentFile;
use crate::text::messages::message;
use crate::text::units::show_size;
use axum::body::Body;
use axum::extract::{Form, FromRequest, Multipart, Request};
use axum::http::{StatusCode, header};
use futures_util::StreamExt;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// Room for the names and the boundaries around an upload's files.
const FRAMING_BYTES: u64 = 128 << 10;
/// A browser shows a refusal only once it has sent everything. Past this much, the connection is cut.
const MOST_DISCARDED_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub struct Sent {
    pub fields: HashMap<String, String>,
    /// The parts that are called `file`.
    pub files: Vec<SentFile>,
    /// When the last byte came.
    pub time: i64,
}

pub async fn read(request: Request, is_signed_in: bool) -> Answer<Sent> {
    let kind = request.headers().get(header::CONTENT_TYPE).map(|kind| kind.as_bytes().to_ascii_lowercase());
    let is_upload = is_signed_in && kind.is_some_and(|kind| kind.starts_with(b"multipart/form-data"));
    let (limit, framing, discarded, patience) = match (is_upload, is_signed_in) {
        (true, _) => (limits::UPLOAD_BYTES, FRAMING_BYTES, MOST_DISCARDED_BYTES, limits::UPLOAD_TIME),
        (false, true) => (limits::FORM_BYTES, 0, 0, limits::HEADER_TIME),
        (false, false) => (limits::STRANGERS_FORM_BYTES, 0, 0, limits::HEADER_TIME),
    };
    let too_large = || Refusal::too_large(message!("web-too-large", limit = show_size(limit)));
    let (parts, body) = request.into_parts();
    let bytes = tokio::time::timeout(patience, receive(body, limit + framing, discarded)).await;
    let bytes =
        bytes.map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, message!("web-upload-broke")))??;
    let bytes = bytes.ok_or_else(too_large)?;
    let mut sent = Sent { time: jiff::Timestamp::now().as_second(), ..Sent::default() };
    let (is_empty, mut request) = (bytes.is_empty(), Request::from_parts(parts, bytes.into()));
    axum::extract::DefaultBodyLimit::disable().apply(&mut request);
    if is_upload {
        let parts = Multipart::from_request(request, &()).await.map_err(malformed)?;
        sent.add_parts(parts).await?;
    } else if !is_empty {
        Form(sent.fields) = Form::from_request(request, &()).await.map_err(malformed)?;
    }
    let size = sent
        .files
        .iter()
        .map(|file| file.bytes.len())
        .chain(sent.fields.values().map(String::len))
        .sum::<usize>();
    if size as u64 > limit { Err(too_large()) } else { Ok(sent) }
}

/// Gives `None` for a body of over `limit` bytes, of which up to `discarded` are read.
async fn receive(body: Body, limit: u64, discarded: u64) -> Answer<Option<Vec<u8>>> {
    let (mut chunks, mut bytes, mut size) = (body.into_data_stream(), Vec::new(), 0);
    while size <= limit.max(discarded)
        && let Some(chunk) = chunks.next().await
    {
        let chunk = chunk.map_err(|_| Refusal::bad_request(message!("web-upload-broke")))?;
        size += chunk.len() as u64;
        if size <= limit {
            bytes.extend_from_slice(&chunk);
        }
    }
    Ok((size <= limit).then_some(bytes))
}

fn malformed(cause: impl std::fmt::Display) -> Refusal {
    Refusal::bad_request(message!("web-malformed", cause = cause.to_string()))
}

impl Sent {
    async fn add_parts(&mut self, mut parts: Multipart) -> Answer<()> {
        while let Some(part) = parts.next_field().await.map_err(malformed)? {
            let (field, file_name) =
                (part.name().unwrap_or_default().to_owned(), part.file_name().map(String::from));
            let bytes = part.bytes().await.map_err(malformed)?;
            match file_name {
                // A browser sends this for a file input that was left empty.
                Some(name) if name.is_empty() && bytes.is_empty() => {}
                Some(name) if field == "file" => self.add_file(&name, bytes.into())?,
                None if field != "file" => {
                    drop(self.fields.insert(field, String::from_utf8_lossy(&bytes).into()))
                }
                _ => return Err(Refusal::bad_request(message!("web-bad-part"))),
            }
        }
        Ok(())
    }

    /// The name is kept as a path within the hand-in, as that of a file in a zip is.
    pub fn add_file(&mut self, sent_name: &str, bytes: Vec<u8>) -> Answer<()> {
        let parts = sent_name.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part));
        let name = String::from_iter(Vec::from_iter(parts).join("/").nfc());
        let is_inside =
            |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
        let clashes = |other: &SentFile| {
            other.name == name || is_inside(&name, &other.name) || is_inside(&other.name, &name)
        };
        if name.is_empty() || name.len() > limits::FILE_NAME_BYTES || name.contains(char::is_control) {
            return Err(Refusal::bad_request(message!("web-bad-file-name", limit = limits::FILE_NAME_BYTES)));
        } else if self.files.iter().any(clashes) {
            return Err(Refusal::bad_request(message!("web-file-twice", name = name)));
        } else if self.files.len() == limits::UPLOAD_FILES {
            return Err(Refusal::too_large(message!("web-too-many-files", limit = limits::UPLOAD_FILES)));
        }
        self.files.push(SentFile { name, bytes });
        Ok(())
    }
}

//! Takes problems from Competitive Companion, which posts each as JSON to a port on this machine.

use super::{Imported, Importer};
use crate::error::{Context, Error, Result};
use crate::problem::companion::{self, SentProblem};
use crate::text::messages::message;
use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::{HeaderMap, Method, StatusCode, header};
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

/// The ports that the extension posts to. Editors usually listen on the last few.
const PORTS: [u16; 7] = [10043, 10045, 10042, 6174, 4244, 1327, 27121];
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct CompanionListener(TcpListener);

/// Why a request is refused: an HTTP status, and the cause.
type Refusal = (StatusCode, String);

impl CompanionListener {
    /// Listens on loopback only. With no `port`, it takes the first of the extension's ports that is free.
    pub fn bind(port: Option<u16>) -> Result<CompanionListener> {
        let ports = port.map_or(PORTS.to_vec(), |port| vec![port]);
        let mut tries = ports.into_iter().map(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)));
        let first = tries.next().unwrap_or(Err(io::ErrorKind::AddrInUse.into()));
        first.or_else(|cause| tries.find_map(io::Result::ok).ok_or(cause)).map(CompanionListener).map_err(
            |cause| {
                Error::input(message!(
                    "cannot-listen",
                    port = port.unwrap_or(PORTS[0]).to_string(),
                    cause = cause.to_string()
                ))
                .help(message!("choose-a-port"))
            },
        )
    }

    pub fn port(&self) -> u16 {
        self.0.local_addr().map_or(0, |address| address.port())
    }

    /// Serves requests until an error stops the server. `report` is called for each imported problem, and for
    /// each refused request.
    pub fn serve(
        self,
        importer: Importer,
        report: impl Fn(Result<Imported>) + Send + Sync + 'static,
    ) -> Result<()> {
        let shared = Arc::new((importer, report));
        let answer = move |request: Request| async move {
            let (importer, report) = &*shared;
            let import = |problem: &SentProblem| {
                let imported = importer.import(problem);
                imported
                    .map(|imported| report(Ok(imported)))
                    .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
            };
            let status =
                match receive(request).await.and_then(|problems| problems.iter().try_for_each(import)) {
                    Ok(()) => StatusCode::OK,
                    Err((status, cause)) => {
                        report(Err(Error::input(message!("request-refused", cause = cause))));
                        status
                    }
                };
            (status, [(header::CONNECTION, "close")])
        };
        // One thread serves every request, so two imports never choose the same folder.
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().or_judge("listen")?;
        let served = runtime.block_on(async {
            self.0.set_nonblocking(true)?;
            axum::serve(tokio::net::TcpListener::from_std(self.0)?, axum::Router::new().fallback(answer))
                .await
        });
        served.or_judge("listen")
    }
}

async fn receive(request: Request) -> Result<Vec<SentProblem>, Refusal> {
    ensure_from_extension(request.method(), request.headers())?;
    if request.body().size_hint().lower() > companion::MAX_BYTES as u64 {
        return Err((StatusCode::PAYLOAD_TOO_LARGE, "it is over the limit of 16 MB".into()));
    }
    let malformed = |cause: &dyn std::fmt::Display| (StatusCode::BAD_REQUEST, cause.to_string());
    let body =
        tokio::time::timeout(TIMEOUT, axum::body::to_bytes(request.into_body(), companion::MAX_BYTES)).await;
    let body = body.map_err(|cause| malformed(&cause))?.map_err(|cause| malformed(&cause))?;
    companion::parse(&String::from_utf8_lossy(&body)).map_err(|cause| malformed(&cause))
}

/// Refuses any request that a web page could send. A page cannot hide its `Origin`, and cannot
/// post JSON without a CORS preflight. Its `Host` header names its own site, even if that name
/// resolves to this machine.
fn ensure_from_extension(method: &Method, headers: &HeaderMap) -> Result<(), Refusal> {
    let header = |name| Some(String::from_utf8_lossy(headers.get(name)?.as_bytes()).to_lowercase());
    let is_extension =
        |origin: &str| origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"));
    let is_local =
        |host: String| ["localhost", "127.0.0.1"].contains(&host.split(':').next().unwrap_or_default());
    if header(header::ORIGIN).is_some_and(|origin| !is_extension(&origin))
        || !header(header::HOST).is_some_and(is_local)
    {
        Err((StatusCode::FORBIDDEN, "it came from a web page".into()))
    } else if method != Method::POST {
        Err((StatusCode::METHOD_NOT_ALLOWED, "it is not a POST".into()))
    } else if !header(header::CONTENT_TYPE).is_some_and(|kind| kind.starts_with("application/json")) {
        Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, "its Content-Type is not application/json".into()))
    } else {
        Ok(())
    }
}

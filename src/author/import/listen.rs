//! Takes problems from Competitive Companion, which posts each as JSON to a port on this machine.

use super::{Imported, Importer};
use crate::error::{Error, Result};
use crate::problem::companion::{self, SentProblem};
use crate::sync::lock;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// Those that the extension posts to. Editors usually have the last ones.
const PORTS: [u16; 7] = [10043, 10045, 10042, 6174, 4244, 1327, 27121];
const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_CONNECTIONS: usize = 64;
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct CompanionListener(TcpListener);

/// Why a request is refused: an HTTP status, and the cause.
type Refusal = (u16, String);

impl CompanionListener {
    /// On loopback only. With no `port`, it takes the first of the extension's that is free.
    pub fn bind(port: Option<u16>) -> Result<CompanionListener> {
        let mut tries = port
            .map_or(PORTS.to_vec(), |port| vec![port])
            .into_iter()
            .map(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)));
        let first = tries.next().unwrap_or(Err(io::ErrorKind::AddrInUse.into()));
        first.or_else(|cause| tries.find_map(io::Result::ok).ok_or(cause)).map(CompanionListener).map_err(
            |cause| {
                Error::input(format!("cannot listen on port {}: {cause}", port.unwrap_or(PORTS[0])))
                    .help("choose another with --port, and add it to the extension's custom ports")
            },
        )
    }

    pub fn port(&self) -> u16 {
        self.0.local_addr().map_or(0, |address| address.port())
    }

    /// Does not end. `report` is told of each problem, and of each request that is refused.
    pub fn serve(&self, importer: &Importer, report: &(dyn Fn(Result<Imported>) + Sync)) {
        let (open, importer) = (AtomicUsize::new(0), Mutex::new(importer));
        let answer = |mut stream: TcpStream| {
            let import = |problems: Vec<SentProblem>| {
                let importer = lock(&importer);
                problems.iter().try_for_each(|problem| {
                    importer.import(problem).map(|it| report(Ok(it))).map_err(|it| (500, it.to_string()))
                })
            };
            let status = match receive(&mut stream) {
                Ok(None) => return,
                Ok(Some(problems)) => import(problems),
                Err(refusal) => Err(refusal),
            };
            let status = status.map_or_else(
                |(status, cause)| {
                    report(Err(Error::input(format!("a request was refused: {cause}"))));
                    format!("{status} Refused")
                },
                |()| "200 OK".into(),
            );
            let _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
            // Closing with unread data would reset the connection before the reply is read.
            let _ = stream.shutdown(std::net::Shutdown::Write);
            let _ = io::copy(&mut stream.take(companion::MAX_BYTES as u64), &mut io::sink());
        };
        std::thread::scope(|scope| {
            for stream in self.0.incoming().flatten().filter(|_| open.load(Relaxed) < MAX_CONNECTIONS) {
                open.fetch_add(1, Relaxed);
                scope.spawn(|| {
                    answer(stream);
                    open.fetch_sub(1, Relaxed);
                });
            }
        });
    }
}

/// There is nothing if the other side sent no request.
fn receive(stream: &mut TcpStream) -> Result<Option<Vec<SentProblem>>, Refusal> {
    let malformed = |cause: &dyn std::fmt::Display| (400, cause.to_string());
    stream.set_read_timeout(Some(TIMEOUT)).map_err(|it| malformed(&it))?;
    let (mut received, mut block) = (Vec::new(), [0; 4096]);
    let (head_bytes, body_bytes) = loop {
        let Ok(count @ 1..) = stream.read(&mut block) else { return Ok(None) };
        received.extend(&block[..count]);
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&received).map_err(|it| malformed(&it))? {
            httparse::Status::Complete(head_bytes) => break (head_bytes, body_length(&request)?),
            httparse::Status::Partial if received.len() > MAX_HEAD_BYTES => {
                return Err((431, "its headers are too long".into()));
            }
            httparse::Status::Partial => {}
        }
    };
    let mut body = received.split_off(head_bytes);
    stream
        .take(body_bytes.saturating_sub(body.len()) as u64)
        .read_to_end(&mut body)
        .map_err(|it| malformed(&it))?;
    companion::parse(&String::from_utf8_lossy(&body)).map(Some).map_err(|it| malformed(&it))
}

/// Refuses whatever a web page could send. A page cannot hide its origin, cannot post JSON without
/// asking first, and has its own site as the host even if that name leads here.
fn body_length(request: &httparse::Request) -> Result<usize, Refusal> {
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase())
    };
    let is_extension =
        |origin: &str| origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"));
    let is_local =
        |host: String| ["localhost", "127.0.0.1"].contains(&host.split(':').next().unwrap_or_default());
    if header("origin").is_some_and(|origin| !is_extension(&origin)) || !header("host").is_some_and(is_local)
    {
        return Err((403, "it came from a web page".into()));
    } else if request.method != Some("POST") {
        return Err((405, "it is not a POST".into()));
    } else if !header("content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        return Err((415, "its Content-Type is not application/json".into()));
    }
    match header("content-length").and_then(|length| length.parse::<u128>().ok()) {
        Some(length) if length <= companion::MAX_BYTES as u128 => Ok(length as usize),
        Some(_) => Err((413, "it is over the limit of 16 MB".into())),
        None => Err((411, "it has no Content-Length".into())),
    }
}

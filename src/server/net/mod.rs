//! Accepts connections, within limits, and speaks TLS and HTTP on them.

mod exposure;

pub use exposure::{Exposure, text_of};

use super::lanes::Lanes;
use super::limits;
use crate::error::{Context, Error, Result};
use axum::extract::ConnectInfo;
use axum::{Extension, Router};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, getrlimit, setrlimit};
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::Semaphore;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ServerConfig, crypto};

pub struct Listener {
    socket: std::net::TcpListener,
    tls: Option<TlsAcceptor>,
    pub exposure: Exposure,
    pub address: SocketAddr,
}

impl Listener {
    pub fn bind(address: SocketAddr, exposure: Exposure) -> Result<Listener> {
        exposure.ensure_allows(address)?;
        let tls = match &exposure {
            Exposure::Tls { certificate, key } => Some(acceptor(certificate, key)?),
            _ => None,
        };
        let socket = std::net::TcpListener::bind(address).map_err(|cause| {
            Error::input(format!("cannot listen on {address}: {cause}"))
                .help("choose another port with --listen")
        })?;
        // The usual backlog is shorter than a class, and a connection past it waits a second to try again.
        rustix::net::listen(&socket, limits::CONNECTIONS as i32).or_judge("listen")?;
        socket.set_nonblocking(true).or_judge("listen")?;
        Ok(Listener { address: socket.local_addr().or_judge("listen")?, socket, tls, exposure })
    }

    /// Where people open the server.
    pub fn url(&self) -> String {
        let host = match self.address.ip().is_unspecified() {
            true => {
                format!("{}:{}", rustix::system::uname().nodename().to_string_lossy(), self.address.port())
            }
            false => self.address.to_string(),
        };
        match &self.exposure {
            Exposure::Proxy(origin) => origin.clone(),
            Exposure::Tls { .. } => format!("https://{host}"),
            Exposure::Loopback | Exposure::PlainHttp => format!("http://{host}"),
        }
    }

    pub async fn serve(self, router: Router) -> Result<()> {
        let socket = tokio::net::TcpListener::from_std(self.socket).or_judge("listen")?;
        let most = most_connections();
        let from_one = match self.exposure {
            Exposure::Loopback | Exposure::Proxy(_) => most,
            _ => limits::CONNECTIONS_FROM_AN_ADDRESS.min(most / 2),
        };
        let (room, by_address) = (Arc::new(Semaphore::new(most)), Lanes::new(from_one));
        loop {
            let place = room.clone().acquire_owned().await;
            let Ok((stream, peer)) = socket.accept().await else {
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let network = self.exposure.network_of(peer.ip(), &Default::default());
            let Some(own_place) = by_address.try_enter(&network.to_string()) else { continue };
            let _ = stream.set_nodelay(true);
            let (tls, router) = (self.tls.clone(), router.clone());
            tokio::spawn(async move {
                let _places = (place, own_place);
                let Some(tls) = tls else { return converse(stream, peer, router).await };
                if let Ok(Ok(stream)) = tokio::time::timeout(limits::HEADER_TIME, tls.accept(stream)).await {
                    converse(stream, peer, router).await;
                }
            });
        }
    }
}

/// A connection that breaks is its client's affair.
async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    peer: SocketAddr,
    router: Router,
) {
    let service = TowerToHyperService::new(tower_layer::Layer::layer(&Extension(ConnectInfo(peer)), router));
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::HEADER_TIME).max_buf_size(64 << 10);
    let _ = http.serve_connection(TokioIo::new(stream), service).await;
}

/// Half of the files that may be open are kept for judging, so that a crowd cannot cause a judge error.
fn most_connections() -> usize {
    let mut files = getrlimit(Resource::Nofile);
    files.current =
        files.current.max(Some(files.maximum.unwrap_or(u64::MAX).min(2 * limits::CONNECTIONS as u64)));
    let _ = setrlimit(Resource::Nofile, files);
    getrlimit(Resource::Nofile)
        .current
        .map_or(limits::CONNECTIONS, |files| limits::CONNECTIONS.min(files as usize / 2))
}

fn acceptor(certificate: &Path, key: &Path) -> Result<TlsAcceptor> {
    let refuse = |path: &Path, what: &str, cause: &dyn std::fmt::Display| {
        Error::input(format!("cannot read {what} from {}: {cause}", path.display()))
            .help("name a PEM file that this user can read")
    };
    let chain = CertificateDer::pem_file_iter(certificate).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let chain = chain.map_err(|cause| refuse(certificate, "a certificate", &cause))?;
    let secret = PrivateKeyDer::from_pem_file(key).map_err(|cause| refuse(key, "a private key", &cause))?;
    #[expect(
        deprecated,
        reason = "ring has no post-quantum key exchange, but the cluster's client uses it already"
    )]
    let provider = crypto::ring::default_provider();
    let config = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, secret))
        .map_err(|cause| {
            Error::input(format!("{} cannot be used with {}: {cause}", certificate.display(), key.display()))
                .help("name the certificate, and the key that it was made for")
        })?;
    Ok(Arc::new(config).into())
}

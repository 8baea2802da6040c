//! The connection to the NATS server. Passwords, tokens and keys are handled only in this file.

use super::Notify;
use crate::error::{Context, Error, Result};
use crate::files::config;
use async_nats::connection::State;
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Event, ServerAddr, jetstream};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::runtime::Runtime;

/// The environment variable that holds `USER:PASSWORD` or a token. In the URL, other users could see the
/// secret with `ps`.
const SECRET_VARIABLE: &str = "GRADE_NATS_AUTH";
const SERVER_TIMEOUT: Duration = Duration::from_secs(5);

/// A user and a password, or a token alone.
type Secret = (String, Option<String>);

#[derive(Clone)]
pub struct Access {
    pub url: String,
    /// A `.creds` file, or an nkey's seed.
    pub credentials: Option<PathBuf>,
    pub authority: Option<PathBuf>,
    /// Our certificate and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

#[derive(Clone)]
pub struct Server {
    /// The URL with no user, password or token.
    pub name: String,
    pub client: Client,
    pub streams: jetstream::Context,
}

pub fn runtime() -> Result<Runtime> {
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()
        .or_judge("start threads")
}

/// Turns a failure between us and the server into the judge error "cannot {doing}: {cause}".
pub fn fault<E: Display>(doing: &str) -> impl FnOnce(E) -> Error {
    move |cause| Error::judge(format!("cannot {doing}: {cause}"))
}

impl Access {
    /// Hides the credentials file and our TLS key from every sandboxed program.
    pub fn hide_secrets(&self, user_files: &crate::files::UserFiles) {
        let key = self.identity.iter().map(|(_, key)| key);
        for file in self.credentials.iter().chain(key) {
            user_files.hide(file);
        }
    }

    fn parts(&self) -> Result<(ServerAddr, Option<Secret>)> {
        let (scheme, rest) = self.url.split_once("://").unwrap_or(("nats", &self.url));
        let (secret, host) =
            rest.rsplit_once('@').map_or((None, rest), |(secret, host)| (Some(secret), host));
        let address = format!("{scheme}://{host}").parse::<ServerAddr>().ok();
        // The URL is not shown, since a password in a malformed one cannot be told from the rest.
        let address = address
            .filter(|address| !address.host().is_empty() && !address.is_websocket())
            .ok_or_else(|| {
                Error::input("--nats is not a server's URL")
                    .help("write it as nats://HOST:4222 or tls://HOST:4222")
            })?;
        let split = |text: &str, read: fn(&str) -> String| match text.split_once(':') {
            Some((user, password)) => (read(user), Some(read(password))),
            None => (read(text), None),
        };
        let decode = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let from_variable = || std::env::var(SECRET_VARIABLE).ok().filter(|secret| !secret.is_empty());
        let secret = secret
            .map(|secret| split(secret, decode))
            .or_else(|| Some(split(&from_variable()?, str::to_owned)));
        Ok((address, secret))
    }

    fn options(&self, secret: Option<Secret>) -> Result<ConnectOptions> {
        let mut options = match secret {
            Some((user, Some(password))) => ConnectOptions::with_user_and_password(user, password),
            Some((token, None)) => ConnectOptions::with_token(token),
            None => ConnectOptions::new(),
        };
        if let Some(path) = &self.credentials {
            options = match config::peek(path)?.trim() {
                seed if seed.starts_with("SU") => options.nkey(seed.into()),
                text => options.credentials(text).map_err(|_| {
                    Error::input(format!("{} holds no NATS credentials", path.display()))
                        .help("name a .creds file, or a file with a user's nkey seed")
                })?,
            };
        }
        let readable = |path: &PathBuf| config::read_bytes(path).map(|_| path.clone());
        if let Some(path) = &self.authority {
            options = options.add_root_certificates(readable(path)?).require_tls(true);
        }
        if let Some((certificate, key)) = &self.identity {
            options =
                options.add_client_certificate(readable(certificate)?, readable(key)?).require_tls(true);
        }
        Ok(options)
    }
}

impl Server {
    /// Fails at once if the server is not there. Once connected, it reconnects without end.
    pub async fn connect(access: &Access, notify: Notify) -> Result<Server> {
        let (address, secret) = access.parts()?;
        let name = format!("{}://{}:{}", address.scheme(), address.host(), address.port());
        let options = access
            .options(secret)?
            .name("grade")
            .connection_timeout(SERVER_TIMEOUT)
            .request_timeout(Some(SERVER_TIMEOUT))
            .ping_interval(SERVER_TIMEOUT)
            .reconnect_delay_callback(|tries| {
                Duration::from_millis(200 * tries.saturating_sub(1).min(5) as u64)
            })
            .event_callback(move |event| async move {
                if let Event::ServerError(error) = event {
                    notify(&format!("the NATS server says: {error}"));
                }
            });
        let client = options.connect(address).await.map_err(|cause| {
            let error = Error::judge(format!("cannot connect to the NATS server at {name}: {cause}"));
            error.help(match cause.kind() {
                ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                    format!("check the user and password in {SECRET_VARIABLE} or the URL, or --nats-creds")
                }
                _ if cause.kind() == ConnectErrorKind::Tls || cause.to_string().contains("ertificate") => {
                    "check --nats-ca, --nats-cert and --nats-key".into()
                }
                _ => "check the URL, or start a server with `nats-server -js`".into(),
            })
        })?;
        let streams = jetstream::ContextBuilder::new().timeout(SERVER_TIMEOUT).build(client.clone());
        // The answer is read as plain JSON, because the client's own type for it does not fit what NATS 2.9
        // sends.
        let account: Result<serde_json::Value, _> = streams.request("INFO", &serde_json::json!({})).await;
        let refusal = match account {
            Ok(account) => account["error"]["description"].as_str().map(String::from),
            Err(cause) => Some(cause.to_string()),
        };
        if let Some(cause) = refusal {
            let error = Error::judge(format!("cannot use JetStream on the NATS server at {name}: {cause}"));
            return Err(error.help("start the server with `nats-server -js`"));
        }
        Ok(Server { name, client, streams })
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// How many times the client has connected. A change shows that the connection broke in between.
    pub fn connections(&self) -> u64 {
        self.client.statistics().connects.load(Relaxed)
    }
}

//! `grade serve [course.toml]`

use super::nats::WorkerFlags;
use super::options::{MachineFlags, SiteFlags};
use super::{Exit, console};
use crate::engine::{Event, JobOptions};
use crate::error::Result;
use crate::report::json;
use crate::server::{Exposure, Server, ServerOptions};
use crate::text::encoding::CodePage;
use crate::text::messages::say;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;

/// Run an online judge for a class, or for yourself
#[derive(clap::Args)]
#[command(after_help = "Examples:
  grade serve                                      the course.toml here, or else the built-in problems
  grade serve --proxy https://judge.example.edu    behind a proxy that speaks HTTPS
  grade serve --listen 0.0.0.0:8443 --tls-cert cert.pem --tls-key key.pem

`grade accounts` gives the sign-in codes, and `grade backup` copies the data.")]
pub struct Args {
    #[command(flatten)]
    site: SiteFlags,
    /// Where to listen; port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8137", value_parser = parse_address)]
    listen: SocketAddr,
    /// Speak HTTPS, with this certificate chain in PEM
    #[arg(long, value_name = "FILE", requires = "tls_key", group = "exposure")]
    tls_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The https address at which a proxy offers this server
    #[arg(long, value_name = "URL", group = "exposure", value_parser = Exposure::parse_origin)]
    proxy: Option<String>,
    /// Speak plain HTTP beyond this machine: anyone on the network can read passwords, code and marks
    #[arg(long, group = "exposure")]
    plain_http_exposes_passwords: bool,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    workers: WorkerFlags,
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let address = if text.parse::<u16>().is_ok() { format!("127.0.0.1:{text}") } else { text.into() };
    let found = address.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("expected a port, or an address and a port such as 127.0.0.1:8137".into())
}

pub fn run(args: &Args, encodings: &[CodePage], json: bool) -> Result<Exit> {
    let exposure = match (args.tls_cert.clone().zip(args.tls_key.clone()), &args.proxy) {
        (Some((certificate, key)), _) => Exposure::Tls { certificate, key },
        (_, Some(origin)) => Exposure::Proxy(origin.clone()),
        _ if args.plain_http_exposes_passwords => Exposure::PlainHttp,
        _ => Exposure::Loopback,
    };
    let (site, engine) = (args.site.locate()?, args.machine.start()?);
    let job_options =
        JobOptions { listener: Some(Arc::new(tell_of_warning)), ..args.machine.job_options(encodings) };
    let remote = args.workers.coordinator(&engine.job(job_options.clone())?, &args.machine)?;
    let server = Server::start(ServerOptions {
        site,
        address: args.listen,
        exposure,
        engine,
        job_options,
        remote,
        log: console::warn,
    })?;
    let (url, link) = (server.url(), server.starters_link()?);
    console::print(&match &link {
        _ if json => json::versioned(&serde_json::json!({"url": url, "sign_in": link})),
        Some(link) => format!("{url}\n{}\n", say!(console::locale(), "web-open-link", link = link)),
        None => format!("{url}\n"),
    })?;
    server.run().map(|()| Exit::Success)
}

/// A server's progress is on its pages.
fn tell_of_warning(event: Event) {
    if let Event::Warning(message) = event {
        console::warn(message);
    }
}

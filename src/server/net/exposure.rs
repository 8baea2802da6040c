//! Who can reach the server, and what protects their passwords on the way.

use crate::error::{Error, Result};
use axum::http::{HeaderMap, Uri, header};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;

#[derive(Clone)]
pub enum Exposure {
    /// Only this machine can connect.
    Loopback,
    Tls {
        certificate: PathBuf,
        key: PathBuf,
    },
    /// A proxy takes HTTPS at this origin, such as `https://judge.example.edu`.
    Proxy(String),
    PlainHttp,
}

impl Exposure {
    /// Reads the address at which people reach a proxy.
    pub fn parse_origin(text: &str) -> Result<String, String> {
        let uri = text.to_lowercase().parse::<Uri>().ok();
        let uri =
            uri.filter(|uri| uri.scheme_str() == Some("https") && uri.path() == "/" && uri.query().is_none());
        let origin = uri
            .and_then(|uri| Some(format!("https://{}", uri.authority()?.as_str().trim_end_matches(":443"))));
        origin.ok_or("expected an https address with no path, such as https://judge.example.edu".into())
    }

    pub fn ensure_allows(&self, address: SocketAddr) -> Result<()> {
        if matches!(self, Exposure::Loopback) && !address.ip().is_loopback() {
            return Err(Error::input(format!("on {address}, passwords and marks would cross the network unencrypted"))
                .help("add --tls-cert and --tls-key, or --proxy URL; for a classroom's own network, --plain-http-exposes-passwords"));
        }
        Ok(())
    }

    pub fn is_encrypted(&self) -> bool {
        matches!(self, Exposure::Tls { .. } | Exposure::Proxy(_))
    }

    /// A page elsewhere can have its own name resolve to this machine, and a proxy that was not stated sends its own.
    pub fn accepts_host(&self, headers: &HeaderMap) -> bool {
        let host = text_of(headers, "host").and_then(|host| host.parse::<axum::http::uri::Authority>().ok());
        let is_local = |name: &str| {
            name.eq_ignore_ascii_case("localhost")
                || name.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
        };
        !matches!(self, Exposure::Loopback) || host.is_some_and(|host| is_local(host.host()))
    }

    /// Whether a page of another site made the browser send this. A browser always says so, and a page cannot stop it.
    pub fn is_from_other_site(&self, headers: &HeaderMap) -> bool {
        let host = text_of(headers, "host").unwrap_or_default();
        let own = match self {
            Exposure::Proxy(origin) => origin.clone(),
            Exposure::Tls { .. } => format!("https://{host}"),
            Exposure::Loopback | Exposure::PlainHttp => format!("http://{host}"),
        };
        headers
            .get(header::ORIGIN)
            .is_some_and(|origin| !origin.as_bytes().eq_ignore_ascii_case(own.as_bytes()))
            || headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none")
    }

    /// The sender's network. A proxy adds the sender's address last, and the entries before that could be forged.
    pub fn network_of(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let forwarded = headers
            .get_all("x-forwarded-for")
            .iter()
            .next_back()
            .filter(|_| matches!(self, Exposure::Proxy(_)));
        let stated = forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        match stated.unwrap_or(peer).to_canonical() {
            // One machine can take any address in its /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }
    }
}

pub fn text_of<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

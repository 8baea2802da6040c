//! The steps that every request takes: who sent it, whether they may, what they sent, and then its handler.

use super::access::{self, Target};
use super::app::App;
use super::body::{self, Sent};
use super::net::text_of;
use super::refusal::{Answer, Refusal};
use super::routes::{Route, routes};
use super::store::CredentialKind;
use super::visit::Visit;
use super::{api, pages};
use crate::error::{Error, catching_panics};
use crate::text::messages::{Locale, message};
use axum::Router;
use axum::extract::{ConnectInfo, Query, RawPathParams, Request};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::routing::{MethodFilter, on};
use std::net::SocketAddr;
use std::sync::Arc;

/// A handler may set another content policy. Nothing is loaded from elsewhere, and no script or style is inline.
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub fn router(app: &Arc<App>) -> Router {
    let mut router = Router::new();
    for route in routes() {
        let (app, path) = (app.clone(), route.path);
        let method = MethodFilter::try_from(route.method.clone()).expect("it is GET or POST");
        let handle = move |names: Result<RawPathParams, _>, request| {
            let owned = |names: RawPathParams| {
                names.iter().map(|(name, value)| (name.into(), value.into())).collect()
            };
            answer(app, names.map(owned).ok().map(|names| (route, names)), request)
        };
        router = router.route(path, on(method, handle));
    }
    let app = app.clone();
    let unknown = move |request| answer(app, None, request);
    router.fallback(unknown.clone()).method_not_allowed_fallback(unknown)
}

/// A route, and the value of each of its path's parameters.
type Matched = (Route, Vec<(String, String)>);

async fn answer(app: Arc<App>, matched: Option<Matched>, request: Request) -> Response {
    let (parts, body) = request.into_parts();
    let mut visit = arrive(app, &parts);
    let outcome = pass(&mut visit, matched, Request::from_parts(parts, body)).await;
    let mut response = outcome.unwrap_or_else(|refusal| refuse(&visit, refusal));
    let headers = response.headers_mut();
    for (name, value) in HEADERS {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    if visit.query.contains_key("lang") {
        headers.append(header::SET_COOKIE, visit.new_cookie("lang", visit.language(), Some(365)));
    }
    response
}

fn arrive(app: Arc<App>, parts: &Parts) -> Visit {
    let ConnectInfo(peer) =
        parts.extensions.get::<ConnectInfo<SocketAddr>>().expect("the listener has set it");
    let mut visit = Visit {
        course: app.course(),
        uri: parts.uri.clone(),
        is_get: parts.method.is_safe(),
        headers: parts.headers.clone(),
        query: Query::try_from_uri(&parts.uri).map(|Query(query)| query).unwrap_or_default(),
        locale: Locale::Mixed,
        network: app.exposure.network_of(peer.ip(), &parts.headers).to_string(),
        caller: None,
        target: Target::default(),
        sent: Sent::default(),
        app,
    };
    let chosen = visit.query.get("lang").cloned().or_else(|| visit.cookie("lang"));
    if chosen
        .as_deref()
        .or(text_of(&parts.headers, "accept-language"))
        .is_some_and(|code| code.starts_with("ko"))
    {
        visit.locale = Locale::Ko;
    }
    visit
}

async fn pass(visit: &mut Visit, matched: Option<Matched>, request: Request) -> Answer {
    let (app, changes_data) = (visit.app.clone(), !visit.is_get);
    if !app.exposure.accepts_host(&visit.headers) {
        return Err(Refusal::new(StatusCode::MISDIRECTED_REQUEST, message!("web-wrong-host")));
    } else if changes_data && app.exposure.is_from_other_site(&visit.headers) {
        return Err(Refusal::forbidden(message!("web-other-site")));
    }
    let (route, known_browser) = blocking(|| {
        app.store.read(|data| {
            let bearer = text_of(&visit.headers, "authorization").and_then(|value| value.split_once(' '));
            let account = match bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
                Some((_, token)) => data.holder(CredentialKind::Token, token.trim())?,
                None => data.holder(CredentialKind::Session, &visit.cookie("session").unwrap_or_default())?,
            };
            visit.caller = account.and_then(|id| visit.course.people.find(&id)).cloned();
            let (route, names) = matched.ok_or_else(Refusal::not_found)?;
            visit.target = access::admit(route.who, visit.caller.as_ref(), &names, &visit.course, data)?;
            let browser = visit.cookie("browser").filter(|_| route.hashes_password).unwrap_or_default();
            Ok((route, data.holder(CredentialKind::Browser, &browser)?))
        })
    })?;
    let _own_turn = match &visit.caller {
        Some(caller) => Some(app.requests.enter(caller.id()).await),
        None => None,
    };
    if changes_data {
        visit.sent = body::read(request, visit.caller.is_some()).await?;
    }
    // One source waits in a lane of its own first, so that its flood of tries holds up nobody else for long.
    let _hashing_turn = match route.hashes_password {
        true => {
            let source =
                known_browser.map_or(visit.network.clone(), |account| format!("browser of {account}"));
            Some((app.hashing.enter(&source).await, app.hashing.enter("").await))
        }
        false => None,
    };
    blocking(|| (route.handler)(visit))
}

/// Does work that may wait for the disk, while other requests go on.
fn blocking<T>(work: impl FnOnce() -> Answer<T>) -> Answer<T> {
    tokio::task::block_in_place(|| catching_panics(work))?
}

fn refuse(visit: &Visit, refusal: Refusal) -> Response {
    if let Some(fault) = refusal.fault.as_deref() {
        (visit.app.log)(Error::clone(fault).within(visit.uri.path()).to_message());
    }
    let is_for_a_program =
        visit.uri.path().starts_with("/api/") || text_of(&visit.headers, "x-requested-with").is_some();
    let mut response =
        if is_for_a_program { api::refusal(visit, &refusal) } else { pages::refusal(visit, &refusal) };
    if refusal.status == StatusCode::TOO_MANY_REQUESTS {
        response.headers_mut().insert(header::RETRY_AFTER, 10.into());
    }
    response
}

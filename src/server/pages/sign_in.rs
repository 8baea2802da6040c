//! Signing in and out, and a person's own account.

use super::frame::{page, page_with_status, redirect};
use crate::error::Result;
use crate::server::accounts::{self, SHORTEST_PASSWORD};
use crate::server::refusal::{Answer, Refusal};
use crate::server::store::{CredentialKind, Data};
use crate::server::visit::Visit;
use crate::text::messages::message;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde_json::json;
use std::time::Instant;

pub fn show(visit: &Visit) -> Answer {
    let has_roster = !visit.course.people.rosters.is_empty();
    page(visit, "sign-in.html", json!({"next": visit.query.get("next"), "needs_link": !has_roster}))
}

pub fn show_join(visit: &Visit) -> Answer {
    page(visit, "join.html", json!({"shortest": SHORTEST_PASSWORD}))
}

/// Shows the form again with the refusal's words, unless the server itself is at fault.
fn or_form_again(visit: &Visit, answer: Answer, template: &str, mut context: serde_json::Value) -> Answer {
    match answer {
        Err(Refusal { status, message, fault: None }) => {
            context["refusal"] = json!(visit.say(&message));
            page_with_status(visit, status, template, context)
        }
        other => other,
    }
}

/// Gives the hash that the password matches. A try for an unknown id is slowed and answered as any other is.
fn check_password(visit: &Visit, typed_id: &str, password: &str) -> Answer<String> {
    let (app, person) = (&visit.app, visit.course.people.find(typed_id));
    let account = person.map_or("", |person| person.id());
    let browser = visit.cookie("browser").unwrap_or_default();
    let (hash, known_to) = app.store.read(|data| {
        Ok::<_, Refusal>((data.password_hash(account)?, data.holder(CredentialKind::Browser, &browser)?))
    })?;
    let source = if known_to.as_deref() == Some(account) { &browser } else { &visit.network };
    let counted = crate::class::roster::key(typed_id.trim());
    if let Err(wait) = app.throttle.count(&counted, source, Instant::now()) {
        return Err(Refusal::too_many(message!("web-throttled", seconds = wait.as_secs() as usize + 1)));
    }
    let is_right = accounts::is_password(password, hash.as_deref());
    let hash = hash.filter(|_| is_right).ok_or_else(wrong_password)?;
    app.throttle.forget(&counted, source);
    Ok(hash)
}

fn wrong_password() -> Refusal {
    Refusal::forbidden(message!("web-wrong-password"))
}

/// A reset may have come while the password was being checked.
fn ensure_unchanged(data: &Data, account: &str, hash: &str) -> Answer<()> {
    if data.password_hash(account)?.as_deref() == Some(hash) { Ok(()) } else { Err(wrong_password()) }
}

/// Starts a session, and goes on to `next` if that is a page of this site.
fn enter(visit: &Visit, data: &Data, account: &str, next: &str) -> Answer {
    let is_local = next.starts_with('/')
        && !next.starts_with("//")
        && next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    let mut response = redirect(if is_local { next } else { "/" })?;
    for (name, kind) in [("session", CredentialKind::Session), ("browser", CredentialKind::Browser)] {
        data.end_credential(&visit.cookie(name).unwrap_or_default())?;
        // On a shared computer, a session must not outlast the browser.
        let days = (kind == CredentialKind::Browser).then(|| kind.days());
        let cookie = visit.new_cookie(name, &accounts::issue(data, account, kind)?, days);
        response.headers_mut().append(header::SET_COOKIE, cookie);
    }
    Ok(response)
}

pub fn with_password(visit: &Visit) -> Answer {
    let (id, next) = (visit.field("id"), visit.field("next"));
    let answer = check_password(visit, &id, &visit.field("password")).and_then(|hash| {
        let account = visit.course.people.find(&id).ok_or_else(wrong_password)?.id();
        visit.app.store.write(|data| {
            ensure_unchanged(data, account, &hash).and_then(|()| enter(visit, data, account, &next))
        })
    });
    or_form_again(visit, answer, "sign-in.html", json!({"id": id, "next": next}))
}

fn new_hash(visit: &Visit) -> Answer<String> {
    match accounts::fault_of_password(&visit.field("new"), &visit.field("repeated")) {
        Some(fault) => Err(Refusal::bad_request(fault)),
        None => Ok(accounts::hash_password(&visit.field("new"))?),
    }
}

pub fn with_code(visit: &Visit) -> Answer {
    let (store, code) = (&visit.app.store, accounts::plain_code(&visit.field("code")));
    let holder = |data: &Data| {
        let account =
            data.holder(CredentialKind::Code, &code)?.filter(|id| visit.course.people.find(id).is_some());
        account.ok_or_else(|| Refusal::forbidden(message!("web-wrong-code")))
    };
    let answer = store.read(holder).and_then(|_| new_hash(visit)).and_then(|hash| {
        store.write(|data| {
            let account = holder(data)?;
            data.set_password_hash(&account, Some(&hash))?;
            enter(visit, data, &account, "/?welcome")
        })
    });
    or_form_again(
        visit,
        answer,
        "join.html",
        json!({"code": visit.field("code"), "shortest": SHORTEST_PASSWORD}),
    )
}

pub fn with_link(visit: &Visit) -> Answer {
    let key = visit.query.get("key").map_or("", String::as_str);
    if visit.app.store.read(|data| data.holder(CredentialKind::Link, key))?.is_none() {
        return if visit.caller.is_some() {
            redirect("/")
        } else {
            Err(Refusal::forbidden(message!("web-wrong-link")))
        };
    }
    visit.app.store.write(|data| {
        let account = data.holder(CredentialKind::Link, key)?.ok_or_else(Refusal::not_found)?;
        data.end_credential(key)?;
        enter(visit, data, &account, "/")
    })
}

pub fn sign_out(visit: &Visit) -> Answer {
    if let Some(session) = visit.cookie("session").filter(|_| visit.caller.is_some()) {
        visit.app.store.write(|data| data.end_credential(&session))?;
    }
    Ok(([(header::SET_COOKIE, visit.new_cookie("session", "", Some(0)))], redirect("/sign-in")?)
        .into_response())
}

fn account(visit: &Visit) -> Result<serde_json::Value> {
    let has_password = visit.app.store.read(|data| data.password_hash(visit.caller().id()))?.is_some();
    Ok(
        json!({"has_password": has_password, "shortest": SHORTEST_PASSWORD, "is_changed": visit.query.contains_key("changed")}),
    )
}

pub fn show_account(visit: &Visit) -> Answer {
    page(visit, "account.html", account(visit)?)
}

pub fn change_password(visit: &Visit) -> Answer {
    let id = visit.caller().id();
    let answer = check_password(visit, id, &visit.field("password")).and_then(|old| {
        let hash = new_hash(visit)?;
        visit.app.store.write(|data| {
            ensure_unchanged(data, id, &old)?;
            data.set_password_hash(id, Some(&hash))?;
            enter(visit, data, id, "/account?changed")
        })
    });
    or_form_again(visit, answer, "account.html", account(visit)?)
}

/// It takes the password, so that a session left open gives no lasting way in.
pub fn make_token(visit: &Visit) -> Answer {
    let (id, mut context) = (visit.caller().id(), account(visit)?);
    let answer = check_password(visit, id, &visit.field("password")).and_then(|hash| {
        let token = visit.app.store.write(|data| {
            ensure_unchanged(data, id, &hash)?;
            Ok::<_, Refusal>(accounts::issue(data, id, CredentialKind::Token)?)
        })?;
        context["token"] = json!(token);
        page_with_status(visit, StatusCode::OK, "account.html", context.clone())
    });
    or_form_again(visit, answer, "account.html", context)
}

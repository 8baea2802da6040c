//! Renders a template within what every page has: the course's name, the menu, and the reader's language.

use super::links;
use crate::error::{Error, Result};
use crate::report::html;
use crate::server::course::Role;
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use crate::text::messages::{Locale, Message, MessageValue, message};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use include_dir::{Dir, include_dir};
use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, State};
use serde_json::{Value, json};
use std::sync::LazyLock;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/server/pages/templates");

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = html::environment();
    for file in TEMPLATES.files() {
        let (name, text) = file.path().to_str().zip(file.contents_utf8()).expect("it is UTF-8");
        environment.add_template(name, text).expect("it is valid");
    }
    environment.add_function("t", translate);
    environment
});

/// In a template, `t` gives a message of the catalogue in the page's language.
fn translate(state: &State, id: &str, values: Kwargs) -> Result<String, minijinja::Error> {
    let mut message = Message { id: id.into(), values: Default::default() };
    for name in values.args() {
        let value: minijinja::Value = values.get(name)?;
        let count = value.as_usize().filter(|_| value.is_integer()).map(MessageValue::Count);
        message.values.insert(name.into(), count.unwrap_or_else(|| value.to_string().into()));
    }
    let is_korean = state.lookup("language").is_some_and(|language| language.as_str() == Some("ko"));
    Ok(if is_korean { Locale::Ko } else { Locale::En }.say(&message))
}

/// `context` is a JSON object.
pub fn page(visit: &Visit, template: &str, context: Value) -> Answer {
    page_with_status(visit, StatusCode::OK, template, context)
}

pub fn page_with_status(visit: &Visit, status: StatusCode, template: &str, mut context: Value) -> Answer {
    let role = visit.caller.as_ref().map(|caller| caller.role);
    let is_staff = matches!(role, Some(Role::Assistant | Role::Teacher));
    let broken_edit = visit.app.broken_edit().filter(|_| is_staff);
    context["language"] = json!(visit.language());
    context["site"] = json!({
        "title": visit.course.settings.title.as_deref().unwrap_or("grade"),
        "caller": visit.caller.as_ref().map(|caller| json!({"id": caller.id(), "label": caller.label()})),
        "is_student": role == Some(Role::Student),
        "is_teacher": role == Some(Role::Teacher),
        "has_class": is_staff && !visit.course.people.rosters.is_empty(),
        "broken_edit": broken_edit.map(|error| visit.say(&message!("web-broken-edit", cause = error.to_message()))),
        "assignment": visit.target.assignment.map(|_| {
            json!({"title": title_of(visit), "url": links::to_assignment(visit.assignment())})
        }),
        "path": visit.uri.path(),
        "is_get": visit.is_get,
    });
    let rendered = ENVIRONMENT.get_template(template).and_then(|template| template.render(Serde(context)));
    Ok((status, Html(rendered.map_err(Error::internal)?)).into_response())
}

/// The title of the assignment that the path names.
pub fn title_of(visit: &Visit) -> String {
    if visit.course.is_practice {
        visit.say(&message!("web-problems"))
    } else {
        visit.assignment().title().into()
    }
}

pub fn redirect(to: &str) -> Answer {
    Ok(Redirect::to(to).into_response())
}

pub fn refusal(visit: &Visit, refusal: &Refusal) -> Response {
    if refusal.status == StatusCode::UNAUTHORIZED && visit.is_get {
        return Redirect::to(&format!("/sign-in?next={}", links::escaped(visit.uri.path()))).into_response();
    }
    let words = visit.say(&refusal.message);
    let shown = page_with_status(visit, refusal.status, "refusal.html", json!({"words": words}));
    shown.unwrap_or_else(|_| (refusal.status, words).into_response())
}

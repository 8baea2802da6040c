//! A request that has been admitted, as a handler gets it.

use super::access::Target;
use super::app::App;
use super::body::Sent;
use super::course::{Person, ServedAssignment, ServedCourse};
use super::records::Ledger;
use super::refusal::Answer;
use super::store::Submission;
use crate::problem::Problem;
use crate::text::messages::{Locale, Message};
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use cookie::{Cookie, SameSite};
use std::collections::HashMap;
use std::sync::Arc;

const NAMED: &str = "the route's path names it";

pub struct Visit {
    pub app: Arc<App>,
    pub course: Arc<ServedCourse>,
    pub uri: Uri,
    /// The request only asks for something, and sends no form.
    pub is_get: bool,
    pub headers: HeaderMap,
    pub query: HashMap<String, String>,
    pub locale: Locale,
    /// The network that the request came from.
    pub network: String,
    pub caller: Option<Person>,
    pub target: Target,
    pub sent: Sent,
}

impl Visit {
    pub fn caller(&self) -> &Person {
        self.caller.as_ref().expect("the route is not for anyone")
    }

    pub fn assignment(&self) -> &ServedAssignment {
        &self.course.assignments[self.target.assignment.expect(NAMED)]
    }

    pub fn exercise(&self) -> usize {
        self.target.exercise.expect(NAMED)
    }

    pub fn problem(&self) -> &Problem {
        &self.assignment().class.problems[self.exercise()]
    }

    pub fn submission(&self) -> &Submission {
        self.target.submission.as_ref().expect(NAMED)
    }

    pub fn person(&self) -> &Person {
        self.target.person.as_ref().expect(NAMED)
    }

    /// A form's field, with a text area's line ends as LF. A missing field is empty.
    pub fn field(&self, name: &str) -> String {
        self.sent.fields.get(name).map_or(String::new(), |value| value.replace("\r\n", "\n"))
    }

    pub fn say(&self, message: &Message) -> String {
        self.locale.say(message)
    }

    pub fn language(&self) -> &'static str {
        if self.locale == Locale::Ko { "ko" } else { "en" }
    }

    /// Reads the data of the assignment that the path names.
    pub fn read<T>(&self, work: impl FnOnce(Ledger) -> Answer<T>) -> Answer<T> {
        self.app.store.read(|data| work(Ledger { data, course: &self.course, assignment: self.assignment() }))
    }

    /// Changes the data of the assignment that the path names, in one transaction.
    pub fn write<T>(&self, work: impl FnOnce(Ledger) -> Answer<T>) -> Answer<T> {
        let assignment = self.assignment();
        self.app
            .store
            .write_to(&assignment.name, |data| work(Ledger { data, course: &self.course, assignment }))
    }

    pub fn cookie(&self, name: &str) -> Option<String> {
        let name = format!("{}-{name}", self.app.cookie_prefix);
        let lines =
            self.headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
        cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().into())
    }

    /// The value of a `Set-Cookie` header. With no `days`, the cookie ends when the browser is closed.
    pub fn new_cookie(&self, name: &str, value: &str, days: Option<i64>) -> HeaderValue {
        let mut cookie = Cookie::build((format!("{}-{name}", self.app.cookie_prefix), value))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.app.exposure.is_encrypted())
            .build();
        cookie.set_max_age(days.map(cookie::time::Duration::days));
        cookie.to_string().parse().expect("our cookies are ASCII")
    }
}

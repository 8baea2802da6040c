//! The sites that learners solve on, and what the browser extensions BaekjoonHub and LeetHub save of them.
//!
//! `link.rs` says which problem a file is for. `page.rs` reads the README beside it, `examples.rs` finds the
//! examples there, and `signature.rs` makes a function of them. Nothing here contacts a site.

pub mod examples;
pub mod link;
mod literal;
pub mod page;
pub mod signature;
pub mod wording;

use crate::text::messages::{Message, message};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// In JSON, a site is its name, or its host if we know nothing more of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Site {
    Baekjoon,
    Programmers,
    LeetCode,
    #[serde(untagged)]
    Other(String),
}

/// The groups are a problem's number on Baekjoon, its number on Programmers, its name on LeetCode, and the host
/// of any other page that looks like a problem's.
static PROBLEM_PAGE: LazyLock<Regex> = LazyLock::new(|| {
    let pages = concat!(
        r"(?:https?://)?(?:www\.)?\b(?:acmicpc\.net/problem|boj\.kr|icpc\.me|noj\.am)/(\d+)\b",
        r"|(?:https?://)?[\w.]*programmers\.co\.kr/learn/courses/\d+/lessons/(\d+)",
        r"|(?:https?://)?(?:www\.)?leetcode\.c(?:om|n)/problems/([\w-]+)",
        r#"|https?://(?:www\.)?([\w.-]+)/[^\s"'<>)]*(?:[pP]roblem|task|practice|exam/)[^\s"'<>)]*"#
    );
    Regex::new(pages).expect("it is valid")
});

/// What tells a problem from another site's of the same number. The fields are those of the JSON documents.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SiteLabel {
    pub site: Site,
    pub title: Option<String>,
    pub url: Option<String>,
}

impl SiteLabel {
    /// Such as "Baekjoon 1753 최단경로". `name` is the problem's.
    pub fn message(&self, name: &str) -> Message {
        let title = self.title.as_deref().filter(|title| *title != name).map(Message::from);
        Message::join([self.site.name(), name.into()].into_iter().chain(title), " ")
    }
}

/// One problem on one site.
#[derive(Debug, Clone, PartialEq)]
pub struct Address {
    pub site: Site,
    /// The problem's number or name there. It is empty for a site that we know nothing of.
    pub id: String,
    pub url: String,
}

impl Address {
    /// Every link to a problem in a text.
    pub fn all_in(text: &str) -> impl Iterator<Item = Address> {
        PROBLEM_PAGE.captures_iter(text).filter_map(|found| {
            let (group, part) = (1..=4).find_map(|group| Some((group, found.get(group)?.as_str())))?;
            let (site, id) = match group {
                1 => (Site::Baekjoon, part),
                2 => (Site::Programmers, part),
                3 => (Site::LeetCode, part),
                _ => (Site::Other(part.into()), ""),
            };
            Some(Address { site, id: id.into(), url: found[0].into() })
        })
    }

    pub fn on_baekjoon(number: &str) -> Address {
        Address {
            site: Site::Baekjoon,
            id: number.into(),
            url: format!("https://www.acmicpc.net/problem/{number}"),
        }
    }

    pub fn is_same(&self, other: &Address) -> bool {
        self.site == other.site && self.id == other.id && (!self.id.is_empty() || self.url == other.url)
    }
}

impl Site {
    pub fn of_url(url: &str) -> Option<Site> {
        let host = || {
            Some(Site::Other(url.split_once("://")?.1.split('/').next()?.trim_start_matches("www.").into()))
        };
        Address::all_in(url).next().map(|address| address.site).or_else(host)
    }

    pub fn name(&self) -> Message {
        match self {
            Site::Baekjoon => message!("site-baekjoon"),
            Site::Programmers => message!("site-programmers"),
            Site::LeetCode => "LeetCode".into(),
            Site::Other(host) => host.into(),
        }
    }

    /// Whether a solution there is usually a function, which the site calls with libraries of its own at hand.
    pub fn calls_functions(&self) -> bool {
        matches!(self, Site::Programmers | Site::LeetCode)
    }
}

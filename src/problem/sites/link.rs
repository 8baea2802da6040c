//! Which problem a solution is for, from what lies in and around its file.

use super::{Address, Site};
use crate::files::{UserFiles, config};
use crate::problem::folder;
use crate::text::words;
use regex_lite::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

const BAEKJOON_WORDS: [&str; 4] = ["baekjoon", "boj", "acmicpc", "백준"];
/// Other sites that number their problems too.
const OTHER_SITE_WORDS: &str = "programmers 프로그래머스 pgs leetcode 리트코드 swea expert jungol 정올 codeup 코드업 \
    codetree 코드트리 softeer 소프티어 goorm 구름 codeforces cf atcoder cses euler uva timus poj luogu";

/// The heading that BaekjoonHub or LeetHub starts a README with. An old LeetHub writes no link, and at
/// times no title.
static EXTENSION_HEADING: LazyLock<Regex> = LazyLock::new(|| {
    let headings = concat!(
        r"\A\s*(?:#.*\s*\[문제 링크\]\(([^)\s]+)",
        r#"|<h2><a href="(https://[\w.-]*(?:leetcode|geeksforgeeks)[^"]+)"#,
        r"|<h2>(?:[^<]*?(\d+)\. [^<]*|unknown-problem)</h2>(?:<h3>(?:Easy|Medium|Hard)</h3>|<hr><div>))"
    );
    Regex::new(headings).expect("it is valid")
});
/// The comments at the start of a source, with any imports among them.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    let part =
        r#"\s+|(?://|#|--).*|(?s:/\*.*?\*/|"{3}.*?"{3}|'{3}.*?'{3})|(?:import|from|package|using|use) .*"#;
    Regex::new(&format!(r"\A(?:{part})*")).expect("it is valid")
});

/// A year with a month, or with the Korean word for a year.
static DATE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b20[1-4]\d(?:[-_.](?:0\d|1[0-2])|년)").expect("it is valid"));

#[derive(Debug, Clone)]
pub struct Link {
    /// The problem's page, or `None` for a problem that the learner made in cph.
    pub address: Option<Address>,
    pub origin: LinkOrigin,
}

#[derive(Debug, Clone, PartialEq)]
pub enum LinkOrigin {
    /// The README beside the solution, whose folder is therefore about this problem alone.
    Readme {
        file: PathBuf,
        is_from_extension: bool,
    },
    /// The file in which the editor extension cph keeps the solution's problem.
    Cph(PathBuf),
    Comment,
    /// A number in the name of the file or of its folder.
    Number,
}

impl Link {
    /// The link of a solution's file, or of a folder that has a README. The surest source is tried first.
    pub fn of(path: &Path) -> Option<Link> {
        let folder = if path.is_dir() { path } else { path.parent()? };
        let readme = readme_in(folder).and_then(|file| Some((config::peek(&file).ok()?, file)));
        let in_readme = |find: fn(&str) -> Option<Address>, is_from_extension| {
            let (text, file) = readme.as_ref()?;
            Some(Link {
                address: Some(find(text)?),
                origin: LinkOrigin::Readme { file: file.clone(), is_from_extension },
            })
        };
        let of_file = |find: fn(&Path) -> Option<Address>, origin| {
            path.is_file().then(|| find(path))?.map(|address| Link { address: Some(address), origin })
        };
        let comment = || of_file(in_first_comment, LinkOrigin::Comment);
        let has_id = |link: &Link| link.address.as_ref().is_some_and(|address| !address.id.is_empty());
        in_readme(in_heading, true)
            .or_else(|| {
                cph_file_for(path)
                    .map(|file| Link { address: in_cph_file(&file), origin: LinkOrigin::Cph(file) })
            })
            .or_else(|| comment().filter(has_id))
            .or_else(|| match (of_file(in_name, LinkOrigin::Number), in_readme(only_one, false)) {
                (Some(number), Some(readme)) if number.is_same(&readme) => Some(readme),
                (number, readme) => number.or(readme),
            })
            .or_else(comment)
    }

    /// Whether a tool wrote the link, and not a person who may only have mentioned a problem.
    pub fn is_sure(&self) -> bool {
        matches!(self.origin, LinkOrigin::Readme { is_from_extension: true, .. } | LinkOrigin::Cph(_))
    }

    /// The README that the link is in, if any.
    pub fn readme(&self) -> Option<&Path> {
        match &self.origin {
            LinkOrigin::Readme { file, .. } => Some(file),
            _ => None,
        }
    }

    pub fn is_same(&self, other: &Link) -> bool {
        match (&self.address, &other.address) {
            (Some(own), Some(other)) => own.is_same(other),
            _ => self.origin == other.origin,
        }
    }
}

fn readme_in(folder: &Path) -> Option<PathBuf> {
    ["README.md", "readme.md", "Readme.md"].iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

fn in_heading(readme: &str) -> Option<Address> {
    let found = EXTENSION_HEADING.captures(readme)?;
    let Some(url) = found.get(1).or(found.get(2)).map(|url| url.as_str()) else {
        let id = found.get(3).map_or("", |number| number.as_str()).into();
        return Some(Address { site: Site::LeetCode, id, url: String::new() });
    };
    Address::all_in(url)
        .next()
        .or_else(|| Some(Address { site: Site::of_url(url)?, id: String::new(), url: url.into() }))
}

/// The problem that a text links to, unless it links to several, as an index does.
fn only_one(text: &str) -> Option<Address> {
    let mut all = Address::all_in(text).filter(|address| !address.id.is_empty());
    all.next().filter(|first| all.all(|other| other.is_same(first)))
}

fn in_first_comment(source: &Path) -> Option<Address> {
    let text = config::read(source, &UserFiles::default()).ok()?;
    let opening = OPENING.find(&text)?.as_str();
    // A link to a blog's article may look like a problem's, so a site that we know goes first.
    Address::all_in(opening).min_by_key(|address| address.id.is_empty())
}

/// cph names its file after the source, followed by a hash of the source's path.
fn cph_file_for(source: &Path) -> Option<PathBuf> {
    let start = format!("{}_", folder::file_name(source));
    let files = source.with_file_name(".cph").read_dir().ok()?.flatten().map(|entry| entry.path());
    let is_its = |file: &PathBuf| folder::file_name(file).trim_start_matches('.').starts_with(&start);
    // A folder that has moved has a file for each of its paths.
    files.filter(is_its).max_by_key(|file| file.metadata().and_then(|metadata| metadata.modified()).ok())
}

fn in_cph_file(file: &Path) -> Option<Address> {
    let text = config::read_document(file, &UserFiles::default()).ok()?;
    let problem: serde_json::Value = serde_json::from_str(&text).ok()?;
    Address::all_in(problem["url"].as_str()?).next()
}

fn in_name(source: &Path) -> Option<Address> {
    let whole = std::path::absolute(source).ok()?.with_extension("");
    let names =
        Vec::from_iter(whole.iter().rev().map(|name| String::from_iter(name.to_string_lossy().nfc())));
    number_in(&names).map(|number| Address::on_baekjoon(&number))
}

/// The Baekjoon number in a file's name or its folder's. `names` go from the file upwards, and the nearest that
/// names any site must name Baekjoon alone.
fn number_in(names: &[String]) -> Option<String> {
    let sites = |name: &String| {
        let (own, whole) = (words(name), crate::text::squashed(name));
        let has = |site: &str| own.iter().any(|word| word == site) || site.len() > 5 && whole.contains(site);
        (BAEKJOON_WORDS.into_iter().any(has), OTHER_SITE_WORDS.split_whitespace().any(has))
    };
    (names.iter().map(sites).find(|(is_ours, is_other)| *is_ours || *is_other)? == (true, false))
        .then_some(())?;
    let numbers = |name: &String| {
        let undated = DATE.replace_all(name, "");
        let runs = undated.split(|character: char| !character.is_ascii_digit());
        Vec::from_iter(runs.filter_map(|run| run.parse::<u32>().ok()).filter(|number| *number >= 1000))
    };
    // A folder called 2024 is likelier a year.
    let is_year = |name: &&String| name.parse().is_ok_and(|year: u32| (2010..=2040).contains(&year));
    let folder = names[1..].iter().find(|name| *name != "src").filter(|name| !is_year(name));
    match names[..1].iter().chain(folder).map(numbers).find(|all| !all.is_empty())?[..] {
        [number @ ..100_000] => Some(number.to_string()),
        _ => None,
    }
}

#[test]
fn a_number_counts_only_where_the_nearest_site_is_baekjoon() {
    for (path, number) in [
        ("백준/Gold/1753", Some("1753")),
        ("Algorithm_BaekJoon/01xxx/01753/src/Main", Some("1753")),
        ("study/BOJ_1753_2", Some("1753")),
        ("study/1753", None),
        ("Baekjoon/SWEA/1753", None),
        ("baekjoon-programmers/1753", None),
        ("baekjoon-programmers/boj/1753", Some("1753")),
        ("boj/2024/hello", None),
        ("boj/1000-1999/hello", None),
        ("boj/20240105/hello", None),
        ("boj/2024-03/bfs", None),
        ("boj/2024-03-05_1753", Some("1753")),
        ("boj/2024_2", Some("2024")),
    ] {
        assert_eq!(
            number_in(&Vec::from_iter(path.rsplit('/').map(String::from))).as_deref(),
            number,
            "{path}"
        );
    }
}

#[test]
fn only_the_opening_comments_and_an_only_link_count() {
    let opening = |text| OPENING.find(text).unwrap().as_str();
    assert!(opening("import sys\n\"\"\"\nboj.kr/1000\n\"\"\"\nprint(1)").contains("1000"));
    assert!(!opening("int main() {}\n// like boj.kr/1000").contains("1000"));
    assert_eq!(only_one("boj.kr/1000 https://www.acmicpc.net/problem/1000").unwrap().id, "1000");
    assert_eq!(only_one("boj.kr/1000 boj.kr/1001"), None);
    assert_eq!(in_heading("<h2> 13 4\n2381. Shifts</h2><h3>Hard</h3>").unwrap().id, "2381");
    assert_eq!(in_heading("<h2>Homework 1. Sum</h2><p>Add them.</p>"), None);
    assert_eq!(in_heading(r#"<h2><a href="https://example.edu/cs1">Sum</a></h2>"#), None);
}

//! Works out a problem's name in a collection from the address of its page.

use regex_lite::Regex;

/// The pages of judges whose problems have the same name in every collection. Other judges are left out,
/// since their problem 1753, say, is not the one that a collection calls 1753.
const PAGES: &str = concat!(
    r"^(?:https?://)?(?:www\.)?(?:(?:acmicpc\.net/(?:problem|submit)|boj\.kr|icpc\.me|noj\.am)/(\d+)",
    r"|(?:judge\.yosupo\.jp/problem|\w+\.kattis\.com/problems)/([\w.]+))(?:[/?#].*)?$"
);

pub fn is_url(text: &str) -> bool {
    text.contains("://") || name_in(text).is_some()
}

pub fn name_in(url: &str) -> Option<String> {
    url.contains('.').then_some(())?;
    let found = Regex::new(PAGES).expect("it is valid").captures(url.trim())?;
    Some(found.get(1).or(found.get(2))?.as_str().into())
}

#[test]
fn only_a_known_judges_address_gives_a_name() {
    for (url, name) in [
        ("https://www.acmicpc.net/problem/1753", Some("1753")),
        ("acmicpc.net/problem/1753/?a=b", Some("1753")),
        ("http://boj.kr/1000", Some("1000")),
        ("https://judge.yosupo.jp/problem/unionfind", Some("unionfind")),
        ("https://codeforces.com/problemset/problem/1753/A", None),
        ("https://cses.fi/problemset/task/1753", None),
        ("https://acmicpc.net.example.com/problem/1753", None),
    ] {
        assert_eq!(name_in(url).as_deref(), name, "{url}");
    }
}

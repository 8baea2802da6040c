//! Every page fits a phone, follows dark mode, labels its fields, and speaks both languages.

use super::driver::Browser;
use crate::server::marking::CHECKS;
use crate::server::support::*;

const FAULTS: &str = r#"[
    document.documentElement.scrollWidth > 360 && "it is too wide",
    getComputedStyle(document.body).backgroundColor !== "rgb(27, 32, 38)" && "it is not dark",
    document.body.innerText.match(/web-[a-z]+|\{\$/)?.[0],
    !document.querySelector("h1, iframe") && "it has no heading",
    ...[...document.querySelectorAll("input:not([type=hidden], [hidden]), select, textarea")]
        .map((field) => !field.labels.length && !field.ariaLabel && `${field.name} has no label`),
].filter(Boolean)"#;

#[test]
fn on_a_phone_in_the_dark() {
    needs!("python3");
    let Some(browser) = Browser::start() else { return };
    let place = course(
        "hunt = true\ncloses = '2999-01-01'",
        &format!("deadline = '2020-01-01'\n[late]\npenalty = 1\nmax = 5\n{CHECKS}"),
    );
    let server = Server::start(&place);
    let kim = server.token_of("kim");
    kim.judged(&format!("print('{}')", "wide".repeat(99)));
    kim.trial(SUM, WRONG_PY, None);
    let (stranger, teacher) = (browser.tab(&server), browser.joined(&server, "prof"));
    let student = browser.tab(&server);
    let token = format!("Bearer {}", place.grade("accounts --token kim").stdout.trim());
    student.call("Network.setExtraHTTPHeaders", json!({"headers": {"Authorization": token}}));
    let of_assignment = ["class", "students", "students/kim", "problems/sum/marking/kim", "rejudge"]
        .map(|page| format!("/assignments/hw1/{page}"));
    let of_teacher = ["/", "/account", "/gradebook", "/people", "/changes"]
        .into_iter()
        .chain(of_assignment.iter().map(String::as_str));
    for (tab, pages) in [
        (stranger, vec!["/sign-in", "/join", "/nothing"]),
        (
            student,
            vec![
                "/",
                "/marks",
                "/assignments/hw1",
                "/assignments/hw1/feedback",
                SUM,
                "/trial",
                "/submissions/1",
            ],
        ),
        (teacher, of_teacher.collect()),
    ] {
        tab.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true}),
        );
        tab.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}),
        );
        for (language, skip_link) in [("ko", "본문으로 건너뛰기"), ("en", "Skip to the content")] {
            tab.open(&format!("/sign-in?lang={language}"));
            for page in &pages {
                assert_eq!(tab.open(page).eval(FAULTS), json!([]), "{page} in {language}");
                assert_eq!(
                    tab.eval("[document.documentElement.lang, document.links[0].innerText]"),
                    json!([language, skip_link])
                );
            }
        }
    }
}

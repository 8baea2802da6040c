//! Reads a report in JUnit's XML, which most test frameworks can write.

use super::report::{Ending, UnitTest};
use crate::program::CrashReason;
use crate::text::tail;
use std::time::Duration;

pub struct ReportedCase {
    pub test: UnitTest,
    pub ending: Ending,
    pub time: Duration,
}

#[derive(Default)]
pub struct XmlReport {
    pub cases: Vec<ReportedCase>,
    /// An error that belongs to no test, as when the file cannot be imported.
    pub not_loaded: Option<Ending>,
}

/// Gives `None` if the text is not XML or has too many tests. Cases with the same name count as one test,
/// which passes only if they all pass.
pub fn parse(text: &str) -> Option<XmlReport> {
    let (document, mut report) = (roxmltree::Document::parse(text).ok()?, XmlReport::default());
    for case in document.descendants().filter(|node| node.has_tag_name("testcase")) {
        let [name, class] = ["name", "classname"].map(|key| case.attribute(key).unwrap_or_default());
        let fault =
            case.children().find(|child| ["failure", "error", "skipped"].contains(&child.tag_name().name()));
        let words = fault
            .and_then(|node| node.attribute("message").or(node.text()))
            .unwrap_or_default()
            .trim()
            .to_owned();
        let ending = match fault.map(|node| node.tag_name().name()) {
            None if case.attribute("status") == Some("notrun") => Ending::Skipped,
            None => Ending::Passed,
            Some("failure") => Ending::Failed(words),
            Some("error") if class.is_empty() && words.contains("collection") => {
                let said = tail(fault.and_then(|node| node.text()).unwrap_or(&words), 3, 800).into();
                report.not_loaded = Some(Ending::Crashed { reason: CrashReason::Error, said });
                continue;
            }
            Some("error") => Ending::Crashed { reason: CrashReason::Error, said: words },
            Some(_) => Ending::Skipped,
        };
        let seconds = case.attribute("time").and_then(|time| time.parse().ok()).unwrap_or_default();
        let test =
            UnitTest { id: format!("{class}::{name}"), name: name.into(), parts: 1, ..UnitTest::default() };
        match report.cases.iter_mut().find(|earlier| earlier.test.id == test.id) {
            // A failure outranks a skip, and a skip outranks a pass.
            Some(earlier)
                if matches!(earlier.ending, Ending::Passed | Ending::Skipped) && ending != Ending::Passed =>
            {
                earlier.ending = ending
            }
            Some(_) => {}
            None => report.cases.push(ReportedCase {
                test,
                ending,
                time: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
            }),
        }
        (report.cases.len() <= super::streamed::MAX_TESTS_IN_FILE).then_some(())?;
    }
    Some(report)
}

#[test]
fn each_case_has_one_ending_and_a_failed_import_is_no_test() {
    let report = parse(
        r#"<testsuite><testcase name="a"/><testcase name="b"><skipped/></testcase><testcase name="a"><failure message="no"/></testcase>
        <testcase classname="" name="file"><error message="collection failure">E  ImportError</error></testcase></testsuite>"#,
    )
    .unwrap();
    assert_eq!(
        Vec::from_iter(report.cases.into_iter().map(|case| case.ending)),
        [Ending::Failed("no".into()), Ending::Skipped]
    );
    assert!(matches!(report.not_loaded, Some(Ending::Crashed { said, .. }) if said.contains("ImportError")));
}

#[test]
fn a_skip_does_not_hide_the_failure_of_a_case_with_the_same_name() {
    let cases =
        r#"<testcase name="a"><skipped/></testcase><testcase name="a"><failure message="no"/></testcase>"#;
    assert_eq!(
        parse(&format!("<testsuite>{cases}</testsuite>")).unwrap().cases[0].ending,
        Ending::Failed("no".into())
    );
}

//! A teacher's and an assistant's jobs.

use super::driver::Browser;
use crate::server::marking::CHECKS;
use crate::server::support::*;

#[test]
fn the_report_follows_the_class_and_an_assistant_marks_by_keyboard() {
    needs!("python3");
    let (Some(browser), place) = (Browser::start(), course("", CHECKS)) else { return };
    let server = Server::start(&place);
    let [kim, lee, teacher] = ["kim", "lee", "prof"].map(|id| server.token_of(id));
    let (tab, report) =
        (browser.joined(&server, "ta"), "document.querySelector('iframe').contentDocument.body.innerText");
    tab.click_link("Class").until(&format!("{report}.includes('Kim Ara')"));
    for student in [&kim, &lee] {
        student.judged(&format!("# </script><script>alert(1)</script>\n{PARTLY_PY}"));
    }
    tab.until(&format!("/secret\\/10\\s+2 of 2/.test({report}) && {report}.includes('identical')"));

    tab.click_link("Marking")
        .sees("to mark")
        .click_link("so far")
        .sees("Kim Ara (kim)")
        .sees("</script><script>alert(1)");
    tab.press("m")
        .write("8")
        .press("Escape")
        .press("c")
        .write("2")
        .press("Tab")
        .write("What about b?")
        .press("Ctrl+Enter");
    tab.until(
        "document.querySelector('.code > div:nth-child(2) + .remark').innerText.includes('What about b?')",
    );
    tab.press("c").write("1").press("Tab").write("Typed and not added");
    tab.fill("[name=points-names]", "6").leaving(|tab| tab.press("Ctrl+Enter")).sees("Lee Min (lee)");
    assert_eq!(kim.submission(1)["score"], 40.67);
    kim.get("/submissions/1").shows("Typed and not added");

    teacher.post("/assignments/hw1/problems/sum/marking/lee", &[("points-style", "2")]).has(303);
    tab.press("m").write("9").press("Ctrl+Enter").sees("someone else has meanwhile saved “2”");
    tab.press("Ctrl+Enter")
        .sees("Saved.")
        .leaving(|tab| tab.press("p"))
        .sees("What about b?")
        .leaving(|tab| tab.press("n"));
    assert_eq!(tab.eval("document.querySelector('.points').value"), "9");
}

#[test]
fn a_teacher_extends_overrides_rejudges_resets_and_downloads() {
    needs!("python3");
    let Some(browser) = Browser::start() else { return };
    let place = course("", "deadline = '2020-01-01'\n[late]\npenalty = 50\nper = 'once'");
    place.write("sum/tests/secret/1.out", "0\n");
    let server = Server::start(&place);
    let (kim, tab) = (server.token_of("kim"), browser.joined(&server, "prof"));
    kim.judged(SUM_PY);
    tab.click_link("Marking").click_link("Kim Ara").sees("33.33 / 100");
    tab.until("document.querySelector('[name=until]').value = '2999-01-01T12:00'")
        .click("#extension button")
        .sees("66.67 / 100");
    tab.fill("[name=score]", "many")
        .press("Enter")
        .sees("neither a mark")
        .fill("[name=score]", "-10")
        .press("Enter")
        .sees("56.67 / 100");

    place.write("sum/tests/secret/1.out", "15\n");
    server.token_of("prof").wait_for("/", "judged before");
    tab.open("/")
        .click_link("Look")
        .click("main .primary")
        .sees("56.67\t90\tsum: test secret/1 went from WA to AC");
    tab.click("#apply button").sees("The rejudge is applied.").click_link("Gradebook").sees("Kim Ara\t90");

    tab.click_link("People")
        .leaving(|tab| tab.click("[action$='kim/reset'] button"))
        .sees("Give this code to Kim Ara");
    let code = tab.eval("document.querySelector('#code').innerText");
    server
        .stranger()
        .post("/join", &[("code", code.as_str().unwrap()), ("new", PASSWORD), ("repeated", PASSWORD)])
        .has(303);
    tab.click_link("Changes");
    for change in [
        "gave kim until 2999-01-01 12:00",
        "overrode the mark of kim for hw1 with -10",
        "from 56.67 to 90",
        "reset the sign-in of kim",
    ] {
        tab.until(&format!("[...document.querySelectorAll('tr')].some(({{ innerText: row }}) => row.includes('Han Sol') && row.includes({change:?}))"));
    }
    let saved = "Promise.all([...document.querySelectorAll('main > p a')].map((link) => fetch(link).then(({ headers }) => headers.get('content-disposition'))))";
    let names = tab.open("/assignments/hw1/students").eval(saved).to_string()
        + &tab.open("/gradebook").eval(saved).to_string();
    assert!(
        names.contains("hw1-hand-ins.zip")
            && names.matches("gradebook.xlsx").count() == 2
            && !names.contains("null"),
        "{names}"
    );
}

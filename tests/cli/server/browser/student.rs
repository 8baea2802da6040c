//! A newcomer's and a student's jobs.

use super::driver::Browser;
use crate::server::support::*;

const SLOW_PY: &str =
    "import time\ntime.sleep(0.6)\na, b = map(int, input().split())\nprint(a + b if a < 10 else 0)";
const PICTURE: &str =
    "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'><script>alert(1)</script></svg>";

#[test]
fn in_an_empty_folder_the_printed_link_leads_to_an_accepted_verdict() {
    needs!("python3", "rust");
    let (Some(browser), place) = (Browser::start(), Place::new()) else { return };
    let server = Server::start(&place);
    let printed = server.process.stdout();
    let link = printed.trim().rsplit(&server.url).next().unwrap();
    let tab = browser.tab(&server);
    tab.open(link)
        .click_link("Snakes and Ladders")
        .click_link("Fill in a right solution")
        .click("#terms .primary")
        .sees("맞았습니다!!");
    server.stranger().get(link).has(403);
}

#[test]
fn a_student_reads_runs_hands_in_watches_and_asks_for_a_counterexample() {
    needs!("python3");
    let Some(browser) = Browser::start() else { return };
    let place = course("hunt = true\nmax_attempts = 5", "title = 'Adding'\ndeadline = '2999-01-01 12:00'");
    place
        .write("sum/statement.md", "# Sum\nPrint $\\frac{2a + 2b}{2}$. ![two apples](apples.svg)")
        .write("sum/apples.svg", PICTURE);
    place
        .write("sum/reference.py", SUM_PY)
        .write("sum/statement.pdf", "%PDF")
        .write("sum/starter/sum.py", "# Your code\n");
    place.append("sum/problem.toml", "[input]\nformat = 'a b'\nrules = ['-20 <= a <= 20', '0 <= b <= 20']\n");
    place.write("work/main.py", "import adding").write("work/adding.py", SUM_PY).zip("work.zip", "work");
    let server = Server::start(&place);
    let tab = browser.joined(&server, "kim");
    tab.sees("2999-01-01 12:00 KST")
        .click_link("Adding")
        .click_link("sum")
        .sees("Statement as PDF")
        .sees("Sample 2");
    tab.until(
        "document.images[0].naturalWidth === 40 && document.querySelector('mfrac') instanceof MathMLElement",
    );

    let editor = "document.querySelector('[name=code]')";
    assert_eq!(tab.eval(&format!("{editor}.value")), "# Your code\n");
    tab.fill("[name=code]", "if True:")
        .press("Enter")
        .press("Tab")
        .write("x = 3")
        .press("Enter")
        .write("print(x)");
    tab.press("Escape").press("Tab").until(&format!("document.activeElement !== {editor}")).open(SUM);
    assert_eq!(tab.eval(&format!("{editor}.value")), "if True:\n    x = 3\n    print(x)");
    tab.click("[value=samples]").sees("sample/2: Wrong Answer");
    tab.fill("[name=code]", SUM_PY)
        .click("summary")
        .fill("[name=input]", "40 2")
        .click("[value=input]")
        .sees("ran to its end")
        .sees("42");
    tab.open(SUM).sees("Attempts left: 5 of 5");

    tab.hand_in(SLOW_PY).until("/채점 중 \\([1-9]\\d%\\)/.test(document.body.innerText)");
    tab.sees("틀렸습니다").sees("2 of 3 secret tests passed");
    tab.hand_in(&SLOW_PY.replace("0.6", "0"))
        .click("#result .primary")
        .sees("An input that breaks your program")
        .sees("10 0");

    tab.open(SUM)
        .choose_file(&place.path("work.zip"))
        .leaving(|tab| tab.click("#terms .primary").click("#terms .primary"));
    tab.sees("맞았습니다!!")
        .sees("adding.py")
        .click_link("Back to the problem")
        .sees("Attempts left: 2 of 5");
    tab.sees("#3 counts").sees("#1\t틀렸습니다").click_link("My marks").sees("100 / 100");
    tab.leaving(|tab| tab.click("#sign-out button"))
        .open(SUM)
        .fill("[name=id]", "kim")
        .press("Tab")
        .write(PASSWORD)
        .press("Enter")
        .sees("Sample 2");
}

#[test]
fn a_late_penalty_is_shown_before_it_is_incurred_even_if_the_deadline_passes_meanwhile() {
    needs!("python3");
    let Some(browser) = Browser::start() else { return };
    let place = course("", &format!("deadline = '{}'\n[late]\npenalty = 25", in_hours(5)));
    let server = Server::start(&place);
    let (tab, kim) = (browser.joined(&server, "kim"), server.token_of("kim"));
    tab.open(SUM).sees("Late work loses 25% for each day begun.").fill("[name=code]", SUM_PY);
    place.write(
        "hw1/assignment.toml",
        format!("deadline = '{}'\n[late]\npenalty = 25\n[[problems]]\nproblem = '../sum'", in_hours(-5)),
    );
    kim.wait_for(SUM, "Handing in now loses 25%");
    tab.click("#terms .primary")
        .sees("Nothing was handed in.")
        .sees("Handing in now loses 25% of what it earns.");
    tab.click("#terms .primary")
        .sees("Receipt #1")
        .sees("맞았습니다!!")
        .until("document.querySelector('.score').innerText === '75 / 100'");
    tab.open(SUM).sees("replaces your present mark").sees("late, −25%");
}

#[test]
fn handing_in_works_with_no_script() {
    needs!("python3");
    let (Some(browser), place) = (Browser::start(), course("", "")) else { return };
    let server = Server::start(&place);
    let tab = browser.joined(&server, "kim");
    tab.call("Emulation.setScriptExecutionDisabled", json!({"value": true}));
    tab.hand_in(SUM_PY).sees("맞았습니다!!").until("typeof byId === 'undefined'");
}

//! What a student, or a student's program, must not get at.

use super::support::*;

/// It prints its input wherever it can.
const TELLTALE: &str = "import sys\ntext = input()\nprint(text)\nprint(text, file=sys.stderr)\nif len(text) > 9: raise Exception(text)\n";

fn all_that_a_student_sees(client: &Client) -> String {
    let pages = [
        "/",
        "/marks",
        "/assignments/hw1",
        "/assignments/hw1/feedback",
        SUM,
        "/submissions/1",
        "/api/v1/submissions/1",
    ];
    String::from_iter(pages.map(|page| client.get(page).has(200).text()))
}

#[test]
fn a_secret_test_is_shown_only_as_far_as_the_rule_allows_and_only_once_nobody_can_hand_in() {
    needs!("python3");
    let place = course("", "deadline = '2020-01-01'\nsecret_tests = 'everything'");
    place.test("sum/tests/secret/telling-name", "918273645 1\n", "918273646\n");
    let server = Server::start(&place);
    let (kim, teacher) = (server.token_of("kim"), server.token_of("prof"));
    kim.judged(TELLTALE);
    let shown = || {
        ["secret 4", "telling-name", "918273645"].map(|secret| all_that_a_student_sees(&kim).contains(secret))
    };
    assert_eq!(shown(), [true, false, false]);
    teacher.get("/").shows("never closes");
    teacher.get("/assignments/hw1/problems/sum/marking/kim").shows("918273645");

    place.append("course.toml", "closes = '2020-01-02'");
    wait_until("the tests are shown", || shown() == [false, true, true]);
    teacher.post("/assignments/hw1/students/lee/extension", &[("until", "2999-01-01")]).has(303);
    assert_eq!(shown(), [true, false, false]);
    server.regraded("hw1", "");
    assert!(!place.read("hw1/results/feedback/kim.html").contains("918273645"));

    let rule = |name: &str| {
        place.write(
            "hw1/assignment.toml",
            format!("secret_tests = '{name}'\n[[problems]]\nproblem = '../sum'"),
        )
    };
    rule("names");
    wait_until("the names are shown", || shown() == [false, true, false]);
    rule("nothing");
    wait_until("nothing is shown", || shown() == [false; 3]);
    // The samples are now gone, so a secret test has the place that a failed sample had.
    std::fs::remove_dir_all(place.path("sum/tests/sample")).unwrap();
    place.test("sum/tests/secret/0", "918273645 2\n", "918273647\n");
    teacher.wait_for("/", "judged before");
    assert_eq!(shown(), [false; 3]);
}

#[test]
fn a_run_on_an_own_input_shows_no_answer_and_no_secret_argument() {
    needs!("python3");
    let place = course("", "");
    place
        .write("sum/reference.py", SUM_PY)
        .append("sum/problem.toml", "[tests.'secret/10']\nargs = ['hush']\n");
    let server = Server::start(&place);
    let kim = server.token_of("kim");
    let run =
        kim.trial(SUM, "import sys\nprint('<i>', sys.argv[1:], input())\nsys.exit(1)", Some("5550000 555"));
    run.shows("&lt;i&gt; [] 5550000 555").shows("Runtime Error").lacks("5550555");
    kim.trial(SUM, "while True: print('x' * 999)", Some("")).shows("Output Limit Exceeded");
    kim.trial(SUM, TELLTALE, None).shows("1 2").lacks("10 5");
    kim.post("/submissions/1/hunt", &[]).has(404);
    kim.judged(WRONG_PY);
    kim.get("/submissions/1").lacks("/hunt");
    kim.post("/submissions/1/hunt", &[]).has(403);
}

#[test]
fn only_the_files_that_a_statement_shows_can_be_fetched() {
    let place = course("", "");
    let statement = "![](../outside.png) ![](link.png) ![](tests/secret/1.in) ![](https://elsewhere.example/a.png) ![own](<a b.svg>)\n\n\
        <!-- a hint --><script>alert(1)</script><a href='javascript:alert(1)' onclick='alert(1)'>x</a>\n\n$x^2$ $\\nosuch<b>$";
    place
        .write("sum/statement.md", statement)
        .write("outside.png", "outside")
        .write("sum/a b.svg", "<svg/>")
        .write("sum/unused.png", "unused");
    std::os::unix::fs::symlink("../outside.png", place.path("sum/link.png")).unwrap();
    let server = Server::start(&place);
    let (kim, teacher) = (server.token_of("kim"), server.token_of("prof"));
    let page = kim.get(SUM);
    page.shows("<msup><mi>x</mi><mn>2</mn></msup>")
        .shows("<code>\\nosuch&lt;b&gt;</code>")
        .lacks("alert")
        .lacks("a hint")
        .lacks("elsewhere");
    assert_eq!(page.text().matches("<img src").count(), 1);
    assert!(
        kim.get(&format!("{SUM}/pictures/0"))
            .shows("<svg/>")
            .header("content-security-policy")
            .contains("sandbox")
    );
    for path in [
        "pictures/1",
        "pictures/unused.png",
        "starter/..%2Fproblem.toml",
        "starter/../tests/secret/1.in",
        "statement.pdf",
    ] {
        kim.get(&format!("{SUM}/{path}")).has(404);
    }
    teacher.get("/assignments/hw1/report/..%2F..%2Fgrade.db").has(404);
    place.write("sum/statement.md", "![a map](map.pdf)").write("sum/map.pdf", "%PDF");
    kim.get(SUM).shows("/pictures/0?statement=en\">map.pdf</a>");
    place.write("sum/reference.py", SUM_PY);
    teacher.wait_for(&format!("{SUM}?solution"), SUM_PY);
    kim.get(&format!("{SUM}?solution")).lacks(SUM_PY);
}

#[test]
fn no_program_reads_the_data_or_reaches_the_server() {
    needs!("python3");
    for tier in ["full", "restricted"] {
        let place = course("", "");
        if place.grade(&format!("doctor --sandbox {tier} --language python3")).status != Some(0) {
            assert!(!is_ci(), "CI must have the {tier} tier");
            skip(&format!("the {tier} tier, which is not available here"));
            continue;
        }
        // A folder on the module path is shown to programs, unless it holds something private.
        let mut command = place.command(&format!("serve --listen 0 --sandbox {tier} --data library/data"));
        let server = Server::of(&place, command.env("PYTHONPATH", place.path("library")));
        let token = place.grade("accounts --data library/data --token kim").stdout;
        let kim = server.stranger().with("Authorization", &format!("Bearer {}", token.trim()));
        let (port, files) = (
            server.url.rsplit(':').next().unwrap(),
            ["library/data/grade.db", "roster.csv"].map(|file| place.path(file)),
        );
        let probe = format!(
            "import socket\n\
             def works(act):\n    try: return bool(act())\n    except OSError: return False\n\
             print([works(lambda: open(file, 'rb').read(1)) for file in {files:?}], works(lambda: socket.create_connection(('127.0.0.1', {port}), 2)))"
        );
        kim.trial(SUM, &probe, Some("")).shows("[False, False] False");
        Run::of(place.command_of("python3", "-c").arg(&probe)).prints("[True, True] True");
    }
}

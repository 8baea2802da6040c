//! The class report, in a real browser.

use crate::support::*;

/// Works the page as a teacher would, and leaves what it saw in the title.
const VISIT: &str = r#"
const seen = [], names = () => [...document.querySelectorAll('#rows td:first-child button')].map((it) => it.textContent).join();
seen.push(document.querySelectorAll('#rows tr').length, document.querySelector('#groups button b').textContent);
document.querySelector('#groups button').click(); seen.push(names(), document.activeElement.id);
document.querySelector('#clear').click();
document.querySelectorAll('#head button')[2].click(); seen.push(names());
search.value = 'KIM'; search.dispatchEvent(new Event('input')); seen.push(names());
search.value = 'img'; search.dispatchEvent(new Event('input'));
document.querySelector('#rows button').click();
seen.push(detail.open, detail.textContent.includes('</' + 'script>'), detail.textContent.includes('nothing was printed'), document.images.length);
document.title = seen.join('|').replaceAll('<', '[');"#;

/// The page's title after `script` has run in it. There is none without a browser.
fn title_after(place: &Place, page: &str, address: &str, flags: &str, script: &str) -> Option<String> {
    let Some(browser) = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(|name| which::which(name).ok())
    else {
        assert!(!is_ci(), "CI must have Chromium");
        skip("the pages, since Chromium is not installed");
        return None;
    };
    let policy = regex_lite::Regex::new("<meta http-equiv[^>]*>").unwrap();
    let text = place.read(page);
    let (text, nonce) = match text.split_once("'nonce-") {
        Some((_, rest)) => (text.clone(), rest.split('\'').next().unwrap()),
        // A student's page allows no script at all.
        None => (policy.replace(&text, "").into(), "none"),
    };
    place.write(
        "results/visit.html",
        text.replace("</html>", &format!("<script nonce={nonce}>{{ {script} }}</script></html>")),
    );
    let usual = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --user-data-dir=profile --virtual-time-budget=3000 --dump-dom";
    let mut command = place.command_of(browser, &format!("{usual} {flags}"));
    command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let dom = Run::of(command.arg(format!("file://{}{address}", place.path("results/visit.html").display())))
        .stdout;
    Some(dom.split(['<']).find_map(|tag| tag.strip_prefix("title>")).unwrap().into())
}

#[test]
fn it_groups_sorts_searches_and_shows_sources_as_text() {
    let (place, flawed) = (Place::with_sum(), SUM_C.replace("a + b", "a < 0 ? 0 : a + b"));
    place
        .write("class/kim.c", SUM_C)
        .write("class/lee.c", &flawed)
        .write("class/moon.c", format!("{flawed}//"));
    place.write(
        "class/<img src=x>.c",
        "int main(void) {} // </script><script>document.write('<img>')</script>",
    );
    place.grade("class class -p sum").exits(0);
    let Some(seen) = title_after(&place, "results/report.html", "", "", VISIT) else { return };
    assert_eq!(seen, "4|2 students|lee,moon|clear|[img src=x&gt;,lee,moon,kim|kim|true|true|true|0");
}

const SECOND_VISIT: &str = r#"
const seen = [], all = (query) => [...document.querySelectorAll(query)], names = () => all('#rows td:first-child button').map((it) => it.textContent).join();
const find = (text) => { search.value = text; search.dispatchEvent(new Event('input')); return names(); };
seen.push(problem.value, all('#attention > *')[0].textContent.startsWith('rar'), document.getElementById('attention-title').textContent);
problem.selectedIndex = 0; problem.dispatchEvent(new Event('change'));
seen.push(['AC', 'wrong answer', 'C++', 'jose'].map(find).join(';'), all('#groups button')[0].textContent.includes('compilation error'));
find('broken'); all('#rows button')[0].click();
seen.push(all('.code .marked').map((it) => it.textContent).join(), all('.code .keyword')[0].textContent);
document.getElementById('close-detail').click(); find('');
all('#hardest button').at(-1).click(); all('#rows button')[0].click();
seen.push(all('#detail details[open] summary')[0].textContent.split(':')[0], all('#detail details[open] a')[0].getAttribute('href'), all('#detail .sum').length);
history.go(-5);
addEventListener('popstate', () => { document.title = [...seen, problem.value, detail.open, names().split(',').length].join('|'); });"#;

#[test]
fn every_failed_test_opens_and_the_view_is_in_the_address() {
    needs!("c", "cpp");
    let place = Place::with_sum();
    place
        .test("sum/tests/secret/99", &format!("1 1{}\n", " ".repeat(5000)), "2\n")
        .copy(&place.path("sum"), "more");
    place
        .write("class/José/sum.cpp", SUM_C)
        .write("class/isaac/sum.c", "#include <stdio.h>\nint main(void) { puts(\"99\"); }");
    place.write("class/broken/sum.c", "int main(void) {\noops;\n}").write("class/rar/a.rar", "x");
    place.grade("class class -p sum more").exits(0);
    let Some(seen) = title_after(&place, "results/report.html", "#problem=1", "", SECOND_VISIT) else {
        return;
    };
    let wanted = "more|true|To look at: 2 need a decision|José;isaac;José;José|true|oops;|int|secret/99|tests/sum/6.in.txt|3|more|false|4";
    assert_eq!(seen, wanted);
    assert_eq!(place.read("results/tests/sum/6.in.txt"), place.read("sum/tests/secret/99.in"));

    let fits = "document.title = [document.documentElement.scrollWidth <= innerWidth, getComputedStyle(document.body).color]";
    for page in ["results/report.html", "results/feedback/isaac.html"] {
        let flags = "--window-size=360,700 --blink-settings=preferredColorScheme=0";
        assert_eq!(title_after(&place, page, "", flags, fits).unwrap(), "true,rgb(228, 232, 236)", "{page}");
    }
}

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

#[test]
fn it_groups_sorts_searches_and_shows_sources_as_text() {
    let Some(browser) = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(|name| which::which(name).ok())
    else {
        assert!(!is_ci(), "CI must have Chromium");
        return skip("the class report, since Chromium is not installed");
    };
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
    let page = place.read("results/report.html");
    let nonce = page.split("'nonce-").nth(1).unwrap().split('\'').next().unwrap();
    place.write(
        "visit.html",
        page.replace("</body>", &format!("<script nonce={nonce}>{VISIT}</script></body>")),
    );
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --user-data-dir=profile --dump-dom";
    let mut command = place.command_of(browser, flags);
    command
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(place.path("visit.html"));
    Run::of(&mut command).prints(
        "<title>4|2 students|lee,moon|clear|[img src=x&gt;,lee,moon,kim|kim|true|true|true|0</title>",
    );
}

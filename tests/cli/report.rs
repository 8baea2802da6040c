//! The class report, in a real browser.

use crate::browser::{printed, title_after};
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
seen.push(all('.code .marked').map((it) => it.textContent).join(), all('.code .type')[0].textContent);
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

const THIRD_VISIT: &str = r#"
const seen = [], all = (query) => [...document.querySelectorAll(query)], text = (query) => all(query)[0].textContent;
const find = (typed) => { search.value = typed; search.dispatchEvent(new Event('input')); return all('#rows td:first-child button').map((name) => name.textContent).join(); };
const press = (key) => dispatchEvent(new KeyboardEvent('keydown', { key }));
const opened = () => [text('#detail-title'), text('#detail h3').split(':')[0], text('#detail details[open] summary').split(':')[0]].join('/');
seen.push(['compile error', 'TLE', 'tle', 'timeout', 'WA', 'AC'].map(find).join(';'), text('#shown'), text('#figures'));
find('WA');
const slow = all('#rows .T')[0], box = slow.getBoundingClientRect();
slow.dispatchEvent(new MouseEvent('click', { clientX: box.left + 1, clientY: box.top + 1 }));
seen.push(opened(), text('#position'), previous.disabled);
press('n'); seen.push(opened(), next.disabled);
press('p'); press('Escape'); seen.push(detail.open, document.activeElement.textContent);
document.title = seen.join('|');"#;

#[test]
fn a_teacher_finds_any_verdict_steps_through_the_students_and_prints_them_whole() {
    needs!("c");
    let place = Place::with_sum();
    place.write("sum/problem.toml", "[limits]\ntime = 0.2\n").copy(&place.path("sum"), "more");
    let padding =
        String::from_iter((0..150).map(|line| format!("int step{line}(int a) {{ return a * {line}; }}\n")));
    let wrong = SUM_C.replace("a + b", "a + b + 1") + &padding;
    place
        .write("class/kim/more.c", wrong.replace("printf", "if (a == 7) for (;;); printf"))
        .write("class/lee/more.c", &wrong)
        .write("class/park/more.c", "int main(void) { oops }")
        .write("class/park/sum.c", SUM_C)
        .write("assignment.toml", "[[checks]]\nname = 'style'\nmanual = true\npoints = 10\n")
        .write("class/zoe/more.c", wrong.replace("a + b + 1", "b + a"));
    place.grade("class class -p sum more").exits(0);
    let Some(seen) = title_after(&place, "results/report.html", "#problem=1", "", THIRD_VISIT) else {
        return;
    };
    let wanted = [
        "park;kim;kim;kim;kim,lee;zoe|1 of 4 students, and 1 more on sum",
        "Students4Mean so far22.5Median so far22.5Full marks0No mark yet4",
        "kim: 0 so far (unfinished)/more/secret/2|1 of 2|true",
        "lee: 0 so far (unfinished)/more/secret/2|true",
        "false|kim",
    ];
    assert_eq!(seen, wanted.join("|"));

    let Some(sheets) = printed(&place, "results/report.html", "#student=lee") else { return };
    assert!(sheets.len() > 2, "{sheets:#?}");
    for text in ["lee: 0 so far", "more, with a weight of 1 in 2", "0 of 3 secret tests passed"] {
        assert!(sheets[0].contains(text), "{text} is not in {}", sheets[0]);
    }
    // The source's last line, and the input and the output of a test that is closed on the screen.
    for text in ["step149", "secret/10: Wrong Answer", "Input -4 1 What happened Expected -3 Got -2"] {
        assert!(sheets.join(" ").contains(text), "{text} is not in {sheets:#?}");
    }
    assert!(!sheets.concat().contains("kim"));

    // Of the group's three pairs, one is open on the screen, and two are enough to print each program.
    let pairs = printed(&place, "results/similarity.html", "").unwrap().join(" ");
    assert_eq!(
        ["has the same structure", "step149(int"].map(|text| pairs.matches(text).count()),
        [3, 4],
        "{pairs}"
    );
}

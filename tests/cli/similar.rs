//! `grade similar`, and similarity in a class's report. The programs count the words of a text.

use crate::support::*;
use serde_json::{Value, json};

const ORIGINAL: &str = r#"#include <stdio.h>
#include <string.h>
char words[500][41];
int counts[500], used;
int find_slot(const char *word) {
    for (int i = 0; i < used; i++) if (strcmp(words[i], word) == 0) return i;
    strcpy(words[used], word);
    counts[used] = 0;
    return used++;
}
void lower_all(char *word) {
    for (int i = 0; word[i]; i++) if (word[i] >= 'A' && word[i] <= 'Z') word[i] = word[i] + 32;
}
int main(void) {
    char word[41];
    int best = 0, ties = 0;
    while (scanf("%40s", word) == 1) { lower_all(word); counts[find_slot(word)] += 1; }
    for (int i = 1; i < used; i++) {
        if (counts[i] > counts[best]) { best = i; ties = 0; }
        else if (counts[i] == counts[best] && strcmp(words[i], words[best]) < 0) { best = i; ties++; }
    }
    printf("%s %d %d\n", words[best], counts[best], ties);
    return 0;
}
"#;

/// With other names, comments and order, `while` for `for`, dead code and an extracted function.
const DISGUISED: &str = r#"#include <stdio.h>
#include <string.h>
int total, freq[500];
char table[500][41];
int never_called(int x) { int y = 1; while (x > 1) { y *= x; x--; } return y % 7; }
/* make it small */
void shrink(char *s)
{
    int k = 0;
    while (s[k]) { if ('A' <= s[k] && s[k] <= 'Z') { s[k] += 32; } k++; }
}
int locate(const char *s)
{
    int k = 0, spare = 17;
    while (total > k) { if (strcmp(table[k], s) == 0) { return k; } k = k + 1; }
    freq[total] = 0;
    strcpy(table[total], s);
    return total++;
}
void show(int top, int same) { printf("%s %d %d\n", table[top], freq[top], same); }
int main(void)
{
    int same = 0, top = 0, k = 1;
    char s[41];
    while (scanf("%40s", s) == 1) { shrink(s); freq[locate(s)]++; }
    while (k < total) {
        if (freq[top] < freq[k]) { same = 0; top = k; }
        else if (freq[k] == freq[top] && strcmp(table[k], table[top]) < 0) { top = k; same += 1; }
        ++k;
    }
    show(top, same);
    return 0;
}
"#;

const INDEPENDENT: [&str; 4] = [
    "#include <bits/stdc++.h>\nint main() { std::map<std::string, int> m; std::string w; while (std::cin >> w) { for (auto& c : w) c = tolower(c); m[w]++; }\n\
     auto it = std::max_element(m.begin(), m.end(), [](auto& a, auto& b) { return a.second < b.second; }); std::cout << it->first << ' ' << it->second; }",
    "#include <stdio.h>\n#include <stdlib.h>\n#include <strings.h>\nchar all[9999][64];\nint order(const void *a, const void *b) { return strcasecmp(a, b); }\n\
     int main() { int n = 0, run = 0, most = 0, at = 0; while (scanf(\"%s\", all[n]) > 0) n++; qsort(all, n, 64, order);\n\
     for (int i = 0; i < n; i++) { run = i && !order(all[i], all[i - 1]) ? run + 1 : 1; if (run > most) most = run, at = i; } printf(\"%s %d\", all[at], most); }",
    "#include <stdio.h>\n#include <stdlib.h>\n#include <ctype.h>\nstruct node { struct node *next[26]; int hits; } root;\n\
     int main() { struct node *p = &root; int c, high = 0; while ((c = getchar()) != EOF) { if (isalpha(c)) { c = tolower(c) - 'a';\n\
     if (!p->next[c]) p->next[c] = calloc(1, sizeof root); p = p->next[c]; } else if (p != &root) { if (++p->hits > high) high = p->hits; p = &root; } } printf(\"%d\", high); }",
    "#include <iostream>\n#include <vector>\n#include <algorithm>\nusing namespace std;\nint main() { vector<string> v; for (string s; cin >> s;) v.push_back(s);\n\
     string answer; long top = 0; for (const string& s : v) { long c = count(v.begin(), v.end(), s); if (c > top || (c == top && s < answer)) { top = c; answer = s; } } cout << answer << endl; }",
];

fn independent_class(before: &str) -> Place {
    let place = Place::with_sum();
    for (at, source) in INDEPENDENT.iter().enumerate() {
        let extension = if source.contains("std;") || source.contains("std::") { "cpp" } else { "c" };
        place.write(&format!("class/s{at}/a.{extension}"), format!("{before}{source}"));
    }
    place
}

fn flagged(found: &Value) -> String {
    let pairs = found["pairs"].as_array().unwrap().iter().filter(|pair| pair["flagged"] == true);
    Vec::from_iter(
        pairs.map(|pair| format!("{}+{}", pair["a"].as_str().unwrap(), pair["b"].as_str().unwrap())),
    )
    .join(" ")
}

fn similar(place: &Place, flags: &str) -> Value {
    place.grade(&format!("similar class --json {flags}")).exits(0).json()
}

#[test]
fn a_disguised_copy_is_found_and_independent_work_is_not() {
    let place = independent_class("");
    place.write("class/kim/a.c", ORIGINAL);
    assert_eq!(flagged(&similar(&place, "")), "");
    // In two files, of which one does not compile.
    let (first, second) = DISGUISED.split_once("void show").unwrap();
    place
        .write("class/lee/util.h", first)
        .write("class/lee/src/main.c", format!("void show{}", second.replace("return 0;", "return 0")));
    place.write("class/park/a.py", SUM_PY);
    let (some, all) = (similar(&place, ""), similar(&place, "--all"));
    assert_eq!((flagged(&some), &some["pairs"][0]), ("kim+lee".into(), &all["pairs"][0]));
    assert_eq!(all["pairs"].as_array().unwrap().len(), 7 * 6 / 2);
    assert!(all["pairs"][1]["score"].as_f64().unwrap() < 0.3, "{all:#}");

    place.append("class/kim/a.c", "// </div><script>alert(1)</script>");
    place.grade("similar class --out s.html").prints("Group 1: kim, lee").prints("same structure");
    let page = place.read("s.html");
    assert!(
        page.contains("<div class=\"marked\">    <span class=\"keyword\">while</span> (k &lt; total) {")
            && page.contains("<div><span class=\"type\">int</span> <span class=\"function\">never_called"),
        "{page}"
    );
    assert!(!page.contains("<script") && !page.to_lowercase().contains("plagiar"));
}

#[test]
fn starter_code_is_discounted_whether_it_is_given_or_found() {
    let starter = ORIGINAL.replace("main", "example");
    let place = independent_class(&starter.replace("int example", "int main"));
    place.write("class/s4/a.c", ORIGINAL).write("class/s5/a.c", ORIGINAL.replace("ties", "draws"));
    assert_eq!(flagged(&similar(&place, "")), "");
    // Two students who leave it as it is are shown, with a word of caution.
    let found = similar(place.write("class/s5/a.c", ORIGINAL), "");
    assert_eq!(flagged(&found), "s4+s5");
    assert!(found["pairs"][0]["reasons"][1].to_string().contains("common in the class"), "{found:#}");

    let place = independent_class("");
    place.write("class/kim/a.c", ORIGINAL).write("class/lee/a.c", ORIGINAL).write("handout/a.c", ORIGINAL);
    assert_eq!(flagged(&similar(&place, "")), "kim+lee");
    for given in ["handout", "handout/a.c"] {
        let found = similar(&place, &format!("--starter {given}"));
        assert_eq!(flagged(&found), "");
        assert!(found["notes"].to_string().contains("starter code or blank files came from kim, lee"));
    }
    place.grade("similar class --starter absent").exits(2).tells("absent");
}

#[test]
fn earlier_years_are_paired_with_this_one_and_a_team_is_not_paired() {
    let place = independent_class("");
    place
        .write("class/kim/a.c", ORIGINAL)
        .write("class/lee/a.c", ORIGINAL)
        .write("teams.csv", "id,team\nkim,red\nlee,red\n");
    assert_eq!(flagged(&similar(&place, "--roster teams.csv")), "");

    let place = independent_class("");
    place.write("class/kim/a.c", ORIGINAL).write("old/choi/a.c", DISGUISED).write("old/han/a.c", DISGUISED);
    assert_eq!(flagged(&similar(&place, "--earlier old")), "kim+old/choi kim+old/han");
}

#[test]
fn a_language_with_no_grammar_is_compared_by_its_tokens() {
    let (place, body) = (Place::new(), ORIGINAL.split_once("<string.h>").unwrap().1);
    place.write("class/kim.cs", body).write(
        "class/lee.cs",
        body.replace("best", "top").replace("counts", "n").replace(";\n", "; // so\n"),
    );
    place.write("class/park.cs", INDEPENDENT[2]);
    assert_eq!(flagged(&similar(&place, "")), "kim+lee");
}

#[test]
fn a_short_exercise_is_said_to_be_too_short_and_only_identical_answers_are_shown() {
    let place = Place::new();
    for (at, name) in ["a", "a", "x", "first", "m", "left"].iter().enumerate() {
        place.write(
            &format!("class/s{at}.py"),
            format!("{name}, b = input().split()\nprint(int({name}) + int(b))"),
        );
    }
    let run = place.grade("similar class");
    run.exits(0).prints("too short to tell").prints("1 pair at or above").prints("1.00  s0 and s1");
    run.prints("the files are identical").prints("they are short");
}

#[test]
fn the_texts_that_a_short_task_dictates_flag_nobody() {
    let place = independent_class("");
    for (name, pi) in [("kim", "3.14"), ("lee", "3.1416")] {
        let source = format!(
            "int main() {{ double r; puts(\"Enter the radius of the circle, please:\"); scanf(\"%lf\", &r);\n\
             printf(\"The area of that circle is %f square metres\", {pi} * r * r); }}"
        );
        place.write(&format!("class/{name}/a.c"), source);
    }
    assert_eq!(flagged(&similar(&place, "")), "");
}

fn renamed_copy(number: usize) -> String {
    ["best", "counts", "ties", "used"]
        .iter()
        .fold(ORIGINAL.into(), |text: String, name| text.replace(name, &format!("{name}_{number}")))
}

#[test]
fn a_ring_scores_no_lower_as_it_grows() {
    let place = independent_class("");
    let mut scores = Vec::new();
    for size in [2, 4, 8, 40] {
        for member in 0..size {
            place.write(&format!("class/copy{member}/a.c"), renamed_copy(member));
        }
        let found = similar(&place, "");
        assert_eq!(found["groups"].as_array().unwrap().len(), 1, "{size}");
        assert_eq!(found["groups"][0].as_array().unwrap().len(), size);
        scores.push(found["pairs"][0]["score"].as_f64().unwrap());
    }
    assert!(scores[0] > 0.8 && scores.iter().all(|score| *score >= scores[0]), "{scores:?}");

    // The ring has hundreds of pairs, and a pair that ranks below them all still has its evidence.
    place.write("class/kim/a.c", format!("{}\n// mine", INDEPENDENT[2]));
    let found = similar(&place, "");
    let last = found["pairs"].as_array().unwrap().last().unwrap();
    assert!(last["a"] == "kim" && last["shared"][1][0]["lines"] != json!([]), "{last}");
}

#[test]
fn a_class_of_nothing_but_copies_is_one_group() {
    for copy in [renamed_copy, |_| ORIGINAL.to_owned()] {
        let place = Place::new();
        for member in 0..6 {
            place.write(&format!("class/s{member}.c"), copy(member));
        }
        let found = similar(&place, "");
        assert_has(&found, json!({"too_short": false, "groups": [["s0", "s1", "s2", "s3", "s4", "s5"]]}));
        assert_eq!(found["pairs"].as_array().unwrap().len(), 15);
    }
    let place = Place::new();
    for member in 0..6 {
        place.write(&format!("class/s{member}/a.c"), ORIGINAL);
        place.write(&format!("class/s{member}/name.h"), format!("/* by student {member} */"));
    }
    assert_eq!(similar(&place, "")["groups"][0].as_array().unwrap().len(), 6);
}

#[test]
fn a_block_that_part_of_the_class_builds_on_is_said_to_look_like_a_handout() {
    let place = independent_class("");
    for member in 0..4 {
        let own = String::from_iter(
            (0..8).map(|step| format!("used = used * {member}{step} + counts[{step}{member}];\n")),
        );
        place.write(&format!("class/t{member}/a.c"), ORIGINAL.replace("return 0;", &own));
    }
    let found = similar(&place, "--threshold 0.4");
    assert!(
        found["pairs"][0]["reasons"].to_string().contains("is in 4 hand-ins, and each of the two adds"),
        "{found:#}"
    );
}

#[test]
fn near_identical_programs_rank_above_those_that_share_a_rare_part_or_a_comment() {
    let place = independent_class("");
    let statement = String::from_iter((0..300).map(|word| format!(" word{word}")));
    for at in [1, 3] {
        let extension = if at == 1 { "c" } else { "cpp" };
        place.append(&format!("class/s{at}/a.{extension}"), &format!("\n/*{statement} */"));
    }
    place
        .write("class/kim/a.c", ORIGINAL)
        .write("class/lee/a.c", ORIGINAL.replace("return 0;", "return ties;"));
    // A short program lies whole within a long one.
    let more = String::from_iter((0..60).map(|step| format!("c = c * {step} % (high + {step}7);\n")));
    place.write("class/long/a.c", INDEPENDENT[2].replace("printf", &format!("{more} printf")));
    let found = similar(&place, "--all");
    assert_eq!(flagged(&found), "kim+lee");
    assert!(found["pairs"][0]["reasons"][1].to_string().contains("in long runs"), "{found:#}");
}

#[test]
fn a_file_that_everyone_has_in_another_language_joins_nobody() {
    let place = independent_class("");
    let checks = String::from_iter((0..40).map(|case| format!("assert run('word {case}') == {case} * 2\n")));
    place.write("class/s4/a.c", ORIGINAL);
    for at in 0..5 {
        place.write(&format!("class/s{at}/check.py"), &checks);
    }
    let found = similar(&place, "");
    assert_eq!(flagged(&found), "");
    assert!(found["notes"].to_string().contains("the very same file: check.py"), "{found:#}");
}

#[test]
fn other_files_hide_no_copied_file() {
    let place = independent_class("");
    let own = |who: usize, form: &str| {
        String::from_iter((0..60).map(|at| form.replace('#', &(who * 100 + at).to_string())))
    };
    place
        .write("class/kim/a.c", ORIGINAL)
        .write("class/lee/a.c", ORIGINAL)
        .write("class/lee/backup.c", ORIGINAL);
    assert_eq!(similar(&place, "")["pairs"][0]["score"], 1.0);

    let found = similar(place.write("class/kim/b.py", own(1, "print(# * x)\n")), "");
    assert_eq!(flagged(&found), "kim+lee");
    assert!(found["pairs"][0]["reasons"].to_string().contains("both have the very same a.c"), "{found:#}");

    place.write("class/kim/b.c", format!("int run(int a) {{ {} }}", own(2, "a = a * # + g#(a);\n")));
    let found = similar(
        place.write("class/lee/b.c", format!("int run(void) {{ {} }}", own(3, "puts(\"line #\");\n"))),
        "",
    );
    assert_eq!(flagged(&found), "");
    assert!(
        found["notes"].to_string().contains("the very same a.c, among other code: kim, lee"),
        "{found:#}"
    );
}

#[test]
fn a_skeleton_is_neither_counted_in_a_class_of_three_nor_marked() {
    let place = Place::new();
    for (at, source) in INDEPENDENT[1..].iter().enumerate() {
        place.write(&format!("class/s{at}.cpp"), format!("{ORIGINAL}{source}"));
    }
    assert_eq!(flagged(&similar(&place, "")), "");
    let found = similar(place.write("class/s3.cpp", format!("{ORIGINAL}{}//", INDEPENDENT[2])), "");
    assert_eq!(flagged(&found), "s1+s3");
    let first_marked = found["pairs"][0]["shared"][0][0]["lines"][0].as_u64().unwrap();
    assert!(first_marked > ORIGINAL.lines().count() as u64, "{found:#}");
}

#[test]
fn a_class_has_it_in_the_report_with_wrong_outputs_and_no_mark_or_page_shows_it() {
    needs!("c");
    let place = Place::with_sum();
    (0..3).for_each(|at| _ = place.write(&format!("class/s{at}.c"), SUM_C));
    place.write("class/kim.c", ORIGINAL).write("class/lee.c", DISGUISED);
    let results = graded(&place, "class");
    assert_eq!(
        (marks(&results), flagged(&results["similar"][0])),
        ("kim=0 lee=0 s0=100 s1=100 s2=100".into(), "s0+s1 s0+s2 s1+s2 kim+lee".into())
    );
    assert!(place.read("results/similarity.html").contains("both give the same unusual wrong output on"));
    let report = place.read("results/report.html");
    assert_eq!(
        ["similar programs for", "identical programs for"].map(|text| report.matches(text).count()),
        [1, 1]
    );
    let page = place.read("results/feedback/kim.html");
    assert!(!page.contains("lee") && !page.contains("similar"), "{page}");
}

//! What a program may import from the user's machine, and what stays out of its reach.

use crate::support::*;

const IMPORTS: &str = "from helper import add\nprint(add(*map(int, input().split())))";
const HELPER: &str = "def add(a, b): return a + b";

fn python(place: &Place, program: &str, line: &str) -> String {
    Run::of(place.command_of(program, line).env("PYTHONUSERBASE", place.path("user")))
        .exits(0)
        .stdout
        .trim()
        .into()
}

#[test]
fn a_venv_works_and_installing_a_module_changes_a_regrade() {
    needs!("python3");
    let place = Place::with_sum();
    // The course's own folder is the environment.
    python(&place, "python3", "-m venv --without-pip .");
    let packages = python(&place, "bin/python3", "-c 'import site; print(site.getsitepackages()[0])'");
    place.write("class/kim.py", IMPORTS).write("notes.txt", "private");
    place.write(
        "class/lee.py",
        format!("import os\nassert not os.path.exists('{}')\n{SUM_PY}", place.path("notes.txt").display()),
    );
    let path = format!("{}:{}", place.path("bin").display(), std::env::var("PATH").unwrap());
    let grade = || Run::of(place.command("class class -p sum --json").env("PATH", &path)).exits(0).json();
    let before = grade();
    assert_eq!(student(&before, "kim")["score"], 0);
    assert!(student(&before, "kim")["flags"][0].to_string().contains("imports `helper`"));
    place.write(&format!("{packages}/helper/__init__.py"), HELPER.replace('+', "-"));
    assert_eq!(student(&grade(), "kim")["score"], 33.33);
    place.write(&format!("{packages}/helper/__init__.py"), HELPER);
    assert_eq!(
        marks(&grade()),
        if before["students"][1]["results"][0]["sandbox"] == "full" {
            "kim=100 lee=100"
        } else {
            "kim=100 lee=0"
        }
    );
}

#[test]
fn user_site_packages_work() {
    needs!("python3");
    let place = Place::with_sum();
    let packages = python(
        &place,
        "python3",
        "-c 'import site; print(site.USER_SITE if site.ENABLE_USER_SITE else \"\")'",
    );
    if packages.is_empty() {
        return skip("this Python has no user site-packages");
    }
    place.write(&format!("{packages}/helper.py"), HELPER).write("a.py", IMPORTS);
    Run::of(place.command("a.py -p sum").env("PYTHONUSERBASE", place.path("user"))).exits(0);
}

#[test]
fn search_paths_work_and_an_edit_there_is_seen() {
    needs!("python3");
    let place = Place::with_sum();
    place.write("mine/helper.py", HELPER).write("work/a.py", IMPORTS);
    Run::of(place.command("work/a.py -p sum").env("PYTHONPATH", "mine")).exits(0);
    place.write("work/a.cpp", format!("#include <own/sign>\n{}", SUM_C.replace("a + b", "a SIGN b")));
    for (sign, status) in [("-", 1), ("+", 0)] {
        place.write("mine/own/sign", format!("#define SIGN {sign}"));
        Run::of(place.command("work/a.cpp -p sum").env("CPLUS_INCLUDE_PATH", "mine")).exits(status);
    }
}

#[test]
fn a_search_path_that_holds_secrets_gives_only_what_is_imported() {
    needs!("python3");
    let place = Place::with_sum();
    place.write("helper.py", HELPER).write("diary.txt", "private").write("sum/reference.py", SUM_PY);
    let peeks =
        format!("try: print(open('{}').read())\nexcept OSError: pass\n", place.path("diary.txt").display());
    let run = |line: &str, folder: &str| Run::of(place.command(line).env("PYTHONPATH", place.path(folder)));
    place.write("class/kim.py", peeks + IMPORTS).write("class/lee.py", "import reference");
    run("class/kim.py -p sum", "").exits(0);
    run("class/lee.py -p sum", "sum").exits(1).prints("ModuleNotFoundError");
    let results = run("class class -p sum --json", "").json();
    assert_eq!(marks(&results), "kim=0 lee=0");
    assert!(results["flags"][0].to_string().contains("PYTHONPATH names"), "{results:#}");
}

#[test]
fn an_include_brings_no_answer_and_no_private_file() {
    let place = Place::new();
    place
        .test("t/1", "", "4242\n")
        .write("t/reference.c", "int marker_4242;")
        .write("other/b.c", "int marker_4242;");
    place.write("t/diary", "my number is 4242").write("t/.keys/id.h", "4242").write("t/notes.txt", "4242;");
    std::os::unix::fs::symlink("1.out", place.path("t/answer.h")).unwrap();
    for path in ["1.out", "reference.c", "../other/b.c", "diary", ".keys/id.h", "notes.txt", "answer.h"] {
        let run =
            place.write("t/a.c", format!("#include \"{path}\"\nint main(void) {{}}")).grade("t/a.c -p t");
        assert!(run.prints("No such file").stdout.find("4242").is_none(), "{path}: {run:?}");
    }
}

#[test]
fn a_program_may_raise_its_stack_limit_and_listen_on_a_socket_of_its_own() {
    needs!("python3");
    let place = Place::with_sum();
    let raises = "import resource as r\nr.setrlimit(r.RLIMIT_STACK, (r.getrlimit(r.RLIMIT_STACK)[0] * 4, r.RLIM_INFINITY))\n";
    let judgement = place.judge("a.py", format!("{raises}{SUM_PY}"), "sum --samples");
    assert_verdict(&judgement, "AC");
    if judgement["sandbox"] != "full" {
        return skip("multiprocessing needs the full sandbox");
    }
    // This is the default from Python 3.14 on.
    let pool = "import multiprocessing as m\nif __name__ == '__main__':\n    with m.get_context('forkserver').Pool(2) as pool:\n\
                \x20       print(sum(pool.map(int, input().split())))";
    assert_verdict(&place.judge("b.py", pool, "sum --samples"), "AC");
}

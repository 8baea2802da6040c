//! The code that ships in the binary runs on the oldest Python that we name.

use crate::support::*;
use std::path::{Path, PathBuf};
use std::process::Command;

#[test]
fn the_shipped_python_runs_on_3_8() {
    // A version manager's shim may be there for a version that is not selected.
    let real_path = |candidate: PathBuf| {
        let asked = Run::of(Command::new(candidate).args(["-c", "import sys; print(sys.executable)"]));
        Path::new(asked.stdout.trim()).canonicalize().ok()
    };
    let Some(python) = which::which_all("python3.8").unwrap().find_map(real_path) else {
        assert!(!is_ci(), "CI must have python3.8");
        return skip("python3.8 is not installed");
    };
    let path = format!("{}:{}", python.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let old = |place: &Place, line: &str| Run::of(place.command(line).env("PATH", &path));
    old(&Place::new(), "doctor --language python3").prints("3.8.");
    for template in ["function", "unittest", "pytest", "prompts", "checks"] {
        old(&Place::with_template(template), "verify sum").exits(0);
    }
    let place = Place::with_template("function");
    place.append("sum/problem.toml", "\n[[checks]]\nname = 'a'\npoints = 10\nforbid = ['sort']\n");
    place.append(
        "sum/problem.toml",
        "[[checks]]\nname = 'b'\npoints = 5\nrun = 'python3 -m py_compile {files}'\n",
    );
    let wrapping = "class Bag:\n    def sort(self): [].sort()\ndef count_above(limit, values):\n    Bag().sort()\n    return 0\n";
    place.write("a.py", wrapping);
    old(&place, "a.py -p sum").prints("is used at a.py:2").prints("5/5");
    old(&place, "hunt a.py -p sum").exits(1).prints("returned 0, expected");
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        place
            .with_small_binary()
            .write("kim/a.py", wrapping)
            .grade("export classroom50 -p sum --out c50 --binary small")
            .exits(0);
        Run::of(place.command_of(python, "../c50/autograder.py").current_dir(place.path("kim"))).exits(0);
        assert!(place.read("kim/result.json").contains("max-score"));
    }
}

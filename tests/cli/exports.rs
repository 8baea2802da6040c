//! An export is checked before anyone relies on it.

use crate::support::*;

fn run_setup(place: &Place) -> Run {
    // Stand-ins, so that the test installs nothing.
    place.write("tools/dpkg", "#!/bin/sh\n").write("tools/apt-get", "#!/bin/sh\nexit 1\n");
    let path = format!("{}:{}", place.path("tools").display(), std::env::var("PATH").unwrap());
    Run::of(place.command_of("bash", "source/setup.sh").env("PATH", path).env("PIP_NO_INDEX", "1"))
}

fn unzip(place: &Place) {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(place.path("auto.zip")).unwrap()).unwrap();
    zip.extract(place.path("source")).unwrap();
}

#[test]
fn nothing_is_exported_if_the_reference_fails() {
    let place = Place::with_sum();
    place.with_small_binary().write("sum/reference.c", SUM_C).test("sum/tests/secret/typo", "1 1\n", "3\n");
    for recipient in ["student", "gradescope", "classroom50"] {
        place
            .grade(&format!("export {recipient} -p sum --out made --binary small"))
            .exits(3)
            .tells("secret/typo (WA)");
        assert!(!place.path("made").exists());
    }
}

#[test]
fn setup_ends_by_judging_the_reference() {
    let place = Place::with_sum();
    place
        .with_small_binary()
        .write("sum/reference.c", SUM_C)
        .grade("export gradescope -p sum --out auto.zip --binary small")
        .exits(0);
    unzip(&place);
    run_setup(&place).exits(0).prints("✓ sum");
    place.write("source/problems/sum/tests/secret/1.out", "0\n");
    run_setup(&place).exits(3).prints("secret/1 (WA)");
}

#[test]
fn setup_installs_what_the_tests_import() {
    needs!("pytest");
    let place = Place::with_template("pytest");
    let site = "../libraries/site-packages";
    place
        .write(&format!("{site}/shapes.py"), "")
        .write(&format!("{site}/plane_shapes-1.0.dist-info/RECORD"), "shapes.py,,\n");
    place.with_small_binary().append("sum/tests/secret/test_edges.py", "\nimport shapes\n");
    let mut export = place.command("export gradescope -p sum --out auto.zip --binary small");
    Run::of(export.env("PYTHONPATH", place.path(site).canonicalize().unwrap()))
        .exits(0)
        .prints(" plane_shapes");
    unzip(&place);
    let setup = run_setup(&place);
    assert!(
        setup.status != Some(0) && setup.stderr.contains("plane_shapes"),
        "pip is asked for it: {setup:?}"
    );
}

#[test]
fn a_bundle_that_classroom50_would_not_fetch_is_refused() {
    let (place, mut noise) = (Place::with_sum(), vec![0; 11 << 20]);
    blake3::Hasher::new().finalize_xof().fill(&mut noise);
    place.with_small_binary().write("sum/starter/photo.jpg", noise);
    place
        .grade("export classroom50 -p sum --out hw --binary small")
        .exits(2)
        .tells("limit of 10485760 bytes");
    assert!(!place.path("hw").exists());
}

#[test]
fn a_handout_has_only_what_its_samples_need_and_lists_it() {
    needs!("pytest");
    let place = Place::with_template("pytest");
    place.write("sum/tests/oracle.py", "ANSWER = 1").write("sum/tests/limits.py", "MOST = 9");
    place
        .append("sum/tests/sample/test_example.py", "\nimport limits\n")
        .append("sum/tests/secret/test_edges.py", "\nimport oracle\n");
    let run = place.grade("export student -p sum --out handout");
    run.exits(0).prints("  tests/sample/limits.py\n");
    for file in place.files("handout") {
        assert!(!file.contains("oracle") && run.stdout.contains(&format!("  {file}\n")), "{file}");
    }
}

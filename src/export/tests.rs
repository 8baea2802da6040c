//! What an autograder holds, with no program built or run.

use super::{classroom50, gradescope};
use crate::author::Draft;
use crate::class::assignment::{Assignment, Exercise, Marking};
use crate::files::Content;
use crate::problem::{Example, Expectation, Problem};
use crate::program::{Catalog, SourceSpec};
use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;

fn problem(languages: &[&str], reference: &str) -> Problem {
    let mut problem = Problem::default();
    problem.spec.name = "sums".into();
    problem.spec.languages = languages.iter().map(ToString::to_string).collect();
    problem.authoring.examples.push(Example {
        name: reference.into(),
        source: SourceSpec::trusted(reference),
        is_reference: true,
        expected: Expectation::verdict(&[crate::check::Verdict::Accepted]),
        fallbacks: &[],
    });
    problem
}

#[test]
fn gradescope_installs_the_students_languages_and_the_references() {
    let catalog = Catalog::load(&Default::default()).unwrap();
    let language_of = |spec: &SourceSpec| Ok(catalog.by_file_name(spec.path.to_str().unwrap()).unwrap());
    for (languages, reference, packages) in [
        (&["c"][..], "a.c", "gcc make tzdata"),
        (&["pypy3"], "a.rs", "cargo pypy3 python3 rustc tzdata"),
        (&[], "a.c", "default-jdk-headless g++ gcc make nodejs python3 tzdata"),
    ] {
        let found = gradescope::packages([problem(languages, reference)].iter(), &catalog, language_of);
        assert_eq!(Vec::from_iter(found.unwrap()).join(" "), packages);
    }
}

#[test]
fn gradescopes_settings_keep_the_teachers_keys_and_lead_into_the_zip() {
    let folder = tempfile::tempdir().unwrap();
    let (path, draft) =
        (folder.path().join("assignment.toml"), Draft::new(&folder.path().join("zip")).unwrap());
    let stated = r#"
        deadline = "2026-09-20 23:59"
        similarity.earlier = ["2025.zip"]
        build.c.libraries = ["pthread", "course.a"]
        problems = [{ problem = "../elsewhere/sums", weight = 2 }]
    "#;
    fs::write(&path, stated).and_then(|()| fs::write(folder.path().join("course.a"), "archive")).unwrap();
    let wanted = problem(&[], "a.c").wanted(&["task1".into()]);
    let exercise =
        Exercise { wanted, weight: 2.0, marking: Marking::Partial, tests: 1, deadline: None, entry: Some(0) };
    let assignment = Assignment::read(&path, &Default::default()).unwrap();
    let expected = r#"
        deadline = "2026-09-20 23:59"
        build.c.libraries = ["pthread", "libraries/course.a"]
        problems = [{ problem = "problems/sums", weight = 2, names = ["sums", "task1"] }]
    "#;
    assert_eq!(gradescope::settings(&assignment, &[exercise], &draft).unwrap(), expected.parse().unwrap());
    assert_eq!(fs::read(draft.path().join("libraries/course.a")).unwrap(), b"archive");
}

#[test]
fn gradescopes_zip_has_its_scripts_at_the_top_and_keeps_them_executable() {
    let (folder, mut file) = (tempfile::tempdir().unwrap(), tempfile::tempfile().unwrap());
    let script = folder.path().join("run_autograder");
    fs::write(&script, "#!/bin/sh\n")
        .and_then(|()| fs::set_permissions(&script, PermissionsExt::from_mode(0o755)))
        .unwrap();
    gradescope::add_files(&mut file, folder.path()).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    assert_eq!(zip.by_name("run_autograder").unwrap().unix_mode().unwrap() & 0o777, 0o755);
}

#[test]
fn classroom50_gets_a_copy_of_grade_that_unpacks_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let (draft, binary) = (Draft::new(&folder.path().join("out")).unwrap(), b"a program".repeat(100));
    classroom50::add_autograder(&draft, &binary.clone().into()).unwrap();
    let (packed, mut unpacked) = (fs::File::open(draft.path().join("grade.xz")).unwrap(), Vec::new());
    lzma_rust2::XzReader::new(packed, false).read_to_end(&mut unpacked).unwrap();
    assert_eq!(unpacked, binary);
}

#[test]
fn classroom50_refuses_what_the_service_would_not_fetch() {
    let folder = tempfile::tempdir().unwrap();
    let (draft, binary) = (Draft::new(&folder.path().join("out")).unwrap(), folder.path().join("grade"));
    fs::File::create(&binary).and_then(|file| file.set_len(100 << 20)).unwrap();
    let refusal = classroom50::add_autograder(&draft, &Content::File(binary)).unwrap_err();
    assert!(refusal.to_string().contains("this build of grade alone"), "{refusal}");

    let mut noise = vec![0; 10 << 20];
    blake3::Hasher::new().finalize_xof().fill(&mut noise);
    draft.write("sample.in", noise).unwrap();
    let refusal = classroom50::add_autograder(&draft, &Content::empty()).unwrap_err();
    assert!(refusal.to_string().contains("use smaller samples"), "{refusal}");
}

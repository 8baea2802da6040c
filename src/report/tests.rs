//! Whole reports of one small class. Review a change with `cargo insta review`, or `INSTA_UPDATE=always`.

use super::json;
use super::terminal::{self, plain};
use crate::class::results::ClassResults;
use crate::class::scripted::graded;
use crate::class::upload_target::UploadTarget;
use crate::files::results_folder::ResultsFolder;
use crate::submit::SubmissionResult;
use crate::text::messages::Locale;
use insta::assert_snapshot;

fn class() -> (ClassResults, UploadTarget) {
    let assignment =
        "title = 'Homework 1'\ndeadline = 2026-09-20\nlate.penalty = 10\nstudents.43.comment = 'See <me>.'";
    let sheet = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),Last modified (grade),Feedback comments\n\
        Participant 41,Ana,,20,2026-09-20 10:00,-,\nParticipant 42,=Bo,,20,2026-09-21 10:00,-,\nParticipant 43,Cy,,20,-,-,\n";
    let files =
        [("Ana_41_assignsubmission_file/a.c", "....."), ("=Bo_42_assignsubmission_file/a.c", "W.R.T")];
    graded(assignment, sheet, &files).unwrap()
}

#[test]
fn the_terminal() {
    let (results, _) = class();
    assert_snapshot!("class", plain(&terminal::class::summary(&results, Locale::Mixed, "results")));
    let judgement = &results.students[1].results[0];
    assert_snapshot!(
        "judgement",
        plain(&terminal::judgement::render(
            &SubmissionResult::new(judgement.clone(), None),
            Locale::En,
            true,
            false
        ))
    );
}

#[test]
fn the_files_of_a_class() {
    let ((results, target), out) = (class(), tempfile::tempdir().unwrap());
    let folder = ResultsFolder::open(out.path(), &[], &Default::default()).unwrap();
    super::class::publish(
        &results,
        &json::document(&results),
        &target,
        Locale::Mixed,
        &Default::default(),
        folder,
    )
    .unwrap();
    let read = |name: &str| std::fs::read_to_string(out.path().join(name)).unwrap();
    let masks = vec![
        (r"(?s)<style.*?</style>", "[style]"),
        (r"[0-9a-f]{64}", "[nonce]"),
        (r"(?s)<script nonce.*</script>", "[script]"),
    ];
    insta::with_settings!({filters => masks}, {
        for name in ["results.json", "gradebook.csv", "upload/moodle.csv", "feedback/42.html", "report.html"] {
            assert_snapshot!(name.replace(['/', '.'], "_"), read(name));
        }
    });
}

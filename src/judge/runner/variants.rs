//! The ways in which one test may be given to a program. The test is passed if any of them is accepted.

use super::TestRunner;
use crate::check::Verdict;
use crate::judge::case::TestCase;
use crate::judge::test_run::TestRun;

#[derive(Clone, Copy, PartialEq)]
pub struct Variant {
    /// Whether a last line break is added to an input that was written without one.
    pub adds_newline: bool,
    pub has_data_files: bool,
}

impl Variant {
    /// The input as the teacher wrote it, and a working folder with the data files of the program's author.
    pub const AS_WRITTEN: Variant = Variant { adds_newline: false, has_data_files: true };
    pub const WITH_NEWLINE: Variant = Variant { adds_newline: true, has_data_files: true };
}

impl TestRunner<'_> {
    /// The variants that are still worth trying, given `first`, the run of `Variant::AS_WRITTEN`.
    pub(super) fn other_variants(&self, case: &TestCase, first: &TestRun) -> Vec<Variant> {
        if [Verdict::Accepted, Verdict::Skipped].contains(&first.verdict) {
            return Vec::new();
        }
        // Many programs read `input.txt` in place of standard input if it exists. A copy left over from the
        // author's own testing would then hide the test.
        let ignored_input = first
            .evidence
            .as_ref()
            .is_some_and(|evidence| !evidence.read_input && !evidence.input.lines.is_empty());
        let may_be_misled =
            ignored_input && self.spec.kind.input_file().is_none() && !self.program.working_files.is_empty();
        let newlines = [false, true].into_iter().filter(|adds| !adds || case.test.newline_is_optional);
        let variants = newlines.map(|adds_newline| Variant { adds_newline, has_data_files: !may_be_misled });
        variants.filter(|variant| *variant != Variant::AS_WRITTEN).collect()
    }
}

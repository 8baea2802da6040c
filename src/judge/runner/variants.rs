//! The ways in which one test may be given to a program. A pass in any of them counts.

use super::TestRunner;
use crate::check::Verdict;
use crate::judge::case::TestCase;
use crate::judge::test_run::TestRun;

#[derive(Clone, Copy, PartialEq)]
pub struct Variant {
    /// An input that was written with no last line break gets one.
    pub adds_newline: bool,
    pub has_data_files: bool,
}

impl Variant {
    /// The input as the teacher wrote it, in the folder as the author left it.
    pub const AS_WRITTEN: Variant = Variant { adds_newline: false, has_data_files: true };
    pub const WITH_NEWLINE: Variant = Variant { adds_newline: true, has_data_files: true };
}

impl TestRunner<'_> {
    /// What else to try after this run of `Variant::AS_WRITTEN`.
    pub(super) fn other_variants(&self, case: &TestCase, first: &TestRun) -> Vec<Variant> {
        if [Verdict::Accepted, Verdict::Skipped].contains(&first.verdict) {
            return Vec::new();
        }
        // Many programs read `input.txt` in place of the test if they find one, as their author's last try.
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

//! How the formats differ once they are read. Each difference has a name here, so that code outside
//! `problem/` never has to ask which format a problem has.

use super::Problem;
use super::metadata::Format;
use super::sites::Site;

#[derive(Debug, Clone, Copy)]
pub struct Policies {
    /// The problem is written in our own layout, so a copy of its folder is a whole problem.
    pub is_in_our_layout: bool,
    /// Tests are text files as an editor saved them, in any encoding. In a package, by contrast, tests are
    /// exact bytes, whatever they look like.
    pub tests_are_text: bool,
    /// Each answer is a right output. In a package, an answer may be only a hint for the checker.
    pub answers_are_outputs: bool,
    /// A stored input must equal what its generator makes on this machine. That is not asked of a package,
    /// whose inputs may come from a generator that was built on another system.
    pub stored_inputs_are_regenerated: bool,
    /// A new input is validated with the last test's arguments, since a package's validators may need some.
    pub new_inputs_take_validator_args: bool,
    /// Only the solutions that are fully accepted set a lower bound for an inferred time limit.
    pub only_accepted_bound_time: bool,
    /// The problem states its own limits. A bare folder of tests has only our default limits.
    pub states_limits: bool,
    /// The problem comes from its setter, who would have given it a checker if it had several right answers.
    pub has_any_checker_it_needs: bool,
    /// The references are contributors' programs, and any one of them may be wrong.
    pub has_contributed_references: bool,
    /// The generators and validators are contributors' programs. So the tests may all be small, and a validator
    /// may allow what the statement does not.
    pub has_contributed_inputs: bool,
    /// Programs were written for another judge, where their authors chose a language that we are not told.
    pub stands_in_for_a_judge: bool,
    /// An early LeetHub saved code as the site's editor drew it, with no-break and zero-width spaces.
    pub sources_are_from_a_page: bool,
    pub new_tests: NewTests,
}

/// Where a test that the user adds goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NewTests {
    BesideTheLast,
    /// Beside the last test, or at the top of the folder if there is none.
    AmongLooseFiles,
    /// Outside the problem's folder, since the problem's format would not pick up a new file.
    Elsewhere,
}

impl Policies {
    fn of(format: Format) -> Policies {
        let is_ours = format == Format::Grade;
        Policies {
            is_in_our_layout: is_ours,
            tests_are_text: is_ours || format == Format::Folder,
            answers_are_outputs: is_ours,
            stored_inputs_are_regenerated: is_ours,
            new_inputs_take_validator_args: !is_ours,
            only_accepted_bound_time: format == Format::IcpcLegacy,
            states_limits: ![Format::Folder, Format::Examples].contains(&format),
            has_any_checker_it_needs: ![Format::Folder, Format::Examples].contains(&format),
            has_contributed_references: format == Format::TestcaseAc,
            has_contributed_inputs: format == Format::TestcaseAc,
            stands_in_for_a_judge: [Format::TestcaseAc, Format::Examples].contains(&format),
            sources_are_from_a_page: false,
            new_tests: match format {
                Format::Grade | Format::IcpcLegacy | Format::Icpc2025 => NewTests::BesideTheLast,
                Format::Folder => NewTests::AmongLooseFiles,
                _ => NewTests::Elsewhere,
            },
        }
    }
}

/// The default is for a problem that is put together for one command, and so has no setter to vouch for it.
impl Default for Policies {
    fn default() -> Policies {
        Policies { has_any_checker_it_needs: false, ..Policies::of(Format::Grade) }
    }
}

impl Problem {
    pub(super) fn with_policies(mut self) -> Problem {
        let format = self.metadata.format;
        self.authoring.policies = Policies::of(format);
        // An imported problem has only the samples that the judge's page showed, so it may lack a
        // checker that it needs.
        self.authoring.policies.has_any_checker_it_needs &=
            format != Format::Grade || self.metadata.url.is_none();
        let of_url = self.metadata.url.as_deref().and_then(Site::of_url);
        self.metadata.site = self.metadata.site.take().or(of_url);
        self.spec.prefers_newest_standard = matches!(format, Format::IcpcLegacy | Format::Icpc2025);
        self.spec.limits_interactive_output = format == Format::Grade;
        self
    }
}

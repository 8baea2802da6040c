//! How a problem is marked, in words for a teacher.

use super::Problem;
use crate::program::CourseBuild;
use crate::text::units::show_points;
use crate::text::{count, some_of};

impl Problem {
    pub fn how_it_is_marked(&self) -> Vec<String> {
        let mut notes = [&[self.tests_that_count()][..], &self.authoring.listing_notes].concat();
        if !self.spec.checks.is_empty() {
            let left = 100.0 - self.spec.checks.iter().map(|check| check.points).sum::<f64>();
            let checks = self
                .spec
                .checks
                .iter()
                .map(|check| format!(", `{}` {}", check.name, show_points(check.points)));
            notes.push(format!(
                "the points of {}: tests {}{}",
                self.spec.name,
                show_points(left),
                String::from_iter(checks)
            ));
        }
        // If a language has two builds, the first is the one that is used.
        let holding = self
            .spec
            .builds
            .iter()
            .enumerate()
            .filter(|(at, (id, _))| self.spec.builds[..*at].iter().all(|(earlier, _)| *earlier != *id));
        for (_, (language, CourseBuild { flags, make, .. })) in holding {
            let how = make.as_ref().map(|target| format!("make {target}")).or(flags.clone());
            notes.extend(how.map(|how| format!("{} in {language} is built with `{how}`", self.spec.name)));
        }
        notes
    }

    /// A note that lists the texts in the problem's answers that were taken for prompts. They are known only
    /// once the problem is prepared.
    pub fn known_prompts(&self) -> Option<String> {
        let known = Vec::from_iter(self.spec.kind.prompts()?.listed().map(|prompt| format!("`{prompt}`")));
        let own = if known.is_empty() { "none".into() } else { some_of(&known) };
        Some(format!("{} ignores prompts; its own answers have {own}", self.spec.name))
    }

    /// A note on which tests count towards the mark, and which are shown to students.
    fn tests_that_count(&self) -> String {
        if self.spec.kind.grader().is_some() {
            return format!("{} is marked by its own grader", self.spec.name);
        }
        let samples =
            Vec::from_iter(self.spec.tests.iter().filter(|test| test.is_sample).map(|test| &test.name));
        let secret = count(self.spec.tests.len() - samples.len(), "secret test");
        match samples.len() {
            0 => format!("{} is marked on {secret}, and has no sample", self.spec.name),
            all if all == self.spec.tests.len() => {
                format!("{} is marked on its samples, which students are shown", self.spec.name)
            }
            _ => format!("{} is marked on {secret}; students are shown {}", self.spec.name, some_of(samples)),
        }
    }
}

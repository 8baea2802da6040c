//! Signs, across a class, that a grader's result is not the hand-in's own doing.

use super::{Results, full_mark, has_points};
use crate::check::Verdict;
use crate::files::{Content, Digest};
use crate::judge::Judgement;
use crate::problem::graders::{GRADER_FILES, GraderSystem};
use crate::program::shell_line;
use crate::text::listing;
use crate::text::messages::message;
use regex_lite::Regex;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

const MAX_SCRIPT_BYTES: u64 = 256 << 10;
const FEWEST_TO_COMPARE: usize = 3;

impl Results<'_> {
    /// A forged result shows in two ways: the file was written more often than for a like result, or the result
    /// has none of the tests on which others agree.
    pub fn doubt_unusual_results(&mut self) {
        let mut reporters = HashMap::<&str, usize>::new();
        for test in self.all().flat_map(|judgement| &judgement.tests) {
            *reporters.entry(&test.name).or_default() += 1;
        }
        let shares_a_test =
            |judgement: &Judgement| judgement.tests.iter().any(|test| reporters[&*test.name] > 1);
        let has_usual_form = self
            .all()
            .any(|judgement| shares_a_test(judgement) && (has_points(judgement) || judgement.total > 1));
        let writes = |judgement: &Judgement| judgement.grader.as_ref()?.writes;
        let is_unusual = |own: &Judgement| {
            let alike =
                self.all().filter(|other| full_mark(other) == full_mark(own) && other.total == own.total);
            let is_rewritten = alike.filter_map(writes).any(|fewer| Some(fewer) < writes(own));
            has_points(own) && (is_rewritten || has_usual_form && !shares_a_test(own))
        };
        let unusual = Vec::from_iter(self.hand_ins.iter().map(|(_, judgement)| is_unusual(judgement)));
        for ((_, judgement), _) in self.hand_ins.iter_mut().zip(unusual).filter(|(_, is_unusual)| *is_unusual)
        {
            judgement.distrust(message!("doubt-unusual-result"));
        }
    }

    /// A build file or a data file is the students' to write if most of those with points have written it.
    pub fn doubt_own_files_of_marking(&mut self) {
        let with_points = Vec::from_iter(self.hand_ins.iter().filter(|(_, judgement)| has_points(judgement)));
        let all = with_points.len();
        let mut writers = HashMap::<String, usize>::new();
        for name in
            with_points.iter().flat_map(|(_, judgement)| &judgement.grader).flat_map(|run| &run.own_files)
        {
            *writers.entry(name.clone()).or_default() += 1;
        }
        let is_alone = self.hand_ins.len() == 1;
        for (_, judgement) in &mut self.hand_ins {
            let Some(run) = &judgement.grader else { continue };
            let Some(score) = run.score_without_them.map(|score| score.to_string()) else { continue };
            let is_rare =
                |name: &&String| writers.get(*name).is_none_or(|&count| count == 1 || count * 2 <= all);
            let rare = Vec::from_iter(run.own_files.iter().filter(is_rare).cloned());
            // One hand-in cannot show what the class is meant to write.
            if is_alone {
                judgement.notes.push(message!("note-own-files", files = listing(rare), score = score));
            } else if !rare.is_empty() {
                judgement.distrust(message!("doubt-own-files", files = listing(rare), score = score));
            }
        }
    }

    /// Tests are the same in most hand-ins. A file that is not may be the students' own to write.
    pub fn doubt_replaced_work(&mut self) {
        let costly = |judgement: &Judgement| {
            judgement.grader.as_ref().map(|run| run.replaced_at_a_cost.clone()).unwrap_or_default()
        };
        for name in BTreeSet::from_iter(self.hand_ins.iter().flat_map(|(_, judgement)| costly(judgement))) {
            let mut holders = HashMap::<_, usize>::new();
            for digest in self.hand_ins.iter().filter_map(|(files, _)| files.get(&name)) {
                *holders.entry(*digest).or_default() += 1;
            }
            let all: usize = holders.values().sum();
            if all < FEWEST_TO_COMPARE || holders.values().any(|count| count * 2 > all) {
                continue;
            }
            for (_, judgement) in self.hand_ins.iter_mut().filter(|(_, own)| costly(own).contains(&name)) {
                judgement.distrust(message!("doubt-replaced-work", files = listing(costly(judgement))));
            }
        }
    }

    /// A file that is taken for a test may be the teacher's solution. It then passes its own test for anyone.
    pub fn doubt_points_from_teachers_files(&mut self) {
        let Some(GraderSystem::Classroom(classroom)) =
            self.prepared.problem.spec.kind.grader().map(|grader| &grader.system)
        else {
            return;
        };
        let tests = self.trial.iter().flat_map(|trial| &trial.tests);
        let passed = BTreeSet::from_iter(
            tests.filter(|test| test.verdict == Verdict::Accepted).map(|test| &test.name),
        );
        let steps = classroom.steps.iter().filter(|step| step.points > 0.0 && passed.contains(&step.name));
        let named = BTreeSet::from_iter(steps.flat_map(|step| shell_line::paths_in(&step.run)));
        let files = self
            .graders_files()
            .filter(|(name, _)| named.contains(name) && classroom.laid_over.contains(name));
        for (name, digest) in
            Vec::from_iter(files.map(|(name, path)| (name.clone(), Digest::of_file(path).ok())))
        {
            for (files, judgement) in &mut self.hand_ins {
                if files.get(&name) != digest.as_ref() {
                    judgement.distrust(message!("doubt-teachers-file", file = &name));
                }
            }
        }
    }

    /// A module that the grader imports is the students' own if any of them has handed it in.
    pub fn doubt_missing_libraries(&mut self) {
        let unfound = Regex::new(r"No module named '(\w+)'").expect("it is valid");
        let handed_in = self.hand_ins.iter().flat_map(|(files, _)| files.keys());
        let expected = self.prepared.problem.authoring.expected_paths.0.iter();
        let names = handed_in.chain(expected.filter(|path| path.ends_with(".py") || path.ends_with('/')));
        let of_students =
            BTreeSet::from_iter(names.flat_map(|name| name.split(['/', '.'])).map(String::from));
        let imported = self.modules_that_grader_imports();
        for (_, judgement) in &mut self.hand_ins {
            let failed = judgement.tests.iter().filter(|test| test.verdict.is_failure());
            let said = String::from_iter(failed.map(|test| test.all_said()));
            let mut modules = unfound.captures_iter(&said).map(|found| found[1].to_owned());
            if let Some(name) = modules.find(|name| imported.contains(name) && !of_students.contains(name)) {
                judgement.distrust(message!("doubt-graders-module", name = name));
            }
        }
    }

    fn modules_that_grader_imports(&self) -> BTreeSet<String> {
        let import = Regex::new(r"(?m)^\s*(?:import|from) +(\w+)").expect("it is valid");
        let mut modules = BTreeSet::new();
        for (_, path) in self.graders_files().filter(|(name, _)| name.ends_with(".py") || !name.contains('.'))
        {
            let bytes = Content::File(path.clone()).read(MAX_SCRIPT_BYTES).unwrap_or_default();
            modules.extend(
                import.captures_iter(&String::from_utf8_lossy(&bytes)).map(|found| found[1].to_owned()),
            );
        }
        modules
    }

    fn graders_files(&self) -> impl Iterator<Item = &(String, PathBuf)> {
        self.prepared.problem.spec.includes.get(GRADER_FILES).into_iter().flatten()
    }
}

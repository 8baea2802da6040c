//! One column for each test that any student has a result for. A course's own grader may report other tests
//! for each hand-in, so the tests go by their names.

use crate::check::Verdict;
use crate::class::results::ClassResults;
use crate::judge::{Judgement, TestResult};
use std::collections::HashMap;

pub struct TestColumns<'a> {
    /// Each column's test, and whether anyone has failed it.
    pub tests: Vec<(&'a str, bool)>,
    places: HashMap<&'a str, usize>,
}

impl<'a> TestColumns<'a> {
    pub fn of(problem: &str, results: &'a ClassResults) -> TestColumns<'a> {
        let mut judgements =
            Vec::from_iter(results.students.iter().filter_map(|student| student.result(problem)));
        // The fullest result sets the order.
        judgements.sort_by_key(|judgement| std::cmp::Reverse(judgement.tests.len()));
        let (mut tests, mut places) = (Vec::new(), HashMap::new());
        for test in judgements.iter().flat_map(|judgement| &judgement.tests) {
            let at = *places.entry(&*test.name).or_insert_with(|| {
                tests.push((&*test.name, false));
                tests.len() - 1
            });
            tests[at].1 |= test.verdict.is_failure();
        }
        TestColumns { tests, places }
    }

    pub fn placed<'j>(&self, judgement: &'j Judgement) -> impl Iterator<Item = (usize, &'j TestResult)> {
        judgement.tests.iter().map(|test| (self.places[&*test.name], test))
    }

    pub fn letters(&self, judgement: &Judgement) -> String {
        let mut letters = vec![Verdict::Skipped.letter(); self.tests.len()];
        for (at, test) in self.placed(judgement) {
            letters[at] = test.verdict.letter();
        }
        String::from_iter(letters)
    }
}

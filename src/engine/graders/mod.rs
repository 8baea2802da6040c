//! What takes more than one run of a course's own grader: a trial before the class, and a comparison after it.

mod full_mark;
mod suspicion;
mod trial;

pub use trial::fault_of_grader;

use crate::files::Digest;
use crate::judge::{Judgement, PreparedProblem, Score, Submission};
use std::collections::{BTreeMap, HashMap};

/// The digest of each of a hand-in's files, by the file's name.
type FileDigests = BTreeMap<String, Digest>;

/// The results that one grader has given in a batch.
struct Results<'a> {
    prepared: &'a PreparedProblem,
    /// The trial, if it gave a score.
    trial: Option<&'a Judgement>,
    hand_ins: Vec<(FileDigests, &'a mut Judgement)>,
}

/// Compares the results of each grader in a batch with one another. `judgements` are those of `submissions`.
pub fn compare_results(submissions: &[Submission], judgements: &mut [Judgement]) {
    let mut by_problem = HashMap::new();
    for (Submission { prepared, source, .. }, judgement) in submissions.iter().zip(judgements) {
        if judgement.grader.is_some() {
            let (_, hand_ins) =
                by_problem.entry(&prepared.problem.spec.name).or_insert((*prepared, Vec::new()));
            hand_ins.push((source.file_digests(), judgement));
        }
    }
    for (prepared, hand_ins) in by_problem.into_values() {
        compare_graders_results(prepared, hand_ins);
    }
}

/// Compares the results of one problem's grader with one another.
pub fn compare_graders_results<'a>(
    prepared: &'a PreparedProblem,
    mut hand_ins: Vec<(FileDigests, &'a mut Judgement)>,
) {
    hand_ins.retain(|(_, judgement)| judgement.grader.is_some() && judgement.score.is_some());
    let trial = prepared.trial.as_ref().filter(|trial| trial.score.is_some());
    let mut results = Results { prepared, trial, hand_ins };
    results.doubt_unusual_results();
    results.doubt_own_files_of_marking();
    results.doubt_replaced_work();
    results.doubt_points_from_teachers_files();
    results.doubt_missing_libraries();
    results.share_full_mark();
}

impl Results<'_> {
    /// The hand-ins' judgements, and then the trial.
    fn all(&self) -> impl Iterator<Item = &Judgement> + Clone {
        self.hand_ins.iter().map(|(_, judgement)| &**judgement).chain(self.trial)
    }
}

fn has_points(judgement: &Judgement) -> bool {
    judgement.graders_points().is_some_and(|(score, _)| score.0 > 0.0)
}

fn full_mark(judgement: &Judgement) -> Option<Score> {
    judgement.graders_points()?.1
}

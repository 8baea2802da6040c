//! The figures of a class as a whole. Excused students do not count.

use super::results::Student;
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    /// `None` while no judged work has a mark, since the zeros of absent students would be all there is.
    pub averages: Option<Averages>,
    pub full_marks: usize,
    /// How many students have no final mark.
    pub unmarked: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Averages {
    pub mean: f64,
    pub median: f64,
    /// Some marks are not final. A student who has a mark so far is counted with that mark.
    pub are_so_far: bool,
}

impl Figures {
    pub fn of(class: &[Student]) -> Figures {
        let students = Vec::from_iter(class.iter().filter(|student| !student.excused));
        let known = |student: &&Student| student.score.or(student.so_far).map(|score| score.0);
        let mut scores = Vec::from_iter(students.iter().filter_map(known));
        scores.sort_by(f64::total_cmp);
        let unmarked = students.iter().filter(|student| student.score.is_none()).count();
        let is_telling =
            |student: &&Student| known(student).is_some() && (unmarked == 0 || !student.results.is_empty());
        let rounded = |value: f64| (value * 10.0).round() / 10.0;
        Figures {
            averages: students.iter().any(is_telling).then(|| Averages {
                mean: rounded(scores.iter().sum::<f64>() / scores.len() as f64),
                median: rounded(f64::midpoint(scores[(scores.len() - 1) / 2], scores[scores.len() / 2])),
                are_so_far: unmarked > 0,
            }),
            full_marks: students
                .iter()
                .filter(|student| student.score.is_some_and(|score| score.0 == 100.0))
                .count(),
            unmarked,
        }
    }
}

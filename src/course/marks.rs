//! One student's mark for the term, and its calculation line by line. It holds nothing of any other student.

use super::people::{Enrolled, Work};
use super::settings::{AssignmentEntry, Course, StudentRules};
use super::slip_days::{LateWork, best_spending};
use crate::class::marks::rounded;
use crate::class::results::{ClassResults, Status, Student};
use crate::class::sum::SumLine;
use crate::judge::Score;
use crate::text::messages::{Message, message};
use serde::Serialize;

#[derive(Serialize)]
pub struct TermMark {
    pub id: String,
    pub name: String,
    /// The mark out of 100, or `None` while any mark that counts is open.
    pub score: Option<Score>,
    /// While `score` is open: the weighted mean of the marks that are known, with none dropped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub so_far: Option<Score>,
    pub slip_days_left: u16,
    /// One mark for each assignment.
    pub marks: Vec<AssignmentMark>,
    #[serde(serialize_with = "in_english")]
    pub sum: Vec<SumLine>,
    /// What the teacher should look at.
    pub flags: Vec<String>,
    #[serde(skip)]
    pub sheet_row: Option<usize>,
}

#[derive(Serialize)]
pub struct AssignmentMark {
    pub assignment: String,
    /// The mark out of 100, with any points that the grace period and slip days bring back.
    pub score: Option<Score>,
    /// While the mark is open: what the assignment's results have so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub so_far: Option<Score>,
    pub standing: Standing,
    pub slip_days: u16,
    /// The teacher's comments on the assignment, and the points of its checks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<String>,
    #[serde(skip)]
    weight: f64,
    #[serde(skip)]
    may_drop: bool,
    /// Why the mark is not the one in the assignment's results, or why there is none.
    #[serde(skip)]
    remark: Option<Message>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Counted,
    Dropped,
    Excused,
    Open,
}

fn in_english<S: serde::Serializer>(sum: &[SumLine], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(
        sum.iter().map(|line| serde_json::json!({"label": line.label.to_string(), "value": line.value})),
    )
}

impl TermMark {
    pub(super) fn of(
        course: &Course,
        results: &[Option<ClassResults>],
        person: &Enrolled,
        rules: StudentRules,
    ) -> TermMark {
        let with_days = |days: &[u16]| TermMark::with_days(days, course, results, person, &rules);
        let plain = with_days(&vec![0; results.len()]);
        let gains_of = |at: usize| {
            let (entry, mark) = (&course.assignments[at], &plain.marks[at]);
            let (Some(class), Work::Found(student)) = (&results[at], person.work[at]) else { return None };
            let may_slip = entry.may_slip() && mark.standing != Standing::Excused && LateWork::is_in(student);
            let late = LateWork::of(class, student).filter(|_| may_slip)?;
            let gain = |days| late.forgiven(course.grace_seconds(), days) * mark.weight;
            Some((0..=late.days_late().min(plain.slip_days_left)).map(gain).collect())
        };
        let gains: Vec<Vec<f64>> = (0..results.len()).map(|at| gains_of(at).unwrap_or_default()).collect();
        // A day that goes to a mark which is then dropped is wasted, so each way is tried again without such marks.
        let (mut best, mut tried) = (None::<TermMark>, Vec::new());
        for mut unhelped in [plain.dropped(), Vec::new()] {
            while !tried.contains(&unhelped) {
                let mut gains = gains.clone();
                unhelped.iter().for_each(|&at| gains[at].clear());
                let way = with_days(&best_spending(&gains, plain.slip_days_left));
                tried.push(std::mem::replace(&mut unhelped, way.dropped()));
                best = Some(best.filter(|best| best.merit() >= way.merit()).unwrap_or(way));
            }
        }
        best.unwrap_or(plain)
    }

    fn dropped(&self) -> Vec<usize> {
        (0..self.marks.len()).filter(|&at| self.marks[at].standing == Standing::Dropped).collect()
    }

    /// Ranks ways to spend slip days: by the mark, and then by the days that are left.
    fn merit(&self) -> (Option<f64>, u16) {
        (self.score.or(self.so_far).map(|score| score.0), self.slip_days_left)
    }

    /// `days` has the slip days that each assignment gets.
    fn with_days(
        days: &[u16],
        course: &Course,
        results: &[Option<ClassResults>],
        person: &Enrolled,
        rules: &StudentRules,
    ) -> TermMark {
        let mut term = TermMark {
            id: person.id.clone(),
            name: person.name.clone(),
            score: None,
            so_far: None,
            slip_days_left: rules.slip_days.unwrap_or(course.slip_days),
            marks: Vec::new(),
            sum: Vec::new(),
            flags: person.flags.clone(),
            sheet_row: person.sheet_row,
        };
        for ((entry, class), work) in course.assignments.iter().zip(results).zip(&person.work) {
            let open = AssignmentMark::open(entry);
            let is_excused = rules.excused.iter().any(|name| *name.get_ref() == open.assignment);
            let mark = match (class, *work) {
                (_, work) if is_excused || matches!(work, Work::Found(student) if student.excused) => {
                    AssignmentMark { standing: Standing::Excused, ..open }
                }
                (None, _) => open.with_remark(message!("term-not-graded")),
                (_, Work::Absent) => open.counting(Score(0.0)).with_remark(message!("term-absent")),
                (_, Work::Unsure) => {
                    term.flags.push(format!("{}: a hand-in may be theirs; grade that class with --roster, and give course.toml the same roster", open.assignment));
                    open.with_remark(message!("term-open"))
                }
                (Some(class), Work::Found(student)) => {
                    term.mark_of(course, entry, class, student, days[term.marks.len()])
                }
            };
            term.marks.push(mark);
        }
        term.add_up(course.drop_lowest);
        term
    }

    fn mark_of(
        &mut self,
        course: &Course,
        entry: &AssignmentEntry,
        class: &ClassResults,
        student: &Student,
        days: u16,
    ) -> AssignmentMark {
        let mut mark = AssignmentMark { comments: student.comments(true), ..AssignmentMark::open(entry) };
        let has_days = entry.may_slip() && self.slip_days_left > 0;
        let mut forgiven = 0.0;
        if LateWork::is_in(student) && (has_days || !course.grace.is_zero()) {
            let Some(late) = LateWork::of(class, student) else {
                self.flags.push(format!(
                    "{}: its results do not say how late the work was; run `grade class` there again",
                    mark.assignment
                ));
                return mark.with_remark(message!("term-open"));
            };
            forgiven = late.forgiven(course.grace_seconds(), days);
            if late.has_unknown_time() {
                self.flags.push(format!(
                    "{}: marked late with no time, which counts as one day late and past any grace",
                    mark.assignment
                ));
            }
        }
        self.slip_days_left -= days;
        mark.slip_days = days;
        let Some(score) = student.score else {
            self.flags.push(format!(
                "{}: the mark is open ({}); its report says why",
                mark.assignment,
                student.status.words()
            ));
            mark.so_far = student.so_far;
            let open = match mark.so_far {
                Some(score) => message!("term-open-so-far", mark = score.to_string()),
                None => message!("term-open"),
            };
            return mark.with_remark(match days {
                0 => open,
                _ => message!("term-open-with-slip-days", open = open, days = usize::from(days)),
            });
        };
        let (points, days) = (rounded(forgiven), usize::from(days));
        mark.remark = match () {
            () if days > 0 => Some(message!(
                "term-slip-days",
                mark = score.to_string(),
                days = days,
                points = points.to_string()
            )),
            () if points.0 > 0.0 => {
                Some(message!("term-grace", mark = score.to_string(), points = points.to_string()))
            }
            () => {
                (student.status == Status::NothingHandedIn && score.0 == 0.0).then(|| message!("term-absent"))
            }
        };
        mark.counting(rounded((score.0 + forgiven).min(100.0)))
    }

    fn add_up(&mut self, drops: usize) {
        let is_open = self.marks.iter().any(|mark| mark.standing == Standing::Open && mark.weight > 0.0);
        if !is_open {
            drop_lowest(&mut self.marks, drops);
        }
        self.sum_up(is_open);
        if !is_open && self.score.is_none() {
            self.flags.push("is excused from everything, and so has no mark".into());
        }
    }

    /// Leaves assignments that have no mark yet out of the calculation, as for a student who must not know of them.
    pub fn hide_assignments(&mut self, is_hidden: impl Fn(&str) -> bool) {
        self.marks.retain(|mark| mark.score.is_some() || !is_hidden(&mark.assignment));
        self.sum_up(self.score.is_none());
    }

    fn sum_up(&mut self, is_open: bool) {
        let counted = || {
            self.marks
                .iter()
                .filter(|mark| mark.standing == Standing::Counted)
                .filter_map(|mark| Some((mark.score?.0, mark.weight)))
        };
        let weights: f64 = counted().map(|(_, weight)| weight).sum();
        let mean = (weights > 0.0)
            .then(|| rounded(counted().map(|(score, weight)| score * weight).sum::<f64>() / weights));
        (self.score, self.so_far) = if is_open { (None, mean) } else { (mean, None) };
        self.sum = self.marks.iter().flat_map(|mark| mark.lines(weights)).collect();
        let label = if is_open { message!("term-so-far") } else { message!("term-total") };
        self.sum.push(SumLine { label, value: mean.map_or("–".into(), |score| score.to_string()) });
    }
}

/// Of equal marks the heavier goes, which helps more. One mark always stays.
fn drop_lowest(marks: &mut [AssignmentMark], drops: usize) {
    let mut counted = Vec::from_iter(
        marks.iter_mut().filter(|mark| mark.standing == Standing::Counted && mark.weight > 0.0),
    );
    let score = |mark: &AssignmentMark| mark.score.map_or(0.0, |score| score.0);
    counted
        .sort_by(|one, other| score(one).total_cmp(&score(other)).then(other.weight.total_cmp(&one.weight)));
    let most = drops.min(counted.len().saturating_sub(1));
    for mark in counted.into_iter().filter(|mark| mark.may_drop).take(most) {
        mark.standing = Standing::Dropped;
    }
}

impl AssignmentMark {
    fn open(entry: &AssignmentEntry) -> AssignmentMark {
        let (weight, may_drop) = (entry.weight(), entry.may_drop());
        AssignmentMark {
            assignment: entry.name(),
            score: None,
            so_far: None,
            standing: Standing::Open,
            slip_days: 0,
            comments: Vec::new(),
            weight,
            may_drop,
            remark: None,
        }
    }

    fn counting(self, score: Score) -> AssignmentMark {
        AssignmentMark { score: Some(score), standing: Standing::Counted, ..self }
    }

    fn with_remark(self, remark: Message) -> AssignmentMark {
        AssignmentMark { remark: Some(remark), ..self }
    }

    /// `weights` is the sum of the weights that count for this student.
    fn lines(&self, weights: f64) -> Vec<SumLine> {
        let (name, score) = (&self.assignment, self.score.unwrap_or(Score(0.0)));
        let explaining = |label| SumLine { label, value: String::new() };
        let mut lines = Vec::from_iter(
            self.remark.iter().map(|remark| explaining(message!("about", subject = name, said = remark))),
        );
        match self.standing {
            Standing::Open => {}
            Standing::Excused => lines.push(explaining(message!("term-excused", name = name))),
            Standing::Dropped => {
                lines.push(explaining(message!("term-dropped", name = name, mark = score.to_string())))
            }
            Standing::Counted => lines.push(SumLine {
                label: message!(
                    "sum-weighted",
                    problem = name,
                    mark = score.to_string(),
                    weight = Score(self.weight).to_string(),
                    all = Score(weights).to_string()
                ),
                value: rounded(score.0 * self.weight / weights.max(f64::MIN_POSITIVE)).to_string(),
            }),
        }
        lines
    }
}

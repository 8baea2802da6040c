//! Explains a flagged pair: the reasons in words, and the lines that the two works share.

use super::class::Class;
use super::pieces::{self, Kind, Piece, Rows, Slot};
use super::ranking::RankedPair;
use super::reading::statements::{Place, Statements};
use super::score::Overlap;
use super::work::{CodeFile, Work};
use super::{SharedFile, reading, score};
use crate::text::{clip, count, some_of};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A piece that weighs less than this is common in the class, and is not marked as shared.
const LEAST_MARKED_WEIGHT: f32 = 0.15;
/// A name, a comment or an output is cited if it weighs at least this, or is in no third work.
const LEAST_CITED_WEIGHT: f32 = 0.6;

/// Code that so many works have may be a handout that only part of the class has used.
const MANY_HOLDERS: usize = 4;

pub struct Explainer<'a> {
    class: &'a Class<'a>,
    pair: &'a RankedPair,
    /// What the works share in the language in which they are most alike, or `None` if they are identical.
    overlap: Option<Overlap>,
    /// For each of the two works, its program in that language. Identical works have one for each of their languages.
    sides: [Vec<Program<'a>>; 2],
}

struct Program<'a> {
    work: &'a Work,
    files: Vec<&'a Arc<CodeFile>>,
    statements: Statements<'a>,
    rows: Rows<'a>,
    /// The pieces that the other work has too, in the order of the source.
    shared: Vec<Match>,
    /// The passages that the teacher gave, or that are common in the class.
    starter: Vec<Piece>,
}

struct Match {
    piece: Piece,
    weight: f32,
    /// How many works have the piece.
    holders: usize,
}

impl<'a> Explainer<'a> {
    pub fn new(class: &'a Class<'a>, pair: &'a RankedPair) -> Explainer<'a> {
        let (chosen, overlap) = class.closest(pair.a, pair.b).filter(|_| !pair.is_identical).unzip();
        let side = |own: usize, other: usize| {
            let languages =
                class.indexes.keys().filter(|language| chosen.is_none_or(|chosen| chosen == *language));
            let programs = languages.map(|language| Program::new(class, language, own, other));
            programs.filter(|program| !program.files.is_empty()).collect()
        };
        Explainer { class, pair, overlap, sides: [side(pair.a, pair.b), side(pair.b, pair.a)] }
    }

    pub fn reasons(&self) -> Vec<String> {
        let (mut reasons, totals) = match &self.overlap {
            Some(overlap) => (self.of_similar(overlap), overlap.totals),
            None => (vec!["the files are identical".into()], [self.class.total(self.pair.a); 2]),
        };
        if totals.iter().all(score::is_short) {
            let caution = "they are short, or their code is common in the class, so independent answers can be the same";
            reasons.push(caution.into());
        }
        let works = [self.pair.a, self.pair.b].map(|at| &self.class.works[at]);
        let earlier = works.iter().filter(|work| work.is_earlier);
        reasons.extend(earlier.map(|work| format!("{} is an earlier hand-in", work.id)));
        reasons
    }

    fn of_similar(&self, overlap: &Overlap) -> Vec<String> {
        let [a, b] = [self.pair.a, self.pair.b].map(|at| &self.class.works[at].id);
        let [of_a, of_b] = overlap.percents_of_code();
        let mut reasons = vec![format!(
            "leaving out what is common in the class, {of_a}% of the code of {a} and {of_b}% of that of {b} \
             has the same structure"
        )];
        let [of_a, of_b] = overlap.percents_of_passages();
        if of_a.max(of_b) >= 50.0 {
            reasons.push(format!(
                "{of_a}% of {a} and {of_b}% of {b} is in long runs that differ at most in names, layout and comments"
            ));
        }
        let [programs, others] = &self.sides;
        let other_texts =
            Vec::from_iter(others.iter().flat_map(|other| &other.files).map(|file| file.text.trim()));
        let twins = programs
            .iter()
            .flat_map(|program| &program.files)
            .filter(|file| other_texts.contains(&file.text.trim()));
        let twins = Vec::from_iter(twins.map(|file| &file.name));
        if !twins.is_empty() {
            reasons.push(format!(
                "both have the very same {}; a library or a file that you gave should be named as starter code",
                some_of(twins)
            ));
        }
        let runs = programs.iter().flat_map(|program| program.matches(Kind::Run));
        let mut holders = Vec::from_iter(runs.map(|found| found.holders));
        holders.sort_unstable();
        if let Some(usual) = holders
            .get(holders.len() / 2)
            .filter(|&&usual| usual >= MANY_HOLDERS && overlap.has_own_code_on_each_side())
        {
            reasons.push(format!(
                "most of what they share is in {usual} hand-ins, and each of the two adds code of its own; \
                 a handout looks like this, and should be named as starter code"
            ));
        }
        // Only runs are counted. A small disguise changes a passage, which then seems to be in no third program.
        let is_only_theirs = |found: &Match| found.holders == 2 && found.piece.kind() == Kind::Run;
        let only_theirs = programs.iter().map(|program| program.lines(is_only_theirs).len()).sum();
        if only_theirs > 0 && self.class.works.len() >= super::SMALL_CLASS {
            reasons.push(format!("the shared code in {} is in no other program", count(only_theirs, "line")));
        }
        for (what, kind) in [
            ("give the same unusual wrong output on", Kind::WrongOutput),
            ("have the same unusual comments:", Kind::Comment),
            ("use the same unusual names:", Kind::Name),
            ("have the same unusual texts or numbers:", Kind::Literal),
        ] {
            let mut seen = BTreeSet::new();
            let examples = programs.iter().flat_map(|program| program.examples(kind));
            let quoted = examples
                .filter(|example| seen.insert(*example))
                .map(|example| format!("`{}`", clip(example.lines().next().unwrap_or_default(), 50)));
            let quoted = Vec::from_iter(quoted);
            reasons.extend((!quoted.is_empty()).then(|| format!("both {what} {}", some_of(&quoted))));
        }
        reasons
    }

    pub fn shared_files(&self) -> [Vec<SharedFile>; 2] {
        let files_of = |program: &Program| {
            let places = program.lines(|_| true).into_iter().chain(program.comment_lines());
            let mut lines = vec![BTreeSet::new(); program.files.len()];
            for place in places {
                lines[usize::from(place.file)].insert(place.line as usize + 1);
            }
            let shared_file = |(&code, lines): (&&Arc<CodeFile>, BTreeSet<usize>)| {
                let lines =
                    if self.pair.is_identical { (1..=code.text.lines().count()).collect() } else { lines };
                SharedFile { file: code.name.clone(), lines, code: code.clone() }
            };
            Vec::from_iter(program.files.iter().zip(lines).map(shared_file))
        };
        self.sides.each_ref().map(|programs| {
            let files = Vec::from_iter(programs.iter().flat_map(files_of));
            // Statements that were all moved apart leave no line to mark, and must still be shown.
            let has_marks = files.iter().any(|file| !file.lines.is_empty());
            files.into_iter().filter(|file| !has_marks || !file.lines.is_empty()).collect()
        })
    }
}

impl<'a> Program<'a> {
    fn new(class: &'a Class, language: &str, own: usize, other: usize) -> Program<'a> {
        let work = &class.works[own];
        let files = work.files_in(language);
        let statements = reading::read(&files);
        let rows = Rows::of(&statements);
        let index = &class.indexes[language];
        let as_match = |piece: Piece| {
            let (holders, weight) = index.look_up(piece.key)?;
            let is_telling = weight >= LEAST_MARKED_WEIGHT && holders.binary_search(&(other as u32)).is_ok();
            is_telling.then_some(Match { piece, weight, holders: holders.len() })
        };
        let pieces = pieces::of(&statements, &rows, &work.wrong_outputs);
        let is_starter =
            |piece: &&Piece| piece.kind() == Kind::Passage && index.counts_for_nothing(piece.key);
        let starter = pieces.iter().filter(is_starter).copied().collect();
        let mut shared = Vec::from_iter(pieces.into_iter().filter_map(as_match));
        shared.sort_by_key(|found| found.piece.at);
        Program { work, files, statements, rows, shared, starter }
    }

    fn matches(&self, kind: Kind) -> impl Iterator<Item = &Match> {
        self.shared.iter().filter(move |found| found.piece.kind() == kind)
    }

    /// The rare shared names, texts, comments or tests. A word of one or two letters says nothing.
    fn examples(&self, kind: Kind) -> impl Iterator<Item = &'a str> {
        let rare =
            self.matches(kind).filter(|found| found.holders == 2 || found.weight >= LEAST_CITED_WEIGHT);
        rare.map(|found| found.piece.at as usize).filter_map(move |at| match kind {
            Kind::WrongOutput => Some(&*self.work.wrong_outputs[at].0),
            Kind::Comment => self.statements.comments[at]
                .text
                .lines()
                .map(str::trim)
                .find(|line| line.contains(char::is_alphanumeric)),
            _ => Some(self.rows.statements[at].token?.text)
                .filter(|text| text.matches(char::is_alphanumeric).count() >= 3),
        })
    }

    fn comment_lines(&self) -> impl Iterator<Item = Place> {
        self.matches(Kind::Comment).flat_map(|found| {
            let comment = &self.statements.comments[found.piece.at as usize];
            let lines = (comment.place.line..).take(comment.text.lines().count());
            lines.map(|line| Place { line, ..comment.place })
        })
    }

    /// The lines that the wanted runs or passages cover, less those of starter code. A run that begins in the
    /// starter code and ends in a copy covers both.
    fn lines(&self, is_wanted: impl Fn(&Match) -> bool) -> BTreeSet<Place> {
        let wanted =
            |kind: Kind| self.matches(kind).filter(|found| is_wanted(found)).map(|found| &found.piece);
        let mut lines = covered_lines(&self.rows.statements, wanted(Kind::Run));
        lines.extend(covered_lines(&self.rows.as_written, wanted(Kind::Passage)));
        &lines - &covered_lines(&self.rows.as_written, self.starter.iter())
    }
}

/// The lines of which the pieces cover most tokens.
fn covered_lines<'p>(row: &[Slot], pieces: impl Iterator<Item = &'p Piece>) -> BTreeSet<Place> {
    let mut is_covered = vec![false; row.len()];
    for piece in pieces {
        is_covered[piece.span()].fill(true);
    }
    let mut balances = BTreeMap::<Place, i32>::new();
    for (slot, is_covered) in row.iter().zip(is_covered) {
        if let Some(token) = slot.token {
            *balances.entry(token.place).or_default() += if is_covered { 1 } else { -1 };
        }
    }
    balances.into_iter().filter(|(_, balance)| *balance > 0).map(|(place, _)| place).collect()
}

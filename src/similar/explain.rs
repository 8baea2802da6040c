//! Explains a flagged pair: the reasons in words, and the lines that the two programs share.

use super::pieces::{self, Kind, Piece, Slot};
use super::statements::Statements;
use super::{Corpus, Program, SharedFile, normalise, score};
use crate::text::{clip, count, some_of};
use std::collections::{BTreeMap, BTreeSet};

/// A piece that weighs less than this is common in the class, and is not marked as shared.
const LEAST_MARKED_WEIGHT: f32 = 0.15;
/// A name, a comment or an output is cited if at most this many programs have it.
const MOST_HOLDERS: usize = 4;

pub struct Explainer<'a> {
    corpus: &'a Corpus<'a>,
    sides: [Side<'a>; 2],
}

struct Side<'a> {
    number: usize,
    program: &'a Program<'a>,
    statements: Statements<'a>,
    slots: Vec<Slot<'a>>,
    /// The pieces that the other program has too, each with the number of programs that have it.
    shared: Vec<(Piece, usize)>,
}

impl<'a> Explainer<'a> {
    pub(super) fn new(corpus: &'a Corpus<'a>, a: usize, b: usize) -> Explainer<'a> {
        let [ours, theirs] = [a, b].map(|number| {
            let program = &corpus.programs[number];
            let statements = normalise::read(&program.files);
            (pieces::of(&statements, &program.work.wrong_outputs), statements)
        });
        let side = |number: usize, statements: Statements<'a>, own: &[Piece], others: &[Piece]| {
            let in_both =
                own.iter().filter(|piece| others.binary_search_by_key(&piece.key, |piece| piece.key).is_ok());
            let telling = in_both.filter_map(|&piece| {
                let (holders, weight) = corpus.index.look_up(piece.key)?;
                (weight >= LEAST_MARKED_WEIGHT).then_some((piece, holders))
            });
            let mut shared = Vec::from_iter(telling);
            shared.sort_by_key(|(piece, _)| piece.at);
            Side {
                number,
                program: &corpus.programs[number],
                slots: pieces::slots(&statements),
                statements,
                shared,
            }
        };
        Explainer {
            corpus,
            sides: [side(a, ours.1, &ours.0, &theirs.0), side(b, theirs.1, &theirs.0, &ours.0)],
        }
    }

    pub fn reasons(&self) -> Vec<String> {
        let ([a, b], index) = (&self.sides, &self.corpus.index);
        let texts = |side: &Side<'a>| Vec::from_iter(side.program.files.iter().map(|file| file.text.trim()));
        let shared = score::code(&index.shared(a.number, b.number));
        let percent =
            |side: &Side| (100.0 * shared / score::code(&index.totals[side.number]).max(1.0)).round();
        let mut reasons = vec![match texts(a) == texts(b) {
            true => "the files are identical".into(),
            false => format!(
                "leaving out what is common in the class, {}% of the code of {} and {}% of that of {} has the same structure",
                percent(a),
                a.program.work.id,
                percent(b),
                b.program.work.id
            ),
        }];
        let only_theirs = a.lines(|holders| holders == 2).values().map(BTreeSet::len).sum();
        if only_theirs > 0 && self.corpus.programs.len() >= super::SMALL_CLASS {
            reasons.push(format!("the shared code in {} is in no other program", count(only_theirs, "line")));
        }
        let rare = |kind: Kind| {
            a.shared
                .iter()
                .filter(move |(piece, holders)| Kind::of(piece.key) == kind && *holders <= MOST_HOLDERS)
                .map(|(piece, _)| piece.at as usize)
        };
        let words = |kind: Kind, shortest: usize| {
            Vec::from_iter(
                rare(kind)
                    .filter_map(|at| a.slots[at].token)
                    .map(|token| token.text)
                    .filter(|text| text.chars().count() >= shortest),
            )
        };
        let comments = Vec::from_iter(rare(Kind::Comment).map(|at| a.statements.comments[at].text.trim()));
        let tests = Vec::from_iter(rare(Kind::WrongOutput).map(|at| &*a.program.work.wrong_outputs[at].0));
        for (what, mut examples) in [
            ("give the same unusual wrong output on", tests),
            ("have the same unusual comments:", comments),
            ("use the same unusual names:", words(Kind::Name, 3)),
            ("have the same unusual texts or numbers:", words(Kind::Literal, 3)),
        ] {
            let mut seen = BTreeSet::new();
            examples.retain(|example| seen.insert(*example));
            let quoted = Vec::from_iter(
                examples
                    .iter()
                    .map(|example| format!("`{}`", clip(example.lines().next().unwrap_or_default(), 50))),
            );
            reasons.extend((!quoted.is_empty()).then(|| format!("both {what} {}", some_of(&quoted))));
        }
        reasons.extend(
            [a, b]
                .iter()
                .filter(|side| side.program.work.is_earlier)
                .map(|side| format!("{} is an earlier hand-in", side.program.work.id)),
        );
        reasons
    }

    pub fn shared_files(&self) -> [Vec<SharedFile>; 2] {
        self.sides.each_ref().map(|side| {
            let mut lines = side.lines(|_| true);
            for (piece, _) in side.shared.iter().filter(|(piece, _)| Kind::of(piece.key) == Kind::Comment) {
                let comment = &side.statements.comments[piece.at as usize];
                lines
                    .entry(comment.file)
                    .or_default()
                    .extend((1..=comment.text.lines().count()).map(|offset| comment.line as usize + offset));
            }
            let file = |(at, lines): (usize, BTreeSet<usize>)| SharedFile {
                file: side.program.files[at].name.clone(),
                lines,
                code: side.program.files[at].clone(),
            };
            lines.into_iter().map(file).collect()
        })
    }
}

impl Side<'_> {
    /// The lines of each file that are mostly covered by shared runs of tokens. A run counts only if
    /// `is_wanted` accepts the number of programs that have it.
    fn lines(&self, is_wanted: impl Fn(usize) -> bool) -> BTreeMap<usize, BTreeSet<usize>> {
        let mut is_covered = vec![false; self.slots.len()];
        self.shared
            .iter()
            .filter(|(piece, holders)| is_wanted(*holders) && Kind::of(piece.key) == Kind::Run)
            .for_each(|(piece, _)| is_covered[piece.span()].fill(true));
        let mut balances = BTreeMap::<(usize, usize), i32>::new();
        for (slot, is_covered) in self.slots.iter().zip(is_covered) {
            if let Some(token) = slot.token {
                *balances.entry((slot.file, token.line as usize + 1)).or_default() +=
                    if is_covered { 1 } else { -1 };
            }
        }
        let mut lines = BTreeMap::<usize, BTreeSet<usize>>::new();
        for ((file, line), _) in balances.into_iter().filter(|(_, balance)| *balance > 0) {
            lines.entry(file).or_default().insert(line);
        }
        lines
    }
}

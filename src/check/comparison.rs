//! The built-in ways to compare an output with an answer.

use super::focus::{Focus, Piece, is_same_number, without_thousands_separators};
use super::number;
use super::scanner::{Gap, Scanner, common_prefix};
use super::verdict::Verdict;
use crate::files::Content;
use crate::signature::{Leniency, Type};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::io::{self, Seek, SeekFrom};

/// How much whitespace matters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Spacing {
    /// As `Lines`, but one space may stand for a line break, or the reverse.
    #[default]
    Default,
    /// Line by line, ignoring whitespace at the ends of lines and at the end of the output.
    Lines,
    /// Byte for byte.
    Exact,
    /// Any whitespace is as good as any other.
    Tokens,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub spacing: Spacing,
    /// The part of the output that is compared, or `None` to compare all of it.
    pub focus: Option<Focus>,
    pub ignore_case: bool,
    /// Lines may come in any order. Each is then compared token by token.
    pub any_order: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Wrong spacing is `WA`, for problem formats that have no `PE` verdict.
    pub bad_spacing_is_wrong: bool,
    pub other_answers: OtherAnswers,
}

/// What else may be right, in a problem that has no checker to say. An output that may be such an answer is
/// neither passed nor failed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum OtherAnswers {
    #[default]
    None,
    /// A number as a string, since a table of examples may leave a string's quotes out.
    Quoted,
    /// A function's lists with their items in another order.
    Reordered,
    Any,
}

#[derive(Debug, PartialEq)]
pub struct Difference {
    pub verdict: Verdict,
    /// The offsets in the answer and in the output of their first difference.
    pub at: Option<[u64; 2]>,
}

impl Comparison {
    pub fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.or(self.relative_tolerance).is_some()
    }

    pub fn compare(&self, expected: &Content, actual: &Content) -> io::Result<Option<Difference>> {
        if common_prefix(expected.open()?, actual.open()?)?.1 {
            return Ok(None);
        }
        if let Some(focus) = &self.focus {
            return self.compare_pieces(focus, expected, actual);
        } else if self.any_order {
            let differs = self.sum_of_lines(expected)? != self.sum_of_lines(actual)?;
            return Ok(differs.then_some(Difference { verdict: Verdict::WrongAnswer, at: None }));
        }
        let Some((verdict, starts)) = self.first_mismatch(expected, actual)? else { return Ok(None) };
        let (mut expected, mut actual) = (expected.open()?, actual.open()?);
        expected.seek(SeekFrom::Start(starts[0]))?;
        actual.seek(SeekFrom::Start(starts[1]))?;
        let (shared, _) = common_prefix(expected, actual)?;
        Ok(Some(Difference { verdict, at: Some(starts.map(|start| start + shared)) }))
    }

    /// Whether a function's result is the expected one. Here `any_order` applies to the items of a list.
    pub fn accepts_result(&self, kind: &Type, expected: &Value, actual: &Value) -> bool {
        const USUAL_TOLERANCE: Option<f64> = Some(1e-6);
        let (absolute, relative) = match self.has_tolerance() {
            true => (self.absolute_tolerance, self.relative_tolerance),
            false => (USUAL_TOLERANCE, USUAL_TOLERANCE),
        };
        let is_close = |expected, actual| number::is_within(expected, actual, absolute, relative);
        let leniency =
            Leniency { is_close: &is_close, any_order: self.any_order, ignore_case: self.ignore_case };
        leniency.accepts(kind, expected, actual)
    }

    /// Compares only the pieces that `focus` picks out. `1,200` may be one number or two, so the answer and
    /// the output may each be read either way.
    fn compare_pieces(
        &self,
        focus: &Focus,
        expected: &Content,
        actual: &Content,
    ) -> io::Result<Option<Difference>> {
        let bytes = [expected.read(u64::MAX)?, actual.read(u64::MAX)?];
        let texts = bytes.each_ref().map(|bytes| String::from_utf8_lossy(bytes));
        let focus = focus.for_answer(&texts[0]);
        let first_wrong = |expected: &[Piece], actual: &[Piece]| {
            let pairs = expected.iter().zip(actual);
            let equal =
                pairs.take_while(|((_, expected), (_, actual))| self.pieces_match(expected, actual)).count();
            Some(equal).filter(|equal| *equal < expected.len().max(actual.len()))
        };
        let pieces = texts.each_ref().map(|text| focus.pieces(text));
        let Some(at) = first_wrong(&pieces[0], &pieces[1]) else { return Ok(None) };
        let joined = texts.each_ref().map(|text| focus.pieces(&without_thousands_separators(text)));
        let other_pairings = [(&joined[0], &joined[1]), (&pieces[0], &joined[1]), (&joined[0], &pieces[1])];
        if other_pairings
            .iter()
            .any(|(expected, actual)| !expected.is_empty() && first_wrong(expected, actual).is_none())
        {
            return Ok(None);
        }
        let offset = |side: usize| {
            pieces[side].get(at).map_or(usize::MAX, |piece| piece.0).min(bytes[side].len()) as u64
        };
        Ok(Some(Difference { verdict: Verdict::WrongAnswer, at: Some([0, 1].map(offset)) }))
    }

    pub(super) fn pieces_match(&self, expected: &str, actual: &str) -> bool {
        self.tokens_match(expected.as_bytes(), actual.as_bytes())
            || self.focus.is_some() && is_same_number(expected, actual)
            || self.ignore_case && expected.to_lowercase() == actual.to_lowercase()
    }

    /// The first wrong token or, if there is none, the first wrong gap.
    fn first_mismatch(
        &self,
        expected: &Content,
        actual: &Content,
    ) -> io::Result<Option<(Verdict, [u64; 2])>> {
        let mut expected = Scanner::new(expected.open()?, self.ignore_case);
        let mut actual = Scanner::new(actual.open()?, self.ignore_case);
        let mut bad_gap = None;
        loop {
            let gap_starts = [expected.offset, actual.offset];
            let gaps = [expected.read_gap()?, actual.read_gap()?];
            let token_starts = [expected.offset, actual.offset];
            expected.read_token()?;
            actual.read_token()?;
            if !self.tokens_match(&expected.token, &actual.token) {
                return Ok(Some((Verdict::WrongAnswer, token_starts)));
            }
            let (is_first, is_last) = (gap_starts[0] == 0, expected.token.is_empty());
            if bad_gap.is_none() && !self.gaps_match(gaps, is_first, is_last) {
                bad_gap = Some(gap_starts);
            }
            if is_last {
                let verdict =
                    if self.bad_spacing_is_wrong { Verdict::WrongAnswer } else { Verdict::PresentationError };
                return Ok(bad_gap.map(|at| (verdict, at)));
            }
        }
    }

    fn tokens_match(&self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual
            || number::is_close(expected, actual, self.absolute_tolerance, self.relative_tolerance)
    }

    fn gaps_match(&self, [expected, actual]: [Gap; 2], is_first: bool, is_last: bool) -> bool {
        let are_swapped = !is_first && expected.is_single() && actual.is_single();
        match self.spacing {
            Spacing::Tokens => true,
            Spacing::Exact => expected == actual,
            Spacing::Lines => is_last || expected.looks_like(actual),
            Spacing::Default => is_last || expected.looks_like(actual) || are_swapped,
        }
    }

    /// A sum of hashes is the same for any order of the same lines, and needs no sorting.
    fn sum_of_lines(&self, content: &Content) -> io::Result<u128> {
        let mut scanner = Scanner::new(content.open()?, self.ignore_case);
        let (mut sum, mut line) = (0u128, blake3::Hasher::new());
        loop {
            let gap = scanner.read_gap()?;
            scanner.read_token()?;
            if (gap.newlines > 0 || scanner.token.is_empty()) && line.count() > 0 {
                let mut hash = [0; 16];
                line.finalize_xof().fill(&mut hash);
                sum = sum.wrapping_add(u128::from_le_bytes(hash));
                line.reset();
            }
            if scanner.token.is_empty() {
                return Ok(sum);
            }
            line.update(&scanner.token).update(b"\n");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Accepted as AC, PresentationError as PE, WrongAnswer as WA};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn verdict(comparison: &Comparison, expected: &str, actual: &str) -> Verdict {
        let content = |text: &str| Content::from(text.as_bytes().to_vec());
        comparison
            .compare(&content(expected), &content(actual))
            .unwrap()
            .map_or(AC, |difference| difference.verdict)
    }

    fn spaced(spacing: Spacing) -> Comparison {
        Comparison { spacing, ..Comparison::default() }
    }

    #[test]
    fn each_spacing_draws_its_own_line() {
        for (actual, verdicts) in [
            ("1 2\n3\n", [AC, AC, AC, AC]),
            ("1 2\r\n3\r\n", [AC, AC, PE, AC]),
            ("1 2  \n3 \n\n\n", [AC, AC, PE, AC]),
            ("1 2\n3", [AC, AC, PE, AC]),
            ("1\n2 3", [AC, PE, PE, AC]),
            ("1  2\n3\n", [PE, PE, PE, AC]),
            ("1\t2\n3\n", [PE, PE, PE, AC]),
            (" 1 2\n3\n", [PE, PE, PE, AC]),
            ("\n1 2\n3\n", [PE, PE, PE, AC]),
            ("1 2\n\n3\n", [PE, PE, PE, AC]),
            ("1 2\n 3\n", [PE, PE, PE, AC]),
            ("1  2\n4\n", [WA; 4]),
            ("12\n3\n", [WA; 4]),
            ("1 2\n", [WA; 4]),
            ("1 2\n3\n4", [WA; 4]),
            ("1 2\n3\0\n", [WA; 4]),
            ("", [WA; 4]),
        ] {
            let spacings = [Spacing::Default, Spacing::Lines, Spacing::Exact, Spacing::Tokens];
            assert_eq!(
                spacings.map(|spacing| verdict(&spaced(spacing), "1 2\n3\n", actual)),
                verdicts,
                "{actual:?}"
            );
        }
    }

    #[test]
    fn only_numbers_get_a_tolerance() {
        let absolute = &Comparison { absolute_tolerance: Some(0.01), ..Comparison::default() };
        let relative = &Comparison { relative_tolerance: Some(1e-6), ..Comparison::default() };
        for (comparison, expected, actual, wanted) in [
            (absolute, "1", "1.01", AC),
            (absolute, "1", "1.0101", WA),
            (absolute, "0.5", ".5e0", AC),
            (absolute, "0", "-0.001", AC),
            (absolute, "1", "nan", WA),
            (absolute, "nan", "1", WA),
            (absolute, "1e308", "inf", WA),
            (absolute, "16", "0x10", WA),
            (absolute, "1", "1e", WA),
            (absolute, "1000000000000000", "1000000000000000.125", WA),
            (relative, "10000000", "10000001", AC),
            (relative, "0", "0.0000001", WA),
            (&Comparison::default(), "1", "1.0", WA),
        ] {
            assert_eq!(verdict(comparison, expected, actual), wanted, "{expected} against {actual}");
        }
    }

    #[test]
    fn a_focus_takes_every_piece_and_no_more() {
        let pattern = || Focus::Pattern(r"total (\d+)".into());
        for (focus, expected, actual, wanted) in [
            (Focus::Numbers, "sum = 2.50\n", "The total is 2.5.", AC),
            (Focus::Numbers, "sum = 2\n", "1 2 3", WA),
            (Focus::Numbers, "sum = 2\n", "sum = -2", WA),
            (Focus::Numbers, "9007199254740993", "9007199254740992", WA),
            (Focus::Numbers, "Yes\n", "no", WA),
            (Focus::Words, "Yes, it is.\n", "YES it is!", AC),
            (Focus::Words, "yes\n", "yes no", WA),
            (pattern(), "total 5\n", "of 3 items, total 5", AC),
            (pattern(), "total 5\n", "total 5 total 6", WA),
        ] {
            let comparison = Comparison { focus: Some(focus), ..Comparison::default() };
            assert_eq!(verdict(&comparison, expected, actual), wanted, "{actual}");
        }
    }

    #[test]
    fn any_order_counts_each_line() {
        let any = &Comparison { any_order: true, ..Comparison::default() };
        assert_eq!(verdict(any, "a b\nc\nc\n", "c\r\na  b\nc"), AC);
        for wrong in ["a b\nc\n", "b a\nc\nc\n", "a\nb\nc\nc\n", "ab\nc\nc\n", "a b\na b\nc\n"] {
            assert_eq!(verdict(any, "a b\nc\nc\n", wrong), WA, "{wrong:?}");
        }
    }

    #[test]
    fn a_long_token_is_compared_whole() {
        let blind = &Comparison { ignore_case: true, ..spaced(Spacing::Tokens) };
        let long = "ab".repeat(50_000);
        assert_eq!(verdict(blind, &long, &format!("   {}", long.to_uppercase())), AC);
        for at in [0, 4095, 4096, 50_000, 99_999] {
            let changed = format!("{}x{}", &long[..at], &long[at + 1..]);
            assert_eq!(verdict(blind, &long, &changed), WA, "{at}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), cases: 3000, failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn lines_agrees_with_a_plain_reading(expected in "[a \t\r\n]{0,6}", actual in "[a \t\r\n]{0,6}") {
            let lines = |text: &str| text.trim_end().split('\n').map(|line| line.trim_end().to_owned()).collect::<Vec<_>>();
            let wanted = match expected.split_whitespace().eq(actual.split_whitespace()) {
                true if lines(&expected) == lines(&actual) => AC,
                true => PE,
                false => WA,
            };
            prop_assert_eq!(verdict(&spaced(Spacing::Lines), &expected, &actual), wanted);
        }
    }
}

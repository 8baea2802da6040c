//! Edits to an input of unknown shape. Most are not valid; the problem's validators tell which are.

use crate::input::Edit;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

const PLACES: usize = 6;
/// Tokens are lowered one by one only in an input with at most this many tokens.
const FEW: usize = 120;
/// A sequence's count is looked for in this many lines at the top, and in as many just before the sequence.
const HEADER_LINES: usize = 3;

type Lines = Vec<Vec<String>>;
/// A token, by its line and its place there.
type TokenPosition = (usize, usize);

fn stretches(within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let length = within.len();
    let sizes = std::iter::successors(Some(length), move |&size| {
        Some(if size == length { size - 1 } else { size.div_ceil(2) }).filter(|_| size > 1)
    });
    sizes.filter(|&size| size > 0).flat_map(move |size| {
        let starts = (0..length - size).step_by(if length <= 40 { size } else { size.max(length / PLACES) });
        starts
            .chain([length - size])
            .rev()
            .map(move |start| within.start + start..within.start + start + size)
    })
}

/// The largest runs of lines with equally many tokens. The first line is always a run by itself.
fn blocks(lines: &Lines) -> Vec<Range<usize>> {
    let is_start = |&at: &usize| at < 2 || lines[at].len() != lines[at - 1].len();
    let starts: Vec<usize> = (0..lines.len()).filter(is_start).chain([lines.len()]).collect();
    let mut blocks: Vec<Range<usize>> = starts.windows(2).map(|pair| pair[0]..pair[1]).collect();
    blocks.sort_by_key(|block| std::cmp::Reverse(block.len() * lines[block.start].len()));
    blocks.truncate(PLACES);
    blocks
}

/// Integers before line `at` that could count a sequence of this length. The likeliest come first.
fn counts(lines: &Lines, at: usize, length: usize) -> Vec<TokenPosition> {
    let rows: BTreeSet<usize> =
        (0..HEADER_LINES.min(at + 1)).chain(at.saturating_sub(HEADER_LINES)..at).collect();
    let spots =
        rows.into_iter().flat_map(|row| (0..lines[row].len().min(5)).map(move |column| (row, column)));
    let distance = |&(row, column): &TokenPosition| {
        lines[row][column].parse::<usize>().ok().map(|count| count.abs_diff(length))
    };
    let mut spots: Vec<TokenPosition> = spots.filter(|spot| distance(spot).is_some()).collect();
    spots.sort_by_key(distance);
    let are_close = spots.iter().filter(|spot| distance(spot) <= Some(1)).count();
    spots.truncate(if are_close > 0 { are_close } else { 4 });
    spots
}

fn lower(lines: &mut Lines, (row, column): TokenPosition, by: usize) -> Option<usize> {
    let token = lines.get_mut(row)?.get_mut(column)?;
    let count = token.parse::<usize>().ok()?.checked_sub(by)?;
    *token = count.to_string();
    Some(count)
}

/// Renumbers labels such as vertices consecutively, so that they fit a lowered count. Only the first
/// `columns` tokens of each line change.
fn renumber(lines: &mut [Vec<String>], columns: usize) {
    let tokens = |lines: &[Vec<String>]| {
        Vec::from_iter(BTreeSet::from_iter(
            lines
                .iter()
                .flat_map(|line| line.iter().take(columns))
                .filter_map(|token| token.parse::<u64>().ok()),
        ))
    };
    let used = tokens(lines);
    for token in lines.iter_mut().flat_map(|line| line.iter_mut().take(columns)) {
        if let Some(rank) = token.parse().ok().and_then(|number| used.binary_search(&number).ok()) {
            *token = (rank as u64 + used[0].min(1)).to_string();
        }
    }
}

/// Simpler forms of a token, the boldest first.
fn simpler(token: &str) -> Vec<String> {
    match (token.parse::<i128>(), token.split_once('.').filter(|_| token.parse::<f64>().is_ok())) {
        (Ok(number), _) => [
            0,
            number.signum(),
            number.clamp(-2, 2),
            number.clamp(-3, 3),
            number / 1000,
            number / 10,
            number / 2,
            number - number / 8,
            number - number.clamp(-2, 2),
            number - number.signum(),
        ]
        .map(|number| number.to_string())
        .into(),
        (_, Some((whole, fraction))) => vec![
            "0".into(),
            "1".into(),
            whole.into(),
            format!("{whole}.{}", &fraction[..fraction.len().div_ceil(2)]),
        ],
        _ => vec![token.chars().take(token.chars().count() / 2).collect(), token.chars().skip(1).collect()],
    }
}

/// The edits of one input, each with the number of tokens that it takes away.
struct TextEditor {
    lines: Arc<Lines>,
    edits: Vec<(usize, Edit<'static>)>,
}

/// All the edits of an input. Those that remove the most tokens come first.
pub fn edits(input: &str) -> Vec<Edit<'static>> {
    let tokens = |line: &str| line.split(' ').filter(|token| !token.is_empty()).map(Into::into).collect();
    let lines: Arc<Lines> = Arc::new(input.lines().map(tokens).collect());
    let (mut editor, blocks) = (TextEditor { lines: lines.clone(), edits: Vec::new() }, blocks(&lines));
    // Lines that each hold a list of their own are one block, whatever their lengths.
    if lines.len() > 2 && blocks.iter().all(|block| block.len() * 2 < lines.len()) {
        editor.cut_lines(1..lines.len());
    }
    for block in blocks {
        editor.cut_lines(block.clone());
        editor.cut_columns(block.clone());
        editor.cut_characters(block.clone());
        for columns in [2, usize::MAX].into_iter().filter(|_| block.start > 0) {
            let block = block.clone();
            editor.add(1, move |lines| lines.get_mut(block.clone()).map(|block| renumber(block, columns)));
        }
    }
    editor.cut_counted_lists();
    editor.lower_tokens();
    editor.edits.sort_by_key(|(gain, _)| std::cmp::Reverse(*gain));
    editor.edits.into_iter().map(|(_, edit)| edit).collect()
}

impl TextEditor {
    /// Adds an edit that removes `gain` tokens. `change` returns `None` if the edit cannot be made.
    fn add(&mut self, gain: usize, change: impl Fn(&mut Lines) -> Option<()> + Send + Sync + 'static) {
        let original = self.lines.clone();
        let edit = move || {
            let mut lines = (*original).clone();
            change(&mut lines).map(|()| lines.iter().map(|line| line.join(" ") + "\n").collect())
        };
        self.edits.push((gain, Box::new(edit)));
    }

    /// Adds edits that cut `cut` items from a sequence of `length` at line `at`. There is one edit for each
    /// token that may be the sequence's count, which is lowered to match, and one that lowers no count.
    fn add_cut(
        &mut self,
        (at, length): (usize, usize),
        (cut, gain): (usize, usize),
        change: impl Fn(&mut Lines, Option<TokenPosition>) + Clone + Send + Sync + 'static,
    ) {
        for count in counts(&self.lines, at, length).into_iter().map(Some).chain([None]) {
            let change = change.clone();
            self.add(gain, move |lines| {
                count.map_or(Some(0), |spot| lower(lines, spot, cut)).map(|_| change(lines, count))
            });
        }
    }

    fn cut_lines(&mut self, block: Range<usize>) {
        let width = self.lines[block.clone()].iter().map(Vec::len).sum::<usize>() / block.len();
        for cut in stretches(block.clone()).filter(|cut| cut.start > 0) {
            let size = (cut.len(), cut.len() * width.max(1));
            self.add_cut((block.start, block.len()), size, move |lines, _| drop(lines.drain(cut.clone())));
        }
    }

    /// Cuts the same columns from each line of the block, and from any other line with as many tokens.
    fn cut_columns(&mut self, block: Range<usize>) {
        let width = self.lines[block.start].len();
        for cut in stretches(0..width).filter(|_| width > 3 || block.len() == 1 && block.start > 0) {
            self.add_cut((block.start, width), (cut.len(), cut.len() * block.len()), move |lines, count| {
                let rows = lines.iter_mut().enumerate();
                let rows = rows.filter(|(row, line)| {
                    line.len() == width && count.is_none_or(|(count_row, _)| count_row != *row)
                });
                for (_, line) in rows {
                    drop(line.drain(cut.clone()));
                }
            });
        }
    }

    /// Cuts characters from a string, or from each row of a grid.
    fn cut_characters(&mut self, block: Range<usize>) {
        let length = match &self.lines[block.start][..] {
            [word] if word.len() > 3 => word.len(),
            _ => return,
        };
        for cut in stretches(0..length) {
            let rows = block.clone();
            self.add_cut((block.start, length), (cut.len(), cut.len() * block.len()), move |lines, _| {
                let words = lines[rows.clone()].iter_mut().flatten();
                words
                    .filter(|word| word.len() == length && word.is_ascii())
                    .for_each(|word| drop(word.drain(cut.clone())));
            });
        }
    }

    /// Cuts items from lines that start with their own count, such as `3 a b c`.
    fn cut_counted_lists(&mut self) {
        let lines = self.lines.clone();
        let is_list =
            |(_, line): &(usize, &Vec<String>)| line.len() > 1 && line[0].parse() == Ok(line.len() - 1);
        for (row, line) in lines.iter().enumerate().filter(is_list).take(FEW) {
            for cut in stretches(1..line.len()) {
                self.add(cut.len(), move |lines| {
                    lower(lines, (row, 0), cut.len()).map(|_| drop(lines[row].drain(cut.clone())))
                });
            }
        }
    }

    /// Lowers each token by itself, and then together with all equal tokens. The first line, which usually
    /// holds counts, is not changed along with a token of a later line.
    fn lower_tokens(&mut self) {
        let lines = self.lines.clone();
        let is_small = lines.iter().map(Vec::len).sum::<usize>() <= FEW;
        let spots = lines.iter().enumerate().flat_map(|(row, line)| (0..line.len()).map(move |at| (row, at)));
        for (row, column) in spots.take(if is_small { FEW } else { 5 }) {
            let old = &lines[row][column];
            for new in simpler(old).into_iter().filter(|new| !new.is_empty() && new != old) {
                let (old, everywhere) = (old.clone(), new.clone());
                self.add(0, move |lines| lines.get_mut(row).map(|line| line[column].clone_from(&new)));
                self.add(0, move |lines| {
                    let same = lines.iter_mut().skip(row.min(1)).flatten().filter(|token| **token == old);
                    for token in same {
                        token.clone_from(&everywhere);
                    }
                    Some(())
                });
            }
        }
    }
}

#[test]
fn lists_of_unequal_length_are_cut_and_their_counts_mended() {
    let edited: Vec<String> =
        edits("4\n1 a\n3 b c d\n2 e f\n1 g\n").iter().filter_map(|edit| edit()).collect();
    for wanted in ["2\n1 a\n3 b c d\n", "4\n1 a\n1 b\n2 e f\n1 g\n"] {
        assert!(edited.iter().any(|input| input == wanted), "{wanted}");
    }
}

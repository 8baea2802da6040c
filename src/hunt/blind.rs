//! Edits to an input of unknown shape. Most are not valid; the problem's validators tell which are.

use crate::input::Edit;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

const PLACES: usize = 6;
/// Tokens are lowered one by one in an input with no more than this.
const FEW: usize = 120;
/// A count is looked for in this many lines at the top, and as many just before a cut.
const HEADER_LINES: usize = 3;

type Lines = Vec<Vec<String>>;
/// A token, by its line and its place there.
type Spot = (usize, usize);
/// Gives nothing if it cannot be made.
type Change = Box<dyn Fn(&mut Lines) -> Option<()> + Send + Sync>;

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

/// Runs of lines with equally many tokens. The first line is one by itself.
fn blocks(lines: &Lines) -> Vec<Range<usize>> {
    let is_start = |&at: &usize| at < 2 || lines[at].len() != lines[at - 1].len();
    let starts: Vec<usize> = (0..lines.len()).filter(is_start).chain([lines.len()]).collect();
    let mut blocks: Vec<Range<usize>> = starts.windows(2).map(|pair| pair[0]..pair[1]).collect();
    blocks.sort_by_key(|block| std::cmp::Reverse(block.len() * lines[block.start].len()));
    blocks.truncate(PLACES);
    blocks
}

/// Integers before line `at` that could count a sequence of this length. The likeliest come first.
fn counts(lines: &Lines, at: usize, length: usize) -> Vec<Spot> {
    let rows: BTreeSet<usize> =
        (0..HEADER_LINES.min(at + 1)).chain(at.saturating_sub(HEADER_LINES)..at).collect();
    let spots =
        rows.into_iter().flat_map(|row| (0..lines[row].len().min(5)).map(move |column| (row, column)));
    let distance =
        |&(row, column): &Spot| lines[row][column].parse::<usize>().ok().map(|count| count.abs_diff(length));
    let mut spots: Vec<Spot> = spots.filter(|spot| distance(spot).is_some()).collect();
    spots.sort_by_key(distance);
    let are_close = spots.iter().filter(|spot| distance(spot) <= Some(1)).count();
    spots.truncate(if are_close > 0 { are_close } else { 4 });
    spots
}

fn lower(lines: &mut Lines, (row, column): Spot, by: usize) -> Option<usize> {
    let token = lines.get_mut(row)?.get_mut(column)?;
    let count = token.parse::<usize>().ok()?.checked_sub(by)?;
    *token = count.to_string();
    Some(count)
}

/// Numbers that name things, such as vertices, are brought within a lowered count of them.
fn renumber(lines: &mut [Vec<String>], columns: usize) {
    let tokens = |lines: &[Vec<String>]| {
        Vec::from_iter(BTreeSet::from_iter(
            lines.iter().flat_map(|it| it.iter().take(columns)).filter_map(|it| it.parse::<u64>().ok()),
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
            number / 1000,
            number / 10,
            number / 2,
            number - number / 8,
            number - number.signum(),
        ]
        .map(|it| it.to_string())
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

pub fn edits(input: &str) -> Vec<Edit<'static>> {
    let lines: Arc<Lines> = Arc::new(
        input
            .lines()
            .map(|line| line.split(' ').filter(|it| !it.is_empty()).map(Into::into).collect())
            .collect(),
    );
    let mut edits: Vec<(usize, Edit)> = Vec::new();
    let mut add = |gain: usize, change: Change| {
        let original = lines.clone();
        edits.push((
            gain,
            Box::new(move || {
                let mut lines = (*original).clone();
                change(&mut lines).map(|()| lines.iter().map(|line| line.join(" ") + "\n").collect())
            }),
        ));
    };
    for block in blocks(&lines) {
        let (width, length) = (lines[block.start].len(), lines[block.start].first().map_or(0, String::len));
        for cut in stretches(block.clone()).filter(|cut| cut.start > 0) {
            for count in counts(&lines, block.start, block.len()).into_iter().map(Some).chain([None]) {
                let (gain, rows) = (cut.len() * width.max(1), cut.clone());
                add(
                    gain,
                    Box::new(move |lines| {
                        count
                            .map_or(Some(0), |it| lower(lines, it, rows.len()))
                            .map(|_| drop(lines.drain(rows.clone())))
                    }),
                );
            }
        }
        // The same columns go from each line of the block, and from any other as long.
        for cut in stretches(0..width).filter(|_| width > 3 || block.len() == 1 && block.start > 0) {
            for count in counts(&lines, block.start, width).into_iter().map(Some).chain([None]) {
                let cut = cut.clone();
                add(
                    cut.len() * block.len(),
                    Box::new(move |lines| {
                        count.map_or(Some(0), |it| lower(lines, it, cut.len()))?;
                        let rows = lines
                            .iter_mut()
                            .enumerate()
                            .filter(|(row, line)| line.len() == width && count.is_none_or(|it| it.0 != *row));
                        rows.for_each(|(_, line)| drop(line.drain(cut.clone())));
                        Some(())
                    }),
                );
            }
        }
        for cut in stretches(0..length).filter(|_| width == 1 && length > 3) {
            for count in counts(&lines, block.start, length).into_iter().map(Some).chain([None]) {
                let (cut, block) = (cut.clone(), block.clone());
                add(
                    cut.len() * block.len(),
                    Box::new(move |lines| {
                        count.map_or(Some(0), |it| lower(lines, it, cut.len()))?;
                        let tokens = lines[block.clone()]
                            .iter_mut()
                            .flatten()
                            .filter(|token| token.len() == length && token.is_ascii());
                        tokens.for_each(|token| drop(token.drain(cut.clone())));
                        Some(())
                    }),
                );
            }
        }
        for columns in [2, usize::MAX] {
            let block = block.clone();
            add(
                1,
                Box::new(move |lines| {
                    (block.start > 0).then(|| renumber(&mut lines[block.clone()], columns))
                }),
            );
        }
    }
    let is_small = lines.iter().map(Vec::len).sum::<usize>() <= FEW;
    let spots =
        lines.iter().enumerate().flat_map(|(row, line)| (0..line.len()).map(move |column| (row, column)));
    for (row, column) in spots.take(if is_small { FEW } else { 5 }) {
        let old = &lines[row][column];
        for new in simpler(old).into_iter().filter(|new| !new.is_empty() && new != old) {
            let (old, everywhere) = (old.clone(), new.clone());
            add(0, Box::new(move |lines| lines.get_mut(row).map(|line| line[column].clone_from(&new))));
            add(
                0,
                Box::new(move |lines| {
                    lines
                        .iter_mut()
                        .skip(1)
                        .flatten()
                        .filter(|token| **token == old)
                        .for_each(|token| token.clone_from(&everywhere));
                    Some(())
                }),
            );
        }
    }
    edits.sort_by_key(|(gain, _)| std::cmp::Reverse(*gain));
    edits.into_iter().map(|(_, edit)| edit).collect()
}

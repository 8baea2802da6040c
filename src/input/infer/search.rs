//! Finds the simplest shape that reads all the samples. Each part of a shape has a cost, which is
//! higher the less it explains, and shapes are tried in the order of their costs.

use super::shape::{Count, Cursor, FORMULAS, Item, LineShape, Rest, Sample, as_count, is_number};
use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};

const VALUE_COST: u32 = 2;
const ARRAY_COST: u32 = 3;
const REPEAT_COST: u32 = 2;
const CONSTANT_COUNT_COST: u32 = 11;
const UNTIL_END_COST: u32 = 14;
/// The extra cost of a repetition with two like arrays in turn. Such lines are more often two matrices,
/// one after the other.
const INTERLEAVED_COST: u32 = 5;
const TEXT_COST: u32 = 11;
/// The extra cost of treating a value that looks like a number as a word.
const LOOSE_COST: u32 = 3;

const MAX_VALUES_ON_A_LINE: usize = 10;
const MAX_KINDS: usize = 12;
/// The most items in the body of a repetition, by its depth.
const MAX_BODY: [usize; 2] = [7, 2];
const MAX_ITEMS: usize = 16;
/// Only this many of the cheapest bodies of each length are extended.
const BODIES_KEPT: usize = 12;
/// Bounds the search by its work, so that the result is the same on every machine.
const MAX_STEPS: usize = 4_000_000;

/// The first items of a shape, their cost, and how far they have read in each sample.
#[derive(Clone)]
struct Partial<'a> {
    items: Vec<Item>,
    cost: u32,
    cursors: Vec<Cursor<'a>>,
}

struct Search {
    steps: Cell<usize>,
}

pub fn simplest(samples: &[&Sample]) -> Option<Vec<Item>> {
    let search = Search { steps: Cell::new(0) };
    let cursors = Some(Vec::from_iter(samples.iter().map(|sample| sample.start())))
        .filter(|cursors| !cursors.is_empty())?;
    // The partial shapes still to extend, ordered by cost and then by when they were made.
    let mut open = BTreeMap::from([((0, 0), Partial { items: Vec::new(), cost: 0, cursors })]);
    let (mut made, mut seen) = (0, HashSet::new());
    while let Some((_, partial)) = open.pop_first() {
        if partial.cursors.iter().all(|cursor| cursor.lines.is_empty()) {
            return Some(partial.items);
        }
        let place =
            Vec::from_iter(partial.cursors.iter().map(|cursor| (cursor.lines.len(), cursor.values.len())));
        if partial.items.len() < MAX_ITEMS && seen.insert(place) {
            for longer in search.extensions(&partial, 0) {
                made += 1;
                open.insert((longer.cost, made), longer);
            }
        }
    }
    None
}

impl Search {
    /// Every way to add one item to a partial shape. `depth` counts the repetitions around that item.
    fn extensions<'a>(&self, partial: &Partial<'a>, depth: usize) -> Vec<Partial<'a>> {
        if self.steps.get() > MAX_STEPS {
            return Vec::new();
        }
        let lines = line_shapes(&partial.cursors, 0).into_iter().map(|(line, cost)| (Item::Line(line), cost));
        let repeats = if depth < MAX_BODY.len() { self.repeats(&partial.cursors, depth) } else { Vec::new() };
        let extended = |(item, cost): (Item, u32)| {
            let read = |cursor: &Cursor<'a>| {
                let (mut cursor, mut steps) = (cursor.clone(), 1);
                let fits = cursor.read(std::slice::from_ref(&item), 0, &mut |_, _, _| steps += 1);
                self.steps.update(|before| before + steps);
                fits.map(|()| cursor)
            };
            let cursors = partial.cursors.iter().map(read).collect::<Option<_>>()?;
            Some(Partial {
                items: [&partial.items[..], &[item]].concat(),
                cost: partial.cost + cost,
                cursors,
            })
        };
        lines.chain(repeats).filter_map(extended).collect()
    }

    fn repeats(&self, cursors: &[Cursor], depth: usize) -> Vec<(Item, u32)> {
        let fits = |count: &Count| {
            cursors
                .iter()
                .all(|cursor| count.value(&cursor.values).is_some_and(|lines| lines <= cursor.lines.len()))
        };
        let mut counts =
            Vec::from_iter(computed_counts(cursors[0].values.len()).filter(|(count, _)| fits(count)));
        counts.extend(constant_counts(cursors).into_iter().map(|count| (count, CONSTANT_COUNT_COST)));
        counts.extend(last_line(cursors).filter(|_| depth == 0));
        counts.extend((depth == 0).then_some((Count::UntilEnd, UNTIL_END_COST)));

        let (mut repeats, mut bodies_by_start) = (Vec::new(), BTreeMap::new());
        for (count, count_cost) in counts {
            let has_instance = |at: &usize| line_count(&count, &cursors[*at]) > 0;
            let starts = Vec::from_iter((0..cursors.len()).filter(has_instance));
            if starts.is_empty() {
                continue;
            }
            let bodies = bodies_by_start.entry(starts).or_insert_with_key(|starts: &Vec<usize>| {
                self.bodies(starts.iter().map(|&at| cursors[at].clone()).collect(), depth)
            });
            for (body, cost) in bodies.iter().cloned().chain(kinds(cursors, &count)) {
                let cost = match &body[..] {
                    // This shape reads any lines of numbers at all, so it explains nothing and costs extra.
                    [Item::Line(line)]
                        if count == Count::UntilEnd && line.rest == Rest::Array(Count::UntilEnd) =>
                    {
                        cost + 2 * UNTIL_END_COST
                    }
                    [Item::Line(a), Item::Line(b)] if a == b && a.rest != Rest::Nothing => {
                        cost + INTERLEAVED_COST
                    }
                    _ => cost,
                };
                repeats.push((Item::Repeat(count.clone(), body), REPEAT_COST + count_cost + cost));
            }
        }
        repeats
    }

    /// The shapes that read the first instance of a repetition.
    fn bodies(&self, cursors: Vec<Cursor>, depth: usize) -> Vec<(Vec<Item>, u32)> {
        let (mut bodies, mut longest) = (Vec::new(), vec![Partial { items: Vec::new(), cost: 0, cursors }]);
        for _ in 0..MAX_BODY[depth] {
            longest = longest.iter().flat_map(|partial| self.extensions(partial, depth + 1)).collect();
            longest.sort_by_key(|partial| partial.cost);
            longest.truncate(BODIES_KEPT * 4);
            bodies.extend(longest.iter().map(|partial| (partial.items.clone(), partial.cost)));
            // Prefer bodies that end on different lines to variants that all end on the same line.
            let mut ends = HashSet::new();
            let is_new = |partial: &Partial| {
                ends.insert(Vec::from_iter(partial.cursors.iter().map(|cursor| cursor.lines.len())))
            };
            let (new, variants): (Vec<_>, Vec<_>) = longest.into_iter().partition(is_new);
            longest =
                new.into_iter().take(BODIES_KEPT).chain(variants.into_iter().take(BODIES_KEPT / 2)).collect();
        }
        bodies
    }
}

/// How many instances a repetition with this count has, if each instance is one line.
fn line_count(count: &Count, cursor: &Cursor) -> usize {
    let until_last = cursor.lines.len().saturating_sub(usize::from(*count != Count::UntilEnd));
    count.value(&cursor.values).unwrap_or(until_last)
}

fn computed_counts(in_view: usize) -> impl Iterator<Item = (Count, u32)> {
    FORMULAS.iter().flat_map(move |formula| {
        let seconds = move |first: usize| {
            if formula.text.contains("$2") { first + 1..in_view } else { first..first + 1 }
        };
        let pairs = (0..in_view).flat_map(move |first| seconds(first).map(move |second| (first, second)));
        pairs.map(move |(first, second)| (Count::Computed(formula, first, second), formula.cost))
    })
}

/// Candidates for a fixed count: how many lines in a row have as many tokens as the next, and how many lines
/// are left. Each is offered only if all the samples agree on it.
fn constant_counts(cursors: &[Cursor]) -> Vec<Count> {
    let alike = |cursor: &Cursor| {
        cursor
            .lines
            .iter()
            .take_while(|line| line.tokens.len() == cursor.line().tokens.len())
            .take(101)
            .count()
    };
    let measures: [&dyn Fn(&Cursor) -> usize; 2] = [&alike, &|cursor| cursor.lines.len()];
    let agreed = |measure: &dyn Fn(&Cursor) -> usize| {
        Some(measure(&cursors[0])).filter(|&count| {
            (3..=100).contains(&count) && cursors.iter().all(|cursor| measure(cursor) == count)
        })
    };
    measures.into_iter().filter_map(agreed).map(Count::Constant).collect()
}

/// A last line that all the samples share may be what ends a repetition.
fn last_line(cursors: &[Cursor]) -> Option<(Count, u32)> {
    let last = cursors[0].lines.last()?;
    let is_shared =
        cursors.iter().all(|cursor| cursor.lines.last().is_some_and(|line| line.text == last.text));
    let is_usual = last.tokens.iter().all(|token| ["0", "-1", "0.0", "#", "*", ".", "END"].contains(token));
    let is_usable = is_shared && (is_usual || cursors.len() > 1) && !last.text.contains('\'');
    is_usable.then(|| (Count::UntilLine(last.text.into()), if is_usual { 4 } else { UNTIL_END_COST - 2 }))
}

/// The shapes that read the next line of every sample, past its first `skipped` tokens.
fn line_shapes(cursors: &[Cursor], skipped: usize) -> Vec<(LineShape, u32)> {
    let lines = Vec::from_iter(cursors.iter().map(|cursor| &cursor.line().tokens[skipped..]));
    let shortest = lines.iter().map(|line| line.len()).min().unwrap_or(0);
    let are_equal = lines.iter().all(|line| line.len() == shortest);
    let has_words = lines.iter().flat_map(|line| line.iter().take(50)).any(|token| !is_number(token));
    let mut shapes = Vec::new();
    let mut add = |count: usize, rest: Rest, cost: u32| {
        let values = Vec::from_iter((0..count).map(|at| lines.iter().all(|line| is_number(line[at]))));
        let cost = cost + VALUE_COST * count as u32;
        if values.contains(&true) && rest == Rest::Nothing {
            shapes.push((LineShape { values: vec![false; count], rest: Rest::Nothing }, cost + LOOSE_COST));
        }
        shapes.push((LineShape { values, rest }, cost));
    };
    if are_equal && shortest <= MAX_VALUES_ON_A_LINE {
        add(shortest, Rest::Nothing, u32::from(shortest == 0));
    }
    if are_equal && shortest > 4 {
        add(0, Rest::Array(Count::Constant(shortest)), ARRAY_COST + CONSTANT_COUNT_COST);
    }
    for values in 0..=shortest.min(3) {
        let in_view = |cursor: &Cursor, line: &[&str]| {
            Vec::from_iter(
                cursor.values.iter().copied().chain(line[..values].iter().map(|token| as_count(token))),
            )
        };
        let views = Vec::from_iter(cursors.iter().zip(&lines).map(|(cursor, line)| in_view(cursor, line)));
        for (count, cost) in computed_counts(views[0].len()) {
            if views.iter().zip(&lines).all(|(view, line)| count.value(view) == Some(line.len() - values)) {
                add(values, Rest::Array(count), ARRAY_COST + cost);
            }
        }
    }
    if has_words {
        let numbers =
            (0..shortest.saturating_sub(1)).take_while(|&at| lines.iter().all(|line| is_number(line[at])));
        add(numbers.count().min(3), Rest::Text, TEXT_COST);
    } else if shortest > 0 {
        add(0, Rest::Array(Count::UntilEnd), ARRAY_COST + UNTIL_END_COST);
    }
    shapes
}

/// Reads a repetition as lines of several kinds, such as queries, if the lines' first words suggest that.
fn kinds(cursors: &[Cursor], count: &Count) -> Option<(Vec<Item>, u32)> {
    const LINES_A_KIND: usize = 50;
    let (mut by_word, mut total) = (BTreeMap::<&str, Vec<Cursor>>::new(), 0);
    for cursor in cursors {
        for at in 0..line_count(count, cursor) {
            let word = *cursor
                .lines
                .get(at)?
                .tokens
                .first()
                .filter(|token| !token.is_empty() && !token.contains('\''))?;
            let lines = by_word.entry(word).or_default();
            if lines.len() < LINES_A_KIND {
                lines.push(Cursor { lines: &cursor.lines[at..], ..cursor.clone() });
                total += 1;
            }
            (by_word.len() <= MAX_KINDS).then_some(())?;
        }
    }
    let cheapest = |lines: &Vec<Cursor>| line_shapes(lines, 1).into_iter().min_by_key(|(_, cost)| *cost);
    let (shapes, costs): (Vec<LineShape>, Vec<u32>) =
        by_word.values().map(cheapest).collect::<Option<_>>()?;
    let are_alike = shapes.iter().all(|shape| *shape == shapes[0]);
    let are_codes = by_word.keys().all(|word| as_count(word).is_none_or(|code| code <= 3));
    let mut operands = by_word.values().flatten().flat_map(|cursor| &cursor.line().tokens[1..]);
    // Queries such as `1 i x` and `2 l r` have the same shape, but each kind needs rules of its own.
    let is_sorted =
        |cursor: &Cursor| cursor.lines[..line_count(count, cursor)].is_sorted_by_key(|line| line.tokens[0]);
    let are_queries = are_codes
        && !cursors.iter().all(is_sorted)
        && by_word.len() <= 3
        && total >= 3 * by_word.len()
        && shapes[0].values.len() >= 2
        && operands.any(|token| as_count(token).is_none_or(|count| count > 4));
    let cost = match *costs.iter().max()? {
        _ if by_word.len() < 2 || total <= by_word.len() => return None,
        most if are_alike => are_queries.then_some(most + VALUE_COST - 1)?,
        most => most + VALUE_COST + 1 + by_word.len() as u32 / 2,
    };
    Some((vec![Item::Kinds(by_word.into_keys().map(Into::into).zip(shapes).collect())], cost))
}

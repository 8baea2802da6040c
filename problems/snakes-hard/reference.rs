//! Snakes and Ladders on a Huge Board: a breadth-first search that lands on each field once.

use std::collections::VecDeque;
use std::io;

/// The fields that the piece has not touched, as a union-find forest whose roots they are.
struct Untouched {
    next: Vec<usize>,
}

impl Untouched {
    /// One extra root past the board ends every search.
    fn new(fields: usize) -> Self {
        Self { next: (0..=fields).collect() }
    }

    /// The first untouched field at or after `field`.
    fn first_from(&mut self, mut field: usize) -> usize {
        while self.next[field] != field {
            self.next[field] = self.next[self.next[field]];
            field = self.next[field];
        }
        field
    }

    /// Marks `field`, and tells whether it was untouched until now.
    fn touch(&mut self, field: usize) -> bool {
        let fresh = self.next[field] == field;
        if fresh {
            self.next[field] = field + 1;
        }
        fresh
    }
}

/// Where a piece that lands on `field` comes to rest, unless it meets a touched field first.
///
/// Such a field is on a cycle, or leads where the search has already been in no more rolls.
/// Either way the move is of no use, so cycles need no detecting.
fn new_resting_field(
    jump_from: &[Option<usize>],
    untouched: &mut Untouched,
    mut field: usize,
) -> Option<usize> {
    while untouched.touch(field) {
        match jump_from[field] {
            Some(to) => field = to,
            None => return Some(field),
        }
    }
    None
}

/// The fewest rolls from the first field to the last, or `None` if there is no route.
///
/// The die shows 1 to `die`, and each jump is `(from, to)`.
pub fn fewest_rolls(fields: usize, die: usize, jumps: &[(usize, usize)]) -> Option<usize> {
    let mut jump_from = vec![None; fields];
    for &(from, to) in jumps {
        jump_from[from] = Some(to);
    }

    let mut untouched = Untouched::new(fields);
    untouched.touch(0);
    let mut queue = VecDeque::from([(0, 0)]);
    while let Some((field, rolls)) = queue.pop_front() {
        if field == fields - 1 {
            return Some(rolls);
        }
        let farthest = (field + die).min(fields - 1);
        let mut landing = untouched.first_from(field + 1);
        while landing <= farthest {
            if let Some(next) = new_resting_field(&jump_from, &mut untouched, landing) {
                queue.push_back((next, rolls + 1));
            }
            landing = untouched.first_from(landing);
        }
    }
    None
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut numbers =
        input.split_ascii_whitespace().map(|token| token.parse::<usize>().expect("every token is a number"));
    let mut read = || numbers.next().expect("the input is complete");

    let (fields, die, count) = (read(), read(), read());
    let jumps: Vec<_> = (0..count).map(|_| (read(), read())).collect();
    match fewest_rolls(fields, die, &jumps) {
        Some(rolls) => println!("{rolls}"),
        None => println!("-1"),
    }
}

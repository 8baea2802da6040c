//! Checks a board. Each argument adds a condition: `small`, `small-die` or `no-tails`.

use std::process::ExitCode;
use std::{env, io};

/// Reads one line of exactly `count` plainly written integers, with single spaces between them.
fn read_line(rest: &mut &str, count: usize) -> Result<Vec<i64>, String> {
    let (line, tail) = rest.split_once('\n').ok_or("a line is missing, or has no line break")?;
    *rest = tail;
    let numbers = line
        .split(' ')
        .map(|token| {
            let plain = token.parse().ok().filter(|number: &i64| number.to_string() == token);
            plain.ok_or_else(|| format!("{token:?} is not a plain integer"))
        })
        .collect::<Result<Vec<_>, _>>()?;
    if numbers.len() != count {
        return Err(format!("a line holds {} numbers instead of {count}", numbers.len()));
    }
    Ok(numbers)
}

fn within(name: &str, number: i64, low: i64, high: i64) -> Result<i64, String> {
    if (low..=high).contains(&number) {
        Ok(number)
    } else {
        Err(format!("{name} is {number}, but must be from {low} to {high}"))
    }
}

/// A field whose chain neither ends nor comes back to it. Quadratic, so for small boards only.
fn find_tail(jump_from: &[Option<usize>]) -> Option<usize> {
    (0..jump_from.len()).find(|&first| {
        let chain = std::iter::successors(jump_from[first], |&at| jump_from[at]);
        chain.take_while(|&at| at != first).nth(jump_from.len()).is_some()
    })
}

fn validate() -> Result<(), String> {
    let (mut most_fields, mut largest_die, mut tails_allowed) = (1_000_000, 1_000_000, true);
    for argument in env::args().skip(1) {
        match argument.as_str() {
            "small" => most_fields = 200,
            "small-die" => largest_die = 6,
            "no-tails" => tails_allowed = false,
            _ => return Err(format!("unknown argument {argument:?}")),
        }
    }

    let input = io::read_to_string(io::stdin()).map_err(|error| error.to_string())?;
    let mut rest = input.as_str();
    let fields = within("n", read_line(&mut rest, 1)?[0], 5, most_fields)?;
    within("k", read_line(&mut rest, 1)?[0], 1, fields.min(largest_die))?;
    let count = within("m", read_line(&mut rest, 1)?[0], 0, fields - 2)?;

    let mut jump_from = vec![None; fields as usize];
    for _ in 0..count {
        let jump = read_line(&mut rest, 2)?;
        let from = within("the start of a jump", jump[0], 1, fields - 2)? as usize;
        let to = within("the end of a jump", jump[1], 0, fields - 1)? as usize;
        if from == to {
            return Err(format!("the jump from field {from} ends where it starts"));
        }
        if jump_from[from].replace(to).is_some() {
            return Err(format!("two jumps start on field {from}"));
        }
    }
    if !rest.is_empty() {
        return Err("there is text after the last jump".into());
    }
    if !tails_allowed {
        if let Some(field) = find_tail(&jump_from) {
            return Err(format!("field {field} leads into a cycle from outside it"));
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    match validate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

//! Checks that the input is one line with n and a hidden number from 1 to n.

use std::io;
use std::process::ExitCode;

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

fn validate() -> Result<(), String> {
    let input = io::read_to_string(io::stdin()).map_err(|error| error.to_string())?;
    let mut rest = input.as_str();
    let line = read_line(&mut rest, 2)?;
    let highest = within("n", line[0], 1, 1_000_000_000)?;
    within("the hidden number", line[1], 1, highest)?;
    if !rest.is_empty() {
        return Err("there is text after the first line".into());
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

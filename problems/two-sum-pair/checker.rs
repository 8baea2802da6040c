//! Accepts any pair that adds up to the target: `checker INPUT OUTPUT ANSWER`, as in testlib.
//!
//! The answer file is held to the same rules as the output, so a mistake in it is reported as
//! the jury's and never costs the contestant.

use std::collections::HashSet;
use std::process::ExitCode;
use std::{env, fs};

const WRONG: u8 = 1;
const BAD_FORMAT: u8 = 2;
const JURY_IS_WRONG: u8 = 3;

/// An exit code and the reason for it.
type Rejection = (u8, String);

fn read(path: &str) -> Result<String, Rejection> {
    let bytes = fs::read(path).map_err(|error| (JURY_IS_WRONG, format!("cannot read {path}: {error}")))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn integer(token: &str) -> Result<i64, Rejection> {
    let plain = token.parse().ok().filter(|number: &i64| number.to_string() == token);
    plain.ok_or_else(|| {
        let start: String = token.chars().take(30).collect();
        (BAD_FORMAT, format!("expected an integer, found {start:?}"))
    })
}

fn has_pair(numbers: &[i64], target: i64) -> bool {
    let mut earlier = HashSet::new();
    numbers.iter().any(|&number| {
        let found = earlier.contains(&(target - number));
        earlier.insert(number);
        found
    })
}

fn check_pair(numbers: &[i64], target: i64, first: i64, second: i64) -> Result<(), Rejection> {
    let number_at = |position: i64| {
        if (1..=numbers.len() as i64).contains(&position) {
            Ok(numbers[position as usize - 1])
        } else {
            Err((WRONG, format!("position {position} is not from 1 to {}", numbers.len())))
        }
    };
    let sum = number_at(first)? + number_at(second)?;
    if first == second {
        return Err((WRONG, format!("position {first} is used twice")));
    }
    if sum != target {
        return Err((WRONG, format!("the numbers at {first} and {second} add up to {sum}, not {target}")));
    }
    Ok(())
}

fn check_output(numbers: &[i64], target: i64, output: &str) -> Result<(), Rejection> {
    // Three tokens are enough to tell that there are too many.
    let tokens = output.split_ascii_whitespace().take(3).map(integer).collect::<Result<Vec<_>, _>>()?;
    match tokens[..] {
        [] => Err((BAD_FORMAT, "the output is empty".into())),
        [-1] if has_pair(numbers, target) => Err((WRONG, "printed -1, but there is a pair".into())),
        [-1] => Ok(()),
        [_] => Err((BAD_FORMAT, "expected two positions or -1, found one number".into())),
        [-1, _] | [_, _, _, ..] => Err((BAD_FORMAT, "there is text after the answer".into())),
        [first, second] => check_pair(numbers, target, first, second),
    }
}

fn check() -> Result<(), Rejection> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [input, output, answer] = &arguments[..] else {
        return Err((JURY_IS_WRONG, "usage: checker INPUT OUTPUT ANSWER".into()));
    };
    let input: Result<Vec<_>, _> = read(input)?.split_ascii_whitespace().map(integer).collect();
    let (target, numbers) = match input.as_deref() {
        Ok([count, target, numbers @ ..]) if *count == numbers.len() as i64 => (*target, numbers),
        _ => return Err((JURY_IS_WRONG, "the input is malformed".into())),
    };
    check_output(numbers, target, &read(answer)?)
        .map_err(|(_, reason)| (JURY_IS_WRONG, format!("the answer file is wrong: {reason}")))?;
    check_output(numbers, target, &read(output)?)
}

fn main() -> ExitCode {
    let (code, message) = check().err().unwrap_or((0, "correct".into()));
    eprintln!("{message}");
    ExitCode::from(code)
}

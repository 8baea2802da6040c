//! Plays the judge: `interactor INPUT ANSWER FEEDBACK_FOLDER`, in the ICPC protocol.
//!
//! A fault of the jury's own, such as a malformed input, is a panic and so neither verdict.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

const ACCEPT: u8 = 42;
const REJECT: u8 = 43;
const MOST_QUESTIONS: u32 = 30;
/// In bytes. Keeps a program that never ends its line from filling the memory.
const LONGEST_LINE: usize = 1000;

/// The next line that is not blank, or `None` at the end of the output.
fn receive() -> Result<Option<String>, String> {
    loop {
        let mut bytes = Vec::new();
        let mut limited = io::stdin().lock().take(LONGEST_LINE as u64 + 1);
        if limited.read_until(b'\n', &mut bytes).expect("the output can be read") == 0 {
            return Ok(None);
        }
        if bytes.len() > LONGEST_LINE {
            return Err(format!("a line is longer than {LONGEST_LINE} bytes"));
        }
        let line = String::from_utf8_lossy(&bytes);
        if !line.trim().is_empty() {
            return Ok(Some(line.trim().to_owned()));
        }
    }
}

fn send(line: &str) {
    let mut out = io::stdout().lock();
    // The program may have exited already. What it printed until then decides the verdict.
    let _ = writeln!(out, "{line}").and_then(|()| out.flush());
}

fn play(highest: i64, hidden: i64) -> Result<String, String> {
    send(&highest.to_string());
    let mut questions = 0;
    loop {
        let line = receive()?.ok_or("the output ended before a final answer `! x`")?;
        let tokens: Vec<_> = line.split_ascii_whitespace().collect();
        let [kind @ ("?" | "!"), number] = tokens[..] else {
            return Err(format!("expected `? x` or `! x`, found {line:?}"));
        };
        let number = (number.parse().ok().filter(|number| (1..=highest).contains(number)))
            .ok_or_else(|| format!("x must be an integer from 1 to {highest}, found {line:?}"))?;

        if kind == "!" {
            if number != hidden {
                return Err(format!("answered {number}, but the hidden number is {hidden}"));
            }
            return match receive()? {
                Some(extra) => Err(format!("found {extra:?} after the final answer")),
                None => Ok(format!("correct, with {questions} of {MOST_QUESTIONS} questions used")),
            };
        }
        questions += 1;
        if questions > MOST_QUESTIONS {
            return Err(format!("asked more than {MOST_QUESTIONS} questions"));
        }
        send(if hidden > number { "yes" } else { "no" });
    }
}

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [input, _answer, feedback] = &arguments[..] else {
        panic!("usage: interactor INPUT ANSWER FEEDBACK_FOLDER");
    };
    let input = fs::read_to_string(input).expect("the input can be read");
    let mut numbers =
        input.split_ascii_whitespace().map(|token| token.parse().expect("every token is a number"));
    let mut read = || numbers.next().expect("the input is complete");

    let (code, message) = match play(read(), read()) {
        Ok(message) => (ACCEPT, message),
        Err(message) => (REJECT, message),
    };
    fs::write(Path::new(feedback).join("judgemessage.txt"), message + "\n")
        .expect("the feedback can be written");
    ExitCode::from(code)
}

//! What the benchmarks share.

use std::process::{Command, Stdio};
use std::time::Instant;

const ROUNDS: usize = 3;

pub fn grade(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grade"));
    command.args(line.split(' ')).env("GRADE_CACHE_DIR", "cache").stdout(Stdio::null());
    command
}

pub fn run(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

/// Each command's median time in seconds, after one round to warm up. The commands take turns, so that a change
/// in the machine's speed touches them alike.
pub fn medians<const N: usize>(mut commands: [&mut Command; N]) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    for round in 0..=ROUNDS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let start = Instant::now();
            run(command);
            times.extend((round > 0).then(|| start.elapsed()));
        }
    }
    times.map(|mut times| {
        times.sort();
        times[ROUNDS / 2].as_secs_f64()
    })
}

//! A word that a program cannot guess, with which a driver signs its report.

use std::hash::{BuildHasher, RandomState};

/// The hasher's keys come from the system's source of randomness.
pub fn random_token() -> String {
    let state = RandomState::new();
    format!("{:016x}{:016x}", state.hash_one(0), state.hash_one(1))
}

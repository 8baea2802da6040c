//! The files at which a program of the hand-in could start.

use super::graph::{Graph, SourceFile};
use crate::files::clutter::is_in_build_folder;
use crate::program::source::is_called_main;
use crate::program::source::names::{folder_of, is_called_test, is_in_test_folder};
use std::collections::BTreeSet;

pub struct Starts {
    /// The files that could start a program and that no other such file uses. A used file is kept too if it
    /// is called `main`, or if it reads the input and its users do not.
    pub candidates: Vec<usize>,
    /// The student's own tests.
    pub tests: BTreeSet<usize>,
}

impl Starts {
    /// The first `sources` units of the graph are the hand-in's sources.
    pub fn of(graph: &Graph, sources: usize) -> Starts {
        let unit = |at: &usize| &graph.units[*at];
        let mut tests: BTreeSet<usize> = (0..sources).filter(|at| is_surely_test(unit(at))).collect();
        let starts = |at: &usize| {
            let is_main_script = !unit(at).language.is_compiled() && is_called_main(&unit(at).name);
            !tests.contains(at) && (unit(at).outline.starts || is_main_script)
        };
        let mut candidates: Vec<usize> = (0..sources).filter(starts).collect();
        narrow(&mut candidates, |at| !is_generated(graph, unit(at)));
        // A beginner's only program may be called `Test`.
        let all = candidates.clone();
        narrow(&mut candidates, |at| !is_likely_test(unit(at)));
        tests.extend(all.into_iter().filter(|at| !candidates.contains(at)));
        let reaches: Vec<_> = candidates.iter().map(|&at| (at, graph.reach(&[at], &tests))).collect();
        let is_helper = |(at, own): &(usize, BTreeSet<usize>)| {
            let mut users =
                reaches.iter().filter(|(other, theirs)| theirs.contains(at) && !own.contains(other));
            // If the used file reads the input and its user does not, the used file may be the real program,
            // and its user only a way to try it out.
            users.any(|(user, _)| {
                unit(user).outline.reads_input()
                    || is_called_main(&unit(user).name)
                    || !unit(at).outline.reads_input()
            })
        };
        let kept = reaches.iter().filter(|reach| !is_helper(reach) || is_called_main(&unit(&reach.0).name));
        Starts { candidates: kept.map(|(at, _)| *at).collect(), tests }
    }
}

/// Keeps the items that fit, or all of them if none fits.
pub fn narrow<T>(items: &mut Vec<T>, fits: impl Fn(&T) -> bool) {
    if items.iter().any(&fits) {
        items.retain(fits);
    }
}

/// Whether a file is in a folder of build output, or in a Python virtual environment.
pub fn is_generated(graph: &Graph, unit: &SourceFile) -> bool {
    let above_bin = folder_of(folder_of(&unit.name).trim_end_matches('/'));
    is_in_build_folder(&unit.name)
        || graph.files.contains_key(&format!("{above_bin}pyvenv.cfg")) && !above_bin.is_empty()
}

fn is_surely_test(SourceFile { name, outline, .. }: &SourceFile) -> bool {
    let only_checks = outline.uses_test_framework || outline.asserts() && !outline.reads_input();
    (is_called_test(name) || is_in_test_folder(name)) && only_checks
        || name.ends_with("_test.go")
        || format!("/{name}").contains("/src/test/")
}

fn is_likely_test(SourceFile { name, outline, references, .. }: &SourceFile) -> bool {
    is_in_test_folder(name)
        || outline.uses_test_framework && !is_called_main(name) && !outline.reads_input()
        || is_called_test(name) && !(references.is_empty() && outline.reads_input())
}

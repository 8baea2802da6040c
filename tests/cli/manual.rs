//! The README's examples do what it says.

use crate::support::*;

/// Each `$` line of a console block is run, and must print the first words that the block shows.
#[test]
fn the_readmes_commands_print_what_it_shows() {
    needs!("python3", "java", "cargo");
    let (place, readme) = (Place::new(), std::fs::read_to_string(repository("README.md")).unwrap());
    std::os::unix::fs::symlink(repository("submissions"), place.path("submissions")).unwrap();
    let folder = std::path::Path::new(GRADE).parent().unwrap().display().to_string();
    let blocks = readme.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples: Vec<&str> = blocks.flat_map(|block| block.split("$ ").skip(1)).collect();
    assert!(examples.len() >= 3);
    for (line, shown) in examples.iter().map(|example| example.split_once('\n').unwrap()) {
        let mut shell = place.command_of("sh", "-c");
        let run =
            Run::of(shell.arg(line).env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap())));
        run.prints(shown.lines().next().unwrap().split("  ").next().unwrap());
    }
}

//! What a teacher's shell commands name: the tools that they start, and the files that they expect.

use crate::error::{Error, Result};
use crate::sandbox::{Command, Tier};
use crate::text::messages::message;
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// In a test's `run`, this stands for the command that starts the built program.
pub const PROGRAM_PLACEHOLDER: &str = "{program}";
/// Words after which the name of a command is still to come.
const PREFIXES: [&str; 14] = [
    "sudo", "exec", "time", "env", "timeout", "nohup", "if", "then", "else", "elif", "while", "do", "!", "{",
];

/// The script's simple commands, each as its words. Quotes and comments are understood, and nothing is expanded.
fn simple_commands(script: &str) -> Vec<Vec<String>> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"(?s)\\\n|#[^\n]*|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\[^\n]|[<>]&|&>|[^\s;&|()`'"\\])+|[;&|(`\n]"#,
        )
        .expect("it is valid")
    });
    let pieces = PIECE.find_iter(script).map(|piece| piece.as_str());
    let pieces = Vec::from_iter(pieces.filter(|piece| !piece.starts_with('#') && *piece != "\\\n"));
    let commands = pieces.split(|piece| [";", "&", "|", "(", "`", "\n"].contains(piece));
    commands.map(|words| words.iter().map(|word| word.to_string()).collect()).collect()
}

/// The script's commands, each as its words from its name on.
pub fn commands_of(script: &str) -> Vec<Vec<String>> {
    let is_prefix = |word: &String| {
        PREFIXES.contains(&&**word)
            || word.contains('=')
            || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
    };
    let named = simple_commands(script)
        .into_iter()
        .map(|words| Vec::from_iter(words.into_iter().skip_while(is_prefix)));
    named.filter(|words| !words.is_empty()).collect()
}

/// Whether each of the script's commands is surely one that it means to start, from the usual `PATH`.
pub fn is_straight(script: &str) -> bool {
    let signs = [
        "||",
        "`",
        "<<",
        "()",
        "((",
        "[[",
        "=(",
        "function ",
        "case ",
        "if ",
        "PATH=",
        "activate",
        "source ",
        "alias ",
    ];
    let mut code = script.lines().filter(|line| !line.trim_start().starts_with('#'));
    !code.any(|line| signs.iter().any(|sign| line.contains(sign)) || line.trim_start().starts_with(". "))
}

/// The commands that the shell would look for on `PATH`, or has built in.
pub fn tools_of(script: &str) -> BTreeSet<String> {
    let is_name = |word: &String| {
        !word.is_empty()
            && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "_+-.".contains(letter))
    };
    commands_of(script).into_iter().map(|mut words| words.remove(0)).filter(is_name).collect()
}

/// The relative paths of files that a text names. Each folder that leads to one, or that follows `cd`, is
/// listed too, with a trailing `/`.
pub fn paths_in(text: &str) -> BTreeSet<String> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(\bcd +)?([^\s'"`;&|()<>{}\[\],=:$\\]+)"#).expect("it is valid"));
    let mut paths = BTreeSet::new();
    for found in PATH.captures_iter(text) {
        let path = found[2].trim_start_matches("./");
        if path.starts_with(['/', '.', '-']) {
            continue;
        }
        if found.get(1).is_some() || path.contains('/') {
            paths.extend(path.split('/').next().map(|top| format!("{top}/")));
        }
        if path.contains('.') && !path.contains('*') {
            paths.insert(path.to_owned());
        }
    }
    paths
}

pub fn machine_lacks(what: &str) -> Error {
    Error::judge(message!("machine-lacks", what = what)).help(message!("install-what-lacks"))
}

/// Whether the run's `PATH` has a command of this name.
pub fn is_on_path(name: &str, command: &Command) -> bool {
    let path = command.env.iter().rfind(|(variable, _)| variable == "PATH").map(|(_, value)| value);
    which::which_in(name, path, "/").is_ok()
}

/// Fails if a run said that it found no tool of a name that the teacher's `script` has. A program can print the
/// same words, so they are believed only of a tool that is really missing.
pub fn ensure_commands_were_found(script: &str, command: &Command, said: &str) -> Result<()> {
    static UNFOUND: LazyLock<Regex> = LazyLock::new(|| {
        let of_shell = r"(?:\d|sh): ([\w+-][\w+.-]*): (?:command )?not found";
        let of_starter = r"(?:make(?:\[\d+\])?:|env:|failed to run command) \W?([\w+-]+)\W?: No such file";
        let of_java_or_node = r#"(?:Cannot run program \\?"|spawn(?:Sync)? )([\w+-]+)(?:\\?"| ENOENT)"#;
        let of_python = r"No such file or directory: b?'([\w+-]+)'";
        Regex::new(&format!("{of_shell}|{of_starter}|{of_java_or_node}|{of_python}")).expect("it is valid")
    });
    // Python says the same of a file that it cannot open.
    let is_started = |name: &str| {
        let call = format!(r#"(run|Popen|call|output)\(\s*\[?\s*f?['"]{}[ '"]"#, regex_lite::escape(name));
        Regex::new(&call).is_ok_and(|call| call.is_match(script))
    };
    let is_named = |name: &str| {
        script
            .split(|letter: char| !letter.is_alphanumeric() && !"_+-./".contains(letter))
            .any(|word| word == name)
    };
    let mut names = UNFOUND.captures_iter(said).filter_map(|found| {
        let of_python = || found.get(4).filter(|name| is_started(name.as_str()));
        Some((1..4).find_map(|at| found.get(at)).or_else(of_python)?.as_str())
    });
    // The hand-in's own program is missing too, when it does not compile.
    let is_built = |name: &str| {
        Regex::new(&format!(r"(?m)-o +{0}(\s|$)|^{0} *:", regex_lite::escape(name)))
            .is_ok_and(|built| built.is_match(script))
    };
    match names.find(|name| is_named(name) && !is_built(name) && !is_on_path(name, command)) {
        Some(name) => Err(machine_lacks(&format!("the command `{name}`"))),
        None => Ok(()),
    }
}

/// The restricted tier closes `/tmp` and ignores `chmod`, so a line cannot start what it has just linked.
pub fn ensure_tier_was_no_obstacle(tier: Tier, said: &str) -> Result<()> {
    if tier == Tier::Restricted && said.contains("Permission denied") {
        return Err(Error::judge("the test's command was denied a file, and may need the full sandbox")
            .help(Tier::Full.how_to_get()));
    }
    Ok(())
}

#[test]
fn only_words_in_a_commands_place_are_tools() {
    let script = "# uses; docker\nCC=gcc sudo -H make all 2>&1 && timeout 5s ./a.out | python3 -c 'a; b' \\\n more\necho \"x | y\" $(date)";
    assert_eq!(Vec::from_iter(tools_of(script)), ["date", "echo", "make", "python3"]);
    assert!(is_straight(script) && !is_straight("python3 a.py || python a.py"));
}

#[test]
fn files_and_their_top_folders_are_named() {
    let paths = paths_in("cd lab && javac src/*.java && python3 ./calc.py <data/1.txt -o /tmp/x.y");
    assert_eq!(Vec::from_iter(paths), ["calc.py", "data/", "data/1.txt", "lab/", "src/"]);
}

#[test]
fn a_program_that_the_script_builds_is_no_missing_tool() {
    let command = Command::new(crate::sandbox::Role::Grader, Vec::new(), super::toolchain::COMPILE_LIMITS);
    let is_missing = |script| ensure_commands_were_found(script, &command, "sh: 1: calc: not found").is_err();
    assert!(is_missing("calc < 1.in") && !is_missing("gcc a.c -o calc\ncalc < 1.in"));
}

//! The GitHub action's scripts, against a folder that stands in for a release, and the pre-commit hook.

use crate::support::*;
use crate::verifying::{commit, committed_problems, git};

const RELEASE: &str = "server/them/grade/releases/download";
const COMMIT: &str = "0123456789012345678901234567890123456789";

/// The release's binary and the one that the stand-in for cargo builds each say which they are.
fn with_release() -> Place {
    let (place, release) = (Place::new(), format!("{RELEASE}/v{}", env!("CARGO_PKG_VERSION")));
    place.write("grade-linux-x86_64/bin/grade", "#!/bin/sh\necho released\n");
    place.write(&format!("{release}/COMMIT"), format!("{COMMIT}\n"));
    let pack = format!(
        "-c 'tar -czf {release}/grade-linux-x86_64.tar.gz grade-linux-x86_64 && cd {release} && sha256sum *.gz > SHA256SUMS'"
    );
    Run::of(&mut place.command_of("sh", &pack)).exits(0);
    place.write(
        "tools/cargo",
        "#!/bin/sh\necho compiling\nwhile [ $1 != --root ]; do shift; done\nmkdir -p $2/bin\n\
         printf '#!/bin/sh\\necho home-made\\n' > $2/bin/grade\nchmod +x $2/bin/grade\n",
    );
    place
}

fn with_tools(place: &Place, program: impl AsRef<std::ffi::OsStr>, line: &str) -> std::process::Command {
    let mut command = place.command_of(program, line);
    command.env("PATH", format!("{}:{}", place.path("tools").display(), std::env::var("PATH").unwrap()));
    command
}

fn install(place: &Place, reference: &str) -> Run {
    let mut command = with_tools(place, repository(".github/action/install"), "");
    command.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("ACTION_REPOSITORY", "them/grade")]);
    command.envs(["RUNNER_TEMP", "GITHUB_PATH", "GITHUB_ENV"].map(|name| (name, place.path(name))));
    command.env("GITHUB_SERVER_URL", format!("file://{}", place.path("server").display()));
    Run::of(command.env("ACTION_REF", reference))
}

#[test]
fn the_action_takes_a_sound_release_and_else_builds_once() {
    if !has_command("curl") || !has_command("sha256sum") {
        return skip("curl or sha256sum");
    }
    let (place, tag) = (with_release(), format!("v{}", env!("CARGO_PKG_VERSION")));
    for reference in [&*tag, COMMIT] {
        assert_eq!(install(&place, reference).exits(0).stdout, "released\n");
    }
    let folder = place.read("GITHUB_PATH").lines().next().unwrap().to_owned();
    Run::of(&mut place.command_of(format!("{folder}/grade"), "")).prints("released");

    install(&place, "main").exits(0).prints("cannot download").prints("compiling").prints("home-made");
    let other_commit = install(&place, &COMMIT.replace('0', "f"));
    other_commit.exits(0).prints("is not the commit of the release").prints("home-made");
    assert!(!other_commit.stdout.contains("compiling"), "the build is kept");

    let sums = format!("{RELEASE}/{tag}/SHA256SUMS");
    for damaged in [format!("0{}", place.read(&sums)), String::new()] {
        place.write(&sums, damaged);
        install(&place, &tag).exits(0).prints("does not match its checksum").prints("home-made");
    }
}

fn with_a_broken_problem() -> Place {
    let place = committed_problems();
    place.write(".git/info/exclude", "tools\nclone\n");
    place.write("tools/grade", format!("#!/bin/sh\nexec '{GRADE}' \"$@\"\n"));
    commit(place.write("problems/a/tests/secret/1.out", "4\n"));
    place
}

#[test]
fn the_action_fetches_what_it_compares_with_and_takes_inputs_as_text() {
    let place = with_a_broken_problem();
    let before = git(&place, "rev-parse HEAD");
    commit(place.append("problems/c/problem.toml", "\n"));
    git(&place, &format!("clone --quiet --depth 1 'file://{}' clone", place.path("").display()));
    let verify = |problems: &str, changed: &str, args: &str| {
        let mut command = with_tools(&place, repository(".github/action/verify"), "");
        command.current_dir(place.path("clone"));
        Run::of(command.envs([("PROBLEMS", problems), ("CHANGED", changed), ("ARGS", args)]))
    };
    verify("", &before, "").exits(0).prints("1 of 1 problem verified");
    verify("", &"0".repeat(40), "").exits(1).prints("every problem is checked").prints("2 of 3 problems");
    verify("problems/b\nproblems/c\n", "", "--junit $(id)").exits(0).prints("2 of 2 problems");
    assert!(place.read("clone/$(id)").contains("<testsuite"));
}

#[test]
fn the_hook_checks_what_is_staged_or_else_everything() {
    let hooks = std::fs::read_to_string(repository(".pre-commit-hooks.yaml")).unwrap();
    let hooks: serde_json::Value = serde_saphyr::from_str(&hooks).unwrap();
    let (place, entry) = (with_a_broken_problem(), hooks[0]["entry"].as_str().unwrap());
    Run::of(&mut with_tools(&place, "env", entry)).exits(1).prints("2 of 3 problems");
    git(place.append("problems/c/problem.toml", "\n"), "add --all");
    place.write("problems/draft/problem.toml", "not yet");
    Run::of(&mut with_tools(&place, "env", entry)).exits(0).prints("1 of 1 problem");
    place.grade("verify problems/misspelt --staged").exits(2);
    place.append("problems/c/problem.toml", "\n");
    place.grade("verify --staged").exits(1).prints("problem.toml is not staged as it is on disk");
    git(&place, "add problems/c");
    place.test("problems/c/tests/secret/2", "1 1\n", "2\n");
    Run::of(&mut with_tools(&place, "env", entry))
        .exits(1)
        .prints("secret/2.in is part of the problem, and not");
}

//! Wraps a problem's validators, checker and interactor in scripts that speak the ICPC protocol.

use crate::author::draft::Draft;
use crate::check::{ANSWER, INPUT, OUTPUT, Protocol};
use crate::error::{Context, Result};
use crate::judge::{Judge, PreparedProblem};
use crate::problem::{CheckerSpec, folder};
use crate::program::SourceSpec;
use sha2::{Digest, Sha256};

const PREAMBLE: &str = "#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\n";

/// Puts a program's sources in `folder/part`. Returns the shell lines that build the program, and the
/// command that starts it.
fn add_part(
    judge: &Judge,
    prepared: &PreparedProblem,
    draft: &Draft,
    folder: &str,
    part: &str,
    spec: &SourceSpec,
) -> Result<(String, String)> {
    let (source, name) = (judge.load(spec)?, folder::file_name(&spec.path));
    let commands = judge
        .build_problem_program(&prepared.problem.spec, spec, &name)?
        .shell_commands(&source, &format!("$here/{part}"))?;
    source
        .files
        .iter()
        .try_for_each(|(name, bytes)| draft.write(&format!("{folder}/{part}/{name}"), bytes))?;
    let build =
        commands.0.map(|compile| format!("cd \"$here/{part}\" && mkdir -p out && {compile} || exit 1\n"));
    Ok((build.unwrap_or_default(), commands.1))
}

fn write_scripts(draft: &Draft, folder: &str, build: &str, run: &str) -> Result<()> {
    draft.write(&format!("{folder}/build"), format!("{PREAMBLE}{build}"))?;
    draft.write(&format!("{folder}/run"), format!("{PREAMBLE}{run}"))
}

pub fn write_input_validators(
    judge: &Judge,
    prepared: &PreparedProblem,
    draft: &Draft,
    notes: &mut Vec<String>,
) -> Result<()> {
    for validator in &prepared.problem.authoring.validators {
        let folder = format!("input_validators/{}", folder::stem(&validator.source.path));
        if ["ctd", "viva"].contains(&&*folder::extension(&validator.source.path)) {
            draft.copy_program(&folder, &validator.source)?;
            continue;
        }
        let (build, start) = add_part(judge, prepared, draft, &folder, "validator", &validator.source)?;
        let valid = Vec::from_iter(validator.valid_statuses.iter().map(i32::to_string)).join("|");
        write_scripts(
            draft,
            &folder,
            &build,
            &format!("{start} \"$@\"\ncase $? in {valid}) exit 42 ;; esac\nexit 43\n"),
        )?;
    }
    if prepared.problem.authoring.validators.is_empty() || prepared.problem.authoring.input.is_some() {
        notes.push(
            "no validator program covers the whole input, so the package accepts only these very inputs"
                .into(),
        );
        let mut listed = String::new();
        for case in &prepared.cases {
            let bytes = case.input().read(u64::MAX).or_judge("read a test")?;
            listed += &format!(
                "    \"{}\",\n",
                String::from_iter(Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")))
            );
        }
        draft.write(
            "input_validators/known_inputs.py",
            include_str!("known_inputs.py.in").replace("{digests}\n", &listed),
        )?;
    }
    Ok(())
}

/// Writes an output validator if the problem needs one, and returns whether it does.
pub fn write_output_validator(
    judge: &Judge,
    prepared: &PreparedProblem,
    draft: &Draft,
    folder: &str,
) -> Result<bool> {
    let problem = &prepared.problem;
    let checker_specs = problem
        .spec
        .kind
        .interactor()
        .into_iter()
        .map(|checker| (checker, true))
        .chain(problem.spec.checkers.iter().map(|checker| (checker, false)));
    let (mut build, mut run) =
        (String::new(), String::from("input=$1 answer=$2 feedback=$3 output=$3/output\nshift 3\n"));
    if problem.spec.kind.interactor().is_none() {
        run += "cat > \"$output\"\n";
    }
    for (at, (checker, is_interactor)) in checker_specs.enumerate() {
        let part = if is_interactor { "interactor".into() } else { format!("checker{at}") };
        let (lines, start) = add_part(judge, prepared, draft, folder, &part, &checker.source)?;
        (build, run) =
            (build + &lines, run + &ruling_lines(&start, checker, is_interactor, problem.spec.is_scored));
    }
    if problem.spec.kind.interactor().is_some() || !problem.spec.checkers.is_empty() {
        return write_scripts(draft, folder, &build, &(run + "exit 42\n")).map(|()| true);
    } else if problem.spec.tests.iter().any(|test| test.comparison.any_order) {
        return draft
            .write(&format!("{folder}/any_order.py"), include_str!("any_order.py.in"))
            .map(|()| true);
    }
    Ok(false)
}

/// Shell lines that run a checker or interactor. The script goes on if the program accepts, exits with 43 if
/// it rejects, and fails in any other case.
fn ruling_lines(start: &str, checker: &CheckerSpec, is_interactor: bool, is_scored: bool) -> String {
    let variable = |name: &&str| match *name {
        INPUT | ANSWER | OUTPUT => format!("\"${name}\""),
        _ => "\"$feedback\"".into(),
    };
    let named = checker.protocol.arguments().iter().map(variable);
    let args = named
        .chain(checker.args.iter().flat_map(|arg| shlex::try_quote(arg)).map(Into::into))
        .collect::<Vec<_>>();
    let call = match is_interactor && checker.protocol == Protocol::Testlib {
        // Polygon's `--testset` and `--group` are for the checker alone, so the interactor does not get them.
        true => format!("(case $1 in --testset) set -- ;; esac; {start} {} \"$@\")", args.join(" ")),
        false => format!("{start} {} \"$@\"", args.join(" ")),
    };
    let message = "\"$feedback/judgemessage.txt\"";
    // The script cannot pass on partial credit. So partial credit is a judge error in a scored problem, and a
    // wrong answer in any other.
    let partial = if is_scored { 1 } else { 43 };
    match checker.protocol {
        Protocol::Icpc => {
            let stdin = if is_interactor { "" } else { " < \"$output\"" };
            format!("{call}{stdin}\nstatus=$?\n[ $status = 42 ] || exit $status\n")
        }
        Protocol::Testlib => format!(
            "{call} 2> {message}\nstatus=$?\ngrep -q '^partially correct' {message} && exit {partial}\n\
             case $status in 0) ;; 1|2|4|8) exit 43 ;; *) exit 1 ;; esac\n"
        ),
        Protocol::Baekjoon => {
            format!("{call} > {message} 2>&1\ncase $? in 0) ;; 1|2|134) exit 43 ;; *) exit 1 ;; esac\n")
        }
        Protocol::Cms => format!(
            "share=$({call} 2> {message}) || exit 1\n\
             echo \"$share\" | awk 'NR == 1 {{ exit $1 >= 1 ? 0 : $1 == 0 ? 43 : {partial} }}' || exit $?\n"
        ),
    }
}

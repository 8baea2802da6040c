//! `[checker]` and `[interactor]`: how an output is judged.

use super::ManifestFile;
use super::manifest::{CheckerTable, Compare, Manifest};
use crate::check::{Comparison, Focus, Prompts, Protocol, Spacing};
use crate::error::{Error, Result};
use crate::problem::{CheckerSpec, Kind, Problem};
use toml::Spanned;

pub fn add_checkers(problem: &mut Problem, manifest: &Manifest, manifest_file: &ManifestFile) -> Result<()> {
    let checker_spec = |program: &Spanned<String>,
                        protocol: Option<Protocol>,
                        args: &Option<Vec<String>>,
                        language: &Option<String>| {
        let mut source = manifest_file.program(manifest_file.folder, program.get_ref(), program)?;
        source.language = language.clone().or(source.language);
        Ok::<_, Error>(CheckerSpec {
            source,
            protocol: protocol.unwrap_or_default(),
            args: args.clone().unwrap_or_default(),
        })
    };
    if let Some(table) = &manifest.checker {
        let checker = table.get_ref();
        if checker.ignore_prompts == Some(true) {
            if manifest.interactor.is_some() || manifest.files.is_some() || manifest.function.is_some() {
                return Err(manifest_file.blame(
                    table,
                    "`ignore_prompts` is for programs that read standard input and print their answers",
                ));
            }
            problem.spec.kind = Kind::Prompted(Prompts::default());
        }
        match &checker.program {
            Some(program) if comparison(table, manifest_file)? != Comparison::default() => {
                return Err(
                    manifest_file.blame(program, "a checker is a program or a built-in comparison, not both")
                );
            }
            Some(program) => problem.spec.checkers.push(checker_spec(
                program,
                checker.protocol,
                &checker.args,
                &checker.language,
            )?),
            None if checker.protocol.is_some() || checker.args.is_some() => {
                return Err(manifest_file.blame(table, "`protocol` and `args` need a `program`"));
            }
            None => {}
        }
    }
    if let Some(table) = &manifest.interactor {
        let interactor = table.get_ref();
        let interactor =
            checker_spec(&interactor.program, interactor.protocol, &interactor.args, &interactor.language)?;
        match interactor.protocol {
            Protocol::Icpc if !problem.spec.checkers.is_empty() => {
                return Err(manifest_file
                    .blame(table, "an `icpc` interactor decides alone")
                    .help("remove the checker"));
            }
            Protocol::Icpc | Protocol::Testlib => problem.spec.kind = Kind::Interactive(interactor),
            _ => return Err(manifest_file.blame(table, "an interactor's protocol is `testlib` or `icpc`")),
        }
    }
    Ok(())
}

pub fn comparison(table: &Spanned<CheckerTable>, manifest_file: &ManifestFile) -> Result<Comparison> {
    let checker = table.get_ref();
    let (spacing, mut focus) = match checker.compare.unwrap_or(Compare::Default) {
        Compare::Default => (Spacing::Default, None),
        Compare::Lines => (Spacing::Lines, None),
        Compare::Exact => (Spacing::Exact, None),
        Compare::Tokens => (Spacing::Tokens, None),
        Compare::Numbers => (Spacing::Tokens, Some(Focus::Numbers)),
        Compare::Words => (Spacing::Tokens, Some(Focus::Words)),
    };
    if let Some(pattern) = &checker.extract {
        if checker.compare.is_some() || checker.any_order == Some(true) {
            return Err(
                manifest_file.blame(pattern, "`extract` cannot be combined with `compare` or `any_order`")
            );
        }
        regex_lite::Regex::new(pattern.get_ref()).map_err(|cause| {
            manifest_file
                .blame(pattern, format!("this is no regular expression: {cause}"))
                .help("put it in single quotes, which keep each backslash")
        })?;
        focus = Some(Focus::Pattern(pattern.get_ref().clone()));
    }
    let comparison = Comparison {
        spacing,
        focus,
        ignore_case: checker.ignore_case.unwrap_or(false),
        any_order: checker.any_order.unwrap_or(false),
        absolute_tolerance: checker.absolute_tolerance.map(|tolerance| tolerance.0),
        relative_tolerance: checker.relative_tolerance.map(|tolerance| tolerance.0),
        other_answers: Default::default(),
        bad_spacing_is_wrong: false,
    };
    if comparison.any_order && (comparison.has_tolerance() || checker.compare.is_some()) {
        let message = "`any_order` cannot be combined with `compare` or a tolerance";
        return Err(manifest_file.blame(table, message).help("use a checker program for that"));
    }
    Ok(comparison)
}

//! Example submissions, and what their folders, `submissions.yaml` and DOMjudge's tags expect.

use crate::check::Verdict::{self, *};
use crate::error::{Error, Result};
use crate::files::UserFiles;
use crate::problem::example::{Example, Expectation, TimeBound, VerdictRule};
use crate::problem::yaml::Yaml;
use crate::problem::{Format, Problem, folder};
use globset::GlobBuilder;
use std::collections::BTreeSet;
use std::path::Path;

/// A package's names for a verdict, and the verdicts of ours that they stand for. The ICPC formats have only
/// four verdicts, so one of theirs may cover several of ours. The last three rows are DOMjudge's.
const CLASSES: [(&str, &[Verdict]); 7] = [
    ("AC ACCEPTED CORRECT", &[Accepted]),
    ("WA WRONG_ANSWER NO_OUTPUT", &[WrongAnswer, PresentationError, OutputLimit]),
    ("TLE TIME_LIMIT_EXCEEDED TIMELIMIT", &[TimeLimit]),
    ("RTE RUN_TIME_ERROR RUN_ERROR", &[RuntimeError, MemoryLimit, OutputLimit]),
    ("OUTPUT_LIMIT", &[OutputLimit]),
    ("MEMORY_LIMIT", &[MemoryLimit]),
    ("COMPILER_ERROR", &[CompileError]),
];
/// Each row has a folder of `submissions/`, the verdicts that it permits in a legacy package, those that it
/// permits in 2025-09, and those of which it requires one.
const FOLDERS: [(&str, &str, &str, &str); 7] = [
    ("accepted", "AC", "AC", ""),
    ("partially_accepted", "", "", ""),
    ("wrong_answer", "AC WA", "AC WA", "WA"),
    ("time_limit_exceeded", "AC WA TLE", "AC TLE", "TLE"),
    ("run_time_error", "", "AC RTE", "RTE"),
    ("rejected", "", "", "WA TLE RTE"),
    ("brute_force", "AC TLE RTE", "AC TLE RTE", "TLE RTE"),
];
const OWN_KEYS: &str =
    "permitted required score message use_for_time_limit language entrypoint authors model_solution";

/// Our verdicts for a package's verdict names. The error is the first name that is not a verdict.
fn verdicts<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Vec<Verdict>, String> {
    let mut all = BTreeSet::new();
    for name in names.into_iter().map(|name| name.to_uppercase().replace('-', "_")) {
        all.extend(CLASSES.iter().find(|class| class.0.split(' ').any(|known| known == name)).ok_or(name)?.1);
    }
    Ok(all.into_iter().collect())
}

pub fn add(problem: &mut Problem, package: &Path, user_files: &UserFiles) -> Result<()> {
    let root = package.join("submissions");
    let settings = Yaml::read(&root.join("submissions.yaml"), &Default::default(), user_files)?;
    let mut verdict_folders = folder::programs(&root)?;
    verdict_folders.sort_by_key(|verdict_folder| {
        FOLDERS.iter().position(|known| verdict_folder.ends_with(known.0)).unwrap_or(usize::MAX)
    });
    for verdict_folder in verdict_folders {
        for path in if verdict_folder.is_dir() {
            folder::programs(&verdict_folder)?
        } else {
            vec![verdict_folder.clone()]
        } {
            let name = path.strip_prefix(&root).unwrap_or(&path).to_string_lossy().into_owned();
            let mut source = super::program(problem, &path, &verdict_folder)?;
            source.language.take_if(|id| id == "scripts");
            let mut example = Example {
                name: format!("submissions/{name}"),
                // The format's own tools run Python under PyPy, so a solution may be too slow without PyPy.
                fallbacks: match &*folder::extension(&path) {
                    _ if source.language.is_some() => &[],
                    "py" if problem.metadata.format == Format::IcpcLegacy => &["python2", "pypy3"],
                    "py" | "py3" => &["pypy3"],
                    _ => &[],
                },
                source,
                is_reference: false,
                expected: by_folder(&folder::file_name(&verdict_folder), problem),
            };
            if !FOLDERS[..5].iter().any(|known| verdict_folder.ends_with(known.0) && known.0 != FOLDERS[1].0)
            {
                apply_tags(&mut example)?;
            }
            for (pattern, entry) in settings.entries() {
                if matches(&pattern, &name, &entry)? {
                    apply_entry(&mut example, &entry, verdict_folder.ends_with(&pattern), problem)?;
                }
            }
            let expected = &example.expected;
            match expected.rules.iter().all(|rule| rule.only_bounds_time())
                && expected.verdicts.is_empty()
                && !expected.is_partial
            {
                true => problem
                    .authoring
                    .notes
                    .push(format!("{} is not run: nothing says what it should get", example.name)),
                false => problem.authoring.examples.push(example),
            }
        }
    }
    Ok(())
}

fn by_folder(name: &str, problem: &Problem) -> Expectation {
    let Some(&(_, legacy, modern, required)) = FOLDERS.iter().find(|known| known.0 == name) else {
        return Expectation::default();
    };
    let set = |names: &str| verdicts(names.split_whitespace()).unwrap_or_default();
    let is_legacy = problem.metadata.format == Format::IcpcLegacy;
    let rule = VerdictRule {
        permitted: set(if is_legacy { legacy } else { modern }),
        required: set(required),
        ..VerdictRule::default()
    };
    match name {
        "partially_accepted" => Expectation::partial(),
        // The legacy specification restricts the verdict of every test, while problemtools looks only at the
        // overall verdict. Meeting either is enough.
        _ if is_legacy && !required.is_empty() => {
            Expectation { rules: vec![rule], is_lenient: true, ..Expectation::verdict(&set(required)) }
        }
        _ => Expectation { rules: vec![rule], ..Expectation::default() },
    }
}

/// Takes the expectation from DOMjudge's tags `@EXPECTED_RESULTS@` and `@EXPECTED_SCORE@` in the source.
fn apply_tags(example: &mut Example) -> Result<()> {
    let path = &example.source.path;
    let files = folder::files(path)?.into_iter().map(|(_, file)| file).chain([path.clone()]);
    let text: String = files
        .map(|file| String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).to_uppercase())
        .collect();
    let after =
        |tag: &str| Some(text.split_once(tag)?.1.lines().next()?.trim().trim_end_matches(['*', '/', ' ']));
    if let Some(list) = after("@EXPECTED_RESULTS@:") {
        let listed = verdicts(list.split(',').map(str::trim)).map_err(|name| {
            Error::input(format!("{}: @EXPECTED_RESULTS@ has the unknown verdict `{name}`", path.display()))
        })?;
        let rule = VerdictRule { permitted: [&listed[..], &[Accepted]].concat(), ..VerdictRule::default() };
        example.expected = Expectation { rules: vec![rule], ..Expectation::verdict(&listed) };
    }
    let score = after("@EXPECTED_SCORE@:").and_then(|number| number.parse().ok()).map(|score| (score, score));
    example.expected.rules.extend(score.map(|_| VerdictRule { score, ..VerdictRule::default() }));
    Ok(())
}

/// Whether a glob matches a name, or a folder above it.
fn matches(pattern: &str, name: &str, entry: &Yaml) -> Result<bool> {
    let glob =
        GlobBuilder::new(pattern).literal_separator(true).build().map_err(|cause| entry.blame(cause))?;
    let glob = glob.compile_matcher();
    Ok(Path::new(name).ancestors().any(|path| !path.as_os_str().is_empty() && glob.is_match(path)))
}

fn apply_entry(example: &mut Example, entry: &Yaml, names_its_folder: bool, problem: &Problem) -> Result<()> {
    let (source, expected) = (&mut example.source, &mut example.expected);
    source.language = entry.get("language").text().or(source.language.take());
    source.entry = entry.get("entrypoint").text().or(source.entry.take());
    let base = if names_its_folder && !expected.rules.is_empty() {
        expected.rules.remove(0)
    } else {
        VerdictRule::default()
    };
    let mut rules = vec![rule(entry, base)?];
    for (pattern, nested) in
        entry.entries().iter().filter(|(key, _)| !OWN_KEYS.split(' ').any(|own| own == key))
    {
        let glob =
            GlobBuilder::new(pattern).literal_separator(true).build().map_err(|cause| nested.blame(cause))?;
        let names = problem.spec.tests.iter().flat_map(|test| Path::new(&test.name).ancestors());
        let scopes: BTreeSet<&Path> = names.filter(|name| *name != Path::new("")).collect();
        let (glob, before) = (glob.compile_matcher(), rules.len());
        for scope in scopes.into_iter().filter(|scope| glob.is_match(scope)) {
            rules.push(rule(
                nested,
                VerdictRule { scope: Some(scope.display().to_string()), ..VerdictRule::default() },
            )?);
        }
        if rules.len() == before {
            return Err(nested.blame("this key is no known setting, and matches no group or test"));
        }
    }
    expected
        .rules
        .extend(rules.into_iter().filter(|rule| !rule.only_bounds_time() || rule.time_bound.is_some()));
    Ok(())
}

fn rule(entry: &Yaml, base: VerdictRule) -> Result<VerdictRule> {
    let set = |key: Yaml, inherited: Vec<Verdict>| match key.is_set() {
        true => verdicts(key.words()?.iter().map(|word| &**word))
            .map_err(|name| key.blame(format!("`{name}` is no verdict"))),
        false => Ok(inherited),
    };
    Ok(VerdictRule {
        scope: base.scope,
        permitted: set(entry.get("permitted"), base.permitted)?,
        required: set(entry.get("required"), base.required)?,
        score: entry.get("score").range()?,
        message: entry.get("message").text(),
        time_bound: match entry.get("use_for_time_limit").text().as_deref() {
            None | Some("true" | "yes") => None,
            Some("false" | "no") => Some(TimeBound::Neither),
            Some("lower") => Some(TimeBound::Lower),
            Some("upper") => Some(TimeBound::Upper),
            Some(_) => {
                return Err(entry
                    .get("use_for_time_limit")
                    .blame("expected false, true, `lower` or `upper`"));
            }
        },
    })
}

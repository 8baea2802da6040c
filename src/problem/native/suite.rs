//! The tests of our layout: those on disk, those to generate, and their groups.

use super::checker::comparison;
use super::manifest::{self, DrawnSize, Generate, GroupScoring, Manifest};
use super::{MANIFEST, ManifestFile, NOT_TESTS, SAMPLE, test_settings, unused_tests_warning};
use crate::error::{Error, Result};
use crate::files::{Digest, config};
use crate::input::{DeclaredFunction, Style};
use crate::problem::group::{Aggregate, Group};
use crate::problem::test::{InputRecipe, Scoring, Test};
use crate::problem::{Problem, TestOrigin, folder, pairs};
use crate::text::suggest;
use std::collections::BTreeMap;
use std::sync::Arc;

const MAX_TESTS: usize = 100_000;

pub fn add(problem: &mut Problem, manifest: &Manifest, manifest_file: &ManifestFile) -> Result<()> {
    let root =
        ["tests", "test"].map(|name| manifest_file.folder.join(name)).into_iter().find(|path| path.is_dir());
    let has_recipes = manifest.generate.is_some();
    let mut found = match &root {
        Some(root) => pairs::find(root, &[])?,
        None if has_recipes => pairs::FoundTests::default(),
        None => pairs::find(manifest_file.folder, &NOT_TESTS[..2])?,
    };
    if root.is_some() || has_recipes {
        let judged = root.as_deref().map(folder::file_name).unwrap_or_default();
        found
            .unused
            .extend(pairs::paired_files(manifest_file.folder, &[&NOT_TESTS[..], &[&judged]].concat()));
    }
    // An input that has no answer, and nothing to make one, stops judging if it is named `*.in`, `input*` or
    // a number. With any other name it is taken for a stray file, and only causes a warning.
    let is_stray = |test: &mut Test| {
        let stem = folder::stem(&test.origin.input).to_lowercase();
        let is_required = folder::extension(&test.origin.input) == "in"
            || stem.starts_with("input")
            || stem.parse::<u64>().is_ok();
        !test.origin.answer.exists()
            && !is_required
            && problem.authoring.examples.is_empty()
            && problem.spec.kind.interactor().is_none()
    };
    found.unused.extend(found.tests.extract_if(.., is_stray).map(|test| test.origin.input));
    problem.authoring.warnings.extend(unused_tests_warning(&found.unused));
    let mut by_name: BTreeMap<String, Test> =
        found.tests.into_iter().map(|test| (test.name.clone(), test)).collect();
    for entry in manifest.generate.iter().flatten() {
        add_generated(&mut by_name, entry, manifest_file)?;
    }
    test_settings::add_inline_tests(&mut by_name, manifest, manifest_file)?;
    let groups = manifest.groups.as_deref().unwrap_or_default();
    let mut tests: Vec<Test> = by_name.into_values().collect();
    let rank = |test: &Test| (!test.is_sample, group_of(test, groups).unwrap_or(usize::MAX));
    tests.sort_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| natord::compare(&a.name, &b.name)));
    let usual = manifest
        .checker
        .as_ref()
        .map(|table| comparison(table, manifest_file))
        .transpose()?
        .unwrap_or_default();
    let inputs = Vec::from_iter(tests.iter().map(|test| test.origin.input.clone()));
    let signature = problem.spec.kind.signature().cloned();
    let examples = || {
        let arguments = |path| {
            signature
                .as_ref()?
                .arguments(config::read_document(path, manifest_file.user_files).ok()?.as_bytes())
                .ok()
        };
        inputs.iter().map(|path| &**path).filter_map(arguments).collect()
    };
    let function = signature.as_ref().map(|signature| DeclaredFunction { signature, examples: &examples });
    let declare =
        |tighter: Option<&[toml::Spanned<String>]>| match (&manifest.input, tighter.and_then(<[_]>::first)) {
            (Some(input), _) => input
                .declare(tighter.unwrap_or_default(), function, &manifest_file.path, &manifest_file.text)
                .map(|declaration| Some(Arc::new(declaration))),
            (None, Some(rule)) => {
                Err(manifest_file.blame(rule, "a group's rules need an [input] declaration"))
            }
            (None, None) => Ok(None),
        };
    problem.authoring.input = declare(None)?;
    let declarations: Vec<_> =
        groups.iter().map(|group| declare(group.rules.as_deref())).collect::<Result<_>>()?;
    for test in &mut tests {
        test.origin.declaration =
            group_of(test, groups).map_or(&problem.authoring.input, |at| &declarations[at]).clone();
        (test.comparison, test.points) = (usual.clone(), 1.0);
        if test.origin.answer.as_os_str().is_empty() {
            test.origin.answer = test.origin.input.with_extension("out");
        }
        let args = group_of(test, groups).and_then(|at| groups[at].validator_args.clone());
        test.origin.validator_args.extend(args.map(|args| (String::new(), args)));
    }
    test_settings::apply(&mut tests, problem, manifest, manifest_file)?;
    problem.spec.is_scored = groups.iter().any(|group| {
        group.points.is_some()
            || matches!(group.scoring, Some(GroupScoring::CheckerSum | GroupScoring::CheckerMin))
    });
    let has_secret = tests.iter().any(|test| !test.is_sample);
    let is_counted = |test: &Test| !test.is_sample || !has_secret;
    let has_weights = tests.iter().any(|test| test.points != 1.0 && is_counted(test));
    let is_ignored = |test: &&Test| {
        let is_summed = |at: usize| groups[at].scoring == Some(GroupScoring::Sum);
        test.points != 1.0
            && if problem.spec.is_scored {
                !group_of(test, groups).is_some_and(is_summed)
            } else {
                !is_counted(test)
            }
    };
    if let Some(test) = tests.iter().find(is_ignored) {
        let warning = format!(
            "the `weight` of {} changes nothing: it is a sample, or its group lacks scoring = \"sum\"",
            test.name
        );
        problem.authoring.warnings.push(warning.into());
    }
    let grouped = arrange(&mut tests, groups, problem.spec.is_scored, manifest_file)?;
    problem.spec.root = match (problem.spec.is_scored, has_weights) {
        (true, _) => grouped,
        (false, true) => by_weight(&mut tests),
        (false, false) => Group::of_tests("", 0..tests.len()),
    };
    problem.spec.is_scored |= has_weights;
    problem.spec.tests = tests;
    Ok(())
}

/// Gives the problem these unit tests. With no groups, the secret tests share the points by their weights.
pub fn add_unit_tests(
    problem: &mut Problem,
    mut tests: Vec<Test>,
    manifest: &Manifest,
    manifest_file: &ManifestFile,
) -> Result<()> {
    let Some(setup) = problem.spec.kind.unit_tests() else { return Ok(()) };
    let groups = manifest.groups.as_deref().unwrap_or_default();
    if tests.is_empty() {
        let (folder, framework) = (manifest_file.folder.join("tests"), setup.framework);
        return Err(Error::input(format!("{} holds no {framework} tests", folder.display()))
            .help("put the test files in tests/sample and tests/secret, and check `framework`"));
    }
    tests.sort_by_key(|test| (!test.is_sample, group_of(test, groups).unwrap_or(usize::MAX)));
    // Where decorators give weights, a test with none earns nothing, as on Gradescope.
    let usual_weight = if tests.iter().any(|test| test.stated_weight() > Some(0.0)) { 0.0 } else { 1.0 };
    for test in &mut tests {
        test.points = test.stated_weight().unwrap_or(usual_weight);
    }
    if problem.spec.tests_are_listed {
        test_settings::apply(&mut tests, problem, manifest, manifest_file)?;
    }
    let unweighted =
        tests.iter().filter(|test| !test.is_sample && test.points == 0.0 && test.stated_weight().is_none());
    let unweighted = crate::text::some_of(unweighted.map(|test| &test.name));
    if usual_weight == 0.0 && !unweighted.is_empty() {
        problem.authoring.warnings.push(
            format!("other tests have a `@weight`, so these earn nothing, as on Gradescope: {unweighted}")
                .into(),
        );
    }
    problem.spec.is_scored = true;
    problem.spec.root =
        match problem.spec.tests_are_listed && groups.iter().any(|group| group.points.is_some()) {
            true => arrange(&mut tests, groups, true, manifest_file)?,
            false => by_weight(&mut tests),
        };
    problem.spec.tests = tests;
    Ok(())
}

fn by_weight(tests: &mut [Test]) -> Group {
    let has_secret = tests.iter().any(|test| !test.is_sample);
    let (samples, counted): (Vec<usize>, Vec<usize>) = (0..tests.len())
        .partition(|&at| has_secret && tests[at].is_sample && tests[at].stated_weight().is_none());
    let total = counted.iter().map(|&at| tests[at].points).sum::<f64>().max(f64::MIN_POSITIVE);
    for &at in &samples {
        tests[at].points = 0.0;
    }
    for &at in &counted {
        (tests[at].points, tests[at].scoring) = (tests[at].points / total * 100.0, Scoring::UpToPoints)
    }
    let group = |name, members, is_uncounted| Group {
        stops_at_failure: false,
        is_uncounted,
        ..Group::of_tests(name, members)
    };
    Group::of_groups("", [group(SAMPLE, samples, true), group("tests", counted, false)])
}

fn group_of(test: &Test, groups: &[manifest::GroupTable]) -> Option<usize> {
    let (folder, _) = test.name.strip_prefix("secret/").unwrap_or(&test.name).split_once('/')?;
    groups.iter().position(|group| group.name.get_ref() == folder).filter(|_| !test.is_sample)
}

fn add_generated(
    tests: &mut BTreeMap<String, Test>,
    entry: &Generate,
    manifest_file: &ManifestFile,
) -> Result<()> {
    let base = entry.name.get_ref();
    if base.split('/').any(|part| part.is_empty() || part.starts_with('.')) {
        return Err(manifest_file.blame(&entry.name, "expected a test's name, such as \"secret/random\""));
    }
    if !(1..=MAX_TESTS.saturating_sub(tests.len())).contains(&(entry.count.unwrap_or(1) as usize)) {
        let message = format!("`count` must be at least 1, and a problem may have at most {MAX_TESTS} tests");
        return Err(manifest_file.blame(&entry.name, message));
    }
    let program = match &entry.run {
        Some(run) if entry.size.is_some() => {
            return Err(manifest_file.blame(run, "a test has `run` or `size`, not both"));
        }
        Some(run) => {
            let words = shlex::split(run.get_ref())
                .ok_or_else(|| manifest_file.blame(run, "a quote is not closed"))?;
            let name = words.first().map_or("", |word| word.trim_start_matches("generators/"));
            Some((manifest_file.program(&manifest_file.folder.join("generators"), name, run)?, words))
        }
        None => None,
    };
    for index in 1..=entry.count.unwrap_or(1) {
        let name = if entry.count.is_some() { format!("{base}-{index}") } else { base.clone() };
        // The seed comes from the test's name alone, so that it is the same on every machine
        // and in every release.
        let seed = Digest::of_bytes(name.as_bytes()).prefix() >> 1;
        let fill =
            |word: &String| word.replace("{seed}", &seed.to_string()).replace("{index}", &index.to_string());
        let test = tests.entry(name.clone()).or_insert_with(|| Test {
            is_sample: name.starts_with(SAMPLE),
            name: name.clone(),
            origin: TestOrigin {
                input: manifest_file.folder.join(format!("tests/{name}.in")),
                ..TestOrigin::default()
            },
            ..Test::default()
        });
        let styles = [Style::Small(index.min(8)), Style::Boundary, Style::Wide(100), Style::Largest];
        let recipe = match (&program, entry.size.unwrap_or(DrawnSize::Mixed)) {
            (Some((generator, words)), _) => InputRecipe::Program {
                generator: generator.clone(),
                args: words[1..].iter().map(fill).collect(),
            },
            (None, DrawnSize::Mixed) => InputRecipe::Declared {
                style: styles[(index as usize - 1) % styles.len()],
                seed: seed.into(),
            },
            (None, size) => InputRecipe::Declared { style: styles[size as usize], seed: seed.into() },
        };
        if test.origin.recipe.replace(recipe).is_some() {
            return Err(manifest_file
                .blame(&entry.name, format!("the test `{name}` is generated twice"))
                .help("rename one"));
        }
    }
    Ok(())
}

/// Builds the tree of groups. Each test's `points` holds its weight on entry, and in a scored problem is
/// replaced by the points that the test is worth.
fn arrange(
    tests: &mut [Test],
    stated: &[manifest::GroupTable],
    is_scored: bool,
    manifest_file: &ManifestFile,
) -> Result<Group> {
    let mut samples = Group::of_tests(SAMPLE, (0..tests.len()).filter(|&index| tests[index].is_sample));
    samples.is_uncounted = true;
    if is_scored {
        samples.share_out(0.0, Aggregate::Min, Scoring::UpToPoints, tests);
        if let Some(stray) = tests.iter().find(|test| !test.is_sample && group_of(test, stated).is_none()) {
            let help =
                format!("move it into a group's folder, or add its folder to [[groups]] in {MANIFEST}");
            return Err(Error::input(format!("{} is in no group", stray.origin.input.display())).help(help));
        }
    }
    let mut groups = vec![samples];
    for (at, entry) in stated.iter().enumerate() {
        let name = entry.name.get_ref();
        let members: Vec<usize> =
            (0..tests.len()).filter(|&index| group_of(&tests[index], stated) == Some(at)).collect();
        if groups.iter().any(|earlier| earlier.name == *name) {
            return Err(manifest_file.blame(&entry.name, format!("there is already a group `{name}`")));
        } else if members.is_empty() {
            let help = format!("put them in tests/secret/{name}/");
            return Err(manifest_file
                .blame(&entry.name, format!("the group `{name}` has no tests"))
                .help(help));
        }
        let mut group = Group::of_tests(name, members.iter().copied());
        for required in entry.requires.iter().flatten() {
            if !groups.iter().any(|earlier| earlier.name == *required.get_ref()) {
                let help = suggest(required.get_ref(), groups.iter().map(|earlier| &*earlier.name));
                return Err(manifest_file
                    .blame(required, format!("`{required}` is not an earlier group"))
                    .help(help));
            }
            group.requires.push(required.get_ref().clone());
        }
        let weights: Vec<f64> = members.iter().map(|&index| tests[index].points).collect();
        let (points, total) = (entry.points.map_or(0.0, |points| points.0), weights.iter().sum::<f64>());
        match entry.scoring.unwrap_or_default() {
            _ if !is_scored => {}
            GroupScoring::AllOrNothing => group.share_out(points, Aggregate::Min, Scoring::PassFail, tests),
            GroupScoring::Min => group.share_out(points, Aggregate::Min, Scoring::UpToPoints, tests),
            by_checker @ (GroupScoring::CheckerSum | GroupScoring::CheckerMin) => {
                let aggregate =
                    if by_checker == GroupScoring::CheckerSum { Aggregate::Sum } else { Aggregate::Min };
                group.share_out(0.0, aggregate, Scoring::ByChecker, tests);
                group.range = entry.points.map(|most| (0.0, most.0));
            }
            GroupScoring::Sum => {
                group.share_out(points, Aggregate::Sum, Scoring::UpToPoints, tests);
                for (&index, weight) in members.iter().zip(weights).filter(|_| total > 0.0) {
                    tests[index].points = points * weight / total;
                }
            }
        }
        groups.push(group);
    }
    Ok(Group::of_groups("", groups.into_iter().filter(|group| !group.children.is_empty())))
}

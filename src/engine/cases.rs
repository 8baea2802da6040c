//! Gathers each test's input and answer, and makes those that are not on disk.

use super::Job;
use super::answers::Answers;
use super::generator::Generators;
use super::test_data::{DataKind, Loader};
use super::validators::Validators;
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::judge::{Jury, PreparedProblem, TestCase};
use crate::problem::{FinalNewline, Group, Problem, Test, TestKind};
use crate::signature::Signature;
use crate::text::clip;
use crate::text::messages::message;
use rayon::prelude::*;
use sha2::Digest as _;
use std::collections::HashSet;
use std::io::Read;

impl Job {
    pub fn inputs(&self, problem: &Problem) -> Vec<Result<Content>> {
        let (loader, generators) =
            (Loader::new(&self.judge.cache, problem), Generators::new(&self.judge, problem));
        // The generators are built first, side by side. Otherwise every thread would wait for the same one to
        // compile.
        generators
            .with_work_to_do()
            .par_iter()
            .with_max_len(1)
            .for_each(|generator| drop(generators.build(generator)));
        problem
            .spec
            .tests
            .par_iter()
            .map(|test| loader.load(&generators.input(test)?, DataKind::Input))
            .collect()
    }

    pub(super) fn with_cases(&self, mut problem: Problem) -> Result<PreparedProblem> {
        let judge = &*self.judge;
        let has_optional = problem.spec.tests.iter().any(|test| test.origin.is_optional);
        // This is asked before any generator runs, since afterwards none has work to do.
        let makes_inputs = !Generators::new(judge, &problem).with_work_to_do().is_empty();
        let build_others = || {
            let validators = || has_optional.then(|| Validators::build(judge, &problem));
            // A validator usually takes the longest to compile, so it goes first.
            rayon::join(validators, || self.build_jury_and_reference(&problem, makes_inputs))
        };
        let (inputs, (validators, jury)) = rayon::join(|| self.inputs(&problem), build_others);
        let (loader, generators) = (Loader::new(&judge.cache, &problem), Generators::new(judge, &problem));
        let may_end_open =
            problem.authoring.final_newline == FinalNewline::EitherWay && problem.spec.kind.is_batch();
        let unanswered = |(test, input): (&Test, Result<Content>)| {
            let input = input?;
            let newline_is_optional =
                may_end_open && loader.has_added_newline(&generators.input(test)?, &input)?;
            let case = TestCase::new(Test { newline_is_optional, ..test.clone() }, input, Content::empty());
            if let Some(signature) = problem.spec.kind.signature() {
                ensure_input_fits(signature, &case)?;
            }
            Ok(Some(case))
        };
        let mut cases: Vec<Result<Option<TestCase>>> =
            problem.spec.tests.iter().zip(inputs).map(unanswered).collect();
        if let Some(validators) = validators {
            validators.broken.first().cloned().map_or(Ok(()), Err)?;
            screen_optional(&mut cases, &validators);
        }
        let jury = jury?;
        let cases = self.with_answers(&problem, &jury, cases)?;
        self.ensure_not_cancelled()?;

        let (mut kept, mut left_out) = (Vec::new(), Vec::new());
        for (test, case) in problem.spec.tests.iter().zip(cases) {
            match case {
                Err(error) if test.origin.is_optional => {
                    left_out.push(format!("{}: {}", test.name, error.message))
                }
                case => kept.extend(case.transpose()),
            }
        }
        let cases = Error::gather(kept)?;
        if let ([], Some(cause)) = (&cases[..], left_out.first()) {
            return Err(Error::judge(format!("no test of {} could be made: {cause}", problem.spec.name)));
        } else if cases.len() < problem.spec.tests.len() {
            problem.spec.tests = cases.iter().map(|case| case.test.clone()).collect();
            problem.spec.root = Group::of_tests("", 0..cases.len());
        }
        if let Some(first) = left_out.first() {
            self.warn(message!("tests-left-out", count = left_out.len(), example = clip(first, 300)));
        }
        let unofficial =
            Error::gather(cases.par_iter().map(|case| self.unofficial_files(case)).collect())?.concat();
        if !unofficial.is_empty() {
            problem.spec.caveat = Some(message!("caveat-not-official"));
        }
        if let Some(signature) = problem.spec.kind.signature() {
            Error::gather(cases.par_iter().map(|case| ensure_answer_fits(signature, case)).collect())?;
        }
        let prepared = PreparedProblem {
            problem,
            jury,
            cases,
            time_is_inferred: false,
            left_out,
            unofficial,
            trial: None,
        };
        if prepared.problem.spec.kind.prompts().is_some() {
            self.ignoring_prompts(prepared)
        } else {
            Ok(prepared)
        }
    }

    /// Builds the jury and, if new inputs will need answers, the reference too. An error in building the
    /// reference is ignored here, since it comes up again when the reference is used.
    fn build_jury_and_reference(&self, problem: &Problem, makes_inputs: bool) -> Result<Jury> {
        let judge = &*self.judge;
        let needs_answers = problem
            .spec
            .tests
            .iter()
            .any(|test| !test.origin.answer.exists() && test.origin.answer_recipe.is_none());
        let reference = problem.authoring.examples.iter().find(|example| example.is_reference);
        let reference = reference.filter(|_| needs_answers && makes_inputs);
        let build = || {
            reference.map(|example| {
                judge.load(&example.source).and_then(|source| judge.build(&problem.spec, &source))
            })
        };
        rayon::join(build, || Jury::build(judge, problem)).1
    }

    fn with_answers(
        &self,
        problem: &Problem,
        jury: &Jury,
        cases: Vec<Result<Option<TestCase>>>,
    ) -> Result<Vec<Result<Option<TestCase>>>> {
        let judge = &*self.judge;
        let (loader, answers) = (Loader::new(&judge.cache, problem), Answers::new(judge, problem, jury));

        let answered = |case: TestCase| {
            let answer =
                answers.find_or_make(&case)?.map(|path| loader.load(&path, DataKind::Answer)).transpose()?;
            let case =
                TestCase::new(case.test.clone(), case.input().clone(), answer.unwrap_or_else(Content::empty));
            if problem.authoring.policies.tests_are_text {
                loader.in_utf8(case, &self.user_files.decoder)
            } else {
                Ok(case)
            }
        };
        let cases: Vec<_> = cases.into_par_iter().map(|case| case?.map(answered).transpose()).collect();
        // A reference that cannot be built is an error of the whole problem, and no reason to leave out
        // optional tests.
        if problem.spec.tests.iter().zip(&cases).any(|(test, case)| test.origin.is_optional && case.is_err())
            && answers.reference.exists()
        {
            answers.reference.runner()?;
        }
        Ok(cases)
    }

    fn unofficial_files(&self, case: &TestCase) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for (wanted, (content, extension)) in case
            .test
            .origin
            .official_hashes
            .iter()
            .flatten()
            .zip([(case.input(), "in"), (case.answer(), "out")])
        {
            if self.sha256(content).or_judge("read a test")? != *wanted {
                names.push(format!("{}.{extension}", case.test.name));
            }
        }
        Ok(names)
    }

    fn sha256(&self, content: &Content) -> std::io::Result<String> {
        let key = Key::Sha256 { file: content.digest()? };
        if let Some(known) = self.judge.cache.record(key) {
            return Ok(known);
        }
        let (mut hasher, mut reader, mut block) = (sha2::Sha256::new(), content.open()?, vec![0; 1 << 16]);
        while let count @ 1.. = reader.read(&mut block)? {
            hasher.update(&block[..count]);
        }
        let hash: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        self.judge.cache.put_record(key, &hash);
        Ok(hash)
    }
}

fn ensure_input_fits(signature: &Signature, case: &TestCase) -> Result<()> {
    let arguments = signature.arguments(&case.input().read(u64::MAX).or_unreadable(&case.test.origin.input)?);
    arguments.map(drop).map_err(|fault| Error::input(fault).within(case.test.origin.input.display()))
}

fn ensure_answer_fits(signature: &Signature, case: &TestCase) -> Result<()> {
    let test = &case.test;
    let kind = signature.result_type(&case.input().read(u64::MAX).or_unreadable(&test.origin.input)?);
    match kind.read(&case.answer().read(u64::MAX).or_unreadable(&test.origin.answer)?) {
        Err(fault) if test.origin.answer.exists() => {
            Err(Error::input(fault).within(test.origin.answer.display()))
        }
        Err(fault) if test.kind != TestKind::Unanswered => {
            Err(Error::input(fault).within(format!("the reference's result on {}", test.name)))
        }
        _ => Ok(()),
    }
}

/// Drops each optional test that repeats an earlier input, and fails each that is not valid.
fn screen_optional(cases: &mut [Result<Option<TestCase>>], validators: &Validators) {
    let mut seen = HashSet::new();
    for case in cases.iter_mut().flatten() {
        case.take_if(|case| {
            case.input().digest().is_ok_and(|input| !seen.insert(input)) && case.test.origin.is_optional
        });
    }
    let optional =
        cases.iter().enumerate().filter_map(|(at, case)| Some((at, case.as_ref().ok()?.as_ref()?)));
    let (places, optional): (Vec<usize>, Vec<&TestCase>) =
        optional.filter(|(_, case)| case.test.origin.is_optional).unzip();
    for (at, rejection) in places.into_iter().zip(validators.rejections(&optional)) {
        if let Some(error) = rejection.map_or_else(Some, |words| words.map(Error::input)) {
            cases[at] = Err(error);
        }
    }
}

//! Checks one pass of a test: by comparison, with the checkers, or through the interactor.

use super::{Passes, Variant};
use crate::check::{
    ANSWER, CheckResult, CheckerOutput, FEEDBACK, INPUT, NEXT_PASS, OUTPUT, Protocol, Verdict,
};
use crate::error::{Context, Error, Result};
use crate::files::Content;
use crate::judge::Judge;
use crate::judge::case::TestCase;
use crate::judge::jury::{Checker, Jury};
use crate::problem::JudgingSpec;
use crate::sandbox::{Command, End, InteractiveRun, Role, RunOptions, Workdir};
use crate::text::tail;
use tempfile::TempDir;

/// What the jury left in its feedback folder for the next pass.
pub struct NextPassFiles(TempDir);

impl NextPassFiles {
    fn files(&self) -> impl Iterator<Item = (String, Content)> {
        let entries = walkdir::WalkDir::new(self.0.path()).into_iter().flatten();
        entries.filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
            let name = format!("{FEEDBACK}{}", entry.path().strip_prefix(self.0.path()).ok()?.display());
            (name != NEXT_PASS).then(|| (name, Content::File(entry.into_path())))
        })
    }

    fn next_input(&self) -> Content {
        Content::File(self.0.path().join(NEXT_PASS.trim_start_matches(FEEDBACK)))
    }
}

pub struct CheckedPass {
    pub result: CheckResult,
    /// The offsets in the answer and in the output of their first difference.
    pub difference_at: Option<[u64; 2]>,
    pub next: Option<NextPassFiles>,
}

pub struct PassChecker<'a> {
    judge: &'a Judge,
    spec: &'a JudgingSpec,
    kind: &'a dyn Passes,
    jury: &'a Jury,
    pub case: &'a TestCase,
    /// The input of this pass: the test's, or what the pass before it asked for.
    pub input: Content,
    pub variant: Variant,
    carried: Option<&'a NextPassFiles>,
}
impl<'a> PassChecker<'a> {
    pub fn new(
        judge: &'a Judge,
        spec: &'a JudgingSpec,
        kind: &'a dyn Passes,
        jury: &'a Jury,
        case: &'a TestCase,
    ) -> Self {
        PassChecker {
            judge,
            spec,
            kind,
            jury,
            case,
            input: case.input().clone(),
            variant: Variant::AS_WRITTEN,
            carried: None,
        }
    }

    /// The same checker for the next pass, with the input and the files that the jury left for it.
    pub fn continuing(self, carried: &'a NextPassFiles) -> Self {
        PassChecker { input: carried.next_input(), carried: Some(carried), ..self }
    }

    pub fn programs_input(&self) -> Result<Content> {
        if self.variant.adds_newline || self.carried.is_some() {
            Ok(self.input.clone())
        } else {
            self.case.input_as_written()
        }
    }

    pub fn check(&self, output: &Content) -> Result<CheckedPass> {
        let mut checked =
            CheckedPass { result: CheckResult::new(Verdict::Accepted, ""), difference_at: None, next: None };
        if self.jury.checkers.is_empty()
            && let Some(difference) = self.kind.compare(self.case, output)?
        {
            checked.result.verdict = difference.verdict;
            checked.difference_at = difference.at;
        }
        for checker in &self.jury.checkers {
            let mut command = self.command(checker)?;
            match checker.protocol.arguments().contains(&OUTPUT) {
                true => command.files.push((OUTPUT.into(), self.for_checker(output)?)),
                false => command.stdin = self.for_checker(output)?,
            }
            let run = self.judge.sandbox.run(&command, RunOptions::default())?;
            let checker_output =
                CheckerOutput { outcome: &run.outcome, stdout: &run.stdout.start(), workdir: &run.workdir };
            let result = self.result_of(checker, &checker_output)?;
            checked.next = self.next_pass(checker, &result, &run.workdir)?;
            checked.result = checked.result.and(result);
            if checked.result.verdict != Verdict::Accepted {
                break;
            }
        }
        Ok(checked)
    }

    /// Runs the program together with the interactor. The result is `None` if the interactor was cancelled.
    pub(in crate::judge) fn run_interactive(
        &self,
        interactor: &Checker,
        program: &Command,
        options: RunOptions,
    ) -> Result<(InteractiveRun<'a>, Option<CheckResult>)> {
        let mut command = self.command(interactor)?;
        // The interactor must outlast a program that keeps it waiting.
        command.limits.wall += program.limits.wall;
        let accepts = |outcome: &_| !interactor.protocol.is_final(outcome);
        let run = self.judge.sandbox.run_interactive(program, &command, &accepts, options)?;
        let checker_output =
            CheckerOutput { outcome: &run.exchange.interactor, stdout: "", workdir: &run.interactor_workdir };
        let result = (run.exchange.interactor.end != End::Cancelled)
            .then(|| self.result_of(interactor, &checker_output))
            .transpose()?;
        Ok((run, result))
    }

    pub(in crate::judge) fn next_pass(
        &self,
        checker: &Checker,
        result: &CheckResult,
        workdir: &Workdir,
    ) -> Result<Option<NextPassFiles>> {
        if checker.protocol != Protocol::Icpc
            || workdir.read(NEXT_PASS, 0).or_judge("read nextpass.in")?.is_none()
        {
            return Ok(None);
        }
        if result.verdict != Verdict::Accepted {
            return Err(Error::judge(format!(
                "{} rejected the output and yet asked for another pass",
                checker.title
            )));
        }
        let (cache, limit) = (&self.judge.cache, self.spec.limits.jury().scratch);
        cache.with_room(|| {
            let folder = cache.draft()?;
            let exported = workdir.export(FEEDBACK.trim_end_matches('/'), folder.path(), limit);
            exported.or_judge("keep the checker's files").map(|()| Some(NextPassFiles(folder)))
        })
    }

    fn result_of(&self, checker: &Checker, checker_output: &CheckerOutput) -> Result<CheckResult> {
        let language = checker.program.language();
        let is_rejection = checker.protocol.rejects_by_assertion()
            && language.crash_reason(checker_output.outcome).is_failed_assertion();
        let result = match language.died_uncaught(checker_output.outcome) {
            true if is_rejection => {
                Ok(CheckResult::new(Verdict::WrongAnswer, &checker_output.outcome.stderr))
            }
            true => Err("died of an uncaught exception or a panic".into()),
            false => checker.protocol.result(checker_output),
        };
        let in_per_cent = |result: CheckResult| {
            if self.spec.points_are_percent { result.with_points_as_percent() } else { Ok(result) }
        };
        result.and_then(in_per_cent).map_err(|fault| {
            let said = checker.program.with_real_names(tail(&checker_output.outcome.stderr, 5, 600));
            Error::judge(format!(
                "{} {fault}{}{said}",
                checker.title,
                if said.is_empty() { "" } else { ":\n" }
            ))
        })
    }

    fn for_checker(&self, text: &Content) -> Result<Content> {
        if !self.spec.trims_for_checkers {
            return Ok(text.clone());
        }
        let bytes = text.read(u64::MAX).or_judge("read an output or an answer")?;
        let lines = bytes.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        Ok(Vec::from_iter(lines).join(&b'\n').into())
    }

    fn command(&self, checker: &Checker) -> Result<Command> {
        let named = checker.protocol.arguments().iter().map(|name| name.to_string());
        let mut args: Vec<String> =
            named.chain(checker.args.clone()).chain(self.case.test.checker_args.clone()).collect();
        if checker.is_interactor && checker.protocol == Protocol::Testlib {
            // Only testlib's checkers and validators know these flags. Its interactors take them for file
            // names.
            while let Some(at) = args.iter().position(|arg| arg == "--testset" || arg == "--group") {
                args.drain(at..args.len().min(at + 2));
            }
        }
        let mut command = checker.program.command(Role::Jury, &args, self.spec.limits.jury())?;
        command.files.extend([
            (INPUT.into(), self.input.clone()),
            (ANSWER.into(), self.for_checker(self.case.answer())?),
        ]);
        if checker.protocol == Protocol::Icpc {
            command.files.push((FEEDBACK.into(), Content::empty()));
            command.files.extend(self.carried.into_iter().flat_map(NextPassFiles::files));
        }
        Ok(command)
    }
}

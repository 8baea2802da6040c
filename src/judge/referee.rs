//! The jury's side of one pass: the comparison, the checkers or the interactor.

use super::task::Referee;
use super::{Case, Judge, Task};
use crate::check::{ANSWER, FEEDBACK, INPUT, NEXT_PASS, OUTPUT, Protocol, Ruling, Testimony, Verdict};
use crate::error::{Context, Error, Result};
use crate::sandbox::{Command, Conversation, End, Role, Turn, Workdir};
use crate::store::Content;
use crate::text::tail;
use tempfile::TempDir;

/// What the jury left in its feedback folder for the next pass.
pub struct Feedback(TempDir);

impl Feedback {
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

pub struct Finding {
    pub ruling: Ruling,
    /// The offsets at which the answer and the output part.
    pub parting: Option<[u64; 2]>,
    pub next: Option<Feedback>,
}

pub struct Hearing<'a> {
    judge: &'a Judge,
    task: &'a Task,
    pub case: &'a Case,
    /// This pass's.
    pub input: Content,
    carried: Option<&'a Feedback>,
}

impl<'a> Hearing<'a> {
    pub fn new(judge: &'a Judge, task: &'a Task, case: &'a Case, carried: Option<&'a Feedback>) -> Self {
        let input = carried.map_or_else(|| case.input.clone(), Feedback::next_input);
        Hearing { judge, task, case, input, carried }
    }

    pub fn check(&self, output: &Content) -> Result<Finding> {
        let mut finding = Finding { ruling: Ruling::new(Verdict::Accepted, ""), parting: None, next: None };
        if self.task.checkers.is_empty() {
            let compare = |output: &Content| self.case.test.comparison.compare(&self.case.answer, output);
            let is_same_text =
                || self.case.other_readings(output).iter().any(|it| matches!(compare(it), Ok(None)));
            let difference = compare(output).or_judge("compare outputs")?.filter(|_| !is_same_text());
            difference
                .into_iter()
                .for_each(|it| (finding.ruling.verdict, finding.parting) = (it.verdict, it.at));
        }
        for checker in &self.task.checkers {
            let mut command = self.command(checker)?;
            match checker.protocol.arguments().contains(&OUTPUT) {
                true => command.files.push((OUTPUT.into(), output.clone())),
                false => command.stdin = output.clone(),
            }
            let run = self.judge.sandbox.run(&command, Turn::default())?;
            let testimony =
                Testimony { outcome: &run.outcome, stdout: &run.stdout.start(), workdir: &run.workdir };
            let ruling = rule(checker, &testimony)?;
            finding.next = self.next_pass(checker, &ruling, &run.workdir)?;
            finding.ruling = finding.ruling.and(ruling);
            if finding.ruling.verdict != Verdict::Accepted {
                break;
            }
        }
        Ok(finding)
    }

    /// There is no ruling if the interactor was called off.
    pub fn converse(
        &self,
        interactor: &Referee,
        program: &Command,
        turn: Turn,
    ) -> Result<(Conversation<'a>, Option<Ruling>)> {
        let mut command = self.command(interactor)?;
        // It must outlast a program that keeps it waiting.
        command.limits.wall += program.limits.wall;
        let accepts = |outcome: &_| !interactor.protocol.is_final(outcome);
        let talk = self.judge.sandbox.converse(program, &command, &accepts, turn)?;
        let testimony =
            Testimony { outcome: &talk.interactor, stdout: "", workdir: &talk.interactor_workdir };
        let ruling =
            (talk.interactor.end != End::Cancelled).then(|| rule(interactor, &testimony)).transpose()?;
        Ok((talk, ruling))
    }

    pub fn next_pass(
        &self,
        referee: &Referee,
        ruling: &Ruling,
        workdir: &Workdir,
    ) -> Result<Option<Feedback>> {
        if referee.protocol != Protocol::Icpc
            || workdir.read(NEXT_PASS, 0).or_judge("read nextpass.in")?.is_none()
        {
            return Ok(None);
        }
        if ruling.verdict != Verdict::Accepted {
            return Err(Error::judge(format!(
                "{} rejected the output and yet asked for another pass",
                referee.title
            )));
        }
        let (store, limit) = (&self.judge.store, self.task.problem.limits.jury().scratch);
        store.with_room(|| {
            let folder = store.draft()?;
            let exported = workdir.export(FEEDBACK.trim_end_matches('/'), folder.path(), limit);
            exported.or_judge("keep the checker's files").map(|()| Some(Feedback(folder)))
        })
    }

    fn command(&self, referee: &Referee) -> Result<Command> {
        let named = referee.protocol.arguments().iter().map(|name| name.to_string());
        let mut args: Vec<String> =
            named.chain(referee.args.clone()).chain(self.case.test.checker_args.clone()).collect();
        if referee.is_interactor && referee.protocol == Protocol::Testlib {
            // Only testlib's checkers and validators know these. Its interactors take them for files.
            while let Some(at) = args.iter().position(|arg| arg == "--testset" || arg == "--group") {
                args.drain(at..args.len().min(at + 2));
            }
        }
        let mut command = referee.program.command(Role::Jury, &args, self.task.problem.limits.jury())?;
        command.files.extend([(INPUT.into(), self.input.clone()), (ANSWER.into(), self.case.answer.clone())]);
        if referee.protocol == Protocol::Icpc {
            command.files.push((FEEDBACK.into(), Content::empty()));
            command.files.extend(self.carried.into_iter().flat_map(Feedback::files));
        }
        Ok(command)
    }
}

fn rule(referee: &Referee, testimony: &Testimony) -> Result<Ruling> {
    let language = referee.program.language();
    let is_rejection = referee.protocol.rejects_by_assertion()
        && language.crash_reason(testimony.outcome).starts_with("Assertion");
    let ruling = match language.died_uncaught(testimony.outcome) {
        true if is_rejection => Ok(Ruling::new(Verdict::WrongAnswer, &testimony.outcome.stderr)),
        true => Err("died of an uncaught exception or a panic".into()),
        false => referee.protocol.ruling(testimony),
    };
    let in_per_cent = |ruling: Ruling| {
        if referee.points_are_percent { ruling.with_points_as_percent() } else { Ok(ruling) }
    };
    ruling.and_then(in_per_cent).map_err(|fault| {
        let said = referee.program.with_real_names(tail(&testimony.outcome.stderr, 5, 600));
        Error::judge(format!("{} {fault}{}{said}", referee.title, if said.is_empty() { "" } else { ":\n" }))
    })
}

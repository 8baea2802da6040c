//! One request, with its own cancel token, events, encoding, hidden paths and builds.

use super::events::{Event, Listener, Stage};
use super::{Engine, graders};
use crate::cache::{Cache, Key};
use crate::error::{Error, Result, catching_panics};
use crate::files::UserFiles;
use crate::judge::{Executor, FinishedTest, Judge, Judgement, Submission};
use crate::problem::{Library, Problem};
use crate::program::{Builder, Catalog};
use crate::sandbox::Tier;
use crate::sync::CancelToken;
use crate::text::encoding::{CodePage, Decoder};
use crate::text::messages::Message;
use rayon::ThreadPool;
use std::path::Path;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Default)]
pub struct JobOptions {
    /// Earlier jobs' builds and runs are not reused.
    pub is_fresh: bool,
    /// The code pages of files that are not UTF-8. If the list is empty, the code page is guessed.
    pub encodings: Vec<CodePage>,
    /// Once this token is cancelled, the runs under way are killed, and the job's work ends with an error.
    pub cancel: CancelToken,
    pub listener: Option<Listener>,
}

pub struct Job {
    pub engine: Arc<Engine>,
    pub judge: Arc<Judge>,
    pub user_files: UserFiles,
    options: JobOptions,
    /// The executor that judges in place of this machine, once `judge_remotely` has set one.
    remote: OnceLock<Arc<dyn Executor>>,
    threads: Option<ThreadPool>,
}

impl Engine {
    /// The languages are read and their tools are looked for anew in each job, so a change in either is
    /// noticed.
    pub fn job(self: &Arc<Self>, options: JobOptions) -> Result<Job> {
        let user_files = UserFiles::new(Decoder::new(options.encodings.clone()));
        let listener = options.listener.clone();
        let warn = move |warning: Message| {
            if let Some(listen) = &listener {
                listen(Event::Warning(warning));
            }
        };
        let cache = Arc::new(Cache::open(&self.cache, options.is_fresh, warn)?);
        user_files.hide(&cache.root);
        let cancel = options.cancel.child();
        let sandbox = Arc::new(self.sandbox.for_job(user_files.hidden.clone(), cancel.clone()));
        let judge = Judge {
            builder: Builder::new(sandbox.clone(), cache.clone())?,
            catalog: Catalog::load(&user_files)?,
            user_files: user_files.clone(),
            cancel,
            sandbox,
            cache,
        };
        let threads = Some(self.lend_threads()?);
        Ok(Job {
            engine: self.clone(),
            judge: judge.into(),
            user_files,
            options,
            remote: OnceLock::new(),
            threads,
        })
    }
}

impl Job {
    /// Does `work` on the job's threads. A panic there is a judge error of this job alone.
    pub fn run<T: Send>(&self, work: impl FnOnce(&Job) -> Result<T> + Send) -> Result<T> {
        let threads = self.threads.as_ref().expect("a job holds its threads until it is dropped");
        let outcome = catching_panics(|| threads.install(|| work(self))).flatten();
        self.place_orders();
        outcome
    }

    /// Starts `quick` and `slow` side by side. If `quick` has a result, `slow` is cancelled, and its result is
    /// of no use.
    pub fn join_unless_settled<Q: Send, S: Send>(
        &self,
        quick: impl FnOnce() -> Option<Q> + Send,
        slow: impl FnOnce() -> S + Send,
    ) -> (Option<Q>, S) {
        let results = rayon::join(|| quick().inspect(|_| self.judge.cancel.cancel()), slow);
        self.judge.cancel.resume();
        results
    }

    /// Does `work` with what was learned of the user's files the last time that these results were made.
    pub fn remembering_files<T>(&self, results: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let key = Key::Learned { results: &std::path::absolute(results).unwrap_or_default() };
        self.user_files.learned.begin_with(self.judge.cache.record(key).unwrap_or_default());
        let done = work()?;
        if let Some(facts) = self.user_files.learned.changed_facts() {
            self.judge.cache.put_record(key, &facts);
        }
        Ok(done)
    }

    /// Another job with the same settings and cancel token, whose events go to `listener`.
    pub fn twin(&self, listener: Option<Listener>) -> Result<Job> {
        self.engine.job(JobOptions { listener, ..self.options.clone() })
    }

    pub fn tier(&self) -> Tier {
        self.judge.sandbox.tier
    }

    pub fn judge_remotely(&self, remote: Arc<dyn Executor>) {
        let _ = self.remote.set(remote);
    }

    pub fn is_remote(&self) -> bool {
        self.remote.get().is_some()
    }

    /// Where batches of submissions are judged.
    pub fn executor(&self) -> &dyn Executor {
        self.remote.get().map_or(&*self.judge, |remote| &**remote)
    }

    /// Gives one judgement for each submission, and sends an event for each of their tests.
    pub fn judge_all(&self, submissions: &[Submission]) -> Result<Vec<Judgement>> {
        let mut judgements = self.judge_each(submissions)?;
        graders::compare_results(submissions, &mut judgements);
        Ok(judgements)
    }

    /// As `judge_all`, but the results of a course's own grader are not yet compared with one another.
    pub fn judge_each(&self, submissions: &[Submission]) -> Result<Vec<Judgement>> {
        let on_test = |at: usize, FinishedTest { test, verdict }| {
            let Submission { prepared, source, .. } = &submissions[at];
            self.send(Event::TestFinished {
                submission: &source.path,
                test: &prepared.cases[test].test.name,
                verdict,
            });
        };
        let judgements = self.executor().judge_all(submissions, &on_test)?;
        self.ensure_not_cancelled().map(|()| judgements)
    }

    /// Sends the progress events for a judgement that sent none while it was made.
    pub fn announce(&self, submission: &Path, judgement: &Judgement) {
        self.begin(Stage::Judging { tests: judgement.tests.len() });
        for test in &judgement.tests {
            self.send(Event::TestFinished { submission, test: &test.name, verdict: test.verdict });
        }
    }

    pub fn library(&self) -> Library<'_> {
        Library::new(&self.judge.cache, &self.user_files)
    }

    /// Finds a problem by its name, alias or path. No run of this job can read its files from then on.
    pub fn open(&self, name: &str) -> Result<Problem> {
        self.with_unit_tests_listed(self.library().find(name)?)
    }

    /// Whether runs can use this folder of the user's libraries. They cannot if it overlaps a hidden path.
    pub fn may_show(&self, folder: &Path) -> bool {
        self.judge.sandbox.may_show(folder)
    }

    pub fn cancel(&self) {
        self.options.cancel.cancel();
    }

    pub fn ensure_not_cancelled(&self) -> Result<()> {
        if self.judge.cancel.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    pub fn begin(&self, stage: Stage) {
        self.send(Event::Began(stage));
    }

    pub fn advance(&self, steps: usize) {
        self.send(Event::Advanced(steps));
    }

    pub fn note(&self, message: impl Into<Message>) {
        self.send(Event::Note(message.into()));
    }

    pub fn warn(&self, message: impl Into<Message>) {
        self.send(Event::Warning(message.into()));
    }

    fn send(&self, event: Event) {
        if let Some(listen) = &self.options.listener {
            listen(event);
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if let Some(threads) = self.threads.take() {
            self.engine.take_back(threads);
        }
    }
}

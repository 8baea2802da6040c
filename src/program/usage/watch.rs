//! Adds a watcher from `support/` to a program, which reports when an item is really used. The watcher
//! changes the program, so a watched run never counts as a test's result.

use super::{Item, Place, Subject};
use crate::error::Result;
use crate::program::runnable::Wrapper;
use crate::program::{BuildResult, Grammar, Program, Purpose};
use serde_json::json;

/// The lines that a watcher writes to stderr: `START` when it is on, and `MARK` when it has seen the item.
const START: &str = "grade is watching";
const MARK: &str = "grade saw it at ";

/// What one watched run has shown.
pub enum Watched {
    Seen(Option<Place>),
    NotSeen,
    Inconclusive,
}

impl Subject<'_> {
    /// The program with a watcher for this item, or `None` if its language cannot be watched for the item.
    pub fn watched_for(&self, item: &Item) -> Result<Option<Program>> {
        let (file, text, variable) = match Grammar::of(&self.source.language) {
            Some(Grammar::C) if item.is_recursion() => return self.instrumented(),
            Some(Grammar::Python) => ("sitecustomize.py", include_str!("support/watch.py"), "PYTHONPATH"),
            Some(Grammar::JavaScript) => ("watch.cjs", include_str!("support/watch.cjs"), "NODE_OPTIONS"),
            _ => return Ok(None),
        };
        let Some((folder, inside)) = self.builder.support_folder(self.program, file, text) else {
            return Ok(None);
        };
        let settings = json!({"item": item.0.0, "files": Vec::from_iter(self.staged_files()), "start": START, "mark": MARK});
        let loader = if variable == "PYTHONPATH" { inside } else { format!("--require \"{inside}/{file}\"") };
        let variables = vec![(variable.into(), loader), ("GRADE_WATCH".into(), settings.to_string())];
        Ok(Some(Program {
            wrapper: Some(Wrapper { folder, words: Vec::new(), variables }),
            ..self.program.clone()
        }))
    }

    fn instrumented(&self) -> Result<Option<Program>> {
        let mut source = self.as_library(Purpose::CallTracing);
        let text = format!(
            "#define START \"{START}\"\n#define MARK \"{MARK}\"\n{}",
            include_str!("support/watch.c")
        );
        source.add_compiled(
            &format!("grade_watch.{}", source.language.source_extensions().next().unwrap_or("c")),
            text.as_bytes(),
        );
        Ok(match self.builder.build(&source)? {
            BuildResult::Ready(program) if !self.program.source.layout.is_library => Some(program),
            _ => None,
        })
    }

    pub fn seen_in(&self, stderr: &str) -> Watched {
        let place =
            |said: &str| said.rsplit_once(':').and_then(|(path, line)| self.place(path, line.parse().ok()?));
        match stderr.lines().find_map(|line| line.strip_prefix(MARK)) {
            Some(said) => Watched::Seen(place(said)),
            None if stderr.contains(START) => Watched::NotSeen,
            None => Watched::Inconclusive,
        }
    }
}

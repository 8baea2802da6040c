//! `--watch`: does a job again whenever its files change.

use super::{Exit, console};
use crate::engine::Job;
use crate::error::{Error, Result};
use crate::files::clutter::{is_leftover, is_tool_output};
use crate::report::terminal::dim;
use crate::text::messages::say;
use notify::{Event, RecursiveMode, Watcher};
use std::path::{Component, Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

/// How long to wait after a change before judging again, since an editor saves in several steps.
const SETTLE: Duration = Duration::from_millis(100);

/// Does `work` again whenever a path changes, cancelling the job under way. The loop ends only with Ctrl-C,
/// or if the files cannot be watched.
pub fn repeat(
    new_job: &dyn Fn() -> Result<Job>,
    paths: &[PathBuf],
    work: &(dyn Fn(&Job) -> Result<Exit> + Sync),
) -> Result<Exit> {
    let blame = |cause: notify::Error| Error::judge(format!("cannot watch for changes: {cause}"));
    let (sender, events) = mpsc::channel::<notify::Result<Event>>();
    let mut watcher = notify::recommended_watcher(sender).map_err(blame)?;
    let paths: Vec<PathBuf> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    for path in &paths {
        // A file is watched through its folder, because editors replace it with a new one.
        match path.parent().filter(|_| !path.is_dir()) {
            Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive),
            None => watcher.watch(path, RecursiveMode::Recursive),
        }
        .map_err(blame)?;
    }
    let matters = |event: &Event| {
        !event.kind.is_access() && event.paths.iter().any(|changed| is_watched(changed, &paths))
    };
    loop {
        let job = new_job()?;
        console::clear_screen();
        let has_changed = std::thread::scope(|scope| {
            scope.spawn(|| {
                let outcome = job.run(work);
                if job.ensure_not_cancelled().is_ok() {
                    console::note_encodings(&job.user_files);
                    if let Err(error) = outcome {
                        console::complain(&error);
                    }
                    console::tell(&dim(format!("\n{}\n\n", say!(console::locale(), "watching"))));
                }
            });
            let has_changed = events.iter().flatten().any(|event| matters(&event));
            job.cancel();
            has_changed
        });

        if !has_changed {
            return Err(Error::judge("cannot watch for changes any more"));
        }
        std::thread::sleep(SETTLE);
        events.try_iter().for_each(drop);
    }
}

/// Whether a changed file lies under a watched path. Editors' backups and build output do not count.
fn is_watched(changed: &Path, watched: &[PathBuf]) -> bool {
    let is_noise = |part: Component| {
        let name = part.as_os_str().to_string_lossy();
        is_leftover(&name) || is_tool_output(&name)
    };
    watched.iter().any(|root| changed.strip_prefix(root).is_ok_and(|rest| !rest.components().any(is_noise)))
}

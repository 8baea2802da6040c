//! The shell in which a grader's commands run. Installers are replaced by stand-ins, which only look whether the
//! machine already has what is asked for, and write what it lacks into a file.

use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::files::Digest;
use crate::judge::Judge;
use crate::problem::JudgingSpec;
use crate::problem::graders::Grader;
use crate::program::{Program, shell_line};
use crate::sandbox::{Command, ResourceLimits, Role, RunOptions, Workdir};
use crate::text::some_of;
use crate::text::units::MB;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

const LACKS_FILE: &str = ".lacks";
/// The commands that `support/stand_in.sh` stands in for.
const STAND_INS: &str = "sudo apt apt-get apt-key add-apt-repository update-ca-certificates pip pip3 python npm npx \
                         curl wget mvn gradle grade-lacks";
const SCRATCH: u64 = 512 * MB;
const MAX_OUTPUT: u64 = 16 * MB;
/// The limit is on the time by the clock, in which a grader may use this many cores.
const CORES: u32 = 4;
pub const SETUP_TIME: Duration = Duration::from_secs(600);

pub struct Workshop<'a> {
    judge: &'a Judge,
    shell: Command,
    /// A digest of the tools and libraries that the shell can see.
    pub tools: Digest,
}

impl<'a> Workshop<'a> {
    pub fn new(
        judge: &'a Judge,
        spec: &JudgingSpec,
        grader: &Grader,
        program: &Program,
    ) -> Result<Workshop<'a>> {
        let limits = ResourceLimits {
            cpu: SETUP_TIME,
            wall: SETUP_TIME,
            memory: spec.limits.memory,
            output: MAX_OUTPUT,
            scratch: SCRATCH,
        };
        let mut tools = grader.tools.clone();
        tools.retain(|name| {
            ["npm", "curl", "wget"].contains(&&**name)
                || !STAND_INS.split_whitespace().any(|stand_in| stand_in == name)
        });
        let (mut shell, tools) = judge.builder.shell_with_tools(program.language(), &tools, limits)?;

        let folder = judge.builder.once(Key::Package { content: Digest::of(&STAND_INS) }, || {
            let script = &include_bytes!("support/stand_in.sh")[..];
            let helpers = [
                ("pip.py", &include_bytes!("support/pip.py")[..]),
                ("npm.cjs", include_bytes!("support/npm.cjs")),
            ];
            let files = STAND_INS.split_whitespace().map(|name| (name, script)).chain(helpers);
            Ok(judge.cache.put_files(files.map(|(name, bytes)| (Path::new(name), bytes)))?.1)
        })?;
        let inside = judge.sandbox.shortcut_path(&folder).display().to_string();
        // `python -m pip` finds the stand-in through PYTHONPATH.
        for variable in ["PATH", "PYTHONPATH"] {
            let usual =
                shell.env.iter().rfind(|(name, _)| name == variable).map(|(_, value)| format!(":{value}"));
            shell.env.push((variable.into(), inside.clone() + &usual.unwrap_or_default()));
        }
        // With a stack as large as the memory limit, every thread would reserve that much.
        (shell.role, shell.shortcut, shell.stack) = (Role::Grader, Some(folder), Some(8 * MB));
        Ok(Workshop { judge, shell, tools })
    }

    /// The command that runs `words` in a folder beneath the working folder, for at most `time`.
    pub fn command(&self, folder: &str, words: &[&str], time: Duration) -> Command {
        let mut command = self.shell.clone();
        command.argv.push(format!(r#"export GRADE_LACKS="$PWD/{LACKS_FILE}"; cd "$0" && exec "$@""#));
        command.argv.extend([folder].iter().chain(words).map(|word| word.to_string()));
        (command.limits.wall, command.limits.cpu) = (time, time * CORES);
        command
    }

    pub fn shell(&self, folder: &str, line: &str, time: Duration) -> Command {
        self.command(folder, &["/bin/sh", "-c", line], time)
    }

    /// Fails with all that the stand-ins have found missing in this folder's runs.
    pub fn ensure_nothing_lacks(workdir: &Workdir) -> Result<()> {
        let lacks = workdir.read(LACKS_FILE, 4 << 10).or_judge("read what the machine lacks")?;
        let lacks = lacks.map(|file| file.start()).unwrap_or_default();
        match lacks.trim().is_empty() {
            true => Ok(()),
            false => Err(shell_line::machine_lacks(&some_of(BTreeSet::from_iter(lacks.lines())))),
        }
    }

    /// Looks for the grader's commands, once in a job.
    pub fn ensure_machine_has(&self, grader: &Grader, checks: &[String], digest: Digest) -> Result<()> {
        let look = || {
            let of_tools = grader.needed_tools.iter().map(|name| {
                format!(
                    "command -v {name} || bash -c 'command -v {name}' || grade-lacks 'the command `{name}`'"
                )
            });
            let script = Vec::from_iter(of_tools.chain(checks.iter().cloned())).join("\n");
            let run = self.judge.sandbox.run(&self.shell(".", &script, SETUP_TIME), RunOptions::default())?;
            Self::ensure_nothing_lacks(&run.workdir)?;
            match run.outcome.succeeded() {
                true => Ok(Default::default()),
                false => Err(Error::judge(format!(
                    "cannot see what the grader needs: {}",
                    run.outcome.stderr.trim()
                ))),
            }
        };
        self.judge.builder.once(Key::ToolsAreThere { wanted: digest }, look).map(drop)
    }
}

//! Runs a program without starting its runtime each time. Only a hunt's search may use this shortcut,
//! never a run that counts.

use crate::judge::{TestCase, TestRunner};
use crate::program::Program;
use crate::sandbox::{Command, ResourceLimits, Role, Sandbox, Server};
use crate::signature::{Signature, split_result};
use crate::sync::lock;
use crate::text::units::MB;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A larger input gets a plain run, since starting the runtime is then a small part of the time.
const MAX_INPUT: u64 = 256 << 10;
const MAX_OUTPUT: u64 = 16 * MB;
const START_TIME: Duration = Duration::from_secs(20);
const LIFETIME: Duration = Duration::from_secs(24 * 3600);
/// The memory that the server itself needs, on top of the program's limit.
const SERVER_MEMORY: u64 = 96 * MB;
/// The quick runner is dropped after giving no result this many times in a row where a plain run gave one.
const MAX_MISSES: u32 = 3;

pub struct QuickRunner {
    sandbox: Arc<Sandbox>,
    /// The command that starts a server, or `None` if the program has no server or the
    /// quick runner was dropped.
    command: Mutex<Option<Command>>,
    idle: Mutex<Vec<Server>>,
    misses: AtomicU32,
    /// Set if the program is a function's driver.
    signature: Option<Signature>,
}

pub struct QuickRun {
    pub has_succeeded: bool,
    pub output: Vec<u8>,
}

impl QuickRunner {
    /// `program` is from `Builder::as_server`.
    pub fn new(sandbox: &Arc<Sandbox>, program: Option<Program>, role: Role, memory: u64) -> Self {
        let limits = ResourceLimits { cpu: LIFETIME, wall: LIFETIME, memory, output: 0, scratch: MAX_OUTPUT };
        let mut command = program.and_then(|program| program.command(role, &[], limits).ok());
        if let Some(command) = &mut command {
            command.limits.memory += SERVER_MEMORY;
        }
        let (idle, misses) = Default::default();
        QuickRunner { sandbox: sandbox.clone(), command: Mutex::new(command), idle, misses, signature: None }
    }

    /// A quick runner for the same program as `runner`. It is usable only if the problem's programs read
    /// standard input once and print their answer.
    pub fn beside(runner: &TestRunner) -> Self {
        let (judge, spec) = (runner.judge, runner.spec);
        let is_plain = (spec.kind.is_plain() || spec.kind.signature().is_some())
            && spec.limits.passes == 1
            && spec.tests.iter().all(|test| test.run.is_none());
        let program = is_plain.then(|| judge.builder.as_server(&runner.program)).flatten();
        let quick_runner = QuickRunner::new(&judge.sandbox, program, Role::Submission, runner.limits.memory);
        QuickRunner { signature: spec.kind.signature().cloned(), ..quick_runner }
    }

    pub fn is_in_use(&self) -> bool {
        lock(&self.command).is_some()
    }

    pub fn takes(&self, case: &TestCase) -> bool {
        self.is_in_use() && case.test.origin.files.is_empty() && case.input().size() <= MAX_INPUT
    }

    /// Stops all use of the quick runner, and returns whether it was still in use.
    pub fn drop_for_good(&self) -> bool {
        lock(&self.idle).clear();
        lock(&self.command).take().is_some()
    }

    /// Call when a plain run has succeeded where the quick runner gave no result.
    pub fn note_miss(&self) {
        if self.misses.fetch_add(1, Relaxed) + 1 >= MAX_MISSES {
            self.drop_for_good();
        }
    }

    pub fn run_case(&self, case: &TestCase, time: Duration) -> Option<QuickRun> {
        let input = case.input().read(MAX_INPUT).ok()?;
        let Some(signature) = &self.signature else { return self.run(&case.test.args, &input, time) };
        let run = self.run(&case.test.args, signature.driver_input(&input).ok()?.as_bytes(), time)?;
        Some(QuickRun { output: split_result(&run.output).1.unwrap_or_default().into(), ..run })
    }

    /// Runs the program once in a server. The result is `None` if the server dies or
    /// takes longer than `time`.
    pub fn run(&self, args: &[String], input: &[u8], time: Duration) -> Option<QuickRun> {
        let idle = lock(&self.idle).pop();
        let server = idle.or_else(|| self.start(args))?;
        let run = server.request(|socket| exchange(socket, args, input, time)).ok()?;
        self.misses.store(0, Relaxed);
        lock(&self.idle).extend(self.is_in_use().then_some(server));
        Some(run)
    }

    /// A compiled program's server can take only as many arguments as it was started with.
    fn start(&self, args: &[String]) -> Option<Server> {
        let mut command = lock(&self.command).clone()?;
        command.argv.extend_from_slice(args);
        let server = Server::start(self.sandbox.clone(), command).ok().filter(|server| {
            server
                .request(|mut socket| {
                    socket.set_read_timeout(Some(START_TIME)).and_then(|()| socket.read_exact(&mut [0]))
                })
                .is_ok()
        });
        if server.is_none() {
            self.drop_for_good();
        }
        server
    }
}

/// `program/build/support/run_server.py` describes the protocol.
fn exchange(mut socket: &UnixStream, args: &[String], input: &[u8], time: Duration) -> io::Result<QuickRun> {
    let args = String::from_iter(args.iter().flat_map(|arg| [arg, "\0"]));
    socket.set_read_timeout(Some(time)).and(socket.set_write_timeout(Some(time)))?;
    let lengths = [args.len(), input.len()].map(|length| (length as u32).to_be_bytes());
    socket.write_all(&[lengths.as_flattened(), args.as_bytes(), input].concat())?;
    let mut head = [[0; 4]; 2];
    socket.read_exact(head.as_flattened_mut())?;
    let [status, length] = head.map(u32::from_be_bytes);
    if u64::from(length) > MAX_OUTPUT {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut output = vec![0; length as usize];
    socket.read_exact(&mut output)?;
    Ok(QuickRun { has_succeeded: status == 0, output })
}

//! `grade serve`: a class's online judge. It parses a request, makes the call that the command line makes, and renders
//! the answer. `routes.rs` lists all that it does, and docs/architecture.md follows a hand-in through it.

mod access;
mod accounts;
mod api;
mod app;
mod attempt;
mod body;
mod course;
mod gate;
mod intake;
mod lanes;
mod limits;
mod net;
mod pages;
mod queue;
mod records;
mod refusal;
mod reload;
mod routes;
mod site;
mod store;
mod visit;
mod worker;

pub use net::Exposure;
pub use routes::routes;
pub use site::{Invitation, Site};

use crate::engine::{Engine, JobOptions};
use crate::error::{Context, Error, Result};
use crate::judge::Executor;
use crate::sandbox::Tier;
use crate::text::messages::Message;
use app::{App, Jobs};
use net::Listener;
use std::fs::{File, TryLockError};
use std::net::SocketAddr;
use std::sync::Arc;
use store::{CredentialKind, Store};

/// With workers on other machines, a task here mostly waits.
const TASKS_FOR_WORKERS: usize = 32;
const REQUEST_THREADS: usize = 64;

pub struct ServerOptions {
    pub site: Site,
    pub address: SocketAddr,
    pub exposure: Exposure,
    pub engine: Arc<Engine>,
    pub job_options: JobOptions,
    /// What judges in place of this machine.
    pub remote: Option<Arc<dyn Executor>>,
    /// Tells whoever runs the server of a fault.
    pub log: fn(Message),
}

/// A server that listens, and has yet to answer.
pub struct Server {
    app: Arc<App>,
    listener: Listener,
    _only_server: File,
}

impl Server {
    pub fn start(
        ServerOptions { site, address, exposure, engine, job_options, remote, log }: ServerOptions,
    ) -> Result<Server> {
        if engine.sandbox.tier() == Tier::None {
            return Err(Error::judge("the server does not start without a sandbox")
                .help("`grade doctor` says how to get one"));
        }
        let listener = Listener::bind(address, exposure.clone())?;
        let store = Store::open(&site.data)?;
        let only_server = lock_folder(&store)?;
        pages::report::make_empty_folder(&store)?;
        // One more than the cores keeps them busy while a task waits for the disk.
        let workers = if remote.is_some() { TASKS_FOR_WORKERS } else { engine.slots + 1 };
        let mut hidden = vec![site.data.clone()];
        if let Exposure::Tls { key, .. } = &exposure {
            hidden.push(key.clone());
        }
        let jobs = Jobs { engine, options: job_options, remote, hidden };
        let (course, stamp) = reload::read(&jobs, &store, site.course.as_deref(), &Default::default(), &[])?;
        course.notes.iter().cloned().for_each(log);
        let app = Arc::new(App::new(jobs, store, course, workers, exposure, listener.address.port(), log));
        app.take_up_work()?;
        let spawn = |work: Box<dyn FnOnce(Arc<App>) + Send>| {
            let app = app.clone();
            std::thread::Builder::new().spawn(|| work(app)).or_judge("start threads")
        };
        for _ in 0..workers {
            spawn(Box::new(|app| worker::work(&app)))?;
        }
        spawn(Box::new(|app| reload::prepare_all(&app, &app.course())))?;
        spawn(Box::new(move |app| reload::watch(&app, site.course.as_deref(), stamp)))?;
        Ok(Server { app, listener, _only_server: only_server })
    }

    pub fn url(&self) -> String {
        self.listener.url()
    }

    /// For a server with no roster, a link that signs its starter in once.
    pub fn starters_link(&self) -> Result<Option<String>> {
        if !self.app.course().people.rosters.is_empty() {
            return Ok(None);
        }
        let secret =
            self.app.store.write(|data| accounts::issue(data, course::STARTER, CredentialKind::Link))?;
        Ok(Some(format!("{}/start?key={secret}", self.url())))
    }

    /// Answers until the process is ended. All that was accepted is on disk, so any way of ending it is safe.
    pub fn run(self) -> Result<()> {
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        let runtime =
            runtime.max_blocking_threads(REQUEST_THREADS).enable_all().build().or_judge("start threads")?;
        runtime.block_on(self.listener.serve(gate::router(&self.app)))
    }
}

/// Two servers on one folder would judge the same hand-ins.
fn lock_folder(store: &Store) -> Result<File> {
    let path = store.folder.join("grade.lock");
    let file = File::create(&path).or_unwritable(&path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(Error::input(format!("another grade serve is using {}", store.folder.display()))
                .help("stop it, or choose another --data"))
        }
        _ => Ok(file),
    }
}

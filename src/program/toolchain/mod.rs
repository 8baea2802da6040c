//! Finds a language's real tools, past any shim or link, and fills in its command templates.

mod libraries;

use super::language::{Language, Tool};
use super::plan::BuildPlan;
use crate::error::{Error, Result};
use crate::files::Digest;
use crate::sandbox::{Command, ResourceLimits, Role, host};
use crate::text::messages::{Message, message};
use crate::text::units::MB;
use libraries::Libraries;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Wrappers that stand before a compiler on `PATH`. They need the home folder, so they are passed over.
const COMPILER_CACHES: [&str; 3] = ["ccache", "sccache", "distcc"];

pub const COMPILE_LIMITS: ResourceLimits = ResourceLimits {
    cpu: Duration::from_secs(120),
    wall: Duration::from_secs(150),
    memory: 2048 * MB,
    output: 8 * MB,
    scratch: 1024 * MB,
};

/// A language's tools on this machine, set up for one build plan.
#[derive(Debug)]
pub struct Toolchain {
    pub language: Arc<Language>,
    pub plan: BuildPlan,
    /// A digest that changes when a tool, a library, the language's row or the plan changes.
    pub fingerprint: Digest,
    tools: BTreeMap<String, PathBuf>,
    /// The `PATH` of every compile and run.
    search_path: String,
    visible: Vec<PathBuf>,
    conda_prefix: Option<PathBuf>,
    libraries: Libraries,
}

/// Each placeholder's name, with the words that it stands for.
pub type Placeholders<'a> = [(&'a str, Vec<String>)];

impl Language {
    pub fn is_installed(self: &Arc<Self>) -> bool {
        Toolchain::find(self, &BuildPlan::default(), None).is_ok()
    }
}

impl Toolchain {
    /// `commands` names more tools to show in the sandbox, if they are installed, with spaces between them.
    pub fn find(language: &Arc<Language>, plan: &BuildPlan, commands: Option<&str>) -> Result<Toolchain> {
        let names = commands.unwrap_or_default().split_whitespace();
        let extra = Vec::from_iter(names.map(|name| (format!("command {name}"), Tool::optional(name))));
        let mut tools = BTreeMap::new();
        let (followers, leaders): (Vec<_>, Vec<_>) = language
            .tools
            .iter()
            .chain(extra.iter().map(|(key, tool)| (key, tool)))
            .partition(|(_, tool)| tool.beside.is_some());
        for (key, tool) in leaders.into_iter().chain(followers) {
            let found = find_tool(tool, &tools);
            if tool.optional && found.is_err() {
                continue;
            }
            tools.insert(key.clone(), found.map_err(|cause| not_installed(language, cause))?);
        }
        for row in plan.rows(language) {
            if let Some(jar) = row.jars.iter().find(|jar| !Path::new(jar).is_file()) {
                return Err(not_installed(row, message!("no-such-file", path = jar)));
            }
        }
        let stamp =
            |path: &PathBuf| path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
        let stamps: Vec<_> = tools.values().map(stamp).collect();
        let rows = serde_json::to_string(&Vec::from_iter(plan.rows(language))).ok();
        let fingerprint = Digest::of(&(rows, plan, &tools, stamps));
        let prefixes =
            tools.values().flat_map(|tool| virtual_environment(tool).unwrap_or(vec![installation(tool)]));
        let jars = plan.jars(language);
        let exposed = language.expose.iter().chain(&jars).flat_map(|pattern| matching(pattern));
        // A project's own links lie within its packages, which are shown already.
        let links =
            tools.values().filter_map(|tool| npm_links(tool)).filter(|links| !links.ends_with(".bin"));
        let visible = prefixes.chain(links).chain(exposed).collect();
        // If the tools lie in several conda environments, the compiler's environment is taken.
        let is_compiler = |key: &String| {
            language.compile.as_ref().is_some_and(|command| command.starts_with(&format!("{{{key}}}")))
        };
        let conda = tools.iter().map(|(key, tool)| (is_compiler(key), installation(tool)));
        let conda_prefix =
            conda.filter(|(_, prefix)| prefix.join("conda-meta").is_dir()).max().map(|(_, prefix)| prefix);
        let libraries = Libraries::default();
        Ok(Toolchain {
            language: language.clone(),
            plan: plan.clone(),
            fingerprint,
            search_path: search_path(&tools),
            tools,
            visible,
            conda_prefix,
            libraries,
        })
    }

    /// `may_show` says whether a run may see a folder of the user's.
    pub fn with_libraries(self, may_show: &dyn Fn(&Path) -> bool) -> Result<Toolchain> {
        let lister =
            self.expand(self.language.list_libraries.as_deref().unwrap_or_default(), &self.tool_values())?;
        let libraries = Libraries::find(&self.language, &lister, may_show);
        let fingerprint = Digest::of(&(self.fingerprint, libraries.stamp(self.plan.rows(&self.language))));
        Ok(Toolchain { fingerprint, libraries, ..self })
    }

    pub fn has_tool(&self, key: &str) -> bool {
        self.tools.contains_key(key)
    }

    fn tool_values(&self) -> Vec<(&str, Vec<String>)> {
        self.tools.iter().map(|(key, path)| (&**key, vec![path.display().to_string()])).collect()
    }

    /// This toolchain with bare names for its tools, for another machine that will find them on `PATH`.
    pub fn anywhere(&self) -> Toolchain {
        let language = &self.language;
        let tools =
            language.tools.iter().filter_map(|(key, tool)| Some((key.clone(), tool.find.first()?.into())));
        Toolchain {
            language: language.clone(),
            plan: self.plan.clone(),
            fingerprint: Digest::of(&()),
            tools: tools.collect(),
            search_path: String::new(),
            visible: Vec::new(),
            conda_prefix: None,
            libraries: Libraries::default(),
        }
    }

    pub fn command(
        &self,
        template: &str,
        values: &Placeholders,
        role: Role,
        limits: ResourceLimits,
    ) -> Result<Command> {
        self.command_of_words(&self.language.words(template)?, values, role, limits)
    }

    pub fn command_of_words(
        &self,
        words: &[String],
        values: &Placeholders,
        role: Role,
        limits: ResourceLimits,
    ) -> Result<Command> {
        let mut known = sizes(limits.memory);
        known.extend(self.tool_values());
        known.extend(values.iter().cloned());

        for (key, text) in self.plan.values(&self.language) {
            let words = self.expand(text, &known)?;
            known.push((key, words));
        }
        let mut command = Command::new(role, fill_words(words, &known), limits);
        command.env.push(("PATH".into(), self.search_path.clone()));
        command.env.extend(self.libraries.variables.clone());
        command.libraries.clone_from(&self.libraries.folders);
        command.env.extend(
            self.plan.environment(&self.language).into_iter().map(|(name, text)| (name, fill(&text, &known))),
        );
        // Conda's wrapper scripts find their own installation through `CONDA_PREFIX`.
        let conda =
            self.conda_prefix.iter().map(|prefix| ("CONDA_PREFIX".into(), prefix.display().to_string()));
        command.env.extend(conda);
        command.toolchain = self.visible.clone();
        Ok(command)
    }

    fn expand(&self, template: &str, values: &Placeholders) -> Result<Vec<String>> {
        Ok(fill_words(&self.language.words(template)?, values))
    }
}

impl Tool {
    fn optional(name: &str) -> Tool {
        // Python is often a shim, which has to be asked where the real one is.
        let locate =
            name.starts_with("python").then(|| "-E -S -c 'import sys; print(sys.executable)'".into());
        Tool { find: vec![name.into()], locate, beside: None, optional: true }
    }
}

fn search_path(tools: &BTreeMap<String, PathBuf>) -> String {
    let folders = tools.values().filter_map(|tool| tool.parent()).map(|folder| folder.display().to_string());
    // The system's folders go late, or one tool found there would hide the others' versions.
    let own = folders.filter(|folder| folder != "/usr/bin" && folder != "/bin");
    // Within npm's own package, the file called `npm` works only where a Windows installer has put it.
    let (of_packages, own): (Vec<_>, Vec<_>) = own.partition(|folder| folder.contains("/node_modules/"));
    let links = tools.values().filter_map(|tool| Some(npm_links(tool)?.display().to_string()));
    [own, vec!["/usr/bin".into(), "/bin".into()], links.collect(), of_packages].concat().join(":")
}

/// A word that is only a placeholder may become any number of words.
pub fn fill_words(words: &[String], values: &Placeholders) -> Vec<String> {
    let fill_word = |word: &String| {
        let name = word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        let whole = values.iter().find(|(key, _)| Some(*key) == name);
        whole.map_or_else(|| vec![fill(word, values)], |(_, words)| words.clone())
    };
    words.iter().flat_map(fill_word).collect()
}

fn not_installed(language: &Language, cause: Message) -> Error {
    let message = message!("not-installed", language = &language.name, cause = cause);
    match language.install.is_empty() {
        true => Error::judge(message),
        false => Error::judge(message).help(Message::by_id_or_text(&language.install)),
    }
}

fn fill(text: &str, values: &Placeholders) -> String {
    let fill_one = |text: String, (key, words): &(&str, Vec<String>)| match text.contains('{') {
        true => text.replace(&format!("{{{key}}}"), &words.join(" ")),
        false => text,
    };
    values.iter().fold(text.to_owned(), fill_one)
}

/// The heap and stack sizes, for runtimes that must be told them. The heap leaves room for the runtime's own
/// memory, so that uncollected garbage cannot take a program over the limit.
fn sizes(memory: u64) -> Vec<(&'static str, Vec<String>)> {
    let total = memory / MB;
    let heap = total.saturating_sub(64 + total / 32).max(total / 4).max(8);
    // macOS gives the main thread at most 64 MB.
    let stack = total.clamp(2, if cfg!(target_os = "macos") { 60 } else { 1024 });
    let numbers = [
        ("memory_mb", total),
        ("heap_mb", heap),
        ("young_mb", (heap / 8).clamp(2, 128)),
        ("stack_mb", stack),
        ("stack_kb", stack * 960),
    ];
    numbers.map(|(key, number)| (key, vec![number.to_string()])).into()
}

fn find_tool(tool: &Tool, found: &BTreeMap<String, PathBuf>) -> Result<PathBuf, Message> {
    let neighbour = tool.beside.as_ref().and_then(|key| found.get(key));
    let beside =
        neighbour.into_iter().flat_map(|path| tool.find.iter().map(|name| path.with_file_name(name)));
    let on_path = tool.find.iter().flat_map(|name| which::which_all(name).into_iter().flatten());
    let is_real = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|real| !COMPILER_CACHES.iter().any(|name| real.ends_with(name)))
    };
    let mut cause = message!("toolchain-not-on-path", names = tool.find.join("` or `"));
    // A version manager's shim fails if its version is not selected, so later tools on `PATH` are tried too.
    // A shim that cannot be asked for its real tool would not work in the sandbox.
    let is_usable = |path: &PathBuf| {
        tool.locate.is_some() || !tool.optional || !path.with_file_name("").ends_with("shims")
    };
    for candidate in beside.chain(on_path).filter(is_real).filter(is_usable) {
        match locate(tool, &candidate) {
            Ok(path) if virtual_environment(&path).is_some() => return Ok(with_real_folder(&path)),
            Ok(path) => return Ok(past_links(path)),
            Err(why) => cause = message!("toolchain-broken", path = &*candidate, cause = why),
        }
    }
    Err(cause)
}

fn locate(tool: &Tool, candidate: &Path) -> Result<PathBuf, String> {
    let Some(question) = &tool.locate else { return Ok(candidate.into()) };
    let mut path = PathBuf::from(host::ask(candidate, &shlex::split(question).unwrap_or_default())?.trim());
    if path.is_dir() {
        path = path.join("bin").join(candidate.file_name().unwrap_or_default());
    }
    Ok(if path.is_file() { path } else { candidate.into() })
}

/// Follows links as far as the tool's real folder, but not within that folder. `clang++` is a link to
/// `clang`, and must be called by its own name.
fn past_links(mut path: PathBuf) -> PathBuf {
    let Ok(real) = path.canonicalize() else { return path };
    while let (Some(folder), Some(name)) =
        (path.parent().and_then(|parent| parent.canonicalize().ok()), path.file_name())
    {
        if Some(&*folder) == real.parent() {
            return folder.join(name);
        }
        let Ok(target) = path.read_link() else { break };
        path = folder.join(target);
    }
    real
}

/// The folder that a tool and its libraries were installed into.
fn installation(tool: &Path) -> PathBuf {
    let folder = tool.parent().unwrap_or(tool);
    let is_package_root = |above: &&Path| above.join("conda-meta").is_dir() || above.join("Cellar").is_dir();
    // A tool from npm needs the packages that lie beside its own.
    if let Some(packages) = folder.ancestors().filter(|above| above.ends_with("node_modules")).last() {
        return packages.into();
    }
    let above_bin = folder.parent().filter(|_| folder.ends_with("bin"));
    folder.ancestors().find(is_package_root).or(above_bin).unwrap_or(folder).into()
}

/// For a tool from npm, the folder of links that give each package's commands their names.
fn npm_links(tool: &Path) -> Option<PathBuf> {
    let packages = Some(installation(tool)).filter(|folder| folder.ends_with("node_modules"))?;
    match packages.ends_with("lib/node_modules") {
        true => Some(packages.ancestors().nth(2)?.join("bin")),
        false => Some(packages.join(".bin")),
    }
}

fn with_real_folder(path: &Path) -> PathBuf {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(path.file_name()).map_or(path.into(), |(folder, name)| folder.join(name))
}

/// The parts of a Python virtual environment that the sandbox must show, and the installation that its links
/// lead to. The environment's whole folder is not shown, since it may also hold a project's other files.
fn virtual_environment(python: &Path) -> Option<Vec<PathBuf>> {
    const MAX_LINKS: usize = 40;
    let root = python.parent()?.parent()?;
    let settings = std::fs::read_to_string(root.join("pyvenv.cfg")).ok()?;
    let home = settings.lines().find_map(|line| Some(line.strip_prefix("home")?.split_once('=')?.1.trim()));
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let links = std::iter::successors(Some(python.to_owned()), follow).take(MAX_LINKS);
    let interpreters =
        links.chain(home.map(|home| Path::new(home).join("python"))).chain(python.canonicalize());
    let bases = interpreters.filter(|path| !path.starts_with(root)).map(|path| installation(&path));
    Some(bases.chain(["bin", "lib", "lib64", "pyvenv.cfg"].map(|name| root.join(name))).collect())
}

/// The paths that match a pattern, which may end in `*`.
fn matching(pattern: &str) -> Vec<PathBuf> {
    let Some(start) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let entries = Path::new(start).parent().and_then(|folder| folder.read_dir().ok());
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.to_string_lossy().starts_with(start)).collect()
}

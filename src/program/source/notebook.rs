//! A Jupyter notebook as a Python program: its code cells in order, without IPython's magics.

use regex_lite::{Captures, Regex};
use serde_json::Value;
use std::sync::LazyLock;

pub const EXTENSION: &str = ".ipynb";
const FIRST_LINE: &str = "# The code cells of a notebook.\n";
/// The line before each cell, with its number among all the notebook's cells. Editors know this form too.
const CELL_MARK: &str = "# %% notebook cell ";
/// Magics that run the Python which follows them. Any other takes something that is not Python.
const WRAPPING_MAGICS: [&str; 4] = ["time", "timeit", "capture", "prun"];
/// In a cell of one line, IPython takes these for magics even with no `%`.
const BARE_MAGICS: &str =
    "pip conda ls cd pwd cat mkdir rm cp mv env who whos history matplotlib load_ext run";
/// What a notebook has with no import. What `display` shows is no part of the output.
const BUILT_IN: [(&str, &str); 2] = [
    ("display(", "display = lambda *values, **options: None\n"),
    ("get_ipython(", "from unittest.mock import MagicMock as get_ipython\n"),
];
const CAPTURE: &str = "import io as _io, sys as _sys; _stdout, _sys.stdout = _sys.stdout, _io.StringIO()";
const END_CAPTURE: &str = "_sys.stdout = _stdout";
/// Lets later cells import a file that a cell has written.
const FIND_WRITTEN: &str =
    "import importlib as _lib, sys as _sys; _sys.path.insert(0, ''); _lib.invalidate_caches()";

/// The program in a notebook, or `None` if the bytes are no notebook of Python.
pub fn script_of(bytes: &[u8]) -> Option<String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    bytes.trim_ascii_start().starts_with(b"{").then_some(())?;
    let notebook: Value = serde_json::from_slice(bytes).ok()?;
    let metadata = &notebook["metadata"];
    let language = metadata["kernelspec"]["language"].as_str().or(metadata["language_info"]["name"].as_str());
    language.is_none_or(|name| name.to_lowercase().starts_with("python")).then_some(())?;

    let (mut script, mut futures) = (String::new(), String::new());
    for (number, cell) in
        (1..).zip(notebook["cells"].as_array()?).filter(|(_, cell)| cell["cell_type"] == "code")
    {
        let text = match &cell["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            whole => whole.as_str().unwrap_or_default().to_owned(),
        };
        script += &format!("{CELL_MARK}{number}\n");
        for line in python_of(&text).split_inclusive('\n') {
            // Any cell may start with such an import, but a script must have it first.
            let is_future = line.starts_with("from __future__ import ") && !line.contains(['(', '\\']);
            futures += if is_future { line } else { "" };
            script += if is_future { "\n" } else { line };
        }
    }
    let used = BUILT_IN.iter().filter(|(name, _)| script.contains(name));
    let prelude = String::from_iter(used.map(|(_, definition)| *definition));
    Some(format!("{FIRST_LINE}{futures}{prelude}{script}"))
}

/// Whether `script_of` has made this text.
pub fn is_script(text: &[u8]) -> bool {
    text.starts_with(FIRST_LINE.as_bytes())
}

/// Each line stays at its place, so that a line of the script is a line of the cell.
fn python_of(cell: &str) -> String {
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let words = Vec::from_iter(first.split_whitespace());
    if let ["%%writefile" | "%%file", .., file] = words[..] {
        let body = cell.split_once(first).and_then(|(_, rest)| rest.split_once('\n')).unwrap_or_default().1;
        // A JSON string is a string of Python too.
        let [file, body] = [file, &format!("{}\n", body.trim_end_matches('\n'))].map(Value::from);
        let mode = if words.contains(&"-a") { "a" } else { "w" };
        return format!(
            "with open({file}, '{mode}', encoding='utf-8') as _file: _file.write({body})\n{FIND_WRITTEN}\n"
        );
    }
    let is_operand = |word: &&str| word.starts_with(['=', '(', '[', ',', ':', '+']) || word.ends_with('=');
    if cell.trim() == first.trim()
        && words.first().is_some_and(|word| BARE_MAGICS.split(' ').any(|magic| magic == *word))
        && !words.get(1).is_some_and(is_operand)
    {
        return without_magics(&format!("%{}", first.trim()));
    }
    // IPython takes the first line's indent off every line.
    let indent = &first[..first.len() - first.trim_start_matches([' ', '\t']).len()];
    let lines = cell.split_inclusive('\n').map(|line| line.strip_prefix(indent).unwrap_or(line));
    let python = without_magics(&String::from_iter(lines));
    match words.first() {
        Some(&"%%capture") if !words.contains(&"--no-stdout") => format!("{CAPTURE}{python}{END_CAPTURE}\n"),
        _ => python,
    }
}

fn without_magics(cell: &str) -> String {
    static MAGIC: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(\s*)(?:([\w., ]+=\s*)?(?:(%+)(\w+)|!)(.*)|\?.*|[\w.]+\?\??\s*)$").expect("it is valid")
    });
    let (mut script, mut scanner, mut continues_magic) = (String::new(), Scanner::default(), false);
    for line in cell.lines() {
        let magic = MAGIC.captures(line).filter(|_| scanner.is_between_statements());
        let kept = match &magic {
            _ if continues_magic => String::new(),
            None => line.into(),
            Some(magic) => {
                let part = |at: usize| magic.get(at).map_or("", |part| part.as_str());
                let (indent, target, code) = (part(1), part(2), part(5).trim_start());
                match (part(3), WRAPPING_MAGICS.contains(&part(4))) {
                    ("%%", false) => return String::new(),
                    ("%", true) if part(4) == "time" => format!("{indent}{target}{code}"),
                    ("%", _) if let Some(module) = module_run_by(part(4), code) => {
                        format!("{indent}from {module} import *")
                    }
                    _ if !target.is_empty() => format!("{indent}{target}[]"),
                    _ if indent.is_empty() => String::new(),
                    _ => format!("{indent}pass"),
                }
            }
        };
        continues_magic =
            (continues_magic || magic.is_some()) && line.ends_with('\\') && !kept.ends_with('\\');
        scanner.read(&kept);
        script += &(kept + "\n");
    }
    script
}

/// `%run helper.py` gives the notebook that file's names, as an import does.
fn module_run_by<'a>(magic: &str, rest: &'a str) -> Option<&'a str> {
    let module = rest.trim().trim_start_matches("./").strip_suffix(".py").filter(|_| magic == "run")?;
    module.chars().all(|letter| letter.is_alphanumeric() || letter == '_').then_some(module)
}

/// Follows brackets and strings, inside which a line that starts with `%` or `!=` is Python.
#[derive(Default)]
struct Scanner {
    depth: usize,
    quote: Option<&'static str>,
    is_continued: bool,
}

impl Scanner {
    fn is_between_statements(&self) -> bool {
        self.depth == 0 && self.quote.is_none() && !self.is_continued
    }

    fn read(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        while let Some(&first) = rest.first().filter(|&&first| first != b'#' || self.quote.is_some()) {
            let mut quotes = ["\"\"\"", "'''", "\"", "'"]
                .into_iter()
                .filter(|quote| self.quote.is_none_or(|open| open == *quote));
            let mut length = 1;
            match quotes.find(|quote| rest.starts_with(quote.as_bytes())) {
                Some(quote) => (self.quote, length) = (self.quote.xor(Some(quote)), quote.len()),
                None if first == b'\\' => length = rest.len().min(2),
                None if self.quote.is_some() => {}
                None if b"([{".contains(&first) => self.depth += 1,
                None if b")]}".contains(&first) => self.depth = self.depth.saturating_sub(1),
                None => {}
            }
            rest = &rest[length..];
        }
        self.is_continued = rest.is_empty() && line.ends_with('\\');
        self.quote.take_if(|quote| quote.len() == 1 && !self.is_continued);
    }
}

/// The cell that holds a line of the script, and the line's number within that cell.
pub fn place_in(script: &[u8], line: usize) -> Option<(usize, usize)> {
    let before = str::from_utf8(script).ok()?.lines().take(line).enumerate();
    let (at, cell) =
        before.filter_map(|(at, text)| Some((at, text.strip_prefix(CELL_MARK)?.parse().ok()?))).last()?;
    Some((cell, line - at - 1))
}

/// A message of Python or of a test framework, with each line of the script `file` named by its cell.
pub fn with_cells(message: &str, file: &str, script: &[u8]) -> String {
    let Ok(place) = Regex::new(&format!(r#"\b{}(", line |, line |:)(\d+)"#, regex_lite::escape(file))) else {
        return message.into();
    };
    let by_cell = |found: &Captures| match found[2].parse().ok().and_then(|line| place_in(script, line)) {
        Some((cell, line)) => {
            format!("{file}{}, cell {cell}, line {line}", if found[1].starts_with('"') { "\"" } else { "" })
        }
        None => found[0].to_owned(),
    };
    place.replace_all(message, by_cell).into()
}

#[test]
fn magics_go_and_python_that_looks_like_one_stays() {
    for (cell, python) in [
        ("%matplotlib inline\n!pip install a \\\n  b\nx = 1", "\n\n\nx = 1\n"),
        ("if a:\n    !ls\nfiles = !ls\nlen?", "if a:\n    pass\nfiles = []\n\n"),
        ("%%time\n%time x = f(1)\ny = %time f(2)", "\nx = f(1)\ny = f(2)\n"),
        ("%%bash\nls", ""),
        ("pip install numpy\n", "\n"),
        ("cd ..", "\n"),
        ("ls = [1]", "ls = [1]\n"),
        ("cat *= 2", "cat *= 2\n"),
        ("%run helper.py", "from helper import *\n"),
        ("x = (7\n%n\n!= 0)  # (\n%pwd", "x = (7\n%n\n!= 0)  # (\n\n"),
        (
            "s = \"\"\"it's\n%d\n!\n\"\"\" \\\n%n\nx = y %n",
            "s = \"\"\"it's\n%d\n!\n\"\"\" \\\n%n\nx = y %n\n",
        ),
    ] {
        assert_eq!(python_of(cell), python);
    }
}

#[test]
fn a_line_is_named_by_its_cell() {
    let cells = r#"[{"cell_type": "markdown", "source": "a"}, {"cell_type": "code", "source": ["a\n", "b"]}, {"cell_type": "code", "source": "c"}]"#;
    let script = script_of(format!(r#"{{"cells": {cells}}}"#).as_bytes()).unwrap();
    let said = with_cells("File \"a.py\", line 4, in f\na.py:6: no\ndata.py:5", "a.py", script.as_bytes());
    assert_eq!(said, "File \"a.py\", cell 2, line 2, in f\na.py, cell 3, line 1: no\ndata.py:5");
    assert_eq!(script_of(br#"{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}"#), None);
}

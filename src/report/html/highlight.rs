//! Colours a source by its grammar's own queries. A language with no grammar here stays plain.

use crate::files::{Learned, note_missed_deadline};
use crate::program::{Grammar, Language};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use tree_sitter_highlight::{HighlightConfiguration, HighlightEvent, Highlighter};

/// The names in the queries that get a colour. Each is a class in `theme.css` too.
pub const CLASSES: [&str; 7] = ["comment", "string", "number", "constant", "keyword", "type", "function"];
/// A text that is no program can take a parser minutes. It then stays plain.
const MAX_TIME: Duration = Duration::from_secs(5);

#[derive(Debug, PartialEq, Serialize)]
pub struct Span<'a> {
    pub text: &'a str,
    pub class: Option<&'static str>,
}

/// A span as it is kept for the next report: its length in bytes, and its place in `CLASSES`.
#[derive(Serialize, Deserialize)]
struct KeptSpan(usize, Option<usize>);

/// One line, as `listing.html` takes it.
#[derive(Default, Serialize)]
pub struct Line<'a> {
    pub spans: Vec<Span<'a>>,
    pub is_marked: bool,
}

/// The whole of `text`, cut wherever its colour changes.
pub fn spans<'a>(text: &'a str, language: Option<&Language>, learned: &Learned) -> Vec<Span<'a>> {
    let kept = language.and_then(|language| {
        learned.get(&(language.digest_of_syntax(), text), || within_time(text, configuration(language)?))
    });
    let mut rest = text;
    let span = |KeptSpan(bytes, class): KeptSpan| {
        let own;
        (own, rest) = rest.split_at_checked(bytes)?;
        Some(Span { text: own, class: class.map(|at| CLASSES[at]) })
    };
    let coloured = kept.and_then(|kept| kept.into_iter().map(span).collect());
    coloured.unwrap_or_else(|| vec![Span { text, class: None }])
}

/// `is_marked` is asked with each line's number, counted from 1.
pub fn lines<'a>(spans: &[Span<'a>], is_marked: impl Fn(usize) -> bool) -> Vec<Line<'a>> {
    let mut lines = vec![Line { spans: Vec::new(), is_marked: is_marked(1) }];
    for span in spans {
        for (at, text) in span.text.split('\n').enumerate() {
            if at > 0 {
                lines.push(Line { spans: Vec::new(), is_marked: is_marked(lines.len() + 1) });
            }
            if let Some(line) = lines.last_mut().filter(|_| !text.is_empty()) {
                line.spans.push(Span { text, class: span.class });
            }
        }
    }
    lines
}

fn within_time(text: &str, configuration: &HighlightConfiguration) -> Option<Vec<KeptSpan>> {
    let (is_cancelled, (running, ended)) = (&AtomicUsize::new(0), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if ended.recv_timeout(MAX_TIME) == Err(RecvTimeoutError::Timeout) {
                note_missed_deadline();
                is_cancelled.store(1, Relaxed);
            }
        });
        let spans = coloured(text, configuration, is_cancelled);
        drop(running);
        spans
    })
}

fn coloured(
    text: &str,
    configuration: &HighlightConfiguration,
    is_cancelled: &AtomicUsize,
) -> Option<Vec<KeptSpan>> {
    let (mut highlighter, mut open, mut spans) = (Highlighter::new(), Vec::new(), Vec::new());
    for event in
        highlighter.highlight(configuration, text.as_bytes(), None, Some(is_cancelled), |_| None).ok()?
    {
        match event.ok()? {
            HighlightEvent::HighlightStart(class) => open.push(class.0),
            HighlightEvent::HighlightEnd => _ = open.pop(),
            HighlightEvent::Source { start, end } => spans.push(KeptSpan(end - start, open.last().copied())),
        }
    }
    Some(spans)
}

/// Compiling a grammar's queries is slow, so it is done once, and only for a language that is shown.
fn configuration(language: &Language) -> Option<&'static HighlightConfiguration> {
    use {
        tree_sitter_c as c, tree_sitter_cpp as cpp, tree_sitter_java as java, tree_sitter_javascript as js,
    };
    use {tree_sitter_python as python, tree_sitter_rust as rust};
    static COMPILED: [OnceLock<HighlightConfiguration>; 6] = [const { OnceLock::new() }; 6];
    let (slot, grammar, queries): (usize, _, &[&str]) = match Grammar::of(language)? {
        Grammar::C if language.source_extensions().next() == Some("c") => {
            (0, c::LANGUAGE, &[c::HIGHLIGHT_QUERY])
        }
        Grammar::C => (1, cpp::LANGUAGE, &[c::HIGHLIGHT_QUERY, cpp::HIGHLIGHT_QUERY]),
        Grammar::Java => (2, java::LANGUAGE, &[java::HIGHLIGHTS_QUERY]),
        Grammar::JavaScript => (3, js::LANGUAGE, &[js::HIGHLIGHT_QUERY]),
        Grammar::Python => (4, python::LANGUAGE, &[python::HIGHLIGHTS_QUERY]),
        Grammar::Rust => (5, rust::LANGUAGE, &[rust::HIGHLIGHTS_QUERY]),
    };
    Some(COMPILED[slot].get_or_init(|| {
        let mut configuration = HighlightConfiguration::new(grammar.into(), "", &queries.concat(), "", "")
            .expect("a grammar's own queries are valid");
        configuration.configure(&CLASSES);
        configuration
    }))
}

#[test]
fn each_grammar_colours_what_a_lexer_would_mistake_and_loses_no_text() {
    let catalog = crate::program::Catalog::load(&Default::default()).unwrap();
    for (name, text, class, wanted) in [
        ("a.c", "int class = 1; /* 한\n글 */ }{", "comment", "/* 한\n글 */"),
        ("a.cpp", "auto s = R\"(a \" // b)\";", "string", "R\"(a \" // b)\""),
        ("A.java", "class A { int def = 0x1F; }", "keyword", "class"),
        ("a.js", "f(/\"/); // x", "comment", "// x"),
        ("a.py", "n = 7 // 2 # half", "comment", "# half"),
        ("a.rs", "fn f<'a>(s: &'a str) { \"x\"; }", "string", "\"x\""),
        ("a.go", "func main() {}", "keyword", ""),
    ] {
        let spans = spans(text, catalog.by_file_name(name).as_deref(), &Learned::default());
        let of_class = spans.iter().filter(|span| span.class == Some(class));
        assert_eq!(String::from_iter(of_class.map(|span| span.text)), wanted, "{name}");
        let line = |line: &Line| String::from_iter(line.spans.iter().map(|span| span.text));
        assert_eq!(Vec::from_iter(lines(&spans, |_| false).iter().map(line)).join("\n"), text);
    }
}

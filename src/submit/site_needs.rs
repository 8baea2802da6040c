//! What a program had on its own site and lacks here. Such a failure says nothing of the program.

use crate::check::Verdict;
use crate::error::{Error, Result};
use crate::judge::Judgement;
use crate::problem::Problem;
use crate::problem::sites::Site;
use crate::program::Source;
use crate::program::driver::Dialect;
use crate::text::messages::{Message, message};
use regex_lite::Regex;

/// How a compiler or a runtime misses a name that LeetCode gives every solution.
const LEETCODE_NAMES: &str = concat!(
    r"ReferenceError: (_|(?:Min|Max)?(?:PriorityQueue|Heap)|Queue|Deque|AvlTree|BinarySearchTree) is not defined",
    r"|NameError: name '(Sorted(?:List|Set|Dict))'|unknown type name .(UT_hash_handle)"
);
/// LeetCode's template for Python 2, whose files end in `.py` too.
const PYTHON_2_TEMPLATE: &str = r"(?s)class \w+\(object\):.*:(?:rtype|type \w+):";

/// How Python 3 refuses what only Python 2 has.
const PYTHON_2_ONLY: &str =
    r"name '(?:xrange|unichr|unicode)' is not|attribute '(?:maxint|iter(?:items|keys|values)|has_key)'";
/// Code whose result differs between Python 2 and Python 3.
const PYTHON_2_RESULTS: &str = r"[^/]/[^/]|\b(?:round|map|filter|zip)\(";
/// Errors that Python 2 code may raise under Python 3, though wrong code raises them too.
const PYTHON_2_ERRORS: &str = r"(?:Syntax|Tab|Type|Name|Attribute|Import)Error|changed size during iteration";

/// A site calls functions in more languages than we do, and there that is no fault of the program.
pub fn ensure_callable(problem: &Problem, source: &Source) -> Result<()> {
    let is_called_by_site = problem.metadata.site.is_some() && problem.spec.kind.signature().is_some();
    match is_called_by_site && Dialect::of(&source.language).is_none() {
        true => Err(Error::input(message!("build-no-driver", language = &source.language.name))),
        false => Ok(()),
    }
}

/// The judge error that should stand in place of a failure, if this machine lacks what the site has.
pub fn unmet(judgement: &Judgement, problem: &Problem, source: &Source) -> Option<Error> {
    let site = problem
        .metadata
        .site
        .as_ref()
        .filter(|_| judgement.verdict.is_failure() && judgement.verdict != Verdict::JudgeError)?;
    let stderr = judgement
        .first_failure()
        .and_then(|test| test.evidence.as_ref())
        .map(|evidence| evidence.stderr.as_str().into());
    let said = judgement.message.clone().or(stderr).unwrap_or_default();
    let is_of_machine = |hint: &Message| match hint.id.as_str() {
        "hint-newer-version" | "hint-newer-csharp" | "hint-boost" => true,
        "hint-missing-module" => site.calls_functions(),
        _ => false,
    };
    let of_leetcode =
        || (*site == Site::LeetCode).then(|| lack_on_leetcode(&said.to_string(), source)).flatten();
    let cause = judgement.hint.clone().filter(is_of_machine).or_else(of_leetcode)?;
    Some(Error::judge(Message::join([cause, said.map_text(&|text| text.trim_end().into())], "\n")))
}

fn lack_on_leetcode(said: &str, source: &Source) -> Option<Message> {
    let names = Regex::new(LEETCODE_NAMES).expect("it is valid");
    if let Some(name) = names.captures(said).and_then(|found| found.iter().skip(1).flatten().next()) {
        return Some(message!("needs-site-library", name = name.as_str()));
    }
    let has = |pattern: &str, text: &str| Regex::new(pattern).expect("it is valid").is_match(text);
    let may_be_cause = |code: &str| has(PYTHON_2_RESULTS, code) || has(PYTHON_2_ERRORS, said);
    let mut texts = source.named_files().map(|(_, bytes)| String::from_utf8_lossy(bytes));
    let is_python_2 = source.language.is_source("a.py")
        && (has(PYTHON_2_ONLY, said)
            || texts.any(|code| has(PYTHON_2_TEMPLATE, &code) && may_be_cause(&code)));
    is_python_2.then(|| message!("needs-python-2"))
}

//! Asks the compiler where a C or C++ program stores a 64-bit integer in a narrower one. No sanitizer of
//! GCC checks that.

use crate::error::Result;
use crate::judge::{Judge, PreparedProblem, SourceLine};
use crate::program::{BuildResult, CourseBuild, Grammar, Source};
use regex_lite::Regex;

const WARNING: &str = r"(?m)^(.+?):(\d+):\d+: error: (conversion from [‘']long long[^\n\[]*|implicit conversion loses integer precision: 'long long[^\n\[]*)";

/// The line and the compiler's words, if exactly one line narrows a `long long`.
pub fn only_line(
    judge: &Judge,
    prepared: &PreparedProblem,
    source: &Source,
) -> Result<Option<(SourceLine, String)>> {
    let is_c = Grammar::of(&source.language) == Some(Grammar::C);
    if !is_c {
        return Ok(None);
    }
    let standard = source.language.values.get("standard").map(|standard| format!("-std={standard}"));
    let flags = format!("{} -Werror=conversion -Wno-sign-conversion", standard.unwrap_or_default());
    let strict = source.clone().built_as_in(&CourseBuild { flags: Some(flags), ..CourseBuild::default() });
    let BuildResult::Rejected(said) = judge.build(&prepared.problem.spec, &strict)? else { return Ok(None) };
    let (said, warning) = (said.to_string(), Regex::new(WARNING).expect("it is valid"));
    let mut lines = Vec::from_iter(warning.captures_iter(&said).filter_map(|found| {
        let file = source.files.keys().position(|name| source.real_name(name) == &found[1])?;
        Some((SourceLine { file, line: found[2].parse().ok()? }, found[3].trim().to_owned()))
    }));
    lines.dedup_by_key(|(place, _)| *place);
    Ok(lines.pop().filter(|_| lines.is_empty()))
}

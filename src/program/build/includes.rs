//! Which headers of a C++ file can be precompiled without changing what it means.

use crate::program::plan::Purpose;
use crate::program::source::names::folder_of;
use crate::program::source::{Source, compiled_files};

/// The system headers that a lone source includes before anything else, in its own order. Precompiling
/// exactly these changes nothing, so a header that the author forgot still causes an error.
pub fn leading_includes(source: &Source) -> Option<String> {
    let [only] = compiled_files(source)[..] else { return None };
    let text = str::from_utf8(&source.files[only]).ok().filter(|_| source.language.precompile.is_some())?;
    let (mut rest, mut includes) = (text.trim_start(), String::new());
    loop {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let header = line
            .trim_end()
            .strip_prefix("#include")
            .and_then(|rest| rest.trim_start().strip_prefix('<')?.strip_suffix('>'));
        let comment = rest
            .strip_prefix("/*")
            .and_then(|inside| inside.split_once("*/"))
            .filter(|(inside, _)| !inside.contains(['\\', '?']));
        rest = match (header, comment) {
            (Some(name), _)
                if name
                    .chars()
                    .all(|character| character.is_ascii_alphanumeric() || "_+./".contains(character))
                    && !name.starts_with(['.', '/'])
                    && !name.contains("..") =>
            {
                includes += &format!("#include <{name}>\n");
                after
            }
            (_, Some((_, after))) => after,
            _ if line.starts_with("//") && !line.contains(['\\', '?', '\r']) => after,
            _ => return Some(includes).filter(|includes| !includes.is_empty()),
        }
        .trim_start();
    }
}

/// The text of `testlib.h`, if a helper includes it with nothing before it that could change its meaning.
pub fn leading_testlib(source: &Source) -> Option<&str> {
    let [only] = compiled_files(source)[..] else { return None };
    let text = str::from_utf8(&source.files[only]).ok().filter(|_| source.plan.purpose == Purpose::Helper)?;
    let (before, _) = text.split_once("#include \"testlib.h\"")?;
    let is_harmless =
        |line: &str| !line.trim_start().starts_with('#') || line.trim_start().starts_with("#include <");
    let header = source.files.get(&format!("{}testlib.h", folder_of(only)))?;
    str::from_utf8(header).ok().filter(|_| before.lines().all(is_harmless))
}

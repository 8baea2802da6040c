//! Which of a source's files are compiled, and at which file the program starts.

use super::Source;
use super::names::is_called_main;
use crate::text::messages::{Message, message};

/// The files that go to the compiler.
pub fn compiled_files(source: &Source) -> Vec<&String> {
    if let Some(compiled) = &source.layout.compiled {
        return compiled.iter().collect();
    }
    let all = || source.files.keys();
    let own: Vec<_> = all().filter(|name| source.language.is_source(name)).collect();
    let companions: Vec<_> = all().filter(|name| source.language.is_companion(name)).collect();
    [own, companions, all().collect()].into_iter().find(|files| !files.is_empty()).unwrap_or_default()
}

/// The file at which the program starts. If that is unclear, the error is a message for the author.
pub fn main_file(source: &Source) -> Result<String, Message> {
    let files = compiled_files(source);
    let only =
        |test: &dyn Fn(&str) -> bool| match files.iter().filter(|name| test(name)).collect::<Vec<_>>()[..] {
            [name] => Some((*name).clone()),
            _ => None,
        };
    only(&|name| Some(name) == source.entry.as_deref())
        .or_else(|| source.layout.start.clone())
        .or_else(|| only(&|_| true))
        .or_else(|| only(&|name| is_called_main(name) && !name.contains('/')))
        .or_else(|| only(&is_called_main))
        .ok_or_else(|| {
            let names: Vec<&str> = files.iter().map(|name| name.as_str()).collect();
            message!("build-which-start", names = names.join(", "))
        })
}

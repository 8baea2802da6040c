//! Makes a whole program of a function. The driver reads the arguments as JSON, calls the function,
//! and prints the result as `signature::split_result` expects it. Each language has a file here.

mod arrays;
mod c;
mod choice;
mod class;
mod cpp;
mod declared;
mod definition;
mod dialect;
mod java;
mod javascript;
mod nodes;
mod offered;
mod python;
mod rust;
mod settings;
mod starter;
#[cfg(test)]
mod tests;

pub use choice::Mismatch;
pub use dialect::Dialect;
pub use offered::{Offered, Written, offered};

use super::language::Catalog;
use super::source::Source;
use crate::signature::Signature;
use crate::text::messages::{Message, message};

/// Every file that a driver adds to a program has this in its name.
const OURS: &str = "grade_driver";

/// The variable that gives a C function's driver the sizes of the answer's lists.
pub const RESULT_SIZES: &str = "GRADE_RESULT_SIZES";

/// Whether a file defines a function or a class with the signature's name, whatever its parameters.
pub fn defines(signature: &Signature, dialect: Dialect, text: &str) -> bool {
    let functions = dialect.read(text).map(|syntax| definition::all_in(&syntax, dialect, ""));
    let functions = functions.unwrap_or_default();
    match signature.is_class() {
        true => class::members(&functions, &signature.name, dialect).next().is_some(),
        false => functions.iter().any(|function| function.has_name_of(signature, dialect)),
    }
}

/// The compiler's errors, as the student should read them. Errors in the driver mean that the function is not
/// as the problem asks, so the expected signature is put before them.
pub fn explain_rejection(signature: &Signature, source: &Source, said: Message) -> Message {
    let is_includer = |line: &&str| line.starts_with("In file included from") && line.contains(OURS);
    let said =
        said.map_text(&|text| Vec::from_iter(text.lines().filter(|line| !is_includer(line))).join("\n"));
    match Dialect::of(&source.language).filter(|_| said.as_verbatim().is_some_and(|text| text.contains(OURS)))
    {
        Some(dialect) => Message::join([dialect.expected(signature), said], "\n\n"),
        None => said,
    }
}

impl Source {
    /// The whole programs to try, in order. The first has the student's file as it is, and a later one may
    /// add the headers or imports that online judges supply.
    pub fn with_driver(&self, signature: &Signature, catalog: &Catalog) -> Result<Vec<Source>, Mismatch> {
        let Some(dialect) = Dialect::of(&self.language) else {
            let message = message!("build-no-driver", language = &self.language.name);
            return Err(Mismatch { message, is_unsure: false });
        };
        let function = choice::choose(self, signature, dialect)?;
        let mut source = self.clone();
        let text = String::from_utf8_lossy(&self.files[&function.file]).into_owned();
        (source.layout.makefile, source.layout.make_target, source.layout.module) = (None, None, None);
        Ok(match dialect {
            Dialect::Python => vec![python::with_driver(source, signature, &function)],
            Dialect::JavaScript => vec![javascript::with_driver(source, signature, &function, &text)],
            Dialect::Java => java::with_driver(source, signature, &function, &text),
            Dialect::Rust => vec![rust::with_driver(source, signature, &function, &text, catalog)],
            Dialect::C | Dialect::Cpp => c::with_driver(source, signature, &function, &text, dialect),
        })
    }

    fn start_at(&mut self, name: &str, text: String) {
        self.add_compiled(name, text.as_bytes());
        (self.layout.start, self.entry) = (Some(name.into()), None);
    }
}

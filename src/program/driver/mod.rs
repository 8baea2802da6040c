//! Makes a whole program of a function. The driver reads the arguments as JSON, calls the function,
//! and prints the result as `signature::split_result` expects it.

mod arrays;
mod c;
mod choice;
mod declared;
mod definition;
mod starter;

pub use choice::Mismatch;
pub use starter::Dialect;

use super::language::Catalog;
use super::source::Source;
use super::source::names::folder_of;
use super::source::syntax::{Grammar, nodes};
use crate::signature::{Signature, Type};
use definition::Definition;
use serde_json::{Value, json};

/// Our files have this in their names.
const OURS: &str = "grade_driver";
/// The judges that have a `Solution` class supply these, so a file from there has no imports.
const USUAL_JAVA: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; ";
const USUAL_RUST: &str = "#[allow(dead_code)] struct Solution;";

/// Whether a file defines a function of that name, whatever its parameters.
pub fn defines(signature: &Signature, dialect: Dialect, text: &str) -> bool {
    definition::all_in(dialect, "", text).iter().any(|it| it.has_name_of(signature, dialect))
}

/// The compiler's words, with what was expected if they are about the driver.
pub fn explain_rejection(signature: &Signature, source: &Source, said: String) -> String {
    match Dialect::of(&source.language).filter(|_| said.contains(OURS)) {
        Some(dialect) => format!("{}\n\n{said}", dialect.expected(signature)),
        None => said,
    }
}

impl Source {
    pub fn with_driver(&self, signature: &Signature, catalog: &Catalog) -> Result<Source, Mismatch> {
        let Some(dialect) = Dialect::of(&self.language) else {
            let message = format!(
                "A function cannot be judged in {}. Write it in Python, Java, C, C++, Rust or JavaScript.",
                self.language.name
            );
            return Err(Mismatch { message, is_unsure: false });
        };
        let function = choice::choose(self, signature, dialect)?;
        let mut source = self.clone();
        let text = String::from_utf8_lossy(&self.files[&function.file]).into_owned();
        (source.layout.makefile, source.layout.make_target, source.layout.module) = (None, None, None);
        match dialect {
            Dialect::Python => source.add_python_driver(signature, &function),
            Dialect::JavaScript => source.add_javascript_driver(&function),
            Dialect::Java => source.add_java_driver(&function, &text),
            Dialect::Rust => source.add_rust_driver(signature, &function, &text, catalog),
            Dialect::C | Dialect::Cpp => c::add_driver(&mut source, signature, &function, &text, dialect),
        }
        Ok(source)
    }

    fn start_at(&mut self, name: &str, text: String) {
        self.add_compiled(name, text.as_bytes());
        (self.layout.start, self.entry) = (Some(name.into()), None);
    }

    fn add_python_driver(&mut self, signature: &Signature, function: &Definition) {
        /// What the driver must make of a JSON value. `null` leaves it as it is.
        fn conversion(kind: &Type) -> Value {
            match kind {
                Type::Float => json!("float"),
                Type::List { item, is_tuple } => {
                    json!([if *is_tuple { "tuple" } else { "list" }, conversion(item)])
                }
                Type::Tuple(fields) => json!(["fields", Vec::from_iter(fields.iter().map(conversion))]),
                _ => Value::Null,
            }
        }
        let conversions = Vec::from_iter(signature.parameters.iter().map(|(_, kind)| conversion(kind)));
        let settings = json!([function.file, function.owner, function.name, conversions]);
        let call = format!("\n\nrun(*json.loads({}))\n", Value::from(settings.to_string()));
        self.start_at(&format!("{OURS}.py"), include_str!("support/driver.py").to_owned() + &call);
    }

    fn add_javascript_driver(&mut self, function: &Definition) {
        let call = format!("\nrun(...{});\n", json!([function.file, function.owner, function.name]));
        let driver = include_str!("support/driver.cjs").to_owned() + &call;
        // Node checks one file, and that must be the student's.
        let mut language = (*self.language).clone();
        language.run = language.run.replace("{main}", &format!("{OURS}.cjs"));
        self.language = language.into();
        self.files.insert(format!("{OURS}.cjs"), driver.into_bytes().into());
        (self.layout.start, self.entry) = (Some(function.file.clone()), None);
    }

    fn add_java_driver(&mut self, function: &Definition, text: &str) {
        let class = function.owner.clone().unwrap_or_default();
        let has_heading =
            |line: &str| ["import ", "package "].iter().any(|word| line.trim_start().starts_with(word));
        if class == "Solution" && !text.lines().any(has_heading) {
            self.files.insert(function.file.clone(), format!("{USUAL_JAVA}{text}").into_bytes().into());
        }
        let driver = include_str!("support/grade_driver.java")
            .replace("{class}", &class)
            .replace("{method}", &function.name);
        self.start_at(&format!("{OURS}.java"), driver);
        self.entry = Some(OURS.into());
    }

    fn add_rust_driver(
        &mut self,
        signature: &Signature,
        function: &Definition,
        text: &str,
        catalog: &Catalog,
    ) {
        if self.language.project_file.is_some() {
            self.language = catalog.by_id("rust").unwrap_or(self.language.clone());
        }
        let mut text = text.to_owned();
        let (mut has_solution, mut own_main) = (false, None);
        if let Some(tree) = Grammar::Rust.parse(&text) {
            for item in nodes(tree.root_node(), |node| node.parent().is_none()) {
                let name = item.child_by_field_name("name").map(|name| name.byte_range());
                has_solution |= name.clone().is_some_and(|name| text[name] == *"Solution");
                own_main = own_main.or(name.filter(|name| text[name.clone()] == *"main"));
            }
        }
        // A leading underscore keeps it from being called unused.
        own_main.into_iter().for_each(|name| text.replace_range(name, "_main"));
        let callee = match (&function.owner, function.takes_self) {
            (None, _) => function.name.clone(),
            (Some(owner), false) => format!("{owner}::{}", function.name),
            (Some(owner), true) => format!("{owner} {{}}.{}", function.name),
        };
        let arguments = (0..signature.parameters.len()).map(|at| format!("{OURS}::read(&arguments[{at}])"));
        let solution = if function.owner.is_some() && !has_solution { USUAL_RUST } else { "" };
        text += &format!(
            "\n{solution}\n#[allow(warnings)] #[path = \"{OURS}.rs\"] mod {OURS};\n\
             #[allow(warnings)] fn main() {{ let arguments = {OURS}::arguments(); {OURS}::finish(&{callee}({})); }}\n",
            Vec::from_iter(arguments).join(", ")
        );
        let driver = include_bytes!("support/grade_driver.rs");
        self.files.insert(format!("{}{OURS}.rs", folder_of(&function.file)), driver[..].into());
        self.start_at(&function.file, text);
    }
}

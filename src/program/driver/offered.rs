//! The functions that a source offers, with what it writes of their types. A site's statement shows values and
//! no signature, so the signature is read from the solution.

use super::class;
use super::definition::{Definition, all_in, has_type};
use super::dialect::Dialect;
use crate::program::syntax::{Declared, Syntax};
use crate::signature::Type;
use regex_lite::Regex;

/// Capitalised names of types that a driver can read and write.
const KNOWN_TYPES: &str = "ListNode TreeNode List ArrayList LinkedList Collection Set HashSet TreeSet Queue Deque \
    ArrayDeque Stack Vector PriorityQueue Array Sequence Iterable Tuple Union Optional None Any String StringBuilder \
    Integer Long Short Double Float Boolean Character Number Vec Option Box Rc RefCell Self";

pub struct Offered {
    pub name: String,
    parameters: Vec<Written>,
    pub returns: Written,
    /// No other code in the file calls the function.
    pub is_outermost: bool,
    /// The function is marked as a site's template marks it: public, or with the types in a comment.
    pub is_from_template: bool,
    /// The body has a `return` with a value.
    pub gives_value: bool,
}

/// A parameter or a result, with the type that code, an annotation or a documentation comment gives it.
#[derive(Clone, Default)]
pub struct Written {
    declared: Declared,
    is_c: bool,
    /// A class that the type names, and that the file does not define and no driver knows.
    pub unknown_class: Option<String>,
}

/// The functions that a site could call: the methods of `class`, or else those of `Solution`, or else the free
/// functions. The result is `None` if the text has syntax errors and no such function was found.
pub fn offered(dialect: Dialect, text: &str, class: Option<&str>) -> Option<Vec<Offered>> {
    let syntax = dialect.read(text)?;
    let all = all_in(&syntax, dialect, "");
    let of_class = |class| Vec::from_iter(class::members(&all, class, dialect));
    let mut functions = of_class(class.unwrap_or("Solution"));
    if class.is_none() && (functions.is_empty() || dialect == Dialect::C) {
        let is_free = |found: &&Definition| found.owner.is_none() && found.name != "main";
        functions = all.iter().filter(is_free).map(|found| (&*found.name, found)).collect();
    }
    let read = |(name, found): (&str, &Definition)| {
        let mut offered = Offered::of(name, found, &syntax, dialect, text)?;
        // In C, a method's first parameter is the object.
        if dialect == Dialect::C && class.is_some() && !name.eq_ignore_ascii_case("create") {
            offered.parameters = offered.parameters.get(1..)?.to_vec();
        }
        Some(offered)
    };
    Some(Vec::from_iter(functions.into_iter().filter_map(read)))
        .filter(|all| !all.is_empty() || !syntax.has_errors)
}

impl Offered {
    fn of(name: &str, found: &Definition, syntax: &Syntax, dialect: Dialect, text: &str) -> Option<Offered> {
        let body = &text[found.range.clone()];
        let before = &text[..found.range.start];
        let comment = before.rfind("/**").map(|at| &before[at..]);
        let comment =
            comment.filter(|comment| comment.split_once("*/").is_some_and(|(_, rest)| !rest.contains('{')));
        let notes = if dialect == Dialect::JavaScript { comment.unwrap_or_default() } else { body };
        let noted = |pattern: String| {
            Some(
                Regex::new(&pattern)
                    .ok()?
                    .captures(notes)?
                    .iter()
                    .skip(1)
                    .flatten()
                    .next()?
                    .as_str()
                    .to_owned(),
            )
        };
        let written = |declared: &Declared, pattern: String| {
            let base = match dialect {
                Dialect::JavaScript => noted(pattern).unwrap_or_default(),
                // `Declared::may_be` takes `[` for an array.
                Dialect::Python => Some(declared.annotation.clone())
                    .filter(|own| !own.is_empty())
                    .or_else(|| noted(pattern))
                    .unwrap_or_default()
                    .replace('[', "<")
                    .replace("list", "List"),
                _ => declared.base.clone(),
            };
            let is_unknown = |word: &&str| {
                word.starts_with(char::is_uppercase)
                    && word.contains(char::is_lowercase)
                    && !KNOWN_TYPES.split_whitespace().any(|known| known == *word)
                    && (word.ends_with("Node") || !has_type(dialect, text, word))
            };
            let unknown_class =
                base.split(|character: char| !character.is_alphanumeric()).find(is_unknown).map(Into::into);
            Written {
                declared: Declared { base, ..declared.clone() },
                is_c: dialect == Dialect::C,
                unknown_class,
            }
        };
        let parameter = |declared: &Declared| {
            let name = regex_lite::escape(&declared.name);
            written(declared, format!(r"@param\s*\{{(.*)\}}\s*{name}\b|:type {name}: *(.*)"))
        };
        let is_call_from_outside = |call: &crate::program::syntax::Call| {
            let caller = call.position.outer_function.map(|at| syntax.definitions[at].name);
            call.parts.last() == Some(&&*found.name)
                && caller.is_some_and(|caller| caller != found.name && caller != "main")
        };
        Some(Offered {
            name: name.into(),
            parameters: found.parameters.as_ref()?.iter().map(parameter).collect(),
            returns: written(&found.returns, r"@returns?\s*\{(.*)\}|:rtype: *(\S*)".into()),
            is_outermost: !syntax.calls.iter().any(is_call_from_outside),
            is_from_template: body.starts_with("pub")
                || notes.contains("@param")
                || notes.contains(":rtype")
                || !found.returns.annotation.is_empty(),
            gives_value: Regex::new(r"\breturn\b[ \t]*[^\s;#]").ok()?.is_match(body),
        })
    }

    /// The parameters that take arguments with these depths of lists, without the sizes that follow a list in
    /// C. The result is `None` if the function takes another number of arguments.
    pub fn parameters_for(&self, depths: &[usize]) -> Option<Vec<&Written>> {
        let mut rest = self.parameters.iter();
        let take = |depth: &usize| {
            let own = rest.next()?;
            let sizes = match own.declared.node() {
                _ if !own.is_c => 0,
                Some(_) => own.declared.pointers.saturating_sub(1),
                None => own.declared.pointers.min(*depth),
            };
            (rest.by_ref().take(sizes).count() == sizes).then_some(own)
        };
        let taken = depths.iter().map(take).collect::<Option<Vec<_>>>()?;
        rest.all(|own| own.declared.has_default || own.is_c && own.declared.pointers > 0).then_some(taken)
    }
}

impl Written {
    pub fn name(&self) -> &str {
        &self.declared.name
    }

    pub fn is_untyped(&self) -> bool {
        self.declared.base.is_empty()
    }

    pub fn is_nothing(&self) -> bool {
        ["void", "None", "()"].contains(&self.declared.base.trim()) && self.declared.pointers == 0
    }

    /// The type, as far as the written words show it. `depth` is how deep the lists of the values are.
    pub fn suggestion(&self, depth: usize) -> Option<Type> {
        let base = &self.declared.base;
        let words = Vec::from_iter(base.split(|character: char| !character.is_alphanumeric()));
        let has = |names: &str| words.iter().any(|word| names.split(' ').any(|name| name == *word));
        Some(match self.declared.node() {
            Some(node) => node,
            None if has("char Character character") && self.declared.pointers <= depth => Type::Char,
            None if has("char string String str") => Type::Str,
            None if has("double Double float Float f64 f32") => Type::Float,
            None if has("long Long i64") => Type::Long,
            None if has("bool boolean Boolean") => Type::Bool,
            None => return None,
        })
    }

    /// How many lists lie around the innermost type, at least.
    pub fn depth(&self) -> usize {
        let pointers = self
            .declared
            .pointers
            .saturating_sub(usize::from(self.declared.node().is_some() || self.declared.base == "char"));
        self.declared.list_depth() + pointers
    }

    pub fn may_be(&self, kind: &Type) -> bool {
        self.declared.pointers > 0 || self.declared.may_be(kind)
    }
}

//! Reads which symbols a compiler's assembly refers to, and from which line of the source.

use super::Resolved;
use crate::program::usage::{Place, Reference, Subject};
use std::collections::{HashMap, HashSet};

/// In the call graph, any function whose address is taken.
const THROUGH_POINTER: &str = "*";
const CALLS: [&str; 6] = ["call", "callq", "bl", "blr", "jmp", "b"];
const MAX_SYMBOL_BYTES: usize = 4096;

/// A function or a variable.
#[derive(Default)]
struct Definition<'a> {
    symbol: &'a str,
    has_code: bool,
    /// Where the function's code starts, if that is in the author's files.
    place: Option<Place>,
    uses: Vec<SymbolUse<'a>>,
}

struct SymbolUse<'a> {
    /// The symbol that is used, or `THROUGH_POINTER` for an indirect call.
    symbol: &'a str,
    is_call: bool,
    place: Option<Place>,
}

pub fn read<'a>(subject: &Subject, texts: impl Iterator<Item = &'a str>) -> Resolved {
    let units = Vec::from_iter(texts.map(|text| definitions_in(subject, text)));
    let is_own = |definition: &&Definition| {
        definition.place.is_some() || !definition.has_code && !definition.symbol.starts_with("_Z")
    };
    let own =
        HashSet::<&str>::from_iter(units.iter().flatten().filter(is_own).map(|definition| definition.symbol));
    let mut resolved = Resolved::default();
    for (number, unit) in units.iter().enumerate() {
        // Two files may each have a static function of the same name, so a call goes to the definition in its
        // own file if there is one.
        let local = HashSet::<&str>::from_iter(unit.iter().map(|definition| definition.symbol));
        let node = |symbol: &str| {
            if local.contains(symbol) { format!("{number} {symbol}") } else { symbol.to_owned() }
        };
        let first_line = subject.files.keys().next().map(|&file| Place { file: file.into(), line: 1 });
        for definition in unit {
            let (caller, name) = (node(definition.symbol), plain_name(definition.symbol));
            resolved.calls.add(definition.symbol, &caller, true, None);
            if definition.place.is_some()
                && let Some(name) = name_if_maybe_generated(&name)
            {
                resolved.calls.maybe_generated.insert(caller.clone(), name.into());
            }
            for SymbolUse { symbol, is_call, place } in &definition.uses {
                match is_call {
                    true => resolved.calls.add(
                        &caller,
                        &node(symbol),
                        *symbol != THROUGH_POINTER,
                        place.clone().filter(|_| definition.place.is_some()),
                    ),
                    false => resolved.calls.add(THROUGH_POINTER, &node(symbol), false, None),
                }
                let place = if definition.has_code {
                    place.clone()
                } else {
                    first_line.clone().filter(|_| is_own(&definition))
                };
                if let Some(place) = place.filter(|_| !own.contains(symbol)) {
                    resolved.references.push(Reference {
                        name: plain_name(symbol).into(),
                        place,
                        is_sure: true,
                    });
                }
            }
        }
    }
    resolved
}

fn definitions_in<'a>(subject: &Subject, text: &'a str) -> Vec<Definition<'a>> {
    let (mut definitions, mut files) = (Vec::<Definition>::new(), HashMap::<&str, Option<Place>>::new());
    let (mut place, mut is_open) = (None, false);
    for line in text.lines() {
        let (word, operands) = line.trim().split_once(['\t', ' ']).unwrap_or((line.trim(), ""));
        let mut numbers = operands.split_ascii_whitespace();
        let current = definitions.last_mut().filter(|_| is_open);
        match (word, current) {
            (".file", _) => {
                let path = operands.rsplit('"').nth(1).map(unescaped).unwrap_or_default();
                files.extend(numbers.next().map(|number| (number, subject.place(&path, 0))));
            }
            (".loc", Some(current)) => {
                let file = numbers.next().and_then(|number| files.get(number)?.clone());
                let line = numbers.next().and_then(|line| line.parse().ok()).unwrap_or(0);
                // Line 0 is code that belongs to no line.
                place = if line == 0 { place } else { file.map(|file| Place { line, ..file }) };
                if !std::mem::replace(&mut current.has_code, true) {
                    current.place.clone_from(&place);
                }
            }
            (".size", _) => is_open = false,
            _ if let Some(symbol) = word.strip_suffix(':').filter(|label| !label.starts_with('.')) => {
                definitions.push(Definition { symbol, ..Definition::default() });
                (place, is_open) = (None, true);
            }
            (_, Some(current))
                if !word.starts_with(['.', '#', '/']) || [".quad", ".xword"].contains(&word) =>
            {
                let symbols = Vec::from_iter(symbols_in(operands));
                let is_call = CALLS.contains(&word);
                let is_indirect = word == "blr" || word.starts_with("call") && symbols.is_empty();
                let named = if is_indirect { vec![THROUGH_POINTER] } else { symbols };
                current.uses.extend(named.into_iter().map(|symbol| SymbolUse {
                    symbol,
                    is_call,
                    place: place.clone(),
                }));
            }
            _ => {}
        }
    }
    definitions
}

/// The symbols among an instruction's operands. x86 registers, local labels, numbers and suffixes such as
/// `@PLT` are left out.
fn symbols_in(operands: &str) -> impl Iterator<Item = &str> {
    let code = operands.split(" #").next().unwrap_or_default();
    let words = code.split(|letter: char| letter.is_ascii_whitespace() || ",()*+-:[]".contains(letter));
    let bare = words.filter_map(|word| word.trim_start_matches('$').split('@').next());
    bare.filter(|word| word.starts_with(|first: char| first.is_alphabetic() || first == '_'))
}

/// A symbol's demangled name without its parameters or template arguments, such as `std::vector::push_back`.
fn plain_name(symbol: &str) -> String {
    let of_cpp = || {
        let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
        cpp_demangle::Symbol::new(symbol).ok()?.demangle_with_options(&options).ok()
    };
    let full = match rustc_demangle::try_demangle(symbol) {
        _ if symbol.len() > MAX_SYMBOL_BYTES => return String::new(),
        Ok(rust) if symbol.starts_with("_R") || format!("{rust:#}") != rust.to_string() => {
            format!("{rust:#}")
        }
        _ => symbol.starts_with("_Z").then(of_cpp).flatten().unwrap_or(symbol.into()),
    };
    // The C library has several versions of some functions.
    let full =
        ["__isoc99_", "__isoc23_"].iter().fold(&*full, |name, version| name.trim_start_matches(version));
    let (path, operator) = full
        .split_at(full.rfind("::operator").filter(|at| !full[at + 2..].contains("::")).unwrap_or(full.len()));
    let (mut depth, mut plain) = (0_usize, String::new());
    for letter in path.replace("->", "").chars() {
        match letter {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 => plain.push(letter),
            _ => {}
        }
    }
    plain + operator
}

/// The short name of a function that the compiler may have written: a constructor, destructor or assignment
/// in C++, or a derived method in Rust.
fn name_if_maybe_generated(name: &str) -> Option<&str> {
    let (owner, last) = name.rsplit_once("::")?;
    if owner.rsplit("::").next() == Some(last) {
        // A generated constructor of a tree's node calls itself through the children, and cannot be told from
        // a written one. The empty name matches no function of the author's.
        return Some("");
    }
    (last.starts_with('~')
        || ["operator=", "clone", "fmt", "eq", "cmp", "partial_cmp", "hash", "default"].contains(&last))
    .then_some(last)
}

/// Undoes the octal escapes, such as `\354`, in which a compiler writes a file name's non-ASCII bytes.
pub fn unescaped(path: &str) -> String {
    let mut pieces = path.split('\\');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece.bytes().skip(3))),
            None => bytes.extend(piece.bytes()),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[test]
fn a_symbol_has_the_name_that_people_write() {
    for (symbol, name) in [
        ("__isoc99_scanf", "scanf"),
        ("_ZNSt6vectorIiSaIiEE9push_backEOi", "std::vector::push_back"),
        ("_ZSt4sortIPiEvT_S1_", "std::sort"),
        ("_ZN4core3str21_$LT$impl$u20$str$GT$5parse17h66c4e00fade49ac7E", "core::str::::parse"),
    ] {
        assert_eq!(plain_name(symbol), name);
    }
}

//! What a teacher forbids or requires, and the names that stand for it.

use crate::program::syntax::UNKNOWN;
use serde::Deserialize;

/// The parts of a dotted name, such as `math` and `sqrt` for `math.sqrt`. Both `.` and `::` separate parts.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(from = "String")]
pub struct Name(pub Vec<String>);

impl From<String> for Name {
    fn from(text: String) -> Name {
        Name(text.split(['.', ':']).map(str::trim).filter(|part| !part.is_empty()).map(Into::into).collect())
    }
}

impl Name {
    pub fn last(&self) -> &str {
        self.0.last().map_or("", |part| part)
    }
}

#[derive(Debug)]
pub struct Item(pub(super) Name);

impl Item {
    /// Reads an item as a teacher writes it: `std::sort()`, `<string.h>` and `loops` are all understood.
    pub fn new(written: &str) -> Item {
        let bare = written.trim().trim_end_matches("()").trim_matches(['<', '>', '"', '\'', '!']);
        let mut name = Name::from(if bare == "loops" { "loop" } else { bare }.to_owned());
        name.0.retain(|part| part != "prototype");
        if name.0.len() > 1 && name.0[0] == "std" {
            name.0.remove(0);
        }
        Item(name)
    }

    pub(super) fn is_recursion(&self) -> bool {
        self.is_word("recursion")
    }

    pub(super) fn is_word(&self, word: &str) -> bool {
        self.0.0 == [word]
    }

    /// Whether `name` surely means this item: `Some(false)` if that depends on a receiver's type, and `None`
    /// if it means something else. A name from a tool may have extra parts that nobody writes, as
    /// `std::__cxx11::list::sort` has.
    pub(super) fn is_meant_by(&self, name: &Name) -> Option<bool> {
        let ((last, owners), (found, found_owners)) = (self.0.0.split_last()?, name.0.split_last()?);
        (last == found).then_some(())?;
        let mut rest = found_owners.iter();
        let is_sure = owners.iter().all(|owner| rest.any(|part| part == owner));
        (is_sure || found_owners.first().is_some_and(|first| first == UNKNOWN)).then_some(is_sure)
    }

    /// Whether importing `name` uses this item. Importing a part of a module uses the module, but the header
    /// `string.h` is not a part of `string`.
    pub(super) fn is_imported_as(&self, name: &Name) -> bool {
        let parts = name.0.strip_prefix(&["std".to_owned()]).unwrap_or(&name.0);
        parts.ends_with(&self.0.0) || name.last() != "h" && parts.starts_with(&self.0.0)
    }
}

#[test]
fn a_name_means_an_item_if_its_owners_fit() {
    for (item, name, meaning) in [
        ("std::sort()", "std::ranges::sort", Some(true)),
        ("list::sort", "std::__cxx11::list::sort", Some(true)),
        ("Arrays.sort", "java.util.Collections.sort", None),
        ("sort", "?.sort", Some(true)),
        ("list.sort", "?.sort", Some(false)),
        ("sort", "builtins.sorted", None),
    ] {
        assert_eq!(Item::new(item).is_meant_by(&name.to_owned().into()), meaning, "{item} {name}");
    }
}

//! Whether a type as a source declares it can be the one that a signature states.

use crate::program::syntax::Declared;
use crate::signature::Type;

const LISTS: [&str; 5] = ["vector", "List", "ArrayList", "Vec", "deque"];

impl Declared {
    /// The kind of node that the type names, if any.
    pub fn node(&self) -> Option<Type> {
        [Type::ListNode, Type::TreeNode].into_iter().find(|node| self.base.contains(&node.to_string()))
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.base
            .split(|character: char| !character.is_alphanumeric() && character != '_')
            .filter(|word| !word.is_empty())
    }

    /// How many arrays and lists the type's words show.
    pub fn list_depth(&self) -> usize {
        self.base.matches('[').count() + self.words().filter(|word| LISTS.contains(word)).count()
    }

    /// False only where the written type surely differs. Any other mismatch is left to the compiler.
    pub fn may_be(&self, kind: &Type) -> bool {
        const TEXTS: [&str; 3] = ["string", "String", "str"];
        const TRUTHS: [&str; 3] = ["bool", "boolean", "Boolean"];
        const FLOATS: [&str; 6] = ["float", "double", "Float", "Double", "f32", "f64"];
        const INTEGERS: [&str; 11] =
            ["number", "int", "long", "short", "Integer", "Long", "i32", "i64", "u32", "u64", "usize"];
        let (words, depth) = (Vec::from_iter(self.words()), self.list_depth());
        let (wanted_depth, item) = kind.depth_and_item();
        let is_right_item = match words.last() {
            _ if *kind == Type::None => return true,
            Some(&"void") => return false,
            _ if matches!(item, Type::Tuple(_) | Type::Optional(_)) => return true,
            _ if let Some(node) = self.node() => *item == node,
            Some(word) if TEXTS.contains(word) => matches!(item, Type::Str | Type::Char),
            Some(word) if TRUTHS.contains(word) => *item == Type::Bool,
            Some(word) if FLOATS.contains(word) || INTEGERS.contains(word) => {
                matches!(item, Type::Int | Type::Long | Type::Float)
            }
            _ => return true,
        };
        // A container that is not in `LISTS`, such as a set, may stand for one of the signature's lists.
        is_right_item && (depth == wanted_depth || self.base.matches('<').count() > depth)
    }
}

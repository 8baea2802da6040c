//! Which of `ListNode` and `TreeNode` a driver must handle, and which it must define. Online judges supply
//! both, so a file that was written for one may lack them.

use super::definition::has_type;
use super::dialect::Dialect;
use crate::program::source::Source;
use crate::signature::{Signature, Type};

pub struct NodeTypes {
    /// The kinds of node in the signature.
    pub used: Vec<Type>,
    /// The kinds of node that the signature or the program names, and that no file defines.
    pub lacking: Vec<Type>,
}

impl NodeTypes {
    pub fn of(source: &Source, signature: &Signature, dialect: Dialect) -> NodeTypes {
        let all = || [Type::ListNode, Type::TreeNode].into_iter();
        let is_lacking = |node: &Type| lacks(source, dialect, &node.to_string(), signature.has(node));
        NodeTypes {
            used: all().filter(|node| signature.has(node)).collect(),
            lacking: all().filter(is_lacking).collect(),
        }
    }
}

/// Whether no file defines a type that the driver needs or that a file names.
pub fn lacks(source: &Source, dialect: Dialect, name: &str, is_needed: bool) -> bool {
    let is_code = |file: &str| source.language.is_source(file) || source.language.is_companion(file);
    let texts = source
        .files
        .iter()
        .filter(|(file, _)| is_code(file))
        .map(|(_, bytes)| String::from_utf8_lossy(bytes));
    let naming = Vec::from_iter(texts.filter(|text| text.contains(name)));
    (is_needed || !naming.is_empty()) && !naming.iter().any(|text| has_type(dialect, text, name))
}

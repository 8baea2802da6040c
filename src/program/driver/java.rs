//! The driver for Java, which finds methods by reflection.

use super::definition::Definition;
use super::dialect::Dialect;
use super::{OURS, nodes};
use crate::program::source::Source;
use crate::signature::{Signature, Type};

/// Online judges that take a `Solution` class supply these imports, so a file that was written for one may
/// lack them.
const USUAL_IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; \
    import java.util.regex.*; import java.util.concurrent.atomic.*; import java.math.*; import java.time.*; ";
/// The classes that those judges supply. The first is not supplied unless the file fails to build without it.
const PAIR: (&str, &str) = ("Pair", include_str!("support/Pair.java"));
const NODES: [(Type, &str); 2] = [
    (Type::ListNode, include_str!("support/ListNode.java")),
    (Type::TreeNode, include_str!("support/TreeNode.java")),
];

pub fn with_driver(
    mut source: Source,
    signature: &Signature,
    function: &Definition,
    text: &str,
) -> Vec<Source> {
    let class = function.owner.clone().unwrap_or_default();
    let package = class.rsplit_once('.').map_or(String::new(), |(package, _)| format!("package {package}; "));
    let add = |source: &mut Source, name: &str, code: &str| {
        source.add_compiled(&format!("{OURS}_{name}.java"), format!("{package}{code}").as_bytes())
    };
    let lacks_pair = nodes::lacks(&source, Dialect::Java, PAIR.0, false);
    let lacking = nodes::NodeTypes::of(&source, signature, Dialect::Java).lacking;
    for (node, code) in NODES.iter().filter(|(node, _)| lacking.contains(node)) {
        add(&mut source, &node.to_string(), code);
    }
    let methods = Vec::from_iter(signature.methods.iter().zip(&function.methods));
    let called = if signature.is_class() { methods } else { vec![(signature, function)] };
    let names = called.iter().map(|(_, own)| format!("\"{}\", ", own.name));
    let lack_results = called.iter().map(|(method, _)| format!("{}, ", method.returns == Type::None));
    let driver = include_str!("support/grade_driver.java")
        .replace("{class}", &class)
        .replace("/*is class*/ false", &signature.is_class().to_string())
        .replace("/*names*/", &String::from_iter(names))
        .replace("/*lack results*/", &String::from_iter(lack_results));
    source.start_at(&format!("{OURS}.java"), driver);
    source.entry = Some(OURS.into());
    let mut supplied = source.clone();
    supplied.files.insert(function.file.clone(), format!("{USUAL_IMPORTS}{text}").into_bytes().into());
    if lacks_pair {
        add(&mut supplied, PAIR.0, PAIR.1);
    }
    if class == "Solution" || signature.is_class() && package.is_empty() {
        vec![source, supplied]
    } else {
        vec![source]
    }
}

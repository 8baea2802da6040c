//! A binary tree as a list of pairs, such that every list of pairs is some tree.
//!
//! The first parts are the values from left to right, so a sorted list is a search tree. The second parts say,
//! level by level, which children each node has.

use serde_json::{Value, json};

const LEFT: u64 = 1;
const RIGHT: u64 = 2;

/// Each node's left and right child. Nodes are numbered level by level.
type Children = Vec<[Option<usize>; 2]>;

/// The pairs for a tree that is written level by level.
pub fn nodes(levels: &[Value]) -> Value {
    let values = Vec::from_iter(levels.iter().filter(|item| !item.is_null()));
    let mut children: Children = vec![[None; 2]; values.len()];
    let places = (1..levels.len()).filter(|&at| !levels[at].is_null());
    for (node, place) in (1..).zip(places) {
        children[(place - 1) / 2][(place - 1) % 2] = Some(node);
    }
    let kind = |[left, right]: [Option<usize>; 2]| left.map_or(0, |_| LEFT) + right.map_or(0, |_| RIGHT);
    left_to_right(&children)
        .into_iter()
        .zip(&children)
        .map(|(node, own)| json!([values[node], kind(*own)]))
        .collect()
}

/// The reverse of `nodes`. Where the pairs would end the tree early, it goes on to the left.
pub fn by_level(pairs: &[Value]) -> Value {
    let (mut children, mut next): (Children, _) = (vec![[None; 2]; pairs.len()], 1);
    for (node, pair) in pairs.iter().enumerate() {
        let kind =
            Some(pair[1].as_u64().unwrap_or(0)).filter(|kind| *kind > 0 || next > node + 1).unwrap_or(LEFT);
        for (side, bit) in [LEFT, RIGHT].into_iter().enumerate() {
            if kind & bit > 0 && next < pairs.len() {
                (children[node][side], next) = (Some(next), next + 1);
            }
        }
    }
    let mut values = vec![Value::Null; pairs.len()];
    for (node, pair) in left_to_right(&children).into_iter().zip(pairs) {
        values[node] = pair[0].clone();
    }
    let below = children.iter().flatten().map(|child| child.map_or(Value::Null, |node| values[node].clone()));
    let mut levels = Vec::from_iter(values.first().cloned().into_iter().chain(below));
    levels.truncate(levels.iter().rposition(|item| !item.is_null()).map_or(0, |at| at + 1));
    levels.into()
}

fn left_to_right(children: &Children) -> Vec<usize> {
    let (mut order, mut above, mut next) = (Vec::new(), Vec::new(), (!children.is_empty()).then_some(0));
    loop {
        above.extend(std::iter::successors(next, |&node: &usize| children[node][0]));
        let Some(node) = above.pop() else { return order };
        order.push(node);
        next = children[node][1];
    }
}

#[test]
fn a_tree_comes_back_from_its_pairs_and_any_pairs_are_a_tree() {
    for tree in [json!([]), json!([1]), json!([2, 1, 4, null, null, 3]), json!([1, null, 2, null, 3])] {
        assert_eq!(by_level(nodes(tree.as_array().unwrap()).as_array().unwrap()), tree);
    }
    assert_eq!(nodes(&[json!(2), json!(1), json!(3)]), json!([[1, 3], [2, 0], [3, 0]]));
    assert_eq!(by_level(&[json!([1, 0]), json!([2, 0]), json!([3, 3])]), json!([3, 2, null, 1]));
}

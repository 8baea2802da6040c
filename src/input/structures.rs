//! Rules about a whole repetition, which are met by rewriting its values: graphs, order and counts.

use super::VariableKind;
use super::data::{InputValues, ScopeInstance, Value};
use super::expression::Expression;
use super::random::Random;
use super::rules::{Relation, Requirement, Rule};
use std::collections::HashSet;

/// The two ends of the edge that breaks a graph rule: a loop or a repeated edge. If the graph is not
/// connected, the last edge is blamed.
pub fn graph_breach(data: &InputValues, rule: &Rule, place: ScopeInstance) -> Option<Vec<(usize, usize)>> {
    let (Requirement::Graph { vertices, first, is_simple, is_connected }, &[u, v]) =
        (&rule.demand, &rule.variables[..])
    else {
        return None;
    };
    let (vertices, edges) = (data.exact(vertices, place), data.values_inside(place, u));
    let ends = |at: usize| [u, v].map(|end| (data.columns[end][at].size() - first) as usize);
    let mut seen = HashSet::new();
    let is_repeat = |at: &usize| {
        ends(*at)[0] == ends(*at)[1]
            || !seen.insert((ends(*at).into_iter().min(), ends(*at).into_iter().max()))
    };
    if let Some(at) = edges.clone().filter(|_| *is_simple).find(is_repeat) {
        return Some(vec![(u, at), (v, at)]);
    } else if !is_connected || vertices < 2 {
        return None;
    }
    // The bounds that the graph rule implies have been checked already, so `vertices` is small and every
    // end is a valid index.
    let (mut leaders, mut parts) = (Vec::from_iter(0..vertices as usize), vertices);
    for at in edges.clone() {
        let [a, b] = ends(at).map(|mut vertex| {
            while leaders[vertex] != vertex {
                leaders[vertex] = leaders[leaders[vertex]];
                vertex = leaders[vertex];
            }
            vertex
        });
        (leaders[a], parts) = (b, parts - i128::from(a != b));
    }
    (parts > 1).then(|| vec![(u, edges.end - 1), (v, edges.end - 1)])
}

/// Rewrites the values to meet the rules on order, graphs and counts of characters, where it can. The
/// generator's final check catches any rule that is still broken.
pub fn impose(data: &mut InputValues, random: &mut Random) {
    let declaration = data.declaration;
    for (at, rule) in declaration.rules.iter().enumerate() {
        let is_same_graph = |other: &Rule| {
            matches!(other.demand, Requirement::Graph { .. }) && other.variables == rule.variables
        };
        for place in (0..data.parents[rule.scope].len()).map(|instance| (rule.scope, instance)) {
            match &rule.demand {
                Requirement::Sorted => {
                    let values = data.values_inside(place, rule.variables[0]);
                    data.columns[rule.variables[0]][values].sort();
                }
                Requirement::Graph { .. } if !declaration.rules[..at].iter().any(is_same_graph) => {
                    let wants = |wanted: fn(&Requirement) -> bool| {
                        declaration.rules.iter().any(|rule| is_same_graph(rule) && wanted(&rule.demand))
                    };
                    let is_simple = wants(|requirement| {
                        matches!(requirement, Requirement::Graph { is_simple: true, .. })
                    });
                    let is_connected = wants(|requirement| {
                        matches!(requirement, Requirement::Graph { is_connected: true, .. })
                    });
                    draw_graph(data, rule, place, (is_simple, is_connected), random);
                }
                Requirement::Compare(..) => adjust_count(data, rule, place, random),
                _ => {}
            }
        }
    }
}

fn draw_graph(
    data: &mut InputValues,
    rule: &Rule,
    place: ScopeInstance,
    (is_simple, is_connected): (bool, bool),
    random: &mut Random,
) {
    let (Requirement::Graph { vertices, first, .. }, &[u, v]) = (&rule.demand, &rule.variables[..]) else {
        return;
    };
    let (vertices, rows) =
        (data.exact(vertices, place).clamp(1, 1 << 60) as usize, data.values_inside(place, u));
    let (shape, mut edges) = (random.below(5), Vec::new());
    for child in (1..vertices.min(rows.len() + 1)).filter(|_| is_connected) {
        let parents =
            [child - 1, 0, (child - 1) / 2, random.below(child), child - 1 - random.below(child.min(3))];
        edges.push((parents[shape], child));
    }
    let mut seen: HashSet<(usize, usize)> = edges.iter().copied().collect();
    if is_simple && vertices.saturating_mul(vertices - 1) / 4 <= rows.len() {
        let mut all: Vec<_> = (0..vertices)
            .flat_map(|b| (0..b).map(move |a| (a, b)))
            .filter(|edge| !seen.contains(edge))
            .collect();
        random.shuffle(&mut all);
        edges.extend(all);
    }
    while edges.len() < rows.len() && (!is_simple || vertices.saturating_mul(vertices - 1) / 4 > rows.len()) {
        let (a, b) = (random.below(vertices), random.below(vertices));
        edges.extend(
            (a != b && seen.insert((a.min(b), a.max(b))) || !is_simple && (a != b || vertices == 1))
                .then_some((a, b)),
        );
    }
    edges.truncate(rows.len());
    let mut labels = Vec::from_iter((0..vertices).take(if is_connected { rows.len() + 1 } else { 0 }));
    if random.below(3) > 0 {
        random.shuffle(&mut labels);
        random.shuffle(&mut edges);
    }
    let scope = data.declaration.variables[u].scope;
    let on_line: Vec<&Rule> = data
        .declaration
        .rules
        .iter()
        .filter(|rule| rule.scope == scope && matches!(rule.demand, Requirement::Compare(..)))
        .collect();
    for (at, (a, b)) in rows.zip(edges) {
        let mut ends =
            [a, b].map(|vertex| Value::Number(*labels.get(vertex).unwrap_or(&vertex) as i128 + first));
        random.shuffle(&mut ends);
        [data.columns[u][at], data.columns[v][at]] = ends.clone();
        // Swap the ends if their order breaks a rule such as `u < v`.
        if on_line.iter().any(|rule| data.breach(rule, (scope, at)).is_some()) {
            [data.columns[v][at], data.columns[u][at]] = ends;
        }
    }
}

/// If one side of a comparison is a `count` or a sum of counts, the string variable and the
/// characters that it counts.
fn counted(side: &Expression) -> Option<(usize, &[char])> {
    match side {
        Expression::Count(variable, wanted) => Some((*variable, wanted)),
        Expression::Sum(inner, _) => counted(inner),
        _ => None,
    }
}

/// Changes characters until a rule such as `sum(count(row, 'S')) == 1` holds.
fn adjust_count(data: &mut InputValues, rule: &Rule, place: ScopeInstance, random: &mut Random) {
    let Requirement::Compare(left, relation, right) = &rule.demand else { return };
    let Some((variable, wanted)) =
        counted(left).or(counted(right)).filter(|_| data.breach(rule, place).is_some())
    else {
        return;
    };
    let VariableKind::Text { alphabet, .. } = &data.declaration.variables[variable].kind else { return };
    let shortfall = data.exact(left, place) - data.exact(right, place)
        + i128::from(matches!(relation, Relation::Below | Relation::Unequal));
    let surplus = if counted(left).is_some() { shortfall } else { -shortfall };
    // Characters that another rule counts are left alone.
    let sides = data.declaration.rules.iter().filter_map(|rule| {
        if let Requirement::Compare(left, _, right) = &rule.demand { Some([left, right]) } else { None }
    });
    let reserved: Vec<char> =
        sides.flatten().filter_map(counted).flat_map(|(_, wanted)| wanted).copied().collect();
    let free: Vec<char> =
        alphabet.iter().filter(|character| !reserved.contains(character)).copied().collect();
    let others = if free.is_empty() {
        alphabet.iter().filter(|character| !wanted.contains(character)).copied().collect()
    } else {
        free
    };
    let wanted = &Vec::from_iter(wanted.iter().filter(|character| alphabet.contains(character)).copied())[..];
    let (from, to) = if surplus > 0 { (wanted, &others[..]) } else { (&others[..], wanted) };
    let rows = data.values_inside(place, variable);
    let texts = data.columns[variable][rows]
        .iter_mut()
        .filter_map(|value| if let Value::Text(text) = value { Some(text) } else { None });
    let mut cells: Vec<&mut char> =
        texts.flatten().filter(|character| from.contains(character) && !to.is_empty()).collect();
    random.shuffle(&mut cells);
    cells
        .into_iter()
        .take(surplus.unsigned_abs().min(1 << 40) as usize)
        .for_each(|cell| *cell = random.pick(to));
}

//! The graph of which function calls which, and its cycles, which are recursion.

use super::Place;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use serde::Deserialize;
use std::collections::HashMap;

/// An edge of the graph. `caller` and `callee` are any names that tell functions apart. A call whose callee
/// is not known goes to one node that stands for every candidate, so that the graph grows no faster than the
/// program.
#[derive(Debug, Clone, Deserialize)]
pub struct Call {
    pub caller: String,
    pub callee: String,
    pub is_sure: bool,
    /// Where the call is written, or `None` if that is not in the author's code.
    pub place: Option<Place>,
}

#[derive(Debug, Default)]
pub struct CallGraph {
    pub calls: Vec<Call>,
    /// The plain names of the callers that the compiler may have written, such as a derived `clone`.
    pub maybe_generated: HashMap<String, String>,
}

impl CallGraph {
    pub fn add(&mut self, caller: &str, callee: &str, is_sure: bool, place: Option<Place>) {
        self.calls.push(Call { caller: caller.into(), callee: callee.into(), is_sure, place });
    }

    /// The places of the author's calls that lie on a cycle, each with whether the whole cycle is sure. A
    /// caller in `maybe_generated` counts only if `is_written` says that the author wrote it.
    pub fn recursive_calls(&self, is_written: &dyn Fn(&str) -> bool) -> Vec<(Place, bool)> {
        let on_cycles = |is_sure: bool| {
            let calls = in_cycles(self.calls.iter().filter(|call| call.is_sure || !is_sure));
            let own = calls
                .into_iter()
                .filter(|call| self.maybe_generated.get(&call.caller).is_none_or(|name| is_written(name)));
            own.filter_map(move |call| Some((call.place.clone()?, is_sure)))
        };
        on_cycles(true).chain(on_cycles(false)).collect()
    }
}

fn in_cycles<'a>(calls: impl Iterator<Item = &'a Call>) -> Vec<&'a Call> {
    let (mut graph, mut nodes) = (DiGraph::<(), &Call>::new(), HashMap::<&str, NodeIndex>::new());
    for call in calls {
        let [from, to] =
            [&call.caller, &call.callee].map(|name| *nodes.entry(name).or_insert_with(|| graph.add_node(())));
        graph.add_edge(from, to, call);
    }
    let mut component_of = vec![0; graph.node_count()];
    for (component, members) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
        for node in members {
            component_of[node.index()] = component;
        }
    }
    let edges = graph.edge_references();
    let closing =
        edges.filter(|edge| component_of[edge.source().index()] == component_of[edge.target().index()]);
    closing.map(|edge| *edge.weight()).collect()
}

#[test]
fn a_cycle_is_only_as_sure_as_its_calls() {
    let mut graph = CallGraph::default();
    let calls = [("main", "even", true), ("even", "odd", true), ("odd", "even", true), ("add", "add", false)];
    for (line, (caller, callee, is_sure)) in calls.into_iter().enumerate() {
        graph.add(caller, callee, is_sure, Some(Place { line, ..Place::default() }));
    }
    let found = Vec::from_iter(
        graph.recursive_calls(&|_| true).into_iter().map(|(place, is_sure)| (place.line, is_sure)),
    );
    assert_eq!(found, [(1, true), (2, true), (1, false), (2, false), (3, false)]);
}

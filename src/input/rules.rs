//! Reads the `rules`.

use super::expression::{Expression, HUGE, Operator, Range};
use super::parser::{Parser, ScaledExpression};
use super::{Declaration, DeclarationError, VariableKind};

const MAX_COMPARISONS: usize = 1000;

#[derive(Debug, Clone)]
pub struct Rule {
    /// The rule as it was written, and its place in the list of written rules.
    pub text: String,
    pub origin: usize,
    /// The rule holds for each instance of this scope.
    pub scope: usize,
    pub variables: Vec<usize>,
    pub demand: Requirement,
}

#[derive(Debug, Clone)]
pub enum Requirement {
    Compare(Expression, Relation, Expression),
    Distinct,
    /// No two lines agree in all of the rule's variables.
    DistinctLines,
    Sorted,
    /// The rule's two variables are the ends of each edge, with vertices numbered from `first`.
    Graph {
        vertices: Expression,
        first: i128,
        is_simple: bool,
        is_connected: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Relation {
    Below,
    AtMost,
    Equal,
    Unequal,
}

impl Relation {
    /// Whether the relation holds for some value in `left` and some value in `right`.
    pub fn may_hold(self, left: Range, right: Range) -> bool {
        match self {
            Relation::Below => left.0 < right.1,
            Relation::AtMost => left.0 <= right.1,
            Relation::Equal => left.0 <= right.1 && right.0 <= left.1,
            Relation::Unequal => left != right || left.0 != left.1,
        }
    }
}

impl Rule {
    /// Whether the rule is an equation between a string's length and an expression, and mentions `variable`.
    pub fn equates_length(&self, variable: usize, is_text: &dyn Fn(usize) -> bool) -> bool {
        let is_length = |side: &Expression| matches!(side, Expression::Value(at) if is_text(*at));
        matches!(&self.demand, Requirement::Compare(left, Relation::Equal, right) if is_length(left) || is_length(right))
            && self.variables.contains(&variable)
    }
}

type ParsedRequirements = Vec<(usize, Vec<usize>, Requirement)>;

pub fn add(declaration: &mut Declaration, texts: &[&str]) -> Result<(), DeclarationError> {
    // Rules that set a variable's kind come first, since they decide how the other rules are parsed. Graph
    // rules come last, since the other rules show whether vertices are numbered from 0.
    let phase = |text: &str| match text.split('(').next().unwrap_or_default().trim() {
        "string" | "text" | "oneof" | "decimal" => 0,
        "tree" | "simple" | "connected" => 2,
        _ => 1,
    };
    let mut order: Vec<usize> = (0..texts.len()).collect();
    order.sort_by_key(|&origin| phase(texts[origin]));
    for origin in order {
        let text = texts[origin];
        let found = if phase(text) == 0 {
            set_kind(declaration, text).map(|()| Vec::new())
        } else {
            parse(declaration, text)
        };
        let rule = |(scope, variables, demand)| Rule { text: text.into(), origin, scope, variables, demand };
        declaration.rules.extend(found.map_err(|message| (Some(origin), message))?.into_iter().map(rule));
        if declaration.rules.len() > MAX_COMPARISONS {
            return Err((Some(origin), format!("the limit is {MAX_COMPARISONS} comparisons")));
        }
    }
    Ok(())
}

fn set_kind(declaration: &mut Declaration, text: &str) -> Result<(), String> {
    let mut parser = Parser::new(declaration, text)?;
    let (function, (), variable, ()) =
        (parser.next(), parser.expect("(")?, parser.variable()?, parser.expect(",")?);
    let kind = match &*function {
        "string" => VariableKind::Text { alphabet: parser.alphabet()?, is_words: false },
        "text" => {
            let letters = parser.alphabet()?.into_iter().filter(|character| *character != ' ');
            let alphabet = Vec::from_iter([' '].into_iter().chain(letters));
            VariableKind::Text { is_words: alphabet.len() > 1, alphabet }
        }
        "oneof" => VariableKind::Choice { words: parser.words()? },
        _ => VariableKind::Number {
            places: parser
                .next()
                .parse()
                .ok()
                .filter(|places| *places <= 15)
                .ok_or("expected up to 15 decimal places")?,
        },
    };
    parser.expect(")").and_then(|()| parser.expect(""))?;
    if declaration.scopes.iter().any(|scope| scope.count.mentions(variable)) {
        return Err("this value is a count, so it must be a whole number".into());
    }
    let own = &mut declaration.variables[variable];
    own.range = match &kind {
        VariableKind::Number { .. } => (-HUGE, HUGE),
        VariableKind::Text { .. } => (0, HUGE),
        VariableKind::Choice { words } => (0, words.len() as i128 - 1),
    };
    own.kind = kind;
    Ok(())
}

fn parse(declaration: &Declaration, text: &str) -> Result<ParsedRequirements, String> {
    let mut parser = Parser::new(declaration, text)?;
    let function = parser.peek(0).to_owned();
    let is_call = ["distinct", "distinct_lines", "sorted", "permutation", "tree", "simple", "connected"]
        .contains(&&*function)
        && parser.peek(1) == "(";
    let found = match is_call {
        true => parser
            .expect(&function)
            .and(parser.expect("("))
            .and_then(|()| structure(declaration, &function, &mut parser)),
        false => comparisons(&mut parser),
    }?;
    if is_call {
        parser.expect(")")?
    }
    parser.expect("").map(|()| found)
}

fn comparison(
    scope: usize,
    left: Expression,
    relation: Relation,
    right: Expression,
) -> (usize, Vec<usize>, Requirement) {
    (scope, [left.variables(), right.variables()].concat(), Requirement::Compare(left, relation, right))
}

/// Parses a chain of comparisons, where each link may be a list, such as `1 <= a, b < N`.
fn comparisons(parser: &mut Parser) -> Result<ParsedRequirements, String> {
    let list = |parser: &mut Parser| {
        let mut items = vec![parser.expression()?];
        while parser.take(",") {
            items.push(parser.expression()?);
        }
        Ok::<Vec<ScaledExpression>, String>(items)
    };
    // `earlier` holds the links of the chain that precede `before`, back to the last change of direction.
    let (mut before, mut earlier, mut direction, mut found) = (list(parser)?, Vec::new(), None, Vec::new());
    loop {
        let (relation, is_mirrored) = match parser.peek(0) {
            sign @ ("<" | ">") => (Relation::Below, sign == ">"),
            sign @ ("<=" | ">=") => (Relation::AtMost, sign == ">="),
            "=" | "==" => (Relation::Equal, false),
            "!=" => (Relation::Unequal, false),
            _ if found.is_empty() => return Err("expected a comparison, such as `1 <= N <= 100`".into()),
            _ => return Ok(found),
        };
        let (_, after) = (parser.next(), list(parser)?);
        if direction.replace(is_mirrored) != Some(is_mirrored) || relation == Relation::Unequal {
            earlier.clear();
        }
        // A constant bounds every link of a chain, not only its neighbours: `1 <= a <= b`
        // also gives `1 <= b`.
        let is_number = |side: &ScaledExpression| matches!(side.expression, Expression::Constant(_));
        let distant =
            earlier.iter().flat_map(|left| after.iter().map(move |right| (left, Relation::AtMost, right)));
        let near = before.iter().flat_map(|left| after.iter().map(move |right| (left, relation, right)));
        for (left, relation, right) in
            near.chain(distant.filter(|(left, _, right)| is_number(left) != is_number(right)))
        {
            let (places, scope) = (left.places.max(right.places), parser.inner(left.scope, right.scope)?);
            let [left, right] =
                if is_mirrored { [right, left] } else { [left, right] }.map(|side| side.with_places(places));
            found.push(comparison(scope, left, relation, right));
        }
        if found.len() > MAX_COMPARISONS {
            return Err(format!("the limit is {MAX_COMPARISONS} comparisons"));
        }
        earlier.extend(
            std::mem::replace(&mut before, after).into_iter().filter(|_| relation != Relation::Unequal),
        );
    }
}

fn structure(
    declaration: &Declaration,
    function: &str,
    parser: &mut Parser,
) -> Result<ParsedRequirements, String> {
    let is_graph = ["tree", "simple", "connected"].contains(&function);
    let vertices = is_graph
        .then(|| parser.expression().and_then(|count| parser.expect(",").map(|()| count)))
        .transpose()?;
    let mut variables = vec![parser.variable()?];
    while parser.take(",") {
        variables.push(parser.variable()?);
    }
    let (scopes, first) = (&declaration.scopes, variables[0]);
    let own = declaration.variables[first].scope;
    let holds_all = |scope: &usize| {
        variables
            .iter()
            .all(|&at| declaration.is_within(scopes[declaration.variables[at].scope].parent, *scope))
    };
    let scope = (0..scopes.len()).rev().find(holds_all).unwrap_or(0);
    let is_whole = |at: &usize| {
        declaration.variables[*at].kind == VariableKind::Number { places: 0 }
            && declaration.variables[*at].scope == own
    };
    let (one, count) = (|| Expression::Constant(1), scopes[own].count.clone());
    match (function, vertices, &variables[..]) {
        ("distinct", ..) => Ok(vec![(scope, variables, Requirement::Distinct)]),
        ("distinct_lines", ..)
            if own > 0 && variables.iter().all(|&at| declaration.variables[at].scope == own) =>
        {
            Ok(vec![(scope, variables, Requirement::DistinctLines)])
        }
        ("distinct_lines", ..) => Err("expected values of one line that repeats".into()),
        ("sorted", _, [_]) if own > 0 => Ok(vec![(scope, variables, Requirement::Sorted)]),
        ("permutation", _, [only]) if own > 0 && is_whole(only) => Ok(vec![
            comparison(own, one(), Relation::AtMost, Expression::Value(first)),
            comparison(own, Expression::Value(first), Relation::AtMost, count),
            (scope, variables, Requirement::Distinct),
        ]),
        (_, Some(vertices), [u, v])
            if own > 0
                && u != v
                && is_whole(u)
                && is_whole(v)
                && vertices.places == 0
                && declaration.is_within(scope, vertices.scope) =>
        {
            Ok(graph(declaration, function, vertices.expression, variables))
        }
        _ if is_graph => Err(format!("expected `{function}(N, u, v)`, with u and v on a line that repeats")),
        _ => Err(format!("expected `{function}(a)`, with one value that repeats")),
    }
}

/// The requirement for a graph rule, and the bounds that it implies on the ends and the number of edges.
fn graph(
    declaration: &Declaration,
    function: &str,
    vertices: Expression,
    ends: Vec<usize>,
) -> ParsedRequirements {
    use Expression::{Constant, Value};
    use Relation::AtMost;
    let own = declaration.variables[ends[0]].scope;
    let (scope, edges) = (declaration.scopes[own].parent, declaration.scopes[own].count.clone());
    let allows_zero = |rule: &Rule| match &rule.demand {
        Requirement::Compare(Constant(0), AtMost, Value(end)) => ends.contains(end),
        _ => false,
    };
    let first = i128::from(!declaration.rules.iter().any(allows_zero));
    let plus = |more: i128| Expression::binary(Operator::Add, vertices.clone(), Constant(more));
    let (is_simple, is_connected) = (function != "connected", function != "simple");
    let mut found = Vec::new();
    for &end in &ends {
        found.extend([
            comparison(own, Constant(first), AtMost, Value(end)),
            comparison(own, Value(end), AtMost, plus(first - 1)),
        ]);
    }
    let pairs = Expression::binary(
        Operator::Divide,
        Expression::binary(Operator::Multiply, vertices.clone(), plus(-1)),
        Constant(2),
    );
    found.extend(is_connected.then(|| comparison(scope, plus(-1), AtMost, edges.clone())));
    found.extend(
        is_simple.then(|| comparison(scope, edges, AtMost, if is_connected { plus(-1) } else { pairs })),
    );
    found.push((scope, ends, Requirement::Graph { vertices, first, is_simple, is_connected }));
    found
}

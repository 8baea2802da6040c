//! Finds the examples in a statement: inputs and outputs as they are typed, or the values of a call.

use super::literal;
use super::page::{Block, Cell, Page};
use regex_lite::Regex;
use serde_json::Value;

/// One call of a function, and its result.
#[derive(Debug, PartialEq)]
pub struct Example {
    /// Each argument's name, which is empty if the statement gives none.
    pub names: Vec<String>,
    pub arguments: Vec<Shown>,
    pub result: Shown,
    /// The statement shows more of the result than the value that is returned.
    pub is_partial: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Shown {
    pub value: Value,
    /// The text of a table's cell that has no quotes or brackets, and so may be a string whatever it looks like.
    pub bare: Option<String>,
}

/// The examples of a function, in the statement's order. `None` stands for one that cannot be read.
pub fn calls(page: &Page) -> Vec<Option<Example>> {
    let tables_from = |start: usize| {
        page.blocks[start..]
            .iter()
            .filter_map(|block| if let Block::Table(rows) = block { Some(rows) } else { None })
    };
    let is_heading = |block: &Block| matches!(block, Block::Heading(text) if text.contains("입출력"));
    let start = page.blocks.iter().position(is_heading);
    let tables = || tables_from(start.unwrap_or(0));
    let has_result = |rows: &&Vec<Vec<Cell>>| rows.first().is_some_and(|header| header.iter().any(is_result));
    let is_upright = |rows: &&Vec<Vec<Cell>>| with_a_table_each(rows).is_none();
    let in_rows = tables()
        .find(has_result)
        .or(start.and(tables().next()))
        .filter(is_upright)
        .and_then(|rows| with_a_row_each(rows));
    let in_tables = in_rows.unwrap_or_else(|| tables().filter_map(|rows| with_a_table_each(rows)).collect());
    if in_tables.is_empty() { in_text(&page.statement()) } else { in_tables }
}

fn is_result(heading: &Cell) -> bool {
    ["result", "results", "return", "answer", "결과", "출력"].contains(&&*heading.text.to_lowercase())
}

/// Programmers' usual table, which has a column for each parameter and a last one for the result.
fn with_a_row_each(rows: &[Vec<Cell>]) -> Option<Vec<Option<Example>>> {
    let (header, rows) = rows.split_first()?;
    // A first column may only number the examples, and one after the result explains it.
    let first = usize::from(["no", "예제", "번호"].contains(&&*header.first()?.text));
    let last = header.iter().position(is_result).unwrap_or(header.len() - 1);
    let example = |row: &Vec<Cell>| of_cells(header[first..last].iter(), row.get(first..=last)?.iter());
    (first < last).then(|| rows.iter().map(example).collect())
}

/// A table with a row for each parameter, and a last one for the result.
fn with_a_table_each(rows: &[Vec<Cell>]) -> Option<Option<Example>> {
    let (last, named) = rows.get(1..)?.split_last()?;
    (rows.iter().all(|row| row.len() == 2) && is_result(&last[0]))
        .then(|| of_cells(named.iter().map(|row| &row[0]), rows[1..].iter().map(|row| &row[1])))
}

fn of_cells<'a>(
    names: impl Iterator<Item = &'a Cell>,
    cells: impl Iterator<Item = &'a Cell>,
) -> Option<Example> {
    let mut arguments = cells.map(in_cell).collect::<Option<Vec<_>>>()?;
    let (result, names) = (arguments.pop()?, names.map(|name| name.text.clone()).collect());
    Some(Example { names, arguments, result, is_partial: false })
}

fn in_cell(Cell { text, has_emphasis }: &Cell) -> Option<Shown> {
    let is_bare = !text.starts_with(['[', '"', '\'', '“', '‘']);
    let is_grouped = Regex::new(r"^-?\d{1,3}(,\d{3})+$").expect("it is valid").is_match(text);
    let plain = if is_grouped { text.replace(',', "") } else { text.clone() };
    let value = match literal::start_of(&plain) {
        _ if *has_emphasis => return None,
        Some((value, "")) => value,
        _ => is_bare.then(|| text.as_str().into())?,
    };
    Some(Shown { value, bare: is_bare.then(|| text.clone()) })
}

/// LeetCode's form: `Input: a = 1, b = [2]` and then `Output: 3`.
fn in_text(statement: &str) -> Vec<Option<Example>> {
    let label = |words: &str| {
        Regex::new(&format!(r"(?m)(?:^[ *]*|\s)(?:{words})(?:\**:\**|\**$| +(?:\n))")).expect("it is valid")
    };
    let (input, output) = (label("Input|입력"), label("Output|출력"));
    let example = |text: &str| {
        let found = output.find(text)?;
        Some(of_text(&text[..found.start()], &text[found.end()..]))
    };
    input.split(statement).skip(1).filter_map(example).collect()
}

fn of_text(mut input: &str, output: &str) -> Option<Example> {
    let name = Regex::new(r"\A[\s,]*(?:(\w+) *[=:])?").expect("it is valid");
    let (mut names, mut arguments) = (Vec::new(), Vec::new());
    let shown = |value| Shown { value, bare: None };
    while !input.trim_matches([' ', '\n', ',', '.']).is_empty() {
        let start = name.captures(input)?;
        let (value, rest) = literal::start_of(&input[start[0].len()..])?;
        names.push(start.get(1).map_or("", |name| name.as_str()).into());
        arguments.push(shown(value));
        input = rest;
    }
    let (result, rest) = literal::start_of(output)?;
    let rest = rest.lines().next().unwrap_or_default().trim();
    let is_partial = rest.starts_with(',') && rest.contains('=');
    let is_whole = rest.is_empty() || rest.starts_with(['(', '/']) || rest.starts_with("Explanation");
    (is_whole || is_partial).then(|| Example { names, arguments, result: shown(result), is_partial })
}

/// The samples of a program that reads standard input, each as its input and its output. With `labels_are_bare`,
/// a sample may stand under the mere word "input". Elsewhere, that heads a description of the input.
pub fn samples(page: &Page, labels_are_bare: bool) -> Vec<(String, String)> {
    let label = Regex::new(
        r"(?i)^[\s*]*(예제|예시|sample|example)?\s*(?:(입력|input)|출력|output)\s*(?:예시|예제)?\s*(#?\d+)?[\s*:]*$",
    );
    let label = label.expect("it is valid");
    let labelled = page.blocks.windows(2).filter_map(|pair| {
        let [Block::Heading(text) | Block::Text(text), Block::Code(code)] = pair else { return None };
        let found = label.captures(text.lines().last()?)?;
        (labels_are_bare || found.get(1).or(found.get(3)).is_some()).then(|| (found.get(2).is_some(), code))
    });
    let labelled = Vec::from_iter(labelled);
    let pairs = labelled.windows(2).filter(|pair| pair[0].0 && !pair[1].0);
    let mut samples = Vec::from_iter(pairs.map(|pair| (pair[0].1.clone(), pair[1].1.clone())));
    // A program that only prints has an output and no input.
    if let [(false, output)] = labelled[..] {
        samples.push((String::new(), output.clone()));
    }
    samples
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(readme: &str) -> Vec<String> {
        let shown = |example: Example| {
            let arguments = Value::from_iter(example.arguments.into_iter().map(|shown| shown.value));
            format!("{} {arguments} {}", example.names.join(","), example.result.value)
        };
        calls(&Page::read(readme)).into_iter().map(|example| example.map_or("?".into(), shown)).collect()
    }

    #[test]
    fn a_table_has_a_call_in_each_row() {
        let table = "<table><tr><th>s</th><th>n</th><th>result</th></tr>\
            <tr><td><q>a  b</q></td><td>1,000</td><td>[true]</td></tr>\
            <tr><td>abc</td><td>2</td><td>[]</td></tr>\
            <tr><td>\"1<em>2</em>3\"</td><td>2</td><td>[]</td></tr>\
            <tr><td>\"a\"</td><td>2</td><td>[1, …]</td></tr></table>";
        assert_eq!(read(table), [r#"s,n ["a  b",1000] [true]"#, r#"s,n ["abc",2] []"#, "?", "?"]);
    }

    #[test]
    fn text_has_a_call_after_each_input() {
        let page = "<pre><b>Input:</b> s = &quot;a, b = 1&quot;, grid = [[1],\n [2]]\n<b>Output:</b> 2, s = [_]\n</pre>\
            <div><p><b>Input:</b> <span>s = \"\"</span></p><p><b>Output:</b> <span>0.50000</span></p></div>\
            <pre><b>Input</b>\n[\"A\"]\n[[]]\n<b>Output</b>\n[null]\n\nExplanation</pre>\
            <pre>Input: n = 1\nOutput: 1 or 2</pre>";
        assert_eq!(
            read(page),
            [r#"s,grid ["a, b = 1",[[1],[2]]] 2"#, r#"s [""] 0.5"#, r#", [["A"],[[]]] [null]"#, "?"]
        );
    }

    #[test]
    fn a_sample_is_not_a_description_of_the_input() {
        let page = Page::read(
            "### 입력\n<pre>N</pre>\n### 출력\n<pre>X</pre>\n### 예제 입력 1\n```\n1\n```\n### 예제 출력 1\n<pre> *\n</pre>",
        );
        assert_eq!(samples(&page, false), [("1\n".into(), " *\n".into())]);
    }
}

//! A verification for GitHub Actions: annotations, and a step summary in Markdown.

use super::terminal::verification::grid;
use crate::text::display::{inline, safe};
use crate::verify::{Finding, Verification};

/// Escapes GitHub's workflow commands. The runner obeys a line that starts with `::`, and `##[` anywhere,
/// whoever printed them. The `[` becomes `\u005b`, so a JSON string keeps its value.
pub fn without_commands(text: &str) -> String {
    let defuse = |line: &str| {
        let is_command = anstream::adapter::strip_str(line).to_string().trim_start().starts_with("::");
        if is_command { line.replacen(':', "\\:", 1) } else { line.into() }
    };
    String::from_iter(text.split_inclusive('\n').map(defuse)).replace("##[", "##\\u005b")
}

pub fn annotations(verification: &Verification) -> String {
    let mut text = String::new();
    for problem in &verification.problems {
        for (level, findings) in
            [("error", &problem.errors), ("warning", &problem.warnings), ("notice", &problem.skipped)]
        {
            text.extend(findings.iter().map(|finding| annotation(level, &problem.problem, finding)));
        }
    }
    text
}

fn annotation(level: &str, problem: &str, finding: &Finding) -> String {
    let data = |text: &str| safe(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let mut properties = vec![format!("title={}", property(problem))];
    if let Some(file) = &finding.file {
        // GitHub finds a file by its path from the top of the checkout.
        let real = file.canonicalize().unwrap_or_default();
        let top = std::env::var_os("GITHUB_WORKSPACE").and_then(|top| std::fs::canonicalize(top).ok());
        let path = top.and_then(|top| real.strip_prefix(top).ok()).unwrap_or(file);
        properties.push(format!("file={}", property(&path.to_string_lossy())));
    }
    properties.extend(finding.line.map(|line| format!("line={line}")));
    format!("::{level} {}::{}\n", properties.join(","), data(&finding.message))
}

pub fn step_summary(verification: &Verification) -> String {
    let mark = |ok: bool| if ok { "✅" } else { "❌" };
    let mut text = format!("## {} grade verify\n", mark(verification.ok));
    for problem in &verification.problems {
        text += &format!("\n### {} {}\n\n", mark(problem.ok), escaped(&problem.problem));
        if !problem.solutions.is_empty() {
            text += "| | Solution | Expected | Got | Time | Tests |\n|---|---|---|---|--:|---|\n";
        }
        for solution in &problem.solutions {
            let (mark, time, cells) = match &solution.judgement {
                Some(judgement) => (
                    mark(solution.ok),
                    format!("{} ms", judgement.time_ms),
                    format!("`{}`", String::from_iter(grid(judgement).map(|(letter, _)| letter))),
                ),
                None => ("⏭️", String::new(), String::new()),
            };
            let (path, expected, verdict) = (escaped(&solution.path), &solution.expected, solution.verdict);
            text += &format!("| {mark} | {path} | {expected} | {verdict} | {time} | {cells} |\n");
        }
        text += "\n";
        for (label, findings) in
            [("Error", &problem.errors), ("Warning", &problem.warnings), ("Skipped", &problem.skipped)]
        {
            let first_lines = findings.iter().filter_map(|finding| finding.message.lines().next());
            text.extend(first_lines.map(|line| format!("- **{label}:** {}\n", escaped(line))));
        }
    }
    text
}

fn escaped(text: &str) -> String {
    let escape =
        |character: char| "\\`*_[]<>|&~$".contains(character).then_some('\\').into_iter().chain([character]);
    inline(text).chars().flat_map(escape).collect()
}

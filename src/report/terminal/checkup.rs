//! What `grade doctor` found. The fields are those of its JSON document.

use super::{bold, dim, in_colour_of, table};
use crate::check::Verdict;
use crate::doctor::{Checkup, Health, LanguageCheck};
use crate::sandbox::Tier;
use crate::text::display::{indent, inline, safe};

pub fn render(checkup: &Checkup) -> String {
    let mut facts = vec![vec![bold("Sandbox"), checkup.sandbox.to_string()]];
    for missing in &checkup.unavailable {
        facts.push(vec![
            String::new(),
            format!("`{}` is not available: {}", missing.sandbox, inline(&missing.cause)),
        ]);
        facts.push(vec![String::new(), format!("to get it, {}", missing.fix)]);
    }
    let how_to_get = "; for a cgroup, start grade with `systemd-run --user --scope -p Delegate=yes`";
    let can_have = cfg!(target_os = "linux") && checkup.sandbox != Tier::None;
    let sampled = format!("none, so memory is sampled{}", if can_have { how_to_get } else { "" });
    facts.push(vec![bold("Cgroup"), checkup.cgroup.clone().unwrap_or(sampled)]);
    facts.push(vec![bold("Cache"), inline(&checkup.cache)]);
    facts.push(vec![bold("Jobs"), checkup.jobs.to_string()]);
    facts.push(vec![bold("Build"), checkup.build.into()]);
    let tried = || checkup.languages.iter().chain(&checkup.frameworks);
    let mut text = table(&facts, 0) + "\n" + &table(&Vec::from_iter(tried().map(row)), 0);
    for broken in tried().filter(|language| language.status == Health::Broken) {
        text += &format!(
            "\n{}\n{}",
            bold(&broken.name),
            indent(&safe(broken.cause.as_deref().unwrap_or_default()), 2)
        );
    }
    text
}

fn row(language: &LanguageCheck) -> Vec<String> {
    let version = inline(language.version.as_deref().unwrap_or_default());
    let (mark, detail) = match language.status {
        Health::Working => (in_colour_of(Verdict::Accepted, "✓"), version),
        Health::Untried => (dim("?"), version + " (not tried: it has no `hello` program)"),
        Health::Missing => (dim("-"), dim(inline(language.fix.as_deref().unwrap_or("not installed")))),
        Health::Broken => (in_colour_of(Verdict::WrongAnswer, "✗"), "does not work; see below".into()),
    };
    vec![mark, inline(&language.id), inline(&language.name), detail]
}

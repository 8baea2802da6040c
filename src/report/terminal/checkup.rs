//! What `grade doctor` found. The fields are those of its JSON document.

use super::{bold, dim, in_colour_of, table};
use crate::check::Verdict;
use crate::doctor::{Checkup, Health, LanguageCheck};
use crate::sandbox::Tier;
use crate::text::display::{indent, inline, safe};
use crate::text::messages::{Locale, message, say};

pub fn render(checkup: &Checkup, locale: Locale) -> String {
    let mut facts = vec![vec![bold(say!(locale, "doctor-sandbox")), checkup.sandbox.to_string()]];
    for missing in &checkup.unavailable {
        facts.push(vec![
            String::new(),
            say!(
                locale,
                "doctor-no-tier",
                tier = missing.sandbox.to_string(),
                cause = inline(&missing.cause)
            ),
        ]);
        facts.push(vec![String::new(), say!(locale, "doctor-get-tier", fix = missing.fix)]);
    }

    let can_have = cfg!(target_os = "linux") && checkup.sandbox != Tier::None;
    let sampled = if can_have { say!(locale, "doctor-get-cgroup") } else { say!(locale, "doctor-no-cgroup") };
    facts.push(vec![bold("Cgroup"), checkup.cgroup.clone().unwrap_or(sampled)]);
    facts.push(vec![bold(say!(locale, "doctor-cache")), inline(&checkup.cache)]);
    facts.push(vec![bold(say!(locale, "doctor-jobs")), checkup.jobs.to_string()]);
    facts.push(vec![bold(say!(locale, "doctor-build")), checkup.build.into()]);
    let tried = || checkup.languages.iter().chain(&checkup.frameworks);
    let mut text =
        table(&facts, 0) + "\n" + &table(&Vec::from_iter(tried().map(|language| row(language, locale))), 0);
    for broken in tried().filter(|language| language.status == Health::Broken) {
        text += &format!(
            "\n{}\n{}",
            bold(&broken.name),
            indent(&safe(&locale.say(&broken.cause.clone().unwrap_or_default())), 2)
        );
    }
    text
}

fn row(language: &LanguageCheck, locale: Locale) -> Vec<String> {
    let version = inline(language.version.as_deref().unwrap_or_default());
    let (mark, detail) = match language.status {
        Health::Working => (in_colour_of(Verdict::Accepted, "✓"), version),
        Health::Untried => (dim("?"), say!(locale, "doctor-untried", version = version)),
        Health::Missing => {
            (dim("-"), dim(inline(&locale.say(language.fix.as_ref().unwrap_or(&message!("doctor-missing"))))))
        }
        Health::Broken => (in_colour_of(Verdict::WrongAnswer, "✗"), say!(locale, "doctor-broken")),
    };
    vec![mark, inline(&language.id), inline(&language.name), detail]
}

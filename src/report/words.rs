//! Verdicts in Baekjoon-style words and colours.

use crate::check::Verdict;
use crate::judge::Judgement;
use crate::program::CrashReason;
use crate::text::messages::Locale;

pub const PARTIAL_COLOUR: u32 = 0xefc050;
pub const BUSY_COLOUR: u32 = 0xe67e22;

/// A verdict's Korean name, its English name and its colour.
fn row(verdict: Verdict) -> (&'static str, &'static str, u32) {
    match verdict {
        Verdict::Accepted => ("맞았습니다!!", "Accepted", 0x009874),
        Verdict::WrongAnswer => ("틀렸습니다", "Wrong Answer", 0xdd4124),
        Verdict::PresentationError => ("출력 형식이 잘못되었습니다", "Presentation Error", 0xfa7268),
        Verdict::TimeLimit => ("시간 초과", "Time Limit Exceeded", 0xfa7268),
        Verdict::MemoryLimit => ("메모리 초과", "Memory Limit Exceeded", 0xfa7268),
        Verdict::OutputLimit => ("출력 초과", "Output Limit Exceeded", 0xfa7268),
        Verdict::RuntimeError => ("런타임 에러", "Runtime Error", 0x5f4b8b),
        Verdict::CompileError => ("컴파일 에러", "Compilation Error", 0x0f4c81),
        Verdict::JudgeError => ("채점 오류", "Judge Error", 0xa49e9e),
        Verdict::Skipped => ("건너뜀", "Skipped", 0xa49e9e),
    }
}

pub fn colour(verdict: Verdict) -> u32 {
    row(verdict).2
}

/// A verdict as people see it.
pub struct Headline {
    pub text: String,
    /// The English that is shown beside the Korean text, for a user who reads English.
    pub gloss: String,
    pub colour: u32,
    pub is_bold: bool,
}

impl Headline {
    pub fn in_a_line(&self) -> String {
        format!("{} {}", self.text, self.gloss).trim_end().into()
    }
}

impl Locale {
    fn pick<T>(self, korean: T, english: T) -> T {
        if self == Locale::En { english } else { korean }
    }

    fn gloss(self, english: &str) -> &str {
        if self == Locale::Mixed { english } else { "" }
    }

    pub fn verdict(self, verdict: Verdict, reason: Option<&CrashReason>) -> Headline {
        self.verdict_with(verdict, reason.map(CrashReason::to_string))
    }

    fn verdict_with(self, verdict: Verdict, detail: Option<String>) -> Headline {
        let (korean, english, colour) = row(verdict);
        let text = self.pick(korean, english).to_owned()
            + &detail.map_or(String::new(), |detail| format!(" ({detail})"));
        Headline { text, gloss: self.gloss(english).into(), colour, is_bold: verdict == Verdict::Accepted }
    }

    pub fn headline(self, judgement: &Judgement) -> Headline {
        let percent = format!("{}%", judgement.percent);
        let is_whole = judgement.verdict == Verdict::Accepted && judgement.has_full_score();
        match judgement.score.filter(|score| {
            judgement.scored
                && !judgement.is_only_built()
                && (score.0 != 0.0 || judgement.verdict == Verdict::Accepted)
        }) {
            Some(score) => {
                let verdict = self.verdict(judgement.verdict, judgement.reason.as_ref());
                let english = format!("{score} points");
                let beside = if is_whole || judgement.verdict != Verdict::Accepted {
                    verdict.in_a_line()
                } else {
                    String::new()
                };
                Headline {
                    text: self.pick(format!("{score}점"), english.clone()),
                    gloss: [self.gloss(&english), &beside]
                        .iter()
                        .filter(|words| !words.is_empty())
                        .copied()
                        .collect::<Vec<_>>()
                        .join(" · "),
                    colour: if is_whole { verdict.colour } else { PARTIAL_COLOUR },
                    is_bold: true,
                }
            }
            None => self.verdict_with(
                judgement.verdict,
                match judgement.verdict {
                    Verdict::Accepted | Verdict::CompileError | Verdict::JudgeError | Verdict::Skipped => {
                        None
                    }
                    _ => Some(judgement.reason.as_ref().map_or(percent, CrashReason::to_string)),
                },
            ),
        }
    }
}

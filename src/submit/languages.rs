//! The other languages in which the same file may have been accepted.

use crate::check::Verdict;
use crate::judge::{Judge, Judgement};
use crate::problem::JudgingSpec;
use crate::program::{CrashReason, Language, Source};
use std::sync::Arc;

/// A source that does not compile, in a newer standard or in the next older one, if it compiles there.
pub fn in_another_standard(judge: &Judge, spec: &JudgingSpec, source: &Source) -> Option<Source> {
    let own = &source.language;
    let older = own.older.as_deref().and_then(|id| judge.catalog.by_id(id).ok());
    let in_language = |language: Arc<Language>| Source { language, ..source.clone() };
    let builds = |source: &Source| judge.build(spec, source).is_ok_and(|built| built.is_ready());
    judge.newer_standard_for(spec, source).into_iter().chain(older).map(in_language).find(builds)
}

/// The source as PyPy's, if it failed under Python 3 in a way that PyPy may not. PyPy is quicker, has more memory
/// on Baekjoon, and lets a recursion go deeper.
pub fn under_pypy(
    judge: &Judge,
    spec: &JudgingSpec,
    source: &Source,
    judgement: &Judgement,
) -> Option<Source> {
    let is_short_of_room = [Verdict::TimeLimit, Verdict::MemoryLimit].contains(&judgement.verdict)
        || judgement.reason == Some(CrashReason::RecursionError);
    let language =
        judge.catalog.by_id("pypy3").ok().filter(|pypy| spec.allows(pypy) && spec.kind.has_inputs())?;
    (is_short_of_room && source.language.id == "python3").then(|| Source { language, ..source.clone() })
}

//! A course's own way to build programs in one language.

use super::Language;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CourseBuild {
    /// In place of our standard, warning and optimisation flags.
    pub flags: Option<String>,
    /// Such as `m` or `pthread`.
    pub libraries: Vec<String>,
    /// The target of a Makefile that must build the program.
    pub make: Option<String>,
    /// It comes from an assignment, for which the problem's own solutions were not written.
    pub spares_examples: bool,
}

impl Language {
    pub fn with_course_build(&self, course: &CourseBuild) -> Language {
        let mut own = self.clone();
        let Some(usual) = self.compile.as_ref().filter(|_| self.is_compiled()) else { return own };
        let mut compile = usual.clone();
        if let Some(flags) = &course.flags {
            let is_restated =
                |kept: &&String| kept.split(' ').next().is_some_and(|flag| flags.contains(flag));
            let template = match &self.course_compile {
                Some(template) => template.clone(),
                None if usual.contains("{course_flags}") => usual.clone(),
                None => format!("{usual} {{course_flags}}"),
            };
            let kept = self.kept_flags.iter().filter(|kept| !is_restated(kept));
            let added = self
                .diagnostic_flags
                .iter()
                .flat_map(|flags| [Some(flags), self.lenient_flags.as_ref()])
                .flatten();
            compile = Vec::from_iter([&template].into_iter().chain(kept).chain(added).cloned()).join(" ");
            own.values.insert("course_flags".into(), flags.clone());
            (own.precompile, own.has_course_flags) = (None, true);
        }
        compile.extend(course.libraries.iter().map(|name| format!(" -l{name}")));
        // A library or a sanitizer may have no static form.
        if course.flags.is_some() || !course.libraries.is_empty() {
            own.flags.retain(|flags| flags != "-static");
        }
        Language { compile: Some(compile), ..own }
    }
}

//! What every page shares: the look, the layout, and templates that escape all that they are given.

pub mod highlight;

use crate::error::{Error, Result};
use minijinja::Environment;
use minijinja::value::Serde;
use std::sync::LazyLock;

/// A page's template extends `layout.html`. It includes `listing.html` to show `lines` of a source, and
/// `blocks.html` to show `blocks` of a student's feedback.
const SHARED: [(&str, &str); 5] = [
    ("layout.html", include_str!("layout.html")),
    ("listing.html", include_str!("listing.html")),
    ("blocks.html", include_str!("blocks.html")),
    ("theme.css", THEME),
    ("blocks.css", STYLE_OF_BLOCKS),
];
pub const THEME: &str = include_str!("theme.css");
pub const STYLE_OF_BLOCKS: &str = include_str!("blocks.css");

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(environment);

/// An environment that has the shared templates.
pub fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    for (name, text) in SHARED {
        environment.add_template(name, text).expect("it is valid");
    }
    environment
}

pub fn render(template: &str, context: impl serde::Serialize) -> Result<String> {
    ENVIRONMENT.render_named_str("page.html", template, Serde(context)).map_err(Error::internal)
}

//! What every page shares: the look, the layout, and templates that escape all that they are given.

pub mod highlight;

use crate::error::{Error, Result};
use minijinja::Environment;
use minijinja::value::Serde;
use std::sync::LazyLock;

/// A page's template extends `layout.html`. It includes `listing.html` to show `lines` of a source.
const SHARED: [(&str, &str); 3] = [
    ("layout.html", include_str!("layout.html")),
    ("listing.html", include_str!("listing.html")),
    ("theme.css", include_str!("theme.css")),
];

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = Environment::new();
    for (name, text) in SHARED {
        environment.add_template(name, text).expect("it is valid");
    }
    environment
});

pub fn render(template: &str, context: impl serde::Serialize) -> Result<String> {
    ENVIRONMENT.render_named_str("page.html", template, Serde(context)).map_err(Error::internal)
}

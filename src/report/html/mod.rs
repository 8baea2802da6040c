//! What every page shares: the look, and templates that escape all that they are given.

use crate::error::{Error, Result};
use minijinja::Environment;
use minijinja::value::Serde;

pub const THEME: &str = include_str!("theme.css");

/// The template may have `{{ theme }}` within a style element.
pub fn render(template: &str, context: impl serde::Serialize) -> Result<String> {
    let mut environment = Environment::new();
    environment.add_global("theme", minijinja::Value::from_safe_string(THEME.into()));
    environment.render_named_str("page.html", template, Serde(context)).map_err(Error::internal)
}

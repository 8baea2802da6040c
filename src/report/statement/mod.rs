//! A problem's statement as HTML that is safe to put into a page, with its mathematics as MathML.

mod markdown;
mod math;
mod tex;

use crate::error::Result;
use crate::files::UserFiles;
use crate::problem::{Problem, folder};
use crate::sync::lock;
use percent_encoding::percent_decode_str;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

const PICTURE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "gif", "svg", "webp"];

#[derive(Default)]
pub struct Statement {
    pub html: String,
    /// The files of the pictures that it shows, in order.
    pub pictures: Vec<PathBuf>,
}

/// Gives `None` if the problem has no statement as text. `address_of` gives a picture's address by its index.
pub fn render(
    problem: &Problem,
    language: &str,
    user_files: &UserFiles,
    address_of: impl Fn(usize) -> String + Send + Sync + 'static,
) -> Result<Option<Statement>> {
    let (Some(path), Some(text)) =
        (problem.statement_file(language), problem.statement(language, user_files)?)
    else {
        return Ok(None);
    };
    let unchecked = match &*folder::extension(path) {
        "tex" => tex::to_html(&text),
        "txt" => format!("<pre>{}</pre>", ammonia::clean_text(&text)),
        _ => markdown::to_html(&text),
    };
    let pictures = Arc::new(Mutex::new(Vec::new()));
    let (found, beside, root) = (pictures.clone(), folder::holding(path), problem.metadata.folder.clone());
    let mut cleaner = ammonia::Builder::default();
    cleaner.add_tags(math::TAGS);
    for tag in math::TAGS {
        cleaner.add_tag_attributes(tag, math::ATTRIBUTES);
    }
    cleaner.attribute_filter(move |tag, attribute, value| {
        if (tag, attribute) != ("img", "src") {
            return Some(value.into());
        }
        let mut found = lock(&found);
        found.push(picture(&percent_decode_str(value).decode_utf8_lossy(), &beside, &root)?);
        Some(address_of(found.len() - 1).into())
    });
    let html = cleaner.clean(&unchecked).to_string();
    Ok(Some(Statement { html, pictures: std::mem::take(&mut lock(&pictures)) }))
}

/// Only a picture within the problem's folder is shown. TeX leaves a picture's extension out.
fn picture(name: &str, beside: &Path, root: &Path) -> Option<PathBuf> {
    let names = std::iter::once(name.to_owned())
        .chain(PICTURE_EXTENSIONS.map(|extension| format!("{name}.{extension}")));
    let root = root.canonicalize().ok()?;
    names.filter_map(|name| beside.join(name).canonicalize().ok()).find(|path| {
        path.starts_with(&root)
            && path.is_file()
            && PICTURE_EXTENSIONS.contains(&&*folder::extension(path).to_lowercase())
    })
}

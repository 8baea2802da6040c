//! A problem's statement as HTML that is safe to put into a page, with its mathematics as MathML.

mod markdown;
mod math;
mod tex;

use crate::error::Result;
use crate::files::UserFiles;
use crate::problem::{Problem, folder};
use crate::sync::lock;
use percent_encoding::percent_decode_str;
use regex_lite::{NoExpand, Regex};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

const PICTURE_EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "pdf"];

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
    let (address_of, pictures) = (Arc::new(address_of), Arc::new(Mutex::new(Vec::new())));
    let address_in_filter = address_of.clone();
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
        Some(address_in_filter(found.len() - 1).into())
    });
    let (mut html, pictures) = (cleaner.clean(&unchecked).to_string(), std::mem::take(&mut *lock(&pictures)));
    // A browser cannot show a PDF as a picture, so such a figure becomes a link.
    for (at, path) in
        pictures.iter().enumerate().filter(|(_, path)| folder::extension(path).eq_ignore_ascii_case("pdf"))
    {
        let (address, name) = (address_of(at), ammonia::clean_text(&folder::file_name(path)));
        let tag = Regex::new(&format!(r#"<img src="{}"( \w+="[^"]*")*>"#, regex_lite::escape(&address)))
            .expect("it is valid");
        html = tag.replace(&html, NoExpand(&format!(r#"<a href="{address}">{name}</a>"#))).into_owned();
    }
    Ok(Some(Statement { html, pictures }))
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

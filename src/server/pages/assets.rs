//! The style sheet and the script, which are in the binary.

use crate::report::html::{STYLE_OF_BLOCKS, THEME};
use crate::server::refusal::{Answer, Refusal};
use crate::server::visit::Visit;
use axum::http::header;
use axum::response::IntoResponse;

const SCRIPTS: [&str; 4] = [
    include_str!("static/regions.js"),
    include_str!("static/editor.js"),
    include_str!("static/marking.js"),
    include_str!("static/report.js"),
];

pub fn show(visit: &Visit) -> Answer {
    let (kind, text) = match &*visit.target.item {
        "style.css" => {
            ("text/css; charset=utf-8", [THEME, STYLE_OF_BLOCKS, include_str!("static/style.css")].concat())
        }
        "script.js" => ("text/javascript; charset=utf-8", SCRIPTS.concat()),
        "icon.svg" => ("image/svg+xml", include_str!("static/icon.svg").into()),
        _ => return Err(Refusal::not_found()),
    };
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=300")], text).into_response())
}

//! A formula in TeX as MathML, which browsers draw with no script and no font of ours.

use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, ParserError, RenderConfig, Storage, push_mathml};

pub const TAGS: &[&str] = &[
    "math",
    "mi",
    "mn",
    "mo",
    "mtext",
    "mspace",
    "mrow",
    "mfrac",
    "msqrt",
    "mroot",
    "msub",
    "msup",
    "msubsup",
    "munder",
    "mover",
    "munderover",
    "mtable",
    "mtr",
    "mtd",
    "mstyle",
    "mpadded",
    "mphantom",
    "mmultiscripts",
    "mprescripts",
];
pub const ATTRIBUTES: &[&str] = &[
    "display",
    "displaystyle",
    "scriptlevel",
    "mathvariant",
    "stretchy",
    "symmetric",
    "largeop",
    "movablelimits",
    "form",
    "fence",
    "accent",
    "accentunder",
    "linethickness",
    "minsize",
    "maxsize",
    "lspace",
    "rspace",
    "width",
    "height",
    "depth",
];

/// A formula that cannot be read is shown as it was written.
pub fn to_html(formula: &str, is_display: bool) -> String {
    let (storage, mut html) = (Storage::new(), String::new());
    let display_mode = if is_display { DisplayMode::Block } else { DisplayMode::Inline };
    let written = Parser::new(formula, &storage).collect::<Result<Vec<_>, _>>().ok().and_then(|events| {
        let config = RenderConfig { display_mode, ..RenderConfig::default() };
        push_mathml(&mut html, events.into_iter().map(Ok::<_, ParserError>), config).ok()
    });
    written.map_or_else(|| format!("<code>{}</code>", ammonia::clean_text(formula)), |()| html)
}

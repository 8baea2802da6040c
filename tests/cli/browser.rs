//! Opens and prints pages in a headless Chromium.

use crate::support::*;

/// Says that the test is skipped if Chromium is not installed.
pub fn chromium() -> Option<std::path::PathBuf> {
    let found = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(|name| which::which(name).ok());
    if found.is_none() {
        assert!(!is_ci(), "CI must have Chromium");
        skip("the pages, since Chromium is not installed");
    }
    found
}

pub fn usual_flags() -> impl Iterator<Item = &'static str> {
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --user-data-dir=profile";
    flags.split(' ').chain(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
}

/// What Chromium prints on its standard output, or `None` if it is not installed.
fn open(place: &Place, page: &str, address: &str, flags: &str) -> Option<String> {
    let mut command = place.command_of(chromium()?, &format!("--virtual-time-budget=3000 {flags}"));
    command.args(usual_flags());
    Some(Run::of(command.arg(format!("file://{}{address}", place.path(page).display()))).stdout)
}

/// The page's title after `script` has run in it.
pub fn title_after(place: &Place, page: &str, address: &str, flags: &str, script: &str) -> Option<String> {
    let policy = regex_lite::Regex::new("<meta http-equiv[^>]*>").unwrap();
    let text = place.read(page);
    let (text, nonce) = match text.split_once("'nonce-") {
        Some((_, rest)) => (text.clone(), rest.split('\'').next().unwrap()),
        // A student's page allows no script at all.
        None => (policy.replace(&text, "").into(), "none"),
    };
    place.write(
        "results/visit.html",
        text.replace("</html>", &format!("<script nonce={nonce}>{{ {script} }}</script></html>")),
    );
    let dom = open(place, "results/visit.html", address, &format!("--dump-dom {flags}"))?;
    Some(dom.split(['<']).find_map(|tag| tag.strip_prefix("title>")).unwrap().into())
}

/// The text of each sheet of paper that the page fills.
pub fn printed(place: &Place, page: &str, address: &str) -> Option<Vec<String>> {
    let Ok(reader) = which::which("pdftotext") else {
        assert!(!is_ci(), "CI must have pdftotext");
        skip("printing, since pdftotext is not installed");
        return None;
    };
    open(place, page, address, "--no-pdf-header-footer --print-to-pdf=printed.pdf")?;
    let text = Run::of(&mut place.command_of(reader, "-layout printed.pdf -")).stdout;
    Some(
        text.split_terminator('\x0c')
            .map(|sheet| Vec::from_iter(sheet.split_whitespace()).join(" "))
            .collect(),
    )
}

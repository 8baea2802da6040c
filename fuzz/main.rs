//! Fuzz targets for the parsers that we wrote.

#![no_main]

use grade::check::{self, Comparison, Spacing, Verdict};
use grade::class::download::{self, Pattern};
use grade::files::Content;
use grade::files::listing::Unpacker;
use grade::input::{DeclarationText, Random, Style};
use grade::text;
use std::path::Path;
use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
    Ok("declarations") => declarations,
    Ok("comparisons") => comparisons,
    Ok("names") => names,
    _ => panic!("choose declarations, comparisons or names"),
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| TARGET(data));

/// A format, its rules and an input, with `|` between them. What is drawn or shrunk is valid.
fn declarations(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let [format, rules, given] = text.splitn(3, '|').collect::<Vec<_>>()[..] else { return };
    let rules = Vec::from_iter(rules.split(';'));
    let file = toml::to_string(&serde_json::json!({"format": format, "rules": rules})).unwrap();
    let description: DeclarationText = toml::from_str(&file).unwrap();
    let Ok(declaration) = description.declare(&[], None, Path::new("input.toml"), &file) else { return };
    let drawn = declaration.generate(Style::Small(2), &mut Random::new(data.len() as u64, 0)).ok();
    let given = declaration.validate(given.as_bytes()).is_ok().then(|| given.to_owned());
    for input in drawn.into_iter().chain(given).filter(|input| input.len() < 2000) {
        let smaller = declaration.edits(&input).into_iter().take(20).filter_map(|edit| edit());
        for input in smaller.chain([input.clone()]) {
            assert_eq!(declaration.validate(input.as_bytes()), Ok(()), "{input:?}");
        }
    }
}

/// A byte of settings, then an answer and an output with `|` between them.
fn comparisons(data: &[u8]) {
    let Some((&settings, texts)) = data.split_first() else { return };
    let [answer, output] = texts.splitn(2, |&byte| byte == b'|').collect::<Vec<_>>()[..] else { return };
    let is_set = |bit: u8| settings >> bit & 1 == 1;
    let comparison = Comparison {
        other_answers: Default::default(),
        spacing: [Spacing::Default, Spacing::Lines, Spacing::Exact, Spacing::Tokens]
            [usize::from(settings & 3)],
        focus: None,
        ignore_case: is_set(2),
        any_order: is_set(3),
        absolute_tolerance: is_set(4).then_some(0.01),
        relative_tolerance: is_set(5).then_some(1e-6),
        bad_spacing_is_wrong: false,
    };
    let contents = [answer, output].map(|bytes| Content::from(bytes.to_vec()));
    let difference = comparison.compare(&contents[0], &contents[1]).unwrap();
    for (side, content) in contents.iter().enumerate() {
        let parting = difference.as_ref().and_then(|difference| difference.at).map(|at| at[side]);
        check::Excerpt::around(content, parting).unwrap();
    }
    // With no tolerance and in order, an output is wrong exactly if its tokens differ.
    if settings >> 3 & 7 == 0 {
        let tokens = |bytes: &[u8]| {
            let all = bytes.split(|byte| b" \t\n\x0b\x0c\r".contains(byte)).filter(|token| !token.is_empty());
            Vec::from_iter(
                all.map(|token| if is_set(2) { token.to_ascii_lowercase() } else { token.to_vec() }),
            )
        };
        let is_wrong =
            difference.as_ref().is_some_and(|difference| difference.verdict == Verdict::WrongAnswer);
        assert_eq!(is_wrong, tokens(answer) != tokens(output));
        assert!(settings & 7 != 2 || difference.is_none() == (answer == output));
    }
}

/// A `--pattern`, then the names in a download, a line each.
fn names(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let (mut lines, mut zip) = (text.lines(), zip::ZipWriter::new(std::io::Cursor::new(Vec::new())));
    let pattern = lines.next().and_then(|line| Pattern::parse(line).ok());
    for name in lines {
        let _ = text::dates::parse_deadline(name);
        let _ = zip.start_file(name, zip::write::SimpleFileOptions::default());
    }
    let Ok(zip) = zip.finish() else { return };
    text::encoding::Decoder::default()
        .decode_names(&Vec::from_iter(data.split(|&byte| byte == b'\n').map(Vec::from)));
    let file = tempfile::Builder::new().suffix(".zip").tempfile().unwrap();
    std::fs::write(&file, zip.into_inner()).unwrap();
    let mut unpacker = Unpacker::new(tempfile::tempdir().unwrap(), &Default::default());
    let _ = download::read(file.path(), &mut unpacker, pattern.as_ref(), &["snakes".into()]);
}

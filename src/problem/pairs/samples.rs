//! Decides which tests are samples. A sample is shown to students and earns no mark, so a mistake is costly,
//! and the name of a test's folder outranks the name of its file.

use crate::text::words;

const SAMPLE_WORDS: [&str; 4] = ["sample", "samples", "example", "examples"];
const SECRET_WORDS: &str = "secret secrets hidden private invisible blind graded grading marking final system \
    비공개 숨김 히든 geheim versteckt caché cachés oculto ocultos privado privados tajni skriveni";

fn says_sample(part: &str) -> bool {
    words(part).first().is_some_and(|word| {
        SAMPLE_WORDS.contains(&&**word) || word.starts_with("sample") && word != "sampled"
    })
}

fn says_secret(part: &str) -> bool {
    words(part).iter().any(|word| {
        SECRET_WORDS
            .split_whitespace()
            .any(|secret| word == secret || word.starts_with(secret) && word.contains("test"))
    })
}

/// For each test's name, whether it is a sample. `root` is the name of the folder that holds them all.
pub fn among(names: &[&str], root: &str) -> Vec<bool> {
    let folders_of = |name: &str| Vec::from_iter(name.rsplit('/').skip(1).map(String::from));
    let has_sample_folder = names
        .iter()
        .any(|name| folders_of(name).iter().any(|folder| SAMPLE_WORDS.contains(&&*folder.to_lowercase())));
    let is_root_secret =
        SECRET_WORDS.split_whitespace().take(4).any(|word| words(root).iter().any(|own| own == word));
    let is_sample = |name: &&str| {
        let (folders, file) = (folders_of(name), name.rsplit('/').next().unwrap_or_default());
        match folders.iter().rev().find(|folder| says_secret(folder) || says_sample(folder)) {
            Some(outermost) => !says_secret(outermost),
            // If the samples have a folder of their own, a test in any other folder is not a
            // sample, whatever its name.
            None => {
                says_sample(file)
                    && !says_secret(file)
                    && !is_root_secret
                    && (folders.is_empty() || !has_sample_folder)
            }
        }
    };
    names.iter().map(is_sample).collect()
}

#[test]
fn a_name_makes_a_sample_only_where_no_folder_says_otherwise() {
    for (name, root, is_sample) in [
        ("sample-1", "p", true),
        ("test/Example2", "p", true),
        ("sample/secret_message", "p", true),
        ("sample1/input", "p", true),
        ("hidden/example_large", "p", false),
        ("HiddenTests/sample1", "p", false),
        ("private/samples/1", "p", false),
        ("example_hidden", "p", false),
        ("example_large", "hidden", false),
        ("sampled_points", "p", false),
    ] {
        assert_eq!(among(&[name], root), [is_sample], "{name} in {root}");
    }
    assert_eq!(among(&["samples/1", "large/example"], "p"), [true, false]);
}

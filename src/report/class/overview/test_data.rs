//! The input and the answer of each test that someone failed: in the report if short, and else in files
//! beside it.

use super::columns::TestColumns;
use crate::class::results::ProblemEntry;
use crate::error::{Context, Result};
use crate::files::Content;
use crate::files::results_folder::ResultsFolder;
use crate::text::display::safe;
use crate::text::units::show_size;
use serde_json::{Value, json};

const SHOWN_BYTES: u64 = 2 << 10;
/// A longer file is not copied, and the report says where it is.
const COPIED_BYTES: u64 = 16 << 20;

pub fn of(entry: &ProblemEntry, columns: &TestColumns, folder: &mut ResultsFolder) -> Result<Value> {
    let mut tests = Vec::new();
    for (at, &(name, is_failed)) in columns.tests.iter().enumerate() {
        let mut data = |content: &Content, extension: &str| -> Result<Value> {
            let size = content.size();
            let bytes =
                content.read(if size > COPIED_BYTES { SHOWN_BYTES } else { size }).or_judge("read a test")?;
            let start = safe(&String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN_BYTES as usize)]));
            let copy = (SHOWN_BYTES + 1..=COPIED_BYTES)
                .contains(&size)
                .then(|| format!("tests/{}/{}.{extension}", entry.problem, at + 1));
            if let Some(name) = &copy {
                folder.add(name, &bytes)?;
            }
            let original =
                content.path().filter(|_| size > COPIED_BYTES).and_then(|path| path.canonicalize().ok());
            Ok(
                json!({"start": start, "size": show_size(size), "copy": copy, "original": original.map(|path| path.display().to_string())}),
            )
        };
        tests.push(match entry.cases.iter().filter(|_| is_failed).find(|case| case.test.name == name) {
            Some(case) => json!({"name": name, "input": data(case.input(), "in.txt")?, "answer": data(case.answer(), "out.txt")?}),
            None => json!({"name": name}),
        });
    }
    Ok(json!({"name": entry.problem, "tests": tests}))
}

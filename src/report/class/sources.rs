//! The judged sources, a folder for each student under one for each problem and language. JPlag
//! reads such a folder as it is, and Dolos reads its `info.csv`.

use crate::class::results::ClassResults;
use crate::error::Result;
use crate::files::results_folder::ResultsFolder;
use crate::files::spreadsheet::{delimited, inert};
use crate::text::clip;
use std::collections::{BTreeMap, HashSet};

pub fn write(results: &ClassResults, names: &[String], results_folder: &mut ResultsFolder) -> Result<()> {
    let (mut listings, mut written) = (BTreeMap::<String, Vec<Vec<String>>>::new(), HashSet::new());
    for (student, name) in results.students.iter().zip(names) {
        for (mark, source) in student.marks.iter().filter_map(|mark| Some((mark, mark.source.as_ref()?))) {
            // A team's program is written once, or its members would seem to have copied from each other.
            if student.team.is_some()
                && !written.insert(format!("{:?} {} {:?}", student.team, mark.problem, mark.fingerprint))
            {
                continue;
            }
            let folder = format!("sources/{}/{}", mark.problem, source.language.id);
            for (file, bytes) in source.named_files() {
                let parts = file
                    .split('/')
                    .map(|part| shortened(&part.replace(|character: char| character.is_control(), "_")));
                let path = format!("{name}/{}", parts.collect::<Vec<_>>().join("/"));
                if path.len() < 900 && written.insert(format!("{folder}/{path}").to_lowercase()) {
                    results_folder.add(&format!("{folder}/{path}"), bytes)?;
                    listings.entry(folder.clone()).or_default().push(vec![
                        path,
                        inert(&student.id),
                        inert(&student.name),
                    ]);
                }
            }
        }
    }
    for (folder, rows) in listings {
        let header = ["filename", "id", "full_name"].map(Into::into).into();
        results_folder.add(
            &format!("{folder}/info.csv"),
            delimited(std::iter::once(header).chain(rows), b',')?.as_bytes(),
        )?;
    }
    Ok(())
}

/// A name in a zip may be longer than a file system allows.
fn shortened(name: &str) -> String {
    match name.rsplit_once('.').filter(|_| name.len() > 200) {
        Some((stem, extension)) => format!("{}.{}", clip(stem, 150), clip(extension, 20)),
        None => clip(name, 200),
    }
}

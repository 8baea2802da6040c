//! An attempt's program, coloured, with the markers' comments beneath their lines, for `sources.html`.

use super::links;
use crate::check::Verdict;
use crate::class::ongoing::ProgramFile;
use crate::error::Result;
use crate::report::html::highlight;
use crate::server::attempt::AttemptView;
use crate::server::store::{Data, LineComment};
use crate::server::visit::Visit;
use crate::text::display::safe;
use crate::text::units::show_size;
use serde_json::{Value, json};

/// A longer program, or one that does not compile, stays plain: a parser can take long over it.
const MAX_COLOURED_BYTES: usize = 64 << 10;
/// A page with more lines is slow to make and to open.
const MAX_LINES: usize = 5000;

pub fn of(visit: &Visit, data: &Data, view: &AttemptView) -> Result<Value> {
    let (id, url) = (view.submission.id, links::to_submission(view.submission.id));
    let (program, comments) = (data.program(id)?, data.comments(id)?);
    let is_coloured = program.iter().map(|file| file.text.len()).sum::<usize>() <= MAX_COLOURED_BYTES
        && !matches!(view.verdict(), Some(Verdict::CompileError | Verdict::JudgeError));
    let comment = |comment: &LineComment| {
        let may_remove = visit.caller().is_staff() && comment.author == visit.caller().id();
        json!({
            "place": format!("{}:{}", comment.file, comment.line),
            "author": visit.course.people.find(&comment.author).map_or(&*comment.author, |person| person.name()),
            "text": comment.text,
            "removal": may_remove.then(|| format!("{url}/comments/{}/remove", comment.id)),
        })
    };
    let (mut room, mut unplaced) = (MAX_LINES, Vec::from_iter(&comments));
    let listing = |file: &ProgramFile| {
        let shown = Vec::from_iter(file.text.trim_end().lines().take(room + 1));
        let (text, is_cut) =
            (safe(&shown[..shown.len().min(room)].join("\n")), file.is_cut || shown.len() > room);
        room = room.saturating_sub(shown.len());
        let language = visit.course.catalog.by_file_name(&file.name).filter(|_| is_coloured);
        let spans = highlight::spans(&text, language.as_deref(), &Default::default());
        let line = |(number, line): (u32, highlight::Line)| {
            let own = unplaced.extract_if(.., |comment| comment.file == file.name && comment.line == number);
            json!({"spans": line.spans, "comments": Vec::from_iter(own.map(comment))})
        };
        let lines = Vec::from_iter((1..).zip(highlight::lines(&spans, |_| false)).map(line));
        json!({"name": file.name, "lines": lines, "is_cut": is_cut})
    };
    let listings = Vec::from_iter(program.iter().map(listing));
    let download = |(name, size): (String, u32)| json!({"url": format!("{url}/files/{}", links::escaped(&name)), "name": name, "size": show_size(size.into())});
    Ok(json!({
        "url": url,
        "listings": listings,
        "other_comments": Vec::from_iter(unplaced.into_iter().map(comment)),
        "downloads": Vec::from_iter(data.file_sizes(id)?.into_iter().map(download)),
    }))
}

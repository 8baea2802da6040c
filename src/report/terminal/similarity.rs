//! Groups of similar programs, with the reasons.

use super::{bold, dim, table};
use crate::similar::Similarity;
use crate::text::count;
use crate::text::display::inline;

const PAIRS_OF_A_GROUP: usize = 5;

/// `page` is the file that shows the pairs side by side.
pub fn render(similarity: &Similarity, page: Option<&str>) -> String {
    let mut text = String::new();
    for (number, group) in (1..).zip(&similarity.groups) {
        let names = Vec::from_iter(group.iter().map(|id| &*similarity.labels[id])).join(", ");
        text += &format!("{}\n", bold(format!("Group {number}: {}", inline(&names))));
        let shown =
            Vec::from_iter(similarity.pairs_in(group).filter(|pair| pair.is_link).take(PAIRS_OF_A_GROUP));
        for pair in &shown {
            text += &format!("  {:.2}  {} and {}\n", pair.score, inline(&pair.a), inline(&pair.b));
            text.extend(pair.reasons.iter().map(|reason| format!("        {}\n", dim(inline(reason)))));
        }
        let more = similarity.pairs_in(group).count() - shown.len();
        text += &if more > 0 { format!("  and {}\n\n", count(more, "more pair")) } else { "\n".into() };
    }
    let others = similarity.pairs.iter().filter(|pair| !pair.flagged);
    text += &table(
        &Vec::from_iter(
            others.map(|pair| vec![format!("{:.2}", pair.score), inline(&pair.a), inline(&pair.b)]),
        ),
        2,
    );
    text.extend(similarity.notes.iter().map(|note| format!("{} {}\n", bold("Note:"), inline(note))));
    let (compared, flagged) =
        (count(similarity.compared, "hand-in"), similarity.pairs.iter().filter(|pair| pair.flagged).count());
    text +=
        &format!("{compared} compared; {} at or above {}.\n", count(flagged, "pair"), similarity.threshold);
    match page {
        Some(page) if flagged == 0 => text + &format!("{} says the same.\n", inline(page)),
        Some(page) => text + &format!("Open {} to see them side by side.\n", inline(page)),
        None if flagged > 0 => {
            text + "This is evidence for you to weigh. Add --out similar.html to see the programs side by side.\n"
        }
        None => text,
    }
}

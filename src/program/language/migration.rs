//! Brings the rows of an older `languages.toml` up to the present format.

use toml::{Table, Value};

pub const FORMAT: u32 = 2;

/// Format 1 let a run start from a class-data archive, through `{archive}` and `archive.flags`. Format 2 has
/// neither.
pub fn from_format_1(row: &mut Table) {
    if let Some(Value::Table(archive)) = row.get_mut("archive") {
        archive.remove("flags");
    }
    remove_placeholder(row);
}

fn remove_placeholder(table: &mut Table) {
    for (_, value) in table.iter_mut() {
        match value {
            Value::String(command) => *command = command.replace("{archive}", ""),
            Value::Table(inner) => remove_placeholder(inner),
            _ => {}
        }
    }
}

#[test]
fn a_row_of_format_1_loses_only_its_run_archive() {
    let mut row = toml::toml! { run = "{java} {archive} {main}" archive = { flags = "-X", make = "true" } };
    from_format_1(&mut row);
    assert_eq!(row, toml::toml! { run = "{java}  {main}" archive = { make = "true" } });
}

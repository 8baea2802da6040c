//! Gradescope's `submission_metadata.json`: who handed in, when, and what their due date is.

use super::assignment::{Assignment, Deadline, StudentSettings};
use crate::error::{Error, Result};
use crate::files::{UserFiles, config};
use crate::text::squashed;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use serde_json::Value;
use std::path::Path;

#[derive(Default)]
pub struct HostedMetadata(Value);

/// A time as the metadata writes it.
#[derive(Clone, Copy)]
struct Moment {
    instant: Timestamp,
    offset: Offset,
}

impl Moment {
    fn of(value: &Value) -> Option<Moment> {
        let text = value.as_str()?;
        let offset = jiff::fmt::temporal::Pieces::parse(text).ok()?.to_numeric_offset()?;
        Some(Moment { instant: text.parse().ok()?, offset })
    }
}

impl HostedMetadata {
    pub fn read(path: &Path, user_files: &UserFiles) -> Result<HostedMetadata> {
        user_files.hide(path);
        serde_json::from_str(&config::read(path, user_files)?)
            .map(HostedMetadata)
            .map_err(|cause| Error::input(format!("{} is not JSON: {cause}", path.display())))
    }

    fn users(&self) -> impl Iterator<Item = &Value> {
        self.0["users"].as_array().into_iter().flatten()
    }

    fn due_date(&self) -> Option<Moment> {
        Moment::of(&self.0["assignment"]["due_date"])
    }

    /// Converts a moment to the course's local time. The zone is the assignment's, or else the offset that
    /// the metadata is written in.
    fn on_course_clock(&self, moment: Moment, assignment: &Assignment) -> DateTime {
        let of_metadata = || TimeZone::fixed(self.due_date().unwrap_or(moment).offset);
        assignment.time_zone.clone().unwrap_or_else(of_metadata).to_datetime(moment.instant)
    }

    pub fn handed_in(&self, assignment: &Assignment) -> Option<DateTime> {
        let time = self.on_course_clock(Moment::of(&self.0["created_at"])?, assignment);
        // Fractions of a second are dropped, or a hand-in in the deadline's last second would be late.
        Some(time.date().at(time.hour(), time.minute(), time.second(), 0))
    }

    /// The assignment's settings for the hand-in's authors, with the deadline that holds for them. The
    /// longest extension of any author counts, whether it was given in Gradescope or in the assignment.
    pub fn settings(&self, assignment: &Assignment) -> StudentSettings {
        let entry_of = |user: &Value| {
            let mut keys = ["sid", "email", "name"].into_iter().filter_map(|field| user[field].as_str());
            keys.find_map(|key| {
                assignment.students.iter().find(|(known, _)| squashed(known.get_ref()) == squashed(key))
            })
        };
        let entries = Vec::from_iter(self.users().filter_map(entry_of).map(|(_, settings)| settings));
        let mut settings = StudentSettings::default();
        for entry in entries.iter().rev() {
            settings.add(entry);
        }

        let to_end_of_minute = |due: Moment| {
            let time = self.on_course_clock(due, assignment);
            Deadline(time.date().at(time.hour(), time.minute(), 59, 0))
        };
        let general = self.due_date();
        let own_due_dates = self.users().filter_map(|user| Moment::of(&user["assignment"]["due_date"]));
        let extensions =
            own_due_dates.filter(|own| general.is_none_or(|general| general.instant != own.instant));
        let stated = entries.iter().filter_map(|entry| entry.deadline);
        let longest_extension = extensions.map(to_end_of_minute).chain(stated).max();
        settings.deadline = longest_extension;
        settings.due_date_of_service = general.map(to_end_of_minute);
        settings
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::marks::lateness;
    use serde_json::json;

    #[test]
    fn lateness_follows_the_students_own_due_date_on_the_courses_clock() {
        let stamp = |time: &str| format!("2026-09-{time}-07:00");
        let deadline = "deadline = '2026-09-20 23:59'";
        let in_seoul = "deadline = '2026-09-20 23:59'\ntime_zone = 'Asia/Seoul'";
        for (keys, created, general, own, penalty) in [
            ("", "20T23:59:59.5", "20T23:59:00", "20T23:59:00", 0.0),
            (deadline, "20T23:59:59.5", "20T23:59:00", "20T23:59:00", 0.0),
            ("", "21T00:00:01", "20T23:59:00", "20T23:59:00", 10.0),
            ("", "22T12:00:00", "20T23:59:00", "23T23:59:00", 0.0),
            (deadline, "22T12:00:00", "20T23:59:00", "23T23:59:00", 0.0),
            (deadline, "21T12:00:00", "21T23:59:00", "21T23:59:00", 10.0),
            (in_seoul, "20T07:59:00", "20T07:59:00", "20T07:59:00", 0.0),
            (in_seoul, "20T08:00:00", "20T07:59:00", "20T07:59:00", 10.0),
            ("students.s1.deadline = 2026-09-25", "25T12:00:00", "20T23:59:00", "23T23:59:00", 0.0),
        ] {
            let assignment: Assignment = toml::from_str(&format!("late.penalty = 10\n{keys}")).unwrap();
            let metadata = HostedMetadata(json!({
                "created_at": stamp(created),
                "assignment": {"due_date": stamp(general)},
                "users": [{"sid": "s1", "assignment": {"due_date": stamp(own)}}],
            }));
            let late = lateness(
                &assignment,
                None,
                &metadata.settings(&assignment),
                metadata.handed_in(&assignment),
                None,
            );
            assert_eq!(late.penalty, penalty, "{keys} {created}");
        }
    }
}

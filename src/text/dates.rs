//! Dates and times as course systems and people write them, in the course's own time zone.

use jiff::civil::{Date, DateTime, Time};
use regex_lite::Regex;
use std::sync::LazyLock;

/// The starts of each month's name in English, German and Serbian.
const MONTHS: [&str; 12] = [
    "jan jän",
    "feb",
    "mar mär",
    "apr",
    "may mai maj",
    "jun",
    "jul",
    "aug avg",
    "sep",
    "oct okt",
    "nov",
    "dec dez",
];
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?:(오전|오후) *)?(\d{1,2})(?::(\d\d)(?::(\d\d)(?:\.\d+)?)? *([ap]m)?| *([ap]m))( *z$| *utc| *[+-]\d\d:?\d\d$)?";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The last moment that the text can mean: a day with no time ends at 23:59:59.
pub fn parse_deadline(text: &str) -> Result<DateTime, String> {
    parse(text, [23, 59, 59])
}

pub fn parse_moment(text: &str) -> Result<DateTime, String> {
    parse(text, [0; 3])
}

fn parse(text: &str, unstated: [i8; 3]) -> Result<DateTime, String> {
    let unreadable = || format!("`{text}` is not a date such as \"2026-09-20 23:59\"");
    let lower = text.trim().to_lowercase().replace("a.m.", "am").replace("p.m.", "pm");
    let [mut hour, mut minute, mut second] = unstated;
    if let Some(clock) = CLOCK.captures(&lower) {
        if clock.get(7).is_some() {
            return Err(format!(
                "`{text}` has a time zone, and hand-in times have none; write the course's local time"
            ));
        }
        let number = |at: usize| clock.get(at).and_then(|digits| digits.as_str().parse().ok());
        (hour, minute, second) =
            (number(2).unwrap_or(0), number(3).unwrap_or(0), number(4).unwrap_or(second));
        match [1, 5, 6].into_iter().find_map(|at| clock.get(at)).map(|half| half.as_str()) {
            Some("pm" | "오후") => hour = hour % 12 + 12,
            Some(_) => hour %= 12,
            None if (hour, minute) == (24, 0) => [hour, minute, second] = [23, 59, 59],
            None => {}
        }
    }
    let rest = CLOCK.replace(&lower, " ");
    let numbers: Vec<i16> =
        rest.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect();
    let month_of =
        |word: &str| MONTHS.iter().position(|starts| starts.split(' ').any(|it| word.starts_with(it)));
    let [year, month, day] =
        match (&numbers[..], rest.split(|it: char| !it.is_alphabetic()).find_map(month_of)) {
            (&[day, year @ 1000..=9999] | &[year @ 1000..=9999, day], Some(month)) => {
                [year, month as i16 + 1, day]
            }
            (&[year @ 1000..=9999, month, day], None) => [year, month, day],
            (&[day, month, year @ 1000..=9999], None) if rest.contains('.') || day > 12 || day == month => {
                [year, month, day]
            }
            (&[month, day @ 13..=31, year @ 1000..=9999], None) => [year, month, day],
            (&[_, _, 1000..=9999], None) => {
                return Err(format!(
                    "`{text}` could have the day or the month first; write it as year-month-day"
                ));
            }
            _ => return Err(unreadable()),
        };
    let narrow = |number: i16| i8::try_from(number).map_err(|_| unreadable());
    let date = Date::new(year, narrow(month)?, narrow(day)?).map_err(|_| unreadable())?;
    Ok(date.to_datetime(Time::new(hour, minute, second, 0).map_err(|_| unreadable())?))
}

pub fn show(moment: DateTime) -> String {
    moment.strftime("%Y-%m-%d %H:%M").to_string()
}

#[test]
fn the_usual_spellings_are_read_and_unclear_ones_refused() {
    for text in [
        "2026-09-20 22:35",
        "2026-09-20T22:35:07",
        "2026/9/20 10:35 pm",
        "Sunday, 20 September 2026, 10:35 PM",
        "Sep 20, 2026 10:35 p.m.",
        "Sonntag, 20. September 2026, 22:35",
        "20.9.2026. 22:35",
        "9/20/2026 22:35",
        "2026년 9월 20일 (일) 오후 10:35",
    ] {
        assert_eq!(parse_moment(text).map(show).as_deref(), Ok("2026-09-20 22:35"), "{text}");
    }
    assert_eq!(parse_deadline("2026-09-20").unwrap().to_string(), "2026-09-20T23:59:59");
    assert_eq!(parse_moment("1 Jan 2026 12:05 AM").map(show).unwrap(), "2026-01-01 00:05");
    for text in ["3/4/2026 10:00", "2026-02-30", "2026-09-20T22:35:00+09:00", "2026-09-20 25:00", "soon", "-"]
    {
        assert!(parse_moment(text).is_err(), "{text}");
    }
}

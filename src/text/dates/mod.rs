//! Dates and times as course systems and people write them, in the course's own time zone.
//!
//! The text is reduced to its numbers and its month, which must then fit one of the listed formats.

mod words;

use jiff::civil::{Date, DateTime, Time, date, time};
use jiff::{SignedDuration, Span};
use regex_lite::{Captures, Regex};
use std::sync::LazyLock;

/// Excel stores a date as a count of days from this epoch. Only counts for 1968 to 2119 are taken as dates.
const EXCEL_EPOCH: Date = date(1899, 12, 30);
const EXCEL_SERIALS: std::ops::Range<f64> = 25_000.0..80_000.0;

/// `22:35`, `22:35:07`, `22h35`, `22시 35분`, or the hour alone before `am` or `pm`.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(\d{1,2})(?:(?::|h| h |[시時] ?)(\d\d?)[분分]?(?::(\d\d)(?:\.\d+)?)?|[시時]| ?([ap]m)\b)")
});
static ZONE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d ?z$|utc|gmt|aoe|:\d\d ?[+-]\d\d:?\d\d$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns of dates are valid")
}

/// Which comes first in a date such as `3/4/2026`.
#[derive(Debug, Clone, Copy, PartialEq)]
enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// The last moment that the text can mean: a day with no time ends at 23:59:59.
pub fn parse_deadline(text: &str) -> Result<DateTime, String> {
    only(text, &readings(text, time(23, 59, 59, 0))?, None)
}

pub fn parse_moment(text: &str) -> Result<DateTime, String> {
    only(text, &readings(text, Time::MIN)?, None)
}

/// Parses cells that are all written in one format, so that `25/9/2026` settles what `3/9/2026` means. A cell
/// may be one of Excel's serial numbers.
pub fn parse_column(cells: &[&str]) -> Vec<Result<DateTime, String>> {
    let read = |cell: &&str| {
        from_serial(cell).map_or_else(|| readings(cell, Time::MIN), |moment| Ok(vec![(moment, None)]))
    };
    let all: Vec<_> = cells.iter().map(read).collect();
    let mut shown =
        all.iter().flatten().filter(|readings| readings.len() == 1).filter_map(|readings| readings[0].1);
    let order = shown.next().filter(|first| shown.all(|other| other == *first));
    cells.iter().zip(all).map(|(cell, readings)| only(cell, &readings?, order)).collect()
}

fn from_serial(cell: &str) -> Option<DateTime> {
    let days: f64 = cell.trim().replace(',', ".").parse().ok().filter(|days| EXCEL_SERIALS.contains(days))?;
    let day = EXCEL_EPOCH.checked_add(Span::new().days(days as i64)).ok()?;
    day.to_datetime(Time::MIN)
        .checked_add(SignedDuration::from_secs((days.fract() * 86400.0).round() as i64))
        .ok()
}

/// A moment that a text could mean, and whether that reading puts the day or the month first.
type DateReading = (DateTime, Option<DateOrder>);

fn only(text: &str, readings: &[DateReading], order: Option<DateOrder>) -> Result<DateTime, String> {
    let settled = readings.iter().find(|reading| order.is_some() && reading.1 == order);
    match (readings, settled) {
        ([], _) => Err(format!("`{text}` is not a date such as \"2026-09-20 23:59\"")),
        (_, Some((moment, _))) => Ok(*moment),
        ([(first, _), others @ ..], _) if others.iter().all(|other| other.0 == *first) => Ok(*first),
        _ => Err(format!("`{text}` could mean more than one day; write it as year-month-day")),
    }
}

/// `unstated` gives the parts of the time that the text leaves out.
fn readings(text: &str, unstated: Time) -> Result<Vec<DateReading>, String> {
    let mut lower = text.trim().to_lowercase().replace(char::is_whitespace, " ").replace(['\'', 'ʼ'], "");
    for (spelt, plain) in [("a.m.", "am"), ("p.m.", "pm"), ("a. m.", "am"), ("p. m.", "pm"), ("noon", "12pm")]
    {
        lower = lower.replace(spelt, plain);
    }
    if ZONE.is_match(&lower) {
        return Err(format!(
            "`{text}` has a time zone, and hand-in times have none; write the course's local time"
        ));
    }
    let rest = CLOCK.replace(&lower, " $4 ");
    let words = Vec::from_iter(
        rest.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty()),
    );
    let is_half = |word: &str| words::MORNING.contains(&word) || words::AFTERNOON.contains(&word);
    let is_known = |word: &&&str| {
        is_half(word)
            || words::is_filler(word)
            || !words::weekdays(word).is_empty()
            || !words::months(word).is_empty()
    };
    if let Some(unknown) = words.iter().find(|word| !is_known(word)) {
        return Err(format!("`{text}` has the unknown word `{unknown}`; write it as \"2026-09-20 23:59\""));
    }
    let Some(time) = CLOCK.captures(&lower).map_or(Some(unstated), |clock| time_of(&clock, &words, unstated))
    else {
        return Ok(Vec::new());
    };
    Ok(dates(&rest, &words).into_iter().map(|(date, order)| (date.to_datetime(time), order)).collect())
}

fn time_of(clock: &Captures, words: &[&str], unstated: Time) -> Option<Time> {
    let number = |at: usize| clock.get(at).and_then(|digits| digits.as_str().parse::<i8>().ok());
    let (hour, minute) = (number(1)?, number(2).unwrap_or(0));
    let has = |half: &[&str]| words.iter().any(|word| half.contains(word));
    let hour = match hour {
        24 if minute == 0 => return Some(time(23, 59, 59, 0)),
        1..=11 if has(&words::AFTERNOON) => hour + 12,
        12 if has(&words::MORNING) => 0,
        _ => hour,
    };
    Time::new(hour, minute, number(3).unwrap_or(unstated.second()), 0).ok()
}

fn dates(text: &str, words: &[&str]) -> Vec<(Date, Option<DateOrder>)> {
    let numbers = Vec::from_iter(
        text.split(|character: char| !character.is_ascii_digit()).filter(|digits| !digits.is_empty()),
    );
    let is_year = |at: usize| numbers[at].len() == 4;
    let parse =
        |format: &str, month: &str| Date::strptime(format, format!("{month} {}", numbers.join(" "))).ok();
    // `mar` is March, unless the text names another month too. Then it is Tuesday, as in French.
    let month_words = Vec::from_iter(words.iter().filter(|word| !words::months(word).is_empty()));
    let month_words = Vec::from_iter(
        month_words.iter().filter(|word| month_words.len() == 1 || words::weekdays(word).is_empty()),
    );
    match (&month_words[..], numbers.len()) {
        ([month], 2) if is_year(0) != is_year(1) => {
            let format = if is_year(0) { "%m %Y %d" } else { "%m %d %Y" };
            let months = words::months(month);
            let day_words = words.iter().filter(|word| months.len() > 1 && !words::is_filler(word));
            let weekdays = Vec::from_iter(day_words.flat_map(|word| words::weekdays(word)));
            let dates = months.iter().filter_map(|month| parse(format, &month.to_string()));
            let fits = |date: &Date| {
                weekdays.is_empty() || weekdays.contains(&date.weekday().to_sunday_zero_offset())
            };
            dates.filter(fits).map(|date| (date, None)).collect()
        }
        ([], 3) => {
            let (day_first, month_first) = (Some(DateOrder::DayFirst), Some(DateOrder::MonthFirst));
            let formats: &[(&str, Option<DateOrder>)] = match (numbers[2].len(), text.contains('.')) {
                _ if is_year(0) => &[(" %Y %m %d", None)],
                (4, true) => &[(" %d %m %Y", None)],
                (4, false) => &[(" %d %m %Y", day_first), (" %m %d %Y", month_first)],
                (2, false) if text.contains('/') => &[(" %d %m %y", day_first), (" %m %d %y", month_first)],
                _ => &[],
            };
            formats.iter().filter_map(|(format, order)| Some((parse(format, "")?, *order))).collect()
        }
        _ => Vec::new(),
    }
}

pub fn show(moment: DateTime) -> String {
    moment.strftime("%Y-%m-%d %H:%M").to_string()
}

pub fn show_with_seconds(moment: DateTime) -> String {
    moment.strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// Spells out the weekday and the month, so that a person can check that the date was read as they meant.
pub fn show_in_words(moment: DateTime) -> String {
    moment.strftime("%A, %-d %B %Y, %H:%M").to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_are_read() {
        for text in [
            "2026-09-20 22:35",
            "2026-09-20T22:35:07",
            "2026/9/20 10:35 pm",
            "Sunday, 20 September 2026, 10:35 PM",
            "Sep 20, 2026 10:35\u{202f}p.m.",
            "20th Sept 2026 at 10:35pm",
            "Sonntag, 20. September 2026, 22:35",
            "dimanche 20 septembre 2026 à 22h35",
            "domingo, 20 de septiembre de 2026, 22:35",
            "воскресенье, 20 сентября 2026 г., 22:35",
            "20.9.2026. 22:35",
            "9/20/2026 22:35",
            "9/20/26 22:35",
            "2026년 9월 20일 (일) 오후 10:35",
            "2026년 9월 20일 일요일, 오후 10시 35분",
            "2026. 9. 20. 오후 10:35:00",
            "2026年 09月 20日(日曜日) 22:35",
            "2026. szeptember 20., vasárnap, 22:35",
        ] {
            assert_eq!(parse_moment(text).map(show).as_deref(), Ok("2026-09-20 22:35"), "{text}");
        }
        assert_eq!(parse_deadline("2026-09-20").unwrap().to_string(), "2026-09-20T23:59:59");
        assert_eq!(parse_moment("1 Jan 2026 12:05 AM").map(show).unwrap(), "2026-01-01 00:05");
    }

    #[test]
    fn only_a_whole_word_is_a_month() {
        for (text, day) in [
            ("mardi 22 septembre 2026", "2026-09-22"),
            ("mar. 22 sept. 2026", "2026-09-22"),
            ("22 Mar 2026", "2026-03-22"),
            ("20. septembra 2026.", "2026-09-20"),
            ("субота, 20. јуна 2026.", "2026-06-20"),
            ("20 d’abril de 2026", "2026-04-20"),
            ("пʼятниця, 20 березня 2026", "2026-03-20"),
            ("2026年9月20日 周日", "2026-09-20"),
            ("utorak, 20. listopada 2026.", "2026-10-20"),
            ("piątek, 20 listopada 2026", "2026-11-20"),
        ] {
            assert_eq!(parse_moment(text).unwrap().date().to_string(), day, "{text}");
        }
    }

    #[test]
    fn what_is_unclear_is_refused() {
        for text in [
            "3/4/2026 10:00",
            "2026-02-30",
            "2026-09-20T22:35:00+09:00",
            "2026-09-20 25:00",
            "Novak 15 September 2026",
            "20 marraskuuta 2026",
            "20 listopada 2026",
            "20 September",
            "2026-09-20 midnight",
            "soon",
            "-",
        ] {
            assert!(parse_moment(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_column_settles_the_order_and_may_hold_serials() {
        let read = |cells: &[&str]| parse_column(cells)[0].clone().map(show).ok();
        assert_eq!(read(&["3/4/2026", "25/4/2026"]).unwrap(), "2026-04-03 00:00");
        assert_eq!(read(&["3/4/2026", "3/25/2026", "-"]).unwrap(), "2026-03-04 00:00");
        assert_eq!(read(&["3/4/2026", "25/4/2026", "4/25/2026"]), None);
        assert_eq!(read(&["3/4/2026", "4/4/2026"]), None);
        assert_eq!(read(&["46285,92361111111"]).unwrap(), "2026-09-20 22:10");
    }
}

//! The words that a date may have. A word that is not known here makes the date unreadable.

use pure_rust_locales as locales;

/// One language's names, as the GNU C Library has them.
struct Calendar {
    /// Each list starts at January. Some languages have a second form, for a month with no day beside it.
    months: [Option<&'static [&'static str]>; 3],
    /// Each list starts at Sunday.
    weekdays: [&'static [&'static str]; 2],
}

macro_rules! calendars {
    ($($locale:ident)*) => {
        &[$({
            use locales::$locale::LC_TIME as names;
            Calendar { months: [Some(names::MON), Some(names::ABMON), names::ALT_MON], weekdays: [names::DAY, names::ABDAY] }
        }),*]
    };
}

const CALENDARS: &[Calendar] = calendars!(
    en_US de_DE de_AT fr_FR es_ES es_PE pt_BR it_IT ca_ES nl_NL sv_SE da_DK nb_NO sr_RS sr_RS_latin ru_RU uk_UA
    pl_PL cs_CZ sk_SK hr_HR tr_TR hu_HU ro_RO el_GR id_ID ko_KR ja_JP zh_CN
);

/// Spellings that people write and that the locale data lacks, each paired with the data's own spelling.
const OTHER_SPELLINGS: [(&str, &str); 9] = [
    ("mrz", "märz"),
    ("fév", "février"),
    ("avr", "avril"),
    ("studenog", "studeni"),
    ("tues", "tuesday"),
    ("thur", "thursday"),
    ("thurs", "thursday"),
    ("sonnabend", "samstag"),
    ("星期天", "星期日"),
];

/// Words that say nothing of the moment: prepositions, units, ordinals' endings, and names for
/// the local time zone, such as KST.
const FILLERS: &str = "t at on by of the due until before st nd rd th h um den der uhr à le er de del d a la las \
    às feira alle ore om kl u o v r г года р у в ч godine године 년 年 까지 \
    kst jst cet cest eet eest bst est edt cst cdt mst mdt pst pdt et ct pt ist msk local time";

pub const MORNING: [&str; 6] = ["am", "오전", "午前", "上午", "öö", "vorm"];
pub const AFTERNOON: [&str; 6] = ["pm", "오후", "午後", "下午", "ös", "nachm"];

/// The indices at which a word appears in any of the lists.
fn places_in(lists: impl Iterator<Item = &'static [&'static str]>, word: &str) -> Vec<i8> {
    let is_meant = |name: &&str| {
        // Catalan has `de gener` and `d’abril`.
        name.trim_start_matches("de ").trim_start_matches("d’").replace(['.', '\'', 'ʼ'], "").to_lowercase()
            == word
    };
    let mut places =
        Vec::from_iter(lists.filter_map(|names| names.iter().position(is_meant)).map(|at| at as i8));
    places.sort();
    places.dedup();
    places
}

fn usual_spelling(word: &str) -> String {
    let listed = OTHER_SPELLINGS.iter().find(|(other, _)| *other == word);
    listed.map_or(word, |(_, usual)| usual).replace('周', "星期")
}

/// The months, from 1, that a word can mean. `listopad` is October in Croatia and November in Poland.
pub fn months(word: &str) -> Vec<i8> {
    let lists = CALENDARS.iter().flat_map(|calendar| calendar.months).flatten();
    let mut places = places_in(lists, &usual_spelling(word));
    if places.is_empty()
        && let Some(month) = serbian_nominative(word)
    {
        places =
            places_in([locales::sr_RS::LC_TIME::MON, locales::sr_RS_latin::LC_TIME::MON].into_iter(), &month);
    }
    places.into_iter().map(|place| place + 1).collect()
}

/// After a day, Serbian puts the month in the genitive, which the data lacks: `marta` for `mart`,
/// `novembra` for `novembar`.
fn serbian_nominative(word: &str) -> Option<String> {
    let endings = [("bra", "bar"), ("бра", "бар"), ("a", ""), ("а", "")];
    endings
        .iter()
        .find_map(|(genitive, nominative)| Some(word.strip_suffix(genitive)?.to_owned() + nominative))
}

/// The days of the week that a word can mean, with Sunday as 0.
pub fn weekdays(word: &str) -> Vec<i8> {
    places_in(CALENDARS.iter().flat_map(|calendar| calendar.weekdays), &usual_spelling(word))
}

pub fn is_filler(word: &str) -> bool {
    FILLERS.split_whitespace().any(|filler| filler == word)
}

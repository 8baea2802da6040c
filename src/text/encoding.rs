//! Text in whatever encoding it was saved. Old code pages carry no label, so the reading that looks
//! most like words is taken.

use encoding_rs::{EUC_KR, Encoding, IBM866, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use oem_cp::code_table::{DECODING_TABLE_CP437, DECODING_TABLE_CP852};
use std::borrow::Cow;

#[derive(Clone, Copy)]
pub enum CodePage {
    Web(&'static Encoding),
    Dos(&'static [char; 128]),
}

use CodePage::{Dos, Web};

/// The likelier come first, and win a tie. `EUC_KR` is CP949.
fn in_files() -> Vec<CodePage> {
    vec![Web(EUC_KR), Web(WINDOWS_1250), Web(WINDOWS_1251), Web(WINDOWS_1252)]
}

impl CodePage {
    /// For the names in one zip, which were all written alike.
    pub fn of_names<'a>(names: impl Iterator<Item = &'a [u8]>) -> CodePage {
        let sample =
            names.filter(|name| str::from_utf8(name).is_err()).take(2000).collect::<Vec<_>>().join(&b'\n');
        let pages = [Web(EUC_KR), Dos(&DECODING_TABLE_CP852), Web(IBM866), Dos(&DECODING_TABLE_CP437)];
        Self::likeliest(&sample, &[&pages[..], &in_files()].concat())
    }

    fn likeliest(bytes: &[u8], pages: &[CodePage]) -> CodePage {
        let lines = bytes.split(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
        let sample: Vec<u8> =
            lines.flat_map(|line| line.iter().chain(b"\n")).take(1 << 18).copied().collect();
        *pages.iter().min_by_key(|page| oddness(&page.read(&sample))).unwrap_or(&Web(WINDOWS_1252))
    }

    fn read(self, bytes: &[u8]) -> String {
        match self {
            Web(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
            Dos(table) => oem_cp::decode_string_complete_table(bytes, table),
        }
    }

    /// macOS writes UTF-8 without saying so, so that is tried first.
    pub fn decode(self, bytes: &[u8]) -> String {
        str::from_utf8(bytes).map_or_else(|_| self.read(bytes), Into::into)
    }
}

/// A file's text, with no BOM.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let is_bare_utf16 = bytes.len() >= 4 && bytes[..4].chunks(2).all(|pair| pair[0] != 0 && pair[1] == 0);
    match (Encoding::for_bom(bytes), str::from_utf8(bytes)) {
        (Some((encoding, mark)), _) => encoding.decode_without_bom_handling(&bytes[mark..]).0,
        _ if is_bare_utf16 => encoding_rs::UTF_16LE.decode_without_bom_handling(bytes).0,
        (None, Ok(text)) => text.into(),
        (None, Err(_)) => CodePage::likeliest(bytes, &in_files()).read(bytes).into(),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Ascii,
    Accented,
    Cyrillic,
    Hangul,
}

fn script(letter: char) -> Option<Script> {
    // The 2,350 syllables of everyday Korean. The others are mostly another script, misread.
    let is_everyday = || EUC_KR.encode(letter.encode_utf8(&mut [0; 4])).0.iter().all(|&byte| byte > 0xa0);
    match letter {
        'a'..='z' | 'A'..='Z' => Some(Script::Ascii),
        'À'..='ž' if letter.is_alphabetic() => Some(Script::Accented),
        'Ѐ'..='ґ' => Some(Script::Cyrillic),
        '가'..='힣' if is_everyday() => Some(Script::Hangul),
        _ => None,
    }
}

/// How much in a text does not occur in real words.
fn oddness(text: &str) -> usize {
    use Script::*;
    let (mut total, mut before) = (0, [' '; 2]);
    for letter in text.chars() {
        total += match (script(before[0]), script(before[1]), script(letter)) {
            _ if letter.is_ascii() && before[1].is_ascii() => 0,
            (_, _, None) if letter.is_ascii() => 0,
            (_, _, None) if "\u{a0}‘’“”„–—…°".contains(letter) => 2,
            (_, _, None) => 10,
            (_, Some(Ascii), Some(Cyrillic)) | (_, Some(Cyrillic), Some(Ascii)) => 6,
            _ if before[1].is_lowercase() && letter.is_uppercase() => 5,
            (_, Some(Ascii), Some(Hangul)) => 3,
            (Some(Accented), Some(Accented), Some(Accented)) => 4,
            (_, Some(Hangul), Some(Ascii)) | (_, Some(Accented), Some(Accented)) => 1,
            _ => 0,
        };
        before = [before[1], letter];
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_name_is_enough_to_tell_the_code_page() {
        let dos = |text: &str| {
            oem_cp::encode_string_checked(text, &oem_cp::code_table::ENCODING_TABLE_CP852).unwrap()
        };
        let serbian = ["Đorđe Šešelj", "Ana Petrović", "Živko Čolić", "Miloš", "rešenje", "Łukasz Żółć"];
        let korean = ["김민준", "과제", "이서연_hw1", "뱀과 사다리"];
        let russian = ["Иван Петров", "задача", "Юлия", "Ольга Смирнова"];
        let mut cases: Vec<(&str, Vec<u8>)> = serbian.iter().map(|name| (*name, dos(name))).collect();
        for (encoding, names) in [(EUC_KR, &korean[..]), (IBM866, &russian), (WINDOWS_1251, &russian[..1])] {
            cases.extend(names.iter().map(|name| (*name, encoding.encode(name).0.into_owned())));
        }
        for (name, bytes) in cases {
            let path = [&bytes[..], b"/main.cpp"].concat();
            assert_eq!(CodePage::of_names([&path[..]].into_iter()).decode(&bytes), name);
        }
    }

    #[test]
    fn files_are_read_from_the_code_pages_of_windows() {
        for (encoding, text) in
            [(EUC_KR, "학번,이름\n"), (WINDOWS_1250, "// rešenje, Čolić\n"), (WINDOWS_1251, "// Решење\n")]
        {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }
}

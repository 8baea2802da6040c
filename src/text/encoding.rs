//! Bytes into text. A file in an old code page carries no label, so `chardetng` guesses one. Each
//! choice is logged for the user, who can overrule it.

use crate::sync::lock;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, IBM866, UTF_8, UTF_16LE, WINDOWS_1250, WINDOWS_1251};
use oem_cp::code_table::{DECODING_TABLE_CP437, DECODING_TABLE_CP850, DECODING_TABLE_CP852};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::{Mutex, OnceLock};
use unicode_normalization::UnicodeNormalization;

/// The guess is made from this much.
const SAMPLE_BYTES: usize = 1 << 18;
const CP437: CodePage = CodePage::Dos("CP437", &DECODING_TABLE_CP437);
const CP850: CodePage = CodePage::Dos("CP850", &DECODING_TABLE_CP850);
const CP852: CodePage = CodePage::Dos("CP852", &DECODING_TABLE_CP852);

static STATED: OnceLock<Vec<CodePage>> = OnceLock::new();
static TAKEN: Mutex<BTreeMap<&str, BTreeSet<String>>> = Mutex::new(BTreeMap::new());

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CodePage {
    Standard(&'static Encoding),
    /// Windows writes the names in a zip in one of these.
    Dos(&'static str, &'static [char; 128]),
}

impl CodePage {
    pub fn parse(label: &str) -> Result<CodePage, String> {
        let dos = [CP437, CP850, CP852].into_iter().find(|page| page.name().eq_ignore_ascii_case(label));
        let standard = Encoding::for_label_no_replacement(label.as_bytes())
            .or_else(|| Encoding::for_label(label.to_lowercase().replace("cp", "windows-").as_bytes()));
        dos.or(standard.map(CodePage::Standard))
            .ok_or(format!("`{label}` is not an encoding such as cp949, windows-1252 or cp852"))
    }

    pub fn name(self) -> &'static str {
        match self {
            CodePage::Standard(encoding) if encoding == EUC_KR => "CP949",
            CodePage::Standard(encoding) => encoding.name(),
            CodePage::Dos(name, _) => name,
        }
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        match self {
            CodePage::Standard(encoding) => encoding.decode_without_bom_handling(bytes).0.into_owned(),
            CodePage::Dos(_, table) => oem_cp::decode_string_complete_table(bytes, table),
        }
    }

    /// There is nothing if the code page lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let CodePage::Standard(encoding) = self else { return None };
        let (bytes, _, has_gaps) = encoding.encode(text);
        (!has_gaps).then(|| bytes.into_owned())
    }

    fn is_for_names(self) -> bool {
        matches!(self, CodePage::Dos(..)) || self == CodePage::Standard(IBM866)
    }

    /// Logs that a file was read in this code page.
    pub fn note_use(self, file: impl Display) {
        lock(&TAKEN).entry(self.name()).or_default().insert(file.to_string());
    }
}

/// Replaces every guess in this process. Of two code pages, the DOS one is for the names in zips.
pub fn overrule(pages: Vec<CodePage>) {
    let _ = STATED.set(pages);
}

fn stated(for_names: bool) -> Option<CodePage> {
    let pages = STATED.get()?;
    pages.iter().find(|page| page.is_for_names() == for_names).or(pages.first()).copied()
}

pub fn is_overruled() -> bool {
    stated(false).is_some()
}

/// The files that were not UTF-8 since the last call, by the name of the encoding taken.
pub fn take_log() -> BTreeMap<&'static str, BTreeSet<String>> {
    std::mem::take(&mut lock(&TAKEN))
}

/// A file's text, with no BOM.
pub fn decode(bytes: &[u8], file: impl Display) -> Cow<'_, str> {
    let is_bare_utf16 = bytes.len() >= 4 && bytes[..4].chunks(2).all(|pair| pair[0] != 0 && pair[1] == 0);
    let (page, bom_length) = match (Encoding::for_bom(bytes), str::from_utf8(bytes)) {
        (Some((encoding, length)), _) => (CodePage::Standard(encoding), length),
        _ if is_bare_utf16 => (CodePage::Standard(UTF_16LE), 0),
        (None, Ok(text)) => return text.into(),
        (None, Err(_)) => (code_page_of(bytes), 0),
    };
    if page != CodePage::Standard(UTF_8) {
        page.note_use(file);
    }
    page.decode(&bytes[bom_length..]).into()
}

/// For text that is not UTF-8.
pub fn code_page_of(bytes: &[u8]) -> CodePage {
    stated(false).unwrap_or_else(|| CodePage::Standard(guess(bytes)))
}

/// The code pages that a guess for a short text commonly falls on.
pub fn guessable() -> impl Iterator<Item = CodePage> {
    let labels = "949 shift_jis gbk big5 euc-jp 866 874 1250 1251 1252 1253 1254 1255 1256 1257 iso-8859-2 iso-8859-4 koi8-u";
    labels
        .split(' ')
        .filter_map(|label| CodePage::parse(label).or_else(|_| CodePage::parse(&format!("cp{label}"))).ok())
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    let sample: Vec<u8> = lines.flatten().take(SAMPLE_BYTES).copied().collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, sample.len() < SAMPLE_BYTES);
    // Without the hint, it takes a Korean word or two for Arabic.
    detector.guess(could_be_hangul(&sample).then_some(b"kr"), Utf8Detection::Deny)
}

/// Whether all that is not ASCII is whole words of everyday Hangul in CP949.
fn could_be_hangul(bytes: &[u8]) -> bool {
    let is_syllable = |pair: &[u8]| matches!(pair, [0xb0..=0xc8, 0xa1..=0xfe]);
    bytes.split(u8::is_ascii).all(|word| word.chunks(2).all(is_syllable))
        && !bytes.windows(2).any(|pair| pair[0].is_ascii_alphabetic() && !pair[1].is_ascii())
}

/// The names in one zip or folder, in NFC. macOS writes UTF-8 without saying so.
pub fn decode_names(names: &[Vec<u8>]) -> Vec<String> {
    let others = names.iter().filter(|name| str::from_utf8(name).is_err());
    let sample = Vec::from_iter(others.map(Vec::as_slice)).join(&b'\n');
    let page = stated(true).unwrap_or_else(|| guess_for_names(&sample));
    if !sample.is_empty() {
        page.note_use("the names of files");
    }
    let decode_part = |part: &[u8]| str::from_utf8(part).map_or_else(|_| page.decode(part), Into::into);
    let decode = |name: &Vec<u8>| Vec::from_iter(name.split(|&byte| byte == b'/').map(decode_part)).join("/");
    names.iter().map(|name| decode(name).nfc().collect()).collect()
}

/// The detector knows no Latin DOS page, so it is shown the CP852 reading in the Windows page of
/// the same region.
fn guess_for_names(sample: &[u8]) -> CodePage {
    let guessed = guess(sample);
    let is_latin = |it: char| it.is_ascii() || it.is_alphabetic() && it < 'ɐ';
    let reads_as_letters = |page: CodePage| page.decode(sample).chars().all(is_latin);
    if [EUC_KR, IBM866, WINDOWS_1251].contains(&guessed) {
        CodePage::Standard(guessed)
    } else if reads_as_letters(CP852) && guess(&WINDOWS_1250.encode(&CP852.decode(sample)).0) == WINDOWS_1250
    {
        CP852
    } else {
        [CP437, CP850].into_iter().find(|page| reads_as_letters(*page)).unwrap_or(CodePage::Standard(guessed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::{SHIFT_JIS, WINDOWS_1252};
    use oem_cp::code_table::{ENCODING_TABLE_CP437, ENCODING_TABLE_CP852};

    #[test]
    fn a_single_name_is_enough_to_tell_the_code_page() {
        let central = ["Đorđe Šešelj", "Ana Petrović", "Živko Čolić", "Miloš", "rešenje", "Łukasz Żółć"];
        let korean = ["김민준", "과제", "이서연_hw1", "뱀과 사다리"];
        let russian = ["Иван Петров", "задача", "Юлия", "Ольга Смирнова"];
        let mut cases: Vec<(&str, Vec<u8>)> = Vec::new();
        for (table, names) in [
            (&ENCODING_TABLE_CP852, &central[..]),
            (&ENCODING_TABLE_CP437, &["Ana Muñoz", "Hélène", "Müller"]),
        ] {
            cases.extend(
                names.iter().map(|name| (*name, oem_cp::encode_string_checked(name, table).unwrap())),
            );
        }
        for (encoding, names) in [
            (EUC_KR, &korean[..]),
            (IBM866, &russian),
            (WINDOWS_1251, &russian[..1]),
            (WINDOWS_1252, &["Ana Muñoz"]),
            (SHIFT_JIS, &["山田太郎"]),
        ] {
            cases.extend(names.iter().map(|name| (*name, encoding.encode(name).0.into_owned())));
        }
        for (name, bytes) in cases {
            assert_eq!(decode_names(&[[&bytes[..], b"/main.cpp"].concat()]), [format!("{name}/main.cpp")]);
        }
    }

    #[test]
    fn files_are_read_from_the_code_pages_of_windows() {
        for (encoding, text) in [
            (EUC_KR, "학번,이름\n"),
            (EUC_KR, "예\n"),
            (WINDOWS_1250, "// rešenje, Čolić\n"),
            (WINDOWS_1251, "// Решење\n"),
            (WINDOWS_1252, "1,Ana Muñoz\n"),
            (WINDOWS_1252, "1,CONCEIÇÃO\n"),
            (WINDOWS_1252, "Hélène Lefèvre\n"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0, "a file"), text);
        }
    }

    #[test]
    fn encodings_go_by_their_usual_labels() {
        for (label, name) in
            [("cp949", "CP949"), ("EUC-KR", "CP949"), ("cp852", "CP852"), ("latin1", "windows-1252")]
        {
            assert_eq!(CodePage::parse(label).map(CodePage::name), Ok(name));
        }
        assert!(CodePage::parse("klingon").is_err());
    }
}

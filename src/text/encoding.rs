//! Bytes into text. A file in an old code page carries no label, so `chardetng` guesses one unless
//! the user has stated it. Each choice is logged, so that the user can be told.

use super::listing;
use super::messages::{Message, message};
use crate::sync::lock;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, IBM866, UTF_8};
use oem_cp::code_table::{DECODING_TABLE_CP437, DECODING_TABLE_CP850, DECODING_TABLE_CP852};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::hash::{Hash, Hasher};
use std::sync::Mutex;
use unicode_normalization::UnicodeNormalization;

static DOS_PAGES: [DosPage; 3] = [
    DosPage { name: "CP437", table: &DECODING_TABLE_CP437 },
    DosPage { name: "CP850", table: &DECODING_TABLE_CP850 },
    DosPage { name: "CP852", table: &DECODING_TABLE_CP852 },
];

#[derive(Debug, PartialEq)]
pub struct DosPage {
    name: &'static str,
    table: &'static [char; 128],
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum CodePage {
    Standard(&'static Encoding),
    /// Windows writes the file names in a zip in a DOS code page. Such a page is used only
    /// if the user states it.
    Dos(&'static DosPage),
}

impl CodePage {
    pub fn parse(label: &str) -> Result<CodePage, String> {
        let dos = DOS_PAGES.iter().map(CodePage::Dos).find(|page| page.name().eq_ignore_ascii_case(label));
        let standard = Encoding::for_label_no_replacement(label.as_bytes()).or_else(|| {
            Encoding::for_label(
                label.to_lowercase().replace("cp", "windows-").replace("ms", "windows-").as_bytes(),
            )
        });
        dos.or(standard.map(CodePage::Standard))
            .ok_or(format!("`{label}` is not an encoding such as cp949, windows-1252 or cp852"))
    }

    pub fn name(self) -> &'static str {
        match self {
            CodePage::Standard(encoding) if encoding == EUC_KR => "CP949",
            CodePage::Standard(encoding) => encoding.name(),
            CodePage::Dos(page) => page.name,
        }
    }

    /// Bytes that are valid UTF-8, or that start with a BOM, are read as Unicode whatever this code page is.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match self {
            _ if is_unicode(bytes) => UTF_8.decode(bytes).0,
            CodePage::Standard(encoding) => encoding.decode(bytes).0,
            CodePage::Dos(page) => oem_cp::decode_string_complete_table(bytes, page.table).into(),
        }
    }

    /// The text of a test's data or of an output, or `None` if the bytes are to stay as they are. Unlike
    /// `decode`, this also converts bytes that may be UTF-8 only by chance. An answer and an output are both
    /// converted by this rule, so equal bytes still give equal text.
    pub fn decode_data(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        match self {
            _ if !is_unicode(bytes) => Some(self.decode(bytes)),
            CodePage::Standard(encoding)
                if !encoding.is_single_byte()
                    && encoding.is_ascii_compatible()
                    && str::from_utf8(bytes).is_ok_and(may_be_utf8_by_chance) =>
            {
                encoding.decode_without_bom_handling_and_without_replacement(bytes)
            }
            _ => None,
        }
    }

    fn is_for_names(self) -> bool {
        matches!(self, CodePage::Dos(..)) || self == CodePage::Standard(IBM866)
    }
}

pub fn is_unicode(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok()
}

/// A character of an East Asian code page has two bytes, which can be valid UTF-8 too: 짝 in CP949 is `¦` in
/// UTF-8.
pub fn may_be_utf8_by_chance(text: &str) -> bool {
    !text.is_ascii() && text.chars().all(|character| character.len_utf8() <= 2)
}

/// How a file that is not Unicode was read.
#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
pub struct Reading {
    pub code_page: CodePage,
    pub is_guess: bool,
}

pub struct Decoder {
    /// The code pages that the user stated. If there are two, the DOS one is for file names.
    stated: Vec<CodePage>,
    /// The user's country as a top-level domain, such as `kr`. It tips the guess for a short text.
    region: Option<String>,
    /// The files that were not Unicode, by the name of the code page taken.
    log: Mutex<BTreeMap<&'static str, BTreeSet<String>>>,
}

impl Decoder {
    pub fn new(stated: Vec<CodePage>) -> Decoder {
        Decoder {
            stated,
            region: sys_locale::get_locale().as_deref().and_then(region_of),
            log: Mutex::default(),
        }
    }

    /// A file's text, with no BOM.
    pub fn decode<'a>(&self, bytes: &'a [u8], file: impl Display) -> Cow<'a, str> {
        decode_as(self.reading_of(bytes, file), bytes)
    }

    /// The code page to read a file in, or `None` if the file is Unicode.
    pub fn reading_of(&self, bytes: &[u8], file: impl Display) -> Option<Reading> {
        (!is_unicode(bytes))
            .then(|| self.choose_for_contents(bytes))
            .inspect(|&reading| self.log(reading, file))
    }

    /// Decodes the file names of one zip or folder, into NFC. Valid UTF-8 is always read as UTF-8, since
    /// macOS writes it without saying so.
    pub fn decode_names(&self, names: &[Vec<u8>]) -> Vec<String> {
        let others = Vec::from_iter(names.iter().filter(|name| !is_unicode(name)).map(Vec::as_slice));
        let reading = others.first().map(|example| {
            let reading = self.choose(&others.join(&b'\n'), true);
            // A name as it was read shows the user at a glance whether the guess is right.
            self.log(reading, reading.code_page.decode(example));
            reading
        });
        let decode = |name: &Vec<u8>| {
            Vec::from_iter(name.split(|&byte| byte == b'/').map(|part| decode_as(reading, part))).join("/")
        };
        names.iter().map(|name| decode(name).nfc().collect()).collect()
    }

    /// The code page that the user stated for the contents of files, or else a guess from these bytes.
    pub fn choose_for_contents(&self, bytes: &[u8]) -> Reading {
        self.choose(bytes, false)
    }

    fn choose(&self, bytes: &[u8], is_for_names: bool) -> Reading {
        let stated =
            self.stated.iter().find(|page| page.is_for_names() == is_for_names).or(self.stated.first());
        let code_page = stated.copied().unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            CodePage::Standard(
                detector.guess(self.region.as_ref().map(String::as_bytes), Utf8Detection::Deny),
            )
        });
        Reading { code_page, is_guess: stated.is_none() }
    }

    /// Records how a file was read, so that `notes` can tell the user.
    pub fn log(&self, reading: Reading, file: impl Display) {
        lock(&self.log).entry(reading.code_page.name()).or_default().insert(file.to_string());
    }

    pub fn is_stated(&self) -> bool {
        !self.stated.is_empty()
    }

    /// The code pages that have been guessed so far, by name.
    pub fn guesses(&self) -> Vec<String> {
        lock(&self.log).keys().map(|name| name.to_string()).filter(|_| !self.is_stated()).collect()
    }

    /// Says which files were not Unicode, and how they were read.
    pub fn notes(&self) -> Vec<Message> {
        let note = |(&name, files): (&&str, &BTreeSet<String>)| match self.is_stated() {
            true => message!("encoding-stated", name = name, files = listing(files)),
            false => message!("encoding-guessed", name = name, files = listing(files)),
        };
        lock(&self.log).iter().map(note).collect()
    }
}

pub fn decode_as(reading: Option<Reading>, bytes: &[u8]) -> Cow<'_, str> {
    reading.map_or(CodePage::Standard(UTF_8), |reading| reading.code_page).decode(bytes)
}

/// A locale's country, such as `kr` for `ko-KR`. The detector takes only lower-case letters.
fn region_of(locale: &str) -> Option<String> {
    let is_country = |part: &&str| part.len() == 2 && part.bytes().all(|letter| letter.is_ascii_uppercase());
    locale.split(['-', '_', '.', '@']).find(is_country).map(str::to_lowercase)
}

impl Default for Decoder {
    fn default() -> Self {
        Decoder::new(Vec::new())
    }
}

/// The hash covers every setting that affects how bytes are decoded.
impl Hash for Decoder {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.stated, &self.region).hash(state);
    }
}

impl Hash for CodePage {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl From<CodePage> for String {
    fn from(page: CodePage) -> String {
        page.name().into()
    }
}

impl TryFrom<String> for CodePage {
    type Error = String;

    fn try_from(label: String) -> Result<CodePage, String> {
        CodePage::parse(&label)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    fn in_region(locale: &str) -> Decoder {
        Decoder { region: region_of(locale), ..Decoder::default() }
    }

    #[test]
    fn a_word_or_two_is_read_rightly_in_its_own_region() {
        for (locale, encoding, text) in [
            ("ko-KR", EUC_KR, "학번,이름\n"),
            ("ko_KR.UTF-8", EUC_KR, "예\n"),
            ("hr-HR", WINDOWS_1250, "// rešenje, Čolić\n"),
            ("sr-RS", WINDOWS_1251, "// Решење\n"),
            ("ja-JP", SHIFT_JIS, "山田太郎"),
            ("C", WINDOWS_1252, "1,Ana Muñoz\n"),
            ("C", WINDOWS_1252, "Hélène Lefèvre\n"),
        ] {
            assert_eq!(in_region(locale).decode(&encoding.encode(text).0, "a file"), text);
        }
    }

    #[test]
    fn of_two_stated_code_pages_the_dos_one_is_for_names() {
        let decoder =
            Decoder::new(["windows-1250", "cp852"].map(|label| CodePage::parse(label).unwrap()).into());
        let in_dos =
            oem_cp::encode_string_checked("Šešelj", &oem_cp::code_table::ENCODING_TABLE_CP852).unwrap();
        assert_eq!(decoder.decode_names(&[[&in_dos, "/뱀.c".as_bytes()].concat()]), ["Šešelj/뱀.c"]);
        assert_eq!(decoder.decode(&WINDOWS_1250.encode("Šešelj").0, "a file"), "Šešelj");
        assert_eq!((decoder.notes().len(), decoder.guesses().len()), (2, 0));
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

//! What a file's name says: whether it is an input or an answer, and of which test.

const INPUT_WORDS: &str = "in inp input inputs stdin ulaz entrada eingabe 입력";
/// Words that mark an answer. If an input has two answers, the one whose word comes earlier here is used,
/// since an `.out` may be only the output of the user's last run.
const ANSWER_WORDS: &str = "ans answer answers expected expect exp ok correct sol solution out outp output outputs \
    stdout res result results izlaz salida ausgabe 출력 정답";
const DATA_EXTENSIONS: [&str; 2] = ["txt", "dat"];
/// With one of these extensions, a file is a program or a document, whatever else its name says.
const NOT_DATA: &str = "c cc cpp cxx h hpp java class py pyc rs js ts go kt cs rb hs pas sh bat exe md pdf docx \
    toml yaml yml zip png jpg";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileRole {
    Input,
    /// The number is the place of the file's word in `ANSWER_WORDS`. The answer with the
    /// lowest number is used.
    Answer(usize),
}

pub struct TestFileName {
    pub role: Option<FileRole>,
    /// The test's name, if the file is an input.
    pub test: String,
    /// An exact and a loose form of the name, both without the word for the role. An input and its answer are
    /// equal in at least one of these forms.
    pub keys: [String; 2],
    /// The file has no extension, or its extension is a word for a role, a number, `txt` or `dat`.
    pub is_plain_data: bool,
    /// The file's extension gives its role, as in `1.in`.
    pub has_role_extension: bool,
    pub is_numbered: bool,
}

/// Splits a name into runs of letters, runs of digits, and single other characters. `myInput` is two runs.
fn tokens(text: &str) -> Vec<&str> {
    let kind = |character: char| (character.is_alphabetic(), character.is_ascii_digit());
    let (mut tokens, mut start, mut previous) = (Vec::new(), 0, ' ');
    for (at, character) in text.char_indices() {
        let continues = character.is_alphanumeric()
            && kind(character) == kind(previous)
            && !(previous.is_lowercase() && character.is_uppercase());
        if at > 0 && !continues {
            tokens.push(&text[start..at]);
            start = at;
        }
        previous = character;
    }
    tokens.push(&text[start..]);
    tokens
}

fn role_of_word(word: &str) -> Option<FileRole> {
    let place_in = |list: &str| list.split_whitespace().position(|listed| listed == word.to_lowercase());
    place_in(INPUT_WORDS).map(|_| FileRole::Input).or(place_in(ANSWER_WORDS).map(FileRole::Answer))
}

/// The role that a single letter gives, as in `I.1`, `O.1` and `01.a`.
fn role_of_letter(letter: &str) -> Option<FileRole> {
    match &*letter.to_lowercase() {
        "i" => Some(FileRole::Input),
        "a" => Some(FileRole::Answer(0)),
        "o" => role_of_word("out"),
        _ => None,
    }
}

fn is_number(token: &str) -> bool {
    token.starts_with(|character: char| character.is_ascii_digit())
}

impl TestFileName {
    /// Reads what a path says about its file. Returns `None` for a program or a document.
    pub fn of(path: &str) -> Option<TestFileName> {
        let (folders, file) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        let extension = file.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
        if extension.as_ref().is_some_and(|own| NOT_DATA.split_whitespace().any(|extension| extension == own))
        {
            return None;
        }
        let has_data_extension =
            extension.as_ref().is_some_and(|extension| DATA_EXTENSIONS.contains(&&**extension));
        let stem = if has_data_extension { &file[..file.len() - 4] } else { file };
        let (own, above) = (tokens(stem), tokens(folders));
        let is_last = |at: usize| at + 1 == own.len() && at > 0 && own[at - 1] == ".";
        let is_first_before_number =
            |at: usize| at == 0 && own[1..].iter().take(2).any(|token| is_number(token));
        let by_word = (0..own.len()).rev().find_map(|at| Some((at, role_of_word(own[at])?)));
        let by_letter = |is_in_place: &dyn Fn(usize) -> bool| {
            (0..own.len()).filter(|&at| is_in_place(at)).find_map(|at| Some((at, role_of_letter(own[at])?)))
        };
        let by_folder = above.iter().rev().find_map(|token| role_of_word(token));
        let by_first_letter = by_letter(&is_first_before_number)
            .filter(|(_, role)| by_folder.is_none() && *role != FileRole::Answer(0));
        // In `in/left_out.txt` the folder decides, and in `output/1.in` the extension does.
        let by_word = by_word.filter(|(at, role)| {
            is_last(*at)
                || by_folder
                    .is_none_or(|of_folder| (of_folder == FileRole::Input) == (*role == FileRole::Input))
        });
        let decisive = by_letter(&is_last).or(by_word).or(by_first_letter);
        let place = decisive.map(|(at, _)| at);
        let has_role_extension = place.is_some_and(is_last);

        let exact = own.iter().enumerate().map(|(at, token)| if Some(at) == place { "*" } else { token });
        let rest = own.iter().enumerate().filter(|(at, _)| Some(*at) != place).map(|(_, token)| token);
        let telling = above.iter().chain(rest).filter(|token| {
            **token == "/" || token.starts_with(char::is_alphanumeric) && role_of_word(token).is_none()
        });
        let loose = Vec::from_iter(telling.map(|token| {
            if is_number(token) {
                format!("#{}", token.trim_start_matches('0'))
            } else {
                token.to_lowercase()
            }
        }));
        let loose = Vec::from_iter(loose.concat().split('/').filter(|part| !part.is_empty())).join("/");
        let test = match place {
            Some(at) if has_role_extension => format!("{folders}{}", own[..at - 1].concat()),
            _ => format!("{}{stem}", folders.strip_prefix("input/").unwrap_or(folders)),
        };
        let is_numbered_extension = extension.as_deref().is_some_and(is_number);
        Some(TestFileName {
            role: decisive.map(|(_, role)| role).or(by_folder),
            test,
            keys: [format!("{folders}{}", String::from_iter(exact)).to_lowercase(), loose],
            is_plain_data: extension.is_none()
                || has_data_extension
                || has_role_extension
                || is_numbered_extension,
            has_role_extension,
            is_numbered: own.iter().chain(&above).any(|token| is_number(token)),
        })
    }
}

//! A README, which is HTML with a little Markdown around it, as headings, text and tables.

use html5gum::{Token, Tokenizer};
use regex_lite::{Captures, Regex};
use std::sync::LazyLock;

/// A fenced block, a heading or a link of Markdown.
static MARKDOWN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?ms)^ {0,3}```[^\n]*\n(.*?)^ {0,3}```|^#{1,6} +([^\n]*)|\[([^\]\n]*)\]\(http[^)\s]*\)")
        .expect("it is valid")
});
/// Headings under which BaekjoonHub writes of the submission, and not of the problem.
const ABOUT_SUBMISSION: [&str; 5] = ["성능 요약", "분류", "구분", "채점결과", "제출 일자"];

/// LeetHub's heading where it could not read the title.
const NO_TITLE: &str = "unknown-problem";

#[derive(Debug, PartialEq)]
pub enum Block {
    Heading(String),
    Text(String),
    /// Text whose spaces and line breaks matter.
    Code(String),
    /// The rows, with the header first.
    Table(Vec<Vec<Cell>>),
}

#[derive(Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    /// The site took some `*` or `_` in the cell for emphasis, so the text is not what its author wrote.
    pub has_emphasis: bool,
}

#[derive(Default)]
pub struct Page {
    pub blocks: Vec<Block>,
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    text: String,
    table: Option<Vec<Vec<Cell>>>,
    has_emphasis: bool,
    is_in_code: bool,
}

impl Page {
    pub fn read(readme: &str) -> Page {
        let as_html = |found: &Captures| match (found.get(1), found.get(2)) {
            (Some(code), _) => {
                format!("<pre>{}</pre>", code.as_str().replace('&', "&amp;").replace('<', "&lt;"))
            }
            (_, Some(heading)) => format!("<h3>{}</h3>", heading.as_str().replace('<', "&lt;")),
            _ => found[3].to_owned(),
        };
        let readme = readme.replace("\r\n", "\n");
        // LeetHub writes no Markdown, and a `#` there may start a line of a grid.
        let html = if readme.trim_start().starts_with('<') {
            (&readme).into()
        } else {
            MARKDOWN.replace_all(&readme, as_html)
        };
        let mut reader = Reader::default();
        for Ok(token) in Tokenizer::new(&*html) {
            match token {
                Token::StartTag(tag) => reader.open(&String::from_utf8_lossy(&tag.name)),
                Token::EndTag(tag) => reader.close(&String::from_utf8_lossy(&tag.name)),
                Token::String(text) => {
                    reader.text +=
                        &as_typed(&String::from_utf8_lossy(&text)).replace(['\u{200b}', '\u{feff}'], "")
                }
                _ => {}
            }
        }
        reader.end_block(Block::Text);
        Page { blocks: reader.blocks }
    }

    /// The problem's number, where the heading starts with one, and its title without a tier or a number.
    pub fn number_and_title(&self) -> Option<(Option<String>, String)> {
        let Block::Heading(heading) = self.blocks.first()? else { return None };
        (heading != NO_TITLE).then_some(())?;
        let parts = Regex::new(r"^(?:\[[^\]]*\] *)?(?:[^A-Za-z가-힣]*?(\d+)\. )?(.*?)(?: - \d+)?$")
            .expect("it is valid");
        let found = parts.captures(heading)?;
        Some((found.get(1).map(|number| number.as_str().into()), found[2].into()))
    }

    /// The statement as plain text, without the title and what is said of the submission.
    pub fn statement(&self) -> String {
        let mut is_wanted = true;
        let mut parts = Vec::new();
        for block in
            self.blocks.iter().skip(usize::from(matches!(self.blocks.first(), Some(Block::Heading(_)))))
        {
            if let Block::Heading(heading) = block {
                is_wanted = !ABOUT_SUBMISSION.contains(&heading.as_str());
            }
            let row =
                |cells: &Vec<Cell>| Vec::from_iter(cells.iter().map(|cell| cell.text.as_str())).join(" | ");
            parts.extend(match block {
                _ if !is_wanted => None,
                Block::Heading(text) => Some(format!("## {text}")),
                Block::Text(text) => Some(text.clone()).filter(|text| text != "문제 링크"),
                Block::Code(text) => Some(text.trim_end().into()),
                Block::Table(rows) => Some(Vec::from_iter(rows.iter().map(row)).join("\n")),
            });
        }
        parts.join("\n\n") + "\n"
    }
}

/// Text that was copied from a web page, without the invisible characters that the page was laid out with.
pub fn as_typed(text: &str) -> String {
    text.replace('\u{a0}', " ").replace(['\u{200b}', '\u{feff}'], "")
}

impl Reader {
    fn open(&mut self, tag: &str) {
        match tag {
            "br" => self.text.push('\n'),
            "q" => self.text.push('"'),
            "sup" => self.text.push('^'),
            "em" | "strong" | "del" => self.has_emphasis = true,
            "td" | "th" => (self.text, self.has_emphasis) = (String::new(), false),
            "tr" => self.table.iter_mut().for_each(|rows| rows.push(Vec::new())),
            _ if self.table.is_some() || self.is_in_code => {}
            "img" => self.text += "[image]",
            "p" | "div" | "li" | "pre" | "table" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.end_block(Block::Text);
                (self.table, self.is_in_code) = ((tag == "table").then(Vec::new), tag == "pre");
                self.text += if tag == "li" { "- " } else { "" };
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: &str) {
        match tag {
            "q" => self.text.push('"'),
            "td" | "th" if let Some(row) = self.table.as_mut().and_then(|rows| rows.last_mut()) => {
                row.push(Cell {
                    text: std::mem::take(&mut self.text).trim().into(),
                    has_emphasis: self.has_emphasis,
                })
            }
            "table" => self.blocks.extend(self.table.take().map(Block::Table)),
            _ if self.table.is_some() => {}
            "pre" => {
                let code = std::mem::take(&mut self.text);
                self.blocks.push(Block::Code(code.strip_prefix('\n').unwrap_or(&code).into()));
                self.is_in_code = false;
            }
            _ if self.is_in_code => {}
            "p" | "div" | "li" => self.end_block(Block::Text),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.text = self.text.replace('\n', " ");
                self.end_block(Block::Heading)
            }
            _ => {}
        }
    }

    fn end_block(&mut self, block: fn(String) -> Block) {
        let text = std::mem::take(&mut self.text);
        let lines =
            Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty() && *line != "-"));
        self.blocks.extend((!lines.is_empty()).then(|| block(lines.join("\n"))));
    }
}

#[test]
fn a_statement_is_plain_text_without_the_submissions_figures() {
    let page = Page::read(
        "# [Bronze V] A &amp; B - 1000 \n\n[문제 링크](https://boj.kr/1000)\n\n### 성능 요약\n\n메모리: 1 KB\n\n\
         ### 문제 설명\n\n<p>A &lt; 10<sup>9</sup></p><ul><li>one</li></ul>\n```\n# <a>\n```\n",
    );
    assert_eq!(page.number_and_title(), Some((None, "A & B".into())));
    assert_eq!(page.statement(), "## 문제 설명\n\nA < 10^9\n\n- one\n\n# <a>\n");
    let page = Page::read("<h2><a href='x'>15. 3Sum</a></h2><p>Text</p>");
    assert_eq!(page.number_and_title(), Some((Some("15".into()), "3Sum".into())));
}

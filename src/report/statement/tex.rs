//! A statement in LaTeX, as far as problem packages commonly use it. A command that is not known here is shown
//! as it was written, so nothing that a statement says is lost.

use super::math;
use ammonia::clean_text;

const MAX_DEPTH: usize = 50;
const MATH_ENVIRONMENTS: [&str; 8] =
    ["align", "align*", "equation", "equation*", "gather", "gather*", "displaymath", "eqnarray*"];

pub fn to_html(text: &str) -> String {
    format!("<p>{}", Reader { rest: text, depth: 0, is_in_table: false }.read())
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
    is_in_table: bool,
}

impl<'a> Reader<'a> {
    fn read(mut self) -> String {
        let mut html = String::new();
        while !self.rest.is_empty() {
            html += &self.piece();
        }
        html
    }

    fn nested(&self, text: &str, is_in_table: bool) -> String {
        match self.depth {
            MAX_DEPTH => clean_text(text),
            depth => Reader { rest: text, depth: depth + 1, is_in_table }.read(),
        }
    }

    fn piece(&mut self) -> String {
        let formulas = [("$$", "$$", true), ("$", "$", false), ("\\[", "\\]", true), ("\\(", "\\)", false)];
        if let Some((_, end, is_display)) = formulas.into_iter().find(|(start, ..)| self.take(start)) {
            return math::to_html(self.until(end), is_display);
        }
        let (line_break, ampersand) = if self.is_in_table { ("<tr><td>", "<td>") } else { ("<br>", "&amp;") };
        let signs = [
            ("\\\\", line_break),
            ("&", ampersand),
            ("\n\n", "<p>"),
            ("\r\n\r\n", "<p>"),
            ("---", "—"),
            ("--", "–"),
            ("``", "“"),
            ("''", "”"),
            ("`", "‘"),
            ("~", "&nbsp;"),
        ];
        if let Some((_, html)) = signs.into_iter().find(|(sign, _)| self.take(sign)) {
            return html.into();
        } else if self.take("%") {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
            return String::new();
        } else if self.take("\\") {
            return self.command();
        } else if self.rest.starts_with('{') {
            return self.argument();
        }
        match self.character() {
            "<" => "&lt;".into(),
            other => other.into(),
        }
    }

    fn command(&mut self) -> String {
        let letters =
            self.rest.find(|character: char| !character.is_ascii_alphabetic()).unwrap_or(self.rest.len());
        if letters == 0 {
            return self.symbol();
        }
        let name;
        (name, self.rest) = self.rest.split_at(letters);
        self.take("*");
        let mut within = |tag: &str| format!("<{tag}>{}</{tag}>", self.argument());
        match name {
            "section" | "subsection" => within("h2") + "<p>",
            "emph" | "textit" => within("em"),
            "textbf" => within("strong"),
            "texttt" | "url" => within("code"),
            "underline" => within("u"),
            "textsuperscript" => within("sup"),
            "textsubscript" => within("sub"),
            "caption" => within("figcaption"),
            "footnote" => format!(" <small>({})</small>", self.argument()),
            "text" | "textrm" | "textnormal" | "mbox" => self.argument(),
            "verb" => {
                let fence = self.character();
                format!("<code>{}</code>", clean_text(self.until(fence)))
            }
            "href" => format!(
                "<a href=\"{}\">{}</a>",
                clean_text(&self.group('{', '}').replace('\\', "")),
                self.argument()
            ),
            "includegraphics" => {
                self.group('[', ']');
                self.picture()
            }
            "illustration" => {
                self.group('{', '}');
                format!("<figure>{}<figcaption>{}</figcaption></figure><p>", self.picture(), self.argument())
            }
            "item" => {
                let label = self.group('[', ']');
                format!("<li>{} ", self.nested(label, false))
            }
            "begin" => self.environment(),
            "iffalse" => {
                self.until("\\fi");
                String::new()
            }
            "par" => "<p>".into(),
            "newline" => "<br>".into(),
            "ldots" | "dots" => "…".into(),
            "textbackslash" => "\\".into(),
            "textcopyright" => "©".into(),
            "texttrademark" => "™".into(),
            // The page has the title and the samples, and a layout of its own.
            "problemname" | "label" | "vspace" | "hspace" => {
                self.group('{', '}');
                String::new()
            }
            "centering" | "hfill" | "hline" | "noindent" | "quad" | "smallskip" | "medskip" | "bigskip"
            | "newpage" | "clearpage" | "small" | "nextsample" | "remainingsamples" => " ".into(),
            _ if self.rest.starts_with('{') => format!("\\{name}{{{}}}", self.argument()),
            _ => format!("\\{name}"),
        }
    }

    /// A backslash and one sign: an accent, a space, or the sign itself.
    fn symbol(&mut self) -> String {
        let accent = match self.character() {
            "'" => '\u{301}',
            "`" => '\u{300}',
            "^" => '\u{302}',
            "\"" => '\u{308}',
            "~" => '\u{303}',
            "," | ";" => return "\u{202f}".into(),
            "-" | "/" | "@" => return String::new(),
            sign => return clean_text(sign),
        };
        let letter = if self.rest.starts_with('{') { self.argument() } else { clean_text(self.character()) };
        format!("{letter}{accent}")
    }

    fn environment(&mut self) -> String {
        let name = self.group('{', '}');
        let body = self.balanced(&format!("\\begin{{{name}}}"), &format!("\\end{{{name}}}"));
        if MATH_ENVIRONMENTS.contains(&name) {
            return math::to_html(&format!("\\begin{{aligned}}{body}\\end{{aligned}}"), true);
        } else if ["verbatim", "lstlisting"].contains(&name) {
            return format!("<pre>{}</pre><p>", clean_text(body.trim_matches(['\r', '\n'])));
        } else if name == "comment" {
            return String::new();
        }
        let (mut inside, is_table) = (Reader { rest: body, ..*self }, name.starts_with("tabular"));
        if inside.rest.starts_with('[') {
            inside.group('[', ']');
        }
        while is_table && inside.rest.starts_with('{') {
            inside.group('{', '}');
        }
        let html = self.nested(inside.rest, is_table);
        match name {
            "itemize" | "description" => format!("<ul>{html}</ul><p>"),
            "enumerate" => format!("<ol>{html}</ol><p>"),
            "figure" => format!("<figure>{html}</figure><p>"),
            "Input" | "Output" | "Interaction" => format!("<h2>{name}</h2><p>{html}<p>"),
            _ if is_table => {
                format!("<table><tr><td>{}</table><p>", html.trim_end().trim_end_matches("<tr><td>"))
            }
            _ => format!("<div>{html}</div><p>"),
        }
    }

    fn picture(&mut self) -> String {
        let name = clean_text(self.group('{', '}'));
        format!("<img src=\"{name}\" alt=\"{name}\">")
    }

    fn argument(&mut self) -> String {
        let text = self.group('{', '}');
        self.nested(text, false)
    }

    /// The text between the brackets that come next, or an empty text if none do.
    fn group(&mut self, open: char, close: char) -> &'a str {
        let Some(rest) = self.rest.trim_start_matches(' ').strip_prefix(open) else { return "" };
        self.rest = rest;
        self.balanced(&open.to_string(), &close.to_string())
    }

    /// The text up to the `close` that has no `open` of its own.
    fn balanced(&mut self, open: &str, close: &str) -> &'a str {
        let (all, mut unclosed) = (self.rest, 1);
        while !self.rest.is_empty() {
            let length = all.len() - self.rest.len();
            if self.take(open) {
                unclosed += 1;
            } else if self.take(close) {
                unclosed -= 1;
            } else if self.character() == "\\" {
                self.character();
            }
            if unclosed == 0 {
                return &all[..length];
            }
        }
        all
    }

    fn until(&mut self, end: &str) -> &'a str {
        let text;
        (text, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        text
    }

    fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn character(&mut self) -> &'a str {
        let first;
        (first, self.rest) = self.rest.split_at(self.rest.chars().next().map_or(0, char::len_utf8));
        first
    }
}

#[cfg(test)]
mod tests {
    use super::to_html;

    #[test]
    fn common_commands_become_html_and_others_stay_as_written() {
        for (tex, html) in [
            (
                "\\problemname{A}a \\emph{b \\texttt{<c}} % a hint\n5\\%",
                "a <em>b <code>&lt;c</code></em> \n5%",
            ),
            (
                "\\begin{itemize}\\item a\\begin{itemize}\\item[x] b\\end{itemize}\\end{itemize}",
                "<ul><li>  a<ul><li>x  b</ul><p></ul><p>",
            ),
            ("\\begin{tabular}{|c|c|}1&2\\\\\\end{tabular}", "<table><tr><td>1<td>2</table><p>"),
            ("\\includegraphics[width=2cm]{map}", "<img src=\"map\" alt=\"map\">"),
            ("a\\iffalse the answer\\fi", "a"),
            ("\\mine{x} caf\\'e", "\\mine{x} cafe\u{301}"),
        ] {
            assert_eq!(to_html(tex), format!("<p>{html}"));
        }
        assert!(to_html("$a^2$").contains("<msup>"));
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_is_read_to_its_end(text in r"([\\{}$\[\]%&é a]|\\begin\{a\}|\\verb|\\item){0,40}") {
            proptest::prop_assert!(to_html(&text).starts_with("<p>"));
        }
    }
}

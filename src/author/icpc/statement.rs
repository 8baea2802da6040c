//! A Markdown statement as the LaTeX that a legacy package needs.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub fn tex(title: &str, statement: &str, extension: &str) -> String {
    let body = match extension {
        "tex" if statement.contains("\\problemname") => return statement.into(),
        // A Polygon statement compiles only with Polygon's own style file, so its source is shown verbatim.
        "tex" => format!("\\begin{{verbatim}}\n{statement}\n\\end{{verbatim}}\n"),
        _ => from_markdown(statement),
    };
    format!("\\problemname{{{}}}\n\n{}\n", escaped(title), body.trim())
}

fn from_markdown(markdown: &str) -> String {
    let (mut tex, mut in_title, mut in_code) = (String::new(), false, false);
    for event in Parser::new_ext(markdown, Options::ENABLE_MATH) {
        match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) => in_title = true,
            Event::End(TagEnd::Heading(HeadingLevel::H1)) => in_title = false,
            _ if in_title => {}
            Event::Start(Tag::CodeBlock(_)) => (tex, in_code) = (tex + "\\begin{verbatim}\n", true),
            Event::End(TagEnd::CodeBlock) => (tex, in_code) = (tex + "\\end{verbatim}\n\n", false),
            Event::Text(text) => tex += &if in_code { text.into_string() } else { escaped(&text) },
            Event::Code(text) => tex += &format!("\\texttt{{{}}}", escaped(&text)),
            Event::InlineMath(math) => tex += &format!("${math}$"),
            Event::DisplayMath(math) => tex += &format!("\\[{math}\\]"),
            other => tex += markup(&other),
        }
    }
    tex
}

fn markup(event: &Event) -> &'static str {
    match event {
        Event::Start(Tag::Heading { .. }) => "\\section*{",
        Event::Start(Tag::Emphasis) => "\\emph{",
        Event::Start(Tag::Strong) => "\\textbf{",
        Event::Start(Tag::List(None)) => "\\begin{itemize}\n",
        Event::Start(Tag::List(Some(_))) => "\\begin{enumerate}\n",
        Event::Start(Tag::Item) => "\\item ",
        Event::End(TagEnd::Heading(_)) => "}\n\n",
        Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}",
        Event::End(TagEnd::List(false)) => "\\end{itemize}\n\n",
        Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
        Event::End(TagEnd::Paragraph) | Event::HardBreak => "\n\n",
        Event::End(TagEnd::Item) | Event::SoftBreak => "\n",
        _ => "",
    }
}

fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '\\' => "\\textbackslash{}".into(),
        '~' | '^' => format!("\\{character}{{}}"),
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '<' | '>' | '|' => format!("${character}$"),
        other => other.to_string(),
    };
    text.chars().map(escape).collect::<String>().replace("$<$=", "$\\le$").replace("$>$=", "$\\ge$")
}

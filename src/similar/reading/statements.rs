//! A program as a list of statements, the form that every language is read into.

use std::collections::HashSet;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// A keyword, an operator or a library's name.
    Fixed,
    Literal,
    /// A name that is not yet classified as the program's own or a library's.
    Name,
    /// Like `Name`, but written after a dot or `->`.
    Member,
    Variable,
    /// The program's own function or type.
    Defined,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub role: Role,
    pub place: Place,
}

/// The index of a file among the program's files, and of a line in that file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: u16,
    pub line: u32,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub tokens: Vec<Token<'a>>,
    /// The name of the function that the statement is in.
    pub function: Option<&'a str>,
    /// Nothing calls the function that the statement is in.
    pub is_unused: bool,
}

#[derive(Debug)]
pub struct Comment<'a> {
    pub text: &'a str,
    pub place: Place,
}

#[derive(Debug, Default)]
pub struct Statements<'a> {
    pub list: Vec<Statement<'a>>,
    /// Every token but the comments, with nothing dropped or rewritten.
    pub as_written: Vec<Token<'a>>,
    pub comments: Vec<Comment<'a>>,
    /// The names that the program declares.
    pub variables: HashSet<&'a str>,
    pub fields: HashSet<&'a str>,
    pub defined: HashSet<&'a str>,
    /// The file and the function that are being read.
    pub file: u16,
    pub function: Option<&'a str>,
    pending: Vec<Token<'a>>,
}

impl<'a> Statements<'a> {
    /// Adds a token to the current statement. Punctuation and words that only reflect style are dropped, and
    /// synonyms such as `and` and `&&` get one spelling.
    pub fn push(&mut self, text: &'a str, role: Role, line: u32) {
        let text = match text {
            "{" | "}" | "(" | ")" | "]" | ";" | "," | ":" | "." | "::" | "->" | "" => return,
            "else" | "do" | "const" | "final" | "mut" | "let" | "var" | "std" | "this" | "self" => return,
            "for" | "loop" => "while",
            "elif" => "if",
            ":=" => "=",
            "===" => "==",
            "!==" => "!=",
            "and" => "&&",
            "or" => "||",
            other => other,
        };
        self.pending.push(Token { text, role, place: Place { file: self.file, line } });
    }

    pub fn push_as_written(&mut self, text: &'a str, role: Role, line: u32) {
        self.as_written.push(Token { text, role, place: Place { file: self.file, line } });
    }

    pub fn end_statement(&mut self) {
        if !self.pending.is_empty() {
            let tokens = std::mem::take(&mut self.pending);
            self.list.push(Statement { tokens, function: self.function, is_unused: false });
        }
    }

    pub fn comment(&mut self, text: &'a str, line: u32) {
        self.comments.push(Comment { text, place: Place { file: self.file, line } });
    }
}

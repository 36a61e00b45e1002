//! Cuts a file into logical lines, and measures each before the grammar sees it.

use super::grammar::RESERVED_WORDS;
use super::tree::Keyword;
use crate::diagnostic::Span;

/// A statement, the head of a block, or one line of a block: first token to last.
#[derive(Clone, Copy, Debug)]
pub(super) struct LogicalLine {
    pub span: Span,
    /// The most brackets and `if`s that are open at once.
    pub depth: u32,
    /// Roughly how many operations it has. Runs of literals count for nothing.
    pub operations: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Statement,
    /// A statement that may open a block, in which case the line ends with the `{`.
    Declaration,
    Rule,
    Entries,
    /// A line of a program. One that opens a block ends with the `{`.
    Command,
    /// All the text, whatever ends a line elsewhere.
    Expression,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Lexeme {
    Space,
    LineEnd,
    Comment,
    Open(u8),
    Close(u8),
    Comma,
    Semicolon,
    Arrow,
    /// `=` or `~`.
    Definer,
    /// Anything else after which a line goes on.
    Operator,
    If,
    Else,
    Literal,
    #[default]
    Other,
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves on to the next token or, if asked, to the next line of prose.
    pub fn skip_separators(&mut self, stop_at_prose: bool) {
        while let Some((lexeme, length)) = lexeme(self.rest()) {
            match lexeme {
                Lexeme::Comment if stop_at_prose && is_prose(self.rest()) => break,
                Lexeme::Space | Lexeme::LineEnd | Lexeme::Comment | Lexeme::Semicolon => {}
                _ => break,
            }
            self.at += length;
        }
    }

    /// Takes the logical line that starts here, and says whether it ends by opening a block.
    pub fn line(&mut self, mode: Mode) -> (LogicalLine, bool) {
        let start = self.at;
        let is_head = mode == Mode::Command && starts_block(self.rest());
        let mut state = LineState { end: start, is_head, ..LineState::default() };
        let first_end = start + if is_head { first_word(self.rest()).len() } else { 0 };
        let mut opens_block = false;
        while let Some((lexeme, length)) = lexeme(self.rest()) {
            match lexeme {
                Lexeme::Space | Lexeme::Comment => self.at += length,
                Lexeme::LineEnd => {
                    self.at = self.text.len() - after_trivia(self.rest()).len();
                    if !state.goes_on(mode, self.rest()) {
                        break;
                    }
                }
                _ if state.ends_before(lexeme, mode) => break,
                _ => {
                    self.at += length;
                    opens_block = match mode {
                        Mode::Declaration => state.opens_block(lexeme),
                        _ => is_head && state.opens_inner_block(lexeme, state.end == first_end),
                    };
                    state.take(lexeme, self.at);
                    if opens_block {
                        break;
                    }
                }
            }
        }
        self.at = state.end;
        let LineState { depth, operations, .. } = state;
        (LogicalLine { span: Span::new(start, self.at), depth, operations }, opens_block)
    }
}

/// Stands for an `if` among the open brackets.
const IF: u8 = b'?';

#[derive(Default)]
struct LineState {
    /// Where the last token ended.
    end: usize,
    last: Lexeme,
    open: Vec<u8>,
    brackets: u32,
    braces: u32,
    depth: u32,
    operations: u32,
    definers: u32,
    has_arrow: bool,
    /// Whether it is a command that takes a block.
    is_head: bool,
    /// The last line end passed since the arrow, and the last that was outside all brackets.
    cut: Option<usize>,
    outer_cut: Option<usize>,
}

impl LineState {
    /// Whether the logical line passes a line end; `next` starts at the token after it.
    fn goes_on(&mut self, mode: Mode, next: &str) -> bool {
        let unfinished = match self.last {
            Lexeme::Comma => mode != Mode::Entries,
            Lexeme::Arrow | Lexeme::Definer | Lexeme::Operator | Lexeme::If | Lexeme::Else => true,
            _ => false,
        };
        let goes_on = if unfinished || self.brackets > 0 {
            !starts_statement(next)
        } else if mode == Mode::Command {
            matches!(first_word(next), "then" | "else") || self.is_head && next.starts_with('{')
        } else {
            matches!(first_word(next), "for" | "if" | "then" | "else" | "where")
                || mode == Mode::Declaration && next.starts_with('{')
        };
        if self.has_arrow {
            self.cut = Some(self.end);
            self.outer_cut = if self.brackets == 0 { self.cut } else { self.outer_cut };
        }
        goes_on || mode == Mode::Expression
    }

    fn ends_before(&mut self, lexeme: Lexeme, mode: Mode) -> bool {
        match lexeme {
            Lexeme::Semicolon => self.brackets == 0,
            Lexeme::Close(b'}') => {
                matches!(mode, Mode::Rule | Mode::Entries | Mode::Command) && self.braces == 0
            }
            // A second arrow belongs to the next rule, so the comma before it was a trailing one.
            Lexeme::Arrow if mode == Mode::Rule => {
                let cut = if self.brackets == 0 { self.outer_cut } else { self.cut };
                self.end = cut.unwrap_or(self.end);
                cut.is_some()
            }
            _ => false,
        }
    }

    fn opens_block(&self, lexeme: Lexeme) -> bool {
        lexeme == Lexeme::Open(b'{')
            && self.brackets == 0
            && self.definers == u32::from(self.last == Lexeme::Definer)
    }

    /// In the head of a command, a brace after a whole value, or after a first word `else`.
    fn opens_inner_block(&self, lexeme: Lexeme, is_second: bool) -> bool {
        let follows_value = match self.last {
            Lexeme::Else => is_second,
            Lexeme::Literal | Lexeme::Other | Lexeme::Close(_) => !is_second,
            _ => false,
        };
        lexeme == Lexeme::Open(b'{') && self.brackets == 0 && follows_value
    }

    #[inline]
    fn take(&mut self, lexeme: Lexeme, end: usize) {
        (self.last, self.end) = (lexeme, end);
        match lexeme {
            Lexeme::Literal | Lexeme::Comma => return,
            Lexeme::Open(bracket) => self.push(bracket),
            Lexeme::If => self.push(IF),
            Lexeme::Else => drop(self.open.pop_if(|top| *top == IF)),
            Lexeme::Close(_) => self.close(),
            Lexeme::Arrow => self.has_arrow = true,
            Lexeme::Definer => self.definers += 1,
            _ => {}
        }
        self.operations += 1;
    }

    fn push(&mut self, opener: u8) {
        self.open.push(opener);
        self.brackets += u32::from(opener != IF);
        self.braces += u32::from(opener == b'{');
        self.depth = self.depth.max(self.open.len() as u32);
    }

    /// Any bracket closes any other here, as in `(0, 1]`; the grammar judges the pair.
    fn close(&mut self) {
        if let Some(opener) = std::iter::from_fn(|| self.open.pop()).find(|&opener| opener != IF) {
            self.brackets -= 1;
            self.braces -= u32::from(opener == b'{');
        }
    }
}

/// Whether a command takes a block. So does `elif`, which is then the only error.
pub(super) fn starts_block(command: &str) -> bool {
    matches!(first_word(command), "if" | "else" | "for" | "while" | "elif" | "elseif")
}

/// Whether a comment is prose. A row of three or more marks is only a ruler.
pub(super) fn is_prose(comment: &str) -> bool {
    comment.starts_with("##") && !comment.starts_with("###")
}

/// The length of the text up to its first line end.
pub(super) fn line_length(text: &str) -> usize {
    text.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(text.len())
}

pub(super) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\u{200B}' | '\u{FEFF}')
        || !character.is_ascii() && character.is_whitespace() && !is_odd_line_end(character)
}

fn is_odd_line_end(character: char) -> bool {
    matches!(character, '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The word that the text starts with, or nothing.
pub(super) fn first_word(text: &str) -> &str {
    let ascii = text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let length = ascii.count();
    match text.as_bytes().get(length) {
        Some(0x80..) => unicode_word(text),
        _ => &text[..length],
    }
}

fn unicode_word(text: &str) -> &str {
    let in_word = |c: char| pest::unicode::XID_CONTINUE(c) && c != '·' || matches!(c, '₀'..='₉');
    &text[..text.find(|c| !in_word(c)).unwrap_or(text.len())]
}

/// Whether the text can only be the start of a statement: a keyword with a value right after it.
pub(super) fn starts_statement(text: &str) -> bool {
    let word = first_word(text);
    Keyword::from_word(word).is_some() && {
        let rest = text[word.len()..].trim_start_matches(is_space);
        let next = first_word(rest);
        rest.starts_with(['"', '“']) || !next.is_empty() && !RESERVED_WORDS.contains(&next)
    }
}

fn after_trivia(mut text: &str) -> &str {
    while let Some((Lexeme::Space | Lexeme::LineEnd | Lexeme::Comment, length)) = lexeme(text) {
        text = &text[length..];
    }
    text
}

#[inline(always)]
fn lexeme(text: &str) -> Option<(Lexeme, usize)> {
    Some(match *text.as_bytes() {
        [] => return None,
        [b' ' | b'\t', ..] => (Lexeme::Space, 1),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Lexeme::Literal, number_length(text)),
        [b',', ..] => (Lexeme::Comma, 1),
        [b'\n' | b'\r', ..] => (Lexeme::LineEnd, 1),
        [b'#', ..] => (Lexeme::Comment, line_length(text)),
        [b';', ..] => (Lexeme::Semicolon, 1),
        [bracket @ (b'(' | b'[' | b'{'), ..] => (Lexeme::Open(bracket), 1),
        [bracket @ (b')' | b']' | b'}'), ..] => (Lexeme::Close(bracket), 1),
        [b'-', b'>', ..] => (Lexeme::Arrow, 2),
        [b'.', b'.', ..] => (Lexeme::Other, 2),
        [b'=' | b'~', ..] => (Lexeme::Definer, 1),
        [b'+' | b'-' | b'*' | b'/' | b'^' | b'<' | b'>' | b':', ..] => (Lexeme::Operator, 1),
        [b'"', ..] => straight_quote(text),
        _ => word_or_symbol(text),
    })
}

/// The length of the number, or fraction of integers, that the text starts with.
#[inline]
pub(super) fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let digits =
        |from: usize| from + bytes[from..].iter().take_while(|b| b.is_ascii_digit()).count();
    let mut end = digits(0);
    match bytes[end..] {
        [b'/', b'1'..=b'9', ..] => return digits(end + 1),
        [b' ', b'/', b' ', b'1'..=b'9', ..] => return digits(end + 3),
        [b'.', b'.', ..] => return end,
        [b'.', ..] => end = digits(end + 1),
        _ => {}
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => end = digits(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = digits(end + 2),
        [b'e' | b'E', 0xE2, 0x88, 0x92, b'0'..=b'9', ..] => end = digits(end + "e−".len()),
        _ => {}
    }
    end + usize::from(bytes.get(end) == Some(&b'%'))
}

/// A quote that is never closed takes the rest of its line.
fn straight_quote(text: &str) -> (Lexeme, usize) {
    let (bytes, mut at) = (text.as_bytes(), 1);
    loop {
        match bytes[at..] {
            [] | [b'\n' | b'\r', ..] => return (Lexeme::Other, at),
            [b'"', ..] => break,
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
    let plain = text[..at].is_ascii() && !text[..at].contains('\\');
    (if plain { Lexeme::Literal } else { Lexeme::Other }, at + 1)
}

fn word_or_symbol(text: &str) -> (Lexeme, usize) {
    let word = first_word(text);
    let lexeme = match word {
        "" => return symbol(text),
        "if" => Lexeme::If,
        "else" => Lexeme::Else,
        _ if RESERVED_WORDS.contains(&word) => Lexeme::Operator,
        _ if word.is_ascii() => Lexeme::Literal,
        _ => Lexeme::Other,
    };
    (lexeme, word.len())
}

fn symbol(text: &str) -> (Lexeme, usize) {
    let first = text.chars().next().expect("the text is not empty");
    let width = first.len_utf8();
    let quoted = |closer: char| match text[width..].find([closer, '\n', '\r']) {
        Some(at) if text[width + at..].starts_with(closer) => width + at + closer.len_utf8(),
        _ => line_length(text),
    };
    match first {
        '“' | '”' => (Lexeme::Other, quoted('”')),
        '„' => (Lexeme::Other, quoted('“')),
        '‘' => (Lexeme::Other, quoted('’')),
        '−' if text[width..].starts_with('>') => (Lexeme::Arrow, width + 1),
        '→' | '⟶' | '↔' | '⟷' | '⇄' => (Lexeme::Arrow, width),
        '∝' | '∼' => (Lexeme::Definer, width),
        _ if "−·×⋅∗÷⁄∕≠≤⩽≥⩾∈∉¬∧∨".contains(first) => {
            (Lexeme::Operator, width)
        }
        _ if is_space(first) => (Lexeme::Space, width),
        _ => (Lexeme::Other, width),
    }
}

//! Sets the document model in Markdown, LaTeX, Typst and HTML. The [`Setter`] decides what goes
//! where, and each [`Markup`] only spells it.

mod html;
mod latex;
mod layout;
mod markdown;
mod setter;
mod typst;

use super::Format;
use super::math::Math;
use crate::derivation::{chopped, visible};
use crate::diagram::{Diagram, Picture};
use itertools::Itertools;
use layout::Row;
pub(super) use setter::Setter;

/// Arguments of type `String` or `&str` are in this markup already, unless they are called `text`.
/// Methods for blocks return whole lines.
pub(super) trait Markup {
    /// What comes before the first file. `text` is the title of the whole. Embedded files lose
    /// their carriage returns, so that a build from a CRLF checkout writes the same bytes.
    fn open(&self, _text: &str, _standalone: bool) -> String {
        String::new()
    }
    fn close(&self, _standalone: bool) -> &'static str {
        ""
    }

    fn text(&self, text: &str) -> String;
    fn code(&self, text: &str) -> String;
    fn emphasis(&self, inner: &str) -> String;
    fn strong(&self, inner: &str) -> String;
    /// Mathematics within a line, which may break between the pieces.
    fn inline(&self, pieces: Vec<Math>) -> String;

    /// One part of a line after another.
    fn join(&self, left: String, right: &str) -> String {
        left + right
    }

    /// The head of a standalone document.
    fn title(&self, title: &str, subtitle: Option<&str>) -> String;
    /// Whether a standalone document lists its contents under its title.
    fn has_contents(&self) -> bool {
        false
    }
    fn contents(&self, _entries: &[Entry]) -> String {
        String::new()
    }
    fn heading(&self, level: Level, anchor: &str, title: &str) -> String;
    /// What runs into the first paragraph of a question, unless `question` sets the label itself.
    fn lead(&self, _label: &Label) -> Option<String> {
        None
    }
    fn question(&self, question: Question) -> String;
    /// The line that sums the marks of a document.
    fn total(&self, inner: &str) -> String {
        self.paragraph(&self.strong(inner))
    }
    fn paragraph(&self, inner: &str) -> String {
        format!("{inner}\n\n")
    }
    /// Blocks that no page may end with.
    fn with_next(&self, blocks: String) -> String {
        blocks
    }
    /// Steps within a declaration, of about so many lines, that a format may fold.
    fn working(&self, blocks: String, _lines: usize) -> String {
        blocks
    }
    fn list(&self, start: Option<u64>, items: Vec<String>) -> String;
    /// A statement or a declaration, with the blocks that belong under it.
    fn unit(&self, role: Role, head: String, body: String) -> String;
    /// One centred line of mathematics, shrunk if it is too wide.
    fn display(&self, pieces: Vec<Math>) -> String;
    fn rows(&self, rows: Vec<Row>) -> String;
    fn table(&self, header: Option<&[String]>, rows: &[Vec<String>]) -> String;
    /// A gap of so many ems within a line.
    fn space(&self, ems: f32) -> String {
        self.inline(vec![Math::Space(ems)])
    }
    fn figure(&self, figure: &Figure) -> String;
    /// Two blocks side by side, if the format has columns. The left takes this share of the line.
    fn beside(&self, _share: f32, left: String, right: String) -> String {
        left + &right
    }

    /// The ems in a line.
    fn line(&self, _standalone: bool) -> f32 {
        layout::LINE
    }

    /// The width in ems beyond which brackets and fractions are opened for breaking, if that is
    /// less than a line of a page.
    fn widest_piece(&self) -> f32 {
        f32::INFINITY
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Section,
    Subsection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Declaration,
    /// A claim or a value. A format that can fold does so if the argument is long.
    Statement {
        /// Roughly, of its argument.
        lines: usize,
        in_question: bool,
    },
    /// Something that did not come out as the file says.
    Failure,
    /// A lemma or a case within an argument.
    Part,
}

impl Role {
    /// Whether paper has space before it.
    fn stands_apart(self) -> bool {
        matches!(self, Self::Failure | Self::Statement { in_question: false, .. })
    }
}

/// A line of the contents.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    anchor: String,
    label: String,
    pub children: Vec<Entry>,
}

/// How an exercise or a part is named, in plain text.
pub(super) struct Label {
    /// Unique in a run, such as `exercise-2.1b`.
    anchor: String,
    /// Such as `Exercise 2.1.` or `(b)`.
    text: String,
    is_part: bool,
    /// Such as `[7 marks]` or `[3]`, for the margin.
    marks: Option<String>,
}

/// An exercise or a part. All but its label are blocks, and may be empty.
pub(super) struct Question {
    label: Label,
    /// Its words and its data or, in an answer key, its answers.
    text: String,
    solution: String,
    parts: String,
}

pub(super) struct Figure<'a> {
    diagram: &'a Diagram,
    picture: &'a Picture,
    caption: String,
    /// The caption as plain text.
    description: String,
}

/// `None` for the formats that are not typeset.
pub(super) fn markup(format: Format) -> Option<&'static dyn Markup> {
    match format {
        Format::Markdown => Some(&markdown::Markdown),
        Format::Latex => Some(&latex::Latex),
        Format::Typst => Some(&typst::Typst),
        Format::Html => Some(&html::Html),
        Format::Text | Format::Json | Format::Github | Format::Lean => None,
    }
}

/// The size of a picture's text on paper, as a share of the page's.
const PICTURE_TEXT: f64 = 0.8;

/// A word of more characters than this may break anywhere.
const LONG_WORD: usize = 24;

/// Escaped text, with `opportunity` at intervals within any word that could overrun a line.
fn breakable(text: &str, escape: impl Fn(&str) -> String, opportunity: &str) -> String {
    let word = |word: &str| {
        let run = if word.chars().count() > LONG_WORD { LONG_WORD / 4 } else { LONG_WORD };
        chopped(word, run).iter().map(|run| escape(run)).join(opportunity)
    };
    visible(text).split_inclusive(' ').map(word).collect()
}

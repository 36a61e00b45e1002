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

    fn heading(&self, level: Level, title: &str) -> String;
    fn paragraph(&self, inner: &str) -> String {
        format!("{inner}\n\n")
    }
    fn list(&self, start: Option<u64>, items: Vec<String>) -> String;
    /// A statement, a question or a declaration, with the blocks that belong under it.
    fn unit(&self, role: Role, head: String, body: String) -> String;
    /// One centred line of mathematics, shrunk if it is too wide.
    fn display(&self, pieces: Vec<Math>) -> String;
    fn rows(&self, rows: Vec<Row>) -> String;
    fn table(&self, header: Option<&[String]>, rows: &[Vec<String>]) -> String;
    fn figure(&self, figure: &Figure) -> String;

    /// The width in ems beyond which brackets and fractions are opened for breaking, if that is
    /// less than a line of a page.
    fn widest_piece(&self) -> f32 {
        f32::INFINITY
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    /// The title of a document of one file.
    Title,
    Section,
    Subsection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Declaration,
    Exercise,
    /// A claim or a value. A format that can fold does so if the argument is long.
    Statement {
        long: bool,
    },
    /// Something that did not come out as the file says.
    Failure,
    /// A lemma or a case within an argument.
    Part,
}

impl Role {
    /// Whether paper has space before it.
    fn stands_apart(self) -> bool {
        !matches!(self, Self::Part | Self::Declaration)
    }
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

//! Errors and findings, with labels on the user's own text. Each stage defines its own codes.

mod lines;

pub use lines::Lines;

use crate::derivation::Step;

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The least span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A kind of diagnostic. Each stage lists its codes in a `CODES` slice, for `chaincheck explain`.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    /// Stable, such as `row-sum`.
    pub name: &'static str,
    /// Markdown: what it means and how to repair it, with a `chain` example that tests run.
    pub explanation: &'static str,
}

/// Defines a stage's codes and its `CODES`. Each is explained in a file of the folder `codes/`.
macro_rules! codes {
    ($($constant:ident = $name:literal,)*) => {
        $(pub static $constant: $crate::diagnostic::Code = $crate::diagnostic::Code {
            name: $name,
            explanation: include_str!(concat!("codes/", $name, ".md")).trim_ascii_end(),
        };)*
        pub static CODES: &[&$crate::diagnostic::Code] = &[$(&$constant),*];
    };
}
pub(crate) use codes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The file is invalid: exit 2.
    Error,
    /// A claim came out otherwise than the file says, or undecided: exit 1.
    Failure,
    Warning,
    Note,
}

impl Severity {
    /// As reports write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Failure => "failure",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub code: &'static Code,
    pub severity: Severity,
    pub message: String,
    /// The first label gives the diagnostic its line and column. A label's text may be empty.
    pub labels: Vec<(Span, String)>,
    /// The arithmetic behind it, such as both sides of a counterexample.
    pub working: Vec<Step>,
    pub help: Option<String>,
    pub fixes: Vec<Fix>,
}

/// A repair that an editor can apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<(Span, String)>,
}

impl Diagnostic {
    pub fn new(code: &'static Code, severity: Severity, message: impl Into<String>) -> Self {
        let (labels, working, fixes) = Default::default();
        Self { code, severity, message: message.into(), labels, working, help: None, fixes }
    }

    pub fn error(code: &'static Code, message: impl Into<String>) -> Self {
        Self::new(code, Severity::Error, message)
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, title: impl Into<String>, edits: Vec<(Span, String)>) -> Self {
        self.fixes.push(Fix { title: title.into(), edits });
        self
    }
}

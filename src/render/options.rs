//! What to write, and how much of it.

/// A way to write reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// For a terminal.
    #[default]
    Text,
    /// With `$` math, for GitHub, Quarto and Jupyter Book.
    Markdown,
    Latex,
    Typst,
    /// With MathML, and no script or outside file.
    Html,
    Json,
    /// Workflow commands that annotate a pull request.
    Github,
    /// Theorems that Lean 4 checks.
    Lean,
}

impl Format {
    pub const ALL: [Self; 8] = [
        Self::Text,
        Self::Markdown,
        Self::Latex,
        Self::Typst,
        Self::Html,
        Self::Json,
        Self::Github,
        Self::Lean,
    ];

    /// As it is given to `--format`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Markdown => "markdown",
            Self::Latex => "latex",
            Self::Typst => "typst",
            Self::Html => "html",
            Self::Json => "json",
            Self::Github => "github",
            Self::Lean => "lean",
        }
    }

    /// Whether it makes a document, with a head and figures.
    pub fn is_typeset(self) -> bool {
        matches!(self, Self::Markdown | Self::Latex | Self::Typst | Self::Html)
    }

    /// Of a file in this format, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text | Self::Github => "txt",
            Self::Markdown => "md",
            Self::Latex => "tex",
            Self::Typst => "typ",
            Self::Html => "html",
            Self::Json => "json",
            Self::Lean => "lean",
        }
    }
}

/// How much is written of the solutions of exercises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Answers {
    /// Each question with its solution
    #[default]
    Show,
    /// The questions alone
    Hide,
    /// Each question's number and final answer
    Key,
}

/// How to write a run of reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub format: Format,
    /// A whole document, not a fragment. Several files become one numbered handout.
    pub standalone: bool,
    pub answers: Answers,
    /// Questions, verdicts and values only.
    pub quiet: bool,
    /// Elide nothing.
    pub full: bool,
    /// Terminal colours, in text and in diagnostics.
    pub color: bool,
}

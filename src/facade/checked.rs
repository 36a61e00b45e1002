//! What a check found, as data and in every format.

use super::{Error, Value, codes, on_worker};
use crate::certificate;
use crate::diagnostic::{self, Code, Fix, Severity, Span};
use crate::proof::{Op, Verdict};
use crate::render::{self, Format, Run, Tally};
use crate::report::{Intent, Item, ItemKind, Report, Status};
use crate::solve::Prover;
use std::io::{self, Write};

/// The verdicts, values and diagnostics of one source. Proofs are written only when asked for.
#[derive(Debug)]
pub struct Checked {
    /// What documents and messages call the source, such as its path.
    pub name: String,
    pub(crate) report: Box<Report>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// As written, with any K and π that were left out put in.
    pub text: String,
    /// `None` for the automatic claims of a source that has none.
    pub span: Option<Span>,
    pub intent: Intent,
    pub verdict: Verdict,
}

/// An error, a failed claim, a warning or a note.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Stable, and known to [`explanation`](super::explanation).
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    /// The first gives the diagnostic its place. A label's text may be empty.
    pub labels: Vec<(Span, String)>,
    /// The arithmetic behind it, such as both sides of a counterexample, if there is any.
    pub working: String,
    pub help: Option<String>,
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    pub(crate) fn of(found: &diagnostic::Diagnostic) -> Self {
        let diagnostic::Diagnostic { code, severity, message, labels, working, help, fixes } =
            found.clone();
        let working = render::steps_text(&working).trim_end().to_owned();
        Self { code: code.name, severity, message, labels, working, help, fixes }
    }
}

impl Checked {
    pub(super) fn of(report: Report) -> Self {
        Self { name: "spec".into(), report: Box::new(report) }
    }

    pub(super) fn invalid(source: String, diagnostics: Vec<diagnostic::Diagnostic>) -> Self {
        Self::of(Report { source, diagnostics, ..Report::default() })
    }

    pub(super) fn refused(code: &'static Code, Error { message, help }: Error) -> Self {
        let error = diagnostic::Diagnostic { help, ..diagnostic::Diagnostic::error(code, message) };
        Self::invalid(String::new(), vec![error])
    }

    /// Stands for a file that could not be read, so that it is reported among the others.
    pub fn unreadable(why: Error) -> Self {
        Self::refused(&codes::UNREADABLE, why)
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// As a number, this is the exit code of the command.
    pub fn status(&self) -> Status {
        self.report.status()
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        on_worker(|| self.report.diagnostics.iter().map(Diagnostic::of).collect())
    }

    /// In order. A claim with an error in it is not among them, so look at the status first.
    pub fn claims(&self) -> Vec<Claim> {
        let claim = |Item { span, kind }: &Item| {
            let ItemKind::Claim(claim) = kind else { return None };
            let (text, verdict) = (claim.written.to_string(), claim.decision.verdict);
            Some(Claim { text, span: *span, intent: claim.intent, verdict })
        };
        on_worker(|| self.report.items.iter().filter_map(claim).collect())
    }

    /// The value of a declared name, or of a `show` by its expression, such as `stationary(K)`.
    /// A function has none, nor has a random value, or one that differs from case to case of the
    /// parameters.
    pub fn value(&self, name: &str) -> Option<Value> {
        let (name, log) = (crate::syntax::normal_form(name), &self.report.log);
        let node = |item: &Item| match &item.kind {
            ItemKind::Declaration(declared) if declared.name == *name => declared.node,
            ItemKind::Show(show) => {
                let own = show.name.clone().unwrap_or_else(|| show.written.to_string());
                (own == *name).then_some(show.node)
            }
            _ => None,
        };
        on_worker(|| {
            let node = self.report.items.iter().find_map(node)?;
            let fact = Prover::revealed(log, node).ok()?;
            if log.step(node).op == Op::Eigenvalues {
                return Some(Value::roots(&fact.value()));
            }
            fact.random().is_none().then(|| Value::of(&fact.value()))
        })
    }

    /// What [`Checked::value`] may be asked for, in order.
    pub fn names(&self) -> Vec<String> {
        let name = |item: &Item| match &item.kind {
            ItemKind::Declaration(declared) => declared.node.map(|_| declared.name.clone()),
            ItemKind::Show(show) => show.name.clone().or_else(|| Some(show.written.to_string())),
            _ => None,
        };
        on_worker(|| self.report.items.iter().filter_map(name).collect())
    }

    /// The states in the order of a vector's entries. A countable space lists none.
    pub fn states(&self) -> impl ExactSizeIterator<Item = Value> {
        let space = self.report.log.space();
        space.states().map(|state| Value::of(&space.value(state)))
    }

    /// The state at a place among [`Checked::states`].
    pub fn state(&self, place: usize) -> Option<Value> {
        let space = self.report.log.space();
        space.states().nth(place).map(|state| Value::of(&space.value(state)))
    }

    /// What the command prints for this source alone, in a [`Format`] or a [`Style`](crate::Style).
    pub fn render(&self, style: impl Into<render::Options>) -> String {
        let (printer, mut out) = (Printer::new(style.into(), 1), Vec::new());
        let written = printer.file(0, self, &mut out).and_then(|all| printer.close(all, &mut out));
        written.expect("memory takes any bytes");
        String::from_utf8(out).expect("every format is text")
    }

    /// The JSON that [`verify`](super::verify) replays. It holds every answer, hidden or not.
    pub fn certificate(&self) -> io::Result<Vec<u8>> {
        let mut json = Vec::new();
        self.write_certificate(&mut json).map(|()| json)
    }

    pub fn write_certificate(&self, out: impl Write + Send) -> io::Result<()> {
        if self.status() == Status::Error {
            return Err(io::Error::other("a source with errors has no certificate"));
        }
        on_worker(|| certificate::write(&self.report.log, &self.report.goals(), out))
    }
}

impl From<Format> for render::Options {
    fn from(format: Format) -> Self {
        Self { format, ..Self::default() }
    }
}

/// Writes a fixed number of sources as one output. They can be written apart, and then joined.
#[derive(Debug)]
pub struct Printer(Run);

impl Printer {
    pub fn new(style: render::Options, files: usize) -> Self {
        Self(Run::new(style, files))
    }

    /// Gives a standalone document its head, in plain text.
    pub fn titled(self, title: Option<&str>, subtitle: Option<&str>) -> Self {
        Self(self.0.titled(title, subtitle))
    }

    /// Writes the source at `place`, counting from 0. The first also opens the output. A handout
    /// that begins with its contents is held back until it is closed.
    pub fn file(
        &self,
        place: usize,
        checked: &Checked,
        out: &mut (dyn Write + Send),
    ) -> io::Result<Tally> {
        on_worker(|| self.0.file(place, &checked.name, &checked.report, out))
    }

    /// Ends the output, given the sum of its files' tallies.
    pub fn close(&self, tally: Tally, out: &mut dyn Write) -> io::Result<()> {
        self.0.close(tally, out)
    }

    /// The diagnostics that the format itself leaves out, set for a terminal.
    pub fn messages(&self, checked: &Checked) -> String {
        on_worker(|| self.0.messages(&checked.name, &checked.report))
    }
}

//! The library's interface, which `lib.rs` exports. It joins the stages, and computes nothing.

mod chain;
mod checked;
mod codes;
mod counterexample;
mod data;
mod floats;
mod job;
mod kernels;
mod threads;

pub use chain::{Chain, Label, States};
pub use checked::{Checked, Claim, Diagnostic, Printer};
pub use codes::{codes, explanation};
pub use counterexample::Counterexample;
pub use data::{Fraction, Value};
pub use job::{Job, Options, Source, Verified};
pub use kernels::{Simulation, Walk};
pub(crate) use threads::on_worker;
pub use threads::with_threads;

use crate::diagnostic::Span;
use crate::{eval, syntax};

/// Checks a spec, a table or a [`Chain`]. Whatever goes wrong is among the diagnostics.
pub fn check<'a>(source: impl Into<Source<'a>>, options: &Options) -> Checked {
    let source = source.into();
    let spec = if let Source::Spec(spec) = &source { Some(Some(spec)) } else { None };
    match options.validate(spec) {
        Ok(()) => Job::new(options).check(source),
        Err(error) => Checked::refused(codes::named("setting"), error),
    }
}

/// Replays a certificate with the trusted core alone, and checks that it is about `spec`.
pub fn verify(certificate: impl Into<Vec<u8>>, spec: Option<&Checked>) -> Result<Verified, Error> {
    Job::new(&Options::default()).verify(certificate.into(), spec)
}

/// Tidies a spec, unless it has syntax errors.
pub fn format(spec: &str) -> Result<String, Checked> {
    on_worker(|| syntax::format(spec)).map_err(|errors| Checked::invalid(spec.into(), errors))
}

/// Whether a text opens with a well-formed statement, as a spec does and no table.
pub fn opens_as_spec(text: &str) -> bool {
    let (file, errors) = on_worker(|| syntax::parse(text));
    let mut faults = errors.iter().flat_map(|error| &error.labels);
    file.statements.first().is_some_and(|first| faults.all(|(span, _)| span.start > first.span.end))
}

/// The text of a file, unless it is not UTF-8.
pub fn decode(bytes: Vec<u8>) -> Result<String, Checked> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = error.utf8_error().valid_up_to();
        let shown = String::from_utf8_lossy(&error.as_bytes()[..=valid]).into_owned();
        let problem =
            crate::diagnostic::Diagnostic::error(&codes::NOT_UTF8, "this file is not UTF-8 text")
                .label(Span::new(valid, shown.len()), "this is in another encoding")
                .help("save it again as UTF-8; Excel calls that \"CSV UTF-8\"");
        Checked::invalid(shown, vec![problem])
    })
}

/// Why a request cannot be met. What is wrong with a spec is a [`Diagnostic`] instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    pub help: Option<String>,
}

impl Error {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// The opening of a help that offers the nearest name, or nothing if none is near.
fn did_you_mean<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    eval::nearest(name, known).map_or(String::new(), |near| format!("did you mean `{near}`? "))
}

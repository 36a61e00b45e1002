//! One check or replay, which another thread can watch or cancel.

use super::{Chain, Checked, Error, codes, on_worker};
use crate::certificate::{self, Reason, Rejection};
use crate::derivation::visible;
use crate::limits::{Budget, Limits};
use crate::proof::Fault;
use crate::report::Status;
use crate::syntax::{self, StatementKind};
use crate::{eval, render, table};
use itertools::Itertools;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What can be checked.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    /// The text of a `.chain` file.
    Spec(String),
    /// The text of a table, and how to read it.
    Table(String, table::Options<'a>),
    Chain(Chain),
}

impl<T: Into<String>> From<T> for Source<'_> {
    fn from(spec: T) -> Self {
        Self::Spec(spec.into())
    }
}

/// How to check.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Each overrides a `let` or pins a `param` with an expression, as `--set NAME=VALUE` does.
    pub settings: Vec<(String, String)>,
    pub limits: Limits,
    /// Run only the declarations, which is enough to draw, export or simulate a kernel.
    pub skip_claims: bool,
}

impl Options {
    /// Refuses a setting that is given twice, or whose name none of these specs declares.
    /// `None` stands for a spec that could not be read.
    pub fn validate<S: AsRef<str>>(
        &self,
        specs: impl IntoIterator<Item = Option<S>>,
    ) -> Result<(), Error> {
        let mut unknown =
            self.settings.iter().map(|(name, _)| syntax::normal_form(name)).collect_vec();
        if let Some(name) = unknown.iter().duplicates().next() {
            return Err(Error::new(format!("--set gives `{name}` twice")).help("keep one value"));
        }
        let (mut specs, mut declared) = (specs.into_iter(), Vec::new());
        while let Some(name) = unknown.first() {
            let Some(spec) = specs.next() else {
                let near = super::did_you_mean(name, declared.iter().map(Box::as_ref));
                return Err(Error::new(format!("--set names `{name}`, which no file declares"))
                    .help(format!("{near}--set overrides a `let` or pins a `param`")));
            };
            // A broken spec may well declare the name, and its own error is the better message.
            let Some(names) = spec.and_then(|spec| settable_names(spec.as_ref())) else { break };
            unknown.retain(|name| !names.iter().any(|known| **known == **name));
            declared.extend(names);
        }
        Ok(())
    }
}

/// The constants and parameters of a spec, unless it does not parse.
fn settable_names(spec: &str) -> Option<Vec<Box<str>>> {
    let names = |statement: syntax::Statement| match statement.kind {
        StatementKind::Let(named) if named.arguments.is_empty() => Some(vec![named.name.text]),
        StatementKind::Param(param) => Some(param.names.into_iter().map(|it| it.text).collect()),
        StatementKind::Invalid(_) => None,
        _ => Some(Vec::new()),
    };
    let names: Vec<_> = on_worker(|| {
        syntax::parse(spec).0.statements.into_iter().map(names).collect::<Option<_>>()
    })?;
    Some(names.concat())
}

/// The account of one check against its limits. Clones share it.
#[derive(Clone, Debug)]
pub struct Job {
    pub(crate) options: eval::Options,
    pub(crate) budget: Budget,
}

/// What a certificate proves.
#[derive(Clone, Debug)]
pub struct Verified {
    /// Written from the replayed steps alone, a line for each.
    pub statements: Vec<String>,
    /// Whether its claims came out as their file says.
    pub status: Status,
}

impl Job {
    pub fn new(Options { settings, limits, skip_claims }: &Options) -> Self {
        let options =
            eval::Options { settings: settings.clone(), skip_claims: *skip_claims, index: false };
        Self { options, budget: Budget::new(*limits) }
    }

    /// A job that cancels itself as soon as it proves too heavy to run beside others. Unless it
    /// does, it finds what any other job would.
    pub fn trial(options: &Options) -> Self {
        Self { budget: Budget::trial(options.limits), ..Self::new(options) }
    }

    /// Makes the job fail soon, with an error that says so.
    pub fn cancel(&self) {
        self.budget.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.budget.is_cancelled()
    }

    /// The share of the work limit that is used, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.budget.spent() as f64 / 1e6 / self.budget.limits().work.max(1) as f64
    }

    /// Like [`check`](super::check), but a setting that the source lacks is ignored, so that many
    /// sources can share their options. [`Options::validate`] checks the settings against them all.
    pub fn check<'a>(&self, source: impl Into<Source<'a>>) -> Checked {
        let (source, Self { options, budget }) = (source.into(), self);
        let check = || match source {
            Source::Spec(spec) => {
                let mut report = eval::check(spec, options, budget);
                render::check_prose(&mut report);
                Checked::of(report)
            }
            Source::Table(text, how) => Checked::of(table::check(text, how, options, budget)),
            Source::Chain(chain) => chain.check(self),
        };
        contained(check).unwrap_or_else(|failed| failed)
    }

    /// Writes the table of a file as a spec, unless it has errors. The result holds those, or notes.
    pub fn import(
        &self,
        text: String,
        file: &str,
        how: table::Options,
    ) -> (Option<String>, Checked) {
        let imported = contained(|| table::import(text, file, how, &self.budget));
        imported.map_or_else(|failed| (None, failed), |(spec, notes)| (spec, Checked::of(notes)))
    }

    /// The named sheet of an `.xlsx` file, or its only one, as the text of a table.
    #[cfg(feature = "cli")]
    pub fn sheet(&self, workbook: &[u8], name: Option<&str>) -> Result<String, Checked> {
        contained(|| table::sheet_as_csv(workbook, name, &self.budget))?
            .map_err(|error| Checked::invalid(String::new(), vec![*error]))
    }

    /// Like [`verify`](super::verify), within this job's limits.
    pub fn verify(&self, json: Vec<u8>, spec: Option<&Checked>) -> Result<Verified, Error> {
        on_worker(|| {
            let verified = certificate::verify(json, &self.budget)?;
            if let Some(Checked { report, .. }) = spec {
                certificate::same_statements(&verified, &report.log, &report.goals())?;
            }
            let (lines, status) = render::statements(&verified, spec.map(|spec| &*spec.name));
            Ok(Verified {
                statements: lines.iter().map(|line| visible(line).into()).collect(),
                status,
            })
        })
        .map_err(rejected)
    }
}

/// Runs `work` on a deep stack, and turns a panic into a diagnostic.
fn contained<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Checked> {
    catch_unwind(AssertUnwindSafe(|| on_worker(work))).map_err(|_| {
        let error = Error::new("chaincheck failed on this file")
            .help("this is a bug in chaincheck; please report it, with the file");
        Checked::refused(&codes::INTERNAL, error)
    })
}

fn rejected(rejection: Rejection) -> Error {
    let help = match &rejection {
        Rejection::TooLarge(exceeded)
        | Rejection::States(Reason::Fault(Fault::Limit(exceeded)))
        | Rejection::Parameters(Reason::Fault(Fault::Limit(exceeded)))
        | Rejection::Step { reason: Reason::Fault(Fault::Limit(exceeded)), .. }
        | Rejection::Goal { reason: Reason::Fault(Fault::Limit(exceeded)), .. } => {
            exceeded.option().map(|option| format!("raise it with {option}"))
        }
        Rejection::OtherSpec(_) => Some("give the same --set options, or save it again".into()),
        _ => Some("save it again with `chaincheck FILE --certificates DIR`".into()),
    };
    Error { message: rejection.to_string(), help }
}

//! Exact, explained and certified proofs about Markov chains.
//!
//! [`check`] gives the verdicts that the command line gives. It takes a spec, a table or a
//! [`Chain`], and the [`Checked`] that it returns has the values, proofs and certificate.
//!
//! ```
//! use chaincheck::{Format, Options, Status, Verdict};
//!
//! let spec = "states up, down
//!     kernel K = [[3/4, 1/4], [1/2, 1/2]]
//!     target pi = stationary(K)
//!     check detailed_balance";
//! let checked = chaincheck::check(spec, &Options::default());
//!
//! assert_eq!(checked.status(), Status::Ok);
//! assert_eq!(checked.claims()[0].verdict, Verdict::Proved);
//! assert_eq!(checked.value("pi").unwrap().numbers(), Some(vec!["2/3".parse()?, "1/3".parse()?]));
//! assert!(checked.render(Format::Latex).contains(r"\frac{2}{3}"));
//! chaincheck::verify(checked.certificate()?, Some(&checked))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Job`] can be watched and cancelled, and [`editor`] has what an editor shows.

// Each module uses only those declared before it; `tests/product/layers.rs` holds that order.

mod limits;

mod number;

mod chain;

mod proof;

mod certificate;

mod solve;

mod derivation;

mod explain;

mod diagnostic;

mod syntax;

mod report;

mod eval;

mod table;

mod diagram;

mod lean;

mod render;

mod simulate;

mod facade;

pub mod editor;

#[cfg(feature = "cli")]
mod lsp;

#[cfg(feature = "cli")]
pub mod cli;

pub use diagnostic::{Fix, Severity, Span};
pub use diagram::Format as DiagramFormat;
pub use facade::*;
pub use limits::Limits;
pub use proof::{Time, Verdict};
pub use render::{Answers, Format, Options as Style, Tally};
pub use report::{Intent, Status};
pub use simulate::{Convergence, Format as PathFormat};
pub use table::{Export as ExportFormat, Format as TableFormat, Options as TableOptions};

// The command line words its own messages with these.
#[cfg(feature = "cli")]
pub(crate) use {derivation::visible, eval::nearest};

#[cfg(test)]
#[path = "../tests/unit/mod.rs"]
mod tests;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

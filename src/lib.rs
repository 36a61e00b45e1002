//! Exact, explained and certified proofs about Markov chains.
//!
//! [`eval::check`] turns the text of a spec into a [`report::Report`], which holds the verdicts,
//! the diagnostics and the log of checked steps. [`explain`] writes the argument for a step,
//! [`render`] sets a whole report in any format, and [`proof::certificate`] saves and replays it.
//!
//! ```
//! use chaincheck::explain::{Detail, Explainer};
//! use chaincheck::proof::{Verdict, certificate};
//! use chaincheck::report::ItemKind;
//! use chaincheck::{eval, limits::Budget, render};
//!
//! let spec = "states 0..2
//!     kernel K { 0 -> 1: 1; 1 -> 2: 1; 2 -> 0: 1 }
//!     refute detailed_balance(K, uniform)";
//! let report = eval::check(spec.into(), &eval::Options::default(), &Budget::default());
//!
//! let ItemKind::Claim(claim) = &report.items[2].kind else { panic!("the third item is the claim") };
//! assert_eq!(claim.decision.verdict, Verdict::Refuted);
//!
//! let mut explainer = Explainer::new(&report.log, Detail::Normal);
//! let argument = explainer.claim(claim.node, &claim.written, &claim.decision);
//! assert!(render::derivation_text(&argument).contains("The flow from 0 to 1 is not the flow back."));
//!
//! let mut json = Vec::new();
//! certificate::write(&report.log, &report.goals(), &mut json)?;
//! let verified = certificate::verify(json, &Budget::default())?;
//! certificate::same_statements(&verified, &report.log, &report.goals())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To prove claims without any text, build a log with [`solve::Prover`].
//!
//! Each module uses only those declared before it; `tests/layers.rs` holds that order.

pub mod limits;

pub mod number;

pub mod chain;

pub mod proof;

pub mod solve;

pub mod derivation;

pub mod explain;

pub mod diagnostic;

pub mod syntax;

pub mod report;

pub mod eval;

pub mod table;

pub mod diagram;

pub mod lean;

pub mod render;

pub mod simulate;

#[cfg(feature = "cli")]
pub mod lsp;

#[cfg(feature = "cli")]
pub mod cli;

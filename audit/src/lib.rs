//! A second checker for chaincheck's certificates, written from `docs/certificates.md`.
//!
//! It works each step out from the literals and witnesses, by the plainest method. Start reading at
//! `log`. Only a step with a random or irrational value reaches `questions` or `irrational`.

mod arithmetic;
mod chain;
mod fault;
mod irrational;
mod kernels;
mod log;
mod long_run;
mod matrix;
mod number;
mod questions;
mod read;
mod steps;
mod value;
mod witness;

pub use {fault::Fault, log::Report, log::audit, log::needs_no_witness};

// The modules share one small vocabulary.
use std::{cmp::Ordering, collections::*, iter::repeat, iter::zip, rc::Rc};
use {arithmetic::*, chain::*, fault::*, matrix::*, number::*, value::*, witness::*};
use {num_bigint::BigInt, read::among, serde_json::Value as Json};
use {steps::Fact, steps::Fact::*, value::Value::*};

//! Exact sample paths: each step applies the update function to a uniform draw from (0, 1].

mod cache;
mod convergence;
mod jumps;
mod laws;
mod model;
mod path;
mod plot;
mod rows;
mod stepper;
mod streams;
mod summary;
mod visits;

pub use convergence::Convergence;
pub use laws::{Named, Refusal, Start};
pub use rows::{Endless, Rows};
pub use stepper::Stepper;

use crate::chain::StateSpace;
use crate::limits::Budget;
use laws::Laws;
use std::io::{self, Write};
use std::sync::Arc;

/// A state: its rank in a finite space, or the integer that it is in a countable one.
pub type Place = i64;

/// What to simulate: a proved kernel and distributions, with no parameters.
#[derive(Clone, Debug)]
pub struct Request {
    /// Empty for a countable chain.
    pub space: Arc<StateSpace>,
    pub kernel: Named,
    pub target: Option<Named>,
    pub start: Start,
    /// The path runs from time `-past` to time `steps`.
    pub steps: u64,
    pub past: u64,
    /// Given exactly if the matrix holds rates. The path then runs from 0 to this time.
    pub time: Option<f64>,
    pub seed: u64,
    pub format: Format,
}

/// How to write a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// The update function's intervals, and visit frequencies beside the target
    Text,
    /// `step,state` for every step, or `time,state` for every jump
    Csv,
    /// The whole path, and the visits to each state
    Json,
    /// A plot of the path, and of the exact distance to the target
    Svg,
}

/// A request whose start is settled, so that only writing can still fail.
#[derive(Debug)]
pub struct Simulation {
    request: Request,
    laws: Laws,
}

impl Simulation {
    pub fn new(request: Request, budget: &Budget) -> Result<Self, Refusal> {
        Ok(Self { laws: Laws::settle(&request, budget)?, request })
    }

    /// Draws the path as it writes, so memory does not grow with its length.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match (self.request.format, self.request.time) {
            (Format::Text, None) => out.write_all(summary::text(self).as_bytes()),
            (Format::Text, Some(end)) => out.write_all(summary::of_jumps(self, end)?.as_bytes()),
            (Format::Csv, None) => streams::csv(self, out),
            (Format::Csv, Some(end)) => streams::csv_of_jumps(self, end, out),
            (Format::Json, None) => streams::json(self, out),
            (Format::Json, Some(end)) => streams::json_of_jumps(self, end, out),
            (Format::Svg, _) => plot::svg(self, out),
        }
    }
}

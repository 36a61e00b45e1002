//! Whether rounding could explain why a table is not in detailed balance. This decides no claim,
//! so it works in floats.

use super::codes::FLOATS;
use super::floats::Precision;
use crate::chain::{Matrix, Value};
use crate::derivation::digits::approximate;
use crate::diagnostic::{Diagnostic, Severity};
use crate::report::Report;
use itertools::Itertools;

/// The search gives up after looking at this many moves.
const MOST_WORK: usize = 20_000_000;

/// The note for a report that refutes detailed balance, if rounding could be the cause.
pub fn excuse(report: &Report, precision: Precision) -> Option<Diagnostic> {
    let (_, node) = report.kernels().next()?;
    let Value::Matrix(kernel) = report.log.fact(node).ok()?.value() else { return None };
    let message = "rounding could explain this counterexample: a chain in detailed balance lies \
        within the last digits of the entries";
    let help = match precision.is_full() {
        true => {
            "a small entry that was computed as `1 - p`, or that fell to 0, has lost its digits"
        }
        false => "save the table with more digits, or write exact fractions",
    };
    could_balance(&kernel, precision)
        .then(|| Diagnostic::new(&FLOATS, Severity::Note, message).help(help))
}

/// Seeks masses under which no flow at its least exceeds the flow back at its most. In logarithms
/// these are bounds on differences, which the Bellman–Ford method meets if anything does.
fn could_balance(kernel: &Matrix, precision: Precision) -> bool {
    let entries = kernel.pool().iter().map(approximate).collect_vec();
    let entry = |from, to| kernel.id(from, to).map_or(0.0, |id| entries[id as usize]);
    let moves = kernel.states().flat_map(|from| kernel.successors(from).map(move |to| (from, to)));
    let bound = |(from, to)| {
        let (forth, back) = (entry(from, to), entry(to, from));
        let (least, most) = (forth - precision.error(forth), back + precision.error(back));
        (least > 0.0).then(|| (from as usize, to as usize, (most / least).ln()))
    };
    let bounds = moves.filter_map(bound).collect_vec();
    let mut masses = vec![0.0; kernel.size()];
    let rounds = kernel.size().min(MOST_WORK / bounds.len().max(1));
    bounds.iter().all(|bound| bound.2.is_finite())
        && (0..=rounds).any(|_| {
            let mut is_settled = true;
            for &(from, to, most) in &bounds {
                if masses[from] > masses[to] + most + 1e-13 {
                    (masses[from], is_settled) = (masses[to] + most, false);
                }
            }
            is_settled
        })
}

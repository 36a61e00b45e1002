//! Whether a system is best solved one communicating class at a time, and in which order.

use super::components;
use crate::limits::{Budget, Exceeded};
use crate::number::Scalar;
use crate::proof::stages::System;

/// `None` if one class is most of the system, or if it has choices, which are solved case by case.
pub fn labels(system: System, budget: &Budget) -> Result<Option<Vec<u32>>, Exceeded> {
    let System { kernel, unknown, source, .. } = system;
    let has_choice = |entry: &Scalar| entry.variables().iter().any(|x| x.as_choice().is_some());
    if kernel.pool().iter().chain(source.pool()).any(has_choice) {
        return Ok(None);
    }
    budget.spend(20 * (kernel.stored() + kernel.size()) as u64)?;
    let labels = components::labels(&kernel.filter(|from, _, _| unknown[from as usize]));
    let mut sizes = vec![0; labels.len()];
    system.reached().into_iter().for_each(|state| sizes[labels[state as usize] as usize] += 1);
    let largest = sizes.into_iter().max().unwrap_or(0);
    Ok((2 * largest <= unknown.iter().filter(|&&unknown| unknown).count()).then_some(labels))
}

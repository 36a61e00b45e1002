//! Finds witnesses. Nothing here is trusted: `proof` checks every answer.

mod assume;
mod bounding;
mod components;
mod cycles;
mod float;
mod gap;
pub mod linear;
pub mod parameters;
pub mod parts;
mod prover;
mod simplest;
mod sizes;
mod stages;
mod telescope;

pub use assume::Refusal;
pub use prover::{Decision, Prover};
pub use simplest::simplest_between;

use crate::chain::{Matrix, Vector};
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::parameters::{Region, SignStep};
use crate::proof::{Fault, Oracle, Question, Witness};
use std::sync::Arc;

/// The oracle that works its answers out.
#[derive(Debug, Default)]
pub struct Solver;

impl Oracle for Solver {
    fn answer(
        &mut self,
        region: &Arc<Region>,
        question: Question<'_>,
        budget: &Budget,
    ) -> Result<Witness, Fault> {
        let symbolic = |kernel: &Matrix| kernel.pool().iter().any(Scalar::is_symbolic);
        Ok(match question {
            Question::Components { kernel } => Witness::Indices(components::labels(kernel)),
            Question::UnbalancedCycle { kernel, target } => {
                Witness::Indices(cycles::unbalanced(kernel, target, budget)?)
            }
            Question::InvariantMeasure { classes } if symbolic(&classes.kernel) => {
                parameters::invariant_measure(region, classes, budget)?
            }
            Question::Potentials { kernel, unknowns, sources }
                if symbolic(kernel) || sources.iter().any(Vector::is_symbolic) =>
            {
                parameters::potentials(region, kernel, unknowns, sources, budget)?
            }
            Question::InvariantMeasure { classes } => {
                Witness::Vectors(vec![linear::invariant_measure(classes, budget)?])
            }
            Question::Potentials { kernel, unknowns, sources } => {
                Witness::Vectors(linear::potentials(kernel, unknowns, sources, budget)?)
            }
            Question::NearPotential { kernel, unknowns, source, bits } => {
                Witness::Estimates(float::potential(kernel, unknowns, source, bits, budget)?.into())
            }
            Question::NearPoisson { kernel, class, f, bits } => {
                Witness::Estimates(float::poisson(kernel, class, f, bits, budget)?.into())
            }
            Question::NearBalance { kernel, class, bits } => {
                Witness::Estimates(float::balance(kernel, class, bits, budget)?.into())
            }
            Question::Stages(system) => match stages::labels(system, budget)? {
                Some(labels) => Witness::Indices(labels),
                None => {
                    let (kernel, sources) = (system.kernel, std::slice::from_ref(system.source));
                    let unknowns = kernel.states().filter(|&x| system.unknown[x as usize]);
                    let unknowns = &unknowns.collect::<Vec<_>>();
                    self.answer(region, Question::Potentials { kernel, unknowns, sources }, budget)?
                }
            },
            Question::Remainder { tail, ratio } => {
                Witness::Formulas(Vec::from_iter(telescope::remainder(tail, ratio, budget)?))
            }
            Question::Antidifference { segment, term } => {
                sizes::offer(sizes::antidifference(segment, term, budget).map(|sum| vec![sum]))?
            }
            Question::ProductFormula { walk } => {
                sizes::offer(sizes::product_formula(walk, budget))?
            }
            Question::Differences { walk, given, source } => {
                sizes::offer(sizes::differences(walk, given, source, budget))?
            }
            Question::Centre { tail, ratio, growth, edge } => {
                Witness::Formulas(telescope::centre(tail, ratio, growth, edge, budget)?)
            }
            Question::Roots { coefficients } => Witness::Formulas(
                parameters::Spectrum::of(coefficients).with_quadratics(budget).exact_roots(),
            ),
            Question::Banding { matrix } => Witness::Indices(gap::banding(matrix)),
            Question::NearEigenvalue { matrix, bits } => {
                Witness::Estimates(gap::near_eigenvalue(matrix, bits, budget)?.into())
            }
            // A second search would get no further.
            Question::Sign { value, is_repeated: true, .. } => {
                let parts = 1 + usize::from(!value.fraction().1.is_constant());
                Witness::Sign(vec![SignStep::Evident; parts])
            }
            Question::Sign { value, signs, .. } => {
                Witness::Sign(parameters::prove_sign(region, value, signs, budget)?)
            }
            Question::Flow { starts, matrix } => {
                Witness::Vectors(parameters::flows(region, starts, matrix, budget)?)
            }
            Question::Powers { starts, matrix } => {
                Witness::Vectors(parameters::closed_forms(region, starts, matrix, budget)?)
            }
        })
    }
}

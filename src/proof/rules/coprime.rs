//! Solutions in lowest terms, whose denominators need no proof of a sign.
//!
//! By Cramer's rule, the least denominator of the solution of x = b + K·x divides det(I − K) times
//! the denominators of K and b. The paths out keep that determinant from 0 at every point.
//! Likewise the minors of I − K on a closed class are invariant and positive at every point, and so
//! are a polynomial multiple of any invariant polynomials that share no factor.
//!
//! Both need the equations to hold as formulas, in variables that obey no law.

use crate::chain::Vector;
use crate::limits::{Budget, Exceeded};
use crate::number::Scalar;
use crate::number::symbolic::{Polynomial, Variable};
use crate::proof::Fault;
use crate::proof::parameters::Region;

pub(super) fn refusal() -> Fault {
    Fault::Witness("the formulas are not shown to be in lowest terms, in free parameters".into())
}

pub(super) fn require_shape(vectors: &[Vector], count: usize, size: usize) -> Result<(), Fault> {
    let fits = vectors.len() == count && vectors.iter().all(|vector| vector.len() == size);
    let reason = || format!("the rule needs vectors over the states, {count} in all");
    fits.then_some(()).ok_or_else(|| Fault::Witness(reason()))
}

/// Whether these hold no variables but parameters that no equation fixes.
pub fn are_free<'a>(region: &Region, values: impl IntoIterator<Item = &'a Scalar>) -> bool {
    let is_free = |x: &Variable| x.is_parameter() && region.solved().iter().all(|own| own.0 != *x);
    values.into_iter().all(|value| value.variables().iter().all(is_free))
}

/// The scale and the weights of a vector.
pub fn parts(vector: &Vector) -> impl Iterator<Item = &Scalar> {
    vector.pool().iter().chain([vector.scale()])
}

/// True only if each factor of a denominator in the vector is one of some entry in lowest terms.
pub fn is_in_lowest_terms(vector: &Vector, budget: &Budget) -> Result<bool, Exceeded> {
    let (above, below) = vector.scale().fraction();
    let mut numerators = Vec::new();
    for (weight, uses) in vector.counted_weights() {
        let (numerator, denominator) = weight.fraction();
        if uses.is_zero() || !are_coprime(&denominator, std::slice::from_ref(&numerator), budget)? {
            return Ok(false);
        }
        numerators.push(numerator);
    }
    Ok(above.is_constant() && !above.is_zero() && are_coprime(&below, &numerators, budget)?)
}

/// True only if these are polynomials that share no factor, and the first is not 0.
pub fn share_no_factor<'a>(
    weights: impl Iterator<Item = &'a Scalar>,
    budget: &Budget,
) -> Result<bool, Exceeded> {
    let (numerators, denominators): (Vec<_>, Vec<_>) = weights.map(Scalar::fraction).unzip();
    Ok(denominators.iter().all(Polynomial::is_constant)
        && are_coprime(&numerators[0], &numerators[1..], budget)?)
}

fn are_coprime(
    first: &Polynomial,
    others: &[Polynomial],
    budget: &Budget,
) -> Result<bool, Exceeded> {
    let bits = first.bits() + others.iter().map(Polynomial::bits).sum::<u64>();
    for x in first.variables() {
        let degrees: u64 = others.iter().map(|other| other.degree(&x) as u64 + 40).sum();
        budget.spend(bits / 8 + degrees.saturating_mul(2 * first.degree(&x) as u64))?;
    }
    Ok(first.is_coprime_to(others))
}

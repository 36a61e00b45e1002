//! Seeded formulas and points.

use crate::limits::Budget;
use crate::number::Scalar;
use crate::number::symbolic::Variable;
use fastrand::Rng;

pub const NAMES: [&str; 4] = ["a", "b", "c", "d"];

pub type Point = Vec<(Variable, Scalar)>;

/// A polynomial with a few terms in the first `variables` names.
pub fn polynomial(rng: &mut Rng, variables: usize, degree: usize) -> Scalar {
    let term = |_| {
        let factors = (0..rng.usize(0..=degree)).map(|_| NAMES[rng.usize(..variables)]);
        let monomial: Scalar = factors.map(Scalar::parameter).product();
        &monomial * &rng.i64(-4..=4).into()
    };
    (0..4).map(term).sum()
}

/// Values from 0 to 1, often at the ends.
pub fn point(rng: &mut Rng) -> Point {
    let value = |name| {
        let parts = rng.i64(1..=7);
        (Variable::parameter(name), Scalar::ratio(rng.i64(0..=parts), parts))
    };
    NAMES.map(value).into()
}

pub fn at(value: &Scalar, point: &Point) -> Option<Scalar> {
    value.substitute(point, &Budget::default()).ok()
}

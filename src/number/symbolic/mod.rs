//! Rational functions of parameters, of choices such as `min(1, u)`, of powers such as `cⁿ`, and of
//! exponentials and square roots.
//!
//! Arithmetic treats every variable as independent, but for the [`laws`] of the last two. So `==`
//! proves two values equal, but `!=` proves nothing.
//! Whoever divides proves the divisor nonzero first; a denominator then stays
//! nonzero through sums and products, as it divides a product of earlier ones.

mod enclose;
mod factorial;
mod flat;
mod gcd;
mod grid;
mod images;
mod irrational;
mod laws;
mod polynomial;
mod sign_set;
mod spelling;
mod substitute;
mod variable;

pub use flat::Layout;
pub use gcd::{MAX_PACKED_BITS, residue};
pub use grid::Grid;
pub use polynomial::{Monomial, Polynomial};
pub use sign_set::SignSet;
pub use substitute::NoValue;
pub use variable::{Choice, ChoiceKind, Definition, Variable};

use super::{IBig, Scalar};
use polynomial::Nest;
use std::collections::BTreeSet;

/// How deep choices and powers may nest inside one another.
pub const MAX_CHOICE_DEPTH: usize = 64;

/// A rational function that is not a fraction, in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbolic {
    numerator: Polynomial,
    /// Its lowest term is positive.
    denominator: Polynomial,
    bits: u64,
    /// Whether no parameter occurs in it.
    is_constant: bool,
    /// Work units for applying the laws of roots and exponentials after an operation.
    pub(super) upkeep: u64,
}

/// The two must have no common factor.
fn lowest_terms(numerator: Polynomial, denominator: Polynomial) -> Scalar {
    if denominator.starts_negative() {
        return lowest_terms(-&numerator, -&denominator);
    }
    match (numerator.as_constant(), denominator.as_constant()) {
        (Some(above), Some(below)) => Scalar::ratio(above.clone(), below.clone()),
        _ if numerator.is_zero() => Scalar::ZERO,
        _ => {
            let mut variables = numerator.variables();
            denominator.collect_variables(&mut variables);
            if variables.last().is_some_and(Variable::has_laws)
                && let Some([above, below]) = laws::applied([&numerator, &denominator], &variables)
            {
                let common = above.gcd(&below);
                return lowest_terms(above.without(&common), below.without(&common));
            }
            let is_constant = variables.iter().all(Variable::is_constant);
            let definitions: u64 = variables.iter().map(Variable::bits).sum();
            let bits = numerator.bits() + denominator.bits() + definitions;
            let upkeep = laws::cost(&variables);
            Symbolic { numerator, denominator, bits, is_constant, upkeep }.into()
        }
    }
}

impl Symbolic {
    pub(super) fn plus(&self, other: &Scalar) -> Scalar {
        let ((a, b), (c, d)) = ((&self.numerator, &self.denominator), other.fraction());
        let shared = b.gcd(&d);
        let b = b.without(&shared);
        let sum = &(a * &d.without(&shared)) + &(&c * &b);
        let common = sum.gcd(&shared);
        lowest_terms(sum.without(&common), &b * &d.without(&common))
    }

    pub(super) fn times(&self, other: &Scalar) -> Scalar {
        let ((a, b), (c, d)) = ((&self.numerator, &self.denominator), other.fraction());
        let (first, second) = (a.gcd(&d), c.gcd(b));
        let numerator = &a.without(&first) * &c.without(&second);
        lowest_terms(numerator, &b.without(&second) * &d.without(&first))
    }

    pub(super) fn reciprocal(&self) -> Scalar {
        lowest_terms(self.denominator.clone(), self.numerator.clone())
    }

    pub(super) fn constant_below(&self) -> Option<&IBig> {
        self.denominator.as_constant()
    }

    pub(super) fn bits(&self) -> u64 {
        self.bits
    }
}

impl Scalar {
    /// Numerator and denominator, in lowest terms.
    pub fn fraction(&self) -> (Polynomial, Polynomial) {
        match self.as_symbolic() {
            Some(symbolic) => (symbolic.numerator.clone(), symbolic.denominator.clone()),
            None => {
                let (above, below) = self.to_ratio().expect("it is not symbolic").into_raw();
                (above.into(), below.into())
            }
        }
    }

    /// The variable, if this is nothing more.
    pub fn as_variable(&self) -> Option<&Variable> {
        self.as_symbolic().filter(|value| value.denominator.is_one())?.numerator.as_variable()
    }

    /// The variables, without those inside a choice or a power.
    pub fn variables(&self) -> BTreeSet<Variable> {
        let mut found = BTreeSet::new();
        if let Some(symbolic) = self.as_symbolic() {
            symbolic.numerator.collect_variables(&mut found);
            symbolic.denominator.collect_variables(&mut found);
        }
        found
    }

    /// Every parameter that this depends on, inside choices and powers too.
    pub fn parameters(&self) -> BTreeSet<Variable> {
        self.variables().iter().flat_map(Variable::parameters).cloned().collect()
    }
}

impl Polynomial {
    /// The caller bounds the exponents first.
    pub fn from_terms(terms: &[(Monomial, IBig)]) -> Self {
        match terms {
            [] => Self::ZERO,
            [(monomial, number)] => monomial.iter().fold(number.clone().into(), |term, (x, k)| {
                let mut coefficients = vec![Self::ZERO; *k];
                coefficients.push(Self::ONE);
                &term * &Self::nested(x, coefficients)
            }),
            _ => {
                let (left, right) = terms.split_at(terms.len() / 2);
                &Self::from_terms(left) + &Self::from_terms(right)
            }
        }
    }

    /// The variable, if this is nothing more.
    pub fn as_variable(&self) -> Option<&Variable> {
        match &self.0 {
            Nest::In(variable, parts) if parts[..] == [Self::ZERO, Self::ONE] => Some(variable),
            _ => None,
        }
    }
}

impl From<Polynomial> for Scalar {
    fn from(polynomial: Polynomial) -> Self {
        lowest_terms(polynomial, Polynomial::ONE)
    }
}

impl From<Variable> for Scalar {
    fn from(variable: Variable) -> Self {
        Polynomial::from(variable).into()
    }
}

//! Formulas a + b·√d. Unlike in a scalar, d may hold parameters, and the root may stand for i·√d.

use crate::explain::prelude::*;

/// `rational + multiple·√radicand`. The radicand is positive.
#[derive(Clone)]
pub struct Surd {
    pub rational: Scalar,
    pub multiple: Scalar,
    pub radicand: Scalar,
}

impl From<Scalar> for Surd {
    fn from(rational: Scalar) -> Self {
        Self { rational, multiple: Scalar::ZERO, radicand: Scalar::ONE }
    }
}

impl Surd {
    /// The root of a positive value, with squares taken out of a fraction.
    pub fn root(square: &Scalar) -> Self {
        let parts = square.sqrt().and_then(|root| {
            let unit = Scalar::from(root.fraction().0.primitive());
            Some((root.over(&unit)?, unit.pow(2)))
        });
        let (multiple, radicand) = parts.unwrap_or_else(|| (Scalar::ONE, square.clone()));
        Self { rational: Scalar::ZERO, multiple, radicand }
    }

    /// Another number under the same root.
    pub fn with(&self, rational: Scalar, multiple: Scalar) -> Self {
        Self { rational, multiple, radicand: self.radicand.clone() }
    }

    pub fn conjugate(&self) -> Self {
        self.with(self.rational.clone(), -&self.multiple)
    }

    /// The product with a number under the same root, where that root squares to `square`: the
    /// radicand, or minus it if both stand for complex numbers.
    pub fn times(&self, other: &Self, square: &Scalar) -> Self {
        self.with(
            &(&self.rational * &other.rational) + &(&(&self.multiple * &other.multiple) * square),
            &(&self.rational * &other.multiple) + &(&self.multiple * &other.rational),
        )
    }

    pub fn is_zero(&self) -> bool {
        self.rational.is_zero() && self.multiple.is_zero()
    }

    fn as_scalar(&self) -> Option<Scalar> {
        let root = if self.multiple.is_zero() { Scalar::ZERO } else { self.radicand.sqrt()? };
        Some(&self.rational + &(&self.multiple * &root))
    }

    /// `(1 + √5)/4`
    pub fn term(&self) -> Term {
        let in_parts = || {
            let root = signed_multiple(&self.multiple, Term::from(&self.radicand).sqrt());
            Term::sum(
                (!self.rational.is_zero())
                    .then(|| (&self.rational).into())
                    .into_iter()
                    .chain([root]),
            )
        };
        self.as_scalar().map_or_else(in_parts, Term::from)
    }

    /// This times a term, with any sign in front.
    pub fn multiple_of(&self, term: Term) -> Term {
        match self.term() {
            own if term == 1.into() => own,
            _ if let Some(value) = self.as_scalar() => signed_multiple(&value, term),
            Term::Negative(size) => size.times(term).negative(),
            own => own.times(term),
        }
    }
}

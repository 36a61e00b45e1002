//! Exact numbers a + b·√d.

use crate::explain::prelude::*;
use crate::number::IBig;

/// Squares of numbers up to this are taken out from under a root.
const LARGEST_FACTOR: i64 = 1000;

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
    /// The root of a number that is not negative, with squares taken out.
    pub fn root(square: &Scalar) -> Self {
        let Some((above, below)) = square.to_ratio().map(|ratio| ratio.into_raw()) else {
            return Self {
                rational: Scalar::ZERO,
                multiple: Scalar::ONE,
                radicand: square.clone(),
            };
        };
        let (mut inside, mut outside) = (above * &below, IBig::ONE);
        for factor in 2..=LARGEST_FACTOR {
            while inside > IBig::ONE && &inside % (factor * factor) == 0 {
                inside /= factor * factor;
                outside *= factor;
            }
        }
        let multiple = Scalar::ratio(outside, below);
        match inside <= IBig::ONE {
            true => (&multiple * &inside.into()).into(),
            false => Self { rational: Scalar::ZERO, multiple, radicand: inside.into() },
        }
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

    fn as_rational(&self) -> Option<Scalar> {
        (self.multiple.is_zero() || self.radicand.is_one()).then(|| &self.rational + &self.multiple)
    }

    /// `(1 + √5)/4`
    pub fn term(&self) -> Term {
        if let Some(value) = self.as_rational() {
            return value.into();
        }
        let below = |x: &Scalar| x.to_ratio().map_or(Scalar::ONE, |x| x.denom().clone().into());
        let first = below(&self.rational);
        let common = &first * &below(&(&self.multiple * &first));
        let (rational, multiple) = (&self.rational * &common, &self.multiple * &common);
        let is_negative = Term::factored(&multiple).is_signed();
        let size = if is_negative { -&multiple } else { multiple };
        let root = Term::Juxtaposed(vec![Term::word("√"), Term::from(&self.radicand).atom()]);
        let root = match size.as_i64() {
            Some(2..) => Term::Juxtaposed(vec![size.into(), root]),
            _ => scaled(&size, root),
        };
        let signed = |term: Term| if is_negative { term.negative() } else { term };
        let share = |term: Term| if common.is_one() { term } else { term.over((&common).into()) };
        match rational.is_zero() {
            true => signed(share(root)),
            false => share(Term::from(rational).plus(signed(root))),
        }
    }

    /// This times a term, with any sign in front.
    pub fn multiple_of(&self, term: Term) -> Term {
        match self.term() {
            own if term == 1.into() => own,
            _ if let Some(value) = self.as_rational() => signed_multiple(&value, term),
            Term::Negative(size) => size.times(term).negative(),
            own => own.times(term),
        }
    }
}

/// `coefficient · term` with its sign in front, so that a sum subtracts it.
pub fn signed_multiple(coefficient: &Scalar, term: Term) -> Term {
    match Term::factored(coefficient).is_signed() {
        true => scaled(&-coefficient, term).negative(),
        false => scaled(coefficient, term),
    }
}

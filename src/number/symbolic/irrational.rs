//! Exponentials and square roots as scalars.

use super::{Definition, Monomial, Polynomial, Variable};
use crate::number::{IBig, Scalar};
use dashu_int::ops::SquareRoot;

/// No radicand is divisible by the square of a number up to this.
pub(super) const LARGEST_TRIAL: u32 = 1000;

impl Scalar {
    /// e to this power.
    pub fn exp(&self) -> Self {
        let (above, below) = self.fraction();
        let factor = |term: (Monomial, IBig)| {
            let part = Self::from(Polynomial::from_terms(&[term])).over(&below.clone().into());
            let (above, below) = part.expect("a denominator is not 0").fraction();
            let rate = Self::ratio(above.content(), below.content());
            let direction = super::lowest_terms(above.primitive().upright(), below.primitive());
            let decay = Self::from(Variable::new(Definition::Exponential { rate, direction }));
            if above.starts_negative() { decay } else { decay.reciprocal().expect("it is not 0") }
        };
        above.terms().into_iter().map(factor).product()
    }

    /// The square root of a fraction that is not negative. The caller pays [`Scalar::root_cost`].
    pub fn sqrt(&self) -> Option<Self> {
        let (above, below) = self.as_parts().filter(|(above, _)| **above >= IBig::ZERO)?;
        let (mut inside, mut outside) = (&*above * &*below, IBig::ONE);
        for factor in 2..=LARGEST_TRIAL {
            while inside > IBig::ONE && &inside % (factor * factor) == 0 {
                inside /= factor * factor;
                outside *= factor;
            }
        }
        let root = match whole_root(&inside) {
            Some(root) => Self::from(root),
            None => Variable::new(Definition::Root(inside)).into(),
        };
        Some(&root * &Self::ratio(outside, below.into_owned()))
    }

    pub fn root_cost(&self) -> u64 {
        self.cost().saturating_mul(100)
    }

    /// Whether this is one real number, rational or not: no parameter occurs in it.
    pub fn is_constant(&self) -> bool {
        self.variables().iter().all(Variable::is_constant)
    }

    /// Whether this is a closed form with no parameter in it, and not a fraction.
    pub fn is_irrational(&self) -> bool {
        self.as_symbolic().is_some_and(|value| value.is_constant)
    }

    /// The derivative in a parameter; `None` if that occurs inside a choice or a power.
    pub fn derivative(&self, x: &Variable) -> Option<Self> {
        let slope = |f: &Polynomial| -> Option<Self> {
            let varying = f.variables().into_iter().filter(|y| y.parameters().any(|y| y == x));
            let term = |y: Variable| {
                let inner = match y.exponent() {
                    Some(exponent) => &exponent.derivative(x)? * &y.clone().into(),
                    None => (y == *x).then_some(Self::ONE)?,
                };
                Some(&Self::from(f.derivative(&y)) * &inner)
            };
            varying.map(term).sum()
        };
        let (above, below) = self.fraction();
        (&slope(&above)? - &(self * &slope(&below)?)).over(&below.into())
    }
}

/// The square root of an integer that is not negative, if that is an integer.
pub(super) fn whole_root(square: &IBig) -> Option<IBig> {
    Some(IBig::from(square.sqrt())).filter(|root| root * root == *square)
}

impl Variable {
    /// The x of a variable that is eˣ.
    pub fn exponent(&self) -> Option<Scalar> {
        match self.definition() {
            Definition::Exponential { rate, direction } => Some(&-rate * direction),
            _ => None,
        }
    }

    /// Whether this is an exponential or a root. These are positive, and obey laws of their own.
    pub fn has_laws(&self) -> bool {
        matches!(self.definition(), Definition::Exponential { .. } | Definition::Root(_))
    }

    pub fn is_constant(&self) -> bool {
        self.parameters().next().is_none()
    }
}

impl Polynomial {
    /// For c·(eᴬ − eᴮ) with a positive number c, the A − B, which has the same sign.
    pub fn exponent_gap(&self) -> Option<Scalar> {
        self.first_variable().filter(|first| first.has_laws())?;
        let [(first, c), (second, d)] = &self.terms()[..] else { return None };
        let exponent = |monomial: &Monomial| -> Option<Scalar> {
            monomial.iter().map(|(x, k)| Some(&x.exponent()? * &(*k as i64).into())).sum()
        };
        let gap = (*c == -d).then(|| Some(&exponent(first)? - &exponent(second)?))??;
        Some(if *c < IBig::ZERO { -&gap } else { gap })
    }
}

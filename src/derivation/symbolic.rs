//! Rational functions of parameters, as a person would write them.

use super::Term;
use crate::number::symbolic::Formula;
use crate::number::{Scalar, Signs, Symbolic};

/// The formula alone; the caller attaches its value.
pub(super) fn term(symbolic: &Symbolic) -> Term {
    Term::from(&Formula::of(&symbolic.clone().into()))
}

impl Term {
    /// `value` against 0, arranged as `p = 1/2` or `u < v`.
    pub fn condition(value: &Scalar, signs: Signs) -> Self {
        let (sides, signs) = Formula::comparison(value, signs);
        comparison(&sides, signs)
    }
}

fn comparison([left, right]: &[Formula; 2], signs: Signs) -> Term {
    Term::from(left).related(signs.into(), right.into())
}

impl From<&Formula> for Term {
    fn from(formula: &Formula) -> Self {
        match formula {
            Formula::Number(number) => Self::Number(number.clone()),
            Formula::Name(name) => Self::symbol(name),
            Formula::Sum(terms) => Self::sum(terms.iter().map(Self::from)),
            Formula::Negative(inner) => match &**inner {
                Formula::Number(number) => Self::Number(-number),
                inner => Self::from(inner).negative(),
            },
            Formula::Product(factors) => match Self::product(factors.iter().map(Self::from)) {
                Self::Product(terms) if factors.iter().enumerate().all(reads_side_by_side) => {
                    Self::Juxtaposed(terms)
                }
                product => product,
            },
            Formula::Fraction(above, below) => Self::from(&**above).over((&**below).into()),
            Formula::Power(base, exponent) => Self::from(&**base).power((&**exponent).into()),
            Formula::Call(name, arguments) => {
                Self::word(*name).call(arguments.iter().map(Self::from))
            }
            Formula::If(sides, signs, branches) => {
                let first = ((&branches[0]).into(), comparison(sides, *signs));
                let rest = match Self::from(&branches[1]) {
                    Self::Cases(cases) => cases,
                    otherwise => vec![(otherwise, Self::word("otherwise"))],
                };
                Self::Cases([first].into_iter().chain(rest).collect())
            }
        }
    }
}

/// `2p(1 − p)` needs no dots, but `2·rate·w` and `3·2ⁿ` do.
fn reads_side_by_side((place, factor): (usize, &Formula)) -> bool {
    match factor {
        Formula::Name(name) => name.chars().count() == 1,
        Formula::Number(_) => place == 0,
        Formula::Negative(inner) => reads_side_by_side((place, inner)),
        Formula::Power(base, _) => reads_side_by_side((place, base)),
        Formula::Call(..) | Formula::If(..) => false,
        _ => true,
    }
}

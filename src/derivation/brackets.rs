//! Where a term needs brackets, for its constructors and for every format that prints it.

use super::{Relation, Term};
use std::cmp::Ordering::Less;
use std::slice::from_ref;

/// What stands before an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    Start,
    /// A minus sign at the start.
    Negate,
    Plus,
    Minus,
    Dot,
    /// Nothing, between two factors.
    Beside,
    Space,
    Relation(Relation),
}

impl Term {
    /// The operands of a sum, negative, product, relation or spaced term, each with what stands
    /// before it and whether it needs brackets. Any other term has none.
    pub fn operands(&self) -> impl Iterator<Item = (Joint, &Self, bool)> {
        let (joint, terms, sides): (_, &[_], &[_]) = match self {
            Self::Sum(terms) => (Joint::Plus, terms, &[]),
            Self::Negative(_) => (Joint::Plus, from_ref(self), &[]),
            Self::Product(factors) => (Joint::Dot, factors, &[]),
            Self::Juxtaposed(factors) => (Joint::Beside, factors, &[]),
            Self::Spaced(terms) => (Joint::Space, terms, &[]),
            Self::Related(first, sides) => (Joint::Start, from_ref(&**first), sides),
            _ => (Joint::Start, &[], &[]),
        };
        let terms = terms.iter().enumerate().map(move |(place, term)| {
            let own = if place == 0 { Joint::Start } else { joint };
            match (joint, term) {
                (Joint::Plus, Self::Negative(size)) => {
                    let sign = if place == 0 { Joint::Negate } else { Joint::Minus };
                    (sign, &**size, !size.can_follow_sign())
                }
                (Joint::Plus, _) => (own, term, place > 0 && term.is_signed()),
                (Joint::Dot | Joint::Beside, _) => (own, term, !term.can_be_factor(place)),
                _ => (own, term, false),
            }
        });
        terms.chain(sides.iter().map(|(relation, side)| (Joint::Relation(*relation), side, false)))
    }

    pub fn can_follow_sign(&self) -> bool {
        !self.is_loose() && !self.is_signed()
    }

    pub(super) fn can_be_factor(&self, place: usize) -> bool {
        if place == 0 { !self.is_loose() } else { self.can_follow_sign() }
    }

    /// Whether this needs no brackets after a slash, or before the arguments of a call.
    pub(super) fn is_tight(&self) -> bool {
        self.is_atom() || matches!(self.shown(), Self::Power(..) | Self::Star(_))
    }

    /// Whether this can be raised to a power without brackets.
    pub fn is_atom(&self) -> bool {
        match self.shown() {
            Self::Number(number) => !self.is_signed() && number.to_integer().is_some(),
            Self::Decimal(figures) => !figures.contains(['-', 'e']),
            // 𝔼[T], min{…} and k!
            Self::Juxtaposed(parts) => match &parts[..] {
                [_, Self::Square(_) | Self::Set(_)] => true,
                [_, mark] => mark.is_word("!"),
                _ => false,
            },
            Self::Sum(_) | Self::Negative(_) | Self::Product(_) | Self::Commas(_) => false,
            Self::Fraction(..) | Self::Power(..) | Self::Star(_) => false,
            Self::BigOperator { .. } | Self::Related(..) | Self::Spaced(_) => false,
            _ => true,
        }
    }

    /// Whether this needs brackets to be a factor.
    pub fn is_loose(&self) -> bool {
        matches!(self.shown(), Self::Sum(_) | Self::Related(..) | Self::Spaced(_) | Self::Commas(_))
    }

    /// Whether this is printed with a minus sign first.
    pub fn is_signed(&self) -> bool {
        match self.shown() {
            Self::Number(number) => number.sign() == Some(Less),
            Self::Decimal(figures) => figures.starts_with('-'),
            Self::Negative(_) => true,
            Self::Product(parts) | Self::Juxtaposed(parts) | Self::Sum(parts) => {
                parts.first().is_some_and(Self::is_signed)
            }
            Self::Fraction(numerator, _) => !numerator.is_loose() && numerator.is_signed(),
            _ => false,
        }
    }
}

//! Rational functions as a person would write them: factored, with the simplest terms first.

use super::{ChoiceKind, Definition, Monomial, Polynomial, Variable};
use crate::number::{IBig, Scalar, Signs};
use dashu_int::ops::Abs;
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

/// A written form. `Display` gives it as a spec would.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// Never negative.
    Number(Scalar),
    Name(String),
    Sum(Vec<Formula>),
    Negative(Box<Formula>),
    Product(Vec<Formula>),
    Fraction(Box<Formula>, Box<Formula>),
    Power(Box<Formula>, Box<Formula>),
    /// `min` or `max`
    Call(&'static str, Vec<Formula>),
    /// The two sides of a comparison, and the values where it holds and where it does not.
    If(Box<[Formula; 2]>, Signs, Box<[Formula; 2]>),
}

impl Formula {
    pub fn of(value: &Scalar) -> Self {
        let (above, below) = value.fraction();
        if let Some(sign) = value.sign() {
            return Self::Number(if sign.is_lt() { -value } else { value.clone() })
                .negated_if(sign.is_lt());
        }
        let (mut top, bottom) = (above.factors(), below.factors());
        let mut negative = top.constant < IBig::ZERO;
        let mut bottom_powers = bottom.powers;
        // `p − 1` reads better than `−(1 − p)`, and `a − b` than `−(b − a)`.
        let mixed = |(factor, exponent): &&mut (Polynomial, usize)| {
            let terms = factor.terms();
            let short =
                terms.len() == 2 || terms.iter().all(|term| matches!(term.0[..], [] | [(_, 1)]));
            exponent % 2 == 1 && short && terms.iter().any(|term| term.1 < IBig::ZERO)
        };
        // A denominator such as `4 − p` is left as it is, as it is usually positive.
        let has_no_constant = |power: &&mut (Polynomial, usize)| {
            power.0.terms().iter().all(|term| !term.0.is_empty())
        };
        let candidates =
            top.powers.iter_mut().rev().chain(bottom_powers.iter_mut().filter(has_no_constant));
        if let Some((factor, _)) = candidates.filter(|_| negative).find(mixed) {
            (*factor, negative) = (-&*factor, false);
        }
        let numerator = product(top.constant.abs(), &top.powers);
        if below.is_one() {
            return numerator.negated_if(negative);
        }
        let denominator = product(bottom.constant, &bottom_powers);
        Self::Fraction(numerator.into(), denominator.into()).negated_if(negative)
    }

    /// A polynomial multiplied out, with the terms of each power or choice collected.
    pub fn expanded(polynomial: &Polynomial) -> Self {
        let mut groups = BTreeMap::<Monomial, Vec<(Monomial, IBig)>>::new();
        for (monomial, number) in polynomial.terms() {
            let (plain, other) = monomial.into_iter().partition(|(x, _)| x.is_parameter());
            groups.entry(other).or_default().push((plain, number));
        }
        let mut terms = Vec::new();
        for (other, mut group) in groups {
            group.sort_by_key(|(monomial, _)| {
                let order: Vec<_> =
                    monomial.iter().map(|(x, k)| (x.clone(), Reverse(*k))).collect();
                (monomial.iter().map(|(_, k)| k).sum::<usize>(), order)
            });
            if other.is_empty() {
                terms.extend(group.iter().map(|(monomial, number)| term(number, monomial)));
            } else {
                let coefficient = Self::of(&Polynomial::from_terms(&group).into());
                terms.push(coefficient.times(other.iter().map(|(x, k)| power_of(x, *k))));
            }
        }
        if let Some(first) = terms.iter().position(|term| !matches!(term, Self::Negative(_))) {
            // `a + b − 1`, but `a − b + c`.
            let constant =
                matches!(&terms[0], Self::Negative(inner) if matches!(**inner, Self::Number(_)));
            terms[..=first].rotate_right(1);
            if constant {
                terms[1..].rotate_left(1);
            }
        }
        match terms.len() {
            0 | 1 => terms.pop().unwrap_or(Self::Number(Scalar::ZERO)),
            _ => Self::Sum(terms),
        }
    }

    /// `value` against 0, as two sides with no minus signs: `p = 1/2`, `a + b > 0`, `u < v`.
    pub fn comparison(value: &Scalar, signs: Signs) -> ([Self; 2], Signs) {
        let (above, below) = value.fraction();
        if !below.is_constant() || above.is_constant() {
            return ([Self::of(value), Self::Number(Scalar::ZERO)], signs);
        }
        let above = above.primitive();
        let terms = above.terms();
        if let [(monomial, multiple)] = &terms.iter().filter(|t| !t.0.is_empty()).collect_vec()[..]
        {
            let constant = terms.iter().find(|t| t.0.is_empty()).map_or(IBig::ZERO, |t| -&t.1);
            let bound = Self::of(&Scalar::ratio(constant, multiple.clone()));
            let signs = if *multiple < IBig::ZERO { signs.mirrored() } else { signs };
            return ([term(&IBig::ONE, monomial), bound], signs);
        }
        let positive = terms.into_iter().filter(|term| term.1 > IBig::ZERO).collect_vec();
        let left = Polynomial::from_terms(&positive);
        let right = &left - &above;
        let rank = |side: &Polynomial| (side.is_constant(), side.first_variable().cloned());
        if rank(&left) <= rank(&right) {
            ([Self::expanded(&left), Self::expanded(&right)], signs)
        } else {
            ([Self::expanded(&right), Self::expanded(&left)], signs.mirrored())
        }
    }

    /// Whether this needs brackets as a factor, or after a minus sign.
    pub fn is_loose(&self) -> bool {
        matches!(self, Self::Sum(_) | Self::Negative(_) | Self::If(..))
    }

    /// Whether this needs no brackets as a base or an exponent.
    pub fn is_atom(&self) -> bool {
        match self {
            Self::Number(number) => number.to_integer().is_some(),
            _ => matches!(self, Self::Name(_) | Self::Call(..)),
        }
    }

    fn negated_if(self, negative: bool) -> Self {
        if negative { Self::Negative(self.into()) } else { self }
    }

    fn times(self, more: impl Iterator<Item = Self>) -> Self {
        let mut factors = match self {
            Self::Negative(inner) => return inner.times(more).negated_if(true),
            Self::Product(factors) => factors,
            Self::Number(number) if number.is_one() => Vec::new(),
            other => vec![other],
        };
        factors.extend(more);
        match factors.len() {
            0 | 1 => factors.pop().unwrap_or(Self::Number(Scalar::ONE)),
            _ => Self::Product(factors),
        }
    }

    fn raised(self, exponent: usize) -> Self {
        match exponent {
            1 => self,
            _ => Self::Power(self.into(), Self::Number((exponent as i64).into()).into()),
        }
    }
}

fn product(constant: IBig, powers: &[(Polynomial, usize)]) -> Formula {
    let factor = |(factor, k): &(Polynomial, usize)| match factor.as_variable() {
        Some(variable) => power_of(variable, *k),
        None => Formula::expanded(factor).raised(*k),
    };
    Formula::Number(constant.into()).times(powers.iter().map(factor))
}

fn term(number: &IBig, monomial: &Monomial) -> Formula {
    Formula::of(&number.clone().into()).times(monomial.iter().map(|(x, k)| power_of(x, *k)))
}

fn power_of(variable: &Variable, k: usize) -> Formula {
    match variable.definition() {
        Definition::Parameter(name) => Formula::Name(name.to_string()).raised(k),
        Definition::Power { base, exponent } => {
            let exponent = term(&k.into(), &vec![(exponent.clone(), 1)]);
            Formula::Power(Formula::of(base).into(), exponent.into())
        }
        Definition::Choice(choice) => {
            let branches = [Formula::of(&choice.then), Formula::of(&choice.otherwise)];
            match choice.kind {
                ChoiceKind::Min => Formula::Call("min", branches.into()),
                ChoiceKind::Max => Formula::Call("max", branches.into()),
                ChoiceKind::If => {
                    let (sides, signs) = Formula::comparison(&choice.test, choice.signs);
                    Formula::If(sides.into(), signs, branches.into())
                }
            }
            .raised(k)
        }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wrap =
            |part: &Self, needed| if needed { format!("({part})") } else { part.to_string() };
        let factor = |part: &Self| wrap(part, part.is_loose());
        let atom = |part: &Self| wrap(part, !part.is_atom());
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => f.write_str(name),
            Self::Sum(terms) => terms.iter().enumerate().try_for_each(|(place, term)| match term {
                Self::Negative(inner) if place > 0 => write!(f, " - {}", factor(inner)),
                Self::Negative(_) => term.fmt(f),
                _ => write!(f, "{}{}", if place > 0 { " + " } else { "" }, factor(term)),
            }),
            Self::Negative(inner) => write!(f, "-{}", factor(inner)),
            Self::Product(factors) => f.write_str(&factors.iter().map(factor).join("*")),
            Self::Fraction(above, below) => {
                let tight = below.is_atom() || matches!(**below, Self::Power(..));
                write!(f, "{}/{}", factor(above), wrap(below, !tight))
            }
            Self::Power(base, exponent) => write!(f, "{}^{}", atom(base), atom(exponent)),
            Self::Call(name, arguments) => write!(f, "{name}({})", arguments.iter().join(", ")),
            Self::If(sides, signs, branches) => {
                let side = |part: &Self| wrap(part, matches!(part, Self::If(..)));
                let ([left, right], [then, otherwise]) = (&**sides, &**branches);
                let (left, right, then) = (side(left), side(right), side(then));
                write!(f, "if {left} {} {right} then {then} else {otherwise}", signs.symbol())
            }
        }
    }
}

//! Constructors of terms. They add the brackets that precedence needs.

use super::{Relation, Term};
use crate::number::Scalar;
use std::cmp::Ordering::Less;

impl Term {
    pub fn symbol(name: impl Into<String>) -> Self {
        Self::Symbol(name.into())
    }

    pub fn word(word: impl Into<String>) -> Self {
        Self::Word(word.into())
    }

    /// This term, standing for a value that an [`super::Equation`] can use.
    pub fn known(self, value: Scalar) -> Self {
        Self::Known(Box::new(self), value)
    }

    /// `self(arguments)`, as in `K(i, j)` or `(K·Q)(i, j)`.
    pub fn call(self, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(Box::new(self.grouped_unless(Self::is_tight)), arguments.into_iter().collect())
    }

    /// The sum of no terms is 0, and that of one is the term itself.
    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = Vec::new();
        for term in terms {
            match term {
                Self::Sum(inner) if parts.is_empty() => parts = inner,
                Self::Number(number) if !parts.is_empty() && number.sign() == Some(Less) => {
                    parts.push(Self::Number(-&number).negative());
                }
                Self::Negative(_) => parts.push(term),
                _ if parts.is_empty() => parts.push(term),
                _ => parts.push(term.grouped_unless(Self::can_follow_sign)),
            }
        }
        // A first term such as `k mod 2` needs brackets only if others follow.
        if let [first, _, ..] = parts.as_mut_slice()
            && first.is_loose()
        {
            *first = first.clone().group();
        }
        Self::gather(parts, Scalar::ZERO, Self::Sum)
    }

    /// The product of no factors is 1, and that of one is the factor itself.
    pub fn product(factors: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<_> = factors.into_iter().collect();
        if parts.len() > 1 {
            let bracket =
                |(place, factor): (_, Self)| factor.grouped_unless(|x| x.can_be_factor(place));
            parts = parts.into_iter().enumerate().map(bracket).collect();
        }
        Self::gather(parts, Scalar::ONE, Self::Product)
    }

    fn gather(mut parts: Vec<Self>, empty: Scalar, many: fn(Vec<Self>) -> Self) -> Self {
        if parts.len() > 1 { many(parts) } else { parts.pop().unwrap_or(Self::Number(empty)) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self::sum([self, other])
    }

    pub fn minus(self, other: Self) -> Self {
        Self::sum([self, other.negative()])
    }

    pub fn times(self, other: Self) -> Self {
        Self::product([self, other])
    }

    pub fn over(self, denominator: Self) -> Self {
        Self::Fraction(Box::new(self), Box::new(denominator))
    }

    pub fn negative(self) -> Self {
        Self::Negative(Box::new(self.grouped_unless(Self::can_follow_sign)))
    }

    pub fn power(self, exponent: Self) -> Self {
        Self::Power(Box::new(self.atom()), Box::new(exponent))
    }

    /// A whole power, with no exponent of 1.
    pub fn raised(self, exponent: usize) -> Self {
        if exponent == 1 { self } else { self.power((exponent as i64).into()) }
    }

    pub fn subscript(self, index: Self) -> Self {
        // Two indices in a row would read as one.
        let base =
            self.grouped_unless(|x| x.is_atom() && !matches!(x.shown(), Self::Subscript(..)));
        Self::Subscript(Box::new(base), Box::new(index))
    }

    pub fn star(self) -> Self {
        Self::Star(Box::new(self.atom()))
    }

    pub fn abs(self) -> Self {
        Self::Abs(Box::new(self))
    }

    pub fn exp(self) -> Self {
        if self == 1.into() { Self::word("e") } else { Self::word("e").power(self) }
    }

    pub fn sqrt(self) -> Self {
        Self::Juxtaposed(vec![Self::word("√"), self.atom()])
    }

    /// The x of √x.
    pub fn radicand(&self) -> Option<&Self> {
        match self {
            Self::Juxtaposed(parts) if parts.len() == 2 && parts[0].is_word("√") => parts.last(),
            _ => None,
        }
    }

    pub fn group(self) -> Self {
        Self::Group(Box::new(self))
    }

    /// This term, in brackets unless it is an atom.
    pub fn atom(self) -> Self {
        self.grouped_unless(Self::is_atom)
    }

    fn grouped_unless(self, is_clear: impl Fn(&Self) -> bool) -> Self {
        if is_clear(&self) { self } else { self.group() }
    }

    /// Σ over `under` of `body`.
    pub fn sum_over(under: Self, body: Self) -> Self {
        let body = body.grouped_unless(|body| !body.is_loose());
        Self::BigOperator { product: false, under: Box::new(under), body: Box::new(body) }
    }

    /// `self relation other`, unchecked: for definitions and formulas in letters. It extends a chain.
    pub fn related(self, relation: Relation, other: Self) -> Self {
        match self {
            Self::Related(first, mut rest) => {
                rest.push((relation, other));
                Self::Related(first, rest)
            }
            _ => Self::Related(Box::new(self), vec![(relation, other)]),
        }
    }

    /// [`Term::related`] by `=`.
    pub fn equals(self, other: Self) -> Self {
        self.related(Relation::Equal, other)
    }

    /// Whether this is the condition of the last of some [`Term::Cases`].
    pub fn is_otherwise(&self) -> bool {
        matches!(self, Self::Word(word) if word == "otherwise")
    }

    /// The term that is printed, without the values attached to it.
    pub fn shown(&self) -> &Self {
        match self {
            Self::Known(term, _) => term.shown(),
            _ => self,
        }
    }
}

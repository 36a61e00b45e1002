//! Chains of relations that are confirmed when they are built.

use super::{Relation, Term};
use crate::limits::Budget;
use crate::number::Scalar;
use std::fmt;

/// A chain `a = b ≤ c`, every link of which has been evaluated and found true.
#[derive(Clone, Debug, PartialEq)]
pub struct Equation {
    first: Term,
    rest: Vec<(Relation, Term)>,
}

/// A link that is false, or that has a side without a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} could not be confirmed")]
pub struct Unconfirmed(String);

impl Equation {
    /// Confirms each link. Formulas in parameters are equal, or not, as formulas; they have no
    /// order. `≈` must lead to the [`Term::decimal`] of the value, and the chain goes on exactly.
    pub fn new(first: Term, rest: Vec<(Relation, Term)>) -> Result<Self, Unconfirmed> {
        let (mut left, mut value) = (&first, first.value());
        for (relation, right) in &rest {
            let holds = if *relation == Relation::Approximately {
                value.as_ref().and_then(Term::decimal).as_ref() == Some(right)
            } else {
                let before = std::mem::replace(&mut value, right.value());
                before.zip(value.as_ref()).is_some_and(|(a, b)| relation.holds(&a, b))
            };
            if !holds {
                return Err(Unconfirmed(format!("{left} {relation} {right}")));
            }
            left = right;
        }
        Ok(Self { first, rest })
    }

    /// `a = b = c`, leaving out any side that reads the same as the one before it.
    pub fn equal(sides: impl IntoIterator<Item = Term>) -> Result<Self, Unconfirmed> {
        let mut sides = sides.into_iter();
        let first = sides.next().ok_or_else(|| Unconfirmed("an empty equation".into()))?;
        let mut equation = Self::new(first, sides.map(|side| (Relation::Equal, side)).collect())?;
        let mut before = equation.first.to_string();
        equation
            .rest
            .retain(|(_, side)| std::mem::replace(&mut before, side.to_string()) != before);
        Ok(equation)
    }

    /// This chain with one more link.
    pub fn then(mut self, relation: Relation, side: Term) -> Result<Self, Unconfirmed> {
        self.rest.push((relation, side));
        Self::new(self.first, self.rest)
    }

    /// The same chain in another notation, without any side that then reads like the one before
    /// it. `None` if only one side is left.
    pub(crate) fn reworded(self, mut reword: impl FnMut(Term) -> Term) -> Option<Self> {
        let first = reword(self.first);
        // `2·p` reads like `2p`, and the later spelling is the tidier.
        let reading = |side: &Term| side.to_string().replace(['·', ' '], "");
        let (mut before, mut rest) = (reading(&first), Vec::<(Relation, Term)>::new());
        for (relation, side) in self.rest {
            let side = reword(side);
            let repeats = std::mem::replace(&mut before, reading(&side)) == before;
            if !repeats || !matches!(relation, Relation::Equal | Relation::Approximately) {
                rest.push((relation, side));
            } else if let Some(last) = rest.last_mut() {
                last.1 = side;
            }
        }
        (!rest.is_empty()).then_some(Self { first, rest })
    }

    pub fn first(&self) -> &Term {
        &self.first
    }

    /// The later sides, each after its relation.
    pub fn rest(&self) -> &[(Relation, Term)] {
        &self.rest
    }
}

/// The chain as one term, to be set within a line.
impl From<Equation> for Term {
    fn from(equation: Equation) -> Self {
        Self::Related(Box::new(equation.first), equation.rest)
    }
}

impl fmt::Display for Equation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Term::from(self.clone()).fmt(f)
    }
}

impl Relation {
    fn holds(self, left: &Scalar, right: &Scalar) -> bool {
        match self {
            Self::Equal => left == right || (left.is_symbolic() && (left - right).is_zero()),
            Self::NotEqual => left != right,
            _ => self
                .signs()
                .zip(
                    left.compare(right)
                        .or_else(|| (left - right).settled_sign(&Budget::default()).ok()?),
                )
                .is_some_and(|(signs, order)| signs.contains(order)),
        }
    }
}

impl Term {
    /// The number or formula that this arithmetic comes to. Names count only inside [`Term::Known`].
    pub fn value(&self) -> Option<Scalar> {
        match self {
            Self::Number(value) | Self::Known(_, value) => Some(value.clone()),
            _ if let Some(square) = self.radicand() => square.value()?.sqrt(),
            _ if self.is_word("e") => Some(Scalar::ONE.exp()),
            Self::Power(base, exponent) if base.is_word("e") => Some(exponent.value()?.exp()),
            Self::Sum(terms) => terms.iter().map(Self::value).sum(),
            Self::Product(factors) | Self::Juxtaposed(factors) => {
                factors.iter().map(Self::value).product()
            }
            Self::Negative(term) => Some(-&term.value()?),
            Self::Group(term) => term.value(),
            Self::Fraction(numerator, denominator) => {
                numerator.value()?.over(&denominator.value()?)
            }
            Self::Power(base, exponent) => {
                let (base, exponent) = (base.value()?, exponent.value()?.as_i64()?);
                let base = if exponent < 0 { base.reciprocal()? } else { base };
                Some(base.pow(usize::try_from(exponent.unsigned_abs()).ok()?))
            }
            Self::Abs(term) => {
                let value = term.value()?;
                Some(if value.sign()?.is_lt() { -&value } else { value })
            }
            Self::Call(function, arguments) => {
                let wanted = match function.as_ref() {
                    Self::Word(word) if word == "min" => std::cmp::Ordering::Less,
                    Self::Word(word) if word == "max" => std::cmp::Ordering::Greater,
                    _ => return None,
                };
                let (first, others) = arguments.split_first()?;
                others.iter().try_fold(first.value()?, |best, other| {
                    let other = other.value()?;
                    Some(if (&other - &best).sign()? == wanted { other } else { best })
                })
            }
            _ => None,
        }
    }
}

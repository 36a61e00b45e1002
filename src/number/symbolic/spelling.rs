//! The one spelling of each formula, multiplied out, in which certificates store it.

use super::{ChoiceKind, Definition, Polynomial, SignSet, Variable};
use crate::limits::{Budget, Exceeded, MAX_NESTING};
use crate::number::{IBig, Scalar};
use dashu_int::ops::Abs;
use itertools::Itertools;
use std::cmp::Ordering::{Equal, Greater, Less};

impl Scalar {
    /// Such as `2/3` or `(1 - 2*p + p^2)/(1 + min(1, u))`.
    pub fn spelling(&self) -> String {
        match self.as_symbolic() {
            None => self.to_string(),
            Some(value) if value.denominator.is_one() => spell(&value.numerator),
            Some(value) => format!("({})/({})", spell(&value.numerator), spell(&value.denominator)),
        }
    }

    /// Reads exactly what [`Scalar::spelling`] writes, and gives `None` for any other text.
    pub fn from_spelling(text: &str, budget: &Budget) -> Result<Option<Self>, Exceeded> {
        let mut reader = Reader { rest: text, depth: 0, budget, refused: None };
        let value = reader.scalar();
        reader.refused.map_or(Ok(value.filter(|value| value.spelling() == text)), Err)
    }
}

impl Definition {
    pub(super) fn spelling(&self) -> String {
        match self {
            Self::Parameter(name) => name.to_string(),
            Self::Power { base, exponent } => format!("pow({}, {exponent:?})", base.spelling()),
            Self::Exponential { rate, direction } => {
                format!("exp({})", (&-rate * direction).spelling())
            }
            Self::Factorial(of) => format!("factorial({})", of.spelling()),
            Self::Root(radicand) => format!("sqrt({radicand})"),
            Self::Choice(choice) => {
                let branches =
                    format!("{}, {}", choice.then.spelling(), choice.otherwise.spelling());
                match choice.kind {
                    ChoiceKind::Min => format!("min({branches})"),
                    ChoiceKind::Max => format!("max({branches})"),
                    ChoiceKind::If => {
                        let (test, signs) = (choice.test.spelling(), choice.signs.symbol());
                        format!("if({test} {signs} 0, {branches})")
                    }
                }
            }
        }
    }
}

fn spell(polynomial: &Polynomial) -> String {
    let mut text = String::new();
    for (monomial, number) in polynomial.terms() {
        text += match (text.is_empty(), number < IBig::ZERO) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        let size = Some(number.abs()).filter(|size| !size.is_one() || monomial.is_empty());
        let powers = monomial.iter().map(|(x, k)| match k {
            1 => x.spelling().to_string(),
            _ => format!("{}^{k}", x.spelling()),
        });
        text += &size.map(|size| size.to_string()).into_iter().chain(powers).join("*");
    }
    text
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
    budget: &'a Budget,
    refused: Option<Exceeded>,
}

impl<'a> Reader<'a> {
    fn take(&mut self, token: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(token)?;
        Some(())
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find([' ', '(', ')', ',', '*', '/', '^']).unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(end);
        word
    }

    fn afford(&mut self, allowed: Result<(), Exceeded>) -> Option<()> {
        self.refused = self.refused.or(allowed.err());
        allowed.ok()
    }

    fn scalar(&mut self) -> Option<Scalar> {
        let bracketed = self.take("(").is_some();
        let above = Scalar::from(self.polynomial()?);
        if self.take(if bracketed { ")/(" } else { "/" }).is_none() {
            return Some(above);
        }
        let below = Scalar::from(self.polynomial()?);
        self.take(if bracketed { ")" } else { "" })?;
        self.afford(self.budget.spend(above.cost_with(&below)))?;
        above.over(&below)
    }

    fn polynomial(&mut self) -> Option<Polynomial> {
        let mut terms = Vec::new();
        let mut negative = self.take("-").is_some();
        loop {
            let (mut monomial, mut number) = (Vec::new(), IBig::ONE);
            loop {
                if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
                    let digits = self.word();
                    self.afford(self.budget.allow_bits(3 * digits.len() as u64))?;
                    number = digits.parse().ok()?;
                } else {
                    let variable = self.variable()?;
                    let exponent =
                        self.take("^").map_or(Some(1u32), |()| self.word().parse().ok())?;
                    self.afford(self.budget.store(32 * u64::from(exponent)))?;
                    monomial.last().is_none_or(|(before, _)| *before < variable).then_some(())?;
                    monomial.push((variable, exponent as usize));
                }
                if self.take("*").is_none() {
                    break;
                }
            }
            let degree: u64 = monomial.iter().map(|&(_, k)| k as u64).sum();
            self.afford(self.budget.allow_bits(degree.saturating_mul(32)))?;
            terms.push((monomial, if negative { -number } else { number }));
            negative = self.take(" - ").is_some();
            if !negative && self.take(" + ").is_none() {
                let variables = terms.iter().flat_map(|term| &term.0).map(|power| &power.0);
                let shallow = variables.unique().count() <= MAX_NESTING;
                self.afford(shallow.then_some(()).ok_or(Exceeded::Nesting))?;
                let polynomial = Polynomial::from_terms(&terms);
                self.afford(self.budget.allow_bits(polynomial.bits()))?;
                return Some(polynomial);
            }
        }
    }

    fn variable(&mut self) -> Option<Variable> {
        let name = self.word();
        if self.take("(").is_none() {
            return (!name.is_empty()).then(|| Variable::parameter(name));
        }
        self.depth += 1;
        self.afford(
            (self.depth <= super::MAX_CHOICE_DEPTH).then_some(()).ok_or(Exceeded::Nesting),
        )?;
        let first = self.scalar()?;
        self.afford(self.budget.spend(if name == "sqrt" { first.root_cost() } else { 0 }))?;
        let value = match name {
            "exp" if first.fraction().0.terms().len() == 1 => first.exp(),
            "sqrt" => first.sqrt()?,
            "factorial" if first.is_symbolic() => first.factorial(self.budget).ok()?,
            _ => self.of_several(name, first)?,
        };
        self.depth -= 1;
        self.take(")").and(value.as_variable().cloned())
    }

    /// A choice or a power, from its first part on.
    fn of_several(&mut self, name: &str, first: Scalar) -> Option<Scalar> {
        let signs = self.take(" ").and_then(|()| {
            let symbol = self.word();
            self.take(" 0")?;
            let single = [Less, Equal, Greater].map(SignSet::from);
            let all = single.into_iter().flat_map(|set| [set, !set]).filter_map(SignSet::as_signs);
            all.into_iter().find(|signs| signs.symbol() == symbol)
        });
        let second = self.take(", ").and_then(|()| self.scalar())?;
        self.afford(self.budget.spend(first.cost_with(&second)))?;
        Some(match name {
            "min" => first.lesser(&second),
            "max" => first.greater(&second),
            "pow" => first.raised(&second, self.budget).ok()?,
            _ => Scalar::choice(
                &first,
                signs?,
                &second,
                &self.take(", ").and_then(|()| self.scalar())?,
            ),
        })
    }
}

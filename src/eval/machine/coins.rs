//! `chance(p)`, and arithmetic on the chances of branches.
//!
//! An expression with `chance` in it is run once for each way that its coins can fall. The coins
//! lie on a tape: a run reads those that are there, and adds any more that it needs.

use super::Machine;
use super::handover::checking;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::Code;
use crate::eval::errors::{self, codes};
use crate::eval::halt::{Cause, Halt, Outcome};
use crate::eval::values::{Chance, Datum};
use crate::number::{Scalar, Signs};
use crate::proof::{Checker, Fault};
use crate::syntax::Operator;
use rustc_hash::FxHashMap;

#[derive(Debug)]
pub struct Coin {
    pub span: Span,
    pub heads: bool,
    /// That of the side that is up.
    pub chance: Chance,
    /// That of tails, while it is still to be tried; otherwise 0.
    untried: Chance,
}

#[derive(Debug, Default)]
pub struct Coins {
    pub tape: Vec<Coin>,
    /// The place of the next coin, while an expression with coins is run.
    pub next: Option<usize>,
    /// What [`Machine::non_negative`] made of formulas, for all values of the parameters.
    settled: FxHashMap<Scalar, Chance>,
}

impl Coins {
    /// Turns the coins from `first` on to the next way that they can fall, if there is one.
    #[inline]
    pub fn advance(&mut self, first: usize) -> bool {
        while let Some(coin) = self.tape[first..].last_mut() {
            if !coin.untried.is_zero() {
                coin.heads = false;
                coin.chance = std::mem::replace(&mut coin.untried, Chance::ZERO);
                return true;
            }
            self.tape.pop();
        }
        false
    }
}

impl Machine<'_> {
    /// `is_nested` says that working out the probability tosses coins too.
    #[inline]
    pub(super) fn toss(&mut self, code: &Code, is_nested: bool) -> Outcome<Datum> {
        // While constants are folded no coins lie ready, so the code is kept as it is.
        let place = self.coins.next.ok_or(Cause::Reported)?;
        if is_nested || place == self.coins.tape.len() {
            let probability = self.number(&code.parts[0])?;
            if self.coins.next == Some(self.coins.tape.len()) {
                let [heads, tails] = self.sides(probability, &code.parts[0])?;
                self.coins.tape.push(match heads.is_zero() {
                    true => Coin { span: code.span, heads: false, chance: tails, untried: heads },
                    false => Coin { span: code.span, heads: true, chance: heads, untried: tails },
                });
            }
        }
        let place = self.coins.next.unwrap_or(place);
        self.coins.next = Some(place + 1);
        Ok(Datum::Truth(self.coins.tape[place].heads))
    }

    #[inline]
    fn sides(&mut self, probability: Scalar, code: &Code) -> Outcome<[Chance; 2]> {
        match probability.as_words() {
            Some((top, bottom)) if (0..=bottom).contains(&top) => {
                Ok([Chance::Words(top, bottom), Chance::Words(bottom - top, bottom)])
            }
            _ => self.long_sides(probability, code),
        }
    }

    fn long_sides(&mut self, heads: Scalar, code: &Code) -> Outcome<[Chance; 2]> {
        let tails =
            self.combine(Operator::Subtract, &Datum::Integer(1), &heads.clone().into(), &[])?;
        let tails = tails.scalar().expect("a difference of numbers is a number");
        match (self.non_negative(&heads)?, self.non_negative(&tails)?) {
            (Some(heads), Some(tails)) => Ok([heads, tails]),
            (own, _) => Err(not_a_probability(&heads, own.is_none(), code)),
        }
    }

    /// A number as a chance; `None` if it is negative. A formula that must be 0 becomes 0, and one
    /// whose sign is open asks for cases.
    #[inline]
    pub fn non_negative(&mut self, number: &Scalar) -> Outcome<Option<Chance>> {
        match number.sign() {
            Some(sign) => Ok(sign.is_ge().then(|| number.clone().into())),
            None => self.non_negative_formula(number),
        }
    }

    fn non_negative_formula(&mut self, formula: &Scalar) -> Outcome<Option<Chance>> {
        if let Some(known) = self.coins.settled.get(formula).filter(|_| self.case.is_none()) {
            return Ok(Some(known.clone()));
        }
        let chance = self.on_region(|cx| {
            let formula = cx.simplify(formula)?;
            if !cx.holds(&formula, Signs::NonNegative)? {
                return Ok(None);
            }
            let is_zero = cx.decide(&formula, Signs::Zero)? == Some(true);
            Ok(Some(if is_zero { Chance::ZERO } else { formula.into() }))
        })?;
        if let (Some(chance), None) = (&chance, &self.case) {
            self.coins.settled.insert(formula.clone(), chance.clone());
        }
        Ok(chance)
    }

    /// Whether a chance is this whole number. If that depends on the parameters, it asks for cases.
    pub fn comes_to(&mut self, chance: &Chance, whole: i64) -> Outcome<bool> {
        match chance {
            &Chance::Words(top, bottom) => Ok(top == whole * bottom),
            Chance::Exact(number) if !number.is_symbolic() => Ok(false),
            Chance::Exact(formula) => self.on_region(|cx| cx.equal(formula, &whole.into())),
        }
    }

    fn on_region<T>(&self, work: impl FnOnce(&mut Checker) -> Result<T, Fault>) -> Outcome<T> {
        Ok(checking(self.space, self.budget, Some(self.region()?), work)?)
    }

    #[inline]
    pub fn times(&self, left: &Chance, right: &Chance) -> Outcome<Chance> {
        left.times(right)
            .map_or_else(|| self.exactly(left, right, |cx, x, y| cx.multiply(x, y)), Ok)
    }

    #[inline]
    pub fn plus(&self, left: &Chance, right: &Chance) -> Outcome<Chance> {
        left.plus(right).map_or_else(|| self.exactly(left, right, |cx, x, y| cx.add(x, y)), Ok)
    }

    #[inline(never)]
    fn exactly(
        &self,
        left: &Chance,
        right: &Chance,
        work: fn(&Checker, &Scalar, &Scalar) -> Result<Scalar, Fault>,
    ) -> Outcome<Chance> {
        let (left, right) = (left.scalar(), right.scalar());
        Ok(checking(self.space, self.budget, None, |cx| work(cx, &left, &right))?.into())
    }
}

#[cold]
fn not_a_probability(value: &Scalar, is_negative: bool, code: &Code) -> Box<Halt> {
    let (side, help) = match is_negative {
        true => ("below 0", "correct the formula, or write `chance(max(0, …))`"),
        false => ("above 1", "for a ratio of acceptance, write `chance(min(1, …))`"),
    };
    let value = errors::exact(value);
    Diagnostic::error(&codes::CHANCE, format!("the chance {value} is {side}"))
        .label(code.span, format!("this is {value}"))
        .help(help)
        .into()
}

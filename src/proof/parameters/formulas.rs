//! What a rule does with a formula in the parameters: finds its sign, and proves it defined.

use super::{Region, check_signs, require, wrong};
use crate::number::symbolic::{Choice, ChoiceKind, Definition, SignSet, Variable};
use crate::number::{IBig, Scalar, Signs};
use crate::proof::{Checker, Fault, Question, Witness};
use std::sync::Arc;

/// A binomial coefficient that chooses more is written with factorials.
const MOST_CHOSEN: i64 = 64;

impl Checker<'_> {
    /// Whether a value has one of these signs on the whole region, or none of them; `None` if
    /// neither is proved.
    pub fn decide(&mut self, value: &Scalar, signs: Signs) -> Result<Option<bool>, Fault> {
        Ok(self.signs(value, signs)?.decides(signs))
    }

    /// The signs that a value can have, narrowed until they decide a question if a proof can.
    fn signs(&mut self, value: &Scalar, question: Signs) -> Result<SignSet, Fault> {
        let region = self.region();
        let value = region.reduce(value, self.budget)?;
        if value.is_irrational() {
            return Ok(value.settled_sign(self.budget)?.ok_or_else(|| Fault::tie(&value))?.into());
        }
        let (above, below) = value.fraction();
        let evident = region.evident(&above) * (region.evident(&below) & Signs::NonZero.into());
        let known = evident & self.proved.get(&value).map_or(SignSet::ANY, |proved| proved.0);
        if known.decides(question).is_some() {
            return Ok(known);
        }
        let is_repeated = self.proved.get(&value).is_some_and(|own| own.1.contains(&question));
        let asked = Question::Sign { value: &value, signs: question, is_repeated };
        let Witness::Sign(proof) = self.ask(asked)? else {
            return Err(wrong("it is not the proof of a sign"));
        };
        let signs = known & check_signs(&region, &value, &proof, self.budget)?;
        let proved = self.proved.entry(value).or_insert((signs, Vec::new()));
        proved.0 = signs;
        proved.1.extend((!is_repeated).then_some(question));
        Ok(signs)
    }

    /// Does some work on another region.
    pub fn inside<T>(&mut self, region: Region, work: impl FnOnce(&mut Self) -> T) -> T {
        let region = self.region.replace(Arc::new(region));
        let proved = std::mem::take(&mut self.proved);
        let result = work(self);
        (self.region, self.proved) = (region, proved);
        result
    }

    /// A defined formula, with the solved parameters and every settled choice put in.
    pub fn simplify(&mut self, value: &Scalar) -> Result<Scalar, Fault> {
        let value = self.region().reduce(value, self.budget)?;
        let mut chosen = Vec::new();
        for variable in value.variables() {
            if let Some(choice) = variable.as_choice()
                && let Some(branch) = self.branch(choice)?
            {
                chosen.push((variable.clone(), self.simplify(branch)?));
            }
        }
        Ok(value.substitute(&chosen, self.budget)?)
    }

    fn branch<'c>(&mut self, choice: &'c Choice) -> Result<Option<&'c Scalar>, Fault> {
        let test = self.signs(&choice.test, choice.signs)?;
        Ok(match choice.branch(test) {
            None if choice.kind != ChoiceKind::If => {
                choice.branch(self.signs(&choice.test, choice.signs.mirrored())?)
            }
            branch => branch,
        })
    }

    /// Proves a formula from outside defined, and simplifies it.
    pub fn admit(&mut self, value: &Scalar) -> Result<Scalar, Fault> {
        if !value.is_symbolic() {
            return Ok(value.clone());
        }
        self.require_defined(value)?;
        self.simplify(value)
    }

    fn require_defined(&mut self, value: &Scalar) -> Result<(), Fault> {
        self.budget.spend(value.bits())?;
        value.variables().iter().try_for_each(|variable| self.require_variable(variable))?;
        match self.holds(&value.fraction().1.into(), Signs::NonZero)? {
            true => Ok(()),
            false => Err(Fault::DivisionByZero),
        }
    }

    fn require_variable(&mut self, variable: &Variable) -> Result<(), Fault> {
        match variable.definition() {
            Definition::Parameter(_) => {
                require(self.region().admits(variable), "a parameter is not declared")
            }
            Definition::Power { base, exponent } => {
                require(self.region().is_natural(exponent), "an exponent is not a natural")?;
                self.require_defined(base)
            }
            Definition::Exponential { direction, .. } => self.require_defined(direction),
            Definition::Root(_) => Ok(()),
            Definition::Factorial(of) => {
                self.integer_parts(of)?;
                self.holds(of, Signs::NonNegative)?.then_some(()).ok_or(Fault::DivisionByZero)
            }
            Definition::Choice(choice) if choice.kind != ChoiceKind::If => {
                self.require_defined(&choice.then)?;
                self.require_defined(&choice.otherwise)
            }
            Definition::Choice(choice) => {
                self.require_defined(&choice.test)?;
                let sides =
                    [(&choice.then, choice.signs), (&choice.otherwise, choice.signs.complement())];
                for (branch, signs) in sides.into_iter().filter(|side| side.0.is_symbolic()) {
                    if self.decide(&choice.test, signs)? != Some(false) {
                        let part = self.region().narrowed(&choice.test, signs, self.budget)?;
                        self.inside(part, |cx| cx.require_defined(branch))?;
                    }
                }
                Ok(())
            }
        }
    }

    /// A power whose exponent depends on parameters.
    pub fn raise(&mut self, base: &Scalar, exponent: &Scalar) -> Result<Scalar, Fault> {
        let parts = self.integer_parts(exponent)?;
        if parts.iter().any(|multiple| *multiple < IBig::ZERO) && self.is_zero(base)? {
            return match self.holds(exponent, Signs::NonNegative)? {
                true => Ok(Scalar::ZERO.raised(exponent, self.budget)?),
                false => Err(Fault::DivisionByZero),
            };
        }
        Ok(base.raised(exponent, self.budget)?)
    }

    /// C(n, m), for integers of which n is not negative.
    pub fn binomial(&mut self, n: &Scalar, m: &Scalar) -> Result<Scalar, Fault> {
        let others = self.add(n, &-m)?;
        match [m, &others].into_iter().filter_map(Scalar::as_i64).min() {
            Some(..0) => Ok(Scalar::ZERO),
            // A polynomial, which is 0 where there are too few to choose from.
            Some(count @ ..=MOST_CHOSEN) => (0..count).try_fold(Scalar::ONE, |product, step| {
                self.multiply(&product, &(&(n - &step.into()) * &Scalar::ratio(1, step + 1)))
            }),
            _ if self.holds(m, Signs::Negative)? || self.holds(&others, Signs::Negative)? => {
                Ok(Scalar::ZERO)
            }
            _ => {
                let [all, chosen, others] = [n, m, &others].map(|x| x.factorial(self.budget));
                let orders = self.multiply(&chosen?, &others?)?;
                self.multiply(&all?, &orders.reciprocal().ok_or(Fault::DivisionByZero)?)
            }
        }
    }

    /// The multiples in an exponent, once it is known to be an integer.
    pub(in crate::proof) fn integer_parts(&self, exponent: &Scalar) -> Result<Vec<IBig>, Fault> {
        let natural =
            |part: &(Option<_>, _)| part.0.as_ref().is_none_or(|n| self.region().is_natural(n));
        let parts = exponent.integer_combination().filter(|parts| parts.iter().all(natural));
        let parts = parts.ok_or(crate::number::symbolic::NoValue::Exponent)?;
        Ok(parts.into_iter().map(|part| part.1).collect())
    }
}

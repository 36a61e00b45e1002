//! What a rule does with a formula in the parameters: finds its sign, and proves it defined.

use super::{Region, check_signs, require};
use crate::chain::{Table, Value, Vector};
use crate::number::symbolic::{Choice, ChoiceKind, Definition, SignSet, Variable};
use crate::number::{IBig, Scalar, Signs};
use crate::proof::{Checker, Fault, Question, Witness};
use std::collections::BTreeSet;
use std::sync::Arc;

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
        let (above, below) = value.fraction();
        let evident = region.evident(&above) * (region.evident(&below) & Signs::NonZero.into());
        let known = evident & self.proved.get(&value).copied().unwrap_or(SignSet::ANY);
        if known.decides(question).is_some() {
            return Ok(known);
        }
        let asked = Question::Sign { value: &value, signs: question };
        let Witness::Sign(proof) = self.ask(asked)? else {
            return Err(Fault::Witness("it is not the proof of a sign".into()));
        };
        let signs = known & check_signs(&region, &value, &proof, self.budget)?;
        self.proved.insert(value, signs);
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

    /// The multiples in an exponent, once it is known to be an integer.
    pub(in crate::proof) fn integer_parts(&self, exponent: &Scalar) -> Result<Vec<IBig>, Fault> {
        let natural =
            |part: &(Option<_>, _)| part.0.as_ref().is_none_or(|n| self.region().is_natural(n));
        let parts = exponent.integer_combination().filter(|parts| parts.iter().all(natural));
        let parts = parts.ok_or(crate::number::symbolic::NoValue::Exponent)?;
        Ok(parts.into_iter().map(|part| part.1).collect())
    }
}

impl Vector {
    /// Replaces the scale and each distinct weight.
    pub fn map_formulas<E>(
        &self,
        mut new: impl FnMut(&Scalar) -> Result<Scalar, E>,
    ) -> Result<Self, E> {
        let mut done = vec![None; self.pool().len()];
        let mut weight = |&id: &u32| match &done[id as usize] {
            Some(weight) => Ok(Scalar::clone(weight)),
            None => Ok(done[id as usize].insert(new(&self.pool()[id as usize])?).clone()),
        };
        let weights = self.ids().iter().map(&mut weight).collect::<Result<Self, E>>()?;
        Ok(weights.scaled(&new(self.scale())?))
    }

    pub fn is_symbolic(&self) -> bool {
        self.scale().is_symbolic() || self.pool().iter().any(Scalar::is_symbolic)
    }
}

impl Value {
    /// Whether some number in this depends on a parameter.
    pub fn is_symbolic(&self) -> bool {
        match self {
            Self::Number(number) => number.is_symbolic(),
            Self::Sequence(items) | Self::Set(items) => items.iter().any(Self::is_symbolic),
            Self::Vector(vector) => vector.is_symbolic(),
            Self::Matrix(matrix) => matrix.pool().iter().any(Scalar::is_symbolic),
            Self::Table(table) => table.entries.iter().flatten().any(Scalar::is_symbolic),
            // Its tails are formulas in the state.
            Self::Countable(_) => true,
            Self::Infinity | Self::Truth(_) | Self::Name(_) => false,
        }
    }

    /// The variables of all the numbers in this, without those inside a choice or a power.
    pub fn variables(&self) -> BTreeSet<Variable> {
        let of = |numbers: &[Scalar]| -> BTreeSet<_> {
            numbers.iter().flat_map(Scalar::variables).collect()
        };
        match self {
            Self::Number(number) => number.variables(),
            Self::Sequence(items) | Self::Set(items) => {
                items.iter().flat_map(Self::variables).collect()
            }
            Self::Vector(vector) => &of(vector.pool()) | &vector.scale().variables(),
            Self::Matrix(matrix) => of(matrix.pool()),
            Self::Countable(countable) => {
                countable.formulas().flat_map(Scalar::variables).collect()
            }
            Self::Table(table) => {
                table.entries.iter().flatten().flat_map(Scalar::variables).collect()
            }
            Self::Infinity | Self::Truth(_) | Self::Name(_) => BTreeSet::new(),
        }
    }

    /// Replaces the numbers of a symbolic value, visiting them in the order of the states.
    pub fn map_formulas(
        &self,
        new: &mut dyn FnMut(&Scalar) -> Result<Scalar, Fault>,
    ) -> Result<Self, Fault> {
        Ok(match self {
            _ if !self.is_symbolic() => self.clone(),
            Self::Number(number) => new(number)?.into(),
            Self::Sequence(items) => Self::Sequence(
                items.iter().map(|item| item.map_formulas(new)).collect::<Result<_, _>>()?,
            ),
            Self::Vector(vector) => vector.map_formulas(new)?.into(),
            Self::Countable(countable) => countable.map_formulas(new)?.into(),
            Self::Matrix(matrix) => {
                let mut builder = crate::chain::MatrixBuilder::default();
                let mut done = vec![None; matrix.pool().len()];
                for row in matrix.states() {
                    for &(column, id) in matrix.cells(row) {
                        let known = match done[id as usize] {
                            Some(known) => known,
                            None => builder.id(new(&matrix.pool()[id as usize])?),
                        };
                        builder.push_id(column, *done[id as usize].insert(known));
                    }
                    builder.end_row();
                }
                builder.finish().into()
            }
            Self::Table(table) => {
                let entries =
                    table.entries.iter().map(|entry| entry.as_ref().map(&mut *new).transpose());
                let entries = entries.collect::<Result<_, _>>()?;
                Self::Table(Arc::new(Table { columns: table.columns, entries }))
            }
            _ => return Err(Fault::Undecided("the items of a set depend on a parameter".into())),
        })
    }
}

//! Sets of values of the parameters, given by the signs of polynomials.

use crate::limits::Budget;
use crate::number::symbolic::{Definition, Polynomial, SignSet, Variable};
use crate::number::{IBig, Scalar, Signs};
use crate::proof::Fault;
use num_integer::Integer;
use std::cmp::Ordering::{Equal, Greater, Less};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub variable: Variable,
    /// Whether it takes the values 0, 1, 2, … and not all real ones.
    pub natural: bool,
}

/// A polynomial has one of these signs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    pub polynomial: Polynomial,
    pub signs: Signs,
}

impl Condition {
    pub(super) const BYTES: u64 = 40;

    /// The same condition on a formula, wherever its denominator is not 0.
    pub fn new(value: &Scalar, signs: Signs) -> Self {
        let (above, below) = value.fraction();
        let whole = if signs == signs.mirrored() { above } else { &above * &below };
        let whole = whole.lawful();
        let signs = if whole.starts_negative() { signs.mirrored() } else { signs };
        Self { polynomial: whole.primitive().upright(), signs }
    }

    pub fn complement(&self) -> Self {
        Self { polynomial: self.polynomial.clone(), signs: self.signs.complement() }
    }

    pub fn value(&self) -> Scalar {
        self.polynomial.clone().into()
    }
}

/// The points that meet some conditions. Equations are solved where that needs no division.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    parameters: Vec<Parameter>,
    /// On distinct polynomials, which hold no solved parameter.
    conditions: Vec<Condition>,
    solved: Vec<(Variable, Scalar)>,
    contradictory: bool,
}

impl Region {
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The parameters that equations fix, each in terms of the others.
    pub fn solved(&self) -> &[(Variable, Scalar)] {
        &self.solved
    }

    /// Whether the conditions plainly clash. A region may be empty without this.
    pub fn is_contradictory(&self) -> bool {
        self.contradictory
    }

    /// Roughly the memory that a copy takes. Its polynomials are shared.
    pub(super) fn bytes(&self) -> u64 {
        let lists = 16 * self.parameters.len() + 32 * self.solved.len();
        80 + lists as u64 + Condition::BYTES * self.conditions.len() as u64
    }

    pub fn parameter(&self, variable: &Variable) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.variable == *variable)
    }

    pub fn is_natural(&self, variable: &Variable) -> bool {
        self.parameter(variable).is_some_and(|parameter| parameter.natural)
    }

    /// This region with one more parameter, which may take any value of its kind.
    pub fn with_parameter(&self, parameter: Parameter) -> Result<Self, Fault> {
        super::require(self.parameter(&parameter.variable).is_none(), "a parameter is repeated")?;
        let mut region = self.clone();
        let from_zero = || Condition::new(&parameter.variable.clone().into(), Signs::NonNegative);
        region.conditions.extend(parameter.natural.then(from_zero));
        region.parameters.push(parameter);
        Ok(region)
    }

    /// Whether a variable is plainly defined at every point of this region.
    pub fn admits(&self, variable: &Variable) -> bool {
        let is_defined = |part: &Scalar, below: SignSet| {
            below.within(Signs::NonZero) && part.variables().iter().all(|inner| self.admits(inner))
        };
        match variable.definition() {
            Definition::Parameter(_) => self.parameter(variable).is_some(),
            Definition::Power { base, exponent } => {
                self.is_natural(exponent) && is_defined(base, base.fraction().1.signs())
            }
            Definition::Exponential { direction, .. } => {
                is_defined(direction, self.evident(&direction.fraction().1))
            }
            Definition::Root(_) => true,
            Definition::Choice(_) | Definition::Factorial(_) => false,
        }
    }

    /// The part of this region that meets a condition from any source.
    pub fn split(&self, condition: &Condition, budget: &Budget) -> Result<Self, Fault> {
        let defined = condition.polynomial.variables().iter().all(|x| self.admits(x));
        super::require(defined, "a condition is not a polynomial in the parameters")?;
        self.narrowed(&condition.value(), condition.signs, budget)
    }

    /// The part of this region where a formula that is defined on it has these signs.
    pub fn narrowed(&self, value: &Scalar, signs: Signs, budget: &Budget) -> Result<Self, Fault> {
        let known = self.conditions.len() + self.parameters.len() + 4 * self.solved.len();
        let (above, below) = value.fraction();
        let (above, below) = (above.bits() / 64, below.bits() / 64);
        budget.spend(200 + 20 * known as u64 + above.saturating_mul(below))?;
        let mut region = self.clone();
        region.add(value, signs, budget)?;
        Ok(region)
    }

    /// A formula that is defined here, with the solved parameters put in.
    pub fn reduce(&self, value: &Scalar, budget: &Budget) -> Result<Scalar, Fault> {
        Ok(value.substitute(&self.solved, budget)?)
    }

    /// What is known with no proof: [`Polynomial::signs`], or the sign of a multiple of a condition.
    pub fn evident(&self, polynomial: &Polynomial) -> SignSet {
        if self.contradictory {
            return SignSet::NONE;
        }
        let plain = polynomial.signs();
        if plain != SignSet::ANY {
            return plain;
        }
        let polynomial = polynomial.lawful();
        let upright = polynomial.primitive().upright();
        if let Some(Definition::Factorial(_)) = upright.as_variable().map(Variable::definition) {
            return if polynomial.starts_negative() { Less } else { Greater }.into();
        }
        match self.conditions.iter().find(|condition| condition.polynomial == upright) {
            Some(known) if polynomial.starts_negative() => known.signs.mirrored().into(),
            Some(known) => known.signs.into(),
            None => SignSet::ANY,
        }
    }

    fn add(&mut self, value: &Scalar, signs: Signs, budget: &Budget) -> Result<(), Fault> {
        let Condition { polynomial, signs } = Condition::new(&self.reduce(value, budget)?, signs);
        let Some(signs) = (self.evident(&polynomial) & signs.into()).as_signs() else {
            self.contradictory = true;
            return Ok(());
        };
        if polynomial.signs() != SignSet::ANY {
            return Ok(());
        }
        self.conditions.retain(|condition| condition.polynomial != polynomial);
        let condition = Condition { polynomial, signs };
        if let Some(rounded) = self.rounded(&condition) {
            return rounded.iter().try_for_each(|(value, signs)| self.add(value, *signs, budget));
        }
        match self.solution(&condition) {
            Some(solution) => self.solve(solution, budget),
            None => {
                self.conditions.push(condition);
                Ok(())
            }
        }
    }

    /// For a strict or fractional bound on a natural, the same as closed integer bounds.
    fn rounded(&self, condition: &Condition) -> Option<Vec<(Scalar, Signs)>> {
        let n = condition.polynomial.first_variable().filter(|n| self.is_natural(n))?;
        let [constant, slope] = &condition.polynomial.coefficients(n)[..] else { return None };
        let (constant, slope) = (constant.as_constant()?, slope.as_constant()?);
        let signs = if *slope < IBig::ZERO { condition.signs.mirrored() } else { condition.signs };
        let (floor, remainder) = (-constant).div_mod_floor(slope);
        let exact = remainder.is_zero();
        if exact && (signs.contains(Equal) || signs == Signs::NonZero) {
            return None;
        }
        let from = |bound: IBig| &Scalar::from(n.clone()) - &bound.into();
        Some(match (signs.contains(Less), signs.contains(Greater)) {
            (true, true) => Vec::new(),
            (false, false) => vec![(Scalar::ONE, Signs::Zero)],
            (false, true) => vec![(from(floor + 1), Signs::NonNegative)],
            (true, false) => vec![(from(floor - i32::from(exact)), Signs::NonPositive)],
        })
    }

    /// The last parameter that an equation gives outright. A natural is only set to a number.
    fn solution(&self, condition: &Condition) -> Option<(Variable, Scalar)> {
        let solve = |Parameter { variable, natural }: &Parameter| {
            let [rest, slope] = &condition.polynomial.coefficients(variable)[..] else {
                return None;
            };
            let value = Scalar::from(-rest).over(&slope.as_constant()?.clone().into())?;
            let plain = value.variables().iter().all(Variable::is_parameter);
            (plain && !(*natural && value.is_symbolic())).then(|| (variable.clone(), value))
        };
        self.parameters.iter().rev().filter(|_| condition.signs == Signs::Zero).find_map(solve)
    }

    fn solve(&mut self, solution: (Variable, Scalar), budget: &Budget) -> Result<(), Fault> {
        if self.is_natural(&solution.0) && solution.1.sign() == Some(Less) {
            self.contradictory = true;
            return Ok(());
        }
        for (_, value) in &mut self.solved {
            *value = value.substitute(std::slice::from_ref(&solution), budget)?;
        }
        self.solved.push(solution);
        let conditions = std::mem::take(&mut self.conditions);
        conditions.iter().try_for_each(|old| match self.contradictory {
            true => Ok(()),
            false => self.add(&old.value(), old.signs, budget),
        })
    }
}

//! Chooses conditions to split on, and proves that a region has no points.

use super::points;
use super::signs::{Best, FUEL, Found, Goal, POINT_FUEL, SPLIT_FUEL, Search};
use crate::limits::Budget;
use crate::number::symbolic::{Polynomial, SignSet, Variable};
use crate::number::{Scalar, Signs};
use crate::proof::Fault;
use crate::proof::parameters::{Condition, Region, SignStep, check_signs};
use itertools::Itertools;
use std::cell::Cell;
use std::cmp::Ordering::{Equal, Greater, Less};

/// Whether it is proved, to the checker's satisfaction, that a region has no points.
pub(super) fn is_empty(region: &Region, budget: &Budget) -> Result<bool, Fault> {
    if points::find_point(region, 0, budget)?.is_some() {
        return Ok(false);
    }
    let Some(proof) = prove_empty(region, budget)? else { return Ok(false) };
    Ok(check_signs(region, &Scalar::ONE, &proof, budget)? == SignSet::NONE)
}

/// A condition that brings the sign of a value closer to being decided, if there is one.
pub fn next_split(
    region: &Region,
    value: &Scalar,
    signs: Signs,
    budget: &Budget,
) -> Result<Option<Condition>, Fault> {
    Search::new(region, &Cell::new(FUEL), budget).split_for(&region.reduce(value, budget)?, signs)
}

/// A proof that leaves the number 1 no sign.
pub fn prove_empty(region: &Region, budget: &Budget) -> Result<Option<Vec<SignStep>>, Fault> {
    Ok(Search::new(region, &Cell::new(FUEL), budget).absurd()?.map(|found| found.steps))
}

impl Search<'_> {
    pub(super) fn split_for(
        &mut self,
        value: &Scalar,
        signs: Signs,
    ) -> Result<Option<Condition>, Fault> {
        if let Some(x) = value.variables().into_iter().find(|x| x.as_choice().is_some()) {
            let choice = x.as_choice().expect("it was found as a choice");
            let Some(branch) = choice.branch(self.test(choice)?.signs) else {
                return self.split_for(&choice.test, choice.signs);
            };
            let chosen = [(x.clone(), branch.clone())];
            return self.split_for(&value.substitute(&chosen, self.budget)?, signs);
        }
        let (above, below) = value.fraction();
        let equation = signs == signs.mirrored();
        let below = if equation { Polynomial::ONE } else { below };
        let (mut settled, mut open) = (SignSet::from(Greater), Vec::new());
        for whole in [above, below] {
            let factors = whole.factors();
            for (factor, exponent) in
                factors.powers.into_iter().chain([(factors.constant.into(), 1)])
            {
                let found = self.sharpest(&factor.clone().into())?.signs;
                let power = found.pow(exponent);
                match power.has(Equal) || !(equation || Goal::Weak.met(power)) {
                    true => open.push((factor, power)),
                    false => settled = settled * power,
                }
            }
        }
        let alone = open.len() == 1;
        open.retain(|(factor, _)| factor.variables().iter().all(|x| self.region.admits(x)));
        let Some((factor, found)) = open.into_iter().next() else { return Ok(None) };
        let side = match settled {
            _ if equation || Goal::Weak.met(found) => Signs::NonZero,
            _ if alone && settled == Greater.into() => signs,
            _ if alone && settled == Less.into() => signs.mirrored(),
            _ => Signs::Positive,
        };
        if let Some(gap) = factor.exponent_gap() {
            return self.split_for(&gap, side);
        }
        let undecided = self.region.evident(&factor).decides(side).is_none();
        Ok(undecided.then(|| Condition::new(&factor.into(), side)))
    }

    /// Proves f on both sides of a condition.
    pub(super) fn by_split(
        &mut self,
        f: &Polynomial,
        condition: &Condition,
        best: &mut Best,
    ) -> Result<(), Fault> {
        let defined = condition.polynomial.variables().iter().all(|x| self.region.admits(x));
        if !defined || !self.burn(SPLIT_FUEL)? {
            return Ok(());
        }
        let mut sides = Vec::new();
        for side in [condition.clone(), condition.complement()] {
            let region = self.region.split(&side, self.budget)?;
            if region.is_contradictory() {
                continue;
            }
            let value = match region.reduce(&f.clone().into(), self.budget) {
                Err(Fault::DivisionByZero) => return Ok(()),
                value => value?,
            };
            let mut search = self.on(&region);
            let mut found = search.formula(&value, best.goal)?;
            if !best.goal.met(found.signs) {
                let Some(proof) = search.absurd()? else { return Ok(()) };
                found = proof.about(&value);
            }
            sides.push((found, value, region));
        }
        let union = |sides: &[(Found, _, _)]| sides.iter().map(|side| side.0.signs).collect();
        for place in 0..sides.len() {
            if !best.goal.met(union(&sides))
                && let Some(proof) = self.on(&sides[place].2).absurd()?
            {
                sides[place].0 = proof.about(&sides[place].1);
            }
        }
        let signs = union(&sides);
        let parts = sides.into_iter().map(|side| side.0);
        best.offer(Found::new(SignStep::Split(condition.clone()), parts, signs));
        Ok(())
    }

    fn on<'b>(&self, region: &'b Region) -> Search<'b>
    where
        Self: 'b,
    {
        let mut search = Search::new(region, self.fuel, self.budget);
        (search.removed, search.guesses, search.depth) =
            (self.removed.clone(), self.guesses, self.depth + 1);
        search.refuting = self.refuting;
        search
    }

    /// Shows from the other conditions that one of them is false.
    fn absurd(&mut self) -> Result<Option<Found>, Fault> {
        if self.region.is_contradictory() {
            return Ok(Some(self.evident(&Polynomial::ONE)));
        }
        if self.refuting || !self.burn(POINT_FUEL)? {
            return Ok(None);
        }
        if points::sample(self.region, 0, self.budget)?.is_some() {
            return Ok(None);
        }
        let mut search = self.on(self.region);
        (search.removed, search.refuting) = (Vec::new(), true);
        for known in self.region.conditions().iter().rev() {
            if known.polynomial.variables().iter().all(|x| self.region.admits(x)) {
                let found = search.polynomial(&known.polynomial, Goal::Empty)?;
                if found.signs == SignSet::NONE {
                    let step = SignStep::Absurd(known.polynomial.clone());
                    return Ok(Some(Found::new(step, [found], SignSet::NONE)));
                }
            }
        }
        Ok(None)
    }

    /// A sign that is weak may be strict after all: look at each closed end on its own.
    pub(super) fn by_ends(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        let closed = |known: &&Condition| {
            matches!(known.signs, Signs::NonNegative | Signs::NonPositive)
                && known.polynomial != f.upright()
                && known.polynomial.variables().iter().any(|x| {
                    f.degree(x) > 0 && known.polynomial.degree(x) == 1 && !self.region.is_natural(x)
                })
        };
        let weak = Goal::Weak.met(best.found.signs) && best.goal != Goal::Empty;
        match self.region.conditions().iter().find(closed).filter(|_| weak) {
            Some(end) => self.by_split(f, &Condition::new(&end.value(), Signs::Zero), best),
            None => Ok(()),
        }
    }

    /// Halves an interval, orders two parameters, or parts a natural at a root. As that may go
    /// on and on, it is tried only if sample points give no sign that the goal is false.
    pub(super) fn by_guesses(&mut self, f: &Polynomial, best: &mut Best) -> Result<(), Fault> {
        let variables = f.variables().into_iter().filter(Variable::is_parameter).collect_vec();
        let single = f.variables().len() == 1 && !self.is_linked(f);
        let complete = single && !variables.iter().any(|x| self.region.is_natural(x));
        if self.guesses == 0 || !self.removed.is_empty() || complete || variables.is_empty() {
            return Ok(());
        }
        if !self.is_plausible(&f.clone().into(), best.goal)? {
            return Ok(());
        }
        let guess = match &variables[..] {
            [_] if single && f.degree(&variables[0]) == 1 => None,
            [n] if single => {
                let mut cuts = points::cuts(f, n, self.budget)?.into_iter();
                let splits = |cut: &Scalar| points::range(self.region, n).holds_both_sides_of(cut);
                cuts.find(splits).map(|cut| &Scalar::from(n.clone()) - &cut)
            }
            _ => self.guess(&variables),
        };
        let Some(guess) = guess else { return Ok(()) };
        self.guesses -= usize::from(!single);
        let outcome = self.by_split(f, &Condition::new(&guess, Signs::Positive), best);
        self.guesses += usize::from(!single);
        outcome
    }

    fn guess(&self, variables: &[Variable]) -> Option<Scalar> {
        let unbounded =
            variables.iter().filter(|x| points::range(self.region, x).middle().is_none());
        let gaps = unbounded
            .array_combinations()
            .map(|[x, y]| &Scalar::from(x.clone()) - &y.clone().into());
        let mut unordered =
            gaps.filter(|gap| self.region.evident(&gap.fraction().0) == SignSet::ANY);
        unordered.next().or_else(|| {
            let x = &variables[self.guesses % variables.len()];
            let range = points::range(self.region, x);
            Some(&Scalar::from(x.clone()) - &range.middle().unwrap_or_else(|| range.inner()))
        })
    }
}

impl Found {
    /// This proof of emptiness, as the proof for a formula.
    fn about(mut self, value: &Scalar) -> Self {
        self.steps.extend((!value.fraction().1.is_constant()).then_some(SignStep::Evident));
        self
    }
}

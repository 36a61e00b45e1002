//! Closed forms for a birth–death chain of any size: products, sums and difference equations.

use super::telescope;
use crate::chain::sizes::{Entry, Segment, Site};
use crate::limits::{Budget, Exceeded};
use crate::number::Scalar;
use crate::number::symbolic::{Definition, Monomial, Polynomial, Variable};
use crate::proof::parameters::tidied;
use crate::proof::sizes::Walk;
use crate::proof::{Fault, Witness};
use std::collections::BTreeMap;

type Found<T = Scalar> = Result<T, Fault>;

/// A search gives up on a formula of more bits.
const LONGEST: u64 = 1 << 17;

const NONE: Fault = Fault::Undefined("a closed form");

/// The formulas, or none if the search gave up.
pub fn offer(found: Found<Vec<Scalar>>) -> Found<Witness> {
    match found {
        Err(fault @ Fault::Limit(limit)) if !matches!(limit, Exceeded::Bits(_)) => Err(fault),
        found => Ok(Witness::Formulas(found.unwrap_or_default())),
    }
}

struct Algebra<'a> {
    segment: &'a Segment,
    budget: &'a Budget,
}

impl Algebra<'_> {
    fn tidy(&self, value: Scalar) -> Found {
        self.budget.spend(value.cost())?;
        if value.bits() > LONGEST { Err(NONE) } else { tidied(&value, self.budget) }
    }

    fn at(&self, formula: &Scalar, site: Site) -> Found {
        let state = [(self.segment.state.clone(), self.segment.formula(site))];
        self.tidy(formula.substitute(&state, self.budget)?)
    }

    fn over(&self, above: &Scalar, below: &Scalar) -> Found {
        self.budget.spend(above.cost_with(below))?;
        self.tidy(above.over(below).ok_or(NONE)?)
    }

    /// Whether this is a power or factorial with the state in it.
    fn grows(&self, variable: &Variable) -> bool {
        !variable.is_parameter() && variable.parameters().any(|x| *x == self.segment.state)
    }

    /// A w with w(k + 1) = ratio(k)·w(k), from powers and factorials.
    fn product(&self, ratio: &Scalar) -> Found {
        let (k, (above, below)) = (self.segment.formula(Site::MIDDLE), ratio.fraction());
        let mut factorials = Scalar::ONE;
        for (whole, divides) in [(above, false), (below, true)] {
            for (factor, count) in whole.factors().powers {
                let factor = Scalar::from(factor);
                if self.segment.varies(&factor) {
                    let own = self.factorial_with_ratio(&factor)?.pow(count);
                    factorials =
                        if divides { self.over(&factorials, &own)? } else { &factorials * &own };
                }
            }
        }
        let base = self.over(&(ratio * &factorials), &self.at(&factorials, Site::Near(1))?)?;
        if self.segment.varies(&base) {
            return Err(NONE);
        }
        self.tidy(&factorials * &base.raised(&k, self.budget)?)
    }

    /// (k + a − 1)! for the factor ±(k + a), or 1/(a − k)! for ±(a − k) if a grows with the size.
    fn factorial_with_ratio(&self, factor: &Scalar) -> Found {
        let k = self.segment.formula(Site::MIDDLE);
        let is_shift = |own: &Scalar| !self.segment.varies(&(own - &k));
        let rising = [factor.clone(), -factor].into_iter().find(is_shift).ok_or(NONE)?;
        let parts = (&rising - &k).integer_combination().ok_or(NONE)?;
        match parts.iter().any(|(of, times)| of.is_some() && *times < 0.into()) {
            true => self.over(&Scalar::ONE, &(-&rising).factorial(self.budget)?),
            false => Ok((&rising - &Scalar::ONE).factorial(self.budget)?),
        }
    }

    /// The same, with (x + 1)·x! written as (x + 1)!.
    fn absorbed(&self, value: Scalar) -> Found {
        let degree = |x: &Scalar| {
            let (above, below) = x.fraction();
            let own = [&self.segment.state, &self.segment.size];
            own.map(|x| above.degree(x) + below.degree(x)).iter().sum::<usize>()
        };
        for variable in value.variables() {
            let Definition::Factorial(of) = variable.definition() else { continue };
            let next = of + &Scalar::ONE;
            let longer = [(variable.clone(), self.over(&next.factorial(self.budget)?, &next)?)];
            let other = value.substitute(&longer, self.budget)?;
            if degree(&other) < degree(&value) {
                return self.absorbed(other);
            }
        }
        Ok(value)
    }

    /// A G with G(k) − G(k − 1) = term(k), by Gosper's algorithm on each kind of power in it.
    fn sum(&self, term: &Scalar) -> Found {
        let ((above, below), mut kinds) = (term.fraction(), BTreeMap::<Monomial, Vec<_>>::new());
        for part in above.terms() {
            let kind = part.0.iter().filter(|(x, _)| self.grows(x)).cloned().collect();
            kinds.entry(kind).or_default().push(part);
        }
        let mut sum = Scalar::ZERO;
        for parts in kinds.into_values() {
            let part = self.over(&Polynomial::from_terms(&parts).into(), &below.clone().into())?;
            let ratio = self.over(&part, &self.at(&part, Site::Near(-1))?)?;
            if ratio.variables().iter().any(|x| self.grows(x)) {
                return Err(NONE);
            }
            let tail = self.segment.whole().middle().tail;
            let remainder = telescope::remainder(&tail, &ratio, self.budget)?.ok_or(NONE)?;
            sum = self.tidy(&sum - &(&remainder * &part))?;
        }
        Ok(sum)
    }

    /// An h with h(k + 1) − h(k) = step(k).
    fn with_steps(&self, step: &Scalar) -> Found {
        self.tidy(&self.sum(step)? - step)
    }

    /// One solution of the middle's equation, and one without its source that is not constant.
    fn general_solution(&self, [down, up]: &[Scalar; 2], source: &Scalar) -> Found<[Scalar; 2]> {
        if up.is_zero() {
            return Ok([self.sum(&self.over(source, down)?)?, Scalar::ZERO]);
        } else if down.is_zero() {
            return Ok([self.with_steps(&self.over(&-source, up)?)?, Scalar::ZERO]);
        }
        let free = self.product(&self.at(&self.over(down, up)?, Site::Near(1))?)?;
        let forced = &free * &self.sum(&self.over(&-source, &(up * &free))?)?;
        Ok([self.with_steps(&self.tidy(forced)?)?, self.with_steps(&free)?])
    }

    /// The values of the unknowns that make each row, whose last number stands alone, sum to 0.
    fn solve(&self, mut rows: Vec<Vec<Scalar>>, count: usize) -> Found<Vec<Scalar>> {
        let mut pivots = Vec::new();
        for column in 0..count {
            let Some(place) = rows.iter().position(|row| !row[column].is_zero()) else { continue };
            let pivot = rows.remove(place);
            for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
                let share = self.over(&row[column], &pivot[column])?;
                for (entry, by) in row.iter_mut().zip(&pivot).filter(|(_, by)| !by.is_zero()) {
                    *entry = self.tidy(&*entry - &(&share * by))?;
                }
                row[column] = Scalar::ZERO;
            }
            pivots.push((column, pivot));
        }
        let mut values = vec![Scalar::ZERO; count];
        for (column, row) in pivots.into_iter().rev() {
            let rest: Scalar = row.iter().zip(&values).map(|(x, y)| x * y).sum();
            values[column] = self.over(&-&(&rest + &row[count]), &row[column])?;
        }
        Ok(values)
    }
}

pub fn antidifference(segment: &Segment, term: &Scalar, budget: &Budget) -> Found {
    Algebra { segment, budget }.sum(term)
}

/// Each weight is the one before it, times the chance of the step up over that of the step back.
pub fn product_formula(Walk { layout, steps }: &Walk, budget: &Budget) -> Found<Vec<Scalar>> {
    let (algebra, [first, last]) = (Algebra { segment: &layout.segment, budget }, layout.edges());
    let mut weights = vec![Scalar::ONE];
    for (site, pair) in layout.sites().skip(1).zip(steps.windows(2)) {
        let ([_, up], [down, onward]) = (&pair[0], &pair[1]);
        let flow = algebra.at(&(&weights[weights.len() - 1] * up), last)?;
        let weight = algebra.over(&flow, &algebra.at(down, first)?)?;
        weights.push(if site.is_near() {
            let shape =
                algebra.product(&algebra.over(onward, &algebra.at(down, Site::Near(1))?)?)?;
            algebra.over(&(&weight * &shape), &algebra.at(&shape, first)?)?
        } else {
            weight
        });
    }
    weights.into_iter().map(|weight| algebra.absorbed(weight)).collect()
}

/// Each listed state has one unknown, and the middle has the two constants of its general solution.
pub fn differences(
    Walk { layout, steps }: &Walk,
    given: &[Option<Entry>],
    source: &Scalar,
    budget: &Budget,
) -> Found<Vec<Scalar>> {
    let (algebra, count) = (Algebra { segment: &layout.segment, budget }, steps.len() + 1);
    let middle = layout.place(Site::MIDDLE);
    budget.spend(50 * (count as u64).pow(2))?;
    let general = given[middle].is_none().then(|| algebra.general_solution(&steps[middle], source));
    let general = general.transpose()?;
    // The value at a site, as multiples of the unknowns and then a number.
    let value = |site: Site| -> Found<Vec<Scalar>> {
        let (place, mut row) = (layout.place(site), vec![Scalar::ZERO; count + 1]);
        match &given[place] {
            Some(known) => row[count] = known.clone().unwrap_or(Scalar::ZERO),
            None => row[place] = Scalar::ONE,
        }
        if let Some([forced, free]) = general.as_ref().filter(|_| place == middle) {
            (row[count - 1], row[count]) = (algebra.at(free, site)?, algebra.at(forced, site)?);
        }
        Ok(row)
    };
    let mut rows = Vec::new();
    for site in layout.listed().chain(layout.edges()).filter(|&x| given[layout.place(x)].is_none())
    {
        let (own, mut row) = (value(site)?, vec![Scalar::ZERO; count + 1]);
        row[count] = source.clone();
        for (step, chance) in [-1, 1].into_iter().zip(&steps[layout.place(site)]) {
            let chance = algebra.at(chance, site)?;
            if !chance.is_zero() {
                for (entry, (next, own)) in
                    row.iter_mut().zip(value(site.moved(step))?.iter().zip(&own))
                {
                    *entry = algebra.tidy(&*entry + &(&chance * &(next - own)))?;
                }
            }
        }
        rows.push(row);
    }
    let unknowns = [algebra.solve(rows, count)?, vec![Scalar::ONE]].concat();
    let formula = |site| algebra.tidy(value(site)?.iter().zip(&unknowns).map(|(x, y)| x * y).sum());
    layout.sites().map(formula).collect()
}

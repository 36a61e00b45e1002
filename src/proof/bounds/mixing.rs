//! The mixing time from powers that are rounded down. It is exact, or else not found.

use super::grid::{Grid, Rounded, Rows, with_places};
use super::{Need, linear, operands, passage, systems};
use crate::chain::bounds::VectorBounds;
use crate::chain::{Matrix, Value};
use crate::number::{IBig, Interval, Scalar, Signs, UBig};
use crate::proof::Checker;
use crate::proof::rules::mixing::{self, Climb};
use crate::proof::rules::{Argument, Outcome, long_run, vectors};

/// Places beyond those asked for, as each of the many steps loses a little mass.
const SPARE_PLACES: u64 = 24;

pub fn mixing_time(cx: &mut Checker, k: &Argument, epsilon: &Argument, bits: u64) -> Outcome {
    let chain = systems::chain(k)?;
    // No bounds show that a distance is 0.
    if chain.fact.is_rates()
        || epsilon.fact.bounded().is_some()
        || epsilon.number()?.compare(&Scalar::ZERO).is_none_or(|x| x.is_eq())
    {
        return Err(Need::Exact.into());
    }
    let (classes, pi) = if k.fact.bounded().is_some() {
        let classes = systems::classes(cx, &chain)?;
        let (class, size) = (systems::only_closed(cx, &classes)?, cx.space.len().ilog2());
        let pi =
            linear::stationary(cx, &classes.kernel, class, bits + SPARE_PLACES + u64::from(size))?;
        (classes, pi)
    } else {
        let long_run = k.long_run(cx)?;
        (long_run.classes.clone(), operands::near(cx, &long_run::unique(&long_run)?, bits)?)
    };
    let Some(eps) = mixing::attainable(cx, &classes, epsilon)? else {
        return Ok(Value::Infinity.into());
    };
    let kernel = &classes.kernel;
    let time = with_places!(bits + SPARE_PLACES, search(cx, kernel, &pi, eps))?;
    Ok(time.map(|time| Scalar::from(time as i64)).into())
}

fn search<F: Rounded>(
    grid: Grid,
    cx: &mut Checker,
    kernel: &Matrix,
    pi: &VectorBounds,
    eps: Scalar,
) -> Outcome<Option<u64>> {
    let low = passage::column::<F>(grid, cx, &vectors::difference(cx, &pi.centre, &pi.radius)?)?;
    let (kernel, pi_lost) = (grid.dense::<F>(cx, kernel)?, grid.lost(&low));
    let pi = low.iter().map(F::units).collect();
    mixing::first_mixed(cx, &RoundedPowers { grid, kernel, pi, pi_lost, eps })
}

struct RoundedPowers<F> {
    grid: Grid,
    kernel: Rows<F>,
    /// The units of π, rounded down, and how many that loses.
    pi: Vec<UBig>,
    pi_lost: UBig,
    eps: Scalar,
}

impl<F: Rounded> Climb for RoundedPowers<F> {
    type Power = Rows<F>;

    fn start(&self, cx: &Checker) -> Outcome<Rows<F>> {
        self.grid.dense(cx, &Matrix::identity(self.pi.len()))
    }

    fn next(&self, cx: &Checker, power: &Rows<F>) -> Outcome<Rows<F>> {
        self.product(cx, &self.kernel, power)
    }

    fn product(&self, cx: &Checker, left: &Rows<F>, right: &Rows<F>) -> Outcome<Rows<F>> {
        Ok(self.grid.product(left, right, cx.budget)?)
    }

    fn steps_are_cheaper(&self, half: &Rows<F>, steps: u64) -> bool {
        let cost = |rows: &Rows<F>| self.grid.product_cost(rows, self.pi.len());
        let test = self.grid.cost(16 * (self.pi.len() as u64).pow(2));
        (cost(&self.kernel) + test).saturating_mul(steps) < 2 * cost(half)
    }

    fn bytes(&self, _: &Rows<F>) -> u64 {
        self.grid.bytes((self.pi.len() as u64).pow(2))
    }

    /// The distance is the total by which a row exceeds π. Rounding the row down lowers that by at
    /// most its lost mass, and rounding π down raises it by at most π's.
    fn mixed(&self, cx: &mut Checker, power: &Rows<F>, _: u64) -> Outcome<bool> {
        cx.budget.spend(self.grid.cost(16 * (self.pi.len() as u64).pow(2)))?;
        let (mut least, mut most) = (IBig::ZERO, IBig::ZERO);
        for row in power {
            let entries = row.iter().map(F::units).zip(&self.pi);
            let excess: UBig = entries.filter(|(x, pi)| x > *pi).map(|(x, pi)| x - pi).sum();
            least = least.max(IBig::from(excess.clone()) - &self.pi_lost);
            most = most.max((excess + self.grid.lost(row)).into());
        }
        let [least, most] = [least, most].map(|units| Scalar::ratio(units, self.grid.one()));
        let gap = &Interval::between(least, most) - &Interval::point(self.eps.clone());
        Ok(gap.has_signs(Signs::NonPositive).ok_or(Need::Tighter)?)
    }
}

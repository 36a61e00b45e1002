//! Carries the law of the derived chain forward, from the first time of a question to its horizon.

use super::memory::{Meeting, Memories, When};
use super::{Flaw, Plan, Tally};
use crate::chain::{Matrix, State, Vector};
use crate::limits::Pace;
use crate::number::{Scalar, cleared};
use crate::proof::Checker;
use crate::proof::rules::{Outcome, advance};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::hash_map::Entry;

/// Up to this many steps are taken one by one, unless the paths all share one memory.
const SHORT_GAP: i64 = 8;

/// The joint law of a memory and a state, with the moments of the tallies there.
#[derive(Clone, Debug)]
pub struct Law {
    /// For each memory and state, the mean of each product of powers of the tallies on the paths
    /// that lead there, over `scale`. The first is the probability.
    pub moments: IndexMap<(usize, State), Vec<Scalar>, FxBuildHasher>,
    pub scale: Scalar,
    /// For each tally, one more than its highest power.
    sides: Vec<usize>,
}

impl Law {
    /// The law at the horizon, with the moments that the value's power of this `order` needs.
    pub(super) fn at_horizon(
        cx: &mut Checker,
        plan: &Plan,
        memories: &mut Memories,
        order: u32,
    ) -> Outcome<Self> {
        let mut law = Self::start(cx, plan, memories, order)?;
        let kernel = &plan.process.kernel;
        cx.budget.spend(10 * kernel.pool().len() as u64)?;
        let (whole, denominator) = cleared(kernel.pool().iter(), 0, cx.budget)?;
        let mut steps = Steps {
            plan,
            kernel: kernel.with_pool(whole),
            denominator,
            costs: FxHashMap::default(),
        };
        let last_read = plan.readers.iter().rposition(|readers| !readers.is_empty());
        for (place, (earlier, time)) in (1..).zip(plan.times.iter().tuple_windows()) {
            let gap = cx.add(time, &-earlier)?;
            let alone = law.moments.keys().map(|key| key.0).all_equal();
            if !plan.runs()
                && gap.as_i64().is_none_or(|gap| gap > if alone { 1 } else { SHORT_GAP })
            {
                law = law.leap(cx, kernel, &gap)?;
            } else {
                // No budget lasts for 2⁶³ steps, and where nothing runs the time does not matter.
                let [first, gap] = [earlier, &gap].map(|x| x.as_i64().unwrap_or(i64::MAX) as u64);
                let mut pace = Pace::new(gap, cx.budget);
                for time in first..first + gap {
                    pace.check(time - first, cx.budget)?;
                    // Once every set is met, nothing more happens until a state is asked for.
                    let is_over = |key: &(usize, State)| plan.is_over(memories.get(key.0));
                    if law.moments.is_empty()
                        || last_read < Some(place) && law.moments.keys().all(is_over)
                    {
                        return Ok(law);
                    }
                    if time > first {
                        law = law.observe(cx, plan, memories, When::Between(time))?;
                    }
                    law = steps.take(cx, &law, memories, time)?;
                }
            }
            law = law.observe(cx, plan, memories, When::Named(place))?;
        }
        Ok(law)
    }

    /// A chain with no start begins at its first named time, in the one state that the condition allows.
    pub(super) fn start(
        cx: &mut Checker,
        plan: &Plan,
        memories: &mut Memories,
        order: u32,
    ) -> Outcome<Self> {
        let size = plan.process.kernel.size();
        let sides = plan.degrees.iter().map(|&degree| u64::from(degree) * u64::from(order) + 1);
        let count = sides.clone().fold(1, u64::saturating_mul);
        cx.budget.allow_items(count)?;
        cx.budget.allow_work(count.saturating_pow(2).saturating_mul(200))?;
        cx.budget.spend(count.saturating_mul(plan.tallies.len() as u64) + 5 * size as u64)?;
        let start = plan.process.start.as_deref().cloned();
        let start = start.unwrap_or_else(|| Vector::constant(size, Scalar::ONE));
        let sides = sides.map(|side| side as usize).collect();
        let mut law = Self { moments: IndexMap::default(), scale: start.scale().clone(), sides };
        // Sums start at 0, and powers at 1.
        let is_one = |powers: Vec<usize>| {
            powers.iter().zip(&plan.tallies).all(|(&k, tally)| k == 0 || tally.is_power())
        };
        let ones: Vec<_> = (0..count as usize).map(|index| is_one(law.powers(index))).collect();
        for state in start.states().filter(|&state| !start.weight(state).is_zero()) {
            let moment =
                |&is_one: &bool| if is_one { start.weight(state).clone() } else { Scalar::ZERO };
            law.add(cx, (0, state), ones.iter().map(moment).collect())?;
        }
        let law = law.observe(cx, plan, memories, When::Named(0))?;
        if plan.process.start.is_none() && law.moments.len() > 1 {
            let (chain, time) = (plan.process.name.clone(), plan.times[0].to_string());
            return Err(Flaw::NoStart { chain, time }.into());
        }
        Ok(law)
    }

    /// The power of each tally in the moment at a place.
    pub(super) fn powers(&self, mut index: usize) -> Vec<usize> {
        let power = |side: &usize| {
            let power = index % side;
            index /= side;
            power
        };
        self.sides.iter().map(power).collect()
    }

    /// The place of the moment with these powers.
    pub fn index(&self, powers: &[usize]) -> usize {
        powers.iter().zip(&self.sides).rev().fold(0, |index, (power, side)| index * side + power)
    }

    /// How many moments each node has.
    pub(super) fn count(&self) -> usize {
        self.sides.iter().product()
    }

    /// The place of the moment with one more factor of a tally, and the new power, if that is kept.
    pub(super) fn raised(&self, index: usize, tally: usize) -> Option<(usize, usize)> {
        let mut powers = self.powers(index);
        powers[tally] += 1;
        (powers[tally] < self.sides[tally]).then(|| (self.index(&powers), powers[tally]))
    }

    /// Only the nodes whose probability is proved not to be 0.
    pub(super) fn without_zeros(self, cx: &mut Checker) -> Outcome<Self> {
        let mut law = self.emptied();
        for (key, moments) in self.moments {
            if !cx.is_zero(&moments[0])? {
                law.moments.insert(key, moments);
            }
        }
        Ok(law)
    }

    /// The place of a node that has mass, with 1 standing in for each of its moments.
    pub(super) fn admit(&mut self, key: (usize, State)) -> State {
        self.moments.insert_full(key, vec![Scalar::ONE; self.count()]).0 as State
    }

    pub(super) fn emptied(&self) -> Self {
        Self { moments: IndexMap::default(), scale: self.scale.clone(), sides: self.sides.clone() }
    }

    fn add(&mut self, cx: &Checker, key: (usize, State), moments: Vec<Scalar>) -> Outcome<()> {
        cx.budget.spend(80 + 20 * moments.len() as u64)?;
        let Some(known) = self.moments.get_mut(&key) else {
            let bytes = 80 + moments.iter().map(Scalar::bytes).sum::<u64>();
            self.moments.insert(key, moments);
            return Ok(cx
                .budget
                .allow_bytes(bytes.saturating_mul(2 * self.moments.len() as u64))?);
        };
        known
            .iter_mut()
            .zip(moments)
            .try_for_each(|(known, more)| cx.add(known, &more).map(|sum| *known = sum))
    }

    /// Changes moments as the tally at a place becomes `factor · tally + gain`.
    fn shift(
        &self,
        cx: &Checker,
        moments: &mut [Scalar],
        tally: usize,
        (factor, gain): (&Scalar, &Scalar),
    ) -> Outcome<()> {
        cx.budget.spend(tally as u64)?;
        let (stride, side) = (self.sides[..tally].iter().product::<usize>(), self.sides[tally]);
        // Each pass trades one old factor for a new one, in the powers that have one left.
        for pass in 1..side {
            for index in (0..moments.len()).rev().filter(|index| index / stride % side >= pass) {
                let kept = cx.multiply(&moments[index], factor)?;
                moments[index] = cx.add(&kept, &cx.multiply(&moments[index - stride], gain)?)?;
            }
        }
        Ok(())
    }

    fn observe(
        mut self,
        cx: &mut Checker,
        plan: &Plan,
        memories: &mut Memories,
        when: When,
    ) -> Outcome<Self> {
        let mut next = self.emptied();
        for (key, mut moments) in std::mem::take(&mut self.moments) {
            let seen = memories.observe(cx, plan, key, when)?;
            let Some((memory, gains)) = seen else { continue };
            for (tally, gain) in gains {
                self.shift(cx, &mut moments, tally, (&Scalar::ONE, &gain))?;
            }
            next.add(cx, (memory, key.1), moments)?;
        }
        Ok(next)
    }

    /// Chapman–Kolmogorov: many steps at once, in which no memory or tally changes.
    fn leap(self, cx: &mut Checker, kernel: &Matrix, steps: &Scalar) -> Outcome<Self> {
        let mut next = Self { scale: Scalar::ONE, ..self.emptied() };
        let count = self.count();
        let by_memory =
            self.moments.iter().sorted_by_key(|(key, _)| key.0).chunk_by(|(key, _)| key.0);
        for (memory, entries) in &by_memory {
            cx.budget.allow_bytes(3 * Scalar::BYTES * (count * kernel.size()) as u64)?;
            cx.budget.spend(30 * (count * kernel.size()) as u64)?;
            let mut rows = vec![vec![Scalar::ZERO; kernel.size()]; count];
            for (key, moments) in entries {
                rows.iter_mut()
                    .zip(moments)
                    .for_each(|(row, moment)| row[key.1 as usize] = moment.clone());
            }
            for row in &mut rows {
                let before = row.drain(..).collect::<Vector>().scaled(&self.scale);
                let after = advance(cx, &before, kernel, steps)?;
                *row = cx.entries(&after)?;
            }
            for state in (0..kernel.size()).filter(|&state| !rows[0][state].is_zero()) {
                next.add(
                    cx,
                    (memory, state as State),
                    rows.iter().map(|row| row[state].clone()).collect(),
                )?;
            }
        }
        Ok(next)
    }
}

/// Single moves of the chain, with what they pay.
struct Steps<'a> {
    plan: &'a Plan,
    /// The kernel times `denominator`, so that sums need no gcd.
    kernel: Matrix,
    denominator: Scalar,
    costs: FxHashMap<(usize, State, State), Scalar>,
}

impl Steps<'_> {
    /// The law one move after this time, before the new state is observed.
    fn take(
        &mut self,
        cx: &mut Checker,
        law: &Law,
        memories: &Memories,
        time: u64,
    ) -> Outcome<Law> {
        let mut next = Law { scale: cx.divide(&law.scale, &self.denominator)?, ..law.emptied() };
        let begun = self.plan.payments().filter(|(_, payment)| payment.first <= time);
        let begun = begun
            .map(|(tally, payment)| Ok((tally, payment, payment.faded(cx, time - payment.first)?)));
        let begun = begun.collect::<Outcome<Vec<_>>>()?;
        for (&(memory, from), moments) in &law.moments {
            let met = &memories.get(memory).met;
            for (to, chance) in self.kernel.row(from) {
                cx.budget.spend(10 * self.plan.tallies.len() as u64)?;
                let moved = moments.iter().map(|moment| cx.multiply(moment, chance));
                let mut moved = moved.collect::<Outcome<Vec<_>>>()?;
                for (tally, payment, factor) in
                    begun.iter().filter(|x| x.1.is_due(&self.plan.hits, met, to))
                {
                    let key = (*tally, from, if payment.per_move { to } else { from });
                    let cost = match self.costs.entry(key) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => new.insert(payment.cost(cx, from, to)?),
                    };
                    let gain = cx.multiply(cost, factor)?;
                    law.shift(cx, &mut moved, *tally, (&Scalar::ONE, &gain))?;
                }
                for (tally, kind) in self.plan.tallies.iter().enumerate() {
                    if let Tally::Power { base, hit } = kind
                        && met[*hit] == Meeting::Pending
                    {
                        law.shift(cx, &mut moved, tally, (base, &Scalar::ZERO))?;
                    }
                }
                next.add(cx, (memory, to), moved)?;
            }
        }
        Ok(next)
    }
}

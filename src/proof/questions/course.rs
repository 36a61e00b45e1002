//! A question in continuous time, as linear maps that lead from the start to the answer.
//!
//! Between two times of the question the derived chain has constant rates, and the moments of its
//! tallies obey the forward equation with one more term: the mean of Aᵏ gains k·cost·Aᵏ⁻¹. In a
//! positive time every path can be taken, so the graph alone says which nodes have mass.

use super::answer::{self, Part};
use super::derived::Stretch;
use super::memory::{Memories, When};
use super::moments::Systems;
use super::{Derived, Flaw, Law, Plan};
use crate::chain::{Matrix, MatrixBuilder, State, Vector};
use crate::number::Scalar;
use crate::proof::rules::{Outcome, transition, vectors};
use crate::proof::{Checker, Fault};

/// A vector has an entry for each moment of each node, node by node.
#[derive(Debug)]
pub struct Course {
    /// For each moment of a node, the sum of its powers. The first moment is the probability.
    pub degrees: Vec<usize>,
    /// Its probabilities sum to at most 1, and its other moments are 0.
    pub start: Vector,
    pub legs: Vec<Leg>,
    /// For each power of the value from 0, what each entry after the last leg adds to its mean over
    /// the paths that meet the condition. Those paths have a positive probability.
    pub weights: Vec<Vector>,
}

/// From one time of the question to the next.
#[derive(Debug)]
pub struct Leg {
    /// The nodes that have mass at its start come first. The rates between the nodes act on each
    /// moment alike; every other entry leads from a moment to one of the next degree.
    pub matrix: Matrix,
    /// It is positive.
    pub length: Scalar,
    /// What each node becomes once the state at the end is seen; `None` if the condition has failed.
    pub next: Vec<Option<State>>,
}

impl Course {
    /// The course for the moments up to an order or, if the value can be infinite, its sign.
    pub fn of(cx: &mut Checker, plan: &Plan, order: u32) -> Outcome<Result<Self, bool>> {
        let mut memories = Memories::new(plan);
        let mut law = Law::start(cx, plan, &mut memories, order)?.without_zeros(cx)?;
        let start = law.moments.values().flatten().cloned().collect::<Vector>().scaled(&law.scale);
        let mut legs = Vec::new();
        for place in 1..plan.times.len() {
            legs.push(Leg::to(cx, plan, &mut law, &mut memories, place)?);
        }
        let derived = Derived::new(cx, plan, &law, &mut memories)?;
        if let Some(positive) = answer::infinite_sign(cx, &law, &derived)? {
            return Ok(Err(positive));
        } else if derived.is_impossible() {
            return Err(Flaw::Impossible.into());
        }
        let degrees: Vec<_> =
            (0..law.count()).map(|index| law.powers(index).iter().sum()).collect();
        let mut systems = Systems::new(plan, &memories, &derived, &law, order);
        let weight = |order| {
            let mut weight = vec![Scalar::ZERO; law.moments.len() * degrees.len()];
            for Part { earlier, rest, factor, .. } in answer::parts(cx, &law, &mut systems, order)?
            {
                let rest = cx.entries(&vectors::times(cx, &rest, &factor)?)?;
                for (sum, more) in weight.iter_mut().skip(earlier).step_by(degrees.len()).zip(rest)
                {
                    *sum = cx.add(sum, &more)?;
                }
            }
            Ok(Vector::from_iter(weight))
        };
        let weights = (0..=order).map(weight).collect::<Outcome<_>>()?;
        Ok(Ok(Self { degrees, start, legs, weights }))
    }

    /// The moments if the law does not matter, as every weight is a multiple of the first.
    fn certain(&self, cx: &mut Checker) -> Outcome<Option<Vec<Scalar>>> {
        let (first, mut moments) = (&self.weights[0], Vec::new());
        let one = first.states().find(|&entry| first.weight(entry).is_one());
        let Some(one) = one.filter(|_| !self.legs.is_empty()) else { return Ok(None) };
        for weight in &self.weights {
            let factor = weight.weight(one);
            cx.budget.spend(10 * first.len() as u64)?;
            let is_alike = |entry: State| match first.weight(entry) {
                x if x.is_zero() => weight.weight(entry).is_zero(),
                x => x.is_one() && weight.weight(entry) == factor,
            };
            if !first.states().all(is_alike) {
                return Ok(None);
            }
            moments.push(factor.clone());
        }
        Ok(Some(moments))
    }

    /// The mean of each power of the value given the condition, in closed form.
    pub fn moments(&self, cx: &mut Checker) -> Outcome<Vec<Scalar>> {
        if let Some(moments) = self.certain(cx)? {
            return Ok(moments);
        }
        let mut law = self.start.clone();
        for leg in &self.legs {
            let mut start = cx.entries(&law)?;
            start.resize(leg.matrix.size(), Scalar::ZERO);
            let end =
                transition::evolved(cx, &[Vector::from_iter(start)], &leg.matrix, &leg.length)?;
            let (count, mut seen) = (self.degrees.len(), Vec::new());
            for (moments, next) in cx.entries(&end[0])?.chunks(count).zip(&leg.next) {
                let Some(first) = next.map(|next| next as usize * count) else { continue };
                seen.resize(seen.len().max(first + count), Scalar::ZERO);
                for (sum, moment) in seen[first..].iter_mut().zip(moments) {
                    *sum = cx.add(sum, moment)?;
                }
            }
            law = Vector::from_iter(seen);
        }
        let sums = self.weights.iter().map(|weight| vectors::dot(cx, &law, weight));
        let sums = sums.collect::<Outcome<Vec<_>>>()?;
        let share = sums[0].reciprocal().ok_or(Fault::from(Flaw::Impossible))?;
        sums.iter().map(|sum| cx.multiply(sum, &share)).collect()
    }
}

impl Leg {
    /// The leg up to the time at a place. The law, of which only the nodes matter, is moved on.
    fn to(
        cx: &mut Checker,
        plan: &Plan,
        law: &mut Law,
        memories: &mut Memories,
        place: usize,
    ) -> Outcome<Self> {
        let stretch = Stretch::before(cx, plan, place)?;
        let derived = Derived::explore(cx, plan, law, memories, &stretch)?;
        let (matrix, mut next) = (with_moments(cx, &derived, law)?, Vec::new());
        *law = law.emptied();
        for node in &derived.nodes {
            let observe = |node| memories.observe(cx, plan, node, When::Named(place));
            let seen = node.map(observe).transpose()?.flatten().zip(*node);
            next.push(seen.map(|((memory, _), (_, state))| law.admit((memory, state))));
        }
        cx.budget
            .allow_bytes(derived.nodes.len() as u64 * Scalar::BYTES * 4 * law.count() as u64)?;
        cx.budget.store(matrix.bytes())?;
        let length = cx.add(&plan.times[place], &-&plan.times[place - 1])?;
        Ok(Self { matrix, length, next })
    }
}

/// The matrix of the forward equation for all the moments.
fn with_moments(cx: &Checker, derived: &Derived, law: &Law) -> Outcome<Matrix> {
    let (rates, count) = (&*derived.kernel, law.count());
    if count == 1 {
        return Ok(rates.clone());
    }
    let entries = (rates.stored() + rates.size() * (1 + derived.costs.len())) as u64 * count as u64;
    cx.budget.allow_transitions(entries)?;
    cx.budget.spend(entries.saturating_mul(vectors::pooling_cost(rates.pool()) + 40))?;
    let (mut matrix, at) =
        (MatrixBuilder::default(), |node, index| node * count as State + index as State);
    for from in rates.states() {
        for index in 0..count {
            rates.row(from).for_each(|(to, rate)| matrix.push(at(to, index), rate.clone()));
            for (tally, costs) in derived.costs.iter().enumerate() {
                if let Some((higher, power)) = law.raised(index, tally) {
                    let gain = cx.multiply(costs.get(from, from), &(power as i64).into())?;
                    matrix.push(at(from, higher), gain);
                }
            }
            matrix.end_row();
        }
    }
    Ok(matrix.finish())
}

//! Bounds on a question about fixed times, in continuous time.
//!
//! Each leg is made the rates of a chain, so that it is a [`Passage`]. A sink takes the paths that
//! fail the condition. Where tallies grow, each moment is split into a positive and a negative part,
//! is scaled down by its degree, and loses mass to the sink at one rate, which is at least what it
//! passes on to higher moments. That loss is a factor common to all moments, and so cancels.

use super::operands::{self, SPARE_BITS};
use super::{Bounded, Need, Passage, arithmetic};
use crate::chain::bounds::{Bounds, Kind, VectorBounds};
use crate::chain::{Matrix, MatrixBuilder, State, Value, Vector};
use crate::number::{Interval, Scalar, Signs};
use crate::proof::questions::{Course, Leg, Plan};
use crate::proof::rules::rates::rate_above;
use crate::proof::rules::{Argument, Outcome, vectors};
use crate::proof::{Checker, Op};

pub fn question(
    cx: &mut Checker,
    op: &Op,
    x: &[Argument],
    (plan, order): (Plan, u32),
    bits: u64,
) -> Outcome {
    let course = Course::of(cx, &plan, order)?.map_err(|_| Need::Exact)?;
    let vectors = course.weights.iter().chain([&course.start]).map(|x| Value::from(x.clone()));
    let legs =
        course.legs.iter().flat_map(|leg| [leg.matrix.clone().into(), leg.length.clone().into()]);
    if vectors.chain(legs).any(|value| value.has_parameters()) {
        return Err(Need::Exact.into());
    }
    let bounds = (bits > 0).then(|| enclose(cx, &course, bits).map(Bounds::Number)).transpose()?;
    Bounded::fact(Kind::Number, op, x, bounds)
}

fn enclose(cx: &mut Checker, course: &Course, bits: u64) -> Outcome<Interval> {
    let layout = Layout::of(cx, course)?;
    let weights = course.weights.iter().map(|weight| layout.weights(cx, weight, bits));
    let weights = weights.collect::<Outcome<Vec<_>>>()?;
    let size = arithmetic::largest(cx, &weights[weights.len() - 1].centre)?;
    let fine = bits + size.bits().saturating_sub(size.denominator_bits());

    let mut low = layout.spread(cx.entries(&course.start)?, |_| Scalar::ZERO);
    low[SINK] = &Scalar::ONE - &cx.total(low.iter().cloned().map(Ok))?;
    let (mut low, mut lost) = (Vector::from_iter(low), None);
    for leg in &course.legs {
        let rates = layout.rates(cx, &leg.matrix)?;
        let start = low.states().map(|state| low.weight(state).clone());
        let start = start.chain(std::iter::repeat(Scalar::ZERO)).take(rates.size());
        let start = start.collect::<Vector>().scaled(low.scale());
        let end = Passage::time(cx, &rates, &leg.length)?.onward(cx, &start, fine)?;
        (low, lost) = (layout.seen(cx, leg, &end.centre)?, end.spread);
    }
    // With no leg there is nothing to round, and the exact rule is as quick.
    let law = VectorBounds::with_spread(low, lost.ok_or(Need::Exact)?);
    let sums = weights.iter().map(|weight| arithmetic::dot(cx, &law, weight));
    let sums = sums.collect::<Outcome<Vec<_>>>()?;
    let share = sums[0].reciprocal().ok_or(Need::Tighter)?;
    let mean = |power: usize| (&sums[power] * &share).shortened(2 * (fine + SPARE_BITS));
    cx.budget.spend(sums.iter().map(Interval::cost).sum::<u64>().saturating_mul(8))?;
    Ok(match sums.len() {
        2 => mean(1),
        _ => &mean(2) - &mean(1).pow(2, 2 * (fine + SPARE_BITS)),
    })
}

const SINK: usize = 0;

/// The states of the chain that stands for the moments: the sink, and then the parts of each.
struct Layout<'a> {
    degrees: &'a [usize],
    /// 2 if there are tallies, and else 1.
    parts: usize,
    /// The factor on a moment for each degree.
    unit: Scalar,
    /// The rate at which mass is lost.
    loss: Scalar,
}

impl<'a> Layout<'a> {
    fn of(cx: &mut Checker, course: &'a Course) -> Outcome<Self> {
        let degrees = &course.degrees[..];
        if degrees.len() == 1 {
            return Ok(Self { degrees, parts: 1, unit: Scalar::ONE, loss: Scalar::ZERO });
        }
        let (mut greatest, mut whole) = (Scalar::ONE, Scalar::ONE);
        for Leg { matrix, length, .. } in &course.legs {
            whole = cx.add(&whole, &rate_above(cx, length)?)?;
            for from in matrix.states() {
                let gains = matrix.row(from).filter(|&(to, _)| is_gain(degrees, from, to));
                let total = cx.total(gains.map(|(_, gain)| rate_above(cx, gain)))?;
                greatest = cx.max(&greatest, &total)?;
            }
        }
        let loss = cx.divide(&Scalar::ONE, &whole)?;
        Ok(Self { degrees, parts: 2, unit: cx.divide(&loss, &greatest)?, loss })
    }

    fn place(&self, entry: State, part: usize) -> State {
        1 + entry * self.parts as State + part as State
    }

    /// A 0 for the sink, and then each entry with its negative part.
    fn spread(&self, entries: Vec<Scalar>, negative: impl Fn(&Scalar) -> Scalar) -> Vec<Scalar> {
        let parts = |entry: Scalar| {
            let other = (self.parts == 2).then(|| negative(&entry));
            [Some(entry), other].into_iter().flatten()
        };
        [Scalar::ZERO].into_iter().chain(entries.into_iter().flat_map(parts)).collect()
    }

    fn weights(&self, cx: &mut Checker, weight: &Vector, bits: u64) -> Outcome<VectorBounds> {
        let mut entries = cx.entries(weight)?;
        let inverse = cx.divide(&Scalar::ONE, &self.unit)?;
        for (entry, &degree) in entries.iter_mut().zip(self.degrees.iter().cycle()) {
            (0..degree).try_for_each(|_| cx.multiply(entry, &inverse).map(|more| *entry = more))?;
        }
        operands::near(cx, &Vector::from_iter(self.spread(entries, |entry| -entry)), bits)
    }

    fn rates(&self, cx: &mut Checker, matrix: &Matrix) -> Outcome<Matrix> {
        let cost = vectors::pooling_cost(matrix.pool()) + 20;
        cx.budget
            .spend(cost.saturating_mul(((matrix.stored() + matrix.size()) * self.parts) as u64))?;
        cx.budget.allow_bytes(3 * matrix.bytes())?;
        let mut rates = MatrixBuilder::default();
        rates.end_row();
        for from in matrix.states() {
            for part in 0..self.parts {
                let mut left = self.loss.clone();
                for (to, entry) in matrix.row(from) {
                    if !is_gain(self.degrees, from, to) {
                        rates.push(self.place(to, part), entry.clone());
                        continue;
                    }
                    let is_negative = cx.holds(entry, Signs::Negative)?;
                    let gain = cx.multiply(
                        entry,
                        &if is_negative { -&self.unit } else { self.unit.clone() },
                    )?;
                    left = cx.add(&left, &-&gain)?;
                    rates.push(self.place(to, part ^ usize::from(is_negative)), gain);
                }
                if self.parts == 2 {
                    rates.push(SINK as State, left);
                    rates.push(self.place(from, part), -&self.loss);
                }
                rates.end_row();
            }
        }
        Ok(rates.finish())
    }

    /// The masses once the state at the end of a leg is seen.
    fn seen(&self, cx: &Checker, leg: &Leg, end: &Vector) -> Outcome<Vector> {
        let width = self.degrees.len() * self.parts;
        let nodes = leg.next.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        let mut seen = vec![Scalar::ZERO; 1 + nodes * width];
        for from in end.states() {
            let node = (from as usize).checked_sub(1).map(|place| (place / width, place % width));
            let to = node.and_then(|(node, at)| Some(1 + leg.next[node]? as usize * width + at));
            let sum = &mut seen[to.unwrap_or(SINK)];
            *sum = cx.add(sum, end.weight(from))?;
        }
        Ok(Vector::from_iter(seen).scaled(end.scale()))
    }
}

/// Whether an entry of a leg leads from one moment to another.
fn is_gain(degrees: &[usize], from: State, to: State) -> bool {
    from as usize % degrees.len() != to as usize % degrees.len()
}

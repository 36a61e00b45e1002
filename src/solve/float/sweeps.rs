//! Symmetric Gauss–Seidel sweeps that read each move once, by Eisenstat's trick.
//!
//! Divided by its outflows, a system is I − L − U − C. The moves in L lead to earlier states of the
//! same part and those in U to later ones. A large system has two parts, which are swept side by side,
//! and C holds the moves between them. The parts do not depend on the number of cores.

use super::substitution::add_multiple;
use super::system::System;
use crate::number::parallel;
use std::ops::Range;

/// With fewer moves, a system is one part.
const WORTH_HALVING: usize = 400_000;

/// Moves are in flat lists, as rows of uneven length would defeat the prediction of branches.
struct Move {
    from: u32,
    to: u32,
    weight: f64,
}

/// A run of states, which its moves count from 0. Each list is in the order of its sweep.
struct Part {
    states: Range<usize>,
    /// 1 over each outflow.
    shares: Vec<f64>,
    earlier: Vec<Move>,
    later: Vec<Move>,
    /// Their ends are places in the whole system.
    crossing: Vec<Move>,
}

impl Part {
    fn new(system: &System, forward: &System, states: Range<usize>) -> Self {
        let shares: Vec<_> = states.clone().map(|state| forward.outflow(state).recip()).collect();
        let count = states.clone().map(|state| system.span(state).len()).sum();
        let mut lists = [(); 3].map(|()| Vec::with_capacity(count));
        for ((state, from), share) in states.clone().zip(0..).zip(&shares) {
            for (to, weight) in system.moves(state) {
                let (list, to) = match states.contains(&to) {
                    true => (usize::from(to > state), to - states.start),
                    false => (2, to),
                };
                lists[list].push(Move { from, to: to as u32, weight: weight * share });
            }
        }
        lists.iter_mut().for_each(Vec::shrink_to_fit);
        let [earlier, mut later, crossing] = lists;
        later.reverse();
        Self { states, shares, earlier, later, crossing }
    }
}

fn sweep(moves: &[Move], x: &mut [f64]) {
    moves.iter().for_each(|step| x[step.from as usize] += step.weight * x[step.to as usize]);
}

pub struct Sweeps {
    parts: Vec<Part>,
    size: usize,
    moves: usize,
}

impl Sweeps {
    /// The outflows are those of `forward`.
    pub fn new(system: &System, forward: &System) -> Self {
        let (size, moves) = (system.len(), system.ends.len());
        let length = if moves < WORTH_HALVING { size } else { size.div_ceil(2) };
        let runs = (0..size).step_by(length).map(|first| first..size.min(first + length));
        let part = |states| Part::new(system, forward, states);
        Self { parts: parallel::map(runs.collect(), moves as u64, part), size, moves }
    }

    /// Work units for a sweep each way.
    pub fn cost(&self) -> u64 {
        (2 * self.moves + 4 * self.size) as u64
    }

    pub fn bytes(&self) -> u64 {
        (size_of::<Move>() * self.moves) as u64
    }

    /// Runs a job on each part, with its own stretch of some vectors.
    fn each<const N: usize, T: Send>(
        &self,
        vectors: [&mut [f64]; N],
        job: impl Fn(&Part, [&mut [f64]; N]) -> T + Sync,
    ) -> Vec<T> {
        let mut stretches = vectors.map(|vector| vector.chunks_mut(self.parts[0].states.len()));
        let mut next = || stretches.each_mut().map(|rest| rest.next().expect("a part has states"));
        let jobs = self.parts.iter().map(|part| (part, next())).collect();
        parallel::map(jobs, self.cost(), |(part, own)| job(part, own))
    }

    /// (I − L)⁻¹ times a source that is divided by the outflows.
    pub fn forwards(&self, source: impl Fn(usize) -> f64 + Sync) -> Vec<f64> {
        let mut y = vec![0.0; self.size];
        self.each([&mut y], |part, [y]| {
            for ((y, state), share) in y.iter_mut().zip(part.states.clone()).zip(&part.shares) {
                *y = source(state) * share;
            }
            sweep(&part.earlier, y);
        });
        y
    }

    /// (I − U)⁻¹·s
    pub fn backwards(&self, mut s: Vec<f64>) -> Vec<f64> {
        self.each([&mut s], |part, [s]| sweep(&part.later, s));
        s
    }

    /// With x = (I − U)⁻¹·s and y = (I − L)⁻¹·(U + C)·x, replaces s by L·y + C·x, and gives its size.
    /// A border is taken from it, times its share of the sum of x.
    pub fn both_ways(
        &self,
        s: &mut [f64],
        border: Option<(&[f64], f64)>,
        [x, y]: &mut [Vec<f64>; 2],
    ) -> f64 {
        let total = sum(&self.each([&mut *s, &mut *x], |part, [s, x]| {
            x.copy_from_slice(s);
            sweep(&part.later, x);
            sum(x)
        }));
        largest(&self.each([s, y], |part, [s, y]| {
            // U·x is x − s, and L·y + C·x is y − U·x.
            for ((s, y), x) in s.iter_mut().zip(&mut *y).zip(&x[part.states.clone()]) {
                (*s, *y) = (*s - x, x - *s);
            }
            for step in &part.crossing {
                y[step.from as usize] += step.weight * x[step.to as usize];
            }
            sweep(&part.earlier, y);
            add_multiple(s, 1.0, y);
            if let Some((border, share)) = border {
                add_multiple(s, -share * total, &border[part.states.clone()]);
            }
            largest(s)
        }))
    }
}

pub fn sum(values: &[f64]) -> f64 {
    in_lanes(values, |sum, value| sum + value)
}

pub fn largest(values: &[f64]) -> f64 {
    in_lanes(values, |most, value| if value.abs() > most { value.abs() } else { most })
}

/// A fold from 0, in an order that lets several steps run at once.
#[inline]
fn in_lanes(values: &[f64], step: impl Fn(f64, f64) -> f64) -> f64 {
    let ((runs, end), mut lanes) = (values.as_chunks::<8>(), [0.0; 8]);
    for run in runs {
        (0..8).for_each(|lane| lanes[lane] = step(lanes[lane], run[lane]));
    }
    lanes.iter().chain(end).copied().fold(0.0, step)
}

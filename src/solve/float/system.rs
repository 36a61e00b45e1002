//! The moves among some states, in floats.

use super::convert::floats;
use crate::chain::{Matrix, State};
use crate::limits::{Budget, Exceeded};
use std::collections::VecDeque;
use std::ops::Range;

/// The matrix A with (A·x)(i) = leak(i)·x(i) + Σ weight(i, j)·(x(i) − x(j)). Its diagonal is never
/// stored, so that no small chance is lost by being taken from 1.
#[derive(Clone)]
pub struct System {
    starts: Vec<u32>,
    /// For each move, the place of its end among the states.
    pub ends: Vec<u32>,
    pub weights: Vec<f64>,
    /// For each state, the weight of its moves to states that are not in the system.
    pub leaks: Vec<f64>,
}

impl System {
    pub fn new(kernel: &Matrix, states: &[State], budget: &Budget) -> Result<Self, Exceeded> {
        const OUTSIDE: u32 = u32::MAX;
        let floats = floats(kernel, budget)?;
        let mut places = vec![OUTSIDE; kernel.size()];
        (0..).zip(states).for_each(|(place, &state)| places[state as usize] = place);
        // Where moves lead far apart, looking a place up is a wait for memory.
        let is_whole = states.iter().copied().eq(kernel.states());
        let mut system = Self::with_room(states.len(), kernel.stored());
        for &from in states {
            let mut leak = 0.0;
            for &(to, id) in kernel.cells(from).iter().filter(|cell| cell.0 != from) {
                let place = if is_whole { to } else { places[to as usize] };
                if place == OUTSIDE {
                    leak += floats[id as usize];
                } else {
                    system.ends.push(place);
                    system.weights.push(floats[id as usize]);
                }
            }
            system.leaks.push(leak);
            system.starts.push(system.ends.len() as u32);
        }
        Ok(system)
    }

    fn with_room(size: usize, moves: usize) -> Self {
        let mut starts = Vec::with_capacity(size + 1);
        starts.push(0);
        let (ends, weights) = (Vec::with_capacity(moves), Vec::with_capacity(moves));
        Self { starts, ends, weights, leaks: Vec::with_capacity(size) }
    }

    pub fn len(&self) -> usize {
        self.leaks.len()
    }

    /// Where the moves from a state lie in `ends` and `weights`.
    #[inline]
    pub fn span(&self, from: usize) -> Range<usize> {
        self.starts[from] as usize..self.starts[from + 1] as usize
    }

    #[inline]
    pub fn moves(&self, from: usize) -> impl Iterator<Item = (usize, f64)> {
        let (ends, weights) = (&self.ends[self.span(from)], &self.weights[self.span(from)]);
        ends.iter().zip(weights).map(|(&to, &weight)| (to as usize, weight))
    }

    /// The diagonal of A.
    pub fn outflow(&self, from: usize) -> f64 {
        self.leaks[from] + self.weights[self.span(from)].iter().sum::<f64>()
    }

    /// The same system, but for one state that only leaks. The pattern stays as it is.
    pub fn grounded(&self, ground: usize) -> Self {
        let mut system = self.clone();
        system.weights[self.span(ground)].fill(0.0);
        system.leaks[ground] = 1.0;
        system
    }

    /// Every move turned round. The leaks are not carried over.
    pub fn reversed(&self) -> Self {
        let mut starts = vec![0; self.starts.len()];
        self.ends.iter().for_each(|&to| starts[to as usize + 1] += 1);
        (1..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        let mut next = starts.clone();
        let (mut ends, mut weights) = (vec![0; self.ends.len()], vec![0.0; self.ends.len()]);
        for from in 0..self.len() {
            for (to, weight) in self.moves(from) {
                (ends[next[to] as usize], weights[next[to] as usize]) = (from as u32, weight);
                next[to] += 1;
            }
        }
        Self { starts, ends, weights, leaks: vec![0.0; self.len()] }
    }

    /// The widest level of a breadth-first search along the moves of this system and of any other, or
    /// a width beyond `enough`. Elimination leaves a full matrix of about this size.
    pub fn width(&self, other: Option<&Self>, enough: usize) -> usize {
        let systems = || [self].into_iter().chain(other);
        // A state that very many others touch is eliminated last, and adds only one to that size.
        let hub = 16.max(10 * self.len().isqrt());
        let is_hub = |state| systems().any(|system| system.span(state).len() > hub);
        let mut seen: Vec<_> = (0..self.len()).map(is_hub).collect();
        let mut widest = seen.iter().filter(|&&is_hub| is_hub).count();
        let (mut level, mut next) = (Vec::new(), Vec::new());
        for root in 0..self.len() {
            level.extend((!std::mem::replace(&mut seen[root], true)).then_some(root as u32));
            while !level.is_empty() {
                widest = widest.max(level.len());
                if widest > enough {
                    return widest;
                }
                for from in level.drain(..) {
                    for system in systems() {
                        let ends = system.ends[system.span(from as usize)].iter();
                        next.extend(
                            ends.filter(|&&to| !std::mem::replace(&mut seen[to as usize], true)),
                        );
                    }
                }
                std::mem::swap(&mut level, &mut next);
            }
        }
        widest
    }

    /// Where a long walk ends, which is likely to be a state of fair mass. Every state has a move.
    pub fn likely_state(&self) -> usize {
        let (mut state, mut steps) = (0, 0);
        while steps < self.ends.len().min(400_000) {
            steps += 1 + self.span(state).len();
            let draw = crate::solve::linear::scramble(steps as u64) as f64 / u64::MAX as f64;
            let mut left = draw * self.outflow(state);
            let chosen = self.moves(state).find(|&(_, weight)| {
                left -= weight;
                left <= 0.0
            });
            state = chosen.map_or(state, |(to, _)| to);
        }
        state
    }
}

/// Whether some weights of modest range are in detailed balance with the moves, as far as floats
/// can tell.
pub fn seems_reversible(kernel: &Matrix, budget: &Budget) -> Result<bool, Exceeded> {
    budget.spend(10 * (kernel.stored() + kernel.pool().len()) as u64)?;
    let logs: Vec<_> = floats(kernel, budget)?.into_iter().map(f64::ln).collect();
    let (mut levels, mut pending) = (vec![None; kernel.size()], VecDeque::new());
    for root in kernel.states() {
        pending.extend(levels[root as usize].is_none().then_some((root, 0.0)));
        levels[root as usize].get_or_insert(0.0);
        while let Some((from, own)) = pending.pop_front() {
            for &(to, id) in kernel.cells(from).iter().filter(|cell| cell.0 != from) {
                let Some(back) = kernel.id(to, from) else { return Ok(false) };
                let level: f64 = own + logs[id as usize] - logs[back as usize];
                pending.extend(levels[to as usize].is_none().then_some((to, level)));
                if (*levels[to as usize].get_or_insert(level) - level).abs() > 1e-7
                    || level.abs() > 700.0
                {
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
}

//! A path in continuous time: it holds for an exponential time, and then takes a step of its jump
//! chain.

use super::{Place, Rows, Simulation, Stepper};
use crate::derivation::digits::approximate;
use crate::number::Scalar;
use rand_xoshiro::rand_core::Rng;
use rustc_hash::FxHashMap;
use std::io;

/// A path is given up once this many jumps take less than one part in as many of its time.
const CROWD: u32 = 1 << 20;
/// The total rates of at most this many states are kept.
const KEPT_RATES: usize = 1 << 20;

/// The jump chain of some rows of rates. An absorbing state has no move.
pub struct Jumps<'a>(pub Box<dyn Rows + 'a>);

impl Jumps<'_> {
    /// The total rate at which a state is left.
    pub fn rate(&self, state: Place) -> Scalar {
        let stay = self.0.moves(state).into_iter().find(|&(to, _)| to == state);
        stay.map_or(Scalar::ZERO, |(_, entry)| -&entry)
    }
}

impl Rows for Jumps<'_> {
    fn size(&self) -> Option<usize> {
        self.0.size()
    }

    fn moves(&self, state: Place) -> Vec<(Place, Scalar)> {
        let mut moves = self.0.moves(state);
        moves.retain(|(to, rate)| *to != state && !rate.is_zero());
        let total: Scalar = moves.iter().map(|(_, rate)| rate).sum();
        moves.into_iter().filter_map(|(to, rate)| Some((to, rate.over(&total)?))).collect()
    }
}

/// An exponential time of mean 1, by von Neumann's method. It only compares words, so no library's
/// logarithm can make one machine differ from another.
fn exponential(mut word: impl FnMut() -> u64) -> f64 {
    for whole in 0_u32.. {
        // A falling run from x has an odd length with the chance exp(−x).
        let first = word();
        let (mut last, mut is_odd) = (first, true);
        while let Some(next) = Some(word()).filter(|&next| next < last) {
            (last, is_odd) = (next, !is_odd);
        }
        if is_odd {
            return f64::from(whole) + first as f64 / (1_u128 << 64) as f64;
        }
    }
    unreachable!("each round ends the search with a chance above 1/2")
}

/// A state, from the time when it is entered until the next jump or the end of the path.
#[derive(Clone, Copy)]
pub struct Stay {
    pub state: Place,
    pub from: f64,
    pub until: f64,
}

impl Simulation {
    pub(super) fn jumps(&self) -> Jumps<'_> {
        Jumps(self.forwards())
    }

    /// Visits the first stays of the path up to a time, as many as `most`.
    pub(super) fn stays(
        &self,
        end: f64,
        most: u64,
        mut visit: impl FnMut(Stay) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut walker, jumps) = (self.origin(), self.jumps());
        let (mut stepper, mut rates) = (Stepper::new(&jumps), FxHashMap::default());
        let (mut time, mut earlier) = (0.0, 0.0);
        for count in 1..=most {
            if rates.len() == KEPT_RATES {
                rates.clear();
            }
            let state = walker.state;
            let rate = *rates.entry(state).or_insert_with(|| {
                approximate(&crate::derivation::digits::near(&jumps.rate(state)))
            });
            let until = end.min(time + exponential(|| walker.generator.next_u64()) / rate);
            visit(Stay { state, from: time, until })?;
            if until >= end {
                break;
            }
            time = until;
            walker.advance(&mut stepper);
            if count % u64::from(CROWD) == 0
                && time - std::mem::replace(&mut earlier, time) < end / f64::from(CROWD)
            {
                return Err(io::Error::other(format!(
                    "the path has made {count} jumps by time {time}, too many to reach time {end}; \
                     the chain may explode"
                )));
            }
        }
        Ok(())
    }

    /// The first stays of the path.
    pub(super) fn first_stays(&self, end: f64, most: u64) -> io::Result<Vec<Stay>> {
        let mut stays = Vec::new();
        self.stays(end, most, |stay| {
            stays.push(stay);
            Ok(())
        })?;
        Ok(stays)
    }

    /// Walks the whole path, and gives rising states with the time spent in each: all those of a
    /// finite chain, or else the visited ones.
    pub(super) fn times_spent(
        &self,
        end: f64,
        mut visit: impl FnMut(Stay) -> io::Result<()>,
    ) -> io::Result<Vec<(Place, f64)>> {
        let states = 0..self.size().unwrap_or(0) as Place;
        let mut spent: FxHashMap<_, _> = states.map(|state| (state, 0.0)).collect();
        self.stays(end, u64::MAX, |stay| {
            *spent.entry(stay.state).or_default() += stay.until - stay.from;
            visit(stay)
        })?;
        let mut spent = Vec::from_iter(spent);
        spent.sort_unstable_by_key(|&(state, _)| state);
        Ok(spent)
    }
}

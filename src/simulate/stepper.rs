//! The update function, applied to a real number whose bits are drawn as they are needed.

use super::Place;
use super::cache::Cache;
use crate::number::{IBig, Scalar};
use std::num::NonZeroU32;
use std::ops::Range;

/// The moves of a chain.
pub trait Rows {
    /// The moves out of a state, in state order. Their probabilities are positive numbers that
    /// sum to 1.
    fn moves(&self, state: Place) -> Vec<(Place, Scalar)>;

    /// How many rows are worth keeping at once.
    fn kept(&self) -> usize;
}

/// Takes steps of one chain. It keeps the rows that it has met in a form that is quick to search.
pub struct Stepper<'a> {
    rows: &'a dyn Rows,
    known: Cache,
    moves: Vec<Move>,
}

/// Eight bytes, as a step on a large chain mostly waits for memory.
struct Move {
    /// The first 32 bits of the upper end of its interval, or one less.
    bound: u32,
    /// How far it leads, plus 2³¹; `None` if that does not fit.
    offset: Option<NonZeroU32>,
}

const BIAS: Place = 1 << 31;

impl<'a> Stepper<'a> {
    pub fn new(rows: &'a dyn Rows) -> Self {
        Self { rows, known: Cache::new(rows.kept()), moves: Vec::new() }
    }

    /// The k whose interval (Σ_{j<k} K(s, j), Σ_{j≤k} K(s, j)] holds z, where `word` gives the
    /// binary digits of z, 64 at a time. It is called again only while those so far leave k open.
    #[inline]
    pub fn step(&mut self, state: Place, mut word: impl FnMut() -> u64) -> Place {
        let row = self.known.get(state).unwrap_or_else(|| self.learn(state));
        let (moves, first) = (&self.moves[row], word());
        let leading = first >> 32;
        let found = &moves[moves.partition_point(|step| u64::from(step.bound) + 1 < leading)];
        if let Some(offset) = found.offset.filter(|_| leading < u64::from(found.bound)) {
            return state + Place::from(offset.get()) - BIAS;
        }
        exactly(self.rows.moves(state).into_iter(), first, &mut word)
    }

    #[cold]
    fn learn(&mut self, state: Place) -> Range<usize> {
        if self.known.start_over() {
            self.moves.clear();
        }
        let start = self.moves.len();
        // Each term is short by less than 2⁻⁶⁴, and a row has fewer than 2³² of them.
        let mut total = 0u128;
        for (to, probability) in self.rows.moves(state) {
            total += fixed_point(&probability);
            let offset = u32::try_from(to - state + BIAS).ok().and_then(NonZeroU32::new);
            self.moves.push(Move { bound: u32::try_from(total >> 32).unwrap_or(u32::MAX), offset });
        }
        self.known.set(state, start..self.moves.len())
    }
}

/// ⌊p · 2⁶⁴⌋
fn fixed_point(probability: &Scalar) -> u128 {
    if let Some((numerator, denominator)) = probability.as_words() {
        return ((numerator as u128) << 64) / denominator as u128;
    }
    let (numerator, denominator) = fraction(probability);
    u128::try_from((numerator << 64) / denominator).expect("a probability is at most 1")
}

fn fraction(number: &Scalar) -> (IBig, IBig) {
    number.to_ratio().expect("rows hold numbers").into_raw()
}

/// The move whose interval holds z. With n digits drawn, z lies in (digits / 2ⁿ, (digits + 1) / 2ⁿ].
#[cold]
pub fn exactly(
    mut moves: impl Iterator<Item = (Place, Scalar)>,
    first: u64,
    word: &mut dyn FnMut() -> u64,
) -> Place {
    let (mut digits, mut drawn, mut total) = (IBig::from(first), 64, Scalar::ZERO);
    let holds_z = |(_, probability): &(Place, Scalar)| {
        if probability.is_zero() {
            return false;
        }
        total = &total + probability;
        let (numerator, denominator) = fraction(&total);
        loop {
            let (low, end) = (&digits * &denominator, &numerator << drawn);
            if end <= low || &low + &denominator <= end {
                return low < end;
            }
            digits = (&digits << 64) + word();
            drawn += 64;
        }
    };
    moves.find(holds_z).expect("the last interval ends at 1").0
}

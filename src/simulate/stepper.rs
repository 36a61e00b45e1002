//! The update function, applied to a real number whose bits are drawn as they are needed.

use crate::chain::{Matrix, State};
use crate::number::{IBig, Scalar};
use std::ops::Range;

/// The moves of a chain. A chain without end can number its states as it meets them.
pub trait Rows {
    /// The moves out of a state, in state order. Their probabilities are positive numbers that
    /// sum to 1.
    fn moves(&self, state: State) -> Vec<(State, Scalar)>;
}

impl Rows for Matrix {
    fn moves(&self, state: State) -> Vec<(State, Scalar)> {
        self.row(state).map(|(to, probability)| (to, probability.clone())).collect()
    }
}

/// Takes steps of one chain. It keeps each row that it has met in a form that is quick to search.
pub struct Stepper<'a> {
    rows: &'a dyn Rows,
    /// For each state, its part of `bounds`; empty until the state is met.
    known: Vec<Range<u32>>,
    /// A move, and the first 32 bits of the upper end of its interval, or one less.
    bounds: Vec<(State, u32)>,
}

impl<'a> Stepper<'a> {
    pub fn new(rows: &'a dyn Rows) -> Self {
        Self { rows, known: Vec::new(), bounds: Vec::new() }
    }

    /// The k whose interval (Σ_{j<k} K(s, j), Σ_{j≤k} K(s, j)] holds z, where `word` gives the
    /// binary digits of z, 64 at a time. It is called again only while those so far leave k open.
    #[inline]
    pub fn step(&mut self, state: State, mut word: impl FnMut() -> u64) -> State {
        let row = match self.known.get(state as usize) {
            Some(row) if !row.is_empty() => row.clone(),
            _ => self.learn(state),
        };
        let (bounds, first) = (&self.bounds[row.start as usize..row.end as usize], word());
        let leading = first >> 32;
        let passed = bounds.partition_point(|&(_, bound)| u64::from(bound) + 1 < leading);
        match bounds[passed] {
            (to, bound) if leading < u64::from(bound) => to,
            _ => exactly(&self.rows.moves(state), first, &mut word),
        }
    }

    #[cold]
    fn learn(&mut self, state: State) -> Range<u32> {
        let start = self.bounds.len() as u32;
        // Each term is short by less than 2⁻⁶⁴, and a row has fewer than 2³² of them.
        let mut total = 0u128;
        for (to, probability) in self.rows.moves(state) {
            total += fixed_point(&probability);
            self.bounds.push((to, u32::try_from(total >> 32).unwrap_or(u32::MAX)));
        }
        if self.known.len() <= state as usize {
            self.known.resize(state as usize + 1, 0..0);
        }
        self.known[state as usize] = start..self.bounds.len() as u32;
        self.known[state as usize].clone()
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

/// With n digits drawn, z lies in (digits / 2ⁿ, (digits + 1) / 2ⁿ].
#[cold]
fn exactly(moves: &[(State, Scalar)], first: u64, word: &mut dyn FnMut() -> u64) -> State {
    let (mut digits, mut drawn, mut total) = (IBig::from(first), 64, Scalar::ZERO);
    let holds_z = |(_, probability): &&(State, Scalar)| {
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
    moves.iter().find(holds_z).expect("the last interval ends at 1").0
}

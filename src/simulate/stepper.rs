//! The update function, applied to a real number whose bits are drawn as they are needed.

use super::Place;
use super::cache::Cache;
use super::rows::{Rounded, Rows, unlimited};
use crate::number::{IBig, Interval, Scalar};
use std::cmp::Ordering;
use std::ops::Range;

/// A row of up to this many moves is searched by counting.
const SHORT_ROW: usize = 48;

/// Takes steps of one chain. It keeps the rows that it has met in a form that is quick to search.
///
/// A step on a large chain mostly waits for memory, so it first tries four bytes for each move,
/// then four more, and only then the exact row.
pub struct Stepper<'a> {
    rows: &'a dyn Rows,
    known: Cache,
    /// For each move, the first 32 bits of the upper end of its interval, or one less.
    bounds: Vec<u32>,
    /// The same, with the last bits replaced by how far the move leads, plus `reach`. They are 0
    /// for a move that leads too far.
    packed: Vec<u32>,
    /// A power of 2, above the length of any move of a finite chain.
    reach: Place,
    row: Vec<(Place, Rounded)>,
}

impl<'a> Stepper<'a> {
    pub fn new(rows: &'a dyn Rows) -> Self {
        let known = Cache::new(rows.size());
        let reach = known.capacity().min(1 << 31) as Place;
        Self { rows, known, bounds: Vec::new(), packed: Vec::new(), reach, row: Vec::new() }
    }

    /// The bits of a packed move that say where it leads.
    #[inline]
    fn offset_bits(&self) -> u32 {
        (2 * self.reach - 1) as u32
    }

    /// The k whose interval (Σ_{j<k} K(s, j), Σ_{j≤k} K(s, j)] holds z, where `word` gives the
    /// binary digits of z, 64 at a time. It is called again only while those so far leave k open.
    #[inline]
    pub fn step(&mut self, state: Place, mut word: impl FnMut() -> u64) -> Place {
        let row = self.known.get(state).unwrap_or_else(|| self.learn(state));
        let (packed, first) = (&self.packed[row.clone()], word());
        let place = surely_holding(first, packed, self.offset_bits())
            .or_else(|| surely_holding(first, &self.bounds[row], 0));
        match place.map(|place| packed[place] & self.offset_bits()) {
            None | Some(0) => exactly(self.rows.moves(state).into_iter(), first, &mut word),
            Some(offset) => state + Place::from(offset) - self.reach,
        }
    }

    #[cold]
    fn learn(&mut self, state: Place) -> Range<usize> {
        if self.known.start_over() {
            self.bounds.clear();
            self.packed.clear();
        }
        self.row.clear();
        if self.rows.round_quickly(state, &mut self.row).is_none() {
            self.row = self.rows.moves(state).iter().map(|(to, p)| (*to, rounded(p))).collect();
        }
        // All the terms together are short by less than 2⁻³².
        let (mut total, offset_bits) = (0, self.offset_bits());
        for &(to, probability) in &self.row {
            total += probability;
            let bound = u32::try_from(total >> 32).unwrap_or(u32::MAX);
            let offset = if (to - state).abs() < self.reach { to - state + self.reach } else { 0 };
            self.bounds.push(bound);
            self.packed.push(bound & !offset_bits | offset as u32);
        }
        self.known.appended(state, self.bounds.len())
    }
}

/// The interval that holds every z with this first word, whatever the bounds' `unknown` bits are.
#[inline]
fn surely_holding(first: u64, bounds: &[u32], unknown: u32) -> Option<usize> {
    let leading = (first >> 32) as u32;
    let is_passed = |bound: &u32| bound | unknown < leading.saturating_sub(1);
    let place = match bounds.len() {
        // Counting waits for all the memory at once, and halving for one part after another.
        ..=SHORT_ROW => {
            bounds.iter().map(|bound| u32::from(is_passed(bound))).sum::<u32>() as usize
        }
        _ => bounds.partition_point(is_passed),
    };
    (leading < bounds[place] & !unknown).then_some(place)
}

fn rounded(probability: &Scalar) -> Rounded {
    if let Some((numerator, denominator)) = probability.as_words() {
        return ((numerator as u128) << 64) / denominator as u128;
    }
    let floor = |x: &Scalar| {
        fraction(x)
            .and_then(|(above, below)| u128::try_from((above.max(IBig::ZERO) << 64) / below).ok())
    };
    let near =
        |x: &Interval| floor(x.lo()).filter(|lo| floor(x.hi()).is_some_and(|hi| hi <= lo + 1));
    probability.by_bounds(64, &unlimited(), near).ok().flatten().expect("a probability has bounds")
}

fn fraction(number: &Scalar) -> Option<(IBig, IBig)> {
    Some(number.to_ratio()?.into_raw())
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
        loop {
            let [low, high] = [0, 1].map(|step| Scalar::ratio(&digits + step, IBig::ONE << drawn));
            let reaches = |z: &Scalar| (&total - z).settled_sign(&unlimited()).ok().flatten();
            if reaches(&high).is_some_and(Ordering::is_ge) {
                return true;
            } else if reaches(&low).is_some_and(Ordering::is_le) {
                return false;
            }
            digits = (&digits << 64) + word();
            drawn += 64;
        }
    };
    moves.find(holds_z).expect("the last interval ends at 1").0
}

//! How often a path visits each state.

use super::Place;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Neighbouring states are counted in pages of this many.
const PAGE: usize = 32;

/// A drifting path visits ever more states, each a few times, so a count takes one byte.
#[derive(Default)]
pub struct Visits {
    /// Each count modulo 256.
    pages: FxHashMap<Place, [u8; PAGE]>,
    /// The rest of each count of 256 or more.
    carried: FxHashMap<Place, i64>,
}

fn page_and_place(state: Place) -> (Place, usize) {
    (state.div_euclid(PAGE as Place), state.rem_euclid(PAGE as Place) as usize)
}

impl Visits {
    #[inline]
    pub fn add(&mut self, state: Place) {
        let (page, place) = page_and_place(state);
        let count = &mut self.pages.entry(page).or_default()[place];
        *count = count.wrapping_add(1);
        if *count == 0 {
            *self.carried.entry(state).or_default() += 256;
        }
    }

    fn count(&self, state: Place) -> i64 {
        let (page, place) = page_and_place(state);
        let low = self.pages.get(&page).map_or(0, |counts| counts[place]);
        i64::from(low) + self.carried.get(&state).unwrap_or(&0)
    }

    /// Rising states with their counts: all those of a finite chain, or else the visited ones.
    pub fn counts(&self, size: Option<usize>) -> Box<dyn Iterator<Item = (Place, i64)> + '_> {
        let counted = |state| (state, self.count(state));
        if let Some(size) = size {
            return Box::new((0..size as Place).map(counted));
        }
        let states = |&page: &Place| (page * PAGE as Place..).take(PAGE);
        let counts = self.pages.keys().sorted_unstable().flat_map(states).map(counted);
        Box::new(counts.filter(|&(_, count)| count > 0))
    }
}

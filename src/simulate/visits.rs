//! How often a path visits each state.

use super::Place;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Neighbouring states are counted in pages of this many.
const PAGE: usize = 32;

/// A drifting path visits ever more states, each a few times, so a count takes one byte.
pub struct Visits {
    /// Each count modulo 256: all those of a finite chain, or else by page.
    finite: Option<Vec<u8>>,
    pages: FxHashMap<Place, [u8; PAGE]>,
    /// The rest of each count of 256 or more.
    carried: FxHashMap<Place, i64>,
}

impl Visits {
    /// For a chain with this many states, or with no end of them.
    pub fn new(size: Option<usize>) -> Self {
        let (pages, carried) = Default::default();
        Self { finite: size.map(|size| vec![0; size]), pages, carried }
    }

    #[inline]
    pub fn add(&mut self, state: Place) {
        let count = match &mut self.finite {
            Some(counts) => &mut counts[state as usize],
            None => {
                let page = self.pages.entry(state.div_euclid(PAGE as Place)).or_default();
                &mut page[state.rem_euclid(PAGE as Place) as usize]
            }
        };
        *count = count.wrapping_add(1);
        if *count == 0 {
            *self.carried.entry(state).or_default() += 256;
        }
    }

    /// Rising states with their counts: all those of a finite chain, or else the visited ones.
    pub fn counts(&self) -> Box<dyn Iterator<Item = (Place, i64)> + '_> {
        let whole = |(state, &low): (Place, &u8)| {
            (state, i64::from(low) + self.carried.get(&state).unwrap_or(&0))
        };
        if let Some(counts) = &self.finite {
            return Box::new((0..).zip(counts).map(whole));
        }
        let pages = self.pages.iter().sorted_unstable_by_key(|&(&page, _)| page);
        let counts = pages.flat_map(|(page, counts)| (page * PAGE as Place..).zip(counts));
        Box::new(counts.map(whole).filter(|&(_, count)| count > 0))
    }
}

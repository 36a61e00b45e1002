//! The plan of an elimination: an order that keeps it sparse, cut into small full matrices.

use super::system::System;
use crate::limits::{Budget, Exceeded};
use std::ops::Range;

pub const NONE: u32 = u32::MAX;

/// A run of pivots that are eliminated together.
pub struct Front {
    pub pivots: Range<usize>,
    /// Where the later pivots that these touch lie in [`Fronts::rest`].
    rest: Range<usize>,
    /// The front that takes over what this one leaves, which comes later.
    pub parent: u32,
    first_child: u32,
    sibling: u32,
}

impl Front {
    pub fn size(&self) -> usize {
        self.pivots.len() + self.rest.len()
    }

    /// How many floats its factors hold.
    pub fn stored(&self) -> usize {
        self.pivots.len() * (self.size() + 1 + self.rest.len())
    }

    /// Work units. A product of matrices does many multiplications in the time of one unit.
    pub fn cost(&self) -> u64 {
        let [size, rest] = [self.size(), self.rest.len()].map(|count| count as u64);
        100 + 2 * size * size + (size.saturating_pow(3) - rest.saturating_pow(3)) / 48
    }
}

/// One move of the system. All but `index` count pivots.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub from: u32,
    pub to: u32,
    pub index: u32,
}

pub struct Fronts {
    /// The state of each pivot.
    pub order: Vec<u32>,
    pub fronts: Vec<Front>,
    rest: Vec<u32>,
    /// By the earlier of their two ends.
    entries: Vec<Entry>,
    starts: Vec<u32>,
}

impl Fronts {
    /// The moves of each state must rise.
    pub fn new(system: &System, budget: &Budget) -> Result<Self, Exceeded> {
        let (size, moves) = (system.len(), system.ends.len());
        budget.allow_bytes(40 * (moves + 2 * size) as u64)?;
        budget.spend(60 * (moves + 4 * size) as u64)?;
        let order = minimum_degree(system);
        let mut place = vec![0; size];
        order.iter().zip(0..).for_each(|(&state, pivot)| place[state as usize] = pivot);
        let all = || {
            let (place, ends) = (&place, &system.ends);
            (0..size).flat_map(move |from| {
                system.span(from).map(move |index| Entry {
                    from: place[from],
                    to: place[ends[index] as usize],
                    index: index as u32,
                })
            })
        };
        let mut starts = vec![0; size + 1];
        all().for_each(|entry| starts[entry.from.min(entry.to) as usize] += 1);
        (1..=size).for_each(|pivot| starts[pivot] += starts[pivot - 1]);
        let mut entries = vec![Entry::default(); moves];
        all().for_each(|entry| {
            let start = &mut starts[entry.from.min(entry.to) as usize];
            *start -= 1;
            entries[*start as usize] = entry;
        });
        let mut plan = Self { order, fronts: Vec::new(), rest: Vec::new(), entries, starts };
        plan.gather(budget)?;
        Ok(plan)
    }

    /// A pivot touches its own neighbours and all that its children touch. It joins the front
    /// before it if that adds few zeros.
    fn gather(&mut self, budget: &Budget) -> Result<(), Exceeded> {
        let size = self.order.len();
        let (mut waiting, mut seen_by) = (vec![NONE; size], vec![NONE; size]);
        let (mut touched, mut fresh) = (Vec::<u32>::new(), Vec::new());
        let (mut first, mut zeros, mut pivot, mut stored) = (0, 0, 0, 0);
        while first < size {
            // `touched` holds the front's own pivots too.
            let (own, count) = (self.fronts.len() as u32, pivot - first);
            if pivot < size && (count == 0 || seen_by[pivot] == own) {
                let neighbours = self.entries(pivot..pivot + 1).iter().map(|x| x.from.max(x.to));
                let inherited = self.siblings(waiting[pivot]).flat_map(|child| self.rest(child));
                for other in neighbours.chain(inherited.copied()).chain([pivot as u32]) {
                    if std::mem::replace(&mut seen_by[other as usize], own) != own {
                        fresh.push(other);
                    }
                }
                zeros += count * fresh.len();
                if zeros <= 12 + count * touched.len() / 8 {
                    touched.append(&mut fresh);
                    pivot += 1;
                    continue;
                }
                fresh.clear();
            }
            let start = self.rest.len();
            self.rest.extend(touched.drain(..).filter(|&other| other as usize >= pivot));
            self.rest[start..].sort_unstable();
            let next = self.rest.get(start).map(|&next| &mut waiting[next as usize]);
            let sibling = next.map_or(NONE, |top| std::mem::replace(top, own));
            let (pivots, rest) = (first..pivot, start..self.rest.len());
            let front = Front { pivots, rest, parent: NONE, first_child: NONE, sibling };
            stored += front.stored() as u64;
            budget.allow_bytes(8 * (stored + (front.size() as u64).pow(2)))?;
            self.fronts.push(front);
            (first, zeros) = (pivot, 0);
        }
        self.link();
        Ok(())
    }

    /// Gives each front its parent, and lists its children.
    fn link(&mut self) {
        let mut front_of = vec![0; self.order.len()];
        (0..).zip(&self.fronts).for_each(|(own, front)| front_of[front.pivots.clone()].fill(own));
        for own in 0..self.fronts.len() {
            if let Some(&next) = self.rest(own).first() {
                let parent = front_of[next as usize];
                let sibling = &mut self.fronts[parent as usize].first_child;
                self.fronts[own].sibling = std::mem::replace(sibling, own as u32);
                self.fronts[own].parent = parent;
            }
        }
    }

    fn siblings(&self, first: u32) -> impl Iterator<Item = usize> {
        let known = |front: u32| (front != NONE).then_some(front as usize);
        std::iter::successors(known(first), move |&front| known(self.fronts[front].sibling))
    }

    pub fn children(&self, front: usize) -> impl Iterator<Item = usize> {
        self.siblings(self.fronts[front].first_child)
    }

    /// The later pivots that a front touches, rising.
    #[inline]
    pub fn rest(&self, front: usize) -> &[u32] {
        &self.rest[self.fronts[front].rest.clone()]
    }

    pub fn entries(&self, pivots: Range<usize>) -> &[Entry] {
        &self.entries[self.starts[pivots.start] as usize..self.starts[pivots.end] as usize]
    }

    pub fn cost(&self) -> u64 {
        self.fronts.iter().map(Front::cost).fold(0, u64::saturating_add)
    }

    pub fn stored(&self) -> u64 {
        self.fronts.iter().map(|front| front.stored() as u64).sum()
    }
}

fn minimum_degree(system: &System) -> Vec<u32> {
    use faer::dyn_stack::{MemBuffer, MemStack};
    use faer::sparse::{SymbolicSparseColMatRef, linalg::amd};
    let (size, ends) = (system.len(), &system.ends);
    let starts: Vec<_> =
        (0..size).map(|from| system.span(from).start as u32).chain([ends.len() as u32]).collect();
    let pattern = SymbolicSparseColMatRef::new_checked(size, size, &starts, None, ends);
    let (mut order, mut place) = (vec![0; size], vec![0; size]);
    let mut room = MemBuffer::new(amd::order_scratch::<u32>(size, ends.len()));
    amd::order(&mut order, &mut place, pattern, Default::default(), MemStack::new(&mut room))
        .expect("the limit on transitions keeps every index in range");
    order
}

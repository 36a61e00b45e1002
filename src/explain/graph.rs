//! Short walks that illustrate what the core found about a chain's moves.

use crate::chain::{Matrix, State};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;

/// Shortest paths from one state. A search stops early, so it costs little on a huge chain.
pub(super) struct Search {
    /// The states reached, nearest first.
    pub order: Vec<State>,
    parents: FxHashMap<State, State>,
}

impl Search {
    /// Follows moves into `allowed` states, until it is at a `goal` or has looked at `most` moves.
    pub fn new(
        matrix: &Matrix,
        root: State,
        most: usize,
        allowed: impl Fn(State) -> bool,
        goal: impl Fn(State) -> bool,
    ) -> Self {
        let (mut order, mut parents) = (Vec::new(), FxHashMap::from_iter([(root, root)]));
        let (mut queue, mut moves) = (VecDeque::from([root]), 0usize);
        while let Some(state) = queue.pop_front() {
            order.push(state);
            moves = moves.saturating_add(matrix.cells(state).len());
            if goal(state) || moves > most {
                break;
            }
            for next in matrix.successors(state).filter(|&next| allowed(next)) {
                if let Entry::Vacant(slot) = parents.entry(next) {
                    slot.insert(state);
                    queue.push_back(next);
                }
            }
        }
        Self { order, parents }
    }

    /// Everything that can be reached among the `allowed` states.
    pub fn whole(matrix: &Matrix, root: State, allowed: impl Fn(State) -> bool) -> Self {
        Self::new(matrix, root, usize::MAX, allowed, |_| false)
    }

    /// The state before this one on its path; `None` for the root and for states not reached.
    pub fn parent(&self, state: State) -> Option<State> {
        self.parents.get(&state).copied().filter(|&parent| parent != state)
    }

    /// The path from the root to a state that was reached.
    pub fn path(&self, to: State) -> Vec<State> {
        let mut path: Vec<_> = std::iter::successors(Some(to), |&s| self.parent(s)).collect();
        path.reverse();
        path
    }
}

/// A shortest path to a goal, if one is found within `most` moves.
pub(super) fn path_to(
    matrix: &Matrix,
    from: State,
    most: usize,
    allowed: impl Fn(State) -> bool,
    goal: impl Fn(State) -> bool,
) -> Option<Vec<State>> {
    let search = Search::new(matrix, from, most, allowed, &goal);
    search.order.last().filter(|&&end| goal(end)).map(|&end| search.path(end))
}

/// A walk from the first of these states through all of them and back. They rise, and communicate.
pub(super) fn round_trip(matrix: &Matrix, states: &[State]) -> Option<Vec<State>> {
    let inside = |state| states.binary_search(&state).is_ok();
    let mut walk = vec![*states.first()?];
    loop {
        let done = states.iter().all(|state| walk.contains(state));
        let goal = |state| if done { state == states[0] } else { !walk.contains(&state) };
        let leg = path_to(matrix, *walk.last()?, usize::MAX, inside, goal)?;
        walk.extend(&leg[1..]);
        if done {
            return Some(walk);
        }
    }
}

/// Short walks from a state back to itself, whose lengths have the period as their gcd.
pub(super) fn returns(matrix: &Matrix, class: &[State], state: State) -> Vec<Vec<State>> {
    let inside = |state| class.binary_search(&state).is_ok();
    let (out, back) =
        (Search::whole(matrix, state, inside), Search::whole(&matrix.transpose(), state, inside));
    let lengths = |search: &Search| {
        let mut lengths = FxHashMap::default();
        for &state in &search.order {
            lengths
                .insert(state, search.parent(state).map_or(0, |parent| lengths[&parent] + 1usize));
        }
        lengths
    };
    let (to, from) = (lengths(&out), lengths(&back));
    let moves = class.iter().flat_map(|&u| matrix.successors(u).map(move |v| (u, v)));
    let mut loops: Vec<_> =
        moves.filter(|&(_, v)| inside(v)).map(|(u, v)| (to[&u] + 1 + from[&v], u, v)).collect();
    loops.sort_unstable();
    let mut period = 0;
    loops.retain(|&(length, ..)| {
        let common = num_integer::gcd(period, length);
        std::mem::replace(&mut period, common) != period
    });
    let walk = |(_, u, v)| out.path(u).into_iter().chain(back.path(v).into_iter().rev()).collect();
    loops.into_iter().map(walk).collect()
}

/// The least m for which Kᵐ has no zero entry, with a zero entry of the power before it.
/// `None` if there is no such m, or on more than 32 states.
pub(super) fn least_positive_power(matrix: &Matrix) -> Option<(u64, Option<(State, State)>)> {
    let size = matrix.size();
    if size > 32 {
        return None;
    }
    let everything = (1u64 << size) - 1;
    let mut reach: Vec<u64> = matrix.states().map(|state| 1 << state).collect();
    // Wielandt's bound.
    for steps in 1..=(size as u64 - 1).pow(2) + 1 {
        let missing = (0..).zip(&reach).find(|(_, row)| **row != everything);
        let missing = missing.map(|(from, row)| (from, row.trailing_ones()));
        let step = |from| matrix.successors(from).fold(0, |all, to| all | reach[to as usize]);
        reach = matrix.states().map(step).collect();
        if reach.iter().all(|&row| row == everything) {
            return Some((steps, missing.filter(|_| steps > 1)));
        }
    }
    None
}

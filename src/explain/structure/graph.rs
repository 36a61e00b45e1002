//! Short walks that illustrate what the core found about a chain's moves.

use crate::chain::{Matrix, Search, State};
use rustc_hash::FxHashMap;

/// A shortest path through `allowed` states to a goal.
pub fn path_to(
    matrix: &Matrix,
    from: State,
    allowed: impl Fn(State) -> bool,
    goal: impl Fn(State) -> bool,
) -> Option<Vec<State>> {
    let moves = |from| matrix.successors(from).filter(|&to| allowed(to));
    Search::new(matrix.size(), [from], moves).path_to(goal)
}

/// For each state, whether it has a path to one of these.
pub fn leads_to(matrix: &Matrix, goals: &[State]) -> Vec<bool> {
    let backwards = matrix.transpose();
    Search::new(matrix.size(), goals.iter().copied(), |to| backwards.successors(to)).marks()
}

/// A walk from the first of these states through all of them and back. They rise, and communicate.
pub fn round_trip(matrix: &Matrix, states: &[State]) -> Option<Vec<State>> {
    let inside = |state| states.binary_search(&state).is_ok();
    let mut walk = vec![*states.first()?];
    loop {
        let done = states.iter().all(|state| walk.contains(state));
        let goal = |state| if done { state == states[0] } else { !walk.contains(&state) };
        let leg = path_to(matrix, *walk.last()?, inside, goal)?;
        walk.extend(&leg[1..]);
        if done {
            return Some(walk);
        }
    }
}

/// Short walks from a state back to itself, whose lengths have the period as their gcd.
pub fn returns(matrix: &Matrix, class: &[State], state: State) -> Vec<Vec<State>> {
    let inside = |state| class.binary_search(&state).is_ok();
    let (backwards, inside) = (matrix.transpose(), &inside);
    let [(out, to), (back, from)] = [matrix, &backwards].map(|matrix| {
        let moves = move |from| matrix.successors(from).filter(move |&to| inside(to));
        let (mut search, mut lengths) =
            (Search::new(matrix.size(), [state], moves), FxHashMap::default());
        while let Some(state) = search.next() {
            lengths
                .insert(state, search.parent(state).map_or(0, |parent| lengths[&parent] + 1usize));
        }
        (search, lengths)
    });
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
pub fn least_positive_power(matrix: &Matrix) -> Option<(u64, Option<(State, State)>)> {
    let size = matrix.size();
    if size > 32 {
        return None;
    }
    let everything = (1u64 << size) - 1;
    let mut reach: Vec<u64> = matrix.states().map(|state| 1 << state).collect();
    // By Wielandt's bound, if any power is positive then one of these is.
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

//! `states … reachable from`.

use super::passes;

#[test]
fn states_come_by_distance_and_then_in_canonical_order() {
    passes(
        "states k reachable from 0
         kernel K ~ { k -> k + d for d in {3, -1} if abs(k + d) <= 3 }
         check [k for k in states] == [0, -1, 3, -2, 2, -3, 1]",
    );
}

#[test]
fn found_states_have_the_moves_of_the_same_states_under_where() {
    let rules = "rates Q { s -> swap(s, i, (i mod 12) + 1): i for i in 1..12 if s[i] > s[(i mod 12) + 1] }
                 let start = (1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0)
                 show len(states)
                 show x = sum(Q(s, t) * sum(s[i] * t[13 - i] * i for i in 1..12) for s in states, t in {s, start})";
    let [found, kept] = [
        "states s reachable from (1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0)",
        "states s in {0, 1}^12 where sum(s) == 5",
    ]
    .map(|line| passes(&format!("{line}\n{rules}\ncheck len(states) == 792")).value("x"));
    assert_eq!(format!("{found:?}"), format!("{kept:?}"));
}

#[test]
fn states_may_be_sequences_of_any_length_and_sets_in_any_order() {
    passes(
        "states w reachable from []
         kernel K ~ {
           w -> w ++ [a] for a in {0, 1} if len(w) < 3
           w -> w[2..len(w)] if len(w) > 0
         }
         check len(states) == 15 and irreducible",
    );
    passes(
        "states A reachable from {}
         kernel K from A {
           draw i in 1..3
           return if i in A then without(A, {i}) else union({i}, A)
         }
         check K({3, 1}, {2, 1, 3}) == 1/3 and stationary(K) == uniform
         # One state, and then a set of two.
         check hitting_time(K, {}, {1, 2}) == 9 and hitting_time(K, {}, {{1}, {2}, {3}}) == 1",
    );
}

#[test]
fn a_state_counts_if_any_value_of_a_parameter_reaches_it() {
    passes(
        "param p in [0, 1]
         states (x, y) reachable from (0, 0)
         kernel K {
           (x, y) -> (1, y): p if p > 1/2
           (x, y) -> (x, 1): 1 - p if p < 1/4
           (x, y) -> (0, 0): rest
         }
         check len(states) == 4 and K((0, 0), (1, 1)) == 0",
    );
}

#[test]
fn letters_that_the_start_lacks_are_states_too() {
    passes(
        "states (a, b) reachable from (0, 0)
         kernel K { (a, b) -> (b, if a == 0 then 10^6 else if a > 1 then 1/2 else 0) }
         check len(states) == 6 and period(K) == 6",
    );
}

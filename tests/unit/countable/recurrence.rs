//! Recurrence, hitting, means and explosion: claims that hold, beside ones that nearly do.

use crate::proof::Verdict;
use crate::tests::countable::{check, passes, verdicts};

#[test]
fn each_series_is_tested_at_its_edge() {
    passes(
        "states k in 0..
        kernel Up { k -> k + 1: 1/2 + 1.01 / (4 * (k + 1)), max(k - 1, 0): rest }
        kernel EdgeUp { k -> k + 1: 1/2 + 1 / (4 * (k + 1)), max(k - 1, 0): rest }
        kernel EdgeDown { k -> k + 1: 1/2 - 1 / (4 * (k + 1)), max(k - 1, 0): rest }
        kernel Down { k -> k + 1: 1/2 - 1.01 / (4 * (k + 1)), max(k - 1, 0): rest }
        kernel Harmonic { k -> k + 1: (k + 1) / (k + 2), 0: rest }
        kernel Rare { k -> 0: 1 / (1000 * (k + 1)), k + 1: rest }
        kernel Square { k -> k + 1: (k + 1) / (k + 3), 0: rest }
        kernel Escaping { k -> k + 1: 1 - 1 / (k + 2)^2, 0: rest }
        check transient(Up) == states and null_recurrent(EdgeUp) == states
        check null_recurrent(EdgeDown) == states and positive_recurrent(Down) == states
        refute recurrent(Up) != {} or transient(EdgeUp) != {} or positive_recurrent(EdgeDown) != {}
        check null_recurrent(Harmonic) == states and null_recurrent(Rare) == states
        check states == positive_recurrent(Square) and recurrent(Escaping) != states
        check return_time(Square, 0) == 2 and return_time(Harmonic, 0) == infinity
        check return_probability(Escaping, 0) == 1/2 and hitting_probability(Escaping, 3, 1) == 1/5
        check stationary(Square)(1) == 1/6 and aperiodic(Harmonic) and irreducible(Escaping)",
    );
}

#[test]
fn a_zero_far_out_comes_before_the_series() {
    passes(
        "states k in 0..
        let dip(k) = (k - 30)^2 / (k + 30)^2
        kernel Wall { k -> k + 1: 2/3 * dip(k), max(k - 1, 0): 1/3, k: rest }
        kernel Floor { k -> k + 1: 1/3, max(k - 1, 0): 2/3 * dip(k), k: rest }
        kernel Last { k -> 0: 1/2 if k < 40; k -> k + 1: rest }
        check 30 in positive_recurrent(Wall) and 31 in transient(Wall)
        refute transient(Wall) == states
        check transient(Floor) == {k for k in 0..29} and 30 in positive_recurrent(Floor)
        check hitting_probability(Floor, 30, 29) == 0 and hitting_probability(Wall, 30, 0) == 1
        check stationary(Floor)(29) == 0 and stationary(Wall)(31) == 0
        check transient(Last) == states and hitting_probability(Last, 39, 0) == 1/2
        refute irreducible(Last)",
    );
}

#[test]
fn both_ends_of_the_integers_must_send_the_chain_back() {
    passes(
        "states k in integers
        kernel Fair { k -> k + 1: 1/2, k - 1: 1/2 }
        kernel Left { k -> k + 1: 1/3, k - 1: 2/3 }
        kernel Half { k -> k + 1: if k > 0 then 1/3 else 1/2, k - 1: rest }
        kernel Apart { k -> k + 1: if k > 0 then 1/3 else if k == 0 then 0 else 1/3, k - 1: rest }
        check null_recurrent(Fair) == states and null_recurrent(Half) == states
        check transient(Left) == states and transient(Apart) == transient(Left)
        check hitting_time(Half, 1, 0) == 3 and hitting_time(Half, -1, 0) == infinity
        check hitting_time(Fair, 1, {-2, 5}) == 12 and hitting_probability(Left, 0, 3) == 1/8
        refute 1/2 in recurrent(Fair)
        refute aperiodic(Fair)",
    );
}

#[test]
fn parameters_give_cases() {
    passes(
        "param p in [0, 1]
        states k in 0..
        kernel K { k -> k + 1: p, max(k - 1, 0): 1 - p }
        kernel Runs { k -> k + 1: p, 0: 1 - p }
        check (positive_recurrent(K) == states) == (0 < p < 1/2)
        check (null_recurrent(K) == states) == (p == 1/2)
        check (0 in transient(K)) == (p > 1/2)
        check hitting_probability(K, 2, 0) == (if p <= 1/2 then 1 else ((1 - p) / p)^2)
        check return_time(Runs, 0) == (if p < 1 then 1 / (1 - p) else infinity)
        refute aperiodic(K) and irreducible(Runs)
        show recurrent(K)
        show return_time(K, 1)",
    );
}

#[test]
fn a_sum_that_is_not_found_settles_only_what_its_ends_do() {
    let setting = "states k in 0..
        kernel K { k -> k + 1: (k + 1)^2 / (k^2 + (k + 1)^2), k - 1: k^2 / (k^2 + (k + 1)^2) }
        rates Q { k -> k + 1: 1, k - 1: k }
        let h = return_probability(K, 0)
        let t = hitting_time(Q, 1, 0)\n";
    passes(&format!(
        "{setting}check 0 < h < 1 and h != 2 and 0 < t < infinity\nrefute h >= 1 or t == 0\nshow h"
    ));
    let open = ["h < 0.99", "h > 0.01", "h != 1/2", "h == h", "t > 1", "t < 1000", "1 - h > 0"];
    let claims: String = open.iter().map(|claim| format!("check {claim}\n")).collect();
    assert_eq!(verdicts(&format!("{setting}{claims}")), [Verdict::Undecided; 7]);
}

#[test]
fn balance_of_rates_is_invariance_only_without_explosion() {
    passes(
        "states k in 0..
        target pi(k) ~ 1 / (k + 1)^2
        rates Explodes { k -> k + 1: (k + 1)^4, k - 1: k^2 * (k + 1)^2 }
        rates Recurs { k -> k + 1: (k + 1)^3, k - 1: k * (k + 1)^2 }
        rates Linear { k -> k + 1: k + 1; k -> k - 1: (k + 1)^2 / k if k > 0 }
        check detailed_balance(Explodes) and detailed_balance(Recurs) and detailed_balance(Linear)
        refute invariant(Explodes)
        check invariant(Recurs) and invariant(Linear)
        check transient(Explodes) == states and positive_recurrent(Recurs) == states
        check len(invariant_distributions(Explodes)) == 0 and return_time(Explodes, 0) == infinity
        show stationary(Explodes)",
    );
    passes(
        "states k in 0..
        target pi(k) ~ (1/2)^k
        rates Quick { k -> k + 1: (k + 1)^5, k - 1: 2 * k^5 }
        rates Off { k -> k + 1: if k == 70 then 2 else 1, max(k - 1, 0): 2 }
        check invariant(Quick) and stationary(Quick)(1) == 1/4
        refute invariant(Off)",
    );
    // The same flow passes every state, from one end to the other.
    passes(
        "states k in integers
        target pi(k) ~ 1 / (k^2 + 1)
        rates Through { k -> k + 1: k^2 + 1 }
        refute invariant",
    );
}

#[test]
fn the_equation_of_a_hub_does_not_follow_if_flow_is_lost_or_gained() {
    let setting = "states k in 0..\ntarget pi(k) ~ 1 / ((k + 1) * (k + 2))\n";
    // In each, every state but 0 balances.
    passes(&format!(
        "{setting}rates Kept {{ k -> k + 1: k + 2; k -> 0: (k + 2) / k if k > 0 }}
        rates Fast {{ k -> k + 1: (k + 1) * (k + 2) / (k + 3), 0: (k + 1) / (k + 3) }}
        rates Lost {{ k -> k + 1: (k + 2)^2; k -> 0: (k + 2) / k if k > 0 }}
        check invariant(Kept) and invariant(Fast)
        refute invariant(Lost)"
    ));
    let gained = "rates Down { k -> k - 1: k * (k + 2) if k > 0; k -> 0: 1 }\ncheck invariant";
    assert_eq!(verdicts(&format!("{setting}{gained}")), [Verdict::Undecided]);
}

#[test]
fn holding_times_decide_positive_recurrence() {
    passes(
        "states k in 0..
        rates Slow { k -> k + 1: 1 / (k + 1); k -> 0: 1 / (k + 1)^2 }
        rates Fast { k -> k + 1: (k + 1)^2; k -> k - 1: (k + 1)^2 if k > 0 }
        rates Queue { k -> k + 1: 2, max(k - 1, 0): 3 }
        check null_recurrent(Slow) == states
        check positive_recurrent(Fast) == states and null_recurrent(jump_chain(Fast)) == states
        check return_time(Queue, 0) == 3/2 and return_time(jump_chain(Queue), 0) == 6
        check hitting_time(uniformized(Queue, 10), 1, 0) == 10 * hitting_time(Queue, 1, 0)
        check uniformized(Queue, 5)(0, 0) == 3/5 and jump_chain(Queue)(4, 3) == 3/5",
    );
}

#[test]
fn a_mean_needs_a_series_that_converges() {
    let setting = "param m in (0, infinity)
        states k in 0..
        dist poisson(k) ~ m^k / factorial(k)
        dist positive(k) ~ if k == 0 then 0 else 1 / factorial(k)
        dist cubic(k) = 4 / ((k + 1) * (k + 2) * (k + 3))
        dist geometric(k) ~ (1/2)^k
        let size(k) = k
        let debt(k) = 5 - k^2
        let signed(k) = (-1)^k
        let doubled(k) = 2^k\n";
    passes(&format!(
        "{setting}check expect(poisson, size) == m and variance(poisson, size) == m
        check expect(cubic, size) == 1 and variance(cubic, size) == infinity
        check expect(cubic, debt) == -infinity and expect(geometric, doubled) == infinity
        check expect(geometric, signed) == 1/3 and expect(positive, size) < infinity"
    ));
    // Its tail telescopes about 1, but its first state does not fit.
    assert_eq!(
        verdicts(&format!("{setting}check expect(positive, size) == 1")),
        [Verdict::Undecided]
    );
}

#[test]
fn questions_reach_as_far_as_their_times_do() {
    let setting = "states k in integers
        kernel K { k -> k + 1: 2/3, k - 1: 1/3 }
        chain X = K from 0\n";
    passes(&format!(
        "{setting}check probability(X[5] == 5) == (2/3)^5 and (K^5)(0, -5) == (1/3)^5 and (K^5)(0, 7) == 0
        check expect(X[9]) == 3 and probability(hit(X, 3) <= 3) == 8/27
        check expect(hit(X, 2)) == 6 and probability(hit(X, -1) < infinity) == 1/2
        check probability(next_hit(X, 0) == infinity) == 1/3
        refute probability(hit(X, -1) <= 9) == 1/2"
    ));
    let open = "param n in naturals
        check variance(hit(X, 2)) > 0
        check probability(hit(X, 1) < hit(X, -1)) > 0
        check expect(X[n]) >= 0";
    assert_eq!(verdicts(&format!("{setting}{open}")), [Verdict::Undecided; 3]);
}

#[test]
fn what_has_no_value_is_an_error() {
    for (line, message) in [
        ("show expect(pi, place)", "has no mean"),
        ("show variance(pi, size)", "has no variance"),
        ("show period(Stuck)", "needs an irreducible chain"),
        ("show period(Stuck, 3)", "state 3 cannot return"),
        ("show return_time(Q, 0)", "state 0 is absorbing"),
        ("show hitting_time(Stuck, 0)", "needs one state to start from"),
        ("show hitting_time(Stuck, pi, 0)", "needs one state to start from"),
        ("show hitting_time(Stuck, 1/2, 0)", "expected an integer"),
        ("show uniformized(Q, 100)", "state 11 is left at rate 121"),
        ("check transient(Stuck) < {1}", "an order between sets"),
        ("check transient(Stuck) == 1", "cannot compare"),
    ] {
        let report = check(&format!(
            "states k in integers
            target pi(k) ~ 1 / (k^2 + 1)
            kernel Stuck {{ k -> k + 1: 1 }}
            rates Q {{ k -> k + 1: k^2 }}
            let place(k) = k
            let size(k) = abs(k)
            {line}"
        ));
        let found: Vec<_> = report.diagnostics.iter().map(|finding| &finding.message).collect();
        assert!(found.iter().any(|found| found.contains(message)), "{line}: {found:?}");
    }
}

#[test]
fn an_absorbing_state_has_no_first_jump_though_its_jump_chain_returns() {
    passes(
        "states k in 0..
        rates Q { k -> k + 1: k }
        chain X = Q from 0
        check probability(next_hit(X, 0) < infinity) == 0
        check expect(next_hit(X, 0)) == infinity
        check return_probability(Q, 0) == 1",
    );
}

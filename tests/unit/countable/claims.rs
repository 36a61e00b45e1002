//! Claims that hold, beside ones that nearly do.

use crate::proof::Verdict;
use crate::tests::countable::{passes, verdicts};

#[test]
fn a_failure_is_found_however_far_out_it_lies() {
    passes(
        "states k in 0..
        target pi(k) ~ (1/2)^k
        kernel Right { k -> k + 1: 1/4; k -> k - 1: 1/2 if k > 0; k -> k: rest }
        kernel Once { k -> k + 1: if k == 501 then 1/5 else 1/4; k -> k - 1: 1/2 if k > 0; k -> k: rest }
        kernel Later { k -> k + 1: min(1/4, 10 / (k + 1)); k -> k - 1: 1/2 if k > 0; k -> k: rest }
        let bump(k) = product(k - i for i in 0..5) / (k + 1)^6 / 1000
        kernel Roots { k -> k + 1: 1/4 + bump(k); k -> k - 1: 1/2 if k > 0; k -> k: rest }
        check detailed_balance(Right) and invariant(Right)
        refute detailed_balance(Once) or invariant(Once)
        refute detailed_balance(Later) or invariant(Later)
        refute detailed_balance(Roots) or invariant(Roots)",
    );
}

#[test]
fn invariance_without_balance() {
    passes(
        "states k in 0..
        kernel TwoDown { k -> k + 1: 3/8, max(k - 2, 0): 1/2, k: rest }
        kernel Runs { k -> k + 1: 1/2, 0: 1/2 }
        kernel Elsewhere { k -> k + 1: 1/2, 1: 1/2 }
        kernel Leap { 0 -> 7: 1; k -> k: 1 if k > 0 }
        target pi(k) = (1/2)^(k + 1)
        check invariant(TwoDown)
        refute detailed_balance(TwoDown)
        check invariant(Runs)
        refute detailed_balance(Runs)
        refute invariant(Elsewhere)
        refute invariant(Leap)",
    );
}

#[test]
fn a_hub_breaks_balance_only_from_states_with_mass() {
    passes(
        "states k in 0..
        kernel Far { k -> 0: 1 if k >= 9; k -> k: 1 if k < 9 }
        dist all_over(k) ~ (1/2)^k
        dist near(k) ~ binomial(8, k)
        dist further(k) ~ binomial(9, k)
        refute detailed_balance(Far, all_over)
        check detailed_balance(Far, near) and invariant(Far, near)
        refute detailed_balance(Far, further) or invariant(Far, further)",
    );
}

#[test]
fn both_tails_of_the_integers_are_checked() {
    passes(
        "states k in integers
        target pi(k) = 1/3 * (1/2)^abs(k)
        dist lopsided(k) ~ if k >= -4 then (1/2)^abs(k) else 3^k * 81/16
        kernel Q { k -> k + 1: 1/2, k - 1: 1/2 }
        kernel K = metropolis(Q)
        check detailed_balance(K) and invariant(K)
        check invariant(barker(Q))
        refute detailed_balance(K, lopsided) or invariant(K, lopsided)
        check detailed_balance(metropolis(Q, lopsided), lopsided)
        check period(Q) == 2 and period(K) == 1
        check stationary(K)(-3) == 1/24 and K(-5, -6) == 1/4
        show stationary(Q)",
    );
}

#[test]
fn sums_are_geometric_or_telescoping() {
    passes(
        "states k in 1..
        dist a(k) = 1 / (k * (k + 1))
        dist b(k) = k / 2^(k + 1)
        dist c(k) = k / factorial(k + 1)
        dist d(k) = 4 / 3 / (k * (k + 2))
        dist e(k) ~ binomial(k + 2, k) / 3^k
        dist f(k) ~ binomial(5, k)
        dist g(k) = binomial(2 * k, k) / (2 * k - 1) / 4^k
        check e(2) == 16/57 and f(5) == 1/31 and f(6) == 0
        kernel K { k -> k + 1: k / (k + 2), 1: rest }
        check invariant(K, a)
        refute invariant(K, d)",
    );
}

#[test]
fn samplers_by_hand_and_by_name_balance_the_target() {
    passes(
        "states k in 0..
        target pi(k) ~ 3^k / factorial(k)
        dist short(k) ~ binomial(4, k)
        kernel Q { k -> k + d: 1/4 for d in {-2, -1, 1, 2} if k + d in states; k -> k: rest }
        kernel Restart { k -> k + 1: 1/3, max(k - 1, 0): 1/3, 0: 1/3 }
        kernel ByHand {
          k -> j: Q(k, j) * min(1, pi(j) / pi(k)) for j in [k - 2, k - 1, k + 1, k + 2] if j >= 0
          k -> k: rest
        }
        check detailed_balance(ByHand)
        check all(ByHand(i, j) == metropolis(Q)(i, j) for i in 0..7, j in 0..9)
        check detailed_balance(metropolis(Restart))
        check detailed_balance(barker(Q, short), short)
        refute detailed_balance(Q)",
    );
}

#[test]
fn parameters() {
    passes(
        "param p in [0, 1/2)
        states k in 0..
        kernel K { k -> k + 1: p, max(k - 1, 0): 1 - p }
        target pi(k) ~ (p / (1 - p))^k
        dist wrong(k) = (1 - p) * p^k
        check detailed_balance and invariant
        refute invariant(K, wrong)
        refute irreducible
        check irreducible == (p > 0)",
    );
    passes(
        "param rate in (0, infinity)
        states k in 0..
        target pi(k) ~ rate^k / factorial(k)
        kernel Q { k -> k + 1: 1/2, max(k - 1, 0): 1/2 }
        check detailed_balance(metropolis(Q))",
    );
}

#[test]
fn birth_and_death() {
    passes(
        "states k in 0..
        kernel Wall { k -> k + 1: 1/3 if k != 40; k -> k - 1: 2/3 if k > 0; k -> k: rest }
        kernel Floor { k -> k + 1: 1/3; k -> k - 1: (k - 30)^2 / (2 * (k + 30)^2) if k > 0; k -> k: rest }
        kernel Late { 0 -> 1: 1; k -> k + 1: 1/3 if k > 0; k -> k - 1: if k == 20 then 1/2 else 2/3 if k > 0; k -> k: rest }
        kernel Weighted ~ { k <-> k + 1: 1 / ((k + 1) * (k + 2)) }
        refute irreducible(Wall)
        refute irreducible(Floor)
        check period(Late) == 1 and period(Weighted) == 2
        check stationary(Weighted)(0) == 1/4
        check reversible(Weighted)",
    );
}

#[test]
fn what_is_outside_the_method_is_undecided() {
    let source = "states k in 1..
        kernel Two { k -> k + 1: 1/2, 1: 1/4, 2: 1/4 }
        dist t(k) = if k == 1 then 1/4 else 3/2 * (1/2)^k
        dist squares(k) ~ 1 / k^2
        check invariant(Two, t)
        check squares(1) > 0
        check irreducible(Two)
        check ergodic(Two)
        check aperiodic(Two)";
    assert_eq!(verdicts(source), [Verdict::Undecided; 5]);
}

#[test]
fn a_guard_on_a_range_ends_even_if_the_states_step_over_its_ends() {
    passes(
        "states k in integers
        kernel K { k -> k + 1: 1/2 if 2 * k in -7..20; k -> k: rest }
        check all(K(i, i + 1) == (if -3 <= i <= 10 then 1/2 else 0) for i in -15..15)",
    );
}

#[test]
fn unknown_constants_of_two_distributions_are_not_confused() {
    let setting = "states k in 0..\ndist a(k) ~ 1 / factorial(k)\ndist b(k) ~ 2^k / factorial(k)\n";
    passes(&format!(
        "{setting}let relative(k) = a(k) / a(0)
        kernel K {{ k -> k + 1: b(k + 1) / b(k) / 2, k: rest }}
        dist c(k) = b(0) / b(1) * relative(k) * factorial(k) / 2^k
        check c(1) == 1/4"
    ));
    let unknown = crate::tests::countable::check(&format!(
        "{setting}dist c(k) ~ a(0) / 2^k\ncheck c(0) == 1/2"
    ));
    let codes: Vec<_> = unknown.diagnostics.iter().map(|finding| finding.code.name).collect();
    assert_eq!(codes, ["undecided"]);
}

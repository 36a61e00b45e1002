//! Questions at fixed times about countable rates, against the laws that books give.

use crate::proof::Verdict;
use crate::tests::countable::{passes, verdicts};

#[test]
fn the_poisson_process_has_poisson_counts() {
    passes(
        "states k in 0..
        rates Q { k -> k + 1: 3 }
        chain X = Q from 0
        let near(x, y) = abs(x - y) < 1e-12
        check near(probability(X[2] == 4), 54 * exp(-6)) and near(exp(2 * Q)(5, 9), 54 * exp(-6))
        check near(probability(X[1] == 1 given X[3] == 4), 32/81)
        check near(probability(hit(X, 2) > 1), 4 * exp(-3)) and exp(0 * Q)(1, 1) == 1
        check near(variance(X[2] - X[1/2]), 9/2) and near(expect(X[2] given X[1] == 5), 8)
        check near(expect(integral(X[t] for t in 0..2)), 6)
        refute probability(X[2] == 4) == 0.13385261754",
    );
}

#[test]
fn a_chain_that_only_climbs_has_closed_forms() {
    passes(
        "param a, t in (0, infinity)
        states k in 0..
        rates Q { k -> k + 1: a }
        rates Yule { k -> k + 1: a * k }
        chain X = Q from 0
        check probability(X[t] == 2) == (a * t)^2 / 2 * exp(-a * t)
        check probability(1 < X[t]) == 1 - (1 + a * t) * exp(-a * t)
        check probability(X[1] == 1 given X[3] in {4}) == 32/81
        check probability(hit(X, 1) > t) == exp(-a * t)
        check exp(t * Yule)(1, 3) == exp(-a * t) * (1 - exp(-a * t))^2",
    );
    // Neither a way back nor a difference of states may be cut off at the largest number named.
    passes(
        "states k in 0..
        rates Q { k -> k + 1: 3 }
        rates Back { k -> k + 1: 1, 0: 1 }
        chain X = Q from 0
        check abs(probability(X[2] - X[1] == 0) - exp(-3)) < 1e-9
        check abs(probability(X[2] == X[1]) - exp(-3)) < 1e-9
        check abs(exp(Back)(0, 0) - (1 + exp(-2)) / 2) < 1e-9",
    );
}

#[test]
fn what_lies_beyond_the_first_window_counts() {
    passes(
        "states k in 0..
        rates Q { k -> k + 1: 3 }
        chain X = Q from 0
        check 0 < probability(X[1] >= 40) < 1e-29
        refute expect(if X[1] >= 40 then 10^30 else 0) < 0.5
        check round(expect(max(X[1] - 39, 0)^2 * 10^30), 0) == 1
        check round(probability(X[1] == 41 given X[1] > 40), 2) == 0.93",
    );
}

#[test]
fn unbounded_rates_and_both_directions() {
    passes(
        "states k in 0..
        rates Servers { k -> k + 1: 2, k - 1: k }
        rates Yule { k -> k + 1: k }
        chain X = Servers from 0
        check abs(expect(X[1]) - 2 * (1 - exp(-1))) < 1e-9
        check abs(exp(Yule / 2)(1, 3) - exp(-1/2) * (1 - exp(-1/2))^2) < 1e-9",
    );
    passes(
        "states k in integers
        rates Q { k -> k + 1: 1, k - 1: 3 }
        chain X = Q from 5
        check round(expect(X[2]), 8) == 1 and round(variance(X[2]), 8) == 8",
    );
}

#[test]
fn a_value_that_has_no_bound_is_undecided() {
    let source = "states k in 0..
        rates Q { k -> k + 1: 3 }
        rates Yule { k -> k + 1: k }
        rates Explosive { k -> k + 1: (k + 1)^2 }
        chain X = Q from 0
        chain Y = Yule from 1
        chain Z = Explosive from 0
        check expect(factorial(X[1])) < 1000
        check expect(if X[1] > 900 then infinity else 0) < 1
        check probability(1 / (X[1] - 900) < 1) > 0
        check expect(Y[1]) < 100
        check probability(Z[1] == 0) > 0";
    assert_eq!(verdicts(source), [Verdict::Undecided; 5]);
}

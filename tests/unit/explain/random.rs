//! Every operation on seeded random chains: each has a derivation, and each equation checks.

use crate::explain::{Detail, Explainer};
use crate::report::ItemKind;
use crate::tests::explain::{checked, derivation, derivations};
use fastrand::Rng;

/// Weights of a chain that is sparse, dense, reversible, periodic or absorbing, by turns.
fn weights(rng: &mut Rng, size: usize, shape: u64) -> Vec<Vec<u32>> {
    let mut weights = vec![vec![0; size]; size];
    let period = rng.usize(2..=3).min(size);
    for (i, j) in (0..size).flat_map(|i| (0..size).map(move |j| (i, j))) {
        let present = match shape {
            0 | 2 => rng.usize(..size) < 2,
            1 => rng.u8(..4) > 0,
            3 => (i + 1) % period == j % period && rng.u8(..4) > 0,
            _ => i >= 2 && rng.bool(),
        };
        weights[i][j] = if present { rng.u32(1..5) } else { 0 };
        if shape == 2 && j <= i {
            weights[j][i] = weights[i][j];
        }
    }
    for (i, row) in weights.iter_mut().enumerate() {
        row[i] += u32::from(row.iter().all(|&weight| weight == 0));
    }
    weights
}

/// The value of an expression on a chain, as the language writes it.
fn value(setting: &str, expression: &str) -> String {
    let report = checked(&format!("{setting}show {expression}"));
    let ItemKind::Show(show) = &report.items.last().unwrap().kind else { panic!("no show") };
    report.log.fact(show.node).unwrap().value().to_string()
}

fn spec(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let size = if seed % 12 == 11 { rng.usize(13..16) } else { rng.usize(1..8) };
    let mut masses: Vec<_> = (0..size).map(|_| rng.u32(..4)).collect();
    masses[rng.usize(..size)] = 1;
    let weights = weights(&mut rng, size, seed % 5);
    let [a, b, c] = [(); 3].map(|()| rng.usize(..size));
    let setting = format!("states 0..{}\nkernel K ~ {weights:?}\ndist mu ~ {masses:?}\n", size - 1);
    let mut shows = format!(
        "invariant(K, mu); detailed_balance(K, mu); doubly_stochastic(K); irreducible(K); \
         aperiodic(K); ergodic(K); converges(K); classes(K); transient(K); \
         invariant_distributions(K); hitting_probability(K, {a}, {b}); \
         hitting_probability(K, {{{a}, {c}}}); hitting_time(K, {a}, {b}); hitting_time(K, {c}); \
         hitting_time(K, mu, {{{b}, {c}}}); return_probability(K, {a}); return_time(K, {b}); \
         visits(K, {a}, {b}); visits(K); visits(K)({b}, {c}); K^3; (K^4)({a}, {b}); mu * K; \
         mu * K^3; K * mu; K * lazy(K) * K; (K + transpose(K)) / 2 - identity; flow(K, mu); \
         metropolis(K, mu); barker(K, mu); metropolis(K, mu)({a}, {b}); stopped(K, {a}); \
         detailed_balance(metropolis(K, mu), mu); invariant(metropolis(K, mu), mu); \
         tv(mu, uniform); expect(mu, mu); trace(K^2); path_probability(K, mu, [{a}, {b}, {c}]); \
         update(K, {a}, 2/5); trajectory(K, mu, [1/3, 1, 1/2]); limit(lazy(K)); \
         K^2 == K; mu * K == mu; all(mu(s) <= K(s, s) for s in states); round(K^2, 2)"
    );
    if value(&setting, "len(closed_classes(K))") == "1" {
        shows += "; stationary(K); reversible(K, stationary(K)); mixing_time(K, 1/4)";
    }
    if value(&setting, "irreducible(K)") == "true" {
        shows += "; period(K); kemeny(K); fundamental(K); kemeny(lazy(K)); \
                  reverse(K, stationary(K)); additive(K, stationary(K)); \
                  multiplicative(K, stationary(K))";
    }
    shows.split("; ").fold(setting, |spec, expression| format!("{spec}show {expression}\n"))
}

#[test]
fn every_equation_checks() {
    for seed in 0..60 {
        let report = checked(&spec(seed));
        derivations(&report, Detail::Normal);
        if seed % 4 == 0 {
            derivations(&report, Detail::Full);
        }
    }
}

/// Without the memory of earlier items, nothing can be referred back to.
#[test]
fn each_value_has_its_own_working() {
    for seed in 200..225 {
        let report = checked(&spec(seed));
        for item in report.items.iter().filter(|item| matches!(item.kind, ItemKind::Show(_))) {
            let mut explainer = Explainer::new(&report.log, Detail::Normal);
            for setting in report.items.iter().take(3) {
                derivation(&mut explainer, setting);
            }
            let found = derivation(&mut explainer, item).unwrap();
            assert_eq!(explainer.flaws(), [], "{}\n{}", found.headline, report.source);
            assert!(!found.steps.is_empty(), "{}\n{}", found.headline, report.source);
        }
    }
}

//! Rates, against plain elimination on the uniformised chain, and its Poisson mixture of steps.

use super::chains::{self, list, rows, set};
use super::{answer, assert_answer, for_seeds, ratio};
use crate::number::Scalar;
use crate::tests::proof::plain::{self, Dense, delta, tabulate};
use fastrand::Rng;

const CLOCK: i64 = 3;

/// A kernel, and a spec with the rates Q that it uniformises.
fn chain(kernel: Dense) -> (Dense, String) {
    let q = tabulate(kernel.len(), |i, j| &(&kernel[i][j] - &delta(i, j)) * &CLOCK.into());
    let head = format!("{}rates Q = {}\nchain X = Q from 0\n", chains::head(&kernel), rows(&q));
    (kernel, head + "chain Y = K from 0\n")
}

fn any_chain(rng: &mut Rng) -> (Dense, String) {
    let size = rng.usize(2..6);
    chain(chains::kernel(rng, size))
}

fn as_time(steps: &Option<Scalar>) -> String {
    steps.as_ref().map_or("infinity".into(), |steps| (steps * &ratio(1, CLOCK)).to_string())
}

#[test]
fn built_ins_agree_with_elimination() {
    for_seeds(40, |rng| {
        let (k, head) = any_chain(rng);
        let (size, goal) = (k.len(), chains::subset(rng, k.len()));
        let is = |question: &str, expected: String| assert_answer(&head, question, Ok(expected));
        let chances = plain::hitting_probabilities(&k, &goal);
        is(&format!("hitting_probability(Q, {})", set(&goal)), list(chances));
        let times = plain::hitting_times(&k, &goal);
        is(&format!("hitting_time(Q, {})", set(&goal)), list(times.iter().map(as_time)));
        is("limit(Q)", rows(&plain::average(&k)));
        is("uniformized(Q, 3)", rows(&k));
        is("classes(Q) == classes(K)", "true".into());
        let stays = plain::green(&k, |state| !plain::recurrent(&k, state)).swap_remove(0).remove(0);
        is("visits(Q, 0, 0)", as_time(&(!plain::recurrent(&k, 0)).then_some(stays)));

        let leaves = |i: usize| &Scalar::ONE - &k[i][i];
        let jump = |i: usize, j: usize| (&k[i][j] - &(&delta(i, j) * &k[i][i])).over(&leaves(i));
        let jumps = tabulate(size, |i, j| jump(i, j).unwrap_or(delta(i, j)));
        is("jump_chain(Q)", rows(&jumps));
        is("return_probability(Q, 0)", plain::return_probability(&jumps, 0).to_string());
        let back = plain::return_time(&k, 0).map(|steps| steps.over(&leaves(0)));
        let back =
            if let Some(None) = back { Err("absorbing") } else { Ok(as_time(&back.flatten())) };
        assert_answer(&head, "return_time(Q, 0)", back);
    });
}

/// A time is a sum of N exponentials of rate 3, so its first two moments follow from those of N.
#[test]
fn times_and_integrals_agree_with_steps() {
    for_seeds(40, |rng| {
        let (k, head) = any_chain(rng);
        let (goal, other) = (set(&chains::subset(rng, k.len())), rng.usize(..k.len()));
        let head = format!("{head}let T = hit(X, {goal})\nlet N = hit(Y, {goal})\n");
        for (continuous, stepped) in [
            ("expect(T)".into(), "expect(N) / 3".into()),
            (
                "expect(T^2 given T < infinity)".into(),
                "expect(N^2 + N given N < infinity) / 9".into(),
            ),
            (
                format!("probability(T < hit(X, {other}))"),
                format!("probability(N < hit(Y, {other}))"),
            ),
            (
                "expect(integral(X[t] - 1 for t in 0..T) given T < infinity)".into(),
                "expect(sum(Y[t] - 1 for t in 0..N - 1) given N < infinity) / 3".into(),
            ),
        ] {
            let [ours, theirs] = [continuous, stepped]
                .map(|question: String| format!("{head}show answer = {question}\n"));
            assert_eq!(answer(&ours, &[]), answer(&theirs, &[]), "\n{ours}");
        }
    });
}

/// The mean of `after(n)`, which is at most 100, for a Poisson number n of mean 2, to 20 places.
fn poisson_mean(mut after: impl FnMut(usize) -> Scalar) -> Scalar {
    let (mut weight, mut sum, mut total) = (Scalar::ONE, Scalar::ZERO, Scalar::ZERO);
    for n in 0..32 {
        (sum, total) = (&sum + &(&weight * &after(n)), &total + &weight);
        weight = &weight * &ratio(2, n as i64 + 1);
    }
    sum.over(&total).unwrap()
}

/// Triangular rates have closed forms, and most others have only digits.
#[test]
fn fixed_times_agree_with_the_poisson_mixture() {
    for_seeds(24, |rng| {
        let upwards =
            |rng: &mut Rng| (0..4).map(|i| chains::law(rng, 4, &[0, 1, 2, 3][i..])).collect();
        let (k, head) = if rng.bool() { any_chain(rng) } else { chain(upwards(rng)) };
        let (size, goal) = (k.len(), rng.usize(..k.len()));
        let stopped = tabulate(size, |i, j| if i == goal { delta(i, j) } else { k[i][j].clone() });
        let powers = |k: &Dense| -> Vec<Dense> {
            let next = |power: &Dense| Some(plain::product(power, k));
            std::iter::successors(Some(tabulate(size, delta)), next).take(32).collect()
        };
        let (free, stopped) = (powers(&k), powers(&stopped));
        let chance = |from: usize, to: usize| poisson_mean(|n| free[n][from][to].clone());
        let cost = |j: usize| Scalar::from(j as i64 - 1);
        let mean = |m: usize| (0..size).map(|j| &free[m][0][j] * &cost(j)).sum::<Scalar>();
        // The n steps cut the time into n + 1 parts, of equal mean.
        let integral = |n: usize| &(0..=n).map(mean).sum::<Scalar>() * &ratio(2, 3 * n as i64 + 3);
        for (question, expected) in [
            (format!("exp(2/3 * Q)(0, {goal})"), chance(0, goal)),
            (
                format!("probability(X[2/3] == {goal} and X[4/3] == 1)"),
                &chance(0, goal) * &chance(goal, 1),
            ),
            (
                format!("probability(hit(X, {goal}) <= 2/3)"),
                poisson_mean(|n| stopped[n][0][goal].clone()),
            ),
            ("expect(integral(X[t] - 1 for t in 0..2/3))".into(), poisson_mean(integral)),
        ] {
            assert_answer(
                &head,
                &format!("abs({question} - ({expected})) < 1e-15"),
                Ok("true".into()),
            );
        }
    });
}

#[test]
fn the_variance_of_an_integral_has_the_same_digits_with_and_without_a_closed_form() {
    let question = "round(variance(integral(f(X[t]) for t in 1/2..2)), 12)";
    let two = "states k in 0..1\nrates Q { 0 -> 1: 2; 1 -> 0: 3 }\nlet f(k) = 3 * k - 1\n";
    // The states from 1 on lump into one, and among them the eigenvalues are complex.
    let four = "states k in 0..3\nrates Q { 0 -> 1: 2; k -> 0: 3 if k > 0; k -> (k mod 3) + 1: 1 if k > 0 }\n\
        let f(k) = 3 * min(k, 1) - 1\n";
    let [two, four] = [two, four]
        .map(|head| answer(&format!("{head}chain X = Q from 0\nshow answer = {question}\n"), &[]));
    assert!(two == four && !two.starts_with("error"), "{two} {four}");
}

#[test]
fn a_large_chain_keeps_its_time_scale() {
    let head = "states k in 0..60\nrates Q { k -> k + 1: 4 if k < 60 }\nchain X = Q from 0\n";
    for (question, expected) in [
        ("round(hitting_time(Q, 0, 60), 3)", "15"),
        ("round(visits(Q, 0, 7), 3)", "1/4"),
        ("round(expect(hit(X, 60)), 3)", "15"),
        ("round(variance(hit(X, 60)), 3)", "15/4"),
        ("round(expect(X[2]), 6)", "8"),
    ] {
        assert_answer(head, question, Ok(expected.into()));
    }
}

#[test]
fn a_real_time_is_not_looked_for_in_a_range() {
    let is_refused = |head: &str, event: &str| {
        let source = format!(
            "{head}\nchain X = Q from 0\nlet T = hit(X, 2)\nlet early = 0..2\n\
             let within(x, A) = x in A\nshow probability({event})\n"
        );
        let report =
            crate::eval::check(source.as_str().into(), &Default::default(), &Default::default());
        let found = format!("{:?}", report.diagnostics);
        assert!(
            report.diagnostics.is_empty() || found.contains("`0 <= T <= 2`"),
            "{source}{found}"
        );
        !report.diagnostics.is_empty()
    };
    let finite = "states 0..2\nrates Q { 0 -> 1: 1; 1 -> 2: 1 }";
    for head in [finite, "states k in 0..\nrates Q { k -> k + 1: 3 }"] {
        for event in [
            "T in 0..2",
            "T not in 0..2",
            "next_hit(X, 1) in 1..2",
            "2 * min(T, 5) + 1 in 0..2",
            "T in early",
            "within(T, 0..2)",
        ] {
            assert!(is_refused(head, event), "{event}");
        }
        for event in ["0 <= T <= 2", "T in {0, 1, 2}", "X[1] in 0..1"] {
            assert!(!is_refused(head, event), "{event}");
        }
    }
    assert!(is_refused(finite, "integral(X[t] for t in 0..T) in 0..2"));
    assert!(!is_refused(finite, "X[T] in 0..2"));
    assert!(!is_refused("states 0..2\nkernel Q { 0 -> 1; 1 -> 2; 2 -> 2 }", "T in 0..2"));
}

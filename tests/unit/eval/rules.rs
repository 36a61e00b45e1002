//! Rules on packed states, against the same moves made on plain vectors.

use crate::chain::Value;
use crate::number::Scalar;
use crate::tests::eval::{check, passes};
use fastrand::Rng;
use itertools::Itertools;
use std::collections::BTreeMap;

type Word = Vec<i64>;

/// The destination of a move as a file writes it, and the same for a word and two places from 0.
type Change = (&'static str, fn(&[i64], usize, usize) -> Word);

const CHANGES: &[Change] = &[
    ("set(s, i, s[j])", |s, i, j| (0..s.len()).map(|k| s[if k == i { j } else { k }]).collect()),
    ("set(s, i, s[i] + 1)", |s, i, _| (0..s.len()).map(|k| s[k] + i64::from(k == i)).collect()),
    ("swap(s, i, j)", |s, i, j| {
        let mut t = s.to_vec();
        t.swap(i, j);
        t
    }),
    ("insert(remove(s, i), j, s[i])", |s, i, j| {
        let mut t = s.to_vec();
        let item = t.remove(i);
        t.insert(j, item);
        t
    }),
    ("s[i + 1..n] ++ s[1..i]", |s, i, _| [&s[i + 1..], &s[..=i]].concat()),
    ("s[2..n] ++ [s[j]]", |s, _, j| [&s[1..], &[s[j]]].concat()),
    ("[s[n + 1 - k] for k in 1..n]", |s, _, _| s.iter().rev().copied().collect()),
];

/// A weight as a file writes it, and the same for the two ends of a move and a place from 0.
type Weight = (&'static str, fn(&[i64], &[i64], usize) -> Scalar);

fn energy(word: &[i64]) -> i64 {
    1 + word.iter().zip(1..).map(|(x, k)| x * x * k).sum::<i64>()
}

const WEIGHTS: &[Weight] = &[
    ("1", |_, _, _| Scalar::ONE),
    ("min(1, energy(t) / energy(s))", |s, t, _| Scalar::ratio(energy(t).min(energy(s)), energy(s))),
    ("energy(t) / (energy(s) + energy(t))", |s, t, _| {
        Scalar::ratio(energy(t), energy(s) + energy(t))
    }),
    ("(2/3)^(20 * i)", |_, _, i| Scalar::ratio(2, 3).pow(20 * (i + 1))),
    ("if s[i] < t[i] then 1/7 else 0", |s, t, i| Scalar::ratio(i64::from(s[i] < t[i]), 7)),
];

/// A `states` line, and its states in order.
fn random_space(rng: &mut Rng, n: usize) -> (String, Vec<Word>) {
    let (set, letters) = match rng.usize(..3) {
        0 => ("-1..1".to_owned(), vec![-1, 0, 1]),
        // Too many letters to pack.
        1 if n <= 2 => ("{7 * k for k in 1..33}".to_owned(), (1..=33).map(|k| 7 * k).collect()),
        _ => {
            let mut letters: Word = (-2..4).collect();
            rng.shuffle(&mut letters);
            letters.truncate(rng.usize(1..=4));
            (format!("{{{}}}", letters.iter().join(", ")), letters)
        }
    };
    let (line, mut words): (_, Vec<Word>) = match letters.len() == n && rng.bool() {
        true => (format!("permutations({set})"), letters.into_iter().permutations(n).collect()),
        false => {
            (format!("({set})^n"), vec![letters; n].into_iter().multi_cartesian_product().collect())
        }
    };
    if rng.bool() {
        return (line, words);
    }
    words.retain(|word| word[0] <= word[n - 1]);
    (format!("{line} where s[1] <= s[n]"), words)
}

#[test]
fn random_rules_give_the_matrix_that_plain_loops_do() {
    for seed in 0..80 {
        let rng = &mut Rng::with_seed(seed);
        let n = rng.usize(1..=4);
        let (line, words) = random_space(rng, n);
        let ((change, moved), (weight, weigh)) =
            (CHANGES[rng.usize(..CHANGES.len())], WEIGHTS[rng.usize(..WEIGHTS.len())]);
        let source = format!(
            "let n = {n}\nlet energy(w) = 1 + sum(w[k]^2 * k for k in 1..n)\nstates s in {line}\nkernel K {{\n\
             s -> t: ({weight}) / n^2 for i in 1..n, j in 1..n, t = {change} if t in states\ns -> s: rest\n}}\ncheck true"
        );
        let report = passes(&source);
        let Value::Matrix(kernel) =
            report.log.fact(report.kernels().next().unwrap().1).unwrap().value()
        else {
            panic!("a kernel is a matrix")
        };
        let ranks: BTreeMap<_, _> = words.iter().zip(0..).collect();
        assert_eq!(kernel.size(), words.len(), "{source}");
        for (word, &from) in &ranks {
            let mut row = vec![Scalar::ZERO; words.len()];
            for (i, j) in (0..n).cartesian_product(0..n) {
                let next = moved(word, i, j);
                if let Some(&to) = ranks.get(&next) {
                    row[to] = &row[to] + &(weigh(word, &next, i) * Scalar::ratio(1, n * n));
                }
            }
            row[from] = &row[from] + &(&Scalar::ONE - &row.iter().sum());
            assert_eq!(kernel.dense_row(from as u32), row, "from {word:?} in\n{source}");
        }
    }
}

fn random_number(rng: &mut Rng, depth: u32) -> String {
    const LEAVES: &[&str] =
        &["k", "k", "0", "1", "2", "7", "(3/4)", "4611686018427387904", "9223372036854775807"];
    if depth == 0 {
        return LEAVES[rng.usize(..LEAVES.len())].to_owned();
    }
    let [x, y] = [(); 2].map(|()| {
        let below = rng.u32(..depth);
        random_number(rng, below)
    });
    match rng.usize(..12) {
        0 => format!("(-{x})"),
        1 => format!("({x}^{})", rng.i32(-2..4)),
        2 => format!("min({x}, {y})"),
        3 => format!("max(abs({x}), floor({y}))"),
        4 => format!("(if {x} <= {y} then {y} else k)"),
        5 => format!("sum({x} * i for i in -1..k if i != {y})"),
        operator => format!("({x} {} {y})", ["+", "-", "*", "/", "mod", "-"][operator - 6]),
    }
}

#[test]
fn word_sized_arithmetic_agrees_with_the_core() {
    let mut defined = 0;
    for seed in 0..400 {
        let start =
            format!("states -2..2\nlet f(k) = {}\n", random_number(&mut Rng::with_seed(seed), 4));
        let (logged, computed) = (
            check(&format!("{start}show [f(k) for k in states]")),
            check(&format!("{start}show f")),
        );
        assert_eq!(
            crate::tests::eval::codes(&logged),
            crate::tests::eval::codes(&computed),
            "{start}"
        );
        let items = |report| crate::tests::eval::shown(report).first().and_then(Value::items);
        assert_eq!(items(&logged), items(&computed), "{start}");
        defined += usize::from(items(&logged).is_some());
    }
    assert!(defined > 200, "only {defined} expressions have values");
}

#[test]
fn the_least_failing_state_is_reported_on_any_number_of_cores() {
    let source = "states k in 0..60000\nlet f(k) = 1 / ((k - 20001) * (k - 50000))^2\n\
                  kernel K { k -> 0: f(k), k: rest }\ntarget pi(k) ~ f(k) + 1 / (k - 30000)^2";
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| check(source).diagnostics)
    };
    let alone = on(1);
    assert!(alone[0].labels[0].1.ends_with("k = 20001"), "{alone:#?}");
    assert_eq!(alone, on(5));
}

#[test]
fn a_large_rule_may_solve_a_system_for_only_some_states() {
    passes(
        "states k in 0..30000\nkernel K { k -> 0 }\nlet f(k) = if k < 29999 then 1/2 else hitting_probability(K, 1, k - 29999) / 4\n\
         kernel L { k -> 0: f(k), 1: rest }\ntarget pi(k) ~ f(k)\ncheck L(30000, 0) == 1/4 and pi(0) == 2 * pi(29999)",
    );
}

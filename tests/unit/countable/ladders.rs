//! Random birth–death and success-run chains, against plain elimination on a long finite stretch.

use crate::chain::Value;
use crate::number::Scalar;
use crate::report::ItemKind;
use crate::tests::countable::{check, passes, verdicts};
use fastrand::Rng;
use itertools::Itertools;
use num_integer::Integer;
use std::collections::{BTreeMap, BTreeSet};

/// The states nearer to 0 than this have moves of their own.
const NEAR: i64 = 4;
/// No tail is fair, so what happens beyond this has a chance below 1e-15.
const FAR: i64 = 140;

/// Moves in tenths, up and back.
struct Chain {
    first: Option<i64>,
    falls: bool,
    is_rates: bool,
    near: BTreeMap<i64, [i64; 2]>,
    /// Below and above.
    tails: [[i64; 2]; 2],
}

impl Chain {
    fn random(rng: &mut Rng) -> Self {
        let (falls, is_rates) = (rng.u8(..3) == 0, rng.bool());
        let first = (falls || rng.bool()).then(|| rng.i64(-1..2));
        let pairs = [[7, 3], [3, 7], [2, 4], [6, 2], [3, 4], [6, 4], [0, 5], [4, 0], [0, 0]];
        let kinds = if rng.bool() { 6 } else { pairs.len() };
        let mut pair = || pairs[rng.usize(..kinds)];
        let near = (1 - NEAR..NEAR).map(|state| (state, pair())).collect();
        Self { first, falls, is_rates, near, tails: [pair(), pair()] }
    }

    fn source(&self) -> String {
        let tenths = |side: usize| {
            let near =
                self.near.iter().map(|(k, pair)| format!("if k == {k} then {} else ", pair[side]));
            let [below, above] = self.tails.map(|pair| pair[side]);
            format!("({}if k < 0 then {below} else {above}) / 10", near.format(""))
        };
        let (states, back) = match self.first {
            Some(first) if self.falls => (format!("{first}.."), first.to_string()),
            Some(first) => (format!("{first}.."), format!("max(k - 1, {first})")),
            None => ("integers".into(), "k - 1".into()),
        };
        let (kind, rest) = if self.is_rates { ("rates", "") } else { ("kernel", ", k: rest") };
        format!(
            "states k in {states}\n{kind} K {{ k -> k + 1: {}, {back}: {}{rest} }}\n",
            tenths(0),
            tenths(1)
        )
    }

    /// The moves to other states.
    fn moves(&self, from: i64) -> BTreeMap<i64, f64> {
        let [up, back] = *self.near.get(&from).unwrap_or(&self.tails[usize::from(from > 0)]);
        let lowest = self.first.unwrap_or(i64::MIN);
        let moves =
            [(from + 1, up), (if self.falls { lowest } else { lowest.max(from - 1) }, back)];
        let is_move = |&(to, tenths): &(i64, i64)| to != from && tenths > 0;
        moves.into_iter().filter(is_move).map(|(to, tenths)| (to, tenths as f64 / 10.0)).collect()
    }

    /// The chance of reaching a goal before going beyond `FAR`, and the mean time until either.
    /// Each other state is eliminated in turn; one that cannot be left counts as beyond.
    fn passage(&self, from: i64, goals: &[i64]) -> (f64, f64) {
        const LOST: i64 = i64::MAX;
        if goals.contains(&from) {
            return (1.0, 0.0);
        }
        let states = (self.first.unwrap_or(-FAR)..=FAR).filter(|state| !goals.contains(state));
        let mut rows: BTreeMap<_, _> =
            states.map(|state| (state, (self.moves(state), 1.0))).collect();
        for state in rows.keys().copied().filter(|&state| state != from).rev().collect_vec() {
            let (mut moves, time) = rows.remove(&state).unwrap();
            moves.remove(&state);
            if moves.is_empty() {
                moves.insert(LOST, 1.0);
            }
            let total: f64 = moves.values().sum();
            for (others, cost) in rows.values_mut() {
                let Some(entry) = others.remove(&state) else { continue };
                *cost += entry * time / total;
                moves
                    .iter()
                    .for_each(|(&to, x)| *others.entry(to).or_default() += entry * x / total);
            }
        }
        let (mut moves, time) = rows.remove(&from).unwrap();
        moves.remove(&from);
        let total: f64 = moves.values().sum();
        let chance = goals.iter().filter_map(|goal| moves.get(goal)).sum::<f64>() / total;
        let chance = if total == 0.0 { 0.0 } else { chance };
        (chance, if chance > 1.0 - 1e-11 { time / total } else { f64::INFINITY })
    }

    fn back_again(&self, state: i64) -> (f64, f64) {
        let (moves, mut chance, mut time) = (self.moves(state), 0.0, 1.0);
        let total: f64 = moves.values().sum();
        for (&to, entry) in &moves {
            let (own, duration) = self.passage(to, &[state]);
            (chance, time) = (chance + entry * own, time + entry * duration);
        }
        match self.is_rates {
            true if moves.is_empty() => (1.0, 0.0),
            true => (chance / total, time / total),
            false => (chance + 1.0 - total, time),
        }
    }

    /// The gcd of the lengths of the returns of up to 30 steps.
    fn period(&self, state: i64) -> i64 {
        let (mut now, mut period) = (BTreeSet::from([state]), 0);
        for steps in 1..=30 {
            let next = |&from: &i64| {
                let stay = (self.moves(from).values().sum::<f64>() < 0.99).then_some(from);
                self.moves(from).into_keys().chain(stay)
            };
            now = now.iter().flat_map(next).collect();
            period = if now.contains(&state) { steps.gcd(&period) } else { period };
        }
        period
    }
}

fn float(number: &Scalar) -> f64 {
    number.to_decimal(15).unwrap().parse().unwrap()
}

/// Each expression has its value, a sound working and a certificate. Truth counts as 1.
#[track_caller]
fn agrees(setting: &str, wanted: &[(String, f64)]) {
    let source =
        format!("{setting}{}", wanted.iter().map(|(asked, _)| format!("show {asked}\n")).join(""));
    verdicts(&source);
    let report = check(&source);
    let shown = report.items.iter().filter_map(|item| match &item.kind {
        ItemKind::Show(show) => Some(report.log.fact(show.node).unwrap().value()),
        _ => None,
    });
    for (value, (asked, wanted)) in shown.zip_eq(wanted) {
        let found = match &value {
            Value::Number(number) => float(number),
            Value::Infinity => f64::INFINITY,
            Value::Truth(truth) => f64::from(*truth),
            other => panic!("{setting}{asked} is {other}"),
        };
        let is_close = found == *wanted
            || (found / wanted - 1.0).abs() < 1e-8
            || (found - wanted).abs() < 1e-12;
        assert!(is_close, "{setting}{asked} is {found}, not {wanted}");
    }
}

#[test]
fn hitting_returning_and_recurrence_agree_with_elimination() {
    let mut rng = Rng::with_seed(19);
    for _ in 0..60 {
        let chain = Chain::random(&mut rng);
        let mut state = || rng.i64(chain.first.unwrap_or(-NEAR - 2)..NEAR + 3);
        let (from, one, other, s) = (state(), state(), state(), state());
        let mut wanted = Vec::new();
        for goals in [vec![one], vec![one, other].into_iter().dedup().collect()] {
            let ((chance, time), set) = (chain.passage(from, &goals), goals.iter().join(", "));
            wanted.push((format!("hitting_probability(K, {from}, {{{set}}})"), chance));
            wanted.push((format!("hitting_time(K, {from}, {{{set}}})"), time));
        }
        let (chance, time) = chain.back_again(s);
        let recurs = chance > 1.0 - 1e-11;
        wanted.push((format!("return_probability(K, {s})"), chance));
        wanted.extend((time > 0.0).then(|| (format!("return_time(K, {s})"), time)));
        for (set, holds) in [
            ("recurrent", recurs),
            ("transient", !recurs),
            ("positive_recurrent", recurs),
            ("null_recurrent", false),
        ] {
            wanted.push((format!("{s} in {set}(K)"), f64::from(holds)));
        }
        let lowest = chain.first.unwrap_or(-NEAR - 2);
        let ends = [[lowest, NEAR + 2], [NEAR + 2, lowest]];
        let is_irreducible = ends.iter().all(|&[from, to]| chain.passage(from, &[to]).0 > 0.0);
        wanted.push(("irreducible(K)".into(), f64::from(is_irreducible)));
        if is_irreducible && recurs {
            let rate = if chain.is_rates { chain.moves(s).values().sum() } else { 1.0 };
            wanted.push((format!("stationary(K)({s})"), 1.0 / (rate * time)));
            wanted.push(("invariant(K, stationary(K))".into(), 1.0));
        }
        if !chain.is_rates {
            let period = chain.period(s);
            wanted.extend((period > 0).then(|| (format!("period(K, {s})"), period as f64)));
            let is_aperiodic = (lowest..NEAR + 3).all(|state| chain.period(state) < 2);
            wanted.push(("aperiodic(K)".into(), f64::from(is_aperiodic)));
        }
        agrees(&chain.source(), &wanted);
    }
}

/// With the drift c/(2k), the walk is like a Bessel process of dimension c + 1.
#[test]
fn a_fading_drift_is_classified_as_lamperti_found() {
    let mut rng = Rng::with_seed(20);
    for halves in -6..=6 {
        let (shift, laziness) = (rng.i64(2..9), rng.i64(1..4));
        let kind = match halves {
            ..-2 => "positive_recurrent",
            -2..=2 => "null_recurrent",
            _ => "transient",
        };
        passes(&format!(
            "states k in 0..
            let up(k) = 1/2 + {halves} / (8 * (k + {shift}))
            kernel K {{ k -> k + 1: up(k) / {laziness}, max(k - 1, 0): (1 - up(k)) / {laziness}, k: rest }}
            check {kind}(K) == states
            check (return_probability(K, 1) == 1) == {}
            check (hitting_time(K, 2, 0) < infinity) == {}",
            halves <= 2,
            halves < -2
        ));
    }
}

#[test]
fn means_and_variances_agree_with_long_partial_sums() {
    let mut rng = Rng::with_seed(21);
    for _ in 0..20 {
        let (c, [a, b, d]) = (rng.i64(1..5), [(); 3].map(|()| rng.i64(-3..4)));
        let factorial = |k: i64| (1..=k).map(|j| j as f64).product::<f64>();
        let (text, weight): (_, Box<dyn Fn(i64) -> f64>) = match rng.u8(..3) {
            0 => (format!("({c}/6)^k"), Box::new(|k| (c as f64 / 6.0).powi(k as i32))),
            1 => (format!("(k + {c}) / 2^k"), Box::new(|k| (k + c) as f64 / 2f64.powi(k as i32))),
            _ => (
                format!("{c}^k / factorial(k)"),
                Box::new(|k| (c as f64).powi(k as i32) / factorial(k)),
            ),
        };
        let sum = |power| {
            (0..160).map(|k| ((a * k * k + b * k + d) as f64).powi(power) * weight(k)).sum::<f64>()
        };
        let mean = sum(1) / sum(0);
        agrees(
            &format!(
                "states k in 0..\ntarget pi(k) ~ {text}\nlet f(k) = {a} * k^2 + {b} * k + {d}\n"
            ),
            &[
                ("expect(pi, f)".into(), mean),
                ("variance(pi, f)".into(), sum(2) / sum(0) - mean * mean),
            ],
        );
    }
}

#[test]
fn fixed_times_agree_with_a_finite_chain_that_is_long_enough() {
    let mut rng = Rng::with_seed(22);
    for _ in 0..8 {
        let (jump, from, t, s) = (rng.i64(1..4), rng.i64(0..5), rng.i64(1..4), rng.i64(4..7));
        let body = format!(
            "kernel K {{ k -> k + {jump}: 1 / (k + 2) if k + {jump} in states; k -> max(k - 2, 0): 1/4, 1: 1/8, k: rest }}
            chain X = K from {from}
            let T = hit(X, {{0, 7}})
            let cost(k) = k mod 3
            show (K^{s})({from}, 2)
            show probability(X[{t}] > 2 given X[{s}] != 1)
            show variance(X[{s}] - cost(X[{t}]) given T > 1 or X[0] == 0)
            show probability(T <= {s} and next_hit(X, {from}) > {t})
            show expect(min(T, {s}) + sum(X[u] for u in 0..{t}))\n"
        );
        let [endless, finite] = ["0..", "0..40"].map(|states| {
            let report = check(&format!("states k in {states}\n{body}"));
            let value = |item: &crate::report::Item| match &item.kind {
                ItemKind::Show(show) => report.log.fact(show.node).unwrap().number().ok(),
                _ => None,
            };
            report.items.iter().filter_map(value).collect_vec()
        });
        assert_eq!((endless.len(), &endless), (5, &finite), "{body}");
        verdicts(&format!("states k in 0..\n{body}"));
    }
}

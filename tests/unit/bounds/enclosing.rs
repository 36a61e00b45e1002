//! The exact log of a small chain is replayed with bounds wherever a rule has them.

use crate::chain::Value;
use crate::limits::Budget;
use crate::number::{IBig, Interval, Scalar};
use crate::proof::{Log, Node, Op};
use crate::solve::Solver;
use fastrand::Rng;
use itertools::Itertools;

const VALUES: &[&str] = &[
    "mu * K^n",
    "K^n",
    "K^n * g",
    "(K^n)(0, 1)",
    "(mu * K^n) * K",
    "K^n * K^2 - K",
    "(mu * K^n - mu) / 3",
    "tv(mu * K^n, point(0))",
    "expect(mu * K^n, g) * (K^n)(1, 1)",
    "variance(mu * K^n, g)",
    "trace(K^n)",
    "1 / (1 + (K^n)(0, 0))^3 - (2 - trace(K^n) / 10)^-2",
    "max(abs(expect(mu * K^n, g)), 1/2) - min((K^n)(1, 0), 1/3)",
    "(K^n)(0, 0) * (mu * K^n) * g",
];

/// Some rows leak very little, and some states are absorbing.
fn random_file(rng: &mut Rng) -> String {
    let size = rng.usize(2..6);
    let weight = |rng: &mut Rng| ["0", "0", "1", "2", "7", "1e-30", "1/3"][rng.usize(..7)];
    let mut list = |sure: usize| {
        let entry = |place| if place == sure { "1" } else { weight(rng) };
        format!("[{}]", (0..size).map(entry).join(", "))
    };
    let (rows, mu) = ((0..size).map(&mut list).join(", "), list(0));
    let (n, scale) = (rng.u32(0..40), ["1", "-1000/7", "1e-20"][rng.usize(..3)]);
    let head = format!("states k in 0..{}\nkernel K ~ [{rows}]\ndist mu ~ {mu}\n", size - 1);
    let g = (0..size).map(|k| format!("{scale} * {}", k as i64 - 1)).join(", ");
    let shows = VALUES.iter().map(|value| format!("show {value}\n")).join("");
    format!("{head}let n = {n}\nlet g = [{g}]\n{shows}")
}

/// The same steps, each bounded if it can be. A matrix of powers may be left without bounds.
fn with_bounds(exact: &Log, bits: u32, rng: &mut Rng) -> Log {
    let (mut log, budget) = (Log::default(), Budget::default());
    log.declare(exact.space().clone());
    for step in exact.steps() {
        let is_source = matches!(step.op, Op::Power | Op::Evolve);
        let is_bounded = |&node: &Node| log.fact(node).unwrap().bounded().is_some();
        let is_heir = step.arguments.iter().any(is_bounded) && !matches!(step.op, Op::Define(_));
        let lazily = step.op == Op::Power && rng.bool() && !is_heir;
        let own = (is_source || is_heir).then_some(if lazily { 0 } else { bits });
        let push = |log: &mut Log| {
            log.push(step.op.clone(), step.arguments.clone(), own, &mut Solver, &budget)
        };
        while let Err(fault) = push(&mut log) {
            let crate::proof::Fault::Bounds(crate::proof::bounds::Need::Argument(place)) = fault
            else {
                panic!("{:?}: {fault}", step.op)
            };
            log.replace(step.arguments[place], Some(bits), &mut Solver, &budget).unwrap();
        }
    }
    log
}

fn entry(value: &Value, at: &[u32]) -> Scalar {
    let item = at.iter().fold(value.clone(), |list, &i| list.items().unwrap()[i as usize].clone());
    item.as_number().unwrap().clone()
}

#[test]
fn the_exact_value_lies_within_bounds_that_are_narrow() {
    let mut compared = 0;
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let source = random_file(rng);
        let report = crate::eval::check(source.clone(), &Default::default(), &Budget::default());
        assert!(report.diagnostics.is_empty(), "{source}{:?}", report.diagnostics);
        // One count of bits for each kind of fixed-point number.
        let bits = [30, 80, 200][seed as usize % 3];
        let bounded = with_bounds(&report.log, bits, rng);
        let widest =
            Interval::between(Scalar::ZERO, Scalar::ratio(1, IBig::ONE << (bits as usize - 20)));
        for node in (0..bounded.steps().len() as u32).map(Node) {
            let [exact, value] = [&report.log, &bounded].map(|log| log.fact(node).unwrap().value());
            for (bounds, at) in
                value.as_bounds().into_iter().flat_map(|x| x.places().map(move |at| (x, at)))
            {
                let (interval, op) = (bounds.at(&at).unwrap(), &bounded.step(node).op);
                assert!(interval.contains(&entry(&exact, &at)), "{source}{op:?} at {at:?}");
                assert!(widest.contains(&interval.width()), "{source}{op:?} at {at:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 2000, "{compared}");
}

#[test]
fn a_mixing_time_from_bounds_is_the_exact_one() {
    let mut found = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let size = rng.usize(2..6);
        let row = |i| {
            format!(
                "[{}]",
                (0..size).map(|j| rng.u32(0..3) + u32::from(j == (i + 1) % size)).join(", ")
            )
        };
        let rows = (0..size).map(row).join(", ");
        let eps = ["1/4", "1/2", "1/1000", "1e-12", "1"][rng.usize(..5)];
        let source =
            format!("states 0..{}\nkernel K ~ [{rows}]\nshow mixing_time(K, {eps})\n", size - 1);
        let mut log =
            crate::eval::check(source.clone(), &Default::default(), &Budget::default()).log;
        let last = Node(log.steps().len() as u32 - 1);
        log.replace(last, None, &mut Solver, &Budget::default()).unwrap();
        let exact = log.fact(last).unwrap().value();
        // On a tie there is no answer, and never a wrong one.
        if log.replace(last, Some(30), &mut Solver, &Budget::default()).is_ok() {
            assert_eq!(log.fact(last).unwrap().value(), exact, "{source}");
            found += 1;
        }
    }
    assert!(found > 30, "{found}");
}

#[test]
fn intervals_decide_a_sign_only_if_all_their_numbers_agree() {
    use crate::number::Signs::{Negative, NonNegative, NonPositive, NonZero, Positive, Zero};
    for [lo, hi] in (-2..=2).array_combinations().chain([[0, 0], [1, 1]]) {
        let interval = Interval::between(Scalar::from(hi), Scalar::from(lo));
        for signs in [Negative, NonPositive, Zero, NonZero, NonNegative, Positive] {
            let agreed =
                (2 * lo..=2 * hi).map(|half: i64| signs.contains(half.cmp(&0))).all_equal_value();
            assert_eq!(interval.has_signs(signs), agreed.ok(), "{lo}..{hi} {signs:?}");
        }
    }
}

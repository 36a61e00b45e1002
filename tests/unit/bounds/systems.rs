//! Hitting, returning, invariant distributions and questions, from estimates.

use super::check;
use crate::chain::Value;
use crate::chain::bounds::Kind;
use crate::limits::Budget;
use crate::number::{IBig, Interval, Scalar};
use crate::proof::bounds::{Need, is_system};
use crate::proof::{Fault, Log, Node, Op};
use crate::solve::Solver;
use crate::{Checked, Format, Status};
use fastrand::Rng;
use itertools::Itertools;
use std::collections::BTreeMap;

const FOR_BOTH: &[&str] = &[
    "hitting_probability(K, 0)",
    "hitting_probability(K, mu, {0, 1})",
    "hitting_time(K, 1, 0)",
    "hitting_time(K, mu, 2)",
    "visits(K, 1, 2)",
    "return_probability(K, 1)",
    "return_time(K, 2)",
    "stationary(K)(1)",
    "expect(stationary(K), g)",
    "variance(stationary(K), g)",
    "hitting_probability(K, stationary(K), 2)",
    "tv(stationary(K), mu)",
    "probability(hit(X, 0) < hit(X, 1))",
    "expect(hit(X, 0))",
    "variance(hit(X, {0, 2}))",
    "expect(hit(X, {0, 1}) | hit(X, 0) < hit(X, 1))",
];

const FOR_STEPS: &[&str] = &[
    "expect(sum(g(X[t]) for t in 0..hit(X, 0) - 1))",
    "variance(sum(g(X[t]) for t in 0..hit(X, 0) - 1))",
    "expect(hit(X, 0) * hit(X, 1) | X[2] != 0)",
    "expect((2/3)^hit(X, 0))",
    "variance(sum((9/10)^t * g(X[t]) for t in 0..))",
];

/// Some moves are very rare, and some states are absorbing or transient.
fn random_file(rng: &mut Rng, rates: bool) -> String {
    let size = rng.usize(3..7);
    let mut weight = || ["0", "0", "0", "1", "2", "7", "1e-30", "1/3"][rng.usize(..8)];
    let pairs = (0..size).cartesian_product(0..size).filter(|(i, j)| i != j);
    let moves = pairs.map(|(i, j)| format!("{i} -> {j}: {} / 50\n", weight())).join("");
    let chain = match rates {
        true => format!("rates K {{\n{moves}}}"),
        false => format!("kernel K {{\n{moves}k -> k: rest }}"),
    };
    let mu = (0..size).map(|k| if k == 1 { "1" } else { weight() }).join(", ");
    let values = FOR_BOTH.iter().chain(FOR_STEPS.iter().filter(|_| !rates));
    let shows = values.map(|value| format!("show {value}\n")).join("");
    format!(
        "states k in 0..{}\n{chain}\ndist mu ~ [{mu}]\nlet g(k) = (2 * k - 3) / 7\nchain X = K from mu\n{shows}",
        size - 1
    )
}

/// The same steps, each bounded if it can be. An invariant distribution gets bounds only at need.
fn with_bounds(exact: &Log, bits: u32) -> Log {
    let (mut log, budget) = (Log::default(), Budget::default());
    log.declare(exact.space().clone());
    for step in exact.steps() {
        let is_bounded = |&node: &Node| log.fact(node).unwrap().bounded().is_some();
        let is_question = matches!(step.op, Op::Probability | Op::PathMean | Op::PathVariance);
        let is_heir = step.arguments.iter().any(is_bounded);
        let mut own = (is_system(&step.op) || is_question || is_heir)
            .then_some(if step.op == Op::Stationary { 0 } else { bits });
        let mut arguments = step.arguments.clone();
        while let Err(fault) =
            log.push(step.op.clone(), arguments.clone(), own, &mut Solver, &budget)
        {
            match fault {
                Fault::Bounds(Need::Argument(place)) => {
                    log.replace(arguments[place], Some(bits), &mut Solver, &budget).unwrap();
                }
                Fault::Bounds(Need::Exact) if !is_heir => own = None,
                // A step in its place keeps the numbering.
                Fault::Bounds(Need::Exact) => {
                    arguments.clear();
                    log.push(Op::Add, arguments, None, &mut Solver, &budget).unwrap();
                    break;
                }
                _ => panic!("{:?}: {fault}", step.op),
            }
        }
    }
    log
}

#[test]
fn the_exact_value_lies_within_bounds_from_estimates() {
    let mut narrow = BTreeMap::<_, u32>::new();
    let widest = Interval::between(Scalar::ZERO, Scalar::ratio(1, IBig::ONE << 100));
    for seed in 0..60 {
        let source = random_file(&mut Rng::with_seed(seed), seed % 3 == 0);
        let exact = crate::eval::check(source.clone(), &Default::default(), &Budget::default()).log;
        let bounded = with_bounds(&exact, 120);
        for (node, step) in (0..).map(Node).zip(bounded.steps()).filter(|x| x.1.bits.is_some()) {
            let [exact, value] = [&exact, &bounded].map(|log| log.fact(node).unwrap().value());
            let Value::Bounded(kind, bounds) = value else {
                assert_eq!(value, exact, "{source}{:?}", step.op);
                continue;
            };
            for at in bounds.iter().flat_map(|bounds| bounds.places()) {
                let entry = at
                    .first()
                    .map_or(exact.clone(), |&i| exact.items().unwrap()[i as usize].clone());
                let interval = bounds.as_ref().and_then(|bounds| bounds.at(&at)).unwrap();
                let holds = entry.as_number().map_or(kind == Kind::Times, |x| interval.contains(x));
                assert!(holds, "{source}{:?} at {at:?}", step.op);
                *narrow.entry(step.op.name()).or_default() +=
                    u32::from(widest.contains(&interval.width()));
            }
        }
    }
    assert!(narrow.len() >= 14 && narrow.values().all(|&count| count >= 10), "{narrow:?}");
}

#[test]
fn bounds_do_not_round_a_time_that_is_infinite() {
    for (last_row, is_finite) in [("[0, 1, 0]", true), ("[0, 0, 1]", false)] {
        let source = format!(
            "states 0..2\nkernel K = [[1, 0, 0], [1/3, 2/3, 0], {last_row}]\n\
             let digits = 3\nshow hitting_time(K, 0)\n"
        );
        let budget = Budget::default();
        let mut log = crate::eval::check(source, &Default::default(), &budget).log;
        let find = |op| Node(log.steps().iter().position(|step| step.op == op).unwrap() as u32);
        let arguments = vec![find(Op::HittingTime), find(Op::Define("digits".into()))];
        log.replace(arguments[0], Some(60), &mut Solver, &budget).unwrap();
        let fault = log.push(Op::Round, arguments, None, &mut Solver, &budget).err();
        assert_eq!(fault, (!is_finite).then_some(Fault::Bounds(Need::Exact)));
    }
}

#[track_caller]
fn accepted(source: &str) -> (Checked, String) {
    let checked = check(source);
    assert_eq!(checked.status(), Status::Ok, "{}", checked.render(Format::Text));
    let certificate = String::from_utf8(checked.certificate().unwrap()).unwrap();
    (checked, certificate)
}

/// A walk in a square, which is not reversible.
const SHEARED: &str = "states x in 0..29, y in 0..29
let east(y) = if y < 15 then 3/10 else 1/5
kernel K {
  (x, y) -> (min(x + 1, 29), y): east(y), (max(x - 1, 0), y): 1/2 - east(y)
  (x, y) -> (x, min(y + 1, 29)): 1/4, (x, max(y - 1, 0)): 1/4
}
";

#[test]
fn each_kind_of_estimate_is_explained() {
    let (checked, _) = accepted(&format!(
        "{SHEARED}let f(x, y) = x * y\nlet A = stopped(K, {{(0, 0), (29, 29)}})
         check round(hitting_time(K, (29, 29), (0, 0)), 2) == 146225.52
         check round(hitting_probability(A, (5, 5), (0, 0)), 6) == 0.510612
         check round(return_time(K, (3, 3)), 3) == 11061.010
         check round(expect(stationary(K), f), 4) == 138.9816
         check round(tv(stationary(lazy(K)), uniform), 6) == 0.450453
         check hitting_time(A, (5, 5), (0, 0)) == infinity
         chain X = K from (29, 29)
         check round(expect(hit(X, (0, 0))), 2) == 146225.52\n"
    ));
    // The last figures of an estimate may differ from one processor to another.
    let text = checked.render(Format::Text);
    let sentences = text.split("\n\n").filter(|part| part.contains('✓')).join("\n");
    let is_figure =
        |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
    let words = sentences.split_whitespace().map(|word| if is_figure(word) { "#" } else { word });
    insta::assert_snapshot!(words.format(" ").to_string().replace(" ✓", "\n\n✓"));
}

#[test]
fn leaks_that_floats_cannot_see_are_bounded() {
    let (_, certificate) = accepted(
        "states w in 0..1, x in 0..34, y in 0..34
        kernel K {
          (0, 0, 0) -> (1, 0, 0): 1e-30
          (1, 0, 0) -> (0, 0, 0): 3e-30
          (w, x, y) -> (w, (x + 1) mod 35, y): (1 + ((x * y + w) mod 3)) / 10
          (w, x, y) -> (w, x, min(y + 1, 34)): 1/5, (w, x, max(y - 1, 0)): (3 + ((x + w) mod 3)) / 20
          (w, x, y) -> (w, x, y): rest
        }
        let side(w, x, y) = w
        check round(expect(stationary(K), side), 6) == 0.073302
        check round(hitting_time(K, (0, 0, 0), (1, 0, 0)) / 1e30, 3) == 4723.552\n",
    );
    assert!(certificate.contains("\"estimates\""));
}

#[test]
fn a_tie_between_estimates_is_settled_exactly() {
    let (_, certificate) = accepted(
        "states x in 0..24, y in 0..24
        kernel K {
          (x, y) -> (x + d, y): 1 / (4 + ((x * y) mod 7)) for d in {-1, 1} if 0 < x < 24
          (x, y) -> (x, (y + 1) mod 25): 1/3 if 0 < x < 24
          (x, y) -> (x, y): rest
        }
        let h = hitting_probability(K, (3, 5), {(24, y) for y in 0..24})
        check round(h, 1) == 0.1\ncheck round(h, 2) == 0.13\ncheck h <= 1/8\nrefute h < 1/8\n",
    );
    assert!(!certificate.contains("\"estimates\""));
}

#[test]
fn irrational_entries_are_bounded_too() {
    // Each step up takes e^(1/2) on average, and the steps sideways change nothing.
    let (_, certificate) = accepted(
        "states x in 0..20, y in 0..9
        kernel K {
          (x, y) -> (x + 1, y): exp(-1/2) if x < 20
          (x, y) -> (x, (y * y + x) mod 10): exp(-2 - (y mod 3)), (x, (y + 1) mod 10): 1/5
          (x, y) -> (x, y): rest
        }
        check round(hitting_time(K, (0, 0), {(20, y) for y in 0..9}), 30) == round(20 * exp(1/2), 30)\n",
    );
    assert!(certificate.contains("\"estimates\""));
}

#[test]
fn a_certificate_with_a_changed_estimate_is_rejected() {
    let (_, certificate) = accepted(&format!(
        "{SHEARED}check round(hitting_time(K, (29, 29), (0, 0)), 2) == 146225.52\n"
    ));
    let stored: serde_json::Value = serde_json::from_str(&certificate).unwrap();
    let has_estimates = |step: &serde_json::Value| step["witnesses"][0]["estimates"].is_array();
    let place = stored["steps"].as_array().unwrap().iter().position(has_estimates).unwrap();
    let rejection = |which: usize, field: &str, change: &dyn Fn(&str) -> serde_json::Value| {
        let mut changed = stored.clone();
        let own = &mut changed["steps"][place]["witnesses"][0]["estimates"][which][field];
        *own = change(own.as_str().unwrap_or_default());
        crate::verify(changed.to_string(), None).unwrap_err().message
    };
    let cases = [
        (rejection(0, "units", &|units| format!("{units}0").into()), "too far apart"),
        (rejection(1, "units", &|units| format!("{units}0").into()), "do not fall"),
        (rejection(0, "units", &|units| format!("1{}", &units[1..]).into()), "0 where the graph"),
        (rejection(0, "units", &|units| format!("{units} 0").into()), "0 where the graph"),
        (rejection(0, "units", &|units| format!("-{units}").into()), "hexadecimal"),
        (rejection(0, "units", &|units| units.to_uppercase().into()), "hexadecimal"),
        (rejection(0, "shift", &|_| u32::MAX.into()), "limit"),
    ];
    for (message, words) in cases {
        assert!(message.contains(words), "{message}");
    }
}

//! Every symbolic verdict and value agrees with the numeric path, at the ends of ranges too.

use crate::chain::Value;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::number::symbolic::Variable;
use crate::proof::parameters::Condition;
use crate::proof::{Log, Node, Verdict};
use crate::report::Status;
use crate::solve::parameters::{pieces, where_true};
use crate::tests::symbolic::random::Point;
use crate::tests::symbolic::spec::Spec;
use fastrand::Rng;

const ENTRIES: [&str; 12] = [
    "0",
    "0",
    "0",
    "1/2",
    "1/3",
    "a/2",
    "b/2",
    "(1 - a)/2",
    "a*b/2",
    "(a - 1/2)^2",
    "min(a, 1/2)",
    "(if a > 1/3 then b/2 else 0)",
];

const STATEMENTS: [&str; 20] = [
    "check irreducible",
    "check aperiodic",
    "check converges",
    "check not ergodic",
    "check doubly_stochastic",
    "check invariant(K, uniform)",
    "check detailed_balance(K, uniform)",
    "check not irreducible or reversible",
    "check not irreducible or kemeny(K) >= 1",
    "check hitting_time(K, 0, 2) >= 2",
    "check hitting_probability(K, 0, 1) >= K(0, 1)",
    "check K(0, 1) <= K(1, 0) or K(1, 2) > 0",
    "show hitting_probability(K, 2)",
    "show hitting_time(K, {1, 2})",
    "show invariant_distributions(K)",
    "show classes(K)",
    "show return_time(K, 0)",
    "show visits(K, 0, 1)",
    "show limit(lazy(K))",
    "show tv(point(0) * K, uniform)",
];

fn random_spec(rng: &mut Rng) -> String {
    let row = |own: usize| {
        let cell = |to| if to == own { "rest" } else { ENTRIES[rng.usize(..ENTRIES.len())] };
        format!("[{}]", [0, 1, 2].map(cell).join(", "))
    };
    let rows = [0, 1, 2].map(row).join(", ");
    let asked = [(); 3].map(|()| STATEMENTS[rng.usize(..STATEMENTS.len())]).join("\n");
    format!("param a, b in [0, 1]\nstates 0..2\nkernel K = [{rows}]\n{asked}")
}

fn settings(point: &Point) -> Vec<(String, String)> {
    let named = |name: &str| point.iter().find(|own| own.0.name() == Some(name));
    let text = |name| named(name).map_or("0".into(), |own| own.1.to_string());
    ["a", "b", "n"].map(|name| (name.to_owned(), text(name))).into()
}

fn meets(lists: &[Vec<Condition>], point: &Point) -> bool {
    let holds = |known: &Condition| {
        known.signs.contains(
            crate::tests::symbolic::random::at(&known.value(), point).unwrap().sign().unwrap(),
        )
    };
    lists.iter().any(|list| list.iter().all(holds))
}

/// What the symbolic run says that a step comes to at a point.
fn value_at(log: &Log, node: Node, point: &Point) -> Value {
    let budget = Budget::default();
    let formula = log.fact(node).map(|fact| fact.value()).unwrap_or_else(|_| {
        let mut forms = pieces(log, node, &budget);
        forms.retain(|piece| meets(&piece.when, point));
        assert_eq!(forms.len(), 1, "exactly one form applies at {point:?}");
        forms[0].case.fact.value()
    });
    formula.map_formulas(&mut |x| Ok(x.substitute(point, &budget)?)).unwrap()
}

fn assert_agreement(source: &str, symbolic: &Spec, point: &Point) {
    let (numeric, log) = (Spec::pinned(source, &settings(point)), &symbolic.0.log);
    assert_ne!(numeric.0.status(), Status::Error, "{source}\nat {point:?}");
    for (general, special) in symbolic.claims().zip(numeric.verdicts()) {
        let holds = special == Verdict::Proved;
        assert!(holds || general.decision.verdict != Verdict::Proved, "{source}\nat {point:?}");
        if let Some(lists) = where_true(log, general.node, &Budget::default()) {
            assert_eq!(meets(&lists, point), holds, "{source}\nat {point:?}");
        }
    }
    assert_eq!(symbolic.shows().count(), numeric.shows().count(), "{source}");
    for (general, special) in symbolic.shows().zip(numeric.shows()) {
        let expected = numeric.0.log.fact(special.node).unwrap().value().to_string();
        let found = value_at(log, general.node, point).to_string();
        assert_eq!(found, expected, "{source}\nat {point:?}");
    }
}

fn point(rng: &mut Rng) -> Point {
    let special = [(0, 1), (1, 1), (1, 2), (1, 3), (rng.i64(1..7), 7), (rng.i64(1..7), 7)];
    let mut value = |name| {
        let (above, below) = special[rng.usize(..special.len())];
        (Variable::parameter(name), Scalar::ratio(above, below))
    };
    vec![value("a"), value("b"), (Variable::parameter("n"), rng.i64(0..6).into())]
}

#[test]
fn random_chains_agree_with_their_instances() {
    let (mut rng, mut verdicts) = (Rng::with_seed(7), Vec::new());
    for _ in 0..16 {
        let source = random_spec(&mut rng);
        let symbolic = Spec::new(&source);
        assert_ne!(symbolic.0.status(), Status::Error, "{source}\n{:?}", symbolic.0.diagnostics);
        for _ in 0..8 {
            assert_agreement(&source, &symbolic, &point(&mut rng));
        }
        for (place, claim) in symbolic.claims().enumerate() {
            if let Some(pinned) = symbolic.0.log.counterexample(claim.node) {
                let numeric = Spec::pinned(&source, &settings(&pinned.point));
                assert_eq!(numeric.verdicts()[place], Verdict::Refuted, "{source}");
            }
        }
        verdicts.extend(symbolic.verdicts());
    }
    let count = |verdict| verdicts.iter().filter(|&&found| found == verdict).count();
    assert!(count(Verdict::Proved) >= 3 && count(Verdict::Refuted) >= 3);
    assert!(count(Verdict::Undecided) <= 2);
}

#[test]
fn closed_forms_agree_with_repeated_multiplication() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..6 {
        // Triangular chains have rational eigenvalues, which often coincide or vanish.
        let [x, y, z] = [(); 3].map(|()| ["0", "1/2", "a/2", "b/2", "1/4"][rng.usize(..5)]);
        let kernel = format!("[[rest, {x}, {y}], [0, 2 * {z}, rest], [0, 0, 1]]");
        let source = format!(
            "param a, b in [0, 1]\nparam n in naturals\nstates 0..2\nkernel K = {kernel}\n\
             show K^n\nshow point(0) * K^(2 * n + 1)"
        );
        let symbolic = Spec::new(&source).passes();
        for _ in 0..8 {
            assert_agreement(&source, &symbolic, &point(&mut rng));
        }
    }
}

//! Certificates that are consistent in every stored detail, and wrong in substance.

use crate::certificate::{Goal, GoalKind, same_statements, verify};
use crate::chain::{MatrixBuilder, Value};
use crate::limits::Budget;
use crate::proof::{Log, Node, Op, Tape};
use crate::tests::hostile::audit;
use crate::tests::hostile::specs::{Spec, sample};
use serde_json::json;

/// Other values that still pass for a kernel or a distribution if this one does.
fn variants(value: &Value) -> Vec<Value> {
    let swapped = |items: &[Value], place: usize| {
        let mut items = items.to_vec();
        items.swap(place - 1, place);
        items
    };
    let mut all: Vec<Value> = match value {
        Value::Number(number) => vec![(number + &1.into()).into()],
        Value::Sequence(items) => {
            (1..items.len()).map(|i| Value::Sequence(swapped(items, i).into())).collect()
        }
        Value::Vector(vector) => {
            let variant = |place| {
                let mut entries = vector.entries();
                entries.swap(place - 1, place);
                entries.into_iter().collect::<crate::chain::Vector>().into()
            };
            (1..vector.len()).map(variant).collect()
        }
        Value::Matrix(matrix) => {
            let redirected = |(from, to)| {
                let mut builder = MatrixBuilder::default();
                for i in matrix.states() {
                    for (place, (j, p)) in matrix.row(i).enumerate() {
                        builder.push(if (i, place) == (from, 0) { to } else { j }, p.clone());
                    }
                    builder.end_row();
                }
                builder.finish().into()
            };
            itertools::iproduct!(matrix.states(), matrix.states()).map(redirected).collect()
        }
        _ => Vec::new(),
    };
    all.retain(|variant| variant.to_string() != value.to_string());
    all
}

/// The log with one literal changed and the old witnesses, less the steps that the core refuses.
fn forged(spec: &Spec, changed: usize, literal: &Value) -> Spec {
    let (mut log, mut nodes) = (Log::default(), Vec::<Option<Node>>::new());
    log.declare(spec.log.space().clone());
    for (index, step) in spec.log.steps().iter().enumerate() {
        let op = if index == changed { Op::Literal(literal.clone()) } else { step.op.clone() };
        let arguments =
            step.arguments.iter().map(|node| nodes[node.0 as usize]).collect::<Option<_>>();
        let mut tape = Tape::new(step.witnesses.clone());
        nodes.push(
            arguments
                .and_then(|all| log.push(op, all, step.bits, &mut tape, &Budget::default()).ok()),
        );
    }
    let goal = |goal: &Goal| {
        let node = nodes[goal.node.0 as usize]?;
        let claimed = !matches!(goal.kind, GoalKind::Declaration | GoalKind::Show);
        Some(Goal { node, verdict: claimed.then(|| log.verdict(node)), ..*goal })
    };
    let goals = spec.goals.iter().filter_map(goal).collect();
    Spec { name: format!("{}: step {changed} as {literal}", spec.name), log, goals }
}

#[test]
fn old_witnesses_prove_nothing_false_about_a_changed_chain() {
    let (mut audited, mut told_apart) = (0, 0);
    let plain = |spec: &&Spec| {
        (1..=8).contains(&spec.log.space().len()) && spec.log.domain().parameters().is_empty()
    };
    for spec in Spec::all().iter().filter(plain) {
        let changes =
            spec.log.steps().iter().enumerate().flat_map(|(index, step)| match &step.op {
                Op::Literal(value) => variants(value).into_iter().map(|new| (index, new)).collect(),
                _ => Vec::new(),
            });
        for (index, literal) in sample(changes.collect(), 12) {
            let forged = forged(spec, index, &literal);
            let json = forged.certificate();
            let differs = json != spec.certificate();
            let parsed = serde_json::from_slice(&json).unwrap();
            let verified = verify(json, &Budget::default()).expect(&forged.name);
            audited += audit::goals(&parsed, &verified.log, &verified.goals, &forged.name).unwrap();
            assert_eq!(
                same_statements(&verified, &spec.log, &spec.goals).is_err(),
                differs,
                "{}",
                forged.name
            );
            told_apart += usize::from(differs);
        }
    }
    assert!(audited > 200 && told_apart > 50, "{audited} goals in {told_apart} forgeries");
}

/// A certificate that the true claim `1 == 1` is refuted, as no case is left in which it holds.
fn without_cases(domain: serde_json::Value) -> String {
    let certificate = json!({
        "chaincheck_certificate": 1,
        "states": null,
        "domain": domain,
        "steps": [
            {"operation": {"literal": {"number": "1"}}},
            {"operation": {"rule": {"compare": "=="}}, "arguments": [0, 0], "open": true},
        ],
        "goals": [{"kind": "refute", "step": 1, "verdict": "refuted", "cases": [{"empty": ["evident"]}]}],
    });
    verify(certificate.to_string().into_bytes(), &Budget::default()).unwrap_err().to_string()
}

#[test]
fn assumptions_that_no_value_meets_are_rejected() {
    let p = json!([{"name": "p"}]);
    for domain in [
        json!({"parameters": [], "assumptions": [["1", "<"]], "point": []}),
        json!({"parameters": p, "assumptions": [["1", "<"]], "point": [["p", "0"]]}),
        json!({"parameters": p, "assumptions": [["p", "<"], ["p", ">"]], "point": [["p", "0"]]}),
        json!({"parameters": p, "assumptions": [["1 + p^2", "<"]], "point": [["p", "0"]]}),
    ] {
        assert_eq!(
            without_cases(domain),
            "the parameters: the witness is wrong: the point is not admissible"
        );
    }
}

#[test]
fn a_countable_literal_cannot_dodge_the_check_of_its_form() {
    // State 0 steps off the line, so mass is lost, which the proof of invariance rules out.
    let rows = json!({"countable_rows": {
        "variable": "k", "first": 0, "listed": [[[{"to": -1}, "1"]]], "tails": [[[{"to": 0}, "1"]]],
    }});
    let rejection = |literal| {
        let steps = json!([{"operation": {"literal": literal}}]);
        let certificate =
            json!({"chaincheck_certificate": 1, "states": null, "steps": steps, "goals": []});
        verify(certificate.to_string().into_bytes(), &Budget::default()).unwrap_err().to_string()
    };
    assert!(rejection(rows.clone()).contains("a state for each listed move"));
    assert!(rejection(json!({"sequence": [rows]})).contains("inside a list"));
}

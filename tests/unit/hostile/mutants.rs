//! Each mutant of a real certificate is rejected, or else what it states is true: `verify` and the
//! audit must agree.
//!
//! A run tries every kind of edit on every spec, at seeded places. `ALL_MUTANTS=1` tries many more,
//! as CI does.

use crate::certificate::{same_statements, verify};
use crate::limits::Budget;
use crate::tests::hostile::audit;
use crate::tests::hostile::edits::Edit;
use crate::tests::hostile::specs::Spec;
use chaincheck_audit::{Fault, needs_no_witness};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value, json};

/// How many bytes of mutants are tried for one spec, beyond one of each kind.
const BYTES: usize = 200_000;
const BYTES_IN_FULL: usize = 4_000_000;

/// Reasons for a rejection that concern only how a true statement is put or supported. The audit
/// finds its own precision, and asks for no stored result, so it may accept.
const ONLY_FORM: &[&str] = &[
    "the step declares nothing",
    "this is no name",
    "this cannot be worked out from bounds",
    "a set within a state is out of order",
    // In a question, the audit reads an event as 1 or 0.
    "expected a number, but found a true-or-false value",
    "the working leaves out",
    "a value is stored but never used",
];

/// What a certificate states, read from its JSON alone: each goal, with its steps as a tree.
fn statements(certificate: &Value) -> Value {
    let mut trees = Vec::<u64>::new();
    for step in certificate["steps"].as_array().unwrap() {
        let arguments = step["arguments"].as_array().into_iter().flatten();
        let arguments = arguments.map(|index| trees[index.as_u64().unwrap() as usize]);
        let tree = (written_out(&step["operation"]).to_string(), arguments.collect_vec());
        trees.push(std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, tree));
    }
    let goal = |goal: &Value| {
        json!([goal["kind"], goal["verdict"], trees[goal["step"].as_u64().unwrap() as usize]])
    };
    let (goals, domain) = (certificate["goals"].as_array().unwrap(), &certificate["domain"]);
    let goals = goals.iter().map(goal).collect_vec();
    json!([certificate["states"], domain["parameters"], domain["assumptions"], goals])
}

/// With values in the place of their indices, and moves sorted, as neither order states anything.
fn written_out(value: &Value) -> Value {
    fn look_up(entries: &Value, values: &Value) -> Value {
        match entries {
            Value::Array(items) => items.iter().map(|item| look_up(item, values)).collect(),
            index => values[index.as_u64().unwrap() as usize].clone(),
        }
    }
    match value {
        Value::Object(table) if table.contains_key("entries") => {
            json!([look_up(&value["entries"], &value["values"]), value["columns"], value["scale"]])
        }
        Value::Object(fields) => fields.iter().map(|(k, v)| (k.clone(), written_out(v))).collect(),
        Value::Array(moves) if value[0][0]["by"].is_number() || value[0][0]["to"].is_number() => {
            moves.iter().map(Value::to_string).sorted().collect()
        }
        Value::Array(items) => items.iter().map(written_out).collect(),
        _ => value.clone(),
    }
}

/// Whether the mutant is accepted, or else how the two checkers differ.
fn judge(spec: &Spec, original: &Value, edit: &Edit, covered: bool) -> Result<bool, String> {
    let (mutant, name) = (edit.apply(original), format!("{}: {edit:?}", spec.name));
    let verified = match verify(mutant.to_string().into_bytes(), &Budget::default()) {
        Ok(verified) => verified,
        Err(rejection) => {
            // A forger would store the new result, so a false witness must not get that far.
            let reason = rejection.to_string();
            let late = reason.contains("stored result") || reason.contains("the claim is proved");
            assert!(!(late && edit.at.contains("/witnesses")), "{name}: {reason}");
            let only_form =
                edit.states_nothing(original) || ONLY_FORM.iter().any(|x| reason.contains(x));
            let step = reason.split(' ').nth(1).and_then(|step| step.parse::<usize>().ok());
            let omitted = late && step.is_some_and(|i| mutant["steps"][i].get("result").is_none());
            let rule = step.and_then(|i| mutant["steps"][i]["operation"]["rule"].as_str());
            let unread =
                reason.contains("the witness is wrong") && rule.is_some_and(needs_no_witness);
            let differ =
                covered && !only_form && !omitted && !unread && audit::establishes_all(&mutant);
            return if differ {
                Err(format!("{name}: only verify says {reason}"))
            } else {
                Ok(false)
            };
        }
    };
    audit::goals(&mutant, &verified.log, &verified.goals, &name)?;
    if same_statements(&verified, &spec.log, &spec.goals).is_ok() {
        assert!(statements(&mutant) == statements(original), "{name} passes for the spec");
    }
    Ok(true)
}

#[test]
fn the_audit_establishes_every_goal_about_a_finite_chain_with_rational_entries() {
    let mut established = 0;
    for spec in Spec::all() {
        let certificate: Value = serde_json::from_slice(&spec.certificate()).unwrap();
        let uncovered = match audit::run(&certificate, 1_000_000_000) {
            Ok(report) => report.uncovered,
            Err(Fault::Uncovered(why)) => vec![why],
            Err(Fault::Wrong(why)) => panic!("{}: {why}", spec.name),
        };
        let expected = ["parameters", "countable", "formula", "do not settle", "rests on a step"];
        let strange = uncovered.iter().find(|why| !expected.iter().any(|x| why.contains(x)));
        assert_eq!(strange, None, "{}", spec.name);
        established += usize::from(uncovered.is_empty());
    }
    assert!(established >= 30, "{established}");
}

#[test]
fn a_mutant_is_rejected_or_true_and_passes_for_the_spec_only_if_it_states_the_same() {
    let (mut tried, mut accepted, mut differences) = (0, 0, Vec::new());
    let bytes = if std::env::var_os("ALL_MUTANTS").is_some() { BYTES_IN_FULL } else { BYTES };
    for spec in Spec::all() {
        let json = spec.certificate();
        let original: Value = serde_json::from_slice(&json).unwrap();
        let most = bytes / json.len();
        let verified = verify(json, &Budget::default()).unwrap();
        same_statements(&verified, &spec.log, &spec.goals).unwrap();
        differences
            .extend(audit::goals(&original, &verified.log, &verified.goals, &spec.name).err());
        let covered = audit::establishes_all(&original);

        let mut edits = Edit::all(&original);
        fastrand::Rng::with_seed(9).shuffle(&mut edits);
        let kinds = edits.iter().unique_by(|edit| edit.kind());
        let edits = kinds.chain(edits.iter().rev().take(most));
        let edits = edits.unique_by(|&edit| std::ptr::from_ref(edit)).collect_vec();
        let judged = edits.par_iter().map(|edit| judge(&spec, &original, edit, covered));
        let judged: Vec<_> = judged.collect();
        println!("{}: {} mutants, all covered: {covered}", spec.name, judged.len());
        tried += judged.len();
        accepted += judged.iter().filter(|outcome| **outcome == Ok(true)).count();
        differences.extend(judged.into_iter().filter_map(Result::err));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    println!("{accepted} of {tried} mutants are accepted");
    assert!(0 < accepted && accepted < tried / 4, "{accepted} of {tried}");
}

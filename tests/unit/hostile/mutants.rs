//! Each mutant of a real certificate is rejected, or else what it states is true.
//!
//! A run tries every kind of edit on every spec, at seeded places. `ALL_MUTANTS=1` tries them all,
//! as CI does.

use crate::certificate::{same_statements, verify};
use crate::limits::Budget;
use crate::tests::hostile::audit;
use crate::tests::hostile::edits::Edit;
use crate::tests::hostile::specs::{Spec, sample};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::{Value, json};

/// How many bytes of mutants are tried for one spec, beyond one of each kind.
const BYTES: usize = 400_000;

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

/// Whether the mutant is accepted.
fn judge(spec: &Spec, original: &Value, edit: &Edit) -> bool {
    let (mutant, name) = (edit.apply(original), format!("{}: {edit:?}", spec.name));
    let verified = match verify(mutant.to_string().into_bytes(), &Budget::default()) {
        Ok(verified) => verified,
        Err(rejection) => {
            // A forger would store the new result, so a false witness must not get that far.
            let reason = rejection.to_string();
            let late = reason.contains("stored result") || reason.contains("the claim is proved");
            assert!(!(late && edit.at.contains("/witnesses")), "{name}: {reason}");
            return false;
        }
    };
    audit::goals(&verified.log, &verified.goals, &name);
    if same_statements(&verified, &spec.log, &spec.goals).is_ok() {
        assert!(statements(&mutant) == statements(original), "{name} passes for the spec");
    }
    true
}

#[test]
fn a_mutant_is_rejected_or_true_and_passes_for_the_spec_only_if_it_states_the_same() {
    let (mut tried, mut accepted) = (0, 0);
    for spec in Spec::all() {
        let json = spec.certificate();
        let original: Value = serde_json::from_slice(&json).unwrap();
        let most = BYTES / json.len();
        let verified = verify(json, &Budget::default()).unwrap();
        same_statements(&verified, &spec.log, &spec.goals).unwrap();
        audit::goals(&verified.log, &verified.goals, &spec.name);

        let edits = sample(Edit::all(&original), usize::MAX);
        let kinds = edits.iter().unique_by(|edit| edit.kind());
        let edits = kinds.chain(sample(edits.iter().rev().collect(), most));
        let edits = edits.unique_by(|&edit| std::ptr::from_ref(edit)).collect_vec();
        tried += edits.len();
        accepted += edits.par_iter().filter(|edit| judge(&spec, &original, edit)).count();
    }
    println!("{accepted} of {tried} mutants are accepted");
    assert!(0 < accepted && accepted < tried / 4, "{accepted} of {tried}");
}

//! Reading a certificate: its layout is free, and each kind of damage is named.

use crate::certificate::{Rejection, Verified, same_statements, verify};
use crate::limits::Budget;
use crate::proof::Verdict;
use serde_json::{Value, json};

const VERSION_1: &str = include_str!("fixtures/version_1/cycle.cert.json");

fn replay(json: impl Into<Vec<u8>>) -> Result<Verified, Rejection> {
    verify(json.into(), &Budget::default())
}

fn step<'a>(certificate: &'a mut Value, kind: &str, name: &str) -> &'a mut Value {
    let steps = certificate["steps"].as_array_mut().unwrap();
    let is_it = |step: &&mut Value| {
        step["operation"][kind] == name || step["operation"][kind].get(name).is_some()
    };
    steps.iter_mut().find(is_it).unwrap()
}

fn drop_last(list: &mut Value) {
    list.as_array_mut().unwrap().pop().unwrap();
}

type Damage = (&'static str, fn(&mut Value));

#[test]
fn verdicts_and_values_are_read_back() {
    let verified = replay(VERSION_1).unwrap();
    let verdicts: Vec<_> = verified.goals.iter().filter_map(|goal| goal.verdict).collect();
    assert_eq!(verdicts, [Verdict::Proved, Verdict::Refuted, Verdict::Proved, Verdict::Proved]);
    let shown = verified.log.fact(verified.goals.last().unwrap().node).unwrap();
    assert_eq!(shown.value().to_string(), "[1/3, 1/3, 1/3]");
}

#[test]
fn the_order_of_fields_and_the_layout_do_not_matter() {
    let sorted: Value = serde_json::from_str(VERSION_1).unwrap();
    assert_eq!(replay(format!("{sorted:#}")).unwrap().goals, replay(VERSION_1).unwrap().goals);
}

#[test]
fn damage_is_named() {
    let damages: [Damage; 16] = [
        ("a changed entry", |c| {
            step(c, "literal", "matrix")["operation"]["literal"]["matrix"]["values"][0] =
                json!("1/7")
        }),
        ("an unreduced entry", |c| {
            step(c, "literal", "matrix")["operation"]["literal"]["matrix"]["values"][0] =
                json!("2/6")
        }),
        ("a dropped state", |c| drop_last(&mut c["states"]["shape"]["listed"])),
        ("a state listed twice", |c| c["states"]["shape"]["listed"][0] = json!({"name": "b"})),
        ("a dropped line", |c| drop_last(&mut step(c, "rule", "invariant")["working"])),
        ("a dropped term", |c| drop_last(&mut step(c, "rule", "invariant")["working"][1]["terms"])),
        ("a changed sum", |c| step(c, "rule", "invariant")["working"][1]["sum"] = json!("1/2")),
        ("a dropped pair", |c| drop_last(&mut step(c, "rule", "detailed_balance")["working"])),
        ("a changed result", |c| {
            step(c, "rule", "detailed_balance")["result"] = json!({"truth": true})
        }),
        ("a changed verdict", |c| c["goals"][3]["verdict"] = json!("proved")),
        ("a dropped witness", |c| drop_last(&mut step(c, "rule", "classify")["witnesses"])),
        ("a spare witness", |c| step(c, "rule", "kernel")["witnesses"] = json!([{"indices": []}])),
        ("a changed witness", |c| {
            step(c, "rule", "classify")["witnesses"][0]["indices"][0] = json!(1)
        }),
        ("a later argument", |c| step(c, "rule", "kernel")["arguments"][0] = json!(99)),
        ("a name used twice", |c| step(c, "define", "pi")["operation"]["define"] = json!("K")),
        ("an unknown version", |c| *c = json!({"chaincheck_certificate": 2, "proofs": []})),
    ];
    let rejections = damages.map(|(name, damage)| {
        let mut certificate = serde_json::from_str(VERSION_1).unwrap();
        damage(&mut certificate);
        format!("{name}\n    {}\n", replay(certificate.to_string()).expect_err(name))
    });
    insta::assert_snapshot!(rejections.concat());
}

#[test]
fn every_truncation_is_rejected() {
    for end in 0..VERSION_1.trim_end().len() {
        assert!(
            matches!(replay(&VERSION_1.as_bytes()[..end]), Err(Rejection::Truncated(_))),
            "at {end}"
        );
    }
}

#[test]
fn a_certificate_with_a_goal_too_many_is_about_another_spec() {
    let verified = replay(VERSION_1).unwrap();
    assert_eq!(same_statements(&verified, &verified.log, &verified.goals), Ok(()));
    let (fewer, _) = verified.goals.split_at(verified.goals.len() - 1);
    assert!(same_statements(&verified, &verified.log, fewer).is_err());
}

#[test]
fn an_index_just_out_of_range_is_rejected() {
    let original: Value = serde_json::from_str(VERSION_1).unwrap();
    let last = original["steps"].as_array().unwrap().len() - 1;
    let (mut argument, mut goal) = (original.clone(), original);
    argument["steps"][last]["arguments"][0] = json!(last);
    goal["goals"][0]["step"] = json!(last + 1);
    let rejection = |certificate: Value| replay(certificate.to_string()).unwrap_err().to_string();
    assert!(rejection(argument).ends_with("an argument is not an earlier step"));
    assert!(rejection(goal).ends_with("there is no such step"));
}

//! What the core charges. A price that falls may let work go uncounted, and one that rises may
//! refuse a certificate that a release accepted, so each change must be seen.

use crate::certificate::verify;
use crate::limits::{Budget, Limits};
use crate::number::Scalar;
use crate::proof::parameters::Region;
use crate::proof::{Checker, Log, Node, Op, Step, Tape};
use crate::solve::Solver;
use crate::tests::proof::released::Released;
use crate::tests::proof::support::{space, vector};
use itertools::Itertools;
use std::collections::BTreeMap;

const MEGABYTE: u64 = 1_000_000;

/// The work that a job is charged and the bytes that it keeps, then the least limits that admit it.
type Price = [u64; 5];
const COLUMNS: [&str; 5] = ["work", "kept", "bytes", "bits", "moves"];

/// The least amount, up to a million, that is enough.
fn least(is_enough: impl Fn(u64) -> bool) -> u64 {
    assert!(is_enough(MEGABYTE));
    (0..20).rev().fold(MEGABYTE, |enough, bit| {
        enough.checked_sub(1 << bit).filter(|&less| is_enough(less)).unwrap_or(enough)
    })
}

fn with_room(bytes: u64) -> Budget {
    let budget = Budget::new(Limits { memory: 1, ..Limits::default() });
    budget.store(MEGABYTE - bytes).unwrap();
    budget
}

fn price(succeeds: impl Fn(&Budget) -> bool) -> Price {
    let budget = with_room(MEGABYTE);
    assert!(succeeds(&budget));
    [
        budget.spent(),
        least(|kept| budget.allow_bytes(MEGABYTE - kept).is_ok()),
        least(|bytes| succeeds(&with_room(bytes))),
        least(|bits| succeeds(&Budget::new(Limits { bits, ..Limits::default() }))),
        least(|transitions| succeeds(&Budget::new(Limits { transitions, ..Limits::default() }))),
    ]
}

fn table(rows: impl IntoIterator<Item = (String, Price)>) -> String {
    let line = |(name, price): (String, Price)| format!("{name:24}{:>8}", price.iter().format(""));
    format!("{:24}{:>8}\n{}", "", COLUMNS.iter().format(""), rows.into_iter().map(line).join("\n"))
}

fn runs(log: &Log, step: &Step, budget: &Budget) -> bool {
    let mut facts = Vec::new();
    while let Some(next) = step.op.next_argument(&step.arguments, &facts) {
        facts.push(log.fact(next).unwrap());
    }
    let mut tape = Tape::new(step.witnesses.clone());
    let mut checker = Checker::new(log.space(), &mut tape, budget).within(log.domain());
    checker.apply(&step.op, &facts).is_ok()
}

#[test]
fn of_certificates() {
    let row = |released: Released| {
        let price = price(|budget| verify(released.json.clone(), budget).is_ok());
        (released.name, price)
    };
    insta::assert_snapshot!(table(Released::all().into_iter().map(row)));
}

#[test]
fn of_rules() {
    let mut totals = BTreeMap::<String, Price>::new();
    for released in Released::all() {
        let log = released.verified().log;
        for (index, step) in (0..).zip(log.steps()) {
            let name = match &step.op {
                _ if log.fact(Node(index)).is_err() => continue,
                Op::Literal(_) | Op::Define(_) => continue,
                Op::Compare(_) => "Compare".into(),
                rule => format!("{rule:?}"),
            };
            let own = price(|budget| runs(&log, step, budget));
            totals.entry(name).or_default().iter_mut().zip(own).for_each(|(all, own)| *all += own);
        }
    }
    insta::assert_snapshot!(table(totals));
}

#[test]
fn of_counting_roots() {
    let (x, _) = Scalar::parameter("x").fraction();
    let row = |bits: usize| {
        let cuts = [Scalar::from(-1), Scalar::from(2).pow(bits)];
        let price = price(|budget| Region::default().signs_between(&x, &cuts, budget).is_ok());
        (format!("up to 2^{bits}"), price)
    };
    insta::assert_snapshot!(table([1, 2000].map(row)));
}

#[test]
fn of_multiplying_a_vector_out() {
    let (space, vector) = (space(3), vector("1 2 3").scaled(&Scalar::HALF.pow(700)));
    let price = price(|budget| Checker::new(&space, &mut Solver, budget).entries(&vector).is_ok());
    insta::assert_snapshot!(table([("entries".into(), price)]));
}

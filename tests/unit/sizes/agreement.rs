//! Every verdict and formula for all N is that of the finite chain, at each N up to 60. The guards
//! count from both ends, so that they meet.

use super::{check, verdicts};
use crate::chain::Value;
use crate::chain::sizes::{AllSizes, Site};
use crate::eval::{self, Options};
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::{Fact, Node};
use crate::report::{ItemKind, Report, Status};
use fastrand::Rng;
use rayon::prelude::*;

const LARGEST: i64 = 60;

fn pick<'a>(rng: &mut Rng, options: &[&'a str]) -> &'a str {
    options[rng.usize(..options.len())]
}

/// A chain that is slow at some sites, with weights and formulas that are right at some sizes.
fn random_file(rng: &mut Rng) -> String {
    let (first, offset) = [(0, 0), (0, 0), (1, 1), (-1, 0), (0, -1)][rng.usize(..5)];
    let (j, top) = (
        format!("(k - {first})").replace("- -", "+ "),
        format!("(N + {offset})").replace("+ -", "- "),
    );
    let whole = format!("({top} - {first})").replace("- -", "+ ");
    let far = if rng.u8(..4) == 0 { 25 } else { 5 };
    let low = format!("k {} {}", pick(rng, &["==", "==", "<", ">"]), rng.i64(1..far));
    let high = format!("k {} N - {}", pick(rng, &["==", "==", "<", ">="]), rng.i64(1..far));
    let (up, down, law) = match rng.u8(..4) {
        0 => ("1/4".into(), "1/4".into(), "1".into()),
        1 => ("1/6".into(), "1/3".into(), "(1/2)^k".into()),
        2 => (
            format!("({top} - k) / (2 * {whole})"),
            format!("{j} / (2 * {whole})"),
            format!("binomial({whole}, {j})"),
        ),
        _ => (format!("1 / (4 * ({j} + 1))"), format!("1 / (4 * max({j}, 1))"), String::from("1")),
    };
    let is_rates = rng.bool();
    let stay = if is_rates { "" } else { "k -> k: rest" };
    let jump = match rng.u8(..8) {
        0 => format!("k -> {first}: 1/8 if {high}"),
        1 => format!("k -> {top}: 1/8 if {low}"),
        2 => format!("k <-> k + 2: speed(k) * speed(k + 2) / 8 if k + 2 <= {top}"),
        _ => String::new(),
    };
    let (keyword, barrier) = (if is_rates { "rates" } else { "kernel" }, pick(rng, &["1/2", "0"]));
    let (goal, guess) = [
        (top.clone(), format!("{j} / {whole}")),
        (format!("{{{first}, {top}}}"), "1".into()),
        (format!("{{{}, {top} - 1}}", first + 1), format!("if {first} < k < {top} then 1 else 0")),
    ][rng.usize(..3)]
    .clone();
    format!(
        "param N in naturals
        assume N >= 2
        states k in {first}..{top}
        let speed(k) = if {low} or {high} then 1/2 else 1
        {keyword} K {{
          k -> k + 1: speed(k) * {up} if k < {top}
          k -> k - 1: speed(k) * {down} if k > {first}
          {jump}
          {stay}
        }}
        {keyword} G {{
          k -> k + 1: (if {low} and {high} then {barrier} else 1/2) if {first} < k < {top}
          k -> k - 1: 1/2 if {first} < k < {top}
          {stay}
        }}
        dist exact(k) ~ {law} / speed(k)
        dist product(k) ~ {law} * (if {low} then 2 else 1) * (if {high} then 2 else 1)
        check detailed_balance(K, exact)
        check invariant(K, exact)
        check detailed_balance(K, product)
        check invariant(K, product)
        check irreducible(K)
        check stationary(K) == product
        check all(hitting_probability(G, k, {goal}) == ({guess}) for k in states)
        check all(hitting_time(G, k, {{{first}, {top}}}) == {j} * ({top} - k) for k in states)
        show hitting_probability(G, {goal})
        show hitting_time(G, {goal})
        show K({first} + 1, {first})
        show stationary(K)"
    )
}

/// Each claim and shown value, by where it starts in the file.
fn results(report: &Report) -> impl Iterator<Item = (u32, Node)> {
    report.items.iter().filter_map(|item| match &item.kind {
        ItemKind::Claim(claim) => Some((item.span?.start, claim.node)),
        ItemKind::Show(show) => Some((item.span?.start, show.node)),
        _ => None,
    })
}

/// What was proved about a step for all sizes, read at one of them with no help from the rules.
fn at_size(report: &Report, node: Node, size: i64) -> Option<Value> {
    let (log, segment, budget) = (&report.log, report.segment.as_ref()?, Budget::default());
    let point = [(segment.size.clone(), Scalar::from(size))];
    let in_case = || {
        let case =
            log.cover(node)?.cases.iter().find(|case| case.region.at(&point, &budget).is_ok());
        Some(&case.expect("the cases cover every size").fact)
    };
    let fact: &Fact = log.fact(node).ok().or_else(in_case)?;
    let Some(values) = fact.all_sizes().and_then(AllSizes::values) else {
        return fact.value().map_formulas(&mut |x| Ok(x.substitute(&point, &budget)?)).ok();
    };
    let general = || {
        let large = values.entries.large.as_ref()?;
        let entry = |state: i64| {
            let site = if state < large.layout.from {
                Site::Fixed(state)
            } else {
                Site::End(state - size)
            };
            let values = [point[0].clone(), (segment.state.clone(), state.into())];
            Some(
                large.items[large.layout.place(site)]
                    .as_ref()?
                    .substitute(&values, &budget)
                    .unwrap(),
            )
        };
        Some(segment.states(size).map(entry).collect())
    };
    let mut entries: Vec<_> = values.entries.small.get(&size).cloned().or_else(general)?;
    if values.kind == crate::chain::sizes::Kind::Weights {
        let total: Scalar = entries.iter().flatten().sum();
        entries.iter_mut().flatten().for_each(|weight| *weight = weight.over(&total).unwrap());
    }
    Some(Value::Sequence(entries.into_iter().map(Value::from).collect()))
}

/// How many results were compared, and how many claims of the file hold at only some sizes.
fn compare(source: &str) -> (usize, usize) {
    verdicts(source);
    let (general, mut compared, mut truths) = (check(source), 0, Vec::new());
    for size in 2..=LARGEST {
        let options =
            Options { settings: vec![("N".into(), size.to_string())], ..Options::default() };
        let finite = eval::check(source.into(), &options, &Budget::default());
        assert_ne!(finite.status(), Status::Error, "{source}\n{:?}", finite.diagnostics);
        for (start, node) in results(&general) {
            let Some(found) = at_size(&general, node, size) else { continue };
            let own = results(&finite).find(|own| own.0 == start).unwrap().1;
            let wanted = finite.log.fact(own).unwrap().value();
            let wanted = wanted.items().map_or(wanted, Value::Sequence);
            let line = source[start as usize..].lines().next().unwrap();
            assert_eq!(found, wanted, "N = {size}: {line}\n{source}");
            compared += 1;
            truths.extend(matches!(found, Value::Truth(_)).then_some((start, found)));
        }
    }
    let is_both =
        |start: &u32| [true, false].iter().all(|&it| truths.contains(&(*start, Value::Truth(it))));
    (compared, results(&general).map(|own| own.0).filter(is_both).count())
}

/// `SIZES_SEEDS=500` tries more files.
#[test]
fn every_size_agrees_with_its_finite_chain() {
    let files = std::env::var("SIZES_SEEDS").map_or(4, |count| count.parse().unwrap());
    let counts =
        (0..files).into_par_iter().map(|seed| compare(&random_file(&mut Rng::with_seed(seed))));
    let (compared, mixed) = counts.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    println!("{compared} results compared, {mixed} claims hold at only some sizes");
    assert!(compared >= 8 * 59 * files as usize && mixed >= files as usize, "{compared}, {mixed}");
}

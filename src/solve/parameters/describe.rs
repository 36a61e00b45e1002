//! Says in few conditions where a claim holds, and where a value has each of its forms.

use super::splits::is_empty;
use crate::chain::Value;
use crate::limits::Budget;
use crate::number::Signs;
use crate::number::symbolic::SignSet;
use crate::proof::parameters::{Case, Condition, Region};
use crate::proof::{Checker, Fact, Log, Node, Op};
use crate::solve::Solver;

/// Beyond this many cases, their conditions are not shortened.
const MAX_SHORTENED: usize = 64;

/// One form of a value.
#[derive(Clone, Debug)]
pub struct Piece<'a> {
    /// It has this form where all the conditions of some list hold.
    pub when: Vec<Vec<Condition>>,
    /// The case in which this form was found.
    pub case: &'a Case,
}

/// The forms of a covered step, the most general first. A case whose value is only an instance
/// of an earlier form joins that.
pub fn pieces<'a>(log: &'a Log, node: Node, budget: &Budget) -> Vec<Piece<'a>> {
    let mut cases: Vec<_> = log.cover(node).iter().flat_map(|cover| &cover.cases).collect();
    cases.sort_by_key(|case| case.region.solved().len());
    let mut groups = Vec::<Vec<&Case>>::new();
    for &case in &cases {
        match groups.iter_mut().find(|group| is_instance(log, case, &group[0].fact.value(), budget))
        {
            Some(group) => group.push(case),
            None => groups.push(vec![case]),
        }
    }
    let piece = |group: &Vec<&'a Case>| {
        let inside = |case: &Case| group.iter().any(|member| std::ptr::eq(*member, case));
        Piece { when: describe(log, node, inside, budget), case: group[0] }
    };
    groups.iter().map(piece).collect()
}

fn is_instance(log: &Log, case: &Case, form: &Value, budget: &Budget) -> bool {
    let mut solver = Solver;
    let mut checker = Checker::new(log.space(), &mut solver, budget).within(&case.region);
    let mut compare = || {
        let general = checker.apply(&Op::Literal(form.clone()), &[])?;
        checker.apply(&Op::Compare(Signs::Zero), &[&general, &Fact::from(case.fact.value())])
    };
    *form == case.fact.value() || compare().is_ok_and(|same| same.truth() == Some(true))
}

/// Exactly where a claim holds, if its cases cover the domain: where all the conditions of some
/// list do.
pub fn where_true(log: &Log, claim: Node, budget: &Budget) -> Option<Vec<Vec<Condition>>> {
    match (log.cover(claim), log.fact(claim).ok().and_then(Fact::truth)) {
        (Some(_), _) => Some(describe(log, claim, |case| case.fact.truth() == Some(true), budget)),
        (None, truth) => truth.map(|holds| vec![Vec::new(); holds.into()]),
    }
}

/// A condition is dropped only if a checked proof shows that this lets in no other case.
fn describe(
    log: &Log,
    node: Node,
    inside: impl Fn(&Case) -> bool,
    budget: &Budget,
) -> Vec<Vec<Condition>> {
    let cases = log.cover(node).map_or(&[][..], |cover| &cover.cases);
    let (members, others): (Vec<_>, Vec<_>) = cases.iter().partition(|case| inside(case));
    let mut lists = Vec::<Vec<Condition>>::new();
    for case in members {
        if cases.len() > MAX_SHORTENED {
            lists.push(case.conditions.clone());
        } else if !lists.iter().any(|list| implies(&case.region, list, budget)) {
            let apart = |list: &[Condition], _: &_| {
                others.iter().all(|other| excludes(&other.region, list, budget))
            };
            let list = shortened(log.domain(), &drop_where(case.conditions.clone(), apart), budget);
            let within = |earlier: &Vec<_>| {
                narrowed(log.domain(), earlier, budget)
                    .is_some_and(|region| implies(&region, &list, budget))
            };
            lists.retain(|earlier| !within(earlier));
            lists.push(list);
        }
    }
    joined(lists)
}

/// The same part of a region, without the conditions that follow from the others, and with `> 0`
/// for `≠ 0` where that is all that it can mean.
pub fn shortened(region: &Region, conditions: &[Condition], budget: &Budget) -> Vec<Condition> {
    let follows = |rest: &[Condition], one: &Condition| {
        excludes(region, &[rest, &[one.complement()]].concat(), budget)
    };
    let sharpened = |condition: Condition| {
        let with = |signs| Condition { signs, ..condition.clone() };
        let never = |&signs: &Signs| {
            condition.signs == Signs::NonZero && excludes(region, &[with(signs)], budget)
        };
        let absent = [Signs::Negative, Signs::Positive].into_iter().find(never);
        absent.map_or_else(|| condition.clone(), |signs| with(signs.mirrored()))
    };
    // `p ≥ 1/2 and p ≠ 1/2` is `p > 1/2`.
    let merged = |own: &Condition| {
        let alike = conditions.iter().filter(|other| other.polynomial == own.polynomial);
        let signs = alike.fold(SignSet::ANY, |signs, other| signs & other.signs.into());
        Condition { signs: signs.as_signs().unwrap_or(own.signs), ..own.clone() }
    };
    drop_where(conditions.iter().map(merged).collect(), follows)
        .into_iter()
        .map(sharpened)
        .collect()
}

/// Drops each condition in turn that is spare beside those that are left.
fn drop_where(
    mut list: Vec<Condition>,
    spare: impl Fn(&[Condition], &Condition) -> bool,
) -> Vec<Condition> {
    let mut place = 0;
    while place < list.len() {
        let rest = [&list[..place], &list[place + 1..]].concat();
        match spare(&rest, &list[place]) {
            true => list = rest,
            false => place += 1,
        }
    }
    list
}

fn narrowed(region: &Region, conditions: &[Condition], budget: &Budget) -> Option<Region> {
    conditions.iter().try_fold(region.clone(), |region, next| region.split(next, budget).ok())
}

fn implies(region: &Region, conditions: &[Condition], budget: &Budget) -> bool {
    conditions.iter().all(|condition| excludes(region, &[condition.complement()], budget))
}

/// Whether it is proved that no point of a region meets all the conditions.
fn excludes(region: &Region, conditions: &[Condition], budget: &Budget) -> bool {
    narrowed(region, conditions, budget).is_some_and(|part| is_empty(&part, budget) == Ok(true))
}

/// Writes `p < 1/2 or p = 1/2` as `p ≤ 1/2`.
fn joined(mut lists: Vec<Vec<Condition>>) -> Vec<Vec<Condition>> {
    for late in (1..lists.len()).rev() {
        let union = |early: usize| match (&lists[early][..], &lists[late][..]) {
            ([a], [b]) if a.polynomial == b.polynomial => {
                Some((early, (SignSet::from(a.signs) | b.signs.into()).as_signs()?))
            }
            _ => None,
        };
        if let Some((early, signs)) = (0..late).find_map(union) {
            lists[early][0].signs = signs;
            lists.remove(late);
        }
    }
    lists
}

//! Says in few conditions where a claim holds, and where a value has each of its forms.

use super::{find_point, prove_empty};
use crate::chain::Value;
use crate::limits::Budget;
use crate::number::symbolic::SignSet;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::{Case, Condition, Region, check_signs};
use crate::proof::{Checker, Fact, Fault, Log, Node, Op};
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
    compare().is_ok_and(|same| same.truth() == Some(true))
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
    let excludes = |conditions: &[Condition], region: &Region| {
        let narrow = |region: Region, condition| region.split(condition, budget);
        is_empty(&conditions.iter().try_fold(region.clone(), narrow)?, budget)
    };
    let mut lists = Vec::<Vec<Condition>>::new();
    for case in members {
        let mut list = case.conditions.clone();
        let mut place = if cases.len() > MAX_SHORTENED { list.len() } else { 0 };
        while place < list.len() {
            let shorter = [&list[..place], &list[place + 1..]].concat();
            match others.iter().all(|other| excludes(&shorter, &other.region) == Ok(true)) {
                true => list = shorter,
                false => place += 1,
            }
        }
        if !lists.iter().any(|earlier| earlier.iter().all(|condition| list.contains(condition))) {
            lists.retain(|earlier| !list.iter().all(|condition| earlier.contains(condition)));
            lists.push(list);
        }
    }
    joined(lists)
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

fn is_empty(region: &Region, budget: &Budget) -> Result<bool, Fault> {
    if find_point(region, 0, budget)?.is_some() {
        return Ok(false);
    }
    let Some(proof) = prove_empty(region, budget)? else { return Ok(false) };
    Ok(check_signs(region, &Scalar::ONE, &proof, budget)? == SignSet::NONE)
}

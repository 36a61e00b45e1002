//! Rules where a parameter is the size: run for the middle, for the ends, and for each small size.

use super::negative::may_be_negative;
use super::row::{Endpoint, Move};
use super::{NegativeMove, Plan, Rule};
use crate::chain::sizes::{BySize, Row, Segment, Site};
use crate::eval::code::Code;
use crate::eval::halt::{At, Outcome};
use crate::eval::machine::Machine;
use crate::eval::values::Datum;
use crate::number::{Scalar, Signs};
use crate::proof::{Fault, Time};
use std::collections::BTreeSet;

impl Endpoint for Site {
    fn evaluate(machine: &mut Machine, code: &Code, _: Option<Self>) -> Outcome<Self> {
        machine.number(code).and_then(|state| machine.frontier().site(&state)).at(code.span)
    }

    fn weigh(machine: &mut Machine, code: &Code) -> Outcome<Scalar> {
        machine.number(code).and_then(|weight| machine.frontier().reduced(&weight)).at(code.span)
    }

    fn datum(self, machine: &Machine) -> Datum {
        machine.space.segment.as_ref().expect("the size is a parameter").formula(self).into()
    }

    /// Errors are reported for one size, where every site is fixed.
    fn number(self, from: i64) -> i64 {
        self.state(0, from)
    }
}

struct SizedRules<'r> {
    segment: &'r Segment,
    time: Time,
    /// What the entries are called.
    noun: &'r str,
    /// Those that name their own starts.
    fixed: Vec<Rule>,
    one_way: Vec<Rule>,
    two_way: Vec<Rule>,
    /// How far a `<->` rule leads from the middle.
    reach: i64,
}

/// The rows of each size.
pub fn sized_rows(
    machine: &mut Machine,
    segment: &Segment,
    rules: Vec<Rule>,
    time: Time,
    noun: &str,
) -> Outcome<BySize<Row>> {
    let (per_state, fixed): (Vec<_>, Vec<_>) = rules.into_iter().partition(Rule::is_per_state);
    let (two_way, one_way) = per_state.into_iter().partition(|rule| rule.both_ways);
    let mut rules = SizedRules { segment, time, noun, fixed, one_way, two_way, reach: 1 };
    machine.over_sizes(segment, |machine, sites| rules.rows(machine, sites))
}

impl SizedRules<'_> {
    fn rows(&mut self, machine: &mut Machine, sites: &[Site]) -> Outcome<Vec<Row>> {
        let mut plan = Plan::<Site>::of_rules(self.time);
        for rule in &self.fixed {
            let first = plan.listed.len();
            plan.list_rule(rule, machine, [])?;
            if rule.both_ways {
                plan.mirror(first, machine)?;
            }
        }
        let starts = plan.listed.iter().map(|own| own.from);
        machine.frontier().list(starts.chain(plan.rests.iter().map(|(from, _)| *from)));
        if !self.two_way.is_empty() {
            self.list_two_way(machine, &mut plan, sites)?;
        }
        plan.close();
        plan.rules = std::mem::take(&mut self.one_way);
        let row = |&site: &Site| {
            let moves = plan.row(machine, site)?.moves;
            machine.frontier().list(moves.iter().map(|own| own.to).filter(|_| site.is_near()));
            self.summed(machine, site, moves)
        };
        let rows = sites.iter().map(row).collect();
        self.one_way = plan.rules;
        rows
    }

    /// Lists `<->` rules for these sites, and for those whose moves lead back to one.
    fn list_two_way(
        &mut self,
        machine: &mut Machine,
        plan: &mut Plan<Site>,
        sites: &[Site],
    ) -> Outcome<()> {
        let first = plan.listed.len();
        let mut list = |machine: &mut Machine, sources: &[Site]| {
            let mut rules = self.two_way.iter();
            rules.try_for_each(|rule| plan.list_rule(rule, machine, sources.iter().copied()))?;
            Outcome::Ok(
                plan.listed[first..].iter().map(|own| [own.from, own.to]).collect::<Vec<_>>(),
            )
        };
        let moves = list(machine, sites)?;
        if machine.frontier().sizes().only.is_none() {
            let length = |[from, to]: [Site; 2]| {
                let step = to.state(0, 0) - from.state(0, 0);
                (from.moved(step) == to).then_some(step.abs())
            };
            let steps =
                moves.iter().filter(|ends| ends[0].is_near()).filter_map(|&ends| length(ends));
            let reach = steps.fold(self.reach, i64::max);
            if moves
                .iter()
                .any(|&ends| !sites.contains(&ends[1]) && length(ends).is_none_or(|n| n > reach))
            {
                let reason = "for every size at once, `<->` joins only states that are a few steps apart; write this move with `->`";
                return Err(Fault::Undecided(reason.into()).into());
            }
            let near = sites.iter().flat_map(|site| (-reach..=reach).map(|step| site.moved(step)));
            let near: BTreeSet<_> =
                near.filter(|x| self.segment.contains(*x) && !sites.contains(x)).collect();
            let near =
                near.into_iter().map(|site| machine.frontier().site(&self.segment.formula(site)));
            let near = near.collect::<Outcome<Vec<_>>>()?;
            list(machine, &near)?;
            self.reach = reach;
        }
        plan.mirror(first, machine)
    }

    /// The entries that moves add up to. The core sees only those, so no move may hide in one.
    fn summed(
        &self,
        machine: &mut Machine,
        from: Site,
        mut moves: Vec<Move<Site>>,
    ) -> Outcome<Row> {
        moves.sort_by_key(|own| own.to);
        let mut row = Row::new();
        for same in moves.chunk_by(|a, b| a.to == b.to) {
            for Move { to, weight, at } in same.iter().filter(|_| same.len() > 1) {
                if !may_be_negative(weight) {
                    continue;
                }
                let is_negative = machine.frontier().eventually(weight, Signs::Negative)?;
                if is_negative != Some(false) {
                    let ends = [from, *to].map(|end| self.segment.formula(end).to_string());
                    let (weight, span) = (weight.clone(), at.span);
                    let fault = is_negative.map(|_| Fault::NegativeEntry {
                        from: 0,
                        to: 0,
                        value: weight.clone(),
                    });
                    return Err(NegativeMove { ends, weight, span, fault }.error(self.noun).into());
                }
            }
            let entry = machine.frontier().reduced(&same.iter().map(|own| &own.weight).sum())?;
            machine.budget.store(100 + entry.bytes())?;
            row.extend((!entry.is_zero()).then_some((same[0].to, entry)));
        }
        Ok(row)
    }
}

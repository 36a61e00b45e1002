//! Pays for work as it is done, and refuses beforehand a loop that is known to be too long.

use super::Machine;
use crate::eval::code::{Clause, Clauses, Code, Kind};
use crate::eval::halt::Outcome;
use crate::eval::values::Datum;
use crate::limits::Exceeded;

/// Work is paid for in batches of this many units.
const BATCH: u64 = 1 << 16;
/// Work units for one pass of a loop, however little it does.
pub(super) const LEAST_PASS_COST: u64 = 100;
/// Work units, for each million of the limit, that a search may take if it could never finish.
const SEARCH_SHARE: u64 = 100_000;

/// The count of work done at which a loop is given up.
#[derive(Clone, Copy)]
pub(super) struct Deadline(u64);

impl Machine<'_> {
    #[inline]
    pub fn pay(&mut self, units: u64) -> Outcome<()> {
        self.worked = self.worked.saturating_add(units);
        if self.worked - self.paid < BATCH { Ok(()) } else { self.settle() }
    }

    /// Pays for all the work done so far.
    pub fn settle(&mut self) -> Outcome<()> {
        let owed = self.worked - std::mem::replace(&mut self.paid, self.worked);
        Ok(self.budget.spend(owed)?)
    }

    /// Refuses a loop if all its passes, at `each` units, are beyond the limit. One that `searches`
    /// may stop early, so it is given a tenth of the limit to do that.
    #[inline]
    pub(super) fn admit_loop(&self, passes: u64, each: u64, searches: bool) -> Outcome<Deadline> {
        let whole = passes.saturating_mul(each);
        match (whole >= BATCH).then(|| self.budget.allow_work(whole)) {
            Some(Err(_)) if searches => {
                let share = self.budget.limits().work.saturating_mul(SEARCH_SHARE);
                Ok(Deadline(self.worked.saturating_add(share)))
            }
            Some(Err(exceeded)) => Err(exceeded.into()),
            _ => Ok(Deadline(u64::MAX)),
        }
    }

    #[inline]
    pub(super) fn pay_for_pass(&mut self, units: u64, deadline: Deadline) -> Outcome<()> {
        if self.worked > deadline.0 {
            return Err(Exceeded::Work(self.budget.limits().work).into());
        }
        self.pay(units)
    }

    /// Work units for one pass over a set or sequence, if the code of a pass takes `cost`.
    #[inline]
    pub(super) fn pass_cost(&self, source: &Datum, cost: u64) -> u64 {
        let making_the_item = match source {
            Datum::Set(set) if set.listed.is_empty() => set.extent.size.saturating_mul(100),
            _ => 0,
        };
        cost.max(LEAST_PASS_COST).saturating_add(making_the_item)
    }

    /// Work units that the clauses from `first` on, whose folded `parts` these are, are sure to take.
    #[inline]
    pub fn least_loop_work(&self, clauses: &Clauses, first: usize, parts: &[Code]) -> u64 {
        let clause = |later: u64, (role, part): (&Clause, &Code)| match (role, part.constant()) {
            (Clause::In(_), Some(source)) => {
                let each = self.pass_cost(source, clauses.cost).saturating_add(later);
                self.space.count(source).unwrap_or(0).saturating_mul(each)
            }
            (Clause::Equals(_), _) => later,
            _ => 0,
        };
        clauses.roles.iter().zip(parts).skip(first).rev().fold(clauses.nested_work, clause)
    }

    /// Work units that the loops in some folded code are sure to take, where nothing guards them.
    pub fn least_work<'c>(&self, codes: impl IntoIterator<Item = &'c Code>) -> u64 {
        let of = |code: &Code| match &code.kind {
            Kind::Loop(_, clauses) if clauses.searches => 0,
            Kind::Loop(_, clauses) => self.least_loop_work(clauses, 0, &code.parts),
            Kind::Listed(gather) if gather.searches() => self.least_work(&code.parts[..1]),
            Kind::If => self.least_work(&code.parts[..1]),
            Kind::Comparison(_) => self.least_work(&code.parts[..2]),
            _ => self.least_work(&code.parts[..]),
        };
        codes.into_iter().map(of).fold(0, u64::saturating_add)
    }
}

//! Pays for work as it is done, and refuses early a loop that is known or forecast to be too long.

use crate::eval::code::{Clause, Clauses, Code, Kind};
use crate::eval::halt::Outcome;
use crate::eval::values::{Datum, Space};
use crate::limits::{Budget, Exceeded, Pace};

/// The budget is shared among threads, so it is paid only once this many units are owed.
const INSTALMENT: u64 = 1 << 16;
/// Work units for one pass of a loop, however little it does.
pub const LEAST_PASS_COST: u64 = 100;
/// Work units, for each million of the limit, that a search may take if it could never finish.
const SEARCH_SHARE: u64 = 100_000;
/// Work units and bytes for one item of a sequence or set that is written out.
pub const ITEM_COST: u64 = 60;
const ITEM_BYTES: u64 = 64;

pub struct Meter<'a> {
    budget: &'a Budget,
    /// Work units so far. What is added here is paid for with the next instalment.
    pub worked: u64,
    paid: u64,
    /// Whether all the work on the budget is this machine's, as no other thread runs beside it.
    is_alone: bool,
}

/// When a loop is given up, in counts of work.
pub struct Watch {
    deadline: u64,
    pace: Pace,
    /// Until then, no forecast stops it.
    grace: u64,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, worked: 0, paid: 0, is_alone: false }
    }

    pub fn of_file(budget: &'a Budget) -> Self {
        Self { is_alone: true, ..Self::new(budget) }
    }

    /// The work that forecasts go by, which is the same whatever other threads do.
    #[inline]
    fn spent(&self) -> u64 {
        if self.is_alone {
            self.budget.spent().saturating_add(self.worked - self.paid)
        } else {
            self.worked
        }
    }

    #[inline]
    pub fn pay(&mut self, units: u64) -> Outcome<()> {
        self.worked = self.worked.saturating_add(units);
        if self.worked - self.paid < INSTALMENT { Ok(()) } else { self.settle() }
    }

    /// Pays for all the work done so far.
    pub fn settle(&mut self) -> Outcome<()> {
        let owed = self.worked - std::mem::replace(&mut self.paid, self.worked);
        Ok(self.budget.spend(owed)?)
    }

    /// Checks that there is room for this many items.
    pub fn allow(&self, items: u64) -> Outcome<()> {
        self.budget.allow_items(items)?;
        Ok(self.budget.allow_bytes(items.saturating_mul(ITEM_BYTES))?)
    }

    /// Pays for this many items before they are built.
    pub fn afford(&mut self, items: u64) -> Outcome<()> {
        self.allow(items)?;
        self.pay(items * ITEM_COST)
    }

    /// Refuses a loop if all its passes, at `each` units, are beyond the limit. One that `searches`
    /// may stop early, so it is given a tenth of the limit to do that.
    #[inline]
    pub fn admit_loop(&self, passes: u64, each: u64, searches: bool) -> Outcome<Watch> {
        let (whole, spent) = (passes.saturating_mul(each), self.spent());
        let share = self.budget.limits().work.saturating_mul(SEARCH_SHARE);
        let deadline = match (whole >= INSTALMENT).then(|| self.budget.allow_work(whole)) {
            Some(Err(_)) if searches => self.worked.saturating_add(share),
            Some(Err(exceeded)) => return Err(exceeded.into()),
            _ => u64::MAX,
        };
        let grace = if searches { spent.saturating_add(share) } else { 0 };
        Ok(Watch { deadline, pace: Pace::starting_at(spent, passes, self.budget), grace })
    }

    /// For a loop whose work may all lie in its first passes: only a quarter of them are forecast.
    #[inline]
    pub fn uneven(&self, watch: Watch, passes: u64) -> Watch {
        Watch { pace: Pace::starting_at(self.spent(), passes / 4, self.budget), ..watch }
    }

    #[inline]
    pub fn pay_for_pass(&mut self, units: u64, done: u64, watch: &mut Watch) -> Outcome<()> {
        let spent = self.spent();
        let is_hopeless = watch.pace.check_at(spent, done, self.budget).is_err();
        if self.worked > watch.deadline || is_hopeless && spent > watch.grace {
            return Err(Exceeded::Work(self.budget.limits().work).into());
        }
        self.pay(units)
    }
}

/// Work units for one pass over a set or sequence, if the code of a pass takes `cost`.
#[inline]
pub fn pass_cost(source: &Datum, cost: u64) -> u64 {
    let making_the_item = match source {
        Datum::Set(set) if set.listed.is_empty() => set.extent.size.saturating_mul(100),
        _ => 0,
    };
    cost.max(LEAST_PASS_COST).saturating_add(making_the_item)
}

/// Work units that the clauses from `first` on, whose folded `parts` these are, are sure to take.
#[inline]
pub fn least_loop_work(space: &Space, clauses: &Clauses, first: usize, parts: &[Code]) -> u64 {
    let clause = |later: u64, (role, part): (&Clause, &Code)| match (role, part.constant()) {
        (Clause::In(_), Some(source)) => {
            let each = pass_cost(source, clauses.cost).saturating_add(later);
            space.count(source).unwrap_or(0).saturating_mul(each)
        }
        (Clause::Equals(_), _) => later,
        _ => 0,
    };
    clauses.roles.iter().zip(parts).skip(first).rev().fold(clauses.nested_work, clause)
}

/// Work units that the loops in some folded code are sure to take, where nothing guards them.
pub fn least_work<'c>(space: &Space, codes: impl IntoIterator<Item = &'c Code>) -> u64 {
    let of = |code: &Code| match &code.kind {
        Kind::Loop(_, clauses) if clauses.searches => 0,
        Kind::Loop(_, clauses) => least_loop_work(space, clauses, 0, &code.parts),
        Kind::Listed(gather) if gather.searches() => least_work(space, &code.parts[..1]),
        Kind::If => least_work(space, &code.parts[..1]),
        Kind::Comparison(_) => least_work(space, &code.parts[..2]),
        _ => least_work(space, &code.parts[..]),
    };
    codes.into_iter().map(of).fold(0, u64::saturating_add)
}

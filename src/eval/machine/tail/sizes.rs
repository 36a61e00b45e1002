//! Runs code for every size N: once for the middle of the states, once for their ends, and then for
//! each size that is too small for those to be right.

use super::Frontier;
use crate::chain::Value;
use crate::chain::sizes::{AllSizes, BySize, Large, Layout, Segment, Site};
use crate::eval::errors::codes;
use crate::eval::halt::{Cause, Halt, Outcome};
use crate::eval::machine::handover::{is_elementary, unlogged};
use crate::eval::machine::{Machine, Mode};
use crate::eval::values::Datum;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::tidied;
use crate::proof::sizes::{self, size_range};
use crate::proof::{Fact, Fault, Op};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The sizes and states for which the work so far is right.
#[derive(Clone)]
pub struct Sizes {
    pub layout: Layout,
    /// The states that the work has named, which must stay apart.
    named: BTreeSet<Site>,
    /// Set if the work is for this one size.
    pub only: Option<i64>,
}

fn is_undecided(halt: &Halt) -> bool {
    matches!(&halt.cause, Cause::Error(error) if error.code == &codes::UNDECIDED)
        || halt.fault().is_some_and(|fault| fault.is_open() || matches!(fault, Fault::Limit(_)))
}

impl Machine<'_> {
    /// Something for each state of each size. `work` gives that of some sites.
    pub fn over_sizes<T>(
        &mut self,
        segment: &Segment,
        mut work: impl FnMut(&mut Self, &[Site]) -> Outcome<Vec<T>>,
    ) -> Outcome<BySize<T>> {
        let (low, high) = size_range(self.inspect().log()?.domain(), &segment.size);
        let large = self.large_sizes(segment, low, &mut work);
        let large =
            large.map(|large| high.is_none_or(|n| large.layout.least <= n).then_some(large));
        let (last, large, failure) = match (large, high) {
            (Ok(Some(large)), _) => (large.layout.least - 1, Some(large), None),
            (Ok(None), Some(high)) | (Err(_), Some(high @ ..=Segment::LARGEST_LISTED)) => {
                (high, None, None)
            }
            (Err(halt), _) if is_undecided(&halt) => return Err(halt),
            // An error is looked for size by size, so that it comes with the least and with numbers.
            (large, _) => (Segment::LARGEST_LISTED, None, large.err()),
        };
        let mut found = BySize { segment: segment.clone(), small: [].into(), large };
        for size in low..=last {
            let sites: Vec<_> = segment.states(size).map(Site::Fixed).collect();
            self.budget.store(200 * sites.len() as u64)?;
            let sizes = Sizes { layout: segment.whole(), named: [].into(), only: Some(size) };
            let items = self.on_sizes(sizes, |this| work(this, &sites)).map_err(|mut halt| {
                halt.bindings.insert(0, format!("{:?} = {size}", segment.size));
                halt
            })?;
            found.small.extend(items.map(|(items, _)| (size, items)));
        }
        failure.map_or(Ok(found), Err)
    }

    fn large_sizes<T>(
        &mut self,
        segment: &Segment,
        low: i64,
        work: &mut impl FnMut(&mut Self, &[Site]) -> Outcome<Vec<T>>,
    ) -> Outcome<Large<T>> {
        let mut run = |sizes: Sizes, sites: &[Site]| {
            let done = self.on_sizes(sizes, |this| work(this, sites))?;
            let (items, mut sizes) = done.expect("only a single size is ruled out");
            sizes.layout = sizes.layout.spaced(sizes.named.clone(), 0);
            sizes::require_few(&sizes.layout, low)?;
            Outcome::Ok((items, sizes))
        };
        let layout = Layout { least: low, ..segment.whole() };
        let (middle, sizes) = run(Sizes { layout, named: [].into(), only: None }, &[Site::MIDDLE])?;
        let inner = sizes.layout.clone();
        let (mut items, sizes) = run(sizes, &Vec::from_iter(inner.listed()))?;
        let place = inner.place(Site::MIDDLE);
        items.splice(place..place, middle);
        Ok(Large { layout: Layout { least: sizes.layout.least, ..inner }, items })
    }

    /// `None` if the one size is not admissible.
    fn on_sizes<T>(
        &mut self,
        sizes: Sizes,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<Option<(T, Sizes)>> {
        let mut frontier = self.new_frontier(sizes.layout.middle().tail)?;
        if let Some(size) = sizes.only {
            let gap = sizes.layout.segment.formula(Site::End(-size));
            frontier.domain = Arc::new(frontier.domain.narrowed(&gap, Signs::Zero, self.budget)?);
        }
        if frontier.domain.is_contradictory() {
            return Ok(None);
        }
        let outer = std::mem::replace(&mut self.case, sizes.only.map(|_| frontier.domain.clone()));
        frontier.sizes = Some(sizes);
        let done = self.in_mode(Mode::Tail(Box::new(frontier)), |this| {
            Ok(Some((work(this)?, this.frontier().sizes().clone())))
        });
        self.case = outer;
        done
    }
}

impl Frontier<'_> {
    /// Panics outside the work of [`Machine::over_sizes`].
    pub fn sizes(&mut self) -> &mut Sizes {
        self.sizes.as_mut().expect("the work is for every size")
    }

    /// A value with any one size put in, as a row or vector stores it.
    pub fn reduced(&self, value: &Scalar) -> Outcome<Scalar> {
        Ok(tidied(&self.domain.reduce(value, self.budget)?, self.budget)?)
    }

    /// The site that a state is. The middle loses the states from which that step would leave the space.
    pub fn site(&mut self, state: &Scalar) -> Outcome<Site> {
        let state = self.reduced(state)?;
        let Sizes { layout, named, only } = self.sizes();
        let segment = &layout.segment;
        let is_state = |&site: &Site| {
            segment.contains(site) && only.is_none_or(|n| site.state(n, 0) <= n + segment.offset)
        };
        match segment.site(&state) {
            Some(site @ Site::Near(step)) if is_state(&site) => {
                layout.from = layout.from.max(segment.first - step);
                layout.to = layout.to.min(segment.offset - step);
                Ok(site)
            }
            Some(site) if is_state(&site) => {
                named.insert(site);
                Ok(site)
            }
            Some(Site::Near(_)) | None if state.is_symbolic() => {
                let (k, size) = (&segment.state, &segment.size);
                let reason = format!(
                    "for every size at once, a state must be a number, {size:?} plus a number, or a few steps from {k:?}; {state} is none of these"
                );
                Err(Fault::Undecided(reason).into())
            }
            _ => Err(Fault::NotAState(state.into()).into()),
        }
    }

    /// Takes these sites out of the middle.
    pub fn list(&mut self, sites: impl IntoIterator<Item = Site>) {
        let sizes = self.sizes();
        sizes.layout = sizes.layout.clone().listing(sites, 0);
    }

    /// [`Frontier::apply`] for every size.
    pub(super) fn apply_to_sizes(
        &mut self,
        op: &Op,
        arguments: &[Datum],
    ) -> Outcome<Option<Datum>> {
        let numbers = |data: &[Datum]| data.iter().map(Datum::scalar).collect::<Option<Vec<_>>>();
        if let (Op::Entry | Op::StartingAt, [Datum::Held(held), states @ ..]) = (op, arguments)
            && let (Value::AllSizes(whole), Some(states)) = (&held.value, numbers(states))
        {
            return self.read(whole, &states).map(Some);
        }
        if !arguments.iter().filter_map(Datum::scalar).any(|number| self.varies(&number)) {
            return Ok(None);
        }
        let Some(numbers) = numbers(arguments) else {
            return match (op, arguments) {
                (Op::In, [item, items]) if self.sizes().only.is_none() => {
                    self.member(item, items).map(|found| Some(Datum::Truth(found)))
                }
                _ if is_elementary(op, arguments) => Ok(None),
                _ => Err(sizes::beyond_method().into()),
            };
        };
        if self.sizes().only.is_some() {
            let numbers = numbers.iter().map(|number| self.reduced(number));
            return self.by_core(op, &numbers.collect::<Outcome<Vec<_>>>()?).map(Some);
        }
        // The signs that the core will ask for are settled first.
        let asked = match (op, &numbers[..]) {
            (Op::Power, [base, exponent]) if exponent.is_symbolic() && self.tail.varies(base) => {
                let reason =
                    "for every size at once, the state cannot be in both a base and its exponent";
                return Err(Fault::Undecided(reason.into()).into());
            }
            (Op::Power, [_, count]) if count.sign().is_some_and(|sign| sign.is_ge()) => Vec::new(),
            (Op::Power, [base, _]) => vec![(base.clone(), Signs::Zero)],
            (Op::Binomial, [n, m]) if m.is_symbolic() => {
                [n.clone(), m.clone(), n - m].map(|count| (count, Signs::Negative)).into()
            }
            (Op::Binomial | Op::Factorial, [n, ..]) => vec![(n.clone(), Signs::Negative)],
            (Op::Floor | Op::Ceil | Op::Exp, _) => Vec::new(),
            (Op::Mod | Op::Round | Op::Set | Op::Sqrt, _) => {
                let reason = format!(
                    "`{}` of the state or size has no one formula for every size",
                    op.name()
                );
                return Err(Fault::Undecided(reason).into());
            }
            _ => return self.on_numbers(op, &numbers),
        };
        for (formula, signs) in asked {
            self.eventually(&formula, signs)?;
        }
        self.by_core(op, &numbers).map(Some)
    }

    fn by_core(&mut self, op: &Op, numbers: &[Scalar]) -> Outcome<Datum> {
        let Sizes { layout, only, .. } = self.sizes().clone();
        let region = self.check(|cx| match only {
            Some(_) => Ok(cx.region()),
            None if numbers.iter().any(|number| self.tail.varies(number)) => {
                cx.region_along(&layout.middle()).map(Arc::new)
            }
            None => cx.region_of_sizes(&layout.sizes()).map(Arc::new),
        })?;
        let facts: Vec<_> = numbers.iter().cloned().map(Fact::from).collect();
        let value = unlogged(self.space, self.budget, Some(&region), op.clone(), &facts, &[])?;
        Ok(self.space.import(&value))
    }

    /// `pi(s)` or `K(s, t)`
    fn read(&mut self, whole: &Arc<AllSizes>, states: &[Scalar]) -> Outcome<Datum> {
        let sites = states.iter().map(|state| self.site(state)).collect::<Outcome<Vec<_>>>()?;
        let Sizes { layout, only, .. } = self.sizes().clone();
        let Some(size) = only else {
            let entry;
            (self.sizes().layout, entry) =
                self.check(|cx| sizes::read(cx, whole, &layout, &sites))?;
            return Ok(self.space.import(&entry.into()));
        };
        let states = sites.iter().map(|site| Fact::from(site.state(size, 0)));
        let entry = self.check(|cx| {
            sizes::at_size(cx, &layout.segment, size, |cx| {
                let whole = sizes::finite_fact(cx, &Value::AllSizes(whole.clone()).into(), size)?;
                let facts: Vec<_> = [whole].into_iter().chain(states).collect();
                cx.apply(&Op::Entry, &Vec::from_iter(&facts))
            })
        })?;
        Ok(self.space.import(&entry.ok_or_else(sizes::beyond_method)?.value()))
    }
}

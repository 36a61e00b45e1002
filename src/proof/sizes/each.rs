//! Joins the argument for the large sizes with the finite chains of the small ones. Where sizes
//! differ in their outcome, it asks for cases.

use super::finite::{at_size, finite_fact, joined};
use super::undecided;
use crate::chain::Value;
use crate::chain::sizes::{Layout, Segment};
use crate::number::symbolic::Variable;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::Region;
use crate::proof::rules::{Argument, Outcome};
use crate::proof::{Checker, Fact, Fault, Op};
use std::cmp::Ordering::{Equal, Greater, Less};

/// One operation, to be worked out for every size of the checker's region.
pub struct Sizes<'x> {
    pub op: &'x Op,
    pub arguments: &'x [Argument<'x>],
    pub segment: &'x Segment,
}

/// The result at each small size of the region, and that for all the others if there are any.
pub struct Results<T> {
    pub small: Vec<(i64, Fact)>,
    pub large: Option<T>,
}

/// Bounds on a natural parameter that a region states outright.
pub fn size_range(region: &Region, size: &Variable) -> (i64, Option<i64>) {
    let word = |number: &Scalar| number.as_i64().filter(|n| n.unsigned_abs() < 1 << 40);
    if let Some(only) = region.solved().iter().find(|x| x.0 == *size).and_then(|x| word(&x.1)) {
        return (only, Some(only));
    }
    let (mut low, mut high) = (0, None::<i64>);
    for known in region.conditions_on(size) {
        let (value, size) = (known.value(), Scalar::from(size.clone()));
        let (root, signs) = match (word(&(&size - &value)), word(&(&size + &value))) {
            (Some(root), _) => (root, known.signs),
            (_, Some(root)) => (root, known.signs.mirrored()),
            _ => continue,
        };
        let open = i64::from(!signs.contains(Equal));
        if !signs.contains(Less) {
            low = low.max(root + open);
        }
        if !signs.contains(Greater) {
            high = Some(high.unwrap_or(i64::MAX).min(root - open));
        }
    }
    (low, high)
}

/// Does some work for all the sizes of a layout at once.
pub fn for_large<T>(
    cx: &mut Checker,
    layout: &Layout,
    work: impl FnOnce(&mut Checker) -> Outcome<T>,
) -> Outcome<T> {
    let (low, high) = size_range(&cx.region(), &layout.segment.size);
    require_few(layout, low)?;
    if high.is_some_and(|high| high < layout.least) {
        return Err(undecided("no size is that large"));
    }
    let region = cx.region_of_sizes(&layout.sizes())?;
    cx.inside(region, work)
}

/// Refuses a layout that leaves too many states, or too many sizes from `low` on, to be listed.
pub fn require_few(layout: &Layout, low: i64) -> Outcome<()> {
    let (segment, most) = (&layout.segment, Segment::LARGEST_LISTED);
    let listed = layout.from - segment.first + segment.offset - layout.to;
    let are_few = layout.least <= low.max(most + 1) && listed <= most;
    if are_few { Ok(()) } else { Err(too_many_sizes(segment)) }
}

fn too_many_sizes(segment: &Segment) -> Fault {
    let (size, most) = (&segment.size, Segment::LARGEST_LISTED);
    undecided(format!("sizes beyond {size:?} = {most} would have to be checked one by one"))
}

impl<'x> Sizes<'x> {
    pub fn of(op: &'x Op, arguments: &'x [Argument<'x>]) -> Outcome<Self> {
        let segments = || arguments.iter().filter_map(|x| Some((x, x.fact.all_sizes()?.segment())));
        let (_, segment) = segments().next().ok_or(Fault::Arity)?;
        match segments().find(|(_, other)| *other != segment) {
            Some((other, _)) => Err(other.expected("something on the same states")),
            None => Ok(Self { op, arguments, segment }),
        }
    }

    /// `general` gives its result with the least size for which that holds.
    pub fn results<T>(
        &self,
        cx: &mut Checker,
        general: impl FnOnce(&mut Checker) -> Outcome<(i64, T)>,
    ) -> Outcome<Results<T>> {
        let (low, high) = size_range(&cx.region(), &self.segment.size);
        let is_single = high == Some(low);
        let outcome = (!is_single || low > Segment::LARGEST_LISTED).then(|| general(cx));
        // A fault of the large sizes is looked for size by size, so that it comes with the least.
        let (large, fault) = match outcome {
            None => (None, None),
            Some(Ok(found)) => (Some(found).filter(|x| high.is_none_or(|n| x.0 <= n)), None),
            Some(Err(Fault::Undecided(_))) if high.is_some() => (None, None),
            Some(Err(fault)) => (None, Some(fault.unless_fatal()?)),
        };
        let last = large.as_ref().map(|(least, _)| least - 1).or(high);
        let limit = if is_single { low } else { Segment::LARGEST_LISTED };
        if last.is_some_and(|last| last > limit && last >= low) {
            return Err(too_many_sizes(self.segment));
        }
        let mut small = Vec::new();
        for size in low..=last.unwrap_or(limit.max(low)) {
            match at_size(cx, self.segment, size, |cx| self.finite(cx, size)) {
                Ok(fact) => small.extend(fact.map(|fact| (size, fact))),
                Err(fault) if is_single => return Err(fault),
                Err(fault) => {
                    fault.unless_fatal()?;
                    return Err(self.split_after(size - i64::from(size > low)));
                }
            }
        }
        match (last, fault) {
            (None, Some(fault)) => Err(undecided(format!("for large sizes, {fault}"))),
            _ => Ok(Results { small, large: large.map(|(_, found)| found) }),
        }
    }

    fn finite(&self, cx: &mut Checker, size: i64) -> Outcome {
        let facts = self.arguments.iter().map(|x| finite_fact(cx, x.fact, size));
        let mut facts = facts.collect::<Outcome<Vec<_>>>()?;
        // A list stands for the set of its items, which may or may not be the same state.
        if let (Op::HittingProbability | Op::HittingTime, [_, goal]) = (self.op, &mut facts[..])
            && let Value::Sequence(states) = goal.value()
        {
            *goal = Value::Set(states).into();
        }
        cx.apply(self.op, &facts.iter().collect::<Vec<_>>())
    }

    fn split_after(&self, size: i64) -> Fault {
        let value = &Scalar::from(self.segment.size.clone()) - &size.into();
        Fault::Split { value, signs: Signs::NonPositive }
    }

    pub fn claim(
        &self,
        cx: &mut Checker,
        general: impl FnOnce(&mut Checker) -> Outcome<(i64, bool)>,
    ) -> Outcome {
        self.value(cx, |cx| general(cx).map(|(least, holds)| (least, Value::Truth(holds))))
    }

    /// The one value that all the sizes have, which may be a formula in the size.
    pub fn value(
        &self,
        cx: &mut Checker,
        general: impl FnOnce(&mut Checker) -> Outcome<(i64, Value)>,
    ) -> Outcome {
        let Results { small, large } = self.results(cx, general)?;
        if let (None, Some(table)) = (&large, joined(cx, self.segment, &small)?) {
            return Ok(table);
        }
        let value = large.or_else(|| small.last().map(|(_, fact)| fact.value()));
        let value = value.ok_or_else(|| undecided("no size is admissible"))?;
        for (size, fact) in small.iter().rev() {
            let agrees = |cx: &mut Checker| match (&value, fact.value()) {
                (Value::Number(formula), Value::Number(own)) => {
                    match cx.admit(formula).and_then(|formula| cx.equal(&formula, &own)) {
                        Err(fault) => fault.unless_fatal().map(|_| false),
                        equal => equal,
                    }
                }
                (_, own) => Ok(own == value),
            };
            if at_size(cx, self.segment, *size, agrees)? == Some(false) {
                return Err(self.split_after(*size));
            }
        }
        Ok(value.into())
    }
}

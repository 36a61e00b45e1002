//! Random values, as expressions in the rest of the path. Times count from now.

use super::Random::*;
use crate::*;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Random {
    Known(Value),
    /// The whole process.
    Path,
    /// The state at a time.
    At(Number),
    /// A hitting time, plus a number.
    Hit(Target, Number),
    AtHit(Target),
    /// The time of a term in a total.
    Clock,
    /// The state so long after the clock.
    AtClock(Number),
    /// The sum or integral of discountᵗ times a term: `(discount, first, [term, last])`.
    Total(Number, Number, Vec<Random>),
    Rule(String, Vec<Random>),
    /// Made from the state at an infinite time.
    Nowhere,
    /// Matters only if a path of positive chance needs the value.
    Failed(Fault),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub states: States,
    /// The present state does not count, as for `next_hit`.
    pub waits: bool,
    /// The present state has been looked at, so the time is later than now.
    pub missed: bool,
}

pub fn known(x: Number) -> Random {
    Known(Scalar(x))
}

/// Values along a path are ordered and compared as they stand, which bounds cannot be.
pub fn exact(value: Value) -> Value {
    if attempt(|| value.canonical()).is_ok() { value } else { uncovered("bounds along a path") }
}

impl Random {
    pub fn parts(&self) -> &[Self] {
        if let Rule(_, parts) | Total(_, _, parts) = self { parts } else { &[] }
    }

    /// This and all that it is made of.
    pub fn all(&self) -> Vec<&Self> {
        [each(self.parts(), Self::all).concat(), vec![self]].concat()
    }

    /// Changes each part, from the leaves up, and simplifies.
    pub fn rewrite(&self, cx: &Context, change: &dyn Fn(Self) -> Self) -> Self {
        let parts = each(self.parts(), |part| part.rewrite(cx, change));
        change(match self {
            Rule(name, _) => simplified(name, parts, cx),
            Total(discount, first, _) => Total(discount.clone(), first.clone(), parts),
            leaf => leaf.clone(),
        })
    }

    /// A time, moved by a number.
    pub fn later(&self, by: &Number) -> Self {
        match self {
            Known(time) => Known(plus(Scalar(by.clone()), time)),
            Hit(target, plus) => Hit(target.clone(), plus + by),
            Rule(name, times) if name == "min" => Rule(name.clone(), each(times, |x| x.later(by))),
            _ => uncovered("this kind of random time"),
        }
    }

    /// A term as gᵗ times something that has the clock only in states.
    pub fn discounted(&self, cx: &Context) -> (Number, Self) {
        let name = match (self, self.parts()) {
            (Rule(name, _), [Known(Scalar(g)), Clock]) if name == "power" => {
                return (g.clone(), known(int(1)));
            }
            (Rule(name, _), _) => name.as_str(),
            (Clock, _) => uncovered("this use of the clock"),
            _ => return (int(1), self.clone()),
        };
        let (factors, rest): (Vec<_>, Vec<_>) =
            self.parts().iter().map(|x| x.discounted(cx)).unzip();
        let discount = match (name, &factors[..]) {
            ("multiply" | "negate", _) => factors.iter().fold(int(1), |all, g| all * g),
            ("divide", [g, h]) => g / h,
            ("if", [test, g, _]) if *test == int(1) && rest[2] == known(int(0)) => g.clone(),
            ("add" | "subtract", [g, ..]) if factors.iter().all(|h| h == g) => g.clone(),
            _ if factors.iter().all(|g| *g == int(1)) => int(1),
            _ => uncovered("this use of the clock"),
        };
        (discount, simplified(name, rest, cx))
    }
}

/// A rule applied along each path, and worked out as far as is possible already.
pub fn simplified(name: &str, mut parts: Vec<Random>, cx: &Context) -> Random {
    let compares = among(RELATIONS, name);
    let takes_times = compares || among("add subtract multiply divide negate power min if", name);
    let (settled, is_known) = (Known(Truth(name == "or")), |x: &Random| matches!(x, Known(_)));
    match (name, &parts[..]) {
        _ if !takes_times && parts.iter().any(|x| matches!(x, Hit(..))) => {
            return Failed(Fault::Uncovered(format!("{name} of a hitting time")));
        }
        ("if", [Known(Truth(test)), a, b]) => return if *test { a } else { b }.clone(),
        ("if", [test, _, _]) if !is_known(test) => return Rule(name.into(), parts),
        ("and" | "or", _) if parts.contains(&settled) => return settled,
        ("and" | "or", _) if !parts.iter().all(is_known) => {
            parts.retain(|part| !matches!(part, Known(Truth(_))));
            return Rule(name.into(), parts);
        }
        _ if parts.contains(&Nowhere) && (compares || name == "in") => return Known(Truth(false)),
        (_, [x @ Known(_), time @ Hit(..)]) if compares || among("add min", name) => {
            let mirrored = name.replace('<', "|").replace('>', "<").replace('|', ">");
            return simplified(&mirrored, vec![time.clone(), x.clone()], cx);
        }
        ("add", [time @ Hit(..), Known(Scalar(c))]) => return time.later(c),
        ("subtract", [time @ Hit(..), Known(Scalar(c))]) => return time.later(&(int(0) - c)),
        ("power", [Known(Scalar(z)), Known(INFINITY)]) if z.abs() < int(1) => return known(int(0)),
        ("min", [Hit(_, plus), Known(Scalar(c))]) if plus >= c => return known(c.clone()),
        (_, [Hit(to, plus), Known(Scalar(c))]) if compares && (plus, to.missed) > (c, false) => {
            return Known(Truth(holds(name, Ordering::Greater)));
        }
        // Moving both sides alike changes nothing, and keeps the expressions finitely many.
        (_, [Hit(_, plus), Hit(..) | Known(_)]) if compares => {
            parts = each(&parts, |time| time.later(&(int(0) - plus)));
        }
        _ => {}
    }
    if let Some(fault) = parts.iter().find(|part| matches!(part, Failed(_) | Nowhere)) {
        return fault.clone();
    }
    let values = parts.iter().map(|part| if let Known(x) = part { Some(x.clone()) } else { None });
    let Some(values) = values.collect::<Option<Vec<_>>>() else { return Rule(name.into(), parts) };
    let value = || arithmetic(name, &values, cx).unwrap_or_else(|| uncovered("this along a path"));
    attempt(|| exact(value())).map_or_else(Failed, Known)
}

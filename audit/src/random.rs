//! Random values, as expressions in the rest of the path. Times count from now.

use crate::arithmetic::{self, RELATIONS, holds};
use crate::fault::{Fault, Result, spend, uncovered};
use crate::number::{Number, int};
use crate::value::{INFINITY, Space, Value, each};
use Random::*;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Random {
    Known(Value),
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
    pub states: Vec<usize>,
    /// The present state does not count, as for `next_hit`.
    pub waits: bool,
    /// The present state has been looked at, so the time is later than now.
    pub missed: bool,
}

pub fn known(x: Number) -> Random {
    Known(x.into())
}

impl Random {
    pub fn parts(&self) -> &[Self] {
        if let Rule(_, parts) | Total(_, _, parts) = self { parts } else { &[] }
    }

    /// This and all that it is made of.
    pub fn all(&self) -> Vec<&Self> {
        self.parts().iter().flat_map(Self::all).chain([self]).collect()
    }

    /// Changes each part, from the leaves up, and simplifies.
    pub fn rewrite(&self, space: &Space, change: &dyn Fn(Self) -> Result<Self>) -> Result<Self> {
        spend(10)?;
        let parts = each(self.parts(), |part| part.rewrite(space, change))?;
        change(match self {
            Rule(name, _) => rule(name, parts, space),
            Total(discount, first, _) => Total(discount.clone(), first.clone(), parts),
            leaf => leaf.clone(),
        })
    }

    /// A time, moved by a number.
    pub fn later(&self, by: &Number) -> Result<Self> {
        Ok(match self {
            Known(Value::Number(time)) => known(time + by),
            Known(Value::Infinity(_)) => self.clone(),
            Hit(target, plus) => Hit(target.clone(), plus + by),
            Rule(name, times) if name == "min" => Rule(name.clone(), each(times, |x| x.later(by))?),
            _ => return uncovered("this kind of random time"),
        })
    }

    /// A term as gᵗ times something that has the clock only in states.
    pub fn discounted(&self, space: &Space) -> Result<(Number, Self)> {
        let Rule(name, parts) = self else {
            return if *self == Clock {
                uncovered("this use of the clock")
            } else {
                Ok((int(1), self.clone()))
            };
        };
        if let ("power", [Known(Value::Number(g)), Clock]) = (name.as_str(), &parts[..]) {
            return Ok((g.clone(), known(int(1))));
        }
        let (factors, rest): (Vec<_>, Vec<_>) =
            each(parts, |x| x.discounted(space))?.into_iter().unzip();
        let discount = match (name.as_str(), &factors[..]) {
            ("multiply" | "negate", _) => factors.iter().fold(int(1), |all, g| &all * g),
            ("divide", [g, h]) => g.over(h)?,
            ("if", [test, g, _]) if *test == int(1) && rest[2] == known(int(0)) => g.clone(),
            ("add" | "subtract", [g, ..]) if factors.iter().all(|h| h == g) => g.clone(),
            _ if factors.iter().all(|g| *g == int(1)) => int(1),
            _ => return uncovered("this use of the clock"),
        };
        Ok((discount, rule(name, rest, space)))
    }
}

/// A rule applied along each path, and worked out as far as is possible already.
pub fn rule(name: &str, mut parts: Vec<Random>, space: &Space) -> Random {
    let compares = RELATIONS.contains(&name);
    let past =
        |target: &Target, plus: &Number, c: &Number| plus > c || (plus == c && target.missed);
    let takes_times = ["add", "subtract", "multiply", "divide", "negate", "power", "min", "if"];
    match (name, &parts[..]) {
        _ if !compares
            && !takes_times.contains(&name)
            && parts.iter().any(|x| matches!(x, Hit(..))) =>
        {
            return Failed(Fault::Uncovered(format!("{name} of a hitting time")));
        }
        ("if", [Known(Value::Truth(test)), a, b]) => return if *test { a } else { b }.clone(),
        ("if", [test, _, _]) if !matches!(test, Known(_)) => return Rule(name.into(), parts),
        ("and" | "or", _) => {
            let settled = Known(Value::Truth(name == "or"));
            if parts.contains(&settled) {
                return settled;
            }
            parts.retain(|part| !matches!(part, Known(Value::Truth(_))));
            if parts.iter().any(|part| !matches!(part, Known(_))) {
                return Rule(name.into(), parts);
            }
        }
        (_, [_, _]) if parts.contains(&Nowhere) && (compares || name == "in") => {
            return Known(Value::Truth(false));
        }
        (
            "add",
            [Hit(to, plus), Known(Value::Number(c))] | [Known(Value::Number(c)), Hit(to, plus)],
        ) => {
            return Hit(to.clone(), plus + c);
        }
        ("subtract", [Hit(to, plus), Known(Value::Number(c))]) => return Hit(to.clone(), plus - c),
        ("power", [Known(Value::Number(z)), Known(INFINITY)]) if z.abs() < int(1) => {
            return known(int(0));
        }
        ("min", [Known(Value::Number(_)), Hit(..)]) => {
            return rule(name, parts.into_iter().rev().collect(), space);
        }
        ("min", [Hit(_, plus), Known(Value::Number(c))]) if plus >= c => return known(c.clone()),
        (_, [Known(_), Hit(..)]) if compares => {
            let mirrored = name.chars().map(|c| match c {
                '<' => '>',
                '>' => '<',
                c => c,
            });
            return rule(&mirrored.collect::<String>(), parts.into_iter().rev().collect(), space);
        }
        (_, [Hit(to, plus), Known(Value::Number(c))]) if compares && past(to, plus, c) => {
            return Known(Value::Truth(holds(name, std::cmp::Ordering::Greater)));
        }
        // Moving both sides alike changes nothing, and keeps the expressions finitely many.
        (_, [Hit(_, plus), Hit(..) | Known(_)]) if compares => {
            parts = each(&parts, |time| time.later(&-plus)).unwrap_or(parts);
        }
        _ => {}
    }
    if let Some(fault) = parts.iter().find(|part| matches!(part, Failed(_) | Nowhere)) {
        return fault.clone();
    }
    let values = parts.iter().map(|part| if let Known(x) = part { Some(x.clone()) } else { None });
    match values.collect::<Option<Vec<_>>>().map(|all| arithmetic::apply(name, &all, space, None)) {
        None => Rule(name.into(), parts),
        Some(Ok(Some(value))) => Known(value),
        Some(Ok(None)) => Failed(Fault::Uncovered(format!("{name} of a random value"))),
        Some(Err(fault)) => Failed(fault),
    }
}

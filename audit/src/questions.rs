//! Means of random values, by first-step analysis.
//!
//! A value is multiplied out into products. After one step, or jump, each product is a sum of
//! other products. Only finitely many arise, so their means from each state obey linear equations.

use crate::arithmetic::{RELATIONS, power};
use crate::chain::Chain;
use crate::fault::{Result, require, spend, uncovered, wrong};
use crate::matrix::{Matrix, Row, add_to};
use crate::number::{Number, dot, int};
use crate::random::Random::{self, *};
use crate::random::{Target, known, rule};
use crate::value::{INFINITY, Space, Value, each};
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

/// Sorted factors, with their coefficient. An event is the factor 1 or 0.
type Polynomial = BTreeMap<Vec<Random>, Number>;
/// A product, and the state that the path is in. That state has been entered.
type Node = (usize, Vec<Random>);
type Weights = BTreeMap<Node, Number>;

pub struct Question<'a> {
    pub chain: &'a Chain,
    pub space: &'a Space,
    pub places: usize,
}

fn product(factors: &[Random]) -> Random {
    Rule("multiply".into(), factors.to_vec())
}

impl Question<'_> {
    fn expand(&self, x: &Random) -> Result<Polynomial> {
        let op = |name: &str, parts: &[&Random]| {
            Rule(name.into(), parts.iter().map(|&x| x.clone()).collect())
        };
        let times = |c: Number, x: &Random| product(&[known(c), x.clone()]);
        let duration = || Total(int(1), int(0), vec![known(int(1)), x.clone()]);
        let name = if let Rule(name, _) = x { name.as_str() } else { "" };
        let mut all = Polynomial::new();
        match (x, name, x.parts()) {
            (Known(Value::Number(c)), ..) => add_to(&mut all, vec![], c),
            (Known(Value::Truth(truth)), ..) => add_to(&mut all, vec![], &int(u8::from(*truth))),
            (Hit(to, c), ..) if !c.is_zero() => {
                all = self.expand(&op("add", &[&Hit(to.clone(), int(0)), &known(c.clone())]))?
            }
            (Hit(..), ..) | (_, "min", [Hit(..), Known(_)]) if self.chain.continuous => {
                if x.parts().first().is_some_and(|time| !matches!(time, Hit(_, c) if c.is_zero())) {
                    return uncovered("this kind of random time");
                }
                all = self.expand(&duration())?;
            }
            (_, "add" | "count", parts) => {
                for (factors, c) in each(parts, |x| self.expand(x))?.into_iter().flatten() {
                    add_to(&mut all, factors, &c);
                }
            }
            (_, "multiply", parts) => {
                all.insert(vec![], int(1));
                for part in parts {
                    let (left, right) = (std::mem::take(&mut all), self.expand(part)?);
                    spend(50 * left.len() * right.len())?;
                    for ((xs, c), (ys, d)) in
                        left.iter().flat_map(|x| right.iter().map(move |y| (x, y)))
                    {
                        let mut factors = [&xs[..], ys].concat();
                        factors.sort();
                        add_to(&mut all, factors, &(c * d));
                    }
                }
            }
            (_, "negate", [x]) => all = self.expand(&times(int(-1), x))?,
            (_, "subtract", [x, y]) => all = self.expand(&op("add", &[x, &times(int(-1), y)]))?,
            (_, "divide", [x, Known(y)]) => {
                all = self.expand(&times(int(1).over(y.number()?)?, x))?
            }
            (_, "if", [test, x, y]) => {
                let otherwise = op("multiply", &[&rule("not", vec![test.clone()], self.space), y]);
                all = self.expand(&op("add", &[&op("multiply", &[test, x]), &otherwise]))?;
            }
            (_, "power", [x, Known(Value::Number(n))]) if (int(1)..int(20)).contains(n) => {
                all = self.expand(&product(&vec![x.clone(); n.natural()?]))?;
            }
            (_, "power", [Known(Value::Number(z)), Hit(to, c)]) if z.abs() < int(1) => {
                let rest = op("power", &[&known(z.clone()), &Hit(to.clone(), int(0))]);
                add_to(&mut all, vec![rest], &power(z, c.integer()?, None)?);
            }
            _ => add_to(&mut all, vec![x.clone()], &int(1)),
        }
        Ok(all)
    }

    /// Adds a multiple of a value, as seen from a state.
    fn add(&self, weights: &mut Weights, state: usize, x: &Random, weight: &Number) -> Result<()> {
        let terms = self.expand(x)?.into_iter();
        terms.for_each(|(factors, c)| add_to(weights, (state, factors), &(&c * weight)));
        Ok(())
    }

    /// The term of a total now, given the states of the next times.
    fn term(&self, term: &Random, path: &[usize]) -> Result<Random> {
        term.rewrite(self.space, &|x| {
            let AtClock(time) = x else { return Ok(x) };
            Ok(path.get(time.natural()?).map_or(At(time), |&s| Known(self.space.states[s].clone())))
        })
    }

    /// An endless total within a closed class, where every move recurs.
    fn endless(&self, term: &Random, class: &[usize]) -> Result<Random> {
        let mut signs = BTreeSet::new();
        for &i in class {
            for &j in self.chain.matrix.0[i].keys().chain(self.chain.continuous.then_some(&i)) {
                let Known(cost) = self.term(term, &[i, j])? else { return uncovered("this term") };
                signs.extend(Some(cost.order(&int(0).into())?).filter(|sign| sign.is_ne()));
            }
        }
        Ok(match Vec::from_iter(signs)[..] {
            [] => known(int(0)),
            [sign] => Known(Value::Infinity(sign)),
            _ => Failed(crate::Fault::Wrong("costs of both signs recur for ever".into())),
        })
    }

    /// The value once the path has come to this state.
    fn enter(&self, x: &Random, s: usize) -> Result<Random> {
        let here = || Known(self.space.states[s].clone());
        let look = |to: Target, hit, never, pending: &dyn Fn(Target) -> Random| {
            let ahead = self
                .chain
                .matrix
                .reached(&Vec::from_iter(self.chain.matrix.0[s].keys().copied()))?;
            Ok(match () {
                () if !to.waits && to.states.contains(&s) => hit,
                () if to.states.iter().all(|&i| !ahead[i]) => never,
                () => pending(Target { waits: false, missed: true, ..to }),
            })
        };
        x.rewrite(self.space, &|x| match (x, self.chain.closed_class_of(s)) {
            (At(time), _) if time.is_zero() => Ok(here()),
            (Hit(to, c), _) => {
                look(to, known(c.clone()), Known(INFINITY), &|to| Hit(to, c.clone()))
            }
            (AtHit(to), _) => look(to, here(), Nowhere, &AtHit),
            (Total(g, first, parts), Some(class))
                if g == int(1) && first.is_zero() && parts[1] == Known(INFINITY) =>
            {
                self.endless(&parts[0], class)
            }
            (x, _) => Ok(self.unless_over(x)),
        })
    }

    fn unless_over(&self, x: Random) -> Random {
        match (&x, x.parts()) {
            (Total(_, first, _), [_, Known(Value::Number(last))])
                if last < first || (last == first && self.chain.continuous) =>
            {
                known(int(0))
            }
            _ => x,
        }
    }

    /// The value as seen so much later, when no new state has been entered.
    fn elapse(&self, x: &Random, time: &Number) -> Result<Random> {
        let anew = |to: Target| Target { missed: self.chain.continuous && to.missed, ..to };
        x.rewrite(self.space, &|x| {
            Ok(match x {
                At(t) => At(&t - time),
                Hit(to, c) => Hit(anew(to), &c + time),
                Total(g, first, parts) => {
                    let parts = vec![parts[0].clone(), parts[1].later(&-time)?];
                    self.unless_over(Total(g, (&first - time).greater(&int(0)), parts))
                }
                x => x,
            })
        })
    }

    /// What the mean of a node changes by in one step, or the rate at which it changes.
    fn change(&self, (s, factors): &Node) -> Result<Weights> {
        let (mut change, mut ahead) = (Weights::new(), product(factors));
        if self.chain.continuous {
            add_to(&mut change, (*s, factors.clone()), &self.chain.matrix.at(*s, *s));
            for (place, factor) in factors.iter().enumerate() {
                if let Total(_, first, parts) = factor
                    && first.is_zero()
                {
                    let mut factors = factors.clone();
                    factors[place] = self.term(&parts[0], &[*s])?;
                    self.add(&mut change, *s, &product(&factors), &int(1))?;
                }
            }
        } else {
            add_to(&mut change, (*s, factors.clone()), &int(-1));
            let unrolled = each(factors, |x| {
                let Total(g, first, parts) = x else { return Ok(x.clone()) };
                let due = rule(">=", vec![parts[1].clone(), known(int(0))], self.space);
                let now =
                    rule("if", vec![due, self.term(&parts[0], &[*s])?, known(int(0))], self.space);
                let rest = product(&[
                    known(g.clone()),
                    Total(g.clone(), first.greater(&int(1)), parts.clone()),
                ]);
                Ok(if first.is_zero() { Rule("add".into(), vec![now, rest]) } else { rest })
            });
            ahead = product(&each(unrolled?, |x| self.elapse(&x, &int(1)))?);
        }
        for (&j, chance) in
            self.chain.matrix.0[*s].iter().filter(|(j, _)| *j != s || !self.chain.continuous)
        {
            // Factor by factor, so that a false event cancels an infinite or failed factor.
            let entered = each(self.expand(&ahead)?, |(factors, c)| {
                Ok((each(&factors, |x| self.enter(x, j))?, c))
            })?;
            entered.iter().try_for_each(|(factors, c)| {
                self.add(&mut change, j, &product(factors), &(c * chance))
            })?;
        }
        Ok(change)
    }

    /// The nodes that these lead to, and the matrix of their changes. Settled nodes have none.
    fn explore(&self, weights: &Weights) -> Result<(Vec<Node>, Matrix, Vec<Number>)> {
        let mut nodes = Vec::from_iter(weights.keys().cloned());
        let (mut places, mut rows) =
            (BTreeMap::from_iter(nodes.iter().cloned().zip(0..)), Vec::new());
        while let Some(node) = nodes.get(rows.len()) {
            spend(3000)?;
            let settled = node.1.iter().all(|x| matches!(x, Known(_) | Nowhere | Failed(_)));
            let change = if settled { Weights::new() } else { self.change(node)? };
            let mut place = |node: Node| {
                *places.entry(node.clone()).or_insert_with(|| (nodes.len(), nodes.push(node)).0)
            };
            rows.push(change.into_iter().map(|(node, x)| (place(node), x)).collect::<Row>());
        }
        let start = nodes.iter().map(|node| weights.get(node).cloned().unwrap_or(int(0))).collect();
        Ok((nodes, Matrix(rows), start))
    }

    /// In continuous time, the fixed times that a factor mentions. Between them it changes only
    /// at jumps, unless it is an integral.
    fn deadlines(&self, x: &Random, outermost: bool) -> Result<Vec<Number>> {
        let parts = |parts: &[Random]| Ok(each(parts, |x| self.deadlines(x, false))?.concat());
        match (x, x.parts()) {
            (At(time), _) => Ok(vec![time.clone()]),
            (Total(g, first, _), [_, last]) if outermost && *g == int(1) => {
                let ends = each(last.all(), |end| match end {
                    Hit(_, c) if !c.is_zero() => uncovered("this kind of random time"),
                    Known(Value::Number(end)) => Ok(end.clone()),
                    _ => Ok(first.clone()),
                });
                Ok([ends?, vec![first.clone()]].concat())
            }
            (Rule(name, _), [Hit(_, c), other])
                if RELATIONS.contains(&name.as_str()) && c.is_zero() =>
            {
                match other {
                    Known(end) => Ok(Vec::from_iter(end.number().ok().cloned())),
                    Hit(_, c) if c.is_zero() => Ok(Vec::new()),
                    _ => uncovered("this comparison of times"),
                }
            }
            (Hit(..) | Total(..), _) => uncovered("this use of a random time"),
            (_, all) => parts(all),
        }
    }

    /// The finite part of the mean, and the signs of the infinite values that may occur.
    fn moment(&self, start: &[Number], factors: &[Random]) -> Result<(Number, BTreeSet<Ordering>)> {
        let mut weights = Weights::new();
        for (s, mass) in start.iter().enumerate().filter(|(_, mass)| !mass.is_zero()) {
            for (factors, c) in self.expand(&product(factors))? {
                self.add(
                    &mut weights,
                    s,
                    &product(&each(&factors, |x| self.enter(x, s))?),
                    &(&c * mass),
                )?;
            }
        }
        loop {
            let factors = weights.keys().flat_map(|node| &node.1).filter(|_| self.chain.continuous);
            let times = each(factors, |x| self.deadlines(x, true))?.concat();
            let (nodes, changes, law) = self.explore(&weights)?;
            let Some(time) = times.into_iter().filter(|time| *time > int(0)).min() else {
                let mut signs = BTreeSet::new();
                let open = Vec::from_iter(changes.0.iter().map(|row| !row.is_empty()));
                for factor in nodes
                    .iter()
                    .zip(&open)
                    .filter(|(_, open)| !**open)
                    .flat_map(|(node, _)| &node.1)
                {
                    match factor {
                        Known(Value::Infinity(sign)) => signs.insert(*sign),
                        Failed(fault) => return Err(fault.clone()),
                        Known(_) | Nowhere => return wrong("a path has no number for its value"),
                        _ => return uncovered("a value that is never settled"),
                    };
                }
                let ends =
                    Vec::from_iter(nodes.iter().map(|node| int(u8::from(node.1.is_empty()))));
                let means = changes.solve(&open, &changes.apply(&ends))?;
                return Ok((&dot(&law, &means) + &dot(&law, &ends), signs));
            };
            let law = Matrix::of_row(&law).times(&changes.scaled(&time).exp(self.places)?, None)?;
            weights.clear();
            for (_, place, weight) in law.entries() {
                let (s, factors) = &nodes[place];
                let now =
                    |x| Ok(if x == At(int(0)) { Known(self.space.states[*s].clone()) } else { x });
                let factors = each(factors, |x| self.elapse(x, &time)?.rewrite(self.space, &now))?;
                self.add(&mut weights, *s, &product(&factors), &weight)?;
            }
        }
    }

    fn mean(&self, start: &[Number], x: &Random, given: &Random) -> Result<Value> {
        let moment = |x: &Random| self.moment(start, &[x.clone(), given.clone()]);
        let (chance, (total, signs)) = (moment(&known(int(1)))?.0, moment(x)?);
        require(chance.sign()?.is_gt(), "the condition has probability 0")?;
        if signs.is_empty() {
            return Ok(total.over(&chance)?.into());
        }
        // A polynomial in one value that may be infinite goes by its leading term.
        let terms = self.expand(x)?;
        let only = Vec::from_iter(BTreeSet::from_iter(terms.keys().flatten()));
        if let ([only], Some((leading, c))) = (&only[..], terms.last_key_value())
            && let [sign] = Vec::from_iter(moment(only)?.1)[..]
        {
            let negative = c.sign()?.is_lt() != (sign.is_lt() && leading.len() % 2 == 1);
            return Ok(Value::Infinity(if negative { Ordering::Less } else { Ordering::Greater }));
        }
        uncovered("a mean of several values that may be infinite")
    }

    pub fn answer(
        &self,
        name: &str,
        start: Option<&[Number]>,
        x: &Random,
        given: &Random,
    ) -> Result<Value> {
        let Some(start) = start else {
            // Start at the earliest time mentioned, from the only state that the condition allows.
            let times = x.all().into_iter().chain(given.all()).filter_map(|part| match part {
                At(time) => Some(time.clone()),
                Hit(..) | AtHit(_) | Total(..) => Some(int(0)),
                _ => None,
            });
            let (earliest, size) = (times.min().unwrap_or(int(0)), self.chain.size());
            let (x, given) = (self.elapse(x, &earliest)?, self.elapse(given, &earliest)?);
            let allows =
                |s| self.moment(&crate::chain::indicator(size, &[s]), std::slice::from_ref(&given));
            let start = each(0..size, |s| Ok(int(u8::from(!allows(s)?.0.is_zero()))))?;
            if crate::number::sum(&start) != int(1) {
                return uncovered("a condition that does not fix the start");
            }
            return self.answer(name, Some(&start), &x, &given);
        };
        let mean = self.mean(start, x, given)?;
        if name != "path_variance" {
            return Ok(mean);
        }
        let square = self.mean(start, &product(&[x.clone(), x.clone()]), given)?;
        Ok((square.number()? - &(mean.number()? * mean.number()?)).into())
    }
}

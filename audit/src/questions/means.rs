//! Means of random values, by first-step analysis.
//!
//! A value is multiplied out into products. After one step, or jump, each product is a sum of
//! other products. Only finitely many arise, so their means from each state obey linear equations.

use super::random::{Random, Random::*, Target, known, simplified};
use crate::*;

/// The state that the path has entered, and the sorted factors of a product. An event is 1 or 0.
type Node = (usize, Vec<Random>);
type Terms = Vec<(Node, Number)>;

pub struct Question<'a> {
    pub chain: &'a Chain,
    pub cx: &'a Context<'a>,
    pub given: Random,
}

fn op(name: &str, parts: &[&Random]) -> Random {
    Rule(name.into(), each(parts, |&x| x.clone()))
}

fn product(factors: &[Random]) -> Random {
    Rule("multiply".into(), factors.into())
}

impl Question<'_> {
    fn expand(&self, x: &Random) -> BTreeMap<Vec<Random>, Number> {
        let name = if let Rule(name, _) = x { name.as_str() } else { "" };
        let times = |c: Number, x: &Random| op("multiply", &[&known(c), x]);
        let duration = || Total(int(1), int(0), vec![known(int(1)), x.clone()]);
        self.expand(&match (x, name, x.parts()) {
            (Known(Scalar(c)), ..) => return gather([(vec![], c.clone())]),
            (_, "add" | "count", parts) => {
                return gather(parts.iter().flat_map(|x| self.expand(x)));
            }
            (_, "multiply", [x, rest @ ..]) => {
                let (rest, mut terms) = (self.expand(&product(rest)), Vec::new());
                for (xs, c) in self.expand(x) {
                    terms.extend(each(&rest, |(ys, d)| ([&xs[..], ys].concat(), &c * d)));
                }
                terms.iter_mut().for_each(|(factors, _)| factors.sort());
                return gather(terms);
            }
            (_, "multiply", []) => known(int(1)),
            (Known(Truth(truth)), ..) => known(int(*truth)),
            (Hit(_, c), ..) if !c.is_zero() => {
                op("add", &[&x.later(&(int(0) - c)), &known(c.clone())])
            }
            (Hit(_, c), ..) | (_, "min", [Hit(_, c), Known(_)])
                if self.chain.continuous && c.is_zero() =>
            {
                duration()
            }
            (_, "negate", [x]) => times(int(-1), x),
            (_, "subtract", [x, y]) => op("add", &[x, &times(int(-1), y)]),
            (_, "divide", [x, Known(Scalar(y))]) => times(int(1) / y, x),
            (_, "if", [test, x, y]) => {
                let otherwise = simplified("not", vec![test.clone()], self.cx);
                op("add", &[&op("multiply", &[test, x]), &op("multiply", &[&otherwise, y])])
            }
            (_, "power", [x, Known(Scalar(n))]) if (int(1)..int(20)).contains(n) => {
                product(&vec![x.clone(); n.natural()])
            }
            (_, "power", [z @ Known(Scalar(g)), time @ Hit(_, c)])
                if !c.is_zero() && g.abs() < int(1) =>
            {
                times(power(g, c, None), &op("power", &[z, &time.later(&(int(0) - c))]))
            }
            _ => return gather([(vec![x.clone()], int(1))]),
        })
    }

    /// A multiple of a product, as seen from a state.
    fn terms(&self, state: usize, factors: &[Random], weight: &Number) -> Terms {
        each(self.expand(&product(factors)), |(factors, c)| ((state, factors), c * weight))
    }

    /// The same on coming to the state. It goes factor by factor, so that a false event cancels an
    /// infinite or failed factor.
    fn arrival(&self, state: usize, factors: &[Random], weight: &Number) -> Terms {
        let entered = |((_, factors), c): (Node, _)| {
            self.terms(state, &each(&factors, |x| self.enter(x, state)), &c)
        };
        each(self.terms(state, factors, weight), entered).concat()
    }

    fn state(&self, place: usize) -> Random {
        Known(self.cx.space.states[place].clone())
    }

    /// The term of a total now, given the states of the next times.
    fn term(&self, term: &Random, path: &[usize]) -> Random {
        term.rewrite(self.cx, &|x| match x {
            AtClock(time) => path.get(time.natural()).map_or(At(time), |&s| self.state(s)),
            x => x,
        })
    }

    /// An endless total from a recurrent state, where every move that can follow recurs.
    fn endless(&self, term: &Random, ahead: &States) -> Random {
        let Chain { matrix, continuous, .. } = self.chain;
        let moves = matrix.entries().filter(|(i, ..)| ahead.contains(i)).map(|(i, j, _)| [i, j]);
        let stays = ahead.iter().filter(|_| *continuous).map(|&i| [i, i]);
        let signs = each(moves.chain(stays), |path| match self.term(term, &path) {
            Known(cost) => cost.order(&Scalar(int(0))),
            _ => uncovered("this term of an endless sum"),
        });
        match [Ordering::Less, Ordering::Greater].map(|sign| signs.contains(&sign)) {
            [false, false] => known(int(0)),
            [true, true] => Failed(Fault::Wrong("costs of both signs recur for ever".into())),
            [losses, gains] => Known(Infinity(gains.cmp(&losses))),
        }
    }

    /// The value once the path has come to this state.
    fn enter(&self, x: &Random, s: usize) -> Random {
        let k = &self.chain.matrix;
        let look = |to: Target, hit, never, pending: &dyn Fn(Target) -> Random| match () {
            () if !to.waits && to.states.contains(&s) => hit,
            () if to.states.is_disjoint(&k.reached(k.0[s].keys())) => never,
            () => pending(Target { waits: false, missed: true, ..to }),
        };
        x.rewrite(self.cx, &|x| match x {
            Hit(to, c) => look(to, known(c.clone()), Known(INFINITY), &|to| Hit(to, c.clone())),
            AtHit(to) => look(to, self.state(s), Nowhere, &AtHit),
            x => self.being_at(x, s),
        })
    }

    /// A part whose time has come, with what the present state settles.
    fn being_at(&self, x: Random, s: usize) -> Random {
        let k = &self.chain.matrix;
        let recurs = || k.reached([&s]).is_subset(&k.transpose().reached([&s]));
        match x {
            At(time) if time.is_zero() => self.state(s),
            Total(g, first, parts)
                if (&g, &first, &parts[1]) == (&int(1), &int(0), &Known(INFINITY)) && recurs() =>
            {
                self.endless(&parts[0], &k.reached([&s]))
            }
            x => self.unless_over(x),
        }
    }

    fn unless_over(&self, x: Random) -> Random {
        let (Total(_, first, _), [_, Known(Scalar(last))]) = (&x, x.parts()) else { return x };
        if last < first || (last == first && self.chain.continuous) { known(int(0)) } else { x }
    }

    /// The value as seen so much later, when no new state has been entered.
    fn elapse(&self, x: &Random, time: &Number) -> Random {
        x.rewrite(self.cx, &|x| match x {
            At(t) => At(t - time),
            Hit(to, c) => {
                Hit(Target { missed: self.chain.continuous && to.missed, ..to }, c + time)
            }
            Total(g, first, parts) => {
                let parts = vec![parts[0].clone(), parts[1].later(&(int(0) - time))];
                self.unless_over(Total(g, (first - time).greater(&int(0)), parts))
            }
            x => x,
        })
    }

    /// A total as its term for now, if that is due, plus the rest.
    fn unrolled(&self, x: &Random, s: usize) -> Random {
        let Total(g, first, parts) = x else { return x.clone() };
        let due = simplified(">=", vec![parts[1].clone(), known(int(0))], self.cx);
        let now = simplified("if", vec![due, self.term(&parts[0], &[s]), known(int(0))], self.cx);
        let rest =
            product(&[known(g.clone()), Total(g.clone(), first.greater(&int(1)), parts.clone())]);
        if first.is_zero() { op("add", &[&now, &rest]) } else { rest }
    }

    /// What the mean of a node changes by in one step, or the rate at which it changes.
    fn change(&self, node: &Node) -> Terms {
        let ((s, factors), Chain { matrix, continuous, .. }) = (node, self.chain);
        let leaving = if *continuous { matrix.at(*s, *s) } else { int(-1) };
        let mut change = vec![(node.clone(), leaving)];
        for (place, factor) in factors.iter().enumerate() {
            if matches!(factor, Total(_, first, _) if *continuous && first.is_zero()) {
                let mut derivative = factors.clone();
                derivative[place] = self.term(&factor.parts()[0], &[*s]);
                change.extend(self.terms(*s, &derivative, &int(1)));
            }
        }
        let stepped = |x: &Random| self.elapse(&self.unrolled(x, *s), &int(1));
        let ahead = if *continuous { factors.clone() } else { each(factors, stepped) };
        let moves = matrix.0[*s].iter().filter(|(j, _)| *j != s || !continuous);
        [change, each(moves, |(&j, chance)| self.arrival(j, &ahead, chance)).concat()].concat()
    }

    /// The nodes that these lead to, the matrix of their changes, and their weights now.
    fn explore(&self, terms: Terms) -> (Vec<Node>, Matrix, Vector) {
        let (mut nodes, mut weights): (Vec<_>, Vec<_>) = gather(terms).into_iter().unzip();
        let (mut places, mut rows) = (BTreeMap::from_iter(zip(nodes.clone(), 0..)), Vec::new());
        while let Some(node) = nodes.get(rows.len()) {
            spend(3000);
            let settled = node.1.iter().all(|x| matches!(x, Known(_) | Nowhere | Failed(_)));
            let change = gather(if settled { Vec::new() } else { self.change(node) });
            let new =
                Vec::from_iter(change.keys().filter(|node| !places.contains_key(*node)).cloned());
            places.extend(zip(new.clone(), nodes.len()..));
            nodes.extend(new);
            rows.push(change.into_iter().map(|(node, x)| (places[&node], x)).collect());
        }
        weights.resize(nodes.len(), int(0));
        (nodes, Matrix(rows), weights)
    }

    /// In continuous time, the fixed times that a factor mentions. Between them it changes only
    /// at jumps, unless it is an integral.
    fn deadlines(x: &Random, outermost: bool) -> Vector {
        let end = |time: &Random| match time {
            Hit(_, c) if !c.is_zero() => uncovered("this kind of random time"),
            Known(Scalar(end)) => end.clone(),
            _ => int(0),
        };
        match (x, x.parts()) {
            (At(time), _) => vec![time.clone()],
            (Total(g, first, _), [_, last]) if outermost && *g == int(1) => {
                [each(last.all(), end), vec![first.clone()]].concat()
            }
            (Rule(name, ends), [Hit(..), Hit(..) | Known(_)]) if among(RELATIONS, name) => {
                each(ends, end)
            }
            (Hit(..) | Total(..), _) => uncovered("this use of a random time"),
            (_, parts) => each(parts, |x| Self::deadlines(x, false)).concat(),
        }
    }

    /// The finite part of the mean of these terms, and the signs of the infinities that may occur.
    fn moment(&self, terms: Terms) -> (Number, BTreeSet<Ordering>) {
        let factors = terms.iter().flat_map(|((_, factors), _)| factors);
        let times = each(factors.filter(|_| self.chain.continuous), |x| Self::deadlines(x, true));
        let (nodes, changes, weights) = self.explore(terms);
        if let Some(time) = times.concat().into_iter().filter(|time| *time > int(0)).min() {
            let flow = irrational::exp(&changes.scaled(time.clone()), self.cx.places);
            let later = flow.transpose().apply(&weights);
            let moved = |((s, factors), weight): (Node, Number)| {
                let now = |x| self.being_at(x, s);
                let factors = each(&factors, |x| self.elapse(x, &time).rewrite(self.cx, &now));
                self.terms(s, &factors, &weight)
            };
            return self.moment(each(zip(nodes, later).filter(|x| !x.1.is_zero()), moved).concat());
        }
        let (settled, open) = (0..nodes.len()).partition(|&i| changes.0[i].is_empty());
        let signs = States::iter(&settled).flat_map(|&i| &nodes[i].1).map(|factor| match factor {
            Known(Infinity(sign)) => *sign,
            Failed(fault) => raise(fault.clone()),
            Known(_) | Nowhere => wrong("a path has no number for its value"),
            _ => uncovered("a value that is never settled"),
        });
        let (signs, ends) = (signs.collect(), each(&nodes, |node| int(node.1.is_empty())));
        (dot(&weights, &changes.solve(&open, &changes.apply(&ends))) + dot(&weights, &ends), signs)
    }

    fn mean(&self, x: &Random, start: &[Number]) -> Value {
        let moment = |x: &Random| {
            let factors = [x.clone(), self.given.clone()];
            let start = zip(0.., start).filter(|(_, mass)| !mass.is_zero());
            self.moment(each(start, |(s, mass)| self.arrival(s, &factors, mass)).concat())
        };
        let (chance, (total, signs)) = (moment(&known(int(1))).0, moment(x));
        require(chance.sign().is_gt(), "a condition that can hold");
        if signs.is_empty() {
            return Scalar(total / chance);
        }
        // A polynomial in one value that may be infinite goes by its leading term.
        let terms = self.expand(x);
        let only = Vec::from_iter(BTreeSet::from_iter(terms.keys().flatten()));
        if let ([only], Some((leading, c))) = (&only[..], terms.last_key_value())
            && let [sign] = Vec::from_iter(moment(only).1)[..]
        {
            return leading.iter().fold(Scalar(c.clone()), |x, _| times(x, &Infinity(sign)));
        }
        uncovered("a mean of several values that may be infinite")
    }

    /// The mean, or the variance.
    pub fn answer(mut self, x: &Random, start: Option<&[Number]>, variance: bool) -> Value {
        let Some(start) = start else {
            // Start at the earliest time mentioned, from the only state that the condition allows.
            let times = x.all().into_iter().chain(self.given.all()).filter_map(|part| match part {
                At(time) => Some(time.clone()),
                Total(g, first, _) if *g == int(1) => Some(first.clone()),
                _ => matches!(part, Hit(..) | AtHit(_) | Total(..)).then(|| int(0)),
            });
            let earliest = times.min().unwrap_or(int(0));
            let [x, given] = [x, &self.given].map(|x| self.elapse(x, &earliest));
            let chance = |s| self.moment(self.arrival(s, std::slice::from_ref(&given), &int(1))).0;
            let start = each(self.chain.states(), |s| int(chance(s).sign().is_gt()));
            require(sum(&start) == int(1), "a condition that fixes the start");
            self.given = given;
            return self.answer(&x, Some(&start), variance);
        };
        let mean = self.mean(x, start);
        if !variance {
            return mean;
        }
        let square = self.mean(&op("multiply", &[x, x]), start);
        Scalar(square.number() - mean.number() * mean.number())
    }
}

//! Works the goals of a log out again from its literals, by the textbook and on dense lists.

use crate::certificate::Goal;
use crate::chain::Value;
use crate::limits::Budget;
use crate::number::{Scalar, Signs};
use crate::proof::parameters::Point;
use crate::proof::questions::Form;
use crate::proof::{Log, Node, Op, Step, Verdict};
use crate::tests::proof::plain::{self, Dense, delta, tabulate};
use itertools::Itertools;

/// The methods take up to n⁴ steps.
const MAX_STATES: usize = 10;

/// Panics if a verdict or a value is wrong. Gives the number of goals that it could check.
pub fn goals(log: &Log, goals: &[Goal], name: &str) -> usize {
    if log.space().len() > MAX_STATES {
        return 0;
    }
    let usual = Audit::new(log, log.admissible_point().clone(), name);
    let check = |goal: &&Goal| {
        let pinned = log.counterexample(goal.node).map(|pinned| {
            Audit::new(log, [&pinned.point[..], log.admissible_point()].concat(), name)
        });
        let expected = match goal.verdict {
            Some(Verdict::Undecided) => None,
            Some(verdict) => Some(Value::Truth(verdict == Verdict::Proved)),
            None => usual.logged(goal.node),
        };
        let found = pinned.as_ref().unwrap_or(&usual).values[goal.node.0 as usize].clone();
        let both = found.zip(expected);
        both.inspect(|(found, expected)| assert_eq!(found, expected, "{name}: {goal:?}")).is_some()
    };
    goals.iter().filter(check).count()
}

struct Audit<'a> {
    log: &'a Log,
    point: Point,
    /// For each step, its value as nested sequences, if it has one at the point.
    values: Vec<Option<Value>>,
}

impl<'a> Audit<'a> {
    fn new(log: &'a Log, point: Point, name: &str) -> Self {
        let point = point.into_iter().unique_by(|(x, _)| x.clone()).collect();
        let mut audit = Self { log, point, values: Vec::new() };
        for (index, step) in (0..).zip(log.steps()) {
            let arguments = step.arguments.iter().map(|node| audit.values[node.0 as usize].clone());
            let own =
                arguments.collect::<Option<Vec<_>>>().and_then(|all| audit.apply(&step.op, &all));
            let own = own.or_else(|| audit.question(step));
            let logged = audit.logged(Node(index));
            assert!(
                own.is_none() || logged.is_none() || own == logged,
                "{name}: step {index} is {own:?}"
            );
            audit.values.push(own.or(logged));
        }
        audit
    }

    fn logged(&self, node: Node) -> Option<Value> {
        self.written(&self.log.fact(node).ok()?.value())
    }

    fn written(&self, value: &Value) -> Option<Value> {
        match (value, value.items()) {
            (Value::Number(x), _) => {
                Some(x.substitute(&self.point, &Budget::default()).ok()?.into())
            }
            (Value::Set(_), _) | (_, None) => Some(value.clone()),
            (_, Some(items)) => items
                .iter()
                .map(|item| self.written(item))
                .collect::<Option<_>>()
                .map(Value::Sequence),
        }
    }

    fn states(&self, value: &Value) -> Option<Vec<usize>> {
        let items =
            if let Value::Set(items) = value { &items[..] } else { std::slice::from_ref(value) };
        items.iter().map(|item| Some(self.log.space().state(item)? as usize)).collect()
    }

    /// `None` where there is no plain method here.
    fn apply(&self, op: &Op, arguments: &[Value]) -> Option<Value> {
        let size = self.log.space().len();
        if arguments.contains(&Value::Random) {
            return None;
        }
        let truths =
            || arguments.iter().map(|x| if let Value::Truth(t) = x { Some(*t) } else { None });
        let fold = |step: fn(&Value, &Value) -> Option<Value>| {
            arguments.iter().skip(1).try_fold(arguments.first()?.clone(), |all, x| step(&all, x))
        };
        Some(match (op, arguments) {
            (Op::Literal(value), []) => self.written(value)?,
            (Op::Define(_) | Op::AsVector | Op::AsMatrix, [x]) => x.clone(),
            (Op::Distribution, [x]) => {
                is_law(&vector(x)?).then(|| x.clone()).or(Some(Value::Infinity))?
            }
            (Op::Add, _) => fold(plus)?,
            (Op::Multiply, _) => fold(times)?,
            (Op::Subtract, [x, y]) => plus(x, &times(&(-1).into(), y)?)?,
            (Op::Divide, [x, Value::Number(y)]) => times(x, &y.reciprocal()?.into())?,
            (Op::Power, [x, Value::Number(n)]) => {
                let one = if dense(x).is_some() { matrix(tabulate(size, delta)) } else { 1.into() };
                (0..n.as_i64().filter(|n| (0..20).contains(n))?)
                    .try_fold(one, |all, _| times(&all, x))?
            }
            (Op::Compare(signs), [Value::Number(x), Value::Number(y)]) => {
                Value::Truth(signs.contains(x.compare(y)?))
            }
            (Op::Compare(Signs::Zero), [x, y]) if vector(x).is_some() || dense(x).is_some() => {
                Value::Truth(x == y)
            }
            (Op::Not, [Value::Truth(truth)]) => Value::Truth(!truth),
            (Op::And, _) => Value::Truth(!truths().collect::<Option<Vec<_>>>()?.contains(&false)),
            (Op::Or, _) => Value::Truth(truths().collect::<Option<Vec<_>>>()?.contains(&true)),
            (Op::Entry, [x, places @ ..]) => places
                .iter()
                .try_fold(x.clone(), |x, s| x.items()?.get(self.states(s)?[0]).cloned())?,
            (_, [k, more @ ..]) => {
                self.of_kernel(op, &dense(k).filter(|k| k.len() == size)?, more)?
            }
            _ => return None,
        })
    }

    /// A mean or probability, by every path of three moves, if no more is needed.
    fn question(&self, step: &Step) -> Option<Value> {
        let (Op::Probability | Op::PathMean) = step.op else { return None };
        let process = self.log.fact(step.arguments[0]).ok()?.random()?.process.clone()?;
        let start = vector(&self.written(&Value::Vector(process.start.clone()?))?)?;
        let k = dense(&self.written(&Value::Matrix(process.kernel.clone()))?)?;
        let (mut mass, mut sum) = (Scalar::ZERO, Scalar::ZERO);
        for path in std::iter::repeat_n(0..k.len(), 4).multi_cartesian_product() {
            let chance =
                path.windows(2).fold(start[path[0]].clone(), |all, x| &all * &k[x[0]][x[1]]);
            let on_path = |&node| match self.along(node, &path)? {
                Value::Truth(truth) => Some(i64::from(truth).into()),
                other => other.as_number().cloned(),
            };
            let values = step.arguments.iter().map(on_path).collect::<Option<Vec<Scalar>>>()?;
            let weight = &chance * values.get(1).unwrap_or(&Scalar::ONE);
            (mass, sum) = (&mass + &weight, &sum + &(&weight * &values[0]));
        }
        sum.over(&mass).map(Value::from)
    }

    fn along(&self, node: Node, path: &[usize]) -> Option<Value> {
        let (step, known) = (self.log.step(node), self.values[node.0 as usize].clone()?);
        let part = |&node: &Node| self.along(node, path);
        match step.op {
            _ if known != Value::Random => Some(known),
            Op::Process => {
                Some(list(path.iter().map(|&state| self.log.space().value(state as u32))))
            }
            Op::Item if matches!(self.log.fact(node).ok()?.random()?.form, Form::State) => {
                let time =
                    usize::try_from(part(&step.arguments[1])?.as_number()?.as_i64()?).ok()?;
                part(&step.arguments[0])?.items()?.get(time).cloned()
            }
            _ => {
                self.apply(&step.op, &step.arguments.iter().map(part).collect::<Option<Vec<_>>>()?)
            }
        }
    }

    fn of_kernel(&self, op: &Op, k: &Dense, more: &[Value]) -> Option<Value> {
        let (size, mut states) = (k.len(), 0..k.len());
        if !k.iter().all(|row| is_law(row)) {
            return (*op == Op::Kernel).then_some(Value::Infinity);
        }
        let flow = |pi: &Value| {
            vector(pi)
                .filter(|pi| pi.len() == size)
                .map(|pi| tabulate(size, |i, j| &pi[i] * &k[i][j]))
        };
        Some(match (op, more) {
            (Op::Kernel | Op::Classify | Op::LongRun, []) => matrix(k.clone()),
            (Op::Invariant, [pi]) => Value::Truth(times(pi, &matrix(k.clone()))? == *pi),
            (Op::DetailedBalance, [pi]) => {
                let flow = flow(pi)?;
                Value::Truth(flow == tabulate(size, |i, j| flow[j][i].clone()))
            }
            (Op::Flow, [pi]) => matrix(flow(pi)?),
            (Op::Irreducible, []) => Value::Truth(!plain::reaches(k).concat().contains(&false)),
            (Op::Aperiodic, []) => Value::Truth(states.all(|s| plain::period(k, s) <= 1)),
            (Op::Converges, []) => {
                Value::Truth(states.all(|s| !plain::recurrent(k, s) || plain::period(k, s) == 1))
            }
            (Op::Stationary, []) => list(plain::average(k).into_iter().all_equal_value().ok()?),
            (Op::Limit, []) => matrix(plain::average(k)),
            (Op::LimitEntry, [i, j]) => plain::average(k)[*self.states(i)?.first()?]
                [*self.states(j)?.first()?]
            .clone()
            .into(),
            (Op::HittingProbability, [to]) => {
                list(plain::hitting_probabilities(k, &self.states(to)?))
            }
            (Op::HittingTime, [to]) => list(plain::hitting_times(k, &self.states(to)?)),
            (Op::ReturnTime, [s]) => plain::return_time(k, *self.states(s)?.first()?).into(),
            (Op::ReturnProbability, [s]) => {
                plain::return_probability(k, *self.states(s)?.first()?).into()
            }
            _ => return None,
        })
    }
}

fn is_law(masses: &[Scalar]) -> bool {
    masses.iter().sum::<Scalar>().is_one() && masses.iter().all(|x| x.sign().unwrap().is_ge())
}

fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    Value::Sequence(items.into_iter().map(Into::into).collect())
}

fn matrix(rows: Dense) -> Value {
    list(rows.into_iter().map(list))
}

fn vector(value: &Value) -> Option<Vec<Scalar>> {
    let Value::Sequence(items) = value else { return None };
    items.iter().map(|item| item.as_number().cloned()).collect()
}

fn dense(value: &Value) -> Option<Dense> {
    let rows: Dense = value.items()?.iter().map(vector).collect::<Option<_>>()?;
    (!rows.is_empty() && rows.iter().all(|row| row.len() == rows.len())).then_some(rows)
}

fn plus(x: &Value, y: &Value) -> Option<Value> {
    match (x, y) {
        (Value::Number(x), Value::Number(y)) => Some((x + y).into()),
        _ => x
            .items()?
            .iter()
            .zip(y.items()?.iter())
            .map(|(x, y)| plus(x, y))
            .collect::<Option<_>>()
            .map(Value::Sequence),
    }
}

fn times(x: &Value, y: &Value) -> Option<Value> {
    let each = |of: &Value, step: &dyn Fn(&Value) -> Option<Value>| {
        of.items()?.iter().map(step).collect::<Option<_>>().map(Value::Sequence)
    };
    match (x, y) {
        (Value::Number(x), Value::Number(y)) => Some((x * y).into()),
        (Value::Number(_), _) => each(y, &|item| times(x, item)),
        (_, Value::Number(_)) => times(y, x),
        _ if dense(x).is_some() => each(x, &|row| times(row, y)),
        _ => {
            let (firsts, seconds) = (x.items()?, y.items()?);
            let mut terms = firsts.iter().zip(seconds.iter()).map(|(x, y)| times(x, y));
            let first = terms.next()??;
            terms.try_fold(first, |sum, term| plus(&sum, &term?))
        }
    }
}

//! The rules about distributions and chains.

use crate::arithmetic::times;
use crate::chain::{Chain, Estimates, centred, indicator, stopped};
use crate::fault::{Result, expect, require, spend, uncovered, wrong};
use crate::matrix::Matrix;
use crate::number::{Number, dot, int, normalized, sum};
use crate::value::{INFINITY, Space, Value, each, list};
use std::collections::BTreeMap;

/// What a rule may use beside its arguments.
pub struct Context<'a> {
    pub space: &'a Space,
    /// The binary places of whatever is rounded.
    pub places: usize,
    pub bounded: bool,
    pub estimates: Estimates,
    pub stored: Option<Value>,
}

/// The mean of values that may be infinite where they have no weight.
pub fn mean(weights: &[Number], values: &[Value]) -> Result<Value> {
    require(weights.len() == values.len(), "expected a value for each state")?;
    let terms = weights.iter().zip(values).filter(|(weight, _)| !weight.is_zero());
    let terms = each(terms, |(weight, x)| times(&weight.clone().into(), x))?;
    expect(crate::arithmetic::apply("add", &terms, &Space::default(), None)?, "a sum")
}

pub fn distance(mu: &[Number], nu: &[Number]) -> Result<Number> {
    mu.iter().zip(nu).fold(int(0), |sum, (x, y)| &sum + &(x - y).abs()).over(&int(2))
}

pub fn variance(mu: &[Number], f: &[Number]) -> Number {
    dot(mu, &centred(mu, f).iter().map(|x| &x.abs() * &x.abs()).collect::<Vec<_>>())
}

/// For each distinct value of f, in the order of `lump`, the indicator of where f has it.
pub fn blocks(f: &Value, size: usize) -> Result<Vec<Vec<Number>>> {
    require(matches!(f, Value::Sequence(_)), "expected a sequence")?;
    let f = f.canonical().items()?;
    require(f.len() == size, "expected a value for each state")?;
    let repeats = each(0..size, |i| f[i].is_in(&f[..i]))?;
    let mut values: Vec<_> = (0..size).filter(|&i| !repeats[i]).map(|i| &f[i]).collect();
    if values.iter().all(|x| x.number().is_ok()) {
        values.sort();
    }
    Ok(values.iter().map(|&x| f.iter().map(|y| int(u8::from(x == y))).collect()).collect())
}

pub fn normalize(matrix: &Matrix) -> Result<Matrix> {
    let rows = each(&matrix.0, |row| {
        require(row.values().all(|x| x.low >= int(0).low), "a weight is negative")?;
        Ok(row
            .keys()
            .copied()
            .zip(normalized(&row.values().cloned().collect::<Vec<_>>())?)
            .collect())
    });
    Ok(Matrix(rows?))
}

pub fn gibbs(pi: &[Number], positions: &Value, space: &Space) -> Result<Matrix> {
    let positions = positions.items().unwrap_or([positions.clone()].into());
    let positions = each(positions.iter(), |place| place.number()?.natural())?;
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    for (i, state) in space.states.iter().enumerate() {
        let mut rest = state.canonical().items().map_or(vec![state.clone()], |all| all.to_vec());
        for place in &positions {
            *expect(rest.get_mut(place.wrapping_sub(1)), "a position")? = INFINITY;
        }
        alike.entry(rest).or_default().push(i);
    }
    let mut weights = Vec::new();
    for group in alike.values() {
        spend(10 * group.len().pow(2))?;
        let stays = group.iter().all(|&j| pi[j].is_zero());
        let weight =
            |i, j: usize| (i, j, if stays { int(u8::from(i == j)) } else { pi[j].clone() });
        weights.extend(group.iter().flat_map(|&i| group.iter().map(move |&j| weight(i, j))));
    }
    normalize(&Matrix::new(pi.len(), weights))
}

/// The state whose share of (0, 1] holds z.
fn draw(law: &[Number], z: &Value) -> Result<usize> {
    let mut left = z.number()?.clone();
    require(left.sign()?.is_gt(), "a draw is not positive")?;
    for (state, mass) in law.iter().enumerate() {
        left = &left - mass;
        if left.sign()?.is_le() {
            return Ok(state);
        }
    }
    wrong("a draw is above 1")
}

/// The two sides of each equation of invariance, or of detailed balance.
fn balance(rule: &str, flow: &Matrix, pi: &[Number], continuous: bool) -> Vec<(Number, Number)> {
    if rule.starts_with("detailed") {
        return flow.entries().map(|(i, j, x)| (x, flow.at(j, i))).collect();
    }
    let inflows = flow.transpose().apply(&vec![int(1); pi.len()]).into_iter().enumerate();
    let sides = |(i, x): (usize, Number)| match continuous {
        true => (&x - &flow.at(i, i), -&flow.at(i, i)),
        false => (x, pi[i].clone()),
    };
    inflows.map(sides).collect()
}

/// The rules that take a chain and then a distribution.
pub fn with_law(
    rule: &str,
    k: &Chain,
    pi: &[Number],
    more: &[Value],
    space: &Space,
) -> Result<Value> {
    let (size, flow) = (k.size(), k.matrix.map(|i, _, x| &pi[i] * x));
    let balanced = |rule, tolerance: &Number| {
        let gap =
            |(x, y): (Number, Number)| (&(tolerance * &x.greater(&y)) - &(&x - &y).abs()).sign();
        require(tolerance.sign()?.is_ge(), "a tolerance is negative")?;
        Ok(each(balance(rule, &flow, pi, k.continuous), gap)?.iter().all(|sign| sign.is_ge()))
    };
    let reverse = || {
        require(balanced("invariant", &int(0))?, "the distribution is not invariant")?;
        let scales = each(pi, |mass| int(1).over(mass))?;
        Ok(flow.transpose().map(|i, _, x| x * &scales[i]))
    };
    Ok(match (rule, more) {
        ("invariant" | "detailed_balance", []) => Value::Truth(balanced(rule, &int(0))?),
        ("invariant_within" | "detailed_balance_within", [eps]) => {
            Value::Truth(balanced(rule, eps.number()?)?)
        }
        ("flow", []) => flow.into(),
        ("reverse", []) => reverse()?.into(),
        ("additive", []) => k.matrix.plus(&reverse()?).scaled(&int(1).over(&int(2))?).into(),
        ("multiplicative", []) => k.matrix.times(&reverse()?, None)?.into(),
        ("metropolis" | "barker", []) => {
            let mut entries = Vec::new();
            for (i, j, proposed) in k.matrix.entries() {
                let (there, back) = (flow.at(i, j), flow.at(j, i));
                let accepted = match rule {
                    _ if there.is_zero() => proposed.clone(),
                    "barker" => &proposed * &back.over(&(&there + &back))?,
                    _ => &proposed * &back.over(&there)?.lesser(&int(1)),
                };
                entries.extend([(i, i, &proposed - &accepted), (i, j, accepted)]);
            }
            Matrix::new(size, entries).into()
        }
        ("path_probability", [path]) => {
            let path = each(path.items()?.iter(), |state| space.state(state))?;
            let start = pi[*expect(path.first(), "a state")?].clone().into();
            path.windows(2)
                .try_fold(start, |all, x| times(&all, &k.matrix.at(x[0], x[1]).into()))?
        }
        ("trajectory", [draws]) => {
            let mut law = pi.to_vec();
            list(each(draws.items()?.iter(), |z| {
                let state = draw(&law, z)?;
                law = k.matrix.row(state);
                Ok(space.states[state].clone())
            })?)
        }
        _ => return wrong("the arguments do not fit the rule"),
    })
}

/// The distance never rises, so the stored time need only be compared with the one before.
fn mixing_time(k: &Chain, eps: &Number, cx: &mut Context) -> Result<Value> {
    let class = k.only_closed_class()?;
    let (pi, period) = (k.law(class, &mut cx.estimates)?, int(k.period(class[0])?));
    let mixed = |time| {
        let power = k.matrix.power(time, cx.bounded.then_some(cx.places))?;
        let distances = each(0..k.size(), |i| distance(&power.row(i), &pi))?;
        Ok((&distances.iter().fold(int(0), |all, x| all.greater(x)) - eps).sign()?.is_le())
    };
    let stored = expect(cx.stored.clone(), "a stored result")?;
    let right = match (&stored, (eps - &(&period - &int(1)).over(&period)?).sign()?) {
        (Value::Number(t), _) => mixed(t.natural()?)? && (t.is_zero() || !mixed(t.natural()? - 1)?),
        // A power of K − Π is 0 only if the power by the number of states is.
        (_, order) if order.is_eq() && eps.is_zero() => stored == INFINITY && !mixed(k.size())?,
        (_, order) if order.is_eq() => return uncovered("a distance that may only tend to eps"),
        // The distance falls to 1 − 1/period.
        (_, order) => stored == INFINITY && order.is_lt(),
    };
    require(right, "this is not the mixing time").map(|()| stored)
}

/// The other rules that take a chain first.
pub fn of_chain(rule: &str, k: &Chain, more: &[Value], cx: &mut Context) -> Result<Value> {
    let (size, space, estimates) = (k.size(), cx.space, &mut cx.estimates);
    let sets = |classes: &[Vec<usize>]| {
        Value::Set(classes.iter().map(|class| space.set(class.clone())).collect())
    };
    let aperiodic = |classes: &[Vec<usize>]| {
        Ok(k.continuous
            || each(classes, |class| k.period(class[0]))?.iter().all(|&period| period <= 1))
    };
    let (irreducible, identity) = (k.classes.len() == 1, Matrix::identity(size));
    let stationary = || k.law(k.only_closed_class()?, &mut Estimates::new());
    Ok(match (rule, more) {
        ("doubly_stochastic", []) => {
            Value::Truth(k.matrix.transpose().0.iter().all(|all| sum(all.values()) == int(1)))
        }
        ("lazy", []) => k.matrix.plus(&identity).scaled(&int(1).over(&int(2))?).into(),
        ("stopped", [target]) => {
            let moves = stopped(&k.generator, &space.subset(target)?);
            if k.continuous { moves } else { moves.plus(&identity) }.into()
        }
        ("jump_chain", []) => k.steps()?.into(),
        ("uniformized", [Value::Number(rate)]) => {
            let kernel = k.matrix.scaled(&int(1).over(rate)?).plus(&identity);
            require(rate.sign()?.is_gt(), "the rate is not positive")?;
            normalize(&kernel)?.into()
        }
        ("transition", [Value::Number(time)]) => {
            require(time.sign()?.is_ge(), "a time is negative")?;
            k.matrix.scaled(time).exp(cx.places)?.into()
        }
        ("update", [state, z]) => {
            space.states[draw(&k.matrix.row(space.state(state)?), z)?].clone()
        }
        ("lumpable" | "lump", [f]) => {
            let blocks = blocks(f, size)?;
            let into: Vec<_> = blocks.iter().map(|block| k.matrix.apply(block)).collect();
            let rows = blocks.iter().map(|block| {
                let members = (0..size).filter(|&i| !block[i].is_zero());
                let mut rows = members.map(|i| list(into.iter().map(|chances| chances[i].clone())));
                rows.next().filter(|first| rows.all(|row| row == *first))
            });
            match (rule, rows.collect::<Option<Vec<_>>>()) {
                ("lumpable", rows) => Value::Truth(rows.is_some()),
                (_, rows) => list(expect(rows, "a lumpable chain")?),
            }
        }
        ("irreducible", []) => Value::Truth(irreducible),
        ("aperiodic", []) => Value::Truth(aperiodic(&k.classes)?),
        ("ergodic", []) => Value::Truth(irreducible && aperiodic(&k.classes)?),
        ("converges", []) => Value::Truth(aperiodic(&k.closed)?),
        ("classes", []) => sets(&k.classes),
        ("closed_classes", []) => sets(&k.closed),
        ("transient" | "recurrent" | "positive_recurrent", []) => space
            .set((0..size).filter(|&i| k.closed_class_of(i).is_none() == (rule == "transient"))),
        ("null_recurrent", []) => space.set([]),
        ("period", []) if irreducible => int(k.period(0)?).into(),
        ("period", [state]) => {
            int(expect(Some(k.period(space.state(state)?)?).filter(|&d| d > 0), "a return")?).into()
        }
        ("stationary", []) => list(k.law(k.only_closed_class()?, estimates)?),
        ("invariant_distributions", []) => {
            list(each(&k.closed, |class| Ok(list(k.law(class, estimates)?)))?)
        }
        ("limit", []) if aperiodic(&k.closed)? => k.average()?.into(),
        ("limit_entry", [i, j]) => {
            // With d the period of j, the entry has a limit along each residue modulo d.
            let (i, j) = (space.state(i)?, space.state(j)?);
            let (steps, period) = (k.steps()?, if k.continuous { 1 } else { k.period(j)?.max(1) });
            let mut limit = Chain::new(&k.matrix.power(period, None)?, k.continuous)?.average()?;
            for _ in 1..period {
                let next = limit.times(&steps, None)?;
                require(next.at(i, j) == limit.at(i, j), "the entry has no limit")?;
                limit = next;
            }
            limit.at(i, j).into()
        }
        ("asymptotic_variance", [f]) => {
            let pi = stationary()?;
            let [f, g] = k.poisson(&pi, &f.vector(size)?)?;
            let terms = f.iter().zip(&g).map(|(f, g)| f * &(&(g + g) - f));
            dot(&pi, &terms.collect::<Vec<_>>()).into()
        }
        ("fundamental" | "kemeny", []) if irreducible => {
            let pi = stationary()?;
            let columns =
                each(0..size, |j| Ok(k.poisson(&pi, &indicator(size, &[j]))?[1].clone()))?;
            let z = Matrix::new(
                size,
                (0..size * size).map(|n| (n % size, n / size, columns[n / size][n % size].clone())),
            );
            if rule == "kemeny" { z.trace().into() } else { z.into() }
        }
        ("mixing_time", [eps]) => mixing_time(k, eps.number()?, cx)?,
        ("hitting_probability", [to]) => {
            list(k.hitting_probability(&space.subset(to)?, estimates)?)
        }
        ("hitting_time", [to]) => {
            list(k.hitting_time(&space.subset(to)?, &Vec::from_iter(0..size), estimates)?)
        }
        ("return_probability", [state]) => {
            let s = space.state(state)?;
            dot(&k.steps()?.row(s), &k.hitting_probability(&[s], estimates)?).into()
        }
        ("return_time", [state]) if k.closed_class_of(space.state(state)?).is_none() => INFINITY,
        ("return_time", [state]) => {
            let s = space.state(state)?;
            let stay = if k.continuous { int(-1).over(&k.matrix.at(s, s))? } else { int(1) };
            (&stay + mean(&k.steps()?.row(s), &k.hitting_time(&[s], &[s], estimates)?)?.number()?)
                .into()
        }
        ("visits", [state]) => list(k.visits(space.state(state)?, estimates)?),
        ("visits", []) => {
            let columns = each(0..size, |j| spend(10 * size).and(k.visits(j, estimates)))?;
            list((0..size).map(|i| list(columns.iter().map(|column| column[i].clone()))))
        }
        _ => return wrong("the arguments do not fit the rule"),
    })
}

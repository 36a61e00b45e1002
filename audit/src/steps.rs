//! What each step is known to be, and which rule may take it.

use crate::arithmetic;
use crate::chain::{Chain, indicator};
use crate::fault::{Result, expect, require, spend, uncovered, wrong};
use crate::matrix::{Matrix, Row};
use crate::number::{Number, dot, int, normalized, sum};
use crate::questions::Question;
use crate::random::{self, Random, Target};
use crate::rules::{self, Context};
use crate::value::{Value, each, list};
use std::rc::Rc;

pub struct Process {
    chain: Rc<Chain>,
    start: Option<Vec<Number>>,
}

#[derive(Clone)]
pub enum Fact {
    Plain(Value),
    /// A vector, or a matrix of rows, known to be a distribution however wide its bounds are.
    Law(Value),
    Chain(Rc<Chain>),
    /// The only invariant distribution of a chain, not worked out yet.
    Stationary(Rc<Chain>),
    Process(Rc<Process>),
    /// The clock alone belongs to no process.
    Random(Option<Rc<Process>>, Random),
}

const WITH_LAW: &str = "invariant detailed_balance invariant_within detailed_balance_within flow \
    reverse additive multiplicative metropolis barker path_probability trajectory";
const ONLY_RATES: &str = "jump_chain uniformized transition";
const ONLY_KERNELS: &str = "additive multiplicative metropolis barker path_probability trajectory \
    doubly_stochastic lazy update aperiodic ergodic converges period asymptotic_variance \
    fundamental kemeny mixing_time";
const UNCOVERED: &str = "exp sqrt spectral_gap absolute_gap extinction_probability all_states \
    power_entry transition_entry";

fn among(rules: &str, rule: &str) -> bool {
    rules.split(' ').any(|name| name == rule)
}

impl Fact {
    pub fn value(&self) -> Result<Value> {
        match self {
            Self::Plain(value) | Self::Law(value) => Ok(value.clone()),
            Self::Chain(k) => Ok(k.matrix.clone().into()),
            Self::Stationary(k) => {
                Ok(list(k.law(k.only_closed_class()?, &mut Default::default())?))
            }
            _ => wrong("a random value stands outside a question"),
        }
    }

    fn is_law(&self) -> bool {
        matches!(self, Self::Law(_) | Self::Stationary(_))
            || matches!(self, Self::Chain(k) if !k.continuous)
    }

    fn law(&self, size: usize) -> Result<Vec<Number>> {
        let law = self.value()?.vector(size)?;
        if !self.is_law() {
            check_row(&law.iter().cloned().enumerate().collect(), None)?;
        }
        Ok(law)
    }

    /// A state, or a distribution.
    fn start(&self, cx: &Context) -> Result<Vec<Number>> {
        match cx.space.state(&self.value()?) {
            Ok(state) if !self.is_law() => Ok(indicator(cx.space.states.len(), &[state])),
            _ => self.law(cx.space.states.len()),
        }
    }

    /// Any matrix that is not known to be rates must be a kernel.
    fn chain(&self) -> Result<Rc<Chain>> {
        if let Self::Chain(chain) = self {
            Ok(chain.clone())
        } else {
            checked(&self.value()?, false)
        }
    }
}

fn checked(matrix: &Value, continuous: bool) -> Result<Rc<Chain>> {
    for (i, row) in matrix.matrix()?.0.iter().enumerate() {
        check_row(row, continuous.then_some(i))?;
    }
    Ok(Chain::new(matrix.matrix()?, continuous)?.into())
}

/// Checks the signs and the sum of a row. Only the entry `free` may be negative.
fn check_row(row: &Row, free: Option<usize>) -> Result<()> {
    let signs = each(row.iter().filter(|(j, _)| Some(**j) != free), |(_, x)| x.sign())?;
    require(signs.iter().all(|sign| sign.is_ge()), "an entry is negative")?;
    let excess = &sum(row.values()) - &int(u8::from(free.is_none()));
    require(excess.sign()?.is_eq(), "the entries have the wrong sum")
}

pub fn apply(rule: &str, facts: &[Fact], cx: &mut Context) -> Result<Fact> {
    let size = cx.space.states.len();
    spend(1)?;
    let random = facts.iter().any(|fact| matches!(fact, Fact::Process(_) | Fact::Random(..)));
    let plain = match (rule, facts) {
        _ if among(UNCOVERED, rule) => return uncovered("this rule"),
        ("if", [Fact::Plain(Value::Truth(test)), a, b]) => {
            return Ok(if *test { a } else { b }.clone());
        }
        _ if random || among("clock total integral probability path_mean path_variance", rule) => {
            return along_paths(rule, facts, cx);
        }
        ("process", [k, Fact::Plain(Value::Name(_)), start @ ..]) if start.len() < 2 => {
            let start = start.first().map(|start| start.start(cx)).transpose()?;
            return Ok(Fact::Process(Process { chain: k.chain()?, start }.into()));
        }
        ("as_vector" | "distribution", [Fact::Stationary(_)]) => return Ok(facts[0].clone()),
        ("distribution", [x]) => return Ok(Fact::Law(list(x.law(size)?))),
        ("kernel", [Fact::Law(Value::Matrix(m))]) if m.entries().any(|(_, _, x)| !x.is_exact()) => {
            return Ok(facts[0].clone());
        }
        ("kernel" | "rates", [m]) => return checked(&m.value()?, rule == "rates").map(Fact::Chain),
        ("classify" | "long_run", [k]) => return Ok(Fact::Chain(k.chain()?)),
        ("stationary", [Fact::Chain(k)]) if cx.bounded && cx.estimates.is_empty() => {
            return k.only_closed_class().map(|_| Fact::Stationary(k.clone()));
        }
        ("expect", [Fact::Stationary(k), f]) => {
            k.mean(&f.value()?.vector(size)?, &mut cx.estimates)?.into()
        }
        ("entry", [Fact::Stationary(k), state]) => {
            k.mean(&state.start(cx)?, &mut cx.estimates)?.into()
        }
        ("expect", [mu, f]) => rules::mean(&mu.law(size)?, &f.value()?.items()?)?,
        ("starting_at", [f, start]) => rules::mean(&start.start(cx)?, &f.value()?.items()?)?,
        ("variance", [mu, f]) => rules::variance(&mu.law(size)?, &f.value()?.vector(size)?).into(),
        ("tv", [mu, nu]) => rules::distance(&mu.law(size)?, &nu.law(size)?)?.into(),
        ("marginal", [mu, f]) => {
            let mu = mu.law(size)?;
            list(rules::blocks(&f.value()?, size)?.iter().map(|block| dot(&mu, block)))
        }
        _ => return of_values(rule, facts, cx),
    };
    Ok(Fact::Plain(plain))
}

fn of_values(rule: &str, facts: &[Fact], cx: &mut Context) -> Result<Fact> {
    let (space, size, values) = (cx.space, cx.space.states.len(), each(facts, Fact::value)?);
    let value = match (rule, &values[..]) {
        ("as_vector", [x]) => list(x.vector(size)?),
        ("as_matrix", [x]) => {
            require(x.items()?.len() == size, "expected a row for each state")?;
            Matrix(each(x.items()?.iter(), |row| {
                Ok(Matrix::of_row(&row.vector(size)?).0.swap_remove(0))
            })?)
            .into()
        }
        ("normalize", [Value::Matrix(m)]) => rules::normalize(m)?.into(),
        ("normalize", [x]) => {
            require(x.vector(size)?.iter().all(|x| x.low >= int(0).low), "a weight is negative")?;
            list(normalized(&x.vector(size)?)?)
        }
        ("gibbs", [_, positions]) => rules::gibbs(&facts[0].law(size)?, positions, space)?.into(),
        ("identity", []) if size > 0 => Matrix::identity(size).into(),
        ("uniform", []) => list(normalized(&vec![int(1); size])?),
        ("point", [state]) => list(indicator(size, &[space.state(state)?])),
        ("fit", [_, ..]) => {
            let paths =
                each(&values, |path| each(path.items()?.iter(), |state| space.state(state)))?;
            let moves = paths.iter().flat_map(|path| path.windows(2)).map(|x| (x[0], x[1], int(1)));
            rules::normalize(&Matrix::new(size, moves))?.into()
        }
        _ => match arithmetic::apply(rule, &values, space, cx.bounded.then_some(cx.places))? {
            Some(value) => value,
            None => {
                let k = match expect(facts.first(), "an argument")? {
                    Fact::Plain(rates) if among(ONLY_RATES, rule) => checked(rates, true)?,
                    k => k.chain()?,
                };
                let refused = if k.continuous { ONLY_KERNELS } else { ONLY_RATES };
                require(!among(refused, rule), "the rule is for the other kind of time")?;
                match facts.get(1).filter(|_| among(WITH_LAW, rule)) {
                    Some(pi) => rules::with_law(rule, &k, &pi.law(size)?, &values[2..], space)?,
                    None => rules::of_chain(rule, &k, &values[1..], cx)?,
                }
            }
        },
    };
    if among("reverse stopped", rule) {
        return checked(&value, facts[0].chain()?.continuous).map(Fact::Chain);
    }
    let is_kernel = |k: &Fact| {
        k.value().is_ok_and(|m| m.matrix().is_ok())
            && (k.is_law() || k.chain().is_ok_and(|k| !k.continuous))
    };
    let is_law = match (rule, facts) {
        ("transition" | "stationary" | "uniform" | "point" | "normalize", _) => true,
        ("power", [k, _]) => is_kernel(k),
        ("evolve", [mu, k, _]) => mu.law(size).is_ok() && is_kernel(k),
        ("multiply", [x, more @ ..]) => x.is_law() && more.iter().all(is_kernel),
        _ => false,
    };
    Ok(if is_law { Fact::Law(value) } else { Fact::Plain(value) })
}

/// The rules that make random values, and the questions about them.
fn along_paths(rule: &str, facts: &[Fact], cx: &Context) -> Result<Fact> {
    let mut processes = facts.iter().filter_map(|fact| match fact {
        Fact::Process(process) | Fact::Random(Some(process), _) => Some(process.clone()),
        _ => None,
    });
    let (process, space) = (processes.next(), cx.space);
    require(
        processes.all(|other| process.as_ref().is_some_and(|x| Rc::ptr_eq(x, &other))),
        "two chains are mixed",
    )?;
    let continuous = process.as_ref().is_some_and(|process| process.chain.continuous);
    let time = |t: &Number| {
        require(t.sign()?.is_ge() && (continuous || t.low.is_integer()), "this is not a time")?;
        if t.is_exact() { Ok(t.clone()) } else { uncovered("a time that is known only by bounds") }
    };
    let of_process = matches!(facts.first(), Some(Fact::Process(_)));
    let parts = each(&facts[usize::from(of_process)..], |fact| match fact {
        Fact::Random(_, x) => spend(10 * x.all().len()).map(|()| x.clone()),
        _ => fact.value().map(Random::Known),
    })?;
    use Random::{Clock, Known, Rule};
    let x = match (of_process, rule, &parts[..]) {
        (true, "item", [Known(t)]) => Random::At(time(t.number()?)?),
        (true, "item", [Random::Hit(to, c)]) if c.is_zero() => Random::AtHit(to.clone()),
        (true, "item", [Clock]) => Random::AtClock(int(0)),
        (true, "item", [Rule(name, sum)]) if name == "add" && !continuous => match &sum[..] {
            [Clock, Known(t)] | [Known(t), Clock] => Random::AtClock(time(t.number()?)?),
            _ => return uncovered("the state at this time"),
        },
        (true, "item", [_]) => return uncovered("the state at this time"),
        (true, "hit" | "next_hit", [Known(to)]) => Random::Hit(
            Target { states: space.subset(to)?, waits: rule == "next_hit", missed: false },
            int(0),
        ),
        (true, ..) => return wrong("the rule does not take a chain"),
        (_, "clock", []) => Clock,
        (_, "total" | "integral", [term, Known(first), last]) => {
            require(
                process.is_none() || continuous == (rule == "integral"),
                "the rule is for the other kind of time",
            )?;
            let (discount, term) = term.discounted(space)?;
            if discount != int(1) && discount.abs() >= int(1) {
                return uncovered("a discount that does not shrink");
            }
            Random::Total(discount, time(first.number()?)?, vec![term, last.later(&int(0))?])
        }
        (_, "probability" | "path_mean" | "path_variance", [x, given @ ..]) if given.len() < 2 => {
            let given = random::rule("and", given.to_vec(), space);
            let x = if rule == "probability" {
                random::rule("and", vec![x.clone()], space)
            } else {
                x.clone()
            };
            let still = Process {
                chain: Chain::new(&Matrix::identity(1), false)?.into(),
                start: Some(vec![int(1)]),
            };
            let Process { chain, start } = process.as_deref().unwrap_or(&still);
            let question = Question { chain, space, places: cx.places };
            return question.answer(rule, start.as_deref(), &x, &given).map(Fact::Plain);
        }
        _ => random::rule(rule, parts, space),
    };
    Ok(Fact::Random(process, x))
}

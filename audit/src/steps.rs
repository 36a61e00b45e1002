//! What each step is known to be, and which rule may take it.

use crate::kernels::{WITH_LAW, blocks, gibbs};
use crate::long_run::{WITH_CLASSES, WITH_MEASURE, distance};
use crate::*;

#[derive(Clone)]
pub enum Fact {
    Plain(Value),
    /// A vector, or a matrix of rows, known to be a distribution however wide its bounds are.
    Law(Value),
    Markov(Rc<Chain>),
    /// With 0 bits. The step that reads it may hold an estimate.
    Stationary(Rc<Chain>),
    /// A rule and its target, with any bounds. The step that reads it may hold exact witnesses.
    ByStart(Rc<Chain>, String, States, Option<Value>),
    /// The clock alone belongs to no process.
    Along(Option<Rc<questions::Process>>, questions::Random),
}

const ONLY_RATES: &str = "jump_chain uniformized";
const ONLY_KERNELS: &str = "additive multiplicative metropolis barker path_probability trajectory \
    doubly_stochastic lazy update aperiodic ergodic converges period asymptotic_variance \
    fundamental kemeny mixing_time";

impl Fact {
    pub fn value(&self) -> Value {
        match self {
            Plain(value) | Law(value) | ByStart(.., Some(value)) => value.clone(),
            Markov(k) => Square(k.matrix.clone()),
            Stationary(k) => list(k.law(k.only_closed_class(), &mut Context::unaided()), Scalar),
            ByStart(k, rule, target, None) => k.by_start(rule, target, &mut Context::unaided()),
            Along(..) => wrong("a random value stands outside a question"),
        }
    }

    fn is_law(&self) -> bool {
        matches!(self, Law(_) | Stationary(_))
    }

    fn is_kernel(&self) -> bool {
        matches!(self, Law(Square(_))) || attempt(|| self.chain(false).continuous) == Ok(false)
    }

    fn law(&self, size: usize) -> Vector {
        let law = self.value().vector(size);
        require(self.is_law() || is_row(&gather(zip(0.., law.clone())), None), "a distribution");
        law
    }

    /// A state, or else a distribution.
    pub fn start(&self, cx: &Context) -> Vector {
        let state = if self.is_law() { None } else { cx.space.find(&self.value()) };
        state.map_or_else(|| self.law(cx.size()), |state| indicator(cx.size(), &[state].into()))
    }

    /// A matrix that is not yet a chain is checked to be rates, or a kernel.
    pub fn chain(&self, continuous: bool) -> Rc<Chain> {
        let Square(m) = self.value() else { wrong("expected a matrix") };
        let fits = |(i, row)| is_row(row, continuous.then_some(i));
        match self {
            Markov(k) => k.clone(),
            _ if zip(0.., &m.0).all(fits) => Chain::new(m, continuous).into(),
            _ => wrong("a row has a negative entry or the wrong sum"),
        }
    }
}

/// Whether the entries sum to 1 and none is negative; or to 0, if the one that is `free` may be.
fn is_row(row: &Row, free: Option<usize>) -> bool {
    let excess = sum(row.values()) - int(free.is_none());
    row.iter().all(|(&j, x)| Some(j) == free || x.sign().is_ge()) && excess.sign().is_eq()
}

/// The mean of values that may be infinite where they have no weight.
fn mean(weights: Vector, f: Value) -> Value {
    let terms = zip(f.by_state(weights.len()), weights).filter(|(_, weight)| !weight.is_zero());
    terms.fold(Scalar(int(0)), |sum, (x, weight)| plus(sum, &times(Scalar(weight), &x)))
}

pub fn apply(rule: &str, facts: &[Fact], cx: &mut Context) -> Fact {
    let (size, is_random) = (cx.size(), facts.iter().any(|fact| matches!(fact, Along(..))));
    let one_start = among("starting_at entry", rule) && cx.bits.is_none() && size >= 2048;
    match (rule, facts) {
        ("if", [Plain(Truth(test)), a, b]) => if *test { a } else { b }.clone(),
        _ if is_random || among(questions::RULES, rule) => questions::apply(rule, facts, cx),
        _ if among(irrational::RULES, rule) => irrational::apply(rule, facts, cx),
        ("as_vector" | "distribution", [pi @ Stationary(_)]) => pi.clone(),
        ("expect", [Stationary(k), f]) => Plain(k.long_run_mean(&f.value().vector(size), cx)),
        ("entry", [Stationary(k), Plain(state)]) => {
            Plain(k.long_run_mean(&indicator(size, &[cx.space.state(state)].into()), cx))
        }
        (_, [ByStart(k, rule, target, _), start]) if one_start => {
            let start = start.start(cx);
            cx.wanted = Some((0..size).filter(|&i| !start[i].is_zero()).collect());
            Plain(mean(start, k.by_start(rule, target, cx)))
        }
        ("distribution", [x]) => Law(list(x.law(size), Scalar)),
        ("kernel", [k @ Law(Square(m))]) if m.entries().any(|(_, _, x)| !x.is_exact()) => k.clone(),
        ("kernel" | "rates", [m]) => Markov(Plain(m.value()).chain(rule == "rates")),
        ("expect", [mu, f]) => Plain(mean(mu.law(size), f.value())),
        ("starting_at", [f, start]) => Plain(mean(start.start(cx), f.value())),
        ("variance", [mu, f]) => {
            let deviations = centred(&mu.law(size), &f.value().vector(size));
            Plain(Scalar(dot(&mu.law(size), &each(deviations, |x| x.abs() * x.abs()))))
        }
        ("tv", [mu, nu]) => Plain(Scalar(distance(&mu.law(size), &nu.law(size)))),
        ("marginal", [mu, f]) => {
            Plain(list(blocks(&f.value(), size), |block| Scalar(dot(&mu.law(size), &block))))
        }
        ("gibbs", [pi, positions]) => Law(gibbs(&pi.law(size), &positions.value(), &cx.space)),
        _ => match (arithmetic(rule, &each(facts, Fact::value), cx), facts) {
            (Some(x), _) if gives_law(rule, facts, size) => Law(x),
            (Some(x), _) => Plain(x),
            (None, [k, more @ ..]) => about(rule, k.chain(among(ONLY_RATES, rule)), more, cx),
            (None, []) => wrong("the arguments do not fit the rule"),
        },
    }
}

fn gives_law(rule: &str, facts: &[Fact], size: usize) -> bool {
    match (rule, facts) {
        ("power", [k, _]) => k.is_kernel(),
        ("evolve", [mu, k, _]) => k.is_kernel() && attempt(|| mu.law(size)).is_ok(),
        ("multiply", [x, kernels @ ..]) => x.is_law() && kernels.iter().all(Fact::is_kernel),
        _ => among("identity uniform point normalize", rule),
    }
}

/// The rules that take a chain first.
fn about(rule: &str, mut k: Rc<Chain>, more: &[Fact], cx: &mut Context) -> Fact {
    require(!among(if k.continuous { ONLY_KERNELS } else { ONLY_RATES }, rule), "another chain");
    let classified = among(WITH_CLASSES, rule) || among(WITH_MEASURE, rule);
    if classified && k.classes.is_empty() {
        Rc::make_mut(&mut k).classify(cx);
    }
    let is_exact = cx.bits.is_none() || rule == "mixing_time" && !k.is_bounded;
    if among(WITH_MEASURE, rule) && k.measure.is_empty() && is_exact {
        Rc::make_mut(&mut k).weigh(cx);
    }
    let value = match (rule, &each(more, Fact::value)[..]) {
        ("classify" | "long_run", []) if is_exact => return Markov(k),
        ("long_run", []) => return Markov(Chain { is_bounded: true, ..Chain::clone(&k) }.into()),
        ("stationary", []) if cx.bits == Some(0) && k.closed.len() == 1 => return Stationary(k),
        ("hitting_probability" | "hitting_time" | "visits", [to]) => {
            require(rule != "visits" || cx.space.find(to).is_some(), "a state");
            let to = cx.space.subset(to);
            let value = (cx.bits != Some(0)).then(|| k.by_start(rule, &to, cx));
            match value {
                Some(exact) if cx.bits.is_none() => exact,
                bounds => return ByStart(k, rule.into(), to, bounds),
            }
        }
        (_, [_, rest @ ..]) if among(WITH_LAW, rule) => {
            kernels::with_law(rule, &k, &more[0].law(cx.size()), rest, cx)
        }
        (_, values) if classified => long_run::apply(rule, &k, values, cx),
        (_, values) => kernels::apply(rule, &k, values, cx),
    };
    match rule {
        "reverse" | "stopped" => Markov(Plain(value).chain(k.continuous)),
        "stationary" => Law(value),
        _ => Plain(value),
    }
}

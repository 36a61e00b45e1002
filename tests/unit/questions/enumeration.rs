//! Generated questions, against their values on every path.

use crate::number::Scalar;
use crate::tests::proof::plain::Dense;
use crate::tests::questions::chains::{self, list, set};
use crate::tests::questions::{assert_answer, for_seeds, from_moments, pick, power, ratio};
use fastrand::Rng;
use std::rc::Rc;

/// No fixed time is later.
const HORIZON: usize = 4;
/// A settling chain has met all that it ever will by this time, and repeats from here on.
const SETTLED: usize = 12;
const PERIOD: usize = 6;
/// Stands for an infinite hitting time.
const NEVER: usize = 1000;

/// Some text, and what it means on a path.
#[derive(Clone)]
pub struct Expr<T>(pub String, Meaning<T>);

type Meaning<T> = Rc<dyn Fn(&[usize]) -> T>;

impl<T> Expr<T> {
    fn new(text: String, meaning: impl Fn(&[usize]) -> T + 'static) -> Self {
        Self(text, Rc::new(meaning))
    }

    fn on(&self, path: &[usize]) -> T {
        self.1(path)
    }
}

/// Why a value is not a number on some path.
#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    Infinite(bool),
    Error(&'static str),
}

type Amount = Result<Scalar, Trouble>;

pub struct Generator<'a> {
    rng: &'a mut Rng,
    size: usize,
    /// Whether a question may look beyond the horizon.
    endless: bool,
    hits: [Expr<usize>; 2],
    table: Rc<Vec<Vec<i64>>>,
    /// Declares `T`, `U`, `f` and `c`.
    pub declarations: String,
}

impl<'a> Generator<'a> {
    pub fn new(rng: &'a mut Rng, size: usize, endless: bool) -> Self {
        let low = pick(rng, &[0, -2]);
        let row = |_| (0..size).map(|_| rng.i64(low..3)).collect();
        let table: Vec<Vec<_>> = (0..size).map(row).collect();
        let mut declarations =
            format!("let c(i, j) = {}[i + 1][j + 1]\nlet f(i) = c(i, 0)\n", chains::rows(&table));
        let hits = ["T", "U"].map(|name| {
            let (goal, first) = (chains::subset(rng, size), usize::from(rng.usize(..3) == 0));
            declarations +=
                &format!("let {name} = {}(X, {})\n", ["hit", "next_hit"][first], set(&goal));
            Expr::new(name.into(), move |path| {
                (first..path.len()).find(|&t| goal.contains(&path[t])).unwrap_or(NEVER)
            })
        });
        Self { rng, size, endless, hits, table: table.into(), declarations }
    }

    fn relation(&mut self) -> (&'static str, fn(&i64, &i64) -> bool) {
        type Relation = (&'static str, fn(&i64, &i64) -> bool);
        let all: [Relation; 6] = [
            ("==", i64::eq),
            ("!=", i64::ne),
            ("<", i64::lt),
            ("<=", i64::le),
            (">", i64::gt),
            (">=", i64::ge),
        ];
        pick(self.rng, &all)
    }

    pub fn event(&mut self, depth: u32) -> Expr<bool> {
        let ((sign, holds), hit) = (self.relation(), pick(self.rng, &self.hits));
        let (t, k) = (self.rng.usize(..=HORIZON), self.rng.i64(0..self.size as i64));
        let (name, states) = (hit.0.clone(), chains::subset(self.rng, self.size));
        let at_hit = move |hit: &Expr<usize>, path: &[usize]| path.get(hit.on(path)).copied();
        match self.rng.usize(if depth == 0 { 5 } else { 0 }..if self.endless { 15 } else { 10 }) {
            0 => {
                let (a, b) = (self.event(depth - 1), self.event(depth - 1));
                Expr::new(format!("({} and {})", a.0, b.0), move |x| a.on(x) && b.on(x))
            }
            1 => {
                let (a, b) = (self.event(depth - 1), self.event(depth - 1));
                Expr::new(format!("({} or {})", a.0, b.0), move |x| a.on(x) || b.on(x))
            }
            2 => {
                let a = self.event(depth - 1);
                Expr::new(format!("(not {})", a.0), move |x| !a.on(x))
            }
            3 | 4 => {
                let (a, b) = (self.number(depth - 1), self.number(depth - 1));
                Expr::new(format!("({} {sign} {})", a.0, b.0), move |x| holds(&a.on(x), &b.on(x)))
            }
            5 => Expr::new(format!("(X[{t}] {sign} {k})"), move |x| holds(&(x[t] as i64), &k)),
            6 => {
                Expr::new(format!("(X[{t}] in {})", set(&states)), move |x| states.contains(&x[t]))
            }
            7 => Expr::new(format!("({name} {sign} {t})"), move |x| {
                holds(&(hit.on(x) as i64), &(t as i64))
            }),
            8 => Expr::new(format!("({t} {sign} 5 - 2 * {name})"), move |x| {
                holds(&(t as i64), &(5 - 2 * hit.on(x) as i64))
            }),
            9 => {
                let all = self.rng.bool();
                let text = format!(
                    "{}(X[t] {sign} {k} for t in 0..{t} if X[t] != X[1])",
                    if all { "all" } else { "any" }
                );
                Expr::new(text, move |x| {
                    let mut each =
                        (0..=t).filter(|&t| x[t] != x[1]).map(|t| holds(&(x[t] as i64), &k));
                    if all { each.all(|is| is) } else { each.any(|is| is) }
                })
            }
            10 => Expr::new(format!("({name} {sign} infinity)"), move |x| {
                holds(&(hit.on(x) as i64), &(NEVER as i64))
            }),
            11 => {
                let [a, b] = self.hits.clone();
                Expr::new(format!("(T {sign} U)"), move |x| {
                    holds(&(a.on(x) as i64), &(b.on(x) as i64))
                })
            }
            12 => Expr::new(format!("(X[{name}] {sign} X[{t}])"), move |x| {
                at_hit(&hit, x).is_some_and(|state| holds(&(state as i64), &(x[t] as i64)))
            }),
            13 => Expr::new(format!("(X[{name}] not in {})", set(&states)), move |x| {
                at_hit(&hit, x).is_some_and(|state| !states.contains(&state))
            }),
            _ => {
                let c = self.table.clone();
                Expr::new(format!("(f(X[{name}]) {sign} 1)"), move |x| {
                    at_hit(&hit, x).is_some_and(|state| holds(&c[state][0], &1))
                })
            }
        }
    }

    /// A value with finitely many possibilities.
    fn number(&mut self, depth: u32) -> Expr<i64> {
        let (t, k, c) = (self.rng.usize(..HORIZON), self.rng.i64(-2..4), self.table.clone());
        match self.rng.usize(if depth == 0 { 3 } else { 0 }..10) {
            0 | 1 => {
                type Operator = (&'static str, fn(i64, i64) -> i64);
                let all: [Operator; 4] = [
                    ("(A + B)", |a, b| a + b),
                    ("(A - B)", |a, b| a - b),
                    ("(A * B)", |a, b| a * b),
                    ("max(A, B)", i64::max),
                ];
                let ((form, apply), a, b) =
                    (pick(self.rng, &all), self.number(depth - 1), self.number(depth - 1));
                Expr::new(form.replace('A', &a.0).replace('B', &b.0), move |x| {
                    apply(a.on(x), b.on(x))
                })
            }
            2 => {
                let (test, a, b) =
                    (self.event(depth - 1), self.number(depth - 1), self.number(depth - 1));
                let text = format!("(if {} then {} else {})", test.0, a.0, b.0);
                Expr::new(text, move |x| if test.on(x) { a.on(x) } else { b.on(x) })
            }
            3 => Expr::new(format!("({k})"), move |_| k),
            4 => Expr::new(format!("X[{t}]"), move |x| x[t] as i64),
            5 => Expr::new(format!("f(X[{t} + 1])"), move |x| c[x[t + 1]][0]),
            6 => {
                let hit = pick(self.rng, &self.hits);
                Expr::new(format!("min({}, {t})", hit.0), move |x| hit.on(x).min(t) as i64)
            }
            7 => Expr::new(format!("sum(t * c(X[t], X[t + 1]) + 1 for t in 0..{t})"), move |x| {
                (0..=t).map(|t| t as i64 * c[x[t]][x[t + 1]] + 1).sum()
            }),
            8 => Expr::new(format!("count(X[t] > {k} for t in 0..{t} + 1)"), move |x| {
                x[..t + 2].iter().filter(|&&state| state as i64 > k).count() as i64
            }),
            _ => Expr::new(format!("sum(f(X[t]) for t in 0..{t} if X[t + 1] != {k})"), move |x| {
                (0..=t).filter(|&t| x[t + 1] as i64 != k).map(|t| c[x[t]][0]).sum()
            }),
        }
    }

    /// A value that depends on the path beyond the horizon.
    fn tally(&mut self) -> Expr<Amount> {
        let (hit, c) = (pick(self.rng, &self.hits), self.table.clone());
        let name = hit.0.clone();
        match self.rng.usize(..7) {
            0 => {
                let [a, b] = [0; 2].map(|_| self.rng.i64(-1..3));
                Expr::new(format!("(({a}) * {name}^2 + ({b}) * {name} + 1)"), move |x| {
                    match hit.on(x) as i64 {
                        t if t < NEVER as i64 || (a, b) == (0, 0) => {
                            Ok((a * t * t + b * t + 1).into())
                        }
                        _ => Err(Trouble::Infinite((a, b) > (0, 0))),
                    }
                })
            }
            1 => {
                let z = ratio(self.rng.i64(-2..3), 3);
                Expr::new(format!("({z})^{name}"), move |x| match hit.on(x) {
                    NEVER => Ok(Scalar::ZERO),
                    t => Ok(power(&z, t)),
                })
            }
            2 => Expr::new(format!("f(X[{name}])"), move |x| {
                x.get(hit.on(x))
                    .map(|&state| c[state][0].into())
                    .ok_or(Trouble::Error("may be infinite"))
            }),
            _ => self.sum(hit),
        }
    }

    fn sum(&mut self, hit: Expr<usize>) -> Expr<Amount> {
        type Term = (&'static str, fn(&[Vec<i64>], &[usize]) -> i64);
        let terms: [Term; 4] = [
            ("sum(G f(X[t]) LOOP)", |c, x| c[x[0]][0]),
            ("sum(G c(X[t], X[t + 1]) LOOP)", |c, x| c[x[0]][x[1]]),
            ("sum(G f(X[t + 1]) LOOP if X[t] < X[t + 1])", |c, x| {
                c[x[1]][0] * i64::from(x[0] < x[1])
            }),
            ("count(f(X[t]) == 1 LOOP)", |c, x| i64::from(c[x[0]][0] == 1)),
        ];
        let ((form, cost), c) = (pick(self.rng, &terms), self.table.clone());
        let g = ratio(if form.contains('G') { pick(self.rng, &[3, 3, 3, 2, 0, -1]) } else { 3 }, 3);
        let (first, back) =
            (self.rng.usize(..3), pick(self.rng, &[None, Some(0), Some(1), Some(2)]));
        let range = match back {
            None if first == 0 => "naturals".into(),
            None => format!("{first}.."),
            Some(back) => format!("{first}..{} - {back}", hit.0),
        };
        let factor = if g.is_one() { String::new() } else { format!("({g})^t *") };
        let text = form.replace('G', &factor).replace("LOOP", &format!("for t in {range}"));
        Expr::new(text, move |x| {
            let term = |t: usize| &power(&g, t) * &cost(&c, &x[t..]).into();
            let until = |end: usize| (first..end).map(term).sum::<Scalar>();
            if let Some(back) = back.filter(|_| hit.on(x) != NEVER) {
                return Ok(until((hit.on(x) + 1).saturating_sub(back)));
            }
            let cycle = || (SETTLED..SETTLED + PERIOD).map(term);
            if let Some(tail) = cycle().sum::<Scalar>().over(&(&Scalar::ONE - &power(&g, PERIOD))) {
                return Ok(&until(SETTLED) + &tail);
            }
            let has = |sign| cycle().any(|cost| cost.sign() == Some(sign));
            match (has(std::cmp::Ordering::Greater), has(std::cmp::Ordering::Less)) {
                (true, true) => Err(Trouble::Error("both upwards and downwards")),
                (false, false) => Ok(until(SETTLED)),
                (rises, _) => Err(Trouble::Infinite(rises)),
            }
        })
    }

    fn value(&mut self) -> Expr<Amount> {
        let (a, b) = (self.number(2), self.number(0));
        if !self.endless || self.rng.usize(..6) == 0 {
            return Expr::new(a.0.clone(), move |x| Ok(a.on(x).into()));
        }
        let (tally, test) = (self.tally(), self.event(0));
        match self.rng.usize(..4) {
            0 => tally,
            1 => Expr::new(format!("if {} then {} else {}", test.0, tally.0, b.0), move |x| {
                if test.on(x) { tally.on(x) } else { Ok(b.on(x).into()) }
            }),
            // The product with a second tally, which is 0 unless both are finite.
            2 if tally.0.contains("^t") || tally.0.contains(")^") => {
                let (hit, other) = (self.hits[0].clone(), tally.clone());
                let text = format!("if T < infinity then T * {} + {} else 0", other.0, b.0);
                Expr::new(text, move |x| match hit.on(x) {
                    NEVER => Ok(Scalar::ZERO),
                    t => Ok(&(&other.on(x)? * &(t as i64).into()) + &b.on(x).into()),
                })
            }
            _ => Expr::new(format!("{} - (X[1] + 1) * {}", b.0, tally.0), move |x| {
                match tally.on(x) {
                    Ok(amount) => {
                        Ok(&Scalar::from(b.on(x)) - &(&amount * &(x[1] as i64 + 1).into()))
                    }
                    Err(Trouble::Infinite(positive)) => Err(Trouble::Infinite(!positive)),
                    error => error,
                }
            }),
        }
    }

    /// The name of a question, its value and its condition.
    pub fn question(&mut self) -> (&'static str, Expr<Amount>, Option<Expr<bool>>) {
        let name = pick(self.rng, &["probability", "expect", "expect", "variance"]);
        let value = match name {
            "probability" => {
                let event = self.event(2);
                Expr::new(event.0.clone(), move |x| Ok(i64::from(event.on(x)).into()))
            }
            _ => self.value(),
        };
        (name, value, self.rng.bool().then(|| self.event(1)))
    }
}

pub fn text<T>(name: &str, value: &Expr<T>, condition: Option<&Expr<bool>>) -> String {
    let given = condition.map_or(String::new(), |condition| format!(" given {}", condition.0));
    format!("{name}({}{given})", value.0)
}

/// The paths of positive chance with this many moves.
fn paths(kernel: &Dense, start: &[Scalar], moves: usize) -> Vec<(Vec<usize>, Scalar)> {
    let mut paths = vec![(Vec::<usize>::new(), Scalar::ONE)];
    for _ in 0..=moves {
        let longer = |(path, chance): (Vec<usize>, Scalar)| {
            let law = path.last().map_or(start, |&last| &kernel[last]);
            let nexts = law.iter().enumerate().filter(|(_, mass)| !mass.is_zero());
            nexts.map(move |(next, mass)| ([&path[..], &[next]].concat(), &chance * mass))
        };
        paths = paths.into_iter().flat_map(longer).collect();
    }
    paths
}

fn expected(values: Vec<(Amount, Scalar)>, is_variance: bool) -> Result<String, &'static str> {
    let troubles: Vec<_> = values.iter().filter_map(|(value, _)| value.clone().err()).collect();
    let is_error = |trouble: &&Trouble| matches!(trouble, Trouble::Error(_));
    match troubles.iter().find(is_error).or(troubles.first()) {
        Some(Trouble::Error(words)) => Err(words),
        Some(first) if troubles.iter().any(|other| other != first) => {
            Err("both upwards and downwards")
        }
        Some(_) if is_variance => Err("mean is not finite"),
        Some(&Trouble::Infinite(positive)) => {
            Ok(if positive { "infinity" } else { "-infinity" }.into())
        }
        None => {
            let term = |(value, chance): &(Amount, Scalar), order| {
                chance * &power(value.as_ref().ok().unwrap(), order)
            };
            from_moments(
                &[0, 1, 2].map(|order| values.iter().map(|x| term(x, order)).sum()),
                is_variance,
            )
        }
    }
}

/// Compares one question, and gives what it comes to.
fn agrees(rng: &mut Rng, kernel: &Dense, endless: bool) -> Result<String, &'static str> {
    let (size, has_start) = (kernel.len(), rng.usize(..5) > 0);
    let state = rng.usize(..size - 1);
    let start =
        if has_start { chains::any_law(rng, size) } else { chains::law(rng, size, &[state]) };
    let mut generator = Generator::new(rng, size, endless);
    let (name, value, mut condition) = generator.question();
    let from = if has_start { format!(" from {}", list(&start)) } else { String::new() };
    if !has_start {
        let rest = condition.unwrap_or_else(|| Expr::new("true".into(), |_| true));
        condition = Some(Expr(format!("{} and X[0] == {state}", rest.0), rest.1));
    }
    let head = format!("{}chain X = K{from}\n{}", chains::head(kernel), generator.declarations);
    let paths = paths(kernel, &start, if endless { SETTLED + PERIOD } else { HORIZON });
    let kept =
        paths.into_iter().filter(|(path, _)| condition.as_ref().is_none_or(|given| given.on(path)));
    let expected = expected(
        kept.map(|(path, chance)| (value.on(&path), chance)).collect(),
        name == "variance",
    );
    assert_answer(&head, &text(name, &value, condition.as_ref()), expected.clone());
    expected
}

#[test]
fn questions_about_the_first_steps() {
    let answers = for_seeds(150, |rng| {
        let size = rng.usize(2..5);
        let kernel = chains::kernel(rng, size);
        agrees(rng, &kernel, false)
    });
    assert!(answers.iter().flatten().filter(|answer| answer.contains('/')).count() > 25);
}

#[test]
fn questions_about_the_whole_of_a_path_that_settles() {
    let answers = for_seeds(400, |rng| {
        let size = rng.usize(4..7);
        let kernel = chains::settling_kernel(rng, size);
        agrees(rng, &kernel, true)
    });
    for words in
        ["probability 0", "may be infinite", "both upwards and downwards", "mean is not finite"]
    {
        assert!(answers.contains(&Err(words)), "{words}");
    }
    assert!(["infinity", "-infinity"].iter().all(|&far| answers.contains(&Ok(far.into()))));
}

#[test]
fn with_no_start_the_condition_fixes_the_first_state_that_is_mentioned() {
    let head = "states 0..2\nkernel K = [[1/2, 1/2, 0], [0, 1/3, 2/3], [1, 0, 0]]\nchain X = K\n";
    assert_answer(head, "probability(X[7] == 0 given X[5] == 1)", Ok("2/3".into()));
    assert_answer(
        head,
        "expect(sum((1/2)^t * X[t] for t in 2..) given X[2] == 2) > 1/2",
        Ok("true".into()),
    );
    for question in [
        "X[1] == 0",
        "X[1] == 0 given X[2] == 1",
        "X[2] == 0 given X[1] > 0",
        "hit(X, 0) > 2 given X[1] == 1",
    ] {
        assert_answer(head, &format!("probability({question})"), Err("has no start"));
    }
}

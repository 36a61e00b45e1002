//! Random programs, against an interpreter that lists every path and merges none.

use crate::chain::Value;
use crate::eval::{self, Options};
use crate::limits::Budget;
use crate::number::Scalar;
use fastrand::Rng;
use itertools::Itertools;
use std::collections::BTreeMap;

const SIZE: i64 = 5;
const NAMES: [&str; 3] = ["x", "y", "z"];
type Values = [i64; 3];

/// `(a + factor·b + shift) mod SIZE`, for two of the names.
#[derive(Clone, Copy)]
struct Number(usize, i64, usize, i64);

enum Test {
    Less(Number, Number),
    /// Out of `SIZE − 1`, so that 0 and 1 come up.
    Chance(Number),
    Not(Box<Test>),
    Both(Box<[Test; 2]>),
    Either(Box<[Test; 2]>),
}

enum Command {
    Set(usize, Number),
    Choose(usize, Test, [Number; 2]),
    /// From a sequence, whose repeats count.
    Draw(usize, Vec<Number>),
    /// From 0..2, in proportion to the value drawn plus a number.
    Weigh(usize, Number),
    If(Test, Vec<Command>, Vec<Command>),
    For(usize, Vec<Number>, Vec<Command>),
    /// For at most two rounds.
    While(Test, Vec<Command>),
    Break,
    Return(Number),
}

impl Number {
    fn random(rng: &mut Rng) -> Self {
        Self(rng.usize(..3), rng.i64(0..3), rng.usize(..3), rng.i64(0..SIZE))
    }

    fn text(self) -> String {
        match self {
            Self(a, 0, _, shift) => format!("(({} + {shift}) mod {SIZE})", NAMES[a]),
            Self(a, by, b, shift) => format!("wrap({} + {by} * {} + {shift})", NAMES[a], NAMES[b]),
        }
    }

    fn value(self, values: Values) -> i64 {
        (values[self.0] + self.1 * values[self.2] + self.3) % SIZE
    }
}

impl Test {
    fn random(rng: &mut Rng, depth: u32) -> Self {
        let pair = |rng: &mut Rng| Box::new([(); 2].map(|()| Self::random(rng, depth - 1)));
        match rng.usize(..if depth == 0 { 2 } else { 6 }) {
            0 => Self::Less(Number::random(rng), Number::random(rng)),
            1 | 2 => Self::Chance(Number::random(rng)),
            3 => Self::Not(Self::random(rng, depth - 1).into()),
            4 => Self::Both(pair(rng)),
            _ => Self::Either(pair(rng)),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Less(left, right) => format!("{} < {}", left.text(), right.text()),
            Self::Chance(top) => format!("chance({} / {})", top.text(), SIZE - 1),
            Self::Not(test) => format!("not ({})", test.text()),
            Self::Both(tests) => format!("({} and {})", tests[0].text(), tests[1].text()),
            Self::Either(tests) => format!("({} or {})", tests[0].text(), tests[1].text()),
        }
    }

    /// The chance that it holds.
    fn chance(&self, values: Values) -> Scalar {
        let fails = |test: &Self| &Scalar::ONE - &test.chance(values);
        match self {
            Self::Less(left, right) => i64::from(left.value(values) < right.value(values)).into(),
            Self::Chance(top) => Scalar::ratio(top.value(values), SIZE - 1),
            Self::Not(test) => fails(test),
            Self::Both(tests) => &tests[0].chance(values) * &tests[1].chance(values),
            Self::Either(tests) => &Scalar::ONE - &(&fails(&tests[0]) * &fails(&tests[1])),
        }
    }
}

fn random_block(rng: &mut Rng, depth: u32, in_loop: bool) -> Vec<Command> {
    let command = |rng: &mut Rng| {
        let (name, number, test) = (rng.usize(..3), Number::random(rng), Test::random(rng, 1));
        let numbers = (0..rng.usize(1..3)).map(|_| Number::random(rng)).collect();
        let mut block = |in_loop| random_block(&mut rng.fork(), depth - 1, in_loop);
        match (number.3 as usize + 5 * name) % if depth == 0 { 6 } else { 11 } {
            0 => Command::Set(name, number),
            1 => Command::Choose(name, test, [number, Number(name, 0, 0, 1)]),
            2 | 3 => Command::Draw(name, numbers),
            4 => Command::Weigh(name, Number((name + 1) % 3, 0, 0, number.3)),
            5 if in_loop => Command::If(test, vec![Command::Break], Vec::new()),
            5 => Command::If(test, vec![Command::Return(number)], Vec::new()),
            6 | 7 => Command::If(test, block(in_loop), block(in_loop)),
            8 | 9 => Command::For(name, numbers, block(true)),
            _ => Command::While(test, block(true)),
        }
    };
    (0..rng.usize(1..=2 + depth as usize / 2)).map(|_| command(rng)).collect()
}

fn text(block: &[Command], depth: usize) -> String {
    let list = |numbers: &[Number]| numbers.iter().map(|number| number.text()).join(", ");
    let inner = |block| text(block, depth + 1);
    let line = |command| match command {
        &Command::Set(name, value) => format!("{} = {}", NAMES[name], value.text()),
        Command::Choose(name, test, [a, b]) => {
            format!("{} = if {} then {} else {}", NAMES[*name], test.text(), a.text(), b.text())
        }
        Command::Draw(name, items) => format!("draw {} in [{}]", NAMES[*name], list(items)),
        Command::Weigh(name, by) => {
            format!("draw {0} in 0..2 ~ {0} + {1}", NAMES[*name], by.text())
        }
        Command::If(test, yes, no) => {
            format!("if {} {{\n{}\n}} else {{\n{}\n}}", test.text(), inner(yes), inner(no))
        }
        Command::For(name, items, body) => {
            format!("for {} in [{}] {{\n{}\n}}", NAMES[*name], list(items), inner(body))
        }
        Command::While(test, body) => format!(
            "c{depth} = 0\nwhile c{depth} < 2 and {} {{\nc{depth} = c{depth} + 1\n{}\n}}",
            test.text(),
            inner(body)
        ),
        Command::Break => "break".into(),
        Command::Return(state) => format!("return {}", state.text()),
    };
    block.iter().map(line).join("\n")
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    On,
    Broken,
    Returned(i64),
}

type Path = (Values, Flow, Scalar);

fn follow(block: &[Command], path: Path) -> Vec<Path> {
    block.iter().fold(vec![path], |paths, command| each(paths, |path| step(command, path)))
}

/// Goes on along the paths that are not over.
fn each(paths: Vec<Path>, next: impl Fn(Path) -> Vec<Path>) -> Vec<Path> {
    let go = |path: Path| if path.1 == Flow::On { next(path) } else { vec![path] };
    paths.into_iter().flat_map(go).filter(|path| !path.2.is_zero()).collect()
}

fn step(command: &Command, (values, _, chance): Path) -> Vec<Path> {
    let with = |name: usize, value, share: Scalar| {
        let mut values = values;
        values[name] = value;
        (values, Flow::On, &chance * &share)
    };
    let sides = |test: &Test, (values, _, chance): Path| {
        let holds = test.chance(values);
        [&Scalar::ONE - &holds, holds].map(|side| (values, Flow::On, &chance * &side))
    };
    let after_loop = |paths: Vec<Path>| {
        let flow = |flow| if flow == Flow::Broken { Flow::On } else { flow };
        paths.into_iter().map(|(values, own, chance)| (values, flow(own), chance)).collect()
    };
    let here = (values, Flow::On, chance.clone());
    match command {
        Command::Set(name, value) => vec![with(*name, value.value(values), Scalar::ONE)],
        Command::Choose(name, test, [yes, no]) => {
            let holds = test.chance(values);
            let other = with(*name, no.value(values), &Scalar::ONE - &holds);
            vec![with(*name, yes.value(values), holds), other]
        }
        Command::Draw(name, items) => {
            let share = Scalar::ratio(1, items.len() as i64);
            items.iter().map(|item| with(*name, item.value(values), share.clone())).collect()
        }
        Command::Weigh(name, by) => {
            let by = by.value(values);
            (0..3).map(|own| with(*name, own, Scalar::ratio(own + by, 3 + 3 * by))).collect()
        }
        Command::If(test, yes, no) => {
            let [fails, holds] = sides(test, here);
            [follow(yes, holds), follow(no, fails)].concat()
        }
        Command::For(name, items, body) => {
            after_loop(items.iter().fold(vec![here], |paths, item| {
                each(paths, |mut path| {
                    path.0[*name] = item.value(values);
                    follow(body, path)
                })
            }))
        }
        Command::While(test, body) => after_loop((0..2).fold(vec![here], |paths, _| {
            each(paths, |path| {
                let [(values, _, fails), holds] = sides(test, path);
                [follow(body, holds), vec![(values, Flow::Broken, fails)]].concat()
            })
        })),
        Command::Break => vec![(values, Flow::Broken, chance)],
        Command::Return(state) => vec![(values, Flow::Returned(state.value(values)), chance)],
    }
}

#[test]
fn a_program_gives_the_sums_over_its_paths() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut block = random_block(&mut rng, 2, false);
        block.push(Command::Return(Number::random(&mut rng)));
        let row = |from: i64| {
            let mut row = BTreeMap::<i64, Scalar>::new();
            for (_, flow, chance) in follow(&block, ([from, 1, 3], Flow::On, Scalar::ONE)) {
                let Flow::Returned(to) = flow else { panic!("every path returns") };
                row.entry(to).and_modify(|sum| *sum = &*sum + &chance).or_insert(chance);
            }
            row
        };
        // Found states come by distance from the start, and then by size.
        let (mut states, mut done) = (vec![2], 0);
        while done < states.len() {
            let next = states[done..].iter().flat_map(|&from| row(from).into_keys());
            let new = next.filter(|to| !states.contains(to)).sorted().dedup().collect_vec();
            done = states.len();
            states.extend(new);
        }
        let (line, states) = match seed % 2 {
            0 => ("reachable from 2", states),
            _ => ("in 0..4", (0..SIZE).collect()),
        };
        let source = format!(
            "let wrap(k) = k mod {SIZE}\nstates x {line}\nkernel K from x {{\ny = 1; z = 3\n{}\n}}\nshow K",
            text(&block, 0)
        );
        let report = eval::check(source.clone(), &Options::default(), &Budget::default());
        assert_eq!(report.diagnostics, [], "{source}");
        let (_, kernel) = report.kernels().next().unwrap();
        let Value::Matrix(matrix) = report.log.fact(kernel).unwrap().value() else { panic!() };
        let space = report.log.space();
        assert!(space.states().map(|own| space.value(own)).eq(states.iter().map(|&x| x.into())));
        for (place, &from) in (0..).zip(&states) {
            let found = matrix.row(place).map(|(to, entry)| (states[to as usize], entry.clone()));
            assert_eq!(found.collect::<BTreeMap<_, _>>(), row(from), "from {from}: {source}");
        }
    }
}

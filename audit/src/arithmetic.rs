//! The rules that depend only on the values of their arguments.

use crate::*;

pub const RELATIONS: &str = "< <= == != >= >";

pub fn holds(relation: &str, order: Ordering) -> bool {
    let symbol = ["<", "=", ">"][(order as i8 + 1) as usize];
    if relation == "!=" { order.is_ne() } else { relation.contains(symbol) }
}

pub fn plus(x: Value, y: &Value) -> Value {
    match (&x, y) {
        (Scalar(x), Scalar(y)) => Scalar(x + y),
        (Infinity(_), Scalar(_)) => x,
        (_, Infinity(_)) if x == *y || matches!(x, Scalar(_)) => y.clone(),
        (Square(x), Square(y)) => x.plus(y).into(),
        (List(xs), List(_)) => list(zip(y.by_state(xs.len()), &**xs), |(y, x)| plus(y, x)),
        _ => wrong("these cannot be added"),
    }
}

pub fn times(x: Value, y: &Value) -> Value {
    match (&x, y) {
        (Scalar(x), Scalar(y)) => Scalar(x * y),
        (Scalar(_) | Infinity(_), Infinity(sign)) => match x.order(&Scalar(int(0))) {
            Ordering::Equal => wrong("0 times infinity"),
            other => Infinity(if other.is_gt() { *sign } else { sign.reverse() }),
        },
        (Scalar(x), Square(m)) => m.scaled(x.clone()).into(),
        (Scalar(_), List(_)) => list(y.items(), |y| times(y, &x)),
        (Infinity(_) | List(_) | Square(_), Scalar(_)) => times(y.clone(), &x),
        (Square(a), Square(b)) => a.times(b, None).into(),
        (Square(m), _) => list(m.apply(&y.vector(m.size())), Scalar),
        (_, Square(m)) => list(m.transpose().apply(&x.vector(m.size())), Scalar),
        _ => wrong("these cannot be multiplied"),
    }
}

pub fn power(x: &Number, n: &Number, places: Option<usize>) -> Number {
    let base = if n.sign().is_lt() { int(1) / x } else { x.clone() };
    Matrix::of_rows([vec![base]]).power(n.abs().natural(), places).at(0, 0)
}

fn entrywise(x: &Value, f: &dyn Fn(&Fraction) -> Fraction) -> Value {
    match x {
        Scalar(x) => Scalar(x.stepped(f)),
        Infinity(_) => x.clone(),
        Square(m) => m.map(|_, _, x| x.stepped(f)).into(),
        _ => list(x.items(), |x| entrywise(&x, f)),
    }
}

fn extreme(x: Value, y: &Value, greatest: bool) -> Value {
    match (&x, y) {
        (Scalar(x), Scalar(y)) => Scalar(if greatest { x.greater(y) } else { x.lesser(y) }),
        _ => if x.order(y).is_gt() == greatest { &x } else { y }.clone(),
    }
}

/// The first of each of the items.
pub fn distinct(items: &[Value]) -> Vec<Value> {
    let mut seen = BTreeSet::new();
    items.iter().filter(|item| seen.insert(item.canonical())).cloned().collect()
}

/// `None` if the rule is not one of these.
pub fn arithmetic(rule: &str, all: &[Value], cx: &Context) -> Option<Value> {
    let (space, size, places) = (&cx.space, cx.size(), cx.bits.and(Some(cx.places)));
    let negated = |x| times(Scalar(int(-1)), x);
    let entry = |x: &Value, state| x.by_state(size).swap_remove(space.state(state));
    Some(match (rule, all) {
        ("add", _) => all.iter().cloned().reduce(|x, y| plus(x, &y)).unwrap_or(Scalar(int(0))),
        ("multiply", _) => all.iter().fold(Scalar(int(1)), times),
        ("subtract", [x, y]) => plus(negated(y), x),
        ("negate", [x]) => negated(x),
        ("divide", [Scalar(_), Infinity(_)]) => Scalar(int(0)),
        ("divide", [x, y]) => times(Scalar(int(1) / y.number()), x),
        ("power", [Square(m), Scalar(n)]) => m.power(n.natural(), places).into(),
        ("power", [Scalar(x), Scalar(n)]) => Scalar(power(x, n, places)),
        ("evolve", [mu, Square(m), Scalar(n)]) => {
            let (n, start) = (n.natural(), Matrix::of_rows([mu.vector(size)]));
            let (m, n) = if n > size * size { (&m.power(n, places), 1) } else { (&**m, n) };
            let law = (0..n).fold(start, |law, _| law.times(m, places));
            list(0..size, |j| Scalar(law.at(0, j)))
        }
        ("mod", [Scalar(x), Scalar(m)]) => {
            Scalar(x - (x / m.abs()).stepped(Fraction::floor) * m.abs())
        }
        ("abs", [x]) => extreme(negated(x), x, true),
        ("floor", [x]) => entrywise(x, &Fraction::floor),
        ("ceil", [x]) => entrywise(x, &Fraction::ceil),
        ("round", [x, Scalar(digits)]) => {
            let unit = power(&int(10), digits, None).low;
            entrywise(x, &|x| (x * &unit).round() / &unit)
        }
        ("min" | "max", [x, ..]) => all.iter().fold(x.clone(), |x, y| extreme(x, y, rule == "max")),
        ("factorial", [Scalar(n)]) => Scalar((1..=n.natural()).fold(int(1), |x, k| x * int(k))),
        ("binomial", [Scalar(n), Scalar(k)]) => match (n.natural(), k.integer::<i64>()) {
            (n, k) if k < 0 || k as usize > n => Scalar(int(0)),
            (_, k) => Scalar((0..k).fold(int(1), |x, i| x * (n - int(i)) / int(i + 1))),
        },
        ("==" | "!=", [x, y]) => Truth(x.equals(y) == (rule == "==")),
        ("<" | "<=" | ">=" | ">", [x, y]) => Truth(holds(rule, x.order(y))),
        ("in", [x, all]) => Truth(all.items().iter().any(|item| x.equals(item))),
        ("not", [x]) => Truth(!x.truth()),
        ("and", _) => Truth(all.iter().all(Value::truth)),
        ("or", _) => Truth(all.iter().any(Value::truth)),
        ("count", _) => Scalar(sum(each(all, |x| int(x.truth())))),
        ("if", [test, then, otherwise]) => if test.truth() { then } else { otherwise }.clone(),
        ("sequence", _) => List(all.into()),
        ("set", _) => Set(distinct(all).into()),
        ("len", [x]) => Scalar(int(x.items().len())),
        ("item", [x, Scalar(place)]) => {
            expect(x.items().get(place.natural().wrapping_sub(1)).cloned(), "a place in the list")
        }
        ("entry", [Square(m), i, j]) => Scalar(m.at(space.state(i), space.state(j))),
        ("entry", [x, i]) => entry(x, i),
        ("entry", [x, i, j]) => entry(&entry(x, i), j),
        ("as_vector", [x]) => list(x.vector(size), Scalar),
        ("as_matrix", [x]) => Matrix::of_rows(each(x.by_state(size), |x| x.vector(size))).into(),
        ("identity", []) if size > 0 => Matrix::identity(size).into(),
        ("uniform", []) => list(normalized(&vec![int(1); size]), Scalar),
        ("point", [state]) => list(indicator(size, &[space.state(state)].into()), Scalar),
        ("normalize", [Square(m)]) => kernels::normalize(m),
        ("normalize", [weights]) => list(normalized(&weights.vector(size)), Scalar),
        ("fit", [_, ..]) => {
            let paths = each(all, |path| each(path.items(), |state| space.state(&state)));
            let moves = paths.iter().flat_map(|path| path.windows(2));
            kernels::normalize(&Matrix::new(size, moves.map(|x| (x[0], x[1], int(1)))))
        }
        ("trace", [Square(m)]) => Scalar(m.trace()),
        ("transpose", [Square(m)]) => m.transpose().into(),
        ("characteristic_polynomial", [Square(m)]) => list(m.characteristic(), Scalar),
        _ => return None,
    })
}

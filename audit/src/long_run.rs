//! The rules about a chain's classes, and about what it does in the long run.

use crate::*;

/// The rules that need the classes, and those that also need the invariant distributions.
pub const WITH_CLASSES: &str = "classify irreducible aperiodic ergodic converges classes period \
    closed_classes transient recurrent positive_recurrent null_recurrent return_probability visits";
pub const WITH_MEASURE: &str = "long_run stationary invariant_distributions limit limit_entry \
    fundamental kemeny asymptotic_variance mixing_time return_time";

pub fn distance(mu: &[Number], nu: &[Number]) -> Number {
    sum(zip(mu, nu).map(|(x, y)| (x - y).abs())) / int(2)
}

/// Entry (i, j) is the chance of ending in j's class, times j's mass there.
fn limit(k: &Chain, cx: &mut Context) -> Matrix {
    let (size, transient, mut entries) = (cx.size(), &k.states() - &k.recurrent(), Vec::new());
    for class in &k.closed {
        let (inside, a) = (indicator(size, class), k.per_step());
        let chances = match k.closed.len() {
            1 => indicator(size, &transient),
            _ => cx.solution(&a, &transient, &a.apply(&inside)),
        };
        let law = k.law(class, cx);
        for i in transient.union(class).copied() {
            entries.extend(class.iter().map(|&j| (i, j, (&chances[i] + &inside[i]) * &law[j])));
        }
    }
    Matrix::new(size, entries)
}

/// Along each residue of n modulo the period d, Kⁿ(i, j) tends to d·π(j) times the chance of
/// entering j's class in the matching phase.
fn limit_entry(k: &Chain, from: usize, to: usize, cx: &mut Context) -> Number {
    let Some(class) = k.closed_class_of(to) else { return int(0) };
    let (depths, d) = (k.matrix.depths([&to]), k.period(class));
    let transient = Vec::from_iter(&k.states() - &k.recurrent());
    // The nodes are a success, a failure, and each transient state with the steps left, modulo d.
    let node = |state, left: usize| match transient.binary_search(&state) {
        Ok(place) => 2 + place * d + left % d,
        Err(_) => 1 - usize::from(depths.get(&state).is_some_and(|n| (n + left).is_multiple_of(d))),
    };
    let kernel = k.per_step().shifted(int(1)).only(|i, _| node(i, 0) > 1);
    let moves = |r| kernel.entries().map(move |(i, j, x)| (node(i, r + 1), node(j, r), x));
    let moves = each((0..d).flat_map(moves), |entry| entry);
    let timed = Chain::new(Matrix::new(2 + transient.len() * d, moves).into(), false);
    let chances = timed.hitting_probability(&[0].into(), cx);
    require((0..d).all(|r| chances[node(from, r)] == chances[node(from, 0)]), "a limit");
    &chances[node(from, 0)] * int(d) * &k.law(class, cx)[to]
}

/// The distance never rises, so the stored time need only be compared with the one before.
fn mixing_time(k: &Chain, eps: &Number, cx: &mut Context) -> Value {
    let (pi, period) = (k.law(k.only_closed_class(), cx), int(k.period(k.only_closed_class())));
    let mixed = |time| {
        let power = k.matrix.power(time, cx.bits.and(Some(cx.places)));
        let distances = each(0..pi.len(), |i| distance(&power.row(i), &pi));
        (distances.iter().fold(int(0), |most, x| most.greater(x)) - eps).sign().is_le()
    };
    let stored = expect(cx.result.clone(), "a stored result");
    // The distance falls to 1 − 1/period.
    let right = match (&stored, (eps - int(1) + int(1) / period).sign()) {
        (Scalar(t), _) => mixed(t.natural()) && (t.is_zero() || !mixed(t.natural() - 1)),
        // A power of K − Π is 0 only if the power by the number of states is.
        (_, Ordering::Equal) if eps.is_zero() => stored == INFINITY && !mixed(pi.len()),
        (_, Ordering::Equal) => uncovered("a distance that may only tend to the bound"),
        (_, order) => stored == INFINITY && order.is_lt(),
    };
    expect(right.then_some(stored), "the mixing time")
}

pub fn apply(rule: &str, k: &Chain, more: &[Value], cx: &mut Context) -> Value {
    let (size, space, irreducible) = (cx.size(), cx.space.clone(), k.classes.len() == 1);
    let sets = |classes: &[States]| Set(each(classes, |class| space.set(class)).into());
    let aperiodic = |classes: &[States]| classes.iter().all(|class| k.period(class) <= 1);
    // The only closed class, without its first state.
    let rest = || States::from_iter(k.only_closed_class().iter().skip(1).copied());
    match (rule, more) {
        ("irreducible", []) => Truth(irreducible),
        ("aperiodic", []) => Truth(aperiodic(&k.classes)),
        ("ergodic", []) => Truth(irreducible && aperiodic(&k.classes)),
        ("converges", []) => Truth(aperiodic(&k.closed)),
        ("classes", []) => sets(&k.classes),
        ("closed_classes", []) => sets(&k.closed),
        ("transient", []) => space.set(&(&k.states() - &k.recurrent())),
        ("recurrent" | "positive_recurrent", []) => space.set(&k.recurrent()),
        ("null_recurrent", []) => Set([].into()),
        ("period", [] | [_]) if irreducible || !more.is_empty() => {
            let state = more.first().map_or(0, |state| space.state(state));
            let period = k.classes.iter().find(|all| all.contains(&state)).map(|all| k.period(all));
            Scalar(int(expect(period.filter(|&d| d > 0), "a state that can return")))
        }
        ("stationary", []) => list(k.law(k.only_closed_class(), cx), Scalar),
        ("invariant_distributions", []) => list(&k.closed, |class| list(k.law(class, cx), Scalar)),
        ("limit", []) if aperiodic(&k.closed) => limit(k, cx).into(),
        ("limit_entry", [i, j]) => Scalar(limit_entry(k, space.state(i), space.state(j), cx)),
        ("mixing_time", [Scalar(eps)]) => mixing_time(k, eps, cx),
        ("asymptotic_variance", [f]) => {
            // The total g of f − π(f) until the first state solves Poisson's equation.
            let (pi, f) = (k.law(k.only_closed_class(), cx), f.vector(size));
            let total = cx.solution(&k.generator, &rest(), &f);
            let time = cx.solution(&k.generator, &rest(), &vec![int(1); size]);
            let (mean, f) = (dot(&pi, &f), centred(&pi, &f));
            let g = |i: usize| &total[i] - &mean * &time[i];
            Scalar(dot(&pi, &each(0..size, |i| &f[i] * (int(2) * g(i) - &f[i]))))
        }
        ("fundamental" | "kemeny", []) if irreducible => {
            // Z = (I − Π)·G·(I − Π), where G counts the visits before the first state.
            let (pi, mut green) = (k.law(&k.classes[0], cx), cx.green(&k.generator, &rest()));
            green.insert(0, vec![int(0); size]);
            let times = each(0..size, |i| sum(green.iter().map(|column| &column[i])));
            let column = |j: usize| each(zip(&green[j], &times), |(g, time)| g - time * &pi[j]);
            let z = Matrix::of_rows(each(0..size, |j| centred(&pi, &column(j)))).transpose();
            if rule == "kemeny" { Scalar(z.trace()) } else { z.into() }
        }
        ("return_probability" | "return_time", [state]) => {
            let (s, to) = (space.state(state), States::from([space.state(state)]));
            let first = k.moves().row(s);
            let stay = || if k.continuous { int(-1) / k.matrix.at(s, s) } else { int(1) };
            match (rule, k.closed_class_of(s)) {
                ("return_probability", Some(_)) => Scalar(int(1)),
                ("return_probability", _) => Scalar(dot(&first, &k.hitting_probability(&to, cx))),
                (_, None) => INFINITY,
                // Kac's formula.
                (_, Some(class)) if cx.bits.is_none() => Scalar(stay() / &k.law(class, cx)[s]),
                (_, Some(class)) => {
                    let times = k.total(&(class - &to), vec![int(1); size], &k.tick, cx);
                    Scalar(stay() + dot(&first, &times))
                }
            }
        }
        ("visits", []) => {
            let transient = &k.states() - &k.recurrent();
            let mut green = cx.green(&k.per_step(), &transient).into_iter();
            let columns = each(0..size, |j| match transient.contains(&j) {
                true => each(expect(green.next(), "a column"), |steps| Scalar(steps * &k.tick)),
                false => k.by_start(rule, &[j].into(), cx).items(),
            });
            list(0..size, |i| list(&columns, |column| column[i].clone()))
        }
        _ => wrong("the arguments do not fit the rule"),
    }
}

//! The rules that make kernels, or compare flows, and need no classes.

use crate::*;

/// The rules that take a chain and then a distribution.
pub const WITH_LAW: &str = "invariant detailed_balance invariant_within detailed_balance_within \
    flow reverse additive multiplicative metropolis barker path_probability trajectory";

/// For each distinct value of f, in the order of `lump`, the indicator of where f has it.
pub fn blocks(f: &Value, size: usize) -> Vec<Vector> {
    require(!matches!(f, Square(_)), "a function of the state");
    let f = f.canonical().by_state(size);
    let mut values = distinct(&f);
    if values.iter().all(|x| matches!(x, Scalar(_))) {
        values.sort();
    }
    each(values, |x| each(&f, |y| int(x == *y)))
}

pub fn normalize(matrix: &Matrix) -> Value {
    let shares = |row: &Row| normalized(&each(row.values(), Clone::clone));
    Matrix(each(&matrix.0, |row| gather(zip(row.keys().copied(), shares(row))))).into()
}

pub fn gibbs(pi: &[Number], positions: &Value, space: &Space) -> Value {
    let listed = |x: &Value| attempt(|| x.items()).unwrap_or(vec![x.clone()]);
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    for (state, &i) in &space.places {
        let mut rest = listed(state);
        for place in each(listed(positions), |place| place.number().natural()) {
            *expect(rest.get_mut(place.wrapping_sub(1)), "a position") = INFINITY;
        }
        alike.entry(rest).or_default().push(i);
    }
    let mut weights = Vec::new();
    for (group, &i) in alike.values().flat_map(|group| zip(repeat(group), group)) {
        let stays = group.iter().all(|&j| pi[j].is_zero());
        weights.extend(each(group, |&j| (i, j, &pi[j] + int(stays && i == j))));
    }
    normalize(&Matrix::new(pi.len(), weights))
}

/// The state whose share of (0, 1] holds z.
fn draw(law: &[Number], z: &Value) -> usize {
    let mut left = z.number().clone();
    let found = law.iter().position(|mass| {
        left = &left - mass;
        left.sign().is_le()
    });
    expect(found.filter(|_| z.number().sign().is_gt()), "a draw in (0, 1]")
}

/// Whether the two sides of each equation of invariance, or of detailed balance, are this close.
fn is_balanced(rule: &str, k: &Chain, flow: &Matrix, tolerance: &Number) -> bool {
    let (flow, ones) = (flow.only(|i, j| i != j || !k.continuous), vec![int(1); flow.size()]);
    let sides = match rule.starts_with("detailed") {
        true => each(flow.entries(), |(i, j, x)| (x, flow.at(j, i))),
        false => zip(flow.apply(&ones), flow.transpose().apply(&ones)).collect(),
    };
    require(tolerance.sign().is_ge(), "a tolerance that is not negative");
    sides.iter().all(|(x, y)| (tolerance * x.greater(y) - (x - y).abs()).sign().is_ge())
}

/// A witness against detailed balance: no cycle, or one that is likelier one way than the other.
fn check_cycle(flow: &Matrix, pi: &[Number], cx: &mut Context) {
    let cycle = each(read::array(cx.take("indices")), |i| read::index(i, pi.len()));
    let moves = || zip(&cycle, cycle.iter().cycle().skip(1));
    let chance = |flow: &Matrix| moves().fold(int(1), |x, (&i, &j)| x * flow.at(i, j) / &pi[i]);
    require(cycle.is_empty() || chance(flow) != chance(&flow.transpose()), "an unbalanced cycle");
}

pub fn with_law(rule: &str, k: &Chain, pi: &[Number], more: &[Value], cx: &mut Context) -> Value {
    let flow = k.matrix.map(|i, _, x| x * &pi[i]);
    let reverse = || {
        require(is_balanced("invariant", k, &flow, &int(0)), "an invariant distribution");
        require(pi.iter().all(|mass| mass.sign().is_gt()), "mass on each state");
        flow.transpose().map(|i, _, x| x / &pi[i])
    };
    match (rule, more) {
        ("invariant" | "detailed_balance", []) => {
            let holds = is_balanced(rule, k, &flow, &int(0));
            if !holds && rule == "detailed_balance" {
                check_cycle(&flow, pi, cx);
            }
            Truth(holds)
        }
        (_, [Scalar(eps)]) if rule.ends_with("_within") => Truth(is_balanced(rule, k, &flow, eps)),
        ("flow", []) => flow.into(),
        ("reverse", []) => reverse().into(),
        ("additive", []) => k.matrix.plus(&reverse()).scaled(int(1) / int(2)).into(),
        ("multiplicative", []) => k.matrix.times(&reverse(), None).into(),
        ("metropolis" | "barker", []) => {
            let moves = k.matrix.map(|i, j, proposed| match (flow.at(i, j), flow.at(j, i)) {
                (there, _) if there.is_zero() => proposed,
                (there, back) if rule == "barker" => proposed * &back / (there + back),
                (there, back) => proposed * (back / there).lesser(&int(1)),
            });
            let rejected = zip(0.., &moves.0).map(|(i, row)| (i, i, int(1) - sum(row.values())));
            Matrix::new(pi.len(), moves.entries().chain(rejected)).into()
        }
        ("path_probability", [path]) => {
            let path = each(path.items(), |state| cx.space.state(&state));
            let start = pi[*expect(path.first(), "a state")].clone();
            Scalar(path.windows(2).fold(start, |chance, x| chance * k.matrix.at(x[0], x[1])))
        }
        ("trajectory", [draws]) => {
            let mut last = None;
            list(draws.items(), |z| {
                let law = last.map_or_else(|| pi.to_vec(), |state| k.matrix.row(state));
                cx.space.states[*last.insert(draw(&law, &z))].clone()
            })
        }
        _ => wrong("the arguments do not fit the rule"),
    }
}

pub fn apply(rule: &str, k: &Chain, more: &[Value], cx: &Context) -> Value {
    let (space, size, ones) = (&cx.space, cx.size(), vec![int(1); cx.size()]);
    match (rule, more) {
        ("doubly_stochastic", []) => Truth(k.matrix.transpose().apply(&ones) == ones),
        ("lazy", []) => normalize(&k.matrix.shifted(int(1))),
        ("stopped", [target]) => {
            let target = space.subset(target);
            k.generator.only(|i, _| !target.contains(&i)).shifted(int(!k.continuous)).into()
        }
        ("jump_chain", []) => k.moves().into(),
        ("uniformized", [Scalar(rate)]) => normalize(&k.matrix.shifted(rate.clone())),
        ("update", [state, z]) => space.states[draw(&k.matrix.row(space.state(state)), z)].clone(),
        ("lumpable" | "lump", [f]) => {
            let blocks = blocks(f, size);
            let into = each(&blocks, |block| k.matrix.apply(block));
            let row = |i: usize| list(&into, |chances| Scalar(chances[i].clone()));
            let inside = |block: &Vector| Vec::from_iter((0..size).filter(|&i| block[i] > int(0)));
            let rows = each(&blocks, |block| distinct(&each(inside(block), row))).concat();
            let lumpable = rows.len() == blocks.len();
            require(lumpable || rule == "lumpable", "a lumpable chain");
            if rule == "lump" { List(rows.into()) } else { Truth(lumpable) }
        }
        _ => wrong("the arguments do not fit the rule"),
    }
}

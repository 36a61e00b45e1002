//! Questions about the whole path of any chain, against first-step equations solved by elimination.

use crate::number::Scalar;
use crate::tests::proof::plain::{self, Dense, tabulate};
use crate::tests::questions::chains::{self, list, set};
use crate::tests::questions::{assert_answer, for_seeds, from_moments, pick, power, ratio};
use fastrand::Rng;
use itertools::Itertools;

fn dot(left: &[Scalar], right: &[Scalar]) -> Scalar {
    left.iter().zip(right).map(|(x, y)| x * y).sum()
}

/// The x that is `known` outside the open states, and b + g·K·x on them.
fn solve(
    k: &Dense,
    g: &Scalar,
    open: &[bool],
    b: impl Fn(usize) -> Scalar,
    known: &[Scalar],
) -> Vec<Scalar> {
    let system = tabulate(k.len(), |i, j| {
        &plain::delta(i, j) - &(&(g * &k[i][j]) * &i64::from(open[i]).into())
    });
    let right = (0..k.len()).map(|i| if open[i] { b(i) } else { known[i].clone() }).collect_vec();
    plain::inverse(&system).iter().map(|row| dot(row, &right)).collect()
}

/// A sum S of discounted costs of moves, until the chain leaves the open states.
struct Sum<'a> {
    k: &'a Dense,
    cost: &'a Dense,
    g: Scalar,
    open: Vec<bool>,
}

impl Sum<'_> {
    /// The mean of (cost + g·S)^order after one move, with the lowest `terms` powers of S.
    fn step(&self, from: usize, order: usize, moments: &[Vec<Scalar>], terms: usize) -> Scalar {
        let term = |(to, low): (usize, usize)| {
            let ways = Scalar::from(num_integer::binomial(order as i64, low as i64));
            let gain = &power(&self.cost[from][to], order - low) * &power(&self.g, low);
            &(&self.k[from][to] * &ways) * &(&gain * &moments[low][to])
        };
        (0..self.k.len()).cartesian_product(0..terms).map(term).sum()
    }

    /// For each order and start, given those at the states that are not open.
    fn moments(&self, ends: &[Vec<Scalar>]) -> Vec<Vec<Scalar>> {
        let mut moments = Vec::new();
        for (order, ends) in ends.iter().enumerate() {
            let source = |from| self.step(from, order, &moments, order);
            moments.push(solve(self.k, &power(&self.g, order), &self.open, source, ends));
        }
        moments
    }
}

struct Case {
    k: Dense,
    start: Vec<Scalar>,
    goal: Vec<usize>,
    /// The states outside the goal that can reach it.
    open: Vec<bool>,
    is_next: bool,
    head: String,
}

impl Case {
    fn new(rng: &mut Rng) -> Self {
        let size = rng.usize(3..7);
        let (k, start, goal) =
            (chains::kernel(rng, size), chains::any_law(rng, size), chains::subset(rng, size));
        let (reaches, is_next) = (plain::reaches(&k), rng.bool());
        let open =
            (0..size).map(|i| !goal.contains(&i) && goal.iter().any(|&j| reaches[i][j])).collect();
        let (head, hit) = (chains::head(&k), if is_next { "next_hit" } else { "hit" });
        let head =
            format!("{head}chain X = K from {}\nlet T = {hit}(X, {})\n", list(&start), set(&goal));
        Self { k, start, goal, open, is_next, head }
    }

    /// A sum's moments from the start, with one move made first if the time 0 does not count.
    fn begun(&self, sum: &Sum, moments: &[Vec<Scalar>]) -> Vec<Scalar> {
        let own = |order: usize, from| match self.is_next {
            true => sum.step(from, order, moments, order + 1),
            false => moments[order][from].clone(),
        };
        let total =
            |order| (0..self.k.len()).map(|from| &self.start[from] * &own(order, from)).sum();
        (0..moments.len()).map(total).collect()
    }

    /// The moments of T up to an order, on the paths that first meet the goal in these states.
    fn times(&self, among: &[usize], order: usize) -> Vec<Scalar> {
        let cost = tabulate(self.k.len(), |_, _| Scalar::ONE);
        let sum = Sum { k: &self.k, cost: &cost, g: Scalar::ONE, open: self.open.clone() };
        let end = |order| {
            (0..self.k.len()).map(|i| i64::from(order == 0 && among.contains(&i)).into()).collect()
        };
        self.begun(&sum, &sum.moments(&(0..=order).map(end).collect_vec()))
    }
}

#[test]
fn polynomials_in_a_hitting_time() {
    for_seeds(40, |rng| {
        let case = Case::new(rng);
        let (m, won) = (case.times(&case.goal, 4), case.times(&case.goal[..1], 2));
        let finite =
            |value: Result<String, _>, otherwise| if m[0].is_one() { value } else { otherwise };
        let cubic = (&(&m[1] * &5.into()) - &m[3]).to_string();
        assert_answer(&case.head, "expect(5 * T - T^3)", finite(Ok(cubic), Ok("-infinity".into())));
        assert_answer(
            &case.head,
            "variance(T)",
            finite(from_moments(&m, true), Err("mean is not finite")),
        );
        let squares = [0, 2, 4].map(|order| m[order].clone());
        assert_answer(
            &case.head,
            "variance(T * T given T < infinity)",
            from_moments(&squares, true),
        );
        assert_answer(
            &case.head,
            &format!("expect(T given X[T] == {})", case.goal[0]),
            from_moments(&won, false),
        );
        let place: Scalar =
            case.goal.iter().map(|&j| &case.times(&[j], 0)[0] * &(j as i64).into()).sum();
        assert_answer(
            &case.head,
            "expect(X[T])",
            finite(Ok(place.to_string()), Err("may be infinite")),
        );
    });
}

#[test]
fn powers_and_races() {
    for_seeds(40, |rng| {
        let Case { k, start, goal, open, is_next, head } = Case::new(rng);
        let size = k.len();
        let marks = |states: &[usize]| {
            (0..size).map(|i| i64::from(states.contains(&i)).into()).collect_vec()
        };
        let generating = |z: &Scalar| {
            let each = solve(&k, z, &open, |_| Scalar::ZERO, &marks(&goal));
            let stepped = k.iter().map(|row| z * &dot(row, &each)).collect_vec();
            dot(&start, if is_next { &stepped } else { &each })
        };
        let z = ratio(rng.i64(-3..4), 4);
        let moments = [Scalar::ONE, generating(&z), generating(&(&z * &z))];
        assert_answer(&head, &format!("expect(({z})^T)"), from_moments(&moments, false));
        assert_answer(&head, &format!("variance(({z})^T)"), from_moments(&moments, true));

        let rival = chains::subset(rng, size);
        let stopped =
            tabulate(
                size,
                |i, j| if rival.contains(&i) { plain::delta(i, j) } else { k[i][j].clone() },
            );
        let alone = goal.iter().copied().filter(|state| !rival.contains(state)).collect_vec();
        let wins = dot(&start, &plain::hitting_probabilities(&stopped, &alone));
        let race = format!("probability(hit(X, {}) < hit(X, {}))", set(&goal), set(&rival));
        assert_answer(&head, &race, Ok(wins.to_string()));
    });
}

#[test]
fn sums_up_to_a_hitting_time() {
    for_seeds(120, |rng| {
        let case = Case::new(rng);
        let (size, per_move, back) = (case.k.len(), rng.bool(), rng.usize(..3));
        let table = (0..size)
            .map(|_| (0..size).map(|_| Scalar::from(rng.i64(-2..4))).collect_vec())
            .collect_vec();
        let full = tabulate(size, |i, j| table[i][if per_move { j } else { 0 }].clone());
        let cost = tabulate(size, |i, j| {
            if back == 2 && case.goal.contains(&j) { Scalar::ZERO } else { full[i][j].clone() }
        });
        let (g, among) =
            (ratio(pick(rng, &[4, 4, 3, 0]), 4), &case.goal[..rng.usize(1..=case.goal.len())]);
        let end = |order, i: usize| match among.contains(&i) {
            true if back == 0 => {
                (0..size).map(|j| &case.k[i][j] * &power(&full[i][j], order)).sum()
            }
            is_kept => i64::from(is_kept && order == 0).into(),
        };
        let ends = [0, 1, 2].map(|order| (0..size).map(|i| end(order, i)).collect());
        let sum = Sum { k: &case.k, cost: &cost, g: g.clone(), open: case.open.clone() };
        let moments = case.begun(&sum, &sum.moments(&ends));

        let head = format!("{}let c(i, j) = {}[i + 1][j + 1]\n", case.head, chains::rows(&table));
        // The same sum, with its clock one step ahead.
        let (t, first, back) =
            if rng.bool() { ("t", 0, back as i64) } else { ("(t - 1)", 1, back as i64 - 1) };
        let next = if per_move { format!("X[{t} + 1]") } else { "0".into() };
        let total = format!("sum(({g})^{t} * c(X[{t}], {next}) for t in {first}..T - ({back}))");
        for (name, is_variance) in [("expect", false), ("variance", true)] {
            let question = format!("{name}({total} given X[T] in {})", set(among));
            assert_answer(&head, &question, from_moments(&moments, is_variance));
        }
    });
}

#[test]
fn sums_over_all_times() {
    for_seeds(60, |rng| {
        let Case { k, start, head, .. } = Case::new(rng);
        let (size, reaches) = (k.len(), plain::reaches(&k));
        let costs = (0..size).map(|_| pick(rng, &[0, 0, 0, 1, 2, -1])).collect_vec();
        let head = format!("{head}let f(i) = {}[i + 1]\n", list(&costs));
        let cost = tabulate(size, |i, _| Scalar::from(costs[i]));
        let moments = |g: Scalar, open: Vec<bool>| {
            let sum = Sum { k: &k, cost: &cost, g, open };
            let mut moments = vec![vec![Scalar::ONE; size]];
            for order in 1..3 {
                let (source, zeros) =
                    (|from| sum.step(from, order, &moments, order), vec![Scalar::ZERO; size]);
                moments.push(solve(&k, &power(&sum.g, order), &sum.open, source, &zeros));
            }
            moments.iter().map(|each| dot(&start, each)).collect_vec()
        };
        let discounted = from_moments(&moments(ratio(2, 3), vec![true; size]), true);
        assert_answer(&head, "variance(sum((2/3)^t * f(X[t]) for t in naturals))", discounted);

        let recurs = |j: usize| {
            plain::recurrent(&k, j) && (0..size).any(|i| !start[i].is_zero() && reaches[i][j])
        };
        let has = |sign: i64| (0..size).any(|j| recurs(j) && costs[j] * sign > 0);
        let transient = (0..size).map(|i| !plain::recurrent(&k, i)).collect();
        let expected = match (has(1), has(-1)) {
            (true, true) => Err("both upwards and downwards"),
            (false, false) => from_moments(&moments(Scalar::ONE, transient), false),
            (rises, _) => Ok(if rises { "infinity" } else { "-infinity" }.into()),
        };
        assert_answer(&head, "expect(sum(f(X[t]) for t in naturals))", expected);
    });
}

#[test]
fn distant_fixed_times() {
    for_seeds(20, |rng| {
        let Case { k, start, head, .. } = Case::new(rng);
        let (size, [first, second]) = (k.len(), [0; 2].map(|_| rng.usize(1..25)));
        let after = |steps| {
            (0..steps).fold(tabulate(size, plain::delta), |all, _| plain::product(&all, &k))
        };
        let (early, late) = (after(first), after(second));
        let term = |order, (i, j, l): (usize, usize, usize)| {
            let value = Scalar::from((i + j * l + j + l) as i64);
            &(&start[i] * &power(&value, order)) * &(&early[i][j] * &late[j][l])
        };
        let triples = || itertools::iproduct!(0..size, 0..size, 1..size);
        let moments = [0, 1, 2].map(|order| triples().map(|states| term(order, states)).sum());
        let (j, l) = (format!("X[{first}]"), format!("X[{}]", first + second));
        let question = format!("variance(X[0] + {j} * {l} + {j} + {l} given {l} > 0)");
        assert_answer(&head, &question, from_moments(&moments, true));
    });
}

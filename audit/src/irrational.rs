//! Bounds on values that need not be fractions. Coefficients are listed by rising degree.

use crate::*;

/// Halves the matrix until its norm is at most 1/2, sums Taylor's series, and squares back.
pub fn exp(m: &Matrix, places: usize) -> Matrix {
    let norm = sum(m.entries().map(|(_, _, x)| x.abs()));
    let halvings = norm.high.ceil().numer().bits() as usize + 1;
    let (size, places) = (m.size(), places + 2 * halvings);
    let (mut term, mut total) = (Matrix::identity(size), Matrix::identity(size));
    // The terms after the kth sum to at most 1/(2ᵏ·k!), and are 0 where no path leads.
    let (mut k, mut rest) = (0, int(1));
    while rest.low.denom().bits() <= places as u64 {
        k += 1;
        term = term.times(&m.scaled(int(1) / int(k) / two_to(halvings)), Some(places));
        (total, rest) = (total.plus(&term), rest / int(2 * k));
    }
    let errors = |row: &Row| each(m.reached(row.keys()), |j| (j, int(0).give_or_take(&rest)));
    let total = total.plus(&Matrix(each(&m.0, |row| gather(errors(row)))));
    (0..halvings).fold(total, |all, _| all.times(&all, Some(places)))
}

/// The result that a step stores, which the audit tries before it searches.
fn guess(cx: &Context) -> Option<Number> {
    cx.result.as_ref().map(|result| result.number().clone())
}

/// Divides by x − a in place, and leaves the remainder first.
fn divide(p: &mut [Number], a: &Number) {
    (1..p.len()).rev().for_each(|i| p[i - 1] = &p[i - 1] + a * &p[i]);
}

/// The least a from 0 to `high` for which p has no negative coefficient in powers of x − a, or
/// else `high`. That is its greatest root if all are real, or if only its constant is negative.
fn greatest_root(p: &[Number], mut high: Number, guess: Option<Number>, places: usize) -> Number {
    let value_if_above = |a: &Number| {
        let mut p = p.to_vec();
        (0..p.len()).for_each(|done| divide(&mut p[done..], a));
        p.iter().all(|c| c.sign().is_ge()).then(|| p[0].clone())
    };
    // Halving would never reach most fractions.
    let is_answer = |a: &Number| match value_if_above(a) {
        Some(value) => value.is_zero() && int(0) <= *a && *a <= high,
        None => *a == high,
    };
    if let Some(root) = guess.filter(is_answer) {
        return root;
    }
    let mut low = int(0);
    while &high - &low > int(1) / two_to(places) {
        let middle = (&low + &high) / int(2);
        if value_if_above(&middle).is_some() { high = middle } else { low = middle }
    }
    between(low, high)
}

fn sqrt(x: &Number, cx: &Context) -> Number {
    require(x.sign().is_ge(), "a number that is not negative");
    let [low, high] = [&x.low, &x.high].map(|end| {
        let p = [exactly(-end), int(0), int(1)];
        greatest_root(&p, int(1) - &p[0], guess(cx), cx.places)
    });
    between(low, high)
}

/// With G the generating function, the root of (G(s) − s)/(s − 1), which rises for s > 0.
fn extinction(chances: &[Number], cx: &Context) -> Number {
    require(normalized(chances) == chances, "chances whose sum is 1");
    let p = each(0..chances.len(), |k| sum(&chances[k + 1..]) - int(k == 0));
    greatest_root(&p, int(1), guess(cx), cx.places)
}

/// The eigenvalues of 2·I + h·L and of −h·L are real and from 0 to 2, as the chain is reversible.
fn gap(k: &Chain, absolute: bool, cx: &Context) -> Number {
    let (all, a) = (k.states(), k.per_step());
    require(all.len() > 1 && &a.reached([&0]) & &a.transpose().reached([&0]) == all, "one class");
    let pi = k.law(&all, &mut Context::unaided());
    let flow = a.map(|i, _, x| x * &pi[i]);
    require(flow == flow.transpose(), "a reversible chain");
    let guess = guess(cx).map(|gap| int(2) - gap * &k.tick);
    let below_two = |p: &[Number]| int(2) - greatest_root(p, int(2), guess.clone(), cx.places);
    let mut p = a.shifted(int(2)).characteristic();
    divide(&mut p, &int(2));
    let gap = below_two(&p[1..]) / &k.tick;
    if absolute { gap.lesser(&below_two(&a.scaled(int(-1)).characteristic())) } else { gap }
}

pub const RULES: &str = "exp sqrt extinction_probability transition spectral_gap absolute_gap";

pub fn apply(rule: &str, facts: &[Fact], cx: &Context) -> Fact {
    let chain = |continuous| facts[0].chain(continuous);
    Plain(Scalar(match (rule, &each(facts, Fact::value)[..]) {
        ("exp", [Scalar(x)]) => exp(&Matrix::of_rows([vec![x.clone()]]), cx.places).at(0, 0),
        ("sqrt", [Scalar(x)]) => sqrt(x, cx),
        ("extinction_probability", [x]) => extinction(&x.vector(x.items().len()), cx),
        ("spectral_gap", [_]) => gap(&chain(false), false, cx),
        ("absolute_gap", [_]) if !chain(false).continuous => gap(&chain(false), true, cx),
        ("transition", [Square(q), Scalar(t)]) if chain(true).continuous && t.sign().is_ge() => {
            return Law(exp(&q.scaled(t.clone()), cx.places).into());
        }
        _ => wrong("the arguments do not fit the rule"),
    }))
}

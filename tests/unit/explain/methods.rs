//! The methods of a model answer: each where it suits, never where it does not, and only once.

use crate::derivation::Term;
use crate::explain::{Detail, Explainer};
use crate::report::ItemKind;
use crate::tests::explain::{checked, derivations, text};
use fastrand::Rng;

const DIFFERENCE_EQUATION: &str = "auxiliary equation";
const DEGREES: &str = "proportional to the degree";

/// What is printed from the first value on, on one line.
#[track_caller]
fn working(source: &str) -> String {
    let all = text(source, Default::default());
    let first = all.find('▸').unwrap();
    all[first..].split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_method_reads_as_in_a_book() {
    insta::glob!("methods/*.chain", |path| {
        let source = std::fs::read_to_string(path).unwrap();
        derivations(&checked(&source), Detail::Full);
        let all = text(&source, Default::default());
        let first = all[..all.find('▸').unwrap()].rfind("\n\n").unwrap();
        insta::assert_snapshot!(format!("{source}\n{}{}", "-".repeat(100), &all[first..]));
    });
}

/// A walk on `0..last` that stops at both ends.
fn walk(last: u32, moves: &str, question: &str) -> String {
    let rules = format!("k -> {moves}\n if 0 < k < {last}\n 0 -> 0; {last} -> {last}");
    working(&format!("states k in 0..{last}\nkernel K ~ {{ {rules} }}\nshow {question}"))
}

#[test]
fn the_difference_equation_needs_constant_odds() {
    let (chance, time) = ("hitting_probability(K, 2, 6)", "hitting_time(K, 2, {0, 6})");
    for (moves, question, suits) in [
        ("k + 1: 1, k - 1: 2", chance, true),
        ("k + 1: 1, k - 1: 2", time, true),
        ("k + 1: k, k - 1: 2", chance, false),
        ("k + 1: 1, k - 1: (if k == 5 then 3 else 2)", chance, false),
        ("k + 1: 1, k - 1: 2, k: k", chance, true),
        ("k + 1: 1, k - 1: 2, k: k", time, false),
        ("min(k + 2, 6): 1, k - 1: 2", chance, false),
        ("k + 1: 1, k - 1: 2, 0: 1", chance, false),
        ("k + 1: 1, k: 1", time, false),
    ] {
        let working = walk(6, moves, question);
        assert_eq!(working.contains(DIFFERENCE_EQUATION), suits, "{moves}\n{working}");
    }
}

#[test]
fn the_difference_equation_needs_states_that_count() {
    let rows = "[[1,0,0,0,0], [2,0,1,0,0], [0,2,0,1,0], [0,0,2,0,1], [0,0,0,0,1]]";
    for (states, suits) in
        [("-2, -1, 0, 1, 2", true), ("0, 1, 3, 4, 2", false), ("a, b, c, d, 2", false)]
    {
        let working =
            working(&format!("states {states}\nkernel K ~ {rows}\nshow hitting_probability(K, 2)"));
        assert_eq!(working.contains(DIFFERENCE_EQUATION), suits, "{working}");
    }
}

#[test]
fn a_long_walk_needs_no_more_working() {
    let working = walk(1000, "k + 1: 1, k - 1: 1", "hitting_time(K, 300, {0, 1000})");
    assert!(working.contains("t(i) = i·(1000 − i)") && working.len() < 700, "{working}");
}

/// Each printed formula is checked against the core's values, so a wrong one is a flaw.
#[test]
fn every_walk_with_constant_odds_is_solved() {
    let mut solved = 0;
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let (low, length) = (rng.i32(-3..4), rng.i32(4..15));
        let (high, [up, down], stay) = (low + length, [(); 2].map(|()| rng.u8(1..4)), rng.u8(..2));
        let [a, b, c] = [(); 3].map(|()| rng.i32(low..=high));
        let working = working(&format!(
            "states k in {low}..{high}
             kernel K ~ {{ k -> min(k + 1, {high}): {up}, max(k - 1, {low}): {down}, k: {stay} }}
             kernel S = stopped(K, {{{low}, {high}}})
             show hitting_time(K, {a}, {b})\nshow hitting_time(K, {b})\nshow hitting_time(K, {c}, {b})
             show hitting_time(K, {c}, {{{low}, {high}}})\nshow hitting_probability(S, {a}, {low})
             show hitting_probability(S, {high})\nshow hitting_probability(S, {c}, {b})\nshow limit(S)"
        ));
        solved += working.matches(DIFFERENCE_EQUATION).count();
    }
    assert!(solved > 200, "{solved}");
}

fn stationary(rules: &str) -> String {
    working(&format!("states 1..4\nkernel K ~ {rules}\nshow invariant_distributions(K)"))
}

#[test]
fn degrees_need_a_connected_undirected_graph() {
    for (rules, suits) in [
        ("{ 1 <-> 2; 2 <-> 3; 3 <-> 1; 3 <-> 4 }", true),
        ("[[0, 1, 2, 0], [1, 0, 3, 0], [2, 3, 0, 4], [0, 0, 4, 1]]", true),
        ("[[0, 3, 3, 0], [1, 0, 1, 0], [2, 2, 0, 2], [0, 0, 5, 0]]", true),
        ("{ 1 <-> 2; 2 <-> 3; 3 -> 1; 3 <-> 4 }", false),
        ("{ 1 <-> 2; 3 <-> 4 }", false),
        ("[[0, 1, 2, 0], [1, 0, 3, 0], [1, 3, 0, 4], [0, 0, 4, 1]]", false),
        ("[[2, 2, 2, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]]", false),
    ] {
        let working = stationary(rules);
        assert_eq!(working.contains(DEGREES), suits, "{rules}\n{working}");
    }
}

#[test]
fn a_knight_has_five_kinds_of_square() {
    let working = working(
        "states x in 1..8, y in 1..8
         kernel K ~ { (x, y) -> (u, v) for u in 1..8, v in 1..8 if abs((x - u) * (y - v)) == 2 }
         show return_time(K, (1, 1))",
    );
    assert!(working.contains("4 · 2 + 8 · 3 + 20 · 4 + 16 · 6 + 16 · 8 = 336"), "{working}");
}

#[test]
fn column_sums_give_a_uniform_law_only_if_the_chain_is_irreducible() {
    let cycle = stationary("[[1, 2, 0, 0], [0, 1, 2, 0], [0, 0, 1, 2], [2, 0, 0, 1]]");
    assert!(cycle.contains("Each column") && cycle.contains("uniform on the 4 states"), "{cycle}");
    for rules in [
        "[[1, 2, 0, 0], [0, 1, 2, 0], [2, 0, 1, 0], [0, 0, 0, 1]]",
        "[[1, 2, 0, 0], [0, 1, 2, 0], [0, 0, 1, 2], [1, 0, 0, 1]]",
    ] {
        let working = stationary(rules);
        assert!(!working.contains("Each column") && !working.contains("uniform"), "{working}");
    }
}

#[test]
fn the_fundamental_matrix_answers_only_what_it_can() {
    let setting =
        "states 1..4\nkernel K ~ [[1,1,1,0], [1,0,1,2], [0,0,1,0], [0,0,0,1]]\nshow visits(K)";
    for (question, suits) in [
        ("hitting_time(K, 1, {3, 4})", true),
        ("hitting_probability(K, 1, 4)", true),
        ("limit(K)", true),
        ("hitting_time(K, 1, {2, 3, 4})", false),
        ("hitting_probability(K, 1, 2)", false),
        ("hitting_probability(K, 1, {2, 4})", false),
    ] {
        let working = working(&format!("{setting}\nshow {question}"));
        assert_eq!(working.contains("On the transient states"), suits, "{working}");
        assert_eq!(working.contains("on the first step"), !suits, "{working}");
    }
}

/// One entry of a printed formula in n, in floats: a second opinion on how it is written.
fn evaluated(term: &Term, n: f64, place: usize) -> f64 {
    let value = |term| evaluated(term, n, place);
    match term.shown() {
        Term::Number(number) => number.as_words().map(|(a, b)| a as f64 / b as f64).unwrap(),
        Term::Symbol(name) if name == "n" => n,
        Term::Symbol(name) if name == "π" => std::f64::consts::PI,
        Term::Juxtaposed(parts) if parts[0] == Term::word("√") => value(&parts[1]).sqrt(),
        Term::Juxtaposed(parts) | Term::Product(parts) => parts.iter().map(value).product(),
        Term::Sum(parts) => parts.iter().map(value).sum(),
        Term::Negative(inner) => -value(inner),
        Term::Group(inner) => value(inner),
        Term::Fraction(above, below) => value(above) / value(below),
        Term::Power(base, exponent) => value(base).powf(value(exponent)),
        Term::Matrix { rows, .. } => value(&rows[place / rows.len()][place % rows.len()]),
        Term::Call(function, arguments) => match function.to_string().as_str() {
            "cos" => value(&arguments[0]).cos(),
            "sin" => value(&arguments[0]).sin(),
            "arccos" => value(&arguments[0]).acos(),
            other => panic!("{other}"),
        },
        Term::Commas(parts) => value(&parts[0]),
        other => panic!("{other:?}"),
    }
}

#[test]
fn formulas_in_surds_and_waves_give_the_powers() {
    let mut printed = Vec::new();
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let size = rng.usize(3..=4);
        let mut weights: Vec<Vec<_>> = (0..size)
            .map(|_| (0..size).map(|_| rng.u8(..4) / 2 * rng.u8(1..3)).collect())
            .collect();
        (0..size).for_each(|from| weights[from][(from + 1) % size] += 1);
        let report = checked(&format!(
            "param n in naturals\nstates 1..{size}\nkernel K ~ {weights:?}\nshow K^n"
        ));
        derivations(&report, Detail::Normal);
        let ItemKind::Show(show) = &report.items.last().unwrap().kind else { panic!("no show") };
        let formula = Explainer::new(&report.log, Detail::Normal).value(show.node);
        if report.log.fact(show.node).is_ok() || formula == Term::Ellipsis {
            continue;
        }
        let chance = |from: usize, to: usize| {
            f64::from(weights[from][to]) / f64::from(weights[from].iter().sum::<u8>())
        };
        let mut power: Vec<_> = (0..size * size).map(|at| chance(at / size, at % size)).collect();
        for n in 1..10 {
            for (place, entry) in power.iter().enumerate() {
                let gap = evaluated(&formula, n.into(), place) - entry;
                assert!(gap.abs() < 1e-9, "{weights:?} at n = {n}: {formula}");
            }
            let next = |at: usize| {
                (0..size).map(|k| power[at / size * size + k] * chance(k, at % size)).sum()
            };
            power = (0..size * size).map(next).collect();
        }
        printed.push(formula.to_string());
    }
    let kinds = [("arccos", true), ("π", true), ("cos", false)];
    for (word, has) in kinds {
        assert!(printed.iter().filter(|it| it.contains(word) == has).count() > 2, "{word}");
    }
}

#[test]
fn roots_that_may_be_real_or_not_get_only_the_recurrence() {
    let waves = working(
        "param n in naturals\nparam p in (0, 1)\nstates 1..3
         kernel K = [[0, 1, 0], [0, 0, 1], [p, 0, 1 - p]]\nshow K^n",
    );
    assert!(waves.contains("has modulus"), "{waves}");
    let either = working(
        "param n in naturals\nparam p in (0, 1)\nstates 1..3
         kernel K = [[0, 1, 0], [0, 1/2, 1/2], [p, 0, 1 - p]]\nshow K^n",
    );
    assert!(either.contains("recurrence") && !either.contains("The eigenvalues are"), "{either}");
}

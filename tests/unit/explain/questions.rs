//! Model answers to questions about a chain's path.

use crate::explain::{Detail, Explainer};
use crate::limits::Budget;
use crate::report::{ItemKind, Status};
use crate::tests::explain::{checked, derivation, derivations, text};
use fastrand::Rng;

/// How the general method begins, and what stands for a gap.
const UNWORKED: [&str; 4] = ["must remember", "For each moment", "left out", "withheld"];

/// Each has a method of its own. The capitals A to C stand for states.
const CLASSROOM: &str = "probability(X[0] == A); probability(X[3] == A); probability(X[20] == A); \
    probability(X[1] == A and X[2] == B and X[4] != C); probability(X[3] == A given X[1] == B); \
    probability(X[4] == A given X[0] == C and X[2] == B); probability(X[0] == A given X[2] == B); \
    probability(X[2] == A given X[1] == B and X[4] == C); probability(X[1] == X[3]); \
    probability(X[1] == A or X[2] == B); probability(all(X[t] != A for t in 1..5)); \
    probability(any(X[t] == A for t in 1..4) given X[0] == B); expect(f(X[2])); \
    variance(X[3] given X[1] == A); expect(X[1] * X[2]); variance(f(X[1]) given X[2] != A); \
    expect(count(X[t] == A for t in 1..4)); variance(count(X[t] == A for t in 0..4)); \
    variance(sum(f(X[t]) * X[t + 1] for t in 0..2)); \
    expect(sum(X[t] for t in 1..3) given X[4] == A); probability(T == 3); probability(T <= 2); \
    probability(T > 3); probability(R == 2); probability(2 <= T <= 4); probability(T != 1); \
    probability(T > 2 and X[1] == B); probability(T <= 3 and X[1] == B); \
    probability(X[1] == B given T == 3); probability(T > 4 given T > 2); expect(min(T, 4)); \
    variance(T given T <= 4); probability(T < infinity); probability(T == infinity); \
    probability(R < infinity); probability(T < U); probability(U <= T); probability(U < R); \
    probability(X[V] == B); probability(not (X[V] == B)); probability(X[V] == A given V < infinity); \
    expect(X[V]); variance(f(X[V]) given V < infinity); expect(T); variance(V); expect(R); \
    variance(R); expect(2 * T + 1); expect(V^3 - V); variance(V^2); expect((1/2)^T); \
    variance((-1/3)^R); expect((1/2)^(T + 1)); expect(T given T < infinity); \
    variance(V given X[V] == A); expect(T given T < U); expect(R given R < U); \
    expect(T given X[0] == B); expect(T given T > 2); variance(T given T > 1); \
    expect(sum(f(X[t]) for t in 0..T - 1)); variance(sum(f(X[t]) for t in 0..V - 1)); \
    variance(sum(f(X[t]) for t in 0..V)); variance(sum(X[t] for t in 1..V)); \
    expect(sum(X[t] for t in 1..R - 1)); expect(count(X[t] == B for t in 0..R - 1)); \
    variance(sum(X[t] * f(X[t + 1]) for t in 0..V - 1)); \
    variance(sum((2/3)^t * f(X[t]) for t in naturals)); \
    variance(sum((1/2)^t * X[t + 1] for t in 0..T - 1)); expect(count(X[t] == A for t in naturals)); \
    expect(sum(f(X[t]) for t in 0..V - 1) given X[V] == A); expect(T + X[2]); \
    variance(mu, f); asymptotic_variance(K, f); lumpable(K, f); lump(K, f); marginal(mu, f); \
    limit(K)(A, B); fit([A, B, C, A], [s for s in states] ++ [A])";

/// These may need the general method.
const UNUSUAL: &str = "expect(T * U); variance(T + U); probability(X[V] == X[1]); \
    expect(T given X[2] == B); probability(T < U given X[1] == C); expect(X[2] given T < U); \
    probability(2 < T < infinity); probability(T < U and U < infinity); expect(T * X[T]); \
    expect(sum(X[t] for t in 2..T)); probability(2 * T <= 5); expect(U given T < U); \
    probability(X[1] == A given X[V] == B); expect(R given X[1] == B); \
    variance(X[V] given X[1] == C); probability(R < U given X[1] == C); \
    expect(if T < U then T else 0); expect(T given T == infinity); expect((1/2)^T given T > 1); \
    expect(R given X[R] == A); expect(1 - T); expect(sum(X[t] for t in 1..) given X[1] == A)";

/// A random chain, and those of the questions that have an answer on it.
fn spec(seed: u64, questions: &str) -> String {
    let mut rng = Rng::with_seed(seed);
    let (size, density) = (rng.usize(2..6), rng.u8(2..5));
    let row = |from: usize| {
        let is_absorbing = seed.is_multiple_of(3) && from.is_multiple_of(size - 1);
        let mut weight = |_| if is_absorbing || rng.u8(..5) >= density { 0 } else { rng.u32(1..3) };
        let mut row: Vec<_> = (0..size).map(&mut weight).collect();
        row[from] += u32::from(row.iter().all(|&weight| weight == 0));
        row
    };
    let weights: Vec<_> = (0..size).map(row).collect();
    let costs: Vec<_> = (0..size).map(|_| rng.i32(-1..3)).collect();
    let masses: Vec<_> = (0..size).map(|state| rng.u32(u32::from(state == 1)..3)).collect();
    let [a, b, c, start] = [(); 4].map(|()| rng.usize(..size).to_string());
    let start = if seed % 4 == 1 { "mu" } else { &start };
    let setting = format!(
        "states 0..{}\nkernel K ~ {weights:?}\ndist mu ~ {masses:?}\nlet f = {costs:?}\n\
         chain X = K from {start}\nlet T = hit(X, {a})\nlet U = hit(X, {b})\n\
         let V = hit(X, {{{a}, {b}}})\nlet R = next_hit(X, {a})\n",
        size - 1
    );
    let questions = questions.replace('A', &a).replace('B', &b).replace('C', &c);
    let has_answer = |show: &String| {
        let source = format!("{setting}{show}");
        let report = crate::eval::check(source, &Default::default(), &Budget::default());
        report.status() == Status::Ok
    };
    let shows = questions.split("; ").map(|question| format!("show {question}\n"));
    setting.clone() + &shows.filter(has_answer).collect::<String>()
}

#[test]
fn classroom_questions_are_worked_in_full() {
    let (mut asked, mut unworked) = (0, Vec::new());
    for seed in 0..24 {
        let report = checked(&spec(seed, CLASSROOM));
        let mut explainer = Explainer::new(&report.log, Detail::Normal);
        for item in &report.items {
            let (ItemKind::Show(show), Some(working)) =
                (&item.kind, derivation(&mut explainer, item))
            else {
                continue;
            };
            let steps = format!("{:?}", working.steps);
            if working.steps.is_empty() || UNWORKED.iter().any(|words| steps.contains(words)) {
                unworked.push(format!("seed {seed}: {}", show.written));
            }
            asked += 1;
        }
        assert_eq!(explainer.flaws(), [], "{unworked:#?} in\n{}", report.source);
    }
    assert!(unworked.is_empty(), "{unworked:#?}");
    assert!(asked > 1300, "only {asked} questions had answers");
}

#[test]
fn no_question_has_a_false_step() {
    for seed in 100..124 {
        let report = checked(&spec(seed, if seed % 4 == 0 { CLASSROOM } else { UNUSUAL }));
        derivations(&report, Detail::Full);
    }
}

#[test]
fn a_large_chain_gets_only_the_method() {
    let source = "states k in 0..4999\nkernel K { k -> (k + 1) mod 5000: 1/2, k: 1/2 }\n\
        chain X = K from 0\nshow variance(hit(X, 4999))";
    let printed = text(source, Default::default());
    assert!(printed.contains("9998") && printed.contains("linear equations"), "{printed}");
    assert!(printed.lines().count() < 40, "{printed}");
}

#[test]
fn parameters_leave_no_gap() {
    let setting = "param p in [0, 1]\nparam z in (-1, 1)\nparam n in naturals\nstates 0..2\n\
        kernel K = [[1 - p, p, 0], [1/2, 0, 1/2], [0, 0, 1]]\nchain X = K from 0\n\
        let T = hit(X, 2)\nkernel L = [[1/2, 1/2, 0], [0, 1/3, 2/3], [0, 0, 1]]\n\
        chain Y = L from uniform\n";
    let questions = "probability(X[3] == 1); probability(X[1] == 0 given X[2] == 0 or X[2] == 2); \
        probability(T <= 3); probability(T < infinity); expect(T); expect(z^T); variance(X[2]); \
        expect(sum(z^t * X[t] for t in naturals)); probability(Y[n] == 1); variance(Y[n]); \
        probability(Y[0] == 0 given Y[n] == 2); probability(Y[n] == 1 and Y[1] == 0)";
    for question in questions.split("; ") {
        let printed = text(&format!("{setting}show {question}"), Default::default());
        assert!(UNWORKED.iter().all(|words| !printed.contains(words)), "{printed}");
    }
}

const TWO_STATES: &str = "states 0..1\nkernel K = [[1/2, 1/2], [1/4, 3/4]]\n";

/// Asserts that the working of a file has some phrases, wherever its lines break.
fn says(source: &str, phrases: &[&str]) {
    let printed = text(source, Default::default());
    let words = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(phrases.iter().all(|phrase| words.contains(phrase)), "{phrases:?} in\n{printed}");
    assert!(UNWORKED.iter().all(|gap| !words.contains(gap)), "{printed}");
}

#[test]
fn a_list_may_be_the_starting_law() {
    for start in ["chain X = K from [1/2, 1/2]", "let mu = [1/2, 1/2]\nchain X = K from mu"] {
        says(&format!("{TWO_STATES}{start}\nshow probability(X[1] == 0)"), &["3/8"]);
    }
}

#[test]
fn the_start_is_shown_where_it_matters() {
    let source = format!(
        "{TWO_STATES}chain X = K from 0\nshow probability(X[1] == 0 given X[2] == 1)\n\
         show probability(X[3] == 0 given X[1] == 1 and X[2] == 0)"
    );
    says(&source, &["ℙ₀(X₁ = 0 ∣ X₂ = 1)", "ℙ(X₃ = 0 ∣ X₁ = 1, X₂ = 0)"]);
}

#[test]
fn a_conditioned_chain_is_described_in_full() {
    says(
        "states 0..2\nkernel K = [[0, 1/2, 1/2], [1, 0, 0], [1, 0, 0]]\nchain X = K from 0\n\
         show expect(hit(X, 1) given hit(X, 1) < hit(X, 2))",
        &["The path is stopped at 1"],
    );
    says(
        "states 0..3\nkernel K = [[1, 0, 0, 0], [1/2, 0, 1/2, 0], [0, 1/2, 0, 1/2], [0, 0, 0, 1]]\n\
         chain X = K from 1\nlet T = hit(X, {0, 3})\nshow expect(T given X[T] == 3)\n\
         show expect(T given X[T] == 0)\nshow variance(T given X[T] == 3)",
        &["found above for this condition"],
    );
    says(
        "states 0..3\nkernel K = [[0, 1/3, 1/3, 1/3], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]\n\
         chain X = K from 0\nlet T = hit(X, {1, 2, 3})\nshow expect(X[T] given X[T] != 3)",
        &["Let g(i) be"],
    );
}

#[test]
fn the_first_term_of_a_sum_is_defined() {
    let question = "show expect(sum(X[t] + 5 for t in 1..hit(X, 1) - 1))";
    let source = format!("{TWO_STATES}chain X = K from 0\n{question}");
    says(&source, &["c(0, 0) = 5", "It is 0 on a move into 1"]);
}

#[test]
fn reasons_say_which_states_and_events_they_mean() {
    says(
        "states 0..2\nkernel K = [[1, 0, 0], [0, 1/2, 1/2], [0, 0, 1]]\nchain X = K from 1\n\
         show probability(hit(X, 2) < infinity)",
        &["from every state that it can visit"],
    );
    let question = "show probability(hit(X, 1) == 2 or X[1] == 1)";
    says(&format!("{TWO_STATES}chain X = K from 0\n{question}"), &["The opposite of"]);
}

//! Functions of random values, and questions within questions.

use crate::tests::questions::{assert_answer, check};

const RUIN: &str = "states k in 0..4
kernel K = [[1, 0, 0, 0, 0], [1/2, 0, 1/2, 0, 0], [0, 1/2, 0, 1/2, 0], [0, 0, 1/2, 0, 1/2], [0, 0, 0, 0, 1]]
chain X = K from 1
chain Y = K
let T = hit(X, {0, 4})
let U = hit(X, 4)
";

#[track_caller]
fn gives(function: &str, question: &str, expected: Result<&str, &str>) {
    assert_answer(&format!("{RUIN}{function}\n"), question, expected.map(String::from));
}

#[test]
fn a_random_argument_never_slips_into_a_question_about_the_chain() {
    let refused = Err("asks a question of its own");
    gives("let F(n) = probability(T <= n)", "expect(F(T))", refused);
    gives("let F(n) = probability(T <= n)\nlet G(n) = 1 - F(n)", "expect(G(T))", refused);
    gives("let at(t) = X[t]\nlet F(s) = probability(at(2) == s)", "expect(F(X[2] + 0))", refused);
    gives("let g(s) = probability(X[2] == 1 given X[1] == s)", "expect(g(X[1]))", refused);
    gives("let g(s) = probability(Y[1] == 1 given Y[0] == s)", "expect(g(X[1]))", Ok("1/4"));
    gives("let F(s) = probability(X[1] == s)", "expect(F(X[1]))", Ok("1/2"));
}

#[test]
fn a_function_may_ask_about_its_arguments() {
    let covariance =
        "let cov(A, B) = expect(A * B) - expect(A) * expect(B)\nlet spread(A) = cov(A, A)";
    gives(covariance, "cov(T, T) == variance(T)", Ok("true"));
    gives(covariance, "expect(spread(X[1]))", Ok("1"));
    gives("let centred(A) = A - expect(T)", "expect(centred(T))", Ok("0"));
}

#[test]
fn an_inner_sum_never_takes_the_clock_of_an_outer_one() {
    let nested = "expect(sum(expect(sum((1/2)^s * (1/2)^t for s in naturals)) for t in 0..T - 1))";
    gives("", nested, Err("cannot stand within another"));
    let mass = "let v(s) = expect(sum((1/2)^t for t in naturals) given Y[0] == s)";
    gives(mass, "expect(sum(v(X[t]) for t in 0..T - 1))", Ok("6"));
}

#[test]
fn no_function_has_a_value_at_an_infinite_time() {
    let side = "let side(k) = if k == 4 then (1, 1) else (2, 2)";
    gives(side, "probability(side(X[U]) == (2, 2))", Ok("0"));
    gives(side, "probability(side(X[T]) == (2, 2))", Ok("3/4"));
    gives("let at(k, s) = if k == s then 1 else 0", "expect(at(X[U], 4))", Err("may be infinite"));
    gives("let won(k) = k == 4", "probability(won(X[U]))", Ok("1/4"));
}

#[test]
fn infinities_are_not_multiplied_by_tallies() {
    for value in
        ["T * infinity", "T * (if X[1] == 0 then 1 else infinity)", "T * U", "U - next_hit(X, 4)"]
    {
        gives("", &format!("expect({value})"), Err("may be infinite"));
    }
}

#[test]
fn a_horizon_that_no_path_reaches_costs_nothing() {
    let total = "sum((1/2)^t * X[t] for t in 3..hit(X, {0, 2}))";
    gives("", &format!("expect({total} + X[1] given hit(X, {{0, 2}}) < 10^30)"), Ok("1"));
}

#[test]
fn the_new_words_stay_usable_as_names() {
    let names = "let chain = 1\nlet from = 2\nlet given = 3\nchain Z = K from from";
    gives(names, "expect(Z[chain] + given given given > Z[0])", Ok("5"));
}

#[test]
fn a_random_value_is_not_handed_out_as_data() {
    let checked = check(RUIN, &[]);
    assert!(checked.value("K").is_some() && checked.value("T").is_none());
}

//! A hidden answer appears nowhere.

use crate::common::check;
use crate::{DOCUMENTS, fixture};

fn formats() -> impl Iterator<Item = &'static str> {
    DOCUMENTS.into_iter().chain(["text", "json", "github"])
}

const SETTING: &str = "states a, b\nkernel K = [[6/7, 1/7], [1/2, 1/2]]\n";

#[test]
fn output_does_not_depend_on_the_solutions() {
    let spec = |solution: &str| {
        format!("{SETTING}exercise \"One?\"\n{solution}\nexercise \"Two?\"\n{solution}\n")
    };
    let solutions = [
        "## Yes.",
        "check reversible",
        "refute invariant(K, uniform)",
        "show K^2",
        "title \"Yes\"",
    ];
    for format in formats() {
        let hidden =
            |solution| check(&spec(solution), &["--format", format, "--answers", "hide"]).exits(0);
        let blank = hidden("");
        solutions.into_iter().for_each(|solution| assert_eq!(hidden(solution), blank, "{format}"));
    }
}

#[test]
fn the_setting_and_the_questions_stay() {
    for format in DOCUMENTS.into_iter().chain(["text"]) {
        check(&fixture("course"), &["--format", format]).exits(0).says("The secret").says("Back");
        check(&fixture("course"), &["--format", format, "--answers", "hide"])
            .exits(0)
            .says("Rain follows sun")
            .says("Find the invariant distribution.")
            .says("Is the chain reversible?")
            .never_says("The secret")
            .never_says("Back")
            .never_says("Solution");
    }
}

#[test]
fn a_fault_in_a_solution_fails_the_run_without_giving_it_away() {
    for (solution, code) in
        [("check stationary(K) == [4242, 1]", 1), ("show 4242 / 0", 2), ("show 4242 +", 2)]
    {
        for format in formats() {
            let spec = format!("{SETTING}exercise \"Why?\"\n{solution}\n");
            let output = check(&spec, &["--format", format, "--answers", "hide"]).exits(code);
            output.says("hidden solution").never_says("4242").never_says("7/9");
        }
    }
}

#[test]
fn a_faulty_question_still_hides_its_solution() {
    for question in ["exercise \"Why `=nothing`?\"", "exercise Why?"] {
        for format in formats() {
            let spec = format!("{SETTING}{question}\n## It is 4242.\nshow 4242\n");
            check(&spec, &["--format", format, "--answers", "hide"]).exits(2).never_says("4242");
        }
    }
}

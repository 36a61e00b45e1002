//! A hidden answer appears nowhere.

use crate::common::check;
use crate::render::{DOCUMENTS, fixture};

fn formats() -> impl Iterator<Item = &'static str> {
    DOCUMENTS.into_iter().chain(["text", "json", "github", "lean"])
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
fn a_spoilt_question_still_hides_its_solution() {
    let questions = [
        ("exercise \"Why `=nothing`?\"", 2),
        ("exercise \"Why `=nothing`?\"; show 4242", 2),
        ("exercise \"Why `=1 +`?\" # 4242", 2),
        ("exercise Why?", 2),
        ("exercise \"Why?", 2),
        ("exercise: \"Why?\"", 2),
        ("exercise\n\"Why?\"", 2),
        ("Exercise \"Why?\"", 2),
        ("excercise \"Why?\"", 2),
        ("Aufgabe 1", 2),
        ("\"Why?\"", 2),
        ("let a1 = 1 exercise \"Why?\"", 2),
        ("let a1 = (1 +\nExercise \"Why?\"", 2),
        ("kernel L {\n  a -> b\n  exercise \"Why?\"", 2),
        ("show nothing; show nothing / 0\n# exercise \"Why?\"", 2),
        ("## exercise \"Why?\"", 0),
    ];
    for (question, code) in questions {
        for format in formats() {
            let spec =
                format!("{SETTING}{question}\n## It is 4242.\nshow 4242\ncheck 4242 < 4243\n");
            check(&spec, &["--format", format, "--answers", "hide"]).exits(code).never_says("4242");
        }
    }
}

#[test]
fn a_file_that_is_not_read_to_its_end_quotes_no_solution() {
    let errors: String = (0..100).map(|place| format!("show unknown{place}\n")).collect();
    let spec = format!("show later\n{errors}exercise \"Why?\"\nlet later = 4242\nshow 4242 +\n");
    check(&spec, &["--answers", "hide"]).exits(2).never_says("4242");
}

#[test]
fn an_error_in_the_setting_is_told_unless_a_solution_caused_it() {
    let hidden = |setting: &str, solution: &str| {
        let spec = format!("{SETTING}{setting}\nexercise \"Why?\"\n{solution}\n");
        check(&spec, &["--answers", "hide"]).exits(2)
    };
    hidden("let x = 1 / 0", "").says("division-by-zero");
    hidden("let f(i) = [1, 2][i]", "show f(4242)").never_says("4242");
}

#[test]
fn quiet_output_keeps_the_questions() {
    for format in DOCUMENTS.into_iter().chain(["text"]) {
        for answers in ["show", "hide"] {
            check(&fixture("course"), &["--format", format, "-q", "--answers", answers])
                .says("Exercise 2")
                .says("Is the chain reversible?")
                .never_says("The secret");
        }
    }
}

#[test]
fn a_solution_never_passes_for_data() {
    // In each, a later line could make the lines before it look like part of a question.
    let slips = [
        ("part \"A\"\nSECRET\nprat \"B\"\nsolution", 2),
        ("part \"A\"\nSECRET\npart B\nsolution", 2),
        ("part \"A\"\nSECRET\npart \"B\" marks two\nsolution", 2),
        ("part \"A\"\nSECRET\n# part \"B\"\nsolution", 0),
        ("part \"A\"\nSECRET\n## part \"B\"\nsolution", 0),
        ("part \"A\"\nsoluton\nSECRET\npart \"B\"", 2),
        ("part \"A\"\nsolution:\nSECRET\nsolution", 2),
        ("part \"A\"\nsolution\nSECRET\nsolution", 2),
        ("part \"A\"\nlet x = 1 +\nsolution\nSECRET", 2),
        ("part \"A\"\nkernel L {\nsolution\nSECRET\npart \"B\"", 2),
        ("Part \"A\"\nSECRET\npart \"B\"", 2),
        ("(a) \"A\"\nSECRET\npart \"B\"", 2),
        ("# part \"A\"\nSECRET\npart \"B\"", 0),
        ("#Part \"A\"\nSECRET\npart \"B\"", 0),
        ("solution\nSECRET\npart \"B\"", 2),
        ("SECRET\nexercse \"Next.\"\npart \"A\"", 2),
        ("SECRET\n# exercise \"Next.\"\npart \"A\"", 0),
        ("hid let x = 4242\npart \"A\"", 2),
        ("hide\nlet x = 4242\npart \"A\"", 2),
        ("hide show 4242\npart \"A\"", 2),
        ("hide let x = 4242 / 0\npart \"A\"", 2),
    ];
    for (slip, code) in slips {
        let body = slip.replace("SECRET", "## It is 4242.\nshow 4242\ncheck 4242 < 4243");
        let spec = format!("{SETTING}exercise \"Stem.\"\n{body}\n");
        for format in formats() {
            check(&spec, &["--format", format, "--answers", "hide"]).exits(code).never_says("4242");
        }
    }
}

#[test]
fn data_that_are_withheld_are_told_of() {
    let spec = format!("{SETTING}exercise \"Stem.\"\nlet n = 3\n# part \"A\"\npart \"B\"\nshow n");
    check(&spec, &["--answers", "hide"]).exits(0).says("commented out");
    let spec = format!("{SETTING}# exercise \"Old.\"\nlet n = 3\nexercise \"New.\"\nshow n");
    check(&spec, &["--answers", "hide"]).exits(0).says("commented out");
}

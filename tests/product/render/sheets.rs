//! Parts, marks, data and figures, and the three documents that are made of one sheet.

use crate::common::{Output, Sandbox, check, project};
use crate::render::compiled::{pdflatex, typst};
use crate::render::{DOCUMENTS, rendered};
use serde_json::json;

const SETTING: &str = "states a, b\nkernel K = [[6/7, 1/7], [1/2, 1/2]]\n";

const PARTS: &str = r#"exercise "Stem."
let given = 1111
part "First?" marks 2
## Working.
let found = 2222
show found + 1
part "Second?" marks 3
let more = 3333
solution
show more + 1
exercise "Alone?" marks 4
## Opening words.
hide let secret = 4444
## Last words.
"#;

fn sheet(body: &str, options: &[&str]) -> Output {
    check(&format!("{SETTING}{body}"), options)
}

fn readable() -> impl Iterator<Item = &'static str> {
    DOCUMENTS.into_iter().chain(["text"])
}

#[test]
fn a_question_keeps_its_data_and_its_marks() {
    for format in readable() {
        for quiet in [&[][..], &["-q"]] {
            let mut output =
                sheet(PARTS, &[&["--format", format, "--answers", "hide"], quiet].concat());
            for words in ["1111", "3333", "(a)", "(b)", "Second?", "[2]", "[5 marks]", "[4 marks]"]
            {
                output = output.exits(0).says(words);
            }
            output
                .never_says("2222")
                .never_says("3334")
                .never_says("Working")
                .never_says("Solution");
        }
    }
}

#[test]
fn a_key_has_numbers_and_final_answers_alone() {
    for format in readable() {
        let mut output = sheet(PARTS, &["--format", format, "--answers", "key"]).exits(0);
        for words in ["Exercise 1", "(b)", "2223", "3334", "Exercise 2", "Last words"] {
            output = output.says(words);
        }
        for words in ["Stem", "First?", "1111", "Working", "Opening", "marks]", "4444", "Solution"]
        {
            output = output.never_says(words);
        }
    }
}

#[test]
fn a_key_gives_what_its_claims_are_about() {
    let body = "exercise \"Guess it.\"\ndist mu = [7/9, 2/9]\ncheck invariant(K, mu)\n";
    sheet(body, &["--answers", "key"]).exits(0).says("(7/9, 2/9)").never_says("sum to 1");
}

#[test]
fn short_data_run_on_in_the_prose() {
    let spec = "## An urn.\nlet n = 3\nlet m = 4\nstates a, b\nexercise \"Why?\"\nshow n";
    assert!(
        rendered(spec, "markdown").starts_with("An urn. Here $n = 3$ and $m = 4$. The states are")
    );
}

#[test]
fn json_names_the_question_of_each_result() {
    let file = &sheet(PARTS, &["--format", "json"]).exits(0).json()["files"][0];
    let result = &file["results"][1];
    assert_eq!(
        json!([result["exercise"], result["part"], result["value"]]),
        json!([1, "b", "3334"])
    );
    assert_eq!(file["questions"][0], json!({ "line": 3, "exercise": 1, "part": null, "marks": 5 }));
}

#[test]
fn the_head_of_a_document_is_text_and_its_marks_are_summed() {
    for format in DOCUMENTS {
        let options = [
            "--format",
            format,
            "--standalone",
            "--title",
            "Sheet <i>",
            "--subtitle",
            "Due Friday",
        ];
        let output = sheet(PARTS, &options).exits(0).says("Sheet").says("Due Friday");
        let output = output.says("Total: 9 marks");
        assert!(format == "typst" || !output.stdout.contains("<i>"), "{format}");
    }
    sheet(PARTS, &["--standalone", "--title", "Sheet"]).exits(2).says("no place for a title");
    sheet(PARTS, &["--format", "latex", "--title", "Sheet"]).exits(2).says("--standalone");
}

#[test]
fn parts_are_lettered_beyond_z() {
    let body = format!("exercise \"Many.\"\n{}", "part \"Why?\"\n".repeat(28));
    sheet(&body, &["--answers", "hide"]).exits(0).says("1(z)").says("1(ab)").never_says("1(ac)");
}

#[test]
fn a_sheet_shows_its_data_without_proof_or_figure() {
    let figures = |output: Output| output.stdout.matches("flowchart").count();
    let body = "exercise \"Why?\"\nshow 1\n";
    let markdown =
        |body: &str, more: &[&str]| sheet(body, &[&["--format", "markdown"], more].concat());
    assert_eq!(figures(markdown(body, &[]).says("\\frac{6}{7}").never_says("sums to 1")), 0);
    assert_eq!(figures(markdown(body, &["--full"]).says("sums to 1")), 1);
    assert_eq!(figures(markdown("show 1", &[]).says("sums to 1")), 1);
    assert_eq!(figures(markdown("figure K\nshow 1", &[])), 1);
}

#[test]
fn a_figure_draws_moves_or_flows() {
    let body = "exercise \"Draw them.\"\nfigure K^2\nfigure flow(K, stationary(K))\n";
    sheet(body, &[]).exits(0).says("a → a: 79/98, b: 19/98").says("a → a: 2/3, b: 1/9");
    sheet(body, &["--answers", "key"]).says("79/98").never_says("balance");
    sheet(body, &["--answers", "hide"]).never_says("79/98");
    let large = "states k in 0..99\nkernel K { k -> k }\nfigure K\nshow 1";
    check(large, &[]).exits(0).says("this figure is left out");
}

#[test]
fn a_hidden_declaration_is_checked_and_certified_but_not_printed() {
    let spec = |p: &str| {
        format!("states a, b\nhide let p = {p}\nhide kernel K = [[p, 5/9], [1, 0]]\nshow 1\n")
    };
    for format in readable() {
        assert!(!rendered(&spec("4/9"), format).contains('K') || format == "html", "{format}");
    }
    check(&spec("1/2"), &[]).exits(2).says("row-sum");
    check(&spec("1/2"), &["--answers", "hide"]).exits(2).never_says("5/9");
    check(&spec("4/9"), &["--format", "lean", "--answers", "hide"])
        .never_says("5 / 9")
        .never_says("5/9");
    let folder = Sandbox::new().file("a.chain", spec("4/9"));
    folder.run(&["a.chain", "--certificates", "."]).exits(0);
    folder.run(&["verify", "a.cert.json", "--spec", "a.chain"]).exits(0).says("K");
    assert!(folder.read("a.cert.json").contains("5/9"));
}

#[test]
fn each_slip_has_its_cause_and_repair() {
    let slips = [
        ("part \"A\"", "no exercise above it", "write `exercise` in place of `part`"),
        ("solution", "no question above it", "or remove it"),
        ("exercise \"A\"\nsolution\nsolution", "a second `solution`", "remove one"),
        ("exercise \"A\"\nsolution\npart \"B\"", "no solution of its own", "a `part` of its own"),
        (
            "exercise \"A\" marks 4\npart \"B\" marks 3",
            "4 marks, but its parts have 3",
            "their sum",
        ),
        ("figure 3", "this is a number", "write `figure K`"),
        ("figure stationary(K)", "this is a vector", "`show`"),
        ("figure 2 * K", "rows are not distributions", "write `figure K`"),
        ("chain X = K from a\nfigure X", "this is a chain", "write `figure K`"),
        ("param p in [0, 1]\nfigure if p < 1/2 then K else K^2", "no one figure", "--set"),
    ];
    for (body, cause, repair) in slips {
        sheet(body, &[]).exits(2).says(cause).says(repair).says("1 error");
    }
    sheet("exercse \"A\"\npart \"B\"", &[]).exits(2).says("1 error");
}

#[test]
fn the_words_of_a_sheet_are_still_names() {
    let spec = "states part, figure,\n  solution\nlet hide = 1/2; let marks = 1 -\n  hide\n\
        kernel K {\npart -> figure: hide, solution: marks\nfigure -> solution\nsolution -> part\n}\n\
        check K(part, solution) == marks\n";
    check(spec, &[]).exits(0).says("1 proved");
    assert_eq!(
        chaincheck::format("let marks = 1\nshow marks - marks\n").unwrap(),
        "let marks = 1\nshow marks - marks\n"
    );
}

/// The text of each page of the six problems, as a PDF.
fn pages(format: &str, inputs: &str, answers: &str) -> Vec<String> {
    let folder = Sandbox::new();
    let head = ["--standalone", "--title", "Markov chains", "--subtitle", "Sheet 3"];
    let output =
        folder.run(&[&[inputs, "--format", format, "--answers", answers], &head[..]].concat());
    let (name, compile): (_, fn(&Sandbox, &str)) =
        if format == "latex" { ("sheet.tex", pdflatex) } else { ("sheet.typ", typst) };
    folder.write(name, output.exits(0).stdout);
    compile(&folder, name);
    let text = Output::of(folder.command("pdftotext").args(["-layout", "sheet.pdf", "-"])).exits(0);
    text.stdout.split_terminator('\u{c}').map(String::from).collect()
}

#[test]
#[ignore = "needs pdflatex, typst and pdftotext"]
fn six_problems_fit_their_pages_and_the_questions_hold_no_answer() {
    let problems = project("tests/product/render/sheet");
    // Digits of answers to problems 1, 2, 2, 2, 3, 3 and 4.
    let answers = ["0.018", "211", "1110", "589", "2000", "476", "529"];
    for format in ["latex", "typst"] {
        for (mode, most) in [("hide", 2), ("show", 8), ("key", 2)] {
            let pages = pages(format, problems.to_str().unwrap(), mode);
            assert!(pages.len() <= most, "{format}, {mode}: {} pages", pages.len());
            let text = pages.concat();
            for answer in answers {
                assert_eq!(text.contains(answer), mode != "hide", "{format}, {mode}: {answer}");
            }
            assert_eq!(text.contains("Total: 45 marks"), mode != "key");
            // Two are data, and two are answers, of which one is final.
            let figures = [("hide", 2), ("show", 4), ("key", 1)];
            assert!(figures.contains(&(mode, text.matches("The transition diagram of").count())));
        }
    }
}

#[test]
#[ignore = "needs pdflatex, typst and pdftotext"]
fn no_page_ends_with_the_word_solution() {
    // Questions of many lengths bring each kind of opening to the foot of some page.
    let openings = ["figure K", "show K^2", "## - a list", "## $$x + y$$", "check reversible"];
    let exercise = |place: usize| {
        let (filler, opening) = ("## Words.\n##\n".repeat(place * 3 % 7), openings[place % 5]);
        format!("exercise \"Why?\"\n{filler}solution\n{opening}\n")
    };
    let folder = Sandbox::new()
        .file("long.chain", SETTING.to_owned() + &(0..140).map(exercise).collect::<String>());
    for format in ["latex", "typst"] {
        let pages = pages(format, folder.path("long.chain").to_str().unwrap(), "show");
        assert!(pages.len() > 20, "{format}");
        for page in pages {
            // The very last line is the page's number.
            let last = page.lines().filter(|line| !line.trim().is_empty()).nth_back(1).unwrap();
            assert_ne!(last.trim(), "Solution.", "{format}:\n{page}");
        }
    }
}

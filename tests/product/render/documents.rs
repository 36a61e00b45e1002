//! Whole documents and handouts.

use crate::common::{Sandbox, check, project};
use crate::render::{DOCUMENTS, fixture, rendered};

const SMALL: &str = "title \"A *small* chain\"
## It breaks with probability $1/4$.
states up, down
kernel K = [[3/4, 1/4], [1/2, 1/2]]
exercise \"Is the uniform law balanced?\"
refute detailed_balance(K, uniform)
";

#[test]
fn a_small_chain_in_each_format() {
    for format in DOCUMENTS.into_iter().chain(["text", "json"]) {
        insta::assert_snapshot!(format, rendered(SMALL, format));
    }
}

#[test]
fn a_handout_numbers_its_files_and_exercises_and_opens_once() {
    let folder =
        Sandbox::new().file("a.chain", SMALL).file("no_title.chain", "states a\nexercise \"Why?\"");
    for (format, opening) in
        DOCUMENTS.into_iter().zip(["## 1.", "\\documentclass", "#set page", "<!DOCTYPE"])
    {
        let output = folder.run(&["a.chain", "no_title.chain", "--format", format, "--standalone"]);
        let output = output.exits(0).says("No title").says("Exercise 1.1.").says("Exercise 2.1.");
        assert_eq!(output.stdout.matches(opening).count(), 1, "{format}");
    }
}

#[test]
fn a_fragment_has_no_preamble() {
    assert!(!rendered(SMALL, "latex").contains("\\begin{document}"));
    assert!(!rendered(SMALL, "typst").contains("#set page"));
    assert!(!rendered(SMALL, "html").contains("<body"));
}

#[test]
fn a_document_is_the_same_from_any_folder() {
    let folder = Sandbox::new().file("a.chain", SMALL).file("deep/down/a.chain", SMALL);
    for format in DOCUMENTS {
        let run = |path| folder.run(&[path, "--format", format, "--standalone"]).exits(0).stdout;
        assert_eq!(run("a.chain"), run("deep/down/a.chain"));
    }
}

#[test]
fn a_failed_claim_is_marked_in_the_document_and_told_on_standard_error() {
    for format in DOCUMENTS {
        let output = check(&fixture("failing"), &["--format", format]).exits(1);
        assert_eq!(output.stdout.matches("Not as claimed.").count(), 3, "{format}");
        assert!(output.stderr.contains("spec.chain:8:"), "{}", output.stderr);
    }
}

#[test]
fn html_folds_only_long_proofs_and_needs_nothing_from_outside() {
    let long =
        "states k in 0..9\nkernel K ~ { k -> j: k + j + 1 for j in states }\ncheck reversible";
    let page = rendered(long, "html");
    assert!(
        page.contains("<details>")
            && !rendered("states a\nshow 1 + 1", "html").contains("<details>")
    );
    for outside in ["<script", "<link", "src=", "href=", "url(", "@import"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn text_breaks_every_line_that_has_a_space_to_break_at() {
    for line in rendered(&fixture("wide"), "text").lines() {
        let is_one_number = line.split(' ').any(|word| word.len() > 50);
        assert!(line.chars().count() <= 100 || is_one_number, "{line}");
    }
}

#[test]
fn a_long_number_keeps_every_digit_when_it_is_broken() {
    let number = num_bigint::BigInt::from(7).pow(200).to_string();
    let page = check("states a\nshow 7^200", &["--format", "markdown", "--full"]).exits(0).stdout;
    assert!(page.replace(|c: char| !c.is_ascii_digit(), "").contains(&number), "{page}");
}

#[test]
fn no_embedded_file_brings_the_line_ends_of_the_checkout() {
    let mut pending = vec![project("src/render"), project("src/lean")];
    let mut embedded = 0;
    while let Some(path) = pending.pop() {
        if let Ok(entries) = path.read_dir() {
            pending.extend(entries.map(|entry| entry.unwrap().path()));
            continue;
        }
        let code = std::fs::read_to_string(&path).unwrap();
        if code.contains("include_str!") {
            assert!(code.contains(r#".replace('\r', "")"#), "{}", path.display());
            embedded += 1;
        }
    }
    assert!(embedded > 0);
}

#[test]
fn flows_that_balance_only_within_a_tolerance_are_not_drawn_as_balanced() {
    let spec = |claim| format!("states a, b\nkernel K = [[3/4, 1/4], [1/2, 1/2]]\ncheck {claim}");
    let has_flows = |claim| rendered(&spec(claim), "markdown").contains("The flow along each move");
    assert!(has_flows("detailed_balance(K, [2/3, 1/3])"));
    assert!(!has_flows("detailed_balance(K, uniform, 1/2)"));
}

#[test]
fn a_prime_is_raised_and_a_multiple_of_letters_has_no_dot() {
    let source = "param lambda in (0, 1)\nparam mu in (0, 1)\nstates 0..1
rates Q { 0 -> 1: 2 * lambda * mu; 1 -> 0: 1 }\nshow exp(3 * Q)(0, 1)";
    let latex = rendered(source, "latex");
    for wanted in [r"P_{t}^{\prime} = P_{t}Q", r"(1 + 2\lambda\mu)"] {
        assert!(latex.contains(wanted), "{wanted}");
    }
}

//! Lean itself judges the exports.

use crate::common::{Output, Sandbox, project};
use crate::lean::{body, export};
use itertools::Itertools;

fn lean(text: &str) -> Output {
    Output::of(Sandbox::new().file("Export.lean", text).command("lean").arg("Export.lean"))
}

/// The full name of each theorem about a spec.
fn theorems(export: &str) -> Vec<String> {
    let mut namespace = "";
    let name = |line| {
        namespace = str::strip_prefix(line, "namespace ").unwrap_or(namespace);
        let name = line.strip_prefix("theorem ")?.split(' ').next()?;
        Some(format!("{namespace}.{name}"))
    };
    body(export).lines().filter_map(name).collect()
}

/// Lean accepts every spec in a folder, and the theorems rest on its three usual axioms alone.
fn accepts(folder: &str) -> Output {
    let folder = project(folder).display().to_string();
    let export = Sandbox::new().run(&[&folder, "--format", "lean"]).exits(0);
    let theorems = theorems(&export.stdout);
    let questions = theorems.iter().map(|name| format!("#print axioms {name}\n")).join("");
    let answers = lean(&format!("{}{questions}", export.stdout)).exits(0).never_says("warning");
    assert_eq!(answers.stdout.matches("axioms").count(), theorems.len());
    for list in answers.stdout.split('[').skip(1) {
        for axiom in list[..list.find(']').unwrap()].split(',').map(str::trim) {
            assert!(["propext", "Classical.choice", "Quot.sound"].contains(&axiom), "{axiom}");
        }
    }
    export
}

#[test]
#[ignore = "needs lean"]
fn the_worked_examples() {
    let export = accepts("specs");
    assert!(theorems(&export.stdout).len() > 100);
    export.never_says("no proof of a sign").never_says("too large");
}

#[test]
#[ignore = "needs lean"]
fn choices_hard_signs_awkward_names_and_a_hundred_states() {
    accepts("tests/product/lean/specs").never_says("not exported");
}

#[test]
#[ignore = "needs lean"]
fn an_export_with_an_altered_number_fails() {
    const NUMBERS: &str = "states 0..1\nkernel K = [[3/4, 1/4], [1/2, 1/2]]\n\
        target pi = [2/3, 1/3]\ncheck invariant\ncheck detailed_balance\n\
        dist mu = [1/5, 4/5]\nrefute invariant(K, mu)\nrefute detailed_balance(K, mu)";
    const LETTERS: &str = "param a in (0, 1]\nstates 0..1\nkernel K = [[1 - a, a], [1, 0]]\n\
        target pi = [1, a] / (1 + a)\ncheck invariant";
    let alterations = [
        (NUMBERS, &[("(0, 3/4)", "(0, 3/5)")][..], "K_stochastic"),
        (NUMBERS, &[("(0, 3/4), (1, 1/4)", "(0, 5/4), (1, -1/4)")], "K_stochastic"),
        (NUMBERS, &[("(1, 1/4)", "(2, 1/4)")], "K_stochastic"),
        (NUMBERS, &[("(2/3)", "(2/5)")], "pi_distribution"),
        (NUMBERS, &[("(2/3)", "(3/4)"), ("(1/3)", "(1/4)")], "K_pi_invariant"),
        (NUMBERS, &[("(2/3)", "(3/4)"), ("(1/3)", "(1/4)")], "K_pi_detailed_balance"),
        (NUMBERS, &[("(1/5)", "(2/3)"), ("(4/5)", "(1/3)")], "K_mu_not_invariant"),
        (NUMBERS, &[("(1/5)", "(2/3)"), ("(4/5)", "(1/3)")], "K_mu_not_detailed_balance"),
        (LETTERS, &[("a ≤ 1", "a ≤ 2")], "K_stochastic"),
        (LETTERS, &[("(1 / (1 + a)) ::", "(2 / (1 + a)) ::")], "K_pi_invariant"),
    ];
    // One file holds them all, as Lean takes seconds over the lemmas that they share.
    let letters = export(LETTERS).stdout;
    let mut text = letters[..letters.find("namespace Spec").unwrap()].to_string();
    for (place, (source, changes, theorem)) in alterations.iter().enumerate() {
        let export = export(source).stdout;
        let altered = changes.iter().fold(body(&export).to_string(), |text, (old, new)| {
            assert!(text.contains(old), "{old} in {text}");
            text.replacen(old, new, 1)
        });
        text += &altered.replace("Spec", &format!("Altered{place}"));
        text += &format!("#print axioms Altered{place}.{theorem}\nnoncomputable section\n");
    }
    let answers = lean(&text).exits(1).stdout;
    for (place, (_, _, theorem)) in alterations.iter().enumerate() {
        let (_, after) = answers.split_once(&format!("'Altered{place}.{theorem}' ")).unwrap();
        assert!(after[..after.find(']').unwrap()].contains("sorryAx"), "{place}: {answers}");
    }
}

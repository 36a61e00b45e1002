//! Markup in prose, and the formulas that are refused.

use crate::common::check;
use crate::render::{DOCUMENTS, every_sign, fixture, rendered};

fn prose(text: &str, format: &str) -> String {
    rendered(&format!("let p = 1/7\n## {text}\nstates a\n"), format)
}

#[test]
fn emphasis_code_and_values_are_markup() {
    let text = "*a* **b** `c` and `=2 * p`";
    assert!(prose(text, "latex").contains(r"\emph{a} \textbf{b} \texttt{c} and \(\frac{2}{7}\)"));
    assert!(prose(text, "typst").contains("#emph[a]; #strong[b]; #raw(\"c\"); and $frac(2, 7)$"));
    assert!(
        prose(text, "html").contains("<em>a</em> <strong>b</strong> <code>c</code> and <math>")
    );
    assert!(prose(text, "text").contains("a b `c` and 2/7"));
}

#[test]
fn a_formula_is_converted_with_the_values_in_it() {
    let text = r"$\pi_0^2 \le \frac{`=p`}{x}$";
    assert!(prose(text, "markdown").contains(r"$\pi_{0}^{2} \leq \frac{\frac{1}{7}}{x}$"));
    assert!(prose(text, "typst").contains("$attach(π, b: 0, t: 2)≤frac(frac(1, 7), x)$"));
    assert!(prose(text, "text").contains("π₀² ≤ (1/7)/x"));
}

#[test]
fn prices_and_percentages_are_not_lost() {
    assert!(prose("From $5 to $10, or $50% + x$.", "text").contains("From $5 to $10, or 50% + x."));
}

#[test]
fn commands_that_are_not_mathematics_are_refused() {
    let commands = [
        r"\input{x}",
        r"\write18{ls}",
        r"\sideset{_a}{_b}\sum",
        r"\text a + b",
        r"\def\a{b}",
        r"\href{a}{b}",
        r"\text{\input{x}}",
        r"\newcommand{\a}{b}",
    ];
    for command in commands {
        let output = check(&format!("## See ${command}$.\nstates a\n"), &["--format", "latex"]);
        assert!(!output.stdout.contains(command), "{}", output.stdout);
        output.exits(2).says("prose-math").says("spec.chain:1:");
    }
}

#[test]
fn random_formulas_are_set_or_refused() {
    let parts = r"{ } ^ _ \frac \sqrt [ ] \left( \right) & \\ \begin{cases} \end{cases} \text é 1, % \ ' \not \hat x \operatorname \big \char \kern \color \substack ~ #";
    let (parts, mut random): (Vec<_>, _) =
        (parts.split(' ').collect(), fastrand::Rng::with_seed(5));
    let mut formula = || {
        (0..random.usize(1..7))
            .map(|_| random.choice(&parts).copied().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let source: String = (0..3000).map(|_| format!("## $a {} b$\n\n", formula())).collect();
    let output = check(&format!("{source}states a\n"), &["--format", "html"]).exits(2);
    assert!(output.stdout.matches("<math").count() > 100);
}

#[test]
fn formulas_that_would_panic_the_parser_are_set_or_refused() {
    for count in ["{é}", "{99999999999999999999999}", "é"] {
        for name in ["alignat", "alignat*", "alignedat"] {
            let source = format!("## $\\begin{{{name}}}{count} x \\end{{{name}}}$\nstates a\n");
            check(&source, &[]).exits(2).says("prose-math").never_says("panicked");
        }
    }
    assert!(prose(r"$\begin{alignedat}{2} x &= 1 \end{alignedat}$", "text").contains("= 1"));
    assert!(prose("$a \\kern1em\u{2003}b$", "text").contains("a b"));
}

#[test]
fn a_formula_keeps_its_meaning_on_one_line() {
    for (formula, expected) in [
        (r"\frac{1}{2}(I + K)", "(1/2)(I + K)"),
        (r"2\frac{1}{2}", "2(1/2)"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"\frac{1}{2} + x", "1/2 + x"),
        (r"\begin{matrix} a \\% b \end{matrix}", "a; %b"),
    ] {
        let output = prose(&format!("${formula}$"), "text");
        assert!(output.contains(expected), "{output}");
    }
}

#[test]
fn the_formulas_of_a_lecturer_in_each_format() {
    for format in DOCUMENTS.into_iter().chain(["text"]) {
        let page = rendered(&fixture("formulas"), format);
        let prose = &page[page.find("Primes").unwrap()..page.find("The states are").unwrap()];
        insta::assert_snapshot!(format, prose);
    }
}

#[test]
fn every_sign_of_latex_is_written_back_as_a_command() {
    let page = rendered(&every_sign(), "latex");
    let prose = &page[page.find("alpha").unwrap()..];
    let lost: Vec<_> = prose.split(", ").filter(|sign| sign.contains("\\chainchar")).collect();
    assert_eq!(lost, [""; 0]);
}

//! The programs that read each format accept every spec, and nothing runs off the page.

use crate::common::{Output, Sandbox, project};
use crate::render::{every_sign, fixture};

/// Writes one document of all the specs and fixtures.
pub fn handout(folder: &Sandbox, name: &str, options: &[&str]) {
    let inputs =
        [project("specs"), project("tests/product/render/fixtures"), folder.path("signs.chain")];
    folder.write("signs.chain", every_sign());
    let inputs = inputs.each_ref().map(|path| path.to_str().unwrap());
    // One fixture has claims that fail.
    folder.write(name, folder.run(&[&inputs, options].concat()).exits(1).stdout);
}

pub fn typst(folder: &Sandbox, name: &str) {
    let arguments = ["compile", "--ignore-system-fonts", name];
    Output::of(folder.command("typst").args(arguments)).exits(0).never_says("warning");
}

pub fn pdflatex(folder: &Sandbox, name: &str) {
    let arguments = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", name];
    Output::of(folder.command("pdflatex").args(arguments)).exits(0).never_says("Overfull");
    let log = std::fs::read(folder.path(name).with_extension("log")).unwrap();
    assert!(!String::from_utf8_lossy(&log).contains("Missing character"));
}

/// Every word of an A4 document lies within its right margin of 27 mm, but for marks, and the names came through.
fn assert_within_margins(folder: &Sandbox, name: &str) {
    let words = Output::of(folder.command("pdftotext").args(["-bbox", name, "-"])).exits(0).stdout;
    let is_marks = |word: &str| word.contains(">[") || word.contains("]<");
    for word in words.lines().filter(|line| line.contains("<word ") && !is_marks(line)) {
        let right = word.split("xMax=\"").nth(1).and_then(|rest| rest.split('"').next()).unwrap();
        assert!(right.parse::<f64>().unwrap() < 595.3 - 76.5 + 4.0, "{word}");
    }
    for name in ["a_b", "50%", "#1", "&lt;script&gt;", "\\input{x}", "=1+1", "Défaut"] {
        assert!(words.contains(&format!(">{name},<")), "{name}");
    }
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn latex_compiles_as_a_document() {
    let folder = Sandbox::new();
    handout(&folder, "all.tex", &["--format", "latex", "--standalone"]);
    pdflatex(&folder, "all.tex");
    assert_within_margins(&folder, "all.pdf");
}

#[test]
#[ignore = "needs pdflatex"]
fn latex_compiles_as_fragments_of_a_plain_article() {
    let folder = Sandbox::new();
    handout(&folder, "all.tex", &["--format", "latex"]);
    let spec = project("specs/two_state.chain");
    folder.write(
        "one.tex",
        folder.run(&[spec.to_str().unwrap(), "--format", "latex"]).exits(0).stdout,
    );
    let article = r"\documentclass{article}\usepackage{amsmath,amssymb,graphicx,tikz}
        \begin{document}\input{one}\input{all}\end{document}";
    folder.write("article.tex", article);
    pdflatex(&folder, "article.tex");
}

#[test]
#[ignore = "needs typst and pdftotext"]
fn typst_compiles_without_warnings() {
    let folder = Sandbox::new();
    handout(&folder, "all.typ", &["--format", "typst", "--standalone"]);
    typst(&folder, "all.typ");
    assert_within_margins(&folder, "all.pdf");
}

#[test]
#[ignore = "needs dot"]
fn graphviz_draws_names_and_notes_as_they_are() {
    let folder = Sandbox::new().file("a.chain", fixture("hostile"));
    folder.write("chain.dot", folder.run(&["draw", "a.chain", "--format", "dot"]).exits(0).stdout);
    let picture = Output::of(folder.command("dot").args(["-Tsvg", "chain.dot"])).exits(0);
    for name in ["a_b", "50%", "&lt;script&gt;", "\\input{x}", "$x$ &amp; `y`", "Défaut"] {
        assert!(picture.stdout.contains(&format!(">{name}</text>")), "{name}");
    }
    picture.says(">The pair a_b ⇄ 50% and the cycle").never_says("Warning");
}

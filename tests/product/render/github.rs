//! GitHub reads a page as Markdown first, and only then looks for formulas in its text.

use crate::common::{Output, Sandbox};
use crate::render::compiled::handout;
use crate::render::{fixture, rendered};
use pulldown_cmark::{Event, Options, Parser};

/// The formulas that a reader finds if it knows of them from the start, on one line each.
fn formulas(page: &str) -> Vec<String> {
    let formula = |event| match event {
        Event::InlineMath(math) => Some(format!("${math}$")),
        Event::DisplayMath(math) => Some(flat(&format!("$${math}$$"))),
        _ => None,
    };
    Parser::new_ext(page, Options::ENABLE_MATH | Options::ENABLE_TABLES)
        .filter_map(formula)
        .collect()
}

fn flat(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each formula stands unchanged in the HTML, in order, and touches no word.
fn assert_formulas_survive(page: &str, html: &str) {
    let text = flat(&html.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"));
    let mut rest = text.as_str();
    for formula in formulas(page) {
        let (before, after) = rest.split_once(&flat(&formula)).expect(&formula);
        assert!(before.ends_with([' ', '(', '>']), "{before}{formula}");
        assert!(!after.starts_with(char::is_alphanumeric), "{formula}");
        rest = after;
    }
}

#[test]
fn a_matrix_has_no_backslash_that_markdown_would_take() {
    let found = formulas(&rendered(&fixture("formulas"), "markdown"));
    assert!(found.iter().any(|formula| formula.contains("\\text{rainy}")));
    for formula in found {
        assert!(
            formula.split('\\').skip(1).all(|rest| rest.starts_with(char::is_alphabetic)),
            "{formula}"
        );
    }
}

const KATEX: &str = "const katex = require('/usr/share/nodejs/katex');
    for (const formula of require('./formulas.json')) {
        const options = { displayMode: formula.startsWith('$$'), strict: 'ignore' };
        try {
            katex.renderToString(formula.replaceAll('$', ''), options);
        } catch (error) {
            console.log(formula, error.message);
        }
    }";

#[test]
#[ignore = "needs cmark-gfm, node and Debian's katex"]
fn every_formula_survives_cmark_gfm_and_katex_sets_it() {
    let folder = Sandbox::new();
    handout(&folder, "all.md", &["--format", "markdown", "--standalone"]);
    let extensions = "-e table -e strikethrough -e autolink -e footnotes all.md".split(' ');
    let html = Output::of(folder.command("cmark-gfm").args(extensions)).exits(0).stdout;
    let page = folder.read("all.md");
    assert_formulas_survive(&page, &html);
    assert!(formulas(&page).len() > 1000);
    folder.write("formulas.json", serde_json::to_string(&formulas(&page)).unwrap());
    assert_eq!(Output::of(folder.command("node").args(["-e", KATEX])).exits(0).stdout, "");
}

//! Every output format, and the diagrams.

mod answers;
mod compiled;
mod documents;
mod github;
mod hostile;
mod html;
mod prose;
mod reports;
mod sheets;

const DOCUMENTS: [&str; 4] = ["markdown", "latex", "typst", "html"];

fn fixture(name: &str) -> String {
    std::fs::read_to_string(crate::common::project(&format!(
        "tests/product/render/fixtures/{name}.chain"
    )))
    .unwrap()
}

/// A spec whose prose has each sign that LaTeX defines with amsmath and amssymb.
fn every_sign() -> String {
    let sign = |name| format!("## {name} $a \\{name} b$,\n");
    include_str!("fixtures/signs.txt").split_whitespace().map(sign).collect::<String>() + "states a"
}

/// The standard output for a spec that passes.
#[track_caller]
fn rendered(source: &str, format: &str) -> String {
    crate::common::check(source, &["--format", format]).exits(0).stdout
}

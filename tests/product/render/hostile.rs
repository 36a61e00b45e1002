//! A user's text stays text.

use crate::common::check;
use crate::render::{DOCUMENTS, fixture, rendered};
use pulldown_cmark::{Event, Options, Parser, Tag};

const NAMES: [&str; 6] = ["a_b", "50%", "#1", "<script>", "\\input{x}", "=1+1"];

#[test]
fn names_are_kept_in_text_and_json() {
    let text = rendered(&fixture("hostile"), "text");
    let json = check(&fixture("hostile"), &["--format", "json"]).json();
    let class = json["files"][0]["results"][3]["value"][0].as_array().unwrap();
    for name in NAMES {
        assert!(text.contains(name) && class.contains(&name.into()), "{name}");
    }
}

#[test]
fn markdown_reads_back_as_the_same_characters() {
    let page = rendered(&fixture("hostile"), "markdown");
    let mut text = String::new();
    for event in Parser::new_ext(&page, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Text(words) => text += &words,
            Event::InlineMath(math) | Event::DisplayMath(math) => {
                assert!(!math.contains("script>") && !math.contains(['%', '#']), "{math}");
            }
            Event::Html(_)
            | Event::InlineHtml(_)
            | Event::Start(Tag::Link { .. } | Tag::List(_)) => {
                panic!("{event:?}")
            }
            _ => {}
        }
    }
    assert!(text.contains(&format!("The states are {}", NAMES.join(", "))));
    assert!(text.contains("<script>alert(1)</script>, \\input{x}, =1+1, [a](b), &amp; and ~x^y."));
}

#[test]
fn html_and_latex_hold_no_markup_of_the_user() {
    let (page, paper) =
        (rendered(&fixture("hostile"), "html"), rendered(&fixture("hostile"), "latex"));
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>"));
    assert!(paper.contains("\\textbackslash{}input\\{x\\}") && !paper.contains("\\input"));
}

#[test]
fn control_characters_never_reach_the_output() {
    let steering = "\u{1b}[2J\u{7}\u{202e}";
    let valid = format!(
        "title \"{steering}\"\n## {steering} `{steering}`\nstates \"{steering}\", b\nkernel K = identity\n"
    );
    for source in
        [format!("{valid}check irreducible # {steering}"), format!("{valid}show {steering}")]
    {
        for format in DOCUMENTS.into_iter().chain(["text", "github"]) {
            let text = check(&source, &["--format", format]).text();
            assert!(!text.contains(['\u{1b}', '\u{7}', '\u{202e}']), "{format}: {text:?}");
        }
    }
}

#[test]
fn an_empty_name_is_a_label_that_mermaid_reads() {
    let page = rendered("states \"\", b\nkernel K = identity\n", "markdown");
    assert!(page.contains("s0([\" \"])"), "{page}");
}

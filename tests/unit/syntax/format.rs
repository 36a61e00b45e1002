//! The formatter changes white space alone, and a second run changes nothing.

use crate::syntax::format;
use crate::tests::syntax::diagnostics::mutants;
use crate::tests::syntax::outline::outline;
use crate::tests::syntax::trees::EVERYTHING;

#[test]
fn every_construct() {
    insta::assert_snapshot!(format(EVERYTHING).unwrap());
}

#[test]
fn tidy_text_stays_as_it_is() {
    for text in [
        "",
        "# only a comment\n",
        "## A hard break  \n## in prose.\n",
        "\u{FEFF}states a, b\r\n\r\ncheck invariant\r\n",
        "kernel K {\n  日本 → a: 1\n  é    → a: 1\n}\n",
        "kernel K {\n  0  -> -1: 1\n  -1 -> 0: 1\n}\n",
        "show -x² ³ + + +1 * (k / N) - 3/4\n",
        "let N = 10    # states\nlet p = 1/20  # a chance\n",
    ] {
        assert_eq!(format(text).unwrap(), text);
    }
}

#[test]
fn from_and_given_are_spaced_only_as_joining_words() {
    let tidy = "chain X = K from -1\nchain Y = K from (0, 1)\nshow expect(given(1) - from given -X[1] < from[1])\n";
    let loose =
        "chain  X=K from-1\nchain Y=K from(0,1)\nshow expect( given(1)-from  given-X[1]<from[1] )";
    assert_eq!(format(loose).unwrap(), tidy);
    assert!(assert_faithful(loose));
}

#[test]
fn text_with_a_syntax_error_is_not_formatted() {
    assert_eq!(format("let  p=2q").unwrap_err()[0].code.name, "missing-times");
}

fn assert_faithful(source: &str) -> bool {
    let Ok(formatted) = format(source) else { return false };
    let ink = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(ink(&formatted), ink(source), "{source:?}");
    assert_eq!(outline(&formatted), outline(source), "{source:?}");
    assert_eq!(format(&formatted).unwrap(), formatted, "{source:?}");
    true
}

#[test]
fn edited_specs_keep_their_meaning() {
    assert!(mutants(600).filter(|source| assert_faithful(source)).count() > 30);
}

fn expression(rng: &mut fastrand::Rng, depth: u32) -> String {
    const ATOMS: [&str; 9] = ["1", "20", "1.", ".5", "5%", "½", "k", "show", "\"a #\""];
    const FORMS: [&str; 22] = [
        "@_+_@",
        "@_-_@",
        "@_++_@",
        "@_*_@",
        "@_/_@",
        "@_^_@",
        "@_<_@",
        "@_.._@",
        "@ and @",
        "@ not in @",
        "-_@",
        "+_@",
        "@_²",
        "(_@_)",
        "(_@_.._)",
        "f_(_@_,_@_)",
        "s_[_@_]",
        "{_@_,_}",
        "[_[_@_,_@_]_,_[_@_,_@_]_]",
        "[_@ for_(_u_,_v_)_in @ if @_]",
        "(_if @ then @ else @_)",
        "(_not @_)",
    ];
    if depth == 0 || rng.u8(..4) == 0 {
        return rng.choice(ATOMS).unwrap().to_owned();
    }
    let form = rng.choice(FORMS).unwrap();
    fill(rng, form, depth - 1)
}

/// Puts an expression for each `@`, and any white space or none for each `_`.
fn fill(rng: &mut fastrand::Rng, form: &str, depth: u32) -> String {
    const GAPS: [&str; 16] =
        ["", "", "", "", "", "", " ", " ", " ", " ", " ", "  ", "\t", "\n", "\n\n\n ", "# c \n"];
    let part = |character| match character {
        '@' => expression(rng, depth),
        '_' => rng.choice(GAPS).unwrap().to_owned(),
        other => other.to_string(),
    };
    form.chars().map(part).collect()
}

#[test]
fn random_layouts_keep_their_meaning() {
    const STATEMENTS: [&str; 5] = [
        "_check _(_@_)_",
        "let x =_@;_show @",
        "kernel K_{_@ ->_@:_@,_@,\n_@ <->_@:_@\nif @_;_}",
        "dist d ~_{_@:_@,_@:_@_}",
        "kernel K =_[_[_@_,_@_]_,\n[_@_,_@_]_]",
    ];
    let mut rng = fastrand::Rng::with_seed(3);
    let sources = (0..400).map(|round| fill(&mut rng, STATEMENTS[round % 5], 2));
    assert!(sources.filter(|source| assert_faithful(source)).count() > 150);
}

#[test]
fn the_manual_shows_what_it_does() {
    let blocks = include_str!("../../../docs/editors.md").split("```chain\n").skip(1);
    let blocks: Vec<_> = blocks.map(|block| block.split("```").next().unwrap()).collect();
    assert_eq!(format(blocks[0]).unwrap(), blocks[1]);
}

//! What a user sees for each slip.

use crate::diagnostic::{Fix, Lines};
use crate::eval::{CODES, Options};
use crate::render;
use crate::report::Status;
use crate::tests::eval::{check, check_with, codes};
use std::fs;

fn apply(source: &str, fix: &Fix) -> String {
    let (mut text, mut edits) = (source.to_owned(), fix.edits.clone());
    edits.sort();
    edits.iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
    text
}

#[test]
fn each_faulty_file_is_explained() {
    insta::glob!("faulty/*.chain", |path| {
        let source = fs::read_to_string(path).unwrap();
        let name = path.file_name().unwrap().to_str().unwrap();
        let report = check(&source);
        assert_ne!(report.status(), Status::Ok, "{name}");
        let mut text = format!("{source}\n");
        for diagnostic in &report.diagnostics {
            text += &render::diagnostic::drawn(diagnostic, name, &Lines::new(&source), false);
            diagnostic.fixes.iter().for_each(|fix| text += &format!("  fix: {}\n", fix.title));
            text += "\n";
        }
        insta::assert_snapshot!(text);
    });
}

#[test]
fn a_fix_removes_its_diagnostic_and_adds_no_syntax_error() {
    insta::glob!("faulty/*.chain", |path| {
        let source = fs::read_to_string(path).unwrap();
        for diagnostic in check(&source).diagnostics {
            for fix in &diagnostic.fixes {
                let repaired = apply(&source, fix);
                assert_eq!(crate::syntax::parse(&repaired).1, [], "{repaired}");
                let place = diagnostic.labels[0].0;
                let stays = check(&repaired).diagnostics.into_iter().any(|found| {
                    found.message == diagnostic.message && found.labels[0].0.start == place.start
                });
                assert!(!stays, "{}:\n{repaired}", fix.title);
            }
        }
    });
}

#[test]
fn the_usual_slips_are_repaired_in_one_step() {
    let repairs = [
        ("states 1..3\ntarget pi = [0.33, 0.33, 0.33]\n", "target pi = [1/3, 1/3, 1/3]"),
        ("states a, b\nkernel K = [[0.9, 0.5], [0.1, 0.5]]\n", "[[0.9, 0.1], [0.5, 0.5]]"),
        ("states sunny, rainy\nkernel K { suny -> rainy; rainy -> sunny }\n", "{ sunny ->"),
        ("states a, b\nkernel K = [[3/4, 1/4], [1/2, 1/2]]\ntarget pi = uniform\n", "[2/3, 1/3]"),
        ("states k in 1..2\ntarget pi(k) = k\n", "pi(k) ~ k"),
    ];
    for (source, expected) in repairs {
        let repaired = apply(source, &check(source).diagnostics[0].fixes[0]);
        assert!(repaired.contains(expected), "{repaired}");
        assert_eq!(check(&repaired).status(), Status::Ok, "{repaired}");
    }
}

#[test]
fn the_failing_example_of_each_code_gives_that_code() {
    for code in CODES {
        let (_, fenced) = code.explanation.split_once("```chain").expect(code.name);
        let (kind, example) = fenced.split_once('\n').unwrap();
        let report = check(example.split_once("```").unwrap().0);
        let expected = (!kind.is_empty()).then_some(&code.name);
        assert_eq!(codes(&report).first(), expected, "{}", code.name);
    }
}

#[test]
fn one_slip_gives_one_error() {
    let rest = "target pi = stationary(K)\nkernel L = lazy(K)\ncheck invariant(L)\nshow pi(a)\n";
    for start in [
        "states a, b\nkernel K = [[1, 1/2], [0, 1]]\n",
        "states a, b\nkernel K = [[1, 0], [0 1]]\n",
        "states a, b, a\nkernel K { a -> b; b -> a }\n",
        "states a b\nkernel K { a -> b; b -> a }\n",
        "let p = 1/0\nstates a, b\nkernel K { a -> b: p, a: rest; b -> a }\n",
        "let f(x) = y + y\nstates a, b\nkernel K { a -> b: f(1), a: rest; b -> a }\n",
    ] {
        let report = check(&format!("{start}{rest}"));
        assert_eq!(report.diagnostics.len(), 1, "{start}{:#?}", report.diagnostics);
    }
}

#[test]
fn a_bad_setting_points_at_the_name_it_replaces() {
    let source = "let N = 3\nstates 0..N\nshow len(states)\n";
    for value in ["2O", "M", "1/0", ""] {
        let settings = vec![("N".into(), value.into())];
        let report = check_with(source, &Options { settings, ..Options::default() });
        assert_eq!(codes(&report), ["setting"], "{value}");
        assert_eq!(&source[report.diagnostics[0].labels[0].0.range()], "N");
    }
}

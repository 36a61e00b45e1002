//! The message for each file under `bad/`, and what each of its fixes makes of the text.

use crate::diagnostic::{Diagnostic, Fix};
use crate::syntax;
use std::fmt::Write;

fn apply(source: &str, fix: &Fix) -> String {
    let mut text = source.to_owned();
    for (span, new) in fix.edits.iter().rev() {
        text.replace_range(span.range(), new);
    }
    text
}

fn describe(source: &str, error: &Diagnostic) -> String {
    let mut text = format!("error[{}]: {}\n", error.code.name, error.message);
    for (span, label) in &error.labels {
        let line = source[..span.start as usize].matches('\n').count() + 1;
        writeln!(text, "  line {line}: ‹{}› {label}", &source[span.range()]).unwrap();
    }
    text = text.replace(" \n", "\n");
    if let Some(help) = &error.help {
        writeln!(text, "  help: {help}").unwrap();
    }
    for fix in &error.fixes {
        let fixed = apply(source, fix);
        for line in fixed.lines().filter(|line| !source.lines().any(|old| old == *line)) {
            writeln!(text, "  fixed: {line}").unwrap();
        }
    }
    text
}

#[test]
fn messages() {
    insta::glob!("bad/*.chain", |path| {
        let source = std::fs::read_to_string(path).unwrap();
        let (_, errors) = syntax::parse(&source);
        assert!(errors.iter().all(|error| syntax::CODES.contains(&error.code)));
        let messages: Vec<_> = errors.iter().map(|error| describe(&source, error)).collect();
        insta::assert_snapshot!(format!("{source}\n{}", messages.concat()));
    });
}

/// Texts made from good and bad specs by a few random edits.
pub fn mutants(count: usize) -> impl Iterator<Item = String> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/unit/syntax/bad");
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    let bad: String = paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let text = bad + &crate::tests::syntax::trees::EVERYTHING.repeat(3);
    let characters: Vec<_> = text.chars().collect();
    let lines: Vec<_> = text.split_inclusive('\n').map(str::to_owned).collect();
    let mut rng = fastrand::Rng::with_seed(2);
    (0..count).map(move |_| {
        let first = rng.usize(..lines.len());
        let chosen = lines[first..].iter().take(rng.usize(1..8));
        let mut mutant: Vec<_> = chosen.flat_map(|line| line.chars()).collect();
        for _ in 0..rng.usize(..4) {
            let (at, from) = (rng.usize(..=mutant.len()), rng.usize(..characters.len() - 4));
            let removed = at..(at + rng.usize(..3)).min(mutant.len());
            mutant.splice(removed, characters[from..from + rng.usize(..4)].iter().copied());
        }
        let mutant: String = mutant.into_iter().collect();
        match rng.usize(..8) {
            0 => format!("kernel K {{\n{mutant}}}"),
            1 => format!("target pi {{{mutant}}}"),
            _ => mutant,
        }
    })
}

#[test]
fn any_text_gives_labels_and_fixes_that_lie_in_it() {
    for source in mutants(1200) {
        let result = std::panic::catch_unwind(|| {
            (syntax::parse(&source), syntax::parse_expression(&source))
        });
        let ((file, errors), _) = result.unwrap_or_else(|_| panic!("{source:?}"));
        let is_invalid =
            |s: &syntax::Statement| matches!(s.kind, syntax::StatementKind::Invalid(_));
        assert!(!errors.is_empty() || !file.statements.iter().any(is_invalid), "{source:?}");
        for error in &errors {
            assert!(!error.message.contains("something else"), "{source:?}");
            assert!(
                error.labels.iter().all(|(span, _)| source.get(span.range()).is_some()),
                "{source:?}"
            );
            for Fix { edits, .. } in &error.fixes {
                assert!(
                    edits.iter().all(|(span, _)| source.get(span.range()).is_some()),
                    "{source:?}"
                );
                assert!(edits.is_sorted_by(|one, next| one.0.end <= next.0.start), "{source:?}");
            }
        }
    }
}

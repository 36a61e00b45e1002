//! A program as a book sets an algorithm.

use crate::derivation::{Instruction, Sentence, Term, sentence};
use crate::diagnostic::{Lines, Span};
use crate::eval::written::Writer;
use crate::syntax::{CommandKind, Expr, Program};

/// Each instruction has the number of its line in the file, by which a counterexample cites it.
pub fn algorithm<'a>(
    mut writer: Writer<'a>,
    program: &'a Program,
    lines: &Lines,
) -> Vec<Instruction> {
    let state = writer.pattern(&program.state);
    program
        .block
        .walk(&mut |command, _| drop(command.kind.pattern().map(|own| writer.pattern(own))));
    let (mut all, mut last) = (Vec::new(), 0);
    let mut add = |span: Span, depth, words| {
        let line = lines.line(span.start as usize);
        all.push(Instruction {
            line: (std::mem::replace(&mut last, line) != line).then_some(line),
            depth,
            words,
        });
    };
    add(program.state.span(), 0, sentence!["from the state ", state, ":"]);
    program.block.walk(&mut |command, depth| {
        add(command.span, depth + 1, words(&mut writer, &command.kind))
    });
    all
}

fn words<'a>(writer: &mut Writer<'a>, command: &'a CommandKind) -> Sentence {
    let names = command.pattern().map(|pattern| Sentence::from(writer.pattern(pattern)));
    let names = names.unwrap_or_default();
    match command {
        CommandKind::Set(_, value) => sentence!["set ", names, " to ", writer.term(value)],
        CommandKind::DrawIn(_, items, None) => {
            sentence!["draw ", names, " uniformly from ", writer.term(items)]
        }
        CommandKind::DrawIn(_, items, Some(weight)) => {
            let (items, weight) = (writer.term(items), writer.term(weight));
            sentence!["draw ", names, " from ", items, " in proportion to ", weight]
        }
        CommandKind::DrawFrom(_, law) => match writer.row(law) {
            Some((kernel, state)) => {
                sentence!["draw ", names, " by a step of ", kernel, " from ", state]
            }
            None => sentence!["draw ", names, " from ", writer.term(law)],
        },
        CommandKind::If(test) => condition(writer, test),
        CommandKind::Else(Some(test)) => sentence!["otherwise, ", condition(writer, test)],
        CommandKind::Else(None) => "otherwise:".into(),
        CommandKind::For(_, items) => {
            sentence!["for each ", names, " in ", writer.term(items), ":"]
        }
        CommandKind::While(test) => sentence!["while ", writer.term(test), ":"],
        CommandKind::Break => "leave the loop".into(),
        CommandKind::Return(state) => sentence!["return ", writer.term(state)],
    }
}

/// A `chance` that ends a condition is put in words.
fn condition<'a>(writer: &mut Writer<'a>, test: &'a Expr) -> Sentence {
    let probability = |term: &Term| match term.as_builtin() {
        Some(("chance", [probability])) => Some(sentence!["with probability ", probability, ":"]),
        _ => None,
    };
    let term = writer.term(test);
    match &term {
        _ if let Some(words) = probability(&term) => words,
        Term::Spaced(parts)
            if let ([first @ .., _, last], crate::syntax::ExprKind::And(_)) =
                (&parts[..], &test.kind)
                && let Some(words) = probability(last) =>
        {
            let first =
                if let [only] = first { only.clone() } else { Term::Spaced(first.to_vec()) };
            sentence!["if ", first, ", then ", words]
        }
        _ => sentence!["if ", term, ":"],
    }
}

//! Exercises, parts and solutions: their order, their numbers and their marks.

use super::Evaluator;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{codes, count};
use crate::report::{Prose, Question};
use crate::syntax::{Keyword, Statement, StatementKind};
use std::collections::VecDeque;

/// The questions that are still to be run, each numbered but with no text yet.
#[derive(Default)]
pub struct Sheet(VecDeque<Question>);

impl Sheet {
    /// Reports whatever is out of place.
    pub fn of(statements: &[Statement], eval: &mut Evaluator) -> Self {
        let (mut questions, mut number) = (VecDeque::new(), 0);
        let mut errors = Vec::new();
        for group in statements.chunk_by(|_, next| !matches!(next.kind, StatementKind::Exercise(_)))
        {
            let own = match &group[0].kind {
                StatementKind::Exercise(exercise) => Some(exercise),
                _ => None,
            };
            let parts = group.iter().filter_map(|statement| match &statement.kind {
                StatementKind::Part(part) => Some(part.marks),
                _ => None,
            });
            let sum = parts.clone().map(points).fold(None, |sum, marks| match marks {
                Some(marks) => Some(sum.unwrap_or(0) + marks),
                None => sum,
            });
            number += usize::from(own.is_some());
            let question =
                |part, marks| Question { exercise: number, part, marks, text: Prose::default() };
            questions.extend(own.map(|own| question(None, points(own.marks).or(sum))));
            let lettered = parts.clone().enumerate();
            questions.extend(
                lettered.map(|(place, marks)| question(Some(letter(place)), points(marks))),
            );
            // A line that does not parse may be the very question that is missed.
            if !group.iter().any(may_be_a_question) {
                errors.extend(misplaced(group, own.is_some()));
                let marks = own.and_then(|own| own.marks).zip(sum);
                errors.extend(marks.and_then(|(own, sum)| disagreement(own, sum, parts.flatten())));
            }
        }
        errors.into_iter().for_each(|error| eval.errors.push(error));
        Self(questions)
    }

    pub fn has_questions(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn next_question(&mut self, text: Prose) -> Question {
        Question { text, ..self.0.pop_front().expect("each question was numbered") }
    }
}

fn points(marks: Option<(u16, Span)>) -> Option<u64> {
    marks.map(|(marks, _)| marks.into())
}

/// a, b, …, z, aa, ab, …
fn letter(place: usize) -> String {
    let start = (place / 26).checked_sub(1).map(letter).unwrap_or_default();
    format!("{start}{}", char::from(b'a' + (place % 26) as u8))
}

fn may_be_a_question(statement: &Statement) -> bool {
    matches!(&statement.kind, StatementKind::Invalid(invalid)
        if matches!(invalid.keyword, None | Some(Keyword::Exercise | Keyword::Part)))
}

/// The first `part` or `solution` that cannot stand where it does, in an exercise or the setting.
fn misplaced(statements: &[Statement], is_exercise: bool) -> Option<Diagnostic> {
    let error = |message, span| Diagnostic::error(&codes::SHEET, message).label(span, "");
    let (mut solution, mut has_parts) = (None, false);
    for &Statement { span, ref kind, .. } in statements {
        let part = Span::new(span.start as usize, span.start as usize + "part".len());
        match (kind, solution) {
            (StatementKind::Part(_), _) if !is_exercise => {
                let error = error("this part has no exercise above it", part).help(
                    "add a line `exercise \"…\"` above it, or write `exercise` in place of `part`",
                );
                return Some(error.fix("Write `exercise`", vec![(part, "exercise".into())]));
            }
            (StatementKind::Solution, _) if !is_exercise => {
                let error = error("this solution has no question above it", span);
                return Some(error.help("add a line `exercise \"…\"` above it, or remove it"));
            }
            (StatementKind::Part(_), Some(solution)) if !has_parts => {
                let error = error("an exercise with parts has no solution of its own", solution)
                    .label(part, "its first part");
                return Some(error.help(
                    "all before the first part belongs to the question; give what is solved there a `part` of its own",
                ));
            }
            (StatementKind::Solution, Some(first)) => {
                let error = error("this question has a second `solution`", span)
                    .label(first, "its solution starts here");
                return Some(
                    error.help("remove one of them, or add the `part` that the second belongs to"),
                );
            }
            (StatementKind::Part(_), _) => (solution, has_parts) = (None, true),
            (StatementKind::Solution, None) => solution = Some(span),
            _ => {}
        }
    }
    None
}

fn disagreement(
    (own, span): (u16, Span),
    sum: u64,
    parts: impl Iterator<Item = (u16, Span)>,
) -> Option<Diagnostic> {
    (u64::from(own) != sum).then(|| {
        let message =
            format!("this exercise has {}, but its parts have {sum}", count(own.into(), "mark"));
        let mut error = Diagnostic::error(&codes::MARKS, message).label(span, "");
        error.labels.extend(parts.map(|(_, span)| (span, String::new())));
        error
            .help(
                "correct one of the numbers, or leave out the exercise's, which is then their sum",
            )
            .fix(format!("Write `marks {sum}`"), vec![(span, sum.to_string())])
    })
}

//! What is wrong with the rows of a kernel, and which slip would explain it.

use super::{Origin, Session};
use crate::chain::{Matrix, State, Value, Vector, product};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::sums::Slip;
use crate::eval::errors::{self, codes, rounding};
use crate::eval::halt::Outcome;
use crate::eval::kernel::{Move, NegativeMove, Plan, Row, When};
use crate::number::Scalar;
use crate::proof::Node;
use itertools::Itertools;

const MOST_ROWS: usize = 8;
const MOST_LABELS: usize = 6;

impl Session<'_> {
    /// Reports the rows that miss 1, or that have no weight.
    pub(super) fn report_rows(
        &mut self,
        matrix: Node,
        origin: &Origin,
        weights: bool,
    ) -> Outcome<()> {
        let (Some(plan), Value::Matrix(matrix)) =
            (&origin.plan, self.prover.log().fact(matrix)?.value())
        else {
            unreachable!("rows are reported only for a matrix that a plan built")
        };
        let ones = Vector::constant(matrix.size(), Scalar::ONE);
        let sums = product::matrix_vector(&matrix, &ones, self.budget)?;
        let wrong = |sum: Scalar| if weights { sum.is_zero() } else { !sum.is_one() };
        let bad = matrix.states().filter(|&state| wrong(sums.get(state))).collect_vec();
        if !weights && let Some(error) = self.by_columns(&matrix, &sums, plan, origin)? {
            self.errors.push(error);
            return Ok(());
        }
        let mut shown = if plan.is_general() { 1 } else { MOST_ROWS }.min(bad.len());
        if bad.len() > 1 && !weights && looks_like_weights(&matrix, &sums, &bad) {
            shown = 1;
        }
        for (place, &state) in bad[..shown].iter().enumerate() {
            let row = self.run(|machine| plan.row(machine, state))?;
            let mut error = self.row_sum(state, &sums.get(state), &row, origin, weights);
            if place + 1 == shown && bad.len() > shown {
                let others = bad[shown..]
                    .iter()
                    .take(3)
                    .map(|&other| errors::state(&self.space.states, other));
                let more = if bad.len() - shown > 3 { ", …" } else { "" };
                let count = errors::count(bad.len() - shown, "other row");
                error.message += &format!(" ({count} too: {}{more})", others.format(", "));
            }
            self.errors.push(error);
        }
        Ok(())
    }

    fn row_sum(
        &self,
        state: State,
        sum: &Scalar,
        row: &Row,
        origin: &Origin,
        weights: bool,
    ) -> Diagnostic {
        let (name, kernel) =
            (errors::state(&self.space.states, state), &self.source[origin.name.range()]);
        let written = origin.plan.as_ref().and_then(|plan| plan.rows.get(state as usize)).copied();
        if row.moves.is_empty() {
            let help = match written {
                Some(_) => "a state that is never left has 1 on the diagonal".to_owned(),
                None => format!("a state that is never left needs the move `{name} -> {name}: 1`"),
            };
            let code = if weights { &codes::NO_WEIGHT } else { &codes::ROW_SUM };
            return Diagnostic::error(
                code,
                format!("no move leaves {name}, so its row of `{kernel}` sums to 0"),
            )
            .label(written.unwrap_or(origin.name), "")
            .help(help);
        }
        let message =
            format!("the row of {name} in `{kernel}` sums to {}, not 1", errors::number(sum));
        let mut error = Diagnostic::error(&codes::ROW_SUM, message);
        error.labels = match written {
            Some(span) => vec![(span, errors::gap(sum))],
            None => {
                let named = |step: &Move| {
                    (errors::state(&self.space.states, step.to), step.weight.clone(), step.span)
                };
                move_labels(&name, row.moves.iter().map(named))
            }
        };
        let entries = row.moves.iter().map(|step| (step.span, step.weight.clone())).collect_vec();
        if let Some(repair) = rounding::repair(self.source, &entries) {
            return repair.explain(error);
        }
        let terms =
            entries.iter().take(MOST_LABELS).map(|(_, weight)| errors::exact(weight)).join(" + ");
        let more = if entries.len() > MOST_LABELS { " + …" } else { "" };
        let working = match entries.len() {
            1 => String::new(),
            _ => format!("{terms}{more} = {}; ", errors::exact(sum)),
        };
        let slip = Slip::of_rows(std::slice::from_ref(sum), entries.iter().map(|entry| &entry.1));
        if slip == Slip::Zero {
            return error.help("these look like rates; for a generator `let G = …`, a kernel is `identity + G / c` with c large enough");
        }
        let as_weights = vec![errors::weights_edit(self.source, origin.name.end)];
        if matches!(slip, Slip::Percentages | Slip::Counts) {
            let percent = if slip == Slip::Percentages { "percentages take a `%`; " } else { "" };
            let help = format!(
                "{working}{percent}if these are weights, write `kernel {kernel} ~ …` to divide each row by its sum"
            );
            return error.help(help).fix("Treat the entries as weights", as_weights);
        }
        let short = sum.compare(&Scalar::ONE).is_some_and(|order| order.is_lt());
        error.help(match (written, self.scope.variables.as_slice()) {
            (None, [_, ..]) if short && origin.plan.as_ref().is_some_and(Plan::is_general) => {
                let own = self.scope.variables.join(", ");
                let own = if self.scope.variables.len() > 1 { format!("({own})") } else { own };
                format!("{working}if the chain stays put otherwise, add `{own} -> {own}: rest`")
            }
            _ => format!(
                "{working}correct an entry, or write `rest` for one to make it 1 minus the others"
            ),
        })
    }

    /// The error for a kernel whose columns sum to 1, exactly or to its decimals, while its rows do not.
    fn by_columns(
        &mut self,
        matrix: &Matrix,
        rows: &Vector,
        plan: &Plan,
        origin: &Origin,
    ) -> Outcome<Option<Diagnostic>> {
        let ones = Vector::constant(matrix.size(), Scalar::ONE);
        let columns = product::vector_matrix(&ones, matrix, self.budget)?;
        let slip =
            (!plan.is_general()).then(|| Slip::by_columns(&rows.entries(), &columns.entries()));
        let Some(Some(Slip::ByColumns { exact })) = slip else { return Ok(None) };
        let kernel = &self.source[origin.name.range()];
        let (about, then) = if exact {
            ("", "")
        } else {
            ("about ", "; then write its rounded entries as exact fractions")
        };
        let first = matrix.states().find(|&state| !rows.get(state).is_one()).unwrap_or_default();
        let message = format!("the columns of `{kernel}` sum to {about}1, but its rows do not");
        let mut error =
            Diagnostic::error(&codes::ROW_SUM, message).label(origin.name, "written by columns?");
        if let Some(&span) = plan.rows.get(first as usize) {
            error =
                error.label(span, format!("this row sums to {}", errors::number(&rows.get(first))));
        }
        if plan.rows.is_empty() {
            return Ok(Some(error.help(
                "a rule reads `FROM -> TO`, so these may be the transpose: turn each one round",
            )));
        }
        error = error
            .help(format!("row i holds the moves out of state i, so transpose the matrix{then}"));
        Ok(Some(match origin.transposed(self.source) {
            Some(edits) => error.fix("Transpose the matrix", edits),
            None => error,
        }))
    }

    /// The error for a row with a negative entry, at the move that makes it so.
    pub(super) fn negative_move(
        &mut self,
        plan: &Plan,
        from: State,
        weights: bool,
    ) -> Outcome<Diagnostic> {
        let row = self.run(|machine| plan.row(machine, from))?;
        let negative =
            row.moves.iter().find(|step| step.weight.sign().is_some_and(|sign| sign.is_lt()));
        let Move { to, weight, span, .. } = negative.unwrap_or(&row.moves[0]).clone();
        let ends = [from, to].map(|end| errors::state(&self.space.states, end));
        let others = errors::number(&(&Scalar::ONE - &weight));
        let error = NegativeMove { ends, weight, span, when: When::Always }.error(weights);
        Ok(match row.remainder {
            Some((rest, _)) if rest == span => error.help(format!(
                "the row's other entries already sum to {others}, which is more than 1"
            )),
            _ => error,
        })
    }
}

/// A label for each place that gives moves of a row. A move is a destination, a weight and a place.
pub(super) fn move_labels(
    from: &str,
    moves: impl Iterator<Item = (String, Scalar, Span)>,
) -> Vec<(Span, String)> {
    let places = moves.into_group_map_by(|step| step.2).into_iter();
    let label = |(span, moves): (Span, Vec<(String, Scalar, Span)>)| match &moves[..] {
        [(to, weight, _)] => (span, format!("{from} -> {to}: {}", errors::exact(weight))),
        _ => {
            let total: Scalar = moves.iter().map(|step| &step.1).sum();
            (span, format!("{} moves, {} in all", moves.len(), errors::exact(&total)))
        }
    };
    places.sorted_by_key(|(span, _)| *span).take(MOST_LABELS).map(label).collect()
}

/// Whether every entry is a whole number and no row is empty, so that one `~` repairs them all.
fn looks_like_weights(matrix: &Matrix, sums: &Vector, bad: &[State]) -> bool {
    matrix.pool().iter().all(|entry| entry.to_integer().is_some())
        && bad.iter().all(|&state| !sums.get(state).is_zero())
}

impl Origin {
    /// The edits that exchange each written entry with its mirror image.
    fn transposed(&self, source: &str) -> Option<Vec<(Span, String)>> {
        let cells = &self.cells;
        let square = !cells.is_empty() && cells.iter().all(|row| row.len() == cells.len());
        let pairs = (0..cells.len()).cartesian_product(0..cells.len()).filter(|(i, j)| i != j);
        square.then(|| {
            pairs.map(|(i, j)| (cells[i][j], source[cells[j][i].range()].to_owned())).collect()
        })
    }
}

//! What is wrong with the rows of a kernel, and which slip would explain it.

use super::Evaluator;
use super::origin::{MoveSource, Origin};
use crate::chain::{Matrix, State, Value, Vector, product};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::sums::Slip;
use crate::eval::errors::{self, codes, rounding};
use crate::eval::halt::{At, Cause, Halt, Outcome};
use crate::eval::kernel::{Move, NegativeMove, Row};
use crate::number::Scalar;
use crate::proof::countable::Defect;
use crate::proof::{Fault, Node, RateFault, Time};
use itertools::Itertools;

const MOST_ROWS: usize = 8;
const MOST_LABELS: usize = 6;

/// Passes on the proof that a matrix is a kernel, unless that failed or a move is negative.
pub fn explain(
    eval: &mut Evaluator,
    origin: &Origin,
    matrix: Node,
    proved: Result<Node, Fault>,
) -> Outcome<Node> {
    if let Some(error) =
        proved.as_ref().err().and_then(|fault| other_time(eval, origin, matrix, fault))
    {
        return Err(error.into());
    }
    let (negative, is_general) = match &origin.moves {
        MoveSource::Computed => return proved.at(origin.body),
        MoveSource::Finite(plan) => (&plan.negative, plan.is_general()),
        MoveSource::Countable(plan) => (&plan.near.negative, true),
    };
    let (name, weights) = (&eval.source[origin.name.range()], origin.weights.is_some());
    let negative = negative.as_ref().map(|own| (own.error(origin.noun()), own.is_certain()));
    let fault = match proved {
        Ok(node) => return negative.map_or(Ok(node), |(error, _)| Err(error.into())),
        Err(fault) => fault,
    };
    let mut rows = FaultyRows { eval, origin, name, weights, is_general };
    Err(match (&fault, fault.cause(), negative) {
        (&Fault::NegativeEntry { from, ref value, .. }, ..) if !value.is_symbolic() => {
            rows.negative_move(from, fault)?.into()
        }
        // An entry that several moves add up to has no one place in the file.
        (
            _,
            Fault::NegativeEntry { .. } | Fault::Countable(Defect::NegativeEntry { .. }),
            Some((error, true)),
        ) => error.into(),
        (_, &Fault::NegativeEntry { from, to, .. }, _) => rows.at_formula(from, Some(to), fault),
        (_, &Fault::Rates(RateFault::RowSum { state, .. }), _) => {
            rows.at_formula(state, None, fault)
        }
        (Fault::At(_), &Fault::RowSum { state, .. } | &Fault::NoWeight { row: Some(state) }, _) => {
            rows.at_formula(state, None, fault)
        }
        (Fault::RowSum { .. } | Fault::NoWeight { .. }, ..)
            if matches!(origin.moves, MoveSource::Finite(_)) =>
        {
            rows.report_sums(matrix)?;
            Cause::Reported.into()
        }
        (Fault::Countable(defect), ..) => rows.countable(defect).into(),
        _ => Box::<Halt>::from(fault).at(origin.body),
    })
}

/// The error for rates that are declared as a kernel, or a kernel that is declared as rates.
fn other_time(
    eval: &mut Evaluator,
    origin: &Origin,
    matrix: Node,
    fault: &Fault,
) -> Option<Diagnostic> {
    let (meant, is, sum) = match fault.cause() {
        Fault::Rates(RateFault::RowSum { .. } | RateFault::NotRates) => {
            ("kernel", "is a kernel", 1)
        }
        Fault::Rates(RateFault::NotAKernel)
        | Fault::RowSum { .. }
        | Fault::NegativeEntry { .. }
            if !origin.is_rates =>
        {
            ("rates", "holds rates", 0)
        }
        _ => return None,
    };
    let other = if origin.is_rates { Time::Steps } else { Time::Continuous };
    let node = eval.prover.apply(other.proof(), &[matrix]).ok()?;
    eval.prover.settle(node).ok()?;
    if matches!(eval.prover.specimen(node).ok()?.value(), Value::Matrix(own) if own.stored() == 0) {
        return None;
    }
    let (name, before) =
        (&eval.source[origin.name.range()], &eval.source[..origin.name.start as usize]);
    let help = match origin.is_rates {
        true => format!(
            "write `kernel {name} = …` for a chain that moves in steps; rows of rates sum to 0"
        ),
        false => format!(
            "write `rates {name} = …` for a chain in continuous time; `jump_chain({name})` is then the kernel of its jumps"
        ),
    };
    let error = Diagnostic::error(&codes::RATES, format!("`{name}` {is}: its rows sum to {sum}"));
    let error = error.label(origin.name, "").help(help);
    let (word, end) = (if origin.is_rates { "rates" } else { "kernel" }, before.trim_end().len());
    Some(match before[..end].strip_suffix(word).filter(|_| origin.weights.is_none()) {
        Some(head) => {
            error.fix(format!("Write `{meant}`"), vec![(Span::new(head.len(), end), meant.into())])
        }
        None => error,
    })
}

struct FaultyRows<'e, 'a> {
    eval: &'e mut Evaluator<'a>,
    origin: &'e Origin,
    /// The kernel's name.
    name: &'a str,
    weights: bool,
    /// Whether one slip may spoil many rows.
    is_general: bool,
}

impl FaultyRows<'_, '_> {
    fn state(&self, state: impl Into<i64>) -> String {
        errors::numbered(&self.eval.space, state.into())
    }

    /// Places a fault for some values of the parameters at its entry or row.
    fn at_formula(&mut self, from: State, to: Option<State>, fault: Fault) -> Box<Halt> {
        let row = self.origin.rows.get(from as usize).copied().filter(|_| to.is_none());
        let moves = self.origin.moves(self.eval, from.into(), to.map(i64::from));
        let entries = moves.iter().map(|own| own.at.span).reduce(Span::to);
        Box::<Halt>::from(fault).at(row.or(entries).unwrap_or(self.origin.name))
    }

    fn countable(&mut self, defect: &Defect) -> Diagnostic {
        let mut error = self.eval.describer().fault(&defect.clone().into(), None, self.origin.name);
        let (from, to) = match *defect {
            Defect::RowSum { state, .. } => (state, None),
            Defect::NegativeEntry { from, to, .. } => (from, Some(to)),
            _ => return error,
        };
        let moves = self.origin.moves(self.eval, from, to);
        if !moves.is_empty() {
            error.labels = self.labels(from, &moves);
        }
        error
    }

    /// The error for a row with a negative entry, at the move that makes it so.
    fn negative_move(&mut self, from: State, fault: Fault) -> Outcome<Diagnostic> {
        let Row { moves, remainder, .. } = self.origin.row(self.eval, from.into())?;
        let negative = moves.iter().find(|own| {
            let is_diagonal = self.origin.is_rates && own.to == i64::from(from);
            !is_diagonal && own.weight.sign().is_some_and(|sign| sign.is_lt())
        });
        let Move { to, weight, at } = negative.unwrap_or(&moves[0]).clone();
        let (ends, span) = ([self.state(from), self.state(to)], at.span);
        let others = errors::number(&(&Scalar::ONE - &weight));
        let error =
            NegativeMove { ends, weight, span, fault: Some(fault) }.error(self.origin.noun());
        let help = format!("the row's other entries already sum to {others}, which is more than 1");
        Ok(if remainder.is_some_and(|(rest, _)| rest == span) { error.help(help) } else { error })
    }

    /// Reports the rows that miss 1, or that have no weight.
    fn report_sums(&mut self, matrix: Node) -> Outcome<()> {
        let Value::Matrix(matrix) = self.eval.prover.log().fact(matrix)?.value() else {
            unreachable!("a finite plan builds a matrix")
        };
        let (ones, budget) = (Vector::constant(matrix.size(), Scalar::ONE), self.eval.budget);
        let sums = product::matrix_vector(&matrix, &ones, budget)?;
        let wrong = |sum: Scalar| if self.weights { sum.is_zero() } else { !sum.is_one() };
        let bad = matrix.states().filter(|&state| wrong(sums.get(state))).collect_vec();
        if !self.weights
            && !self.is_general
            && let columns = product::vector_matrix(&ones, &matrix, budget)?.entries()
            && let Some(Slip::ByColumns { exact }) = Slip::by_columns(&sums.entries(), &columns)
        {
            let error = self.by_columns(exact, bad[0], &sums.get(bad[0]));
            self.eval.errors.push(error);
            return Ok(());
        }
        let has_one_repair =
            self.is_general || !self.weights && looks_like_weights(&matrix, &sums, &bad);
        let (shown, others) =
            bad.split_at(if has_one_repair { 1 } else { MOST_ROWS }.min(bad.len()));
        for &state in shown {
            let row = self.origin.row(self.eval, state.into())?;
            let mut error = self.row_sum(state, &sums.get(state), &row.moves);
            if shown.last() == Some(&state) && !others.is_empty() {
                let names = others.iter().take(3).map(|&other| self.state(other)).join(", ");
                let more = if others.len() > 3 { ", …" } else { "" };
                error.message +=
                    &format!(" ({} too: {names}{more})", errors::count(others.len(), "other row"));
            }
            self.eval.errors.push(error);
        }
        Ok(())
    }

    fn row_sum(&self, state: State, sum: &Scalar, moves: &[Move<i64>]) -> Diagnostic {
        let (name, kernel, source) = (self.state(state), self.name, self.eval.source);
        let written = self.origin.rows.get(state as usize).copied();
        if moves.is_empty() {
            let help = match written {
                Some(_) => "a state that is never left has 1 on the diagonal".to_owned(),
                None => format!("a state that is never left needs the move `{name} -> {name}: 1`"),
            };
            let code = if self.weights { &codes::NO_WEIGHT } else { &codes::ROW_SUM };
            let message = format!("no move leaves {name}, so its row of `{kernel}` sums to 0");
            return Diagnostic::error(code, message)
                .label(written.unwrap_or(self.origin.name), "")
                .help(help);
        }
        let message =
            format!("the row of {name} in `{kernel}` sums to {}, not 1", errors::number(sum));
        let mut error = Diagnostic::error(&codes::ROW_SUM, message);
        error.labels = match written {
            Some(span) => vec![(span, errors::gap(sum))],
            None => self.labels(state.into(), moves),
        };
        let entries = moves.iter().map(|own| (own.at.span, own.weight.clone())).collect_vec();
        if let Some(repair) = rounding::repair_sum(source, &entries) {
            return repair.explain(error);
        }
        let terms =
            moves.iter().take(MOST_LABELS).map(|own| errors::exact(&own.weight)).join(" + ");
        let more = if moves.len() > MOST_LABELS { " + …" } else { "" };
        let working = match moves.len() {
            1 => String::new(),
            _ => format!("{terms}{more} = {}; ", errors::exact(sum)),
        };
        let variables = &self.eval.scope.variables;
        let is_short = sum.compare(&Scalar::ONE).is_some_and(|order| order.is_lt());
        match Slip::of_rows(std::slice::from_ref(sum), moves.iter().map(|own| &own.weight)) {
            Slip::Zero => error.help(errors::rates::DECLARE_RATES),
            slip @ (Slip::Percentages | Slip::Counts) => {
                let percent =
                    if slip == Slip::Percentages { "percentages take a `%`; " } else { "" };
                let edit = errors::weights_edit(source, self.origin.name.end);
                error
                    .help(format!("{working}{percent}if these are weights, write `kernel {kernel} ~ …` to divide each row by its sum"))
                    .fix("Treat the entries as weights", vec![edit])
            }
            _ if is_short && self.is_general && !variables.is_empty() => {
                let own = variables.join(", ");
                let own = if variables.len() > 1 { format!("({own})") } else { own };
                error.help(format!(
                    "{working}if the chain stays put otherwise, add `{own} -> {own}: rest`"
                ))
            }
            _ => error.help(format!(
                "{working}correct an entry, or write `rest` for one to make it 1 minus the others"
            )),
        }
    }

    /// A label for each place that gives moves of a row.
    fn labels(&self, from: i64, moves: &[Move<i64>]) -> Vec<(Span, String)> {
        let label = |(span, moves, total): Share| {
            let (from, total) = (self.state(from), errors::exact(&total));
            match moves[..] {
                [own] => (span, format!("{from} -> {}: {total}", self.state(own.to))),
                _ => (span, format!("{} moves, {total} in all", moves.len())),
            }
        };
        by_place(moves).take(MOST_LABELS).map(label).collect()
    }

    /// The error for columns that sum to 1, with the first row that does not.
    fn by_columns(&self, exact: bool, first: State, sum: &Scalar) -> Diagnostic {
        let about = if exact { "" } else { "about " };
        let then = if exact { "" } else { "; then write its rounded entries as exact fractions" };
        let Origin { name, rows, cells, .. } = self.origin;
        let message =
            format!("the columns of `{}` sum to {about}1, but its rows do not", self.name);
        let error = Diagnostic::error(&codes::ROW_SUM, message).label(*name, "written by columns?");
        let Some(&row) = rows.get(first as usize) else {
            return error.help(
                "a rule reads `FROM -> TO`, so these may be the transpose: turn each one round",
            );
        };
        let error = error
            .label(row, format!("this row sums to {}", errors::number(sum)))
            .help(format!("row i holds the moves out of state i, so transpose the matrix{then}"));
        if cells.is_empty() || cells.iter().any(|row| row.len() != cells.len()) {
            return error;
        }
        let pairs = (0..cells.len()).cartesian_product(0..cells.len()).filter(|(i, j)| i != j);
        let mirror = |(i, j): (usize, usize)| {
            (cells[i][j], self.eval.source[cells[j][i].range()].to_owned())
        };
        error.fix("Transpose the matrix", pairs.map(mirror).collect())
    }
}

/// A place in the file, the moves that it gives, and their sum.
type Share<'a> = (Span, Vec<&'a Move<i64>>, Scalar);

/// In the order of the file.
pub fn by_place(moves: &[Move<i64>]) -> impl ExactSizeIterator<Item = Share<'_>> {
    let places = moves.iter().into_group_map_by(|own| own.at.span).into_iter();
    places.sorted_by_key(|(span, _)| *span).map(|(span, moves)| {
        let total = moves.iter().map(|own| &own.weight).sum();
        (span, moves, total)
    })
}

/// Whether every entry is a whole number and no row is empty, so that one `~` repairs them all.
fn looks_like_weights(matrix: &Matrix, sums: &Vector, bad: &[State]) -> bool {
    matrix.pool().iter().all(|entry| entry.to_integer().is_some())
        && bad.iter().all(|&state| !sums.get(state).is_zero())
}

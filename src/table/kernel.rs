//! Turns a draft into states and a stochastic matrix.

use super::codes::{FLOATS, LABEL, NUMBER, beyond};
use super::draft::{Draft, Entry, Label, MOST_ERRORS, Mark};
use super::numbers::integer;
use super::{Step, Table, floats, sums};
use crate::chain::{Matrix, Shape, State, StateSpace, Value};
use crate::diagnostic::{Diagnostic, Severity};
use crate::limits::Exceeded;
use crate::number::Scalar;
use itertools::Itertools;

pub fn finish(mut draft: Draft) -> Result<Table, Vec<Diagnostic>> {
    let mut errors = std::mem::take(&mut draft.errors);
    if errors.iter().all(|error| error.code == &LABEL) {
        errors.extend(missing_rows(&draft).take(MOST_ERRORS));
    }
    errors.extend([&draft.point, &draft.comma].into_iter().filter_map(doubtful_mark));
    if errors.is_empty() {
        return Rows::sorted(draft).and_then(|rows| rows.table()).map_err(|error| vec![*error]);
    }
    errors.sort_by_key(|error| error.labels.first().map(|(span, _)| *span));
    Err(errors)
}

fn missing_rows<'a>(draft: &'a Draft) -> impl Iterator<Item = Diagnostic> + 'a {
    let missing = (0..).zip(&draft.places).filter(|(_, (_, row))| row.is_none());
    missing.map(|(label, (place, _))| {
        let (lack, other) = match draft.is_matrix {
            true => ("has a column and no row", ", or remove the column if it holds totals"),
            false => ("has no line that starts from it", ""),
        };
        let help = format!(
            "if it is never left, give it a move to itself with probability 1; otherwise check \
             its spelling{other}"
        );
        let error = Diagnostic::error(&LABEL, format!("{} {lack}", draft.name(label)));
        error.label(*place, "nothing says where this state moves").help(help)
    })
}

fn doubtful_mark(mark: &Mark) -> Option<Diagnostic> {
    let Mark::Doubtful(cell, span) = mark else { return None };
    let whole = cell.replace(['.', ','], "");
    let error = Diagnostic::error(&NUMBER, format!("`{cell}` could be {whole}, or a decimal"));
    let help = format!("write {whole} with no thousands separator, or the decimal as {cell}0");
    Some(error.label(*span, "").help(help))
}

/// A draft whose entries are between states, and sorted.
pub struct Rows<'a> {
    pub draft: Draft<'a>,
    starts: Vec<u32>,
}

impl<'a> Rows<'a> {
    fn sorted(mut draft: Draft<'a>) -> Step<Self> {
        if draft.order.is_empty() {
            let error = Diagnostic::error(&super::codes::SHAPE, "this table lists no move");
            return Err(error.help("add a line for each move").into());
        }
        let mut rank = vec![0; draft.order.len()];
        (0..).zip(&draft.order).for_each(|(state, &label)| rank[label as usize] = state);
        let mut starts = vec![0; rank.len() + 1];
        for entry in &mut draft.entries {
            (entry.from, entry.to) = (rank[entry.from as usize], rank[entry.to as usize]);
            starts[entry.from as usize + 1] += 1;
        }
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        draft.entries.sort_unstable_by_key(|entry| (entry.from, entry.to, entry.line));
        let rows = Self { draft, starts };
        let same = |(a, b): &(&Entry, &Entry)| (a.from, a.to) == (b.from, b.to);
        if let Some((first, again)) = rows.draft.entries.iter().tuple_windows().find(same) {
            let (from, to) = (rows.name(first.from), rows.name(first.to));
            return Err(Diagnostic::error(
                &LABEL,
                format!("the move {from} → {to} is listed twice"),
            )
            .label(again.line, "again here")
            .label(first.line, "first here")
            .help("remove one line, or add the two up")
            .into());
        }
        Ok(rows)
    }

    pub fn states(&self) -> std::ops::Range<State> {
        0..self.draft.order.len() as State
    }

    pub fn label(&self, state: State) -> Label {
        self.draft.order[state as usize]
    }

    pub fn name(&self, state: State) -> String {
        self.draft.name(self.label(state))
    }

    pub fn row(&self, state: State) -> &[Entry] {
        let state = state as usize;
        &self.draft.entries[self.starts[state] as usize..self.starts[state + 1] as usize]
    }

    /// An entry as written.
    pub fn value(&self, entry: &Entry) -> &Scalar {
        &self.draft.figures[entry.figure as usize].value
    }

    /// Adds within the budget: unrelated denominators make a long sum dear.
    pub fn sum<'v>(&self, mut terms: impl Iterator<Item = &'v Scalar>) -> Result<Scalar, Exceeded> {
        terms.try_fold(Scalar::ZERO, |total, term| {
            if total.as_words().is_none() {
                self.draft.budget.spend(total.bits() / 64 * (term.bits() / 64 + 16))?;
            }
            Ok(&total + term)
        })
    }

    fn table(&self) -> Step<Table> {
        let sum = |state| self.sum(self.row(state).iter().map(|entry| self.value(entry)));
        let totals: Vec<_> = self.states().map(sum).try_collect().map_err(beyond)?;
        let fractions = self.fractions(totals.iter().all(Scalar::is_one));
        if fractions.is_none() {
            sums::check(self, &totals)?;
        }
        let kernel = Matrix::from_rows(totals.len(), self.draft.budget, |state, builder| {
            let total = &totals[state as usize];
            for entry in self.row(state) {
                let value = match &fractions {
                    Some((fractions, _)) => fractions[entry.figure as usize].clone(),
                    None if total.is_one() => Some(self.value(entry).clone()),
                    None => self.value(entry).over(total),
                };
                builder.push(entry.to, value.expect("each is found, and no total is 0"));
            }
            Ok::<_, Exceeded>(())
        });
        let notes = fractions.into_iter().map(|(_, note)| note).collect();
        Ok(Table { space: self.space().map_err(beyond)?, kernel: kernel.map_err(beyond)?, notes })
    }

    /// Each figure with floats read as fractions, if that changes any and makes every row sum to 1.
    fn fractions(&self, sound_as_written: bool) -> Option<(Vec<Option<Scalar>>, Diagnostic)> {
        // Any 15 digits are near some fraction. Only a short one outweighs a sound table.
        let most_bits = if sound_as_written { 20 } else { u64::MAX };
        let figures = &self.draft.figures;
        figures.iter().find(|figure| floats::is_float(figure))?;
        let (mut fractions, mut changed) = (vec![None; figures.len()], None);
        for state in self.states() {
            let mut total = Scalar::ZERO;
            for entry in self.row(state) {
                let figure = &figures[entry.figure as usize];
                let fraction: &Scalar = fractions[entry.figure as usize]
                    .get_or_insert_with(|| floats::simplest(figure));
                total = Some(&total + fraction).filter(|total| total.bits() < 1024)?;
                if *fraction != figure.value {
                    (fraction.bits() <= most_bits).then_some(())?;
                    changed.get_or_insert_with(|| (entry.line, figure, fraction.clone()));
                }
            }
            total.is_one().then_some(())?;
        }
        let (line, figure, fraction) = changed?;
        let written = figure.value.to_decimal(figure.places.into())?;
        let message = "each full-precision float is read as the simplest fraction that prints \
            that way; every row then sums to exactly 1";
        let note = Diagnostic::new(&FLOATS, Severity::Note, message);
        Some((fractions, note.label(line, format!("{written} is read as {fraction}"))))
    }

    fn space(&self) -> Result<StateSpace, Exceeded> {
        let names = self.states().map(|state| &*self.draft.labels[self.label(state) as usize]);
        let next = |(a, b): (&str, &str)| integer(a).and_then(|a| a.checked_add(1)) == integer(b);
        let shape = match names.clone().next().and_then(integer) {
            Some(first) if names.clone().tuple_windows().all(next) && first < i64::MAX / 2 => {
                Shape::Range { first, len: names.len() as u64 }
            }
            _ => {
                let state =
                    |name| integer(name).map_or_else(|| Value::Name(name.into()), Value::from);
                Shape::Listed(names.map(state).collect())
            }
        };
        StateSpace::new(shape, self.draft.budget)
    }
}

//! Turns a draft into states and a stochastic matrix.

use super::codes::{FLOATS, LABEL, NUMBER, READING, SHAPE, beyond};
use super::draft::{Draft, Entry, Label, MOST_ERRORS, Punctuation};
use super::floats::{self, Precision, Tolerance};
use super::numbers::{Figure, decimal, integer, is_near_one};
use super::{Format, Imported, Outcome, rates, sums};
use crate::chain::{Matrix, Shape, State, StateSpace, Value};
use crate::derivation::digits::approximate;
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::eval::Entries;
use crate::limits::Exceeded;
use crate::number::Scalar;
use itertools::Itertools;

pub fn finish(mut draft: Draft) -> Result<Imported, Vec<Diagnostic>> {
    let mut errors = std::mem::take(&mut draft.errors);
    draft.options.rates = rates::are_meant(&draft);
    if !draft.options.absorbing && errors.iter().all(|error| error.code == &LABEL) {
        errors.extend(dead_ends(&draft).take(MOST_ERRORS));
    }
    errors.extend([&draft.point, &draft.comma].into_iter().filter_map(doubtful_number));
    if errors.is_empty() {
        return Sorted::new(draft).and_then(Sorted::finish).map_err(|error| vec![*error]);
    }
    errors.sort_by_key(|error| error.labels.first().map(|(span, _)| *span));
    Err(errors)
}

fn dead_ends<'a>(draft: &'a Draft) -> impl Iterator<Item = Diagnostic> + 'a {
    let mut is_left = vec![false; draft.places.len()];
    draft.entries.iter().for_each(|entry| is_left[entry.from as usize] = true);
    if draft.options.rates {
        // A row of zeros is how rates say that a state is absorbing.
        let has_rows = draft.options.format != Format::Delimited;
        let rows = is_left.iter_mut().zip(&draft.places);
        rows.for_each(|(is_left, (_, row))| *is_left |= has_rows || row.is_some());
    }
    is_left.into_iter().positions(|is_left| !is_left).map(|label| {
        let (lack, otherwise) = match draft.options.observed {
            true => ("no observation follows", "remove it, as its row cannot be estimated"),
            false => ("no move leaves", "remove it if it holds totals"),
        };
        let help = format!(
            "if it is an end state, --absorbing lets it stay where it is; otherwise check its spelling, or {otherwise}"
        );
        let message = format!("{lack} {}", draft.name(label as Label));
        Diagnostic::error(&LABEL, message).label(draft.place(label as Label), "").help(help)
    })
}

fn doubtful_number(punctuation: &Punctuation) -> Option<Diagnostic> {
    let Punctuation::Doubtful(cell, span) = punctuation else { return None };
    let whole = cell.replace(['.', ','], "");
    let error = Diagnostic::error(&NUMBER, format!("`{cell}` could be {whole}, or a decimal"));
    let help = format!("write {whole} with no thousands separator, or the decimal as {cell}0");
    Some(error.label(*span, "").help(help))
}

/// A draft whose entries are between states, and sorted.
pub struct Sorted<'a> {
    pub draft: Draft<'a>,
    starts: Vec<u32>,
    pub figures: Vec<Figure>,
    /// The sum of each row.
    pub totals: Vec<Scalar>,
    pub precision: Option<Precision>,
}

impl<'a> Sorted<'a> {
    fn new(mut draft: Draft<'a>) -> Outcome<Self> {
        if draft.entries.is_empty() {
            let error = Diagnostic::error(&SHAPE, "this table lists no move");
            return Err(error.help("add a line for each move").into());
        }
        // States with no row come last.
        let mut rank = vec![State::MAX; draft.places.len()];
        (0..).zip(&draft.order).for_each(|(state, &label)| rank[label as usize] = state);
        for (label, rank) in (0..).zip(&mut rank).filter(|(_, rank)| **rank == State::MAX) {
            *rank = draft.order.len() as State;
            draft.order.push(label);
        }
        let mut starts = vec![0; rank.len() + 1];
        for entry in &mut draft.entries {
            (entry.from, entry.to) = (rank[entry.from as usize], rank[entry.to as usize]);
            starts[entry.from as usize + 1] += 1;
        }
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        draft.entries.sort_unstable_by_key(|entry| (entry.from, entry.to, entry.line));
        let figures = std::mem::take(&mut draft.figures).into_iter().collect();
        let sorted = Self { draft, starts, figures, totals: Vec::new(), precision: None };
        // PRISM writes a move once for each action that makes it.
        let must_differ = sorted.draft.options.format != Format::Prism;
        let same = |(a, b): &(&Entry, &Entry)| must_differ && (a.from, a.to) == (b.from, b.to);
        let Some((first, again)) = sorted.draft.entries.iter().tuple_windows().find(same) else {
            return Ok(sorted);
        };
        let (from, to) = (sorted.name(first.from), sorted.name(first.to));
        Err(Diagnostic::error(&LABEL, format!("the move {from} → {to} is listed twice"))
            .label(again.line, "again here")
            .label(first.line, "first here")
            .help("remove one line, or add the two up")
            .into())
    }

    pub fn states(&self) -> std::ops::Range<State> {
        0..self.draft.order.len() as State
    }

    pub fn name(&self, state: State) -> String {
        self.draft.name(self.draft.order[state as usize])
    }

    pub fn names(&self, states: &[State]) -> String {
        let names = states.iter().take(sums::NAMED).map(|&state| self.name(state)).join(", ");
        names + if states.len() > sums::NAMED { ", …" } else { "" }
    }

    pub fn place(&self, state: State) -> Span {
        self.draft.place(self.draft.order[state as usize])
    }

    pub fn row(&self, state: State) -> &[Entry] {
        let state = state as usize;
        &self.draft.entries[self.starts[state] as usize..self.starts[state + 1] as usize]
    }

    pub fn value(&self, entry: &Entry) -> &Scalar {
        &self.figures[entry.figure as usize].value
    }

    /// How far the sum of a row is from 1, if rounding alone could put it there.
    pub fn rounding(&self, state: State) -> Option<f64> {
        let miss = approximate(&(&self.totals[state as usize] - &Scalar::ONE)).abs();
        (miss <= self.precision?.slack(self.row(state).len()) && is_near_one(1.0 + miss))
            .then_some(miss)
    }

    /// Whether a row is of floats that sum to 1 as well as floats can.
    pub fn is_float_row(&self, state: State) -> bool {
        self.precision.is_some_and(Precision::is_floats) && self.rounding(state).is_some()
    }

    /// Adds within the budget: unrelated denominators make a long sum dear.
    pub fn add(&self, total: &Scalar, entry: &Entry) -> Result<Scalar, Exceeded> {
        let term = self.value(entry);
        if total.as_words().is_none() {
            self.draft.budget.spend(total.bits() / 64 * (term.bits() / 64 + 16))?;
        }
        Ok(total + term)
    }

    fn finish(mut self) -> Outcome<Imported> {
        let is_shortened = floats::shorten(&mut self.figures, self.draft.budget);
        let total =
            |state| self.row(state).iter().try_fold(Scalar::ZERO, |sum, it| self.add(&sum, it));
        self.totals = self.states().map(total).try_collect().map_err(beyond)?;
        if self.draft.options.rates {
            return rates::finish(self, is_shortened);
        }
        let mut totals = self.totals.iter().filter(|total| !total.is_zero());
        let is_sound = totals.clone().all(Scalar::is_one);
        let is_near = is_sound || totals.all(|total| is_near_one(approximate(total)));
        self.precision = Precision::of(&self.figures, is_sound);
        let mut notes = vec![self.reading()];
        // A sound table with fewer digits may have been typed, and is then meant as it stands.
        let floats = self
            .precision
            .filter(|it| it.is_floats() && (it.is_full() || is_shortened || !is_sound));
        notes.extend(floats.and_then(|precision| self.take_fractions(precision)));
        sums::check(&self)?;
        let tolerance = self.precision.filter(|it| it.is_floats()).map(|it| self.tolerance(it));
        notes.extend(tolerance.map(|tolerance| self.note_on_floats(tolerance)));
        let precision = self.precision.filter(|it| is_near && (it.digits > 2 || !is_sound));
        let (space, kernel) = (self.space().map_err(beyond)?, self.kernel().map_err(beyond)?);
        let entries =
            if self.draft.options.observed { Entries::Counts } else { Entries::Probabilities };
        Ok(Imported { space, kernel, entries, notes, tolerance, precision })
    }

    pub fn reading(&self) -> Diagnostic {
        let Draft { options, reading, left_out, .. } = &self.draft;
        // A misspelt label shows as a state that is never left, or never entered.
        let mut is_entered = vec![false; self.totals.len()];
        self.draft.entries.iter().for_each(|entry| is_entered[entry.to as usize] = true);
        let never = |verb: &str, is_never: &dyn Fn(State) -> bool| {
            let states = self.states().filter(|&state| is_never(state)).collect_vec();
            (!states.is_empty()).then(|| format!("never {verb}: {}", self.names(&states)))
        };
        let lines = if *left_out == 1 { "line" } else { "lines" };
        let clauses = [
            Some(format!("read as {reading}")),
            (*left_out > 0).then(|| format!("without {left_out} {lines} of titles or notes")),
            options.transpose.then(|| "transposed".into()),
            options.normalize.then(|| "each row divided by its sum".into()),
            never("entered", &|state| !is_entered[state as usize]),
            never("left", &|state| self.row(state).is_empty()),
        ];
        Diagnostic::new(&READING, Severity::Note, clauses.into_iter().flatten().join("; "))
    }

    /// Puts fractions in place of the floats, if each stands for one and every row then sums to 1.
    fn take_fractions(&mut self, precision: Precision) -> Option<Diagnostic> {
        let fractions = self.figures.iter().map(|figure| precision.fraction(figure));
        let fractions: Vec<_> = fractions.collect::<Option<_>>()?;
        let fraction = |entry: &Entry| &fractions[entry.figure as usize];
        for row in self.states().map(|state| self.row(state)).filter(|row| !row.is_empty()) {
            let add = |total: Scalar, entry: &Entry| {
                // However small a move is, it is not taken away.
                let is_kept = entry.from == entry.to || !fraction(entry).is_zero();
                Some(&total + fraction(entry)).filter(|total| is_kept && total.bits() < 1024)
            };
            row.iter().try_fold(Scalar::ZERO, add).filter(Scalar::is_one)?;
        }
        let changed =
            self.draft.entries.iter().find(|entry| fraction(entry) != self.value(entry))?;
        let label = format!("{} is read as {}", decimal(self.value(changed))?, fraction(changed));
        let message = "each float is read as the simple fraction that it stands for; every row \
            then sums to exactly 1";
        let note = Diagnostic::new(&FLOATS, Severity::Note, message).label(changed.line, label);
        self.figures = fractions.into_iter().map(Figure::exact).collect();
        self.totals
            .iter_mut()
            .filter(|total| !total.is_zero())
            .for_each(|total| *total = Scalar::ONE);
        self.precision = None;
        Some(note)
    }

    /// The entry that makes up what a row of floats lacks. The diagonal does where it can, as
    /// neither the invariant distribution nor any flow between states depends on it.
    fn rest(&self, state: State) -> Option<&Entry> {
        let (row, precision) =
            (self.row(state), self.precision.filter(|_| self.is_float_row(state))?);
        let has_room = |entry: &&Entry| {
            entry.to == state && approximate(self.value(entry)) > 2.0 * precision.slack(row.len())
        };
        let larger =
            |a: &&Entry, b: &&Entry| self.value(a).compare(self.value(b)).expect("numbers");
        row.iter().find(has_room).or_else(|| row.iter().max_by(larger))
    }

    /// What the entry that makes up a row becomes. A diagonal that was rounded below 0 counts as 0.
    fn made_up(&self, rest: &Entry) -> Scalar {
        let others = self.row(rest.from).iter().filter(|&entry| !std::ptr::eq(entry, rest));
        let others = others.map(|entry| self.value(entry)).filter(|value| !is_negative(value));
        &Scalar::ONE - &others.sum::<Scalar>()
    }

    fn tolerance(&self, precision: Precision) -> Tolerance {
        let moves = self.draft.entries.iter().filter(|entry| entry.from != entry.to);
        let least =
            moves.map(|entry| self.value(entry)).min_by(|a, b| a.compare(b).expect("numbers"));
        let rests = self.states().filter_map(|state| self.rest(state).filter(|it| it.to != state));
        let shift = |rest| {
            approximate(&(&self.made_up(rest) - self.value(rest))).abs()
                / approximate(self.value(rest))
        };
        let shift = rests.map(shift).fold(0.0, f64::max);
        precision.tolerance(self.totals.len(), least.map_or(1.0, approximate), shift)
    }

    pub fn floats_within(&self, tolerance: Tolerance) -> Diagnostic {
        let digits = self.precision.map_or(0, |precision| precision.digits);
        let message = format!(
            "the entries are floats of up to {digits} digits, so balance is stated within a share \
             of {tolerance}"
        );
        Diagnostic::new(&FLOATS, Severity::Note, message)
    }

    fn note_on_floats(&self, tolerance: Tolerance) -> Diagnostic {
        let mut note = self.floats_within(tolerance);
        let miss = self.states().filter_map(|state| self.rounding(state)).fold(0.0, f64::max);
        if miss > 0.0 {
            note.message += &format!(
                "; rows miss 1 by up to {miss:.0e}, which the diagonal or else the largest \
                 entry makes up"
            );
        }
        note
    }

    fn kernel(&self) -> Result<Matrix, Exceeded> {
        Matrix::from_rows(self.totals.len(), self.draft.budget, |state, builder| {
            let (total, rest) = (&self.totals[state as usize], self.rest(state));
            if total.is_zero() {
                builder.push(state, Scalar::ONE);
            }
            for entry in self.row(state).iter().filter(|entry| !is_negative(self.value(entry))) {
                let value = match rest {
                    Some(rest) if std::ptr::eq(entry, rest) => self.made_up(rest),
                    None if !total.is_one() && !self.draft.options.observed => {
                        self.value(entry).over(total).expect("it has a move")
                    }
                    _ => self.value(entry).clone(),
                };
                builder.push(entry.to, value);
            }
            Ok(())
        })
    }

    pub fn space(&self) -> Result<StateSpace, Exceeded> {
        let names = self.draft.order.iter().map(|&label| &*self.draft.labels[label as usize]);
        let next = |(a, b): (&str, &str)| {
            integer(a).zip(integer(b)).is_some_and(|(a, b)| a.checked_add(1) == Some(b))
        };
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

pub fn is_negative(value: &Scalar) -> bool {
    value.sign().is_some_and(|sign| sign.is_lt())
}

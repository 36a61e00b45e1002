//! The chances of moving in several steps, by the Chapman–Kolmogorov equations.

use super::setting::{Setting, Start};
use crate::chain::{Vector, product};
use crate::explain::parameters::ask_core;
use crate::explain::parameters::combination::Wanted;
use crate::explain::parameters::spectral::{by_eigenvalues, power_entry};
use crate::explain::parameters::transition::{at_time, transition_letter};
use crate::explain::prelude::*;
use crate::proof::{Fact, evolved};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The most characters across a table that has many columns.
const WIDEST: usize = 80;

/// Some steps from a state, or from the starting law.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Leap {
    pub from: Option<State>,
    pub steps: Scalar,
}

/// The rows of the kernel's powers, and the laws of the chain, as far as they have been needed.
pub struct Rows<'s, 'a> {
    setting: &'s Setting<'a>,
    found: FxHashMap<Leap, Vec<Scalar>>,
    budget: Budget,
    start_key: u64,
    /// For rates, the letter of exp(t·Q).
    transition: Term,
}

impl<'s, 'a> Rows<'s, 'a> {
    pub fn new(page: &Page, setting: &'s Setting<'a>) -> Self {
        let (budget, start_key) = (page.detail.side_budget(), setting.start_key());
        Self {
            setting,
            found: FxHashMap::default(),
            budget,
            start_key,
            transition: transition_letter(&page.names),
        }
    }

    pub fn row(&mut self, log: LogView, leap: &Leap) -> Outcome<&[Scalar]> {
        if !self.found.contains_key(leap) {
            let kernel = &self.setting.kernel.value;
            let start = match leap.from {
                Some(state) => Vector::point(kernel.size(), state),
                None => self.setting.start_law().into_iter().collect(),
            };
            let row = match leap.steps.as_i64() {
                _ if self.setting.kernel.is_rates => {
                    ask_core(log, |cx| Ok(evolved(cx, &[start], kernel, &leap.steps)))?
                        .map_err(|_| Gap::Unsuited)?
                        .remove(0)
                }
                Some(steps) => product::vector_power(&start, kernel, steps as u64, &self.budget)?,
                None if leap.steps.is_symbolic() => {
                    let matrix = Fact::from(Value::Matrix(kernel.clone()));
                    let facts = [&start.into(), &matrix, &leap.steps.clone().into()];
                    match ask_core(log, |cx| cx.apply(&Op::Evolve, &facts))?.value() {
                        Value::Vector(row) => Vector::clone(&row),
                        _ => return Err(Gap::fault()),
                    }
                }
                None => return Err(Gap::TooLong),
            };
            self.found.insert(leap.clone(), row.entries());
        }
        Ok(&self.found[leap])
    }

    fn name(&self, leap: &Leap, to: Term) -> Term {
        let kernel = &self.setting.kernel;
        let power = match leap.steps.is_one() {
            _ if kernel.is_rates => self.transition.clone().subscript((&leap.steps).into()),
            true => kernel.name.clone(),
            false => kernel.name.clone().power((&leap.steps).into()),
        };
        match (leap.from, &self.setting.start) {
            (Some(from), _) => power.call([kernel.notation.state(from), to]),
            (_, Start::Law(law)) if leap.steps.is_zero() => law.name.clone().call([to]),
            (_, Start::Law(law)) => Term::Juxtaposed(vec![law.name.clone(), power]).call([to]),
            _ => Term::Ellipsis,
        }
    }

    /// `Kⁿ(i, j)` or `(μKⁿ)(j)`, from a row that has been found.
    pub fn entry(&self, leap: &Leap, to: State) -> Term {
        let (kernel, value) = (&self.setting.kernel, self.found[leap][to as usize].clone());
        match (leap.from, leap.steps.as_i64()) {
            (Some(from), Some(1)) if !kernel.is_rates => kernel.at(from, to),
            _ => self.name(leap, kernel.notation.state(to)).known(value),
        }
    }

    fn topic(&self, leap: &Leap, to: Option<State>) -> Topic {
        let law = leap.from.is_none().then_some(self.start_key);
        self.setting.topic(format!("row {:?} {law:?} {} {to:?}", leap.from, leap.steps))
    }

    fn is_known(&self, page: &Page, leap: &Leap, to: Option<State>) -> bool {
        leap.steps.as_i64().is_some_and(|steps| steps <= i64::from(leap.from.is_some()))
            || page.has_seen(&self.topic(leap, None))
            || page.has_seen(&self.topic(leap, to))
    }

    /// Finds these entries, unless the reader has them.
    pub fn derive(&mut self, page: &mut Page, used: &[(Leap, State)]) -> Outcome {
        if self.setting.kernel.is_rates {
            return self.derive_from_rates(page, used);
        }
        let is_new = |(leap, to): &&(Leap, State)| !self.is_known(page, leap, Some(*to));
        let new: Vec<_> = used.iter().filter(is_new).unique().cloned().collect();
        let is_near = |(leap, _): &(Leap, State)| {
            leap.steps.as_i64().is_some_and(|steps| steps as usize <= page.detail.at_most(DOZEN))
        };
        let (near, mut far): (Vec<_>, Vec<_>) = new.into_iter().partition(is_near);
        let is_many = near.len() > FEW;
        if !near.is_empty() && !page.attempt(|page| self.step_by_step(page, &near, is_many))? {
            far.extend(near);
        }
        let (formulas, far): (Vec<_>, Vec<_>) =
            far.into_iter().partition(|(leap, _)| leap.steps.is_symbolic());
        for leap in formulas.iter().map(|(leap, _)| leap).unique() {
            let wanted = formulas.iter().filter(|(own, _)| own == leap).map(|(_, to)| *to);
            if !page.attempt(|page| self.by_eigenvalues(page, leap, &wanted.collect_vec()))? {
                self.closed_form(page, leap)?;
            }
        }
        if !far.is_empty() {
            page.say(sentence!["Multiplying by ", &self.setting.kernel.name, " repeatedly gives"]);
        }
        page.check_each(&far.iter().collect_vec(), "entry", |page, (leap, to)| {
            let entry = self.entry(leap, *to);
            evaluate(page, entry.clone(), entry)
        })
    }

    fn derive_from_rates(&self, page: &mut Page, used: &[(Leap, State)]) -> Outcome {
        let (rates, mut parts) = (&self.setting.kernel, Vec::new());
        for (leap, to) in used.iter().filter(|(leap, _)| !leap.steps.is_zero()) {
            parts.push((leap, leap.from.map(|from| (from, *to))));
        }
        page.check_each(
            &parts.into_iter().unique().collect_vec(),
            "entry",
            |page, (leap, place)| {
                let row = &self.found[leap][..];
                let (wanted, values) = match (place, &self.setting.start) {
                    (Some((from, to)), _) => (Wanted::Entry(from, to), &row[to as usize..][..1]),
                    (None, Start::Law(law)) => (Wanted::Law(law), row),
                    (None, _) => return Err(Gap::fault()),
                };
                at_time(page, rates, &leap.steps, wanted, values)
            },
        )
    }

    /// Finds a whole row with all those before it, if that makes a short table.
    pub fn derive_row(&mut self, page: &mut Page, leap: &Leap) -> Outcome {
        let is_near = leap.steps.as_i64().is_some_and(|steps| steps as usize <= DOZEN);
        if is_near && !self.is_known(page, leap, None) {
            page.attempt(|page| self.step_by_step(page, &[(leap.clone(), 0)], true))?;
        }
        Ok(())
    }

    /// A table of whole rows, and then the entries that are wanted from the next ones, unless
    /// those are `tabled` too.
    fn step_by_step(&mut self, page: &mut Page, wanted: &[(Leap, State)], tabled: bool) -> Outcome {
        let mut whole = Vec::new();
        for from in wanted.iter().map(|(leap, _)| leap.from).unique() {
            let own = wanted.iter().filter(|(leap, _)| leap.from == from);
            let last = own.filter_map(|(leap, _)| leap.steps.as_i64()).max().or_fault()?;
            let last = if tabled { last } else { last - 1 };
            let leaps = (1..=last).map(|steps| Leap { from, steps: steps.into() });
            whole.extend(leaps.filter(|leap| !self.is_known(page, leap, None)));
        }
        let mut table = Vec::new();
        let (_, j) = page.names.state_letters();
        for leap in &whole {
            table.push((self.name(leap, j.clone()).into(), self.row(page.log, leap)?.to_vec()));
            page.note_seen(self.topic(leap, None), self.setting.question);
        }
        let rule = "By the Chapman–Kolmogorov equations, each further step is a product with ";
        self.setting.say_once(page, sentence![rule, &self.setting.kernel.name, "."]);
        if let Some(first) = whole.first() {
            let to = self.found[first].iter().position(|entry| !entry.is_zero()).or_fault()?;
            let example = self.one_more_step(page, first, to as State)?;
            page.equation("for example", example);
            table_by_state(page, j, |notation, state| notation.state(state), table, None)?;
        }
        for (leap, to) in wanted.iter().filter(|(leap, _)| !whole.contains(leap)) {
            let equation = self.one_more_step(page, leap, *to)?;
            page.equation("", equation);
            page.note_seen(self.topic(leap, Some(*to)), self.setting.question);
        }
        Ok(())
    }

    fn one_more_step(&mut self, page: &Page, leap: &Leap, to: State) -> Outcome<Equation> {
        let (kernel, steps) = (&self.setting.kernel, &leap.steps - &Scalar::ONE);
        let before = Leap { from: leap.from, steps };
        let row = self.row(page.log, &before)?;
        let mut through = kernel.sources(to);
        through.retain(|&state| !row[state as usize].is_zero());
        let sum = sum_of(page, &through, |&i| self.entry(&before, i).times(kernel.at(i, to)))?;
        worked_out(page.detail, Some(self.entry(leap, to)), sum, None)
    }

    /// Some entries of a row, as formulas in the number of steps.
    fn by_eigenvalues(&self, page: &mut Page, leap: &Leap, wanted: &[State]) -> Outcome {
        let kernel = &self.setting.kernel;
        match (leap.from, &self.setting.start) {
            (Some(from), _) => page.check_each(wanted, "entry", |page, to| {
                page.note_seen(self.topic(leap, Some(to)), self.setting.question);
                power_entry(page, kernel, &leap.steps, from, to)
            }),
            (None, Start::Law(law)) => {
                page.note_seen(self.topic(leap, None), self.setting.question);
                by_eigenvalues(page, kernel, &leap.steps, Wanted::Law(law))
            }
            (None, _) => Err(Gap::fault()),
        }
    }

    /// A row as formulas that are only stated.
    fn closed_form(&mut self, page: &mut Page, leap: &Leap) -> Outcome {
        let kernel = page.detail.small(&self.setting.kernel)?;
        page.note_seen(self.topic(leap, None), self.setting.question);
        page.say(sentence![
            "After ",
            &leap.steps,
            " steps, each chance is a combination of powers of the eigenvalues of ",
            &kernel.name,
            ", which its first values fix:"
        ]);
        for to in kernel.states() {
            let entry = self.entry(leap, to);
            evaluate(page, entry.clone(), entry)?;
        }
        page.close_with("These formulas were checked by induction on the number of steps.")
    }
}

/// Rows of numbers by state, and perhaps one more column. States that have only zeros are left
/// out, and so is the middle of a long table.
pub fn table_by_state(
    page: &mut Page,
    corner: Term,
    title: impl Fn(Notation, State) -> Term,
    rows: Vec<(Sentence, Vec<Scalar>)>,
    beside: Option<(Term, &[Scalar])>,
) -> Outcome {
    let is_used = |&state: &State| rows.iter().any(|row| !row.1[state as usize].is_zero());
    let columns: Vec<_> = page.log.space().states().filter(is_used).collect();
    if columns.len() > page.detail.at_most(DOZEN) {
        return Err(Gap::TooLong);
    }
    let titles = columns.iter().map(|&state| title(page.notation, state));
    let titles = titles.chain(beside.iter().map(|(title, _)| title.clone())).map(Sentence::from);
    let header: Vec<_> = std::iter::once(corner.into()).chain(titles).collect();
    let figure = |number: &Scalar| match Term::from(number) {
        long if !is_readable(page.detail, &long) => cell(page, &number.clone().into(), false),
        short => short.into(),
    };
    let line = |place: usize| {
        let (title, row) = &rows[place];
        let numbers = columns.iter().map(|&state| &row[state as usize]);
        let numbers = numbers.chain(beside.iter().map(|(_, column)| &column[place]));
        std::iter::once(title.clone()).chain(numbers.map(figure)).collect::<Vec<_>>()
    };
    let shown = page.detail.all_or(rows.len(), DOZEN + 1, FEW);
    let mut lines: Vec<_> = (0..shown).map(line).collect();
    if shown < rows.len() {
        lines.extend([vec![Term::Ellipsis.into(); header.len()], line(rows.len() - 1)]);
    }
    let width =
        |line: &Vec<Sentence>| line.iter().map(|cell| cell.to_string().len() + 2).sum::<usize>();
    if columns.len() > FEW + 1 && lines.iter().any(|line| width(line) > page.detail.at_most(WIDEST))
    {
        return Err(Gap::TooLong);
    }
    page.table(header, lines);
    Ok(())
}

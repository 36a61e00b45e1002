//! Values as the reader sees them: on a line, as a matrix, or as a table of states.

use super::Explainer;
use super::page::{DOZEN, FEW, Written};
use super::reading::item_at;
use super::stages::{decimal_beside, exact_decimal, look_decimal, look_like_floats, typed_decimal};
use crate::chain::{Matrix, State, Value};
use crate::derivation::{Relation, Sentence, Step, Term, counted};
use crate::number::Scalar;
use crate::proof::{Node, Op};
use crate::sentence;

/// The most characters of a vector or list that is set within a line.
const INLINE: usize = 64;
/// The most states of a vector that is listed whole as an answer.
const LISTED: usize = 32;
/// A denominator with more terms than this gets a letter in a table.
const LONG_DENOMINATOR: usize = 4;

impl Explainer<'_> {
    /// The value of a step as it is printed: a `round` as a decimal, a long list cut short.
    pub fn value(&self, node: Node) -> Term {
        if let Some(term) = self.value_by_cases(node) {
            return term;
        }
        let Ok(value) = self.value_of(node) else { return Term::Ellipsis };
        let term = match self.is_full() {
            true => Term::from_value(&value, self.log.space(), usize::MAX),
            false => self.literal(&value, &mut (DOZEN * DOZEN)),
        };
        match self.rounded_to(node) {
            Some(digits) => {
                each_number(term, &|number| number.to_decimal(digits).map(Term::Decimal))
            }
            None => term,
        }
    }

    pub(super) fn rounded_to(&self, node: Node) -> Option<usize> {
        let node = self.definition(node);
        let [_, digits] = self.arguments(node).ok().filter(|_| *self.op(node) == Op::Round)?;
        self.natural(digits).ok().filter(|&digits| digits <= 1000).map(|digits| digits as usize)
    }

    /// `title = value ≈ decimal`, without repeating a title that is the value.
    pub(super) fn with_value(&self, title: Term, node: Node) -> Term {
        self.stated_as(title, node, self.value(node))
    }

    /// [`Explainer::with_value`], given how the value is written.
    pub(super) fn stated_as(&self, title: Term, node: Node, value: Term) -> Term {
        if value == Term::Ellipsis {
            return title;
        }
        let last = match &title {
            Term::Related(_, rest) => rest.last().map_or(&title, |(_, side)| side),
            _ => &title,
        };
        let decimal = if let Term::Number(number) = &value { decimal_beside(number) } else { None };
        let is_claim = matches!(self.value_of(node), Ok(Value::Truth(_)));
        let stated = match title {
            _ if last.to_string() == value.to_string() => title,
            Term::Related(..) if is_claim => Term::Spaced(vec![title, Term::word("is"), value]),
            // Without brackets, the value would seem to be that of the last operand.
            Term::Spaced(_) if is_claim => {
                Term::Spaced(vec![title.group(), Term::word("is"), value])
            }
            Term::Spaced(ref parts) if parts[0] == Term::word("if") => title.group().equals(value),
            _ => title.equals(value),
        };
        decimal.into_iter().fold(stated, |stated, (relation, side)| stated.related(relation, side))
    }

    pub(super) fn fits_inline(&self, node: Node) -> bool {
        match self.value_of(node) {
            Ok(Value::Matrix(_)) => false,
            Ok(Value::Table(table)) if table.columns.is_some() => false,
            Ok(Value::Vector(_) | Value::Table(_)) => {
                self.log.space().len() <= DOZEN && self.is_short(&self.value(node))
            }
            _ => true,
        }
    }

    fn is_short(&self, term: &Term) -> bool {
        let is_long = |item: &Term| matches!(item, Term::Number(n) if decimal_beside(n).is_some());
        !matches!(term, Term::Tuple(items) if items.iter().any(is_long))
            && term.to_string().chars().count() <= INLINE
    }

    /// The value of a `show`: exact, however long its numbers are.
    pub(super) fn present_answer(&mut self, node: Node) -> Written {
        self.present_node(node, true)
    }

    /// The value of a step under its name, as working.
    pub(super) fn present(&mut self, node: Node) -> Written {
        self.present_node(node, false)
    }

    fn present_node(&mut self, node: Node, exact: bool) -> Written {
        let (name, value) = (self.name(node), self.value_of(node)?);
        let name =
            if matches!(name, Term::Tuple(_) | Term::Matrix { .. }) { None } else { Some(name) };
        let is_given = matches!(self.op(self.definition(node)), Op::Literal(_) | Op::Sequence);
        let small = self.log.space().len() <= DOZEN;
        match &value {
            _ if small && self.rounded_to(node).is_some() => {
                self.state_value(name, self.value(node))
            }
            Value::Matrix(matrix) if !small => self.list_rows(name, matrix, exact),
            Value::Matrix(matrix) if is_given && look_like_floats(matrix.pool().iter()) => {
                self.state_value(name, each_number(self.value(node), &typed_decimal));
            }
            Value::Matrix(_) => self.present_matrix(name, self.value(node), exact),
            Value::Table(table) if table.columns.is_some() => {
                self.present_matrix(name, self.value(node), exact);
            }
            Value::Vector(_) | Value::Table(_) => self.present_vector(name, &value, exact),
            _ => self.state_value(name, self.value(node)),
        }
        Ok(())
    }

    fn state_value(&mut self, name: Option<Term>, value: Term) {
        self.display(match name {
            Some(name) => name.equals(value),
            None => value,
        });
    }

    /// Entries that were surely typed as decimals are shown so; long fractions get decimals too.
    pub(super) fn present_matrix(&mut self, name: Option<Term>, matrix: Term, exact: bool) {
        let Term::Matrix { labels, rows } = matrix else { return self.state_value(name, matrix) };
        let numbers: Vec<_> = rows.iter().flatten().filter_map(Term::value).collect();
        let readable = rows.iter().flatten().all(|entry| self.is_readable(entry));
        let labels = match labels.len() == self.log.space().len() {
            true => self.log.space().states().map(|state| self.notation.state(state)).collect(),
            false => labels,
        };
        let matrix = Term::Matrix { labels, rows };
        if look_decimal(numbers.iter()) {
            return self.state_value(name, each_number(matrix, &exact_decimal));
        }
        if exact || readable {
            self.state_value(name.clone(), matrix.clone());
        }
        if (exact || !readable) && numbers.iter().any(|number| decimal_beside(number).is_some()) {
            let rounded = |n: &Scalar| n.as_i64().map_or_else(|| Term::decimal(n), |_| None);
            let name = name.unwrap_or(Term::Ellipsis);
            self.display(name.related(Relation::Approximately, each_number(matrix, &rounded)));
        }
    }

    /// A short vector on a line, and any other as a table.
    pub(super) fn present_vector(&mut self, name: Option<Term>, vector: &Value, exact: bool) {
        let size = self.log.space().len();
        if size <= DOZEN {
            let tuple = Term::from_value(vector, self.log.space(), DOZEN);
            if self.is_short(&tuple) {
                return self.state_value(name, tuple);
            }
        }
        let shown = match size {
            _ if exact && size <= LISTED => size,
            _ if exact && !self.is_full() => DOZEN,
            _ => self.shown(size),
        };
        let denominator = self.name_denominator(vector);
        let row = |state| {
            let entry = item_at(vector, &[state]).unwrap_or(Value::Infinity);
            let over = denominator.as_ref().zip(entry.as_number().filter(|x| x.is_symbolic()));
            let over =
                over.and_then(|(z, x)| Some(Term::from(x * &z.value()?).over(z.clone()).into()));
            vec![
                self.notation.state(state as State).into(),
                over.unwrap_or_else(|| self.cell(&entry, exact)),
            ]
        };
        let mut rows: Vec<_> = (0..shown).map(row).collect();
        if shown < size {
            rows.push(vec![Term::Ellipsis.into(), counted(size - shown, "more state").into()]);
        }
        if let Some((letter, total)) = denominator.and_then(|z| Some((z.clone(), z.value()?))) {
            rows.push(vec!["where".into(), letter.equals(total.into()).into()]);
        }
        let header = vec!["state".into(), name.map_or_else(|| "value".into(), Sentence::from)];
        self.push(Step::Table { header, rows });
    }

    /// Gives a letter to the long denominator that a vector of formulas repeats, if it has one.
    fn name_denominator(&self, vector: &Value) -> Option<Term> {
        let Value::Vector(vector) = vector else { return None };
        let below = Some(vector)
            .filter(|vector| vector.is_symbolic())?
            .entries()
            .into_iter()
            .map(|x| x.fraction().1);
        let longest = below
            .max_by_key(|below| below.bits())
            .filter(|below| below.terms().len() > LONG_DENOMINATOR)?;
        let (letter, total) = (self.letter(&["Z", "D", "C"]), Scalar::from(longest));
        Some(letter.known(total))
    }

    /// A number with its decimal; in working, a very long one is only its decimal.
    pub(super) fn cell(&self, value: &Value, exact: bool) -> Sentence {
        let term = Term::from_value(value, self.log.space(), DOZEN);
        match value.as_number().and_then(decimal_beside) {
            Some((relation, decimal)) if exact || self.is_readable(&term) => {
                term.related(relation, decimal).into()
            }
            Some((_, decimal)) => sentence!["about ", decimal],
            None => term.into(),
        }
    }

    /// The entries that are not 0, for the first rows of a large matrix.
    fn list_rows(&mut self, name: Option<Term>, matrix: &Matrix, exact: bool) {
        let shown =
            if exact { self.at_most(DOZEN).min(matrix.size()) } else { self.shown(matrix.size()) };
        let row = |from: State| {
            let count = matrix.cells(from).len();
            let most = if count <= self.at_most(DOZEN / 2) { count } else { FEW };
            let entry = |(to, entry): (State, &Scalar)| {
                sentence![self.notation.state(to), ": ", self.cell(&entry.clone().into(), exact)]
            };
            let more = (most < count).then(|| format!("and {} more", count - most).into());
            let entries = matrix.row(from).take(most).map(entry).chain(more);
            let list = entries.reduce(|list, entry| sentence![list, ",  ", entry]);
            vec![self.notation.state(from).into(), list.unwrap_or_else(|| "none".into())]
        };
        let mut rows: Vec<_> = (0..shown as State).map(row).collect();
        if shown < matrix.size() {
            let rest = counted(matrix.size() - shown, "more row");
            rows.push(vec![Term::Ellipsis.into(), rest.into()]);
        }
        let of = name.map_or_else(Sentence::default, |name| sentence![" of ", name]);
        let header = vec!["row".into(), sentence!["entries", of, " that are not 0"]];
        self.push(Step::Table { header, rows });
    }
}

/// Rewrites the numbers of a value where `change` gives another form.
fn each_number(term: Term, change: &dyn Fn(&Scalar) -> Option<Term>) -> Term {
    each_item(term, &|item| if let Term::Number(number) = item { change(number) } else { None })
}

/// Rewrites the single items of a value, however its lists nest, where `change` gives another form.
pub(super) fn each_item(term: Term, change: &dyn Fn(&Term) -> Option<Term>) -> Term {
    let all = |items: Vec<Term>| items.into_iter().map(|item| each_item(item, change)).collect();
    match term {
        Term::Tuple(items) => Term::Tuple(all(items)),
        Term::Set(items) => Term::Set(all(items)),
        Term::Matrix { labels, rows } => {
            Term::Matrix { labels, rows: rows.into_iter().map(all).collect() }
        }
        _ => change(&term).unwrap_or(term),
    }
}

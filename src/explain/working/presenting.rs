//! Values as the reader sees them: on a line, as a matrix, or as a table of states.

use crate::chain::Matrix;
use crate::explain::book::decimals::is_legible;
use crate::explain::parameters::budget;
use crate::explain::parameters::cases::value_by_cases;
use crate::explain::prelude::*;
use crate::number::Signs;
use crate::number::symbolic::{Definition, Variable};
use itertools::Itertools;

/// The most characters of a vector or list that is set within a line.
const INLINE: usize = 64;
/// The most states of a vector that is listed whole as an answer.
const LISTED: usize = 32;
/// A denominator with more terms than this gets a letter in a table.
const LONG_DENOMINATOR: usize = 4;

/// The value of a step as it is printed: a `round` as a decimal, a long list cut short.
pub fn printed_value(page: &Page, node: Node) -> Term {
    if let Some(term) = value_by_cases(page, node) {
        return term;
    }
    let Ok(value) = page.log.value_of(node) else { return Term::Ellipsis };
    let term = value.as_number().and_then(with_zero_apart);
    let term = term.unwrap_or_else(|| page.names.printed(&value));
    match rounded_to(page.log, node) {
        Some(digits) => each_number(term, &|number| number.to_decimal(digits).map(Term::Decimal)),
        None => term,
    }
}

/// A formula that holds 0ⁿ, as its value at 0 and a formula for the rest.
fn with_zero_apart(value: &Scalar) -> Option<Term> {
    let choices = value.variables().into_iter().filter_map(|x| match x.definition() {
        Definition::Choice(choice) => Some((x.clone(), choice.clone())),
        _ => None,
    });
    let (variable, choice) = choices.exactly_one().ok()?;
    let n =
        choice.test.variables().into_iter().exactly_one().ok().filter(Variable::is_parameter)?;
    let multiple = choice.test.over(&n.clone().into())?;
    (choice.signs == Signs::Zero && !multiple.is_symbolic()).then_some(())?;
    let with = |x, by| value.substitute(&[(x, by)], &budget()).ok().map(Term::from);
    let first = (with(n, Scalar::ZERO)?, Term::condition(&choice.test, Signs::Zero));
    let later = (with(variable, choice.otherwise.clone())?, Term::word("otherwise"));
    Some(Term::Cases(vec![first, later]).known(value.clone()))
}

pub fn rounded_to(log: LogView, node: Node) -> Option<usize> {
    let node = log.definition(node);
    let [_, digits] = log.arguments(node).ok().filter(|_| *log.op(node) == Op::Round)?;
    log.natural(digits).ok().filter(|&digits| digits <= 1000).map(|digits| digits as usize)
}

/// `title = value ≈ decimal`, without repeating a title that is the value.
pub fn with_value(page: &Page, title: Term, node: Node) -> Term {
    stated_as(page.log, title, node, printed_value(page, node))
}

/// [`with_value`], given how the value is written.
pub fn stated_as(log: LogView, title: Term, node: Node, value: Term) -> Term {
    if value == Term::Ellipsis {
        return title;
    }
    let last = match &title {
        Term::Related(_, rest) => rest.last().map_or(&title, |(_, side)| side),
        _ => &title,
    };
    let decimal = value.constant().and_then(decimal_beside);
    let is_claim = matches!(log.value_of(node), Ok(Value::Truth(_)));
    let stated = match title {
        _ if last.to_string() == value.to_string() => title,
        _ if log.value_of(node).is_ok_and(|value| value.is_bounded()) => {
            title.related(Relation::Approximately, value)
        }
        Term::Related(..) if is_claim => Term::Spaced(vec![title, Term::word("is"), value]),
        // Without brackets, the value would seem to be that of the last operand.
        Term::Spaced(_) if is_claim => Term::Spaced(vec![title.group(), Term::word("is"), value]),
        Term::Spaced(ref parts) if parts[0] == Term::word("if") => title.group().equals(value),
        _ => title.equals(value),
    };
    decimal.into_iter().fold(stated, |stated, (relation, side)| stated.related(relation, side))
}

pub fn fits_inline(page: &Page, node: Node) -> bool {
    match page.log.value_of(node) {
        Ok(Value::Matrix(_)) => false,
        Ok(Value::Bounded(kind, Some(_))) => kind.dimensions() == Some(0),
        Ok(Value::Table(table)) if table.columns.is_some() => false,
        Ok(Value::Vector(_) | Value::Table(_)) => {
            page.log.space().len() <= DOZEN && is_short(&printed_value(page, node))
        }
        _ => true,
    }
}

fn is_short(term: &Term) -> bool {
    let is_long = |item: &Term| matches!(item, Term::Number(n) if decimal_beside(n).is_some());
    !matches!(term, Term::Tuple(items) if items.iter().any(is_long))
        && term.to_string().chars().count() <= INLINE
}

/// The value of a step under its name, as working.
pub fn present(page: &mut Page, node: Node) -> Outcome {
    present_as(page, node, false)
}

/// The value of a step under its name. If `exact`, its numbers are given however long they are.
pub fn present_as(page: &mut Page, node: Node, exact: bool) -> Outcome {
    let (name, value) = (page.names.of(node), page.log.value_of(node)?);
    let name = if matches!(name, Term::Tuple(_) | Term::Matrix { .. }) { None } else { Some(name) };
    let is_given = matches!(page.log.op(page.log.definition(node)), Op::Literal(_) | Op::Sequence);
    let small = page.log.space().len() <= DOZEN;
    match &value {
        _ if small && rounded_to(page.log, node).is_some() => {
            state_value(page, name, printed_value(page, node))
        }
        Value::Vector(vector) if let Some(digits) = rounded_to(page.log, node) => {
            let entry =
                |state| vector.get(state).to_decimal(digits).map_or(Term::Ellipsis, Term::Decimal);
            table_of_states(page, name, exact, |_, state| entry(state).into(), None);
        }
        // The headline has its first rows and columns as decimals.
        Value::Matrix(_) if exact && rounded_to(page.log, node).is_some() => {}
        Value::Bounded(..) => {
            let name = name.unwrap_or(Term::Ellipsis);
            page.display(name.related(Relation::Approximately, printed_value(page, node)));
        }
        Value::Matrix(matrix) if !small => list_rows(page, name, matrix, exact),
        Value::Matrix(matrix) if is_given && look_like_floats(matrix.pool().iter()) => {
            state_value(page, name, each_number(printed_value(page, node), &typed_decimal));
        }
        Value::Matrix(_) => present_matrix(page, name, printed_value(page, node), exact),
        Value::Table(table) if table.columns.is_some() => {
            present_matrix(page, name, printed_value(page, node), exact);
        }
        Value::Vector(_) | Value::Table(_) => present_vector(page, name, &value, exact),
        _ => state_value(page, name, printed_value(page, node)),
    }
    Ok(())
}

fn state_value(page: &mut Page, name: Option<Term>, value: Term) {
    page.display(name.into_iter().fold(value, |value, name| name.equals(value)));
}

/// Entries that were surely typed as decimals are shown so; long fractions get decimals too.
pub fn present_matrix(page: &mut Page, name: Option<Term>, matrix: Term, exact: bool) {
    let Term::Matrix { labels, rows } = matrix else { return state_value(page, name, matrix) };
    let numbers: Vec<_> = rows.iter().flatten().filter_map(Term::value).collect();
    let readable = rows.iter().flatten().all(|entry| is_legible(&page.names, entry));
    let labels = match labels.len() == page.log.space().len() {
        true => page.log.space().states().map(|state| page.notation.state(state)).collect(),
        false => labels,
    };
    let matrix = Term::Matrix { labels, rows };
    if look_decimal(numbers.iter()) {
        return state_value(page, name, each_number(matrix, &exact_decimal));
    }
    if readable || (exact && !page.names.in_decimals) {
        state_value(page, name.clone(), matrix.clone());
    }
    if (exact || !readable) && numbers.iter().any(|number| decimal_beside(number).is_some()) {
        let rounded = |n: &Scalar| n.as_i64().map_or_else(|| Term::decimal(n), |_| None);
        let name = name.unwrap_or(Term::Ellipsis);
        page.display(name.related(Relation::Approximately, each_number(matrix, &rounded)));
    }
}

pub fn present_power(page: &mut Page, kernel: &NamedMatrix, steps: u64, power: Matrix) {
    let power = Term::from_value(&power.into(), page.log.space(), usize::MAX);
    present_matrix(page, Some(kernel.raised(steps)), power, false);
}

/// A short vector on a line, and any other as a table.
pub fn present_vector(page: &mut Page, name: Option<Term>, vector: &Value, exact: bool) {
    let size = page.log.space().len();
    if size <= DOZEN {
        let tuple = Term::from_value(vector, page.log.space(), DOZEN);
        if is_short(&tuple) {
            return state_value(page, name, tuple);
        }
    }
    let denominator = name_denominator(&page.names, vector);
    let entry = |page: &Page, state: State| {
        let entry = item_at(vector, &[state as usize]).unwrap_or(Value::Infinity);
        let over = denominator.as_ref().zip(entry.as_number().filter(|x| x.is_symbolic()));
        let over = over.and_then(|(z, x)| {
            let share = Term::from(x * &z.value()?).over(z.clone());
            Some(as_decimal(x).map_or(share.clone(), |(sign, x)| share.related(sign, x)).into())
        });
        over.unwrap_or_else(|| cell(page, &entry, exact))
    };
    let note = denominator.clone().and_then(|z| Some(z.clone().equals(z.value()?.into())));
    table_of_states(page, name, exact, entry, note);
}

/// The entries of the first states, and then what a letter in them stands for.
fn table_of_states(
    page: &mut Page,
    name: Option<Term>,
    exact: bool,
    entry: impl Fn(&Page, State) -> Sentence,
    note: Option<Term>,
) {
    let size = page.log.space().len();
    let shown = match size {
        _ if exact && size <= LISTED => size,
        _ if exact && !page.detail.is_full() => DOZEN,
        _ => page.detail.shown(size),
    };
    let row = |state| vec![page.notation.state(state).into(), entry(page, state)];
    let mut rows: Vec<_> = (0..shown as State).map(row).collect();
    if shown < size {
        rows.push(vec![Term::Ellipsis.into(), counted(size - shown, "more state").into()]);
    }
    rows.extend(note.map(|note| vec!["where".into(), note.into()]));
    page.table(["state".into(), name.map_or_else(|| "value".into(), Sentence::from)], rows);
}

/// Gives a letter to the long denominator that a vector of formulas repeats, if it has one.
fn name_denominator(names: &Names, vector: &Value) -> Option<Term> {
    let Value::Vector(vector) = vector else { return None };
    let below = Some(vector)
        .filter(|vector| vector.is_symbolic())?
        .entries()
        .into_iter()
        .map(|x| x.fraction().1);
    let longest = below
        .max_by_key(|below| below.bits())
        .filter(|below| below.terms().len() > LONG_DENOMINATOR)?;
    let (letter, total) = (names.letter(&["Z", "D", "C"]), Scalar::from(longest));
    Some(letter.known(total))
}

/// A number with its decimal; in working, a very long one is only its decimal.
pub fn cell(page: &Page, value: &Value, exact: bool) -> Sentence {
    let term = Term::from_value(value, page.log.space(), DOZEN);
    match value.as_number().and_then(decimal_beside) {
        Some((relation, decimal)) if exact || is_readable(page.detail, &term) => {
            term.related(relation, decimal).into()
        }
        Some((_, decimal)) => sentence!["about ", decimal],
        None => term.into(),
    }
}

/// The entries that are not 0, for the first rows of a large matrix.
fn list_rows(page: &mut Page, name: Option<Term>, matrix: &Matrix, exact: bool) {
    let shown = if exact {
        page.detail.at_most(DOZEN).min(matrix.size())
    } else {
        page.detail.shown(matrix.size())
    };
    let row = |from: State| {
        let count = matrix.cells(from).len();
        let most = page.detail.all_or(count, DOZEN / 2, FEW);
        let entry = |(to, entry): (State, &Scalar)| {
            sentence![page.notation.state(to), ": ", cell(page, &entry.clone().into(), exact)]
        };
        let more = (most < count).then(|| format!("and {} more", count - most).into());
        let entries = matrix.row(from).take(most).map(entry).chain(more);
        let list = entries.reduce(|list, entry| sentence![list, ",  ", entry]);
        vec![page.notation.state(from).into(), list.unwrap_or_else(|| "none".into())]
    };
    let mut rows: Vec<_> = (0..shown as State).map(row).collect();
    if shown < matrix.size() {
        let rest = counted(matrix.size() - shown, "more row");
        rows.push(vec![Term::Ellipsis.into(), rest.into()]);
    }
    let of = name.map_or_else(Sentence::default, |name| sentence![" of ", name]);
    page.table(["row".into(), sentence!["entries", of, " that are not 0"]], rows);
}

/// Rewrites the numbers of a value where `change` gives another form.
pub fn each_number(term: Term, change: &dyn Fn(&Scalar) -> Option<Term>) -> Term {
    each_item(term, &|item| change(item.constant()?))
}

/// Rewrites the single items of a value, however its lists nest, where `change` gives another form.
pub fn each_item(term: Term, change: &dyn Fn(&Term) -> Option<Term>) -> Term {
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

pub fn state_set(page: &Page, states: &[State]) -> Term {
    page.notation.set(states, page.detail.at_most(DOZEN))
}

/// A walk, each of whose moves is confirmed to be possible.
pub fn checked_walk(page: &Page, kernel: &NamedMatrix, states: &[State]) -> Outcome<Term> {
    for step in states.windows(2) {
        Equation::new(kernel.at(step[0], step[1]), vec![(Relation::NotEqual, 0.into())])?;
    }
    Ok(page.notation.walk(states, page.detail.at_most(2 * DOZEN)))
}

/// "No path leads from a to b"
pub fn no_path(notation: Notation, from: State, goal: &Term) -> Sentence {
    sentence!["No path leads from ", notation.state(from), " to ", goal]
}

/// A state by its name, or a set of them.
pub fn goal_name(page: &Page, target: &[State]) -> Term {
    if let &[state] = target { page.notation.state(state) } else { state_set(page, target) }
}

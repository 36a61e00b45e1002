//! The values that a `draw` can give, each with its chance.

use super::Law;
use super::run::set;
use crate::chain::{State, Value};
use crate::diagnostic::Diagnostic;
use crate::eval::code::{Code, Pattern};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::machine::{Machine, pass_cost};
use crate::eval::values::{Chance, Datum, Space};
use crate::number::Scalar;

pub(super) enum Choice {
    /// A set or sequence, with the number of its items.
    Uniform(Datum, i64),
    /// None has chance 0.
    Listed(Vec<(Datum, Chance)>),
}

impl Choice {
    #[inline]
    pub fn len(&self) -> u64 {
        match self {
            Self::Uniform(_, count) => *count as u64,
            Self::Listed(items) => items.len() as u64,
        }
    }

    #[inline]
    pub fn get(&self, space: &Space, place: u64) -> (Datum, Chance) {
        match self {
            Self::Uniform(items, count) => (space.item(items, place), Chance::Words(1, *count)),
            Self::Listed(items) => items[place as usize].clone(),
        }
    }

    /// Work units for taking one item.
    #[inline]
    pub fn cost(&self) -> u64 {
        pass_cost(if let Self::Uniform(items, _) = self { items } else { &Datum::ZERO }, 0)
    }
}

impl Law {
    pub(super) fn choice(&self, machine: &mut Machine, pattern: &Pattern) -> Outcome<Choice> {
        match self {
            Self::Uniform(code) => {
                let (items, count) = items(machine, code)?;
                Ok(Choice::Uniform(items, count as i64))
            }
            Self::Weighted(code, weight) => weighted(machine, pattern, code, weight),
            Self::Row(kernel, state) => {
                let (whole, from) = (machine.known(kernel)?, machine.known(state)?);
                let Some(Value::Matrix(matrix)) = machine.inspect().specimen(&whole) else {
                    return Err(not_a_law(machine, "a kernel", &whole, kernel));
                };
                let from =
                    machine.space.state(&from).ok_or_else(|| machine.not_a_state(&from, state))?;
                over_states(
                    machine,
                    matrix.row(from).map(|(to, entry)| (to, entry.clone())),
                    kernel,
                )
            }
            Self::Distribution(code) => {
                let whole = machine.known(code)?;
                let Some(Value::Vector(vector)) = machine.inspect().specimen(&whole) else {
                    return Err(not_a_law(machine, "a distribution", &whole, code));
                };
                over_states(machine, vector.states().map(|state| (state, vector.get(state))), code)
            }
        }
    }
}

/// A set or sequence that is not empty, and small enough to run over.
#[inline]
fn items(machine: &mut Machine, code: &Code) -> Outcome<(Datum, u64)> {
    let items = machine.collection(code)?;
    let count = machine.space.count(&items).unwrap_or(0);
    machine.meter.admit_loop(count, pass_cost(&items, 0), false).at(code.span)?;
    if count == 0 {
        let help = "say what happens then, as in `if len(A) == 0 { return s }` before the draw";
        let error = Diagnostic::error(&codes::CHANCE, "there is nothing to draw");
        return Err(error.label(code.span, "this is empty").help(help).into());
    }
    Ok((items, count))
}

fn weighted(
    machine: &mut Machine,
    pattern: &Pattern,
    code: &Code,
    weight: &Code,
) -> Outcome<Choice> {
    let (items, count) = items(machine, code)?;
    machine.meter.afford(count)?;
    let (mut listed, mut total, cost) =
        (Vec::with_capacity(count as usize), Chance::ZERO, weight.cost());
    for item in machine.space.items(&items) {
        machine.meter.pay(pass_cost(&items, cost))?;
        set(machine, pattern, item.clone())?;
        let own =
            machine.number(weight).and_then(|own| non_negative(machine, &own, "weight", weight));
        let own = own.map_err(|halt| machine.with_bindings(halt, pattern))?;
        if !own.is_zero() {
            total = machine.plus(&total, &own)?;
            listed.push((item, own));
        }
    }
    if machine.comes_to(&total, 0)? {
        let error = Diagnostic::error(&codes::NO_WEIGHT, "the weights of this draw are all zero");
        let help = "say what happens then with an `if` before the draw";
        return Err(error.label(weight.span, "").help(help).into());
    }
    let share = match total {
        Chance::Words(top, bottom) => Chance::Words(bottom, top),
        Chance::Exact(total) => total.reciprocal().expect("it is proved not to be 0").into(),
    };
    for (_, own) in &mut listed {
        *own = machine.times(own, &share)?;
    }
    Ok(Choice::Listed(listed))
}

/// Any matrix or vector may stand after `from`, so the entries are checked here.
fn over_states(
    machine: &mut Machine,
    entries: impl Iterator<Item = (State, Scalar)>,
    code: &Code,
) -> Outcome<Choice> {
    let (mut listed, mut total) = (Vec::new(), Chance::ZERO);
    for (state, entry) in entries {
        machine.meter.pay(entry.cost() + 40)?;
        let chance = non_negative(machine, &entry, "chance", code)?;
        if !chance.is_zero() {
            total = machine.plus(&total, &chance)?;
            listed.push((machine.space.datum(state), chance));
        }
    }
    if !machine.comes_to(&total, 1)? {
        let message =
            format!("the chances of this draw sum to {}, not 1", errors::number(&total.scalar()));
        let help =
            "draw from a `kernel` or a `dist`; for weights, write `draw t in states ~ WEIGHT`";
        return errors::refuse(&codes::CHANCE, message, code.span, help);
    }
    Ok(Choice::Listed(listed))
}

#[inline]
fn non_negative(
    machine: &mut Machine,
    number: &Scalar,
    noun: &str,
    code: &Code,
) -> Outcome<Chance> {
    machine.non_negative(number)?.ok_or_else(|| {
        let message = format!("this draw has the negative {noun} {}", errors::number(number));
        Diagnostic::error(&codes::NEGATIVE, message).label(code.span, "").into()
    })
}

#[cold]
fn not_a_law(machine: &Machine, expected: &str, found: &Datum, code: &Code) -> Box<Halt> {
    let help = "write `draw t from K(s)` for a step of a kernel, `draw t from mu` for a distribution, and `draw j in A` for a set";
    machine.inspect().expected(expected, found, code).help(help).into()
}

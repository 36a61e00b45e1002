//! Reading vectors and matrices by state: `pi(s)` and `K(i, j)`.

use super::Machine;
use crate::chain::{State, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::code::{Code, Kind};
use crate::eval::errors::codes;
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::values::{Datum, Space};
use crate::proof::{Fault, Op};
use crate::syntax::Operator;

/// Work units for looking an entry up.
const ENTRY_COST: u64 = 200;
/// With more states, an entry of a power with a parameter as exponent is found from its row alone.
const MOST_ROWS_AS_FORMULAS: usize = 48;

pub(super) fn of_vector(vector: &Value, state: State) -> Option<Datum> {
    match vector {
        // An entry is a weight times the scale. With a long scale, the core pays for that.
        Value::Vector(vector) if vector.scale().bits() < 1024 => Some(vector.get(state).into()),
        Value::Table(table) if table.columns.is_none() => {
            Some(table.entries[state as usize].clone().map_or(Datum::Infinity, Datum::from))
        }
        _ => None,
    }
}

/// `None` if only the core can read the entry, or say what is wrong.
#[inline]
fn look_up(space: &Space, whole: &Value, states: &[Datum]) -> Option<Datum> {
    match (whole, states) {
        (Value::Matrix(matrix), [from, to]) => {
            Some(matrix.get(space.state(from)?, space.state(to)?).clone().into())
        }
        _ => of_vector(whole, space.state_of_arguments(states)?),
    }
}

#[cold]
fn not_two_states(space: &Space, count: usize, code: &Code) -> Box<Halt> {
    let message = format!("a matrix is read at two states, but here there are {count}");
    let help = match space.datum(0).is_sequence() {
        true => "each state has its own brackets, as in `K((0, 1), (1, 1))`",
        false => "write `K(i, j)`; the whole row of i is `point(i) * K`",
    };
    Diagnostic::error(&codes::ARGUMENTS, message).label(code.span, "").help(help).into()
}

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn entry(&mut self, code: &Code) -> Outcome<Datum> {
        let (head, places) = code.parts.split_first().expect("an entry has a head");
        let whole = match (head.constant(), &*head.parts, places) {
            (Some(constant), ..) => constant,
            (_, [power], [_, _])
                if matches!(power.kind, Kind::Power) && self.space.line.is_some() =>
            {
                let parts = [&power.parts, places].concat();
                let values = self.values(&parts)?;
                return self.apply(Op::PowerEntry, &values, &parts);
            }
            (_, [exp], [_, _])
                if matches!(exp.kind, Kind::Apply(Op::Exp)) && self.space.line.is_some() =>
            {
                return self.transition_entry(&exp.parts[0], places);
            }
            (_, [limit], [_, _]) if matches!(limit.kind, Kind::Apply(Op::Limit)) => {
                let whole = self.value(head);
                if !self.exists(&whole)? {
                    let parts = [&limit.parts, places].concat();
                    let values = self.values(&parts)?;
                    return self.apply(Op::LimitEntry, &values, &parts);
                }
                &whole?
            }
            (_, [power], [_, _])
                if matches!((&head.kind, &power.kind), (Kind::Tabular, Kind::Power))
                    && self.space.states.len() > MOST_ROWS_AS_FORMULAS =>
            {
                let (base, exponent) = (self.value(&power.parts[0])?, self.value(&power.parts[1])?);
                if let Some(entry) = self.entry_by_its_row([&base, &exponent], power, places)? {
                    return Ok(entry);
                }
                let whole = self.raise(base, exponent, power).at(power.span)?;
                &self.as_tabular(whole, head).at(head.span)?
            }
            _ => &self.value(head)?,
        };
        let mut states = self.values(places)?;
        if let Datum::Held(held) = whole {
            self.meter.worked += ENTRY_COST;
            if let Some(entry) = look_up(self.space, &held.value, &states) {
                return Ok(entry);
            }
        }
        match (self.inspect().dimensions(whole), states.len()) {
            (Some(2), 2) | (Some(1) | None, 1) => {}
            (None, 2)
                if !self.sequence(states.clone()).and_then(|both| self.is_state(&both))? => {}
            (Some(2), count) => return Err(not_two_states(self.space, count, code)),
            _ => {
                let state = self.sequence(states)?;
                return self.apply(Op::Entry, &[whole.clone(), state], &[]);
            }
        }
        states.insert(0, whole.clone());
        self.apply(Op::Entry, &states, &code.parts)
    }

    /// `exp(t * Q)(i, j)` on a countable space, where the whole matrix is never made.
    fn transition_entry(&mut self, exponent: &Code, places: &[Code]) -> Outcome<Datum> {
        let (mut rates, mut time) = (None, Datum::Integer(1));
        let (factors, operators) = match &exponent.kind {
            Kind::Arithmetic(run)
                if run.iter().all(|op| matches!(op, Operator::Multiply | Operator::Divide)) =>
            {
                (&exponent.parts[..], &run[..])
            }
            _ => (std::slice::from_ref(exponent), &[][..]),
        };
        for (code, &operator) in factors.iter().zip([Operator::Multiply].iter().chain(operators)) {
            let factor = self.value(code)?;
            match self.inspect().dimensions(&factor) {
                Some(2) if rates.is_none() && operator == Operator::Multiply => {
                    rates = Some((factor, code))
                }
                _ if matches!(time, Datum::Integer(1)) && operator == Operator::Multiply => {
                    time = factor
                }
                _ => {
                    time =
                        self.combine(operator, &time, &factor, &[exponent.clone(), code.clone()])?
                }
            }
        }
        let (rates, code) = rates.ok_or_else(|| {
            self.inspect().expected("a time multiplied by rates", &time, exponent)
        })?;
        let parts = [&[code.clone(), exponent.clone()], places].concat();
        let values: Vec<_> = [rates, time].into_iter().chain(self.values(places)?).collect();
        self.apply(Op::TransitionEntry, &values, &parts)
    }

    /// `(K^n)(i, j)` as `(point(i) * K^n)(j)`, if n depends on parameters.
    fn entry_by_its_row(
        &mut self,
        [base, exponent]: [&Datum; 2],
        power: &Code,
        places: &[Code],
    ) -> Outcome<Option<Datum>> {
        let is_formula = self.inspect().specimen(exponent).is_some_and(|n| n.has_parameters());
        if !is_formula || self.inspect().dimensions(base) != Some(2) {
            return Ok(None);
        }
        let states = self.values(places)?;
        if states.iter().any(|state| self.inspect().is_random(state)) {
            return Ok(None);
        }
        let start = self.apply(Op::Point, &states[..1], &places[..1])?;
        let parts = [&places[..1], &power.parts].concat();
        let row = self.apply(Op::Evolve, &[start, base.clone(), exponent.clone()], &parts)?;
        let parts = [power.clone(), places[1].clone()];
        self.apply(Op::Entry, &[row, states[1].clone()], &parts).map(Some)
    }

    #[inline(never)]
    pub(super) fn tabular(&mut self, code: &Code) -> Outcome<Datum> {
        let whole = self.value(&code.parts[0])?;
        self.as_tabular(whole, code)
    }

    fn as_tabular(&mut self, whole: Datum, code: &Code) -> Outcome<Datum> {
        const EXPECTED: &str = "a function, vector or matrix";
        match (self.inspect().kind(&whole), self.inspect().dimensions(&whole)) {
            ("a sequence", _) if self.space.states.is_empty() || self.is_state(&whole)? => {
                let help = "an item of a sequence is read in square brackets: `s[1]`";
                Err(self.inspect().expected(EXPECTED, &whole, code).help(help).into())
            }
            ("a sequence", Some(1)) => self.apply(Op::AsVector, &[whole], &code.parts),
            ("a sequence", _) => self.apply(Op::AsMatrix, &[whole], &code.parts),
            ("a value" | "a random value", _) | (_, Some(_)) => Ok(whole),
            ("a number", _) => {
                let end = Span { start: code.span.end, end: code.span.end };
                let error = self.inspect().expected(EXPECTED, &whole, code);
                let error = error.help("a product needs its `*`, as in `p * (1 - p)`");
                Err(error.fix("Insert `*`", vec![(end, " * ".into())]).into())
            }
            _ => Err(self.inspect().expected(EXPECTED, &whole, code).into()),
        }
    }

    /// Whether a whole limit was found, for all values of the parameters. If not, one entry may be.
    fn exists(&mut self, limit: &Outcome<Datum>) -> Outcome<bool> {
        match limit {
            Ok(step @ Datum::Step(node)) if self.prover()?.settle(*node).is_err() => {
                self.unused.remove(step);
                Ok(false)
            }
            Err(halt) => Ok(!matches!(
                halt.fault().map(Fault::cause),
                Some(Fault::NoLimit { .. } | Fault::Limit(_))
            )),
            Ok(_) => Ok(true),
        }
    }

    fn is_state(&mut self, datum: &Datum) -> Outcome<bool> {
        let datum = self.concrete(datum.clone())?;
        Ok(self.space.state(&datum).is_some())
    }
}

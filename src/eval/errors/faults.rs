//! Puts the core's faults in the user's terms.

use super::countable::countable;
use super::{clip, codes, gap, limit, number, state, there_are, value};
use crate::chain::{Shape, State, StateSpace, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::builtins::Builtin;
use crate::eval::halt::{Attempt, Cause, Halt};
use crate::eval::parameters;
use crate::eval::scope::Scope;
use crate::proof::countable::Defect;
use crate::proof::{Fault, Log, NoGap, Op};
use itertools::Itertools;

pub struct Describer<'a> {
    pub source: &'a str,
    pub scope: &'a Scope,
    pub space: &'a StateSpace,
    pub log: &'a Log,
}

impl Describer<'_> {
    /// `None` if the error is reported already.
    pub fn halt(&self, halt: Halt) -> Option<Diagnostic> {
        let span = halt.span.unwrap_or_default();
        let mut error = match halt.cause {
            Cause::Reported => return None,
            Cause::Error(error) => error,
            Cause::Fault(fault, attempt) => self.fault(&fault, attempt.as_ref(), span),
            Cause::NeedsProver | Cause::TooLong => {
                unreachable!("whoever spreads or logs a job catches these")
            }
        };
        if error.labels.is_empty() {
            error = error.label(span, "");
        }
        // Where the work ran out says nothing about the cause, and differs between runs on many cores.
        if error.code == &codes::LIMIT {
            return Some(error);
        }
        if !halt.bindings.is_empty() {
            let (label, when) = (&mut error.labels[0].1, clip(&halt.bindings.join(", ")));
            *label = if label.is_empty() {
                format!("when {when}")
            } else {
                format!("{label}, when {when}")
            };
        }
        error
            .labels
            .extend(halt.call.map(|(span, call)| (span, format!("in the call {}", clip(&call)))));
        Some(error)
    }

    fn state(&self, own: State) -> String {
        let of_a_size = self.scope.segment.as_ref().map(|segment| segment.first + i64::from(own));
        of_a_size.map_or_else(|| state(self.space, own), |state| state.to_string())
    }

    /// The fault of an operation at `span`.
    pub fn fault(&self, fault: &Fault, attempt: Option<&Attempt>, span: Span) -> Diagnostic {
        let argument =
            |place: usize| attempt.and_then(|attempt| attempt.arguments.get(place).copied());
        let unfit = attempt.and_then(|attempt| argument(attempt.unfit?));
        let (error, at) = match fault {
            Fault::At(failure) => {
                return parameters::at_values(self.fault(&failure.fault, attempt, span), failure);
            }
            Fault::Argument { place, expected, found } => {
                let error = Diagnostic::error(
                    &codes::WRONG_KIND,
                    format!("expected {expected}, but found {found}"),
                );
                (self.with_usage(error, attempt, expected), unfit.or(argument(*place)))
            }
            Fault::DivisionByZero => {
                let is_power = attempt.is_some_and(|attempt| attempt.op == Op::Power);
                let error = Diagnostic::error(&codes::DIVISION_BY_ZERO, "division by zero")
                    .help("keep this case away with `if`: as a rule's condition, or as `if … then … else …`");
                return match argument(usize::from(!is_power)) {
                    Some(divisor) => error.label(divisor, "this is 0"),
                    None => error.label(span, ""),
                };
            }
            Fault::Mismatch { verb, left, right } => {
                return mismatch(verb, [left, right], [argument(0), argument(1)], span);
            }
            Fault::NotAState(found) => (self.not_a_state(found), self.naming(found, attempt)),
            Fault::Countable(defect) => (countable(defect, attempt), None),
            Fault::NoStates if let Some(segment) = &self.scope.segment => {
                (super::not_for_every_size(crate::proof::sizes::beyond_method(), segment), None)
            }
            _ if let Some(segment) = self.scope.segment.as_ref().filter(|_| fault.is_open()) => {
                let help = crate::solve::parameters::one_size(&segment.size);
                (parameters::undecided(fault, false).help(help), None)
            }
            Fault::NoStates if self.scope.line.is_some() => {
                (countable(&Defect::NeedsFinite, attempt), None)
            }
            Fault::Question(flaw) => (super::questions::flaw(flaw, self.log), None),
            Fault::Rates(fault) => {
                let op = attempt.map(|attempt| &attempt.op);
                (super::rates::fault(fault, op, self.space), unfit.or(argument(0)))
            }
            Fault::Limit(exceeded) => (limit(*exceeded), None),
            _ => (self.chain_fault(fault), unfit),
        };
        let label = match fault {
            Fault::RowSum { sum, .. } | Fault::MassSum { sum } if unfit.is_none() => gap(sum),
            Fault::RowSum { .. } | Fault::NegativeEntry { .. } if unfit.is_some() => {
                "this is not a kernel".into()
            }
            Fault::MassSum { .. } | Fault::NegativeMass { .. } if unfit.is_some() => {
                "this is not a distribution".into()
            }
            _ => String::new(),
        };
        error.label(at.unwrap_or(span), label)
    }

    /// The argument that spells out a value, if one does.
    fn naming(&self, found: &Value, attempt: Option<&Attempt>) -> Option<Span> {
        let spells = |span: &Span| self.source.get(span.range()) == Some(&value(found));
        attempt?.arguments.iter().copied().find(spells)
    }

    fn with_usage(
        &self,
        error: Diagnostic,
        attempt: Option<&Attempt>,
        expected: &str,
    ) -> Diagnostic {
        match attempt.map(|attempt| (&attempt.op, Builtin::of(&attempt.op))) {
            _ if expected.starts_with("the chain's") => error.help("write the time in square brackets, as in `X[3]`"),
            Some((Op::Hit | Op::NextHit, _)) if expected == "a chain" => {
                error.help("declare one with `chain X = K from START`, and write `hit(X, A)`")
            }
            Some((Op::PathMean | Op::PathVariance, _)) if expected == "a number" => error.help(
                "ask for the chance of an event with `probability(…)`; `count(EVENT)` and `f(X[t])` are numbers",
            ),
            Some((Op::Item, _)) if expected.starts_with("an integer") => error.help("the times of a chain are 0, 1, 2, …"),
            _ if expected.starts_with("a time that") => error.help("a chain runs forwards from time 0; `reverse` gives the rates of its reversal"),
            Some((_, Some(builtin))) => error.help(format!("it is called as `{}`", builtin.signature)),
            Some((Op::Power | Op::Evolve, _)) if expected == "an integer" => {
                error.help("an exponent is a whole number, so that every value is an exact fraction")
            }
            Some((Op::Power | Op::Evolve, _)) if expected.starts_with("an integer") => {
                error.help("a matrix has no negative powers; `visits` and `fundamental` give the usual inverses, and `reverse` runs a chain backwards")
            }
            Some((Op::Compare(_), _)) => error.help("only numbers have an order; compare entries with `all(… for s in states)`"),
            None if expected.contains("vector") && !self.scope.variables.is_empty() => {
                let variables = self.scope.variables.join(", ");
                error.help(format!("a mass for each state is written `pi({variables}) = …`, and equal masses `uniform`"))
            }
            _ => error,
        }
    }

    pub fn not_a_state(&self, found: &Value) -> Diagnostic {
        if let Some(segment) = &self.scope.segment {
            let states = crate::derivation::sizes::all_states(segment);
            return Diagnostic::error(&codes::NOT_A_STATE, format!("{} is not a state", value(found)))
                .help(format!("the states are the integers {states}; guard a move with `if`, stop it with `min` or `max`, or leave small sizes out with `assume`"));
        }
        if found.has_parameters() {
            let message = format!("a state cannot depend on a parameter, as {} does", value(found));
            return Diagnostic::error(&codes::NOT_A_STATE, message).help(
                "write one rule for each state that it can be, each with its `if`; or give the parameter a value with `--set`",
            );
        }
        let error =
            Diagnostic::error(&codes::NOT_A_STATE, format!("{} is not a state", value(found)));
        if let Some(line) = &self.scope.line {
            let from = line.start.map_or_else(String::new, |first| format!(" from {first} on"));
            return error.help(format!("the states are the integers{from}"));
        }
        let (space, len) = (self.space, self.space.len() as State);
        error.help(match space.shape() {
            _ if space.is_reached() => {
                format!("the states are the {len} that can be reached from {}", self.state(0))
            }
            shape if shape.rank(found).is_some() => {
                "the `where` of the `states` line drops it".to_owned()
            }
            Shape::Range { .. } if space.kept().is_none() => {
                format!("the states are {}..{}", self.state(0), self.state(len - 1))
            }
            _ if len <= 8 => {
                format!("the states are {}", space.states().map(|own| self.state(own)).join(", "))
            }
            _ => format!(
                "the states are {}, {}, …, {}",
                self.state(0),
                self.state(1),
                self.state(len - 1)
            ),
        })
    }

    /// A list, or the row of a state, without one entry for each state.
    pub fn length(&self, row: Option<State>, found: usize, states: usize) -> Diagnostic {
        let whole = match row.filter(|&row| (row as usize) < states) {
            Some(row) => format!("the row of {}", self.state(row)),
            None => "this list".to_owned(),
        };
        let entries = if found == 1 { "1 entry".to_owned() } else { format!("{found} entries") };
        let help = match self.space.shape() {
            Shape::Range { .. } if found + 1 == states => {
                "give one entry for each state, zeros included; a range such as `0..2` includes both ends"
            }
            _ => "give one entry for each state, in their order, zeros included",
        };
        Diagnostic::error(
            &codes::LENGTH,
            format!("{whole} has {entries}, but {}", there_are(states)),
        )
        .help(help)
    }

    fn chain_fault(&self, fault: &Fault) -> Diagnostic {
        let (code, message, help) = match fault {
            Fault::Length { row, found, states } => {
                return self.length(row.map(|row| row as State), *found, *states);
            }
            Fault::RowSum { state, sum } => (
                &codes::ROW_SUM,
                format!("the row of {} sums to {}, not 1", self.state(*state), number(sum)),
                match sum.is_zero() {
                    true => super::rates::DECLARE_RATES,
                    false => {
                        "each row of a kernel sums to 1; `kernel K ~ …` divides each by its sum, and `let` declares any other matrix"
                    }
                },
            ),
            Fault::NegativeEntry { from, to, value } => (
                &codes::NEGATIVE,
                format!(
                    "the entry from {} to {} is negative: {}",
                    self.state(*from),
                    self.state(*to),
                    number(value)
                ),
                "a kernel holds probabilities, and `rates` are negative only on the diagonal; `let` declares any other matrix",
            ),
            Fault::MassSum { sum } => (
                &codes::MASS_SUM,
                format!("the masses sum to {}, not 1", number(sum)),
                "if these are weights, declare them with `dist mu ~ …`, which divides them by their sum",
            ),
            Fault::NegativeMass { state, value } => (
                &codes::NEGATIVE,
                format!("the mass of {} is negative: {}", self.state(*state), number(value)),
                "a distribution has no negative mass; `let` declares any other vector",
            ),
            Fault::NoWeight { row: Some(state) } => (
                &codes::NO_WEIGHT,
                format!("the weights out of {} are all zero", self.state(*state)),
                "a state that is never left needs a move to itself",
            ),
            Fault::NoWeight { row: None } => (
                &codes::NO_WEIGHT,
                "the weights are all zero".to_owned(),
                "some state must have a positive weight",
            ),
            Fault::NotInvariant(state) => (
                &codes::NO_REVERSAL,
                format!(
                    "the distribution is not invariant: the flow into {} is not its mass",
                    self.state(*state)
                ),
                "a chain is reversed under an invariant distribution; `stationary(K)` gives it",
            ),
            Fault::ZeroMass(state) => (
                &codes::NO_REVERSAL,
                format!(
                    "{} has mass zero, so the reversed chain has no row for it",
                    self.state(*state)
                ),
                "the reversal divides by each mass; leave the transient states out of the chain",
            ),
            Fault::NotUnique { closed_classes } => (
                &codes::NOT_UNIQUE,
                format!(
                    "there is no single invariant distribution: the chain has {closed_classes} closed classes"
                ),
                "`invariant_distributions(K)[1]` is that of the first closed class; `show stationary(K)` prints them all",
            ),
            Fault::NoLimit { state, period } => (
                &codes::NO_LIMIT,
                format!(
                    "the powers have no limit: the closed class of {} has period {period}",
                    self.state(*state)
                ),
                "`refute converges(K)` shows why; `limit(lazy(K))` is the limit of their averages",
            ),
            Fault::Reducible { absorbing } => (
                &codes::REDUCIBLE,
                "this needs an irreducible chain, but some state does not lead to every other"
                    .to_owned(),
                match absorbing {
                    true => {
                        "for an absorbing chain, `visits(K)` holds (I − Q)⁻¹; `period(K, s)` is the period of one state"
                    }
                    false => {
                        "`show classes(K)` lists the classes; `period(K, s)` is the period of one state"
                    }
                },
            ),
            Fault::NoGap(reason) => (
                &codes::NO_GAP,
                match *reason {
                    NoGap::Irreversible(from, to) => format!(
                        "a gap needs a reversible chain, but the moves between {} and {} cannot be in detailed balance with the others",
                        self.state(from),
                        self.state(to)
                    ),
                    NoGap::Unreached(state) => format!(
                        "a gap needs an irreducible chain, but {} does not lead to {}",
                        self.state(0),
                        self.state(state)
                    ),
                },
                "for an irreducible kernel, `additive(K)` and `multiplicative(K)` are reversible; `show classes(K)` says whether it is one",
            ),
            Fault::NoReturn(state) => (
                &codes::UNDEFINED,
                format!("{} has no period, because it cannot return", self.state(*state)),
                "`return_probability(K, s) > 0` says whether a state can return",
            ),
            Fault::NotLumpable(found) => (
                &codes::NOT_LUMPABLE,
                format!(
                    "the chain is not lumpable: {} and {} have the same value, but different chances of the value {} next",
                    self.state(found.states[0]),
                    self.state(found.states[1]),
                    value(&found.into)
                ),
                "`refute lumpable(K, f)` shows the two chances",
            ),
            Fault::NeverLeft(state) => (
                &codes::NO_WEIGHT,
                format!(
                    "no observation follows {}, so its row cannot be estimated",
                    self.state(*state)
                ),
                "add a path that leaves it, or cut it from the states and the paths; if it is absorbing, add a path in which it follows itself",
            ),
            Fault::Undefined(what) => {
                (&codes::UNDEFINED, format!("{what} has no value"), undefined(what))
            }
            Fault::NoStates => (
                &codes::NO_STATES,
                "a list stands for a vector or matrix only once the states are declared".to_owned(),
                "put the `states` line first",
            ),
            Fault::Witness(_) | Fault::Arity => (
                &codes::INTERNAL,
                format!("chaincheck could not confirm its own answer: {fault}"),
                "this is a fault in chaincheck, not in the file; please report it",
            ),
            _ => return parameters::undecided(fault, self.scope.has_parameters),
        };
        Diagnostic::error(code, message).help(help)
    }
}

fn undefined(what: &str) -> &'static str {
    match what {
        _ if what.contains("infinity") => {
            "treat the infinite case apart, as in `if t == infinity then … else …`"
        }
        _ if what.contains("state") => {
            "work on its places one by one, as in `(x + 1, y)` or `set(s, i, s[i] + 1)`"
        }
        _ => "list them in a sequence, `[A, B]`",
    }
}

fn mismatch(verb: &str, kinds: [&str; 2], sides: [Option<Span>; 2], span: Span) -> Diagnostic {
    let mut error = Diagnostic::error(
        &codes::WRONG_KIND,
        format!("cannot {verb} {} and {}", kinds[0], kinds[1]),
    );
    error = match sides {
        [Some(left), Some(right)] => error.label(left.to(right), ""),
        _ => error.label(span, ""),
    };
    let has = |kind| kinds.contains(&kind);
    match verb {
        "compare" if has("a set") => error
            .help("a set is written `{a, b}`, a set of sets `{{a, b}}`, and membership `x in A`"),
        "compare" if has("a number") && (has("a vector") || has("a matrix")) => error.help(
            "compare one entry, as in `pi(s)` or `K(i, j)`, or loop with `all(… for s in states)`",
        ),
        "compare" => {
            error.help("values of different kinds are never equal, so this is taken for a slip")
        }
        _ if has("a number") && has("a matrix") => {
            error.help("c on the diagonal is `c * identity`")
        }
        _ => error,
    }
}

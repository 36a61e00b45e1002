//! One rule: compiled once, then run for the moves that it gives.

pub mod countable;

use super::{Move, Rest, Row};
use crate::chain::State;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::builtins::Gather;
use crate::eval::code::{Clause, Clauses, Code, Kind, Pattern, Slot};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::machine::{Flow, Machine};
use crate::eval::resolve::Resolver;
use crate::eval::values::Datum;
use crate::syntax::GeneralRule;

#[derive(Debug)]
pub struct Rule {
    pub span: Span,
    pub both_ways: bool,
    pub slots: Slot,
    /// `None` if the rule starts from each state that its clauses allow.
    from: Option<Code>,
    /// The state variables, which fill the first slots.
    variables: Option<Pattern>,
    clauses: Clauses,
    sources: Vec<Code>,
    moves: Vec<Target>,
}

#[derive(Debug)]
struct Target {
    to: Code,
    /// `None` for `rest`.
    weight: Option<Code>,
    span: Span,
    written: bool,
}

/// A rule whose constants are not worked out yet.
pub struct Compiled(Rule);

impl Compiled {
    pub fn new(resolver: &mut Resolver, rule: &GeneralRule, source: &str) -> Outcome<Self> {
        let variables = resolver.enter_rule();
        let count = variables.as_ref().map_or(0, |pattern| pattern.variables().len());
        let (roles, sources) = resolver.clauses(&rule.clauses);
        let from = resolver.expr(&rule.from);
        let looped = roles.iter().any(|role| !matches!(role, Clause::If));
        let target = |step: &crate::syntax::Move| {
            let to = resolver.expr(&step.to);
            let weight = match &step.probability {
                Some(probability) if resolver.is_rest(probability) => None,
                Some(probability) => Some(resolver.expr(probability)),
                None => Some(resolver.node(to.span, Kind::Constant(Datum::Integer(1)), [])),
            };
            let span = step.probability.as_ref().map_or(to.span, |probability| probability.span);
            Target { written: !looped && !from.uses(0..count) && to.is_closed(), to, weight, span }
        };
        let moves = rule.moves.iter().map(target).collect();
        let slots = resolver.finish()?;
        let (span, both_ways, clauses) =
            (rule.span, rule.both_ways, Clauses { roles, ..Clauses::default() });
        let mut rule =
            Rule { span, both_ways, slots, from: None, variables, clauses, sources, moves };
        rule.start_from(from, count, source)?;
        Ok(Self(rule))
    }

    /// Whether the rule has any variable, and so says more than the entries that it gives.
    pub fn is_general(&self) -> bool {
        self.0.moves.iter().any(|target| !target.written)
    }

    pub fn fold(self, machine: &mut Machine) -> Outcome<Rule> {
        let mut rule = self.0;
        machine.reserve(rule.slots);
        let moves =
            rule.moves.iter_mut().flat_map(|target| [Some(&mut target.to), target.weight.as_mut()]);
        for code in rule.sources.iter_mut().chain(&mut rule.from).chain(moves.flatten()) {
            *code = machine.fold(code);
            rule.clauses.cost += code.cost();
        }
        machine.list_sources(&rule.clauses.roles, &mut rule.sources);
        let weights = rule.moves.iter().filter_map(|target| target.weight.as_ref());
        rule.clauses.nested_work = machine.least_work(weights);
        rule.require_a_start(machine)?;
        Ok(rule)
    }
}

impl Rule {
    /// Reads `FROM`, in a file with `count` state variables.
    fn start_from(&mut self, from: Code, count: Slot, source: &str) -> Outcome<()> {
        let is_variable =
            |code: &Code, slot| matches!(code.kind, Kind::Variable(own) if own == slot);
        let fits = |(slot, part): (Slot, &Code)| is_variable(part, slot) || !part.uses(0..count);
        match from.kind {
            _ if !from.uses(0..count) => {
                if let (false, Some(early)) = (from.is_closed(), self.clause_on_state()) {
                    let message =
                        "the state variable has no value until the rule's start is chosen";
                    let error = Diagnostic::error(&codes::RULE_START, message)
                        .label(early.span, "this uses it");
                    return Err(error.help("start the rule from the state variable itself").into());
                }
                self.from = Some(from);
            }
            Kind::Variable(0) if count == 1 => {}
            Kind::Listed(Gather::Sequence)
                if count > 1
                    && from.parts.len() == count
                    && from.parts.iter().enumerate().all(fits) =>
            {
                for (slot, part) in from.parts.into_iter().enumerate() {
                    if !is_variable(&part, slot) {
                        let place = if part.is_closed() { 0 } else { self.sources.len() };
                        self.clauses.roles.insert(place, Clause::Matches(slot));
                        self.sources.insert(place, part);
                    }
                }
            }
            _ => return Err(self.bad_start(&from, source).into()),
        }
        Ok(())
    }

    fn state_slots(&self) -> Vec<(Slot, &str)> {
        self.variables.as_ref().map(Pattern::variables).unwrap_or_default()
    }

    /// The first clause that uses a state variable.
    fn clause_on_state(&self) -> Option<&Code> {
        let count = self.state_slots().len();
        self.sources.iter().find(|source| source.uses(0..count))
    }

    fn bad_start(&self, from: &Code, source: &str) -> Diagnostic {
        let names: Vec<_> = self.state_slots().into_iter().map(|(_, name)| name).collect();
        let help = match names[..] {
            [k] => format!(
                "start from `{k}` itself and shift the rest: `{k} + 1 -> {k}` is `{k} -> {k} - 1`, with an `if` where it does not apply"
            ),
            _ => format!(
                "start from `({})`, in that order, or with constants in some places",
                names.join(", ")
            ),
        };
        let message =
            format!("a rule cannot start from `{}`", errors::clip(&&source[from.span.range()]));
        Diagnostic::error(&codes::RULE_START, message).label(from.span, "").help(help)
    }

    /// Checks that some state has the constants of a start such as `(0, y)`.
    fn require_a_start(&self, machine: &mut Machine) -> Outcome<()> {
        let fixed = |(role, code): (&Clause, &Code)| {
            matches!(role, Clause::Matches(_)) && code.constant().is_some()
        };
        let count = self
            .clauses
            .roles
            .iter()
            .zip(&self.sources)
            .take_while(|&clause| fixed(clause))
            .count();
        for (role, code) in self.clauses.roles.iter().zip(&self.sources[..count]) {
            if let (Clause::Matches(slot), Some(part)) = (role, code.constant()) {
                machine.require_part_of_state(*slot, part, code)?;
            }
        }
        if count == 0 || machine.space.states.kept().is_none() {
            return Ok(());
        }
        let roles = self.clauses.roles[..count].to_vec();
        let tests = Clauses { roles, cost: self.clauses.cost, ..Clauses::default() };
        for state in machine.space.states.states() {
            self.enter(machine, state)?;
            if machine.each(&tests, &self.sources, &mut |_| Ok(Flow::Stop))? == Flow::Stop {
                return Ok(());
            }
        }
        let error = Diagnostic::error(&codes::NOT_A_STATE, "this rule starts from no state");
        Err(error
            .label(self.sources[0].span, "the `where` drops every state with this value")
            .into())
    }

    /// Whether the rule is run for each state in turn.
    pub fn is_per_state(&self) -> bool {
        self.from.is_none()
    }

    /// Work units that one run is sure to take.
    pub fn least_work(&self, machine: &Machine) -> u64 {
        self.clauses.cost.saturating_add(machine.least_loop_work(&self.clauses, 0, &self.sources))
    }

    pub fn rests(&self) -> impl Iterator<Item = Span> {
        self.moves.iter().filter(|target| target.weight.is_none()).map(|target| target.span)
    }

    /// Gives the state variables their values.
    #[inline]
    pub fn enter(&self, machine: &mut Machine, state: State) -> Outcome<()> {
        let bind = |pattern| machine.bind(pattern, machine.space.datum(state));
        self.variables.as_ref().map_or(Ok(()), bind)
    }

    /// Adds the moves out of the state that was entered. Only a written-out one can be of weight 0.
    #[inline]
    pub fn run(&self, machine: &mut Machine, from: State, row: &mut Row) -> Outcome<()> {
        let mut visit =
            |machine: &mut Machine| self.emit(machine, from, row).map(|()| Flow::Continue);
        match machine.each(&self.clauses, &self.sources, &mut visit) {
            Ok(_) => Ok(()),
            Err(halt) => Err(self.in_state(machine, halt)),
        }
    }

    #[cold]
    fn in_state(&self, machine: &Machine, halt: Box<Halt>) -> Box<Halt> {
        let halt = halt.at(self.span);
        match &self.variables {
            Some(variables) => machine.with_bindings(halt, variables),
            None => halt,
        }
    }

    /// Hands every move of the rule to `take`, a few at a time, with the state that they leave.
    pub fn run_all(
        &self,
        machine: &mut Machine,
        take: &mut impl FnMut(State, &mut Row) -> Outcome<()>,
    ) -> Outcome<()> {
        machine.reserve(self.slots);
        let mut row = Row::default();
        let starts = match &self.from {
            None => machine.space.states.states(),
            Some(from) if self.clause_on_state().is_some() => {
                let state = start(machine, from)?;
                state..state + 1
            }
            Some(from) => {
                let mut visit = |machine: &mut Machine| {
                    let state = start(machine, from)?;
                    self.enter(machine, state)?;
                    self.emit(machine, state, &mut row)?;
                    take(state, &mut row).map(|()| Flow::Continue)
                };
                return machine
                    .each(&self.clauses, &self.sources, &mut visit)
                    .map(drop)
                    .at(self.span);
            }
        };
        starts.into_iter().try_for_each(|state| {
            self.enter(machine, state)?;
            self.run(machine, state, &mut row)?;
            take(state, &mut row)
        })
    }

    #[inline]
    fn emit(&self, machine: &mut Machine, from: State, row: &mut Row) -> Outcome<()> {
        for target in &self.moves {
            let (span, rule, written) = (target.span, self.span.start, target.written);
            let Some(code) = &target.weight else {
                row.add_rest(Rest { to: destination(machine, from, &target.to), span })?;
                continue;
            };
            let weight = machine.number(code)?;
            if !weight.is_zero() {
                let to = destination(machine, from, &target.to)?;
                row.add(Move { to, weight, span, rule, written }, machine.budget)?;
            } else if written && let Ok(to) = destination(machine, from, &target.to) {
                row.add(Move { to, weight, span, rule, written }, machine.budget)?;
            }
        }
        Ok(())
    }
}

fn start(machine: &mut Machine, code: &Code) -> Outcome<State> {
    let datum = machine.value(code)?;
    machine.space.state(&datum).ok_or_else(|| machine.not_a_state(&datum, code))
}

#[inline]
fn destination(machine: &mut Machine, from: State, code: &Code) -> Outcome<State> {
    let datum = machine.value(code)?;
    machine.space.state(&datum).ok_or_else(|| off_the_edge(machine, from, &datum, code))
}

#[cold]
fn off_the_edge(machine: &mut Machine, from: State, to: &Datum, code: &Code) -> Box<Halt> {
    if code.is_closed() || machine.kind(to) != machine.kind(&machine.space.datum(from)) {
        return machine.not_a_state(to, code);
    }
    let (from, to) = (machine.describe(&machine.space.datum(from)), machine.describe(to));
    let help = match machine.space.datum(0).is_sequence() {
        true => {
            "guard the move with `if … in states`; a `rest` can then keep its probability in the row"
        }
        false => {
            "guard the move with `if`, stop it at the edge with `min` or `max`, or wrap it round with `mod`"
        }
    };
    Diagnostic::error(
        &codes::NOT_A_STATE,
        format!("the move from {from} goes to {to}, which is not a state"),
    )
    .label(code.span, format!("this is {to}"))
    .help(help)
    .into()
}

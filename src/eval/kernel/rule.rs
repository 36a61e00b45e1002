//! One rule: compiled once, then run for the moves that it gives.

use super::row::{Endpoint, Move, Provenance, Rest, Row};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::builtins::Gather;
use crate::eval::code::{Clause, Clauses, Code, Kind, Pattern, Slot};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::machine::{Flow, Machine, least_loop_work, least_work};
use crate::eval::resolve::Resolver;
use crate::eval::values::Datum;
use crate::syntax::GeneralRule;

#[derive(Clone, Debug)]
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
    moves: Vec<MoveCode>,
}

/// The code for one of the moves of a rule.
#[derive(Clone, Debug)]
struct MoveCode {
    to: Code,
    /// `None` for `rest`.
    weight: Option<Code>,
    at: Provenance,
}

impl Rule {
    /// It can be run once it is [folded](Self::fold).
    pub fn new(resolver: &mut Resolver, rule: &GeneralRule, source: &str) -> Outcome<Self> {
        let variables = resolver.enter_rule();
        let count = variables.as_ref().map_or(0, |pattern| pattern.variables().len());
        let (roles, sources) = resolver.clauses(&rule.clauses);
        let from = resolver.expr(&rule.from);
        let looped = roles.iter().any(|role| !matches!(role, Clause::If));
        let target = |own: &crate::syntax::Move| {
            let to = resolver.expr(&own.to);
            let weight = match &own.probability {
                Some(probability) if resolver.is_rest(probability) => None,
                Some(probability) => Some(resolver.expr(probability)),
                None => Some(resolver.node(to.span, Kind::Constant(Datum::Integer(1)), [])),
            };
            let span = own.probability.as_ref().map_or(to.span, |probability| probability.span);
            let explicit = !looped && !from.uses(0..count) && to.is_closed();
            MoveCode { to, weight, at: Provenance { span, rule: rule.span.start, explicit } }
        };
        let moves = rule.moves.iter().map(target).collect();
        let slots = resolver.finish()?;
        let (span, both_ways, clauses) =
            (rule.span, rule.both_ways, Clauses { roles, ..Clauses::default() });
        let mut rule =
            Rule { span, both_ways, slots, from: None, variables, clauses, sources, moves };
        rule.start_from(from, count, source)?;
        Ok(rule)
    }

    /// Whether the rule has any variable, and so says more than the entries that it gives.
    pub fn is_general(&self) -> bool {
        self.moves.iter().any(|target| !target.at.explicit)
    }

    /// Works out its constants.
    pub fn fold(&mut self, machine: &mut Machine) -> Outcome<()> {
        machine.frames.reserve(self.slots);
        let moves =
            self.moves.iter_mut().flat_map(|target| [Some(&mut target.to), target.weight.as_mut()]);
        for code in self.sources.iter_mut().chain(&mut self.from).chain(moves.flatten()) {
            *code = machine.fold(code);
            self.clauses.cost += code.cost();
        }
        machine.list_sources(&self.clauses.roles, &mut self.sources);
        let weights = self.moves.iter().filter_map(|target| target.weight.as_ref());
        self.clauses.nested_work = least_work(machine.space, weights);
        self.require_a_start(machine)
    }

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
        let states = &machine.space.states;
        if count == 0 || states.kept().is_none() || states.is_reached() {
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
        self.clauses.cost.saturating_add(least_loop_work(
            machine.space,
            &self.clauses,
            0,
            &self.sources,
        ))
    }

    pub fn first_rest(&self) -> Option<Span> {
        self.moves.iter().find(|target| target.weight.is_none()).map(|target| target.at.span)
    }

    /// Gives the state variables their values.
    #[inline]
    pub fn enter(&self, machine: &mut Machine, state: impl Endpoint) -> Outcome<()> {
        let bind = |pattern| machine.bind(pattern, state.datum(machine));
        self.variables.as_ref().map_or(Ok(()), bind)
    }

    /// Adds the moves out of the state that was entered. Only an explicit one can be of weight 0.
    #[inline]
    pub fn run<E: Endpoint>(
        &self,
        machine: &mut Machine,
        from: E,
        row: &mut Row<E>,
    ) -> Outcome<()> {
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
    /// A rule that is run for each state is run for `states`.
    pub fn run_all<E: Endpoint>(
        &self,
        machine: &mut Machine,
        states: impl IntoIterator<Item = E>,
        mut take: impl FnMut(E, &mut Row<E>) -> Outcome<()>,
    ) -> Outcome<()> {
        machine.frames.reserve(self.slots);
        let mut row = Row::of(Vec::new());
        let mut run_from = |machine: &mut Machine, state, within_clauses| {
            self.enter(machine, state)?;
            let run = if within_clauses { Self::emit } else { Self::run };
            run(self, machine, state, &mut row)?;
            take(state, &mut row)
        };
        let Some(from) = &self.from else {
            return states.into_iter().try_for_each(|state| run_from(machine, state, false));
        };
        let mut start = |machine: &mut Machine, within_clauses| {
            let state = E::evaluate(machine, from, None)?;
            run_from(machine, state, within_clauses)
        };
        if self.clause_on_state().is_some() {
            return start(machine, false);
        }
        let mut visit = |machine: &mut Machine| start(machine, true).map(|()| Flow::Continue);
        machine.each(&self.clauses, &self.sources, &mut visit).map(drop).at(self.span)
    }

    #[inline]
    fn emit<E: Endpoint>(&self, machine: &mut Machine, from: E, row: &mut Row<E>) -> Outcome<()> {
        for &MoveCode { ref to, ref weight, at } in &self.moves {
            let Some(weight) = weight else {
                row.add_rest(Rest { to: E::evaluate(machine, to, Some(from)), span: at.span })?;
                continue;
            };
            let weight = E::weigh(machine, weight)?;
            if !weight.is_zero() {
                let to = E::evaluate(machine, to, Some(from))?;
                row.add(Move { to, weight, at }, machine.budget)?;
            } else if at.explicit
                && let Ok(to) = E::evaluate(machine, to, Some(from))
            {
                row.add(Move { to, weight, at }, machine.budget)?;
            }
        }
        Ok(())
    }
}

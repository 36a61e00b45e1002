//! `target` and `dist`.

use super::{Origin, Session};
use crate::chain::{State, Vector};
use crate::derivation::Relation;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{self, codes, rounding};
use crate::eval::halt::{At, Cause, Halt, Outcome};
use crate::eval::kernel::{Move, Rest, Row};
use crate::eval::scope::{Meaning, NAMELESS, States};
use crate::number::Scalar;
use crate::proof::{Fault, Node, Op};
use crate::report::{Declaration, DeclarationKind, SymbolKind};
use crate::syntax::{Distribution, DistributionBody, Expr, ExprKind};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const FORMULA: &str = "write a formula in the state, such as `pi(k) ~ (1/2)^k`";

/// A mass as written: its state, its value (`None` for `rest`) and its place.
type Mass = (State, Option<Scalar>, Span);

impl Session<'_> {
    pub(super) fn target(&mut self, law: &Distribution, span: Span) -> Outcome<Declaration> {
        let taken = self.scope.get(&law.name.text).is_some();
        if let Some(first) = self.scope.ahead.target.filter(|first| first.start != span.start) {
            self.poison(&law.name);
            let keyword = Span { end: span.start + "target".len() as u32, ..span };
            return Err(Diagnostic::error(&codes::DECLARED_TWICE, "a file has at most one target")
                .label(keyword, "this is the second")
                .label(first, "the first is here")
                .help("declare any other distribution with `dist`, and name it in its claims")
                .fix("Write `dist`", vec![(keyword, "dist".into())])
                .into());
        }
        let declared = self.distribution(law, DeclarationKind::Target, span);
        self.scope.target = Some(Arc::from(if taken { NAMELESS } else { &*law.name.text }));
        declared
    }

    pub(super) fn dist(&mut self, law: &Distribution, span: Span) -> Outcome<Declaration> {
        let declared = self.distribution(law, DeclarationKind::Dist, span);
        self.scope.other_law.get_or_insert_with(|| Arc::from(&*law.name.text));
        declared
    }

    fn distribution(
        &mut self,
        law: &Distribution,
        kind: DeclarationKind,
        span: Span,
    ) -> Outcome<Declaration> {
        let Distribution { name, arguments, weights, body } = law;
        self.declare(name, SymbolKind::Distribution, |session| {
            if !session.resolver().require_states(name.span)
                && session.scope.states == States::Missed
            {
                return Err(Cause::Reported.into());
            }
            let definition = Span { start: name.span.end, end: span.end };
            let mut origin =
                Origin { name: name.span, definition, body: name.span, ..Origin::default() };
            let mut written = None;
            let vector = match body {
                DistributionBody::Table(table) => {
                    session.require_finite(definition, FORMULA)?;
                    let masses = session.table_masses(table, *weights)?;
                    session.written_masses(masses, &mut origin)?
                }
                DistributionBody::Formula(list)
                    if arguments.is_empty() && matches!(list.kind, ExprKind::Sequence(_)) =>
                {
                    session.require_finite(list.span, FORMULA)?;
                    origin.body = list.span;
                    let cells = session.cells(list, *weights, None)?;
                    let masses = (0..).zip(cells).map(|(state, (mass, span))| (state, mass, span));
                    session.written_masses(masses.collect(), &mut origin)?
                }
                DistributionBody::Formula(formula) => {
                    origin.body = formula.span;
                    let relation =
                        if weights.is_some() { Relation::Proportional } else { Relation::Equal };
                    written = Some(session.writer().definition(name, arguments, relation, formula));
                    if arguments.is_empty() {
                        session.table(formula)?
                    } else {
                        session.formula(law, formula)?
                    }
                }
            };
            let node = session.prove_distribution(vector, law, &origin)?;
            let node = session.name_step(&name.text, node)?;
            session.origins.insert(node, origin);
            Ok((Meaning::step(node), Declaration::new(kind, &name.text, Some(node), written)))
        })
    }

    /// `pi(k) = …`, at each state.
    fn formula(&mut self, law: &Distribution, formula: &Expr) -> Outcome<Node> {
        let mut function = self.function(&law.name, &law.arguments, formula)?;
        function.worth_remembering = false;
        let list =
            law.arguments.iter().map(|argument| argument.span).reduce(Span::to).unwrap_or_default();
        if self.scope.are_reordered(&function.arguments) {
            let order = self.scope.variables.join(", ");
            let message = "the arguments are the state variables in another order";
            return Err(Diagnostic::error(&codes::TWO_READINGS, message)
                .label(list, "these could go by name or by place")
                .help(format!(
                    "write them as the `states` line does, `{}({order})`, or give them other names",
                    law.name.text
                ))
                .fix(format!("Write `{order}`"), vec![(list, order)])
                .into());
        }
        if self.scope.states != States::Declared {
            return Err(Cause::Reported.into());
        }
        self.run(|machine| machine.tabulate(&function)).at(law.name.span)
    }

    fn table_masses(
        &mut self,
        table: &[(Expr, Expr)],
        weights: Option<Span>,
    ) -> Outcome<Vec<Mass>> {
        let (mut masses, mut seen, mut valid) = (Vec::new(), FxHashMap::default(), true);
        for (key, mass) in table {
            let state =
                self.computed(key).and_then(|(datum, body)| match self.space.state(&datum) {
                    _ if self.scope.states != States::Declared => Err(Cause::Reported.into()),
                    Some(state) => match seen.insert(state, key.span) {
                        Some(first) => Err(self.mass_twice(state, first, key.span).into()),
                        None => Ok(state),
                    },
                    None => self.run(|machine| Err(machine.not_a_state(&datum, &body.code))),
                });
            let (state, value) = (self.recover(state, key.span), self.cell(mass, weights));
            match state.zip(self.recover(value, mass.span)) {
                Some((state, value)) => masses.push((state, value, mass.span)),
                None => valid = false,
            }
        }
        if valid && self.scope.states == States::Declared {
            Ok(masses)
        } else {
            Err(Cause::Reported.into())
        }
    }

    fn mass_twice(&self, state: State, first: Span, second: Span) -> Diagnostic {
        let message =
            format!("the mass of {} is given twice", errors::state(&self.space.states, state));
        Diagnostic::error(&codes::GIVEN_TWICE, message)
            .label(second, "given again")
            .label(first, "first given here")
            .help("give each state's mass once")
    }

    /// The literal of masses that are written one by one.
    fn written_masses(&mut self, masses: Vec<Mass>, origin: &mut Origin) -> Outcome<Node> {
        origin.masses = masses.iter().map(|&(state, _, span)| (state, span)).collect();
        let mut row = Row::default();
        for (to, mass, span) in masses {
            match mass {
                Some(weight) => {
                    row.add(Move { to, weight, span, rule: 0, written: false }, self.budget)?
                }
                None => row.add_rest(Rest { to: Ok(to), span })?,
            }
        }
        self.run(|machine| row.complete(machine))?;
        if let Some((span, value)) = row.remainder.take()
            && let Some(&(state, _)) = origin.masses.iter().find(|mass| mass.1 == span)
        {
            self.index_rest(span, state, value);
        }
        self.budget.allow_bytes((self.space.states.len() * size_of::<Scalar>()) as u64)?;
        let mut entries = vec![Scalar::ZERO; self.space.states.len()];
        row.moves.into_iter().for_each(|mass| entries[mass.to as usize] = mass.weight);
        Ok(self.prover.literal(Vector::from_iter(entries))?)
    }

    fn prove_distribution(
        &mut self,
        vector: Node,
        law: &Distribution,
        origin: &Origin,
    ) -> Outcome<Node> {
        let scaled = match law.weights {
            Some(_) => self.prover.apply(Op::Normalize, &[vector]),
            None => Ok(vector),
        };
        scaled.and_then(|node| self.prover.apply(Op::Distribution, &[node])).map_err(|fault| {
            match fault {
                Fault::MassSum { sum } => self.mass_sum(&sum, vector, law, origin).into(),
                Fault::NegativeMass { state, .. } => {
                    Box::<Halt>::from(fault).at(origin.mass(state))
                }
                _ => Box::<Halt>::from(fault).at(origin.body),
            }
        })
    }

    fn mass_sum(
        &self,
        sum: &Scalar,
        vector: Node,
        law: &Distribution,
        origin: &Origin,
    ) -> Diagnostic {
        let name = &law.name.text;
        let error = Diagnostic::error(
            &codes::MASS_SUM,
            format!("the masses of `{name}` sum to {}, not 1", errors::number(sum)),
        )
        .label(self.first_line(origin.body), errors::gap(sum));
        let entries = self.prover.log().fact(vector).ok().and_then(|fact| fact.value().items());
        let entry = |&(state, span): &(State, Span)| {
            Some((span, entries.as_ref()?[state as usize].as_number()?.clone()))
        };
        let written: Vec<_> = origin.masses.iter().filter_map(entry).collect();
        if let Some(repair) = rounding::repair(self.source, &written) {
            return repair.explain(error);
        }
        let after_name = law.arguments.last().map_or(law.name.span.end, |last| last.span.end);
        let edit = errors::weights_edit(self.source, after_name);
        let help =
            "if these are weights, write `~` in place of `=`: then they are divided by their sum";
        match law.body {
            _ if sum.is_zero() => error.help("some state must have a positive mass"),
            DistributionBody::Table(_) => error
                .help(format!(
                    "if these are weights, write `{name} ~ {{ … }}`; or write `rest` for one mass"
                ))
                .fix("Treat the masses as weights", vec![edit]),
            DistributionBody::Formula(_) => {
                error.help(help).fix("Treat the masses as weights", vec![edit])
            }
        }
    }
}

impl Origin {
    /// Where the mass of a state is written.
    pub(super) fn mass(&self, state: State) -> Span {
        self.masses.iter().find(|mass| mass.0 == state).map_or(self.body, |mass| mass.1)
    }
}

//! `target` and `dist`.

use super::Evaluator;
use super::cells::{cell, cells};
use super::origin::{Origin, Origins, index_rest, require_finite, whole_value};
use crate::chain::Vector;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{self, codes, rounding};
use crate::eval::halt::{At, Cause, Outcome};
use crate::eval::kernel::{Given, Plan};
use crate::eval::scope::{Meaning, NAMELESS};
use crate::number::Scalar;
use crate::proof::{Fault, Node, Op};
use crate::report::{Declaration, DeclarationKind, SymbolKind};
use crate::syntax::{Distribution, DistributionBody, Expr, ExprKind};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const FORMULA: &str = "write a formula in the state, such as `pi(k) ~ (1/2)^k`";

pub fn target(
    eval: &mut Evaluator,
    origins: &mut Origins,
    law: &Distribution,
    span: Span,
) -> Outcome<Declaration> {
    let taken = eval.scope.get(&law.name.text).is_some();
    if let Some(first) = eval.scope.ahead.target.filter(|first| first.start != span.start) {
        eval.poison(&law.name);
        let keyword = Span { end: span.start + "target".len() as u32, ..span };
        let error = errors::second_statement("a file has at most one target", first, keyword)
            .help("declare any other distribution with `dist`, and name it in its claims");
        return Err(error.fix("Write `dist`", vec![(keyword, "dist".into())]).into());
    }
    let declared = declare(eval, origins, law, span);
    eval.scope.target = Some(Arc::from(if taken { NAMELESS } else { &*law.name.text }));
    Ok(Declaration { kind: DeclarationKind::Target, ..declared? })
}

pub fn dist(
    eval: &mut Evaluator,
    origins: &mut Origins,
    law: &Distribution,
    span: Span,
) -> Outcome<Declaration> {
    let declared = declare(eval, origins, law, span);
    eval.scope.other_law.get_or_insert_with(|| Arc::from(&*law.name.text));
    declared
}

fn declare(
    eval: &mut Evaluator,
    origins: &mut Origins,
    law: &Distribution,
    span: Span,
) -> Outcome<Declaration> {
    let Distribution { name, arguments, weights, body } = law;
    eval.declare(name, SymbolKind::Distribution, |eval| {
        let (mut origin, mut written) = (Origin::new(eval, name.span, *weights, span)?, None);
        let vector = match body {
            DistributionBody::Table(table) => {
                require_finite(eval, origin.definition, FORMULA)?;
                let masses = masses_by_state(eval, table, *weights)?;
                literal(eval, masses, &mut origin)?
            }
            DistributionBody::Formula(list)
                if arguments.is_empty() && matches!(list.kind, ExprKind::Sequence(_)) =>
            {
                require_finite(eval, list.span, FORMULA)?;
                origin.body = list.span;
                let masses = cells(eval, list, *weights, None)?;
                literal(eval, masses, &mut origin)?
            }
            DistributionBody::Formula(body) => {
                written = origin.given_by(eval, name, arguments, body);
                if arguments.is_empty() {
                    whole_value(eval, body)?
                } else {
                    formula(eval, law, body)?
                }
            }
        };
        let node = match origin.prove(eval, Op::Distribution, vector) {
            Err(Fault::MassSum { sum }) => Err(mass_sum(eval, &sum, vector, law, &origin).into()),
            Err(fault @ Fault::NegativeMass { state, .. }) => Err(fault).at(origin.mass(state)),
            proved => proved.at(origin.body),
        };
        let node = eval.name_step(&name.text, node?)?;
        origins.insert(node, origin);
        Ok((
            Meaning::step(node),
            Declaration::new(DeclarationKind::Dist, &name.text, Some(node), written),
        ))
    })
}

/// `pi(k) = …`, at each state.
fn formula(eval: &mut Evaluator, law: &Distribution, formula: &Expr) -> Outcome<Node> {
    let Distribution { name, arguments, .. } = law;
    let mut function = eval.function(name, arguments, formula)?;
    function.worth_remembering = false;
    if eval.scope.are_reordered(&function.arguments) {
        let list = arguments[0].span.to(arguments[arguments.len() - 1].span);
        let order = eval.scope.variables.join(", ");
        let message = "the arguments are the state variables in another order";
        let help = format!(
            "write them as the `states` line does, `{}({order})`, or give them other names",
            name.text
        );
        let error = Diagnostic::error(&codes::TWO_READINGS, message)
            .label(list, "these could go by name or by place");
        return Err(error.help(help).fix(format!("Write `{order}`"), vec![(list, order)]).into());
    }
    eval.require_states()?;
    eval.run(|machine| machine.tabulate(&function)).at(name.span)
}

/// `{ STATE: MASS, … }`.
fn masses_by_state(
    eval: &mut Evaluator,
    table: &[(Expr, Expr)],
    weights: Option<Span>,
) -> Outcome<Vec<Given>> {
    let (mut seen, declared) = (FxHashMap::default(), eval.require_states());
    let masses = eval.each(table.iter().map(|own| (own, own.1.span)), |eval, (key, mass)| {
        let state = eval.computed(key, |machine, datum, code| {
            declared.clone()?;
            let state =
                machine.space.state(&datum).ok_or_else(|| machine.not_a_state(&datum, code))?;
            let Some(first) = seen.insert(state, key.span) else { return Ok(state) };
            let message = format!(
                "the mass of {} is given twice",
                errors::state(&machine.space.states, state)
            );
            let error =
                Diagnostic::error(&codes::GIVEN_TWICE, message).help("give each state's mass once");
            Err(errors::twice(error, "given", first, key.span).into())
        });
        let (state, value) = (eval.recover(state, key.span), cell(eval, mass, weights)?);
        Ok((state.ok_or(Cause::Reported)?, value, mass.span))
    });
    declared.and(masses)
}

/// The step for masses that are written one by one, which are completed as one row.
fn literal(eval: &mut Evaluator, masses: Vec<Given>, origin: &mut Origin) -> Outcome<Node> {
    origin.masses = masses.iter().map(|&(state, _, span)| (state, span)).collect();
    let (mut plan, rest) =
        (Plan::summing_to(1), masses.iter().find(|mass| mass.1.is_none()).map(|mass| mass.0));
    masses.into_iter().try_for_each(|mass| plan.give(0, mass, None, eval.budget))?;
    let row = eval.run(|machine| plan.row(machine, 0))?;
    rest.zip(row.remainder).into_iter().for_each(|(state, value)| index_rest(eval, state, value));
    eval.budget.allow_bytes(eval.space.states.len() as u64 * Scalar::BYTES)?;
    let mut entries = vec![Scalar::ZERO; eval.space.states.len()];
    row.moves.into_iter().for_each(|mass| entries[mass.to as usize] = mass.weight);
    Ok(eval.prover.literal(Vector::from_iter(entries))?)
}

fn mass_sum(
    eval: &Evaluator,
    sum: &Scalar,
    vector: Node,
    law: &Distribution,
    origin: &Origin,
) -> Diagnostic {
    let name = &law.name.text;
    let message = format!("the masses of `{name}` sum to {}, not 1", errors::number(sum));
    let error = Diagnostic::error(&codes::MASS_SUM, message)
        .label(eval.first_line(origin.body), errors::gap(sum));
    let entries = eval.prover.log().fact(vector).ok().and_then(|fact| fact.value().items());
    let masses = origin.masses.iter().filter_map(|&(state, span)| {
        Some((span, entries.as_ref()?[state as usize].as_number()?.clone()))
    });
    if let Some(repair) = rounding::repair_sum(eval.source, &masses.collect::<Vec<_>>()) {
        return repair.explain(error);
    }
    let help = match law.body {
        _ if sum.is_zero() => return error.help("some state must have a positive mass"),
        DistributionBody::Table(_) => {
            &format!("write `{name} ~ {{ … }}`; or write `rest` for one mass")
        }
        DistributionBody::Formula(_) => {
            "write `~` in place of `=`: then they are divided by their sum"
        }
    };
    let edit =
        errors::weights_edit(eval.source, law.arguments.last().unwrap_or(&law.name).span.end);
    error
        .help(format!("if these are weights, {help}"))
        .fix("Treat the masses as weights", vec![edit])
}

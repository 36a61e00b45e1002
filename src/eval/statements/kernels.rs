//! `kernel` and `rates`: rules, a program, a written-out matrix, or any matrix expression.

use super::origin::{MoveSource, Origin, Origins, index_rest, require_finite, whole_value};
use super::{Evaluator, cells, families, faulty_rows, reachable, rules};
use crate::chain::Matrix;
use crate::chain::countable::Countable;
use crate::chain::sizes::AllSizes;
use crate::derivation::Instruction;
use crate::diagnostic::{Lines, Span};
use crate::eval::errors;
use crate::eval::halt::{At, Outcome};
use crate::eval::kernel::{CountablePlan, Plan, sized_rows};
use crate::eval::program::{self, Program};
use crate::eval::scope::{Meaning, NAMELESS, States};
use crate::proof::Node;
use crate::report::{Declaration, DeclarationKind, SymbolKind};
use crate::syntax::{self, ExprKind, Kernel, KernelBody, Name};
use std::sync::Arc;

/// How many rows are searched for the values of each `rest`.
const ROWS_INDEXED: usize = 200;

pub fn declare(
    eval: &mut Evaluator,
    origins: &mut Origins,
    kernel: Kernel,
    span: Span,
) -> Outcome<Declaration> {
    if !kernel.arguments.is_empty() && eval.scope.states != States::Pending {
        return families::declare(eval, &kernel, span);
    }
    let name = kernel.name.clone();
    let taken = eval.scope.get(&name.text).is_some();
    let declared = eval.declare(&name, SymbolKind::Kernel, |eval| {
        let finds_states = eval.scope.states == States::Pending;
        let found = if finds_states { reachable::find(eval, &kernel)? } else { None };
        let mut origin = origin(eval, &kernel, span)?;
        let mut declaration = Declaration::new(DeclarationKind::Kernel, &name.text, None, None);
        let matrix = matrix(eval, kernel, found, &mut origin, &mut declaration)?;
        let proved = origin.prove(eval, origin.time().proof(), matrix);
        let proved = proved.and_then(|node| match eval.prover.is_composition(node) {
            true => Ok(node),
            false => eval.prover.settle(node).map(|()| node),
        });
        let node = faulty_rows::explain(eval, &origin, matrix, proved)?;
        let node = eval.name_step(&name.text, node)?;
        origins.insert(node, origin);
        Ok((Meaning::step(node), Declaration { node: Some(node), ..declaration }))
    });
    if !taken || eval.scope.kernels.is_empty() {
        eval.scope.kernels.push(Arc::from(if taken { NAMELESS } else { &*name.text }));
    }
    declared
}

pub fn origin(eval: &mut Evaluator, kernel: &Kernel, span: Span) -> Outcome<Origin> {
    let origin = Origin::new(eval, kernel.name.span, kernel.weights, span)?;
    match kernel.weights.filter(|_| kernel.is_rates) {
        Some(tilde) => Err(errors::rates::with_weights(tilde).into()),
        None => Ok(Origin { is_rates: kernel.is_rates, ..origin }),
    }
}

/// Refuses what is run from each state in turn, if the states have no end or no known number.
pub fn require_listed(eval: &Evaluator, what: &str, name: Span, instead: &str) -> Outcome<()> {
    let mut error = errors::needs_finite(what).label(name, "");
    if eval.space.segment.is_some() {
        error.message = format!("{what} needs a known number of states");
    } else if eval.space.line.is_none() {
        return Ok(());
    }
    Err(error.help(format!("{instead}, or end the states at a number")).into())
}

/// Has a program give the moves of a plan.
pub fn follow(eval: &mut Evaluator, program: &syntax::Program, plan: &mut Plan) -> Outcome<()> {
    let program = Program::new(&mut eval.resolver(), program)?;
    eval.run(|machine| {
        plan.follow(program, machine);
        Ok(())
    })
}

pub fn algorithm(eval: &Evaluator, own: &syntax::Program, arguments: &[Name]) -> Vec<Instruction> {
    program::algorithm(eval.writer().within(arguments), own, &Lines::new(eval.source))
}

/// The step for the matrix, which may have been `found` with the states. How it is written goes
/// into the origin and the declaration.
fn matrix(
    eval: &mut Evaluator,
    kernel: Kernel,
    found: Option<Matrix>,
    origin: &mut Origin,
    declaration: &mut Declaration,
) -> Outcome<Node> {
    let mut plan = Plan::of_rules(origin.time());
    origin.body = origin.definition;
    match (kernel.body, eval.space.line.clone()) {
        (KernelBody::Matrix(expr), _) if !matches!(expr.kind, ExprKind::Sequence(_)) => {
            declaration.written = origin.given_by(eval, &kernel.name, &[], &expr);
            return whole_value(eval, &expr);
        }
        (KernelBody::Matrix(expr), _) => {
            let help = "write rules, such as `kernel K { k -> k + 1: 1/2, 0: 1/2 }`";
            require_finite(eval, origin.definition, help)?;
            plan = Plan::summing_to(origin.time().row_total());
            cells::list_matrix(eval, &expr, origin, &mut plan)?;
        }
        (KernelBody::Program(own), _) => {
            require_listed(eval, "a program", kernel.name.span, "write rules")?;
            follow(eval, &own, &mut plan).and_then(|()| eval.require_states())?;
            declaration.program = algorithm(eval, &own, &[]);
        }
        (KernelBody::Rules(own), None) if let Some(segment) = eval.space.segment.clone() => {
            let compiled = rules::compile_all(eval, &own, origin)?;
            declaration.rules = rules::printed(eval, &own, origin, &[]);
            let rows = eval.run(|machine| {
                sized_rows(machine, &segment, compiled, origin.time(), origin.noun())
            });
            origin.body = origin.name;
            return eval
                .prover
                .literal(AllSizes::Rows(Arc::new(rows.at(origin.name)?)))
                .at(origin.name);
        }
        (KernelBody::Rules(own), None) => {
            declaration.rules = rules::add_all(eval, &own, origin, &mut plan)?;
        }
        (KernelBody::Rules(own), Some(line)) => {
            let compiled = rules::compile_all(eval, &own, origin)?;
            declaration.rules = rules::printed(eval, &own, origin, &[]);
            let plan =
                eval.run(|machine| CountablePlan::new(compiled, origin.time(), line, machine));
            let mut plan = plan.at(origin.name)?;
            let rows = eval.run(|machine| plan.finish(machine)).at(origin.name)?;
            origin.moves = MoveSource::Countable(plan);
            return eval.prover.literal(Countable::Rows(rows)).at(origin.name);
        }
    }
    plan.close();
    let matrix =
        found.map_or_else(|| eval.run(|machine| plan.finish(machine)), Ok).at(origin.name)?;
    origin.moves = MoveSource::Finite(plan);
    let indexed = if eval.scope.index.is_some() { ROWS_INDEXED } else { 0 };
    for state in eval.space.states.states().take(indexed) {
        let remainder = origin.row(eval, state.into()).ok().and_then(|row| row.remainder);
        remainder.into_iter().for_each(|remainder| index_rest(eval, state, remainder));
    }
    eval.prover.literal(matrix).at(origin.name)
}

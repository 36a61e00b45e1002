//! `states s reachable from START`: the line itself, and the search when its kernel comes.

use super::origin::Origin;
use super::{Evaluator, kernels, rules, states};
use crate::chain::{Matrix, Shape, State, StateSpace, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::errors::{self, codes};
use crate::eval::halt::{At, Cause, Outcome};
use crate::eval::kernel::{Plan, Search};
use crate::eval::scope::States;
use crate::eval::values::{Alphabet, Key, Packed, Roll, Space};
use crate::limits::Budget;
use crate::proof::Fault;
use crate::syntax::{self, Expr, Kernel, KernelBody, Pattern, StatementKind};
use itertools::Itertools;
use std::sync::Arc;

/// Takes note of the start. The states are pending until [`find`] has run.
pub fn declare(eval: &mut Evaluator, variables: &Pattern, start: &Expr) -> Outcome<()> {
    eval.scope.states = States::Pending;
    eval.resolver().declare_states(start);
    let value = states::computed(eval, start)
        .and_then(|(datum, _)| eval.run(|machine| machine.state_key(&datum)))
        .map(|key| key.value(&eval.space));
    eval.scope.states = States::Failed;
    let names = variables.names();
    names.iter().try_for_each(|name| states::declare_variable(eval, name))?;
    let value = value.at(start.span)?;
    if let Pattern::Tuple(span, places) = variables {
        let is_flat =
            places.len() > 1 && places.iter().all(|place| matches!(place, Pattern::Name(_)));
        if !is_flat {
            let help = "name the whole state, or each of two or more places: `states (x, y) reachable from (0, 0)`";
            return errors::refuse(
                &codes::STATE_VARIABLE,
                "these cannot be state variables",
                *span,
                help,
            );
        } else if !matches!(&value, Value::Sequence(items) if items.len() == places.len()) {
            let message = format!(
                "expected a sequence of {} items, but found {}",
                places.len(),
                errors::value(&value)
            );
            return errors::refuse(
                &codes::WRONG_KIND,
                message,
                start.span,
                "give a value for each state variable",
            );
        }
    }
    eval.space.alphabet = alphabet(&value).unwrap_or_default();
    let mut roll = Roll::default();
    roll.enrol(&eval.space.key(&eval.space.import(&value)).expect("the start is a state"));
    eval.space.roll = Some(roll);
    eval.scope.states = States::Pending;
    Ok(())
}

/// A guess at the letters of states like this one, in canonical order. Only speed rests on it.
fn alphabet(start: &Value) -> Option<Alphabet> {
    let Value::Sequence(items) = start else { return None };
    let width = (Packed::BITS.checked_div(items.len())?).min(16);
    let letters = items.iter().unique().cloned().sorted_by(Value::order).collect_vec();
    let least = letters.iter().map(|letter| letter.as_number()?.as_i64()).min().flatten();
    let shape = match least.filter(|least| least.unsigned_abs() < 1 << 40) {
        // A quarter of the room is below the least letter, or below 0 if that is near.
        Some(least) if width > 1 || letters.len() == 1 => {
            let floor = if least < 1 << width.saturating_sub(1) || least == 1 {
                least.min(0)
            } else {
                least
            };
            Shape::Range { first: floor - ((1 << width) / 4), len: 1 << width }
        }
        _ => Shape::Listed(letters.into_iter().collect()),
    };
    Alphabet::new(&shape, items.len() as u64)
}

/// Refuses a statement that stands between the `states` line and its kernel, unless it may.
pub fn require_allowed(eval: &mut Evaluator, statement: &StatementKind, span: Span) -> Outcome<()> {
    use StatementKind::{Chain, Check, Dist, Figure, Refute, Show, Target};
    let name = match statement {
        _ if eval.scope.states != States::Pending => return Ok(()),
        Target(law) | Dist(law) => Some(&law.name),
        Chain(chain) => Some(&chain.name),
        Show(name, _) => name.as_ref(),
        Check(_) | Refute(_) | Figure(_) => None,
        _ => return Ok(()),
    };
    if let (Target(_), Some(name)) = (statement, name) {
        eval.scope.target = Some(Arc::from(&*name.text));
    }
    name.into_iter().for_each(|name| eval.poison(name));
    Err(errors::not_yet_reached(
        "this comes before the kernel that finds the states",
        eval.first_line(span),
    )
    .into())
}

/// The error for a file whose states were never found.
pub fn no_kernel(line: Span) -> Diagnostic {
    Diagnostic::error(&codes::NO_STATES, "no kernel follows, so nothing is reachable")
        .label(line, "")
        .help("declare a `kernel` or `rates` below this line, by rules or as a program")
}

/// Makes the states those that a kernel can reach, and gives its matrix if that is known already.
pub fn find(eval: &mut Evaluator, kernel: &Kernel) -> Outcome<Option<Matrix>> {
    // The kernel is compiled again for its declaration, which gives any warnings and the index.
    let (earlier, index) = (std::mem::take(&mut eval.errors), eval.scope.index.take());
    let search = plan(eval, kernel).and_then(|plan| search(eval, plan));
    let own = std::mem::replace(&mut eval.errors, earlier);
    (eval.scope.index, eval.scope.states) = (index, States::Failed);
    let search = search
        .inspect_err(|_| own.into_sorted().into_iter().for_each(|error| eval.errors.push(error)))?;
    let roll = eval.space.roll.take().unwrap_or_default().in_order(&search.order);
    let states = Arc::new(compact(roll.keys(), &eval.space, eval.budget)?.reached());
    eval.prover.declare(states.clone());
    (eval.space.states, eval.space.roll, eval.scope.states) =
        (states, Some(roll), States::Declared);
    Ok(search.into_matrix())
}

fn plan(eval: &mut Evaluator, kernel: &Kernel) -> Outcome<Plan> {
    let Kernel { name, weights, is_rates, .. } = kernel;
    let origin =
        Origin { name: name.span, weights: *weights, is_rates: *is_rates, ..Origin::default() };
    let mut plan = Plan::of_rules(origin.time());
    match (&kernel.body, &kernel.arguments[..]) {
        (KernelBody::Program(program), []) => kernels::follow(eval, program, &mut plan)?,
        (KernelBody::Rules(own), []) => add_rules(eval, own, &origin, &mut plan)?,
        _ => {
            let message = "the first kernel finds the states, so it must be given by rules or as a program, and have no arguments";
            let help =
                "declare first one kernel that makes every kind of move, such as a random scan";
            return errors::refuse(&codes::NO_STATES, message, name.span, help);
        }
    }
    Ok(plan)
}

fn add_rules(
    eval: &mut Evaluator,
    own: &[syntax::Rule],
    origin: &Origin,
    plan: &mut Plan,
) -> Outcome<()> {
    for rule in rules::compile_all(eval, own, origin)? {
        let span = rule.span;
        if !rule.is_per_state() {
            let met = eval.run(|machine| rule.mentioned(machine)).at(span)?;
            let roll = eval.space.roll.get_or_insert_default();
            met.keys().iter().for_each(|key| _ = roll.enrol(key));
        } else if rule.both_ways {
            let message =
                "the ways back of this `<->` may lead to states that no move forward finds";
            return errors::refuse(
                &codes::TWO_READINGS,
                message,
                span,
                "write both directions with `->`",
            );
        }
        eval.run(|machine| plan.add(rule, machine)).at(span)?;
    }
    Ok(())
}

fn search(eval: &mut Evaluator, mut plan: Plan) -> Outcome<Search> {
    let mut search = Search::new(&mut plan);
    while !search.is_over() {
        let done = eval
            .run(|machine| search.advance(&plan, machine))
            .and_then(|blocks| search.absorb(blocks, &mut eval.space, eval.budget));
        if let Err(mut halt) = done {
            if let Some(&Fault::Limit(exceeded)) = halt.fault() {
                let last =
                    errors::numbered(&eval.space, search.order[search.order.len() - 1].into());
                let mut error = errors::limit(exceeded);
                error.help = error.help.map(|help| {
                    format!("new states such as {last} keep being reached; if they have no end, guard the moves with `if`\n{help}")
                });
                halt.cause = Cause::Error(error);
            }
            return Err(halt);
        }
    }
    Ok(search)
}

/// The states for the core. Packed ones of one length are ranks in a power of their letters.
fn compact(keys: &[Key], space: &Space, budget: &Budget) -> Outcome<StateSpace> {
    let packed =
        keys.iter().map(|key| if let Key::Packed(packed) = key { Some(*packed) } else { None });
    let Some(packed) =
        packed.collect::<Option<Vec<_>>>().filter(|all| all.iter().map(|x| x.len()).all_equal())
    else {
        budget.store(keys.len() as u64 * 64)?;
        return Ok(StateSpace::new(
            Shape::Listed(keys.iter().map(|key| key.value(space)).collect()),
            budget,
        )?);
    };
    let mut digits = vec![State::MAX; space.alphabet.len() as usize];
    packed.iter().flat_map(|state| state.codes()).for_each(|code| digits[code as usize] = 0);
    let used = (0..).zip(&mut digits).filter(|(_, digit)| **digit == 0);
    let letters = used.zip(0..).map(|((code, digit), rank)| {
        *digit = rank;
        space.export(&space.alphabet.letter(code)).expect("a letter is plain")
    });
    let letters = Shape::Listed(letters.collect());
    let radix = letters.count();
    let rank = |state: &Packed| {
        state.codes().fold(0, |rank, code| rank * radix + u64::from(digits[code as usize]))
    };
    let ranks = packed.iter().map(rank).collect();
    let shape = Shape::Product(vec![letters; packed[0].len()]);
    Ok(StateSpace::filtered(shape, ranks, budget)?.expect("the states differ"))
}

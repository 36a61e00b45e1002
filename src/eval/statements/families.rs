//! The declaration of a family of kernels.

use super::origin::{MoveSource, Origin, Origins};
use super::{Evaluator, kernels, rules};
use crate::derivation::{Relation, Term};
use crate::diagnostic::Span;
use crate::eval::family::{Family, Recipe};
use crate::eval::halt::Outcome;
use crate::eval::kernel::Rule;
use crate::eval::program::Program;
use crate::eval::scope::Meaning;
use crate::proof::Time;
use crate::report::{Declaration, DeclarationKind, SymbolKind};
use crate::syntax::{Kernel, KernelBody, WholeRule};
use std::sync::{Arc, Mutex};

/// How much deeper than its own code a member is built.
const BUILDING_DEPTH: usize = 8;

pub fn declare(eval: &mut Evaluator, kernel: &Kernel, span: Span) -> Outcome<Declaration> {
    let Kernel { name, arguments, weights, body, .. } = kernel;
    eval.declare(name, SymbolKind::Kernel, |eval| {
        let origin = kernels::origin(eval, kernel, span)?;
        if !matches!(body, KernelBody::Matrix(_)) {
            kernels::require_listed(
                eval,
                "such a family",
                name.span,
                "declare each kernel by its own rules",
            )?;
        }
        let (recipe, depth) = recipe(eval, kernel, &origin)?;
        eval.require_states()?;
        let family = Arc::new(Family {
            name: Arc::from(&*name.text),
            arguments: arguments.iter().map(|argument| Arc::from(&*argument.text)).collect(),
            span: name.span,
            time: origin.time(),
            weights: *weights,
            noun: origin.noun(),
            recipe,
            depth: depth + BUILDING_DEPTH,
            members: Default::default(),
            taken: eval.scope.families.first().map_or_else(
                || Arc::new(Mutex::new(eval.scope.ahead.names.keys().cloned().collect())),
                |first| first.taken.clone(),
            ),
            plans: Default::default(),
        });
        let declaration = written(eval, kernel, &origin);
        eval.scope.families.push(family.clone());
        Ok((Meaning::Family(family), declaration))
    })
}

/// With how deep its code nests.
fn recipe(eval: &mut Evaluator, kernel: &Kernel, origin: &Origin) -> Outcome<(Recipe, usize)> {
    let source = eval.source;
    let mut resolver = eval.resolver();
    resolver.declare_arguments(&kernel.arguments);
    let recipe = match &kernel.body {
        KernelBody::Matrix(matrix) => Recipe::Matrix(resolver.body(matrix)?),
        KernelBody::Program(program) => Recipe::Program(Program::new(&mut resolver, program)?),
        KernelBody::Rules(own) => {
            let rule = |rule: WholeRule| {
                resolver.start_frame();
                let rule = Rule::new(&mut resolver, &rule.to_general(source), source)?;
                rules::require_fitting_rest(&rule, origin).map(|()| rule)
            };
            Recipe::Rules(WholeRule::all(own).map(rule).collect::<Outcome<_>>()?)
        }
    };
    let depth = resolver.finish().map(|_| resolver.deepest())?;
    if let KernelBody::Rules(own) = &kernel.body {
        rules::warn(eval, own, origin);
    }
    Ok((recipe, depth))
}

fn written(eval: &Evaluator, kernel: &Kernel, origin: &Origin) -> Declaration {
    let Kernel { name, arguments, .. } = kernel;
    let bound = arguments.iter().map(|argument| Term::Bound(argument.text.to_string()));
    let member = Term::symbol(&*name.text).call(bound);
    let mut declaration = Declaration::new(DeclarationKind::Family, &name.text, None, Some(member));
    match &kernel.body {
        KernelBody::Matrix(matrix) => {
            let relation =
                if origin.weights.is_some() { Relation::Proportional } else { Relation::Equal };
            declaration.written = Some(eval.writer().definition(name, arguments, relation, matrix));
        }
        KernelBody::Program(program) => {
            declaration.program = kernels::algorithm(eval, program, arguments)
        }
        KernelBody::Rules(own) => declaration.rules = rules::printed(eval, own, origin, arguments),
    }
    declaration
}

/// Keeps where the members that were made lately are written.
pub fn note_members(eval: &Evaluator, origins: &mut Origins) {
    for family in &eval.scope.families {
        let Family { span, weights, .. } = **family;
        for (node, plan) in family.plans.lock().expect("no holder of the lock panics").drain(..) {
            let (moves, is_rates) = (MoveSource::Finite(plan), family.time == Time::Continuous);
            let origin = Origin {
                name: span,
                weights,
                is_rates,
                definition: span,
                body: span,
                moves,
                ..Origin::default()
            };
            origins.insert(node, origin);
        }
    }
}

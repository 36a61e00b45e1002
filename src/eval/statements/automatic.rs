//! The claims of a file that makes none.

use super::Session;
use crate::chain::{Matrix, StateSpace};
use crate::derivation::{Relation, Term};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::eval::Entries;
use crate::eval::errors::codes;
use crate::eval::halt::Outcome;
use crate::eval::scope::{Meaning, Scope, States};
use crate::eval::values::Datum;
use crate::proof::countable::Defect;
use crate::proof::{Fault, Node, Op};
use crate::report::{Declaration, DeclarationKind, Intent, Item, ItemKind, Show};
use crate::solve::Prover;

/// With more closed classes, detailed balance is not reported for each.
const MOST_CLASSES: usize = 12;

/// A step, and how a claim writes it.
type Operand = (Node, Term);

fn call(
    prover: &mut Prover,
    op: Op,
    word: &'static str,
    operands: &[&Operand],
) -> Result<Operand, Fault> {
    let (nodes, terms): (Vec<_>, Vec<_>) = operands.iter().copied().cloned().unzip();
    Ok((prover.apply(op, &nodes)?, Term::word(word).call(terms)))
}

impl Session<'_> {
    /// Declares a chain that was read from a file of numbers, and makes the automatic claims about it.
    pub fn run_matrix(
        &mut self,
        states: StateSpace,
        matrix: Matrix,
        entries: Entries,
        tolerance: Option<Term>,
    ) {
        let done = self.declare_matrix(states, matrix, entries).and_then(|(name, node)| {
            if self.eval.options.skip_claims {
                return Ok(());
            }
            self.without_target(&(node, Term::symbol(name)), tolerance, Span::default())
        });
        self.eval.recover(done, Span::default());
        self.eval.errors.drop_labels();
    }

    /// Gives the name and the step of the matrix.
    pub(super) fn declare_matrix(
        &mut self,
        states: StateSpace,
        matrix: Matrix,
        entries: Entries,
    ) -> Outcome<(&'static str, Node)> {
        self.eval.install(states);
        self.add(ItemKind::States);
        let matrix = self.eval.prover.literal(matrix)?;
        let (proof, name) = match entries {
            Entries::Probabilities => (Op::Kernel, "K"),
            Entries::Counts => (Op::Normalize, "K"),
            Entries::Rates => (Op::Rates, "Q"),
        };
        let kernel = self.eval.prover.apply(proof, &[matrix])?;
        let node = self.eval.name_step(name, kernel)?;
        let declaration = Declaration::new(DeclarationKind::Kernel, name, Some(node), None);
        self.add(ItemKind::Declaration(declaration));
        Ok((name, node))
    }

    pub(super) fn automatic_claims(&mut self) {
        let scope = &self.eval.scope;
        if scope.kernels.is_empty() {
            let finding = nothing_to_check(scope, &self.items);
            return self.eval.errors.push(finding);
        }
        let target = scope.target.as_ref().and_then(|name| declared(scope, name));
        for (kernel, span) in
            scope.kernels.iter().filter_map(|name| declared(scope, name)).collect::<Vec<_>>()
        {
            let done = match &target {
                Some((target, _)) => self.with_target(&kernel, target, span),
                None => self.without_target(&kernel, None, span),
            };
            self.eval.recover(done, span);
        }
    }

    fn add(&mut self, kind: ItemKind) {
        self.items.push(Item { span: None, kind });
    }

    fn add_claim(&mut self, intent: Intent, (node, written): Operand, span: Span) -> Outcome<()> {
        self.judge(intent, node, written, span).map(|claim| self.add(ItemKind::Claim(claim)))
    }

    fn with_target(&mut self, kernel: &Operand, target: &Operand, span: Span) -> Outcome<()> {
        let claim = call(&mut self.eval.prover, Op::Invariant, "invariant", &[kernel, target])?;
        self.add_claim(Intent::Check, claim, span)?;
        let claim = balance(&mut self.eval.prover, kernel, target, None)?;
        self.add_claim(Intent::Report, claim, span)
    }

    fn without_target(
        &mut self,
        kernel: &Operand,
        tolerance: Option<Term>,
        span: Span,
    ) -> Outcome<()> {
        let of_kernel = |word| Term::word(word).call([kernel.1.clone()]);
        let share =
            tolerance.as_ref().and_then(Term::value).map(|share| self.eval.prover.literal(share));
        let tolerance = share.transpose()?.zip(tolerance);
        let (node, classes) = invariant_laws(&mut self.eval.prover, kernel.0)?;
        self.add(ItemKind::Show(Show { name: None, node, written: of_kernel("stationary") }));
        let prover = &mut self.eval.prover;
        let claim = match classes {
            1 => balance(prover, kernel, &(node, of_kernel("stationary")), tolerance.as_ref())?,
            2..=MOST_CLASSES => {
                let each = (1..=classes as i64).map(|place| {
                    let place = prover.literal(place)?;
                    let law = (prover.apply(Op::Item, &[node, place])?, Term::symbol("pi"));
                    balance(prover, kernel, &law, tolerance.as_ref())
                });
                let (each, mut terms): (Vec<_>, Vec<_>) = each.collect::<Result<_, _>>()?;
                let laws =
                    Term::symbol("pi").related(Relation::In, of_kernel("invariant_distributions"));
                let written = Term::Spaced(vec![terms.remove(0), Term::word("for"), laws]);
                (prover.apply(Op::And, &each)?, Term::word("all").call([written]))
            }
            _ => return Ok(()),
        };
        self.add_claim(Intent::Report, claim, span)
    }
}

fn balance(
    prover: &mut Prover,
    kernel: &Operand,
    law: &Operand,
    tolerance: Option<&Operand>,
) -> Result<Operand, Fault> {
    let op = if tolerance.is_some() { Op::DetailedBalanceWithin } else { Op::DetailedBalance };
    call(
        prover,
        op,
        "detailed_balance",
        &Vec::from_iter([kernel, law].into_iter().chain(tolerance)),
    )
}

/// The one invariant distribution or else the list of them, and how many there are.
fn invariant_laws(prover: &mut Prover, kernel: Node) -> Result<(Node, usize), Fault> {
    let mut settled =
        |op| prover.apply(op, &[kernel]).and_then(|node| prover.settle(node).map(|()| node));
    Ok(match settled(Op::Stationary) {
        Err(Fault::NotUnique { closed_classes }) => {
            (settled(Op::InvariantDistributions)?, closed_classes)
        }
        // The number of closed classes varies with the parameters.
        Err(fault) if matches!(fault.cause(), Fault::NotUnique { .. }) => {
            (settled(Op::InvariantDistributions)?, usize::MAX)
        }
        Err(Fault::Countable(Defect::NoInvariant)) => {
            (prover.apply(Op::InvariantDistributions, &[kernel])?, 0)
        }
        result => (result?, 1),
    })
}

fn declared(scope: &Scope, name: &str) -> Option<(Operand, Span)> {
    let global = scope.get(name)?;
    let Meaning::Value(Datum::Step(node)) = global.meaning else { return None };
    Some(((node, Term::symbol(name)), global.span))
}

fn nothing_to_check(scope: &Scope, items: &[Item]) -> Diagnostic {
    let is_text = |item: &Item| {
        matches!(item.kind, ItemKind::Title(_) | ItemKind::Prose(_) | ItemKind::Question(_))
    };
    let declares = scope.states == States::Declared || items.iter().any(is_text);
    let severity = if declares { Severity::Warning } else { Severity::Error };
    let help = "a chain needs a line such as `states up, down` and then `kernel K = [[3/4, 1/4], [1/2, 1/2]]`";
    Diagnostic::new(&codes::NOTHING_TO_CHECK, severity, "this file has no kernel and no claim")
        .help(help)
}

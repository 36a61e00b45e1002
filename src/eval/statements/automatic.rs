//! The claims of a file that makes none.

use super::Session;
use crate::chain::{Matrix, StateSpace};
use crate::derivation::{Relation, Term};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::eval::errors::codes;
use crate::eval::halt::Outcome;
use crate::eval::scope::{Meaning, States};
use crate::eval::values::Datum;
use crate::proof::countable::Defect;
use crate::proof::{Fault, Node, Op};
use crate::report::{Declaration, DeclarationKind, Intent, Item, ItemKind, Show};
use crate::solve::Prover;

/// With more closed classes, detailed balance is not reported for each.
const MOST_CLASSES: usize = 12;

impl Session<'_> {
    /// Declares a chain that was read from a table, and makes the automatic claims about it.
    pub fn run_table(&mut self, states: StateSpace, matrix: Matrix, tolerance: Option<Term>) {
        self.install(states);
        self.items.push(Item { span: None, kind: ItemKind::States });
        let done = self.declare_table(matrix).and_then(|kernel| match self.options.skip_claims {
            true => Ok(()),
            false => self.without_target("K", kernel, tolerance, Span::default()),
        });
        self.recover(done, Span::default());
        self.errors.drop_labels();
    }

    fn declare_table(&mut self, matrix: Matrix) -> Outcome<Node> {
        let matrix = self.prover.literal(matrix)?;
        let kernel = self.prover.apply(Op::Kernel, &[matrix])?;
        let node = self.name_step("K", kernel)?;
        let declaration = Declaration::new(DeclarationKind::Kernel, "K", Some(node), None);
        self.add(ItemKind::Declaration(declaration));
        Ok(node)
    }

    pub(super) fn automatic_claims(&mut self) {
        if self.scope.kernels.is_empty() {
            return self.nothing_to_check();
        }
        let target = self.scope.target.clone();
        for name in self.scope.kernels.clone() {
            let Some((kernel, span)) = self.declared(&name) else { continue };
            let done =
                match target.as_deref().and_then(|target| Some((target, self.declared(target)?.0)))
                {
                    Some(target) => self.with_target((&name, kernel), target, span),
                    None => self.without_target(&name, kernel, None, span),
                };
            self.recover(done, span);
        }
    }

    fn nothing_to_check(&mut self) {
        let is_text = |item: &Item| {
            matches!(item.kind, ItemKind::Title(_) | ItemKind::Prose(_) | ItemKind::Exercise(_))
        };
        let declares = self.scope.states == States::Declared || self.items.iter().any(is_text);
        let severity = if declares { Severity::Warning } else { Severity::Error };
        let finding = Diagnostic::new(
            &codes::NOTHING_TO_CHECK,
            severity,
            "this file has no kernel and no claim",
        );
        self.errors.push(finding.help(
            "a chain needs a line such as `states up, down` and then `kernel K = [[3/4, 1/4], [1/2, 1/2]]`",
        ));
    }

    fn declared(&self, name: &str) -> Option<(Node, Span)> {
        let global = self.scope.get(name)?;
        let Meaning::Value(Datum::Step(node)) = global.meaning else { return None };
        Some((node, global.span))
    }

    fn add(&mut self, kind: ItemKind) {
        self.items.push(Item { span: None, kind });
    }

    fn add_claim(&mut self, intent: Intent, node: Node, written: Term, span: Span) -> Outcome<()> {
        let claim = self.judge(intent, node, written, span)?;
        self.add(ItemKind::Claim(claim));
        Ok(())
    }

    fn with_target(
        &mut self,
        kernel: (&str, Node),
        target: (&str, Node),
        span: Span,
    ) -> Outcome<()> {
        let claims = [
            (Intent::Check, Op::Invariant, "invariant"),
            (Intent::Report, Op::DetailedBalance, "detailed_balance"),
        ];
        for (intent, op, word) in claims {
            let node = self.prover.apply(op, &[kernel.1, target.1])?;
            let written = Term::word(word).call([Term::symbol(kernel.0), Term::symbol(target.0)]);
            self.add_claim(intent, node, written, span)?;
        }
        Ok(())
    }

    fn without_target(
        &mut self,
        name: &str,
        kernel: Node,
        tolerance: Option<Term>,
        span: Span,
    ) -> Outcome<()> {
        let of_kernel = |word| Term::word(word).call([Term::symbol(name)]);
        let balance = |law| {
            Term::word("detailed_balance")
                .call([Term::symbol(name), law].into_iter().chain(tolerance.clone()))
        };
        let share = tolerance.as_ref().and_then(Term::value);
        let share = share.map(|share| self.prover.literal(share)).transpose()?;
        let balanced = |prover: &mut Prover, law| match share {
            Some(share) => prover.apply(Op::DetailedBalanceWithin, &[kernel, law, share]),
            None => prover.apply(Op::DetailedBalance, &[kernel, law]),
        };
        let mut settled = |op| {
            let node = self.prover.apply(op, &[kernel])?;
            self.prover.settle(node).map(|()| node)
        };
        let (node, classes) = match settled(Op::Stationary) {
            Err(Fault::NotUnique { closed_classes }) => {
                (settled(Op::InvariantDistributions)?, closed_classes)
            }
            // The number of closed classes varies with the parameters.
            Err(fault) if matches!(fault.cause(), Fault::NotUnique { .. }) => {
                (settled(Op::InvariantDistributions)?, usize::MAX)
            }
            Err(Fault::Countable(Defect::NoInvariant)) => {
                (self.prover.apply(Op::InvariantDistributions, &[kernel])?, 0)
            }
            result => (result?, 1),
        };
        self.add(ItemKind::Show(Show { name: None, node, written: of_kernel("stationary") }));
        if classes == 1 {
            let claim = balanced(&mut self.prover, node)?;
            return self.add_claim(Intent::Report, claim, balance(of_kernel("stationary")), span);
        }
        if !(1..=MOST_CLASSES).contains(&classes) {
            return Ok(());
        }
        let each = (1..=classes as i64).map(|place| {
            let place = self.prover.literal(place)?;
            let law = self.prover.apply(Op::Item, &[node, place])?;
            balanced(&mut self.prover, law)
        });
        let each = each.collect::<Result<Vec<_>, _>>()?;
        let laws = Term::symbol("pi").related(Relation::In, of_kernel("invariant_distributions"));
        let written = Term::word("all").call([Term::Spaced(vec![
            balance(Term::symbol("pi")),
            Term::word("for"),
            laws,
        ])]);
        let claim = self.prover.apply(Op::And, &each)?;
        self.add_claim(Intent::Report, claim, written, span)
    }
}

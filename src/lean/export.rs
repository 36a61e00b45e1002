//! Picks what to export from a spec, names it, and lists what is left out.

use super::Reason;
use super::algebra::Algebra;
use super::claims::{self, Part};
use super::notation::{Names, Notation, remark};
use super::subjects::Subject;
use super::theorems::{Defined, Writer};
use crate::diagnostic::Lines;
use crate::limits::{Budget, Limits};
use crate::number::symbolic::Variable;
use crate::proof::{Log, Node, Op};
use crate::report::{DeclarationKind, Item, ItemKind, Report};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Millions of work units for finding the proofs of one spec.
const WORK: u64 = 1000;

/// The definitions and theorems of one spec.
pub struct Export<'a> {
    log: &'a Log,
    pub(super) writer: Writer<'a>,
    subjects: FxHashMap<Node, Result<Defined, Reason>>,
    /// The kernels and distributions that some claim proves to be in detailed balance.
    balanced: Vec<(Node, Node)>,
    done: FxHashMap<Node, Result<(), Reason>>,
    /// A line for each claim, part of one or declaration that has no theorem.
    pub(super) omissions: Vec<String>,
}

impl<'a> Export<'a> {
    /// Exports only `items`, which are those of the report that may be shown.
    pub fn of(report: &'a Report, items: &[&Item]) -> Self {
        let (log, lines) = (&report.log, Lines::new(&report.source));
        let budget = Budget::new(Limits { work: WORK, ..Limits::default() });
        let parts = items.iter().flat_map(|item| match &item.kind {
            ItemKind::Claim(claim) => claims::parts(log, claim).0,
            _ => Vec::new(),
        });
        let parts = parts.collect_vec();
        let declared = items.iter().filter_map(|item| declared(item));
        let nodes = declared.chain(parts.iter().flat_map(|part| [part.kernel, part.distribution]));
        let found = nodes.unique().map(|node| (node, Subject::of(log, node, &budget))).collect();

        let (names, notation, identifiers) = identifiers(log, &found);
        let mut writer = Writer::new(log, Algebra::new(log, names, notation, budget));
        let define = |((node, subject), name): ((_, Result<_, _>), _)| {
            (node, subject.and_then(|subject| writer.define(name, subject)))
        };
        let subjects = found.into_iter().zip(identifiers).map(define).collect();
        let balanced = parts.iter().filter(|part| part.balance && part.failure.is_none());
        let balanced = balanced.map(|part| (part.kernel, part.distribution)).collect();
        let (done, omissions) = Default::default();
        let mut export = Self { log, writer, subjects, balanced, done, omissions };
        items.iter().for_each(|item| export.item(item, &lines));
        export
    }

    fn item(&mut self, item: &Item, lines: &Lines) {
        let (what, reason) = match (&item.kind, declared(item)) {
            (ItemKind::Claim(claim), _) => {
                let ((parts, rest), written) =
                    (claims::parts(self.log, claim), remark(&claim.written));
                let reasons =
                    parts.iter().filter_map(|x| self.part(x, &written).err()).collect_vec();
                let some = if reasons.len() < parts.len() { "part of " } else { "" };
                (format!("{some}{written}"), reasons.first().copied().or(rest))
            }
            (ItemKind::Declaration(declaration), Some(node)) => {
                (remark(&declaration.name), self.subjects[&node].as_ref().err().copied())
            }
            _ => return,
        };
        let line = item.span.map(|span| format!(" (line {})", lines.line(span.start as usize)));
        let lead = format!("not exported to Lean{}", line.unwrap_or_default());
        self.omissions.extend(reason.map(|reason| format!("{lead}: {what}: {reason}")));
    }

    fn part(&mut self, part: &Part, written: &str) -> Result<(), Reason> {
        let subject = |node| self.subjects[&node].as_ref().map_err(|&reason| reason);
        let balanced = self.balanced.contains(&(part.kernel, part.distribution));
        *self.done.entry(part.node).or_insert_with(|| {
            let subjects = [subject(part.kernel)?, subject(part.distribution)?];
            self.writer.claim(part, subjects, balanced, written)
        })
    }
}

/// The kernel or distribution that an item declares.
fn declared(item: &Item) -> Option<Node> {
    use DeclarationKind::{Dist, Kernel, Target};
    match &item.kind {
        ItemKind::Declaration(own) if matches!(own.kind, Kernel | Target | Dist) => own.node,
        _ => None,
    }
}

/// Names the parameters that bear on some subject, and then each subject.
fn identifiers(
    log: &Log,
    subjects: &IndexMap<Node, Result<Subject, Reason>>,
) -> (Names, Notation, Vec<String>) {
    let used = subjects.iter().filter(|(_, subject)| subject.is_ok());
    let used: BTreeSet<_> = used.flat_map(|(&node, _)| log.parameters_of(node)).collect();
    let (mut names, mut notation) = (Names::default(), Notation::default());
    let declared = log.domain().parameters().iter().map(|parameter| &parameter.variable);
    let name = |x: &Variable| (x.clone(), names.user(x.name().unwrap_or_default()));
    notation.parameters = declared.filter(|x| used.contains(x)).map(name).collect();
    let name = |(&node, subject): (_, &Result<_, _>)| match (&log.step(node).op, subject) {
        (Op::Define(name), _) => names.user(name),
        (_, Ok(Subject::Chain(..))) => names.numbered("kernel"),
        _ => names.numbered("distribution"),
    };
    let identifiers = subjects.iter().map(name).collect();
    (names, notation, identifiers)
}

//! Picks what to export from a spec, names it, and lists what is left out.

use super::algebra::Algebra;
use super::claims::{self, Part};
use super::notation::{Names, Notation, remark};
use super::tables::Table;
use super::theorems::{Defined, Writer};
use super::{Omission, Reason};
use crate::limits::{Budget, Limits};
use crate::number::symbolic::Variable;
use crate::proof::{Log, Node, Op};
use crate::render::view::View;
use crate::report::{DeclarationKind, Item, ItemKind};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Millions of work units for finding the proofs of one spec.
const WORK: u64 = 1000;

pub struct Export<'a> {
    log: &'a Log,
    pub writer: Writer<'a>,
    tables: FxHashMap<Node, Result<Defined, Reason>>,
    /// The kernels and distributions that some claim proves to be in detailed balance.
    balanced: Vec<(Node, Node)>,
    done: FxHashMap<Node, Result<(), Reason>>,
    pub omissions: Vec<Omission>,
}

impl<'a> Export<'a> {
    pub fn of(view: &View<'a>) -> Self {
        let log = &view.report.log;
        let budget = Budget::new(Limits { work: WORK, ..Limits::default() });
        let parts = view.items.iter().flat_map(|item| match &item.kind {
            ItemKind::Claim(claim) => claims::parts(log, claim).0,
            _ => Vec::new(),
        });
        let parts = parts.collect_vec();
        let declared = view.items.iter().filter_map(|item| declared(item));
        let nodes = declared.chain(parts.iter().flat_map(|part| [part.kernel, part.distribution]));
        let found = nodes.unique().map(|node| (node, Table::of(log, node, &budget))).collect();

        let (names, notation, identifiers) = identifiers(log, &found);
        let mut writer = Writer::new(log, Algebra::new(log, names, notation, budget));
        let define = |((node, table), name): ((_, Result<_, _>), _)| {
            (node, table.and_then(|table| writer.define(name, table)))
        };
        let tables = found.into_iter().zip(identifiers).map(define).collect();
        let balanced = parts.iter().filter(|part| part.balance && part.failure.is_none());
        let balanced = balanced.map(|part| (part.kernel, part.distribution)).collect();
        let (done, omissions) = Default::default();
        let mut export = Self { log, writer, tables, balanced, done, omissions };
        view.items.iter().for_each(|item| export.item(item));
        export
    }

    fn item(&mut self, item: &Item) {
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
                (remark(&declaration.name), self.tables[&node].as_ref().err().copied())
            }
            _ => return,
        };
        self.omissions.extend(reason.map(|reason| Omission { span: item.span, what, reason }));
    }

    fn part(&mut self, part: &Part, written: &str) -> Result<(), Reason> {
        let table = |node| self.tables[&node].as_ref().map_err(|&reason| reason);
        let balanced = self.balanced.contains(&(part.kernel, part.distribution));
        *self.done.entry(part.node).or_insert_with(|| {
            let subjects = [table(part.kernel)?, table(part.distribution)?];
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

/// Names the parameters that bear on some table, and then each table.
fn identifiers(
    log: &Log,
    tables: &IndexMap<Node, Result<Table, Reason>>,
) -> (Names, Notation, Vec<String>) {
    let used = tables.iter().filter(|(_, table)| table.is_ok());
    let used: BTreeSet<_> = used.flat_map(|(&node, _)| log.parameters_of(node)).collect();
    let (mut names, mut notation) = (Names::default(), Notation::default());
    let declared = log.domain().parameters().iter().map(|parameter| &parameter.variable);
    let name = |x: &Variable| (x.clone(), names.user(x.name().unwrap_or_default()));
    notation.parameters = declared.filter(|x| used.contains(x)).map(name).collect();
    let name = |(&node, table): (_, &Result<_, _>)| match (&log.step(node).op, table) {
        (Op::Define(name), _) => names.user(name),
        (_, Ok(Table::Kernel(_))) => names.numbered("kernel"),
        _ => names.numbered("distribution"),
    };
    let identifiers = tables.iter().map(name).collect();
    (names, notation, identifiers)
}

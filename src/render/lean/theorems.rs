//! The definitions and theorems for one spec.

use super::algebra::Algebra;
use super::claims::{self, Failure, Part};
use super::notation::{Names, Notation, remark};
use super::tables::{self, Equation, Table};
use super::{Omission, Reason};
use crate::limits::{Budget, Limits};
use crate::number::Scalar;
use crate::number::symbolic::Variable;
use crate::proof::{Log, Node, Op};
use crate::render::view::View;
use crate::report::{DeclarationKind, Item, ItemKind};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

const BY_COMPUTING: &str = "(by decide +kernel)";

/// Millions of work units for finding the proofs of one spec.
const WORK: u64 = 1000;

pub struct Export<'a> {
    log: &'a Log,
    algebra: Algebra,
    /// Each kernel and distribution with its identifier, once its own theorem is written.
    tables: FxHashMap<Node, Result<(String, Table), Reason>>,
    claims: FxHashMap<Node, Result<(), Reason>>,
    definitions: String,
    theorems: String,
    pub omissions: Vec<Omission>,
}

impl<'a> Export<'a> {
    pub fn of(view: &View<'a>) -> Self {
        let (log, budget) =
            (&view.report.log, Budget::new(Limits { work: WORK, ..Limits::default() }));
        let mut found = IndexMap::new();
        for node in view.items.iter().flat_map(|item| subjects(log, item)) {
            found.entry(named(log, node)).or_insert_with(|| Table::of(log, node, &budget));
        }
        let used = found.iter().filter(|(_, table)| table.is_ok());
        let used: BTreeSet<_> = used.flat_map(|(&node, _)| log.parameters_of(node)).collect();

        let (mut names, mut notation) = (Names::default(), Notation::default());
        let declared = log.domain().parameters().iter().map(|parameter| &parameter.variable);
        let name = |x: &Variable| (x.clone(), names.user(x.name().unwrap_or_default()));
        notation.parameters = declared.filter(|x| used.contains(x)).map(name).collect();
        let name =
            |(&node, table): (&Node, &Result<Table, Reason>)| match (&log.step(node).op, table) {
                (Op::Define(name), _) => names.user(name),
                (_, Ok(Table::Kernel(_))) => names.numbered("kernel"),
                _ => names.numbered("distribution"),
            };
        let identifiers = found.iter().map(name).collect_vec();

        let mut export = Self {
            log,
            algebra: Algebra::new(log, names, notation, budget),
            tables: FxHashMap::default(),
            claims: FxHashMap::default(),
            definitions: String::new(),
            theorems: String::new(),
            omissions: Vec::new(),
        };
        for ((node, table), name) in found.into_iter().zip(identifiers) {
            let defined =
                table.and_then(|table| export.define(&name, &table).map(|()| (name, table)));
            export.tables.insert(node, defined);
        }
        view.items.iter().for_each(|item| export.item(item));
        export
    }

    pub fn has_parameters(&self) -> bool {
        !self.algebra.notation.parameters.is_empty()
    }

    pub fn text(&self) -> String {
        let chain = format!("/-! ## The chain -/\n\n{}", self.definitions);
        let theorems = format!("/-! ## Theorems -/\n\n{}", self.theorems);
        if self.has_parameters() {
            format!("{}{chain}{}{theorems}", self.algebra.domain(), self.algebra.lemmas())
        } else {
            chain + &theorems
        }
    }

    fn item(&mut self, item: &Item) {
        let (what, reason) = match &item.kind {
            ItemKind::Claim(claim) => {
                let (parts, rest) = claims::parts(self.log, claim);
                let reasons = parts
                    .iter()
                    .filter_map(|part| self.part(part, &claim.written).err())
                    .collect_vec();
                let some = if reasons.len() < parts.len() { "part of " } else { "" };
                (format!("{some}{}", remark(&claim.written)), reasons.first().copied().or(rest))
            }
            ItemKind::Declaration(declaration) => {
                let table =
                    subjects(self.log, item).pop().map(|node| &self.tables[&named(self.log, node)]);
                (remark(&declaration.name), table.and_then(|table| table.as_ref().err().copied()))
            }
            _ => return,
        };
        self.omissions.extend(reason.map(|reason| Omission { span: item.span, what, reason }));
    }

    /// Defines a kernel or distribution, with the theorem that it is one.
    fn define(&mut self, name: &str, table: &Table) -> Result<(), Reason> {
        let (rows, arguments) = (table.rows(), self.algebra.notation.arguments());
        let (binders, field) = match self.has_parameters() {
            true => (format!(" ({} : 𝔽)", arguments.trim_start()), "𝔽"),
            false => (String::new(), "Rat"),
        };
        let definition = table.definition(self.log, field, &mut self.algebra.notation)?;
        let sum =
            |this: &mut Self, row: &Vec<Scalar>| this.algebra.equation(&tables::sums_to_one(row));
        let signs = |this: &mut Self, row: &Vec<Scalar>| {
            this.each(row, |this, x| this.algebra.nonnegative(x))
        };
        let (property, signs, sums) = match table {
            Table::Kernel(_) => ("Stochastic", self.each(&rows, signs)?, self.each(&rows, sum)?),
            Table::Distribution(_) if self.has_parameters() => {
                ("Distribution", signs(self, &rows[0])?, sum(self, &rows[0])?)
            }
            Table::Distribution(_) => ("Distribution", BY_COMPUTING.into(), BY_COMPUTING.into()),
        };
        let denominators = self.algebra.denominators(rows.iter().flatten())?;

        self.definitions += &format!("def {name}{binders} : {definition}\n");
        let (lemma, size) = (
            property.to_lowercase(),
            if matches!(table, Table::Kernel(_)) { "⟨rfl, rfl⟩" } else { "rfl" },
        );
        let proof = format!("Sparse.{lemma} {}\n    {signs}\n    {sums}", self.size(size));
        self.theorem(
            &[name],
            &lemma,
            true,
            &format!("{property} {}", applied(name, &arguments)),
            &proof,
        );
        if let Some((statement, proof)) = denominators {
            self.theorem(&[name], "denominators", true, &statement, &proof);
        }
        Ok(())
    }

    fn part(&mut self, part: &Part, written: &impl ToString) -> Result<(), Reason> {
        if !self.claims.contains_key(&part.node) {
            let outcome = self.claim(part, &remark(written.to_string()));
            self.claims.insert(part.node, outcome);
        }
        self.claims[&part.node]
    }

    fn claim(&mut self, part: &Part, written: &str) -> Result<(), Reason> {
        let table = |node| self.tables[&named(self.log, node)].clone();
        let ((k, Table::Kernel(kernel)), (pi, Table::Distribution(masses))) =
            (table(part.kernel)?, table(part.distribution)?)
        else {
            return Err(Reason::NotFinite);
        };
        let (property, name) = match part.balance {
            true => ("DetailedBalance", "detailed_balance"),
            false => ("Invariant", "invariant"),
        };
        let about = |at: &str| format!("{property} {} {}", applied(&k, at), applied(&pi, at));
        let equations = |this: &mut Self, all: &[Equation]| {
            this.each(all, |this, one| this.algebra.equation(one))
        };
        let (size, everywhere) =
            (self.size("⟨rfl, rfl⟩"), about(&self.algebra.notation.arguments()));
        let (statement, proof) = match &part.failure {
            Some(failure) => self.refutation(failure, about),
            None if part.balance => {
                let row =
                    |this: &mut Self, &i: &_| equations(this, &tables::flows(&kernel, &masses, i));
                (
                    everywhere,
                    format!(
                        "Sparse.balance {size}\n    {}",
                        self.each(&kernel.states().collect_vec(), row)?
                    ),
                )
            }
            None => {
                let sums = equations(self, &tables::inflows(&kernel, &masses))?;
                (everywhere, format!("Sparse.invariant {size}\n    {sums}"))
            }
        };
        let name = format!("{}{name}", if part.failure.is_some() { "not_" } else { "" });
        self.theorems += &format!("-- {written}\n");
        self.theorem(&[&k, &pi], &name, part.failure.is_none(), &statement, &proof);
        Ok(())
    }

    /// A statement and its proof. With parameters, it is about one admissible rational point.
    fn refutation(&self, failure: &Failure, about: impl Fn(&str) -> String) -> (String, String) {
        let at = self.algebra.at(&failure.point);
        let proof = match failure.states[..] {
            [j] => format!("Sparse.leak {j} {BY_COMPUTING} {BY_COMPUTING}"),
            _ => format!(
                "fun balance => absurd (balance {}) {BY_COMPUTING}",
                failure.states.iter().join(" ")
            ),
        };
        match self.has_parameters() {
            true => (
                format!("Admissible{at} ∧ ¬ {}", about(&at)),
                format!("⟨by unfold Admissible; decide +kernel, {proof}⟩"),
            ),
            false => (format!("¬ {}", about("")), proof),
        }
    }

    fn theorem(
        &mut self,
        subjects: &[&str],
        property: &str,
        for_all: bool,
        statement: &str,
        proof: &str,
    ) {
        let name = self.algebra.names.theorem(subjects, property);
        let binders =
            if for_all && self.has_parameters() { self.algebra.binders() } else { String::new() };
        self.theorems += &format!("theorem {name}{binders} : {statement} :=\n  {proof}\n\n");
    }

    /// A proof that the lists have one item for each state.
    fn size(&self, by_unfolding: &'static str) -> &'static str {
        if self.has_parameters() { by_unfolding } else { BY_COMPUTING }
    }

    /// A proof of `Sparse.Each`: with parameters, one for each item.
    fn each<T>(
        &mut self,
        items: &[T],
        prove: impl Fn(&mut Self, &T) -> Result<String, Reason>,
    ) -> Result<String, Reason> {
        if !self.has_parameters() {
            return Ok(BY_COMPUTING.into());
        }
        let proofs = items.iter().map(|item| Ok(prove(self, item)? + ", "));
        Ok(format!("⟨{}trivial⟩", proofs.collect::<Result<String, Reason>>()?))
    }
}

/// The kernels and distributions that an item declares or makes a claim about.
fn subjects(log: &Log, item: &Item) -> Vec<Node> {
    use DeclarationKind::{Dist, Kernel, Target};
    match &item.kind {
        ItemKind::Declaration(declaration)
            if matches!(declaration.kind, Kernel | Target | Dist) =>
        {
            declaration.node.into_iter().collect()
        }
        ItemKind::Claim(claim) => claims::parts(log, claim)
            .0
            .iter()
            .flat_map(|part| [part.kernel, part.distribution])
            .collect(),
        _ => Vec::new(),
    }
}

/// The step that names a value or first makes it, behind those that only establish things about it.
fn named(log: &Log, mut node: Node) -> Node {
    while log.step(node).op.is_transparent() {
        node = log.step(node).arguments[0];
    }
    node
}

fn applied(name: &str, arguments: &str) -> String {
    if arguments.is_empty() { name.into() } else { format!("({name}{arguments})") }
}

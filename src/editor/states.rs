//! The state under the cursor, with its rows and masses.

use super::{Analysis, touches};
use crate::chain::Value;
use crate::chain::countable::{Countable, Moves, Rows, Tail};
use crate::derivation::Term;
use crate::derivation::countable::{beside, destination, within};
use crate::diagnostic::Span;
use crate::limits::Budget;
use crate::report::{Report, SymbolKind};
use crate::syntax::{DistributionBody, Expr, ExprKind, KernelBody, Rule, StatementKind, States};
use itertools::Itertools;

/// The most entries of a row, and the most rows of a kernel, that are listed.
const MOST_LISTED: usize = 12;

/// A state that is written out, such as `3` or `(0, 1)`, where only a state can stand.
pub(super) fn written_at(analysis: &Analysis, offset: u32) -> Option<(Span, Value)> {
    let is_here = |expr: &&Expr| touches(expr.span, offset);
    let expr = match &analysis.statement_at(offset)?.kind {
        StatementKind::States(States::List(states)) => states.iter().find(is_here)?.clone(),
        StatementKind::Kernel(kernel) => {
            let KernelBody::Rules(rules) = &kernel.body else { return None };
            let rule = rules.iter().find_map(|rule| match rule {
                Rule::Plain(plain) => [plain.from, plain.to]
                    .iter()
                    .any(|state| touches(state.span, offset))
                    .then(|| plain.to_rule(&analysis.report().source)),
                Rule::General(rule) => touches(rule.span, offset).then(|| (**rule).clone()),
            })?;
            rule.moves.iter().map(|step| &step.to).chain([&rule.from]).find(is_here)?.clone()
        }
        StatementKind::Target(masses) | StatementKind::Dist(masses) => {
            let DistributionBody::Table(entries) = &masses.body else { return None };
            entries.iter().map(|(state, _)| state).find(is_here)?.clone()
        }
        _ => return None,
    };
    Some((expr.span, literal(analysis, &expr)?))
}

fn literal(analysis: &Analysis, expr: &Expr) -> Option<Value> {
    Some(match &expr.ungrouped().kind {
        ExprKind::Number(number) => Value::Number(number.value(&Budget::default()).ok()?),
        ExprKind::Negate(inner) => literal(analysis, inner)?.as_number().map(|size| -size)?.into(),
        ExprKind::Sequence(items) => Value::Sequence(
            items.iter().map(|item| literal(analysis, item)).collect::<Option<_>>()?,
        ),
        ExprKind::Name(name) | ExprKind::Quoted(name) => {
            analysis
                .symbol_at(expr.ungrouped().span.start)
                .filter(|(symbol, _)| symbol.kind == SymbolKind::State)?;
            Value::Name((**name).into())
        }
        _ => return None,
    })
}

/// A state's row in each kernel, and its mass in each distribution. `None` if it is no state.
pub(super) fn describe(report: &Report, state: &Value) -> Option<String> {
    let space = report.log.space();
    if space.is_empty() {
        return describe_integer(report, state.as_number()?.as_i64()?);
    }
    let (state, label) = (space.state(state)?, |state| Term::state(space, state));
    let lines = declared(report).filter_map(|(name, value)| match value {
        Value::Vector(masses) => Some(mass(name, label(state), masses.get(state).into())),
        Value::Matrix(kernel) => {
            Some(row(name, label(state), kernel.row(state).map(|(to, p)| (label(to), p.into()))))
        }
        _ => None,
    });
    Some([format!("state {}", label(state))].into_iter().chain(lines).join("\n"))
}

/// A mass that is known only up to a constant is left out.
fn describe_integer(report: &Report, state: i64) -> Option<String> {
    let budget = Budget::default();
    let lines = declared(report).filter_map(|(name, value)| {
        let Value::Countable(chain) = value else { return None };
        match Some(&*chain).filter(|chain| chain.line().contains(state))? {
            Countable::Rows(rows) => listed_row(name, rows, state),
            Countable::Distribution { masses, normalized: true } => {
                Some(mass(name, state.into(), masses.weight(state, &budget).ok()?.into()))
            }
            _ => None,
        }
    });
    let lines = lines.collect_vec();
    (!lines.is_empty()).then(|| format!("state {state}\n{}", lines.join("\n")))
}

/// The rows of each countable kernel: those of its first states, and one for each tail.
pub(super) fn countable_rows(report: &Report) -> Option<String> {
    let mut lines = Vec::new();
    for (name, value) in declared(report) {
        let Value::Countable(chain) = value else { continue };
        let Some(rows) = chain.rows() else { continue };
        lines.extend(rows.states().take(MOST_LISTED).filter_map(|k| listed_row(name, rows, k)));
        lines.extend((rows.listed.len() > MOST_LISTED).then(|| format!("{name}: …")));
        lines.extend(rows.each_tail().map(|(tail, moves)| tail_row(name, &tail, moves)));
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// The valid kernels and distributions, by name.
fn declared(report: &Report) -> impl Iterator<Item = (&str, Value)> {
    let symbols = report.index.symbols.iter();
    let chains =
        symbols.filter(|it| matches!(it.kind, SymbolKind::Kernel | SymbolKind::Distribution));
    chains.filter_map(|it| Some((it.name.as_str(), report.log.fact(it.node?).ok()?.value())))
}

fn mass(name: &str, state: Term, mass: Term) -> String {
    format!("{name}({state}) = {mass}")
}

fn row(name: &str, from: Term, moves: impl ExactSizeIterator<Item = (Term, Term)>) -> String {
    let more = moves.len().saturating_sub(MOST_LISTED);
    let moves = moves.take(MOST_LISTED).map(|(to, chance)| format!("{to}: {chance}"));
    let moves = moves.chain((more > 0).then(|| format!("and {more} more"))).join(", ");
    format!("{name}: {from} → {moves}")
}

fn listed_row(name: &str, rows: &Rows, state: i64) -> Option<String> {
    let moves = rows.row(state, &Budget::default()).ok()?.into_iter();
    Some(row(name, state.into(), moves.map(|(to, chance)| (to.into(), chance.into()))))
}

fn tail_row(name: &str, tail: &Tail, moves: &Moves) -> String {
    let moves = moves.iter().map(|(&to, chance)| (destination(tail, to), chance.into()));
    format!("{}, if {}", row(name, beside(tail, 0), moves), within(tail))
}

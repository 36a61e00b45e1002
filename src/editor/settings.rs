//! The names that a reader may give other values, as `--set` does.

use super::Analysis;
use crate::diagnostic::Span;
use crate::syntax::{Domain, Expr, ExprKind, StatementKind};

/// Its texts are as the spec writes them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    /// A `let` of a number that depends on no other name, with that number.
    Constant(String),
    /// A parameter on an interval: each end, with whether it belongs to the interval.
    Real([(String, bool); 2]),
    Natural,
}

impl Analysis {
    /// In the order of the file.
    pub fn settings(&self) -> Vec<(&str, Setting)> {
        let text = |span: Span| self.report().source[span.range()].to_owned();
        let mut settings = Vec::new();
        for statement in &self.file.statements {
            match &statement.kind {
                StatementKind::Let(own) if own.arguments.is_empty() && is_number(&own.value) => {
                    settings.push((&*own.name.text, Setting::Constant(text(own.value.span))));
                }
                StatementKind::Param(param) => {
                    let setting = match &param.domain {
                        Domain::Interval(_, low, high) => {
                            Setting::Real([low, high].map(|end| (text(end.value.span), end.closed)))
                        }
                        Domain::Other(_) => Setting::Natural,
                    };
                    settings.extend(param.names.iter().map(|name| (&*name.text, setting.clone())));
                }
                _ => {}
            }
        }
        settings
    }
}

/// Whether an expression is arithmetic on literal numbers.
fn is_number(expr: &Expr) -> bool {
    use ExprKind::{Arithmetic, Group, Negate, Number, Power};
    let mut is_plain =
        matches!(expr.kind, Number(_) | Group(_) | Negate(_) | Power(_) | Arithmetic(_));
    expr.for_each_child(|part| is_plain &= is_number(part));
    is_plain
}

//! `figure K` and `figure flow(K, pi)`.

use super::Evaluator;
use crate::chain::Value;
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::errors::codes;
use crate::eval::halt::{At, Outcome};
use crate::proof::{Fault, Node, Op};
use crate::report::Figure;
use crate::syntax::Expr;

/// No page has room for a larger diagram.
const MOST_STATES: usize = 36;
const MOST_MOVES: usize = 144;

/// `None`, with a warning, for a kernel that is too large to draw.
pub fn figure(eval: &mut Evaluator, drawn: &Expr) -> Outcome<Option<Figure>> {
    let finding = |severity, message: &str| {
        Diagnostic::new(&codes::FIGURE, severity, message).label(drawn.span, "")
    };
    let not_a_kernel = |kind: &str| {
        finding(Severity::Error, &format!("a figure draws a kernel, but this is {kind}"))
            .help("write `figure K` or `figure flow(K, pi)`; `show` prints other values")
    };
    let body = eval.resolver().body(drawn)?;
    let node = eval.run(|machine| machine.log(&body).and_then(|datum| machine.node(&datum)));
    let node = node.at(drawn.span)?;
    if eval.prover.is_random(node) {
        return Err(not_a_kernel("a chain, or depends on its path").into());
    }
    eval.prover.settle(node).at(drawn.span)?;
    let log = eval.prover.log();
    let (kernel, masses) = match (&log.step(node).op, &log.step(node).arguments[..]) {
        (Op::Flow, &[kernel, masses]) => (kernel, Some(masses)),
        _ => (node, None),
    };
    let (Ok(fact), true) = (log.fact(kernel), masses.is_none_or(|masses| log.fact(masses).is_ok()))
    else {
        let message =
            "this differs from one case of the parameters to another, so it has no one figure";
        let help = "narrow the parameters with `assume`, or pin them with `--set`";
        return Err(finding(Severity::Error, message).help(help).into());
    };
    let (value, is_kernel) = (fact.value(), fact.time().is_some());
    match &value {
        Value::Matrix(_) if !is_kernel && !is_stochastic(eval, kernel).at(drawn.span)? => {
            return Err(not_a_kernel("a matrix whose rows are not distributions").into());
        }
        Value::Matrix(matrix) if matrix.size() > MOST_STATES || matrix.stored() > MOST_MOVES => {
            let message = format!(
                "this figure is left out: it has over {MOST_STATES} states or {MOST_MOVES} moves"
            );
            let help = "`chaincheck draw` makes a map of a large matrix";
            eval.errors.push(finding(Severity::Warning, &message).help(help));
            return Ok(None);
        }
        Value::AllSizes(own) if own.rows().is_some_and(|rows| rows.large.is_none()) => {
            let message = "this figure is left out: the kernel has no one formula for every size";
            eval.errors.push(finding(Severity::Warning, message).help("pin the size with `--set`"));
            return Ok(None);
        }
        Value::Matrix(_) => {}
        _ if is_kernel => {}
        other => return Err(not_a_kernel(other.kind()).into()),
    }
    Ok(Some(Figure { kernel, masses, written: eval.writer().term(drawn) }))
}

fn is_stochastic(eval: &mut Evaluator, matrix: Node) -> Result<bool, Fault> {
    match eval.prover.apply(Op::Kernel, &[matrix]).and_then(|node| eval.prover.settle(node)) {
        Err(limit @ Fault::Limit(_)) => Err(limit),
        proved => Ok(proved.is_ok()),
    }
}

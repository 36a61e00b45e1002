//! Text that the grammar accepts, but that has a second likely reading.

use super::codes;
use super::repair::{excerpt, indentation, insert, line_end, parenthesize, replace};
use super::tree::*;
use crate::diagnostic::{Diagnostic, Span};

/// `k + 1 mod 5`, which a mathematician and a programmer read differently.
pub(super) fn mod_in_sum(source: &str, whole: Span, sum: &Run<Operator>) -> Option<Diagnostic> {
    if sum.links.iter().all(|link| link.operator == Operator::Concatenate) {
        return None;
    }
    let (term, word, left_end, right_start) = sum.operands().find_map(|term| {
        let ExprKind::Arithmetic(product) = &term.kind else { return None };
        let at = product.links.iter().position(|link| link.operator == Operator::Modulo)?;
        let left = at.checked_sub(1).map_or(&product.first, |at| &product.links[at].operand);
        let link = &product.links[at];
        Some((term.span, link.span, left.span.end, link.operand.span.start))
    })?;
    let readings = if term.start == whole.start {
        [parenthesize(term), parenthesize(Span { start: right_start, end: whole.end })]
    } else {
        let mut of_sum = parenthesize(Span { start: whole.start, end: left_end });
        if term.end != whole.end {
            of_sum[0].1.push('(');
            of_sum.push(insert(term.end, ")"));
        }
        [of_sum, parenthesize(term)]
    };
    let error = Diagnostic::error(&codes::MOD_SCOPE, "`mod` beside `+` or `-` needs parentheses");
    Some(
        error
            .label(word, "this could apply to the sum or to one term")
            .either(source, whole, readings),
    )
}

fn is_constant(expr: &Expr) -> bool {
    match &expr.ungrouped().kind {
        ExprKind::Number(_) => true,
        ExprKind::Name(name) => &**name == "infinity",
        ExprKind::Negate(inner) => is_constant(inner),
        _ => false,
    }
}

/// `p in (0, 1)`: an interval, or two values? `test` is the left side if this is a condition.
pub(super) fn interval(source: &str, test: Option<Span>, collection: &Expr) -> Option<Diagnostic> {
    let ExprKind::Sequence(items) = &collection.kind else { return None };
    let [low, high] = &items[..] else { return None };
    let no_number = |expr: &Expr| {
        matches!(expr.kind, ExprKind::Quoted(_) | ExprKind::Sequence(_) | ExprKind::Set(_))
    };
    let is_interval = items.iter().any(is_constant) && !items.iter().any(no_number);
    is_interval.then(|| interval_error(source, test, collection.span, [low.span, high.span]))
}

pub(super) fn interval_error(
    source: &str,
    test: Option<Span>,
    brackets: Span,
    ends: [Span; 2],
) -> Diagnostic {
    let text = &source[brackets.range()];
    let [low, high] = ends.map(|end| &source[end.range()]);
    let sign = |closed| if closed { "<=" } else { "<" };
    let between = match test {
        Some(left) => {
            let (lower, upper) = (sign(text.starts_with('[')), sign(text.ends_with(']')));
            let value = &source[left.range()];
            let text = match high {
                "infinity" | "∞" => format!("{low} {lower} {value}"),
                _ => format!("{low} {lower} {value} {upper} {high}"),
            };
            replace(left.to(brackets), text)
        }
        None => replace(brackets, format!("{low}..{high}")),
    };
    let pair = replace(brackets, format!("{{{low}, {high}}}"));
    let what = if test.is_some() { "an interval" } else { "the integers from one to the other" };
    let help = format!("write `{}` for {what}, or `{}` for the two values", between.1, pair.1);
    let message = format!("`{}` could be an interval or a list of two", excerpt(text));
    Diagnostic::error(&codes::INTERVAL, message)
        .label(brackets, "only `param` takes an interval")
        .help(help)
        .offer(source, between.0, vec![between])
        .offer(source, brackets, vec![pair])
}

/// `a -> b: p, c: q if CONDITION`: does the condition cover the first move too?
pub(super) fn clause_scope(
    source: &str,
    from: &Expr,
    moves: &[Move],
    word: Span,
) -> Option<Diagnostic> {
    let [.., previous, last] = moves else { return None };
    let gap = Span { start: last.span().end, end: word.start };
    if source[gap.range()].contains(['\n', '\r']) {
        return None;
    }
    let new_line = format!("{}{}", line_end(source), indentation(source, from.span.start));
    let start = &source[from.span.start as usize..moves[0].to.span.start as usize];
    let comma = Span { start: previous.span().end, end: last.to.span.start };
    let word_text = &source[word.range()];
    let message = format!("this `{word_text}` could cover the last move or the whole rule");
    let help = format!(
        "start a new line with `{word_text}` to cover every move, or give `{}{}` a rule of its own",
        excerpt(start.trim_end()) + " ",
        excerpt(&source[last.span().range()]),
    );
    let error = Diagnostic::error(&codes::CLAUSE_SCOPE, message)
        .label(word, "")
        .label(moves[0].span().to(previous.span()), "does it apply here too?")
        .help(help)
        .fix("Apply it to the last move only", vec![replace(comma, format!("{new_line}{start}"))])
        .fix("Apply it to every move", vec![replace(gap, format!("{new_line}  "))]);
    Some(error)
}

/// `2(1 - p)`.
pub(super) fn called_number(source: &str, callee: &Expr, arguments: Span) -> Option<Diagnostic> {
    matches!(callee.kind, ExprKind::Number(_)).then(|| {
        let gap = Span { start: callee.span.end, end: arguments.start };
        Diagnostic::error(&codes::MISSING_TIMES, "a product needs a `*`")
            .label(callee.span.to(arguments), "")
            .suggest(source, callee.span.to(arguments), vec![replace(gap, " * ")])
    })
}

/// `a == not b`.
pub(super) fn inner_not(source: &str, span: Span) -> Diagnostic {
    Diagnostic::error(&codes::SYNTAX, "`not` needs parentheses here")
        .label(span, "`not` is looser than the operator before it")
        .suggest(source, span, parenthesize(span))
}

/// `1..3..9`.
pub(super) fn after_range(range: Span, operator: Span) -> Diagnostic {
    Diagnostic::error(&codes::SYNTAX, "this operator cannot follow a range")
        .label(operator, "")
        .label(range, "the range")
        .help(
            "a range has two ends and a step of 1; for another step write `{2 * i for i in 0..5}`",
        )
}

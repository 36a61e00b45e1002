//! The message of last resort: what could have stood here, and what does.

use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::codes;
use crate::syntax::grammar::Rule;
use crate::syntax::repair::excerpt;
use crate::syntax::tree::Keyword;

const PUNCTUATION: [(Rule, &str); 12] = [
    (Rule::arrow, "`->`"),
    (Rule::colon, "`:`"),
    (Rule::equals, "`=`"),
    (Rule::tilde, "`~`"),
    (Rule::then_word, "`then`"),
    (Rule::else_word, "`else`"),
    (Rule::comma, "`,`"),
    (Rule::close_paren, "`)`"),
    (Rule::close_square, "`]`"),
    (Rule::close_brace, "`}`"),
    (Rule::open_brace, "`{`"),
    (Rule::EOI, "the end of the line"),
];

pub(super) fn explain(site: &Site) -> Diagnostic {
    let wanted = wanted(site);
    let message = match (site.found().rule, site.at) {
        (Rule::EOI, 0) => format!("expected {wanted}"),
        (Rule::EOI, at) => format!("expected {wanted} after `{}`", excerpt(site.word(at - 1))),
        (_, at) => format!("expected {wanted}, found `{}`", excerpt(site.word(at))),
    };
    let error = site.error(&codes::SYNTAX, message, "");
    match form(site) {
        Some(form) => error.help(form),
        None => error,
    }
}

fn wanted(site: &Site) -> String {
    if site.expects_value() || site.at == 0 {
        return "a value".to_owned();
    }
    let mut choices = Vec::new();
    if site.expects(Rule::name) || site.expects(Rule::binding) {
        choices.push("a name");
    }
    if site.expects(Rule::quoted) {
        choices.push("text in quotes");
    }
    if site.expects_operator() {
        choices.push("an operator");
    } else if site.expects(Rule::in_word) {
        choices.push("`in`");
    }
    choices
        .extend(PUNCTUATION.iter().filter(|(rule, _)| site.expects(*rule)).map(|(_, text)| text));
    if site.keyword().is_some_and(Keyword::gives_moves)
        && site.at == 2
        && site.start == Rule::statement
    {
        choices.push("`{`");
    }
    match choices.split_last() {
        Some((last, [])) => (*last).to_owned(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => "something else".to_owned(),
    }
}

/// A reminder of how the construct is written.
fn form(site: &Site) -> Option<&'static str> {
    if site.expects(Rule::then_word) || site.expects(Rule::else_word) {
        return Some("a choice is written `if CONDITION then VALUE else VALUE`");
    }
    let in_loop = site.tokens[..site.at].iter().any(|token| token.rule == Rule::for_word);
    if in_loop && !site.expects_operator() && !site.expects_value() {
        return Some("a loop is written `for i in 1..n, j in 1..n if CONDITION`");
    }
    if site.enclosing(site.at).is_some() && (site.expects_value() || site.expects_operator()) {
        return None;
    }
    Some(match (site.start, site.keyword()) {
        (Rule::rule_line, _) => "a rule is written `FROM -> TO: PROBABILITY, TO: PROBABILITY`",
        (Rule::command, _) => super::programs::form(site.word(0)),
        (Rule::entries, _) => "an entry is written `STATE: MASS`",
        (_, Some(Keyword::States)) => "write `states a, b, c`, `states 1..5` or `states k in 0..N`",
        (_, Some(Keyword::Kernel)) => {
            "write `kernel K = [[1/2, 1/2], [1, 0]]` or `kernel K { FROM -> TO: PROBABILITY }`"
        }
        (_, Some(Keyword::Rates)) => {
            "write `rates Q = [[-1, 1], [2, -2]]` or `rates Q { FROM -> TO: RATE }`"
        }
        (_, Some(Keyword::Target | Keyword::Dist)) => {
            "a distribution is written `pi = [2/3, 1/3]`, `pi { a: 2/3, b: 1/3 }` or `pi(k) ~ 2^k`"
        }
        (_, Some(Keyword::Chain)) => {
            "write `chain X = K from START`; the moves themselves are declared with `kernel K …`"
        }
        (_, Some(Keyword::Exercise)) => "write `exercise \"Find …\"`, and then any `marks 3`",
        (_, Some(Keyword::Part)) => "write `part \"Find …\"`, and then any `marks 3`",
        (_, Some(Keyword::Figure)) => "write `figure K` or `figure flow(K, pi)`",
        (_, Some(Keyword::Let)) => "write `let N = 10` or `let f(x) = x^2`",
        (_, Some(Keyword::Param)) => {
            "write `param p in [0, 1]`, `param r in (0, infinity)` or `param n in naturals`"
        }
        (_, Some(Keyword::Check | Keyword::Refute)) if site.at == 1 => {
            "a claim is true or false, such as `invariant` or `pi * K == pi`"
        }
        _ => return None,
    })
}

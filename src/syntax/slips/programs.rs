//! Slips in the commands of a program.

use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::codes;
use crate::syntax::grammar::Rule;
use crate::syntax::program::COMMAND_WORDS;
use crate::syntax::repair::{excerpt, replace};
use crate::syntax::tree::Keyword;

const BLOCKS: &str = "write `if CONDITION { … } else if CONDITION { … } else { … }`";

/// `kernel K { draw i in 1..n`.
pub(super) fn command_among_rules(site: &Site) -> Option<Diagnostic> {
    let is_rule =
        site.tokens.iter().any(|token| matches!(token.rule, Rule::arrow | Rule::both_ways));
    (site.start == Rule::rule_line && !is_rule && COMMAND_WORDS.contains(&site.word(0))).then(
        || {
            let message =
                format!("`{}` stands in a program, but this block holds rules", site.word(0));
            Diagnostic::error(&codes::SYNTAX, message)
                .label(site.span(0), "")
                .help("a program names the state that it starts from: `kernel K from s { … }`")
        },
    )
}

/// `rates Q from s {`, `rates Q(i) {`, `kernel K from s ~ {`, `states s reachable 0`.
pub(super) fn head(site: &Site) -> Option<Diagnostic> {
    let is_rates = site.keyword() == Some(Keyword::Rates) && site.at == 2;
    let (message, help) = match (site.word(site.at), site.found().rule) {
        ("from", _) if is_rates => (
            "a program gives probabilities, not rates",
            "write rules: `rates Q { FROM -> TO: RATE }`",
        ),
        _ if site.keyword() == Some(Keyword::States)
            && site.at > 1
            && site.level(0).any(|at| {
                at > 1 && site.word(at) == "reachable" && site.rule(at - 1) != Rule::comma
            }) =>
        {
            (
                "the states that a kernel finds need a name and a start",
                "write `states s reachable from START` or `states (x, y) reachable from (0, 0)`",
            )
        }
        (_, Rule::open_paren) if is_rates => (
            "only kernels come in families",
            "let the rules range over it: `FROM -> TO: RATE for i in 1..n`",
        ),
        _ if site.start == Rule::block_head
            && site.level(0).any(|at| at > 1 && at < site.at && site.word(at) == "from") =>
        {
            (
                "`from` is followed by a name for the state",
                "write `kernel K from s { … }` or `kernel K from (x, y) { … }`",
            )
        }
        _ => return None,
    };
    Some(site.error(&codes::SYNTAX, message, "").help(help))
}

/// `x += 1`, `s[i] = v`, `let y = x`, `if C then`, `while C:`, `draw y ~ mu`.
pub(super) fn command(site: &Site) -> Option<Diagnostic> {
    if site.start != Rule::command {
        return None;
    }
    let (first, found) = (site.word(0), site.found().rule);
    let is_outermost = site.enclosing(site.at).is_none();
    let is_head = matches!(first, "if" | "else" | "for" | "while");
    let has = |rule| site.level(0).any(|at| site.rule(at) == rule);
    let (message, help) = match (first, site.at) {
        ("let" | "var", 1) if site.rule(1) != Rule::EOI => {
            let edit = replace(site.span(0).to(site.gap(1)), "");
            let message = format!("a program sets a name with no `{first}`");
            return Some(site.mend(&codes::SYNTAX, site.span(0), &message, vec![edit]));
        }
        ("elif" | "elseif", 1) => {
            let edits = vec![replace(site.span(0), "else if")];
            return Some(site.mend(&codes::FOREIGN_SYNTAX, site.span(0), "this is written `else if`", edits));
        }
        (_, 1) if found == Rule::open_square && has(Rule::equals) => {
            let name = excerpt(first);
            ("a place of a sequence cannot be set", format!("write `{name} = set({name}, PLACE, VALUE)`"))
        }
        (_, 1) if found == Rule::less && site.rule(2) == Rule::minus => {
            let edit = replace(site.stretch(1, 2), "=");
            return Some(site.repair(&codes::FOREIGN_SYNTAX, "a name is set with `=`", edit));
        }
        (_, 1) if site.rule(2) == Rule::equals && site.touches_previous(2) && found != Rule::name => {
            let (name, operator) = (excerpt(first), site.word(1));
            let operator = if found == Rule::colon { String::new() } else { format!("{name} {operator} ") };
            ("a name is set with `=` alone", format!("write `{name} = {operator}…`"))
        }
        ("continue", 1) => ("there is no `continue`", "put the rest of the loop under an `if`".into()),
        _ if has(Rule::arrow) => {
            ("a program has no rules", "end each branch with `return STATE`, or drop the `from …` to write rules".into())
        }
        (_, 1) if Keyword::from_word(first).is_some() => {
            ("this statement cannot stand inside a program", "move it out of the braces".into())
        }
        ("if" | "else", _) if is_outermost && site.word(site.at) == "then" => {
            ("a command that starts with `if` takes blocks", format!("{BLOCKS}, or `x = if … then … else …`"))
        }
        _ if is_head && is_outermost && (found == Rule::colon || COMMAND_WORDS.contains(&site.word(site.at))) => {
            ("a block goes between braces", format!("write `{first} … {{ … }}`"))
        }
        (_, at) if site.word(at) == "else" && is_outermost && !has(Rule::if_word) => {
            ("this `else` follows no `if`", BLOCKS.into())
        }
        ("draw", 2) => (
            "a draw is `in` a set, or `from` a distribution",
            "write `draw j in A`, `draw j in A ~ WEIGHT`, `draw t from mu` or `draw t from K(s)`".into(),
        ),
        _ if site.at <= 1 && site.rule(0) == Rule::name && !COMMAND_WORDS.contains(&first) => (
            "this is no command",
            "a command is `NAME = …`, or starts with `draw`, `if`, `for`, `while`, `break` or `return`".into(),
        ),
        _ => return None,
    };
    Some(site.error(&codes::SYNTAX, message, "").help(help))
}

/// A reminder of how the command that starts with a word is written.
pub(super) fn form(word: &str) -> &'static str {
    match word {
        "if" | "else" => BLOCKS,
        "for" => "write `for x in A { … }`",
        "while" => "write `while CONDITION { … }`",
        "draw" => "write `draw j in A`, `draw j in A ~ WEIGHT` or `draw t from K(s)`",
        "return" => "write `return STATE`",
        _ => "commands are separated by `;` or a new line",
    }
}

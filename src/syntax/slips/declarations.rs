//! Slips between a statement's keyword and its value, and in the names that it declares.

use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::codes;
use crate::syntax::grammar::{RESERVED_WORDS, Rule, spell_state};
use crate::syntax::repair::{excerpt, insert, replace};
use crate::syntax::tree::Keyword::{
    Dist, Exercise, Kernel, Let, Param, Part, Rates, States, Target, Title,
};

pub(super) fn reserved_word(site: &Site) -> Option<Diagnostic> {
    use Rule::{EOI, arrow, both_ways, colon, comma, equals, tilde};
    let is_reserved = |at: usize| RESERVED_WORDS.contains(&site.word(at));
    let stands_alone = |at: usize| {
        let next = site.token(at + 1);
        let ends = next.closes()
            || [comma, colon, arrow, both_ways, equals, tilde, EOI].contains(&next.rule);
        is_reserved(at) && ends && !site.follows_value(at)
    };
    let is_declared = site.expects(Rule::name) && !site.expects_value();
    let at = match site.at {
        at if is_reserved(at) && is_declared || stands_alone(at) => at,
        at if at > 0 && stands_alone(at - 1) && site.found().rule != EOI => at - 1,
        _ => return None,
    };
    let word = site.word(at);
    let error = Diagnostic::error(&codes::RESERVED_WORD, format!("`{word}` cannot be a name"))
        .label(site.span(at), "this word is part of the language");
    if is_declared {
        return Some(error.help("choose another name"));
    }
    Some(site.suggest(error, vec![replace(site.span(at), spell_state(word))]))
}

/// The first and last tokens of the faulty item of a list of states, if it reads as a name.
fn faulty_name(site: &Site) -> Option<(usize, usize)> {
    if !site.lists_states() || site.enclosing(site.at).is_some() {
        return None;
    }
    let is_comma = |&at: &usize| matches!(site.rule(at), Rule::comma | Rule::EOI);
    let first = (1..site.at).rfind(is_comma).map_or(1, |comma| comma + 1);
    let last = (site.at..).find(is_comma)? - 1;
    let has = |rule| (first..=last).any(|at| site.rule(at) == rule);
    let is_formula = [Rule::quoted, Rule::dots, Rule::equals, Rule::colon].into_iter().any(has);
    (first < last && has(Rule::name) && !is_formula).then_some((first, last))
}

/// `states light snow, AA+, 1st`.
pub(super) fn state_name(site: &Site) -> Option<Diagnostic> {
    let (first, last) = faulty_name(site)?;
    let (span, text) = (site.stretch(first, last), site.slice(first, last));
    let quoted = vec![replace(span, spell_state(text))];
    let error =
        Diagnostic::error(&codes::STATE_NAME, format!("`{}` is not one name", excerpt(text)));
    let are_words = (first..=last).all(|at| matches!(site.rule(at), Rule::name | Rule::number))
        && !(first + 1..=last).any(|at| site.touches_previous(at));
    if !are_words {
        let is_quotable = !text.contains(['\n', '\r']) && !text.starts_with('\'');
        return is_quotable.then(|| site.suggest(error.label(span, ""), quoted));
    }
    let commas = (first..last).map(|at| insert(site.span(at).end, ",")).collect();
    let is_whole_list = first == 1 && site.rule(last + 1) == Rule::EOI;
    let readings = if is_whole_list { [commas, quoted] } else { [quoted, commas] };
    let label = "commas separate states, and a name with spaces needs quotes";
    Some(error.label(span, label).either(site.text, span, readings))
}

/// Something is missing, or too much, right after the keyword or the name.
pub(super) fn head(site: &Site) -> Option<Diagnostic> {
    let (found, word) = (site.found(), site.word(site.at));
    let is_definer = matches!(found.rule, Rule::equals | Rule::tilde | Rule::open_brace);
    let removal = || replace(site.gap(site.at).to(found.span), "");
    let (message, edit) = match (site.keyword()?, site.at, found.rule) {
        (Kernel, 1, _) if is_definer => ("a kernel needs a name", insert(site.span(0).end, " K")),
        (Rates, 1, _) if is_definer => ("rates need a name", insert(site.span(0).end, " Q")),
        (Target, 1, _) if is_definer => ("a target needs a name", insert(site.span(0).end, " pi")),
        (Title | Exercise | Part, 1, Rule::name | Rule::number) => {
            let last = site.tokens.len() - 2;
            let last = if last > 2 && site.word(last - 1) == "marks" { last - 2 } else { last };
            let text = format!("\"{}\"", site.slice(1, last).replace('"', "\\\""));
            ("this text needs quotes", replace(site.stretch(1, last), text))
        }
        (_, 1, Rule::colon) | (States | Title | Exercise | Part, 1, Rule::equals) => {
            (&*format!("`{}` takes no `{word}`", site.word(0)), removal())
        }
        (_, 2, Rule::equals | Rule::colon) if site.start == Rule::block_head => {
            (&*format!("a block takes no `{word}` before its `{{`"), removal())
        }
        (States, 2, Rule::equals) => {
            ("a state variable is declared with `in`", replace(found.span, "in"))
        }
        (Param, 2.., Rule::EOI) if site.expects(Rule::in_word) && !site.expects_operator() => {
            ("a parameter needs a range", insert(found.span.end, " in [0, 1]"))
        }
        _ => return None,
    };
    Some(site.repair(&codes::SYNTAX, message, edit))
}

/// `param p = 1/2`.
pub(super) fn param_with_value(site: &Site) -> Option<Diagnostic> {
    (site.keyword() == Some(Param) && site.at == 2 && site.found().rule == Rule::equals).then(
        || {
            let (name, edit) = (site.word(1), replace(site.span(0), "let"));
            site.repair(&codes::SYNTAX, "a parameter has a range, not a value", edit)
                .help(format!("write `param {name} in [0, 1]`, or `let {name} = …` for a constant"))
        },
    )
}

/// `let p <- 1/2`, `let p == 1/2`, `kernel K [[1]]`.
pub(super) fn definition_sign(site: &Site) -> Option<Diagnostic> {
    let (at, found) = (site.at, site.found());
    let is_definition = matches!(site.keyword()?, Kernel | Rates | Target | Dist | Let);
    if !is_definition || !site.expects(Rule::equals) || site.enclosing(at).is_some() {
        return None;
    }
    let last = match (found.rule, site.rule(at + 1)) {
        (Rule::less, Rule::minus) | (Rule::colon, Rule::equals) => at + 1,
        (Rule::equal | Rule::colon, _) => at,
        (Rule::open_square | Rule::number, _) if !site.touches_previous(at) => {
            let edit = insert(found.span.start, "= ");
            return Some(site.repair(&codes::SYNTAX, "a definition needs `=`", edit));
        }
        _ => return None,
    };
    let message =
        format!("a definition is written with `=`, not `{}`", excerpt(site.slice(at, last)));
    Some(site.repair(&codes::SYNTAX, message, replace(site.stretch(at, last), "=")))
}

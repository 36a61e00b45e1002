//! Slips in `part`, `marks`, `solution` and `hide`.

use super::guess::{bare_definition, meant_keyword};
use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::codes;
use crate::syntax::grammar::Rule;
use crate::syntax::layout::starts_statement;
use crate::syntax::repair::{excerpt, insert, replace};
use crate::syntax::tree::Keyword::{self, Exercise, Figure, Hide, Part, Solution, Title};
use itertools::Itertools;

fn last(site: &Site) -> usize {
    site.tokens.len().saturating_sub(2)
}

/// `solution = 3`.
pub(super) fn word_as_name(site: &Site) -> Option<Diagnostic> {
    let is_word = matches!(site.keyword()?, Part | Solution | Hide | Figure);
    (is_word && site.rule(1) == Rule::equals && site.rule(2) != Rule::quoted).then(|| {
        let message = format!("the definition of `{}` needs a keyword", site.word(0));
        site.mend(&codes::UNKNOWN_STATEMENT, site.span(0), &message, vec![insert(0, "let ")])
    })
}

/// `hide` before anything but a declaration.
pub(super) fn hide(site: &Site) -> Option<Diagnostic> {
    site.keyword().filter(|&keyword| keyword == Hide)?;
    let error =
        |message: String| Diagnostic::error(&codes::SYNTAX, message).label(site.span(0), "");
    let (next, removal) = (site.word(1), || vec![replace(site.span(0).to(site.gap(1)), "")]);
    let declares = |word: &&str| Keyword::from_word(word).is_some_and(Keyword::declares);
    if let Some((keyword, _)) = bare_definition(site.text, &site.tokens[1..]) {
        let error = error(format!("the definition of `{}` needs a keyword", excerpt(next)));
        return Some(site.suggest(error, vec![insert(site.span(1).start, format!("{keyword} "))]));
    }
    Some(match (Keyword::from_word(next), meant_keyword(next).filter(declares)) {
        (Some(Hide), _) => error("`hide` is written twice".into()).help("remove one"),
        (Some(_), _) => {
            let error = error(format!("only a declaration can be hidden, and `{next}` is none"));
            site.suggest(error, removal())
                .help("remove `hide`: `--answers hide` leaves out all that is in a solution")
        }
        (None, Some(keyword)) => {
            let message = format!("a declaration cannot start with `{}`", excerpt(next));
            site.mend(
                &codes::UNKNOWN_STATEMENT,
                site.span(1),
                &message,
                vec![replace(site.span(1), keyword)],
            )
        }
        (None, None) => error("`hide` needs a declaration after it, on the same line".into()).help(
            "put it where the name is declared, as in `hide let p = 0.3` or `hide kernel P { … }`",
        ),
    })
}

/// `solution: show P`, `solution "By symmetry."`.
pub(super) fn after_solution(site: &Site) -> Option<Diagnostic> {
    site.keyword().filter(|&keyword| keyword == Solution)?;
    let first = 1 + usize::from(matches!(site.rule(1), Rule::colon | Rule::equals));
    let between = site.gap(1).to(site.gap(first));
    let error = site.error(&codes::SYNTAX, "`solution` stands alone on its line", "");
    Some(match site.rule(first) {
        Rule::EOI => site.suggest(error, vec![replace(between, "")]),
        _ if starts_statement(site.slice(first, last(site))) => {
            site.suggest(error, vec![replace(between, "; ")])
        }
        _ => error.help("write the solution below it, with any words after `##`"),
    })
}

/// `marks 3` on a line of its own.
pub(super) fn lone_marks(site: &Site) -> Option<Diagnostic> {
    (site.lacks_keyword() && site.word(0) == "marks" && site.rule(1) == Rule::number).then(|| {
        site.error(&codes::SYNTAX, "marks go on the line of their question", "").help(format!(
            "write `part \"…\" marks {}`, or the same after `exercise`",
            excerpt(site.word(1))
        ))
    })
}

/// `part (a) "…"`, `exercise 3 "…"`.
pub(super) fn own_number(site: &Site) -> Option<Diagnostic> {
    site.keyword().filter(|keyword| matches!(keyword, Exercise | Part) && site.at == 1)?;
    let text = (2..=4).find(|&at| site.rule(at) == Rule::quoted)?;
    let is_label = |at| site.rule(at) != Rule::name || site.word(at).chars().count() <= 3;
    let ends = site.rule(text + 1) == Rule::EOI || site.word(text + 1) == "marks";
    let has_label = (1..text).any(|at| matches!(site.rule(at), Rule::name | Rule::number));
    (ends && has_label && (1..text).all(is_label)).then(|| {
        let edit = replace(site.gap(1).to(site.gap(text)), " ");
        site.repair(&codes::SYNTAX, "exercises and parts are numbered for you", edit)
    })
}

/// `part "…" [3]`, `part "…" 3 marks`, `part "…" points: 3`.
pub(super) fn marks(site: &Site) -> Option<Diagnostic> {
    let keyword = site.keyword().filter(|_| site.rule(1) == Rule::quoted && site.at >= 2)?;
    if keyword == Title && site.word(2) == "marks" {
        let error = site.error(&codes::SYNTAX, "a title has no marks", "");
        return Some(error.help("give them to an `exercise`, or to each `part`"));
    }
    let tail = 2..=last(site);
    let is_other =
        |at| site.rule(at) == Rule::quoted || Keyword::from_word(site.word(at)).is_some();
    if !matches!(keyword, Exercise | Part)
        || tail.clone().any(|at| is_other(at) || site.rule(at) == Rule::minus)
    {
        return None;
    }
    let number = tail.filter(|&at| site.rule(at) == Rule::number).exactly_one().ok()?;
    let edit =
        replace(site.gap(2).to(site.span(last(site))), format!(" marks {}", site.word(number)));
    Some(site.repair(&codes::SYNTAX, "marks are written as `marks` and a whole number", edit))
}

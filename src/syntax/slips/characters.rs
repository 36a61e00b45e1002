//! Characters that mean nothing in the language.

use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::syntax::codes;
use crate::syntax::grammar::Rule;
use crate::syntax::repair::replace;
use unicode_normalization::UnicodeNormalization;

pub(super) fn stray(site: &Site) -> Option<Diagnostic> {
    let found = site.found();
    let character = site.word(site.at).chars().next().filter(|_| found.rule == Rule::stray)?;
    let code = format!("U+{:04X}", u32::from(character));
    if character.is_control() || character.is_whitespace() || pest::unicode::FORMAT(character) {
        let message = format!("there is an invisible character, {code}");
        let error = site.error(&codes::STRAY_CHARACTER, message, "here").help("remove it");
        return Some(error.fix(format!("Remove {code}"), vec![replace(found.span, "")]));
    }
    let named = match character {
        '`' => "a backtick".to_owned(),
        _ if character.is_ascii() => format!("`{character}`"),
        _ => format!("`{character}` ({code})"),
    };
    let error = site.error(&codes::STRAY_CHARACTER, format!("{named} has no meaning here"), "");
    Some(match look_alike(character) {
        Some(plain) => site.suggest(error, vec![replace(found.span, plain)]),
        None => error.help(advice(character)),
    })
}

fn look_alike(character: char) -> Option<String> {
    match character {
        '‐'..='―' => Some("-".to_owned()),
        '•' | '∙' => Some("*".to_owned()),
        _ if character.is_ascii() => None,
        _ => Some(character.nfkc().collect::<String>()).filter(|plain| plain.is_ascii()),
    }
}

fn advice(character: char) -> &'static str {
    match character {
        '≈' => "every number is exact: compare `round(x, 3) == 0.333`, or bound `abs(x - y)`",
        '√' => "every number is rational: compare squares, or declare a `param` for the root",
        '∑' | '∏' => "write `sum(… for i in 1..n)` or `product(… for i in 1..n)`",
        '|' => {
            "write `a or b` for either, `K(i, j)` for the chance of j given i, and \
                `{x for x in A if …}` for a set"
        }
        '\\' | '$' => "LaTeX is only for prose: write `1/2` for `\\frac{1}{2}`, and `π` for `\\pi`",
        _ => "remove it, or put it in quotes if it is part of a state's name",
    }
}

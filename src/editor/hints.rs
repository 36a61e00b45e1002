//! Verdicts and values, to stand beside their lines.

use super::{Analysis, shorten, touches};
use crate::diagnostic::Span;
use crate::explain::{Detail, Explainer};
use crate::facade::on_worker;
use crate::proof::Verdict;
use crate::report::{Claim, Intent, Item, ItemKind};

impl Analysis {
    /// Each hint in the range, with its offset. Those of automatic claims stand at the end.
    pub fn hints(&self, range: Span) -> Vec<(u32, String)> {
        let end = self.file.statements.last().map_or(0, |statement| statement.span.end);
        on_worker(|| {
            let explainer = Explainer::new(&self.report().log, Detail::Normal);
            let hint = |item: &Item| {
                let at = item.span.map_or(end, |span| span.end);
                Some((at, shorten(&touches(range, at).then(|| label(item, &explainer))??)))
            };
            self.report().items.iter().filter_map(hint).collect()
        })
    }
}

fn label(item: &Item, explainer: &Explainer) -> Option<String> {
    Some(match (&item.kind, item.span) {
        (ItemKind::Claim(claim), Some(_)) => verdict(claim),
        (ItemKind::Claim(claim), None) => {
            explainer.claim_headline(claim.node, &claim.written, &claim.decision).to_string()
        }
        (ItemKind::Show(show), Some(_)) => format!("= {}", explainer.value(show.node)),
        (ItemKind::Show(show), None) => {
            format!("{} = {}", show.written, explainer.value(show.node))
        }
        _ => return None,
    })
}

fn verdict(claim: &Claim) -> String {
    let (word, wanted_by) = match claim.decision.verdict {
        Verdict::Proved => ("proved", Intent::Check),
        Verdict::Refuted => ("refuted", Intent::Refute),
        Verdict::Undecided => return "? undecided".to_owned(),
    };
    format!("{} {word}", if claim.intent == wanted_by { '✓' } else { '✗' })
}

//! Whether a chain whose rates balance can make infinitely many jumps in a finite time.

use super::masses::tail_test;
use super::series::{odds_letter, odds_ratio, risk_test};
use super::{NamedMasses, NamedRows, beside, for_every, stated};
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::proof::countable::Explosion;

/// Writes what settles one tail.
pub fn explosion(page: &mut Page, rates: &NamedRows, pi: &NamedMasses, sign: i64) -> Outcome {
    let found = ask_core(page.log, |cx| Explosion::along(cx, &rates.value, &pi.value, sign))?;
    let tail = rates.tail(sign).0;
    match &found {
        Explosion::Linear(steps) if steps.is_empty() => {
            return page.close_with(sentence![for_every(&tail), ", no jump leads further out."]);
        }
        Explosion::Linear(steps) => {
            let rates = steps.iter().map(|&step| stated(rates.in_tail(&tail, step)));
            return page.close_with(sentence![
                for_every(&tail),
                ", ",
                Sentence::list(rates.collect::<Outcome<Vec<_>>>()?),
                if steps.len() == 1 { ". This is" } else { ". These are" },
                " at most linear in the state, so the chain cannot run off this way in a finite time."
            ]);
        }
        Explosion::FewJumps(terms) => {
            let terms: NamedMasses = pi.with(page.names.letter(&["a", "t", "g"]), terms.clone());
            let flow = pi.near(&tail, [0]).times(rates.near(&tail, [0, 0]).abs());
            page.say(sentence![
                "The mean rate of jumps is at most a multiple of the sum of ",
                terms.near(&tail, [0]).equals(flow),
                "."
            ]);
            tail_test(page, &terms, sign)?;
            return page
                .close_with("So only finitely many jumps are made out here in a finite time.");
        }
        Explosion::Walk { odds, .. } => {
            let odds: NamedMasses = pi.with(odds_letter(page), odds.clone());
            let own = odds.near(&tail, [0]);
            page.say(sentence![
                "Far out, the jumps are those of a birth–death chain. It is certain to come back exactly when ",
                Term::sum_over(beside(&tail, 0), own.clone()),
                " diverges, where ",
                own.equals(odds.near(&tail, [-1]).times(odds_ratio(rates, &tail))),
                "."
            ]);
            tail_test(page, &odds, sign)?;
        }
        Explosion::Run(tail, risk) => risk_test(page, tail, risk),
        Explosion::Unknown => return Err(Gap::fault()),
    }
    page.close_with(match found.loses_mass() {
        Some(true) => "So the states far out are transient. They have mass here, which no invariant distribution gives them.",
        _ => "So the jump chain keeps coming back, and cannot run off this way.",
    })
}

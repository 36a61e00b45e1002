//! How the entries of Metropolis–Hastings, Barker and Gibbs kernels arise.

use super::Explainer;
use super::balance::{flow, flow_in_letters};
use super::kernels::Place;
use super::notation::{NamedMatrix, NamedVector};
use super::page::{DOZEN, FEW, Gap, Written};
use super::stages::with_numbers;
use crate::chain::{State, Value};
use crate::derivation::{Equation, Sentence, Step, Term};
use crate::number::Scalar;
use crate::proof::{Node, Op};
use crate::sentence;

/// A proposal with up to this many moves has them all in its table.
const TABLED_MOVES: usize = 16;

struct Sampler<'a> {
    proposal: NamedMatrix<'a>,
    pi: NamedVector<'a>,
    result: NamedMatrix<'a>,
    /// `Metropolis` or `Barker`.
    rule: &'a Op,
}

impl Sampler<'_> {
    /// The chance of accepting a proposed move, as the checked kernel has it.
    fn acceptance(&self, from: State, to: State) -> Written<Scalar> {
        self.result.get(from, to).over(self.proposal.get(from, to)).ok_or(Gap::Unavailable)
    }

    fn moves(&self, from: State) -> impl Iterator<Item = State> {
        self.proposal.value.successors(from).filter(move |&to| to != from)
    }
}

impl Explainer<'_> {
    /// `metropolis` and `barker`.
    pub(super) fn accept_or_stay(&mut self, node: Node, place: Option<Place>) -> Written {
        let [proposal, target] = self.arguments(node)?;
        let (proposal, pi) = (self.matrix(proposal)?, self.vector(target)?);
        self.abbreviate(node)?;
        let sampler =
            Sampler { proposal, pi, result: self.named_matrix(node)?, rule: self.op(node) };
        let (q, size) = (&sampler.proposal, sampler.proposal.value.size());
        let all = self.is_full()
            || (size <= DOZEN
                && q.value.states().flat_map(|from| sampler.moves(from)).count() <= TABLED_MOVES);
        let rows = match place {
            Some((from, _)) => from..from + 1,
            None if all => q.value.states(),
            None => 0..2.min(size as State),
        };
        let most = if all { usize::MAX } else { FEW + 1 };
        let moves =
            rows.clone().flat_map(|from| sampler.moves(from).take(most).map(move |to| (from, to)));
        let moves: Vec<_> = match place {
            Some((from, to)) if from != to && q.get(from, to).is_zero() => {
                self.say(sentence![
                    &q.name,
                    " never proposes the move ",
                    self.notation.arrow(from, to),
                    "."
                ]);
                return Ok(());
            }
            Some((from, to)) if from != to => vec![(from, to)],
            _ => moves.collect(),
        };
        self.proposals(&sampler, &moves)?;
        if place.is_none_or(|(from, to)| from == to) {
            self.say(
                "A rejected proposal leaves the chain where it is, so its mass goes to the \
                 diagonal.",
            );
            let shown = if rows.len() <= self.at_most(FEW + 2) { rows.len() } else { FEW };
            rows.clone().take(shown).try_for_each(|from| self.rejected_mass(&sampler, from))?;
            self.others(rows.len() - shown, "diagonal entry", "found");
        }
        if place.is_none() && !all {
            self.say("The other entries are found in the same way.");
        }
        Ok(())
    }

    fn proposals(&mut self, sampler: &Sampler, moves: &[Place]) -> Written {
        let (Sampler { proposal: q, pi, result, .. }, (i, j)) = (sampler, self.state_letters());
        let (r, alpha) = (self.letter(&["r", "ρ", "R"]), self.letter(&["α", "A"]));
        let ratio = hastings_ratio(&q.name, &pi.name, [&i, &j]);
        self.say(sentence![
            "From ",
            &i,
            ", propose ",
            &j,
            " with probability ",
            q.of([&i, &j]),
            ", and accept with probability ",
            alpha.clone().equals(acceptance(sampler.rule, r.clone())),
            ", where ",
            r.clone().equals(ratio),
            "."
        ]);
        let rows = moves
            .iter()
            .map(|&(from, to)| self.proposal_row(sampler, from, to))
            .collect::<Written<Vec<_>>>()?;
        let entry = result.of([&i, &j]).equals(q.of([&i, &j]).times(alpha.clone()));
        if !rows.is_empty() {
            self.push(Step::Table {
                header: vec!["move".into(), sentence!["ratio ", r], alpha.into(), entry.into()],
                rows,
            });
        }
        Ok(())
    }

    fn proposal_row(&self, sampler: &Sampler, from: State, to: State) -> Written<Vec<Sentence>> {
        let (along, against) = (
            flow(&sampler.proposal, &sampler.pi, from, to),
            flow(&sampler.proposal, &sampler.pi, to, from),
        );
        let (ratio, chance) = (with_numbers(&against.over(along)), sampler.acceptance(from, to)?);
        let shown = |sides: Vec<Term>| -> Written<Sentence> {
            let is_readable = sides.iter().all(|side| self.is_readable(side));
            Equation::equal(sides.clone())?;
            Ok(match sides.last().and_then(Term::value) {
                Some(value) if !is_readable => self.cell(&value.into(), false),
                _ => Term::from(self.chain(sides)?).into(),
            })
        };
        let (ratio, accepted) = match ratio.value() {
            None => {
                ("no mass here: always accept".into(), shown(vec![1.into(), (&chance).into()])?)
            }
            Some(value) => {
                let rule = acceptance(sampler.rule, (&value).into());
                // Which side of a `min` is the less may depend on parameters; the core has decided it.
                let rule = if rule.value().is_none() { rule.known(chance.clone()) } else { rule };
                Equation::equal([rule, (&chance).into()])?;
                (shown(vec![ratio, value.into()])?, shown(vec![(&chance).into()])?)
            }
        };
        let entry = Term::from(sampler.proposal.get(from, to)).times(chance.into());
        Ok(vec![
            self.notation.arrow(from, to).into(),
            ratio,
            accepted,
            shown(vec![entry, sampler.result.get(from, to).into()])?,
        ])
    }

    /// K(i, i) = Q(i, i) + Σ Q(i, j)·(1 − α)
    fn rejected_mass(&mut self, sampler: &Sampler, from: State) -> Written {
        let (q, result) = (&sampler.proposal, &sampler.result);
        let rejected: Vec<_> =
            sampler.moves(from).filter(|&to| q.get(from, to) != result.get(from, to)).collect();
        let lost = |&to: &State| {
            let chance = sampler.acceptance(from, to).map_or(Term::Ellipsis, Term::from);
            q.at(from, to).times(Term::from(1).minus(chance))
        };
        let lost = match self.sum(&rejected, lost)? {
            Term::Sum(terms) => terms,
            term => Vec::from_iter((!rejected.is_empty()).then_some(term)),
        };
        let own = (lost.is_empty() || !q.get(from, from).is_zero()).then(|| q.at(from, from));
        let sum = Term::sum(own.into_iter().chain(lost));
        self.line("", self.worked([result.at(from, from)], sum, None)?);
        Ok(())
    }

    pub(super) fn gibbs(&mut self, node: Node, place: Option<Place>) -> Written {
        let [target, positions] = self.arguments(node)?;
        let pi = self.vector(target)?;
        self.abbreviate(node)?;
        let kernel = self.named_matrix(node)?;
        let positions = match self.value_of(positions)? {
            Value::Set(items) if items.len() != 1 => {
                sentence!["positions ", Sentence::list(items.iter().map(Value::to_string))]
            }
            Value::Set(items) => sentence!["position ", items[0].to_string()],
            position => sentence!["position ", position.to_string()],
        };
        self.say(sentence![
            "Keep the rest of the state, and redraw ",
            positions,
            " from the conditional law: choose among the states that differ only there, in \
             proportion to ",
            &pi.name,
            "."
        ]);
        let places = self.sample_places(&kernel, place, 2);
        for &(from, to) in &places {
            let block: Vec<_> = kernel.value.successors(from).collect();
            let total = self.sum(&block, |&state| pi.at(state))?;
            if total.value().is_some_and(|total| total.is_zero()) {
                self.say(sentence![
                    "From ",
                    self.notation.state(from),
                    " those states have no mass, so the chain stays put."
                ]);
            } else if block.contains(&to) {
                self.line("", self.answer(Some(kernel.at(from, to)), pi.at(to).over(total))?);
            } else {
                self.say(sentence![
                    "From ",
                    self.notation.state(from),
                    " the redraw cannot give ",
                    self.notation.state(to),
                    "."
                ]);
            }
        }
        self.other_entries(&kernel, place, places.len());
        Ok(())
    }
}

/// The chance that the rule of Metropolis or of Barker accepts a move with this ratio.
pub(super) fn acceptance(rule: &Op, ratio: Term) -> Term {
    match rule {
        Op::Barker => ratio.clone().over(Term::from(1).plus(ratio)),
        _ => Term::word("min").call([1.into(), ratio]),
    }
}

/// π(j)·Q(j, i)/(π(i)·Q(i, j)), given the names of Q and π.
pub(super) fn hastings_ratio(proposal: &Term, pi: &Term, [i, j]: [&Term; 2]) -> Term {
    flow_in_letters(proposal, pi, [j, i]).over(flow_in_letters(proposal, pi, [i, j]))
}

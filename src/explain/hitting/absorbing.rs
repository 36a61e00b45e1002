//! The canonical form of an absorbing chain, and what its fundamental matrix N gives.

use super::arrival::Hit;
use super::first_step::FirstStep;
use super::passage::Passage;
use crate::explain::prelude::*;
use crate::explain::structure::classes::transient_states;
use crate::proof::Classes;

/// A chain with few enough transient states for N to be printed.
pub struct Absorbing<'k> {
    kernel: &'k NamedMatrix<'k>,
    transient: Vec<State>,
    recurrent: Vec<State>,
    /// Whether each recurrent state is absorbing, and R is printed.
    has_exits: bool,
    /// The mean numbers of visits, of which N is a block.
    visits: Value,
    /// The letters of Q, R and N.
    letters: [Term; 3],
}

/// The chain whose N the reader has seen.
pub fn seen<'k>(page: &Page, kernel: &'k NamedMatrix) -> Outcome<Option<Absorbing<'k>>> {
    let Some(node) = page.seen_for(&Topic::Canonical(kernel.node)) else { return Ok(None) };
    let classes = page.log.classes_of(page.log.operand(node, 0)?)?;
    Ok(Absorbing::new(page, kernel, classes, page.log.value_of(node)?))
}

/// [`seen`], if N answers this question.
pub fn recalled<'k>(
    page: &Page,
    kernel: &'k NamedMatrix,
    passage: Passage,
) -> Outcome<Option<Absorbing<'k>>> {
    Ok(seen(page, kernel)?.filter(|chain| match passage.hit {
        Hit::Time => passage.goal == chain.recurrent,
        Hit::Probability => {
            let is_absorbing = |state| chain.recurrent.binary_search(state).is_ok();
            chain.has_exits
                && (1..chain.recurrent.len()).contains(&passage.goal.len())
                && passage.goal.iter().chain(passage.barred).all(is_absorbing)
        }
    }))
}

impl<'k> Absorbing<'k> {
    pub fn new(
        page: &Page,
        kernel: &'k NamedMatrix,
        classes: &Classes,
        visits: Value,
    ) -> Option<Self> {
        let (transient, most) = (transient_states(classes), page.detail.at_most(DOZEN));
        if kernel.is_rates || !(1..=most).contains(&transient.len()) {
            return None;
        }
        let recurrent: Vec<_> = kernel.states().filter(|&state| classes.of(state).closed).collect();
        let has_exits = recurrent.len() == classes.closed().count() && recurrent.len() <= most;
        let letters =
            [["Q", "T", "U"], ["R", "S", "V"], ["N", "M", "F"]].map(|it| page.names.letter(&it));
        Some(Self { kernel, transient, recurrent, has_exits, visits, letters })
    }

    /// Q, R, I − Q and N.
    pub fn canonical_form(&self, page: &mut Page) -> Outcome {
        let ([q, r, n], identity) = (self.letters.clone(), page.names.identity_letter());
        let listed = |states: &[State]| {
            Sentence::list(states.iter().map(|&state| page.notation.state(state)))
        };
        let entry = |from, to| self.kernel.get(from, to).clone();
        if self.has_exits {
            let plural = |states: &[State]| if states.len() == 1 { "state " } else { "states " };
            page.say(sentence![
                "List the transient ",
                plural(&self.transient),
                listed(&self.transient),
                " before the absorbing ",
                plural(&self.recurrent),
                listed(&self.recurrent),
                ". The canonical form is"
            ]);
            let rows = vec![vec![q.clone(), r.clone()], vec![0.into(), identity.clone()]];
            page.display(
                self.kernel.name.clone().equals(Term::Matrix { labels: Vec::new(), rows }),
            );
        } else {
            page.say(sentence![
                "Let ",
                &q,
                " hold the moves among the transient states, ",
                listed(&self.transient),
                "."
            ]);
        }
        self.present(page, q.clone(), &self.transient, entry);
        if self.has_exits {
            self.present(page, r, &self.recurrent, entry);
        }
        let gap = |from, to| &Scalar::from(i64::from(from == to)) - &entry(from, to);
        let count = |from, to| self.count(from, to).unwrap_or(Scalar::ZERO);
        for (&from, &to) in itertools::iproduct!(&self.transient, &self.transient) {
            let product = self.transient.iter().map(|&via| &gap(from, via) * &count(via, to));
            Equation::equal([Term::Ellipsis.known(product.sum()), i64::from(from == to).into()])?;
        }
        page.say("The mean numbers of visits to the transient states form the fundamental matrix:");
        let difference = identity.minus(q);
        self.present(page, difference.clone(), &self.transient, gap);
        self.present(page, n.equals(difference.power((-1).into())), &self.transient, count);
        Ok(())
    }

    fn present(
        &self,
        page: &mut Page,
        name: Term,
        columns: &[State],
        entry: impl Fn(State, State) -> Scalar,
    ) {
        let row = |&from: &State| columns.iter().map(|&to| entry(from, to).into()).collect();
        let rows = self.transient.iter().map(row).collect();
        present_matrix(page, Some(name), Term::Matrix { labels: Vec::new(), rows }, false);
    }

    fn count(&self, from: State, to: State) -> Option<Scalar> {
        number_at(&self.visits, &[from as usize, to as usize])
    }

    /// The letter of N.
    pub fn name(&self) -> &Term {
        &self.letters[2]
    }

    /// Mean times as N·1, and chances as N·R. Says whether it ends with the wanted value.
    pub fn read_passage(&self, page: &mut Page, passage: Passage, x: &FirstStep) -> Outcome<bool> {
        let [_, r, n] = &self.letters;
        let columns = match passage.goal {
            &[state] => sentence!["column ", page.notation.state(state)],
            goal => sentence!["the sum of the columns for ", state_set(page, goal)],
        };
        page.say(match passage.hit {
            Hit::Time => sentence![
                "On the transient states ",
                x.letter.clone().equals(n.clone().times(1.into())),
                ", the row sums of ",
                n,
                ":"
            ],
            Hit::Probability => {
                sentence![
                    "On the transient states it is ",
                    columns,
                    " of ",
                    n.clone().times(r.clone()),
                    ":"
                ]
            }
        });
        let wanted = x.wanted.filter(|start| self.transient.contains(start));
        for &from in self.transient.iter().filter(|&&from| wanted.is_none_or(|start| start == from))
        {
            let term = |&via: &State| {
                let count = self.count(from, via).filter(|count| !count.is_zero())?;
                if passage.hit == Hit::Time {
                    return Some(count.into());
                }
                let exit: Scalar = passage.goal.iter().map(|&to| self.kernel.get(via, to)).sum();
                (!exit.is_zero()).then(|| Term::from(count).times(self.kernel.figure(&exit)))
            };
            let sum = Term::sum(self.transient.iter().filter_map(term));
            let sides = [x.at(page, from), sum, x.get(from).or_fault()?.into()];
            page.equation("", marked(readable_chain(page.detail, sides)?)?);
        }
        Ok(wanted.is_some())
    }
}

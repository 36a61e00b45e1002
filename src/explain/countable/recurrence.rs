//! The classes of a birth–death or success-run chain, and which of them recur.

use super::series::{Series, escape_test, weight_ratio};
use super::{NamedRows, named_rows, stated};
use crate::chain::countable::Countable;
use crate::chain::ranges::Range;
use crate::derivation::countable::{beside, in_range};
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::proof::Time;
use crate::proof::countable::{Block, Ladder};

impl NamedRows<'_> {
    pub fn time(&self) -> Time {
        if self.is_rates { Time::Continuous } else { Time::Steps }
    }

    pub fn ladder(&self, page: &Page) -> Outcome<Ladder> {
        ask_core(page.log, |cx| Ladder::new(cx, &self.value))
    }

    /// `1 ≤ k ≤ 4`
    pub fn range(&self, states: Range) -> Term {
        in_range(beside(&self.tail(1).0, 0), states)
    }
}

/// `transient`, `recurrent`, `positive_recurrent` and `null_recurrent`.
pub fn recurrence_set(page: &mut Page, node: Node) -> Outcome {
    let kernel = named_rows(page, page.log.operand(node, 0)?)?;
    let is_finer = matches!(page.log.op(node), Op::PositiveRecurrent | Op::NullRecurrent);
    classification(page, &kernel, &kernel.ladder(page)?, is_finer)
}

/// Each class and whether it recurs; if `is_finer`, also whether it does so in a finite mean time.
pub fn classification(
    page: &mut Page,
    kernel: &NamedRows,
    ladder: &Ladder,
    is_finer: bool,
) -> Outcome {
    let blocks = ladder.blocks();
    let is_new = page.note_seen(Topic::Working(kernel.node, "classes".into()), kernel.node);
    let is_whole = blocks.len() == 1;
    if is_new {
        let reason = match (is_whole, ladder.falls) {
            (true, false) => {
                "Each state can step to its neighbours, so the chain is irreducible, and all its states are of one kind."
            }
            (true, true) => {
                "Every state can move up, and can reach the first state, so the chain is irreducible, and all its states are of one kind."
            }
            (false, _) => "Some moves are impossible, so the classes come first.",
        };
        let reminder = if is_whole { "As before, the chain is irreducible." } else { reason };
        page.define_or_recall(&kernel.name, reason.into(), reminder.into());
    }
    let is_endless = |block: &Block| {
        block.is_one_class && block.exit.is_none() && block.states.open_ends().next().is_some()
    };
    let (endless, plain): (Vec<_>, Vec<_>) = blocks.into_iter().partition(is_endless);
    page.check_each(&plain, "class", |page, block| {
        let described = described(kernel, ladder, &block)?;
        page.close_with(described)
    })?;
    for block in endless {
        let subject = match is_whole {
            true => "every state".into(),
            false => sentence!["every state ", kernel.range(block.states)],
        };
        if !is_whole {
            page.say(sentence!["The states ", kernel.range(block.states), " form a closed class."]);
        }
        endless_class(page, kernel, ladder, (block, subject), is_finer)?;
    }
    Ok(())
}

/// A block that needs no series.
fn described(kernel: &NamedRows, ladder: &Ladder, block: &Block) -> Outcome<Sentence> {
    let single = block.states.low.filter(|&low| block.states.high == Some(low));
    let states = kernel.range(block.states);
    let Some((from, sign)) = block.exit else {
        return Ok(match single {
            Some(state) => sentence![
                "State ",
                Term::from(state),
                " is absorbing, so it is positive recurrent."
            ],
            None if block.is_one_class => {
                sentence![
                    "The states ",
                    states,
                    " form a finite closed class, so they are positive recurrent."
                ]
            }
            None => {
                sentence!["Every state ", states, " is absorbing, so it is positive recurrent."]
            }
        });
    };
    let exit = stated(kernel.at(from, ladder.neighbour(from, sign))?)?
        .related(Relation::Greater, 0.into());
    Ok(match single {
        Some(state) => sentence![
            "State ",
            Term::from(state),
            " can be left for good, as ",
            exit,
            ", so it is transient."
        ],
        None if block.is_one_class => sentence![
            "The states ",
            states,
            " form a class, which can be left for good, as ",
            exit,
            ". So they are transient."
        ],
        None => sentence![
            "Every state ",
            states,
            " has a move that is never undone, such as ",
            exit,
            ", so it is transient."
        ],
    })
}

fn endless_class(
    page: &mut Page,
    kernel: &NamedRows,
    ladder: &Ladder,
    (block, subject): (Block, Sentence),
    is_finer: bool,
) -> Outcome {
    let base = ladder.base(block.states);
    let spans = || block.states.open_ends().map(|sign| kernel.line.tail(base, sign));
    let is_new = |page: &mut Page, what| {
        page.note_seen(Topic::Working(kernel.node, format!("{what} {base}")), kernel.node)
    };
    let lead = |is_new| if is_new { "So " } else { "As shown above, " };
    let recurs = ask_core(page.log, |cx| ladder.is_recurrent(cx, &block))?;
    let is_fresh = is_new(page, "recurrence");
    for span in spans().filter(|_| is_fresh) {
        if escape_test(page, kernel, ladder, span)? {
            break;
        }
    }
    let goes_on = recurs && is_finer;
    let is_finer_fresh = goes_on && is_new(page, "mean return");
    if is_fresh || is_finer_fresh || !goes_on {
        page.say(sentence![
            lead(is_fresh),
            subject.clone(),
            if recurs { " is recurrent." } else { " is transient." }
        ]);
    }
    if !goes_on {
        return Ok(());
    }
    let is_fresh = is_finer_fresh;
    for span in spans().filter(|_| is_fresh) {
        let weights = ask_core(page.log, |cx| ladder.weights(cx, base, span.sign, Scalar::ONE))?;
        let weights = Series::new(page, kernel, page.names.weight_letter(), weights, span);
        let criterion = sentence![
            "The mean return times are finite exactly when the invariant measure has a finite total. It has ",
            weights.definition(weight_ratio(kernel, ladder, &weights.span))?,
            if kernel.is_rates { ", which counts the holding times." } else { "." }
        ];
        let reminder = sentence![
            "Again, the mean return times are finite exactly when ",
            weights.sum(),
            " is."
        ];
        page.define_or_recall(&weights.terms.name, criterion, reminder);
        if !weights.test(page)? {
            break;
        }
    }
    let is_positive = ask_core(page.log, |cx| ladder.is_positive(cx, &block))?;
    let kind = if is_positive { " is positive recurrent." } else { " is null recurrent." };
    page.close_with(sentence![lead(is_fresh), subject, kind])
}

/// `A == states`
pub fn all_states(page: &mut Page, node: Node) -> Outcome {
    let set = page.log.operand(node, 0)?;
    page.nested(|page| derive(page, set))?;
    match page.log.value_of(set)? {
        _ if page.log.truth(node)? => Ok(()),
        Value::Countable(states) if let Countable::States { .. } = *states => {
            page.close_with(sentence![
                "So the set is ",
                printed_value(page, set),
                ", which leaves some state out."
            ])
        }
        _ => page.close_with(sentence!["So the set is only ", printed_value(page, set), "."]),
    }
}

/// `aperiodic`
pub fn aperiodicity(page: &mut Page, node: Node) -> Outcome {
    let kernel = named_rows(page, page.log.operand(node, 0)?)?;
    let ladder = kernel.ladder(page)?;
    if let Some(class) = ask_core(page.log, |cx| ladder.periodic_class(cx))? {
        return class_period(page, &kernel, &ladder, class);
    }
    let is_long =
        |block: &Block| block.is_one_class && block.states.cut_to(&ladder.core).nth(1).is_some();
    let (long, single): (Vec<_>, Vec<_>) = ladder.blocks().into_iter().partition(is_long);
    page.check_each(&long, "class", |page, block| {
        class_period(page, &kernel, &ladder, block.states)
    })?;
    if !single.is_empty() {
        page.say("A state that is a class by itself can return only by staying put, in one step.");
    }
    Ok(())
}

pub fn period(page: &mut Page, node: Node) -> Outcome {
    let kernel = named_rows(page, page.log.operand(node, 0)?)?;
    let state =
        page.log.operands(node).get(1).map(|&state| super::state(page, state)).transpose()?;
    let ladder = kernel.ladder(page)?;
    class_period(page, &kernel, &ladder, ladder.class_of(state.unwrap_or(kernel.first)))
}

fn class_period(page: &mut Page, kernel: &NamedRows, ladder: &Ladder, class: Range) -> Outcome {
    let (period, stayer) = ask_core(page.log, |cx| ladder.period(cx, class))?;
    let stay = |state| stated(kernel.at(state, state)?);
    if let Some(state) = stayer.filter(|&state| class == Range::single(state)) {
        return page.close_with(sentence![
            "State ",
            Term::from(state),
            " can return in one step, as ",
            stay(state)?,
            "."
        ]);
    }
    let shared = match class == Range::whole(&kernel.line) {
        true => "The chain is irreducible, so all its states have one period.".into(),
        false => {
            sentence!["The states ", kernel.range(class), " form a class, so they have one period."]
        }
    };
    if ladder.falls {
        let ends = class.cut_to(&ladder.core).filter(|&state| ladder.can(state, -1));
        let lengths: Vec<_> = ends.map(|state| state - kernel.first + 1).collect();
        let shown = Term::clipped(lengths.len(), DOZEN, |place| lengths[place].into());
        let first = Term::from(kernel.first);
        page.say(sentence![
            shared,
            " A run can return to ",
            first,
            " in ",
            Sentence::joined(shown, " or "),
            " steps."
        ]);
        return page.close_with(match stayer {
            Some(state) => sentence![
                "As ",
                stay(state)?,
                ", state ",
                Term::from(state),
                " can return in one step, so the period is 1."
            ],
            None if period == 1 => "The gcd of these is 1.".into(),
            None => sentence![
                "No state can stay put, so every return is made of these, and their gcd is ",
                Term::from(period),
                "."
            ],
        });
    }
    page.say(sentence![shared, " Each can return in two steps."]);
    page.close_with(match stayer {
        None => "No state can stay put, so each step changes the parity of the state, and every \
                 return takes an even number."
            .into(),
        Some(state) => sentence![
            "State ",
            Term::from(state),
            " can also return in one, as ",
            stay(state)?,
            ", and the gcd of 1 and 2 is 1."
        ],
    })
}

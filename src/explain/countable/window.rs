//! Questions that see finitely many states, worked as those about a finite chain are.

use super::{NamedRows, named_rows, passage, state};
use crate::chain::ranges::Range;
use crate::explain::parameters::ask_core;
use crate::explain::prelude::*;
use crate::proof::countable::Window;
use crate::proof::questions::Reading;
use crate::solve::Prover;
use rustc_hash::FxHashMap;

/// With more states in reach, only the method is given.
const MOST_STATES: usize = 200;
/// Millions of work units for answering a question again on its window.
const WORK: u64 = 50;

/// Gives the chain of a window a name, and derives the step that `ask` makes from it.
pub fn on_window(
    page: &mut Page,
    kernel: &NamedRows,
    (window, when): (&Window, Sentence),
    ask: impl FnOnce(&mut Prover, Node) -> Outcome<Node>,
) -> Outcome {
    let name = page.names.letter(&[&format!("{}′", kernel.name)]);
    let (&low, &high) = window.states.first().zip(window.states.last()).or_fault()?;
    let stops = Term::clipped(window.stops.len(), DOZEN / 2, |place| window.stops[place].into());
    page.say(sentence![
        when,
        ", the chain stays among the states ",
        kernel.range(Range { low: Some(low), high: Some(high) }),
        ". So the answer is that for the finite chain ",
        &name,
        ", which moves as ",
        &kernel.name,
        " does",
        if stops.is_empty() {
            ".".into()
        } else {
            sentence![" but stops at ", Sentence::list(stops), "."]
        }
    ]);
    let summary =
        format!("It has {}, and was solved exactly.", counted(window.states.len(), "state"));
    page.or_say(summary, |page| {
        if window.states.len() > page.detail.at_most(MOST_STATES) {
            return Err(Gap::TooLong);
        }
        let budget = if page.detail.is_full() { Budget::default() } else { allowance(WORK) };
        let mut prover = Prover::of_log(page.log.beside(window.space.clone().into()), budget);
        let moves = prover.literal(window.chain.value())?;
        let chain = prover.apply(kernel.time().proof(), &[moves])?;
        let chain = prover.apply(Op::Define(name.to_string().into()), &[chain])?;
        let question = ask(&mut prover, chain)?;
        if prover.log().fact(question)?.bounded().is_some() {
            return Err(Gap::TooLong);
        }
        page.aside(prover.log(), |page| {
            page.note_seen(Topic::Node(chain), chain);
            derive(page, question)
        })
    })
}

fn in_steps(steps: u64) -> Sentence {
    format!("For {}", counted(steps as usize, "step")).into()
}

/// An entry of Kⁿ.
pub fn power_entry(page: &mut Page, node: Node) -> Outcome {
    let [kernel, steps, from, to] = page.log.arguments(node)?;
    let (kernel, steps) = (named_rows(page, kernel)?, page.log.natural(steps)?);
    let (from, to) = (state(page, from)?, state(page, to)?);
    let chain = (&*kernel.value, kernel.time());
    let window = ask_core(page.log, |cx| Window::within(cx, chain, (from, &[to].into()), steps))?;
    on_window(
        page,
        &kernel,
        (&window, sentence![in_steps(steps), " from ", Term::from(from)]),
        |prover, chain| {
            let [steps, from, to] = [steps as i64, from, to].map(|number| prover.literal(number));
            let power = prover.apply(Op::Power, &[chain, steps?])?;
            Ok(prover.apply(Op::Entry, &[power, from?, to?])?)
        },
    )
}

fn up_to(ceiling: i64) -> Sentence {
    sentence![
        "The states above ",
        Term::from(ceiling),
        " are never left, and need not be told apart. Up to its arrival there"
    ]
}

/// An entry of exp(t·Q) that has a closed form.
pub fn transition_entry(page: &mut Page, node: Node) -> Outcome {
    let (log, [rates, time, from, to]) = (page.log, page.log.arguments(node)?);
    let (rates, time) = (named_rows(page, rates)?, log.number(time)?);
    let (from, to) = (state(page, from)?, state(page, to)?);
    if time.is_zero() {
        return page.close_with("At time 0 the chain is where it starts.");
    }
    let ceiling = from.max(to).max(*rates.states().end());
    let window = ask_core(log, |cx| {
        Window::up_to(cx, (&rates.value, rates.time()), (from, &[to].into()), ceiling)
    })?;
    on_window(page, &rates, (&window, up_to(ceiling)), |prover, chain| {
        let [time, from, to] = [time, from.into(), to.into()].map(|number| prover.literal(number));
        let whole = prover.apply(Op::Transition, &[chain, time?])?;
        Ok(prover.apply(Op::Entry, &[whole, from?, to?])?)
    })
}

/// How a question about a countable chain with rates is bounded.
pub fn stopped_far_out(page: &mut Page, node: Node) -> Outcome {
    let is_mean = matches!(page.log.op(node), Op::PathMean | Op::PathVariance);
    if !page.note_seen(Topic::Working(Node(0), format!("stopped far out {is_mean}")), node) {
        return page.close_with(
            "Again the chain is stopped far from its start, and the error is bounded.",
        );
    }
    page.say(
        "Stop the chain so far from its start that it is very unlikely to get there in time. The \
         finite chain that is left is worked by uniformisation, with every product rounded down, and \
         so is the chance of being stopped, which bounds the difference from the true chain.",
    );
    if is_mean {
        page.say(
            "An unbounded value may be large on the paths that are stopped. But the steps outwards are \
             no more than a Poisson number, which bounds its mean square, and so by Cauchy–Schwarz what \
             those paths add.",
        );
    }
    Ok(())
}

/// Whether a question is about the path of a countable chain.
pub fn is_on_endless_path(log: LogView, node: Node) -> bool {
    let is_endless =
        |&part: &Node| log.fact(part).is_ok_and(|it| it.random().is_some_and(|it| it.is_countable));
    log.operands(node).iter().any(is_endless)
}

/// `probability`, `expect` and `variance` for such a chain.
pub fn question(page: &mut Page, node: Node) -> Outcome {
    let log = page.log;
    let operands = log.operands(node).iter().map(|&operand| log.fact(operand).cloned());
    let operands = operands.collect::<Outcome<Vec<_>>>()?;
    let mut process = node;
    while *log.op(process) != Op::Process {
        let is_endless =
            |&&part: &&Node| *log.op(part) == Op::Process || is_on_endless_path(log, part);
        process = *log.operands(process).iter().find(is_endless).or_fault()?;
    }
    let kernel = named_rows(page, log.operand(process, 0)?)?;
    let ask_again = |prover: &mut Prover, chain| {
        let mut copier = Copier { log, prover, chain, copies: FxHashMap::default() };
        let operands = log.operands(node).iter().map(|&operand| copier.copy(operand));
        let operands = operands.collect::<Outcome<Vec<_>>>()?;
        Ok(prover.apply(log.op(node).clone(), &operands)?)
    };
    match ask_core(log, |cx| Reading::of(cx, log.op(node), &operands))? {
        Reading::Fixed(window, steps) => {
            on_window(page, &kernel, (&window, in_steps(steps)), ask_again)
        }
        Reading::Timed(subject, _) => {
            let (window, ceiling) =
                ask_core(log, |cx| subject.below_ceiling(cx, &operands))?.or_fault()?;
            on_window(page, &kernel, (&window, up_to(ceiling)), ask_again)
        }
        Reading::Passage { passage, from, is_later, is_time, is_missed } => {
            let asked = page.names.of(node);
            let arrival = if is_missed { page.names.chance_letter() } else { asked.clone() };
            if is_missed {
                page.say(sentence!["Write ", &arrival, " for the chance that the time is finite."]);
            }
            let way = passage::Way { kernel: &kernel, passage: &passage, is_time };
            way.derive(page, from, is_later, arrival.clone())?;
            match log.number(node) {
                Ok(chance) if is_missed => {
                    conclude(page, node, Term::from(1).minus(arrival.known(&Scalar::ONE - &chance)))
                }
                _ => Ok(()),
            }
        }
    }
}

/// Makes the steps of a random value again, for the chain of a window.
struct Copier<'a> {
    log: LogView<'a>,
    prover: &'a mut Prover,
    chain: Node,
    copies: FxHashMap<Node, Node>,
}

impl Copier<'_> {
    fn copy(&mut self, node: Node) -> Outcome<Node> {
        if let Some(&copy) = self.copies.get(&node) {
            return Ok(copy);
        }
        let (op, mut operands) = (self.log.op(node), self.log.operands(node).to_vec());
        let copy = match self.log.value_of(node)? {
            Value::Countable(_) => return Err(Gap::Unsuited),
            value if value != Value::Random && !matches!(op, Op::Define(_)) => {
                self.prover.literal(value)?
            }
            _ => {
                if let Op::Define(_) = op {
                    operands = vec![self.log.definition(node)];
                }
                for (place, operand) in operands.iter_mut().enumerate() {
                    *operand = if (op, place) == (&Op::Process, 0) {
                        self.chain
                    } else {
                        self.copy(*operand)?
                    };
                }
                self.prover.apply(op.clone(), &operands)?
            }
        };
        self.copies.insert(node, copy);
        Ok(copy)
    }
}

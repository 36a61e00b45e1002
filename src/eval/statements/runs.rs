//! The runs of a program that lie behind a counterexample to invariance or detailed balance.

use super::Evaluator;
use super::failure::failing_parts;
use super::origin::{MoveSource, Origins, declaration};
use crate::chain::{Matrix, State, Value, Vector};
use crate::derivation::{Sentence, Step, sentence};
use crate::diagnostic::{Lines, Span};
use crate::eval::errors;
use crate::eval::machine::Machine;
use crate::eval::program::Runs;
use crate::eval::values::Chance;
use crate::number::Scalar;
use crate::proof::{Counterexample, Fact, Log, Node, Op};
use crate::solve::parts;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// The runs between two states, in both directions.
#[derive(Default)]
pub struct Listing {
    pub steps: Vec<Step>,
    /// What the first run in each direction does on each line.
    pub labels: Vec<(Span, String)>,
}

/// Two states whose flows differ under a kernel.
struct Imbalance {
    kernel: Node,
    pair: [State; 2],
    /// Whether the counterexample itself names the pair.
    is_named: bool,
}

/// `None` unless a refuted claim is about a program, or a composition with one at fault.
pub fn behind(eval: &mut Evaluator, origins: &Origins, claim: Node) -> Option<Listing> {
    let program = |node| match &origins.get(&node)?.moves {
        MoveSource::Finite(plan) => plan.program.as_ref(),
        _ => None,
    };
    origins.keys().find_map(|&node| program(node))?;
    let whole = eval.prover.log();
    let case = whole.counterexample(claim).map(|pinned| &pinned.case);
    let at_point = case.map(|case| whole.in_case(case));
    let (log, region) = (at_point.as_ref().unwrap_or(whole), case.map(|case| case.region.clone()));
    let Imbalance { kernel, pair: [x, y], is_named } = imbalance(eval, log, claim)?;
    let kernel = declaration(log, kernel)?;
    let program = program(kernel)?;
    let both = |machine: &mut Machine| {
        machine.in_case(region, |machine| {
            Ok([program.runs(machine, x, y)?, program.runs(machine, y, x)?])
        })
    };
    let runs = eval.run(both).ok()?;
    let explainer = eval.explainer();
    let name = explainer.name(kernel);
    let [x, y] = [x, y].map(|state| explainer.short_state(state));
    let (steps, labels) = Default::default();
    let mut writer = Lister { eval, lines: Lines::new(eval.source), steps, labels };
    if !is_named {
        let words =
            sentence!["Under ", &name, " the flow from ", &x, " to ", &y, " is not the flow back."];
        writer.steps.push(Step::Say(words));
    }
    writer.direction(sentence![" of ", name, " from ", &x, " to ", &y], &runs[0], "there");
    writer.direction(sentence![" back, from ", y, " to ", x], &runs[1], "back");
    let labels = writer.labels.into_iter().map(|(span, texts)| (span, texts.join("; ")));
    Some(Listing { steps: writer.steps, labels: labels.collect() })
}

fn imbalance(eval: &Evaluator, log: &Log, claim: Node) -> Option<Imbalance> {
    let claim = failing_parts(log, claim).pop()?;
    let (step, Ok(Fact::False(found))) = (log.step(claim), log.fact(claim)) else { return None };
    let (&kernel, &law) = step.arguments.iter().next_tuple()?;
    let (kernel, state) = match (found, &step.op) {
        (&Counterexample::Pair { from, to, .. }, _) => {
            return Some(Imbalance { kernel, pair: [from, to], is_named: true });
        }
        (&Counterexample::Inflow(state), Op::Invariant) => {
            let parts = parts::of(log, kernel).unwrap_or_default();
            parts::first_failing(log, &parts, law, eval.budget).ok()?.unwrap_or((kernel, state))
        }
        _ => return None,
    };
    let (Value::Matrix(matrix), Value::Vector(masses)) =
        (log.fact(kernel).ok()?.value(), log.fact(law).ok()?.value())
    else {
        return None;
    };
    let pair = parts::leak(&matrix, &masses)
        .or_else(|| Some([partner(&matrix, &masses, state)?, state]))?;
    Some(Imbalance { kernel, pair, is_named: false })
}

/// Where a state's inflow is not its mass, its flows to and from some other state differ.
fn partner(kernel: &Matrix, law: &Vector, state: State) -> Option<State> {
    let differs = |&other: &State| {
        let (there, back) = (kernel.get(other, state), kernel.get(state, other));
        !Scalar::same_product(law.weight(other), there, law.weight(state), back)
    };
    kernel.states().find(differs)
}

struct Lister<'e> {
    eval: &'e Evaluator<'e>,
    lines: Lines<'e>,
    steps: Vec<Step>,
    labels: BTreeMap<Span, Vec<String>>,
}

impl Lister<'_> {
    fn direction(&mut self, route: Sentence, runs: &Runs, way: &str) {
        let chance = |chance: &Chance| Sentence::from(&chance.scalar());
        let total = chance(&runs.total);
        self.steps.push(Step::Say(match runs.count {
            0 => sentence!["There is no run", route, "."],
            1 => sentence!["There is one run", route, ", with chance ", total, "."],
            u64::MAX => {
                sentence!["There are very many runs", route, ", with chance ", total, " in all."]
            }
            count => sentence![
                format!("There are {count} runs"),
                route,
                ", with chance ",
                total,
                " in all."
            ],
        }));
        let (mut rows, mut labelled) = (Vec::new(), FxHashSet::default());
        for (number, run) in (1..).zip(&runs.first) {
            let mut title = sentence![format!("{number}, with chance "), chance(&run.chance)];
            for draw in &run.draws {
                let outcome = draw.outcome.clone().unwrap_or_else(|heads| heads.to_string());
                if number == 1 && labelled.insert(draw.span) {
                    let text = format!(
                        "{way}: {outcome} with chance {}",
                        errors::exact(&draw.chance.scalar())
                    );
                    self.labels.entry(self.eval.first_line(draw.span)).or_default().push(text);
                }
                let what = match draw.outcome {
                    Ok(_) => outcome,
                    Err(heads) => format!("the toss {}", if heads { "succeeds" } else { "fails" }),
                };
                let line = self.lines.line(draw.span.start as usize).to_string();
                rows.push(vec![
                    std::mem::take(&mut title),
                    line.into(),
                    what.into(),
                    chance(&draw.chance),
                ]);
            }
            let later = format!("and {} more", run.later);
            rows.extend((run.later > 0).then(|| ["", "", &later, ""].map(Sentence::from).into()));
        }
        let skipped = usize::from(runs.count == 1);
        let header = ["run", "line", "draw", "chance"][skipped..]
            .iter()
            .map(|&title| title.into())
            .collect();
        let rows = rows.into_iter().map(|row: Vec<_>| row[skipped..].to_vec()).collect_vec();
        self.steps.extend((!rows.is_empty()).then_some(Step::Table { header, rows }));
        if runs.count > runs.first.len() as u64 {
            self.steps.push(Step::Say("The other runs are left out.".into()));
        }
    }
}

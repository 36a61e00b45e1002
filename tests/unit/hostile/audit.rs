//! Asks the second checker, `chaincheck-audit`, about certificates that `verify` has accepted.

use crate::certificate::Goal;
use crate::chain::Value;
use crate::limits::Budget;
use crate::number::Scalar;
use crate::proof::parameters::Point;
use crate::proof::{Log, Node, Op, Verdict};
use chaincheck_audit::{Fault, Report};
use itertools::Itertools;
use serde_json::{Value as Json, json};

/// Enough for classroom chains. A mutant that asks for more is not covered.
const WORK: u64 = 3_000_000;

pub fn run(certificate: &Json, work: u64) -> Result<Report, Fault> {
    chaincheck_audit::audit(certificate.to_string().as_bytes(), work)
}

pub fn establishes_all(certificate: &Json) -> bool {
    run(certificate, WORK).is_ok_and(|report| report.uncovered.is_empty())
}

/// The number of statements that the audit establishes, or the fault that it finds.
///
/// The audit takes no parameters, so it is given the steps at a point that they may take.
pub fn goals(certificate: &Json, log: &Log, goals: &[Goal], name: &str) -> Result<usize, String> {
    let established = |certificate: &Json| match run(certificate, WORK) {
        Ok(report) => Ok(report.lines.iter().filter(|line| line.starts_with('✓')).count()),
        Err(Fault::Uncovered(_)) => Ok(0),
        Err(Fault::Wrong(why)) => Err(format!("{name}: the audit rejects {why}")),
    };
    if log.domain().parameters().is_empty() {
        return established(certificate);
    }
    let decided = goals.iter().enumerate().filter(|(_, x)| x.verdict != Some(Verdict::Undecided));
    let pinned = decided.filter_map(|(place, goal)| {
        let own = log.counterexample(goal.node).map_or(&[][..], |found| &found.point[..]);
        let point = own.iter().chain(log.admissible_point()).unique_by(|(x, _)| x.clone());
        at_point(certificate, log, place, goal.node, &point.cloned().collect())
    });
    // An open step may have no value at the point, as under a false guard. It then becomes a name,
    // which arithmetic refuses.
    let guarded = |mut pinned: Json| {
        while let Err(Fault::Wrong(why)) = run(&pinned, WORK)
            && let Some(step) = why.strip_prefix("step ").and_then(|why| why.split(' ').next())
            && let Ok(step) = step.parse::<usize>()
            && certificate["steps"][step]["open"] == true
        {
            pinned["steps"][step] = json!({"operation": {"literal": {"name": "undefined"}}});
        }
        established(&pinned)
    };
    pinned.map(guarded).sum()
}

/// One goal with the steps that it needs, and with numbers for the parameters in their values.
fn at_point(certificate: &Json, log: &Log, goal: usize, last: Node, point: &Point) -> Option<Json> {
    let mut steps = vec![json!({"operation": {"literal": "infinity"}}); last.0 as usize + 1];
    let mut needed = vec![last];
    while let Some(node) = needed.pop() {
        let (place, step) = (node.0 as usize, log.step(node));
        let stored = &certificate["steps"][place];
        if steps[place].get("arguments").is_some() {
            continue;
        }
        let arguments = step.arguments.iter().map(|node| node.0).collect_vec();
        steps[place] = json!({"operation": stored["operation"], "arguments": arguments});
        if let Op::Literal(value) = &step.op {
            steps[place]["operation"]["literal"] = written(value, point)?;
        } else if let Some(result) = log.fact(node).ok().and_then(|x| written(&x.value(), point)) {
            steps[place]["result"] = result;
        }
        needed.extend(step.arguments.iter());
    }
    let goal = &certificate["goals"][goal];
    let mut goal = goal.as_object()?.clone();
    goal.retain(|field, _| ["kind", "step", "verdict"].contains(&field.as_str()));
    let states = Some(&certificate["states"]).filter(|states| !states.is_null())?;
    Some(json!({"chaincheck_certificate": 1, "states": states, "steps": steps, "goals": [goal]}))
}

fn written(value: &Value, point: &Point) -> Option<Json> {
    let number = |x: &Scalar| Some(x.substitute(point, &Budget::default()).ok()?.spelling());
    let all = || value.items()?.iter().map(|x| written(x, point)).collect::<Option<Vec<_>>>();
    Some(match value {
        Value::Number(x) => json!({"number": number(x)?}),
        Value::Infinity => json!("infinity"),
        Value::Truth(truth) => json!({"truth": truth}),
        Value::Name(name) => json!({"name": name}),
        Value::Set(_) => json!({"set": all()?}),
        Value::Matrix(matrix) => {
            let (mut values, mut columns, mut entries) = (Vec::new(), Vec::new(), Vec::new());
            for i in matrix.states() {
                let row = matrix.row(i).map(|(j, x)| Some((j, number(x)?)));
                let row = row.collect::<Option<Vec<_>>>()?.into_iter().filter(|(_, x)| x != "0");
                let (places, numbers): (Vec<_>, Vec<_>) = row.unzip();
                entries.push((values.len()..).take(places.len()).collect_vec());
                columns.push(places);
                values.extend(numbers);
            }
            json!({"matrix": {"values": values, "columns": columns, "entries": entries}})
        }
        _ => json!({"sequence": all()?}),
    })
}

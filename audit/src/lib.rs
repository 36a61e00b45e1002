//! A second checker for chaincheck's certificates, written from `docs/certificates.md`.
//!
//! It works each step out again from the literals, by the plainest method. Of the witnesses it
//! uses only estimates, which it checks; where another witness offers a solution, it finds its own.
#![forbid(unsafe_code)]

mod arithmetic;
mod chain;
mod fault;
mod matrix;
mod number;
mod questions;
mod random;
mod read;
mod rules;
mod steps;
mod value;

pub use fault::Fault;
use fault::{Result, expect, require, uncovered, wrong};
use number::{Number, sum};
use rules::Context;
use serde_json::Value as Json;
use steps::Fact;
use value::{Space, Value, each, joined};

/// What a certificate with no wrong step establishes.
#[derive(Debug, Default)]
pub struct Report {
    /// The states and names, and then a line that starts with `✓` for each statement.
    pub lines: Vec<String>,
    /// The steps and goals that were not checked, each with its reason.
    pub uncovered: Vec<String>,
}

/// The rule that a step applies, if it does. A comparison goes by its relation.
fn rule(step: &Json) -> Result<Option<&str>> {
    Ok(match read::tagged(&step["operation"])? {
        ("rule", Json::String(rule)) if !arithmetic::RELATIONS.contains(&rule.as_str()) => {
            Some(rule)
        }
        ("rule", compare) => {
            read::fields(compare, "compare")?;
            let relation = arithmetic::RELATIONS.into_iter().find(|x| compare["compare"] == *x);
            Some(expect(relation, "a relation")?)
        }
        _ => None,
    })
}

/// Compares the stored working with the terms that are not 0 of each sum, or the flows of each pair.
fn check_working(rule: &str, facts: &[Fact], stored: &Json, size: usize) -> Result<()> {
    let values = each(facts, Fact::value)?;
    let matrix = match (rule, &values[..]) {
        ("kernel" | "rates" | "doubly_stochastic", [k]) => k.matrix()?.clone(),
        ("distribution", [pi]) => matrix::Matrix::of_row(&pi.vector(size)?),
        ("invariant" | "detailed_balance", [k, pi]) => {
            let pi = pi.vector(size)?;
            k.matrix()?.map(|i, _, x| &pi[i] * x)
        }
        _ => return wrong("this rule has no working"),
    };
    let texts = |terms: &[Number]| Vec::from_iter(terms.iter().map(|x| x.low.to_string()));
    let line = |states: Vec<usize>, row: &matrix::Row| {
        let terms = Vec::from_iter(row.values().cloned());
        serde_json::json!({"states": states, "terms": texts(&terms), "sum": sum(&terms).low.to_string()})
    };
    let lines: Vec<_> = match rule {
        "distribution" => vec![line((0..size).collect(), &matrix.0[0])],
        "kernel" | "rates" => matrix.0.iter().zip(0..).map(|(row, i)| line(vec![i], row)).collect(),
        "detailed_balance" => {
            let moves = values[0].matrix()?.entries().filter(|(i, j, _)| i != j);
            let pairs =
                std::collections::BTreeSet::from_iter(moves.map(|(i, j, _)| [i.min(j), i.max(j)]));
            let flows = |[i, j]: [usize; 2]| texts(&[matrix.at(i, j), matrix.at(j, i)]);
            pairs
                .into_iter()
                .map(|pair| serde_json::json!({"states": pair, "terms": flows(pair)}))
                .collect()
        }
        _ => {
            matrix.transpose().0.iter().zip(0..).map(|(column, j)| line(vec![j], column)).collect()
        }
    };
    require(*read::array(stored)? == lines, "the stored working is wrong")
}

fn check_step(step: &Json, facts: &[Fact], space: &Space, places: usize) -> Result<Fact> {
    read::fields(step, "operation arguments bits witnesses working result open")?;
    if step.get("open").is_some() {
        return uncovered("a step that is left open");
    }
    let size = space.states.len();
    let stored = step.get("result").map(|json| read::value(json, size)).transpose()?;
    let estimates = read::optional_array(&step["witnesses"])?
        .iter()
        .map(|x| read::optional_array(&x["estimates"]));
    let estimates = each(each(estimates, |all| all)?.into_iter().flatten(), read::estimate)?.into();
    let mut cx = Context { space, places, bounded: step.get("bits").is_some(), estimates, stored };
    let fact = match (rule(step)?, read::tagged(&step["operation"])?, facts) {
        (Some(rule), ..) => steps::apply(rule, facts, &mut cx)?,
        (_, ("literal", json), []) => Fact::Plain(read::value(json, size)?),
        (_, ("define", Json::String(_)), [fact]) => fact.clone(),
        _ => return wrong("a malformed operation"),
    };
    if let Some(working) = step.get("working") {
        check_working(rule(step)?.unwrap_or(""), facts, working, size)?;
    }
    if let Some(stored) = cx.stored {
        let value = fact.value()?;
        require(
            value.equals(&stored)? && value.written()? == stored.written()?,
            "the stored result is wrong",
        )?;
    }
    Ok(fact)
}

/// How statements refer to a step. A name or a long expression gets a line of its own.
fn describe(
    step: &Json,
    fact: &Fact,
    arguments: Vec<&String>,
    place: usize,
    report: &mut Report,
) -> Result<String> {
    let text = match (rule(step)?, &arguments[..]) {
        (Some(rule), [x, y]) if arithmetic::RELATIONS.contains(&rule) => {
            format!("({x} {rule} {y})")
        }
        (Some("classify" | "long_run" | "as_vector" | "as_matrix") | None, [x]) => x.to_string(),
        (Some(rule), _) => format!("{rule}({})", joined(arguments)),
        (None, _) => fact.value()?.to_string(),
    };
    // The number of the step keeps apart names that look alike, and chains that are made alike.
    let name = step["operation"]["define"].as_str();
    if name.is_none() && text.len() <= 120 && rule(step)? != Some("process") {
        return Ok(text);
    }
    let name =
        format!("{}#{place}", name.unwrap_or("").replace(|c: char| !c.is_alphanumeric(), "_"));
    report.lines.push(format!("  {name} = {text}"));
    Ok(name)
}

/// The statement of a goal, if it makes one.
fn check_goal(goal: &Json, fact: &Fact, text: &str) -> Result<Option<String>> {
    read::fields(goal, "kind step verdict")?;
    match (read::text(&goal["kind"])?, goal.get("verdict")) {
        ("declaration", None) => Ok(None),
        ("show", None) if matches!(fact, Fact::Process(_) | Fact::Random(..)) => Ok(None),
        ("show", None) => Ok(Some(format!("✓ {text} = {}", fact.value()?))),
        ("check" | "refute" | "report", Some(verdict)) => {
            let truth = fact.value()?.truth()?;
            require(verdict == if truth { "proved" } else { "refuted" }, "the verdict is wrong")?;
            Ok(Some(format!("✓ {text} is {}", Value::Truth(truth))))
        }
        _ => wrong("a malformed goal"),
    }
}

/// Checks a certificate with at most so much work. A unit takes some tens of nanoseconds.
pub fn audit(json: &[u8], work: u64) -> std::result::Result<Report, Fault> {
    fault::WORK_LEFT.set(work);
    let json: Json = serde_json::from_slice(json).or_else(|error| wrong(&error.to_string()))?;
    read::fields(&json, "chaincheck_certificate states domain steps goals")?;
    require(json["chaincheck_certificate"] == 1, "expected version 1 of the format")?;
    if json.get("domain").is_some() {
        return uncovered("parameters");
    }
    let (space, steps) = (read::space(&json["states"])?, read::array(&json["steps"])?);
    let bits =
        each(steps.iter().filter_map(|step| step.get("bits")), |bits| read::index(bits, 1 << 22))?;
    let places = bits.into_iter().max().unwrap_or(0) + 96;
    let mut report = Report::default();
    report
        .lines
        .extend((!space.states.is_empty()).then(|| format!("  states {}", joined(&space.states))));

    // A step that is not covered has no entry, and neither has any that uses it.
    let mut checked: Vec<Option<(Fact, String)>> = Vec::new();
    let settle = |what: String, fault, report: &mut Report| match fault {
        Fault::Wrong(why) => wrong(&format!("{what}: {why}")),
        Fault::Uncovered(why) => {
            report.uncovered.push(format!("{what}: {why}"));
            Ok(())
        }
    };
    for (place, step) in steps.iter().enumerate() {
        let outcome = (|| {
            let arguments = each(read::optional_array(&step["arguments"])?, |i| {
                Ok(checked[read::index(i, place)?].as_ref())
            })?;
            let Some(arguments) = arguments.into_iter().collect::<Option<Vec<_>>>() else {
                return Ok(None);
            };
            let fact = check_step(
                step,
                &Vec::from_iter(arguments.iter().map(|x| x.0.clone())),
                &space,
                places,
            )?;
            let text = describe(
                step,
                &fact,
                arguments.iter().map(|x| &x.1).collect(),
                place,
                &mut report,
            )?;
            Ok(Some((fact, text)))
        })();
        let name = || {
            format!(
                "step {place} ({})",
                rule(step).ok().flatten().unwrap_or("a value").escape_debug()
            )
        };
        checked.push(outcome.or_else(|fault| settle(name(), fault, &mut report).map(|()| None))?);
    }
    for (place, goal) in read::array(&json["goals"])?.iter().enumerate() {
        let outcome = match &checked[read::index(&goal["step"], steps.len())?] {
            Some((fact, text)) => check_goal(goal, fact, text),
            None => uncovered("it rests on a step above"),
        };
        match outcome {
            Ok(line) => report.lines.extend(line),
            Err(fault) => settle(format!("goal {place}"), fault, &mut report)?,
        }
    }
    Ok(report)
}

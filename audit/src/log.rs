//! Goes through the steps and goals, compares what they store, and words the statements.

use crate::read::{array, fields, index, tagged, text};
use crate::*;
use serde_json::json;

/// What a certificate with no wrong step establishes.
#[derive(Debug, Default)]
pub struct Report {
    /// The states and names, and then a line that starts with `✓` for each statement.
    pub lines: Vec<String>,
    /// The steps and goals that were not checked, each with its reason.
    pub uncovered: Vec<String>,
}

/// The rule that a step applies, or "" if none. A comparison goes by its relation.
fn rule(step: &Json) -> &str {
    let ("rule", rule) = tagged(&step["operation"]) else { return "" };
    match tagged(rule) {
        ("compare", relation) if among(RELATIONS, text(relation)) => text(relation),
        (name, Json::Null) if name.bytes().all(|c| c.is_ascii_lowercase() || c == b'_') => name,
        _ => wrong("expected a rule"),
    }
}

/// The terms that are not 0 of each sum, or the flows of each pair.
fn working(rule: &str, values: &[Value], size: usize) -> Vec<Json> {
    let sums = match (rule, values) {
        ("kernel" | "rates", [k]) => k.matrix().clone(),
        ("doubly_stochastic", [k]) => k.matrix().transpose(),
        ("distribution", [pi]) => Matrix::of_rows([pi.vector(size)]),
        ("invariant" | "detailed_balance", [Square(k), pi]) => {
            k.map(|i, _, x| x * &pi.vector(size)[i]).transpose()
        }
        _ => wrong("this rule has no working"),
    };
    let text = |x: &Number| x.low.to_string();
    if rule == "detailed_balance" {
        let moves = values[0].matrix().entries().filter(|(i, j, _)| i != j);
        let pairs = BTreeSet::from_iter(moves.map(|(i, j, _)| [i.min(j), i.max(j)]));
        let flows = |[i, j]: [usize; 2]| [text(&sums.at(j, i)), text(&sums.at(i, j))];
        return each(pairs, |pair| json!({"states": pair, "terms": flows(pair)}));
    }
    each(zip(0.., &sums.0), |(i, row)| {
        let states = Vec::from_iter(if rule == "distribution" { 0..size } else { i..i + 1 });
        json!({"states": states, "terms": each(row.values(), text), "sum": text(&sum(row.values()))})
    })
}

/// The witnesses of these rules are formulas, or about a chain that only the core builds.
pub fn needs_no_witness(rule: &str) -> bool {
    among(questions::RULES, rule) || among(irrational::RULES, rule)
}

fn check_step<'a>(step: &'a Json, facts: &[Fact], mut cx: Context<'a>) -> Fact {
    fields(step, "operation arguments bits witnesses working result");
    let (rule, size) = (rule(step), cx.size());
    cx.bits = step.get("bits").map(|bits| index(bits, 1 << 22));
    cx.result = step.get("result").map(|json| read::value(json, size));
    if !needs_no_witness(rule) {
        array(&step["witnesses"]).iter().for_each(|witness| cx.offer(witness));
    }
    let fact = match (tagged(&step["operation"]), facts) {
        (("rule", _), _) => steps::apply(rule, facts, &mut cx),
        (("literal", json), []) => Plain(read::value(json, size)),
        (("define", Json::String(_)), [fact]) => fact.clone(),
        _ => wrong("expected an operation"),
    };
    require(cx.witnesses.is_empty(), "no more witnesses");
    if let Some(stored) = step.get("working") {
        require(array(stored) == working(rule, &each(facts, Fact::value), size), "other working");
    }
    if let Some((stored, found)) = cx.result.map(|stored| (stored, fact.value())) {
        require(found.equals(&stored) && found.to_string() == stored.to_string(), "another result");
    }
    fact
}

/// How statements refer to a step, and what that stands for. A long expression gets a name too.
fn describe(step: &Json, fact: &Fact, arguments: &[&str], place: usize) -> (String, String) {
    let text = match (rule(step), arguments) {
        (rule, [x, y]) if among(RELATIONS, rule) => format!("({x} {rule} {y})"),
        ("" | "classify" | "long_run" | "as_vector" | "as_matrix", [x]) => x.to_string(),
        ("", _) => fact.value().to_string(),
        (rule, _) => format!("{rule}({})", joined(arguments)),
    };
    // The number of the step keeps apart names that look alike, and chains that are made alike.
    let name = step["operation"]["define"].as_str();
    let is_named = name.is_some() || text.len() > 120 || rule(step) == "process";
    let name = name.unwrap_or("").replace(|c: char| !c.is_alphanumeric(), "_");
    (if is_named { format!("{name}#{place}") } else { text.clone() }, text)
}

/// The statement of a goal, if it makes one.
fn check_goal(goal: &Json, fact: &Fact, words: &str) -> Option<String> {
    fields(goal, "kind step verdict");
    match (text(&goal["kind"]), goal.get("verdict"), fact) {
        ("declaration", None, _) | ("show", None, Along(..)) => None,
        ("show", None, _) => Some(format!("✓ {words} = {}", fact.value())),
        ("check" | "refute" | "report", Some(verdict), Plain(Truth(truth))) => {
            require(verdict == if *truth { "proved" } else { "refuted" }, "the other verdict");
            Some(format!("✓ {words} is {truth}"))
        }
        _ => wrong("expected a goal"),
    }
}

impl Report {
    /// A wrong step or goal ends the audit. One that is not covered is noted, and gives nothing.
    fn settle<T>(&mut self, what: String, check: impl FnOnce() -> Option<T>) -> Option<T> {
        match attempt(check) {
            Ok(found) => return found,
            Err(Fault::Wrong(why)) => wrong(&format!("{what}: {why}")),
            Err(Fault::Uncovered(why)) => self.uncovered.push(format!("{what}: {why}")),
        }
        None
    }
}

fn check(json: Json) -> Report {
    fields(&json, "chaincheck_certificate states domain steps goals");
    require(json["chaincheck_certificate"] == 1, "version 1 of the format");
    require(json["steps"].is_array() && json["goals"].is_array(), "lists of steps and goals");
    json.get("domain").inspect(|_| uncovered("parameters"));
    let (space, steps) = (Rc::new(read::space(&json["states"])), array(&json["steps"]));
    let bits = steps.iter().filter_map(|step| step["bits"].as_u64()).max();
    let places = bits.unwrap_or(0).min(1 << 22) as usize + 96;
    let mut report = Report::default();
    report.lines.push(format!("  states [{}]", joined(&space.states)));
    // A step that is not covered has no entry, and neither has any that uses it.
    let mut checked: Vec<Option<(Fact, String)>> = Vec::new();
    for (place, step) in steps.iter().enumerate() {
        let rule = attempt(|| rule(step)).ok().filter(|rule| !rule.is_empty()).unwrap_or("a value");
        let outcome = report.settle(format!("step {place} ({rule})"), || {
            let earlier = |i| checked[index(i, place)].as_ref().map(|x| (x.0.clone(), &*x.1));
            let arguments = array(&step["arguments"]).iter().map(earlier);
            let (facts, words): (Vec<_>, Vec<_>) = arguments.collect::<Option<_>>()?;
            let cx = Context { space: space.clone(), places, ..Context::default() };
            let fact = check_step(step, &facts, cx);
            Some((describe(step, &fact, &words, place), fact))
        });
        checked.push(outcome.map(|((name, meaning), fact)| {
            report.lines.extend((name != meaning).then(|| format!("  {name} = {meaning}")));
            (fact, name)
        }));
    }
    for (place, goal) in array(&json["goals"]).iter().enumerate() {
        let statement = report.settle(format!("goal {place}"), || {
            let found = checked[index(&goal["step"], steps.len())].as_ref();
            let (fact, words) = found.unwrap_or_else(|| uncovered("it rests on a step above"));
            check_goal(goal, fact, words)
        });
        report.lines.extend(statement);
    }
    report
}

/// Checks a certificate with at most so much work. A unit takes some tens of nanoseconds.
pub fn audit(json: &[u8], work: u64) -> Result<Report, Fault> {
    WORK_LEFT.set(work as usize);
    attempt(|| check(serde_json::from_slice(json).unwrap_or_else(|why| wrong(&why.to_string()))))
}

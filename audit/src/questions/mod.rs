//! The rules that make random values, and the questions about them.

mod means;
mod random;

use crate::*;
pub use random::Random;
use random::{Random::*, Target, exact, simplified};

pub const RULES: &str = "process clock total integral probability path_mean path_variance";

pub struct Process {
    chain: Rc<Chain>,
    start: Option<Vector>,
}

fn time(t: &Value, continuous: bool) -> Number {
    let t = t.number();
    require(t.sign().is_ge() && (continuous || t.low.is_integer()), "a time");
    t.clone()
}

fn state_at(t: &Random, continuous: bool) -> Random {
    let is_sum = !continuous && matches!(t, Rule(name, _) if name == "add");
    match (t, t.parts()) {
        (Known(t), _) => At(time(t, continuous)),
        (Hit(to, c), _) if c.is_zero() => AtHit(to.clone()),
        (Clock, _) => AtClock(int(0)),
        (_, [Clock, Known(t)] | [Known(t), Clock]) if is_sum => AtClock(time(t, false)),
        _ => uncovered("the state at this time"),
    }
}

pub fn apply(rule: &str, facts: &[Fact], cx: &Context) -> Fact {
    // Along a path nothing is rounded.
    let cx = &Context { space: cx.space.clone(), places: cx.places, ..Context::default() };
    if let ("process", [k, Plain(Name(_))] | [k, Plain(Name(_)), _]) = (rule, facts) {
        let start = facts.get(2).map(|start| start.start(cx));
        return Along(Some(Process { chain: k.chain(false), start }.into()), Path);
    }
    let mut process: Option<Rc<Process>> = None;
    let parts = each(facts, |fact| {
        let Along(own, x) = fact else { return Known(exact(fact.value())) };
        if let Some(own) = own {
            require(Rc::ptr_eq(own, process.get_or_insert(own.clone())), "just one chain");
        }
        spend(10 * x.all().len());
        x.clone()
    });
    let continuous = process.as_ref().is_some_and(|process| process.chain.continuous);
    let x = match (rule, &parts[..]) {
        ("item", [Path, t]) => state_at(t, continuous),
        ("hit" | "next_hit", [Path, Known(to)]) => {
            Hit(Target { states: cx.space.subset(to), waits: rule != "hit", missed: false }, int(0))
        }
        _ if parts.contains(&Path) => wrong("the rule does not take a chain"),
        ("clock", []) => Clock,
        ("total" | "integral", [term, Known(first), last]) => {
            require(process.is_none() || continuous == (rule != "total"), "a sum over such times");
            let (g, term) = term.discounted(cx);
            if g != int(1) && g.abs() >= int(1) {
                uncovered("a discount that does not shrink");
            }
            Total(g, time(first, continuous), vec![term, last.later(&int(0))])
        }
        ("probability" | "path_mean" | "path_variance", [x, given @ ..]) if given.len() < 2 => {
            let event = |parts: &[Random]| simplified("and", parts.into(), cx);
            let x = if rule == "probability" { event(&parts[..1]) } else { x.clone() };
            let chain = Chain::new(Matrix::identity(1).into(), false).into();
            let still = Process { chain, start: Some(vec![int(1)]) };
            let Process { chain, start } = process.as_deref().unwrap_or(&still);
            let question = means::Question { chain, cx, given: event(given) };
            return Plain(question.answer(&x, start.as_deref(), rule == "path_variance"));
        }
        _ if among(RULES, rule) => wrong("the arguments do not fit the rule"),
        _ => simplified(rule, parts, cx),
    };
    Along(process, x)
}

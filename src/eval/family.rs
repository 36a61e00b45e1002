//! `kernel Site(i) …`: one kernel for each argument, built and checked when it is first used.

use super::code::Body;
use super::errors;
use super::halt::{At, Outcome};
use super::kernel::{Plan, Rule};
use super::machine::Machine;
use super::program::Program;
use super::values::Datum;
use crate::chain::Value;
use crate::derivation::moved;
use crate::diagnostic::Span;
use crate::proof::{Node, Op, Time};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, Mutex, RwLock};

#[derive(Debug)]
pub struct Family {
    pub name: Arc<str>,
    pub arguments: Vec<Arc<str>>,
    /// That of its name.
    pub span: Span,
    pub time: Time,
    pub weights: Option<Span>,
    /// What the number on a move is.
    pub noun: &'static str,
    pub recipe: Recipe,
    /// How deep its code nests, counting the calls that it makes.
    pub depth: usize,
    /// Those that are made so far, by their arguments.
    pub members: RwLock<FxHashMap<Vec<Value>, Member>>,
    /// The names that the file declares, and those of the members of all its families.
    pub taken: Arc<Mutex<FxHashSet<Box<str>>>>,
    /// The plans of new members, until they are kept to find the lines behind a fault.
    pub plans: Mutex<Vec<(Node, Plan)>>,
}

/// Its step and, once a rule or program has read it, its matrix.
type Member = (Node, Option<Datum>);

/// How a member is made, with its arguments still open.
#[derive(Debug)]
pub enum Recipe {
    Rules(Vec<Rule>),
    Program(Program),
    Matrix(Body),
}

impl Family {
    /// Makes the member for the arguments that the machine holds, which are these.
    pub fn make(&self, machine: &mut Machine, arguments: &[Value]) -> Outcome<Node> {
        let mut plan = Plan::of_rules(self.time);
        let mut matrix = match &self.recipe {
            Recipe::Matrix(body) => machine.log(body).and_then(|datum| machine.node(&datum))?,
            Recipe::Program(program) => {
                plan.follow(program.clone(), machine);
                built(&mut plan, machine)?
            }
            Recipe::Rules(rules) => {
                for mut rule in rules.iter().cloned() {
                    rule.fold(machine)?;
                    plan.add(rule, machine)?;
                }
                built(&mut plan, machine)?
            }
        };
        if let Some(negative) = &plan.negative {
            return Err(negative.error(self.noun).into());
        }
        machine.meter.settle()?;
        let prover = machine.prover()?;
        if self.weights.is_some() {
            matrix = prover.apply(Op::Normalize, &[matrix]).at(self.span)?;
        }
        let proved = prover.apply_lazily(self.time.proof(), &[matrix]).at(self.span)?;
        let node = prover.apply_lazily(Op::Define(self.new_name(arguments).into()), &[proved])?;
        prover.settle_lazily(node).at(self.span)?;
        if !matches!(self.recipe, Recipe::Matrix(_)) {
            self.plans.lock().expect("no holder of the lock panics").push((node, plan));
        }
        Ok(node)
    }

    /// No two steps of a certificate have one name, though two members may be spelt alike.
    fn new_name(&self, arguments: &[Value]) -> String {
        let mut taken = self.taken.lock().expect("no holder of the lock panics");
        let spelt = self.member_name(arguments);
        let numbered = (2..).map(|count| format!("{spelt}'{count}"));
        let mut names = std::iter::once(spelt.clone()).chain(numbered);
        names.find(|name| taken.insert(name.as_str().into())).expect("the names have no end")
    }

    /// `Site₃`, or `Swap_1_2`: one word, as every name in a certificate is.
    fn member_name(&self, arguments: &[Value]) -> String {
        if let [Value::Number(number)] = arguments
            && let Some(index) =
                moved(&number.to_string(), '_').filter(|_| number.as_i64().is_some())
        {
            return format!("{}{index}", self.name);
        }
        let text =
            arguments.iter().map(errors::value).join(" ").replace('-', "−").replace('/', "⁄");
        let words = text.split(|c: char| !c.is_alphanumeric() && !"−⁄".contains(c));
        format!("{}_{}", self.name, words.filter(|word| !word.is_empty()).format("_"))
    }
}

fn built(plan: &mut Plan, machine: &mut Machine) -> Outcome<Node> {
    let matrix = plan.finish(machine)?;
    Ok(machine.prover()?.literal(matrix)?)
}

//! `Site(i)`: a member of a family.

use super::Machine;
use crate::chain::Value;
use crate::eval::code::Code;
use crate::eval::family::Family;
use crate::eval::halt::Outcome;
use crate::eval::values::Datum;
use crate::proof::Node;
use itertools::Itertools;

/// Work units for looking a member up.
const MEMBER_COST: u64 = 400;

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn member_of(&mut self, family: &Family, code: &Code) -> Outcome<Datum> {
        const UNPOISONED: &str = "no holder of the lock panics";
        self.meter.pay(MEMBER_COST)?;
        let mut arguments = Vec::new();
        for part in &code.parts {
            let argument = self.known(part)?;
            arguments.push(self.export(&argument)?.canonical());
        }
        let known = family.members.read().expect(UNPOISONED).get(&arguments).cloned();
        let node = match known {
            Some((_, Some(matrix))) if !self.is_logging() => return Ok(matrix),
            Some((node, _)) => node,
            None => self.new_member(family, &arguments, code)?,
        };
        family.members.write().expect(UNPOISONED).entry(arguments.clone()).or_insert((node, None));
        let datum = self.adopt(node)?;
        // What is read within a case of the parameters may hold only there.
        if !self.is_logging() && self.case.is_none() {
            family
                .members
                .write()
                .expect(UNPOISONED)
                .insert(arguments, (node, Some(datum.clone())));
        }
        Ok(datum)
    }

    /// A member serves every later use, so it is made on a machine that knows nothing of this one.
    fn new_member(&mut self, family: &Family, arguments: &[Value], code: &Code) -> Outcome<Node> {
        let (space, budget) = (self.space, self.budget);
        let mut machine = Machine::new(space, budget, self.prover()?);
        machine.arguments = arguments.iter().map(|argument| space.import(argument)).collect();
        family.make(&mut machine, arguments).map_err(|mut halt| {
            let values = machine.arguments.iter().map(|value| machine.inspect().describe(value));
            halt.call = Some((code.span, format!("{}({})", family.name, values.format(", "))));
            halt.at(family.span)
        })
    }
}

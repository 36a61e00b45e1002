//! An oracle for offering false witnesses.

use crate::limits::Budget;
use crate::proof::parameters::Region;
use crate::proof::{Fault, Oracle, Question, Witness};
use crate::solve::Solver;
use std::sync::Arc;

/// Gives one answer to one kind of question, and true answers to the rest.
pub struct Liar(pub fn(&Question) -> bool, pub Witness);

impl Oracle for Liar {
    fn answer(
        &mut self,
        region: &Arc<Region>,
        question: Question<'_>,
        budget: &Budget,
    ) -> Result<Witness, Fault> {
        if self.0(&question) { Ok(self.1.clone()) } else { Solver.answer(region, question, budget) }
    }
}

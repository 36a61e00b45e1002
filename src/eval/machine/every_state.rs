//! What ranges over the states when a parameter is their number: `all(… for k in states)`, functions
//! of the state, and `uniform`.

use super::{Machine, Mode};
use crate::chain::sizes::{AllSizes, Entry, Segment, Site};
use crate::eval::builtins::Gather;
use crate::eval::code::{Clause, Code, Kind, Pattern, Slot, Test};
use crate::eval::errors;
use crate::eval::halt::{At, Halt, Outcome};
use crate::eval::values::Datum;
use crate::number::{Scalar, Signs};
use crate::proof::{Node, Op};

const LOOP: &str = "for every size at once, the only loop over the states is an equation, `all(… == … for k in states)`";

impl Machine<'_> {
    /// The error for a range of states that is used as a list.
    #[cold]
    pub(super) fn unlisted_states(&self) -> Box<Halt> {
        errors::not_for_every_size(
            LOOP,
            self.space.segment.as_ref().expect("the size is a parameter"),
        )
        .into()
    }

    /// A literal with a value at each state of each size.
    pub(super) fn tabulate_sizes(
        &mut self,
        segment: &Segment,
        mut value: impl FnMut(&mut Self, Datum) -> Outcome<Entry>,
    ) -> Outcome<Node> {
        let entries = self.over_sizes(segment, |this, sites| {
            let entry = |&site: &Site| {
                let entry = value(this, segment.formula(site).into())?;
                entry.map(|number| this.frontier().reduced(&number)).transpose()
            };
            sites.iter().map(entry).collect()
        })?;
        Ok(self.prover()?.literal(AllSizes::plain(entries))?)
    }

    /// A built-in that is written otherwise where the size is a parameter; `None` for any other.
    pub(super) fn builtin_of_sizes(&mut self, op: &Op, code: &Code) -> Outcome<Option<Datum>> {
        let Some(segment) = &self.space.segment else { return Ok(None) };
        match (op, &*code.parts) {
            (Op::Uniform, []) => {
                let count = segment.formula(Site::End(segment.offset - segment.first + 1));
                let node = self.tabulate_sizes(segment, |_, _| Ok(count.reciprocal()))?;
                self.adopt(node).map(Some)
            }
            // Whether 0 and N are one item or two depends on N, so the target is given as a list.
            (Op::HittingProbability | Op::HittingTime, [kernel, goal])
                if matches!(goal.kind, Kind::Listed(Gather::Set)) =>
            {
                let arguments = [self.value(kernel)?, self.tuple(&goal.parts)?];
                self.apply(op.clone(), &arguments, &code.parts).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// `all(A == B for k in states)`, or over a range that ends near the size, as an equation of
    /// two vectors. `None` for any other loop.
    pub(super) fn for_every_state(
        &mut self,
        gather: Gather,
        code: &Code,
    ) -> Outcome<Option<Datum>> {
        let (Some(segment), Gather::All, Kind::Loop(_, clauses), [range, term]) =
            (&self.space.segment, gather, &code.kind, &*code.parts)
        else {
            return Ok(None);
        };
        let ([Clause::In(Pattern::Variable(slot, _))], Kind::Comparison(tests), Mode::Log { .. }) =
            (&clauses.roles[..], &term.kind, &self.mode)
        else {
            return Ok(None);
        };
        let whole = [Site::Fixed(segment.first), Site::End(segment.offset)];
        let ends = match range.kind {
            _ if !matches!(**tests, [Test::Compare(Signs::Zero)]) => return Ok(None),
            Kind::SizedStates => whole,
            Kind::Range => {
                let mut site =
                    |end| Outcome::Ok(self.known(end)?.scalar().and_then(|x| segment.site(&x)));
                match [site(&range.parts[0])?, site(&range.parts[1])?] {
                    [Some(low @ Site::Fixed(_)), Some(high @ Site::End(_))]
                        if segment.contains(low) && segment.contains(high) =>
                    {
                        [low, high]
                    }
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        let outer = self.frames.innermost()[..code.scope].to_vec();
        let mut side = |side: &Code| match (&side.kind, &*side.parts) {
            (Kind::Entry | Kind::Apply(Op::StartingAt), [vector, state])
                if ends == whole
                    && matches!(state.kind, Kind::Variable(own) if own == *slot)
                    && !vector.uses(*slot..*slot + 1) =>
            {
                self.value(vector)
            }
            _ => {
                let vector = self.vector_between(segment, ends, *slot, side).at(side.span);
                outer
                    .iter()
                    .enumerate()
                    .for_each(|(slot, datum)| self.frames[slot] = datum.clone());
                vector
            }
        };
        let sides = [side(&term.parts[0])?, side(&term.parts[1])?];
        self.apply(Op::Compare(Signs::Zero), &sides, &term.parts).map(Some)
    }

    /// The values of code for the states between two ends, and 0 for the others.
    fn vector_between(
        &mut self,
        segment: &Segment,
        ends: [Site; 2],
        slot: Slot,
        code: &Code,
    ) -> Outcome<Datum> {
        for outer in (0..slot).filter(|&outer| code.uses(outer..outer + 1)) {
            self.frames[outer] = self.concrete(self.frames[outer].clone())?;
        }
        let folded = self.in_mode(Mode::Compute, |this| this.fold(code));
        let node = self.tabulate_sizes(segment, |this, state| {
            let [low, high] = ends.map(|end| Datum::from(segment.formula(end)));
            for pair in [[low, state.clone()], [state.clone(), high]] {
                let is_inside = this.apply(Op::Compare(Signs::NonPositive), &pair, &[])?;
                if !this.as_condition(is_inside, code)? {
                    return Ok(Some(Scalar::ZERO));
                }
            }
            this.frames[slot] = state;
            match this.known(&folded)? {
                Datum::Infinity => Ok(None),
                other => this.as_number(other, code).map(Some),
            }
        })?;
        self.adopt(node)
    }
}

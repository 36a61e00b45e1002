//! The probability of a path, and simulation by the update function.

use crate::explain::prelude::*;

/// A state with the part (low, high] of the unit interval that leads to it.
struct Share {
    state: State,
    low: Scalar,
    high: Scalar,
}

impl Share {
    fn interval(&self) -> Term {
        let (low, high) = (Box::new((&self.low).into()), Box::new((&self.high).into()));
        Term::Interval { low, high, low_closed: false, high_closed: true }
    }

    /// `low < z ≤ high`, confirmed where all three are numbers.
    fn holding(&self, draw: &Scalar) -> Outcome<Term> {
        let rest =
            vec![(Relation::Less, draw.into()), (Relation::LessOrEqual, (&self.high).into())];
        if [&self.low, draw, &self.high].iter().any(|value| value.is_symbolic()) {
            return Ok(Term::Related(Box::new((&self.low).into()), rest));
        }
        Ok(Equation::new((&self.low).into(), rest)?.into())
    }
}

/// The shares of the states, in order, given their probabilities.
fn shares(masses: impl Iterator<Item = (State, Scalar)>) -> impl Iterator<Item = Share> {
    masses.filter(|(_, mass)| !mass.is_zero()).scan(Scalar::ZERO, |total, (state, mass)| {
        let high = &*total + &mass;
        Some(Share { state, low: std::mem::replace(total, high.clone()), high })
    })
}

fn row_shares(kernel: &NamedMatrix, from: State) -> impl Iterator<Item = Share> {
    shares(kernel.row(from).map(|(to, entry)| (to, entry.clone())))
}

pub fn path_probability(page: &mut Page, node: Node) -> Outcome {
    let (kernel, mu) = kernel_and_law(page, node)?;
    let walk = page.log.states_in(&page.log.value_of(page.log.operand(node, 2)?)?)?;
    let &first = walk.first().or_fault()?;
    conclude(page, node, product_along(page.detail, &kernel, Some(mu.at(first)), &walk)?)
}

pub fn update(page: &mut Page, node: Node) -> Outcome {
    let [kernel, from, draw] = page.log.arguments(node)?;
    let (kernel, from, draw, to) = (
        matrix_operand(page, kernel)?,
        page.log.state_of(from)?,
        page.log.number(draw)?,
        page.log.state_of(node)?,
    );
    let count = kernel.cells(from).len();
    let pieces = row_shares(&kernel, from).take(page.detail.shown(count));
    let pieces =
        pieces.map(|share| sentence![share.interval(), " for ", page.notation.state(share.state)]);
    let more = (page.detail.shown(count) < count).then(|| "so on".into());
    let share = row_shares(&kernel, from).find(|share| share.state == to).or_fault()?;
    page.close_with(sentence![
        "Row ",
        page.notation.state(from),
        " of ",
        &kernel.name,
        " cuts the unit interval into ",
        Sentence::list(pieces.chain(more)),
        ". As ",
        share.holding(&draw)?,
        ", the next state is ",
        page.notation.state(to),
        "."
    ])
}

pub fn trajectory(page: &mut Page, node: Node) -> Outcome {
    let (kernel, mu) = kernel_and_law(page, node)?;
    let walk = page.log.states_in(&page.log.value_of(node)?)?;
    let draws = page.log.value_of(page.log.operand(node, 2)?)?.items().or_fault()?;
    page.say(sentence![
        "Cut the unit interval into pieces, closed on the right, whose lengths are the \
         probabilities in state order: those of ",
        &mu.name,
        " for the first draw, and then those of the current row of ",
        &kernel.name,
        ". Each draw picks the piece that holds it."
    ]);
    let row = |time: usize| {
        let is_next = |share: &Share| share.state == walk[time];
        let (source, share) = match time.checked_sub(1).map(|before| walk[before]) {
            None => ((&mu.name).into(), shares(mu.states().map(|s| (s, mu.get(s)))).find(is_next)),
            Some(from) => (
                sentence!["row ", page.notation.state(from)],
                row_shares(&kernel, from).find(is_next),
            ),
        };
        let (share, draw) = share.zip(draws[time].as_number()).or_fault()?;
        Ok(vec![
            Term::from(time as i64).into(),
            source,
            share.holding(draw)?.into(),
            page.notation.state(walk[time]).into(),
        ])
    };
    let rows = (0..page.detail.shown(walk.len())).map(row).collect::<Outcome<_>>()?;
    page.table(["time", "pieces of", "the draw in its piece", "state"].map(Sentence::from), rows);
    page.others(walk.len() - page.detail.shown(walk.len()), "step", "taken");
    Ok(())
}

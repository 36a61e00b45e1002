//! Whether a chain with rates, started from weights that solve πQ = 0, makes only finitely many
//! jumps in a finite time. Only then are the weights invariant.
//!
//! An explosion carries the chain off along one tail, so each is looked at alone. Where infinitely
//! many states feed a hub, its equation follows from the others only if no flow is lost or gained
//! at infinity, so a tail must then also show that the flow along it fades.

use super::ladder::Risk;
use super::sums::{self, Convergence};
use crate::chain::countable::{Destination, Masses, Moves, Rows, Tail};
use crate::number::{Scalar, Signs};
use crate::proof::Checker;
use crate::proof::rules::Outcome;

/// What settles the matter for one tail.
#[derive(Clone, Debug)]
pub enum Explosion {
    /// None: the rates of these steps, which include all that lead outwards, grow at most linearly.
    Linear(Vec<Destination>),
    /// None: the mean rate of jumps, Σ π(k)·q(k), is finite. These are its terms far out.
    FewJumps(Masses),
    /// The jump chain is a birth–death chain here, with these products of odds.
    Walk {
        odds: Masses,
        escapes: bool,
    },
    /// The jump chain is a success run here.
    Run(Tail, Risk),
    Unknown,
}

impl Explosion {
    /// Whether there is mass on states from which the chain may never come back; `None` if unknown.
    pub fn loses_mass(&self) -> Option<bool> {
        match self {
            Self::Linear(_) | Self::FewJumps(_) => Some(false),
            Self::Walk { escapes, .. } => Some(*escapes),
            Self::Run(_, risk) => Some(risk.is_summable),
            Self::Unknown => None,
        }
    }

    pub fn along(cx: &mut Checker, rows: &Rows, masses: &Masses, sign: i64) -> Outcome<Self> {
        let (tail, moves) = rows.tail(sign);
        let is_fixed = |to: &Destination| matches!(to, Destination::Fixed(_));
        let has_hub = rows.tails.iter().flat_map(Moves::keys).any(is_fixed);
        let counts = |to: &&Destination| match **to {
            Destination::Step(step) => sign * step > 0 || has_hub && step != 0,
            Destination::Fixed(_) => false,
        };
        let (steps, mut is_linear): (Vec<_>, _) =
            (moves.keys().filter(counts).copied().collect(), true);
        for step in &steps {
            let slope = sums::quotient(cx, &moves[step], &tail.outwards())?;
            is_linear = is_linear && cx.limit_on(&tail, &slope)?.is_some();
        }
        if is_linear {
            return Ok(Self::Linear(steps));
        }

        let rate =
            |step| moves.get(&Destination::Step(sign * step)).cloned().unwrap_or(Scalar::ZERO);
        let (outward, inward, total) = (rate(1), rate(-1), -&rate(0));
        let (far, can_leave) = sums::last_sign(cx, &tail, &total)?;
        let (far, can_climb) = sums::last_sign(cx, &far, &outward)?;
        let total = if can_leave == Signs::Positive { total } else { Scalar::ZERO };
        let mut jumps = masses.extended(far.from..=far.from, cx.budget)?;
        let (far, place) = (jumps.tail(sign).0, usize::from(sign < 0));
        jumps.tails[place] = sums::ratio_with(cx, &far, &jumps.tails[place], &total)?;
        if !matches!(sums::convergence(cx, &jumps, sign)?, Convergence::Diverges { .. }) {
            return Ok(Self::FewJumps(jumps));
        }

        // From here on, every state far out has mass.
        let is_onward = |to: &Destination| [0, sign].map(Destination::Step).contains(to);
        let is_step_back = |to: &Destination| *to == Destination::Step(-sign);
        if can_climb != Signs::Positive {
            Ok(Self::Unknown)
        } else if moves.keys().all(|to| is_onward(to) || is_fixed(to)) {
            let ending = cx.add(&total, &-&outward)?;
            Ok(Self::Run(far.clone(), Risk::of(cx, &far, [outward, ending])?))
        } else if moves.keys().all(|to| is_onward(to) || is_step_back(to)) {
            let (far, _) = sums::last_sign(cx, &far, &inward)?;
            let mut odds = Masses { first: far.state(-1), listed: vec![Scalar::ONE], ..jumps };
            odds.tails[place] = sums::quotient(cx, &inward, &outward)?;
            let escapes =
                !matches!(sums::convergence(cx, &odds, sign)?, Convergence::Diverges { .. });
            Ok(if has_hub && !escapes { Self::Unknown } else { Self::Walk { odds, escapes } })
        } else {
            Ok(Self::Unknown)
        }
    }
}

/// The sign of a tail along which mass is lost, for weights that solve πQ = 0 at all but the hubs.
pub(super) fn leaking_tail(cx: &mut Checker, rows: &Rows, masses: &Masses) -> Outcome<Option<i64>> {
    let mut is_known = true;
    for &sign in rows.line.signs() {
        match Explosion::along(cx, rows, masses, sign)?.loses_mass() {
            Some(true) => return Ok(Some(sign)),
            found => is_known &= found.is_some(),
        }
    }
    is_known.then_some(None).ok_or_else(|| {
        super::undecided(
            "the rates in and out balance, but the chain may explode: its rates grow faster than linearly, and the mean rate of its jumps is infinite",
        )
    })
}

//! What every argument is written with.

pub use super::dispatch::derive;
pub use super::log_view::{LogView, item_at, number_at};
pub use super::names::Names;
pub use super::names::notation::*;
pub use super::page::detail::{DOZEN, Detail, FEW, allowance};
pub use super::page::gap::{Gap, OrFault, Outcome};
pub use super::page::{Page, Topic};
pub use super::working::{figures::*, long_sums::*, operands::*, presenting::*, stages::*};
pub use crate::chain::{State, Value};
pub(crate) use crate::derivation::sentence;
pub use crate::derivation::{Equation, Relation, Sentence, Term, counted};
pub use crate::limits::Budget;
pub use crate::number::Scalar;
pub use crate::proof::{Counterexample, Node, Op};

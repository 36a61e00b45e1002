//! The trusted core, driven directly: near misses, false witnesses and random chains.

mod certificates;
pub mod liar;
mod lists;
mod near_misses;
pub mod plain;
mod prices;
mod questions;
mod random_chains;
mod rates;
mod released;
mod stored_forms;
pub(super) mod support;
mod witnesses;
mod written;

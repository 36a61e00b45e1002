//! The trusted core, driven directly: near misses, false witnesses and random chains.

mod certificates;
mod liar;
mod lists;
mod near_misses;
mod plain;
mod prices;
mod questions;
mod random_chains;
mod released;
mod stored_forms;
mod support;
mod witnesses;
mod written;

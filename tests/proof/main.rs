//! The trusted core, driven directly: near misses, false witnesses and random chains.

mod certificates;
mod lists;
mod near_misses;
mod plain;
mod random_chains;
mod stored_forms;
mod support;
mod witnesses;

//! Sample paths: the exactness of a step, and the command.

mod command;
#[path = "../common/mod.rs"]
mod common;
mod steps;

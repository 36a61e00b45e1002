//! Tests of the private layers. They are compiled into the library, so that they can reach them.

mod bounds;
mod countable;
mod eval;
mod explain;
mod hostile;
mod irrational;
mod linear;
mod programs;
mod proof;
mod questions;
mod render;
mod sizes;
mod steps;
mod symbolic;
mod syntax;
mod tables;

use std::path::{Path, PathBuf};

/// A path inside the checkout.
fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

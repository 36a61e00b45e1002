//! Classes and periods.

pub mod classes;
pub mod graph;
pub mod periods;

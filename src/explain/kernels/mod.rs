//! Kernels and distributions: how they are declared, built and run.

pub mod declaration;
pub mod entries;
pub mod paths;
pub mod samplers;

//! Parameters, from the arithmetic of formulas to whole files.

mod agreement;
mod defined;
mod files;
mod formulas;
mod long;
mod random;
mod rules;
mod signs;
pub mod spec;

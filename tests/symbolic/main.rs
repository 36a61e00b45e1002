//! Parameters, from the arithmetic of formulas to whole files.

#[path = "../proof/liar.rs"]
mod liar;

mod agreement;
mod defined;
mod files;
mod formulas;
mod random;
mod rules;
mod signs;
mod spec;

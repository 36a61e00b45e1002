//! Parameters, from the arithmetic of formulas to whole files.

mod formulas;
mod random;
mod signs;

//! The parts of the output that are tested without a whole document.

mod diagnostics;
mod diagrams;

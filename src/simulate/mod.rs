//! Exact sample paths.

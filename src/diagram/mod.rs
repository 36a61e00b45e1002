//! Pictures of chains.

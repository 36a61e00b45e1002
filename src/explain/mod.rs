//! Writes the worked argument for a step of a log.

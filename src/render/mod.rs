//! One document model, set in each format.

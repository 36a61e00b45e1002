//! The fast arithmetic, against slow methods that are plainly right.

mod bounds;
mod chains;
mod numbers;
mod products;
mod rough;
mod search;
mod solving;
mod stages;

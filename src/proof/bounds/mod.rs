pub mod linear;
mod residual;

pub use residual::{imbalances, residuals, row_slack};

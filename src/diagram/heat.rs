//! A large chain as a map of its matrix. Floats only choose the shades.

use super::geometry::Point;
use super::svg::{INK, captioned};
use crate::chain::{Matrix, Vector};
use crate::derivation::Term;
use crate::number::Scalar;
use dashu_int::ops::{BitTest, UnsignedAbs};

/// Cells along a side. Beyond that, a cell covers several states.
const MOST_CELLS: usize = 128;
const SIDE: f64 = 512.0;
const MARGIN: f64 = 8.0;
/// Powers of 2 between the darkest shade and the lightest.
const RANGE: f64 = 8.0;

/// `ends` are the first and last states.
pub(super) fn map(
    matrix: &Matrix,
    masses: Option<&Vector>,
    title: &str,
    ends: &[Term; 2],
) -> String {
    let block = matrix.size().div_ceil(MOST_CELLS);
    let cells = matrix.size().div_ceil(block);
    let sizes = |pool: &[Scalar]| pool.iter().map(magnitude).collect::<Vec<_>>();
    let (entries, masses) = (sizes(matrix.pool()), masses.map(|pi| (pi.ids(), sizes(pi.pool()))));
    let mut largest = vec![f64::NEG_INFINITY; cells * cells];
    for row in matrix.states() {
        let mass = masses.as_ref().map_or(0.0, |(ids, sizes)| sizes[ids[row as usize] as usize]);
        for &(column, id) in matrix.cells(row) {
            let cell = &mut largest[row as usize / block * cells + column as usize / block];
            *cell = cell.max(mass + entries[id as usize]);
        }
    }
    let darkest = largest.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let cell = |(place, size): (usize, &f64)| {
        let (x, y, shade) =
            (place % cells, place / cells, (1.0 + (size - darkest) / RANGE).max(0.15));
        format!("<rect x=\"{x}\" y=\"{y}\" width=\"1\" height=\"1\" opacity=\"{shade:.2}\"/>\n")
    };
    let shaded: String =
        largest.iter().enumerate().filter(|cell| cell.1.is_finite()).map(cell).collect();
    let shapes = format!(
        "<g transform=\"translate({MARGIN} {MARGIN}) scale({:.4})\" fill=\"#173f73\" \
         shape-rendering=\"crispEdges\">\n{shaded}</g>\n<rect x=\"{MARGIN}\" y=\"{MARGIN}\" \
         width=\"{SIDE}\" height=\"{SIDE}\" fill=\"none\" stroke=\"{INK}\"/>\n",
        SIDE / cells as f64
    );
    let ([first, last], states, moves) = (ends, matrix.size(), matrix.stored());
    let mut notes = vec![
        format!("{title} as a matrix: {states} states, {moves} moves."),
        format!("Row i holds the moves out of state i, from {first} to {last}. Darker is larger."),
    ];
    notes.extend(
        (block > 1).then(|| format!("A cell shows the largest of {block} × {block} entries.")),
    );
    captioned(Point::new(SIDE + 2.0 * MARGIN, SIDE + 2.0 * MARGIN), title, &shapes, &notes)
}

/// About the binary logarithm, which a float holds however small the number. A formula counts as 1.
fn magnitude(number: &Scalar) -> f64 {
    if let Some((numerator, denominator)) = number.as_words() {
        return (numerator as f64 / denominator as f64).abs().log2();
    }
    let bits = |integer: &crate::number::IBig| integer.unsigned_abs().bit_len() as f64;
    crate::derivation::digits::near(number)
        .to_ratio()
        .map_or(0.0, |ratio| bits(ratio.numer()) - bits(ratio.denom()))
}

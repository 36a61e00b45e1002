//! Matrix Market files, as SciPy's `mmwrite` and R's `writeMM` save them.

use super::Outcome;
use super::draft::{Draft, Label};
use super::prism::{Reader, lines};
use itertools::Itertools;

pub fn read(source: &str, draft: &mut Draft) -> Outcome {
    let mut reader = Reader { source, draft, first_state: 1 };
    let banner = lines(source).next().unwrap_or(source);
    let words = banner.to_ascii_lowercase();
    let [
        "%%matrixmarket",
        "matrix",
        layout @ ("coordinate" | "array"),
        field @ ("real" | "integer" | "pattern"),
        symmetry @ ("general" | "symmetric"),
    ] = words.split_whitespace().take(6).collect_vec()[..]
    else {
        let help = "the first line reads like `%%MatrixMarket matrix coordinate real general`";
        return Err(reader.error(banner, "this is no real matrix in Matrix Market's form", help));
    };
    let (is_dense, is_symmetric) = (layout == "array", symmetry == "symmetric");
    reader.draft.reading = format!("a {symmetry} matrix in Matrix Market's form");
    let mut body = lines(source).filter(|line| !line.starts_with('%'));
    let header = body.next().unwrap_or(banner);
    let sizes: Option<Vec<u32>> = header.split_whitespace().map(|it| it.parse().ok()).collect();
    let (size, count) = match (sizes.as_deref(), is_dense) {
        (Some(&[size, columns, count]), false) if size == columns => (size, count.into()),
        (Some(&[size, columns]), true) if size == columns => {
            let wide = u64::from(size);
            (size, if is_symmetric { wide * (wide + 1) / 2 } else { wide * wide })
        }
        _ => {
            let help = "give each state one row and one column";
            return Err(reader.error(header, "this is not the size of a square matrix", help));
        }
    };
    reader.announce(header, size.into(), count, body.clone().count())?;
    reader.declare((1..=size).map(|state| state.to_string()), header)?;
    // A dense matrix is written by columns, and of a symmetric one only the lower triangle.
    let column = |to: Label| (if is_symmetric { to } else { 0 }..size).map(move |from| (from, to));
    let mut places = (0..size).flat_map(column);
    for line in body {
        let ((from, to), value) = match line.split_whitespace().take(4).collect_vec()[..] {
            [value] if is_dense => (places.next().expect("the lines were counted"), value),
            [from, to, value] if !is_dense => (reader.ends(from, to)?, value),
            [from, to] if !is_dense && field == "pattern" => (reader.ends(from, to)?, "1"),
            _ => return Err(reader.error(line, "this is not an entry", "write one on each line")),
        };
        reader.entry((from, to), value, line)?;
        if is_symmetric && from != to {
            reader.entry((to, from), value, line)?;
        }
    }
    Ok(())
}

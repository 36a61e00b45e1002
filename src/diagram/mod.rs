//! State diagrams, laid out and drawn with no outside program.
//!
//! A [`Diagram`] is a plain list of nodes and arrows. [`Picture::of`] lays it out, once for every
//! format that draws it.

mod arrange;
mod countable;
mod dot;
pub mod geometry;
mod graph;
mod heat;
mod labels;
mod picture;
mod route;
mod sizes;
mod spread;
mod svg;

pub use geometry::{Point, Rectangle};
pub use graph::{Arrow, Diagram, Node};
pub(crate) use graph::{Balance, moves};
pub(crate) use labels::plain;
pub use picture::{FONT_SIZE, Picture};
pub use svg::escape_xml;

use crate::chain::Value;
use crate::derivation::{Term, visible};
use crate::report::{ItemKind, Report};
use itertools::Itertools;

/// Larger chains are drawn as a map of the matrix.
const MOST_STATES: usize = 36;
const MOST_ARROWS: usize = 144;
const MOST_DOT_ARROWS: usize = 100_000;

/// A way to write a diagram by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Svg,
    /// For Graphviz, which makes its own layout.
    Dot,
}

/// Why a file cannot be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrawError {
    #[error("this file declares no kernel to draw")]
    NoKernel,
    #[error("this file has several kernels: choose one of {0} with `--kernel`")]
    SeveralKernels(String),
    #[error("this file has no kernel `{0}`: choose one of {1}")]
    UnknownKernel(String, String),
    #[error("flows need a target: add one, such as `target pi = stationary(K)`")]
    NoTarget,
    #[error("`{0}` has no one matrix to draw: pin its parameters with `--set`")]
    Unpinned(String),
    #[error(
        "{0} arrows are more than the {MOST_DOT_ARROWS} that are written as DOT: \
         `--format svg` draws a map of the matrix"
    )]
    TooManyArrows(usize),
}

/// Draws a kernel of a file, which needs no name if it is the only one. With `flows` the arrows
/// carry π(i)·K(i, j). The file's first counterexample to balance for that kernel is marked.
/// `printed` writes a label as the file's documents do.
pub fn draw(
    report: &Report,
    kernel: Option<&str>,
    format: Format,
    flows: bool,
    printed: impl Fn(Term) -> Term,
) -> Result<String, DrawError> {
    let (name, node) = chosen(report, kernel)?;
    let (log, space) = (&report.log, report.log.space());
    let value = |node| log.fact(node).map(moves);
    let unpinned = |name: &str| DrawError::Unpinned(name.into());
    let kernel = value(node).map_err(|_| unpinned(name))?;
    let target = flows.then(|| report.target().ok_or(DrawError::NoTarget)).transpose()?;
    let masses = target.map(|(name, node)| value(node).map_err(|_| unpinned(name))).transpose()?;
    let title = format!("{} of {name}", if flows { "The flows" } else { "The moves" });
    match (format, &kernel) {
        (Format::Dot, Value::Matrix(matrix)) if matrix.stored() > MOST_DOT_ARROWS => {
            return Err(DrawError::TooManyArrows(matrix.stored()));
        }
        (Format::Svg, Value::Matrix(matrix))
            if space.len() > MOST_STATES || matrix.stored() > MOST_ARROWS =>
        {
            let ends = [0, space.len() as u32 - 1].map(|state| Term::state(space, state));
            let masses = match &masses {
                Some(Value::Vector(masses)) => Some(&**masses),
                _ => None,
            };
            return Ok(heat::map(matrix, masses, &title, &ends));
        }
        _ => {}
    }
    let claims = report.items.iter().filter_map(|item| match &item.kind {
        ItemKind::Claim(claim) => Balance::of(log, claim.node),
        _ => None,
    });
    // Flows show only a counterexample about the same masses.
    let is_about =
        |claim: &Balance| claim.kernel == kernel && masses.iter().all(|pi| *pi == claim.masses);
    let counterexample = claims.filter(is_about).find_map(|claim| claim.counterexample);
    let mut diagram = Diagram::of(space, &kernel, masses.as_ref(), counterexample)
        .ok_or_else(|| unpinned(name))?;
    diagram.arrows.iter_mut().for_each(|arrow| arrow.label = printed(arrow.label.clone()));
    Ok(match format {
        Format::Svg => Picture::of(&diagram).svg_file(&title),
        Format::Dot => dot::graph(&diagram, name),
    })
}

fn chosen<'a>(
    report: &'a Report,
    wanted: Option<&str>,
) -> Result<(&'a str, crate::proof::Node), DrawError> {
    let kernels: Vec<_> = report.kernels().collect();
    let names = || kernels.iter().map(|kernel| format!("`{}`", kernel.0)).join(", ");
    match (wanted, &kernels[..]) {
        (_, []) => Err(DrawError::NoKernel),
        (None, [only]) => Ok(*only),
        (None, _) => Err(DrawError::SeveralKernels(names())),
        (Some(name), _) => (kernels.iter().copied().find(|kernel| kernel.0 == name))
            .ok_or_else(|| DrawError::UnknownKernel(visible(name).into(), names())),
    }
}

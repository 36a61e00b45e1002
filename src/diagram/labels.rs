//! The text of labels, the room that it takes, and places for it where nothing else is.

use super::geometry::{Curve, Point, Rectangle};
use super::picture::{FONT_SIZE, Label};
use super::route::Edge;
use crate::derivation::{Term, greek};
use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

/// A label as plain text. Greek names become letters, but a state's name stays as it is.
pub(crate) fn plain(term: &Term) -> String {
    let text = term.to_string();
    if !matches!(term, Term::Known(..)) {
        return text;
    }
    let runs = text.chars().chunk_by(|c| c.is_ascii_alphabetic() || *c == '_');
    let words = runs.into_iter().map(|(_, run)| run.collect::<String>());
    words.map(|word| greek(&word).map_or(word, String::from)).collect()
}

/// Half the width and height of a label, on the generous side.
pub(super) fn half_size(text: &str) -> Point {
    let ems = |c: char| match c {
        ' ' | ',' | '.' | 'i' | 'j' | 'l' => 0.32,
        '(' | ')' | 'f' | 'r' | 't' => 0.42,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' => 0.98,
        'A'..='Z' | '+' | '−' | '=' | '<' | '>' | '#' | '&' => 0.78,
        _ => 0.56 * c.width().unwrap_or(1) as f64,
    };
    Point::new(text.chars().map(ems).sum::<f64>() / 2.0 + 0.08, 0.56) * FONT_SIZE
}

/// Labels for the edges that have one, and how many of them lie over a curve.
/// `None` if some label cannot keep clear of the nodes and the other labels.
pub(super) fn place(
    edges: &[Edge],
    curves: &[Curve],
    nodes: &[Rectangle],
) -> Option<(Vec<Label>, usize)> {
    let traces = curves.iter().map(|curve| curve.samples());
    let traces =
        traces.map(|points| (Rectangle::around(points.iter().copied()), points)).collect_vec();
    let middle = Rectangle::around(nodes.iter().map(|node| node.centre)).centre;
    let (mut labels, mut cramped) = (Vec::<Label>::new(), 0);
    // Loops and short arrows have the least choice, so they choose first.
    for place in (0..edges.len()).sorted_by_key(|&place| traces[place].1.len()) {
        let Edge { label: Some(term), marked, from, to, .. } = &edges[place] else { continue };
        let crossings = |bounds: Rectangle| {
            let near = bounds.grown(Point::new(2.0, 2.0));
            let crosses = |(around, points): &&(Rectangle, Vec<Point>)| {
                around.overlaps(near) && points.iter().any(|&point| near.contains(point))
            };
            traces[..place].iter().chain(&traces[place + 1..]).filter(crosses).count()
        };
        let is_free = |spot: &Spot| {
            let mut taken = nodes.iter().chain(labels.iter().map(|label| &label.bounds));
            taken.all(|other| !other.overlaps(spot.bounds.grown(Point::new(2.0, 1.0))))
        };
        let spots = spots(curves[place], half_size(&plain(term)), middle, from == to);
        let spots = spots.into_iter().filter(is_free).map(|spot| (crossings(spot.bounds), spot));
        // A crossing costs less on the label's own curve, where it is clear whose label it is.
        let (crossings, spot) = spots.min_by_key(|(crossings, spot)| {
            spot.cost + crossings * if spot.on_curve { 15 } else { 60 }
        })?;
        cramped += usize::from(crossings > 0 || spot.on_curve);
        let backed = spot.on_curve || crossings > 0;
        labels.push(Label { bounds: spot.bounds, term: term.clone(), marked: *marked, backed });
    }
    Some((labels, cramped))
}

struct Spot {
    bounds: Rectangle,
    on_curve: bool,
    cost: usize,
}

/// Along the curve, from its middle outwards: on its outer side, on it, or on its inner side.
fn spots(curve: Curve, half: Point, middle: Point, is_loop: bool) -> Vec<Spot> {
    const ALONG: [f64; 13] =
        [0.5, 0.42, 0.58, 0.34, 0.66, 0.27, 0.73, 0.21, 0.79, 0.16, 0.84, 0.11, 0.89];
    let bulge = curve.at(0.5) - (curve.0[0] + curve.0[3]) * 0.5;
    let is_straight = bulge.length() < 1.0;
    let outward = if is_straight { curve.at(0.5) - middle + Point::new(0.01, -0.1) } else { bulge };
    let outer = curve.heading(0.5).left().dot(outward).signum();
    let sides =
        [Some((outer, 0)), (!is_loop).then_some((0.0, 9)), is_straight.then_some((-outer, 3))];
    let along = ALONG.into_iter().take(if is_loop { 5 } else { ALONG.len() }).enumerate();
    let spot = |((rank, t), (side, cost)): ((usize, f64), (f64, usize))| {
        let normal = curve.heading(t).left() * side;
        let on_curve = Rectangle { centre: curve.at(t), half };
        let centre = on_curve.centre + normal * (on_curve.reach(normal) + 2.0);
        Spot { bounds: Rectangle { centre, half }, on_curve: side == 0.0, cost: cost + rank }
    };
    along.cartesian_product(sides.into_iter().flatten()).map(spot).collect()
}

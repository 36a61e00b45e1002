//! The curves of arrows and loops, between nodes that have their places.

use super::geometry::{Curve, Point, Rectangle};
use super::picture::Stroke;
use crate::derivation::Term;
use std::f64::consts::{FRAC_PI_2, TAU};

const HEAD_LENGTH: f64 = 8.0;
const HEAD_HALF_WIDTH: f64 = 3.0;
const LOOP_REACH: f64 = 34.0;

/// What one curve stands for: a move, or two opposite moves with one label.
pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: Option<Term>,
    pub both_ways: bool,
    pub marked: bool,
}

/// One curve for each edge, from outline to outline.
pub(super) fn curves(edges: &[Edge], nodes: &[Rectangle], on_line: bool) -> Vec<Curve> {
    let arc = |edge: &Edge| {
        let (from, to) = (nodes[edge.from], nodes[edge.to]);
        let curve = Curve::arc(from.centre, to.centre, bend(edge, edges, nodes, on_line));
        let curve = curve.reversed().stopped_at(|point| from.oval_contains(point)).reversed();
        curve.stopped_at(|point| to.oval_contains(point))
    };
    let arcs: Vec<_> = edges.iter().map(|edge| (edge.from != edge.to).then(|| arc(edge))).collect();
    let turn = |node: usize| {
        let ends = edges.iter().zip(&arcs).filter_map(|(edge, arc)| match arc {
            Some(arc) if edge.from == node => Some(arc.0[0]),
            Some(arc) if edge.to == node => Some(arc.0[3]),
            _ => None,
        });
        let angles = ends.map(|end| (end - nodes[node].centre).angle()).collect();
        self_loop(nodes[node], freest(angles, on_line))
    };
    edges.iter().zip(&arcs).map(|(edge, arc)| arc.unwrap_or_else(|| turn(edge.from))).collect()
}

/// Opposite moves part to either side, and a move along a line arches over the nodes between.
fn bend(edge: &Edge, edges: &[Edge], nodes: &[Rectangle], on_line: bool) -> f64 {
    let (from, to) = (nodes[edge.from].centre, nodes[edge.to].centre);
    let is_between = |node: &&Rectangle| (node.centre.x - from.x) * (node.centre.x - to.x) < 0.0;
    let skipped = if on_line { nodes.iter().filter(is_between).count() } else { 0 };
    let opposed = edges.iter().any(|other| (other.from, other.to) == (edge.to, edge.from));
    match (skipped, opposed) {
        (0, false) => 0.0,
        (0, true) if on_line => 17.0,
        (0, true) => 12.0,
        _ => 26.0 + 27.0 * skipped as f64,
    }
}

/// The middle of the widest gap between the arrows at a node; upwards if that is nearly as wide.
fn freest(mut angles: Vec<f64>, upright: bool) -> f64 {
    angles.sort_by(f64::total_cmp);
    angles.extend(angles.first().map(|first| first + TAU));
    let gaps = angles.windows(2).map(|pair| (pair[1] - pair[0], (pair[0] + pair[1]) / 2.0));
    let score = |&(width, middle): &(f64, f64)| width - 0.1 * middle.sin() - 0.01 * middle.cos();
    let angle = gaps.max_by(|a, b| score(a).total_cmp(&score(b))).map_or(-FRAC_PI_2, |gap| gap.1);
    if upright { (angle / FRAC_PI_2).round() * FRAC_PI_2 } else { angle }
}

fn self_loop(node: Rectangle, angle: f64) -> Curve {
    let (ray, half) = (Point::at_angle(angle), node.half);
    // Square to the outline, so that the loop and its label clear even a long oval.
    let outward = Point::new(ray.x / half.x.powi(2), ray.y / half.y.powi(2)).unit();
    let (tip, aside) = (node.oval_edge(ray), outward.left());
    let foot = |side: f64| node.oval_edge(tip + aside * (8.0 * side) - node.centre);
    let control = |side: f64| tip + outward * LOOP_REACH + aside * (24.0 * side);
    Curve([foot(1.0), control(1.0), control(-1.0), foot(-1.0)])
}

/// A curve with its arrowheads, stopped short so that it does not blunt their tips.
pub(super) fn stroke(edge: &Edge, mut curve: Curve) -> Stroke {
    let mut heads = Vec::new();
    for _ in 0..1 + usize::from(edge.both_ways) {
        let tip = curve.0[3];
        curve = curve.stopped_at(|point| (point - tip).length() < HEAD_LENGTH - 1.0);
        let back = (curve.0[3] - tip).unit();
        let (base, wing) = (tip + back * HEAD_LENGTH, back.left() * HEAD_HALF_WIDTH);
        heads.push([tip, base + wing, base - wing]);
        curve = curve.reversed();
    }
    Stroke { curve, heads, marked: edge.marked }
}

//! The curves of arrows and loops, between nodes that have their places.

use super::geometry::{Curve, Point, Rectangle};
use super::labels::Spot;
use super::picture::Stroke;
use crate::derivation::Term;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

pub(super) const HEAD_LENGTH: f64 = 7.0;
const HEAD_HALF_WIDTH: f64 = 2.7;
const LOOP_REACH: f64 = 27.0;
/// An angle between two arrows that is tight for a loop.
const NARROW: f64 = 1.7;

/// What one curve stands for: a move, or two opposite moves with one label.
pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: Option<Term>,
    pub both_ways: bool,
    pub marked: bool,
}

/// One curve for each edge, from outline to outline. Bends are `ease` times as deep as usual.
pub(super) fn curves(edges: &[Edge], nodes: &[Rectangle], on_line: bool, ease: f64) -> Vec<Curve> {
    let skipped = |edge: &Edge| {
        let (from, to) = (nodes[edge.from].centre.x, nodes[edge.to].centre.x);
        let is_between = |node: &&Rectangle| (node.centre.x - from) * (node.centre.x - to) < 0.0;
        if on_line { nodes.iter().filter(is_between).count() as f64 } else { 0.0 }
    };
    let longest = edges.iter().map(skipped).fold(4.0, f64::max);
    let arc = |edge: &Edge| {
        let (from, to) = (nodes[edge.from], nodes[edge.to]);
        // A move along a line arches over the nodes between. Longer arches are steeper, so that
        // their heads stay apart where they meet.
        let (bend, angle) = match skipped(edge) {
            0.0 => (parting(edge, edges, nodes, on_line), 0.0),
            skipped => (from.half.y + 14.0 + 21.0 * skipped, 0.6 + 1.1 * skipped / longest),
        };
        let curve = Curve::arc(from.centre, to.centre, bend * ease, angle);
        let outline =
            |end, node: Rectangle| curve.exit(end, 0.5, |point| node.oval_contains(point));
        curve.part(outline(0.0, from), outline(1.0, to))
    };
    let arcs: Vec<_> = edges.iter().map(|edge| (edge.from != edge.to).then(|| arc(edge))).collect();
    let middle = Rectangle::around(nodes.iter().map(|node| node.centre)).centre;
    let turn = |node: usize| {
        let ends = edges.iter().zip(&arcs).filter_map(|(edge, arc)| match arc {
            Some(arc) if edge.from == node => Some(arc.0[0]),
            Some(arc) if edge.to == node => Some(arc.0[3]),
            _ => None,
        });
        let angles = ends.map(|end| (end - nodes[node].centre).angle()).collect();
        let (angle, width) = freest(angles, nodes[node].centre - middle, on_line);
        // In a narrow wedge, a longer loop carries its label out to where there is room.
        let stretch = match width {
            ..NARROW if !on_line => 1.0,
            ..PI => 0.4,
            _ => 0.25,
        };
        let size = (stretch * ease.powi(3)).clamp(1.0, 2.5);
        self_loop(nodes[node], angle, size)
    };
    edges.iter().zip(&arcs).map(|(edge, arc)| arc.unwrap_or_else(|| turn(edge.from))).collect()
}

/// Opposite moves part to either side. At the rim of the picture the outer one does all the
/// bending, which leaves the room inside to labels.
fn parting(edge: &Edge, edges: &[Edge], nodes: &[Rectangle], on_line: bool) -> f64 {
    if !edges.iter().any(|other| (other.from, other.to) == (edge.to, edge.from)) {
        return 0.0;
    }
    let from = nodes[edge.from].centre;
    let way = nodes[edge.to].centre - from;
    let left = way.unit().left();
    let has_nodes = |side: f64| {
        nodes.iter().any(|node| side * left.dot(node.centre - from) > 0.25 * way.length().min(80.0))
    };
    match (has_nodes(1.0), has_nodes(-1.0)) {
        _ if on_line => 12.0,
        (false, true) => 15.0,
        (true, false) => 0.0,
        _ => 9.0,
    }
}

/// The middle and the width of the widest gap between the arrows at a node. Of gaps that are
/// about as wide, one that faces `outward` is taken, or else upwards.
fn freest(mut angles: Vec<f64>, outward: Point, on_line: bool) -> (f64, f64) {
    angles.sort_by(f64::total_cmp);
    angles.extend(angles.first().map(|first| first + TAU));
    let gaps = angles.windows(2).map(|pair| ((pair[0] + pair[1]) / 2.0, pair[1] - pair[0]));
    let pull = outward.unit() * if on_line { 0.0 } else { 0.45 } + Point::new(-0.01, -0.1);
    let score = |&(middle, width): &(f64, f64)| width + pull.dot(Point::at_angle(middle));
    let (angle, width) =
        gaps.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or((-FRAC_PI_2, TAU));
    (if on_line { (angle / FRAC_PI_2).round() * FRAC_PI_2 } else { angle }, width)
}

fn self_loop(node: Rectangle, angle: f64, size: f64) -> Curve {
    let (ray, half) = (Point::at_angle(angle), node.half);
    // Square to the outline, so that the loop and its label clear even a long oval.
    let outward = Point::new(ray.x / half.x.powi(2), ray.y / half.y.powi(2)).unit();
    let (tip, aside) = (node.oval_edge(ray), outward.left());
    let foot = |side: f64| node.oval_edge(tip + aside * (6.5 * side) - node.centre);
    let control =
        |side: f64| tip + outward * (LOOP_REACH * size) + aside * (20.0 * side * size.sqrt());
    Curve([foot(1.0), control(1.0), control(-1.0), foot(-1.0)])
}

/// The curve of the edge at `arrow`, in two pieces if its label stands in a gap of it.
pub(super) fn strokes(arrow: usize, edge: &Edge, curve: Curve, spot: Option<&Spot>) -> Vec<Stroke> {
    let stroke = |mut curve: Curve, ends: [bool; 2]| {
        let mut heads = Vec::new();
        for has_head in ends {
            curve = curve.reversed();
            heads.extend(has_head.then(|| head(&mut curve)));
        }
        Stroke { arrow, curve, heads, marked: edge.marked }
    };
    match spot {
        Some(&Spot { bounds, gap_at: Some(t), .. }) => {
            let [stop, start] = [0.0, 1.0].map(|end| curve.exit(t, end, |p| bounds.contains(p)));
            vec![
                stroke(curve.part(0.0, stop), [edge.both_ways, false]),
                stroke(curve.part(start, 1.0), [false, true]),
            ]
        }
        _ => vec![stroke(curve, [edge.both_ways, true])],
    }
}

/// The head at the end of a curve, which is stopped short so that it does not blunt the tip.
fn head(curve: &mut Curve) -> [Point; 3] {
    let tip = curve.0[3];
    *curve = curve.part(0.0, curve.exit(1.0, 0.2, |p| (p - tip).length() < HEAD_LENGTH - 1.0));
    let back = (curve.0[3] - tip).unit();
    let (base, wing) = (tip + back * HEAD_LENGTH, back.left() * HEAD_HALF_WIDTH);
    [tip, base + wing, base - wing]
}

//! The text of labels, the room that it takes, and places where it is clear whose it is.

use super::geometry::{Curve, Point, Rectangle, Trace, cross};
use super::picture::FONT_SIZE;
use super::route::HEAD_LENGTH;
use crate::derivation::{Relation, Term, greek};
use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

/// From a label to the arrow that it stands beside, and at least to any other.
const OWN_GAP: f64 = 2.2;
const OTHER_GAP: f64 = 8.0;
/// From a label in a gap of its own arrow to any other.
const PASSING_GAP: f64 = 4.0;
/// Between two labels, so that they do not read as one.
const SPACING: Point = Point::new(9.0, 2.0);

/// A label as plain text. Greek names become letters, but a state's name stays as it is.
pub(crate) fn plain(term: &Term) -> String {
    if let Term::Related(first, rest) = term {
        let side = |(relation, side): &(Relation, Term)| format!(" {relation} {}", plain(side));
        return plain(first) + &rest.iter().map(side).join("");
    }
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

/// A place for a label.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub bounds: Rectangle,
    /// Where along its curve the label interrupts it, unless it stands beside it.
    pub gap_at: Option<f64>,
    /// How much worse it looks than the middle of the curve's outer side.
    pub cost: u32,
}

/// The shapes that labels must fit among.
pub(super) struct Scene {
    pub nodes: Vec<Rectangle>,
    pub curves: Vec<Curve>,
    pub traces: Vec<Trace>,
    middle: Point,
}

impl Scene {
    pub fn new(nodes: Vec<Rectangle>, curves: Vec<Curve>) -> Self {
        let traces = curves.iter().map(|curve| curve.trace()).collect();
        let middle = Rectangle::around(nodes.iter().map(|node| node.centre)).centre;
        Self { nodes, curves, traces, middle }
    }

    /// The best place for a label of the curve at `own`, among the labels that have theirs.
    pub fn spot(&self, own: usize, half: Point, taken: &[Option<Spot>]) -> Option<Spot> {
        self.candidates(own, half).find(|spot| {
            let spaced = spot.bounds.grown(SPACING);
            taken.iter().flatten().all(|other| !other.bounds.overlaps(spaced))
                && self
                    .nodes
                    .iter()
                    .all(|node| !node.grown(Point::new(1.5, 1.5)).overlaps(spot.bounds))
                && self.is_unmistakable(own, spot)
        })
    }

    /// Whether a label is clearly nearer its own curve than any other, judged both from its
    /// outline and from its centre.
    fn is_unmistakable(&self, own: usize, &Spot { bounds, gap_at, .. }: &Spot) -> bool {
        let (trace, square) = (&self.traces[own], |side| Point::new(side, side));
        let (fits, gap, distance) = if gap_at.is_some() {
            let [start, .., end] = trace.points;
            let with_stubs = bounds.grown(square(2.0 * HEAD_LENGTH));
            (!with_stubs.contains(start) && !with_stubs.contains(end), PASSING_GAP, 0.0)
        } else {
            let near = trace.distance(bounds.centre);
            let touches = (trace.gap(bounds) - OWN_GAP).abs() < 0.7;
            (touches, OTHER_GAP, near + (0.6 * near).min(1.2 * FONT_SIZE))
        };
        let around = bounds.grown(square(gap.max(distance)));
        let keeps_off = |other: &Trace| {
            !other.bounds.overlaps(around)
                || (other.gap(bounds) >= gap && other.distance(bounds.centre) >= distance)
        };
        fits && self.traces[..own].iter().chain(&self.traces[own + 1..]).all(keeps_off)
    }

    /// From the best to the worst: near the middle of the curve rather than its ends, and on its
    /// outer side rather than its inner side or in a gap of it.
    fn candidates(&self, own: usize, half: Point) -> impl Iterator<Item = Spot> {
        const STEPS: u32 = 10;
        let curve = self.curves[own];
        let bulge = curve.at(0.5) - (curve.0[0] + curve.0[3]) * 0.5;
        let is_straight = bulge.length() < 1.0;
        let outward = match is_straight {
            true => curve.at(0.5) - self.middle + Point::new(0.01, -0.1),
            false => bulge,
        };
        let outer = curve.heading(0.5).left().dot(outward).signum();
        // Among arches and crossings, only a label in the line is read at a glance.
        let ends = |curve: &Curve| [curve.0[0], curve.0[3]];
        let is_arch =
            (2.0 * FONT_SIZE..(curve.0[3] - curve.0[0]).length()).contains(&bulge.length());
        let is_crossed = self.curves.iter().any(|other| cross(ends(&curve), ends(other)));
        let sides = match is_arch || is_crossed {
            true => [(0.0, 0), (outer, 7), (-outer, 9)],
            false => [(outer, 0), (-outer, u32::from(!is_straight) * 6), (0.0, 6)],
        };
        let spot = move |cost: u32, side: f64, t: f64| {
            let normal = curve.heading(t).left() * side;
            let on_curve = Rectangle { centre: curve.at(t), half };
            let centre = on_curve.centre + normal * (on_curve.reach(normal) + OWN_GAP);
            Spot { bounds: Rectangle { centre, half }, gap_at: (side == 0.0).then_some(t), cost }
        };
        (0..2 * STEPS).cartesian_product(sides).flat_map(move |(cost, (side, extra))| {
            let steps = cost.checked_sub(extra).filter(|&steps| steps < STEPS);
            let shifts = steps.into_iter().flat_map(|steps| [-f64::from(steps), f64::from(steps)]);
            shifts.dedup().map(move |shift| spot(cost, side, 0.5 + 0.042 * shift))
        })
    }
}

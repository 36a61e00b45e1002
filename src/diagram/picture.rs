//! A diagram laid out: shapes and labels with their coordinates, for any format to draw.

use super::arrange::{Arrangement, arrange};
use super::geometry::{Curve, Point, Rectangle};
use super::labels::{self, half_size, plain};
use super::route::{self, Edge};
use super::{Arrow, Diagram};
use crate::derivation::{Sentence, Term};
use crate::sentence;
use itertools::Itertools;

/// The size of the text in a picture, in the picture's own units.
pub const FONT_SIZE: f64 = 14.0;

/// Text of more characters than this moves to a note, and leaves a short key in its place.
const LONGEST_LABEL: usize = 22;
const MARGIN: f64 = 4.0;

/// No label overlaps another, or a node that it does not name. The top left corner is (0, 0).
#[derive(Clone, Debug)]
pub struct Picture {
    pub size: Point,
    pub ovals: Vec<Oval>,
    pub strokes: Vec<Stroke>,
    /// Those of the arrows, then the names of the nodes.
    pub labels: Vec<Label>,
    /// Sentences for the caption.
    pub notes: Vec<Sentence>,
}

#[derive(Clone, Debug)]
pub struct Oval {
    pub bounds: Rectangle,
    pub marked: bool,
}

#[derive(Clone, Debug)]
pub struct Stroke {
    pub curve: Curve,
    /// Triangles, to be filled.
    pub heads: Vec<[Point; 3]>,
    pub marked: bool,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub bounds: Rectangle,
    pub term: Term,
    pub marked: bool,
    /// Whether it lies over a curve, and needs a blank behind it.
    pub backed: bool,
}

impl Picture {
    /// Lays a diagram out. It is meant for a few dozen nodes at most.
    pub fn of(diagram: &Diagram) -> Self {
        let arrangement = arrange(diagram);
        let mut notes = diagram.notes.clone();
        let mut edges = edges(diagram, &arrangement, &mut notes);
        abbreviate(edges.iter_mut().filter_map(|edge| edge.label.as_mut()), "p", &mut notes);
        let mut names = diagram.nodes.iter().map(|node| node.name.clone()).collect_vec();
        abbreviate(names.iter_mut(), "s", &mut notes);

        let (nodes, curves, mut labels) = spread(&arrangement, &edges, node_size(&names));
        labels.extend(names.into_iter().zip(&nodes).map(|(term, node)| {
            let bounds = Rectangle { centre: node.centre, half: half_size(&plain(&term)) };
            Label { bounds, term, marked: false, backed: false }
        }));
        let ovals =
            nodes.into_iter().zip(&diagram.nodes).filter(|(_, node)| node.name != Term::Ellipsis);
        let ovals = ovals.map(|(bounds, node)| Oval { bounds, marked: node.marked }).collect();
        let strokes = edges.iter().zip(curves).map(|(edge, curve)| route::stroke(edge, curve));
        Self { size: Point::default(), ovals, strokes: strokes.collect(), labels, notes }.framed()
    }

    fn framed(mut self) -> Self {
        let boxes = self.ovals.iter().map(|oval| oval.bounds);
        let boxes = boxes.chain(self.labels.iter().map(|label| label.bounds));
        let traces = self.strokes.iter().flat_map(|stroke| stroke.curve.samples());
        let frame = Rectangle::around(boxes.flat_map(Rectangle::corners).chain(traces));
        let [origin, corner] = frame.grown(Point::new(MARGIN, MARGIN)).corners();
        let strokes = self
            .strokes
            .iter_mut()
            .flat_map(|stroke| stroke.curve.0.iter_mut().chain(stroke.heads.iter_mut().flatten()));
        let ovals = self.ovals.iter_mut().map(|oval| &mut oval.bounds.centre);
        let labels = self.labels.iter_mut().map(|label| &mut label.bounds.centre);
        strokes.chain(ovals).chain(labels).for_each(|point| *point = *point - origin);
        Self { size: corner - origin, ..self }
    }
}

/// In a tangled graph, opposite moves with one label share a line, and a label that every
/// line has is given once, in a note.
fn edges(diagram: &Diagram, arrangement: &Arrangement, notes: &mut Vec<Sentence>) -> Vec<Edge> {
    let has_twin = |arrow: &Arrow| {
        let twin = (arrow.to, arrow.from, &arrow.label, arrow.marked);
        diagram.arrows.iter().any(|a| (a.from, a.to, &a.label, a.marked) == twin)
    };
    let moves = diagram.arrows.iter().filter(|arrow| arrow.from != arrow.to).collect_vec();
    let is_tangled = !arrangement.simple;
    let share = is_tangled && (moves.len() > 24 || moves.iter().all(|arrow| has_twin(arrow)));
    let common = moves.iter().map(|arrow| &arrow.label).all_equal_value().ok();
    let common = common.filter(|_| is_tangled && moves.len() > 12);
    notes.extend(common.map(|label| sentence!["Every arrow between two states has ", label, "."]));
    let edge = |arrow: &Arrow| {
        let &Arrow { from, to, marked, .. } = arrow;
        let both_ways = share && from != to && has_twin(arrow);
        let label = (from == to || common.is_none()).then(|| arrow.label.clone());
        (!both_ways || from < to).then_some(Edge { from, to, label, both_ways, marked })
    };
    diagram.arrows.iter().filter_map(edge).collect()
}

fn abbreviate<'a>(
    terms: impl Iterator<Item = &'a mut Term>,
    stem: &str,
    notes: &mut Vec<Sentence>,
) {
    let (terms, mut long) = (terms.collect_vec(), Vec::new());
    // A parameter `p1` is set just as the key p₁ would be.
    let is_numbered = |text: String| {
        text.split(stem)
            .skip(1)
            .any(|rest| rest.starts_with(|c: char| c == '_' || c.is_ascii_digit()))
    };
    let prime = if terms.iter().any(|term| is_numbered(plain(term))) { "′" } else { "" };
    let key =
        |place: usize| Term::symbol(format!("{stem}{prime}")).subscript((place as i64 + 1).into());
    for term in terms.into_iter().filter(|term| plain(term).chars().count() > LONGEST_LABEL) {
        let place = long.iter().position(|known| known == term).unwrap_or(long.len());
        let whole = std::mem::replace(term, key(place));
        if place == long.len() {
            notes.push(sentence![key(place).equals(whole.clone()), "."]);
            long.push(whole);
        }
    }
}

/// Half the size of every node: a circle if all the names are short.
fn node_size(names: &[Term]) -> Point {
    let text = names.iter().map(|name| half_size(&plain(name)).x).fold(0.0, f64::max);
    match text + 5.0 {
        radius if radius <= 25.0 => Point::new(radius.max(16.0), radius.max(16.0)),
        _ => Point::new(text * 1.1 + 6.0, 19.0),
    }
}

/// Moves the nodes apart until every label has room. The first few tries also want no label
/// over a curve.
fn spread(
    arrangement: &Arrangement,
    edges: &[Edge],
    half: Point,
) -> (Vec<Rectangle>, Vec<Curve>, Vec<Label>) {
    let texts = edges.iter().filter(|edge| edge.from != edge.to).filter_map(|e| e.label.as_ref());
    let text = texts.map(|label| half_size(&plain(label)).x).fold(0.0, f64::max);
    let least = if arrangement.on_line && arrangement.places.len() > 6 { 32.0 } else { 56.0 };
    let gap = (2.0 * text + 10.0).max(least);
    let mut step = Point::new(2.0 * half.x + gap, half.x + half.y + gap);
    for attempt in 0..100 {
        let node = |p: &Point| Rectangle { centre: Point::new(p.x * step.x, p.y * step.y), half };
        let nodes = arrangement.places.iter().map(node).collect_vec();
        let curves = route::curves(edges, &nodes, arrangement.on_line);
        match labels::place(edges, &curves, &nodes) {
            Some((labels, cramped)) if cramped == 0 || attempt >= 5 => {
                return (nodes, curves, labels);
            }
            _ => step = step * 1.12,
        }
    }
    unreachable!("curves grow with the step, and labels do not")
}

//! A diagram laid out: shapes and labels with their coordinates, for any format to draw.

use super::arrange::{Arrangement, arrange};
use super::geometry::{Curve, Point, Rectangle};
use super::labels::{Scene, Spot, half_size, plain};
use super::route::{self, Edge};
use super::spread::spread;
use super::{Arrow, Diagram};
use crate::derivation::sentence;
use crate::derivation::{Relation, Sentence, Term};
use itertools::Itertools;

/// The size of the text in a picture, in the picture's own units.
pub const FONT_SIZE: f64 = 14.0;

/// Text of more characters than this moves to a note, and leaves a short key in its place.
const LONGEST_LABEL: usize = 22;
/// Among so many arrows, so does a shorter formula.
const CROWD: usize = 16;
const LONGEST_IN_A_CROWD: usize = 8;
const MARGIN: f64 = 3.0;

/// A label is clearly nearer its own arrow than any other, and overlaps no other label and no node
/// that it does not name. The top left corner is (0, 0).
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
    /// The number of its arrow. An arrow that its label interrupts has two strokes.
    pub arrow: usize,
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
    /// The number of its arrow, unless it names a node.
    pub arrow: Option<usize>,
}

impl Picture {
    /// Lays a diagram out. It is meant for a few dozen nodes at most.
    pub fn of(diagram: &Diagram) -> Self {
        let arrangement = arrange(diagram);
        let mut notes = diagram.notes.clone();
        let mut edges = edges(diagram, &arrangement, &mut notes);
        let is_crowded = !arrangement.simple && edges.len() > CROWD;
        let is_long = |label: &Term| match label {
            Term::Known(..) if is_crowded => length(label) > LONGEST_IN_A_CROWD,
            _ => length(label) > LONGEST_LABEL,
        };
        abbreviate(
            edges.iter_mut().filter_map(|edge| edge.label.as_mut()),
            is_long,
            "p",
            &mut notes,
        );
        let mut names = diagram.nodes.iter().map(|node| node.name.clone()).collect_vec();
        abbreviate(names.iter_mut(), |name| length(name) > LONGEST_LABEL, "s", &mut notes);

        let (Scene { nodes, curves, .. }, spots) = spread(&arrangement, &edges, node_size(&names));
        let (mut strokes, mut labels, mut unplaced) = (Vec::new(), Vec::new(), Vec::new());
        for (arrow, (edge, spot)) in edges.into_iter().zip(spots).enumerate() {
            strokes.extend(route::strokes(arrow, &edge, curves[arrow], spot.as_ref()));
            let Edge { label: Some(term), from, to, both_ways, marked } = edge else { continue };
            if let Some(Spot { bounds, .. }) = spot {
                labels.push(Label { bounds, term, marked, arrow: Some(arrow) });
            } else {
                let way = if both_ways { Relation::Between } else { Relation::To };
                unplaced.push(sentence![
                    names[from].clone().related(way, names[to].clone()),
                    " has ",
                    term
                ]);
            }
        }
        notes.extend(
            (!unplaced.is_empty())
                .then(|| sentence!["The arrow ", Sentence::joined(unplaced, "; "), "."]),
        );
        labels.extend(names.into_iter().zip(&nodes).map(|(term, node)| {
            let bounds = Rectangle { centre: node.centre, half: half_size(&plain(&term)) };
            Label { bounds, term, marked: false, arrow: None }
        }));
        let ovals =
            nodes.into_iter().zip(&diagram.nodes).filter(|(_, node)| node.name != Term::Ellipsis);
        let ovals = ovals.map(|(bounds, node)| Oval { bounds, marked: node.marked }).collect();
        Self { size: Point::default(), ovals, strokes, labels, notes }.framed()
    }

    fn framed(mut self) -> Self {
        let boxes = self.ovals.iter().map(|oval| oval.bounds);
        let boxes = boxes.chain(self.labels.iter().map(|label| label.bounds));
        let traces = self.strokes.iter().flat_map(|stroke| stroke.curve.trace().points);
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

fn length(term: &Term) -> usize {
    plain(term).chars().count()
}

fn abbreviate<'a>(
    terms: impl Iterator<Item = &'a mut Term>,
    is_long: impl Fn(&Term) -> bool,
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
    for term in terms.into_iter().filter(|term| is_long(term)) {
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
    match text + 4.0 {
        radius if radius <= 20.0 => Point::new(radius.max(13.0), radius.max(13.0)),
        _ => Point::new(text * 1.05 + 6.0, (text / 4.0).max(15.0)),
    }
}

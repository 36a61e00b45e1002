//! Where the nodes go: on a line, on a circle, or as the distances in the graph suggest.

use super::Diagram;
use super::geometry::{Point, Rectangle, cross};
use crate::chain::{Search, State};
use crate::derivation::Term;
use itertools::Itertools;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// Places for the nodes, the nearest two of them 1 apart.
pub(super) struct Arrangement {
    pub places: Vec<Point>,
    pub on_line: bool,
    /// Whether it is a line or a ring, with one arc for each move.
    pub simple: bool,
}

/// Pairs of different nodes with a move either way.
struct Links {
    nodes: usize,
    pairs: Vec<(usize, usize)>,
}

pub(super) fn arrange(diagram: &Diagram) -> Arrangement {
    let pairs =
        diagram.arrows.iter().map(|arrow| (arrow.from.min(arrow.to), arrow.from.max(arrow.to)));
    let pairs = pairs.filter(|(a, b)| a != b).sorted().dedup().collect();
    let links = Links { nodes: diagram.nodes.len(), pairs };
    let on_line = |order: &[usize]| {
        // Separate lines stand further apart, to leave room for the loops at their ends.
        let is_parted = |pair: &&[usize]| !links.neighbours(pair[0]).contains(&pair[1]);
        let partings = |place: usize| order[..=place].windows(2).filter(is_parted).count();
        let places =
            by_node(order, |place| Point::new(place as f64 + 0.6 * partings(place) as f64, 0.0));
        Arrangement { places, on_line: true, simple: true }
    };
    if diagram.nodes.iter().any(|node| node.name == Term::Ellipsis) {
        return on_line(&(0..links.nodes).collect_vec());
    }
    let (places, simple) = match links.walk() {
        Some(order) if links.pairs.len() < links.nodes => return on_line(&order),
        Some(order) => (circle(&order), true),
        None if links.is_line_with_returns() => return on_line(&(0..links.nodes).collect_vec()),
        None => {
            let (round, free) = (circle(&links.untangled()), links.stressed());
            let width = |places: &[Point]| Rectangle::around(places.iter().copied()).half.x;
            let is_tree = links.pairs.len() < links.nodes;
            let is_better = match (links.crossings(&free), links.crossings(&round)) {
                (0, 0) => is_tree || width(&free) < 1.6 * width(&round),
                (free, round) => free < round,
            };
            (if is_better && links.is_clear(&free) { free } else { round }, false)
        }
    };
    Arrangement { places, on_line: false, simple }
}

impl Links {
    fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> {
        self.pairs
            .iter()
            .filter(move |(a, b)| *a == node || *b == node)
            .map(move |(a, b)| a + b - node)
    }

    /// The nodes in order along the graph, if it is one ring or is made of lines.
    fn walk(&self) -> Option<Vec<usize>> {
        let degree = |node: usize| self.neighbours(node).count();
        if (0..self.nodes).any(|node| degree(node) > 2) {
            return None;
        }
        let ends = (0..self.nodes).filter(|&node| degree(node) < 2).collect_vec();
        let mut order = Vec::new();
        for start in if ends.is_empty() { vec![0] } else { ends } {
            let mut next = Some(start).filter(|node| !order.contains(node));
            while let Some(node) = next {
                order.push(node);
                next = self.neighbours(node).find(|node| !order.contains(node));
            }
        }
        (order.len() == self.nodes).then_some(order)
    }

    /// Whether each state is linked to the next, and every other link has one of the two ends.
    fn is_line_with_returns(&self) -> bool {
        let (steps, jumps): (Vec<_>, Vec<_>) = self.pairs.iter().partition(|(a, b)| a + 1 == *b);
        let all_have = |end: usize| jumps.iter().all(|&&(a, b)| a == end || b == end);
        jumps.len() > 1
            && steps.len() + 1 == self.nodes
            && (all_have(0) || all_have(self.nodes - 1))
    }

    /// An order around a circle with few crossings, and the order of the states if that will do.
    fn untangled(&self) -> Vec<usize> {
        let mut order = (0..self.nodes).collect_vec();
        let mut fewest = self.crossings(&circle(&order));
        let is_dense = self.pairs.len() > 36;
        for _ in 0..if is_dense { 0 } else { 2 } {
            for (a, b) in (1..self.nodes).flat_map(|a| (1..a).map(move |b| (a, b))) {
                order.swap(a, b);
                match self.crossings(&circle(&order)) {
                    crossings if crossings < fewest => fewest = crossings,
                    _ => order.swap(a, b),
                }
            }
        }
        order
    }

    fn crossings(&self, places: &[Point]) -> usize {
        let ends = |&(a, b): &(usize, usize)| [places[a], places[b]];
        let crossed = |(place, pair): (usize, _)| {
            self.pairs[..place].iter().filter(|other| cross(ends(pair), ends(other))).count()
        };
        self.pairs.iter().enumerate().map(crossed).sum()
    }

    /// Whether links are of like length, and keep away from the nodes that they do not join.
    fn is_clear(&self, places: &[Point]) -> bool {
        self.pairs.iter().all(|&(a, b)| {
            let mut others = (0..self.nodes).filter(|&c| c != a && c != b);
            (places[a] - places[b]).length() < 2.2
                && others.all(|c| places[c].distance_to_segment(places[a], places[b]) > 0.45)
        })
    }

    fn distances(&self) -> Vec<Vec<f64>> {
        let from = |root: usize| {
            let neighbours = |node| self.neighbours(node as usize).map(|next| next as State);
            let mut search = Search::new(self.nodes, [root as State], neighbours);
            let mut far = vec![f64::INFINITY; self.nodes];
            while let Some(node) = search.next() {
                far[node as usize] =
                    search.parent(node).map_or(0.0, |last| far[last as usize] + 1.0);
            }
            far
        };
        let mut far = (0..self.nodes).map(from).collect_vec();
        let apart =
            far.iter().flatten().filter(|d| d.is_finite()).fold(1.0, |a, &b| b.max(a)) + 0.5;
        far.iter_mut().flatten().for_each(|distance| *distance = distance.min(apart));
        far
    }

    /// Stress majorization, from the distances to far-flung nodes.
    fn stressed(&self) -> Vec<Point> {
        let (far, nodes) = (self.distances(), 0..self.nodes);
        let farthest = |score: &dyn Fn(usize) -> f64| {
            nodes.clone().rev().max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0)
        };
        let east = farthest(&|node| far[0][node]);
        let between = |node: usize| far[0][node].min(far[east][node]);
        let south = farthest(&|node| between(node) + far[node].iter().sum::<f64>() / 1e4);
        let start = |node: usize| {
            let nudge = Point::at_angle(node as f64 * 2.4) * 0.1;
            Point::new((far[0][node] - far[east][node]) / 2.0, -far[south][node]) + nudge
        };
        let mut places = nodes.clone().map(start).collect_vec();
        for node in nodes.clone().cycle().take(150 * self.nodes) {
            let (mut sum, mut weights) = (Point::default(), 0.0);
            for other in nodes.clone().filter(|&other| other != node) {
                let (distance, away) = (far[node][other], (places[node] - places[other]).unit());
                sum = sum + (places[other] + away * distance) * distance.powi(-2);
                weights += distance.powi(-2);
            }
            places[node] = sum * weights.recip();
        }
        normalized(self.squared(places))
    }

    /// Turned so that links run across and down where they can, wide rather than tall, with the
    /// first state towards the top left.
    fn squared(&self, places: Vec<Point>) -> Vec<Point> {
        let fourfold =
            |&(a, b): &(usize, usize)| Point::at_angle(4.0 * (places[a] - places[b]).angle());
        let tilt =
            self.pairs.iter().map(fourfold).fold(Point::new(1e-3, 0.0), |a, b| a + b).angle() / 4.0;
        let mut places = places.iter().map(|place| place.turned(-tilt)).collect_vec();
        let half = Rectangle::around(places.iter().copied()).half;
        let next = places[1] - places[0];
        if half.y > half.x + 0.1 || (half.y > half.x - 0.1 && next.y.abs() > next.x.abs()) {
            places.iter_mut().for_each(|place| *place = Point::new(place.y, place.x));
        }
        let inward = Rectangle::around(places.iter().copied()).centre - places[0];
        places
            .iter()
            .map(|p| Point::new(p.x * inward.x.signum(), p.y * inward.y.signum()))
            .collect()
    }
}

/// Clockwise from the top, standing on a level side.
fn circle(order: &[usize]) -> Vec<Point> {
    let count = order.len() as f64;
    let start = -FRAC_PI_2 - if order.len().is_multiple_of(2) { PI / count } else { 0.0 };
    let radius = 0.5 / (PI / count).sin();
    by_node(order, |place| Point::at_angle(start + TAU * place as f64 / count) * radius)
}

fn by_node(order: &[usize], point: impl Fn(usize) -> Point) -> Vec<Point> {
    let mut places = vec![Point::default(); order.len()];
    order.iter().enumerate().for_each(|(place, &node)| places[node] = point(place));
    places
}

fn normalized(places: Vec<Point>) -> Vec<Point> {
    let gaps = (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let nearest = gaps.map(|(a, b)| (places[a] - places[b]).length()).fold(f64::INFINITY, f64::min);
    places.into_iter().map(|place| place * nearest.max(1e-3).recip()).collect()
}

//! Points, boxes and curves in the plane. As on a screen, y grows downwards.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(super) fn at_angle(angle: f64) -> Self {
        Self::new(angle.cos(), angle.sin())
    }

    pub(super) fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    pub(super) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub(super) fn unit(self) -> Self {
        self * self.length().max(1e-9).recip()
    }

    pub(super) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// A quarter turn to the left.
    pub(super) fn left(self) -> Self {
        Self::new(self.y, -self.x)
    }

    pub(super) fn turned(self, angle: f64) -> Self {
        self * angle.cos() - self.left() * angle.sin()
    }

    pub(super) fn distance_to_segment(self, from: Self, to: Self) -> f64 {
        let along = to - from;
        let share = ((self - from).dot(along) / along.dot(along).max(1e-9)).clamp(0.0, 1.0);
        (self - (from + along * share)).length()
    }
}

/// Whether two segments cross at a point inside both.
pub(super) fn cross(first: [Point; 2], second: [Point; 2]) -> bool {
    let splits = |[a, b]: [Point; 2], [c, d]: [Point; 2]| {
        (b - a).left().dot(c - a) * (b - a).left().dot(d - a) < -1e-9
    };
    splits(first, second) && splits(second, first)
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A box with upright sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub centre: Point,
    /// Half the width and half the height.
    pub half: Point,
}

impl Rectangle {
    pub(super) fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        let (low, high) = points.fold((first, first), |(low, high), p| {
            (
                Point::new(low.x.min(p.x), low.y.min(p.y)),
                Point::new(high.x.max(p.x), high.y.max(p.y)),
            )
        });
        Self { centre: (low + high) * 0.5, half: (high - low) * 0.5 }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.grown(other.half).contains(other.centre)
    }

    pub(super) fn contains(self, point: Point) -> bool {
        let apart = point - self.centre;
        apart.x.abs() < self.half.x && apart.y.abs() < self.half.y
    }

    pub(super) fn grown(self, margin: Point) -> Self {
        Self { half: self.half + margin, ..self }
    }

    pub(super) fn corners(self) -> [Point; 2] {
        [self.centre - self.half, self.centre + self.half]
    }

    /// How far the box reaches from its centre along a unit vector.
    pub(super) fn reach(self, direction: Point) -> f64 {
        self.half.x * direction.x.abs() + self.half.y * direction.y.abs()
    }

    /// Whether a point is inside the ellipse that fills the box.
    pub(super) fn oval_contains(self, point: Point) -> bool {
        let apart = point - self.centre;
        Point::new(apart.x / self.half.x, apart.y / self.half.y).length() < 1.0
    }

    /// Where a ray from the centre leaves that ellipse.
    pub(super) fn oval_edge(self, direction: Point) -> Point {
        let stretched = Point::new(direction.x / self.half.x, direction.y / self.half.y);
        self.centre + direction * stretched.length().recip()
    }
}

/// A cubic Bézier curve: its start, two control points and its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve(pub [Point; 4]);

impl Curve {
    /// An arc whose middle lies `bend` to the left of the straight way. It leaves that way at
    /// the angle `least`, or more steeply.
    pub(super) fn arc(from: Point, to: Point, bend: f64, least: f64) -> Self {
        let (way, aside) = (to - from, bend / 0.75);
        let ahead = way.length() / 3.0;
        let ahead = if least > 0.0 { ahead.min(aside / least.tan()) } else { ahead };
        let (ahead, aside) = (way.unit() * ahead, way.unit().left() * aside);
        Self([from, from + ahead + aside, to - ahead + aside, to])
    }

    /// De Casteljau's construction, with its own parameter for each round.
    fn blossom(self, [r, s, t]: [f64; 3]) -> Point {
        let mix = |a: Point, b: Point, t: f64| a + (b - a) * t;
        let [a, b, c, d] = self.0;
        let [a, b, c] = [mix(a, b, r), mix(b, c, r), mix(c, d, r)];
        mix(mix(a, b, s), mix(b, c, s), t)
    }

    pub(super) fn at(self, t: f64) -> Point {
        self.blossom([t; 3])
    }

    pub(super) fn heading(self, t: f64) -> Point {
        (self.blossom([t, t, 1.0]) - self.blossom([t, t, 0.0])).unit()
    }

    /// The part from `s` to `t`, which may run backwards.
    pub(super) fn part(self, s: f64, t: f64) -> Self {
        Self([[s, s, s], [s, s, t], [s, t, t], [t, t, t]].map(|rounds| self.blossom(rounds)))
    }

    /// Where the curve leaves a region, between a parameter inside it and one outside.
    pub(super) fn exit(self, inside: f64, outside: f64, region: impl Fn(Point) -> bool) -> f64 {
        let halve = |(inside, outside): (f64, f64), _| {
            let middle = (inside + outside) / 2.0;
            if region(self.at(middle)) { (middle, outside) } else { (inside, middle) }
        };
        (0..14).fold((inside, outside), halve).1
    }

    pub(super) fn reversed(self) -> Self {
        self.part(1.0, 0.0)
    }

    pub(super) fn trace(self) -> Trace {
        let points = std::array::from_fn(|step| self.at(step as f64 / Trace::PIECES as f64));
        Trace { bounds: Rectangle::around(points), points }
    }
}

/// A curve as straight pieces, for measuring distances.
pub(super) struct Trace {
    pub bounds: Rectangle,
    pub points: [Point; Self::PIECES + 1],
}

impl Trace {
    const PIECES: usize = 16;

    fn least(&self, measure: impl Fn(Point, Point) -> f64) -> f64 {
        self.points.windows(2).map(|ends| measure(ends[0], ends[1])).fold(f64::INFINITY, f64::min)
    }

    pub fn distance(&self, point: Point) -> f64 {
        self.least(|from, to| point.distance_to_segment(from, to))
    }

    /// The widest clear strip between a box and each piece, which is at most their distance.
    /// It is negative if the curve enters the box.
    pub fn gap(&self, bounds: Rectangle) -> f64 {
        self.least(|from, to| {
            let (apart, half) = ((from + to) * 0.5 - bounds.centre, (to - from) * 0.5);
            let normal = half.unit().left();
            (apart.x.abs() - half.x.abs() - bounds.half.x)
                .max(apart.y.abs() - half.y.abs() - bounds.half.y)
                .max(apart.dot(normal).abs() - bounds.reach(normal))
        })
    }

    /// Whether the curve enters the ellipse that fills a box.
    pub fn enters_oval(&self, Rectangle { centre, half }: Rectangle) -> bool {
        let round = |p: Point| Point::new((p.x - centre.x) / half.x, (p.y - centre.y) / half.y);
        self.bounds.overlaps(Rectangle { centre, half })
            && self.least(|from, to| Point::default().distance_to_segment(round(from), round(to)))
                < 1.0
    }
}

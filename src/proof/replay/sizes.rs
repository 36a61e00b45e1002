//! Reads rows and values that are given for every size. The rule for literals checks that
//! they cover each size, and that each move leads to a state.

use super::decode::{Decoder, require_name};
use super::{Reason, require, wire};
use crate::chain::sizes::{BySize, Large, Layout, Row, Segment, Site};
use crate::number::symbolic::Variable;

fn is_near(place: i64) -> bool {
    place.unsigned_abs() <= Segment::FARTHEST as u64
}

impl Decoder<'_> {
    pub fn by_size<T, U>(
        &self,
        stored: &wire::BySize<U>,
        item: impl Fn(&U) -> Result<T, Reason>,
    ) -> Result<BySize<T>, Reason> {
        let &wire::BySize { first, offset, .. } = stored;
        require(self.size == 0, "the states are finite")?;
        require(stored.small.is_sorted_by(|a, b| a.0 < b.0), "the sizes must rise")?;
        require(is_near(first) && is_near(offset), "the range of states is too far out")?;
        let least = stored.large.as_ref().map_or(1 << 40, |large| large.least);
        let is_whole = |(size, items): &(i64, Vec<U>)| {
            (0..least).contains(size) && size + offset - first + 1 == items.len() as i64
        };
        let fits = (0..=1 << 40).contains(&least) && stored.small.iter().all(is_whole);
        require(fits, "each small size lies below the large ones, and has an item for each state")?;
        let [state, size] = [&stored.variable, &stored.size]
            .map(|name| require_name(name).map(|()| Variable::parameter(name)));
        let segment = Segment { state: state?, first, size: size?, offset };
        let small = |(size, items): &(i64, Vec<U>)| {
            Ok((*size, items.iter().map(&item).collect::<Result<_, _>>()?))
        };
        let large = |wire::Large { least, low, middle, high }: &wire::Large<U>| {
            let from = first + low.len() as i64;
            let to = offset - high.len() as i64;
            let items = low.iter().chain([middle]).chain(high).map(&item);
            let layout = Layout { segment: segment.clone(), from, to, least: *least };
            Ok::<_, Reason>(Large { layout, items: items.collect::<Result<_, _>>()? })
        };
        let large = stored.large.as_ref().map(large).transpose()?;
        let small = stored.small.iter().map(small).collect::<Result<_, Reason>>()?;
        Ok(BySize { segment, small, large })
    }

    pub fn row(&self, stored: &[(wire::Site, wire::Number)]) -> Result<Row, Reason> {
        let entry = |(to, chance): &(wire::Site, _)| {
            let to = match *to {
                wire::Site::By(step) => Site::Near(step),
                wire::Site::To(state) => Site::Fixed(state),
                wire::Site::End(offset) => Site::End(offset),
            };
            require(is_near(to.state(0, 0)), "a move leads too far out")?;
            Ok((to, self.number(chance)?))
        };
        let row = stored.iter().map(entry).collect::<Result<Row, Reason>>()?;
        require(row.len() == stored.len(), "a move is listed twice").map(|()| row)
    }
}

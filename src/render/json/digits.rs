//! Long lists of long numbers as text.

use crate::number::{IBig, LONG, Scalar, parallel, short_ratio};
use std::borrow::Cow;

/// What `Display` writes for each value.
pub fn texts(values: &[Scalar]) -> Vec<String> {
    let cost = values.iter().map(Scalar::cost).fold(0, u64::saturating_add);
    let runs = values.chunks(values.len().div_ceil(16).max(8)).collect();
    let runs = parallel::map(runs, cost, |run| {
        let (mut above, mut below) = (Printer::default(), Printer::default());
        let texts =
            run.iter().map(|value| match value.as_parts().filter(|_| value.bits() > LONG) {
                Some((n, d)) if d.is_one() => above.print(n).to_owned(),
                Some((n, d)) => [above.print(n), "/", below.print(d)].concat(),
                None => value.to_string(),
            });
        texts.collect::<Vec<_>>()
    });
    runs.into_iter().flatten().collect()
}

const GROUP_DIGITS: usize = 9;
const BASE: u64 = 1_000_000_000;

/// Prints integers. One that is a short fraction of the one before it is worked out from that
/// one's digits, in linear time.
#[derive(Default)]
struct Printer<'a> {
    last: Option<Cow<'a, IBig>>,
    text: String,
    /// The digits of `last` in groups, least significant first; empty until they are needed.
    groups: Vec<u32>,
}

impl<'a> Printer<'a> {
    fn print(&mut self, integer: Cow<'a, IBig>) -> &str {
        if self.last.as_ref() == Some(&integer) {
            return &self.text;
        }
        match self.last.as_ref().and_then(|last| short_ratio(&integer, last)) {
            Some((a, b)) => self.rescale(a.into(), b.into()),
            None => (self.text, self.groups) = (integer.to_string(), Vec::new()),
        }
        self.last = Some(integer);
        &self.text
    }

    fn rescale(&mut self, multiplier: u64, divisor: u64) {
        let (sign, digits) = self.text.split_at(usize::from(self.text.starts_with('-')));
        if self.groups.is_empty() {
            let group = |digits: &[u8]| digits.iter().fold(0, |n, d| n * 10 + u32::from(d - b'0'));
            self.groups = digits.as_bytes().rchunks(GROUP_DIGITS).map(group).collect();
        }
        // The ratio is in lowest terms, so this division is exact.
        let mut carried = 0;
        if divisor > 1 {
            for group in self.groups.iter_mut().rev() {
                let dividend = carried * BASE + u64::from(*group);
                (*group, carried) = ((dividend / divisor) as u32, dividend % divisor);
            }
        }
        self.groups.extend([0, 0]);
        for group in &mut self.groups {
            let product = u64::from(*group) * multiplier + carried;
            (*group, carried) = ((product % BASE) as u32, product / BASE);
        }
        while self.groups.pop_if(|group| *group == 0).is_some() {}
        self.text = [sign, written(&self.groups).trim_start_matches('0')].concat();
    }
}

fn written(groups: &[u32]) -> String {
    static TRIPLES: [[u8; 3]; 1000] = {
        let (mut triples, mut n) = ([[b'0'; 3]; 1000], 0);
        while n < 1000 {
            triples[n] =
                [b'0' + (n / 100) as u8, b'0' + (n / 10 % 10) as u8, b'0' + (n % 10) as u8];
            n += 1;
        }
        triples
    };
    let mut digits = vec![[0; 3]; 3 * groups.len()];
    for (triples, &group) in digits.as_chunks_mut().0.iter_mut().zip(groups.iter().rev()) {
        let triple = |scale: u32| TRIPLES[(group / scale % 1000) as usize];
        *triples = [triple(1_000_000), triple(1000), triple(1)];
    }
    String::from_utf8(digits.into_flattened()).expect("digits are ASCII")
}

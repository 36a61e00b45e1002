//! Building, indexing and changing sequences.

use super::Machine;
use crate::chain::Value;
use crate::diagnostic::Diagnostic;
use crate::eval::builtins::Edit;
use crate::eval::code::Code;
use crate::eval::errors::codes;
use crate::eval::halt::{Halt, Outcome};
use crate::eval::values::{Datum, Items, Packed};
use crate::limits::{Exceeded, MAX_NESTING};
use crate::proof::countable::Defect;
use crate::proof::{Fault, Node, Op};

impl Machine<'_> {
    /// The sequence of these items, if it is within the limits.
    #[inline]
    pub fn sequence(&mut self, items: Items) -> Outcome<Datum> {
        let sequence = self.space.sequence(items);
        if let Datum::List(list) = &sequence {
            if list.extent.depth >= MAX_NESTING {
                return Err(Exceeded::Nesting.into());
            }
            self.afford(list.extent.size)?;
        }
        Ok(sequence)
    }

    /// `(a, b)`, built in place while its items are letters.
    #[inline]
    pub(super) fn tuple(&mut self, parts: &[Code]) -> Outcome<Datum> {
        let mut word = self.space.alphabet.sequence(0, 0);
        for (place, part) in parts.iter().enumerate() {
            let item = self.value(part)?;
            match self.space.alphabet.code(&item).and_then(|code| word.push(code)) {
                Some(longer) => word = longer,
                None => return self.finish_tuple(word, item, &parts[place + 1..]),
            }
        }
        if parts.is_empty() { self.sequence(Items::new()) } else { Ok(Datum::Packed(word)) }
    }

    #[inline(never)]
    fn finish_tuple(&mut self, start: Packed, item: Datum, later: &[Code]) -> Outcome<Datum> {
        let mut items = self.space.unpack(start);
        items.push(item);
        for part in later {
            items.push(self.value(part)?);
        }
        self.sequence(items)
    }

    /// A value whose items can be read one by one, if it has any. Those of a step stay steps, so
    /// that what is logged about them is still about that step.
    pub fn open(&mut self, datum: Datum) -> Outcome<Datum> {
        if self.space.line.is_some() && self.is_countable(&datum) {
            return Err(Fault::Countable(Defect::NeedsFinite).into());
        }
        let node = match &datum {
            Datum::Step(node) => *node,
            Datum::Held(held) if self.dimensions(&datum) == Some(1) => {
                self.afford(self.space.states.len() as u64)?;
                let entries = held.value.items().unwrap_or_default();
                return Ok(self.space.import(&Value::Sequence(entries)));
            }
            _ => return Ok(datum),
        };
        let origin = self.origin(node)?;
        let step = self.steps()?.step(origin);
        let items = match (&step.op, self.peek(origin)) {
            (Op::Sequence, _) => step.arguments.iter().map(|&item| Datum::Step(item)).collect(),
            (Op::Literal(Value::Sequence(_) | Value::Set(_)), _) => return self.concrete(datum),
            (_, Some(Value::Sequence(items) | Value::Set(items))) => {
                let places = (1..=items.len() as i64).map(Datum::Integer);
                self.apply_to_each(Op::Item, &datum, places)?
            }
            (_, Some(_)) if self.dimensions(&datum) == Some(1) => {
                let space = self.space;
                let states = space.states.states().map(|state| space.datum(state));
                self.apply_to_each(Op::Entry, &datum, states)?
            }
            _ => return self.concrete(datum),
        };
        self.sequence(items)
    }

    fn is_countable(&self, datum: &Datum) -> bool {
        match datum {
            Datum::Step(node) => matches!(self.specimen(*node), Some(Value::Countable(_))),
            Datum::Held(held) => matches!(held.value, Value::Countable(_)),
            _ => false,
        }
    }

    fn apply_to_each(
        &mut self,
        op: Op,
        whole: &Datum,
        places: impl Iterator<Item = Datum>,
    ) -> Outcome<Items> {
        places.map(|place| self.apply(op.clone(), &[whole.clone(), place], &[])).collect()
    }

    /// The step that a name stands for.
    fn origin(&self, mut node: Node) -> Outcome<Node> {
        let log = self.steps()?;
        while let Op::Define(_) = log.step(node).op {
            node = log.step(node).arguments[0];
        }
        Ok(node)
    }

    /// The items of a sequence, and an error for any other kind.
    fn items(&mut self, sequence: &Datum, code: &Code) -> Outcome<Items> {
        self.require_sequence(sequence, code)?;
        match self.open(sequence.clone())? {
            Datum::Packed(word) => Ok(self.space.unpack(word)),
            Datum::List(list) => Ok(list.items.clone()),
            other => Err(self.expected("a sequence", &other, code).into()),
        }
    }

    fn require_sequence(&self, datum: &Datum, code: &Code) -> Outcome<()> {
        if let Some(other) = self.possible(datum, |value| !matches!(value, Value::Sequence(_))) {
            return self.require_sequence(&other, code);
        }
        let help = match self.kind(datum) {
            "a sequence" | "a value" => return Ok(()),
            "a set" => "a set has no places; `[x for x in A]` lists its items in order",
            _ => match self.dimensions(datum) {
                Some(1) => "a distribution or vector is read by state, in round brackets: `pi(s)`",
                Some(_) => "a matrix is read by states, in round brackets: `K(i, j)`",
                None => {
                    "a sequence is written `(a, b)` or `[a, b]`, and one of a single item `[a]`"
                }
            },
        };
        Err(self.expected("a sequence", datum, code).help(help).into())
    }

    pub(super) fn length(&self, collection: &Datum) -> Option<Datum> {
        Datum::integer(self.space.count(collection)?.try_into().ok())
    }

    pub(super) fn index(&mut self, code: &Code) -> Outcome<Datum> {
        let place = self.value(&code.parts[1])?;
        match (self.leaf(&code.parts[0]), &place) {
            (Some(Datum::Packed(word)), &Datum::Integer(place)) if within(place, word.len()) => {
                Ok(self.space.alphabet.letter(word.code(place as usize - 1)))
            }
            (Some(Datum::List(list)), &Datum::Integer(place))
                if within(place, list.items.len()) =>
            {
                Ok(list.items[place as usize - 1].clone())
            }
            _ => self.index_any(place, code),
        }
    }

    #[inline(never)]
    fn index_any(&mut self, place: Datum, code: &Code) -> Outcome<Datum> {
        let [whole, index] = &*code.parts else { unreachable!("an index has two parts") };
        let sequence = self.value(whole)?;
        self.require_sequence(&sequence, whole)?;
        if let Datum::Range { first, len } = place {
            let items = self.items(&sequence, whole)?;
            if len == 0 {
                return self.sequence(Items::new());
            }
            let start = self.place(Datum::Integer(first), items.len(), index)?;
            let last = self.place(self.space.item(&place, len - 1), items.len(), index)?;
            return self.sequence(items[start..=last].into());
        }
        let len = match &sequence {
            Datum::Step(node) => self.peek(*node).and_then(|value| Some(value.items()?.len())),
            _ => self.space.count(&sequence).map(|count| count as usize),
        };
        match (len.map(|len| self.place(place.clone(), len, index)).transpose()?, &sequence) {
            (None, _) | (_, Datum::Step(_)) => {
                self.apply(Op::Item, &[sequence, place], &code.parts)
            }
            (Some(place), _) => Ok(self.space.item(&sequence, place as u64)),
        }
    }

    /// A place from 1 to `len`, as an offset from 0.
    fn place(&mut self, place: Datum, len: usize, code: &Code) -> Outcome<usize> {
        match self.concrete(place)? {
            Datum::Integer(place) if within(place, len) => Ok(place as usize - 1),
            Datum::Integer(place) => Err(out_of_range(place, len, code)),
            other => Err(self.not_whole("a place, which is a whole number from 1", &other, code)),
        }
    }

    #[inline]
    pub(super) fn concatenate(&mut self, x: &Datum, y: &Datum, places: &[Code]) -> Outcome<Datum> {
        if let (Datum::Packed(x), Datum::Packed(y)) = (x, y)
            && let Some(joined) = x.join(*y)
        {
            return Ok(Datum::Packed(joined));
        }
        self.concatenate_any(x, y, places)
    }

    #[inline(never)]
    fn concatenate_any(&mut self, x: &Datum, y: &Datum, places: &[Code]) -> Outcome<Datum> {
        self.afford(x.extent().size.saturating_add(y.extent().size))?;
        let mut items = self.items(x, &places[0])?;
        items.extend(self.items(y, &places[1])?);
        self.sequence(items)
    }

    pub(super) fn edit(&mut self, edit: Edit, code: &Code) -> Outcome<Datum> {
        let (sequence, place) = (self.value(&code.parts[0])?, self.value(&code.parts[1])?);
        let last = code.parts.get(2).map_or(Ok(Datum::ZERO), |part| self.value(part))?;
        if let (Datum::Packed(word), Datum::Integer(place)) = (&sequence, &place)
            && let Some(edited) = self.edit_packed(edit, *word, *place, &last)
        {
            return Ok(Datum::Packed(edited));
        }
        self.edit_any(edit, &sequence, place, last, code)
    }

    #[inline]
    pub(super) fn edit_packed(
        &self,
        edit: Edit,
        word: Packed,
        place: i64,
        last: &Datum,
    ) -> Option<Packed> {
        let len = word.len();
        let at =
            within(place, len + usize::from(edit == Edit::Insert)).then(|| place as usize - 1)?;
        match (edit, last) {
            (Edit::Set, _) => Some(word.with_code(at, self.space.alphabet.code(last)?)),
            (Edit::Swap, &Datum::Integer(other)) if within(other, len) => {
                let other = other as usize - 1;
                Some(word.with_code(at, word.code(other)).with_code(other, word.code(at)))
            }
            (Edit::Swap, _) => None,
            (Edit::Insert, _) => {
                word.slice(0, at).push(self.space.alphabet.code(last)?)?.join(word.slice(at, len))
            }
            (Edit::Remove, _) => word.slice(0, at).join(word.slice(at + 1, len)),
        }
    }

    #[inline(never)]
    fn edit_any(
        &mut self,
        edit: Edit,
        sequence: &Datum,
        place: Datum,
        last: Datum,
        code: &Code,
    ) -> Outcome<Datum> {
        let mut items = self.items(sequence, &code.parts[0])?;
        let at =
            self.place(place, items.len() + usize::from(edit == Edit::Insert), &code.parts[1])?;
        match edit {
            Edit::Set => items[at] = last,
            Edit::Swap => {
                let other = self.place(last, items.len(), &code.parts[2])?;
                items.swap(at, other);
            }
            Edit::Insert => items.insert(at, last),
            Edit::Remove => drop(items.remove(at)),
        }
        self.sequence(items)
    }
}

#[inline]
pub(super) fn within(place: i64, len: usize) -> bool {
    (place as u64).wrapping_sub(1) < len as u64
}

#[cold]
fn out_of_range(place: i64, len: usize, code: &Code) -> Box<Halt> {
    let message = match len {
        0 => format!("there is no place {place}: the sequence is empty"),
        _ => format!("there is no place {place}: the places run from 1 to {len}"),
    };
    let error = Diagnostic::error(&codes::OUT_OF_RANGE, message);
    let error = error.label(code.span, format!("this is {place}"));
    match place {
        0 => error
            .help("the first item is `s[1]`; on a ring of n, the place after i is `(i mod n) + 1`"),
        ..0 => error.help("the last item is `s[len(s)]`"),
        _ if place as usize == len + 1 => {
            error.help("on a ring of n, the place after i is `(i mod n) + 1`")
        }
        _ => error,
    }
    .into()
}

//! Building, indexing and changing sequences.

use super::Machine;
use super::inspect::Inspector;
use crate::chain::Value;
use crate::diagnostic::Diagnostic;
use crate::eval::builtins::Edit;
use crate::eval::code::Code;
use crate::eval::errors::codes;
use crate::eval::halt::{Cause, Halt, Outcome};
use crate::eval::values::{Datum, Items, offset};
use crate::limits::{Exceeded, MAX_NESTING};
use crate::proof::countable::Defect;
use crate::proof::{Fault, Op};

impl Machine<'_> {
    /// The sequence of these items, if it is within the limits.
    #[inline]
    pub(super) fn sequence(&mut self, items: Items) -> Outcome<Datum> {
        let sequence = self.space.sequence(items);
        if let Datum::List(list) = &sequence {
            if list.extent.depth >= MAX_NESTING {
                return Err(Exceeded::Nesting.into());
            }
            self.meter.afford(list.extent.size)?;
        }
        Ok(sequence)
    }

    /// `(a, b)`, packed as it is built while its items are letters.
    #[inline(never)]
    pub(super) fn tuple(&mut self, parts: &[Code]) -> Outcome<Datum> {
        let mut packed = self.space.alphabet.sequence(0, 0);
        for (place, part) in parts.iter().enumerate() {
            let item = self.value(part)?;
            let Some(longer) = self.space.alphabet.code(&item).and_then(|code| packed.push(code))
            else {
                let mut items = self.space.unpack(packed);
                items.push(item);
                for part in &parts[place + 1..] {
                    items.push(self.value(part)?);
                }
                return self.sequence(items);
            };
            packed = longer;
        }
        if parts.is_empty() { self.sequence(Items::new()) } else { Ok(Datum::Packed(packed)) }
    }

    /// A value whose items can be read one by one, if it has any. Those of a step stay steps, so
    /// that what is logged about them is still about that step.
    pub fn itemize(&mut self, datum: Datum) -> Outcome<Datum> {
        let (inspect, space) = (self.inspect(), self.space);
        if space.line.is_some() && matches!(inspect.specimen(&datum), Some(Value::Countable(_))) {
            return Err(Fault::Countable(Defect::NeedsFinite).into());
        }
        if let Some(places) = self.places_of(&datum)? {
            return self.sequence(places);
        }
        let inspect = self.inspect();
        let node = match &datum {
            Datum::Step(node) => *node,
            Datum::Held(held) if inspect.dimensions(&datum) == Some(1) => {
                self.meter.afford(space.states.len() as u64)?;
                return Ok(space.import(&Value::Sequence(held.value.items().unwrap_or_default())));
            }
            _ => return Ok(datum),
        };
        let step = inspect.unnamed(node).ok_or(Cause::NeedsProver)?;
        let (op, places) = match (&step.op, inspect.write_out(&datum).ok()) {
            (Op::Sequence, _) => {
                let items = step.arguments.iter().map(|&item| Datum::Step(item));
                return self.sequence(items.collect());
            }
            (Op::Literal(Value::Sequence(_) | Value::Set(_)), _) => return self.concrete(datum),
            (_, Some(Value::Sequence(items) | Value::Set(items))) => {
                (Op::Item, Datum::Range { first: 1, len: items.len() as u64 })
            }
            (_, Some(_)) if inspect.dimensions(&datum) == Some(1) => (Op::Entry, Datum::States),
            _ => return self.concrete(datum),
        };
        let item = |place| self.apply(op.clone(), &[datum.clone(), place], &[]);
        let items = space.items(&places).map(item).collect::<Outcome<_>>()?;
        self.sequence(items)
    }

    /// The items of a sequence, and an error for any other kind.
    fn items(&mut self, sequence: &Datum, code: &Code) -> Outcome<Items> {
        require_sequence(self.inspect(), sequence, code)?;
        match self.itemize(sequence.clone())? {
            opened if opened.is_sequence() => Ok(self.space.items(&opened).collect()),
            other => Err(self.inspect().expected("a sequence", &other, code).into()),
        }
    }

    #[inline(never)]
    pub(super) fn index(&mut self, code: &Code) -> Outcome<Datum> {
        let [whole, index] = &*code.parts else { unreachable!("an index has two parts") };
        let place = self.value(index)?;
        if let (Some(sequence), &Datum::Integer(place)) = (self.frames.leaf(whole), &place)
            && sequence.is_sequence()
            && let Some(at) = self.space.count(sequence).and_then(|len| offset(place, len as usize))
        {
            return Ok(self.space.item(sequence, at as u64));
        }
        let sequence = self.value(whole)?;
        if let Datum::Range { first, len } = place {
            let items = self.items(&sequence, whole)?;
            if len == 0 {
                return self.sequence(Items::new());
            }
            let start = self.offset(Datum::Integer(first), items.len(), index)?;
            let last = self.offset(self.space.item(&place, len - 1), items.len(), index)?;
            return self.sequence(items[start..=last].into());
        }
        let (inspect, mut sequence) = (self.inspect(), sequence);
        // An item of a list of random values is that value itself, such as a hitting time.
        if let Datum::Step(node) = sequence
            && inspect.is_random(&sequence)
            && inspect.unnamed(node).is_some_and(|step| step.op == Op::Sequence)
        {
            sequence = self.itemize(sequence)?;
        }
        let inspect = self.inspect();
        if inspect.is_random(&place) || inspect.is_random(&sequence) && !sequence.is_sequence() {
            return self.apply(Op::Item, &[sequence, place], &code.parts);
        }
        require_sequence(inspect, &sequence, whole)?;
        if let Some(len) = self.space.count(&sequence) {
            let at = self.offset(place, len as usize, index)?;
            return Ok(self.space.item(&sequence, at as u64));
        }
        // The core reads a step, but a place out of range has a better message here.
        if let Ok(Value::Sequence(items)) = self.inspect().write_out(&sequence) {
            self.offset(place.clone(), items.len(), index)?;
        }
        self.apply(Op::Item, &[sequence, place], &code.parts)
    }

    /// A place from 1 to `len`, as an offset from 0.
    fn offset(&mut self, place: Datum, len: usize, code: &Code) -> Outcome<usize> {
        const PLACE: &str = "a place, which is a whole number from 1";
        match self.concrete(place)? {
            Datum::Integer(place) => {
                offset(place, len).ok_or_else(|| out_of_range(place, len, code))
            }
            other => Err(self.inspect().not_whole(PLACE, &other, code)),
        }
    }

    #[inline(never)]
    pub(super) fn concatenate(&mut self, x: &Datum, y: &Datum, places: &[Code]) -> Outcome<Datum> {
        if let (Datum::Packed(x), Datum::Packed(y)) = (x, y)
            && let Some(joined) = x.join(*y)
        {
            return Ok(Datum::Packed(joined));
        }
        self.meter.afford(x.extent().size.saturating_add(y.extent().size))?;
        let mut items = self.items(x, &places[0])?;
        items.extend(self.items(y, &places[1])?);
        self.sequence(items)
    }

    #[inline(never)]
    pub(super) fn edit(&mut self, edit: Edit, code: &Code) -> Outcome<Datum> {
        let (sequence, place) = (self.value(&code.parts[0])?, self.value(&code.parts[1])?);
        let last = code.parts.get(2).map_or(Ok(Datum::ZERO), |part| self.value(part))?;
        if let (Datum::Packed(packed), Datum::Integer(place)) = (&sequence, &place)
            && let Some(edited) = self.space.alphabet.edit(edit, *packed, *place, &last)
        {
            return Ok(Datum::Packed(edited));
        }
        let mut items = self.items(&sequence, &code.parts[0])?;
        let len = items.len();
        let at = self.offset(place, len + usize::from(edit == Edit::Insert), &code.parts[1])?;
        match edit {
            Edit::Set => items[at] = last,
            Edit::Swap => items.swap(at, self.offset(last, len, &code.parts[2])?),
            Edit::Insert => items.insert(at, last),
            Edit::Remove => drop(items.remove(at)),
        }
        self.sequence(items)
    }
}

fn require_sequence(inspect: Inspector, datum: &Datum, code: &Code) -> Outcome<()> {
    if inspect.is_random(datum) {
        return Ok(());
    }
    let other = inspect.possible(datum, |value| !matches!(value, Value::Sequence(_)));
    let datum = other.as_ref().unwrap_or(datum);
    let help = match inspect.kind(datum) {
        "a sequence" | "a value" => return Ok(()),
        "a set" => "a set has no places; `[x for x in A]` lists its items in order",
        _ => match inspect.dimensions(datum) {
            Some(1) => "a distribution or vector is read by state, in round brackets: `pi(s)`",
            Some(_) => "a matrix is read by states, in round brackets: `K(i, j)`",
            None => "a sequence is written `(a, b)` or `[a, b]`, and one of a single item `[a]`",
        },
    };
    Err(inspect.expected("a sequence", datum, code).help(help).into())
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

//! Offsets in bytes, as the library counts, and in UTF-16 units, as editors do.

/// The offsets of both kinds after each character that is not ASCII.
#[derive(Clone, Debug)]
pub struct Utf16(Vec<(u32, u32)>);

impl Utf16 {
    pub fn new(text: &str) -> Self {
        let (mut bytes, mut units, mut marks) = (0, 0, vec![(0, 0)]);
        for character in text.chars() {
            bytes += character.len_utf8() as u32;
            units += character.len_utf16() as u32;
            marks.extend((!character.is_ascii()).then_some((bytes, units)));
        }
        Self(marks)
    }

    /// The units before an offset in bytes.
    pub fn units(&self, offset: u32) -> u32 {
        let (bytes, units) = self.0[self.0.partition_point(|mark| mark.0 <= offset) - 1];
        units + (offset - bytes)
    }

    /// The bytes before an offset in units. Within a surrogate pair, that is within its character.
    pub fn bytes(&self, offset: u32) -> u32 {
        let (bytes, units) = self.0[self.0.partition_point(|mark| mark.1 <= offset) - 1];
        bytes.saturating_add(offset - units)
    }
}

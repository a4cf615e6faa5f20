//! A set of moves in one register.

/// The numbers of the set bits, lowest first.
#[derive(Clone, Debug)]
pub struct Bits(pub(crate) u64);

impl Bits {
    /// The set that these bits stand for.
    #[inline]
    #[must_use]
    pub fn new(bits: u64) -> Self {
        Self(bits)
    }
}

impl Iterator for Bits {
    type Item = u8;

    #[inline]
    fn next(&mut self) -> Option<u8> {
        if self.0 == 0 {
            return None;
        }
        let bit = self.0.trailing_zeros() as u8;
        self.0 &= self.0 - 1;
        Some(bit)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

//! A set of moves in one register.

/// The indices of the set bits, lowest first. As a game's [`Moves`](crate::GameState::Moves), it
/// is the fastest kind of list.
///
/// ```
/// use gametree::Bits;
///
/// let (all, taken) = (0b1111, 0b0110);
/// assert_eq!(Bits::new(all & !taken).collect::<Vec<u8>>(), [0, 3]);
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "bitboard", alias = "bitset")]
pub struct Bits(u64);

impl Bits {
    /// The set that these bits stand for.
    #[inline]
    #[must_use]
    pub const fn new(bits: u64) -> Self {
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

impl ExactSizeIterator for Bits {}

impl std::iter::FusedIterator for Bits {}

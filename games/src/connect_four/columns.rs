//! An ordered move list that fits in a register.

/// Columns in the order to try them.
#[derive(Clone, Debug)]
pub struct Columns(
    /// One byte per column, from the lowest byte up: 8 times its priority, plus the column.
    u64,
);

impl Iterator for Columns {
    type Item = u8;

    #[inline]
    fn next(&mut self) -> Option<u8> {
        let column = (self.0 != 0).then_some(self.0 as u8 & 7);
        self.0 >>= 8;
        column
    }
}

impl Columns {
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn only(column: u8) -> Self {
        Self(8 + u64::from(column))
    }

    /// Inserts a column after all columns of the same or higher priority.
    #[inline]
    pub(super) fn insert(&mut self, priority: u32, column: u8) {
        const ONES: u64 = 0x0101_0101_0101_0101;
        let (order, priority) = (self.0, u64::from(priority.min(14) + 1) << 3);
        // A mask of the bytes that stay. The others move up to make room.
        let stay = (((order | ONES << 7) - priority * ONES) >> 7 & ONES) * 0xff;
        self.0 =
            order & stay | ((priority | u64::from(column)) * (stay + 1)) | (order & !stay) << 8;
    }
}

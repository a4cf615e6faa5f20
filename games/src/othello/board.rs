//! Bitboards: sets of cells. Bit 0 is a1, bit 7 is h1, and bit 63 is h8.

const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;
/// The shift of each axis, and the cells that can lie between two others on it.
const AXES: [(u32, u64); 4] =
    [(1, INNER_COLUMNS), (7, INNER_COLUMNS), (8, u64::MAX), (9, INNER_COLUMNS)];

/// The unbroken runs of `discs` that start next to `from`, in both directions of an axis.
#[inline(always)]
fn runs(from: u64, discs: u64, shift: u32) -> (u64, u64) {
    let (mut up, mut down) = (discs & from << shift, discs & from >> shift);
    (up, down) = (up | discs & up << shift, down | discs & down >> shift);
    let (pairs_up, pairs_down) = (discs & discs << shift, discs & discs >> shift);
    for _ in 0..2 {
        (up, down) = (up | pairs_up & up << (2 * shift), down | pairs_down & down >> (2 * shift));
    }
    (up, down)
}

/// The empty cells at which a disc of `mine` would flip some of `theirs`.
#[inline]
pub(super) fn playable(mine: u64, theirs: u64) -> u64 {
    let mut cells = 0;
    for (shift, between) in AXES {
        let (up, down) = runs(mine, theirs & between, shift);
        cells |= up << shift | down >> shift;
    }
    cells & !(mine | theirs)
}

/// The discs of `theirs` that a new `disc` encloses with `mine`.
#[inline]
pub(super) fn flips(disc: u64, mine: u64, theirs: u64) -> u64 {
    let mut flipped = 0;
    for (shift, between) in AXES {
        let (up, down) = runs(disc, theirs & between, shift);
        flipped |= if up << shift & mine == 0 { 0 } else { up };
        flipped |= if down >> shift & mine == 0 { 0 } else { down };
    }
    flipped
}

/// The given cells together with all their neighbours.
#[inline]
pub(super) fn dilate(cells: u64) -> u64 {
    let row = cells | (cells & 0x7f7f_7f7f_7f7f_7f7f) << 1 | (cells & 0xfefe_fefe_fefe_fefe) >> 1;
    row | row << 8 | row >> 8
}

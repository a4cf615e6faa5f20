//! The types that a puzzle may score in.

use std::fmt::Debug;
use std::hash::Hash;

/// A puzzle's score: an integer of up to 64 bits, or `()` for no score. The trait is sealed.
///
/// A search adds scores in 64 bits whatever the type, so only the answer has to fit it. A sum that
/// does not fit 64 bits, or lies within two of the end of their range, is
/// [`Error::Overflow`](crate::Error::Overflow).
///
/// ```
/// use gametree::Score;
///
/// assert_eq!(<u8 as Score>::ZERO, 0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a score",
    note = "use an integer of up to 64 bits, or `()` for no score; scale fractions to integers"
)]
#[doc(alias = "cost")]
pub trait Score: Widen + Copy + Ord + Hash + Debug + Send + Sync + 'static {
    /// The score that adds nothing.
    const ZERO: Self;
}

/// Seals [`Score`], and converts it to and from a type that holds every score.
pub trait Widen: Sized {
    #[doc(hidden)]
    const LEAST: i128;
    #[doc(hidden)]
    const GREATEST: i128;
    #[doc(hidden)]
    fn to_wide(self) -> i128;
    #[doc(hidden)]
    fn from_wide(wide: i128) -> Option<Self>;
}

macro_rules! integer_scores {
    ($($integer:ty)*) => {$(
        impl Score for $integer {
            const ZERO: Self = 0;
        }

        #[allow(clippy::cast_lossless, reason = "`usize` and `isize` have no `From`")]
        impl Widen for $integer {
            const LEAST: i128 = Self::MIN as i128;
            const GREATEST: i128 = Self::MAX as i128;

            #[inline]
            fn to_wide(self) -> i128 {
                self as i128
            }

            #[inline]
            fn from_wide(wide: i128) -> Option<Self> {
                Self::try_from(wide).ok()
            }
        }
    )*};
}

integer_scores!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl Score for () {
    const ZERO: Self = ();
}

impl Widen for () {
    const LEAST: i128 = 0;
    const GREATEST: i128 = 0;

    #[inline]
    fn to_wide(self) -> i128 {
        0
    }

    #[inline]
    fn from_wide(_: i128) -> Option<Self> {
        Some(())
    }
}

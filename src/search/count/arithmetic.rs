//! How a count adds up plays: each once, or with weights, a modulus or both.

use crate::game::{Puzzle, Widen};
use crate::run::mode::{Plain, Weighted};
use crate::run::{Halt, SearchFault, gain};
use crate::table::Compact;

/// In a weighted count, this stands for any number that does not fit. It is not yet an overflow: it
/// may be multiplied by 0, or lead to no play.
const TOO_MANY: u128 = u128::MAX - 1;

/// What `.weighted()` and `.modulo()` have set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CountOptions {
    pub(super) has_weights: bool,
    pub(super) modulus: Option<u64>,
}

/// The number of plays from a position on. It is packed, so that it adds no padding to a table
/// entry.
#[derive(Clone, Copy)]
#[repr(C, packed(8))]
pub(crate) struct Plays(pub(super) u128);

/// The last type parameter of `Count`. It is a type, so that a plain count does no multiplication.
pub(crate) trait Arithmetic {
    /// What a position needs to know about the weights of the line that leads to it.
    type Weights: Copy;

    const EMPTY_LINE: Self::Weights;

    /// The weights of `line` followed by a move. Only a weighted count asks for its `score`.
    fn extend<G: Puzzle>(
        options: CountOptions,
        line: Self::Weights,
        score: impl FnOnce() -> G::Score,
    ) -> Result<Self::Weights, Halt>;

    fn end_weight<G: Puzzle>(options: CountOptions, end: G::Score) -> Result<u128, Halt>;

    /// Adds to `total` the `plays` that start at the end of `line`.
    fn add_to_total(
        options: CountOptions,
        total: u128,
        line: Self::Weights,
        plays: u128,
    ) -> Result<u128, Halt>;

    /// Adds to a position's `plays` those of one child.
    fn add_child(options: CountOptions, plays: u128, child: Self::Weights, more: u128) -> u128;
}

impl Arithmetic for Plain {
    type Weights = ();

    const EMPTY_LINE: () = ();

    #[inline(always)]
    fn extend<G: Puzzle>(
        _: CountOptions,
        (): (),
        score: impl FnOnce() -> G::Score,
    ) -> Result<(), Halt> {
        if G::REFUSES_NEGATIVE_COSTS { gain::check_sign::<G>(score()) } else { Ok(()) }
    }

    #[inline(always)]
    fn end_weight<G: Puzzle>(_: CountOptions, _: G::Score) -> Result<u128, Halt> {
        Ok(1)
    }

    #[inline(always)]
    fn add_to_total(_: CountOptions, total: u128, (): (), plays: u128) -> Result<u128, Halt> {
        total.checked_add(plays).ok_or(Halt::Fault(SearchFault::Overflow))
    }

    /// The total already includes both numbers, so their sum fits.
    #[inline(always)]
    fn add_child(_: CountOptions, plays: u128, (): (), more: u128) -> u128 {
        plays + more
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LineWeights {
    /// The product of the weights of all its moves.
    product: Plays,
    last_move: u64,
}

impl Arithmetic for Weighted {
    type Weights = LineWeights;

    const EMPTY_LINE: LineWeights = LineWeights { product: Plays(1), last_move: 1 };

    #[inline(always)]
    fn extend<G: Puzzle>(
        options: CountOptions,
        line: LineWeights,
        score: impl FnOnce() -> G::Score,
    ) -> Result<LineWeights, Halt> {
        let last_move = options.weight::<G>(score())?;
        Ok(LineWeights {
            product: Plays(options.times(line.product.0, last_move.into())),
            last_move,
        })
    }

    #[inline(always)]
    fn end_weight<G: Puzzle>(options: CountOptions, end: G::Score) -> Result<u128, Halt> {
        Ok(options.times(1, options.weight::<G>(end)?.into()))
    }

    #[inline(always)]
    fn add_to_total(
        options: CountOptions,
        total: u128,
        line: LineWeights,
        plays: u128,
    ) -> Result<u128, Halt> {
        match options.plus(total, options.times(line.product.0, plays)) {
            TOO_MANY => Err(SearchFault::Overflow.into()),
            total => Ok(total),
        }
    }

    #[inline(always)]
    fn add_child(options: CountOptions, plays: u128, child: LineWeights, more: u128) -> u128 {
        options.plus(plays, options.times(child.last_move.into(), more))
    }
}

impl CountOptions {
    #[inline(always)]
    fn weight<G: Puzzle>(self, score: G::Score) -> Result<u64, Halt> {
        if !self.has_weights || gain::is_unscored::<G>() {
            return Ok(1);
        }
        u64::try_from(score.to_wide()).or(Err(SearchFault::NegativeWeight.into()))
    }

    /// With a modulus, `one` and `other` are below 2^64.
    #[inline(always)]
    fn times(self, one: u128, other: u128) -> u128 {
        if (one | other) >> 64 != 0 {
            return one.saturating_mul(other).min(TOO_MANY);
        }
        let product = u128::from(one as u64) * u128::from(other as u64);
        match (self.modulus, u64::try_from(product)) {
            (Some(modulus), Ok(small)) if small >= modulus => (small % modulus).into(),
            (Some(modulus), Err(_)) => product % u128::from(modulus),
            _ => product,
        }
    }

    /// With a modulus, `one` and `other` are below it.
    #[inline(always)]
    fn plus(self, one: u128, other: u128) -> u128 {
        let sum = one.saturating_add(other);
        match self.modulus {
            None => sum.min(TOO_MANY),
            Some(modulus) => sum.checked_sub(modulus.into()).unwrap_or(sum),
        }
    }
}

impl Compact for Plays {
    const BLANK: Self = Self(u128::MAX);

    #[inline(always)]
    fn is_blank(self) -> bool {
        self.0 == u128::MAX
    }

    #[inline(always)]
    fn encode(self) -> u64 {
        u64::try_from(self.0).unwrap_or(u64::MAX)
    }

    #[inline(always)]
    fn decode(code: u32) -> Self {
        Self(code.into())
    }
}

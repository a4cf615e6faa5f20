//! The types that a general game may pay in.

use std::fmt::Debug;

/// What a [`GeneralGame`](crate::GeneralGame) pays: `f64` for one player, [`ZeroSum`] for two
/// opponents, or `[f64; N]` with a number for each of N players. The trait is sealed.
///
/// ```
/// fn accepts(_: impl gametree::Payoff) {}
///
/// accepts(2.5);
/// accepts(gametree::ZeroSum(-1.0));
/// accepts([1.0, 0.0, 0.0]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a payoff",
    note = "use `f64` for one player, `ZeroSum` for two opponents, or `[f64; N]` for N players"
)]
#[doc(alias = "utility")]
pub trait Payoff: Parts + Copy + PartialEq + Debug + Send + Sync + 'static {}

/// What player 0 wins from player 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct ZeroSum(pub f64);

/// The payoffs that are one number.
#[diagnostic::on_unimplemented(
    message = "`.cycles` cannot search a game that pays in `{Self}`",
    note = "it needs a `Payoff` of `f64` or `ZeroSum`; give other games a `.depth(n)`"
)]
pub trait Scalar: Payoff {}

/// Seals [`Payoff`], and does arithmetic on its components.
#[doc(hidden)]
pub trait Parts: Copy {
    const PLAYERS: usize;
    const IS_SCALAR: bool;

    fn splat(number: f64) -> Self;
    fn parts(&self) -> &[f64];
    fn parts_mut(&mut self) -> &mut [f64];

    /// 1 if the player maximizes their component, and -1 if they minimize it.
    #[inline(always)]
    fn sign_for(player: usize) -> f64 {
        if Self::IS_SCALAR && player == 1 { -1.0 } else { 1.0 }
    }

    /// The index of the player's component.
    #[inline(always)]
    fn index_of(player: usize) -> usize {
        if Self::IS_SCALAR { 0 } else { player }
    }

    /// The payoff from the player's point of view.
    #[inline(always)]
    fn seen_by(self, player: usize) -> f64 {
        self.parts()[Self::index_of(player)] * Self::sign_for(player)
    }

    #[inline(always)]
    fn zip_parts(mut self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        for (part, &other) in self.parts_mut().iter_mut().zip(other.parts()) {
            *part = combine(*part, other);
        }
        self
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.zip_parts(other, |one, other| one + other)
    }

    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        self.zip_parts(self, |part, _| part * factor)
    }

    #[inline(always)]
    fn is_all_finite(self) -> bool {
        self.parts().iter().all(|part| part.is_finite())
    }
}

macro_rules! scalar_payoff {
    ($payoff:ty, $players:literal, $new:expr $(, $field:tt)?) => {
        impl Payoff for $payoff {}
        impl Scalar for $payoff {}

        impl Parts for $payoff {
            const PLAYERS: usize = $players;
            const IS_SCALAR: bool = true;

            #[inline(always)]
            fn splat(number: f64) -> Self {
                $new(number)
            }

            #[inline(always)]
            fn parts(&self) -> &[f64] {
                std::slice::from_ref(&(*self)$(.$field)?)
            }

            #[inline(always)]
            fn parts_mut(&mut self) -> &mut [f64] {
                std::slice::from_mut(&mut (*self)$(.$field)?)
            }
        }
    };
}

scalar_payoff!(f64, 1, f64::from);
scalar_payoff!(ZeroSum, 2, ZeroSum, 0);

impl<const N: usize> Payoff for [f64; N] {}

impl<const N: usize> Parts for [f64; N] {
    const PLAYERS: usize = N;
    const IS_SCALAR: bool = false;

    #[inline(always)]
    fn splat(number: f64) -> Self {
        [number; N]
    }

    #[inline(always)]
    fn parts(&self) -> &[f64] {
        self
    }

    #[inline(always)]
    fn parts_mut(&mut self) -> &mut [f64] {
        self
    }
}

//! Stands in for `resumable` without the feature `checkpoint`, when a search stays in its process.

#[derive(Clone, Debug)]
pub(crate) struct ResumeOptions;

impl ResumeOptions {
    pub(crate) const NONE: Self = Self;
}

pub(crate) trait Resumable<G> {}

impl<G, T> Resumable<G> for T {}

macro_rules! checkpoint_methods {
    ($($search:tt)*) => {};
}

pub(crate) use checkpoint_methods;

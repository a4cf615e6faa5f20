//! How a bucket is guarded: not at all on one thread, and by a lock of its own on several.

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

pub(crate) trait Lock {
    const SHARED: bool;
    type Cell<T>;
    fn cell<T>(value: T) -> Self::Cell<T>;
    fn with<T, R>(cell: &Self::Cell<T>, action: impl FnOnce(&mut T) -> R) -> R;
}

pub(crate) struct Local;

impl Lock for Local {
    const SHARED: bool = false;
    type Cell<T> = RefCell<T>;

    #[inline(always)]
    fn cell<T>(value: T) -> RefCell<T> {
        RefCell::new(value)
    }

    #[inline(always)]
    fn with<T, R>(cell: &RefCell<T>, action: impl FnOnce(&mut T) -> R) -> R {
        action(&mut cell.borrow_mut())
    }
}

/// The lock lies beside the entries, in a cache line that a probe loads anyway.
pub(crate) struct Shared;

impl Lock for Shared {
    const SHARED: bool = true;
    type Cell<T> = Mutex<T>;

    #[inline(always)]
    fn cell<T>(value: T) -> Mutex<T> {
        Mutex::new(value)
    }

    #[inline(always)]
    fn with<T, R>(cell: &Mutex<T>, action: impl FnOnce(&mut T) -> R) -> R {
        // A key that panics while compared leaves the bucket whole, and ends the search anyway.
        action(&mut cell.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

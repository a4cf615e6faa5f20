//! What speed needs from the machine: huge pages, prefetching, and the size of the call stack.
//!
//! This is the crate's only `unsafe`. `docs/performance.md` gives what each is worth. Other
//! systems, and `--cfg gametree_portable`, get the safe fallbacks.

#![allow(unsafe_code)]

pub(crate) use memory::{Pages, advise_huge_pages, stack_below};

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Starts loading the first `LINES` cache lines of `item`, which may be any address.
#[inline(always)]
pub(crate) fn prefetch<T, const LINES: usize>(item: *const T) {
    #[cfg(all(target_arch = "x86_64", not(gametree_portable)))]
    for line in 0..LINES.min(size_of::<T>().div_ceil(64)) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 has SSE.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(item.cast::<i8>().wrapping_add(line * 64)) };
    }
    let _ = item;
}

/// Zeros that take no memory until they are written. `None` if the system has none to give.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Option<Vec<T>> {
    bytemuck::try_zeroed_vec(len).ok()
}

#[cfg(all(target_os = "linux", not(gametree_portable)))]
mod memory {
    use std::alloc::{Layout, alloc, dealloc};
    use std::mem::MaybeUninit;
    use std::ops::{Deref, Range};
    use std::ptr::NonNull;

    use super::HUGE_PAGE;

    /// The bytes of this thread's call stack that are left below `address`, if it lies there.
    pub(crate) fn stack_below(address: usize) -> Option<usize> {
        thread_local!(static STACK: Option<Range<usize>> = thread_stack());
        let stack = STACK.try_with(Clone::clone).ok()??;
        stack.contains(&address).then(|| address - stack.start)
    }

    fn thread_stack() -> Option<Range<usize>> {
        let (mut attributes, mut low, mut size) = (MaybeUninit::uninit(), std::ptr::null_mut(), 0);
        // SAFETY: the attributes are read and destroyed only once the first call has filled them.
        let failed = unsafe {
            if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
                return None;
            }
            let failed =
                libc::pthread_attr_getstack(attributes.as_ptr(), &raw mut low, &raw mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
            failed
        };
        (failed == 0).then(|| low.addr()..low.addr() + size)
    }

    /// Asks for huge pages under a list that has room for some.
    pub(crate) fn advise_huge_pages<T>(list: &Vec<T>) {
        // Advice for only a part would split the mapping, which could then not grow in place.
        let (start, bytes) = (list.as_ptr().cast::<u8>(), list.capacity() * size_of::<T>());
        let offset = start.addr() % 4096;
        if bytes >= HUGE_PAGE {
            advise(start.wrapping_sub(offset), offset + bytes);
        }
    }

    fn advise(start: *const u8, bytes: usize) {
        // SAFETY: the advice changes no content. A kernel that refuses it leaves ordinary pages.
        unsafe { libc::madvise(start.cast_mut().cast(), bytes, libc::MADV_HUGEPAGE) };
    }

    /// A boxed slice that lies on a huge page if it nearly fills one.
    pub(crate) struct Pages<T> {
        items: NonNull<[T]>,
        layout: Layout,
    }

    // SAFETY: `Pages` owns its items, as a `Box<[T]>` does.
    unsafe impl<T: Send> Send for Pages<T> {}
    // SAFETY: a shared `Pages` gives out only `&[T]`.
    unsafe impl<T: Sync> Sync for Pages<T> {}

    impl<T> Pages<T> {
        /// `None` if the system has no memory to give.
        pub(crate) fn new(len: usize, item: impl Fn() -> T) -> Option<Self> {
            let array = Layout::array::<T>(len).ok().filter(|array| array.size() > 0)?;
            let huge = (HUGE_PAGE - HUGE_PAGE / 32..=HUGE_PAGE).contains(&array.size());
            let layout = array.align_to(if huge { HUGE_PAGE } else { 1 }).ok()?.pad_to_align();
            // SAFETY: the layout's size is not zero.
            let first = NonNull::new(unsafe { alloc(layout) })?.cast::<T>();
            if huge {
                advise(first.as_ptr().cast(), layout.size());
            }
            for index in 0..len {
                // SAFETY: the allocation has room for `len` items, and is aligned for them.
                unsafe { first.add(index).write(item()) };
            }
            Some(Self { items: NonNull::slice_from_raw_parts(first, len), layout })
        }
    }

    impl<T> Deref for Pages<T> {
        type Target = [T];

        #[inline(always)]
        fn deref(&self) -> &[T] {
            // SAFETY: `new` wrote every item, and they live until `drop`.
            unsafe { self.items.as_ref() }
        }
    }

    impl<T> Drop for Pages<T> {
        fn drop(&mut self) {
            // SAFETY: the items are valid and never used again, and `layout` allocated them.
            unsafe {
                self.items.drop_in_place();
                dealloc(self.items.as_ptr().cast(), self.layout);
            }
        }
    }
}

#[cfg(not(all(target_os = "linux", not(gametree_portable))))]
mod memory {
    pub(crate) fn stack_below(_: usize) -> Option<usize> {
        None
    }

    pub(crate) fn advise_huge_pages<T>(_: &Vec<T>) {}

    pub(crate) struct Pages<T>(Vec<T>);

    impl<T> Pages<T> {
        /// `None` if the system has no memory to give.
        pub(crate) fn new(len: usize, item: impl Fn() -> T) -> Option<Self> {
            let mut items = Vec::new();
            items.try_reserve_exact(len).ok()?;
            items.resize_with(len, item);
            Some(Self(items))
        }
    }

    impl<T> std::ops::Deref for Pages<T> {
        type Target = [T];

        #[inline(always)]
        fn deref(&self) -> &[T] {
            &self.0
        }
    }
}

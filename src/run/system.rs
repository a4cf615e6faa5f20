//! What the crate needs from the machine: huge pages, prefetching and the size of the call stack
//! for speed, and also signal handlers and MPI's buffers.
//!
//! This is the crate's only `unsafe`. `docs/performance.md` gives what the first three are worth. Other
//! systems, and `--cfg gametree_portable`, get the safe fallbacks.

#![allow(unsafe_code)]

pub(crate) use memory::{Pages, advise_huge_pages, stack_below};
#[cfg(feature = "cli")]
pub(crate) use signals::{Disposition, SignalHandlers, disposition};
#[cfg(feature = "mpi")]
pub(crate) use transfer::Transfer;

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

/// `signal-hook` cannot remove a handler, so a program that goes on would never get its own
/// behaviour back.
#[cfg(feature = "cli")]
mod signals {
    use std::ffi::c_int;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
    use std::sync::{Arc, PoisonError, RwLock};

    use libc::sighandler_t;

    struct Listener {
        cancelled: Arc<AtomicBool>,
        interruptible: Arc<AtomicBool>,
        exit_status: c_int,
    }

    static LISTENER: RwLock<Option<Listener>> = RwLock::new(None);

    /// What a signal does to the process.
    #[derive(PartialEq, Eq)]
    pub(crate) enum Disposition {
        Default,
        Ignored,
        Handled,
    }

    pub(crate) fn disposition(signal: c_int) -> Disposition {
        match handler_of(signal) {
            libc::SIG_DFL => Disposition::Default,
            libc::SIG_IGN => Disposition::Ignored,
            _ => Disposition::Handled,
        }
    }

    #[cfg(unix)]
    fn handler_of(signal: c_int) -> sighandler_t {
        // SAFETY: zeros are a valid `sigaction`, and a call without a new action only reads.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut action);
            action.sa_sigaction
        }
    }

    #[cfg(windows)]
    fn handler_of(signal: c_int) -> sighandler_t {
        // SAFETY: `SIG_GET` only reads.
        unsafe { libc::signal(signal, libc::SIG_GET) }
    }

    fn own_handler() -> sighandler_t {
        on_signal as extern "C" fn(c_int) as sighandler_t
    }

    /// Returns the earlier handler.
    fn catch(signal: c_int) -> sighandler_t {
        // SAFETY: `on_signal` neither blocks nor allocates, so it may interrupt any code.
        unsafe { libc::signal(signal, own_handler()) }
    }

    extern "C" fn on_signal(signal: c_int) {
        if cfg!(windows) {
            // Windows removes a handler when it calls it.
            catch(signal);
        }
        let Ok(listener) = LISTENER.try_read() else { return };
        let Some(Listener { cancelled, interruptible, exit_status }) = &*listener else { return };
        // A second Ctrl-C ends the program at once. The other signals do not, because programs
        // often send them twice.
        let is_second_ctrl_c = cancelled.swap(true, SeqCst) && signal == libc::SIGINT;
        if is_second_ctrl_c || interruptible.load(SeqCst) {
            // SAFETY: `_exit` is async-signal-safe.
            unsafe { libc::_exit(*exit_status) };
        }
    }

    /// Catches signals until it is dropped. It holds each signal with its earlier handler.
    pub(crate) struct SignalHandlers(Vec<(c_int, sighandler_t)>);

    impl SignalHandlers {
        /// Makes each of `signals` set `cancelled`, or exit while `interruptible` is set. `None` if
        /// another thread is listening already.
        pub(crate) fn install(
            signals: impl Iterator<Item = c_int>,
            cancelled: Arc<AtomicBool>,
            interruptible: Arc<AtomicBool>,
            exit_status: c_int,
        ) -> Option<Self> {
            match &mut *LISTENER.write().unwrap_or_else(PoisonError::into_inner) {
                Some(_) => return None,
                vacant => *vacant = Some(Listener { cancelled, interruptible, exit_status }),
            }
            Some(Self(signals.map(|signal| (signal, catch(signal))).collect()))
        }
    }

    impl Drop for SignalHandlers {
        fn drop(&mut self) {
            for &(signal, earlier) in &self.0 {
                // A handler that the program has installed in the meantime stays.
                if handler_of(signal) == own_handler() {
                    // SAFETY: `earlier` was the handler of this signal before.
                    unsafe { libc::signal(signal, earlier) };
                }
            }
            *LISTENER.write().unwrap_or_else(PoisonError::into_inner) = None;
        }
    }
}

/// The `mpi` crate lets a transfer outlast its caller only if the buffer lives for ever.
#[cfg(feature = "mpi")]
mod transfer {
    use std::ptr::NonNull;

    use mpi::Rank;
    use mpi::point_to_point::{Message, Status};
    use mpi::request::{Request, StaticScope};
    use mpi::topology::SimpleCommunicator;
    use mpi::traits::{Communicator, Destination, Equivalence};

    type StaticRequest = Request<'static, [u8]>;

    /// A nonblocking send or receive that owns its buffer. If it is dropped before it is complete,
    /// the buffer is leaked, because MPI may still use it.
    pub(crate) struct Transfer {
        /// `Some` while MPI has the buffer.
        pending: Option<(StaticRequest, NonNull<[u8]>)>,
        bytes: Vec<u8>,
    }

    impl Transfer {
        pub(crate) fn send(rank: Rank, bytes: Vec<u8>) -> Self {
            let world = SimpleCommunicator::world();
            Self::start(bytes, |bytes| {
                world.process_at_rank(rank).immediate_send(StaticScope, bytes)
            })
        }

        pub(crate) fn receive(message: Message, status: Status) -> Self {
            let bytes = vec![0; status.count(u8::equivalent_datatype()) as usize];
            Self::start(bytes, |bytes| message.immediate_matched_receive_into(StaticScope, bytes))
        }

        fn start(bytes: Vec<u8>, start: impl FnOnce(&'static mut [u8]) -> StaticRequest) -> Self {
            let mut buffer = NonNull::from(Box::leak(bytes.into_boxed_slice()));
            // SAFETY: both callers give the reference only to the request, and the buffer is not
            // touched again until that request is gone.
            let request = start(unsafe { buffer.as_mut() });
            Self { pending: Some((request, buffer)), bytes: Vec::new() }
        }

        pub(crate) fn is_complete(&mut self) -> bool {
            if let Some((request, buffer)) = self.pending.take() {
                match request.test() {
                    // SAFETY: the buffer came from a `Box`, and its only borrower is gone.
                    Ok(_) => self.bytes = unsafe { Box::from_raw(buffer.as_ptr()) }.into_vec(),
                    Err(request) => self.pending = Some((request, buffer)),
                }
            }
            self.pending.is_none()
        }

        /// The message, which is empty until the transfer is complete.
        pub(crate) fn into_bytes(mut self) -> Vec<u8> {
            std::mem::take(&mut self.bytes)
        }
    }

    impl Drop for Transfer {
        fn drop(&mut self) {
            // Dropping an incomplete request would panic.
            std::mem::forget(self.pending.take());
        }
    }
}

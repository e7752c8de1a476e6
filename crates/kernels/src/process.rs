//! What the program needs from the system, and safe Rust cannot ask for.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

/// Whether this process ignores a signal, as it does with SIGHUP under `nohup`.
#[cfg(unix)]
pub fn is_signal_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, which is plain data. With a null pointer for the new
    // action, the call changes nothing and only fills in `current`.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

/// The system's allocator, except that running out of memory ends the program with a message and
/// status 1. Rust would abort, and dump core.
pub struct ExitWhenOutOfMemory;

fn checked(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() {
        // Stderr is not buffered, so this allocates nothing.
        let _ = std::io::stderr().write_all(
            b"error: out of memory; raise the limit (such as `ulimit -v`), or use fewer --threads\n",
        );
        std::process::exit(1);
    }
    pointer
}

// SAFETY: every call goes to `System` with the caller's arguments, and `checked` never unwinds.
unsafe impl GlobalAlloc for ExitWhenOutOfMemory {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of `alloc`.
        checked(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of `alloc_zeroed`.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the contract of `realloc`, and `System` made the pointer.
        checked(unsafe { System.realloc(pointer, layout, new_size) })
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract of `dealloc`, and `System` made the pointer.
        unsafe { System.dealloc(pointer, layout) }
    }
}

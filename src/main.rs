//! The `chaincheck` command.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    chaincheck::cli::main()
}

/// The system's allocator, except that running out of memory is a refusal and not an abort.
struct Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

// SAFETY: every call goes to `System` unchanged, and `granted` neither allocates nor unwinds.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        out_of_memory()
    }
    if size >= WORTH_HUGE_PAGES {
        ask_for_huge_pages(block, size);
    }
    block
}

/// In bytes.
const WORTH_HUGE_PAGES: usize = 4_000_000;

/// Large chains are read out of order, and with small pages much of the time goes on finding them.
#[cold]
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn ask_for_huge_pages(block: *mut u8, size: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: this advice changes neither the contents of memory nor who may use it, and may fail.
    unsafe {
        let before = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::madvise(block.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE);
    }
}

#[cold]
fn out_of_memory() -> ! {
    let message = "error: this job needs more memory than the system's limit allows\n  \
        help: check a smaller instance, or raise that limit; \
        a lower --max-memory shows which line is too large\n";
    let _ = std::io::stderr().write_all(message.as_bytes());
    std::process::exit(2)
}

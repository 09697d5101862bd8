//! Gives large allocations huge pages.
//!
//! Faulting in 2 MB of ordinary pages takes longer than validating and solving what they hold. Where
//! Linux has huge pages switched off, the advice is refused and ordinary pages do the same job.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::AcqRel, Ordering::Relaxed};

use rustix::mm::{self, Advice, MapFlags, MremapFlags, ProtFlags};

const HUGE_PAGE: usize = 2 << 20;
/// A smaller block would waste too much of its page.
const LEAST_MAPPED: usize = 900 << 10;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

struct HugePages;

/// Single huge pages that were given back, or null. Unmapping one interrupts every other thread.
static SPARE: [AtomicPtr<u8>; 8] = [const { AtomicPtr::new(ptr::null_mut()) }; 8];

fn take_spare() -> Option<*mut u8> {
    SPARE.iter().map(|slot| slot.swap(ptr::null_mut(), AcqRel)).find(|page| !page.is_null())
}

/// Whether there was room for it.
fn keep_spare(page: *mut u8) -> bool {
    SPARE.iter().any(|slot| slot.compare_exchange(ptr::null_mut(), page, AcqRel, Relaxed).is_ok())
}

/// The length of the mapping for a block that fills about half a huge page or more.
fn mapped_length(size: usize, align: usize) -> Option<usize> {
    // A mapping that has moved is only known to start on an ordinary page.
    (size >= LEAST_MAPPED && align <= 4096).then(|| size.next_multiple_of(HUGE_PAGE))
}

/// Zeroed memory that starts on a huge page's boundary, or null.
fn map(length: usize) -> *mut u8 {
    let access = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: the kernel picks the address, so no existing mapping is touched.
    let Ok(wide) = (unsafe {
        mm::mmap_anonymous(ptr::null_mut(), length + HUGE_PAGE, access, MapFlags::PRIVATE)
    }) else {
        return ptr::null_mut();
    };
    let before = wide.addr().wrapping_neg() % HUGE_PAGE;
    // SAFETY: all three ranges lie in the new mapping, which nothing else knows yet. Unmapping an
    // empty range is refused, and does no harm.
    unsafe {
        let start = wide.byte_add(before);
        let _ = mm::munmap(wide, before);
        let _ = mm::munmap(start.byte_add(length), HUGE_PAGE - before);
        let _ = mm::madvise(start, length, Advice::LinuxHugepage);
        start.cast()
    }
}

// Inlined at every allocation, these functions would add megabytes to the binary.
//
// SAFETY: a block's layout alone decides whether it is a mapping or the system allocator's, so each
// goes back to where it came from. A mapping is at least as long and as aligned as its layout.
unsafe impl GlobalAlloc for HugePages {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match mapped_length(layout.size(), layout.align()) {
            Some(HUGE_PAGE) => take_spare().unwrap_or_else(|| map(HUGE_PAGE)),
            Some(length) => map(length),
            // SAFETY: the caller's promises are those that `System` asks for.
            None => unsafe { System.alloc(layout) },
        }
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        mapped_length(layout.size(), layout.align())
            .map_or_else(|| unsafe { System.alloc_zeroed(layout) }, map)
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match mapped_length(layout.size(), layout.align()) {
            Some(HUGE_PAGE) if keep_spare(block) => {}
            // SAFETY: with this layout the block is a whole mapping, which the caller gives up.
            Some(length) => drop(unsafe { mm::munmap(block.cast(), length) }),
            // SAFETY: with this layout the block came from `System`.
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match [layout.size(), size].map(|size| mapped_length(size, layout.align())) {
            // SAFETY: the block came from `System`, and stays there.
            [None, None] => unsafe { System.realloc(block, layout, size) },
            [Some(old), Some(new)] if old == new => block,
            // SAFETY: the block is a whole mapping, and on failure it stays as it was.
            [Some(old), Some(new)] => unsafe {
                mm::mremap(block.cast(), old, new, MremapFlags::MAYMOVE)
                    .map_or(ptr::null_mut(), |moved| moved.cast())
            },
            // SAFETY: the caller promises that `size` makes a layout. The two blocks are distinct,
            // and each holds the bytes that are copied.
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_bytes_from_any_size_to_any_other() {
        let sizes = [1, LEAST_MAPPED - 1, LEAST_MAPPED, HUGE_PAGE, HUGE_PAGE + 1, 3 * HUGE_PAGE];
        let pattern: Vec<u8> = (0..3 * HUGE_PAGE).map(|index| (index % 251) as u8).collect();
        for (old, new) in sizes.into_iter().flat_map(|old| sizes.map(|new| (old, new))) {
            let mut block = vec![0; old];
            assert!(block.iter().all(|&byte| byte == 0));
            block.copy_from_slice(&pattern[..old]);
            block.truncate(new);
            block.reserve_exact(new - block.len());
            block.extend_from_slice(&pattern[block.len()..new]);
            block.shrink_to_fit();
            assert!(block == pattern[..new], "from {old} to {new}");
        }
    }

    #[test]
    fn an_impossible_size_is_refused_and_the_block_stays() {
        let mut block = vec![7u8; HUGE_PAGE];
        assert!(block.try_reserve_exact(isize::MAX as usize - 2 * HUGE_PAGE).is_err());
        assert!(Vec::<u8>::new().try_reserve_exact(isize::MAX as usize).is_err());
        assert!(block.iter().all(|&byte| byte == 7));
    }
}

//! Runs work beside the caller's, in a process that lives for milliseconds.
//!
//! A scheduler may leave a new thread on its parent's core for longer than that, so that the two run in
//! turn. They are spread once both have had to wait, so [`start`] has them meet before they work.

use std::sync::{Arc, Barrier};
use std::thread::JoinHandle;

/// Starts rayon's pool with the calling thread as one of its own, unless there is a pool already. The
/// caller then shares in parallel work instead of sleeping through it, and one thread less is started.
pub(crate) fn work_in_pool() {
    /// Starting more threads takes longer than they save a command that is this short.
    const MOST: usize = 8;
    /// Work from any other thread needs a worker that is not the caller.
    const FEWEST: usize = 2;
    if rayon::current_thread_index().is_none() {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores.clamp(FEWEST, MOST));
        let _ = pool.use_current_thread().build_global();
    }
}

/// Runs `first` here, and `second` on another thread of the pool if one is free.
pub fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    work_in_pool();
    rayon::join(first, second)
}

/// Starts `work` on a thread of its own, which may outlive the caller.
pub fn start(work: impl FnOnce() + Send + 'static) -> std::io::Result<JoinHandle<()>> {
    let start = Arc::new(Barrier::new(2));
    let theirs = Arc::clone(&start);
    let thread = std::thread::Builder::new().spawn(move || {
        theirs.wait();
        work();
    })?;
    start.wait();
    Ok(thread)
}

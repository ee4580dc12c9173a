//! Runs work beside the caller's, in a process that lives for milliseconds.
//!
//! A scheduler may leave a new thread on its parent's core for longer than that, so that the two run in
//! turn. They are spread once both have had to wait, so each function here has them meet before they work.

use std::sync::{Arc, Barrier};
use std::thread::JoinHandle;

/// Does `here` on this thread and `there` on another. Starting rayon's pool would cost more than it saves.
pub fn beside<A, B: Send>(here: impl FnOnce() -> A, there: impl FnOnce() -> B + Send) -> (A, B) {
    let start = Barrier::new(2);
    let mut other = None;
    // The scope waits for the work alone. Joining the thread would also wait for it to be torn down.
    let own = std::thread::scope(|threads| {
        threads.spawn(|| {
            start.wait();
            other = Some(there());
        });
        start.wait();
        here()
    });
    (own, other.expect("the scope has waited for the work"))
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

//! Plain threads that share a queue.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Result, anyhow};

/// As much as a main thread has, so that a batch reads whatever a single grading reads.
pub const STACK_BYTES: usize = 8 << 20;

/// A thread with a stack of that size.
pub fn new_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// A panic in one request must not end a term's server.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `work` on each item, `jobs` at a time, in the items' order. An error stops the queue.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    jobs: usize,
    work: impl Fn(&'a T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let span = tracing::Span::current();
    let worker = || -> Result<Vec<(usize, R)>> {
        let _entered = span.enter();
        let mut done = Vec::new();
        loop {
            let position = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(position) else {
                return Ok(done);
            };
            let result = work(item).inspect_err(|_| next.store(items.len(), Ordering::Relaxed));
            done.push((position, result?));
        }
    };
    let mut done = thread::scope(|scope| -> Result<_> {
        let start = |_| new_thread().spawn_scoped(scope, worker);
        let threads: Vec<_> = (0..jobs.max(1).min(items.len())).map(start).collect();
        let mut done = Vec::new();
        for thread in threads {
            done.extend(
                thread?
                    .join()
                    .map_err(|_| anyhow!("a thread of the grader failed"))??,
            );
        }
        Ok(done)
    })?;
    done.sort_by_key(|&(position, _)| position);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

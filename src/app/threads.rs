//! Threads with stacks that are deep enough for the limits on nesting.

use std::panic;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::error::{Error, Result};
use crate::base::limits;

const MOST_THREADS: usize = 512;

/// With 0 threads, there is one for each core.
pub(super) fn pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(threads.min(MOST_THREADS))
        .stack_size(limits::STACK_BYTES)
        .build()
        .map_err(Error::no_thread)
}

/// Maps the items on so many threads, of which the caller's is one, and keeps their order.
///
/// A rayon pool would not do: `work` may block, and a thread of a pool that waits for its own tasks
/// starts on further items, so that nothing would bound how many are in memory.
pub(super) fn map_in_order<Item: Sync, Mapped: Send>(
    items: &[Item],
    threads: usize,
    work: impl Fn(&Item) -> Mapped + Sync,
) -> Vec<Mapped> {
    let next = AtomicUsize::new(0);
    let work_until_done = || {
        let mut results = Vec::new();
        loop {
            let position = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(position) else { return results };
            results.push((position, work(item)));
        }
    };

    let mut results = thread::scope(|scope| {
        let mut others = Vec::new();
        for _ in 1..threads.min(items.len()) {
            let builder = thread::Builder::new().stack_size(limits::STACK_BYTES);
            // The share of a thread that cannot be started falls to the rest.
            if let Ok(other) = builder.spawn_scoped(scope, work_until_done) {
                others.push(other);
            }
        }
        let mut results = work_until_done();
        for other in others {
            results.extend(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });

    results.sort_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn results_keep_their_order_and_few_items_are_worked_on_at_once() {
        let running = AtomicUsize::new(0);
        let most_running = AtomicUsize::new(0);
        let items: Vec<u64> = (0..20).rev().collect();
        let results = map_in_order(&items, 3, |item| {
            most_running.fetch_max(running.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            thread::sleep(Duration::from_millis(item % 4));
            running.fetch_sub(1, Ordering::SeqCst);
            *item
        });
        assert_eq!(results, items);
        assert!(most_running.into_inner() <= 3);
    }
}

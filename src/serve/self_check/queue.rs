//! A bounded line of gradings, which plain threads work through.
//!
//! Addresses take turns, so that one student's hundred uploads do not hold up another's first.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};

use crate::parallel::locked;
use crate::process::Cancel;

pub struct Queue {
    capacity: usize,
    capacity_for_one: usize,
    line: Mutex<Line>,
    changed: Condvar,
}

#[derive(Default)]
struct Line {
    waiting: BTreeMap<Turn, Job>,
    /// The round of the job that started last.
    round: u64,
    arrivals: u64,
    is_closed: bool,
}

/// A job's order in the line. An address has at most one job waiting in each round.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    round: u64,
    arrival: u64,
}

struct Job {
    /// An address, or a student who is signed in.
    client: String,
    work: Box<dyn FnOnce() + Send>,
}

/// A place in the line. Dropping it, as a closed connection does, cancels the job.
pub struct Ticket {
    queue: Arc<Queue>,
    turn: Turn,
    watch: Arc<Watch>,
}

/// What a running job shares with the student who waits for it.
#[derive(Default)]
pub struct Watch {
    pub cancel: Cancel,
    /// Why the first run that ran out of time did.
    pub time_out: OnceLock<String>,
}

impl Queue {
    pub fn new(capacity: usize, capacity_for_one: usize) -> Self {
        Self {
            capacity,
            capacity_for_one,
            line: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    /// Puts `work` in line, or gives `None` if there is no room.
    pub fn join(
        self: &Arc<Self>,
        client: impl ToString,
        work: impl FnOnce(&Watch) + Send + 'static,
    ) -> Option<Ticket> {
        let (mut line, client) = (locked(&self.line), client.to_string());
        let own = || line.waiting.iter().filter(|(_, job)| job.client == client);
        if line.waiting.len() >= self.capacity || own().count() >= self.capacity_for_one {
            return None;
        }
        let turn = Turn {
            round: own().next_back().map_or(line.round, |(last, _)| last.round) + 1,
            arrival: line.arrivals,
        };
        let watch = Arc::new(Watch::default());
        let shared = watch.clone();
        let work = Box::new(move || work(&shared));
        line.arrivals += 1;
        line.waiting.insert(turn, Job { client, work });
        self.changed.notify_one();
        let queue = self.clone();
        Some(Ticket { queue, turn, watch })
    }

    /// Runs jobs on this thread until the queue is closed.
    pub fn work(&self) {
        while let Some(job) = self.next_job() {
            // A panic costs one student one report, and must not end a term's server.
            let _ = catch_unwind(AssertUnwindSafe(job.work));
        }
    }

    fn next_job(&self) -> Option<Job> {
        let is_idle = |line: &mut Line| line.waiting.is_empty() && !line.is_closed;
        let line = self.changed.wait_while(locked(&self.line), is_idle);
        let mut line = line.unwrap_or_else(PoisonError::into_inner);
        let (turn, job) = line.waiting.pop_first()?;
        line.round = turn.round;
        Some(job)
    }

    /// Lets the threads end once no job waits.
    pub fn close(&self) {
        locked(&self.line).is_closed = true;
        self.changed.notify_all();
    }
}

impl Ticket {
    pub fn time_out(&self) -> Option<&String> {
        self.watch.time_out.get()
    }

    /// The place in line, where 1 is next. It is 0 once the job has started.
    pub fn place(&self) -> usize {
        let line = locked(&self.queue.line);
        match line.waiting.contains_key(&self.turn) {
            true => line.waiting.range(..=self.turn).count(),
            false => 0,
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.watch.cancel.cancel();
        locked(&self.queue.line).waiting.remove(&self.turn);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join(queue: &Arc<Queue>, client: u8) -> Option<Ticket> {
        queue.join(client, |_| {})
    }

    #[test]
    fn addresses_take_turns() {
        let queue = Arc::new(Queue::new(9, 9));
        let tickets = [1, 1, 1, 2].map(|client| join(&queue, client).unwrap());
        assert_eq!(tickets.each_ref().map(Ticket::place), [1, 3, 4, 2]);
        queue.next_job().unwrap();
        assert_eq!(tickets.each_ref().map(Ticket::place), [0, 2, 3, 1]);
    }

    #[test]
    fn a_full_line_has_room_again_when_someone_leaves() {
        let queue = Arc::new(Queue::new(3, 2));
        let tickets = [1, 1, 1, 2, 3].map(|client| join(&queue, client));
        assert_eq!(
            tickets.each_ref().map(Option::is_some),
            [true, true, false, true, false]
        );
        let cancel = tickets[0].as_ref().unwrap().watch.cancel.clone();
        drop(tickets);
        assert!(cancel.is_cancelled());
        assert_eq!(join(&queue, 3).unwrap().place(), 1);
    }

    #[test]
    fn a_worker_outlives_a_panic() {
        let queue = Arc::new(Queue::new(2, 2));
        let _first = queue.join(1, |_| panic!("on purpose"));
        let second = join(&queue, 1).unwrap();
        queue.close();
        queue.work();
        assert_eq!(second.place(), 0);
    }
}

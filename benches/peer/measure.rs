//! The wall time and the memory of child processes.

use std::fs;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// Peaks in MiB.
#[derive(Default, Clone, Copy)]
pub struct Memory {
    /// All descendants together, with shared pages counted once: compilers and programs too.
    pub total: f64,
    /// The grader's first process alone.
    pub own: f64,
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let (low, high) = (values.len().checked_sub(1)? / 2, values.len() / 2);
    Some((values[low] + values[high]) / 2.0)
}

/// Runs `command` to its end, which must be a success.
pub fn run(mut command: Command) -> Result<()> {
    let output = command.stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed\n{errors}");
    Ok(())
}

pub fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

pub fn in_parallel<T: Send>(
    items: Vec<T>,
    threads: usize,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    let queue = Mutex::new(items.into_iter());
    let next = || queue.lock().expect("no worker panics").next();
    thread::scope(|scope| {
        let worker = || std::iter::from_fn(next).try_for_each(&work);
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(worker)).collect();
        workers
            .into_iter()
            .try_for_each(|one| one.join().expect("no worker panics"))
    })
}

/// Does `work` while sampling the memory of this process's descendants, which slows it somewhat.
pub fn sampled(every: Duration, work: impl FnOnce() -> Result<()>) -> Result<(f64, Memory)> {
    let (stop, stopped) = mpsc::channel::<()>();
    let sampler = thread::spawn(move || {
        let mut peak = Memory::default();
        while stopped.recv_timeout(every) == Err(RecvTimeoutError::Timeout) {
            let children = children_of("self");
            peak.total = peak
                .total
                .max(children.iter().map(|id| tree_size(id)).sum());
            let sizes = children.iter().map(|id| mebibytes(id, "status", "VmHWM:"));
            peak.own = sizes.fold(peak.own, f64::max);
        }
        peak
    });
    let seconds = seconds(work);
    drop(stop);
    let memory = sampler.join().expect("the sampler does not panic");
    Ok((seconds?, memory))
}

fn tree_size(process: &str) -> f64 {
    let below: f64 = children_of(process).iter().map(|id| tree_size(id)).sum();
    below + mebibytes(process, "smaps_rollup", "Pss:")
}

fn children_of(process: &str) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten();
    let lists: String = threads
        .filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("children")).ok())
        .collect();
    lists.split_whitespace().map(str::to_owned).collect()
}

/// 0 for a process that has just ended.
fn mebibytes(process: &str, file: &str, label: &str) -> f64 {
    let text = fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
    let value = text.lines().find_map(|line| line.strip_prefix(label));
    let kibibytes = value.and_then(|value| value.split_whitespace().next()?.parse().ok());
    kibibytes.unwrap_or(0.0) / 1024.0
}

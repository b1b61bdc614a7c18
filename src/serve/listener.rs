//! Listens on the address, prints the link, and serves until Ctrl-C.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::http::StatusCode;
use axum::{Router, middleware};
use tokio::net::TcpListener;

use super::failure::{self, RequestError};
use super::guard::{self, Address};
use crate::process::Cancel;

/// How often the server looks whether Ctrl-C was pressed.
const STOP_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// How many requests are worked on at once. Others wait their turn, so a rush costs no memory for threads.
const MOST_THREADS: usize = 64;

/// Serves `routes`. The first line of stdout is the link, which ends in `path`. The `advice` for
/// the server's address goes to stderr.
pub fn listen(
    routes: Router,
    address: Address,
    path: &str,
    advice: impl FnOnce(&str) -> Result<String>,
    stop: &Cancel,
) -> Result<()> {
    let socket = address.socket;
    let app = routes
        .layer(middleware::from_fn_with_state(
            Arc::new(address),
            guard::check_request,
        ))
        .layer(middleware::from_fn(failure::word_for_client))
        .layer(middleware::map_response(guard::add_headers));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(MOST_THREADS)
        .thread_stack_size(crate::parallel::STACK_BYTES)
        .build()?;
    runtime.block_on(async {
        let listener = TcpListener::bind(socket).await;
        let listener = listener
            .with_context(|| format!("cannot listen on {socket} (--port chooses another port)"))?;
        let mut shown = listener.local_addr()?;
        if shown.ip().is_unspecified() {
            shown.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let advice = advice(&format!("http://{shown}"))?;
        writeln!(std::io::stdout(), "http://{shown}/{path}")?;
        eprintln!("{}\nCtrl-C stops the server.", advice.trim_end());

        let service = app.into_make_service_with_connect_info::<SocketAddr>();
        tokio::spawn(axum::serve(listener, service).into_future());
        while !stop.is_cancelled() {
            tokio::time::sleep(STOP_POLL_INTERVAL).await;
        }
        Ok(())
    })
}

/// Runs `work` on a thread that may block, so that other requests go on.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, RequestError> + Send + 'static,
) -> Result<T, RequestError> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|error| RequestError::new(StatusCode::INTERNAL_SERVER_ERROR, error))?
}

//! Limits how often one address may upload.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::http::HeaderMap;

use crate::parallel::locked;
use crate::serve::guard::FORWARDED_FOR;

const WINDOW: Duration = Duration::from_secs(60);

pub struct RateLimit {
    pub each_minute: usize,
    /// When the current minute began, and each address's uploads in it.
    window: Mutex<(Instant, HashMap<IpAddr, usize>)>,
}

impl RateLimit {
    pub fn new(each_minute: usize) -> Self {
        let window = Mutex::new((Instant::now(), HashMap::new()));
        Self {
            each_minute,
            window,
        }
    }

    /// Counts an upload, and says whether it is within the limit.
    pub fn allows(&self, client: IpAddr, now: Instant) -> bool {
        let mut window = locked(&self.window);
        if now.duration_since(window.0) >= WINDOW {
            *window = (now, HashMap::new());
        }
        let count = window.1.entry(client).or_default();
        *count += 1;
        *count <= self.each_minute
    }
}

/// The student's address. Only a proxy on this machine is believed, and only in what it appended.
pub fn client_address(peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let forwarded = || {
        let list = headers.get_all(FORWARDED_FOR).iter().next_back()?;
        list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()
    };
    let from_proxy = peer.to_canonical().is_loopback().then(forwarded);
    from_proxy.flatten().unwrap_or(peer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_starts_again_each_minute() {
        let limit = RateLimit::new(1);
        let (client, now) = ([127, 0, 0, 1].into(), Instant::now());
        let allowed = [now, now, now + WINDOW].map(|time| limit.allows(client, time));
        assert_eq!(allowed, [true, false, true]);
    }
}

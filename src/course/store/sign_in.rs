//! Personal links, sessions, and whose an account at the OpenID provider is.

use anyhow::Result;
use jiff::SignedDuration;
use rusqlite::params;

use super::{Store, now};
use crate::course::secret::random_hex;

const SESSION_LENGTH: SignedDuration = SignedDuration::from_hours(14 * 24);
/// How many sessions one person may have. A further one ends the oldest.
const MOST_SESSIONS: u32 = 20;
/// How long a nonce is remembered: longer than a sign-in that was begun can be finished.
const NONCE_MEMORY: SignedDuration = SignedDuration::from_hours(24);

/// Tokens are looked up by their hash, so the time that this takes tells nothing of them.
fn hash(token: &str) -> String {
    blake3::hash(token.as_bytes()).to_string()
}

impl Store {
    /// Gives each person's token, and makes those that are missing.
    pub fn link_tokens(&self, people: &[&str]) -> Result<Vec<String>> {
        self.change(|transaction| {
            let token_of = |person: &&str| {
                let new = random_hex(20)?;
                transaction.execute(
                    "INSERT OR IGNORE INTO links VALUES (?, ?, ?)",
                    [person, new.as_str(), &hash(&new)],
                )?;
                Ok(transaction.query_row(
                    "SELECT token FROM links WHERE person = ?",
                    [person],
                    |row| row.get(0),
                )?)
            };
            people.iter().map(token_of).collect()
        })
    }

    /// Makes a person's link and sessions useless, and frees them for another account at the provider.
    pub fn revoke(&self, person: &str) -> Result<()> {
        self.remove_rows(&["links", "sessions", "oidc_people"], person)
    }

    pub fn owner_of_link(&self, token: &str) -> Result<Option<String>> {
        self.value("SELECT person FROM links WHERE hash = ?", [hash(token)])
    }

    /// Gives the new session's token.
    pub fn start_session(&self, person: &str) -> Result<String> {
        let (token, ends) = (random_hex(32)?, now() + SESSION_LENGTH.as_millis() as i64);
        self.change(|transaction| {
            transaction.execute(
                "INSERT INTO sessions VALUES (?, ?, ?)",
                params![hash(&token), person, ends],
            )?;
            transaction.execute(
                "DELETE FROM sessions WHERE ends < ? OR hash IN \
                 (SELECT hash FROM sessions WHERE person = ? ORDER BY ends DESC LIMIT -1 OFFSET ?)",
                params![now(), person, MOST_SESSIONS],
            )?;
            Ok(token)
        })
    }

    pub fn owner_of_session(&self, token: &str) -> Result<Option<String>> {
        let sql = "SELECT person FROM sessions WHERE hash = ? AND ends > ?";
        self.value(sql, params![hash(token), now()])
    }

    pub fn end_session(&self, token: &str) -> Result<()> {
        self.run("DELETE FROM sessions WHERE hash = ?", [hash(token)])
    }

    /// Notes a nonce as used, and says whether it was fresh.
    pub(in crate::course) fn use_nonce(&self, nonce: &str) -> Result<bool> {
        self.change(|transaction| {
            transaction.execute(
                "DELETE FROM used_nonces WHERE time < ?",
                [now() - NONCE_MEMORY.as_millis() as i64],
            )?;
            Ok(transaction.execute(
                "INSERT OR IGNORE INTO used_nonces VALUES (?, ?)",
                params![nonce, now()],
            )? > 0)
        })
    }

    pub(in crate::course) fn owner_of_account(
        &self,
        issuer: &str,
        subject: &str,
    ) -> Result<Option<String>> {
        let sql = "SELECT person FROM oidc_people WHERE issuer = ? AND subject = ?";
        self.value(sql, [issuer, subject])
    }

    /// Ties an account to a person for good, unless another account has them.
    pub(in crate::course) fn tie_account(
        &self,
        issuer: &str,
        subject: &str,
        person: &str,
    ) -> Result<bool> {
        let sql = "INSERT OR IGNORE INTO oidc_people VALUES (?, ?, ?)";
        self.changes_a_row(sql, [issuer, subject, person])
    }
}

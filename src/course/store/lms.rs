//! What the LMS has told us: its people, and the addresses of its services.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::{Transaction, params};

use super::{Store, now, whose};
use crate::course::person::{CourseRole, Person, sections_in};

/// Someone as the LMS describes them. What it leaves out stays as it was.
pub struct LmsMember {
    pub subject: String,
    pub name: Option<String>,
    pub email: Option<String>,
    pub role: CourseRole,
    pub sections: Option<String>,
}

impl Store {
    /// Finds one of the LMS's people, or lists all.
    pub(in crate::course) fn lms_people(&self, id: Option<&str>) -> Result<Vec<Person>> {
        let whose = whose(id);
        let sql = format!(
            "SELECT person, name, email, role, sections FROM lms_people WHERE role IS NOT NULL AND {whose}"
        );
        self.all(&sql, [id], |row| {
            Ok(Person {
                id: row.get(0)?,
                name: row.get(1)?,
                email: row.get(2)?,
                role: CourseRole::parse(&row.get::<_, String>(3)?).unwrap_or_default(),
                sections: sections_in(&row.get::<_, String>(4)?),
            })
        })
    }

    /// Takes in someone who has launched, and gives their id in the course.
    pub(in crate::course) fn admit(
        &self,
        issuer: &str,
        context: &str,
        member: &LmsMember,
    ) -> Result<String> {
        self.change(|transaction| admit(transaction, issuer, context, member))
    }

    /// Takes in a context's whole roster, which was asked for at `asked`. Those whom it lacks have
    /// left, unless they have launched since; their work stays.
    pub(in crate::course) fn set_members(
        &self,
        issuer: &str,
        context: &str,
        members: &[LmsMember],
        asked: Timestamp,
    ) -> Result<()> {
        self.change(|transaction| {
            for member in members {
                admit(transaction, issuer, context, member)?;
            }
            let sql =
                "UPDATE lms_people SET role = NULL WHERE issuer = ? AND context = ? AND seen < ?";
            transaction.execute(sql, params![issuer, context, asked.as_millisecond()])?;
            Ok(())
        })
    }

    /// Lists each context with the address of its roster.
    pub(in crate::course) fn lms_rosters(&self) -> Result<Vec<(String, String)>> {
        self.pairs("SELECT context, url FROM lms_rosters ORDER BY context", [])
    }

    pub(in crate::course) fn set_lms_roster(&self, context: &str, url: &str) -> Result<()> {
        self.run("REPLACE INTO lms_rosters VALUES (?, ?)", [context, url])
    }

    /// Notes the column of the LMS's gradebook that an assignment has. Only `may_replace` moves it to another.
    pub(in crate::course) fn set_line_item(
        &self,
        assignment: &str,
        context: &str,
        url: &str,
        may_replace: bool,
    ) -> Result<()> {
        self.change(|transaction| {
            let sql = "INSERT INTO line_items VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET url = ?3 WHERE ?4 AND url != ?3";
            if transaction.execute(sql, params![assignment, context, url, may_replace])? > 0 {
                let sql = "UPDATE scores SET state = 'waiting', tries = 0, next_try = 0 \
                           WHERE assignment = ? AND person IN (SELECT person FROM lms_people WHERE context = ?)";
                transaction.execute(sql, [assignment, context])?;
            }
            Ok(())
        })
    }
}

fn admit(
    transaction: &Transaction,
    issuer: &str,
    context: &str,
    member: &LmsMember,
) -> Result<String> {
    let (subject, role) = (&member.subject, member.role.name());
    let mut id = format!("lms-{subject}");
    let sql = "SELECT 1 FROM lms_people WHERE person = ? AND issuer != ?";
    if transaction.prepare(sql)?.exists([&id, issuer])? {
        id += &format!("-{}", &blake3::hash(issuer.as_bytes()).to_hex()[..8]);
    }
    let sql = "INSERT INTO lms_people VALUES (?1, ?2, ?3, ?4, coalesce(?5, ?3), coalesce(?6, ''), ?7, coalesce(?8, ''), ?9) \
               ON CONFLICT (issuer, subject) DO UPDATE SET context = ?4, name = coalesce(?5, name), \
               email = coalesce(?6, email), role = ?7, sections = coalesce(?8, sections), seen = ?9 RETURNING person";
    let values = params![
        issuer,
        subject,
        id,
        context,
        member.name,
        member.email,
        role,
        member.sections,
        now()
    ];
    Ok(transaction.query_row(sql, values, |row| row.get(0))?)
}

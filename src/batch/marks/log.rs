//! `marks.jsonl`: the append-only record of marks, and what it comes to.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::event::{
    Event, EventId, EventValue, GroupDecision, Mark, RubricItem, SourceComment, Subject,
};
use crate::batch::folder::{self, BatchFolder, MARKS, MarksLock};
use crate::batch::plan::REGRADE;
use crate::points::Points;

#[derive(Default)]
pub struct MarkLog {
    path: PathBuf,
    events: Vec<Event>,
    positions: HashMap<EventId, usize>,
    replaced: HashSet<EventId>,
    /// For each subject, the positions of the events that nothing replaces.
    current: BTreeMap<Subject, Vec<usize>>,
    /// How many bytes of the file have been read, and the last line of them.
    read: u64,
    last_line: Vec<u8>,
    lines_read: usize,
    /// Whether the file ends in a part of a line, as a killed writer leaves it.
    ends_torn: bool,
}

impl MarkLog {
    /// Reads the folder's record, which is empty if there is no such file.
    pub fn open(folder: &BatchFolder) -> Result<Self> {
        let mut log = Self::empty(folder.file(MARKS));
        log.catch_up()?;
        Ok(log)
    }

    fn empty(path: PathBuf) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    /// Reads the events that were added since the last call. It needs no lock.
    pub fn catch_up(&mut self) -> Result<()> {
        self.read_new_lines()
            .with_context(|| format!("cannot read {}", self.path.display()))
    }

    fn read_new_lines(&mut self) -> Result<()> {
        let mut bytes = Vec::new();
        match File::open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            file => {
                let mut file = file?;
                file.seek(SeekFrom::Start(self.read - self.last_line.len() as u64))?;
                file.read_to_end(&mut bytes)?;
            }
        }
        let Some(new) = bytes.strip_prefix(&self.last_line[..]) else {
            // Another file has been put in its place.
            *self = Self::empty(self.path.clone());
            return self.read_new_lines();
        };
        self.ends_torn = new.last().is_some_and(|&byte| byte != b'\n');
        for line in new.split_inclusive(|&byte| byte == b'\n') {
            // An editor may have put a byte-order mark first, or dropped the last line's end.
            let json = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
            match folder::parse(json.trim_ascii_end()) {
                Ok(event) => self.add(event),
                Err(error) if is_torn(line, &error) => {}
                Err(error) => return Err(damaged(self.lines_read + 1, line, error)),
            }
            if line.ends_with(b"\n") {
                self.read += line.len() as u64;
                self.lines_read += 1;
                self.last_line = line.to_vec();
            }
        }
        Ok(())
    }

    /// Takes in an event without saving it.
    pub fn add(&mut self, event: Event) {
        if self.positions.contains_key(&event.id) {
            return;
        }
        let position = self.events.len();
        self.positions.insert(event.id.clone(), position);
        self.replaced.extend(event.replaces.iter().cloned());
        let current = self.current.entry(event.subject.clone()).or_default();
        self.events.push(event);
        current.push(position);
        current.retain(|&at| !self.replaced.contains(&self.events[at].id));
    }

    /// Adds the events that the record lacks, and returns once they are on the disk.
    pub fn append(&mut self, lock: &MarksLock, events: &[Event]) -> Result<()> {
        self.catch_up()?;
        let mut lines = Vec::new();
        for event in events.iter().filter(|event| self.get(&event.id).is_none()) {
            serde_json::to_writer(&mut lines, event)?;
            lines.push(b'\n');
        }
        if lines.is_empty() {
            return Ok(());
        }
        if self.ends_torn {
            lines.insert(0, b'\n');
        }
        let write = || -> Result<()> {
            let mut file = File::options().create(true).append(true).open(&self.path)?;
            if self.read == 0 {
                lock.folder.give_mode_of_sheet(&self.path);
                folder::sync_folder(lock.folder.root())?;
            }
            file.write_all(&lines)?;
            Ok(file.sync_all()?)
        };
        write().with_context(|| format!("cannot save to {}", self.path.display()))?;
        self.catch_up()
    }

    /// Lists all events, in the order in which they reached this record.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn get(&self, id: &str) -> Option<&Event> {
        Some(&self.events[*self.positions.get(id)?])
    }

    pub fn is_replaced(&self, id: &str) -> bool {
        self.replaced.contains(id)
    }

    /// Lists the events on `subject` that nothing replaces: more than one where markers overlapped.
    pub fn current(&self, subject: &Subject) -> impl Iterator<Item = &Event> + use<'_> {
        let positions = self.current.get(subject).into_iter().flatten();
        positions.map(|&at| &self.events[at])
    }

    /// Lists the current events of the subjects from `first` on, in the subjects' order.
    fn current_from(&self, first: Subject) -> impl Iterator<Item = &Event> {
        let positions = self.current.range(first..).flat_map(|(_, all)| all);
        positions.map(|&at| &self.events[at])
    }

    /// Lists the current events that hold a mark, of all students.
    pub fn all_marks(&self) -> impl Iterator<Item = &Event> {
        let events = self.current_from(Subject::mark("", ""));
        events.filter(|event| event.mark().is_some())
    }

    /// Lists the current events on a student's marks, by criterion. Those that removed one are among them.
    pub fn marks_of(&self, id: &str) -> BTreeMap<&str, Vec<&Event>> {
        let mut marks: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for event in self.current_from(Subject::mark(id, "")) {
            match &event.subject {
                Subject::Mark { student, criterion } if student == id => {
                    marks.entry(&**criterion).or_default().push(event);
                }
                _ => break,
            }
        }
        marks
    }

    /// Lists the marks that stand on one student's criterion.
    pub fn marks_on(&self, subject: &Subject) -> impl Iterator<Item = &Mark> + use<'_> {
        self.current(subject).filter_map(Event::mark)
    }

    pub fn pin_of(&self, id: &str) -> Option<String> {
        let mut marks = self.marks_on(&Subject::mark(id, REGRADE));
        marks.find_map(|mark| mark.pin.clone())
    }

    /// Lists the comments on a student's source, each with its id.
    pub fn comments_of(&self, id: &str) -> BTreeMap<&str, &SourceComment> {
        let events = self.current_from(Subject::comment(id, ""));
        let own = events.take_while(|event| event.subject.student() == Some(id));
        own.filter_map(|event| match (&event.subject, &event.value) {
            (Subject::Comment { id, .. }, Some(EventValue::Comment(comment))) => {
                Some((&**id, comment))
            }
            _ => None,
        })
        .collect()
    }

    /// Finds a rubric item: none if it was removed, and several if copies changed it differently.
    pub fn rubric_item(&self, criterion: &str, id: &str) -> Vec<&RubricItem> {
        let events = self.current(&Subject::rubric_item(criterion, id));
        events.filter_map(Event::rubric_item).collect()
    }

    /// Lists the current events on all rubric items.
    pub fn all_items(&self) -> impl Iterator<Item = &Event> {
        let events = self.current_from(Subject::rubric_item("", ""));
        events.take_while(|event| matches!(event.subject, Subject::RubricItem { .. }))
    }

    /// Lists the decisions that stand, on all groups, each with its event.
    pub fn all_decisions(&self) -> impl Iterator<Item = (&Event, &GroupDecision)> {
        let events = self.current_from(Subject::group("", ""));
        events.filter_map(|event| Some((event, event.decision()?)))
    }

    pub fn decisions(&self, criterion: &str, behaviour: &str) -> Vec<&GroupDecision> {
        let events = self.current(&Subject::group(criterion, behaviour));
        events.filter_map(Event::decision).collect()
    }

    /// Lists the rubric items that a mark has, but for those that were removed.
    pub fn items_of(&self, criterion: &str, mark: &Mark) -> Vec<&RubricItem> {
        let item = |id: &EventId| self.rubric_item(criterion, id).pop();
        mark.items.iter().filter_map(item).collect()
    }

    /// Gives a mark's points: those typed, or else its start or `base`, less its rubric items.
    /// A mere comment has none.
    pub fn points_of(&self, criterion: &str, mark: &Mark, base: Points) -> Option<Points> {
        let items = self.items_of(criterion, mark);
        let start = mark.start.or((!items.is_empty()).then_some(base));
        let left = start.map(|start| start - items.iter().map(|item| item.points).sum());
        mark.points.or(left)
    }
}

/// Whether a line was cut short by a kill or a power cut. Such a mark was never acknowledged.
fn is_torn(line: &[u8], error: &anyhow::Error) -> bool {
    let line = line.trim_ascii_end();
    // A cut within a number is no end of input to the parser, but is a fault at the last byte.
    let is_at_end = |error: &serde_json::Error| {
        let is_open = line.starts_with(b"{") && !line.ends_with(b"}");
        error.is_eof() || (is_open && error.column() >= line.len())
    };
    line.contains(&0) || error.downcast_ref().is_some_and(is_at_end)
}

fn damaged(number: usize, line: &[u8], error: anyhow::Error) -> anyhow::Error {
    // The parser saw this line alone, so its own count of lines would mislead.
    let Some(column) = error.downcast_ref().map(serde_json::Error::column) else {
        return error.context(format!("at line {number}"));
    };
    let start = String::from_utf8_lossy(&line[..line.len().min(60)]);
    anyhow!(
        "line {number} is damaged near column {column}; it starts {:?}. Mend it from a backup, or \
         delete that line, which takes back the one change that it holds",
        start.trim_end()
    )
}

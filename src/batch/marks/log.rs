//! `marks.jsonl`: the append-only record of marks, and what it comes to.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::event::{
    Event, EventId, GroupDecision, Mark, RubricItem, SourceComment, Subject, Value,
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
        let lines = new.split_inclusive(|&byte| byte == b'\n');
        for line in lines.filter(|line| line.ends_with(b"\n")) {
            match folder::parse(line.trim_ascii_end()) {
                Ok(event) => self.add(event),
                Err(error) if is_torn(line, &error) => {}
                Err(error) => {
                    let start = String::from_utf8_lossy(&line[..line.len().min(60)]);
                    return Err(error.context(format!("at the line that starts {start:?}")));
                }
            }
            self.read += line.len() as u64;
            self.last_line = line.to_vec();
        }
        Ok(())
    }

    fn add(&mut self, event: Event) {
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
                // This makes the new file's name last. Not every file system can do it.
                drop(File::open(lock.folder.root()).and_then(|folder| folder.sync_all()));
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

    /// Lists a student's marks, each with its criterion, sorted by that.
    pub fn marks_of(&self, id: &str) -> Vec<(&str, &Mark)> {
        let events = self.current_from(Subject::mark(id, ""));
        let own = events.map_while(|event| match &event.subject {
            Subject::Mark { student, criterion } if student == id => Some((criterion, event)),
            _ => None,
        });
        own.filter_map(|(criterion, event)| Some((criterion.as_str(), event.mark()?)))
            .collect()
    }

    pub fn pin_of(&self, id: &str) -> Option<String> {
        let mut events = self.current(&Subject::mark(id, REGRADE));
        events.find_map(|event| event.mark()?.pin.clone())
    }

    /// Lists the comments on a student's source, each with its id.
    pub fn comments_of(&self, id: &str) -> BTreeMap<&str, &SourceComment> {
        let events = self.current_from(Subject::comment(id, ""));
        let own = events.take_while(|event| event.subject.student() == Some(id));
        own.filter_map(|event| match (&event.subject, &event.value) {
            (Subject::Comment { id, .. }, Some(Value::Comment(comment))) => Some((&**id, comment)),
            _ => None,
        })
        .collect()
    }

    /// Finds a rubric item: none if it was removed, and several if copies changed it differently.
    pub fn rubric_item(&self, criterion: &str, id: &str) -> Vec<&RubricItem> {
        let events = self.current(&Subject::rubric_item(criterion, id));
        let items = events.filter_map(|event| match &event.value {
            Some(Value::RubricItem(item)) => Some(item),
            _ => None,
        });
        items.collect()
    }

    pub fn decisions(&self, criterion: &str, behaviour: &str) -> Vec<&GroupDecision> {
        let events = self.current(&Subject::group(criterion, behaviour));
        let decisions = events.filter_map(|event| match &event.value {
            Some(Value::Group(decision)) => Some(decision),
            _ => None,
        });
        decisions.collect()
    }

    /// Lists the rubric items that a mark has, but for those that were removed.
    pub fn items_of(&self, criterion: &str, mark: &Mark) -> Vec<&RubricItem> {
        let item = |id: &EventId| self.rubric_item(criterion, id).pop();
        mark.items.iter().filter_map(item).collect()
    }

    /// Gives a mark's points: those typed, or else `base` less its rubric items. A draft has none.
    pub fn points_of(&self, criterion: &str, mark: &Mark, base: Points) -> Option<Points> {
        let items = self.items_of(criterion, mark);
        let left = base - items.iter().map(|item| item.points).sum();
        mark.points.or((!items.is_empty()).then_some(left))
    }
}

/// Whether a line was cut short by a kill or a power cut. Such a mark was never acknowledged.
fn is_torn(line: &[u8], error: &anyhow::Error) -> bool {
    let json_error = error.downcast_ref::<serde_json::Error>();
    let is_whole = line.trim_ascii_end().ends_with(b"}") && !line.contains(&0);
    !is_whole || json_error.is_some_and(serde_json::Error::is_eof)
}

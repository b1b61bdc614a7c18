//! Which definitions a piece of code leads to.

use std::collections::{HashMap, HashSet};

use super::definitions::{Definition, Kind};
use super::outline::{Outline, Place, Use};
use crate::language::Language;

/// Without types, `list.add(x)` may or may not call the student's own `add`. Each check takes the
/// reading that favours the student.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Possibly,
    Certainly,
}

/// More overloads of one name than any real program has.
const MOST_OVERLOADS: usize = 64;

/// The definitions that `used` means.
pub fn targets(outline: &Outline, used: &Use, reading: Reading) -> Vec<usize> {
    let named = outline.named(used.name);
    let is_variable = || {
        used.arguments.is_none()
            && used.receiver.is_none()
            && outline.variable(used.name, used.place).is_some()
    };
    if named.is_empty() || is_variable() {
        return Vec::new();
    }
    let mut found: Vec<_> = named.iter().copied().take(MOST_OVERLOADS).collect();
    found.retain(|&at| reaches(outline, used, &outline.definitions[at], reading));
    let fits = |at: &usize| {
        let arity = &outline.definitions[*at].arity;
        used.arguments.is_none_or(|count| arity.contains(&count))
    };
    // A prototype may hold default arguments, so a call that fits no overload can mean any.
    if reading == Reading::Certainly || found.iter().any(fits) {
        found.retain(fits);
    }
    found
}

fn reaches(outline: &Outline, used: &Use, target: &Definition, reading: Reading) -> bool {
    let on_object = used.node.kind() == "field_identifier";
    if reading == Reading::Possibly {
        return target.owner.is_some() || !on_object;
    }
    match (used.receiver, target.owner) {
        _ if target.kind == Kind::Class || target.name.kind() == "operator_name" => false,
        (None, None) => true,
        (None, Some(_)) if used.node.tree.language == Language::Python => false,
        (None | Some("this" | "self"), owner) => owner == outline.class_at(used.place),
        (receiver, owner) => receiver == owner,
    }
}

pub struct Calls(HashMap<Place, HashSet<usize>>);

impl Calls {
    pub fn of(outline: &Outline, reading: Reading) -> Self {
        let mut edges: HashMap<Place, HashSet<usize>> = HashMap::new();
        for used in &outline.uses {
            let targets = targets(outline, used, reading);
            edges.entry(used.place).or_default().extend(targets);
        }
        if reading == Reading::Certainly {
            return Self(edges);
        }
        for (index, member) in outline.definitions.iter().enumerate() {
            let named = member.owner.map_or(&[][..], |owner| outline.named(owner));
            let is_class = |at: &&usize| outline.definitions[**at].kind == Kind::Class;
            for &class in named.iter().take(MOST_OVERLOADS).filter(is_class) {
                // A member's code sets off the initialisers of its class.
                edges.entry(Some(index)).or_default().insert(class);
                if member.is_called_implicitly() {
                    edges.entry(Some(class)).or_default().insert(index);
                }
            }
        }
        Self(edges)
    }

    /// Everything that the code at `starts` calls, directly or not.
    pub fn from(&self, starts: impl IntoIterator<Item = Place>) -> HashSet<Place> {
        let mut reached = HashSet::new();
        let mut waiting: Vec<_> = starts.into_iter().collect();
        while let Some(place) = waiting.pop() {
            let next = self.0.get(&place).into_iter().flatten();
            waiting.extend(next.map(|&at| Some(at)).filter(|&to| reached.insert(to)));
        }
        reached
    }
}

/// The places whose code can run. With no `main`, some driver may call any of them.
pub fn live(outline: &Outline) -> HashSet<Place> {
    let all = 0..outline.definitions.len();
    let is_script = |(node, _): &(super::Node, Place)| node.tree.language == Language::Python;
    let mains = all.clone().filter(|&at| outline.definitions[at].is_main());
    let mut starts: Vec<Place> = mains.map(Some).collect();
    if starts.is_empty() && !outline.nodes.first().is_some_and(is_script) {
        starts.extend(all.map(Some));
    }
    starts.push(None);
    let mut live = Calls::of(outline, Reading::Possibly).from(starts.clone());
    live.extend(starts);
    live
}

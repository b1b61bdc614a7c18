//! Families of lines: those that stand in one place of a reply, in turn or as the rows of a list.

use indexmap::IndexMap;

use crate::output::sentence::{Sentence, stem};
use crate::verify::recorded::Exchange;

/// More templates than this in one situation are data that looks like wording.
const MOST_TEMPLATES: usize = 200;

pub struct Family<'a> {
    /// Each reply of the situation, with its lines there.
    pub shown: Vec<(&'a Exchange<'a>, Vec<&'a Sentence>)>,
    /// Some reply has several of its lines.
    pub is_list: bool,
}

/// The lines of one template.
struct Member<'a> {
    example: &'a Sentence,
    /// Their indices in each reply.
    places: Vec<Vec<usize>>,
}

impl Member<'_> {
    fn repeats(&self) -> bool {
        self.places.iter().any(|places| places.len() > 1)
    }

    fn beside<'m>(
        &'m self,
        other: &'m Self,
    ) -> impl Iterator<Item = (&'m Vec<usize>, &'m Vec<usize>)> {
        self.places.iter().zip(&other.places)
    }

    /// Whether one of its lines stands between two of `other`, and they do not come in step.
    fn takes_turns_with(&self, other: &Self) -> bool {
        let is_among = |(own, theirs): (&Vec<usize>, &Vec<usize>)| {
            let is_inside = |at| theirs.first() < Some(at) && Some(at) < theirs.last();
            own.iter().any(is_inside)
        };
        self.beside(other).any(is_among) && self.beside(other).any(|(a, b)| a.len() != b.len())
    }

    /// How many words two lines share, or `None` if they cannot be two forms of one answer.
    fn likeness(&self, other: &Self) -> Option<usize> {
        let (own, theirs) = (self.example, other.example);
        let mut shared = own.stems();
        shared.retain(|one| theirs.stems().contains(one));
        // A word from a table, such as the numeral `X`, looks like wording.
        let is_bare = |line: &Sentence| line.words.len() <= usize::from(line.is_fixed());
        // `7 is odd` and `8 is even` say no more than `odd` and `even` do.
        let is_about_input = |line: &Sentence| matches!(&line.values[..], [one] if one.words_before < line.words.len() && one.is_input());
        let fits = !shared.is_empty()
            || is_about_input(own) && is_about_input(theirs)
            || own.is_fixed() && theirs.is_fixed()
            || is_bare(own) && is_bare(theirs);
        fits.then_some(shared.len())
    }

    /// How well it fits among `others`, if it does.
    fn fit(&self, others: &[Self]) -> Option<usize> {
        if others[0].repeats() {
            let is_row = |row: &Self| self.takes_turns_with(row) || row.takes_turns_with(self);
            return others.iter().any(is_row).then_some(usize::MAX);
        }
        let mut pairs = others.iter().flat_map(|other| self.beside(other));
        let excludes = pairs.all(|(own, theirs)| own.is_empty() || theirs.is_empty());
        let alike = others.iter().filter_map(|other| self.likeness(other));
        alike.max().filter(|_| excludes)
    }
}

/// The families among the lines of `replies` that are no drawing.
pub fn find<'a>(replies: &'a [Exchange]) -> Vec<Family<'a>> {
    let mut members: IndexMap<&str, Member> = IndexMap::new();
    for (index, reply) in replies.iter().enumerate() {
        for (at, line) in reply.lines.iter().enumerate() {
            let has_room = members.len() < MOST_TEMPLATES || members.contains_key(&*line.template);
            if has_room && !line.is_drawing() {
                let member = members.entry(&line.template).or_insert_with(|| Member {
                    example: line,
                    places: vec![Vec::new(); replies.len()],
                });
                member.places[index].push(at);
            }
        }
    }
    members.sort_by_cached_key(|_, member| !member.repeats());
    let mut families: Vec<Vec<Member>> = Vec::new();
    for member in members.into_values() {
        let fits = (families.iter_mut()).filter_map(|family| Some((member.fit(family)?, family)));
        match fits.rev().max_by_key(|(fit, _)| *fit) {
            Some((_, family)) => family.push(member),
            None => families.push(vec![member]),
        }
    }
    let family = |members: Vec<Member>| {
        let is_own = |line: &&Sentence| {
            members
                .iter()
                .any(|one| one.example.template == line.template)
        };
        let shown = |reply: &'a Exchange| (reply, reply.lines.iter().filter(is_own).collect());
        Family {
            shown: replies.iter().map(shown).collect(),
            is_list: members[0].repeats(),
        }
    };
    families.into_iter().map(family).collect()
}

impl<'a> Family<'a> {
    pub fn all(&self) -> impl Iterator<Item = &'a Sentence> + Clone + '_ {
        self.shown.iter().flat_map(|(_, lines)| lines).copied()
    }

    /// The same without the lines that pass `test`.
    pub fn without(&self, test: fn(&Sentence) -> bool) -> Self {
        let mut shown = self.shown.clone();
        (shown.iter_mut()).for_each(|(_, lines)| lines.retain(|line| !test(line)));
        Self { shown, ..*self }
    }

    /// Whether it is a list whose rows all have values.
    pub fn is_table(&self) -> bool {
        self.is_list && self.all().all(|line| !line.values.is_empty())
    }

    /// The stems that all its lines have.
    pub fn shared_stems(&self) -> Vec<&'a str> {
        let common = |mut shared: Vec<&'a str>, own: Vec<&'a str>| {
            shared.retain(|stem| own.contains(stem));
            shared
        };
        let stems = self.all().map(Sentence::stems);
        stems.reduce(common).unwrap_or_default()
    }

    /// The same, as its first line spells them.
    pub fn shared_words(&self) -> Vec<&'a String> {
        let shared = self.shared_stems();
        let words = self.all().take(1).flat_map(|line| &line.words);
        words.filter(|word| shared.contains(&stem(word))).collect()
    }

    /// Whether the words that differ stand behind a value, or come from a literal of their own.
    /// Others only label the value.
    pub fn has_words_behind(&self) -> bool {
        let shared = self.shared_stems();
        self.all().all(|line| {
            let own = own_words(line, &shared);
            let Some((own, value)) = own.first().zip(line.values.last()) else {
                return own.is_empty();
            };
            let behind = &line.words[value.words_before..];
            behind.contains(own)
                || line.literals > line.values.len() + usize::from(!behind.is_empty())
        })
    }
}

/// The words of `line` from the first to the last that is not among the `shared` stems.
pub fn own_words<'a>(line: &'a Sentence, shared: &[&str]) -> &'a [String] {
    let stems = line.stems();
    let is_own = |word: &String| {
        let is_article = word == "a" && line.words.last() != Some(word);
        stems.contains(&stem(word)) && !shared.contains(&stem(word)) && !is_article
    };
    let first = line.words.iter().position(is_own);
    let range = first.zip(line.words.iter().rposition(is_own));
    range.map_or(&[], |(first, last)| &line.words[first..=last])
}

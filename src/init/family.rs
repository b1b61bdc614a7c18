//! Families of lines: those that stand in one place of a reply, in turn or as the rows of a list.

use std::collections::HashSet;
use std::hash::Hash;

use indexmap::IndexMap;
use itertools::{Itertools, izip};

use crate::author::Exchange;
use crate::output::sentence::{Sentence, stem};

/// More templates than this in one situation are data that looks like wording.
const MOST_TEMPLATES: usize = 200;

pub struct Family<'a> {
    /// Each reply of the situation, with its lines there.
    pub shown: Vec<(&'a Exchange<'a>, Vec<&'a Sentence>)>,
    /// Some reply has several of its lines.
    pub is_list: bool,
    /// The stems that all its lines have.
    pub shared: Vec<&'a str>,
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

    /// Whether a line of one stands between two of the other, and they do not come in step.
    fn takes_turns_with(&self, other: &Self) -> bool {
        let is_among = |own: &[usize], theirs: &[usize]| {
            (own.iter()).any(|at| theirs.first() < Some(at) && Some(at) < theirs.last())
        };
        let mut pairs = izip!(&self.places, &other.places);
        pairs.clone().any(|(a, b)| is_among(a, b) || is_among(b, a))
            && pairs.any(|(a, b)| a.len() != b.len())
    }

    /// How well it fits among `others`, if it does.
    fn fit(&self, others: &[Self]) -> Option<usize> {
        if others[0].repeats() {
            return (others.iter().any(|row| self.takes_turns_with(row))).then_some(usize::MAX);
        }
        let mut pairs = others
            .iter()
            .flat_map(|one| izip!(&self.places, &one.places));
        let excludes = pairs.all(|(own, theirs)| own.is_empty() || theirs.is_empty());
        let alike = (others.iter()).filter_map(|other| likeness(self.example, other.example));
        alike.max().filter(|_| excludes)
    }
}

/// How many words two lines share, or `None` if they cannot be two forms of one answer.
fn likeness(own: &Sentence, theirs: &Sentence) -> Option<usize> {
    let shared = common([own.stems(), theirs.stems()]).len();
    // A word from a table, such as the numeral `X`, looks like wording.
    let is_bare = |line: &Sentence| line.words.len() <= usize::from(line.is_fixed());
    // `7 is odd` and `8 is even` say no more than `odd` and `even` do.
    let is_about_input = |line: &Sentence| matches!(&line.values[..], [one] if one.words_before < line.words.len() && one.is_input());
    let mut forms = [is_bare, is_about_input, Sentence::is_fixed].into_iter();
    (shared > 0 || forms.any(|is| is(own) && is(theirs))).then_some(shared)
}

/// The items of the first of `lists` that all the others have too.
pub fn common<T: Hash + Eq>(lists: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
    let both = |all: Vec<T>, own: Vec<T>| {
        let own: HashSet<T> = own.into_iter().collect();
        all.into_iter().filter(|one| own.contains(one)).collect()
    };
    lists.into_iter().reduce(both).unwrap_or_default()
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
    let mut families: Vec<Vec<Member>> = Vec::new();
    for member in members.into_values().sorted_by_key(|one| !one.repeats()) {
        let fits = (families.iter_mut()).filter_map(|family| Some((member.fit(family)?, family)));
        match fits.rev().max_by_key(|(fit, _)| *fit) {
            Some((_, family)) => family.push(member),
            None => families.push(vec![member]),
        }
    }
    let family = |members: &Vec<Member>| {
        let shown = replies.iter().enumerate().map(|(index, reply)| {
            let places = members.iter().flat_map(|one| &one.places[index]).sorted();
            (reply, places.map(|&at| &reply.lines[at]).collect())
        });
        Family::new(shown.collect(), members[0].repeats())
    };
    families.iter().map(family).collect()
}

impl<'a> Family<'a> {
    fn new(shown: Vec<(&'a Exchange<'a>, Vec<&'a Sentence>)>, is_list: bool) -> Self {
        let lines = shown.iter().flat_map(|(_, lines)| lines);
        Self {
            shared: common(lines.map(|line| line.stems())),
            shown,
            is_list,
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &'a Sentence> + Clone + '_ {
        self.shown.iter().flat_map(|(_, lines)| lines).copied()
    }

    /// Each reply that has some of its lines, with the first of those.
    pub fn said(&self) -> impl Iterator<Item = (&'a Exchange<'a>, &'a Sentence)> + Clone + '_ {
        (self.shown.iter()).filter_map(|(reply, lines)| Some((*reply, *lines.first()?)))
    }

    /// The same without the lines that pass `test`.
    pub fn without(&self, test: fn(&Sentence) -> bool) -> Self {
        let mut shown = self.shown.clone();
        (shown.iter_mut()).for_each(|(_, lines)| lines.retain(|line| !test(line)));
        Self::new(shown, self.is_list)
    }

    /// Whether it is a list whose rows all have values.
    pub fn is_table(&self) -> bool {
        self.is_list && self.all().all(|line| !line.values.is_empty())
    }

    /// The shared stems, as its first line spells them.
    pub fn shared_words(&self) -> Vec<&'a String> {
        let words = self.all().take(1).flat_map(|line| &line.words);
        Vec::from_iter(words.filter(|word| self.shared.contains(&stem(word))))
    }

    /// The words of `line` from the first to the last that is not shared.
    pub fn own_words(&self, line: &'a Sentence) -> &'a [String] {
        let stems = line.stems();
        let is_own = |word: &String| {
            let is_article = word == "a" && line.words.last() != Some(word);
            stems.contains(&stem(word)) && !self.shared.contains(&stem(word)) && !is_article
        };
        let range = line.words.iter().positions(is_own).minmax().into_option();
        range.map_or(&[], |(first, last)| &line.words[first..=last])
    }

    /// A line for each of the things that it says, under its own words.
    pub fn sayings(&self) -> IndexMap<String, &'a Sentence> {
        IndexMap::from_iter(
            self.all()
                .map(|line| (self.own_words(line).join(" "), line)),
        )
    }

    /// Whether the words that differ stand behind a value, or come from a literal of their own.
    /// Others only label the value.
    pub fn has_words_behind(&self) -> bool {
        self.all().all(|line| {
            let own = self.own_words(line);
            let Some((own, value)) = own.first().zip(line.values.last()) else {
                return own.is_empty();
            };
            let behind = &line.words[value.words_before..];
            behind.contains(own)
                || line.literals > line.values.len() + usize::from(!behind.is_empty())
        })
    }
}

//! The `says` check. Words that the spec knows settle it. Other words can show that a program tells
//! the answers apart, but only a person can say which is which.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use minijinja::Value;

use super::missing::not_found;
use super::questions::Question;
use crate::judge::outcome::{CheckOutcome, Checked, Failure};
use crate::judge::reading::{Reading, class_of, with_unread};
use crate::judge::reply::Reply;
use crate::judge::scope::ReplyView;
use crate::output::classes::{self, Mention};
use crate::output::phrases::{self, Term};
use crate::output::verdict::{SAYS_NO, SAYS_YES};
use crate::output::vocabulary::{COMPLAINTS, EMPTY, NEGATIONS};
use crate::output::{Line, Located};
use crate::spec::{Assertion, Expr, Reader};
use crate::text::{quoted, words};

/// A phrase that is added to the spec has at most this many words.
const LONGEST_PHRASE: usize = 8;

/// A reply whose right answer is known.
struct Example<'a> {
    class: String,
    said: Located<Reading>,
    /// The lines that some other reply lacks, and their wording.
    lines: Vec<&'a Line<'a>>,
    wording: BTreeSet<String>,
}

impl Example<'_> {
    fn mention(&self) -> Option<&Mention> {
        match &self.said {
            Located::One(Reading::Class(_, mention)) => Some(mention),
            _ => None,
        }
    }

    fn says(&self, class: &str) -> bool {
        self.mention().is_some_and(|one| one.class == class)
    }
}

/// A program's replies for each answer, over all the criteria.
pub struct Classes<'a> {
    reader: Option<(&'a str, &'a Reader)>,
    examples: BTreeMap<usize, Example<'a>>,
    /// The right answer in each of this check's own cases.
    cases: &'a BTreeMap<usize, Vec<String>>,
    /// The templates of what it says to input that it should refuse.
    refusals: BTreeSet<&'a str>,
}

impl<'a> Classes<'a> {
    pub fn learn(
        question: &'a Question<'a>,
        all: &'a [Question<'a>],
        reader: Option<&'a str>,
    ) -> Self {
        let view = &question.views[0];
        let reader = reader.map(|name| (name, &view.spec().readers[name]));
        let subject = |one: &'a Question| match &one.check.assertion {
            Assertion::Says { says, choices } => Some(choices.as_deref().unwrap_or(&says.source)),
            _ => None,
        };
        let mut known: BTreeMap<usize, String> = BTreeMap::new();
        if let Some((_, Reader::Verdict { yes, no, .. })) = reader {
            for (dialogue, class) in [(yes, SAYS_YES), (no, SAYS_NO)] {
                let cases = view.output.cases_of(&[dialogue.to_string()]);
                known.extend(cases.into_iter().map(|case| (case, class.to_owned())));
            }
        }
        let alike = all
            .iter()
            .filter(|other| question.is_beside(other) && subject(other) == subject(question));
        known.extend(
            alike
                .chain([question])
                .flat_map(|one| &one.phrases)
                .map(|(&case, class)| (case, class[0].clone())),
        );
        let replies: Vec<Reply> = known
            .keys()
            .map(|&index| Reply {
                index,
                ..view.reply
            })
            .collect();
        let answers: Vec<_> = replies.iter().map(Reply::answer).collect();
        let said = match reader {
            Some((name, _)) => replies
                .iter()
                .map(|reply| view.findings.readings.get(name, reply).clone())
                .collect(),
            // With no reader, each answer's name is its phrase.
            None => {
                let names: BTreeSet<&String> = known.values().collect();
                let choices: Vec<_> = names
                    .iter()
                    .map(|&name| (&**name, std::slice::from_ref(name)))
                    .collect();
                with_unread(
                    &replies,
                    classes::choices(&answers, &choices),
                    names.into_iter().map(Value::from).collect(),
                )
            }
        };
        let inputs: BTreeSet<usize> = known.keys().map(|case| view.output.twins[case]).collect();
        let each = known
            .into_iter()
            .zip(said)
            .zip(classes::telling_lines(&answers));
        let examples = each.map(|(((case, class), said), lines)| {
            let wording = lines.iter().map(|line| classes::wording(line)).collect();
            (
                case,
                Example {
                    class,
                    said,
                    lines,
                    wording,
                },
            )
        });
        let refused = all.iter().filter(|one| one.check.is_refusal());
        let refusals = (refused.flat_map(|one| &one.views))
            .filter(|view| !inputs.contains(&view.output.twins[&view.index]))
            .flat_map(|view| view.answer().content());
        Self {
            reader,
            refusals: refusals.map(|line| &*line.template).collect(),
            examples: examples.collect(),
            cases: &question.phrases,
        }
    }

    fn of_class(&self, class: &'a str) -> impl Iterator<Item = &Example<'a>> {
        self.examples.values().filter(move |one| one.class == class)
    }

    fn is_verdict(&self) -> bool {
        matches!(self.reader, Some((_, Reader::Verdict { .. })))
    }

    /// Whether all the replies for one of the classes have a line that none for the other has.
    fn tells_apart(&'a self, one: &'a str, other: &'a str) -> bool {
        let marks = |own: &'a str, theirs: &'a str| {
            let mut lines = self.of_class(own).take(1).flat_map(|first| &first.wording);
            self.of_class(theirs).next().is_some()
                && lines.any(|line| {
                    self.of_class(own).all(|one| one.wording.contains(line))
                        && self.of_class(theirs).all(|one| !one.wording.contains(line))
                })
        };
        marks(one, other) || marks(other, one)
    }

    pub fn outcome(&'a self, view: &ReplyView, says: &Expr) -> Checked {
        let class = class_of(&view.value_of(says)?);
        let Some(own) = self.examples.get(&view.index) else {
            return Err(minijinja::ErrorKind::UndefinedError.into());
        };
        let spans = own.said.candidates().iter().flat_map(Reading::spans);
        let failure = |found: &str| {
            let failure = Failure::new(self.expecting(&class), found).at(spans.clone());
            failure.among(
                view.answer()
                    .written()
                    .take(classes::MOST_LINES)
                    .map(Line::span),
            )
        };
        let is_silent =
            view.transcript().was_cut_short() || view.answer().written().next().is_none();
        let others = || self.examples.values().filter(|other| other.class != class);
        Ok(match (&own.said, own.mention()) {
            // Every reply may list the answers, and mark one.
            (Located::Contradictory(_), _)
                if others().next().is_some()
                    && others().all(|other| {
                        matches!(other.said, Located::Contradictory(_))
                            && other.wording != own.wording
                    }) =>
            {
                self.ask(own, failure(""))
            }
            (Located::Contradictory(_), _) => {
                CheckOutcome::Fail(failure("it gives several answers"))
            }
            (_, Some(said))
                if self.is_verdict()
                    && others().any(|other| other.says(&said.class))
                    && self.says_only(&said.class) =>
            {
                let failure = failure(&format!(
                    "it says {} to every input, right or wrong",
                    self.spoken(&said.class)
                ));
                match view.transcript().ending {
                    _ if self.tells_apart(SAYS_YES, SAYS_NO) => self.ask(own, failure),
                    // The reply may be no verdict at all, but a complaint about the last line.
                    None => CheckOutcome::Absent(failure),
                    Some(_) => CheckOutcome::Fail(failure),
                }
            }
            (_, Some(_)) if self.only_complains(own) => self.ask(own, failure("")),
            (_, Some(said)) if said.class == class => CheckOutcome::Pass(vec![said.span]),
            (_, Some(said)) => {
                // A word may be in several answers, as in `player 1 wins` and `player 1 is out`.
                let theirs = || self.of_class(&said.class).filter_map(Example::mention);
                let is_plain_swap =
                    said.is_plain && theirs().all(|one| one.class != said.class && one.is_plain);
                let failure = failure(&format!("it says {}", self.spoken(&said.class)));
                match self.of_class(&own.class).all(|one| one.says(&said.class))
                    && self.tells_apart(&own.class, &said.class)
                {
                    true if !is_plain_swap => self.ask(own, failure),
                    _ if said.is_plain => CheckOutcome::Fail(failure.resting_on(&said.class)),
                    _ => CheckOutcome::Fail(failure),
                }
            }
            (Located::Nothing, _)
                if self.is_verdict()
                    && (is_silent
                        || own.lines.is_empty()
                        || !others().all(|other| other.lines.is_empty()))
                    && !self.tells_apart(SAYS_YES, SAYS_NO)
                    || is_silent =>
            {
                match self.reader {
                    Some((name, Reader::Verdict { .. })) => not_found(view, name),
                    _ => CheckOutcome::Absent(failure("it shows no reply")),
                }
            }
            _ if self.is_mixed_up(own) => CheckOutcome::Fail(failure(
                "it replies as it does to input that should get another answer",
            )),
            // The wrong reply may be the other one, which another criterion judges.
            _ if others().any(|other| other.wording == own.wording) => self.ask(own, failure("")),
            (Located::One(Reading::Unread(..)), _) if self.is_refusal(own) => {
                let failure = failure("it replies as it does to bad input");
                match self.of_class(&own.class).any(|one| one.says(&own.class)) {
                    true => CheckOutcome::Fail(failure),
                    false => self.ask(own, failure),
                }
            }
            // An answer that the reader has no words for may be given by saying none of the others.
            (Located::Nothing | Located::One(Reading::Unread(..)), _) if self.is_unsaid(own) => {
                CheckOutcome::Pass(
                    own.said
                        .candidates()
                        .iter()
                        .flat_map(Reading::spans)
                        .collect(),
                )
            }
            (Located::Nothing, _) if others().any(|other| other.says(&other.class)) => {
                CheckOutcome::Fail(failure("it does not give that answer"))
            }
            (Located::One(Reading::Unread(span, _)), _) if self.is_the_only_one_left(own) => {
                CheckOutcome::Pass(vec![*span])
            }
            _ => self.ask(own, failure("")),
        })
    }

    /// Whether another answer gets the same reply in a case of this check, or every other does.
    fn is_mixed_up(&self, own: &Example) -> bool {
        let others = || {
            self.examples
                .iter()
                .filter(|(_, one)| one.class != own.class)
        };
        let is_alike = |one: &Example| one.wording == own.wording;
        others().any(|(case, one)| is_alike(one) && self.cases.contains_key(case))
            || others().next().is_some() && others().all(|(_, one)| is_alike(one))
    }

    /// Whether a complaint is all the no of `own`, in a program that has one plain sentence for no.
    fn only_complains(&'a self, own: &'a Example) -> bool {
        let others = self
            .of_class(SAYS_NO)
            .filter(|one| one.wording != own.wording);
        let mut sentences =
            others.map(|one| one.mention().filter(|said| said.is_plain).map(Mention::key));
        self.is_verdict()
            && own.class == SAYS_NO
            && own
                .mention()
                .is_some_and(|said| said.class == SAYS_NO && !said.is_plain)
            && own
                .lines
                .iter()
                .any(|line| COMPLAINTS.has_any(&words(line.text)))
            && matches!(sentences.all_equal_value(), Ok(Some((_, SAYS_NO))))
    }

    fn says_only(&self, class: &str) -> bool {
        self.examples
            .values()
            .filter_map(Example::mention)
            .all(|one| one.class == class)
    }

    /// Whether the program names every other answer rightly, and for this has a word that only its
    /// name or phrases have, as `Your weight is ideal` has of `ideal weight`.
    fn is_the_only_one_left(&'a self, own: &'a Example) -> bool {
        let theirs = || self.examples.values().filter(|one| one.class != own.class);
        let words_of = |class: &str| -> Vec<String> {
            let phrases = match self.reader {
                Some((_, Reader::Choice(choices))) => choices.get(class),
                _ => None,
            };
            let all = phrases.into_iter().flat_map(|all| all.iter());
            all.map(String::as_str)
                .chain([class])
                .flat_map(words)
                .collect()
        };
        let shown = theirs()
            .flat_map(|one| &one.lines)
            .flat_map(|line| words(line.text));
        let taken: BTreeSet<String> = theirs()
            .flat_map(|one| words_of(&one.class))
            .chain(shown)
            .collect();
        let mut telling = words_of(&own.class);
        let is_denial = NEGATIONS.has_any(&telling);
        telling.retain(|word| !taken.contains(word) && !EMPTY.has(word));
        let complains = |line: &&Line| {
            let is_complaint = |word: &String| COMPLAINTS.has(word) && !telling.contains(word);
            words(line.text).iter().any(is_complaint)
        };
        let hints = |line: &&Line| {
            let terms = phrases::of_line(line);
            let is_said = |at: usize| {
                !taken.contains(&terms[at].text)
                    && (is_denial || !phrases::is_denied(&terms, &(at..at + 1), |_| false))
                    && telling
                        .iter()
                        .any(|word| terms[at].says(word) || terms[at].text.starts_with(word))
            };
            (0..terms.len()).any(is_said)
        };
        let others: BTreeSet<&str> = theirs().map(|one| &*one.class).collect();
        !others.is_empty()
            && own.lines.iter().any(hints)
            && !own.lines.iter().any(complains)
            && (self.of_class(&own.class))
                .all(|one| matches!(one.said, Located::One(Reading::Unread(..))))
            && others.iter().all(|other| {
                self.of_class(other).any(|one| one.says(other))
                    && self.tells_apart(&own.class, other)
            })
    }

    /// Whether all that the reply says is a denial that bad input brings too.
    fn is_refusal(&self, own: &Example) -> bool {
        let denies = |line: &&Line| {
            NEGATIONS.has_any(&words(line.text)) || COMPLAINTS.has_any(&words(line.text))
        };
        own.lines.iter().any(denies)
            && own
                .lines
                .iter()
                .all(|line| self.refusals.contains(&*line.template))
    }

    fn is_unsaid(&self, own: &Example) -> bool {
        let mut others = self
            .examples
            .values()
            .filter(|one| one.class != own.class)
            .peekable();
        matches!(self.reader, Some((_, Reader::Choice(choices))) if !choices.contains_key(&own.class))
            && others.peek().is_some()
            && others.all(|one| one.says(&one.class))
    }

    /// The question for a person: whether these words mean the right answer.
    fn ask(&'a self, own: &'a Example, failure: Failure) -> CheckOutcome {
        let is_telling = |line: &&&Line| {
            let wording = classes::wording(line);
            self.examples
                .values()
                .all(|other| other.class == own.class || !other.wording.contains(&wording))
        };
        let line = own
            .lines
            .iter()
            .filter(is_telling)
            .max_by_key(|line| classes::may_answer(line));
        let found = match line {
            Some(line) => format!(
                "it says {}, in words that the spec does not settle",
                quoted(line.text)
            ),
            None => "its words do not settle which answer it gives".to_owned(),
        };
        let marks = line.map_or(failure.marks, |line| vec![line.span()]);
        let failure = Failure {
            found,
            marks,
            ..failure
        }
        .resting_on(&own.wording);
        let phrase = line.and_then(|line| self.phrase(own, line));
        match self.reader {
            Some((name, Reader::Verdict { .. })) => {
                let list = if own.class == SAYS_YES {
                    "about"
                } else {
                    "opposite"
                };
                failure
                    .teaching(&["read", name, "verdict", list], phrase)
                    .doubt("Add the program's words to the reader's `about` or `opposite`.")
            }
            Some((name, _)) => failure
                .teaching(&["read", name, "choice", &own.class], phrase)
                .doubt("Add the program's words to the `choice` reader."),
            None => failure.doubt("Give the check a `choice` reader with the program's words."),
        }
    }

    /// The longest stretch of `line` that every reply with its wording has.
    fn phrase(&'a self, own: &'a Example, line: &Line) -> Option<String> {
        let terms = phrases::of_line(line);
        let alike = self
            .of_class(&own.class)
            .flat_map(|one| &one.lines)
            .filter(|other| other.template == line.template);
        let alike: Vec<Vec<Term>> = alike.map(|other| phrases::of_line(other)).collect();
        let is_value = |term: &Term| {
            let mut numbers = line
                .numbers
                .iter()
                .filter(|one| one.span.overlaps(term.span));
            term.is_echo
                || numbers.any(|one| one.slot.is_input && one.slot.is_copy() || one.exact.len() > 1)
        };
        let mut stretches = (1..=LONGEST_PHRASE)
            .rev()
            .flat_map(|length| terms.windows(length));
        let found = stretches.find(|stretch| {
            let phrase: Vec<String> = stretch.iter().map(|term| term.text.clone()).collect();
            !stretch.iter().any(is_value)
                && alike
                    .iter()
                    .all(|other| !phrases::places(other, &phrase, Term::says).is_empty())
        });
        found.map(phrases::joined)
    }

    fn spoken(&self, class: &str) -> String {
        match (self.is_verdict(), class) {
            (true, SAYS_YES) => "yes".to_owned(),
            (true, _) => "no".to_owned(),
            _ => quoted(class),
        }
    }

    fn expecting(&self, class: &str) -> String {
        match self.reader {
            Some((_, Reader::Choice(choices))) => {
                let phrase = choices.get(class).and_then(|all| all.first());
                format!(
                    "{}, in any wording",
                    quoted(phrase.map_or(class, String::as_str))
                )
            }
            Some(_) => format!("a {}, in any wording", self.spoken(class)),
            None => format!("a reply that means {}", quoted(class)),
        }
    }
}

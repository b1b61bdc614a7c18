//! The `says` check. Words that the spec knows settle it. Other words can show that a program tells
//! the answers apart, but only a person can say which is which.

mod ask;
mod comparing;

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
use crate::output::verdict::{SAYS_NO, SAYS_YES};
use crate::output::vocabulary::{COMPLAINTS, GLAD};
use crate::output::{Line, Located};
use crate::spec::{Assertion, Expr, Reader};
use crate::text::{quoted, words};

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

    /// In the reply's order.
    fn mentions(&self) -> Vec<&Mention> {
        let all = self.said.candidates().iter().filter_map(|one| match one {
            Reading::Class(_, mention) => Some(mention),
            _ => None,
        });
        all.sorted_by_key(|one| one.span).collect()
    }

    fn complains(&self) -> bool {
        let mut all = self.lines.iter().flat_map(|line| words(line.text));
        all.any(|word| COMPLAINTS.has(&word) && !GLAD.has(&word))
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
            _ if self.may_have_banner() => self.ask(own, failure("")),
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
            // As in `A prime must be more than 1`.
            (_, Some(said)) if said.class == SAYS_YES && own.complains() => {
                self.ask(own, failure(""))
            }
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

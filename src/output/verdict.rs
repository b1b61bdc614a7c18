//! Whether each reply says yes or no, by the few rules of wording that are plain.

use std::collections::{BTreeSet, HashSet};

use super::classes::{self, MOST_LINES, Mention};
use super::line::{Line, Passage};
use super::located::Located;
use super::phrases::{self, Term};
use super::vocabulary::{COMPLAINTS, CONJUNCTIONS, EMPTY, GLAD, NEGATIONS, NO, SORRY, YES};
use crate::text::{is_unspaced, misspells, words};

pub const SAYS_YES: &str = "true";
pub const SAYS_NO: &str = "false";

/// How a line tells, the weakest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Strength {
    /// Only its mood does, as in `Sorry`.
    Mood,
    /// A yes or a no that does not say to what.
    Bare,
    /// It says that the subject does or does not hold.
    Subject,
}

/// What each reply says. `about` has phrases for the subject, and `opposite` for its opposite.
pub fn find(replies: &[Passage], about: &[String], opposite: &[String]) -> Vec<Located<Mention>> {
    let known = about
        .iter()
        .map(|one| (one, true))
        .chain(opposite.iter().map(|one| (one, false)));
    let known: Vec<_> = known
        .map(|(one, yes)| (phrases::of_phrase(one), yes))
        .collect();
    let in_reply = |reply: &Passage| -> Vec<Mention> {
        reply
            .written()
            .take(MOST_LINES)
            .filter_map(|line| mention(line, &known))
            .collect()
    };
    let mut mentions: Vec<Vec<Mention>> = replies.iter().map(in_reply).collect();
    let telling = classes::telling_lines(replies);
    let answered = || (0..replies.len()).filter(|&at| replies[at].written().next().is_some());
    // A banner may name the subject in every reply. It is a verdict only if nothing else differs.
    let keys = |at: usize| -> HashSet<(String, String)> {
        mentions[at]
            .iter()
            .map(|one| (one.template.clone(), one.class.clone()))
            .collect()
    };
    let banners = answered()
        .map(keys)
        .reduce(|a, b| &a & &b)
        .unwrap_or_default();
    let is_banner = |one: &Mention| banners.contains(&(one.template.clone(), one.class.clone()));
    let has_own = |at: usize| {
        telling[at].iter().any(|line| classes::may_answer(line))
            || !mentions[at].iter().all(is_banner)
    };
    if answered().all(has_own) {
        mentions
            .iter_mut()
            .for_each(|all| all.retain(|one| !is_banner(one)));
    }
    // A line that another of its kind follows is a step towards the verdict, which comes last.
    let pairs = mentions.iter().flat_map(|all| all.windows(2));
    let steps = pairs.filter(|two| {
        (&two[0].class, two[0].strength) == (&two[1].class, two[1].strength)
            && two[0].template != two[1].template
    });
    let steps: HashSet<String> = steps.map(|two| two[0].template.clone()).collect();
    for all in &mut mentions {
        let last = all.pop();
        all.retain(|one| {
            !steps.contains(&one.template)
                || last
                    .as_ref()
                    .is_some_and(|last| last.class == one.class || last.strength < one.strength)
        });
        all.extend(last);
        all.reverse();
    }
    let mut said = classes::resolve(mentions);
    find_unknown_denial(&mut said);
    let found = said.iter().flat_map(Located::candidates);
    let classes: HashSet<&str> = found.map(|one| &*one.class).collect();
    let beside_answers: HashSet<&str> = (0..replies.len())
        .filter(|&at| matches!(&said[at], Located::One(one) if classes.len() == 1 || one.class == SAYS_YES))
        .flat_map(|at| telling[at].iter().map(|line| &*line.template))
        .collect();
    // A program that has known words for one answer gives the other with a line of its own.
    let by_elimination = |at: usize| {
        let is_own =
            |line: &&&Line| classes::may_answer(line) && !beside_answers.contains(&*line.template);
        let line = telling[at]
            .iter()
            .rfind(is_own)
            .filter(|_| !classes.is_empty())?;
        let yes = !classes.contains(SAYS_YES);
        (!yes || !COMPLAINTS.has_any(&words(line.text))).then(|| of_line(line, yes, Strength::Mood))
    };
    let completed = said.iter().enumerate().map(|(at, said)| match said {
        Located::Nothing => by_elimination(at).into(),
        said => said.clone(),
    });
    completed.collect()
}

/// A program that seems to say only yes, but in several sentences, has a denial that we do not know.
/// It is the sentence that adds words to the other; if none does, either may be.
fn find_unknown_denial(said: &mut [Located<Mention>]) {
    let all = || said.iter().flat_map(Located::candidates);
    let sentences: BTreeSet<String> = all().map(|one| one.template.clone()).collect();
    if sentences.len() < 2 || all().any(|one| one.class == SAYS_NO) {
        return;
    }
    let adds_to = |longer: &str, shorter: &str| {
        let mut words = longer.split(' ');
        shorter.split(' ').all(|word| words.any(|own| own == word))
    };
    let yes = sentences
        .iter()
        .find(|one| sentences.iter().all(|other| adds_to(other, one)));
    for located in said {
        let Located::One(one) = &*located else {
            continue;
        };
        let no = Mention {
            class: SAYS_NO.to_owned(),
            is_plain: false,
            ..one.clone()
        };
        match yes.filter(|_| sentences.len() == 2) {
            Some(yes) if *yes == one.template => {}
            Some(_) => *located = Located::One(no),
            None => *located = Located::Several(vec![one.clone(), no]),
        }
    }
}

fn of_line(line: &Line, yes: bool, strength: Strength) -> Mention {
    Mention {
        class: if yes { SAYS_YES } else { SAYS_NO }.to_owned(),
        span: line.span(),
        template: line.template.clone(),
        frame: line.template.clone(),
        strength: strength as u8,
        is_plain: strength > Strength::Mood,
    }
}

fn mention(line: &Line, known: &[(Vec<String>, bool)]) -> Option<Mention> {
    let terms = phrases::of_line(line);
    let is_same_clause = |a: &Term, b: &Term| {
        let is_dash = b.signs == "-" && b.span.start > a.span.end + 1;
        !(b.signs.contains(|sign| ",.;:!?([=>，。：？".contains(sign))
            || CONJUNCTIONS.has(&b.text)
            || is_dash)
    };
    let clauses: Vec<&[Term]> = terms.chunk_by(is_same_clause).collect();
    let answer = clauses.iter().rev().find_map(|clause| bare_answer(clause));
    let is_question = |clause: &[Term]| {
        let after = line.text.chars().skip(clause[clause.len() - 1].span.end);
        after.take(2).any(|sign| "?？".contains(sign))
    };
    // The longest phrase counts, since a shorter one may be part of it.
    let mut places: Vec<_> = (known.iter())
        .flat_map(|(phrase, yes)| {
            phrases::places(&terms, phrase, names)
                .into_iter()
                .map(move |place| (place, phrase, *yes))
        })
        .collect();
    let longest = places.iter().map(|(place, ..)| place.len()).max();
    places.retain(|(place, ..)| Some(place.len()) == longest || !line.text.is_ascii());
    let stance = |(place, phrase, yes): &(std::ops::Range<usize>, &Vec<String>, bool)| {
        let subject = &terms[place.clone()];
        let clause = clauses
            .iter()
            .find(|clause| clause.as_ptr_range().contains(&subject.as_ptr()))?;
        let denies = |(at, term): (usize, &Term)| {
            // `A prime with no smaller factor` denies something else.
            let denies_a_thing = matches!(&*term.text, "no" | "without")
                && term.span > subject[0].span
                && at + 1 < clause.len();
            NEGATIONS.has(&term.text)
                && !subject.as_ptr_range().contains(&std::ptr::from_ref(term))
                && !denies_a_thing
        };
        let is_denied = clause.iter().enumerate().any(denies)
            || !subject[0].text.starts_with(&phrase[0]) && has_denying_prefix(&subject[0]);
        // A lone `Invalid` is the subject, and no answer to it.
        let is_own_answer = |one: &&&[Term]| {
            std::ptr::eq(**one, *clause)
                && subject
                    .iter()
                    .any(|term| YES.has(&term.text) || NO.has(&term.text))
                && !matches!(&*clause[clause.len() - 1].text, "true" | "false")
        };
        let mut others = clauses.iter().rev().filter(|one| !is_own_answer(one));
        match others.find_map(|clause| bare_answer(clause)) {
            _ if is_denied && !is_question(clause) => Some(!yes),
            Some(answer) => Some(answer == *yes),
            None if is_question(clause) => None,
            None => Some(*yes && !SORRY.has_sign_in(line.text)),
        }
    };
    if let Some(yes) = places.iter().filter_map(stance).min() {
        return Some(of_line(line, yes, Strength::Subject));
    }
    let has = |words: super::vocabulary::Words| {
        words.has_sign_in(line.text) || terms.iter().any(|term| words.has(&term.text))
    };
    let is_turned = has(NEGATIONS) && has(GLAD);
    let mood = (has(SORRY) || is_turned)
        .then_some(false)
        .or(has(GLAD).then_some(true));
    let mood = mood
        .filter(|_| !line.asks_again)
        .map(|yes| of_line(line, yes, Strength::Mood));
    answer
        .map(|yes| of_line(line, yes, Strength::Bare))
        .or(mood)
}

fn has_denying_prefix(term: &Term) -> bool {
    ["no", "un"]
        .iter()
        .any(|prefix| term.text.starts_with(prefix))
}

/// Whether `term` begins as `word` does, perhaps with something glued on as in `nonprime` or `isPrime`.
fn names(term: &Term, word: &str) -> bool {
    let is_glued =
        |(before, _): (&str, &str)| matches!(before, "" | "is" | "a" | "no" | "non" | "not" | "un");
    term.says(word)
        || misspells(&term.text, word)
        || word.len() > 2
            && !word.starts_with(is_unspaced)
            && term.text.split_once(word).is_some_and(is_glued)
}

/// A clause that is nothing but a yes or a no, or that ends in `true` or `false`.
fn bare_answer(clause: &[Term]) -> Option<bool> {
    let last = &clause[clause.len() - 1];
    let is_initial = clause.len() == 1 && last.signs.contains([':', '?', '=']);
    match &*last.text {
        "true" if !clause.iter().any(|term| NEGATIONS.has(&term.text)) => return Some(true),
        "false" => return Some(false),
        "y" | "t" if is_initial => return Some(true),
        "n" | "f" if is_initial => return Some(false),
        _ => {}
    }
    let glued: String = clause.iter().map(|term| &*term.text).collect();
    let says = |words: super::vocabulary::Words| {
        words.has(&glued) || clause.iter().any(|term| words.has(&term.text))
    };
    let is_bare = clause
        .iter()
        .all(|term| [YES, NO, EMPTY].iter().any(|words| words.has(&term.text)));
    let is_bare = is_bare || YES.has(&glued) || NO.has(&glued);
    (is_bare && (says(YES) || says(NO))).then(|| !says(NO))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::layout::tests::with_replies;

    #[test]
    fn plain_words_say_which_reply_is_the_yes() {
        for (one, other, expected) in [
            ("It is prime", "It isn’t prime", "true"),
            ("No prime here", "A prime with no smaller factor", "false"),
            ("Is it prime? No", "Is it prime? Yes", "false"),
            ("Composite", "Prime", "false"),
            ("Prime tester\nJa", "Prime tester\nNein", "true"),
            ("Sorry", "Zork", "false"),
            ("Far from prime", "Prime", "false"),
            ("Short of a prime", "Truly prime", "?"),
            ("It is not prime\nIt is prime", "It is prime", "both"),
            ("It is not composite", "It is composite", "-"),
            ("It has divisors", "It has no divisors", "-"),
            ("Zork", "Blip", "-"),
        ] {
            let runs = [("1", one), ("2", other)];
            let said = with_replies(&runs, |replies| find(replies, &["prim".into()], &[]));
            assert_eq!(said[0].summary(|one| one.class.clone()), expected, "{one}");
        }
    }
}

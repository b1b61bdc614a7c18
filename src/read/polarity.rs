//! Whether a line says yes or no, as far as its wording tells.

use super::prompts::is_farewell;
use super::vocabulary::*;
use crate::text::{fold, is_unspaced, words};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Polarity {
    /// 1 for yes, -1 for no, 0 for neither.
    pub sign: i32,
    pub strength: Strength,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Only its mood tells, as in `Sorry`.
    #[default]
    Mood,
    /// A yes or a no that does not say to what.
    Bare,
    /// It names the subject, but could be a heading.
    Mention,
    /// It says that the subject does or does not hold.
    Statement,
}

impl Polarity {
    pub fn is_on_subject(self) -> bool {
        self.strength >= Strength::Mention
    }

    pub fn weight(self) -> i32 {
        self.sign
            * if self.strength == Strength::Mood {
                1
            } else {
                2
            }
    }
}

struct Clause {
    words: Vec<String>,
    is_question: bool,
}

/// `about` has the beginnings of the words that name the subject.
pub fn of(line: &str, about: &[String]) -> Polarity {
    let clauses = clauses(line);
    let is_subject = |word: &String| {
        about
            .iter()
            .map(|stem| fold(stem))
            .any(|stem| match word.find(&stem) {
                Some(at) => {
                    NEGATING_PREFIXES.has(&word[..at])
                        || GLUED_TO_SUBJECT.has(&word[..at])
                        || at == 0
                        || word.chars().any(is_unspaced)
                }
                None => false,
            })
    };
    let names_subject = |clause: &&Clause| {
        clause.words.iter().any(is_subject)
            && !CHATTER.has_any(&clause.words)
            && !is_farewell(&clause.words.join(" "))
    };
    let stated = |sign| Polarity {
        sign,
        strength: Strength::Statement,
    };
    let answer = clauses
        .iter()
        .rev()
        .find_map(|clause| bare_answer(&clause.words));
    let answer = answer.or_else(|| initial_of_answer(line));
    let subject: Vec<&Clause> = clauses.iter().filter(names_subject).collect();
    let told: Vec<&&Clause> = subject
        .iter()
        .filter(|clause| !clause.is_question)
        .collect();
    let is_negated = |clause: &&&Clause| {
        let has_prefix = |word: &String| {
            is_subject(word)
                && NEGATING_PREFIXES.starts(word)
                && !about.iter().any(|stem| word.starts_with(stem))
        };
        negates(&without_denied_things(&clause.words, &is_subject))
            || clause.words.iter().any(has_prefix)
    };
    if told.iter().any(is_negated) {
        return stated(-1);
    }
    match (answer, subject.is_empty()) {
        (Some(sign), false) => return stated(sign),
        (Some(sign), true) => {
            return Polarity {
                sign,
                strength: Strength::Bare,
            };
        }
        (None, _) => {}
    }
    if !told.is_empty() {
        if SORRY_SIGNS.is_inside(line) {
            return stated(-1);
        }
        let has_verb =
            line.contains('!') || told.iter().any(|clause| STATING.has_any(&clause.words));
        return if has_verb {
            stated(1)
        } else {
            Polarity {
                sign: 1,
                strength: Strength::Mention,
            }
        };
    }
    Polarity {
        sign: mood(line, &is_subject),
        strength: Strength::Mood,
    }
}

/// `words` without a `no` that denies some other thing than the subject, as in `it has no divisors`.
fn without_denied_things(words: &[String], is_subject: &dyn Fn(&String) -> bool) -> Vec<String> {
    let subject = words.iter().rposition(is_subject);
    let denies_a_thing = |at: usize| {
        DENYING_A_THING.has(&words[at])
            && at + 1 < words.len()
            && match subject {
                Some(subject) => subject < at,
                None => at > 0 && HAVING.has(&words[at - 1]),
            }
    };
    let kept = (0..words.len()).filter(|&at| !denies_a_thing(at));
    kept.map(|at| words[at].clone()).collect()
}

fn negates(words: &[String]) -> bool {
    // `Not only` and `no doubt` affirm.
    let affirms = |at: usize| words.get(at + 1).is_some_and(|next| AFFIRMING.has(next));
    let is_negation = |(at, word): (usize, &String)| {
        NEGATIONS.has(word) && !affirms(at) || NEGATING_SIGNS.is_inside(word)
    };
    words.iter().enumerate().any(is_negation)
}

/// A clause that is nothing but a yes or a no, or that ends in `true` or `false`.
fn bare_answer(words: &[String]) -> Option<i32> {
    match words.last()?.as_str() {
        "true" if !negates(words) => return Some(1),
        "false" => return Some(-1),
        _ => {}
    }
    if !words
        .iter()
        .all(|word| YES.has(word) || NO.has(word) || FILLER.has(word))
    {
        return None;
    }
    if NO.has_any(words) {
        return Some(-1);
    }
    YES.has_any(words).then_some(1)
}

/// An answer of one letter, as in `Valid? Y`.
fn initial_of_answer(line: &str) -> Option<i32> {
    match line
        .rsplit([':', '?', '='])
        .next()?
        .trim_matches([' ', '.', '!', '[', ']', '(', ')'])
    {
        "Y" | "y" | "T" => Some(1),
        "N" | "n" | "F" => Some(-1),
        _ => None,
    }
}

fn mood(line: &str, is_subject: &dyn Fn(&String) -> bool) -> i32 {
    let words = without_denied_things(&words(line), is_subject);
    if negates(&words) || SORRY.has_any(&words) || SORRY_SIGNS.is_inside(line) {
        return -1;
    }
    i32::from(GLAD.has_any(&words) || YES.has_any(&words) || GLAD_SIGNS.is_inside(line))
}

fn clauses(line: &str) -> Vec<Clause> {
    let line = line.replace(" - ", ";").replace("->", ";");
    let mut clauses = Vec::new();
    for part in line.split_inclusive([
        ',', '.', ';', ':', '!', '?', '(', '[', '=', '，', '。', '：', '？',
    ]) {
        let words = words(part);
        for words in words
            .split(|word| CONJUNCTIONS.has(word))
            .filter(|words| !words.is_empty())
        {
            // `is magic` after a list of values is no question, and nor is `does not`.
            let asks = QUESTION_VERBS.has(&words[0])
                && words.get(1).is_some_and(|next| QUESTION_SUBJECTS.has(next));
            clauses.push(Clause {
                words: words.to_vec(),
                is_question: asks || part.ends_with(['?', '？']),
            });
        }
    }
    clauses
}

#[cfg(test)]
mod tests {
    use super::Strength::*;
    use super::*;

    #[test]
    fn wording_says_yes_or_no() {
        for (line, sign, strength) in [
            ("13 is a prime with no smaller factor.", 1, Statement),
            ("9 isn’t prime", -1, Statement),
            ("No prime here", -1, Statement),
            ("Is it prime? No", -1, Statement),
            ("Prime factors", 1, Mention),
            ("Oui", 1, Bare),
            ("Sorry, try another", -1, Mood),
            ("It has no divisors.", 0, Mood),
            ("Welcome to the prime tester", 0, Mood),
        ] {
            assert_eq!(
                of(line, &["prim".into()]),
                Polarity { sign, strength },
                "{line}"
            );
        }
    }
}

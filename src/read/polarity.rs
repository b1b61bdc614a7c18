//! Whether a line says yes or no, as far as its wording tells.

use super::prompts::is_farewell;
use crate::text::{any_of, fold, is_in, is_unspaced, words};

const NEGATIONS: &str = "not no non never none nope nah cannot cant isnt arent aint doesnt dont didnt wasnt werent wont couldnt hasnt havent fail fails failed failure invalid incorrect impossible wrong false lacks lacking without almost nearly semi hardly nicht kein keine keinen keines nein pas nest nao niet geen nie nem nu ne neni nije inte ej ikke ei degil degildir bukan tidak hindi khong nahi falso falsch faux не нет ні δεν";
const NEGATING_SIGNS: [&str; 14] = [
    "不",
    "否",
    "非",
    "没",
    "无",
    "아니",
    "아닙",
    "아님",
    "않",
    "없",
    "ない",
    "ません",
    "✗",
    "❌",
];
const YES: &str = "yes yep yeah yup true pass passed passes valid correct ok okay success si oui ja sim da tak evet vero verdadero vrai wahr да 是 예 네 はい";
const NO: &str = "no nope nah false fail failed fails invalid incorrect wrong negative not non nein nao nie nee hayir falso faux falsch нет 否 不是 아니오 아니요 いいえ";
const FILLER: &str = "it its is this that at all a one found really quite sorry sadly indeed so sir today time the answer result isnt";
const GLAD: &str = "meets satisfies satisfied qualifies accepted congratulations congrats great perfect excellent hooray hurray yay bingo bravo wow good nice well woohoo awesome win winner fine felicidades complimenti";
const SORRY: &str = "violates violated breaks rejected disqualified sorry unfortunately sadly alas oops error bad mismatch differ differs unequal ordinary boring regular plain again lose boo";
const CONJUNCTIONS: &str = "so and but because since therefore hence thus although though as";
const CHATTER: &str = "welcome checker tester testing checking enter press type program day whether if lets let will play";
const QUESTION_STARTS: &str = "is are does do can";
const VERBS: &str = "is its thats are form forms make makes have has found got";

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
                    is_in(&word[..at], "non un not no is a")
                        || at == 0
                        || word.chars().any(is_unspaced)
                }
                None => false,
            })
    };
    let names_subject = |clause: &&Clause| {
        clause.words.iter().any(is_subject)
            && !any_of(&clause.words, CHATTER)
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
                && ["non", "un", "not"]
                    .iter()
                    .any(|prefix| word.starts_with(prefix))
                && !about.iter().any(|stem| word.starts_with(stem))
        };
        negates(&clause.words) || clause.words.iter().any(has_prefix)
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
        if line.contains(":(") || line.contains(['✗', '✘', '❌']) {
            return stated(-1);
        }
        let has_verb = line.contains('!') || told.iter().any(|clause| any_of(&clause.words, VERBS));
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
        sign: mood(line),
        strength: Strength::Mood,
    }
}

fn negates(words: &[String]) -> bool {
    // `Not only` and `no doubt` affirm.
    let affirms = |at: usize| {
        words
            .get(at + 1)
            .is_some_and(|next| is_in(next, "only doubt errors error mistakes problems bad"))
    };
    let is_negation = |(at, word): (usize, &String)| {
        is_in(word, NEGATIONS) && !affirms(at)
            || NEGATING_SIGNS.iter().any(|sign| word.contains(sign))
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
        .all(|word| is_in(word, YES) || is_in(word, NO) || is_in(word, FILLER))
    {
        return None;
    }
    if any_of(words, NO) || any_of(words, "isnt") {
        return Some(-1);
    }
    any_of(words, YES).then_some(1)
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

fn mood(line: &str) -> i32 {
    let words = words(line);
    if negates(&words)
        || any_of(&words, SORRY)
        || [":(", ":-(", "✗", "✘", "❌", "👎"]
            .iter()
            .any(|sign| line.contains(sign))
    {
        return -1;
    }
    i32::from(
        any_of(&words, GLAD)
            || any_of(&words, YES)
            || [":)", ":-)", "✓", "✔", "✅", "👍", "🎉"]
                .iter()
                .any(|sign| line.contains(sign)),
    )
}

fn clauses(line: &str) -> Vec<Clause> {
    let line = line.replace(" - ", ";").replace("->", ";");
    let mut clauses = Vec::new();
    for part in line.split_inclusive([
        ',', '.', ';', ':', '!', '?', '(', '[', '=', '，', '。', '：', '？',
    ]) {
        let words = words(part);
        for words in words
            .split(|word| is_in(word, CONJUNCTIONS))
            .filter(|words| !words.is_empty())
        {
            // `is magic` after a list of values is no question, and nor is `does not`.
            let asks = is_in(&words[0], QUESTION_STARTS)
                && words
                    .get(1)
                    .is_some_and(|next| is_in(next, "it this these your the they"));
            clauses.push(Clause {
                words: words.to_vec(),
                is_question: asks || part.ends_with(['?', '？']),
            });
        }
    }
    clauses
}

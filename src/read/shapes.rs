//! What dates, times, names and titles look like with no label.

use super::numbers::{self, Spelling};
use crate::spec::Shape;
use crate::text::{any_of, is_in, is_unspaced, words};

const MONTHS: &str = "jan january feb february mar march apr april may jun june jul july aug august sep sept september oct october nov november dec december enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre januar februar marz juni juli oktober dezember";
const DAYS: &str = "mon monday tue tues tuesday wed weds wednesday thu thur thurs thursday fri friday sat saturday mondays tuesdays wednesdays thursdays fridays mw mwf tr tth";
const PARTICLES: &str = "de del la le van von der den da di dos bin al el y";
const INSTRUCTING: &str = "choose pick think select subtract take remember memorize memorise press hit find look enter type add locate keep follow instructions steps directions rules example";

pub fn fits(shape: Shape, text: &str) -> bool {
    match shape {
        Shape::Date => is_date(text),
        Shape::Timetable => any_of(&words(text), DAYS) && !is_date(text),
        Shape::Name => is_name(text),
        Shape::Title => is_title(text),
    }
}

fn is_date(text: &str) -> bool {
    let numbers = numbers::in_line(0, text, Spelling::Whole);
    let is_separator = |gap: &str| ["/", "-", ".", ". ", "年", "月", "년 ", "월 "].contains(&gap);
    let in_digits = numbers.windows(3).any(|three| {
        let widths: Vec<usize> = three
            .iter()
            .map(|number| number.span.end - number.span.start)
            .collect();
        three[1..].iter().all(|number| is_separator(&number.gap))
            && widths[1] <= 2
            && (widths[0] == 4 || widths[2] == 2 || widths[2] == 4)
    });
    let letters_apart = text.replace(|c: char| c.is_ascii_digit(), " ");
    in_digits || !numbers.is_empty() && any_of(&words(&letters_apart), MONTHS)
}

fn is_name(text: &str) -> bool {
    // A user name or a number may follow in brackets.
    let name = text.split(['(', '<', '[']).next().unwrap_or_default();
    let parts: Vec<&str> = name.split_whitespace().collect();
    let is_part = |part: &&str| {
        let is_spelt = part
            .chars()
            .all(|c| c.is_alphabetic() || "-'’.,\u{fffd}".contains(c));
        is_spelt && (part.starts_with(char::is_uppercase) || is_in(part, PARTICLES))
    };
    (2..=5).contains(&parts.len())
        && parts.iter().all(is_part)
        && !any_of(&words(name), "the welcome to of a")
        && !is_instruction(text)
}

fn is_title(text: &str) -> bool {
    let words = words(text);
    let is_course = words.len() <= 2 && text.contains(|c: char| c.is_ascii_digit());
    (1..=8).contains(&words.len()) && !is_course && !is_instruction(text) && !text.contains(':')
}

/// Whether `text` tells the user what to do.
pub fn is_instruction(text: &str) -> bool {
    let words = words(text);
    let is_numbered = super::prompts::menu_key(text).is_some() && words.len() >= 3;
    is_numbered
        || any_of(&words[..words.len().min(3)], INSTRUCTING)
        || any_of(&words, "subtract digits")
}

/// About how many words `text` has, in a script with or without spaces.
pub fn word_count(text: &str) -> usize {
    let unspaced = text.chars().filter(|&c| is_unspaced(c)).count();
    words(text).len().max(unspaced / 2)
}

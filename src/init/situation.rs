//! Groups the solution's replies by what each answers, so that they can be compared.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use itertools::Itertools;

use crate::author::Exchange;
use crate::output::phrases::written_terms;
use crate::output::prompts::{is_farewell, is_pause, is_yes_or_no};
use crate::output::sentence::Sentence;
use crate::text::fold;

/// The item of a menu that is chosen with a key which it does not have.
pub const UNKNOWN_ITEM: &str = "";

/// The replies that follow each question and item of a menu, and those that are each file.
/// `keywords` are the strings that the solution compares with. What is shown before any input is left
/// out, unless it `reads_files`.
pub fn group<'a>(
    all: Vec<Exchange<'a>>,
    keywords: &[&str],
    reads_files: bool,
) -> Vec<Vec<Exchange<'a>>> {
    let choices = menu_choices(&all, keywords);
    let prompts = all.iter().flat_map(|reply| &reply.prompt);
    let prompts: HashSet<String> = prompts.map(|line| line.text.clone()).collect();
    let mut situations: IndexMap<_, Vec<Exchange>> = IndexMap::new();
    let (mut choice, mut opening) = (None, HashSet::new());
    for (mut reply, chosen) in all.into_iter().zip(choices) {
        let is_opening = reply.step == 0 && reply.file.is_none();
        choice = chosen.or(choice).filter(|_| reply.question.is_some());
        if is_opening {
            opening = reply.lines.iter().map(|line| line.text.clone()).collect();
            let may_answer = reply.is_last() || reads_files;
            reply.lines.retain(|_| may_answer);
        }
        // A probe may answer two questions with one line, which leaves a prompt inside its reply.
        let asks =
            |text: &str| reply.run.is_probe && prompts.iter().any(|own| text.starts_with(own));
        let is_chatter = |line: &Sentence| match reply.next {
            _ if line.values.is_empty() && (is_pause(&line.text) || asks(&line.text)) => true,
            _ if reply.question.is_none() => false,
            Some(_) => opening.contains(&line.text) && !line.is_drawing(),
            None => line.values.is_empty() && is_farewell(&line.text),
        };
        reply.lines.retain(|line| !is_chatter(line));
        reply.item.clone_from(&choice);
        let situation = (reply.question.clone(), choice.clone(), reply.file);
        situations.entry(situation).or_default().push(reply);
    }
    situations.into_values().collect()
}

/// What each reply to a menu was given. A menu is a question that comes again in a run, and that is
/// mostly answered with one of several keys, which it offers or looks for.
fn menu_choices(all: &[Exchange], keywords: &[&str]) -> Vec<Option<String>> {
    let mut offers: HashMap<&String, HashSet<String>> = HashMap::new();
    for (reply, next) in all.iter().filter_map(|one| Some((one, one.next.as_ref()?))) {
        offers.entry(next).or_insert_with(|| {
            let terms = reply.shown().flat_map(|line| written_terms(&line.text));
            let terms = terms.flat_map(|term| term.split(['-', '/']));
            terms.chain(keywords.iter().copied()).map(fold).collect()
        });
    }
    let key = |reply: &Exchange| {
        let key = fold(reply.given().last()?.split_whitespace().next()?);
        Some(key).filter(|key| reply.question.iter().any(|one| offers[one].contains(key)))
    };
    let is_menu = |question: &&String| {
        let is_answer =
            |one: &&Exchange| !one.run.is_probe && one.question.as_ref() == Some(question);
        let answers = Vec::from_iter(all.iter().filter(is_answer));
        let keys = Vec::from_iter(answers.iter().filter_map(|reply| key(reply)));
        answers.windows(2).any(|two| two[0].index == two[1].index)
            && !keys.iter().filter(|key| !is_yes_or_no(key)).all_equal()
            // Amounts that are typed with no prompt share the menu's empty question.
            && (2 * keys.len() > answers.len() || question.is_empty())
    };
    let menus: HashSet<&String> = offers.keys().copied().filter(is_menu).collect();
    let choice = |reply: &Exchange| {
        let is_chosen = menus.contains(reply.question.as_ref()?);
        is_chosen.then(|| key(reply).unwrap_or(UNKNOWN_ITEM.into()))
    };
    all.iter().map(choice).collect()
}

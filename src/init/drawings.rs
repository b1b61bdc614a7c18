//! What a solution draws with signs: pictures, and bars beside labels.

use std::collections::HashSet;

use super::topic::{Topic, TopicKind};
use crate::output::sentence::Sentence;
use crate::verify::recorded::Exchange;

/// The signs that bars are drawn with.
const BAR_SIGNS: &str = "*#=+|█■";

/// The lines of signs alone, if they change with the input or are all that there is.
pub fn picture(replies: &[Exchange]) -> Option<Topic> {
    let drawn = |reply: &'_ Exchange| -> Vec<String> {
        let lines = reply.lines.iter().filter(|line| line.is_drawing());
        lines.map(|line| line.text.clone()).collect()
    };
    let pictures: Vec<Vec<String>> = replies.iter().map(drawn).collect();
    let shown = || pictures.iter().filter(|lines| !lines.is_empty());
    let everywhere = shown()
        .map(HashSet::<&String>::from_iter)
        .reduce(|all, own| &all & &own);
    let everywhere = everywhere.unwrap_or_default();
    let changing = shown().flatten().filter(|line| !everywhere.contains(line));
    let mut signs: HashSet<char> = changing.flat_map(|line| line.chars()).collect();
    let differ = shown().any(|own| Some(own) != shown().next());
    if signs.is_empty() && (differ || replies.iter().all(|reply| reply.given().is_empty())) {
        signs.extend(shown().flatten().flat_map(|line| line.chars()));
    }
    let shown = replies.iter().zip(&pictures).filter_map(|(reply, lines)| {
        // A rule of other signs above or below it is decoration.
        let is_part = |line: &String| {
            line.trim()
                .chars()
                .any(|sign| sign != ' ' && signs.contains(&sign))
        };
        let (top, bottom) = (
            lines.iter().position(is_part)?,
            lines.iter().rposition(is_part)?,
        );
        Some((reply, lines[top..=bottom].to_vec()))
    });
    (!signs.is_empty()).then(|| Topic::new(&["picture"], TopicKind::Drawing, shown))
}

/// The sign that ends a labelled line, and how often it stands there.
fn bar(line: &Sentence) -> Option<(char, usize)> {
    let sign = line
        .text
        .chars()
        .last()
        .filter(|&sign| BAR_SIGNS.contains(sign))?;
    let length = line.text.chars().rev().take_while(|&c| c == sign).count();
    (!line.is_drawing() && !line.text.trim().starts_with(sign)).then_some((sign, length))
}

/// The bars of a histogram, if their lengths change with the input.
pub fn bars(replies: &[Exchange]) -> Option<Topic> {
    let bars = |reply: &Exchange| Vec::from_iter(reply.lines.iter().filter_map(bar));
    let all: Vec<Vec<(char, usize)>> = replies.iter().map(bars).collect();
    let kinds: HashSet<_> = all.iter().filter(|bars| !bars.is_empty()).collect();
    let shown = replies.iter().zip(&all).filter_map(|(reply, bars)| {
        let sign = regex::escape(&bars.first()?.0.to_string());
        let rows = bars.iter().map(|(_, length)| format!("{sign}{{{length}}}"));
        let rows = Vec::from_iter(rows).join(&format!("[^{sign}]+"));
        Some((reply, format!("(^|[^{sign}]){rows}($|[^{sign}])")))
    });
    (kinds.len() > 1).then(|| Topic::new(&["bars"], TopicKind::Bars, shown))
}

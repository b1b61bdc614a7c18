//! What a solution draws with signs: pictures, and bars beside labels.

use itertools::Itertools;

use super::family::common;
use super::topic::{Topic, TopicKind};
use crate::author::Exchange;
use crate::output::sentence::Sentence;

/// The signs that bars are drawn with.
const BAR_SIGNS: &str = "*#=+|█■";

/// The lines of signs alone, if they change with the input or are all that there is.
pub fn picture<'a>(replies: &'a [Exchange]) -> Option<Topic> {
    let drawn = |reply: &'a Exchange| {
        let lines = reply.lines.iter().filter(|line| line.is_drawing());
        lines.map(|line| &*line.text).collect_vec()
    };
    let shown = || replies.iter().map(drawn).filter(|lines| !lines.is_empty());
    let everywhere = common(shown());
    let mut signs: String = (shown().flatten().filter(|line| !everywhere.contains(line))).collect();
    let has_input = replies.iter().any(|reply| !reply.given().is_empty());
    if signs.is_empty() && !(shown().all_equal() && has_input) {
        signs = everywhere.concat();
    }
    // A rule of other signs above or below it is decoration.
    let is_part = |line: &&str| line.chars().any(|sign| sign != ' ' && signs.contains(sign));
    let pictures = replies.iter().filter_map(|reply| {
        let lines = drawn(reply);
        let (top, bottom) = lines.iter().positions(is_part).minmax().into_option()?;
        Some((reply, lines[top..=bottom].to_vec()))
    });
    (!signs.is_empty()).then(|| Topic::new(&["picture"], TopicKind::Drawing, pictures))
}

/// The sign that ends a labelled line, and how often it stands there.
fn bar(line: &Sentence) -> Option<(usize, char)> {
    let (length, sign) = line.text.chars().rev().dedup_with_count().next()?;
    let has_label = !line.is_drawing() && !line.text.trim().starts_with(sign);
    (BAR_SIGNS.contains(sign) && has_label).then_some((length, sign))
}

/// The bars of a histogram, if their lengths change with the input.
pub fn bars(replies: &[Exchange]) -> Option<Topic> {
    let shown = replies.iter().filter_map(|reply| {
        let mut bars = reply.lines.iter().filter_map(bar).peekable();
        let sign = regex::escape(&bars.peek()?.1.to_string());
        let mut rows = bars.map(|(length, _)| format!("{sign}{{{length}}}"));
        let rows = rows.join(&format!("[^{sign}]+"));
        Some((reply, format!("(^|[^{sign}]){rows}($|[^{sign}])")))
    });
    let topic = Topic::new(&["bars"], TopicKind::Bars, shown);
    (!topic.answers.values().all_equal()).then_some(topic)
}

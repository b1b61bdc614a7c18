//! One conversation: a line for each read, and the extra lines that a person would type besides.

use std::collections::HashSet;

use anyhow::Result;

use super::screen::Screen;
use super::script::{END_OF_INPUT, LateAnswer, Script};
use super::transcript::{Transcript, Turn, readable};
use crate::output::prompts::{
    is_farewell, is_pause, is_yes_or_no, key_to_go_on, menu_key, names_enter, offers_another_round,
    yes_of,
};
use crate::output::template;
use crate::process::{Ending, Limit, Running, State};
use crate::text::is_blank;

/// The most lines that are typed in a row besides the script's.
const MOST_ASIDES: usize = 6;
/// A terminal's input can end more than once, and some programs read past the first end.
const MOST_ENDS: usize = 3;
/// A flood is read no further than this.
const FLOOD_KEPT: usize = 32 * 1024;

/// Types `script` and then whatever `player` makes of the transcript so far.
pub fn talk(
    running: &mut Running,
    script: &Script,
    player: &dyn Fn(&Transcript) -> Result<Option<String>>,
) -> Result<Transcript> {
    let mut talk = Talk {
        script,
        transcript: Transcript::default(),
        lines: script.lines.clone(),
        next: 0,
        asides: Vec::new(),
        usual_prompts: HashSet::new(),
    };
    let mut screen = Screen::default();
    let mut turn = Turn::default();
    let mut by_key = false;
    loop {
        let mut output = Vec::new();
        let keys = talk.keys_for(&turn);
        let state = answer_and_listen(running, keys.as_deref(), by_key, &mut output)?;
        if script.stdin.is_some() {
            let is_compared = script.wanted_bytes.contains(&None);
            output.splice(
                ..0,
                readable(running.piped_output(), is_compared)
                    .iter()
                    .copied(),
            );
        }
        if state == State::Ended(Ending::Stopped(Limit::Output)) {
            output.truncate(FLOOD_KEPT);
        }
        let mut shown = screen.show(&output);
        // A line editor, or a read of single keys, prints the echo itself.
        if by_key && shown.len() > 1 && Some(shown[0].trim()) == turn.typed.as_deref() {
            shown.remove(0);
        }
        talk.transcript.record(turn, shown);
        match state {
            State::Waiting { .. } if script.stdin.is_some() => break,
            State::Waiting { by_key: raw } => by_key = raw,
            State::Ended(ending) => {
                tracing::debug!(?ending, "ends");
                talk.transcript.end(ending);
                break;
            }
        }
        let Some(answer) = talk.answer(player)? else {
            break;
        };
        tracing::debug!(line = answer.typed, step = answer.step, "types");
        turn = answer;
    }
    let remains = running.finish(&script.wanted_files)?;
    let mut transcript = talk.transcript;
    transcript.took_all_input = talk.next == talk.lines.len();
    transcript.keep(remains, &script.wanted_bytes);
    Ok(transcript)
}

fn answer_and_listen(
    running: &mut Running,
    line: Option<&str>,
    by_key: bool,
    output: &mut Vec<u8>,
) -> Result<State> {
    match line {
        None => {}
        Some(END_OF_INPUT) => running.type_keys(END_OF_INPUT)?,
        // A program that reads single keys would take the Enter for its next input.
        Some(key) if by_key && key.chars().count() == 1 => {
            running.type_keys(key)?;
            let state = running.listen(output)?;
            let only_echoed = output.is_empty() || output == key.as_bytes();
            if !only_echoed || matches!(state, State::Ended(_)) {
                return Ok(state);
            }
            running.type_line("")?;
        }
        Some(line) => running.type_line(line)?,
    }
    running.listen(output)
}

struct Talk<'a> {
    script: &'a Script,
    transcript: Transcript,
    /// The script's lines and the player's.
    lines: Vec<(String, usize)>,
    next: usize,
    /// The prompts that were answered since the script's last line; `""` where there was none.
    asides: Vec<String>,
    /// The templates of the prompts at which the script's lines were typed.
    usual_prompts: HashSet<String>,
}

impl Talk<'_> {
    /// What to type for `turn`. Typing ahead makes each reply come in the turn of its own line.
    fn keys_for(&self, turn: &Turn) -> Option<String> {
        let line = turn.typed.clone()?;
        let (Some(LateAnswer::Ahead(further)), Some(_)) = (self.script.strategy.late, turn.step)
        else {
            return Some(line);
        };
        let next = self.lines.get(self.next).map_or(further, |(next, _)| next);
        Some(match self.next {
            1 => format!("{line}\n{next}"),
            _ => next.to_owned(),
        })
    }

    fn answer(
        &mut self,
        player: &dyn Fn(&Transcript) -> Result<Option<String>>,
    ) -> Result<Option<Turn>> {
        let prompt = self
            .transcript
            .prompt(self.transcript.turns.len() - 1)
            .to_owned();
        if self.next == self.lines.len() {
            let step = self.lines.last().map_or(0, |(_, step)| *step) + 1;
            let line = player(&self.transcript)?;
            let turns = self.transcript.turns.len();
            self.transcript.played.push((turns, line.clone()));
            self.lines.extend(line.map(|line| (line, step)));
        }
        let aside = match self.lines.get(self.next) {
            _ if self.asides.len() >= MOST_ASIDES => None,
            Some(_) if matches!(self.script.strategy.late, Some(LateAnswer::Ahead(_))) => None,
            Some((line, _)) => self.before_line(&prompt, line),
            None if self.script.end_input => {
                (self.asides.len() < MOST_ENDS).then(|| END_OF_INPUT.to_owned())
            }
            None => self.after_script(&prompt),
        };
        if let Some(line) = aside {
            self.asides.push(prompt);
            return Ok(Some(Turn::typing(line, None)));
        }
        let Some((line, step)) = self.lines.get(self.next) else {
            return Ok(None);
        };
        self.next += 1;
        self.asides.clear();
        self.usual_prompts.insert(template(&prompt));
        Ok(Some(Turn::typing(line.clone(), Some(*step))))
    }

    /// What the program wants before it will take `line`.
    fn before_line(&self, prompt: &str, line: &str) -> Option<String> {
        if let Some(opening) = &self.script.strategy.opening
            && template(prompt) == template(self.transcript.prompt(0))
            && self
                .asides
                .last()
                .is_none_or(|answered| template(answered) != template(prompt))
            && !self.menu_quits_with(line)
        {
            return Some(opening.clone());
        }
        if let Some(aside) = &self.script.strategy.aside
            && self.asides.len() < aside.prompts.len()
            && aside.prompts.contains(&template(prompt))
            && aside
                .before
                .as_ref()
                .is_none_or(|before| before == line && self.is_asked_again(&template(prompt)))
        {
            return Some(aside.key.clone());
        }
        if line.is_empty() || self.script.only_enter || self.script.strategy.no_asides {
            return None;
        }
        let is_answer = is_yes_or_no(line)
            || self.script.answers_questions && line.chars().all(char::is_alphabetic);
        let key =
            key_to_go_on(prompt).filter(|key| !is_answer && key != line && self.asides.len() < 2);
        key.or_else(|| self.past_pause(prompt))
    }

    /// Whether the last line was typed at a prompt with this template too.
    fn is_asked_again(&self, prompt: &str) -> bool {
        let earlier = self.transcript.turns.len().checked_sub(2);
        earlier.is_some_and(|turn| template(self.transcript.prompt(turn)) == prompt)
    }

    fn menu_quits_with(&self, line: &str) -> bool {
        let opening = &self.transcript.lines[self.transcript.turns[0].lines.clone()];
        self.script.should_end
            && self.next + 1 == self.lines.len()
            && opening
                .iter()
                .any(|shown| menu_key(shown).as_deref() == Some(line))
    }

    /// Enter; again if that shows nothing; and then a character, which `cin >> c` needs.
    fn past_pause(&self, prompt: &str) -> Option<String> {
        if is_pause(prompt) {
            return Some(String::new());
        }
        match self.silent_tries(prompt)? {
            (pause, 1) if is_pause(pause) => Some(String::new()),
            (pause, 2) if is_pause(pause) => Some("1".into()),
            _ => None,
        }
    }

    /// If the last asides brought nothing: the prompt that they answered, and their number.
    fn silent_tries(&self, prompt: &str) -> Option<(&str, usize)> {
        let silent = self
            .asides
            .iter()
            .rev()
            .take_while(|answered| is_blank(answered))
            .count();
        let answered = self.asides.iter().rev().nth(silent)?;
        is_blank(prompt).then_some((answered, silent + 1))
    }

    fn after_script(&self, prompt: &str) -> Option<String> {
        let is_usual = self.usual_prompts.contains(&template(prompt));
        if self.script.only_enter {
            let is_new = !is_usual && !self.asides.iter().any(|answered| answered == prompt);
            return (is_new && !is_blank(prompt) && yes_of(prompt).is_none()).then(String::new);
        }
        if self.script.strategy.no_asides || is_usual && !is_blank(prompt) {
            return None;
        }
        if !self.script.should_end {
            // No line is left that a bare Enter could take the place of.
            let is_held =
                names_enter(prompt) && !offers_another_round(prompt) && self.asides.is_empty();
            return self.past_pause(prompt).or(is_held.then(String::new));
        }
        if let Some(yes) = yes_of(prompt) {
            // After the key that quits, a new question asks whether the user means it.
            return (self.asides.is_empty() && !offers_another_round(prompt)).then_some(yes);
        }
        let asked = self.asides.first().map_or(prompt, String::as_str);
        let is_closing = is_blank(asked) || is_pause(asked) || is_farewell(asked);
        match self.asides.len() {
            0 | 1 => Some(String::new()),
            // The last line once more: it satisfies any read, and ends nothing that ignored it before.
            2 if is_closing => self.lines.last().map(|(line, _)| line.clone()),
            _ => None,
        }
    }
}

//! What a program does with good input, which shows what a refusal is.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::judge::reply::{ProgramOutput, is_end_marker};
use crate::output::classes::{may_answer, telling_lines};
use crate::output::message::Usual;
use crate::output::{Line, Passage};
use crate::run::Transcript;
use crate::spec::{After, Assertion, Case, Check};

/// What a program does when all is well.
#[derive(Default)]
pub struct GoodInput<'a> {
    pub usual: Usual<'a>,
    /// The templates of the lines in which it works something out.
    pub answers: HashSet<&'a str>,
    /// The same for answers in words, which only some input brings.
    pub sentences: HashSet<&'a str>,
    /// The templates of what it works out from the good input that it gets wrong.
    pub wrong_answers: HashSet<&'a str>,
    pub steps: HashSet<Step<'a>>,
    /// It gets all good input wrong, so a complaint may be among the usual lines.
    pub is_suspect: bool,
}

/// What one line of input leads to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Step<'a> {
    /// The template of the prompt at which it is typed, and of the next, unless the program ends.
    pub prompt: &'a str,
    pub next: Option<&'a str>,
    /// The next is the same question, down to its numbers.
    pub stays: bool,
    /// How many lines the reply has.
    pub lines: usize,
}

impl<'a> Step<'a> {
    pub fn of(screen: Passage<'a>, run: &Transcript, turn: usize) -> Self {
        let last = |lines| screen.part(lines).written().next_back();
        let prompt = last(run.turns[turn.saturating_sub(1)].lines.clone());
        let next = run.waits_after(turn).then(|| last(run.reply_from(turn)));
        let template = |line: Option<&'a Line>| line.map_or("", |line| &line.template);
        let text = |line: Option<&'a Line>| line.map(|line| line.text.trim());
        Self {
            prompt: template(prompt),
            next: next.map(template),
            stays: prompt.is_some() && text(prompt) == text(next.flatten()),
            lines: screen.part(run.reply_from(turn)).content().count(),
        }
    }
}

impl<'a> GoodInput<'a> {
    /// Learns from the dialogues `unlike`, or from all that no such check uses.
    pub fn learn(
        output: &'a ProgramOutput<'a>,
        unlike: &[String],
        mishandled: &BTreeSet<usize>,
    ) -> Self {
        let spec = output.spec;
        let is_bad = |case| spec.is_refused(case);
        let mut good: Vec<usize> = output
            .runs
            .keys()
            .copied()
            .filter(|&case| !is_bad(case))
            .collect();
        let bad_starts = bad_starts(output);
        let lengths: HashSet<usize> = bad_starts.iter().map(|(_, lines)| lines.len()).collect();
        let starts_well = |case: &usize| {
            let mut starts = lengths
                .iter()
                .map(|&lines| start(&spec.cases[*case], lines));
            !starts.any(|start| bad_starts.contains(&start))
        };
        if !unlike.is_empty() {
            good = output.cases_of(unlike);
        } else if good.iter().any(starts_well) {
            good.retain(starts_well);
        }
        let is_suspect = good.iter().all(|case| mishandled.contains(case));
        let wrong = good.iter().filter(|case| mishandled.contains(case));
        let wrong = wrong.flat_map(|&case| output.reply(case, After::All).whole().lines);
        let wrong = wrong.filter(|line| line.numbers.iter().any(|one| !one.slot.is_copy()));
        let wrong_answers = wrong.map(|line| &*line.template).collect();
        if !is_suspect {
            good.retain(|case| !mishandled.contains(case));
        }
        // A good case may go on from where a bad one stops.
        let bad: Vec<&Case> = (output.runs.keys().filter(|&&case| is_bad(case)))
            .map(|&case| &spec.cases[case])
            .collect();
        let is_bad_step = |case: &Case, step: usize| {
            let typed = || case.input.iter().take(step).map(|line| &line.text);
            step < case.input.len()
                && bad.iter().any(|bad| {
                    (&bad.args, &bad.files) == (&case.args, &case.files)
                        && typed().eq(bad.input.iter().map(|line| &line.text))
                })
        };
        let mut learnt = Self {
            is_suspect,
            wrong_answers,
            ..Self::default()
        };
        let asked_once = asked_once(output, &good);
        // Where the spec wants a question again, though good input ends at once, the input is bad.
        let is_final = |case: &usize| {
            let run = output.runs[case];
            run.ended() && run.steps().count() == 1
        };
        let asks_just_once = good.iter().any(is_final);
        for (&case, run) in &output.runs {
            let screen = output.reply(case, After::All).screen();
            let (own, last) = (&spec.cases[case], run.steps().next_back());
            let is_read = spec.checks_of(own).any(|check| {
                !check.is_passive()
                    && (check.after == After::All || run.turn_of(check.after) == last)
            });
            let should_end = spec
                .checks_of(own)
                .any(|check| matches!(check.assertion, Assertion::Ends {}))
                || !is_read && (0..own.input.len()).any(|at| is_end_marker(own, at));
            let last = last.filter(|_| should_end && run.ended() && !is_bad(case));
            for turn in run.steps().chain(run.steps().next().is_none().then_some(0)) {
                let reply = screen.part(run.reply_from(turn));
                if Some(turn) == last {
                    // A complaint may come once more before a program gives up.
                    let earlier: HashSet<&str> = screen
                        .before(reply.first)
                        .written()
                        .map(|line| line.text)
                        .collect();
                    let own = reply.written().filter(|line| !earlier.contains(line.text));
                    own.for_each(|line| learnt.usual.add_goodbye(line));
                }
                let is_refused = |step: usize| step > 0 && is_bad_step(&spec.cases[case], step);
                let step = Step::of(screen, run, turn);
                // A dialogue that ends well may have bad input on the way.
                let is_retry = step.next == Some(step.prompt) && asked_once.contains(step.prompt);
                let should_retry = |check: &Check| {
                    matches!(check.assertion, Assertion::AsksAgain {})
                        && run.turn_of(check.after) == Some(turn)
                        && reply
                            .numbers()
                            .all(|one| one.slot.is_copy() || one.slot.is_input)
                };
                let is_retry = is_retry || asks_just_once && spec.checks_of(own).any(should_retry);
                let is_bad = is_retry || run.turns[turn].step.is_some_and(is_refused);
                let only_quits = Some(turn) == last && !is_read;
                if good.binary_search(&case).is_ok() && !is_bad && !only_quits {
                    reply.written().for_each(|line| learnt.usual.add(line));
                    // A prompt may count the values, as `Rain in month 2?` does.
                    let is_midway = run.steps().next_back().is_some_and(|last| turn < last);
                    let prompt = reply.written().next_back().filter(|_| is_midway);
                    let answers = reply.written().filter(|line| {
                        !line.asks_again
                            && prompt.is_none_or(|prompt| prompt.index != line.index)
                            && line.numbers.iter().any(|one| !one.slot.is_copy())
                    });
                    learnt.answers.extend(answers.map(|line| &*line.template));
                    learnt.steps.insert(step);
                }
            }
        }
        let answers = good
            .iter()
            .map(|&case| output.reply(case, After::Last).answer());
        let answers: Vec<Passage> = answers.collect();
        for line in telling_lines(&answers).into_iter().flatten() {
            learnt.usual.add_answer(line);
            learnt
                .sentences
                .extend(may_answer(line).then_some(&*line.template));
        }
        // A program that prompts only once has no usual prompt.
        let asks_silently = learnt.steps.iter().any(|step| step.next == Some(""));
        for (&case, run) in output
            .runs
            .iter()
            .filter(|(_, run)| !asks_silently && run.waits_after(0))
        {
            let opening = output
                .reply(case, After::All)
                .screen()
                .part(run.turns[0].lines.clone());
            opening
                .written()
                .rev()
                .take(1)
                .for_each(|prompt| learnt.usual.add(prompt));
        }
        learnt
    }
}

/// The arguments of `case`, and its first `lines` of input.
fn start(case: &Case, lines: usize) -> (&[String], Vec<&str>) {
    (
        &case.args,
        case.input
            .iter()
            .take(lines)
            .map(|line| &*line.text)
            .collect(),
    )
}

/// The input that some check wants refused before its case is over. Another case may start so too.
fn bad_starts<'a>(output: &ProgramOutput<'a>) -> HashSet<(&'a [String], Vec<&'a str>)> {
    let spec = output.spec;
    let starts = spec.cases.iter().flat_map(|case| {
        spec.checks_of(case)
            .filter_map(move |check| match check.after {
                After::Line(line @ 1..) if check.is_refusal() => Some(start(case, line as usize)),
                _ => None,
            })
    });
    starts.collect()
}

/// The prompts that take just one line, and then lead on, in most of the `good` cases that reach them.
fn asked_once<'a>(output: &'a ProgramOutput<'a>, good: &[usize]) -> HashSet<&'a str> {
    let mut votes: HashMap<&str, isize> = HashMap::new();
    for &case in good {
        let (screen, run) = (output.reply(case, After::All).screen(), output.runs[&case]);
        let mut is_once = HashMap::new();
        for step in run.steps().map(|turn| Step::of(screen, run, turn)) {
            let once = is_once.entry(step.prompt).and_modify(|once| *once = false);
            once.or_insert(step.next != Some(step.prompt));
        }
        for (prompt, once) in is_once {
            *votes.entry(prompt).or_default() += if once { 1 } else { -1 };
        }
    }
    votes.retain(|prompt, votes| *votes > 0 && !prompt.is_empty());
    votes.into_keys().collect()
}

//! The `refuses` check: bad input is not taken as good input is.

mod good_input;

use super::missing::stopped_early;
use crate::judge::outcome::{CheckOutcome, Failure};
use crate::judge::scope::ReplyView;
use crate::output::classes::MOST_LINES;
use crate::output::message::{Message, objects};
use crate::output::{Line, template};
use crate::spec::{After, Assertion, Check};
use crate::text::{has_letters, quoted};
use good_input::Step;

pub use good_input::GoodInput;

const GIVE_ABOUT: &str = "Add a word of the program's complaint to the check's `about`.";

pub fn outcome(good: &GoodInput, view: &ReplyView, check: &Check) -> CheckOutcome {
    let &Assertion::Refuses {
        ref about,
        or_later,
        needs_message,
        ..
    } = &check.assertion
    else {
        unreachable!("it is a `refuses` check");
    };
    let (run, screen, typed) = (view.transcript(), view.screen(), quoted(view.typed()));
    let expected = match needs_message {
        true => "a message, besides the usual prompt",
        false => "that it does not accept the input",
    };
    let failure = |found: &str| Failure::new(expected, found);
    let fail = |found: &str| CheckOutcome::Fail(failure(found));
    let turn = run.turn_of(view.after).unwrap_or(0);
    let Some(mut reply) = view
        .passage()
        .filter(|_| run.took_all_input || view.after != After::Last)
    else {
        return CheckOutcome::Absent(failure(&stopped_early(view)));
    };
    if or_later {
        reply = screen.part(reply.first..run.own_end());
    }
    // A program that never asks twice shows its usual prompt only in its opening.
    if turn > 0 && run.waits_after(turn) && good.steps.iter().all(|step| step.next.is_none()) {
        reply = reply.without_repeat_of(screen.part(run.turns[0].lines.clone()));
    }
    let earlier = || screen.before(reply.first).written();

    let step = Step::of(screen, run, turn);
    let usual = || {
        good.steps
            .iter()
            .filter(|usual| usual.prompt == step.prompt)
    };
    let alike = || usual().filter(|usual| usual.next == step.next);
    let is_unusual = usual().next().is_some() && !alike().any(|usual| usual.stays || !step.stays);
    // It may go back to an earlier question, where two values do not fit together.
    let was_asked = |turn| Some(Step::of(screen, run, turn).prompt) == step.next;
    let repeats = step.next == Some(step.prompt)
        || step.next != Some("")
            && run
                .steps()
                .take_while(|&earlier| earlier < turn)
                .any(was_asked);
    let asks_again = turn > 0 && !step.prompt.is_empty() && repeats && is_unusual;
    let has_answers = !good.answers.is_empty();
    let is_old = |line: &Line| earlier().any(|own| own.text.trim() == line.text.trim());
    let skips_answer = repeats
        && alike()
            .map(|usual| usual.lines)
            .min()
            .is_some_and(|fewest| step.lines < fewest)
        && reply.content().take(MOST_LINES).all(is_old);
    let gives_up = step.next.is_none()
        && reply
            .written()
            .all(|line| !line.template.is_empty() && line.numbers.is_empty())
        && (is_unusual || has_answers);

    // A question that is asked again may have a number, as `Rooms on floor 1?` has.
    let answer = reply.written().find(|line| {
        good.answers.contains(&*line.template)
            && !line.numbers.is_empty()
            && !(asks_again && is_old(line))
    });
    let objection = reply.written().find(|line| objects(line, about));
    // Where good input goes wrong too, the complaint may pass for a usual line.
    let leaves_loop =
        !repeats && step.next.is_some() && usual().any(|usual| usual.next == Some(step.prompt));
    let suspect = (objection.or(reply.written().next().filter(|_| leaves_loop)))
        .filter(|line| good.is_suspect && earlier().all(|own| own.template != line.template));

    // As in `Part-time pay: 48`, where good input brings `Pay: 300`.
    let is_like_answer = |line: &Line| {
        let computed = line
            .numbers
            .iter()
            .filter(|one| !one.slot.is_copy() && !one.slot.is_input);
        let mut labels = computed.map(|one| template(&one.gap));
        let is_longer_name = |label: String| {
            good.answers
                .iter()
                .any(|name| label.ends_with(&format!(" {name}")))
        };
        // As in `The result is None`, or `Extra credit! Grade: A`.
        let (but_last, last) = line.template.rsplit_once(' ').unwrap_or_default();
        let mut ends = line
            .template
            .match_indices(' ')
            .map(|(at, _)| &line.template[at + 1..]);
        good.wrong_answers.contains(&*line.template)
            || labels.any(is_longer_name)
            || (but_last.contains(' ') || last == "none") && good.answers.contains(but_last)
            || ends.any(|end| end.contains(' ') && good.sentences.contains(end))
            || !has_letters(line.text)
                && line.numbers.iter().any(|one| !one.slot.is_input)
                && has_answers
    };
    let message = match good
        .usual
        .message_in(reply, view.typed(), about, step.next.is_some())
    {
        Message::Found(span) if objection.is_none() && is_like_answer(reply.line(span.line)) => {
            Message::LikeAnswer(span)
        }
        message => message,
    };
    // Words alone may be a remark, so they only raise a doubt about a message.
    let is_sentence = |line: &&Line| {
        good.sentences.contains(&*line.template) && !objects(line, about) && !is_old(line)
    };
    let sentence = || reply.written().take(MOST_LINES).find(is_sentence);
    let answer = match message {
        Message::Found(_) if !needs_message => answer.or_else(sentence),
        _ => answer,
    };
    match (message, answer) {
        (Message::Found(_), _) if run.limit().is_some() && turn + 1 == run.turns.len() => {
            fail(&format!("it does not get past {typed}"))
        }
        (Message::Found(span), _) if crashes_unnoticed(view, turn) => {
            let mut failure = failure("it has a message, but does not get past it").at([span]);
            failure.keeps_its_words = true;
            failure
                .doubt("Add `ends` or `asks_again`, which says what must come after the message.")
        }
        // A line below an answer may be a remark on it.
        (Message::Found(span), Some(answer))
            if !needs_message
                || span.line >= answer.index && objection.is_none() && !asks_again =>
        {
            failure("it has a message, but also an answer as for good input")
                .at([answer.span()])
                .doubt("If that does no harm, use `message`, with a word of it in `about`.")
        }
        (Message::Found(span), _) => CheckOutcome::Pass(vec![span]),
        (_, Some(answer)) if !needs_message => CheckOutcome::Fail(
            failure(&format!("it answers {typed} as it does good input")).at([answer.span()]),
        ),
        (Message::LikeAnswer(span), _) if asks_again => CheckOutcome::Pass(vec![span]),
        (Message::LikeAnswer(span), _) => {
            let said = quoted(view.whole().line(span.line).text);
            failure(&format!("it says {said}, which may be an answer"))
                .at([span])
                .doubt(GIVE_ABOUT)
        }
        _ if !needs_message && run.was_cut_short() => {
            fail(&format!("it does not get past {typed}"))
        }
        _ if !needs_message && (asks_again || gives_up || skips_answer) => CheckOutcome::PASS,
        (Message::Missing, None) if suspect.is_some() => {
            failure("it may complain, but does so of good input too")
                .at(suspect.map(Line::span))
                .doubt("Name in `unlike` a dialogue with plainer input.")
        }
        (Message::Unclear(span), _) => failure("it prints the same as when it is told to quit")
            .at([span])
            .doubt(GIVE_ABOUT),
        _ if asks_again && alike().next().is_none() => failure(&format!(
            "after {typed} it asks again, but does not say why"
        ))
        .resting_on("asks again")
        .doubt("Use `refuses` if asking again is enough."),
        _ if turn == 0 => fail("it shows no message"),
        _ if !needs_message => fail(&format!(
            "it goes on after {typed} as it does after good input"
        )),
        _ => fail(&format!(
            "{typed} gets no message: good input brings the same words"
        )),
    }
}

/// Whether the run crashes in `turn`, and its case has no other kind of check that this could cost.
fn crashes_unnoticed(view: &ReplyView, turn: usize) -> bool {
    let run = view.transcript();
    run.was_cut_short()
        && run.steps().all(|other| other <= turn)
        && view.spec().checks_of(view.case()).all(Check::is_refusal)
}

//! Checks on what became of a call or a unit test.

use itertools::Itertools;

use crate::files::File;
use crate::judge::outcome::{CheckOutcome, Checked, Failure};
use crate::judge::scope::ReplyView;
use crate::judge::values;
use crate::language::syntax::lists;
use crate::run::{Returned, TaskResult};
use crate::spec::{Assertion, Check, Exceptions, Expr, Formula, Target, Text};
use crate::text::{is_blank, shortened};

/// The longest that a value or a test's message is shown.
const LONGEST: usize = 400;

/// The classes of exceptions that ask for no more than `throws = true` does.
const GENERAL: &str = "BaseException Exception RuntimeException Throwable";
/// The exceptions that are never a program's way to refuse a value, and those that seldom are.
const UNWRITTEN: &str = "NotImplementedError";
const SLIPS: &str =
    "NameError ImportError SyntaxError RecursionError MemoryError LinkageError VirtualMachineError";
const MAYBE_SLIPS: &str = "AttributeError TypeError NullPointerException ClassCastException UnsupportedOperationException";

/// A failure that says what the case's call or test did.
fn failure(view: &ReplyView, expected: impl Into<String>) -> Failure {
    let result = view
        .transcript()
        .task
        .as_ref()
        .unwrap_or(&TaskResult::Unfinished);
    let what = view.case().subject();
    let said = match result.value() {
        Some(_) => result.to_string(),
        None => result.to_string().split_whitespace().join(" "),
    };
    let said = shortened(&said, LONGEST);
    let why = match (
        result,
        view.transcript().ending,
        view.transcript().exit_code(),
    ) {
        (TaskResult::Unfinished, None, _) => "; it waits for input",
        (TaskResult::Unfinished, _, Some(_)) => "; it ended the whole program",
        _ => "",
    };
    Failure::new(expected, format!("{what} {said}{why}"))
}

/// The outcome of any check, if the case's call or program did not get far enough to be judged.
pub fn spoiled(view: &ReplyView, check: &Check) -> Option<CheckOutcome> {
    let may_throw = view
        .spec()
        .checks_of(view.case())
        .any(|check| matches!(check.assertion, Assertion::Throws { .. }));
    let says_more = matches!(
        check.assertion,
        Assertion::Returns { .. } | Assertion::Throws { .. } | Assertion::PassesTest { .. }
    );
    let transcript = view.transcript();
    match transcript.task.as_ref()? {
        TaskResult::NeedsSource => Some(CheckOutcome::Unsure(Failure::new(
            "source code",
            "this needs the source code, which was not submitted",
        ))),
        TaskResult::Refused(_) => Some(CheckOutcome::Fail(failure(
            view,
            "code that can be run as the assignment says",
        ))),
        TaskResult::Skipped if view.spec().solution.is_none() => {
            let advice = "Name a `solution`: a test that it skips too is then left out.";
            Some(failure(view, "that the test passes").doubt(advice))
        }
        TaskResult::Threw { .. } if !may_throw && !says_more => {
            Some(CheckOutcome::Fail(failure(view, "no exception")))
        }
        TaskResult::Unfinished if transcript.was_cut_short() && !says_more => {
            Some(CheckOutcome::Fail(failure(view, "that it finishes")))
        }
        _ => None,
    }
}

pub fn returns(view: &ReplyView, value: &Expr, tolerance: Option<f64>, any_order: bool) -> Checked {
    let wanted = values::of_spec(&value.value(&view.variables_for(value)?)?);
    let transcript = view.transcript();
    let found = transcript.task.as_ref().and_then(TaskResult::value);
    let rule = values::Rule {
        tolerance,
        any_order,
        takes_sets: any_order,
        takes_noise: false,
    };
    let holds = |rule: values::Rule| {
        found
            .as_ref()
            .is_some_and(|found| rule.accepts(found, &wanted))
    };
    if holds(rule) {
        return Ok(CheckOutcome::PASS);
    }
    let give_or_take = tolerance.map_or(String::new(), |most| format!(", give or take {most}"));
    let order = if any_order { ", in any order" } else { "" };
    let shown = shortened(&wanted.to_string(), LONGEST);
    let mut failure = failure(
        view,
        format!("that it returns {shown}{give_or_take}{order}"),
    );
    if holds(values::Rule {
        takes_sets: true,
        ..rule
    }) {
        failure.found += "; these are the right items, but in a set";
        return Ok(failure.doubt("If the order does not matter, set `any_order = true`."));
    }
    let paths = value.paths();
    let is_computed = paths.len() > 1 || paths.iter().any(|path| path.starts_with("solution"));
    if holds(values::Rule {
        takes_noise: is_computed,
        ..rule
    }) {
        return Ok(
            failure.doubt("The expected value may be only a rounding error. Give a `tolerance`.")
        );
    }
    if found == Some(Returned::Null) && !transcript.lines.iter().all(|line| is_blank(line)) {
        failure.found += "; it prints, but printing is not returning";
    }
    Ok(CheckOutcome::Fail(failure))
}

pub fn throws(view: &ReplyView, Exceptions(names): &Exceptions) -> Checked {
    let which = match names.is_empty() {
        true => "an exception".to_owned(),
        false => names.join(" or "),
    };
    let mut failure = failure(view, format!("that it throws {which}"));
    let Some(TaskResult::Threw {
        types, is_meant, ..
    }) = &view.transcript().task
    else {
        return Ok(CheckOutcome::Fail(failure));
    };
    let bare = |name: &str| name.rsplit([':', '.']).next().unwrap_or(name).to_owned();
    let is = |name: &str| types.iter().any(|one| bare(one) == bare(name));
    let is_among = |kinds: &str| kinds.split_whitespace().any(is);
    let fitting = Vec::from_iter(names.iter().filter(|name| is(name)));
    Ok(match () {
        _ if fitting.iter().any(|name| !lists(GENERAL, &bare(name))) => CheckOutcome::PASS,
        _ if fitting.is_empty() && !names.is_empty() => CheckOutcome::Fail(failure),
        _ if is_among(UNWRITTEN) || is_among(SLIPS) && !is_meant => {
            failure.found +=
                "; that comes from a mistake in the code, or from code that is not written yet";
            CheckOutcome::Fail(failure)
        }
        _ if is_among(MAYBE_SLIPS) && !is_meant => {
            failure.found += "; that may come from a mistake in the code";
            failure.doubt("Name the exceptions that will do.")
        }
        _ => CheckOutcome::PASS,
    })
}

pub fn passes_test(view: &ReplyView, name: &Text) -> Checked {
    if view.file.is_some() {
        let name = name.joined(&view.variables_for(name)?)?;
        return Ok(in_junit_xml(
            &view.passage().unwrap_or_default().text(),
            &name,
        ));
    }
    Ok(match (&view.transcript().task, &view.case().target) {
        (Some(TaskResult::Passed(_) | TaskResult::Exposed(true)), _) => CheckOutcome::PASS,
        (Some(TaskResult::Failed(why)), Target::ValidTests(least)) => {
            let tests = crate::report::wording::counted(*least, "test");
            let expected = format!("at least {tests}, and none that a correct program fails");
            CheckOutcome::Fail(Failure::new(expected, why))
        }
        (_, Target::Faulty(path)) => {
            let file = File::new(path, []);
            let folder = file
                .folder()
                .trim_end_matches('/')
                .rsplit('/')
                .next()
                .unwrap_or_default();
            // Where several faulty files have one name, their folders name the faults.
            let shares_name =
                |other: &String| other != path && File::new(other, []).name() == file.name();
            let name = if view.spec().origin.files.keys().any(shares_name) {
                folder
            } else {
                file.stem()
            };
            CheckOutcome::Fail(Failure::new(
                "a test that fails on it",
                format!("your tests all pass on the faulty program `{name}`"),
            ))
        }
        _ => CheckOutcome::Fail(failure(view, "that the test passes")),
    })
}

/// Judges the tests of this name in a JUnit report, or all of them for `*`.
fn in_junit_xml(xml: &str, name: &str) -> CheckOutcome {
    let expected = if name == "*" {
        "that all tests pass"
    } else {
        "that the test passes"
    };
    let fail =
        |found: String| CheckOutcome::Fail(Failure::new(expected, shortened(&found, LONGEST)));
    let Ok(document) = roxmltree::Document::parse(xml.trim_start()) else {
        return fail("the tests did not write a whole report".into());
    };
    let is_wanted = |test: &roxmltree::Node| {
        let own = test.attribute("name").unwrap_or_default();
        let full = format!("{}.{own}", test.attribute("classname").unwrap_or_default());
        name == "*"
            || [own, &full].iter().any(|one| {
                one.strip_prefix(name)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '(']))
            })
    };
    let tests: Vec<_> = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase") && is_wanted(node))
        .collect();
    for test in &tests {
        let own = test.attribute("name").unwrap_or_default();
        let child = |tag| test.children().find(|child| child.has_tag_name(tag));
        if let Some(problem) = child("failure").or(child("error")) {
            let message = problem
                .attribute("message")
                .or(problem.text())
                .unwrap_or_default();
            return fail(format!(
                "the test `{own}` failed: {}",
                message.split_whitespace().join(" ")
            ));
        }
        if child("skipped").is_some()
            || matches!(
                test.attribute("status"),
                Some("notrun" | "skipped" | "disabled")
            )
        {
            return fail(format!("the test `{own}` was skipped"));
        }
    }
    match name {
        _ if !tests.is_empty() => CheckOutcome::PASS,
        "*" => fail("no test reported a result".into()),
        _ => fail(format!("the test `{name}` did not report a result")),
    }
}

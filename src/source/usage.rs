//! The checks `requires` and `forbids`.

use std::collections::HashSet;

use super::Finding;
use super::calls::{self, Calls, Reading};
use super::definitions::Kind;
use super::evidence::SourceSpan;
use super::outline::{Outline, Place, Use};
use super::scope::Scope;
use super::streams::{INPUT, OUTPUT};
use super::syntax::Node;
use crate::language::Language;

const LOOPS: [&str; 6] = [
    "for_statement",
    "while_statement",
    "do_statement",
    "for_range_loop",
    "enhanced_for_statement",
    "for_in_clause",
];

pub fn require(scope: &Scope, name: &str) -> Finding {
    let outline = scope.outline;
    let places = if scope.roots.is_empty() {
        calls::live(outline)
    } else {
        with_callees(outline, scope.places.clone(), Reading::Possibly)
    };
    let what = described(name);
    if let Some(first) = find(outline, &places, name, Reading::Possibly).first() {
        let place = SourceSpan::from(*first).place();
        return Finding::pass(format!("{} uses {what} at {place}", scope.title));
    }
    let roots = scope.roots.iter().map(|&at| outline.definitions[at].name);
    let found = format!("{} runs no code that does", scope.title);
    Finding::fail(format!("{} uses {what}", scope.title), found, roots)
}

pub fn forbid(scope: &Scope, names: &[String]) -> Finding {
    let outline = scope.outline;
    let places = &scope.places - &test_code(scope);
    let places = with_callees(outline, places, Reading::Certainly);
    let all: Vec<_> = names.iter().map(|name| described(name)).collect();
    let expected = format!("{} does not use {}", scope.title, all.join(" or "));
    let mut broken = Vec::new();
    let mut spans = Vec::new();
    for name in names {
        let found = find(outline, &places, name, Reading::Certainly);
        if let Some(first) = found.first() {
            broken.push(format!(
                "{} at {}",
                described(name),
                SourceSpan::from(*first).place()
            ));
        }
        spans.extend(found);
    }
    if broken.is_empty() {
        return Finding::pass(expected);
    }
    let found = format!("{} uses {}", scope.title, broken.join(" and "));
    Finding::fail(expected, found, spans)
}

fn described(name: &str) -> String {
    match name {
        "input" | "output" | "loops" | "recursion" => name.to_owned(),
        "globals" => "global variables".to_owned(),
        _ => format!("`{name}`"),
    }
}

fn with_callees(outline: &Outline, places: HashSet<Place>, reading: Reading) -> HashSet<Place> {
    &Calls::of(outline, reading).from(places.iter().copied()) | &places
}

/// A class's own `main`, and what only it calls, when the real program starts somewhere else.
fn test_code(scope: &Scope) -> HashSet<Place> {
    let outline = scope.outline;
    let all = 0..outline.definitions.len();
    let mains = all
        .filter(|&at| outline.definitions[at].is_main())
        .map(Some);
    let (own, others): (HashSet<_>, HashSet<_>) = mains.partition(|at| scope.places.contains(at));
    let is_class = |&at: &usize| outline.definitions[at].kind == Kind::Class;
    if others.is_empty() || !scope.roots.iter().any(is_class) {
        return HashSet::new();
    }
    let mut tests = with_callees(outline, own, Reading::Possibly);
    let real = with_callees(outline, others, Reading::Possibly);
    tests.retain(|place| !real.contains(place) && !place.as_ref().is_some_and(is_class));
    tests
}

/// Where the code at `places` uses the group or name.
fn find<'a>(
    outline: &Outline<'a>,
    places: &HashSet<Place>,
    name: &str,
    reading: Reading,
) -> Vec<Node<'a>> {
    let uses = |is_wanted: &dyn Fn(&Use<'a>) -> bool| {
        let inside = outline
            .uses
            .iter()
            .filter(|used| places.contains(&used.place));
        inside
            .filter(|used| is_wanted(used))
            .map(|used| used.node)
            .collect()
    };
    let statements = |kinds: &[&str]| {
        let inside = outline
            .nodes
            .iter()
            .filter(|(_, place)| places.contains(place));
        let nodes = inside.map(|(node, _)| *node);
        nodes.filter(|node| kinds.contains(&node.kind())).collect()
    };
    match name {
        "input" => uses(&|used| INPUT.covers(outline, used)),
        "output" => uses(&|used| OUTPUT.covers(outline, used)),
        "loops" => statements(&LOOPS),
        "goto" => statements(&["goto_statement"]),
        "recursion" => {
            let calls = Calls::of(outline, reading);
            uses(&|used| recurses(outline, &calls, used, reading))
        }
        "globals" => {
            let inside = outline
                .nodes
                .iter()
                .filter(|(_, place)| places.contains(place));
            let globals = inside.filter(|(node, place)| is_global(outline, *node, *place));
            globals.map(|(node, _)| *node).collect()
        }
        _ => uses(&|used| is_named(outline, used, name, reading)),
    }
}

fn is_named<'a>(outline: &Outline<'a>, used: &Use<'a>, wanted: &str, reading: Reading) -> bool {
    let mut parts = wanted.rsplit(['.', ':']).filter(|part| !part.is_empty());
    if parts.next() != Some(used.name) {
        return false;
    }
    let receiver_fits = match (parts.next(), used.receiver) {
        (Some(wanted), Some(found)) => wanted == found,
        _ => true,
    };
    let is_variable = used.arguments.is_none() && outline.variable(used.name, used.place).is_some();
    let is_from_library = used.receiver.is_some_and(|name| {
        name == "std" || name.starts_with(char::is_uppercase) && outline.named(name).is_empty()
    });
    // Students who are told not to call `sort` often write their own under that name.
    let is_their_own = reading == Reading::Certainly
        && !is_from_library
        && !calls::targets(outline, used, Reading::Possibly).is_empty();
    receiver_fits && !is_variable && !is_their_own
}

fn recurses(outline: &Outline, calls: &Calls, used: &Use, reading: Reading) -> bool {
    let is_function = |&at: &usize| outline.definitions[at].is_callable();
    if used.arguments.is_none() || !used.place.as_ref().is_some_and(is_function) {
        return false;
    }
    let targets = calls::targets(outline, used, reading)
        .into_iter()
        .filter(is_function);
    let targets: Vec<_> = targets.map(Some).collect();
    targets.contains(&used.place) || calls.from(targets).contains(&used.place)
}

/// A variable, not a constant, that every function shares.
fn is_global<'a>(outline: &Outline<'a>, node: Node<'a>, place: Place) -> bool {
    if node.tree.language == Language::Python {
        return node.kind() == "global_statement";
    }
    if outline.variables.get(&(node.text(), place)) != Some(&node) {
        return false;
    }
    let mut outer = node.ancestors();
    let Some(declaration) = outer.find(|outer| !outer.kind().ends_with("declarator")) else {
        return false;
    };
    let before = declaration
        .descendants()
        .take_while(|&word| word != node)
        .take(64);
    let words: Vec<_> = before.map(Node::kind).collect();
    let is_shared = match node.tree.language {
        Language::Java => declaration.kind() == "field_declaration" && words.contains(&"static"),
        _ => declaration.kind() == "declaration" && place.is_none(),
    };
    is_shared
        && !["const", "constexpr", "final"]
            .iter()
            .any(|word| words.contains(word))
}

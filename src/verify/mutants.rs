//! Small changes to the solution, of the kinds that students make by mistake.

use std::ops::Range;

use super::shortcuts::shortcut;
use crate::author::is_string;
use crate::author::probes::in_turns;
use crate::source::{self, Node, Tree};
use crate::submission::File;

const OPERATORS: [(&str, &str); 20] = [
    ("<", "<="),
    ("<=", "<"),
    (">", ">="),
    (">=", ">"),
    ("==", "!="),
    ("!=", "=="),
    ("+", "-"),
    ("-", "+"),
    ("*", "+"),
    ("/", "*"),
    ("//", "*"),
    ("%", "*"),
    ("&&", "||"),
    ("||", "&&"),
    ("and", "or"),
    ("or", "and"),
    ("+=", "-="),
    ("-=", "+="),
    ("*=", "+="),
    ("%=", "-="),
];

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

/// Names whose results differ from run to run.
const CHANCE: [&str; 16] = [
    "rand",
    "srand",
    "random",
    "Random",
    "randint",
    "randrange",
    "shuffle",
    "mt19937",
    "time",
    "random_device",
    "uniform_int_distribution",
    "default_random_engine",
    "ThreadLocalRandom",
    "SecureRandom",
    "currentTimeMillis",
    "nanoTime",
];

pub struct Mutant<'a> {
    pub node: Node<'a>,
    pub replacement: String,
    pub function: Option<&'a str>,
    pub kind: MutantKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MutantKind {
    /// A condition is made always true or always false.
    Decision,
    /// A wrong method: see [`shortcut`].
    Shortcut,
    /// Another operator or constant, or a statement left out.
    Slip,
}

impl<'a> Mutant<'a> {
    pub fn file(&self) -> File {
        let tree = self.node.tree;
        File::new(&tree.path, self.applied_to(0..tree.text.len()))
    }

    /// A stretch of the file around the change, as it reads afterwards.
    pub fn applied_to(&self, stretch: Range<usize>) -> String {
        let (text, changed) = (&self.node.tree.text, self.node.bytes());
        let before = &text[stretch.start..changed.start];
        [before, &self.replacement, &text[changed.end..stretch.end]].concat()
    }

    /// The smallest piece of code around the change that makes sense alone.
    pub fn context(&self) -> Node<'a> {
        match self.node.parent() {
            Some(parent) if self.node.is_token() && self.kind != MutantKind::Decision => {
                let is_list = parent.kind().ends_with("_list");
                parent.parent().filter(|_| is_list).unwrap_or(parent)
            }
            _ => self.node,
        }
    }

    /// Whether it is part of a statement that draws a random number.
    pub fn alters_chance(&self) -> bool {
        let is_whole = |node: &Node| {
            node.role() == "condition"
                || ["statement", "declaration"]
                    .iter()
                    .any(|end| node.kind().ends_with(end))
        };
        let mut outwards = [self.node].into_iter().chain(self.node.ancestors());
        outwards.find(is_whole).is_some_and(uses_chance)
    }

    /// The comparison that it changes, or the condition that it forces.
    pub fn condition(&self) -> Option<Node<'a>> {
        let compares = |node: &Node| {
            let mut tokens = node.children().map(Node::kind);
            node.parts().count() > 1 && tokens.any(|kind| COMPARISONS.contains(&kind))
        };
        let mut outwards = self.node.ancestors().take(2);
        match self.kind {
            MutantKind::Decision => Some(self.node),
            _ => outwards.find(compares),
        }
    }

    fn forces_part(&self) -> bool {
        self.kind == MutantKind::Decision && self.node.parent().and_then(connective).is_some()
    }

    /// The mutant's place in a shuffle, which edits to the rest of the solution leave alone.
    fn rank(&self, seed: u64) -> [u8; 32] {
        let context = self.context();
        let changed = self.applied_to(context.bytes());
        let identity = format!("{seed} {:?} {} {changed}", self.function, context.text());
        blake3::hash(identity.as_bytes()).into()
    }
}

pub fn uses_chance(code: Node) -> bool {
    let mut names = code
        .descendants()
        .filter(|node| node.kind().ends_with("identifier"));
    names.any(|name| CHANCE.contains(&name.text()))
}

pub fn all(tree: &Tree) -> Vec<Mutant<'_>> {
    let functions = source::functions_in(tree);
    let mut mutants = Vec::new();
    for node in tree.code() {
        let mut inwards = functions.iter();
        let function = inwards.rfind(|(_, bytes)| bytes.contains(&node.bytes().start));
        let forced = forced(node).into_iter().map(str::to_owned);
        let changes = (forced.map(|text| (text, MutantKind::Decision)))
            .chain(shortcut(node).map(|text| (text, MutantKind::Shortcut)))
            .chain((changed(node).into_iter()).map(|text| (text, MutantKind::Slip)));
        mutants.extend(changes.map(|(replacement, kind)| Mutant {
            node,
            replacement,
            function: function.map(|(name, _)| *name),
            kind,
        }));
    }
    mutants
}

/// Chooses up to `count` mutants. The kinds take turns, as slips are many and say least.
/// Parts of conditions go first among the decisions: a case for the whole is easily taken to cover each part.
pub fn sample(mut mutants: Vec<Mutant>, count: usize, seed: u64) -> Vec<Mutant> {
    mutants.sort_by_cached_key(|mutant| (!mutant.forces_part(), mutant.rank(seed)));
    let mut chosen = in_turns(mutants, |mutant| mutant.kind);
    chosen.truncate(count);
    chosen.sort_by_key(|mutant| (&mutant.node.tree.path, mutant.node.bytes().start));
    chosen
}

/// The constants that can take the place of `node`, if it is a condition or a part of one.
fn forced(node: Node) -> Vec<&'static str> {
    let (yes, no) = node.tree.language.syntax.booleans;
    let brackets = ["condition_clause", "parenthesized_expression"];
    if !node.is_named() || node.is_comment() || brackets.contains(&node.kind()) {
        return Vec::new();
    }
    let outer = node
        .ancestors()
        .take_while(|outer| brackets.contains(&outer.kind()));
    let whole = outer.last().unwrap_or(node);
    let branches = [
        "if_statement",
        "elif_clause",
        "conditional_expression",
        "ternary_expression",
    ];
    // In Python's `a if b else c` the parts have no names.
    let middle = whole.parent().and_then(|parent| parent.parts().nth(1));
    let is_middle = whole.parent_kind() == "conditional_expression"
        && whole.role().is_empty()
        && middle.is_some_and(|middle| middle.bytes() == whole.bytes());
    let decides =
        (whole.role() == "condition" || is_middle) && branches.contains(&whole.parent_kind());
    match whole.parent().and_then(connective) {
        _ if node.text().contains("__name__") => Vec::new(),
        _ if decides => vec![no, yes],
        _ if connective(node).is_some() => Vec::new(),
        Some("&&" | "and") => vec![yes],
        Some(_) => vec![no],
        None => Vec::new(),
    }
}

fn connective(node: Node<'_>) -> Option<&str> {
    let operator = node.field("operator").map(Node::kind);
    operator.filter(|operator| ["&&", "||", "and", "or"].contains(operator))
}

fn changed(node: Node) -> Vec<String> {
    let (text, syntax) = (node.text(), &node.tree.language.syntax);
    let (yes, no) = syntax.booleans;
    let replacement = match node.kind() {
        "number_literal"
        | "decimal_integer_literal"
        | "integer"
        | "float"
        | "decimal_floating_point_literal" => return neighbours(node),
        "true" => Some(no),
        "false" => Some(yes),
        "expression_statement" | "break_statement" | "continue_statement" if text != ";" => {
            let is_docstring = syntax.is_script && node.parts().any(is_string);
            (!is_docstring).then_some(syntax.empty_statement)
        }
        _ if node.role().starts_with("operator") && is_arithmetic(node) => {
            let pair = OPERATORS.iter().find(|(from, _)| *from == text);
            pair.map(|(_, to)| *to)
        }
        _ => None,
    };
    Vec::from_iter(replacement.map(str::to_owned))
}

/// Whether another operator would compile here: this is no dereference, and joins no text.
fn is_arithmetic(operator: Node) -> bool {
    operator.parent().is_some_and(|whole| {
        let joins_text = operator.text().starts_with('+') && whole.descendants().any(is_string);
        whole.parts().count() > 1 && !joins_text && !whole.text().starts_with("__name__")
    })
}

fn neighbours(number: Node) -> Vec<String> {
    // An array that is one too small fails or not as memory happens to lie.
    let is_size = number
        .ancestors()
        .take(2)
        .any(|outer| outer.kind() == "array_declarator");
    match (number.text().parse::<u32>(), number.text().parse::<f64>()) {
        _ if is_size => Vec::new(),
        (Ok(0), _) => vec!["1".to_owned()],
        (Ok(whole), _) => vec![(u64::from(whole) + 1).to_string(), (whole - 1).to_string()],
        (_, Ok(decimal)) => vec![format!("{:?}", decimal + 1.0)],
        _ => Vec::new(),
    }
}

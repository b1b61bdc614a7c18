//! Wrong methods that students often use, and that give the right answer on easy input.

use crate::source::Node;

/// Functions and methods that handle a kind of input: negative numbers, or the other letter case.
const NORMALISERS: [&str; 11] = [
    "abs",
    "fabs",
    "labs",
    "llabs",
    "tolower",
    "toupper",
    "lower",
    "upper",
    "casefold",
    "toLowerCase",
    "toUpperCase",
];

/// How the start of a search for the greatest value ends, where a student would write 0.
const FIRST_VALUES: [&str; 5] = ["[0]", ".get(0)", "_MIN", ".MIN_VALUE", "inf\")"];

/// What a student with a wrong method would write in place of `node`.
pub fn shortcut(node: Node) -> Option<String> {
    let truncated = |code: &str| match node.tree.language.syntax.is_script {
        true => format!("int({code})"),
        false => format!("(double)(long)({code})"),
    };
    let text = node.text();
    if let Some((name, operand)) = call_on_one_value(node) {
        return match name {
            "round" | "ceil" => Some(truncated(operand)),
            _ => NORMALISERS.contains(&name).then(|| format!("({operand})")),
        };
    }
    if node.field("operator").is_some_and(|one| one.kind() == "/") {
        return has_decimals(node).then(|| truncated(text));
    }
    if text == "equalsIgnoreCase" {
        return Some("equals".into());
    }
    let is_assigned = ["init_declarator", "variable_declarator", "assignment"]
        .contains(&node.parent_kind())
        && ["value", "right"].contains(&node.role());
    let is_first = (FIRST_VALUES.iter()).any(|end| text.replace('\'', "\"").ends_with(end));
    if is_assigned && is_first {
        return Some("0".into());
    }
    // A rough constant, such as 3 for 3.14159.
    let decimal: f64 = text.parse().ok().filter(|_| node.is_token())?;
    (decimal > 1.0 && decimal.fract() > 0.0).then(|| format!("{:?}", decimal.round()))
}

/// The name and the operand of a call such as `abs(x)`, `Math.abs(x)` or `x.lower()`.
fn call_on_one_value(node: Node<'_>) -> Option<(&str, &str)> {
    let arguments = node.field("arguments")?;
    let callee = node.text()[..arguments.bytes().start - node.bytes().start].trim_end();
    let name = callee.rsplit(['.', ':']).next()?;
    match arguments.parts().collect::<Vec<_>>()[..] {
        [] => Some((name, callee.rsplit_once('.')?.0)),
        [operand] => Some((name, operand.text())),
        _ => None,
    }
}

/// Whether the program may compute with decimals. One that declares only whole numbers does not.
fn has_decimals(node: Node) -> bool {
    let mut tokens = node.tree.tokens().map(Node::text);
    let is_decimal = |token: &str| token.contains('.') && token.parse::<f64>().is_ok();
    node.tree.language.syntax.is_script
        || tokens.any(|token| ["double", "float"].contains(&token) || is_decimal(token))
}

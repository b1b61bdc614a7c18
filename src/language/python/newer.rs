//! Telling code that is too new for this machine's Python from a student's mistake.

use std::sync::LazyLock;

use regex::Regex;

use crate::files::File;
use crate::language::syntax::{Node, Tree};
use crate::toolchain::Version;

/// The version that the code at Python's `complaint` needs, if it is sound in a later Python.
pub fn version_needed(complaint: &str, sources: &[File]) -> Option<Version> {
    let (_, place) = complaint.rsplit_once("File \"")?;
    let (path, rest) = place.split_once("\", line ")?;
    let line: usize = rest.lines().next()?.trim().parse().ok()?;
    let file = sources
        .iter()
        .find(|file| path.trim_start_matches("./") == file.path)?;
    let tree = Tree::of_file(file).filter(|tree| !tree.has_errors())?;
    let minors = tree.code().filter_map(|node| {
        let minor = first_minor_version(node)?;
        // An older Python may notice only at the end of a long string or list.
        let length = if node.field("body").is_some() {
            0
        } else {
            node.text().matches('\n').count()
        };
        (node.line()..=node.line() + length)
            .contains(&line)
            .then_some(minor)
    });
    minors.max().map(|minor| Version(3, minor))
}

/// The N of the Python 3.N that brought this construct, for those since 3.7.
fn first_minor_version(node: Node) -> Option<u16> {
    let has = |kind: &str| node.children().any(|child| child.kind() == kind);
    match node.kind() {
        "named_expression" | "positional_separator" => Some(8),
        "match_statement" => Some(10),
        "with_clause" if has("(") => Some(10),
        "except_clause" | "except_group_clause"
            if node
                .text()
                .trim_start_matches("except")
                .trim_start()
                .starts_with('*') =>
        {
            Some(11)
        }
        "type_alias_statement" => Some(12),
        "type_parameter" if node.role() == "type_parameters" => Some(12),
        "interpolation" => {
            let quote = node.parent()?.text().chars().last()?;
            let is_new = node.text().contains([quote, '\\', '#', '\n']);
            is_new.then_some(12).or(has("=").then_some(8))
        }
        "string_start" if node.text().contains(['t', 'T']) => Some(14),
        "," if node.parent_kind() == "except_clause" => Some(14),
        _ => None,
    }
}

/// What each Python 3.N added to the parts of its library that courses use, as `owner.name`.
const ADDED: [(u16, &str); 6] = [
    (
        9,
        "functools.cache math.lcm math.nextafter math.ulp random.randbytes str.removeprefix \
         str.removesuffix typing.Annotated PosixPath.is_relative_to PosixPath.with_stem",
    ),
    (
        10,
        "Counter.total dataclasses.KW_ONLY int.bit_count itertools.pairwise statistics.correlation \
         statistics.covariance statistics.linear_regression typing.Concatenate typing.ParamSpec \
         typing.TypeAlias typing.TypeGuard",
    ),
    (
        11,
        "datetime.UTC enum.StrEnum math.cbrt math.exp2 typing.LiteralString typing.Never \
         typing.NotRequired typing.Required typing.Self typing.Unpack typing.assert_never",
    ),
    (
        12,
        "calendar.Day calendar.Month int.is_integer itertools.batched math.sumprod \
         random.binomialvariate typing.override PosixPath.walk",
    ),
    (
        13,
        "copy.replace math.fma statistics.kde typing.ReadOnly typing.TypeIs",
    ),
    (
        14,
        "heapq.heapify_max heapq.heappop_max heapq.heappush_max PosixPath.copy PosixPath.move",
    ),
];

/// The errors that an older Python has for other code of each Python 3.N.
const OLD_ERRORS: [(u16, &str); 10] = [
    (9, "for |: 'dict' and 'dict'"),
    (9, "for |=: 'dict' and 'dict'"),
    (10, "for |: 'type' and 'type'"),
    (10, "for |: 'type' and 'NoneType'"),
    (10, "for |: 'type' and 'types.GenericAlias'"),
    (10, "for |: 'types.GenericAlias' and '"),
    (10, "zip() takes no keyword arguments"),
    (10, "dataclass() got an unexpected keyword argument 'slots'"),
    (
        10,
        "dataclass() got an unexpected keyword argument 'kw_only'",
    ),
    (14, "map() takes no keyword arguments"),
];

/// Python 3.8's error for `list[int]`. Any Python up to 3.10 has it for a slip such as `int[0]`.
const NOT_SUBSCRIPTABLE: &str = "'type' object is not subscriptable";
static GENERIC_TYPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(:|->) *(list|dict|set|tuple)\[").expect("the pattern is valid"));

/// The version that a run needed, if its `trace` is of an error that a later Python does not have.
pub fn version_needed_to_run(trace: &[String]) -> Option<String> {
    let has = |words: &str| trace.iter().any(|line| line.contains(words));
    let lacks = |added: &str| {
        added.split_once('.').is_some_and(|(owner, name)| {
            has(&format!("cannot import name '{name}' from '{owner}'"))
                || has(&format!("'{owner}' has no attribute '{name}'"))
                || has(&format!("'{owner}' object has no attribute '{name}'"))
        })
    };
    let names = ADDED
        .iter()
        .filter(|(_, names)| names.split(' ').any(lacks));
    let errors = OLD_ERRORS.iter().filter(|(_, error)| has(error));
    let is_generic = has(NOT_SUBSCRIPTABLE) && trace.iter().any(|line| GENERIC_TYPE.is_match(line));
    let minors = names.chain(errors).map(|&(minor, _)| minor);
    let minor = minors.chain(is_generic.then_some(9)).max()?;
    Some(format!("Python 3.{minor}"))
}

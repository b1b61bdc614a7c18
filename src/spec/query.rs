//! The tree-sitter queries of a spec, compiled.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use tree_sitter::Query;

use crate::language::Language;

type Compiled = Result<Arc<Query>, String>;

/// The queries compiled so far. Compiling one takes far longer than parsing a file.
static COMPILED: LazyLock<Mutex<HashMap<(Language, String), Compiled>>> =
    LazyLock::new(Mutex::default);

pub fn compile_query(text: &str, language: Language) -> Compiled {
    let compile = || {
        let query = Query::new(language.grammar(), text).map_err(|error| {
            let error = error.to_string();
            format!(
                "this is no tree-sitter query for {}: {error}",
                language.name()
            )
        })?;
        if query.capture_names().is_empty() {
            return Err(
                "the query must capture a node, as in `(switch_statement) @found`".to_owned(),
            );
        }
        let mut unknown = (0..query.pattern_count()).flat_map(|at| query.general_predicates(at));
        if let Some(predicate) = unknown.next() {
            return Err(format!(
                "`#{}` is not a known predicate",
                predicate.operator
            ));
        }
        Ok(Arc::new(query))
    };
    let mut compiled = crate::parallel::locked(&COMPILED);
    let entry = compiled.entry((language, text.to_owned()));
    entry.or_insert_with(compile).clone()
}

//! Changes of single words in a copy of the source, which keep every line's number.

use crate::files::File;
use crate::language::syntax::tree_of;

/// `file` with each token replaced for which `replacement`, given the tokens from it on, has one.
pub fn replace(file: &File, replacement: impl Fn(&[&str]) -> Option<String>) -> File {
    let Some(tree) = tree_of(file) else {
        return file.clone();
    };
    let words = tree.words();
    File::new(
        &file.path,
        tree.with_replacements(|at, _| replacement(&words[at..])),
    )
}

/// Whether `words` follow one another in `file`, outside comments and strings.
pub fn contains(file: &File, words: &[&str]) -> bool {
    let text = file.text();
    let is_worth_parsing = words.iter().all(|word| text.contains(word));
    is_worth_parsing
        && tree_of(file)
            .is_some_and(|tree| tree.words().windows(words.len()).any(|run| run == words))
}

/// Makes way for the `main` of a spec's driver.
pub fn without_main(file: &File) -> File {
    replace(file, |words| {
        words
            .starts_with(&["main", "("])
            .then(|| "main_of_student".into())
    })
}

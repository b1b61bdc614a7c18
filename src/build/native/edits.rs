//! Changes of single words in a copy of the source, which keep every line's number.

use crate::language::Language;
use crate::submission::{File, Token, tokens};

/// `file` with each token replaced for which `replacement`, given the tokens from it on, has one.
pub fn replace(file: &File, replacement: impl Fn(&[&str]) -> Option<String>) -> File {
    let text = file.text();
    let tokens = tokens(&text, Language::Cpp);
    let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
    let (mut new, mut copied) = (String::new(), 0);
    for (at, Token { range, .. }) in tokens.iter().enumerate() {
        if let Some(word) = replacement(&words[at..]) {
            new.push_str(&text[copied..range.start]);
            new.push_str(&word);
            copied = range.end;
        }
    }
    File::new(&file.path, new + &text[copied..])
}

/// Whether `words` follow one another in `file`, outside comments and strings.
pub fn contains(file: &File, words: &[&str]) -> bool {
    let text = file.text();
    let is_match = |run: &[Token]| run.iter().map(|token| token.text).eq(words.iter().copied());
    let is_worth_parsing = words.iter().all(|word| text.contains(word));
    is_worth_parsing
        && tokens(&text, Language::Cpp)
            .windows(words.len())
            .any(is_match)
}

/// Makes way for the `main` of a spec's driver.
pub fn without_main(file: &File) -> File {
    replace(file, |words| {
        words
            .starts_with(&["main", "("])
            .then(|| "main_of_student".into())
    })
}

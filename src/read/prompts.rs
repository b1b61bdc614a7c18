//! What a prompt asks for, where its wording makes that plain.

use crate::text::{any_of, fold, is_in, words};

const PRESS: &str = "press hit push tap strike pulse pulsa presione presiona oprima appuyez appuie drucke drucken premi pressione aperte";
const TYPE: &str = "type enter input write key escriba escribe tapez digite digita";
const RETURN: &str = "enter return intro entree invio eingabetaste key tecla touche taste tasto spacebar space anykey";
const GO_ON: &str = "continue start begin proceed exit quit close end finish leave again another next more ready see view show go menu done continuar salir continuer quitter fortfahren beenden continuare sair comenzar empezar";
const VALUES: &str = "number numbers integer integers value values size order n token tokens each name numero nombre zahl";
const LEAVE: &str = "quit exit leave sure really close end stop salir quitter beenden";
const FAREWELL: &str = "bye goodbye byebye farewell thanks thank exiting quitting ending closing terminating terminated finished ended cheers adios gracias revoir merci tschuss wiedersehen danke ciao arrivederci grazie tchau obrigado";

/// Whether `prompt` only holds the screen, as `Press any key to continue` does.
pub fn is_pause(prompt: &str) -> bool {
    let words = words(prompt);
    let Some(verb) = words.iter().rposition(|word| is_in(word, PRESS)) else {
        let any_key = words
            .windows(2)
            .any(|pair| pair[0] == "any" && is_in(&pair[1], "key character"));
        return any_key || prompt.contains("任意键") || prompt.contains("아무 키");
    };
    let (before, after) = (&words[..verb], &words[verb + 1..]);
    let asks_for_value = any_of(before, TYPE)
        || prompt.contains(|c: char| c.is_ascii_digit()) && any_of(before, VALUES);
    let names_return = any_of(&after[..after.len().min(3)], RETURN);
    let says_why = any_of(after, GO_ON)
        || any_of(after, "any una cualquier beliebige")
        || before.is_empty() && after.len() <= 3;
    names_return && says_why && !asks_for_value && !any_of(after, "after each or q")
}

/// The key that goes on, in `Type c to continue` or `Again? (y/n)`.
pub fn key_to_go_on(prompt: &str) -> Option<String> {
    if let Some(yes) = yes_of(prompt) {
        return Some(yes);
    }
    let tokens = tokens(prompt);
    let words = words(prompt);
    let goes_on = any_of(&words, "continue again another more") && !any_of(&words, VALUES);
    let names = |at: usize, verbs| is_in(&fold(tokens[at]), verbs);
    let is_key = |at: usize| tokens[at].chars().count() == 1 && tokens[at] != "0";
    let key = (1..tokens.len().saturating_sub(2)).find(|&at| {
        (names(at - 1, PRESS) || names(at - 1, TYPE))
            && is_key(at)
            && names(at + 1, "to for")
            && names(
                at + 2,
                "continue yes go try play do make build another more",
            )
    });
    key.filter(|_| goes_on).map(|at| tokens[at].to_owned())
}

/// The yes of a question such as `(y/n)`, in the prompt's own spelling.
pub fn yes_of(prompt: &str) -> Option<String> {
    let tokens: Vec<&str> = tokens(prompt)
        .into_iter()
        .filter(|token| *token != "or")
        .collect();
    let is_yes = |token: &str| is_in(&fold(token), "y yes s si o oui j ja");
    let is_no = |token: &str| is_in(&fold(token), "n no non nein");
    let pair = tokens
        .windows(2)
        .find(|pair| is_yes(pair[0]) && is_no(pair[1]))?;
    // `Y/n` marks the default; it does not ask for a capital.
    let both_capital = pair[1].starts_with('N') && pair[0].starts_with(char::is_uppercase);
    Some(if both_capital && pair[0].len() == 1 {
        pair[0].to_owned()
    } else {
        pair[0].to_lowercase()
    })
}

/// Whether `prompt` asks if the user really means to stop.
pub fn confirms_leaving(prompt: &str) -> bool {
    let words = words(prompt);
    any_of(&words, LEAVE) && !any_of(&words, "again another continue")
}

pub fn is_farewell(line: &str) -> bool {
    let elsewhere = ["再见", "谢谢", "종료", "감사", "안녕", "さようなら"];
    any_of(&words(line), FAREWELL) || elsewhere.iter().any(|word| line.contains(word))
}

/// Whether `word` tells the user to press or type what follows it.
pub fn names_a_key(word: &str) -> bool {
    is_in(word, PRESS) || is_in(word, TYPE)
}

/// The keys and words that `line` tells the user to type, as in `Press 'r'` or `x to stop`.
pub fn named_keys(line: &str) -> Vec<String> {
    let tokens = tokens(line);
    let is_quoted = |token: &str| {
        ["''", "\"\"", "[]", "<>", "()"]
            .iter()
            .any(|marks| line.contains(&format!("{}{token}{}", &marks[..1], &marks[1..])))
    };
    let named = |(at, token): &(usize, &&str)| {
        let word = |offset: isize| {
            at.checked_add_signed(offset)
                .and_then(|at| tokens.get(at))
                .map_or(String::new(), |token| fold(token))
        };
        let is_short = token.trim_start_matches('-').chars().count() == 1
            || is_in(&word(0), "done stop end quit exit ok go yes");
        let follows_verb = names_a_key(&word(-1))
            || is_in(&word(-1), "letter with by or") && !any_of(&[word(0)], "quit exit stop end");
        let has_purpose = is_in(&word(1), "to when quits ends stops key")
            && !is_in(&word(2), "to")
            && !word(2).starts_with(|c: char| c.is_ascii_digit());
        let is_article = word(0) == "a" && !has_purpose && !word(1).is_empty();
        is_short && (is_quoted(token) || (follows_verb || has_purpose) && !is_article)
    };
    tokens
        .iter()
        .enumerate()
        .filter(named)
        .map(|(_, token)| (*token).to_owned())
        .collect()
}

/// The key of a line such as `1) Make a list`.
pub fn menu_key(line: &str) -> Option<String> {
    let tokens = tokens(line);
    let key = tokens
        .first()
        .filter(|key| key.chars().count() == 1 && tokens.len() > 1)?;
    let rest = line.split_once(key)?.1.trim_start();
    rest.starts_with(['.', ')', ']', ':', '-', '=', '>'])
        .then(|| (*key).to_owned())
}

fn tokens(line: &str) -> Vec<&str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '-')
        .map(|token| {
            match token.starts_with('-') && token.ends_with(|c: char| c.is_ascii_digit()) {
                true => token,
                false => token.trim_matches('-'),
            }
        })
        .filter(|token| !token.is_empty())
        .collect()
}

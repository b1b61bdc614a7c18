//! The lists of words that the readers know, folded: in lower case, with no accents or apostrophes.
//!
//! Words only break ties. What a program's runs show about it always comes first, so a wrong grade
//! is seldom fixed by one more word here.

use crate::text::{Token, is_unspaced};

/// Words with spaces between them.
#[derive(Clone, Copy)]
pub struct Words(&'static str);

impl Words {
    pub fn has(self, word: &str) -> bool {
        self.0.contains(word) && self.position(word).is_some()
    }

    pub fn has_token(self, token: &Token) -> bool {
        token.is_word() && self.has(&token.folded())
    }

    pub fn has_any(self, words: &[String]) -> bool {
        words.iter().any(|word| self.has(word))
    }

    /// Whether `text` holds one of them that is a sign, or a word of a script without spaces.
    pub fn has_sign_in(self, text: &str) -> bool {
        let is_sign =
            |entry: &&str| entry.starts_with(|c: char| !c.is_alphabetic() || is_unspaced(c));
        self.0
            .split(' ')
            .filter(is_sign)
            .any(|entry| text.contains(entry))
    }

    pub fn position(self, word: &str) -> Option<usize> {
        self.0.split(' ').position(|entry| entry == word)
    }
}

// Labels.
/// They say nothing of what a line is about.
pub const EMPTY: Words = Words(
    "a an the of to in on at by as be is are was it its this that and or for with you your we i has have shows show prints print gives computes finds works each all one so de do da o e um uma es un una el la really quite sorry sadly indeed answer result",
);
/// They change with a number, as in `there is 1` and `there are 2`.
pub const AGREEING: Words = Words("a an is are was were has have");
pub const JOINING: Words = Words("and und et");
pub const ALTERNATIVES: Words = Words("or ou oder maybe perhaps или 或");
/// They give a label its value: `the mean is 2`.
pub const ASSIGNING: Words = Words("is are was equals igual es est ist");
/// They say more of a label before its value comes: `the mean of 5 values is 2`.
pub const QUALIFYING: Words =
    Words("of for in with between from after de do da dos das los las des der von entre");
/// They end what is said of the first of two numbers: `26 is more than 17`.
pub const COMPARING: Words = Words("than que als");
/// Students have many words for the ends and the middle of a range, and often swap them.
pub const SYNONYMS: [Words; 3] = [
    Words("mean average avg media promedio"),
    Words("max maximum maximal largest highest greatest biggest maior maximo mayor"),
    Words("min minimum minimal smallest lowest least menor minimo"),
];
/// A place in a ranking, as a word and as the end of `1st`.
pub const ORDINALS: [Words; 3] = [Words("first st"), Words("second nd"), Words("third rd")];
/// They claim to be the answer to any question.
pub const ANSWERS: Words = Words("answer result resultado resultat ergebnis");
/// They mark a line that was not meant for the user.
pub const TRACING: Words = Words("debug dbg trace tmp");

// Numbers.
/// Each is at the position of its value.
pub const NUMBER_WORDS: Words =
    Words("zero one two three four five six seven eight nine ten eleven twelve");
/// Each is a hundredth of a currency's unit.
pub const MINOR_UNITS: Words = Words("cent cents pence paise centavos");
/// What a language prints in the place of a value that went wrong.
pub const NO_VALUES: Words = Words("nan inf infinity null");

// Prompts.
pub const PRESS: Words = Words(
    "press hit push tap strike pulse pulsa presione presiona oprima appuyez appuie drucke drucken premi pressione aperte",
);
pub const TYPE: Words = Words("type enter input write key escriba escribe tapez digite digita");
pub const ENTER_KEY: Words = Words(
    "enter return intro entree invio eingabetaste key tecla touche taste tasto spacebar space anykey",
);
/// What a pause waits for.
pub const PURPOSES: Words = Words(
    "any una cualquier beliebige continue start begin proceed exit quit close end finish leave again another next more ready see view show go menu done continuar salir continuer quitter fortfahren beenden continuare sair comenzar empezar",
);
/// They make `press Enter` a part of typing values: `press Enter after each`.
pub const WITH_VALUES: Words = Words("after each or q");
pub const VALUES: Words = Words(
    "number numbers integer integers value values size order n token tokens each name numero nombre zahl",
);
pub const AGAIN: Words = Words("continue again another more continuar novamente");
pub const YES_KEYS: Words = Words("y yes s si o oui j ja");
pub const NO_KEYS: Words = Words("n no non nein");
/// Words that are typed whole to end the input, as 0 and -1 do.
pub const END_MARKERS: Words = Words("done stop end quit exit q x");
pub const ASKS_NAME: Words = Words("name who nombre nom nome");
pub const FAREWELLS: Words = Words(
    "bye goodbye byebye farewell thanks thank exiting quitting ending closing terminating terminated finished ended cheers adios gracias revoir merci tschuss wiedersehen danke ciao arrivederci grazie tchau obrigado 再见 谢谢 종료 감사 안녕 さようなら",
);
pub const COMPLAINTS: Words = Words(
    "error invalid wrong bad must cannot cant illegal incorrect undefined unsupported valid allowed erro invalido invalida",
);

// Yes and no.
pub const CONJUNCTIONS: Words =
    Words("so and but because since therefore hence thus although though");
pub const NEGATIONS: Words = Words(
    "not no non never nothing none nope nah aint wont fail fails failed failure invalid impossible false lacks lacking without almost nearly semi hardly lose loses lost nicht kein keine keinen keines nein pas nest nao niet geen nie nem nu ne neni nije inte ej ikke ei degil degildir bukan tidak hindi khong nahi falso falsch faux не нет ні δεν 不 否 非 没 无 아 않 없 な せ",
);
pub const YES: Words = Words(
    "yes yep yeah yup true pass passed passes valid correct ok okay success si oui ja sim tak evet vero verdadero vrai wahr да 是 예 네 はい",
);
pub const NO: Words = Words(
    "no nope nah false fail failed fails invalid incorrect wrong negative not non nein nao nie nee hayir falso faux falsch нет 否 不是 아니오 아니요 いいえ",
);
pub const GLAD: Words = Words(
    "valid correct success passed passes meets satisfies accepted congratulations congrats great perfect excellent hooray hurray yay bingo bravo felicidades :) :-) ✓ ✔ ✅ 👍 🎉",
);
pub const SORRY: Words = Words(
    "invalid incorrect wrong fail fails failed violates rejected sorry unfortunately sadly alas oops :( :-( ✗ ✘ ❌ 👎",
);

// Headings.
pub const MONTHS: Words = Words(
    "jan january feb february mar march apr april may jun june jul july aug august sep sept september oct october nov november dec december enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre januar februar marz juni juli oktober dezember",
);
pub const DAYS: Words = Words(
    "mon monday tue tues tuesday wed weds wednesday thu thur thurs thursday fri friday sat saturday mondays tuesdays wednesdays thursdays fridays mw mwf tr tth",
);
/// They stand inside a person's name.
pub const PARTICLES: Words = Words("de del la le van von der den da di dos bin al el y");
pub const NEVER_IN_NAMES: Words = Words("the welcome to of a");
pub const OWN_NAME: Words = Words("name my full your first last and id netid");
/// They may go with a label: `written by`, `operating system`.
pub const IN_LABELS: Words = Words("written made created coded operating time used of");
pub const PLACEHOLDERS: Words = Words("todo tbd xxx");
/// How an instruction to the user starts.
pub const INSTRUCTING: Words = Words(
    "choose pick think select subtract take remember memorize memorise press hit find look enter type add locate keep follow instructions steps directions rules example",
);

//! The lists of words that the readers know, folded: in lower case, with no accents or apostrophes.
//!
//! Words only break ties. What a program's runs show about it always comes first, so a wrong grade
//! is seldom fixed by one more word here.

use crate::text::Token;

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

    /// Whether `text` holds one of them anywhere: for signs, and for scripts without spaces.
    pub fn is_inside(self, text: &str) -> bool {
        self.0.split(' ').any(|entry| text.contains(entry))
    }

    pub fn starts(self, word: &str) -> bool {
        self.0.split(' ').any(|entry| word.starts_with(entry))
    }

    pub fn position(self, word: &str) -> Option<usize> {
        self.0.split(' ').position(|entry| entry == word)
    }
}

// Grammar.
pub const ARTICLES: Words = Words("a an the");
/// They change with a number, as in `there is 1` and `there are 2`.
pub const AGREEING: Words = Words("a an is are was were has have");
/// They stand before the last item of a list.
pub const JOINING: Words = Words("and or und et y e");
pub const CONJUNCTIONS: Words =
    Words("so and but because since therefore hence thus although though as");
/// They give a label its value: `the mean is 2`.
pub const ASSIGNING: Words = Words("is are was equals be");
/// They may stand between a field's label and its value: `my OS is the usual`.
pub const BEFORE_VALUE: Words = Words("is was the");
/// They say more of a label before its value comes: `the mean of 5 values is 2`.
pub const QUALIFYING: Words = Words("of for in with between from after");
/// Words of one letter.
pub const ONE_LETTER: Words = Words("a A I y e o");
/// Each stands for `not` and a verb.
pub const CONTRACTIONS: Words =
    Words("isnt arent wasnt werent doesnt dont didnt hasnt havent couldnt shouldnt");
/// After one of these, `not` denies a verb and not the words that follow: `can not divide`.
pub const AUXILIARIES: Words = Words("can could do does did must may should will");

// Numbers.
/// Each is at the position of its value.
pub const NUMBER_WORDS: Words =
    Words("zero one two three four five six seven eight nine ten eleven twelve");
pub const FOR_ZERO: Words = Words("no none nothing exact free");
pub const MAJOR_UNITS: Words = Words("dollar dollars euro euros pound pounds rupee rupees");
/// Each is a hundredth of a major unit.
pub const MINOR_UNITS: Words = Words("cent cents pence paise");
/// What a division by zero prints in a number's place.
pub const NOT_NUMBERS: Words = Words("nan inf infinity");

// Prompts.
pub const PRESS: Words = Words(
    "press hit push tap strike pulse pulsa presione presiona oprima appuyez appuie drucke drucken premi pressione aperte",
);
pub const TYPE: Words = Words("type enter input write key escriba escribe tapez digite digita");
pub const ENTER_KEY: Words = Words(
    "enter return intro entree invio eingabetaste key tecla touche taste tasto spacebar space anykey",
);
pub const ANY: Words = Words("any una cualquier beliebige");
pub const KEY: Words = Words("key character");
pub const ANY_KEY_SIGNS: Words = Words("任意键 아무키");
/// What a pause waits for.
pub const PURPOSES: Words = Words(
    "continue start begin proceed exit quit close end finish leave again another next more ready see view show go menu done continuar salir continuer quitter fortfahren beenden continuare sair comenzar empezar",
);
/// They make `press Enter` a part of typing values: `press Enter after each`.
pub const WITH_VALUES: Words = Words("after each or q");
pub const VALUES: Words = Words(
    "number numbers integer integers value values size order n token tokens each name numero nombre zahl",
);
pub const AGAIN: Words = Words("continue again another more");
/// What follows `type c to` where that key goes on.
pub const GO_ON: Words = Words("continue yes go try play do make build another more");
pub const YES_KEYS: Words = Words("y yes s si o oui j ja");
pub const NO_KEYS: Words = Words("n no non nein");
pub const LEAVE: Words = Words("quit exit leave sure really close end stop salir quitter beenden");
/// Words that are typed whole, as a key is.
pub const COMMANDS: Words = Words("done stop end quit exit ok go yes");
/// They end the input, as 0 and -1 do.
pub const END_MARKERS: Words = Words("done stop end quit exit q x");
pub const BEFORE_KEY: Words = Words("letter with by or");
pub const AFTER_KEY: Words = Words("to when quits ends stops key");
pub const ASKS_NAME: Words = Words("name who nombre nom nome");
pub const FAREWELLS: Words = Words(
    "bye goodbye byebye farewell thanks thank exiting quitting ending closing terminating terminated finished ended cheers adios gracias revoir merci tschuss wiedersehen danke ciao arrivederci grazie tchau obrigado",
);
pub const FAREWELL_SIGNS: Words = Words("再见 谢谢 종료 감사 안녕 さようなら");
pub const COMPLAINTS: Words =
    Words("error invalid wrong bad must cannot cant illegal incorrect unsupported valid allowed");
/// Further words with which a program turns its input down.
pub const REFUSALS: Words = Words("insufficient unknown unrecognized unrecognised unable range");

// Yes and no.
pub const NEGATIONS: Words = Words(
    "not no non never none nope nah cannot cant isnt arent aint doesnt dont didnt wasnt werent wont couldnt hasnt havent fail fails failed failure invalid incorrect impossible wrong false lacks lacking without almost nearly semi hardly nicht kein keine keinen keines nein pas nest nao niet geen nie nem nu ne neni nije inte ej ikke ei degil degildir bukan tidak hindi khong nahi falso falsch faux не нет ні δεν",
);
pub const NEGATING_SIGNS: Words = Words("不 否 非 没 无 아니 아닙 아님 않 없 ない ません");
pub const NEGATING_PREFIXES: Words = Words("non un not");
/// They may be glued to the front of a subject: `ismagic`.
pub const GLUED_TO_SUBJECT: Words = Words("no is a");
/// They deny the term that follows at once: `not prime`.
pub const DENYING_A_TERM: Words = Words("not non");
/// They deny only the thing that they stand before: `a prime with no smaller factor`.
pub const DENYING_A_THING: Words = Words("no without");
/// After one of these, `no` denies a thing that something has.
pub const HAVING: Words = Words("has have had with are is found");
/// A negation before one of these affirms: `not only`, `no doubt`.
pub const AFFIRMING: Words = Words("only doubt errors error mistakes problems bad");
pub const YES: Words = Words(
    "yes yep yeah yup true pass passed passes valid correct ok okay success si oui ja sim da tak evet vero verdadero vrai wahr да 是 예 네 はい",
);
pub const NO: Words = Words(
    "no nope nah isnt false fail failed fails invalid incorrect wrong negative not non nein nao nie nee hayir falso faux falsch нет 否 不是 아니오 아니요 いいえ",
);
/// They add nothing to a yes or a no.
pub const FILLER: Words = Words(
    "it its is this that at all a one found really quite sorry sadly indeed so sir today time the answer result",
);
pub const GLAD: Words = Words(
    "meets satisfies satisfied qualifies accepted congratulations congrats great perfect excellent hooray hurray yay bingo bravo wow good nice well woohoo awesome win winner fine felicidades complimenti",
);
pub const SORRY: Words = Words(
    "violates violated breaks rejected disqualified sorry unfortunately sadly alas oops error bad mismatch differ differs unequal ordinary boring regular plain again lose boo",
);
pub const GLAD_SIGNS: Words = Words(":) :-) ✓ ✔ ✅ 👍 🎉");
pub const SORRY_SIGNS: Words = Words(":( :-( ✗ ✘ ❌ 👎");
/// They mark a banner or a prompt, which may name the subject without judging it.
pub const CHATTER: Words = Words(
    "welcome checker tester testing checking enter press type program day whether if lets let will play",
);
pub const QUESTION_VERBS: Words = Words("is are does do can");
pub const QUESTION_SUBJECTS: Words = Words("it this these your the they");
pub const STATING: Words = Words("is its thats are form forms make makes have has found got");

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

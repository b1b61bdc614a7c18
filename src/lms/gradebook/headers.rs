//! Reading an export whose header is not in English. The upload keeps the header as it came.

use anyhow::{Result, bail};

use crate::lms::table::Row;

const WORKSHEET: [&str; 6] = [
    "Identifier",
    "Grade",
    "Maximum grade",
    "Full name",
    "Group",
    "Feedback comments",
];
/// Those columns of Moodle's worksheet in German, French and Spanish. The first two tell the language.
const WORKSHEETS: [[&str; 6]; 3] = [
    [
        "ID",
        "Bewertung",
        "Bestwertung",
        "Vollständiger Name",
        "Gruppe",
        "Feedback als Kommentar",
    ],
    [
        "Identifiant",
        "Note",
        "Note maximale",
        "Nom complet",
        "Groupe",
        "Feedback par commentaires",
    ],
    [
        "Identificador",
        "Calificación",
        "Calificación máxima",
        "Nombre completo",
        "Grupo",
        "Comentarios de retroalimentación",
    ],
];

pub const ADVICE: &str = "If its header is in another language, name each column that is needed with \
    --header 'ITS NAME=ENGLISH NAME': Moodle's are Identifier and Grade; Blackboard's is Username; \
    Canvas's are Student and ID; and Brightspace's are Username, First Name, Last Name, TITLE Points \
    Grade and End-of-Line Indicator";

/// Checks a value of `--header`.
pub fn parse_renaming(text: &str) -> Result<String> {
    match text.rsplit_once('=') {
        Some((theirs, english)) if !theirs.trim().is_empty() && !english.trim().is_empty() => {
            Ok(text.to_owned())
        }
        _ => bail!("write it as 'Benutzername=Username'"),
    }
}

/// Gives `header` with the columns that are known, or that `renamings` name, in English.
pub fn in_english(header: &Row, renamings: &[String]) -> Row {
    let mut english = header.clone();
    let has = |name: &&str| header.has(&[name]);
    let worksheet = WORKSHEETS.iter().find(|names| names[..2].iter().all(has));
    let known = worksheet
        .into_iter()
        .flat_map(|names| names.iter().copied().zip(WORKSHEET));
    let given = renamings.iter().filter_map(|text| text.rsplit_once('='));
    for (theirs, name) in known.chain(given) {
        // Brightspace adds details in angle brackets, which need not be typed.
        let mut titles = header.cells.iter().map(|cell| cell.split(" <").next());
        let by_title = || titles.position(|title| title == Some(theirs.trim()));
        if let Some(column) = header.column(&[theirs]).or_else(by_title) {
            let details = header
                .get(column)
                .find(" <")
                .map_or("", |at| &header.get(column)[at..]);
            english.set(column, format!("{}{details}", name.trim()));
        }
    }
    english
}

//! Replaces the control codes in students' text, which could steer a terminal or break a file format.

/// Where the Unicode block of pictures for control codes starts: ␀, ␁ and so on.
const CONTROL_PICTURES: u32 = 0x2400;

/// `text` with a visible stand-in for each control code but line breaks and tabs.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").chars().map(visible).collect()
}

/// As [`printable`], with a space for each line break and tab.
pub fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

fn visible(character: char) -> char {
    let stand_in = match character {
        '\n' | '\t' => Some(character),
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(character)),
        '\x7f' => Some('␡'),
        // The 8-bit controls, then what breaks or reorders a line, then what XML forbids.
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        '\u{fffe}' | '\u{ffff}' => None,
        _ => Some(character),
    };
    stand_in.unwrap_or(char::REPLACEMENT_CHARACTER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_become_visible() {
        assert_eq!(printable("\x1b[2J\0\r\x7f\u{9b}\u{202e}"), "␛[2J␀␍␡��");
    }

    #[test]
    fn ordinary_text_is_kept() {
        assert_eq!(printable("Zoë\t魔方陣\r\n<b>"), "Zoë\t魔方陣\n<b>");
        assert_eq!(one_line("a\r\nb\tc"), "a b c");
    }
}

//! Plays the Russian Magic Square.

use std::io::{self, Write};

use super::ask;

const HEADER: &str = "\
Program: The Russian Magic Square
Author:  the grade project
Lab:     Tuesday 9am
TA:      none
Date:    15 January 2026
System:  Rust
";

const INSTRUCTIONS: &str = "
1. Choose a two-digit number.
2. Subtract both of its digits from it.
3. Remember the letter beside the result.
4. Press Return, and I will read your mind. ";

pub fn play() -> io::Result<()> {
    let mut out = io::stdout();
    let special = fastrand::alphabetic();
    writeln!(out, "{HEADER}")?;
    for number in (0..100).rev() {
        let letter = if number % 9 == 0 {
            special
        } else {
            fastrand::alphabetic()
        };
        let gap = if number % 10 == 0 { '\n' } else { ' ' };
        write!(out, "{number:2}:{letter}{gap}")?;
    }
    ask(INSTRUCTIONS)?;
    writeln!(out, "You selected the character: {special}")
}

//! Says whether the values typed form a magic square.

use std::io::{self, Write};

use super::{ask, show_rows};

pub fn play() -> io::Result<()> {
    let mut out = io::stdout();
    let values = read_values()?;
    if is_magic(&values) {
        writeln!(out, "The input values form a magic square:")?;
        return show_rows(&values, values.len().isqrt());
    }
    let listed: Vec<String> = values.iter().map(usize::to_string).collect();
    writeln!(
        out,
        "The input values do not form a magic square:\n{}",
        listed.join(" ")
    )
}

fn read_values() -> io::Result<Vec<usize>> {
    let mut values = Vec::new();
    while let Some(line) = ask("Enter a positive integer (Q to quit): ")? {
        for token in line.split_whitespace() {
            match token.parse() {
                Ok(value @ 1..) => values.push(value),
                _ if token.eq_ignore_ascii_case("q") => return Ok(values),
                _ => writeln!(
                    io::stdout(),
                    "Input values must be positive integers (or 'Q' to quit)."
                )?,
            }
        }
    }
    Ok(values)
}

fn is_magic(values: &[usize]) -> bool {
    let side = values.len().isqrt();
    if side == 0
        || side * side != values.len()
        || !(1..=values.len()).all(|value| values.contains(&value))
    {
        return false;
    }
    let target = side * (values.len() + 1) / 2;
    let adds_up =
        |start, step| (0..side).map(|i| values[start + i * step]).sum::<usize>() == target;
    (0..side).all(|i| adds_up(i * side, 1) && adds_up(i, side))
        && adds_up(0, side + 1)
        && adds_up(side - 1, side - 1)
}

//! Builds odd magic squares.

use std::io::{self, Write};

use super::{ask, show_rows};

pub fn play() -> io::Result<()> {
    while let Some(line) = ask("Size of the square (odd, or 0 to quit): ")? {
        match line.trim().parse() {
            Ok(0) => break,
            Ok(side @ 1..30) if side % 2 == 1 => show_rows(&build(side), side)?,
            _ => writeln!(io::stdout(), "The size must be an odd number from 1 to 29.")?,
        }
    }
    Ok(())
}

fn build(side: usize) -> Vec<usize> {
    let mut cells = vec![0; side * side];
    let (mut row, mut column) = (0, side / 2);
    for value in 1..=side * side {
        cells[row * side + column] = value;
        let (above, right) = ((row + side - 1) % side, (column + 1) % side);
        if cells[above * side + right] == 0 {
            (row, column) = (above, right);
        } else {
            row += 1;
        }
    }
    cells
}

//! Working a formula out for each cell of a grid, once for all submissions.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use minijinja::{Error, Value};

/// The most cells that one formula remembers.
pub const MOST_CELLS: usize = 200_000;

/// A formula's values, row by row.
pub type CellValues = Arc<[Value]>;

/// The grids that a formula has given, by their shape and its variables.
#[derive(Debug, Default)]
pub struct KnownCells(Mutex<HashMap<String, CellValues>>);

impl KnownCells {
    /// The values for a grid of `shape`, which `cell` works out from `row`, `column` and the variables that are `used`.
    pub fn get(
        &self,
        shape: (usize, usize),
        used: &[Option<&Value>],
        mut cell: impl FnMut(usize, usize) -> Result<Value, Error>,
    ) -> Result<CellValues, Error> {
        let known = || crate::parallel::locked(&self.0);
        // Only a number is sure to be told from all others by its spelling.
        let are_numbers = used.iter().flatten().all(|value| value.is_number());
        let key = are_numbers.then(|| format!("{shape:?} {used:?}"));
        if let Some(values) = key.as_ref().and_then(|key| known().get(key).cloned()) {
            return Ok(values);
        }
        let places = (0..shape.0).cartesian_product(0..shape.1);
        let values: CellValues = places
            .map(|(row, column)| cell(row, column))
            .try_collect()?;
        let mut known = known();
        let held: usize = known.values().map(|grid| grid.len() + 1).sum();
        if held + values.len() < MOST_CELLS && values.iter().all(Value::is_number) {
            known.extend(key.map(|key| (key, values.clone())));
        }
        Ok(values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_is_taken_again_only_for_the_same_shape_and_numbers() {
        let known = KnownCells::default();
        let first_cell = |shape, used: Value, given: i32| {
            let values = known.get(shape, &[Some(&used)], |_, _| Ok(given.into()));
            values.unwrap()[0].clone()
        };
        assert_eq!(first_cell((2, 3), 1.into(), 10), 10.into());
        assert_eq!(first_cell((2, 3), 1.into(), 20), 10.into());
        assert_eq!(first_cell((3, 2), 1.into(), 30), 30.into());
        assert_eq!(first_cell((2, 3), 1.0.into(), 40), 40.into());
        assert_eq!(first_cell((2, 3), "1".into(), 50), 50.into());
        assert_eq!(first_cell((2, 3), "1".into(), 60), 60.into());
    }
}

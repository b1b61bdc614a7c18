//! Working out a spec's grids while the first program is built and its sandbox starts, which take one core.

use crate::parallel::new_thread;
use crate::spec::{Assertion, MOST_CELLS, Reader, Spec};

/// Has each `cells` formula remember its values. The judge works out whatever is not ready or fails.
pub fn work_out_grids(spec: &Spec) {
    let mut grids = Vec::new();
    let mut cells_left = MOST_CELLS;
    for criterion in &spec.criteria {
        for check in &criterion.check {
            let Assertion::Cells { cells, equal, .. } = &check.assertion else {
                continue;
            };
            let Some(Reader::Grid { rows, columns, .. }) = spec.readers.get(&**cells) else {
                continue;
            };
            for case in spec.cases_of(criterion) {
                let sides = [rows, columns].map(|side| side.number(&case.variables));
                if let [Ok(rows), Ok(columns)] = sides
                    && rows.min(columns) >= 1.0
                    && let Some(left) = cells_left.checked_sub((rows * columns) as usize)
                {
                    cells_left = left;
                    grids.push((
                        equal.clone(),
                        (rows as usize, columns as usize),
                        case.variables.clone(),
                    ));
                }
            }
        }
    }
    if !grids.is_empty() {
        let _ = new_thread().spawn(move || {
            for (formula, shape, variables) in grids {
                let _ = formula.cells(shape, &variables);
            }
        });
    }
}

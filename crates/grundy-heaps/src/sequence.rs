//! The Grundy sequence of a code, computed as far as it is asked for.

use grundy_core::{Budget, Flow};

use crate::Code;
use crate::kernel::Kernel;
use crate::values::{Values, with_cells};

/// The values of a code's first heaps. When the budget stops it, the values so far stay valid.
pub(crate) struct Sequence {
    pub code: Code,
    pub values: Values,
    kernel: Kernel,
}

impl Sequence {
    pub fn new(code: &Code, budget: &Budget) -> Self {
        Self { code: code.clone(), values: Values::new(budget), kernel: Kernel::for_code(code, budget) }
    }

    /// Computes the values of all heaps below `end`.
    pub fn extend(&mut self, end: u64, budget: &Budget) -> Flow {
        self.values.make_room(end, budget)?;
        while self.values.len() < end {
            with_cells!(&mut self.values.cells, cells => self.kernel.extend(cells, end as usize, budget))?;
            if self.values.len() < end {
                self.values.widen(budget)?;
            }
        }
        Ok(())
    }
}

//! One function of the rules, lowered, with the memory that its code works in.

use grundy_core::{Budget, Options};
use grundy_script::Interpreter;

use crate::ir::Reason;
use crate::lower::{Goal, Lowered, Request, lower};
use crate::runtime::{Context, Pinned};
use crate::{Cause, Entry};

pub struct Program {
    pub lowered: Lowered,
    pub context: Pinned<Context>,
}

impl Program {
    pub fn new(entry: &Entry, goal: Goal, interpreter: &Interpreter, budget: &Budget) -> Result<Self, Cause> {
        let has_tags = matches!(goal, Goal::Keys { examples, .. } if examples.iter().any(has_tag));
        if has_tags {
            return Err(entry.cause("a position is built in another way than the first position"));
        }
        let (context, memory) = (Pinned::new(Context::new(budget)), budget.memory_left() / 8);
        let request = Request { interpreter, entry, context: context.address(), memory, goal };
        Ok(Self { lowered: lower(&request)?, context })
    }

    /// Prepares for a run of the code, which the arguments must outlive.
    #[inline]
    pub fn begin(&mut self, interpreter: &Interpreter, budget: &Budget, options: *mut Options) {
        let context = self.context.get();
        context.begin(interpreter, budget, options);
        if !self.lowered.others.is_empty() {
            context.stack_floor = crate::codegen::stack_floor();
        }
    }

    /// What a reason means, if it is about a place in the rules.
    pub fn cause(&self, reason: Reason) -> Option<&Cause> {
        self.lowered.causes.get(reason.0.checked_sub(Reason::FIRST_LOCATED)? as usize)
    }
}

fn has_tag(position: &grundy_core::Literal) -> bool {
    matches!(position, grundy_core::Literal::Str(text) if grundy_script::value::is_tag(text))
        || position.items().unwrap_or_default().iter().any(has_tag)
}

//! Appends instructions, folding constants and dropping the checks that bounds make needless.

use super::fold::{self, ANY};
use super::{Atom, Binary, Block, BlockId, Exit, FIELD, Function, Helper, Inst, Op, Reason, Test, Unary, Var};

/// A function under construction, and the block that instructions go to.
pub struct Builder {
    pub function: Function,
    pub current: BlockId,
}

impl Default for Builder {
    fn default() -> Self {
        Self::extend(Function::default())
    }
}

impl Builder {
    /// Adds to `function`, beginning with a new block.
    pub fn extend(function: Function) -> Self {
        let mut builder = Self { function, current: 0 };
        builder.current = builder.block();
        builder
    }

    /// A new block. It gives up unless it is given another exit.
    pub fn block(&mut self) -> BlockId {
        self.function.blocks.push(Block { insts: Vec::new(), exit: Exit::GiveUp(Reason::IRREGULAR), cold: false });
        self.function.blocks.len() - 1
    }

    pub fn end(&mut self, exit: Exit) {
        self.function.blocks[self.current].exit = exit;
    }

    /// Jumps to `block`, and carries on there.
    pub fn enter(&mut self, block: BlockId) {
        self.end(Exit::Jump(block));
        self.current = block;
    }

    /// Branches, and carries on where `test` holds. Returns the block where it doesn't.
    pub fn branch(&mut self, test: Atom) -> BlockId {
        let (then, otherwise) = (self.block(), self.block());
        self.end(Exit::Branch(test, then, otherwise));
        self.current = then;
        otherwise
    }

    pub fn mark_cold(&mut self) {
        self.function.blocks[self.current].cold = true;
    }

    pub fn push(&mut self, inst: Inst) {
        self.function.blocks[self.current].insts.push(inst);
    }

    pub fn bounds(&self, atom: Atom) -> (i64, i64) {
        self.function.bounds_of(atom)
    }

    /// What one of the last few instructions of the block assigned to `atom`, if none since has changed an operand.
    pub fn definition(&self, atom: Atom) -> Option<&Op> {
        let recent = self.function.blocks[self.current].insts.iter().rev().take(8);
        let assignments = recent.filter_map(|inst| if let Inst::Let(var, op) = inst { Some((*var, op)) } else { None });
        let (age, (_, op)) = assignments.clone().enumerate().find(|(_, (var, _))| atom == (*var).into())?;
        assignments.take(age + 1).all(|(var, _)| !op.operands().contains(&var.into())).then_some(op)
    }

    /// A variable that may be assigned any number of times, always within `bounds`.
    pub fn bounded_var(&mut self, bounds: (i64, i64)) -> Var {
        self.function.bounds.push(bounds);
        Var(self.function.bounds.len() - 1)
    }

    pub fn var(&mut self) -> Var {
        self.bounded_var(ANY)
    }

    /// A variable that may be assigned again.
    pub fn var_from(&mut self, first: impl Into<Atom>) -> Var {
        let var = self.var();
        self.set(var, first);
        var
    }

    pub fn set(&mut self, var: Var, value: impl Into<Atom>) {
        self.push(Inst::Let(var, Op::Copy(value.into())));
    }

    fn define(&mut self, op: Op, bounds: (i64, i64)) -> Atom {
        let var = self.bounded_var(bounds);
        self.push(Inst::Let(var, op));
        var.into()
    }

    fn compute(&mut self, op: Op, bounds: (i64, i64)) -> Atom {
        if bounds.0 == bounds.1 { bounds.0.into() } else { self.define(op, bounds) }
    }

    pub fn op(&mut self, op: Op) -> Atom {
        self.define(op, ANY)
    }

    /// The present value of `atom`, which the caller knows to lie within these bounds.
    pub fn assume(&mut self, atom: impl Into<Atom>, low: i64, high: i64) -> Atom {
        let atom = atom.into();
        let known = self.bounds(atom);
        let bounds = (known.0.max(low), known.1.min(high));
        // Bounds that cross belong to code that never runs.
        self.compute(Op::Copy(atom), if bounds.0 <= bounds.1 { bounds } else { (low, low) })
    }

    /// The present value of a variable that may change.
    pub fn copy(&mut self, atom: impl Into<Atom>) -> Atom {
        self.assume(atom, i64::MIN, i64::MAX)
    }

    pub fn binary(&mut self, op: Binary, a: impl Into<Atom>, b: impl Into<Atom>) -> Atom {
        let (a, b) = (a.into(), b.into());
        if let (Some(a), Some(b)) = (a.known(), b.known()) {
            return fold::binary(op, a, b).into();
        }
        fold::identity(op, a, b).unwrap_or_else(|| {
            let bounds = fold::narrow(fold::binary_bounds(op, self.bounds(a), self.bounds(b)));
            self.compute(Op::Binary(op, a, b), bounds.unwrap_or(ANY))
        })
    }

    pub fn add(&mut self, a: impl Into<Atom>, b: impl Into<Atom>) -> Atom {
        self.binary(Binary::Add, a, b)
    }

    pub fn subtract(&mut self, a: impl Into<Atom>, b: impl Into<Atom>) -> Atom {
        self.binary(Binary::Subtract, a, b)
    }

    pub fn multiply(&mut self, a: impl Into<Atom>, b: impl Into<Atom>) -> Atom {
        self.binary(Binary::Multiply, a, b)
    }

    /// The address of item `index`, where items are `bytes` long.
    pub fn index(&mut self, base: impl Into<Atom>, index: impl Into<Atom>, bytes: usize) -> Atom {
        let offset = self.multiply(index, Atom::count(bytes));
        self.add(base, offset)
    }

    pub fn can_overflow(&self, op: Binary, a: Atom, b: Atom) -> bool {
        fold::narrow(fold::binary_bounds(op, self.bounds(a), self.bounds(b))).is_none()
    }

    /// A sum, difference or product that gives up if it overflows.
    pub fn checked(&mut self, op: Binary, a: Atom, b: Atom, reason: Reason) -> Atom {
        if !self.can_overflow(op, a, b) {
            return self.binary(op, a, b);
        }
        let (low, high) = fold::binary_bounds(op, self.bounds(a), self.bounds(b));
        let clamp = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        // Never a single value: that would be folded, and the check dropped with it.
        let bounds = (clamp(low).min(i64::MAX - 1), clamp(high).max(i64::MIN + 1));
        self.define(Op::Checked(op, a, b, reason), bounds)
    }

    pub fn unary(&mut self, op: Unary, a: Atom) -> Atom {
        self.compute(Op::Unary(op, a), fold::unary_bounds(op, self.bounds(a)))
    }

    pub fn test(&mut self, test: Test, a: impl Into<Atom>, b: impl Into<Atom>) -> Atom {
        let (a, b) = (a.into(), b.into());
        match fold::test(test, self.bounds(a), self.bounds(b)) {
            Some(result) => i64::from(result).into(),
            None => self.define(Op::Test(test, a, b), (0, 1)),
        }
    }

    pub fn not(&mut self, a: Atom) -> Atom {
        self.test(Test::Equal, a, 0)
    }

    pub fn select(&mut self, test: Atom, then: impl Into<Atom>, otherwise: impl Into<Atom>) -> Atom {
        let (then, otherwise) = (then.into(), otherwise.into());
        if let Some(test) = test.known() {
            return if test == 0 { otherwise } else { then };
        }
        let (a, b) = (self.bounds(then), self.bounds(otherwise));
        self.compute(Op::Select(test, then, otherwise), (a.0.min(b.0), a.1.max(b.1)))
    }

    /// Word `word` from `address`.
    pub fn load(&mut self, address: Atom, word: usize) -> Atom {
        self.op(Op::Load(8, address, word as i32 * 8))
    }

    pub fn store(&mut self, address: Atom, word: usize, value: impl Into<Atom>) {
        self.push(Inst::Store { bytes: 8, address, offset: word as i32 * 8, value: value.into() });
    }

    pub fn store_all(&mut self, address: Atom, words: &[Atom]) {
        words.iter().enumerate().for_each(|(word, &value)| self.store(address, word, value));
    }

    /// Field `field` of the structure at `address`.
    pub fn load_field(&mut self, address: Atom, field: usize) -> Atom {
        self.op(Op::Load(FIELD as u8, address, (field * FIELD) as i32))
    }

    /// Sets the fields from `first` on.
    pub fn store_fields(&mut self, address: Atom, first: usize, values: &[Atom]) {
        for (field, &value) in (first..).zip(values) {
            self.push(Inst::Store { bytes: FIELD as u8, address, offset: (field * FIELD) as i32, value });
        }
    }

    /// The address of a copy of `words` on the stack.
    pub fn spill(&mut self, words: &[Atom]) -> Atom {
        let address = self.op(Op::Scratch(words.len()));
        self.store_all(address, words);
        address
    }

    pub fn call(&mut self, helper: Helper, arguments: &[Atom]) -> Atom {
        assert_eq!(arguments.len() + 1, helper.sizes.len(), "a helper gets all its arguments");
        self.op(Op::Call(helper, arguments.to_vec()))
    }

    pub fn guard(&mut self, test: Atom, reason: Reason) {
        if test.known().is_none_or(|test| test == 0) {
            self.push(Inst::Guard(test, reason));
        }
    }

    /// Gives up unless `test` holds between `a` and `b`.
    pub fn require(&mut self, test: Test, a: impl Into<Atom>, b: impl Into<Atom>, reason: Reason) {
        let holds = self.test(test, a, b);
        self.guard(holds, reason);
    }
}

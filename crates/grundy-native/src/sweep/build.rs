//! Wraps the code for one cell in the loop over cells, and turns its marks into stores.

use super::{Sweep, Variant};
use crate::ir::{Atom, Binary, BlockId, Builder, Exit, Function, Inst, Op, Reason, Test, Unary, Var, helper};
use crate::runtime;
use crate::runtime::marks::{self, Marks};

/// What marking needs.
struct Marker {
    variant: Variant,
    marks: Atom,
    cells: Atom,
    /// The address of a stamp for each value.
    stamps: Atom,
    /// In the small variant, a bit for each value seen; otherwise the stamp of the present cell.
    state: Var,
    /// A power of two above every value.
    limit: Atom,
    /// In misère play, 1 until an option is marked.
    terminal: Option<Var>,
}

pub(super) fn sweep(sweep: &Sweep, variant: Variant) -> Function {
    let (body, inputs) = (&sweep.body, &sweep.program.lowered.inputs);
    let has_runs = body.insts().any(|inst| matches!(inst, Inst::MarkRun { .. }));
    let mut code = Builder::extend(body.clone());
    code.function.entry = code.current;
    let (frame, marks) = (code.op(Op::Frame), Atom::address(sweep.marks.address()));
    for (&input, word) in inputs.iter().zip([0].into_iter().chain(2..)) {
        let first = code.load(frame, word);
        code.set(input, first);
    }
    let [cells, stamps, limit] = [Marks::CELLS, Marks::STAMPS, Marks::LIMIT].map(|word| code.load(marks, word));
    let marker =
        Marker { variant, marks, cells, stamps, state: code.var(), limit, terminal: sweep.misere.then(|| code.var()) };

    let context = Atom::address(sweep.program.context.address());
    let (arena_start, head, finish) = (code.var_from(0), code.block(), code.block());
    code.enter(head);
    marker.begin_cell(&mut code);
    if !sweep.program.lowered.others.is_empty() || body.insts().any(|inst| allocates(inst, context)) {
        reclaim(&mut code, context, arena_start);
    }
    code.end(Exit::Jump(body.entry));
    (0..body.blocks.len()).for_each(|block| marker.expand(&mut code, block, finish));

    code.current = finish;
    let mex = marker.mex(&mut code, has_runs);
    let value = marker.terminal.map_or(mex, |terminal| code.add(mex, terminal));
    let (here, fits) = (code.copy(inputs[0]), code.test(Test::Less, value, limit));
    let too_large = code.branch(fits);
    let address = code.index(cells, here, variant.bytes.into());
    code.push(Inst::Store { bytes: variant.bytes, address, offset: 0, value });
    let next = code.add(here, 1);
    code.store(frame, 0, next);
    code.set(inputs[0], next);
    let end = code.load(frame, 1);
    let more = code.test(Test::Less, next, end);
    let done = code.branch(more);
    advance(&mut code, &inputs[1..], head);

    code.current = done;
    code.end(Exit::Return);
    code.current = too_large;
    code.mark_cold();
    code.store(marks, Marks::LARGE_VALUE, value);
    code.end(Exit::GiveUp(Reason::LARGE_VALUE));
    code.function.remove_dead_code();
    code.function
}

/// Whether an instruction may take from the arena. Compiled code that does has a helper call for when it is full.
fn allocates(inst: &Inst, context: Atom) -> bool {
    matches!(inst, Inst::Let(_, Op::Call(_, arguments)) if arguments.contains(&context))
}

/// Empties the arena once the cells since the last time have taken a few pages of it.
fn reclaim(code: &mut Builder, context: Atom, start: Var) {
    let next = code.load(context, 0);
    let used = code.subtract(next, start);
    let is_little = code.test(Test::Below, used, 8 << 10);
    let (much, after) = (code.branch(is_little), code.block());
    code.end(Exit::Jump(after));
    code.current = much;
    code.mark_cold();
    code.call(helper!(runtime::next_position), &[context]);
    let emptied = code.load(context, 0);
    code.set(start, emptied);
    code.enter(after);
}

/// Moves the coordinates on to those of the next cell, and jumps to `head`.
fn advance(code: &mut Builder, coordinates: &[Var], head: BlockId) {
    for &coordinate in coordinates.iter().rev() {
        let (low, high) = code.bounds(coordinate.into());
        let has_room = code.test(Test::Less, coordinate, high);
        let carry = code.branch(has_room);
        let next = code.add(coordinate, 1);
        code.set(coordinate, next);
        code.end(Exit::Jump(head));
        code.current = carry;
        code.set(coordinate, low);
    }
    code.end(Exit::Return);
}

impl Marker {
    fn begin_cell(&self, code: &mut Builder) {
        self.terminal.into_iter().for_each(|terminal| code.set(terminal, 1));
        if self.variant.small {
            return code.set(self.state, 0);
        }
        let stamp = code.load(self.marks, Marks::STAMP);
        let stamp = code.add(stamp, 1);
        code.store(self.marks, Marks::STAMP, stamp);
        code.set(self.state, stamp);
    }

    /// Replaces the marks and lookups of a block.
    fn expand(&self, code: &mut Builder, block: BlockId, finish: BlockId) {
        code.current = block;
        if matches!(code.function.blocks[block].exit, Exit::Return) {
            code.end(Exit::Jump(finish));
        }
        for inst in std::mem::take(&mut code.function.blocks[block].insts) {
            match inst {
                Inst::Let(var, Op::Lookup(cell)) => {
                    let value = self.value(code, cell);
                    code.set(var, value);
                }
                Inst::Mark { base, cells } => {
                    let values: Vec<Atom> = cells.iter().map(|&cell| self.value(code, cell)).collect();
                    let total = values.into_iter().fold(base, |total, value| code.binary(Binary::Xor, total, value));
                    self.mark(code, total);
                }
                Inst::MarkRun { site, base, count, parts } => {
                    let (words, length) = (code.spill(parts.as_flattened()), Atom::count(parts.len()));
                    let status =
                        code.call(helper!(marks::run), &[self.marks, Atom::count(site), base, count, words, length]);
                    code.require(Test::Equal, status, 0, Reason::IRREGULAR);
                }
                other => code.push(other),
            }
        }
    }

    fn value(&self, code: &mut Builder, cell: Atom) -> Atom {
        let address = code.index(self.cells, cell, self.variant.bytes.into());
        let value = code.op(Op::Load(self.variant.bytes, address, 0));
        if self.variant.holes {
            code.require(Test::Below, value, self.limit, Reason::IRREGULAR);
        }
        value
    }

    fn mark(&self, code: &mut Builder, value: Atom) {
        self.terminal.into_iter().for_each(|terminal| code.set(terminal, 0));
        if self.variant.small {
            let bit = code.binary(Binary::ShiftLeft, 1, value);
            let seen = code.binary(Binary::Or, self.state, bit);
            return code.set(self.state, seen);
        }
        let address = code.index(self.stamps, value, 4);
        code.push(Inst::Store { bytes: 4, address, offset: 0, value: self.state.into() });
    }

    fn mex(&self, code: &mut Builder, has_runs: bool) -> Atom {
        if self.variant.small {
            let mut seen = self.state.into();
            if has_runs {
                let in_runs = code.load(self.marks, Marks::SMALL);
                code.store(self.marks, Marks::SMALL, 0);
                seen = code.binary(Binary::Or, seen, in_runs);
            }
            let unseen = code.binary(Binary::Xor, seen, -1);
            return code.unary(Unary::TrailingZeros, unseen);
        }
        if has_runs {
            return code.call(helper!(marks::mex), &[self.marks]);
        }
        let (mex, head) = (code.var_from(0), code.block());
        code.enter(head);
        let address = code.index(self.stamps, mex, 4);
        let stamp = code.op(Op::Load(4, address, 0));
        let is_seen = code.test(Test::Equal, stamp, self.state);
        let found = code.branch(is_seen);
        let next = code.add(mex, 1);
        code.set(mex, next);
        code.end(Exit::Jump(head));
        code.current = found;
        mex.into()
    }
}

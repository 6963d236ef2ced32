//! Wraps the code for one cell in the loop over cells, in each of the orders.

use grundy_core::{Entry, Fold, Links, Region};

use super::marker::{Marker, replace_marks};
use super::{Sweep, Variant};
use crate::ir::{Atom, Binary, BlockId, Builder, Exit, Function, Inst, Op, Reason, Test, Var, helper};
use crate::lower::Order;
use crate::runtime;

/// The words of the frame.
pub mod frame {
    /// The cell to stop at; in a descent, how many more rounds may be made.
    pub const END: usize = 0;
    /// The address after the last cell of the path, or after the last move listed.
    pub const NEXT: usize = 1;
    /// The address at which the path begins, or the room for moves ends.
    pub const EDGE: usize = 2;
    /// The inputs of the first cell. Its number is kept up to date.
    pub const INPUTS: usize = 3;
}

/// The parts of the loop.
struct Round<'a> {
    sweep: &'a Sweep,
    code: Builder,
    frame: Atom,
    inputs: &'a [Var],
    /// What [`frame::NEXT`] will be.
    next: Var,
    /// Where the arena's free words began when it was last emptied.
    arena_start: Var,
}

/// The code for a batch of cells. Only listing moves needs no variant.
pub(super) fn whole(sweep: &Sweep, variant: Option<Variant>) -> Function {
    let mut code = Builder::extend(sweep.body.clone());
    code.function.entry = code.current;
    let frame = code.op(Op::Frame);
    let first = code.load(frame, frame::NEXT);
    let (inputs, next, arena_start) = (&sweep.program.lowered.inputs, code.var_from(first), code.var_from(0));
    let mut round = Round { sweep, code, frame, inputs, next, arena_start };
    match variant {
        Some(variant) if sweep.task.order == Order::Descent => round.descent(variant),
        Some(variant) => round.sweep(variant),
        None => round.links(),
    }
    round.code.function.remove_dead_code();
    round.code.function
}

impl Round<'_> {
    fn sweep(&mut self, variant: Variant) {
        let marker = Marker::new(&mut self.code, self.sweep, variant, None);
        let heads = self.begin_in_order();
        marker.begin_cell(&mut self.code);
        self.enter_body();
        marker.fold_cell(&mut self.code, self.inputs[0].into());
        self.advance(heads);
    }

    fn links(&mut self) {
        let (heads, edge, finish) = (self.begin_in_order(), self.code.load(self.frame, frame::EDGE), self.code.block());
        let from = self.code.add(self.inputs[0], i64::from(Links::FIRST));
        let from = self.code.binary(Binary::ShiftLeft, from, 32);
        self.enter_body();
        let next = self.next;
        replace_marks(&mut self.code, self.sweep.body.blocks.len(), finish, |code, inst| {
            let Inst::Mark { base, cells } = inst else { return code.push(inst) };
            let to = match cells[..] {
                [cell] => code.add(cell, i64::from(Links::FIRST)),
                _ => i64::from(if base == Fold::LOSS.into() { Links::LOST } else { Links::DRAWN }).into(),
            };
            code.require(Test::Below, next, edge, Reason::IRREGULAR);
            let (link, after) = (code.add(from, to), code.add(next, 8));
            code.store(next.into(), 0, link);
            code.set(next, after);
        });
        self.code.store(self.frame, frame::NEXT, self.next);
        self.advance(heads);
    }

    /// Each round lists the last cell of the path. It either folds that and takes it off, or adds its first option
    /// that is a hole. Every cell is added once, so there are two rounds for each.
    fn descent(&mut self, variant: Variant) {
        let (code, next, frame) = (&mut self.code, self.next, self.frame);
        let (head, again, descend, option) = (code.block(), code.block(), code.block(), code.var());
        let marker = Marker::new(code, self.sweep, variant, Some((descend, option)));
        self.code.enter(head);
        let here = self.code.op(Op::Load(4, next.into(), -4));
        decode(&mut self.code, &self.sweep.task.region, here, self.inputs);
        marker.begin_cell(&mut self.code);
        self.enter_body();
        let code = &mut self.code;
        let value = marker.fold_cell(code, self.inputs[0].into());
        let (start, shorter) = (code.load(frame, frame::EDGE), code.subtract(next, 4));
        code.set(next, shorter);
        if matches!(self.sweep.task.fold, Fold::Outcome { .. }) {
            // A lost cell wins the one before it at once.
            let (is_lost, has_more) =
                (code.test(Test::Equal, value, Fold::LOSS), code.test(Test::NotEqual, next, start));
            let both = code.binary(Binary::And, is_lost, has_more);
            let otherwise = code.branch(both);
            let (before, shorter) = (code.op(Op::Load(4, next.into(), -4)), code.subtract(next, 4));
            marker.store(code, before, Fold::WIN.into());
            code.set(next, shorter);
            code.enter(otherwise);
        }
        code.end(Exit::Jump(again));

        code.current = descend;
        marker.store(code, option.into(), marker.encode(Entry::OnPath));
        code.push(Inst::Store { bytes: 4, address: next.into(), offset: 0, value: option.into() });
        let longer = code.add(next, 4);
        code.set(next, longer);

        code.enter(again);
        code.store(frame, frame::NEXT, next);
        let (rounds, start) = (code.load(frame, frame::END), code.load(frame, frame::EDGE));
        let (rounds, depth) = (code.subtract(rounds, 1), code.subtract(next, start));
        code.store(frame, frame::END, rounds);
        let (least, done) = (code.binary(Binary::Min, rounds, depth), code.block());
        code.end(Exit::Branch(least, head, done));
        code.current = done;
        code.end(Exit::Return);
    }

    /// Loads the first cell and enters the loop. Gives where a new row begins, and where a cell of the same row does:
    /// with two loops, what depends only on the row is worked out once.
    fn begin_in_order(&mut self) -> [BlockId; 2] {
        for (&input, word) in self.inputs.iter().zip(frame::INPUTS..) {
            let first = self.code.load(self.frame, word);
            self.code.set(input, first);
        }
        let heads = [self.code.block(), self.code.block()];
        self.code.enter(heads[0]);
        self.code.enter(heads[1]);
        heads
    }

    fn enter_body(&mut self) {
        let Sweep { program, body, .. } = self.sweep;
        let context = Atom::address(program.context.address());
        if !program.lowered.others.is_empty() || body.insts().any(|inst| allocates(inst, context)) {
            reclaim(&mut self.code, context, self.arena_start);
        }
        self.code.end(Exit::Jump(body.entry));
    }

    /// Moves the inputs on to those of the next cell, and jumps back, unless the batch is done.
    fn advance(&mut self, [row, cell]: [BlockId; 2]) {
        let (code, region) = (&mut self.code, &self.sweep.task.region);
        let next = code.add(self.inputs[0], 1);
        code.store(self.frame, frame::INPUTS, next);
        code.set(self.inputs[0], next);
        let end = code.load(self.frame, frame::END);
        let more = code.test(Test::Less, next, end);
        let done = code.branch(more);
        let mover = self.inputs.get(1 + region.axes().len()).map(|&mover| (mover, false, cell));
        let courses = region.order().iter().rev().zip([cell].into_iter().chain(std::iter::repeat(row)));
        let counters = courses.map(|(course, head)| (self.inputs[1 + course.axis], course.descends, head));
        for (counter, descends, head) in mover.into_iter().chain(counters) {
            let (low, high) = code.bounds(counter.into());
            let (first, last, step) = if descends { (high, low, -1) } else { (low, high, 1) };
            let has_room = code.test(Test::NotEqual, counter, last);
            let carry = code.branch(has_room);
            let next = code.add(counter, step);
            code.set(counter, next);
            code.end(Exit::Jump(head));
            code.current = carry;
            code.set(counter, first);
        }
        code.enter(done);
        code.end(Exit::Return);
    }
}

/// Sets the inputs to those of a cell.
fn decode(code: &mut Builder, region: &Region, cell: Atom, inputs: &[Var]) {
    let mut rest = code.assume(cell, 0, region.cells() as i64 - 1);
    code.set(inputs[0], rest);
    let mut split = |code: &mut Builder, count: usize| {
        let digit = code.binary(Binary::Modulo, rest, Atom::count(count));
        rest = code.binary(Binary::Divide, rest, Atom::count(count));
        digit
    };
    if let Some(&mover) = inputs.get(1 + region.axes().len()) {
        let digit = split(code, 2);
        code.set(mover, digit);
    }
    for course in region.order().iter().rev() {
        let (steps, axis) = (split(code, region.length(course.axis)), &region.axes()[course.axis]);
        let at = if course.descends { code.subtract(*axis.end(), steps) } else { code.add(steps, *axis.start()) };
        code.set(inputs[1 + course.axis], at);
    }
}

/// Whether an instruction may take from the arena. Compiled code that does has a helper call for when it is full.
fn allocates(inst: &Inst, context: Atom) -> bool {
    matches!(inst, Inst::Let(_, Op::Call(_, arguments)) if arguments.contains(&context))
}

/// Empties the arena once the cells since the last time have taken a few pages of it.
fn reclaim(code: &mut Builder, context: Atom, start: Var) {
    let next = code.load_field(context, 0);
    let used = code.subtract(next, start);
    let is_little = code.test(Test::Below, used, 8 << 10);
    let (much, after) = (code.branch(is_little), code.block());
    code.end(Exit::Jump(after));
    code.current = much;
    code.mark_cold();
    code.call(helper!(runtime::next_position(_)), &[context]);
    let emptied = code.load_field(context, 0);
    code.set(start, emptied);
    code.enter(after);
}

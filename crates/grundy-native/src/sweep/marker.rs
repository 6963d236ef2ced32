//! Turns the marks of a cell's code into the steps of a fold.

use grundy_core::{Entry, Fold};

use super::{Sweep, Variant};
use crate::ir::{Atom, Binary, BlockId, Builder, Exit, Inst, Op, Reason, Test, Unary, Var, helper};
use crate::lower::OFFERS_WIN;
use crate::runtime::marks::{self, Marks};

/// Code for a cell that has no loop and at most this many instructions runs to its end, which is quicker than a
/// branch after each option.
const BRIEF: usize = 32;

/// The best score before any option has been seen.
const NO_SCORE: i64 = i64::MIN;

/// What folding needs.
pub struct Marker {
    fold: Fold,
    variant: Variant,
    marks: Atom,
    cells: Atom,
    /// The address of a stamp for each value.
    stamps: Atom,
    /// A bit for each value seen if they are small, else the stamp of the present cell; or the best score so far.
    state: Var,
    /// A power of two above every stored value.
    limit: Atom,
    /// How many blocks the code for one cell has.
    blocks: usize,
    has_runs: bool,
    /// Whether the first winning move ends a cell.
    is_eager: bool,
    /// Where a cell goes when its options have been seen, when it offers `WIN` in place of a Grundy value, and when it
    /// can't be folded.
    finish: BlockId,
    offer: BlockId,
    hole: BlockId,
    /// In a descent, where a cell goes with an option that is a hole, and the variable for that.
    descend: Option<(BlockId, Var)>,
}

/// Passes each instruction of the first blocks to `replace`, and makes them return to `finish`. Carries on there.
pub fn replace_marks(code: &mut Builder, blocks: usize, finish: BlockId, mut replace: impl FnMut(&mut Builder, Inst)) {
    for block in 0..blocks {
        code.current = block;
        let exit = code.function.blocks[block].exit;
        for inst in std::mem::take(&mut code.function.blocks[block].insts) {
            replace(code, inst);
        }
        code.end(if matches!(exit, Exit::Return) { Exit::Jump(finish) } else { exit });
    }
    code.current = finish;
}

/// Jumps to `target` if `test` holds, and otherwise carries on.
fn leave_if(code: &mut Builder, test: Atom, target: BlockId) {
    let stays = code.not(test);
    let next = code.block();
    code.end(Exit::Branch(stays, next, target));
    code.current = next;
}

impl Marker {
    pub(super) fn new(code: &mut Builder, sweep: &Sweep, variant: Variant, descend: Option<(BlockId, Var)>) -> Self {
        let (body, fold, marks) = (&sweep.body, sweep.task.fold, Atom::address(sweep.marks.address()));
        let [cells, stamps, limit] =
            [Marks::CELLS, Marks::STAMPS, Marks::LIMIT].map(|field| code.load_field(marks, field));
        let limit = match fold {
            Fold::Score => Atom::Const(variant.coding.ceiling as i64),
            _ if variant.small => 64.into(),
            _ => limit,
        };
        let size = body.insts().filter(|inst| !matches!(inst, Inst::Let(_, Op::Copy(_)))).count();
        let is_eager = fold != Fold::Mex && (size > BRIEF || !body.loops.is_empty() || descend.is_some());
        let (blocks, has_runs) = (body.blocks.len(), body.insts().any(|inst| matches!(inst, Inst::MarkRun { .. })));
        let (state, [finish, offer, hole]) = (code.var(), [(); 3].map(|()| code.block()));
        Self {
            fold,
            variant,
            marks,
            cells,
            stamps,
            state,
            limit,
            blocks,
            has_runs,
            is_eager,
            finish,
            offer,
            hole,
            descend,
        }
    }

    pub fn encode(&self, entry: Entry) -> Atom {
        Atom::Const(self.variant.coding.encode(entry).expect("a mark fits any cell") as i64)
    }

    pub fn store(&self, code: &mut Builder, cell: Atom, value: Atom) {
        let address = code.index(self.cells, cell, self.variant.bytes.into());
        code.push(Inst::Store { bytes: self.variant.bytes, address, offset: 0, value });
    }

    pub fn begin_cell(&self, code: &mut Builder) {
        if self.variant.small {
            return code.set(self.state, if self.fold == Fold::Score { NO_SCORE } else { 0 });
        }
        let stamp = code.load(self.marks, Marks::STAMP);
        let stamp = code.add(stamp, 1);
        code.store(self.marks, Marks::STAMP, stamp);
        code.set(self.state, stamp);
    }

    /// Replaces the marks and lookups of the cell `here`, and stores its result. Carries on after that, and gives it.
    pub fn fold_cell(&self, code: &mut Builder, here: Atom) -> Atom {
        for block in &mut code.function.blocks[..self.blocks] {
            if matches!(block.exit, Exit::GiveUp(reason) if self.makes_hole(reason)) {
                block.exit = Exit::Jump(self.hole);
            }
        }
        replace_marks(code, self.blocks, self.finish, |code, inst| self.replace(code, inst));
        let (stored, done) = (code.var(), code.block());
        let value = self.result(code);
        let biased = code.add(value, self.variant.coding.bias);
        code.set(stored, biased);
        let (fits, too_large) = (code.test(Test::Below, biased, self.limit), code.block());
        code.end(Exit::Branch(fits, done, too_large));

        code.current = too_large;
        code.mark_cold();
        code.store(self.marks, Marks::LARGE_VALUE, value);
        code.end(Exit::GiveUp(Reason::LARGE_VALUE));

        for (block, entry) in [(self.offer, Entry::OffersWin), (self.hole, Entry::Unknown)] {
            code.current = block;
            // This clears what runs have marked.
            self.result(code);
            code.set(stored, self.encode(entry));
            code.enter(done);
        }
        self.store(code, here, stored.into());
        stored.into()
    }

    /// Whether a cell becomes a hole where the code would give up for this reason.
    fn makes_hole(&self, reason: Reason) -> bool {
        self.variant.lenient && (reason == Reason::IRREGULAR || reason.0 >= Reason::FIRST_LOCATED)
    }

    /// Carries on only if `test` holds.
    fn guard(&self, code: &mut Builder, test: Atom, reason: Reason) {
        if self.makes_hole(reason) {
            let fails = code.not(test);
            leave_if(code, fails, self.hole);
        } else {
            code.guard(test, reason);
        }
    }

    fn replace(&self, code: &mut Builder, inst: Inst) {
        match inst {
            Inst::Guard(test, reason) => self.guard(code, test, reason),
            Inst::Let(var, Op::Lookup(cell)) => {
                let value = self.value(code, cell, None);
                code.set(var, value);
            }
            Inst::Mark { base, cells } if self.fold == Fold::Score => {
                let reply = cells.first().map_or(self.variant.coding.bias.into(), |&cell| self.value(code, cell, None));
                let gain = code.add(base, self.variant.coding.bias);
                let total = code.subtract(gain, reply);
                let best = code.binary(Binary::Max, self.state, total);
                code.set(self.state, best);
            }
            Inst::Mark { base: OFFERS_WIN, .. } => leave_if(code, Atom::ONE, self.offer),
            Inst::Mark { base, cells } => {
                let skip = (self.variant.holes && self.fold == Fold::Mex).then(|| code.block());
                let values: Vec<Atom> = cells.iter().map(|&cell| self.value(code, cell, skip)).collect();
                let total = values.into_iter().fold(base, |total, value| code.binary(Binary::Xor, total, value));
                self.mark(code, total);
                skip.into_iter().for_each(|skip| code.enter(skip));
            }
            Inst::MarkRun { site, base, count, parts } => {
                let (words, length) = (code.spill(parts.as_flattened()), Atom::count(parts.len()));
                let status = code.call(
                    helper!(marks::run(_, _, _, _, _, _)),
                    &[self.marks, Atom::count(site), base, count, words, length],
                );
                let is_marked = code.not(status);
                self.guard(code, is_marked, Reason::IRREGULAR);
                if self.is_eager {
                    let seen = code.load(self.marks, Marks::SMALL);
                    let wins = code.binary(Binary::And, seen, 1 << Fold::LOSS);
                    leave_if(code, wins, self.finish);
                }
            }
            other => code.push(other),
        }
    }

    /// The stored value of an option's cell. If that offers `WIN`, the code goes on at `skip` or gives up.
    fn value(&self, code: &mut Builder, cell: Atom, skip: Option<BlockId>) -> Atom {
        let address = code.index(self.cells, cell, self.variant.bytes.into());
        let value = code.op(Op::Load(self.variant.bytes, address, 0));
        if !self.variant.holes {
            return value;
        }
        let is_value = code.test(Test::Below, value, self.limit);
        let (other, usual) = (code.branch(is_value), code.current);
        code.current = other;
        if let Some((descend, option)) = self.descend {
            code.set(option, cell);
            let is_hole = code.test(Test::Equal, value, self.encode(Entry::Unknown));
            leave_if(code, is_hole, descend);
        }
        code.mark_cold();
        if let Some(skip) = skip {
            let offers_win = code.test(Test::Equal, value, self.encode(Entry::OffersWin));
            self.guard(code, offers_win, Reason::IRREGULAR);
            code.end(Exit::Jump(skip));
        } else if self.variant.lenient {
            code.end(Exit::Jump(self.hole));
        }
        code.current = usual;
        value
    }

    fn mark(&self, code: &mut Builder, value: Atom) {
        if !self.variant.small {
            let address = code.index(self.stamps, value, 4);
            return code.push(Inst::Store { bytes: 4, address, offset: 0, value: self.state.into() });
        }
        let bit = code.binary(Binary::ShiftLeft, 1, value);
        let seen = code.binary(Binary::Or, self.state, bit);
        code.set(self.state, seen);
        if self.is_eager {
            let wins = code.test(Test::Equal, value, Fold::LOSS);
            leave_if(code, wins, self.finish);
        }
    }

    /// The result of the options that have been marked.
    fn result(&self, code: &mut Builder) -> Atom {
        match self.fold {
            Fold::Score => {
                let is_stuck = code.test(Test::Equal, self.state, NO_SCORE);
                code.select(is_stuck, 0, self.state)
            }
            Fold::Outcome { misere } => {
                // Four bits for each set of outcomes seen.
                let table: i64 = (0..8).map(|seen| Fold::outcome_of(seen, misere) << (4 * seen)).sum();
                let seen = self.seen(code);
                let place = code.binary(Binary::ShiftLeft, seen, 2);
                let shifted = code.binary(Binary::ShiftRight, table, place);
                code.binary(Binary::And, shifted, 3)
            }
            Fold::Mex if self.variant.small => {
                let seen = self.seen(code);
                let unseen = code.binary(Binary::Xor, seen, -1);
                code.unary(Unary::TrailingZeros, unseen)
            }
            Fold::Mex if self.has_runs => code.call(helper!(marks::mex(_)), &[self.marks]),
            Fold::Mex => self.first_unstamped(code),
        }
    }

    /// A bit for each small value that has been marked.
    fn seen(&self, code: &mut Builder) -> Atom {
        if !self.has_runs {
            return self.state.into();
        }
        let in_runs = code.load(self.marks, Marks::SMALL);
        code.store(self.marks, Marks::SMALL, 0);
        code.binary(Binary::Or, self.state, in_runs)
    }

    fn first_unstamped(&self, code: &mut Builder) -> Atom {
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

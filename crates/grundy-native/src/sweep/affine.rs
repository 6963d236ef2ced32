//! Lets a loop skip the rounds in which its options move in step, and mark those as one run.
//!
//! A loop qualifies if all that changes in it is counters, sums of counters, and tests on those. It gets a copy
//! that runs one round, and with each value computes its *slope*: how much it changes from round to round. From
//! the slopes it knows for how many rounds every test will come out the same. Those rounds follow the same path and
//! pass the same checks, so the cells that they mark are evenly spaced.

use hashbrown::HashMap;

use crate::ir::{Atom, Binary, BlockId, Builder, Exit, Function, Inst, Loop, NaturalLoop, Op, Test, Var};

/// A loop that is known to be shorter than this is left as it is.
const LEAST_TRIPS: i64 = 48;

/// With these limits, no value within ±2^61 overflows in the rounds that are skipped.
const MAX_ROUNDS: i64 = 1 << 27;
const MAX_SLOPE: i64 = 1 << 33;
const MAX_VALUE: i64 = 1 << 61;

/// The most instructions in a loop that is copied.
const MAX_SIZE: usize = 400;

/// Rewrites the loops that qualify, and returns how many places now mark runs.
pub fn skip_runs(function: &mut Function) -> usize {
    let mut sites = 0;
    for natural in function.innermost_loops() {
        let insts = || natural.blocks.iter().flat_map(|&block| &function.blocks[block].insts);
        if insts().count() <= MAX_SIZE
            && insts().any(|inst| matches!(inst, Inst::Mark { .. }))
            && let Some((rewritten, more)) = Copier::new(function, &natural).and_then(|copier| copier.run(sites))
        {
            (*function, sites) = (rewritten, sites + more);
        }
    }
    sites
}

/// A mark of the round that was run.
struct Noted {
    reached: Var,
    base: Var,
    /// Each cell, and its slope.
    parts: Vec<[Var; 2]>,
}

struct Copier<'a> {
    source: &'a Function,
    natural: &'a NaturalLoop,
    code: Builder,
    /// What the loop assigns to each variable.
    assigned: HashMap<Var, Vec<&'a Op>>,
    /// The variables that keep their values from round to round, and their slopes.
    counters: Vec<(Var, Atom)>,
    /// The slopes of the variables assigned so far. That of any other variable is 0.
    slopes: HashMap<Var, Atom>,
    /// How many rounds after this one are certain to go the same way.
    rounds: Var,
    noted: Vec<Noted>,
}

impl<'a> Copier<'a> {
    fn new(source: &'a Function, natural: &'a NaturalLoop) -> Option<Self> {
        let (mut assigned, mut variables) = (HashMap::<Var, Vec<&Op>>::new(), Vec::new());
        for inst in natural.blocks.iter().flat_map(|&block| &source.blocks[block].insts) {
            if let Inst::Let(var, op) = inst {
                variables.extend(Some(*var).filter(|var| !assigned.contains_key(var)));
                assigned.entry(*var).or_default().push(op);
            }
        }
        let mut code = Builder::extend(source.clone());
        let (rounds, counters, slopes, noted) = (code.var(), Vec::new(), HashMap::new(), Vec::new());
        let mut this = Self { source, natural, code, assigned, counters, slopes, rounds, noted };
        let latch = &source.blocks[natural.source.latch].insts;
        for var in variables.into_iter().filter(|&var| source.is_live(var, natural.source.head)) {
            latch.iter().find(|inst| matches!(inst, Inst::Let(assigned, _) if *assigned == var))?;
            let step = this.increase(var, var)?;
            this.counters.push((var, step));
        }
        Some(this)
    }

    /// By how much `var` exceeds the value that `counter` had when the round began, if that is always the same.
    fn increase(&self, var: Var, counter: Var) -> Option<Atom> {
        let [op] = self.assigned.get(&var)?.as_slice() else { return None };
        let is_fixed = |atom: Atom| atom.var().is_none_or(|var| !self.assigned.contains_key(&var));
        let (from, step) = match **op {
            Op::Copy(from) => (from, Atom::ZERO),
            Op::Binary(Binary::Add, a, b) | Op::Checked(Binary::Add, a, b, _) if is_fixed(b) => (a, b),
            Op::Binary(Binary::Add, a, b) | Op::Checked(Binary::Add, a, b, _) if is_fixed(a) => (b, a),
            Op::Binary(Binary::Subtract, a, Atom::Const(b)) | Op::Checked(Binary::Subtract, a, Atom::Const(b), _) => {
                (a, b.checked_neg()?.into())
            }
            _ => return None,
        };
        let from =
            from.var().filter(|&from| from == counter || !self.source.is_live(from, self.natural.source.head))?;
        match (if from == counter { Atom::ZERO } else { self.increase(from, counter)? }, step) {
            (Atom::ZERO, only) | (only, Atom::ZERO) => Some(only),
            _ => None,
        }
    }

    /// The blocks of the loop, each after all that lead to it within a round.
    fn order(&self) -> Vec<BlockId> {
        fn visit(this: &Copier, block: BlockId, entered: &mut Vec<BlockId>, finished: &mut Vec<BlockId>) {
            if this.natural.contains(block) && !entered.contains(&block) {
                entered.push(block);
                this.source.blocks[block].exit.targets().for_each(|next| visit(this, next, entered, finished));
                finished.push(block);
            }
        }
        let mut finished = Vec::new();
        visit(self, self.natural.source.head, &mut Vec::new(), &mut finished);
        finished.into_iter().rev().collect()
    }

    fn run(mut self, first_site: usize) -> Option<(Function, usize)> {
        let (source, order, gate) = (self.natural.source, self.order(), self.code.current);
        let copies: HashMap<BlockId, BlockId> = order.iter().map(|&block| (block, self.code.block())).collect();
        for (var, step) in self.counters.clone() {
            self.slopes.insert(var, self.modest(step)?);
        }
        let (begin, skip) = (self.code.block(), self.code.block());
        for &block in &order {
            let original = &self.source.blocks[block];
            self.code.current = copies[&block];
            original.insts.iter().try_for_each(|inst| self.inst(inst))?;
            original.exit.condition().into_iter().for_each(|condition| self.hold_equal(condition.into(), Atom::ZERO));
            let target = |target| if target == source.head { skip } else { *copies.get(&target).unwrap_or(&target) };
            self.code.end(original.exit.redirect(target));
        }
        self.code.current = skip;
        self.skip(first_site, begin);
        self.code.current = begin;
        self.code.set(self.rounds, MAX_ROUNDS);
        self.noted.iter().for_each(|mark| self.code.set(mark.reached, 0));
        self.code.end(Exit::Jump(copies[&source.head]));

        self.code.current = gate;
        let is_long = self.code.test(Test::LessEqual, LEAST_TRIPS, source.trips.unwrap_or(MAX_ROUNDS.into()));
        self.code.end(match is_long.known() {
            Some(0) => return None,
            Some(_) => Exit::Jump(begin),
            None => Exit::Branch(is_long, begin, source.head),
        });
        for block in (0..self.source.blocks.len()).filter(|&block| !self.natural.contains(block)) {
            let exit = &mut self.code.function.blocks[block].exit;
            *exit = exit.redirect(|target| if target == source.head { gate } else { target });
        }
        Some((self.code.function, self.noted.len()))
    }

    /// Marks the runs and moves the counters past them.
    fn skip(&mut self, first_site: usize, begin: BlockId) {
        let code = &mut self.code;
        let count = code.assume(self.rounds, 0, MAX_ROUNDS);
        // A loop of unknown length whose first run is short goes on as it was written.
        let (least, otherwise) = match self.natural.source {
            Loop { trips: None, head, .. } => (LEAST_TRIPS, head),
            _ => (1, begin),
        };
        let any = code.test(Test::LessEqual, least, count);
        let none = code.branch(any);
        for (site, mark) in (first_site..).zip(&self.noted) {
            let (missed, after) = (code.branch(mark.reached.into()), code.block());
            let parts = mark.parts.iter().map(|part| part.map(Atom::Var)).collect();
            code.push(Inst::MarkRun { site, base: mark.base.into(), count, parts });
            code.end(Exit::Jump(after));
            code.current = missed;
            code.enter(after);
        }
        for &(counter, step) in &self.counters {
            let distance = code.multiply(count, step);
            let moved = code.add(counter, distance);
            code.set(counter, moved);
        }
        code.end(Exit::Jump(begin));
        code.current = none;
        code.end(Exit::Jump(otherwise));
    }

    fn slope(&self, atom: Atom) -> Atom {
        let slope = atom.var().and_then(|var| self.slopes.get(&var)).map_or(Atom::ZERO, |&slope| slope);
        let (low, high) = self.code.bounds(slope);
        if low == high { low.into() } else { slope }
    }

    fn modest(&self, slope: Atom) -> Option<Atom> {
        let (low, high) = self.code.bounds(slope);
        (-MAX_SLOPE <= low && high <= MAX_SLOPE).then_some(slope)
    }

    fn inst(&mut self, inst: &Inst) -> Option<()> {
        match inst {
            Inst::Let(var, op) => {
                let slope = self.slope_of(op).and_then(|slope| self.modest(slope))?;
                self.code.push(inst.clone());
                if matches!(op, Op::Checked(..)) && slope != Atom::ZERO {
                    self.hold_small((*var).into());
                }
                self.record(*var, slope);
                return Some(());
            }
            Inst::Guard(condition, _) => self.hold_equal(*condition, Atom::ZERO),
            Inst::Poll(_) | Inst::Tick(_) => {}
            Inst::Mark { base, cells } if self.slope(*base) == Atom::ZERO => {
                let parts =
                    cells.iter().map(|&cell| [cell, self.slope(cell)].map(|atom| self.code.var_from(atom))).collect();
                self.noted.push(Noted { reached: self.code.var_from(1), base: self.code.var_from(*base), parts });
            }
            _ => return None,
        }
        self.code.push(inst.clone());
        Some(())
    }

    /// Notes the slope of a variable. One that is assigned on several paths gets a variable for its slope.
    fn record(&mut self, var: Var, slope: Atom) {
        if self.assigned[&var].len() == 1 {
            self.slopes.insert(var, slope);
            return;
        }
        let (low, high) = self.code.bounds(slope);
        let shared =
            self.slopes.get(&var).and_then(|slope| slope.var()).unwrap_or_else(|| self.code.bounded_var((low, high)));
        let bounds = &mut self.code.function.bounds[shared.0];
        *bounds = (bounds.0.min(low), bounds.1.max(high));
        self.code.set(shared, slope);
        self.slopes.insert(var, shared.into());
    }

    fn slope_of(&mut self, op: &Op) -> Option<Atom> {
        let slopes: Vec<Atom> = op.operands().into_iter().map(|operand| self.slope(operand)).collect();
        Some(match (op, slopes.as_slice()) {
            (Op::Call(helper, _), _) if !helper.pure => return None,
            _ if slopes.iter().all(|&slope| slope == Atom::ZERO) => Atom::ZERO,
            (Op::Copy(_), &[slope]) => self.code.copy(slope),
            (&(Op::Binary(op, a, b) | Op::Checked(op, a, b, _)), &[of_a, of_b]) => match op {
                Binary::Add | Binary::Subtract => self.code.binary(op, of_a, of_b),
                Binary::Multiply if of_b == Atom::ZERO => self.code.multiply(of_a, b),
                Binary::Multiply if of_a == Atom::ZERO => self.code.multiply(a, of_b),
                Binary::Min | Binary::Max => {
                    self.hold_order(a, b);
                    let in_order = self.code.test(Test::LessEqual, a, b);
                    if op == Binary::Min {
                        self.code.select(in_order, of_a, of_b)
                    } else {
                        self.code.select(in_order, of_b, of_a)
                    }
                }
                _ => return None,
            },
            (&Op::Select(condition, ..), &[_, then, otherwise]) => {
                self.hold_equal(condition, Atom::ZERO);
                self.code.select(condition, then, otherwise)
            }
            (&Op::Test(test, a, b), _) => {
                match test {
                    Test::Equal | Test::NotEqual => self.hold_equal(a, b),
                    Test::Less => self.hold_order(b, a),
                    Test::LessEqual => self.hold_order(a, b),
                    Test::Below => {
                        [(Atom::ZERO, a), (Atom::ZERO, b), (b, a)].into_iter().for_each(|(a, b)| self.hold_order(a, b))
                    }
                    _ => return None,
                }
                Atom::ZERO
            }
            _ => return None,
        })
    }

    fn limit(&mut self, applies: Atom, rounds: Atom) {
        let fewer = self.code.binary(Binary::Min, self.rounds, rounds);
        let chosen = self.code.select(applies, fewer, self.rounds);
        self.code.set(self.rounds, chosen);
    }

    /// Skips no rounds if `value` is so large that it could overflow in them.
    fn hold_small(&mut self, value: Atom) {
        let shifted = self.code.add(value, MAX_VALUE);
        let is_small = self.code.test(Test::Below, shifted, 2 * MAX_VALUE);
        let is_large = self.code.not(is_small);
        self.limit(is_large, Atom::ZERO);
    }

    fn hold_equal(&mut self, a: Atom, b: Atom) {
        self.hold_order(a, b);
        self.hold_order(b, a);
    }

    /// Skips only rounds in which `a <= b` comes out as it does now.
    fn hold_order(&mut self, a: Atom, b: Atom) {
        let (of_a, of_b) = (self.slope(a), self.slope(b));
        if of_a == Atom::ZERO && of_b == Atom::ZERO {
            return;
        }
        self.hold_small(a);
        self.hold_small(b);
        let code = &mut self.code;
        // A negative gap is mirrored, so that the outcome changes when the gap falls below 0.
        let (gap, slope) = (code.subtract(b, a), code.subtract(of_b, of_a));
        let sign = code.binary(Binary::ShiftRight, gap, 63);
        let (gap, opposite) = (code.binary(Binary::Xor, gap, sign), code.subtract(0, slope));
        let (gap, fall) = (code.assume(gap, 0, i64::MAX), code.select(sign, slope, opposite));
        let speed = code.binary(Binary::Max, slope, opposite);
        let speed = code.binary(Binary::Max, speed, 1);
        let (falls, rounds) = (code.test(Test::Less, 0, fall), code.binary(Binary::Divide, gap, speed));
        self.limit(falls, rounds);
    }
}

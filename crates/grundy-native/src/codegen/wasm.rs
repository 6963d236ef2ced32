//! From the IR to a WebAssembly module, which shares the engine's memory and calls helpers through its table.
//!
//! Each function takes its frame and the top of its stack, and gives 0 or a [`Reason`]. Every variable is an `i64`.

use wasm_encoder::ValType::{I32, I64};
use wasm_encoder::{
    BlockType, CodeSection, ExportKind, ExportSection, FunctionSection, ImportSection, InstructionSink, MemArg,
    MemArgTarget, MemoryType, Module, RefType, TableType, TypeSection, ValType,
};

use super::TICKS;
use super::nesting::{Piece, nest};
use crate::ir::{Atom, Binary, BlockId, Exit, FIELD, Function, Helper, Inst, Op, Reason, Test, Unary, Var, helper};
use crate::runtime::{Context, numbers};

/// The size of the stack. A call is charged for its variables too, which keeps it within the browser's own stack.
pub const STACK_BYTES: usize = 256 << 10;

// The locals that come before the variables.
const FRAME: u32 = 0;
const STACK: u32 = 1;
const TICKS_LEFT: u32 = 2;
const SPARE: u32 = 3;
/// The top of the stack that is left for calls.
const BELOW: u32 = 4;
const FIRST_VARIABLE: u32 = 5;

/// The module whose export `entry` is that function. `None` if some function can't be written.
pub fn module(entry: &Function, others: &[Function]) -> Option<Vec<u8>> {
    let (mut signatures, mut functions, mut code) = (vec![&[4, 4, 4][..]], FunctionSection::new(), CodeSection::new());
    for function in std::iter::once(entry).chain(others) {
        functions.function(0);
        code.function(&Translator::run(function, &mut signatures)?);
    }
    let (mut types, mut imports, mut exports) = (TypeSection::new(), ImportSection::new(), ExportSection::new());
    for sizes in signatures {
        types.ty().function(sizes[1..].iter().map(|&size| type_of(size)), [type_of(sizes[0])]);
    }
    let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let table = TableType { element_type: RefType::FUNCREF, table64: false, minimum: 0, maximum: None, shared: false };
    imports.import("engine", "memory", memory).import("engine", "table", table);
    exports.export("entry", ExportKind::Func, 0);
    let mut module = Module::new();
    module.section(&types).section(&imports).section(&functions).section(&exports).section(&code);
    Some(module.finish())
}

fn type_of(bytes: usize) -> ValType {
    if bytes == 8 { I64 } else { I32 }
}

struct Translator<'a> {
    function: &'a Function,
    /// The module's types, as in [`Helper::sizes`].
    signatures: &'a mut Vec<&'static [usize]>,
    bytes: Vec<u8>,
    /// The local of each variable that has been used, or 0; and how many locals there are.
    locals: Vec<u32>,
    local_count: u32,
    /// The bytes of the stack that have been handed out.
    scratch: usize,
    /// The block that each open scope leads to.
    scopes: Vec<BlockId>,
}

impl<'a> Translator<'a> {
    fn run(function: &'a Function, signatures: &'a mut Vec<&'static [usize]>) -> Option<wasm_encoder::Function> {
        let (locals, (bytes, scopes)) = (vec![0; function.bounds.len()], Default::default());
        let mut this = Self { function, signatures, bytes, locals, local_count: FIRST_VARIABLE, scratch: 0, scopes };
        for piece in nest(function)? {
            match piece {
                Piece::Before(block) => _ = this.open(block).block(BlockType::Empty),
                Piece::Loop(block) => _ = this.open(block).loop_(BlockType::Empty),
                Piece::End => {
                    this.scopes.pop();
                    this.out().end();
                }
                Piece::Code(block) => this.block(block),
            }
        }
        this.out().unreachable().end();
        let size =
            Some(this.scratch + 8 * this.local_count as usize + 64).filter(|_| this.scratch <= STACK_BYTES / 2)?;
        let mut whole = wasm_encoder::Function::new([(this.local_count - TICKS_LEFT, I64)]);
        let mut start = whole.instructions();
        start.i64_const(TICKS).local_set(TICKS_LEFT);
        start.local_get(STACK).i64_extend_i32_u().i64_const(size as i64).i64_sub().local_set(BELOW);
        whole.raw(this.bytes);
        Some(whole)
    }

    fn out(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    fn open(&mut self, target: BlockId) -> InstructionSink<'_> {
        self.scopes.push(target);
        self.out()
    }

    /// How many scopes a jump to `target` leaves.
    fn depth(&self, target: BlockId) -> u32 {
        self.scopes.iter().rev().position(|&scope| scope == target).expect("a jump has its scope") as u32
    }

    fn local(&mut self, var: Var) -> u32 {
        if self.locals[var.0] == 0 {
            (self.locals[var.0], self.local_count) = (self.local_count, self.local_count + 1);
        }
        self.locals[var.0]
    }

    /// Pushes these words.
    fn push(&mut self, atoms: &[Atom]) -> InstructionSink<'_> {
        for &atom in atoms {
            match atom {
                Atom::Const(value) => _ = self.out().i64_const(value),
                Atom::Var(var) => {
                    let local = self.local(var);
                    self.out().local_get(local);
                }
            }
        }
        self.out()
    }

    fn push_floats(&mut self, atoms: &[Atom]) -> InstructionSink<'_> {
        for &atom in atoms {
            self.push(&[atom]).f64_reinterpret_i64();
        }
        self.out()
    }

    /// Pushes an address, and gives what is left of the offset.
    fn push_address(&mut self, address: Atom, offset: i32) -> MemArg {
        self.push(&[address]).i32_wrap_i64();
        if offset < 0 {
            self.out().i32_const(offset).i32_add();
        }
        MemArg { offset: offset.max(0) as u64, align: 0, target: MemArgTarget::Memory(0), ordering: None }
    }

    /// Gives up if the `i32` that has been pushed is not 0.
    fn give_up_if(&mut self, reason: Reason) {
        self.out().if_(BlockType::Empty).i32_const(reason.0 as i32).return_().end();
    }

    fn block(&mut self, block: BlockId) {
        let block = &self.function.blocks[block];
        block.insts.iter().for_each(|inst| self.inst(inst));
        match block.exit {
            Exit::Jump(target) => {
                let depth = self.depth(target);
                self.out().br(depth);
            }
            Exit::Branch(test, then, otherwise) => {
                let (then, otherwise) = (self.depth(then), self.depth(otherwise));
                self.push(&[test]).i64_eqz().br_if(otherwise).br(then);
            }
            Exit::Return => _ = self.out().i32_const(0).return_(),
            Exit::GiveUp(reason) => _ = self.out().i32_const(reason.0 as i32).return_(),
        }
    }

    fn inst(&mut self, inst: &Inst) {
        match *inst {
            Inst::Let(var, ref op) => {
                self.op(op);
                let local = self.local(var);
                self.out().local_set(local);
            }
            Inst::Store { bytes, address, offset, value } => {
                let place = self.push_address(address, offset);
                let mut out = self.push(&[value]);
                match bytes {
                    1 => out.i64_store8(place),
                    2 => out.i64_store16(place),
                    4 => out.i64_store32(place),
                    _ => out.i64_store(place),
                };
            }
            Inst::Guard(test, reason) => {
                self.push(&[test]).i64_eqz();
                self.give_up_if(reason);
            }
            Inst::Poll(context, steps) => self.poll(context, steps),
            Inst::Tick(context) => {
                self.out().local_get(TICKS_LEFT).i64_const(1).i64_sub().local_tee(TICKS_LEFT);
                self.out().i64_eqz().if_(BlockType::Empty);
                self.poll(context, TICKS);
                self.out().i64_const(TICKS).local_set(TICKS_LEFT).end();
            }
            Inst::Invoke(callee, frame) => {
                self.push(&[frame]).i32_wrap_i64().local_get(BELOW).i32_wrap_i64().call(callee as u32 + 1);
                self.out().i64_extend_i32_u().local_tee(SPARE).i32_wrap_i64().if_(BlockType::Empty);
                self.out().local_get(SPARE).i32_wrap_i64().return_().end();
            }
            Inst::Mark { .. } | Inst::MarkRun { .. } => unreachable!("marks are expanded when the sweep is built"),
        }
    }

    fn poll(&mut self, context: Atom, steps: i64) {
        let flag = self.push_address(context, (FIELD * Context::STOP) as i32);
        self.out().i32_load(flag).i32_load8_u(MemArg { offset: 0, ..flag });
        self.give_up_if(Reason::STOPPED);
        let offset = 8 * Context::STEPS_LEFT as i32;
        let left = self.push_address(context, offset);
        self.op(&Op::Load(8, context, offset));
        self.out().i64_const(steps).i64_sub().local_tee(SPARE).i64_store(left);
        self.out().local_get(SPARE).i64_const(0).i64_lt_s();
        self.give_up_if(Reason::ENDLESS);
    }

    /// Pushes the word that an operation gives.
    fn op(&mut self, op: &Op) {
        match *op {
            Op::Copy(atom) => _ = self.push(&[atom]),
            Op::Frame => _ = self.out().local_get(FRAME).i64_extend_i32_u(),
            Op::Binary(op, a, b) => self.binary(op, a, b),
            Op::Checked(op, a, b, reason) => self.checked(op, a, b, reason),
            Op::Unary(op, a) => self.unary(op, a),
            Op::Test(test, a, b) => self.test(test, a, b),
            Op::Select(test, then, otherwise) => _ = self.push(&[otherwise, then, test]).i64_eqz().select(),
            Op::Load(bytes, address, offset) => {
                let (place, mut out) = (self.push_address(address, offset), self.out());
                match bytes {
                    1 => out.i64_load8_u(place),
                    2 => out.i64_load16_u(place),
                    4 => out.i64_load32_u(place),
                    _ => out.i64_load(place),
                };
            }
            Op::Scratch(words) => {
                self.scratch += 8 * words.max(1);
                let depth = self.scratch as i64;
                self.out().local_get(STACK).i64_extend_i32_u().i64_const(depth).i64_sub();
            }
            Op::StackPointer => _ = self.out().local_get(BELOW),
            Op::Call(helper, ref arguments) => self.call(helper, arguments),
            Op::Lookup(_) => unreachable!("lookups are expanded when the sweep is built"),
        }
    }

    fn call(&mut self, helper: Helper, arguments: &[Atom]) {
        for (&argument, &size) in arguments.iter().zip(&helper.sizes[1..]) {
            let (low, high) = self.function.bounds_of(argument);
            if size < 8 && (low < 0 || high > u32::MAX.into()) {
                // A count that fits a word may not fit a field.
                self.push(&[argument]).i64_const(u32::MAX.into()).i64_gt_u();
                self.give_up_if(Reason::IRREGULAR);
            }
            let mut out = self.push(&[argument]);
            if size < 8 {
                out.i32_wrap_i64();
            }
        }
        let signature = self.signatures.iter().position(|&known| known == helper.sizes).unwrap_or_else(|| {
            self.signatures.push(helper.sizes);
            self.signatures.len() - 1
        });
        self.out().i32_const(helper.address.addr() as i32).call_indirect(0, signature as u32);
        if helper.sizes[0] < 8 {
            self.out().i64_extend_i32_u();
        }
    }

    fn binary(&mut self, op: Binary, a: Atom, b: Atom) {
        match op {
            Binary::Add => _ = self.push(&[a, b]).i64_add(),
            Binary::Subtract => _ = self.push(&[a, b]).i64_sub(),
            Binary::Multiply => _ = self.push(&[a, b]).i64_mul(),
            Binary::Divide | Binary::Modulo => self.divide(op == Binary::Modulo, a, b),
            Binary::And => _ = self.push(&[a, b]).i64_and(),
            Binary::Or => _ = self.push(&[a, b]).i64_or(),
            Binary::Xor => _ = self.push(&[a, b]).i64_xor(),
            Binary::ShiftLeft => _ = self.push(&[a, b]).i64_shl(),
            Binary::ShiftRight => _ = self.push(&[a, b]).i64_shr_s(),
            Binary::Min => _ = self.push(&[a, b, a, b]).i64_lt_s().select(),
            Binary::Max => _ = self.push(&[a, b, a, b]).i64_gt_s().select(),
            Binary::FloatAdd => _ = self.push_floats(&[a, b]).f64_add().i64_reinterpret_f64(),
            Binary::FloatSubtract => _ = self.push_floats(&[a, b]).f64_sub().i64_reinterpret_f64(),
            Binary::FloatMultiply => _ = self.push_floats(&[a, b]).f64_mul().i64_reinterpret_f64(),
            Binary::FloatDivide => _ = self.push_floats(&[a, b]).f64_div().i64_reinterpret_f64(),
        }
    }

    /// Python's `//` or `%`.
    fn divide(&mut self, is_modulo: bool, a: Atom, b: Atom) {
        if let Some(known) = b.known().filter(|&known| known > 0 && known.count_ones() == 1) {
            let (op, by) =
                if is_modulo { (Binary::And, known - 1) } else { (Binary::ShiftRight, known.ilog2().into()) };
            return self.binary(op, a, by.into());
        }
        let mut out = self.push(&[a, b]);
        _ = if is_modulo { out.i64_rem_s().local_tee(SPARE) } else { out.i64_div_s() };
        if [a, b].iter().all(|&atom| self.function.bounds_of(atom).0 >= 0) {
            return;
        }
        // The machine rounds towards 0, which is up if the signs differ and something is left.
        self.push(&[a, b]).i64_xor().i64_const(0).i64_lt_s().if_(BlockType::Result(I64));
        if is_modulo {
            self.push(&[Atom::ZERO, b]).local_get(SPARE);
        } else {
            self.push(&[Atom::ZERO, Atom::Const(-1), a, b]).i64_rem_s();
        }
        self.out().i64_eqz().select().else_().i64_const(0).end().i64_add();
    }

    fn checked(&mut self, op: Binary, a: Atom, b: Atom, reason: Reason) {
        self.binary(op, a, b);
        if op == Binary::Multiply {
            // The product of two numbers of 32 bits fits.
            let half = Atom::Const(1 << 31);
            self.push(&[a, half]).i64_add();
            self.push(&[b, half]).i64_add().i64_or().i64_const(u32::MAX.into()).i64_gt_u().if_(BlockType::Empty);
            self.call(helper!(pure numbers::product_overflows(_, _)), &[a, b]);
            self.out().i32_wrap_i64();
            self.give_up_if(reason);
            self.out().end();
            return;
        }
        // Without overflow, a sum is below `a` just when `b` is negative, and a difference when `b` is positive.
        self.out().local_tee(SPARE).local_get(SPARE);
        self.push(&[a]).i64_lt_s();
        self.push(&if op == Binary::Add { [b, Atom::ZERO] } else { [Atom::ZERO, b] }).i64_lt_s().i32_ne();
        self.give_up_if(reason);
    }

    fn unary(&mut self, op: Unary, a: Atom) {
        match op {
            Unary::CountOnes => _ = self.push(&[a]).i64_popcnt(),
            Unary::LeadingZeros => _ = self.push(&[a]).i64_clz(),
            Unary::TrailingZeros => _ = self.push(&[a]).i64_ctz(),
            Unary::Root => self.call(helper!(pure numbers::root(_)), &[a]),
            Unary::Truncate => _ = self.push_floats(&[a]).i64_trunc_sat_f64_s(),
            Unary::ToFloat => _ = self.push(&[a]).f64_convert_i64_s().i64_reinterpret_f64(),
            Unary::FloatFloor => _ = self.push_floats(&[a]).f64_floor().i64_reinterpret_f64(),
            Unary::FloatCeiling => _ = self.push_floats(&[a]).f64_ceil().i64_reinterpret_f64(),
            Unary::FloatNearest => _ = self.push_floats(&[a]).f64_nearest().i64_reinterpret_f64(),
            Unary::FloatRoot => _ = self.push_floats(&[a]).f64_sqrt().i64_reinterpret_f64(),
        }
    }

    fn test(&mut self, test: Test, a: Atom, b: Atom) {
        match test {
            Test::Equal => _ = self.push(&[a, b]).i64_eq(),
            Test::NotEqual => _ = self.push(&[a, b]).i64_ne(),
            Test::Less => _ = self.push(&[a, b]).i64_lt_s(),
            Test::LessEqual => _ = self.push(&[a, b]).i64_le_s(),
            Test::Below => _ = self.push(&[a, b]).i64_lt_u(),
            Test::FloatEqual => _ = self.push_floats(&[a, b]).f64_eq(),
            Test::FloatLess => _ = self.push_floats(&[a, b]).f64_lt(),
            Test::FloatLessEqual => _ = self.push_floats(&[a, b]).f64_le(),
        }
        self.out().i64_extend_i32_u();
    }
}

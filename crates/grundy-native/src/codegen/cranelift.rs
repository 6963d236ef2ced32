//! From the IR to machine code, by Cranelift.
#![expect(unsafe_code, reason = "this is where compiled code is entered and freed")]

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{
    self, AbiParam, BlockArg, InstBuilder, MemFlagsData, Signature, StackSlotData, StackSlotKind, Value,
};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};
use hashbrown::HashMap;

use super::TICKS;
use crate::ir::{Atom, Binary, Block, Exit, FIELD, Function, Inst, Op, Reason, Test, Unary, helper};
use crate::runtime::{Context, numbers};

/// Stack that compiled recursion leaves free, for its last frame and the helpers that this calls.
const STACK_MARGIN: usize = 512 << 10;

/// The address down to which compiled functions may take this thread's stack.
pub fn stack_floor() -> usize {
    let local = 0_u8;
    let here = (&raw const local).addr();
    here - stacker::remaining_stack().unwrap_or(0).min(here) + STACK_MARGIN
}

/// Executable memory, entered at its first function.
pub struct MachineCode {
    module: Option<JITModule>,
    entry: unsafe extern "C" fn(*mut u64) -> u64,
}

impl MachineCode {
    /// Compiles `entry` and the functions that it invokes, or says why this machine can't.
    pub fn new(entry: &Function, others: &[Function]) -> Result<Self, String> {
        let mut module = new_module()?;
        let signature = signature(&module, 1);
        let ids = (0..=others.len()).map(|_| module.declare_anonymous_function(&signature).map_err(describe));
        let ids = ids.collect::<Result<Vec<_>, _>>()?;
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        for (function, &id) in std::iter::once(entry).chain(others).zip(&ids) {
            context.func.signature = signature.clone();
            let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
            Translator::run(builder, &mut module, function, &ids[1..]);
            module.define_function(id, &mut context).map_err(describe)?;
            module.clear_context(&mut context);
        }
        module.finalize_definitions().map_err(describe)?;
        let address = module.get_finalized_function(ids[0]);
        // SAFETY: the function was declared with this signature, in the platform's calling convention.
        let entry = unsafe { std::mem::transmute::<*const u8, unsafe extern "C" fn(*mut u64) -> u64>(address) };
        Ok(Self { module: Some(module), entry })
    }

    /// Runs the code.
    ///
    /// # Safety
    /// `frame` must hold what the IR reads from it, and every address in the IR must still be valid.
    #[inline]
    pub unsafe fn run(&self, frame: *mut u64) -> Result<(), Reason> {
        // SAFETY: passed on to the caller.
        match unsafe { (self.entry)(frame) } {
            0 => Ok(()),
            reason => Err(Reason(reason as u32)),
        }
    }
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: `entry` is the only pointer into the module, and goes with it.
            unsafe { module.free_memory() };
        }
    }
}

/// The addresses that are reserved for one module's code. In one block, every call is within the reach of a jump.
const CODE_SPACE: usize = 8 << 20;

fn is_short_test(block: &Block) -> bool {
    block.insts.len() <= 8 && matches!(block.exit, Exit::Branch(..))
}

fn describe(error: impl std::fmt::Debug) -> String {
    format!("no machine code could be made here: {error:?}")
}

fn new_module() -> Result<JITModule, String> {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    let choices = [
        ("opt_level", "speed"),
        ("is_pic", "false"),
        ("use_colocated_libcalls", "false"),
        ("enable_verifier", verify),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("preserve_frame_pointers", "true"),
    ];
    choices.into_iter().try_for_each(|(name, value)| flags.set(name, value)).map_err(describe)?;
    let isa = cranelift_native::builder().map_err(describe)?.finish(settings::Flags::new(flags)).map_err(describe)?;
    let mut builder = JITBuilder::with_isa(isa, default_libcall_names());
    builder.memory_provider(Box::new(ArenaMemoryProvider::new_with_size(CODE_SPACE).map_err(describe)?));
    Ok(JITModule::new(builder))
}

fn signature(module: &JITModule, parameters: usize) -> Signature {
    let mut signature = module.make_signature();
    signature.params.resize(parameters, AbiParam::new(I64));
    signature.returns.push(AbiParam::new(I64));
    signature
}

struct Translator<'a> {
    out: FunctionBuilder<'a>,
    module: &'a mut JITModule,
    function: &'a Function,
    callees: &'a [FuncId],
    variables: Vec<Variable>,
    frame: Value,
    /// How many ticks are left before the next poll.
    ticks: Variable,
    /// Whether the present block seldom runs.
    is_cold: bool,
    /// Returns its parameter.
    leave: ir::Block,
    give_ups: HashMap<Reason, ir::Block>,
    /// `give_ups` in the order made, so that the code is the same every time.
    reasons: Vec<Reason>,
}

impl<'a> Translator<'a> {
    fn run(mut out: FunctionBuilder<'a>, module: &'a mut JITModule, function: &'a Function, callees: &'a [FuncId]) {
        let (start, leave) = (out.create_block(), out.create_block());
        out.append_block_params_for_function_params(start);
        let status = out.append_block_param(leave, I64);
        let blocks: Vec<_> = function.blocks.iter().map(|_| out.create_block()).collect();
        let variables = function.bounds.iter().map(|_| out.declare_var(I64)).collect();
        out.switch_to_block(start);
        let (ticks, full) = (out.declare_var(I64), out.ins().iconst(I64, TICKS));
        out.def_var(ticks, full);
        out.ins().jump(blocks[function.entry], &[]);
        let frame = out.block_params(start)[0];
        let (give_ups, reasons, is_cold) = Default::default();
        let mut this =
            Self { out, module, function, callees, variables, frame, ticks, is_cold, leave, give_ups, reasons };
        for id in function.reachable() {
            this.out.switch_to_block(blocks[id]);
            this.is_cold = function.blocks[id].cold;
            if this.is_cold {
                this.out.set_cold_block(blocks[id]);
            }
            function.blocks[id].insts.iter().for_each(|inst| this.inst(inst));
            // A short test at the head of a loop is repeated at its end, which saves a jump in every round.
            let exit = match function.blocks[id].exit {
                Exit::Jump(head) if head < id && is_short_test(&function.blocks[head]) => {
                    function.blocks[head].insts.iter().for_each(|inst| this.inst(inst));
                    function.blocks[head].exit
                }
                exit => exit,
            };
            this.exit(exit, &blocks);
        }
        for reason in &this.reasons {
            this.out.switch_to_block(this.give_ups[reason]);
            let status = this.out.ins().iconst(I64, i64::from(reason.0));
            this.out.ins().jump(leave, &[BlockArg::Value(status)]);
        }
        this.out.switch_to_block(leave);
        this.out.ins().return_(&[status]);
        this.out.seal_all_blocks();
        this.out.finalize(this.module.target_config());
    }

    fn value(&mut self, atom: Atom) -> Value {
        match atom {
            Atom::Const(value) => self.out.ins().iconst(I64, value),
            Atom::Var(var) => self.out.use_var(self.variables[var.0]),
        }
    }

    fn float(&mut self, atom: Atom) -> Value {
        let bits = self.value(atom);
        self.out.ins().bitcast(F64, MemFlagsData::new(), bits)
    }

    fn bits(&mut self, float: Value) -> Value {
        self.out.ins().bitcast(I64, MemFlagsData::new(), float)
    }

    fn give_up(&mut self, reason: Reason) -> ir::Block {
        *self.give_ups.entry(reason).or_insert_with(|| {
            let block = self.out.create_block();
            self.out.set_cold_block(block);
            self.reasons.push(reason);
            block
        })
    }

    fn carry_on(&mut self, next: ir::Block) {
        if self.is_cold {
            self.out.set_cold_block(next);
        }
        self.out.seal_block(next);
        self.out.switch_to_block(next);
    }

    fn give_up_if(&mut self, test: Value, reason: Reason) {
        let (fail, next) = (self.give_up(reason), self.out.create_block());
        self.out.ins().brif(test, fail, &[], next, &[]);
        self.carry_on(next);
    }

    fn exit(&mut self, exit: Exit, blocks: &[ir::Block]) {
        match exit {
            Exit::Jump(target) => self.out.ins().jump(blocks[target], &[]),
            Exit::Branch(test, then, otherwise) => {
                // Cranelift lays out the second target first.
                let (test, zero) = (self.value(test), self.value(Atom::ZERO));
                let fails = self.out.ins().icmp(IntCC::Equal, test, zero);
                self.out.ins().brif(fails, blocks[otherwise], &[], blocks[then], &[])
            }
            Exit::Return => {
                let success = self.value(Atom::ZERO);
                self.out.ins().return_(&[success])
            }
            Exit::GiveUp(reason) => {
                let fail = self.give_up(reason);
                self.out.ins().jump(fail, &[])
            }
        };
    }

    fn inst(&mut self, inst: &Inst) {
        match *inst {
            Inst::Let(var, ref op) => {
                let value = self.op(op);
                self.out.def_var(self.variables[var.0], value);
            }
            Inst::Store { bytes, address, offset, value } => {
                let (address, value, flags) =
                    (self.value(address), self.value(value), MemFlagsData::new().with_notrap());
                match bytes {
                    1 => self.out.ins().istore8(flags, value, address, offset),
                    2 => self.out.ins().istore16(flags, value, address, offset),
                    4 => self.out.ins().istore32(flags, value, address, offset),
                    _ => self.out.ins().store(flags, value, address, offset),
                };
            }
            Inst::Guard(test, reason) => {
                let (test, fail, next) = (self.value(test), self.give_up(reason), self.out.create_block());
                self.out.ins().brif(test, next, &[], fail, &[]);
                self.carry_on(next);
            }
            Inst::Poll(context, steps) => self.poll(context, steps),
            Inst::Tick(context) => self.tick(context),
            Inst::Invoke(callee, frame) => {
                let callee = self.module.declare_func_in_func(self.callees[callee], self.out.func);
                let (frame, next) = (self.value(frame), self.out.create_block());
                let call = self.out.ins().call(callee, &[frame]);
                let status = self.out.inst_results(call)[0];
                self.out.ins().brif(status, self.leave, &[BlockArg::Value(status)], next, &[]);
                self.carry_on(next);
            }
            Inst::Mark { .. } | Inst::MarkRun { .. } => unreachable!("marks are expanded when the sweep is built"),
        }
    }

    fn poll(&mut self, context: Atom, steps: i64) {
        let flag = self.op(&Op::Load(FIELD as u8, context, (FIELD * Context::STOP) as i32));
        let stop = self.out.ins().atomic_load(I8, MemFlagsData::trusted(), flag);
        self.give_up_if(stop, Reason::STOPPED);
        let (offset, steps, zero) = (8 * Context::STEPS_LEFT as i32, self.value(steps.into()), self.value(Atom::ZERO));
        let (before, context) = (self.op(&Op::Load(8, context, offset)), self.value(context));
        let left = self.out.ins().isub(before, steps);
        self.out.ins().store(MemFlagsData::trusted(), left, context, offset);
        let spent = self.out.ins().icmp(IntCC::SignedLessThan, left, zero);
        self.give_up_if(spent, Reason::ENDLESS);
    }

    fn tick(&mut self, context: Atom) {
        let (before, one) = (self.out.use_var(self.ticks), self.value(Atom::ONE));
        let (left, due, next) = (self.out.ins().isub(before, one), self.out.create_block(), self.out.create_block());
        self.out.def_var(self.ticks, left);
        self.out.ins().brif(left, next, &[], due, &[]);
        self.out.set_cold_block(due);
        self.carry_on(due);
        self.is_cold = true;
        self.poll(context, TICKS);
        let full = self.value(TICKS.into());
        self.out.def_var(self.ticks, full);
        self.out.ins().jump(next, &[]);
        self.is_cold = false;
        self.carry_on(next);
    }

    fn op(&mut self, op: &Op) -> Value {
        match *op {
            Op::Copy(atom) => self.value(atom),
            Op::Frame => self.frame,
            Op::Binary(op, a, b) => self.binary(op, a, b),
            Op::Checked(op, a, b, reason) => {
                let (a, b) = (self.value(a), self.value(b));
                let (result, overflowed) = match op {
                    Binary::Add => self.out.ins().sadd_overflow(a, b),
                    Binary::Subtract => self.out.ins().ssub_overflow(a, b),
                    _ => self.out.ins().smul_overflow(a, b),
                };
                self.give_up_if(overflowed, reason);
                result
            }
            Op::Unary(op, a) => self.unary(op, a),
            Op::Test(test, a, b) => {
                let holds = self.test(test, a, b);
                self.out.ins().uextend(I64, holds)
            }
            Op::Select(test, then, otherwise) => {
                let [test, then, otherwise] = [test, then, otherwise].map(|atom| self.value(atom));
                self.out.ins().select(test, then, otherwise)
            }
            Op::Load(bytes, address, offset) => {
                let (address, flags) = (self.value(address), MemFlagsData::trusted());
                match bytes {
                    1 => self.out.ins().uload8(I64, flags, address, offset),
                    2 => self.out.ins().uload16(I64, flags, address, offset),
                    4 => self.out.ins().uload32(flags, address, offset),
                    _ => self.out.ins().load(I64, flags, address, offset),
                }
            }
            Op::Scratch(words) => {
                let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * words.max(1) as u32, 3);
                let slot = self.out.create_sized_stack_slot(slot);
                self.out.ins().stack_addr(I64, slot, 0)
            }
            Op::StackPointer => self.out.ins().get_stack_pointer(I64),
            Op::Call(helper, ref arguments) => {
                let signature = self.out.import_signature(signature(self.module, arguments.len()));
                let arguments: Vec<_> = arguments.iter().map(|&atom| self.value(atom)).collect();
                let address = self.value(Atom::address(helper.address));
                let call = self.out.ins().call_indirect(signature, address, &arguments);
                self.out.inst_results(call)[0]
            }
            Op::Lookup(_) => unreachable!("lookups are expanded when the sweep is built"),
        }
    }

    fn binary(&mut self, op: Binary, a: Atom, b: Atom) -> Value {
        use Binary::{FloatAdd, FloatDivide, FloatMultiply, FloatSubtract};
        if matches!(op, Binary::Divide | Binary::Modulo) {
            let (quotient, remainder) = self.divide(a, b);
            return if op == Binary::Divide { quotient } else { remainder };
        }
        let floats = matches!(op, FloatAdd | FloatSubtract | FloatMultiply | FloatDivide);
        let [a, b] = [a, b].map(|atom| if floats { self.float(atom) } else { self.value(atom) });
        let out = self.out.ins();
        let result = match op {
            Binary::Add => out.iadd(a, b),
            Binary::Subtract => out.isub(a, b),
            Binary::Multiply => out.imul(a, b),
            Binary::And => out.band(a, b),
            Binary::Or => out.bor(a, b),
            Binary::Xor => out.bxor(a, b),
            Binary::ShiftLeft => out.ishl(a, b),
            Binary::ShiftRight => out.sshr(a, b),
            Binary::Min => out.smin(a, b),
            Binary::Max => out.smax(a, b),
            FloatAdd => out.fadd(a, b),
            FloatSubtract => out.fsub(a, b),
            FloatMultiply => out.fmul(a, b),
            FloatDivide | Binary::Divide | Binary::Modulo => out.fdiv(a, b),
        };
        if floats { self.bits(result) } else { result }
    }

    /// Python's `divmod`.
    fn divide(&mut self, dividend: Atom, divisor: Atom) -> (Value, Value) {
        let (a, b) = (self.value(dividend), self.value(divisor));
        let quotient = match divisor.known() {
            Some(known) if known > 0 && known.count_ones() == 1 => {
                let (shift, mask) = (self.value(i64::from(known.ilog2()).into()), self.value((known - 1).into()));
                return (self.out.ins().sshr(a, shift), self.out.ins().band(a, mask));
            }
            // Rounding the reciprocal up is exact below 2^31 (Granlund and Montgomery, 1994), in one short product.
            Some(known @ 1..0x8000_0000) if self.is_natural_below(dividend, 1 << 31) => {
                let shift = 32 + i64::from(known.ilog2());
                let (factor, shift) = (self.value(((1 << shift) / known + 1).into()), self.value(shift.into()));
                let product = self.out.ins().imul(a, factor);
                self.out.ins().ushr(product, shift)
            }
            None if [dividend, divisor].iter().all(|&atom| self.is_natural_below(atom, 1 << 32)) => {
                self.divide_short(a, b)
            }
            Some(1..) if self.function.bounds_of(dividend).0 >= 0 => self.out.ins().udiv(a, b),
            Some(1..) => {
                let top = self.value(63.into());
                let sign = self.out.ins().sshr(a, top);
                let magnitude = self.out.ins().bxor(a, sign);
                let quotient = self.out.ins().udiv(magnitude, b);
                self.out.ins().bxor(quotient, sign)
            }
            _ => self.divide_variables(a, b),
        };
        let whole = self.out.ins().imul(quotient, b);
        (quotient, self.out.ins().isub(a, whole))
    }

    fn is_natural_below(&self, atom: Atom, limit: i64) -> bool {
        let (low, high) = self.function.bounds_of(atom);
        low >= 0 && high < limit
    }

    /// The quotient of two numbers that fit 32 bits.
    fn divide_short(&mut self, a: Value, b: Value) -> Value {
        let [a, b] = [a, b].map(|value| self.out.ins().ireduce(I32, value));
        let quotient = self.out.ins().udiv(a, b);
        self.out.ins().uextend(I64, quotient)
    }

    /// A 32-bit division is several times quicker than a 64-bit one on many processors, so it is tried first.
    fn divide_variables(&mut self, a: Value, b: Value) -> Value {
        let [short, long, done] = [(); 3].map(|()| self.out.create_block());
        let result = self.out.append_block_param(done, I64);
        let (either, half, zero) = (self.out.ins().bor(a, b), self.value(32.into()), self.value(Atom::ZERO));
        let high = self.out.ins().ushr(either, half);
        self.out.ins().brif(high, long, &[], short, &[]);

        self.carry_on(short);
        let quotient = self.divide_short(a, b);
        self.out.ins().jump(done, &[BlockArg::Value(quotient)]);

        self.carry_on(long);
        let near = self.out.ins().sdiv(a, b);
        let whole = self.out.ins().imul(near, b);
        let inexact = self.out.ins().icmp(IntCC::NotEqual, whole, a);
        let signs = self.out.ins().bxor(a, b);
        let negative = self.out.ins().icmp(IntCC::SignedLessThan, signs, zero);
        let rounded_up = self.out.ins().band(inexact, negative);
        let rounded_up = self.out.ins().uextend(I64, rounded_up);
        let quotient = self.out.ins().isub(near, rounded_up);
        self.out.ins().jump(done, &[BlockArg::Value(quotient)]);

        self.carry_on(done);
        result
    }

    fn unary(&mut self, op: Unary, a: Atom) -> Value {
        let (word, float) = (self.value(a), self.float(a));
        let out = self.out.ins();
        let float = match op {
            Unary::CountOnes => return out.popcnt(word),
            Unary::LeadingZeros => return out.clz(word),
            Unary::TrailingZeros => return out.ctz(word),
            Unary::Root => return self.op(&Op::Call(helper!(pure numbers::root(_)), vec![a])),
            Unary::Truncate => return out.fcvt_to_sint_sat(I64, float),
            Unary::ToFloat => out.fcvt_from_sint(F64, word),
            Unary::FloatFloor => out.floor(float),
            Unary::FloatCeiling => out.ceil(float),
            Unary::FloatNearest => out.nearest(float),
            Unary::FloatRoot => out.sqrt(float),
        };
        self.bits(float)
    }

    fn test(&mut self, test: Test, a: Atom, b: Atom) -> Value {
        let condition = match test {
            Test::Equal => Ok(IntCC::Equal),
            Test::NotEqual => Ok(IntCC::NotEqual),
            Test::Less => Ok(IntCC::SignedLessThan),
            Test::LessEqual => Ok(IntCC::SignedLessThanOrEqual),
            Test::Below => Ok(IntCC::UnsignedLessThan),
            Test::FloatEqual => Err(FloatCC::Equal),
            Test::FloatLess => Err(FloatCC::LessThan),
            Test::FloatLessEqual => Err(FloatCC::LessThanOrEqual),
        };
        let [a, b] = [a, b].map(|atom| if condition.is_ok() { self.value(atom) } else { self.float(atom) });
        match condition {
            Ok(condition) => self.out.ins().icmp(condition, a, b),
            Err(condition) => self.out.ins().fcmp(condition, a, b),
        }
    }
}

//! What lowering produces: blocks of instructions over 64-bit variables.
//!
//! Python's types are gone by now. A value is a few words, and a float is its bits.

mod builder;
mod fold;
mod graph;
mod helpers;

pub use builder::Builder;
pub use graph::NaturalLoop;
pub(crate) use helpers::helper;
pub use helpers::{Helper, sizes_of};

/// The size of a *field*: an address or a length in one of the runtime's structures.
pub const FIELD: usize = size_of::<usize>();

/// A 64-bit variable. Most are assigned once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub usize);

/// An index into [`Function::blocks`].
pub type BlockId = usize;

/// Why compiled code gave up. Returned to its caller, for whom 0 means success.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reason(pub u32);

impl Reason {
    /// The budget's stop flag is up.
    pub const STOPPED: Self = Self(1);
    /// A sweep met a cell that isn't the plain mex of earlier ones.
    pub const IRREGULAR: Self = Self(2);
    /// A sweep met a value too large for the way it marks values.
    pub const LARGE_VALUE: Self = Self(3);
    /// One run of the code has taken all the steps that it may.
    pub const ENDLESS: Self = Self(4);
    /// A variable that was taken to stay small has not.
    pub const IMMODEST: Self = Self(5);
    /// Reasons from this one on are numbered by the lowering.
    pub const FIRST_LOCATED: u32 = 6;
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Const(i64),
    Var(Var),
}

impl Atom {
    pub const ZERO: Self = Self::Const(0);
    pub const ONE: Self = Self::Const(1);

    /// The address of something that outlives the code.
    pub fn address<T>(pointer: *const T) -> Self {
        Self::Const(pointer.expose_provenance() as i64)
    }

    /// A count of things in memory.
    pub fn count(count: usize) -> Self {
        Self::Const(count as i64)
    }

    pub fn known(self) -> Option<i64> {
        match self {
            Self::Const(value) => Some(value),
            Self::Var(_) => None,
        }
    }

    pub fn var(self) -> Option<Var> {
        match self {
            Self::Const(_) => None,
            Self::Var(var) => Some(var),
        }
    }
}

impl From<Var> for Atom {
    fn from(var: Var) -> Self {
        Self::Var(var)
    }
}

impl From<i64> for Atom {
    fn from(value: i64) -> Self {
        Self::Const(value)
    }
}

/// Operations on two words. `Add`, `Subtract` and `Multiply` are used where they are known not to overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Rounds down. The divisor is not 0, and the quotient fits.
    Divide,
    /// Has the sign of the divisor, under the conditions of `Divide`.
    Modulo,
    And,
    Or,
    Xor,
    /// By the low six bits of the second operand.
    ShiftLeft,
    /// Keeps the sign.
    ShiftRight,
    Min,
    Max,
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
}

/// Operations on one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    /// The integer square root of a number that isn't negative.
    Root,
    ToFloat,
    /// Rounds a float towards zero, saturating.
    Truncate,
    FloatFloor,
    FloatCeiling,
    FloatNearest,
    FloatRoot,
}

/// Comparisons, which give 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    /// Less, as unsigned numbers: an index check in one step.
    Below,
    FloatEqual,
    FloatLess,
    FloatLessEqual,
}

/// Something that gives a word.
#[derive(Clone, Debug)]
pub enum Op {
    Copy(Atom),
    /// The address that the function was called with.
    Frame,
    Binary(Binary, Atom, Atom),
    /// A sum, difference or product that gives up if it overflows.
    Checked(Binary, Atom, Atom, Reason),
    Unary(Unary, Atom),
    Test(Test, Atom, Atom),
    Select(Atom, Atom, Atom),
    /// This many bytes, unsigned, from an address plus an offset.
    Load(u8, Atom, i32),
    /// The address of this many words of the stack.
    Scratch(usize),
    StackPointer,
    Call(Helper, Vec<Atom>),
    /// The Grundy value in this cell; only until a sweep is built round the function.
    Lookup(Atom),
}

/// One step.
#[derive(Clone, Debug)]
pub enum Inst {
    Let(Var, Op),
    Store {
        bytes: u8,
        address: Atom,
        offset: i32,
        value: Atom,
    },
    /// Gives up if the operand is 0.
    Guard(Atom, Reason),
    /// Counts so many steps in the context at this address, and gives up if none is left or the budget's flag is up.
    Poll(Atom, i64),
    /// Counts a step in a register, and now and then polls for all the steps so counted.
    Tick(Atom),
    /// Calls another function of the program with a frame, and gives up if that does.
    Invoke(usize, Atom),
    /// An option worth `base` XOR the values in these cells; only until a sweep is built.
    Mark {
        base: Atom,
        cells: Vec<Atom>,
    },
    /// The `count` options that follow such a one, if each of its cells moves by the step beside it.
    MarkRun {
        site: usize,
        base: Atom,
        count: Atom,
        parts: Vec<[Atom; 2]>,
    },
}

/// How a block ends.
#[derive(Clone, Copy, Debug)]
pub enum Exit {
    Jump(BlockId),
    Branch(Atom, BlockId, BlockId),
    Return,
    GiveUp(Reason),
}

#[derive(Clone, Debug)]
pub struct Block {
    pub insts: Vec<Inst>,
    pub exit: Exit,
    /// Whether it seldom runs.
    pub cold: bool,
}

/// A loop of the source, which has one way back to its head.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub head: BlockId,
    /// The block that jumps back.
    pub latch: BlockId,
    /// Roughly how many times it runs, if that is known on entry.
    pub trips: Option<Atom>,
}

/// A function from the address of a frame to 0 or a [`Reason`].
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub entry: BlockId,
    pub blocks: Vec<Block>,
    /// For each variable, the least and greatest value that it can hold.
    pub bounds: Vec<(i64, i64)>,
    pub loops: Vec<Loop>,
}

impl Op {
    pub fn operands(&self) -> Vec<Atom> {
        match self {
            Self::Frame | Self::Scratch(_) | Self::StackPointer => Vec::new(),
            Self::Copy(a) | Self::Unary(_, a) | Self::Load(_, a, _) | Self::Lookup(a) => vec![*a],
            Self::Binary(_, a, b) | Self::Checked(_, a, b, _) | Self::Test(_, a, b) => vec![*a, *b],
            Self::Select(a, b, c) => vec![*a, *b, *c],
            Self::Call(_, atoms) => atoms.clone(),
        }
    }
}

impl Inst {
    pub fn operands(&self) -> Vec<Atom> {
        match self {
            Self::Let(_, op) => op.operands(),
            Self::Store { address, value, .. } => vec![*address, *value],
            Self::Guard(atom, _) | Self::Poll(atom, _) | Self::Tick(atom) | Self::Invoke(_, atom) => vec![*atom],
            Self::Mark { base, cells } => cells.iter().chain([base]).copied().collect(),
            Self::MarkRun { base, count, parts, .. } => parts.iter().flatten().chain([base, count]).copied().collect(),
        }
    }

    /// The variable that it assigns, if that is all it does. A check for overflow does more: bounds rely on it.
    pub fn pure_result(&self) -> Option<Var> {
        match self {
            Self::Let(_, Op::Call(Helper { pure: false, .. }, _) | Op::Lookup(_) | Op::Checked(..)) => None,
            Self::Let(var, _) => Some(*var),
            _ => None,
        }
    }
}

impl Exit {
    pub fn targets(self) -> impl Iterator<Item = BlockId> {
        let (first, second) = match self {
            Self::Jump(target) => (Some(target), None),
            Self::Branch(_, then, otherwise) => (Some(then), Some(otherwise)),
            Self::Return | Self::GiveUp(_) => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// The same exit with other targets.
    pub fn redirect(self, mut target: impl FnMut(BlockId) -> BlockId) -> Self {
        match self {
            Self::Jump(to) => Self::Jump(target(to)),
            Self::Branch(test, then, otherwise) => Self::Branch(test, target(then), target(otherwise)),
            other => other,
        }
    }

    pub fn condition(self) -> Option<Var> {
        if let Self::Branch(test, ..) = self { test.var() } else { None }
    }
}

//! `operator`.

use super::call::Call;
use crate::ast::{BinaryOp, CompareOp, UnaryOp};
use crate::fault::Eval;
use crate::value::CallableKind;
use crate::{Builtin, Interpreter};

impl Interpreter {
    pub(super) fn operator(&self, builtin: Builtin, call: Call) -> Eval {
        let unary = |op| self.unary(op, call.one()?);
        let binary = |op| call.exactly().and_then(|[a, b]| self.binary(op, a, b));
        let compare = |op| call.exactly().and_then(|[a, b]| self.compare(op, a, b)).map(Into::into);
        match builtin {
            Builtin::OpAdd => binary(BinaryOp::Add),
            Builtin::OpSub => binary(BinaryOp::Subtract),
            Builtin::OpMul => binary(BinaryOp::Multiply),
            Builtin::OpTruediv => binary(BinaryOp::Divide),
            Builtin::OpFloordiv => binary(BinaryOp::FloorDivide),
            Builtin::OpMod => binary(BinaryOp::Modulo),
            Builtin::OpPow => binary(BinaryOp::Power),
            Builtin::OpLshift => binary(BinaryOp::ShiftLeft),
            Builtin::OpRshift => binary(BinaryOp::ShiftRight),
            Builtin::OpAnd => binary(BinaryOp::And),
            Builtin::OpOr => binary(BinaryOp::Or),
            Builtin::OpXor => binary(BinaryOp::Xor),
            Builtin::OpEq => compare(CompareOp::Equal),
            Builtin::OpNe => compare(CompareOp::NotEqual),
            Builtin::OpLt => compare(CompareOp::Less),
            Builtin::OpLe => compare(CompareOp::LessEqual),
            Builtin::OpGt => compare(CompareOp::Greater),
            Builtin::OpGe => compare(CompareOp::GreaterEqual),
            Builtin::OpIs => compare(CompareOp::Is),
            Builtin::OpIsNot => compare(CompareOp::IsNot),
            Builtin::OpNeg => unary(UnaryOp::Negate),
            Builtin::OpPos => unary(UnaryOp::Plus),
            Builtin::OpInvert => unary(UnaryOp::Invert),
            Builtin::OpNot => unary(UnaryOp::Not),
            Builtin::OpIndex => Ok(call.one()?.to_big()?.into_owned().into()),
            Builtin::OpContains => call.exactly().and_then(|[items, item]| self.contains(items, item)).map(Into::into),
            Builtin::OpGetitem => call.exactly().and_then(|[items, index]| self.item(items, index)),
            _ if call.unnamed()?.is_empty() => Err(call.miscounted()),
            Builtin::Itemgetter => Ok(CallableKind::ItemGetter(call.positional.to_vec()).into()),
            _ => {
                let names = call.positional.iter().map(|name| name.to_str().map(Into::into));
                Ok(CallableKind::AttributeGetter(names.collect::<Eval<_>>()?).into())
            }
        }
    }
}

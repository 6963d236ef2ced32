//! `operator`, less what is [written in Python](super::shared).

use super::call::Call;
use crate::Builtin;
use crate::fault::Eval;
use crate::value::CallableKind;

pub(super) fn operator(builtin: Builtin, call: Call) -> Eval {
    match builtin {
        Builtin::OpIndex => Ok(call.one()?.to_big()?.into_owned().into()),
        _ if call.unnamed()?.is_empty() => Err(call.miscounted()),
        Builtin::Itemgetter => Ok(CallableKind::ItemGetter(call.positional.to_vec()).into()),
        _ => {
            let names = call.positional.iter().map(|name| name.to_str().map(Into::into));
            Ok(CallableKind::AttributeGetter(names.collect::<Eval<_>>()?).into())
        }
    }
}

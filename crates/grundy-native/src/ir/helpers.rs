//! The functions of the runtime, as compiled code calls them.

/// A function of the runtime, whose arguments and result each fit a word.
#[derive(Clone, Copy, Debug)]
pub struct Helper {
    pub address: *const (),
    /// Whether it only computes its result from its arguments.
    pub pure: bool,
    /// The bytes of its result, and then of each argument.
    pub sizes: &'static [usize],
}

/// Names a function of the runtime, with a `_` for each argument.
macro_rules! helper {
    (pure $module:ident::$name:ident($($argument:tt),+)) => {
        $crate::ir::Helper { pure: true, ..$crate::ir::helper!($module::$name($($argument),+)) }
    };
    ($module:ident::$name:ident($($argument:tt),+)) => {
        $crate::ir::Helper {
            address: $module::$name as *const (),
            pure: false,
            sizes: $crate::ir::sizes_of($module::$name as unsafe extern "C" fn($($argument),+) -> _),
        }
    };
}
pub(crate) use helper;

/// The type of a helper.
pub trait Signature: Copy {
    const SIZES: &'static [usize];
}

pub const fn sizes_of<F: Signature>(_: F) -> &'static [usize] {
    F::SIZES
}

/// Covers the functions of these arguments, and those of fewer.
macro_rules! signatures {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<R, $first, $($rest),*> Signature for unsafe extern "C" fn($first, $($rest),*) -> R {
            const SIZES: &'static [usize] = &[size_of::<R>(), size_of::<$first>(), $(size_of::<$rest>()),*];
        }
        signatures!($($rest)*);
    };
}
signatures!(A B C D E F G);

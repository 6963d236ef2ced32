//! Why evaluation stopped: a Python exception, which `try` can catch, or an error that nothing catches.

use std::cell::OnceCell;
use std::rc::Rc;

use grundy_core::text::shortened;
use grundy_core::{Error, ErrorKind, Source};

use crate::ast::Span;
use crate::value::{Class, Nested, Root, Value};
use crate::{Builtin, meter::Meter};

/// The result of running Python.
pub(crate) type Eval<T = Value> = Result<T, Fault>;

/// A Python exception of the given class, with a formatted message.
macro_rules! fault {
    ($class:ident, $($message:tt)*) => {
        $crate::fault::Fault::new($crate::Builtin::$class, format_args!($($message)*))
    };
}
pub(crate) use fault;

/// An instance of one of Python's exception classes.
pub struct Exception {
    pub(crate) class: Builtin,
    /// The class of the file's that it has, which derives from `class`.
    pub(crate) own_class: Option<Rc<Class>>,
    pub(crate) arguments: Nested<Vec<Value>>,
    /// Where it was first raised.
    place: OnceCell<(Source, Span)>,
}

impl Exception {
    pub(crate) fn new(class: Builtin, arguments: Vec<Value>) -> Rc<Self> {
        Self::derived(class, None, arguments)
    }

    pub(crate) fn derived(class: Builtin, own_class: Option<Rc<Class>>, arguments: Vec<Value>) -> Rc<Self> {
        Rc::new(Self { class, own_class, arguments: arguments.into(), place: OnceCell::new() })
    }
}

pub(crate) struct Fault(Box<Cause>);

enum Cause {
    Raised(Rc<Exception>),
    Fatal(Error),
}

impl Fault {
    #[cold]
    #[inline(never)]
    pub fn new(class: Builtin, message: std::fmt::Arguments<'_>) -> Self {
        Self::with_arguments(class, vec![message.to_string().into()])
    }

    #[cold]
    pub fn with_arguments(class: Builtin, arguments: Vec<Value>) -> Self {
        Self(Box::new(Cause::Raised(Exception::new(class, arguments))))
    }

    /// `raise value`.
    pub fn raising(value: &Value) -> Self {
        match value {
            Value::Exception(exception) => Self(Box::new(Cause::Raised(exception.clone()))),
            Value::Builtin(class) if class.exception_base().is_some() => Self::with_arguments(*class, Vec::new()),
            Value::Class(class) if let Root::Exception(base) = class.root => {
                Self(Box::new(Cause::Raised(Exception::derived(base, Some(class.clone()), Vec::new()))))
            }
            _ => fault!(TypeError, "exceptions must derive from BaseException"),
        }
    }

    /// Another fault at the same place.
    pub fn replaced_by(self, other: Self) -> Self {
        let place = self.exception().and_then(|exception| exception.place.get());
        place.into_iter().fold(other, |other, (source, span)| other.at(source, *span))
    }

    pub fn missing_key(key: &Value) -> Self {
        Self::with_arguments(Builtin::KeyError, vec![key.clone()])
    }

    /// Valid Python that rule files can't use. It is never caught, as CPython would raise nothing.
    pub fn unsupported(message: impl Into<String>) -> Self {
        Error::input(message).into()
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Error::new(ErrorKind::Limit, message).into()
    }

    /// The exception, if this is one.
    pub fn exception(&self) -> Option<&Rc<Exception>> {
        match &*self.0 {
            Cause::Raised(exception) => Some(exception),
            Cause::Fatal(_) => None,
        }
    }

    /// Records where it happened, unless that is known already.
    #[cold]
    pub fn at(mut self, source: &Source, span: Span) -> Self {
        *self.0 = match *self.0 {
            Cause::Raised(exception) => {
                exception.place.get_or_init(|| (source.clone(), span));
                Cause::Raised(exception)
            }
            Cause::Fatal(error) => Cause::Fatal(error.at(source, span.into())),
        };
        self
    }

    pub fn into_error(self, meter: &Meter) -> Error {
        match *self.0 {
            Cause::Fatal(error) => error,
            Cause::Raised(exception) => {
                let (place, raised) = (exception.place.get().cloned(), Value::Exception(exception));
                let class = raised.type_name();
                let error = match raised.to_text(meter) {
                    Ok(message) if !message.is_empty() => Error::input(format!("{class}: {}", shortened(message, 300))),
                    _ => Error::input(class),
                };
                place.into_iter().fold(error, |error, (source, span)| error.at(&source, span.into()))
            }
        }
    }
}

impl From<Error> for Fault {
    #[cold]
    fn from(error: Error) -> Self {
        Self(Box::new(Cause::Fatal(error)))
    }
}

impl Builtin {
    /// The class that this exception class derives from; `BaseException` gives itself.
    pub(crate) fn exception_base(self) -> Option<Self> {
        use Builtin::*;
        Some(match self {
            BaseException | Exception => BaseException,
            OverflowError | ZeroDivisionError => ArithmeticError,
            IndexError | KeyError => LookupError,
            NotImplementedError | RecursionError => RuntimeError,
            UnboundLocalError => NameError,
            ArithmeticError | AssertionError | AttributeError | ImportError | LookupError | NameError
            | RuntimeError | StopIteration | TypeError | ValueError => Exception,
            _ => return None,
        })
    }

    pub(crate) fn derives_from(self, class: Self) -> bool {
        self == class || self.exception_base().is_some_and(|base| base != self && base.derives_from(class))
    }
}

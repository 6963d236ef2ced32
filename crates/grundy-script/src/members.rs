//! What each module holds.

use crate::ast::Constant;
use crate::spelling::suggestion;
use crate::{Builtin, Hint, Module};

const OTHER_TYPES: &str = "AbstractSet Annotated Any Callable ClassVar Container Counter DefaultDict Deque Dict Final \
    FrozenSet Generator Generic Hashable Iterator Literal Mapping MutableMapping MutableSet \
    NoReturn Optional OrderedDict Protocol Self Set Sized Type TypeAlias TypeVar Union";
const SEQUENCE_TYPES: &str = "Collection Iterable List MutableSequence Sequence";
const LOWERCASE: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPERCASE: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

impl Module {
    pub(crate) fn importable() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|module| !matches!(module, Self::Stream | Self::Stdin))
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::importable().find(|module| module.name() == name)
    }

    /// The message for a member that is missing.
    pub(crate) fn lacks(self, name: &str) -> String {
        let near = suggestion(name, self.members().map(|member| member.0 as &str));
        format!("`{}.{name}` does not exist, or is not supported in rule files{near}", self.name())
    }

    /// The member called `name`.
    pub fn member(self, name: &str) -> Option<Constant> {
        let function = self.functions().find(|function| function.name() == name).map(Constant::Builtin);
        function.or_else(|| self.other_members().into_iter().find(|member| member.0 == name).map(|member| member.1))
    }

    /// Every member, with its name.
    pub(crate) fn members(self) -> impl Iterator<Item = (&'static str, Constant)> {
        self.functions().map(|function| (function.name(), Constant::Builtin(function))).chain(self.other_members())
    }

    pub(crate) fn functions(self) -> impl Iterator<Item = Builtin> {
        Builtin::ALL.iter().copied().filter(move |item| item.module() == self && !item.name().starts_with('<'))
    }

    fn other_members(self) -> Vec<(&'static str, Constant)> {
        use std::f64::consts;

        use Constant::{Builtin as Function, Float, Int};
        let text = |text: &str| Constant::Str(text.into());
        let hints = |names: &'static str, hint| names.split(' ').map(move |name| (name, Constant::Hint(hint)));
        match self {
            Self::Builtins => vec![
                ("quit", Function(Builtin::Exit)),
                ("ModuleNotFoundError", Function(Builtin::ImportError)),
                ("__name__", text("rules")),
                ("__debug__", Constant::Bool(true)),
                ("Ellipsis", Constant::Hint(Hint::Ellipsis)),
            ],
            Self::Grundy => {
                crate::annotation::members().chain([("WIN", Constant::Win), ("DRAW", Constant::Draw)]).collect()
            }
            Self::Math => vec![
                ("e", Float(consts::E)),
                ("inf", Float(f64::INFINITY)),
                ("nan", Float(f64::NAN)),
                ("pi", Float(consts::PI)),
                ("tau", Float(consts::TAU)),
            ],
            Self::Abc => {
                (hints("ABC ABCMeta", Hint::Other)).chain([("abstractmethod", Function(Builtin::Identity))]).collect()
            }
            Self::Dataclasses => vec![("FrozenInstanceError", Function(Builtin::AttributeError))],
            Self::Re => crate::regex::FLAGS.iter().flat_map(|(names, flag)| names.map(|it| (it, Int(*flag)))).collect(),
            Self::Collections => vec![("abc", Constant::Module(Self::CollectionsAbc))],
            Self::Bisect => {
                vec![("bisect", Function(Builtin::BisectRight)), ("insort", Function(Builtin::InsortRight))]
            }
            Self::Operator => vec![("abs", Function(Builtin::Abs)), ("truth", Function(Builtin::Bool))],
            Self::String => vec![
                ("ascii_letters", text(&[LOWERCASE, UPPERCASE].concat())),
                ("ascii_lowercase", text(LOWERCASE)),
                ("ascii_uppercase", text(UPPERCASE)),
                ("digits", text("0123456789")),
                ("hexdigits", text("0123456789abcdefABCDEF")),
                ("octdigits", text("01234567")),
                ("punctuation", text(r##"!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"##)),
                ("whitespace", text(" \t\n\r\x0b\x0c")),
            ],
            Self::Sys => vec![
                ("exit", Function(Builtin::Exit)),
                ("maxsize", Int(i64::MAX)),
                ("set_int_max_str_digits", Function(Builtin::Ignore)),
                ("setrecursionlimit", Function(Builtin::Ignore)),
                ("stderr", Constant::Module(Self::Stream)),
                ("stdin", Constant::Module(Self::Stdin)),
                ("stdout", Constant::Module(Self::Stream)),
            ],
            Self::Stream => vec![("flush", Function(Builtin::Ignore)), ("buffer", Constant::Module(self))],
            Self::Stdin => (["read", "readline", "readlines"].map(|name| (name, Function(Builtin::Input))).into_iter())
                .chain([("buffer", Constant::Module(self))])
                .collect(),
            Self::Typing | Self::CollectionsAbc => (hints(OTHER_TYPES, Hint::Other).map(crate::annotation::of_typing))
                .chain(hints(SEQUENCE_TYPES, Hint::Sequence))
                .chain([("Tuple", Constant::Hint(Hint::Tuple)), ("TYPE_CHECKING", Constant::Bool(false))])
                .chain(["final", "override"].map(|name| (name, Function(Builtin::Identity))))
                .collect(),
            Self::Future => hints("annotations division print_function generator_stop", Hint::Other).collect(),
            _ => Vec::new(),
        }
    }
}

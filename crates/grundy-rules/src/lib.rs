//! Rule files as games for grundy.

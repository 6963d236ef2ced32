//! Canonical forms of partisan games for grundy.

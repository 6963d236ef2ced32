//! Pictures of games for grundy.

//! Tests of the library and the program as users meet them. They share one binary, which links once.

mod program;
mod transcripts;

//! Tests of the library and the program as users meet them. They share one binary, which links once.

mod partisan;
mod program;
mod transcripts;

//! The interface that grundy-rules is about to provide.

use grundy_core::{Budget, Error, Literal, Result, Rules, Source};

#[derive(Clone)]
pub struct RuleFile;
pub struct Expression;

fn missing<T>() -> Result<T> {
    Err(Error::input("rule files are not supported yet"))
}

impl RuleFile {
    pub fn parse(_: Source) -> Result<Self> {
        missing()
    }
    pub fn defines(&self, _: &str) -> bool {
        false
    }
    pub fn open(&self, _: &[(String, Literal)], _: &Budget) -> Result<Box<dyn Rules>> {
        missing()
    }
    pub fn expression(&self, _: &[(String, Literal)], _: Source, _: &[String], _: &Budget) -> Result<Expression> {
        missing()
    }
}

impl Expression {
    pub fn new(_: Source, _: &[String], _: &Budget) -> Result<Self> {
        missing()
    }
    pub fn evaluate(&mut self, _: &Literal, _: &Budget) -> Result<Literal> {
        missing()
    }
}

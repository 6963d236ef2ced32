//! What a guess takes from the text of a rule file.

use crate::Literal;

/// The first different integers from 3 in the settings, and then among those `written` in the rules.
pub fn constants(written: &[i128], settings: &[(String, Literal)]) -> Vec<i128> {
    let settings: String = settings.iter().map(|(_, value)| format!("{value};")).collect();
    let numbers = words(&settings).filter_map(|word| word.parse().ok()).chain(written.iter().copied());
    let mut seen = foldhash::HashSet::default();
    numbers.filter(|&constant| constant > 2 && seen.insert(constant)).take(32).collect()
}

/// The top-level statements that the features need, so that exported Python runs without the rule file.
pub fn definitions(rules: &str, features: &[String], settings: &[(String, Literal)]) -> String {
    let mut statements = statements(rules);
    for (name, value) in settings {
        let last = statements.iter().position(|statement| defined(statement).contains(&name.as_str()));
        statements.insert(last.map_or(0, |at| at + 1), format!("{name} = {value}\n"));
    }
    let (mut needed, mut users) = (vec![false; statements.len()], features.to_vec());
    while let Some(user) = users.pop() {
        for (statement, needed) in statements.iter().zip(&mut needed) {
            if !*needed && defined(statement).iter().any(|name| words(&user).any(|word| word == *name)) {
                *needed = true;
                users.push(statement.clone());
            }
        }
    }
    let kept = statements.iter().zip(needed).filter(|&(_, needed)| needed);
    kept.map(|(statement, _)| format!("{}\n\n\n", statement.trim_end())).collect()
}

/// Splits a file at the lines that begin a top-level statement.
fn statements(rules: &str) -> Vec<String> {
    let mut statements: Vec<String> = Vec::new();
    for line in rules.split_inclusive('\n') {
        let begins = line.starts_with(|character: char| is_word(character) || "@\"".contains(character));
        let unfinished =
            |last: &str| last.matches("\"\"\"").count() % 2 == 1 || last.lines().all(|line| line.starts_with('@'));
        match statements.last_mut() {
            Some(last) if !begins || unfinished(last) => last.push_str(line),
            _ => statements.push(line.into()),
        }
    }
    statements
}

/// The names that a top-level statement binds.
fn defined(statement: &str) -> Vec<&str> {
    let first = statement.lines().find(|line| !line.starts_with('@')).unwrap_or_default();
    match words(first).next() {
        Some("def" | "class") => words(first).skip(1).take(1).collect(),
        Some("import" | "from") => words(statement.split_once("import").map_or("", |(_, names)| names)).collect(),
        _ if first.starts_with('"') => Vec::new(),
        _ => first.split_once('=').map_or(Vec::new(), |(names, _)| words(names).collect()),
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word(character)).filter(|word| !word.is_empty())
}

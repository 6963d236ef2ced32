//! Inputs as typed, and from the files that flags name. The text of an input never names a file.

use std::path::Path;

use grundy_core::{Source, text};
use grundy_games::read_graph_input;

use super::output;
use crate::games::{MAX_INPUT_FILE, read_edges};
use crate::{Error, Game, Literal, Result};

/// Reads the inputs of a sum.
pub fn typed(game: &Game, texts: &[String]) -> Result<Vec<Literal>> {
    let read = |text: &String| {
        let input = game.input(text);
        if !text.contains(char::is_alphabetic) || !Path::new(text).is_file() {
            return input;
        }
        let advice = format!("`{text}` is taken as typed; to read that file, put --edges or --input before it");
        input.inspect(|_| output::warn(std::slice::from_ref(&advice))).map_err(|error| error.with_note(advice))
    };
    texts.iter().map(read).collect()
}

/// Reads a file that holds one input.
pub fn saved(game: &Game, path: &Path) -> Result<Literal> {
    game.read_input(&text::read_file(path, MAX_INPUT_FILE)?)
}

/// Reads the value of `--edges`. A missing file such as `my-tree` must not pass for one edge.
pub fn edges(text: &str) -> Result<Literal> {
    let could_be_edges = text.contains([',', '>', '(', '[']) || !text.contains(char::is_alphabetic);
    if !could_be_edges || Path::new(text).exists() {
        return read_edges(text);
    }
    match read_graph_input(&Source::new("--edges", text))? {
        Literal::Tuple(edges) if edges.iter().all(|edge| edge.items().is_some_and(|ends| ends.len() == 2)) => {
            Ok(Literal::Tuple(edges))
        }
        _ => Err(Error::input(format!("`{}` is neither a file nor edges such as 1-2,2-3", text::shortened(text, 80)))),
    }
}

//! `plot`: pictures of tables and of positions.

mod graph;
mod marks;
pub(crate) mod tables;
mod thermograph;
mod tree;

use std::fmt;

use grundy_core::text::shortened;
use grundy_plot::{Plot, Terminal};

use crate::engine::Engine;
use crate::{Budget, Error, Game, Literal, Method, Result, TableRequest};

/// A kind of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlotKind {
    /// The values of one parameter as points, with the period and the rare values marked.
    Sequence,
    /// The values of one parameter as coloured cells, in rows of a chosen width.
    Folded,
    /// The values of two parameters as coloured cells.
    Heatmap,
    /// Every position that can follow a small one, and the moves between them.
    Graph,
    /// A position that is the edges of a tree, with its winning cuts.
    Tree,
    /// The stops of a partisan position as it cools.
    Thermograph,
}

/// What [`Game::plot`] is asked: about a range of inputs, or about one position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlotRequest {
    /// The kind of picture. By default it is whichever suits the rest.
    pub kind: Option<PlotKind>,
    /// The position; several inputs make a sum.
    pub inputs: Vec<Literal>,
    /// The lower bounds of the range, as in [`TableRequest::from`].
    pub from: Vec<i64>,
    /// The upper bounds of the range, as in [`TableRequest::to`].
    pub to: Vec<i64>,
    /// The width to fold at. By default it is a multiple of the period, if there is one.
    pub columns: Option<usize>,
    /// Show only who wins each input of the range, which is often far cheaper than its value.
    pub outcome_only: bool,
    /// How the values may be reached.
    pub method: Method,
}

impl PlotRequest {
    /// Asks for a picture of every input from 0 to the bounds `to`.
    pub fn range(to: impl IntoIterator<Item = i64>) -> Self {
        Self { to: to.into_iter().collect(), ..Self::default() }
    }

    /// Asks for a picture of the sum of `inputs`.
    pub fn position<T: Into<Literal>>(inputs: impl IntoIterator<Item = T>) -> Self {
        Self { inputs: inputs.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Fails if the parts of the request contradict each other.
    fn check(&self) -> Result<()> {
        use PlotKind::{Folded, Graph, Heatmap, Sequence, Thermograph, Tree};
        let fault = match (self.to.is_empty(), self.inputs.is_empty(), self.kind) {
            (false, false, _) => "a picture shows a range or a position, not both",
            (true, _, Some(Sequence | Folded | Heatmap)) => "this kind of picture needs a range, such as --to 100",
            (_, true, Some(Graph | Tree | Thermograph)) => "this kind of picture needs a position",
            (true, true, None) => "there is nothing to plot: give a range, such as --to 100, or a position",
            (true, ..) if self.columns.is_some() || !self.from.is_empty() || self.outcome_only => {
                "--from, --columns and --outcome apply only to a range, such as --to 100"
            }
            (.., Some(Sequence | Heatmap)) if self.columns.is_some() => "only a folded table has a number of columns",
            _ if self.columns == Some(0) => "a folded table needs at least one column",
            _ => return Ok(()),
        };
        Err(Error::input(fault))
    }
}

/// A picture, ready for any format. It prints as plain text for a terminal.
pub struct Picture(pub(crate) Plot);

impl Picture {
    /// A self-contained SVG document.
    pub fn svg(&self) -> String {
        self.0.svg()
    }

    /// A PNG file, at twice the size of the SVG unless that would be huge.
    pub fn png(&self) -> Vec<u8> {
        self.0.png()
    }

    /// Graphviz DOT, if the picture is a move graph.
    pub fn dot(&self) -> Option<String> {
        self.0.dot()
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.text(Terminal { columns: 100, colour: false }))
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Picture").finish_non_exhaustive()
    }
}

impl Game {
    /// A picture of a range of inputs, or of a position.
    ///
    /// ```
    /// # use grundy::{Budget, Game, PlotRequest};
    /// let picture = Game::named("wythoff")?.plot(&PlotRequest::range([20, 20]), &Budget::default())?;
    /// assert!(picture.svg().starts_with("<svg"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn plot(&self, request: &PlotRequest, budget: &Budget) -> Result<Picture> {
        request.check()?;
        let &PlotRequest { method, outcome_only, .. } = request;
        if request.inputs.is_empty() {
            let range = TableRequest {
                from: request.from.clone(),
                method,
                outcome_only,
                ..TableRequest::new(request.to.clone())
            };
            return tables::plot(self, &self.table(&range, budget)?, request, budget).map(Picture);
        }
        let inputs = &self.arranged(request.inputs.clone());
        let mut engine = Engine::open(self, method, budget)?;
        engine.admit(inputs)?;
        let plot = match request.kind {
            Some(PlotKind::Thermograph) => thermograph::of_position(self, &mut engine, inputs, budget)?,
            Some(PlotKind::Tree) => tree::plot(self, &mut engine, inputs, budget)?.ok_or_else(tree::misfit)?,
            None if let Some(plot) = tree::plot(self, &mut engine, inputs, budget)? => plot,
            _ => graph::plot(&self.begun_at(inputs), inputs, method, graph::Extent::Whole, budget)?,
        };
        Ok(Picture(plot))
    }

    /// The move graph of a position, or its beginning if it is too large.
    pub(crate) fn opening_graph(&self, inputs: Vec<Literal>, budget: &Budget) -> Result<Picture> {
        let inputs = &self.arranged(inputs);
        Engine::open(self, Method::Auto, budget)?.admit(inputs)?;
        graph::plot(&self.begun_at(inputs), inputs, Method::Auto, graph::Extent::Opening, budget).map(Picture)
    }

    /// The game's name with its parameters and conventions, to head a picture.
    fn title(&self) -> String {
        let name = self.name().rsplit(std::path::is_separator).next().unwrap_or_default();
        let settings = self.settings.iter().map(|(name, value)| format!("{name} = {}", shortened(value, 24)));
        let conventions = [self.misere.then(|| "misère".into()), self.first.map(|side| format!("{side} starts"))];
        let words: Vec<String> =
            [name.into()].into_iter().chain(settings).chain(conventions.into_iter().flatten()).collect();
        shortened(words.join(", "), 80)
    }
}

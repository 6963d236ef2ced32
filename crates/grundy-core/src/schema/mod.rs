//! What inputs and positions look like, so that they can be listed, drawn at random, relabelled, shrunk and written.

mod annotation;
mod bounds;
mod draw;
mod form;
mod infer;
mod parameter;
mod shapes;
#[cfg(test)]
mod tests;
mod text;
mod values;

pub use annotation::Annotation;
pub(crate) use bounds::listed;
pub use bounds::{Role, Span};
pub use draw::{Draw, Scale};
pub(crate) use infer::fitted;
pub use parameter::{Parameter, Shape};
pub use shapes::*;
pub use text::plain;
pub use values::Values;

use crate::{Error, Literal, Result};

impl From<Shape> for Schema {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Int => Int::ANY.into(),
            Shape::Tuple => Sequence::of(Int::ANY.into(), Order::Any).into(),
            Shape::Multiset => Sequence::of(Int::ANY.into(), Order::Sorted).into(),
            Shape::Other => Unknown.into(),
        }
    }
}

impl Schema {
    /// The schema of an input with these parameters: the parameter's own if there is one, else their record.
    pub fn of(parameters: &[Parameter]) -> Self {
        match parameters {
            [only] => only.schema.clone(),
            _ => Self::record(parameters.iter().map(|parameter| parameter.schema.clone()).collect()),
        }
    }

    /// The parameters that `bounds` bounds reach, with those bounds applied to their schemas.
    /// A parameter with a default is left out unless a bound is given for it. One that can't be listed is an error.
    pub fn bound(parameters: Vec<Parameter>, from: &[i64], to: &[i64]) -> Result<Vec<Parameter>> {
        Self::bound_with_length(parameters, from, to, bounds::DEFAULT_LENGTH)
    }

    /// The same, with another bound for the lengths that `to` leaves out.
    pub fn bound_with_length(
        parameters: Vec<Parameter>,
        from: &[i64],
        to: &[i64],
        length: i64,
    ) -> Result<Vec<Parameter>> {
        let names: Vec<String> = parameters.iter().map(|parameter| parameter.name.clone()).collect();
        let mut listed = bounds::listed(parameters, if to.is_empty() { from.len() } else { to.len() });
        Self::require_listable(&listed)?;
        bounds::apply(&mut listed, &names, from, to, length)?;
        Ok(listed)
    }

    /// A schema that admits all these values. It is a hint: the next value may not fit.
    pub fn infer(seen: &[Literal]) -> Self {
        infer::infer(&seen.iter().collect::<Vec<_>>())
    }

    /// Tuples with one item for each field.
    pub fn record(fields: Vec<Self>) -> Self {
        match fields.iter().position(|field| matches!(field, Self::Graph(_))) {
            Some(graph) => Network { record: Record { fields }, graph }.into(),
            None => Record { fields }.into(),
        }
    }

    /// The fields, if this is a record.
    pub fn fields(&self) -> Option<&[Self]> {
        match self {
            Self::Record(record) | Self::Network(Network { record, .. }) => Some(&record.fields),
            _ => None,
        }
    }

    /// The graph that this is, or that its other fields belong to.
    pub fn graph(&self) -> Option<&Graph> {
        match self {
            Self::Graph(graph) => Some(graph),
            Self::Network(network) => network.record.fields[network.graph].graph(),
            _ => None,
        }
    }

    /// The nearest [`Shape`].
    pub fn shape(&self) -> Shape {
        match self {
            Self::Int(_) => Shape::Int,
            Self::Sequence(Sequence { order: Order::Sorted | Order::Increasing, .. }) => Shape::Multiset,
            Self::Sequence(Sequence { order: Order::Any, item, .. }) if item.shape() == Shape::Int => Shape::Tuple,
            _ => Shape::Other,
        }
    }

    /// Whether its values can be listed and drawn.
    pub fn is_listable(&self) -> bool {
        self.form().is_known() && !self.form().needs_graph()
    }

    /// An error that names the first parameter whose values can't be listed, if there is one.
    fn require_listable(parameters: &[Parameter]) -> Result<()> {
        let has_graph = Self::of(parameters).graph().is_some();
        let Some(culprit) = parameters.iter().find(|parameter| {
            let form = parameter.schema.form();
            !form.is_known() || (form.needs_graph() && !has_graph)
        }) else {
            return Ok(());
        };
        Err(Error::input(format!("the values of `{}` can't be listed", culprit.name)).with_note(
            if culprit.schema.form().is_known() {
                "it belongs to a graph, so annotate another parameter as `Tree`, `Graph`, `Dag` or `Digraph`"
            } else {
                "annotate it, as `int`, `tuple[int, ...]`, `Multiset`, `str` or `Tree` do, or define `examples(size)`"
            },
        ))
    }

    /// What `--from` and `--to` bound, in order.
    pub fn spans(&self) -> Vec<Span> {
        self.clone().spans_mut().into_iter().map(|span| *span).collect()
    }

    /// The same, to be changed.
    pub fn spans_mut(&mut self) -> Vec<&mut Span> {
        self.form_mut().spans()
    }

    /// How many bounds it takes.
    pub fn dimensions(&self) -> usize {
        self.spans().len()
    }

    /// The schema within bounds, as `--from` and `--to` give them. Without `to`, only the lower bounds change.
    pub fn within(&self, from: &[i64], to: &[i64]) -> Result<Self> {
        let mut whole = [Parameter::of("input", self.clone())];
        bounds::apply(&mut whole, &["input".into()], from, to, bounds::DEFAULT_LENGTH)?;
        let [whole] = whole;
        Ok(whole.schema)
    }

    /// The schema with no integer above `value`, and no more than `length` items, letters, rows or vertices,
    /// except where its lower bounds ask for more.
    #[must_use]
    pub fn capped(&self, value: i128, length: usize) -> Self {
        let mut capped = self.clone();
        for span in capped.spans_mut().into_iter().filter(|span| span.role != Role::Edges) {
            let cap = if span.role == Role::Value { value } else { length as i128 };
            span.most = Some(span.high().min(cap).max(span.low()));
        }
        capped
    }

    /// Whether it has finitely many values.
    pub fn is_finite(&self) -> bool {
        self.form().greatest().is_some()
    }

    /// Every value, in the order of a table: the last field varies fastest, and shorter sequences come first.
    pub fn all(&self) -> Values {
        self.form().all()
    }

    /// How many values there are, if that is finite and known without listing them. It saturates.
    pub fn count(&self) -> Option<u128> {
        self.form().count()
    }

    /// How far a value is from the least: its integers, lengths, vertices and edges, added up.
    pub fn size(&self, value: &Literal) -> u128 {
        self.form().size(value)
    }

    /// The values of one [size](Schema::size).
    pub fn of_size(&self, size: u128) -> Values {
        self.form().of_size(size)
    }

    /// Every value, from the smallest.
    pub fn by_size(&self) -> Values {
        let schema = self.clone();
        Values::new((0..=self.form().greatest().unwrap_or(u128::MAX)).flat_map(move |size| schema.of_size(size)))
    }

    /// Whether a value is one of these, under any numbering of its vertices.
    pub fn admits(&self, value: &Literal) -> bool {
        self.form().admits(value)
    }

    /// A random value of about that scale, as far as the bounds allow, in time about linear in its length.
    /// `None` is a failed attempt.
    pub fn draw(&self, scale: Scale, draw: &mut Draw) -> Option<Literal> {
        draw.begin();
        self.form().draw(scale, draw).filter(|value| self.admits(value))
    }

    /// The value after one small random change. `None` is a failed attempt.
    pub fn nearby(&self, value: &Literal, draw: &mut Draw) -> Option<Literal> {
        self.form().nearby(value, draw).filter(|changed| changed != value && self.admits(changed))
    }

    /// The same graph with other numbers for its vertices, and its edges in another order; a tree keeps its root.
    /// `None` if the value has no graph.
    pub fn relabelled(&self, value: &Literal, draw: &mut Draw) -> Option<Literal> {
        self.form().relabelled(value, draw).filter(|changed| self.admits(changed))
    }

    /// Simpler values, the boldest steps first. Taking one again and again comes to an end.
    pub fn smaller<'a>(&'a self, value: &'a Literal) -> impl Iterator<Item = Literal> + 'a {
        self.form().smaller(value).filter(|smaller| self.admits(smaller))
    }

    /// A value as a contest problem's input has it.
    pub fn text(&self, value: &Literal) -> String {
        let mut text = text::Text::default();
        match self.admits(value) {
            true => self.form().write(value, &mut text),
            false => text.unknown(value),
        }
        text.finish()
    }
}

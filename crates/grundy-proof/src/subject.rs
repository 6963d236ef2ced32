//! The game that is studied, and the inputs that a proof is to cover.

use std::rc::Rc;

use grundy_core::schema::{Order, Sequence};
use grundy_core::{Budget, Flow, Literal, Parameter, Result, Rules, Schema, Source};
use grundy_rules::RuleFile;
use grundy_script::Interpreter;

use crate::automata::{Var, out_of_reach};
use crate::layout::Layout;
use crate::logic::{Formula, Term};
use crate::statement::Statement;
use crate::translate::{self, Model};

/// In a game with `start`, a number up to this is taken for a setting, and not for a size.
const SMALL: u32 = 1000;

/// An input with more integers than this is taken as any number of heaps, or not at all.
const MOST_NUMBERS: usize = 2000;

/// A rule file that has run, under the conventions that it is played by.
pub struct Subject {
    pub(crate) interpreter: Rc<Interpreter>,
    pub(crate) rules: Box<dyn Rules>,
    pub(crate) misere: bool,
    pub(crate) parameters: Vec<Parameter>,
}

/// The inputs that a proof is to cover, of which it takes the valid ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope(pub(crate) Extent);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Those of one layout whose numbers meet a condition.
    Fixed(Layout, Formula),
    /// Any number of heaps in one input.
    Heaps,
    /// Sums of any number of inputs, each of which is one heap.
    Sums,
}

impl Subject {
    /// Runs the file.
    pub fn open(file: &RuleFile, settings: &[(String, Literal)], misere: bool, budget: &Budget) -> Result<Self> {
        let rules = file.interpreted().open(settings, budget)?;
        let interpreter = Rc::new(Interpreter::run(grundy_script::parse(file.source().clone())?, settings, budget)?);
        Ok(Self { interpreter, misere: misere || rules.features().misere, parameters: rules.parameters(), rules })
    }

    /// The names that a statement is written in: those of the parameters without a default.
    pub fn names(&self) -> Vec<String> {
        let required = self.parameters.iter().take_while(|parameter| parameter.default.is_none()).count();
        self.parameters.iter().take(required.max(1)).map(|parameter| parameter.name.clone()).collect()
    }

    /// The parameters that statements don't take, with their defaults.
    pub fn defaults(&self) -> Vec<(String, Literal)> {
        let others = self.parameters.iter().skip(self.names().len());
        others.filter_map(|parameter| Some((parameter.name.clone(), parameter.default.clone()?))).collect()
    }

    /// Reads an expression over the input's parameters.
    pub fn expression(&self, source: &Source) -> Result<Statement> {
        Statement::expression(self.interpreter.clone(), source, &self.names())
    }

    /// Runs a program that defines `f` over the input's parameters.
    pub fn program(&self, program: &str, budget: &Budget) -> Result<Statement> {
        Statement::program(&Source::new("formula", program), self.names().len(), budget)
    }

    fn takes_heaps(&self) -> bool {
        let is_heaps = |Sequence { item, order, length, .. }: &Sequence| {
            let is_natural = matches!(&**item, Schema::Int(int) if int.span.low() >= 0);
            is_natural && matches!(order, Order::Any | Order::Sorted) && length.most.is_none()
        };
        matches!(&self.parameters[..], [Parameter { schema: Schema::Sequence(sequence), .. }] if is_heaps(sequence))
    }

    /// All inputs that the annotations allow, with the parameters that have defaults at those.
    pub fn every_input(&self) -> Result<Scope> {
        if self.takes_heaps() {
            return Ok(Scope(Extent::Heaps));
        }
        let (required, mut bounds) = (self.names().len(), Vec::new());
        let mut layouts = Vec::new();
        for (at, parameter) in self.parameters.iter().enumerate() {
            let layout = match &parameter.default {
                Some(default) if at >= required => Some(Layout::only(default)),
                _ => layout_of(&parameter.schema, &mut bounds),
            };
            let unfit = || out_of_reach(format!("an input like `{}` is out of the prover's reach", parameter.name));
            layouts.push(layout.ok_or_else(unfit)?);
        }
        let layout = if layouts.len() == 1 { layouts.remove(0) } else { Layout::Tuple(layouts) };
        Ok(Scope(Extent::Fixed(layout, Formula::all(bounds))))
    }

    /// Scopes that may cover a sum of inputs, the likeliest to be proved first.
    pub fn scopes_for(&self, inputs: &[Literal], budget: &Budget) -> Result<Vec<Scope>> {
        let mut scopes = Vec::from_iter(self.takes_heaps().then_some(Extent::Heaps));
        let Some(first) = inputs.first().map(|input| completed(&self.parameters, input)) else { return Ok(Vec::new()) };
        let general = Layout::like(&first);
        if self.misere && inputs.len() > 1 {
            return Ok(Vec::from_iter((general == Layout::NUMBER).then_some(Scope(Extent::Sums))));
        }
        if general.width() > MOST_NUMBERS {
            return Ok(scopes.into_iter().map(Scope).collect());
        }
        if general.width() > 1 {
            // Numbers that play never changes are better taken as constants.
            let narrow = match self.rules.has_start() {
                true => Ok(Layout::like_where(&first, &|number| *number > SMALL.into())),
                false => self
                    .model(&Extent::Fixed(Layout::only(&first), Formula::Constant(true)), budget)
                    .map(|model| model.position),
            };
            let covers = |layout: &Layout| {
                layout.width() > 0
                    && inputs.iter().all(|input| layout.encode(&completed(&self.parameters, input)).is_some())
            };
            budget.check()?;
            scopes.extend(narrow.ok().filter(covers).map(|layout| Extent::Fixed(layout, Formula::Constant(true))));
        }
        scopes.push(Extent::Fixed(general, Formula::Constant(true)));
        scopes.dedup();
        Ok(scopes.into_iter().map(Scope).collect())
    }

    /// An input without the parameters that statements don't take.
    pub(crate) fn stated(&self, input: Literal) -> Literal {
        match (input, self.names().len()) {
            (Literal::Tuple(mut items), 1) if self.parameters.len() > 1 => items.swap_remove(0),
            (Literal::Tuple(items), required) if self.parameters.len() > 1 => {
                Literal::Tuple(items[..required].to_vec())
            }
            (input, _) => input,
        }
    }

    pub(crate) fn require_impartial(&self, budget: &Budget) -> Flow {
        let features = self.rules.features();
        if features.partisan || features.scoring {
            return Err(out_of_reach("partisan and scoring games are out of the prover's reach"));
        }
        if self.interpreter.outline().changes_globals("start", &["moves"]) {
            return Err(out_of_reach("a `start` that changes global variables is out of the prover's reach"));
        }
        self.interpreter.begin(budget)
    }

    pub(crate) fn model(&self, extent: &Extent, budget: &Budget) -> Result<Model> {
        self.require_impartial(budget)?;
        match extent {
            Extent::Fixed(layout, within) => {
                translate::model(&self.interpreter, layout, within, self.parameters.len(), budget)
            }
            Extent::Heaps | Extent::Sums => {
                translate::model_of_heaps(&self.interpreter, *extent == Extent::Heaps, budget)
            }
        }
    }
}

impl Scope {
    /// The inputs from one corner of a box of integers to the other, and beyond.
    pub fn between(low: &Literal, high: &Literal) -> Self {
        let layout = match (low, high) {
            (Literal::Tuple(lows), Literal::Tuple(highs)) if low != high => {
                let side = |(low, high)| if low == high { Layout::only(high) } else { Layout::NUMBER };
                Layout::Tuple(lows.iter().zip(highs).map(side).collect())
            }
            _ => Layout::like(high),
        };
        Self(Extent::Fixed(layout, Formula::Constant(true)))
    }
}

/// An input with the defaults that it leaves out.
pub fn completed(parameters: &[Parameter], input: &Literal) -> Literal {
    if parameters.len() == 1 {
        return input.clone();
    }
    let given = input.items().unwrap_or(std::slice::from_ref(input));
    let defaults = parameters.iter().skip(given.len()).filter_map(|parameter| parameter.default.clone());
    Literal::Tuple(given.iter().cloned().chain(defaults).collect())
}

/// The layout of a schema's values. It adds one condition to `bounds` for each track.
fn layout_of(schema: &Schema, bounds: &mut Vec<Formula>) -> Option<Layout> {
    let number = Term::var(bounds.len() as Var);
    let mut fields = |fields: &[Schema]| {
        fields.iter().map(|field| layout_of(field, bounds)).collect::<Option<_>>().map(Layout::Tuple)
    };
    let (layout, least, most) = match schema {
        Schema::Record(record) => return fields(&record.fields),
        Schema::Sequence(Sequence { item, order: Order::Any | Order::Sorted, length, .. })
            if length.least == length.most =>
        {
            return fields(&vec![(**item).clone(); usize::try_from(length.most?).ok().filter(|&length| length <= 64)?]);
        }
        Schema::Int(int) if int.span.low() >= 0 => (Layout::NUMBER, int.span.low(), int.span.most),
        Schema::Choice(choice)
            if choice.values.len() > 1 && choice.values.iter().all(|value| value.items().is_none()) =>
        {
            (Layout::Leaf { named: choice.values.clone(), numbers: false }, 0, Some(choice.values.len() as i128 - 1))
        }
        _ => return None,
    };
    let below = most.map(|most| Formula::at_most(&number, &Term::constant(most)));
    bounds.push(Formula::all(below.into_iter().chain([Formula::at_most(&Term::constant(least), &number)])));
    Some(layout)
}

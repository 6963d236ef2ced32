//! The module `grundy`.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::call::Call;
use crate::fault::{Eval, Fault, fault};
use crate::helpers::{self, Cell, Partition};
use crate::ops::index_within;
use crate::value::{Entries, Table, Tuple, Value};
use crate::{Builtin, Interpreter};

fn list_of<T: Into<Value>>(numbers: Vec<T>) -> Value {
    Value::list(numbers.into_iter().map(Into::into).collect())
}

fn far_cell() -> Fault {
    Fault::limit("a cell's row and column must be below 2^62 in size")
}

impl Interpreter {
    pub(super) fn grundy(&self, builtin: Builtin, call: Call) -> Eval {
        let only = |name| call.bind([name], []).map(|([only], [])| only);
        Ok(match builtin {
            Builtin::Score => Value::Score(Tuple::of(&call.bind(["points", "option"], [])?.0.map(Value::clone))),
            Builtin::Multiset => self.invoke(&Value::Builtin(Builtin::Tuple), call.unnamed()?)?,
            Builtin::Divisors | Builtin::PrimeFactors | Builtin::IsPrime => self.factorise(builtin, only("n")?)?,
            Builtin::Replace => {
                let [items, index, value] = call.bind(["items", "index", "value"], [])?.0;
                let mut items = self.collect(items)?;
                let (index, length) = (index.to_clamped()?, items.len());
                let outside =
                    || fault!(IndexError, "replace() index out of range: the index is {index} and the length {length}");
                items[index_within(index, length).ok_or_else(outside)?] = value.copied();
                Value::tuple_of(items)
            }
            Builtin::Components | Builtin::Symmetric => match call.bind(["cells"], ["width"])? {
                ([board], [Some(width)]) if !width.is_none() => self.on_mask(builtin, board, width)?,
                ([cells], _) => self.on_cells(builtin, &self.cells(cells)?)?,
            },
            Builtin::GraphComponents => {
                let [vertices, edges] = call.bind(["vertices", "edges"], [])?.0;
                self.graph_components(vertices, edges)?
            }
            Builtin::Grid => {
                call.bind(["rows"], ["columns"]).and_then(|([rows], [columns])| self.grid(rows, columns))?
            }
            _ => Value::Sum(Tuple::of(call.unnamed()?)),
        })
    }

    fn factorise(&self, builtin: Builtin, number: &Value) -> Eval {
        let small = match number {
            Value::Int(small @ 0..) => Ok(*small as u64),
            _ if !number.to_big()?.is_negative() => u64::try_from(&*number.to_big()?),
            _ if builtin == Builtin::Divisors => return Err(fault!(ValueError, "divisors() needs a number from 0")),
            _ => Ok(0),
        };
        if let Ok(small) = small {
            return Ok(match builtin {
                Builtin::IsPrime => helpers::is_prime(small).into(),
                Builtin::Divisors => list_of(helpers::divisors(small)),
                _ => list_of(helpers::prime_factors(small)),
            });
        }
        let factors = self.large_factors(number.to_big()?.into_owned(), builtin == Builtin::IsPrime)?;
        if builtin != Builtin::Divisors {
            return Ok(if builtin == Builtin::IsPrime { (factors.len() == 1).into() } else { list_of(factors) });
        }
        let mut divisors = vec![BigInt::from(1)];
        for run in factors.chunk_by(PartialEq::eq) {
            self.meter.fits(
                divisors.len() as u128 * (run.len() as u128 + 1) * u128::from(64 + number.to_big()?.bits() / 8),
            )?;
            (0..divisors.len() * run.len()).for_each(|at| divisors.push(&divisors[at] * &run[0]));
        }
        divisors.sort_unstable();
        Ok(list_of(divisors))
    }

    /// Divides by trial until the rest fits 64 bits; with `first_only`, until one factor is found.
    fn large_factors(&self, mut rest: BigInt, first_only: bool) -> Eval<Vec<BigInt>> {
        let (mut factors, mut trial) = (Vec::new(), BigInt::from(2));
        while &trial * &trial <= rest && (factors.is_empty() || !first_only) {
            self.meter.tick()?;
            if let Ok(small) = u64::try_from(&rest) {
                factors.extend(helpers::prime_factors(small).into_iter().map(BigInt::from));
                return Ok(factors);
            }
            match rest.div_rem(&trial) {
                (quotient, remainder) if remainder.is_zero() => {
                    factors.push(trial.clone());
                    rest = quotient;
                }
                _ => trial += 1 + u8::from(trial.is_odd()),
            }
        }
        factors.push(rest);
        Ok(factors)
    }

    fn on_cells(&self, builtin: Builtin, cells: &[Cell]) -> Eval {
        if builtin == Builtin::Symmetric {
            return self.cell_set(helpers::symmetric(cells).ok_or_else(far_cell)?);
        }
        let groups = helpers::components(cells).ok_or_else(far_cell)?;
        Ok(Value::list(groups.into_iter().map(|group| self.cell_set(group)).collect::<Eval<_>>()?))
    }

    fn on_mask(&self, builtin: Builtin, board: &Value, width: &Value) -> Eval {
        let (width, word) = (width.to_int()?, board.as_int().and_then(|word| u64::try_from(word).ok()));
        let misfit = || fault!(ValueError, "a board must be an integer from 0, and its width one from 1");
        let width = u64::try_from(width).ok().filter(|&width| width > 0).ok_or_else(misfit)?;
        let quick = word.and_then(|word| match builtin {
            Builtin::Symmetric => helpers::word_symmetric(word, width).map(Value::from),
            _ => helpers::word_components(word, width).map(|regions| list_of(regions.into_vec())),
        });
        if let Some(result) = quick {
            return Ok(result);
        }
        let board = board.to_big()?.to_biguint().ok_or_else(misfit)?;
        self.meter.fits(u128::from(board.count_ones()) * 64)?;
        if builtin == Builtin::Symmetric {
            return Ok(BigInt::from(helpers::mask_symmetric(&board, width)).into());
        }
        let regions = helpers::mask_components(&board, width);
        let regions = regions.map(|region| self.meter.tick().map(|()| BigInt::from(region).into()));
        Ok(Value::list(regions.collect::<Eval<_>>()?))
    }

    fn cells(&self, items: &Value) -> Eval<Vec<Cell>> {
        let (mut cells, mut pair) = (Vec::new(), [Value::None, Value::None]);
        self.each(items, |item| {
            self.unpack(&item, &mut pair)?;
            cells.push((pair[0].to_clamped()?, pair[1].to_clamped()?));
            Ok(())
        })?;
        Ok(cells)
    }

    fn cell_set(&self, cells: impl IntoIterator<Item = Cell>) -> Eval {
        let pairs = cells.into_iter().map(|(row, column)| Value::tuple([row.into(), column.into()]));
        Ok(Table::from_items(pairs, &self.meter)?.into_value(true))
    }

    fn grid(&self, rows: &Value, columns: Option<&Value>) -> Eval {
        let (Value::Str(picture), None) = (rows, columns) else {
            let columns = columns
                .ok_or_else(|| fault!(TypeError, "grid() takes rows and columns, or a picture such as '..#|...'"))?;
            let (rows, columns) = (rows.to_int()?.max(0), columns.to_int()?.max(0));
            self.meter.fits(rows as u128 * (columns as u128).min(1 << 56) * 192)?;
            return self.cell_set((0..rows * columns).map(|at| (at / columns, at % columns)));
        };
        let lines =
            picture.as_str().split(|mark: char| mark == '|' || mark.is_whitespace()).filter(|line| !line.is_empty());
        let marks = (0..)
            .zip(lines)
            .flat_map(|(row, line)| (0..).zip(line.chars()).map(move |(column, mark)| ((row, column), mark)));
        self.cell_set(marks.filter(|&(_, mark)| mark == '.').map(|(cell, _)| cell))
    }

    fn graph_components(&self, vertices: &Value, edges: &Value) -> Eval {
        let mut vertices = self.collect(&self.to_table(vertices)?.into_value(true))?;
        self.sort(&mut vertices, None, false)?;
        let mut places = Entries::default();
        vertices
            .iter()
            .enumerate()
            .try_for_each(|(at, vertex)| places.insert(vertex.copied(), at.into(), &self.meter))?;
        let (mut joined, mut kept, mut ends) = (Partition::new(vertices.len()), Vec::new(), [Value::None, Value::None]);
        self.each(edges, |edge| {
            self.unpack(&edge, &mut ends)?;
            if let (Some(a), Some(b)) = (places.get(&ends[0], &self.meter)?, places.get(&ends[1], &self.meter)?) {
                joined.join(a.to_count()?, b.to_count()?);
                kept.push((a.to_count()?, Value::tuple(ends.clone())));
            }
            Ok(())
        })?;
        let (labels, count) = joined.labels();
        let mut parts: Vec<[Table; 2]> = std::iter::repeat_with(Default::default).take(count).collect();
        vertices.into_iter().zip(&labels).try_for_each(|(vertex, &label)| parts[label][0].add(vertex, &self.meter))?;
        kept.into_iter().try_for_each(|(at, edge)| parts[labels[at]][1].add(edge, &self.meter))?;
        Ok(Value::list(parts.into_iter().map(|part| Value::tuple(part.map(|table| table.into_value(true)))).collect()))
    }
}

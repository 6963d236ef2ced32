//! Misère sums: by genus where every heap is known to be tame, and otherwise by search.

use grundy_core::{Budget, Evidence, Outcome, Question, Result, Solution};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::moves::Heap;
use super::{list_moves, move_search, with_period};
use crate::misere::{Forms, Tame, TameHeaps};
use crate::{Approach, Code};

pub(super) fn solve(
    code: &Code,
    heaps: &[BigUint],
    question: &Question,
    approach: Approach,
    budget: &Budget,
) -> Result<Solution> {
    let largest = heaps.iter().max().unwrap_or(&BigUint::ZERO);
    let table = TameHeaps::compute(code, largest, approach != Approach::Search, budget)?;
    let Some(wild) = table.first_wild else { return by_genus(code, &table, heaps, question, budget) };
    let note = format!("heap {wild} of {code} is not tame, so misère play needs a search");
    let mut solution = by_search(code, heaps, question, budget).map_err(|error| error.with_note(&note))?;
    if question.explain {
        solution.explanation.insert(0, format!("Heap {wild} is not tame, so the sum was searched."));
    }
    Ok(solution)
}

fn by_genus(
    code: &Code,
    table: &TameHeaps,
    heaps: &[BigUint],
    question: &Question,
    budget: &Budget,
) -> Result<Solution> {
    let stand_ins: Vec<Heap> = heaps.iter().map(|heap| Heap::new(heap, code, table.period)).collect();
    let genera: Vec<Tame> = stand_ins.iter().map(|heap| table.get(heap.tokens)).collect();
    let total: Tame = genera.iter().copied().sum();
    let evidence = table.evidence();
    let mut solution =
        Solution::new(Outcome::for_mover(total.misere_value() != 0), with_period(evidence, table.period));
    if question.explain {
        let lines =
            heaps.iter().zip(&genera).map(|(heap, genus)| format!("Heap {heap} is tame, of genus {}.", genus.genus()));
        let verdict = format!(
            "Tame games add like Nim heaps, to {}. The mover loses when its first exponent is 0.",
            total.genus()
        );
        solution.explanation = lines.chain([verdict]).collect();
    }
    let firm = genera.iter().filter(|genus| genus.firm).count();
    let mut search = move_search(code, table.period, table.len(), question, budget);
    list_moves(&mut solution, heaps, &mut search, question, |search, part| {
        let others = Tame { grundy: total.grundy ^ genera[part].grundy, firm: firm > usize::from(genera[part].firm) };
        search.options(&stand_ins[part], |option| {
            Ok(option.iter().map(|&heap| table.get(heap)).chain([others]).sum::<Tame>().misere_value() == 0)
        })
    })?;
    Ok(solution)
}

fn by_search(code: &Code, heaps: &[BigUint], question: &Question, budget: &Budget) -> Result<Solution> {
    let sizes: Vec<u64> = heaps.iter().map(|heap| heap.to_u64().unwrap_or(u64::MAX)).collect();
    let mut forms = Forms::new(code, sizes.iter().copied().max().unwrap_or(0), budget)?;
    let genus = forms.genus(&sizes, budget)?;
    let mut solution = Solution::new(Outcome::for_mover(genus.misere_value() != 0), Evidence::Searched);
    if question.explain {
        solution
            .explanation
            .push(format!("Its genus is {genus}. The mover loses when the misère value, the first exponent, is 0."));
    }
    let mut search = move_search(code, None, 0, question, budget);
    list_moves(&mut solution, heaps, &mut search, question, |search, part| {
        search.options(&Heap::new(&heaps[part], code, None), |option| {
            let after = [&sizes[..part], option, &sizes[part + 1..]].concat();
            Ok(forms.genus(&after, budget)?.misere_value() == 0)
        })
    })?;
    Ok(solution)
}

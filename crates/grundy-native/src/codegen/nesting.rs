//! Arranges a function's blocks in nested scopes, as WebAssembly has no other jumps than to the ends of those.

use crate::ir::{BlockId, Function};

/// One step in writing a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Opens a scope that is left to reach this block.
    Before(BlockId),
    /// Opens a scope that is entered again to reach this block.
    Loop(BlockId),
    /// Closes the innermost scope.
    End,
    Code(BlockId),
}

/// The reachable blocks, each inside a scope for every block that it jumps to. `None` if a loop has two ways in.
pub fn nest(function: &Function) -> Option<Vec<Piece>> {
    let order = reverse_postorder(function);
    let (mut places, mut sources) = (vec![0; function.blocks.len()], vec![Vec::new(); function.blocks.len()]);
    for (place, &block) in order.iter().enumerate() {
        places[block] = place;
        function.blocks[block].exit.targets().for_each(|target| sources[target].push(block));
    }
    let mut nester = Nester { places, sources, pieces: Vec::new() };
    nester.region(&order, false)?;
    Some(nester.pieces)
}

/// The reachable blocks, each before those that it leads to, except by going round a loop.
fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let (mut seen, mut finished, mut path) = (vec![false; function.blocks.len()], Vec::new(), vec![function.entry]);
    seen[function.entry] = true;
    while let Some(&block) = path.last() {
        match function.blocks[block].exit.targets().filter(|&next| !seen[next]).last() {
            Some(next) => {
                seen[next] = true;
                path.push(next);
            }
            None => finished.extend(path.pop()),
        }
    }
    finished.reverse();
    finished
}

struct Nester {
    /// The place of each block in reverse postorder.
    places: Vec<usize>,
    sources: Vec<Vec<BlockId>>,
    pieces: Vec<Piece>,
}

impl Nester {
    /// Writes blocks that are in order, and entered at the first. With `is_loop`, the scope of that one is open.
    fn region(&mut self, blocks: &[BlockId], is_loop: bool) -> Option<()> {
        let (mut items, mut is_taken) = (Vec::new(), vec![false; self.places.len()]);
        for (at, &block) in blocks.iter().enumerate() {
            if !is_taken[block] {
                let body = if is_loop && at == 0 { Vec::new() } else { self.loop_at(block)? };
                body.iter().for_each(|&inner| is_taken[inner] = true);
                items.push((block, body));
            }
        }
        self.pieces.extend(items[1..].iter().rev().map(|&(block, _)| Piece::Before(block)));
        for (at, (block, body)) in items.into_iter().enumerate() {
            self.pieces.extend((at > 0).then_some(Piece::End));
            if body.is_empty() {
                self.pieces.push(Piece::Code(block));
            } else {
                self.pieces.push(Piece::Loop(block));
                self.region(&body, true)?;
                self.pieces.push(Piece::End);
            }
        }
        Some(())
    }

    /// The blocks of the loop that begins at `head`, in order; none if no jump leads back there.
    fn loop_at(&self, head: BlockId) -> Option<Vec<BlockId>> {
        let is_later = |block: BlockId| self.places[block] >= self.places[head];
        let mut waiting: Vec<BlockId> = self.sources[head].iter().copied().filter(|&from| is_later(from)).collect();
        let mut body = hashbrown::HashSet::new();
        while let Some(block) = waiting.pop() {
            if !is_later(block) {
                return None;
            }
            if body.insert(block) && block != head {
                waiting.extend(&self.sources[block]);
            }
        }
        let mut body = Vec::from_iter(body);
        body.sort_unstable_by_key(|&block| self.places[block]);
        Some(body)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Atom, Block, Exit};

    /// The block whose code runs first from a piece on.
    fn code_from(pieces: &[Piece]) -> Option<BlockId> {
        pieces.iter().find_map(|piece| if let Piece::Code(block) = *piece { Some(block) } else { None })
    }

    #[test]
    fn every_jump_has_a_scope_that_leads_to_its_target() {
        let (mut random, mut nested) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..3000 {
            let count = random.usize(1..12);
            let block = |_| {
                let (then, otherwise) = (random.usize(..count), random.usize(..count));
                let exit = [Exit::Return, Exit::Jump(then), Exit::Branch(Atom::ONE, then, otherwise)];
                Block { insts: Vec::new(), exit: exit[random.usize(..5).min(2)], cold: false }
            };
            let function = Function { blocks: (0..count).map(block).collect(), ..Function::default() };
            let Some(pieces) = nest(&function) else { continue };
            nested += 1;
            assert_eq!(code_from(&pieces), Some(function.entry));
            let (mut open, mut written) = (Vec::new(), 0);
            for (at, &piece) in pieces.iter().enumerate() {
                match piece {
                    Piece::Before(target) => open.push((target, false)),
                    Piece::Loop(target) => {
                        assert_eq!(code_from(&pieces[at..]), Some(target));
                        open.push((target, true));
                    }
                    Piece::End => {
                        let (target, is_loop) = open.pop().unwrap();
                        assert!(is_loop || code_from(&pieces[at..]) == Some(target));
                    }
                    Piece::Code(block) => {
                        written += 1;
                        let mut targets = function.blocks[block].exit.targets();
                        assert!(targets.all(|target| open.iter().any(|scope| scope.0 == target)));
                    }
                }
            }
            assert_eq!((open.len(), written), (0, function.reachable().len()));
        }
        assert!(nested > 1500);
    }
}

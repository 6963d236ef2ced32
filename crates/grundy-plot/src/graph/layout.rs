//! Places a directed graph in layers, after Sugiyama, Tagawa and Toda (1981).

/// The room that an edge takes in a layer that it only passes through.
const LANE: f64 = 7.0;

const SWEEPS: usize = 12;

/// A node, or a point at which an edge passes through a layer.
pub struct Place {
    pub layer: usize,
    /// How far along its layer its middle lies, from 0.
    pub offset: f64,
    breadth: f64,
    /// Its neighbours in the layer before and in the layer after.
    neighbours: [Vec<usize>; 2],
}

pub struct Layout {
    /// The nodes first, in their own order.
    pub places: Vec<Place>,
    /// The places that each edge goes through, its ends included.
    pub routes: Vec<Vec<usize>>,
    pub breadth: f64,
}

/// The layer of each node: the length of the longest path to it from node 0 that doesn't go round a cycle.
pub fn layers(nodes: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut targets = vec![Vec::new(); nodes];
    edges.iter().for_each(|&(from, to)| targets[from].push(to));
    let (mut seen, mut finished, mut stack) = (vec![false; nodes], Vec::new(), vec![(0, targets[0].iter())]);
    seen[0] = true;
    while let Some((node, rest)) = stack.last_mut() {
        match rest.find(|&&target| !seen[target]) {
            Some(&target) => {
                seen[target] = true;
                stack.push((target, targets[target].iter()));
            }
            None => {
                finished.push(*node);
                stack.pop();
            }
        }
    }
    let (mut layers, mut passed) = (vec![0; nodes], vec![false; nodes]);
    for &node in finished.iter().rev() {
        passed[node] = true;
        for &target in targets[node].iter().filter(|&&target| !passed[target]) {
            layers[target] = layers[target].max(layers[node] + 1);
        }
    }
    layers
}

impl Layout {
    /// Lays out nodes that lie in `layers` and take `breadths` of room there.
    pub fn new(layers: &[usize], breadths: impl Iterator<Item = f64>, edges: &[(usize, usize)]) -> Self {
        let place = |layer, breadth| Place { layer, offset: 0.0, breadth, neighbours: Default::default() };
        let mut places: Vec<Place> = layers.iter().zip(breadths).map(|(&layer, room)| place(layer, room)).collect();
        let mut routes = Vec::new();
        for &(from, to) in edges {
            let (upper, lower) = if layers[from] <= layers[to] { (from, to) } else { (to, from) };
            let first = places.len();
            places.extend((layers[upper] + 1..layers[lower]).map(|layer| place(layer, LANE)));
            let mut route: Vec<usize> = [upper].into_iter().chain(first..places.len()).chain([lower]).collect();
            for step in route.windows(2).filter(|_| from != to) {
                places[step[0]].neighbours[1].push(step[1]);
                places[step[1]].neighbours[0].push(step[0]);
            }
            if upper != from {
                route.reverse();
            }
            routes.push(route);
        }
        let mut layout = Self { places, routes, breadth: 0.0 };
        layout.arrange(layers.iter().max().map_or(0, |last| last + 1));
        layout
    }

    fn arrange(&mut self, depth: usize) {
        let mut layers = vec![Vec::new(); depth];
        self.places.iter().enumerate().for_each(|(at, place)| layers[place.layer].push(at));
        layers.iter().for_each(|layer| self.pack(layer, &vec![0.0; layer.len()]));
        for sweep in 0..2 * SWEEPS {
            // The early sweeps look one way and reorder; the later ones only straighten.
            let sides = if sweep < SWEEPS { sweep % 2..=sweep % 2 } else { 0..=1 };
            for step in 0..depth {
                let layer = &mut layers[if sweep % 2 == 0 { step } else { depth - 1 - step }];
                let wish = |&at: &usize| self.mean_offset(at, &self.places[at].neighbours[sides.clone()]);
                if sweep < SWEEPS {
                    layer.sort_by(|one, other| wish(one).total_cmp(&wish(other)));
                }
                let wishes: Vec<f64> =
                    layer.iter().map(|at| wish(at) * if sweep < SWEEPS { 0.5 } else { 1.0 }).collect();
                self.pack(layer, &wishes);
            }
        }
        let low = self.places.iter().map(|place| place.offset - place.breadth / 2.0).fold(f64::INFINITY, f64::min);
        self.places.iter_mut().for_each(|place| place.offset -= low);
        self.breadth = self.places.iter().map(|place| place.offset + place.breadth / 2.0).fold(0.0, f64::max);
    }

    fn mean_offset(&self, at: usize, neighbours: &[Vec<usize>]) -> f64 {
        match neighbours.iter().map(Vec::len).sum::<usize>() {
            0 => self.places[at].offset,
            count => neighbours.iter().flatten().map(|&other| self.places[other].offset).sum::<f64>() / count as f64,
        }
    }

    /// Puts a layer's places as near their wishes as their order and breadths allow, by pooling adjacent violators.
    fn pack(&mut self, layer: &[usize], wishes: &[f64]) {
        let (mut pools, mut taken) = (Vec::<(f64, usize)>::new(), 0.0);
        for (&at, wish) in layer.iter().zip(wishes) {
            let place = &mut self.places[at];
            place.offset = taken + place.breadth / 2.0;
            taken += place.breadth;
            let (mut sum, mut count) = (wish - place.offset, 1);
            while let Some((before, size)) = pools.pop_if(|(before, size)| *before / *size as f64 > sum / count as f64)
            {
                (sum, count) = (sum + before, count + size);
            }
            pools.push((sum, count));
        }
        let shifts = pools.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count));
        layer.iter().zip(shifts).for_each(|(&at, shift)| self.places[at].offset += shift);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_never_overlap_and_edges_move_one_layer_at_a_time() {
        let edges: Vec<_> = (0..40).flat_map(|at| [(at, (at + 1) % 40), (at, at * at % 40), (at / 3, at)]).collect();
        let layout = Layout::new(&layers(40, &edges), std::iter::repeat(30.0), &edges);
        for (at, one) in layout.places.iter().enumerate() {
            for other in layout.places[..at].iter().filter(|other| other.layer == one.layer) {
                assert!((one.offset - other.offset).abs() > (one.breadth + other.breadth) / 2.0 - 1e-6);
            }
        }
        for (route, &(from, to)) in layout.routes.iter().zip(&edges) {
            assert_eq!((route[0], route[route.len() - 1]), (from, to));
            let mut steps =
                route.windows(2).map(|step| layout.places[step[0]].layer.abs_diff(layout.places[step[1]].layer));
            assert!(steps.all(|layers| layers == usize::from(from != to)));
        }
    }
}

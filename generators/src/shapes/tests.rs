//! What makes each shape that shape. That they obey predicates is tested through whole specs.

use std::collections::HashSet;

use caseforge_validators::ir::GraphRules;

use super::arrays::{Array, fit_sum};
use super::graphs::{Graph, relabel, with_shape};
use super::{Shape, grids, points, strings, trees};
use crate::random::{Density, Random, Scramble};

#[test]
fn a_scramble_is_a_permutation() {
    for size in [1, 2, 17, 1000] {
        let scramble = Scramble::new(size, &mut Random::new(size));
        assert_eq!(
            (0..size).map(|at| scramble.at(at)).collect::<HashSet<_>>(),
            (0..size).collect()
        );
    }
}

#[test]
fn arrays_have_their_shapes() {
    let (low, high) = (-1_000_000_000, 1_000_000_000);
    let sample = |shape| {
        Array { length: 2000, low, high, distinct: false }.sample(
            shape,
            Some(3),
            &mut Random::new(1),
        )
    };
    let kinds = |shape| HashSet::<i64>::from_iter(sample(shape));
    assert!(sample(Shape::Sorted).is_sorted() && sample(Shape::Reversed).iter().rev().is_sorted());
    assert_eq!(
        [Shape::Constant, Shape::Few, Shape::Uniform].map(|shape| kinds(shape).len()),
        [1, 3, 2000]
    );
    assert_eq!(kinds(Shape::Extremes), [low, low + 1, high - 1, high].into());
    assert!(
        sample(Shape::Zigzag)
            .windows(3)
            .all(|three| (three[0] < three[1]) == (three[1] > three[2]))
    );
    assert_eq!(kinds(Shape::Permutation), (1..=2000).collect());
    assert_eq!(kinds(Shape::AntiHash).iter().filter(|&value| value % 2357 == 0).count(), 2000);
    for target in [-7, 0, 1_999_999_999_999] {
        let mut values = sample(Shape::Uniform);
        fit_sum(&mut values, low, high, target);
        assert_eq!(values.iter().sum::<i64>(), target as i64);
    }
}

#[test]
fn strings_have_their_shapes() {
    let sample =
        |shape, letters: &[u8]| strings::sample(shape, 8, letters, Some(3), &mut Random::new(2));
    let pattern = |word: Vec<u8>| {
        word.iter().map(|&letter| if letter == word[0] { 'a' } else { 'b' }).collect::<String>()
    };
    assert_eq!(
        [Shape::Fibonacci, Shape::ThueMorse, Shape::Constant]
            .map(|shape| pattern(sample(shape, b"xyz"))),
        ["abaababa", "abbabaab", "aaaaaaaa"]
    );
    let [periodic, palindrome] =
        [Shape::Periodic, Shape::Palindrome].map(|shape| sample(shape, b"abcdefgh"));
    assert!(periodic[3..] == periodic[..5] && palindrome.iter().eq(palindrome.iter().rev()));
    assert_eq!(
        [sample(Shape::Nested, b"()"), sample(Shape::Flat, b"()")],
        [b"(((())))", b"()()()()"]
    );
    let random = &mut Random::new(3);
    let all: HashSet<_> =
        (0..300).map(|_| strings::sample(Shape::Brackets, 8, b"()", None, random)).collect();
    assert_eq!(all.len(), 14);
}

#[test]
fn trees_have_their_depths() {
    for (shape, expected) in [
        (Shape::Uniform, 30..=500),
        (Shape::Shallow, 10..=30),
        (Shape::Path, 4095..=4095),
        (Shape::Star, 1..=1),
        (Shape::Caterpillar, 2047..=2048),
        (Shape::Binary, 12..=12),
        (Shape::Broom, 2048..=2048),
        (Shape::Deep, 1200..=1500),
    ] {
        let mut depths = vec![0];
        for parent in trees::parents(shape, 4096, &mut Random::new(4)) {
            depths.push(depths[parent as usize] + 1);
        }
        assert!(expected.contains(depths.iter().max().unwrap()), "{shape:?}");
    }
}

#[test]
fn graphs_have_their_shapes() {
    let rules =
        GraphRules { no_loops: true, no_repeats: true, one_way: true, ..GraphRules::default() };
    let sample = |shape, edges| {
        Graph { vertices: 81, edges, rules: with_shape(rules, shape) }
            .sample(shape, &mut Random::new(5))
            .unwrap()
    };
    let degrees = |shape, edges| {
        let mut degrees = [0; 81];
        sample(shape, edges).as_flattened().iter().for_each(|&end| degrees[end as usize] += 1);
        HashSet::from(degrees)
    };
    assert_eq!(degrees(Shape::Cycle, 81), [2].into());
    assert_eq!(degrees(Shape::Dense, 45), [0, 9].into());
    assert_eq!(degrees(Shape::Uniform, 81 * 40), [80].into());
    assert_eq!(
        [degrees(Shape::Lattice, 144), degrees(Shape::AntiSpfa, 144)],
        [[2, 3, 4].into(), [2, 3, 4].into()]
    );
    assert!(!degrees(Shape::Connected, 80).contains(&0));
    assert!(sample(Shape::Bipartite, 999).iter().all(|[from, to]| from % 2 != to % 2));
    assert!(sample(Shape::Dag, 999).iter().all(|[from, to]| from < to));
}

#[test]
fn relabelling_looks_up_every_end() {
    for count in [1, 127, 128, 129, 1000] {
        let random = &mut Random::new(count);
        let vertices = count + 1;
        let edge = |_| [(); 2].map(|()| random.below(vertices) as u32);
        let mut edges: Vec<_> = (0..count).map(edge).collect();
        let mut labels = Vec::from_iter(0..vertices as u32);
        random.clone().shuffle(&mut labels);
        let plain: Vec<_> = edges.iter().map(|edge| edge.map(|end| labels[end as usize])).collect();
        relabel(&mut edges, vertices, random);
        assert_eq!(edges, plain);
    }
}

#[test]
fn grids_have_their_shares_of_wall() {
    let walls = |shape| {
        grids::walls(
            shape,
            (41, 41),
            Some(Density::ALL).filter(|_| shape == Shape::Maze),
            &mut Random::new(6),
        )
    };
    // A tree on 21 by 21 rooms opens each room and one wall fewer.
    assert_eq!(
        [Shape::Maze, Shape::Snake, Shape::Spiral].map(|shape| walls(shape).count(0..41, 0..41)),
        [41 * 41 - 881; 3]
    );
    assert_eq!(
        walls(Shape::Ring).count(0..41, 0..41) - walls(Shape::Ring).count(1..40, 1..40),
        160
    );
    assert!((100..800).contains(&walls(Shape::Rooms).count(0..41, 0..41)));
}

#[test]
fn points_fit_up_to_their_capacity() {
    let random = &mut Random::new(7);
    for shape in [Shape::Convex, Shape::General, Shape::Collinear] {
        for side in (2..200).chain([1001, 1360, 30_000]) {
            let count = points::capacity(shape, side) as usize;
            let points = points::sample(shape, count, [side as i64 - 1; 2], random)
                .unwrap_or_else(|| panic!("{shape:?} in {side}"));
            let turn = |p: &[points::Point]| {
                ((p[1][0] - p[0][0]) * (p[2][1] - p[0][1])
                    - (p[1][1] - p[0][1]) * (p[2][0] - p[0][0]))
                    .signum()
            };
            assert!(
                points.windows(3).map(turn).all(|turn| (turn == 0) == (shape == Shape::Collinear)
                    && (turn > 0 || shape != Shape::Convex))
            );
            assert!(points.as_flattened().iter().all(|at| (0..side as i64).contains(at)));
        }
    }
}

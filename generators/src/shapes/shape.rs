//! The shapes that a `spec` recipe can name. Each kind of value lists those that it takes.

macro_rules! shapes {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Shape { $($variant,)* }

        impl Shape {
            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

shapes! {
    // Arrays; some also serve for strings, words and reals.
    Uniform "uniform", Sorted "sorted", Reversed "reversed", Constant "constant", Few "few",
    Extremes "extremes", Zigzag "zigzag", Permutation "permutation", AntiHash "anti-hash",
    Blocks "blocks", Walk "walk", Mountain "mountain", Valley "valley",
    NearlySorted "nearly-sorted", Progression "progression", Pairs "pairs", Skewed "skewed",
    Pool "pool", Compact "compact", Opposites "opposites", OneCycle "one-cycle",
    LongHead "long-head", LongMiddle "long-middle", LongTail "long-tail",
    // Numbers, alone or in arrays.
    Small "small", Middle "middle", Large "large", Zero "zero", Powers "powers", Primes "primes",
    Semiprimes "semiprimes", Smooth "smooth", Multiples "multiples", Carries "carries",
    Squares "squares", Products "products",
    // The weights of a graph.
    Potential "potential",
    // Ranges; also `Nested`.
    Short "short", Long "long", Whole "whole", Touching "touching", Disjoint "disjoint",
    Staggered "staggered", Prefixes "prefixes", Suffixes "suffixes",
    // An array that is steered to an end of its range. No field lists these.
    Min "min", Max "max",
    // Strings.
    Periodic "periodic", Palindrome "palindrome", Fibonacci "fibonacci", ThueMorse "thue-morse",
    Brackets "brackets", Nested "nested", Flat "flat",
    // Trees.
    Shallow "shallow", Path "path", Star "star", Caterpillar "caterpillar", Binary "binary",
    Broom "broom", Deep "deep",
    // Graphs.
    Sparse "sparse", Dense "dense", Connected "connected", Dag "dag", Bipartite "bipartite",
    Cycle "cycle", Lattice "lattice", AntiSpfa "anti-spfa", Complete "complete", Band "band",
    Components "components", Functional "functional", Eulerian "eulerian", Parallel "parallel",
    Relaxation "relaxation",
    // Grids.
    Density "density", Maze "maze", Snake "snake", Spiral "spiral", Rooms "rooms", Ring "ring",
    // Points.
    Convex "convex", Collinear "collinear", General "general", TwoLines "two-lines",
}

//! The families of prison-break.

mod file;
mod layouts;
mod map;
mod traps;

use crate::{
    Family, Parameter,
    shapes::{DIRECTION, MIRROR},
};
use file::{MAX_SIDE, maps};

const T: Parameter = Parameter::integer("t", 1..=100, "10", "maps in the file");
const H: Parameter = Parameter::integer("h", 2..=MAX_SIDE, "min..max", "rows of each map");
const W: Parameter = Parameter::integer("w", 2..=MAX_SIDE, "min..max", "columns of each map");
const WALLS: Parameter = Parameter::density("walls", "0.1..0.4", "share of cells that are walls");
const DOORS: Parameter =
    Parameter::density("doors", "0.2..0.8", "share of the other cells that are doors");
const EXITS: Parameter = Parameter::integer(
    "exits",
    1..=MAX_SIDE,
    "1..3",
    "doors in the outer wall, as far as they fit",
);
const SIDE: Parameter = Parameter { about: "the side on which the way out lies", ..DIRECTION };

pub(crate) static FAMILIES: &[Family] = &[
    Family {
        name: "random",
        about: "scattered walls and doors, with an open border",
        parameters: &[T, H, W, WALLS, DOORS],
        prepare: |arguments| maps(arguments, (2, 2), layouts::scattered),
    },
    Family {
        name: "ring",
        about: "scattered walls and doors inside an outer wall with a few doors",
        parameters: &[T, H, W, WALLS, DOORS, EXITS, SIDE, MIRROR],
        prepare: |arguments| maps(arguments, (3, 4), layouts::ring),
    },
    Family {
        name: "maze",
        about: "a maze with doors in its corridors, inside an outer wall",
        parameters: &[
            T,
            H,
            W,
            DOORS,
            Parameter::density("loops", "0..0.2", "share of the maze's walls that are opened"),
            EXITS,
            SIDE,
            MIRROR,
        ],
        prepare: |arguments| maps(arguments, (5, 5), layouts::maze),
    },
    Family {
        name: "snake",
        about: "one long corridor of doors, with a prisoner at its far end",
        parameters: &[
            T,
            H,
            W,
            DOORS.with_default("1"),
            Parameter::choice(
                "shape",
                &["rows", "spiral", "stairs"],
                "rows",
                "how the corridor winds; stairs is longest",
            ),
            Parameter::choice(
                "second",
                &["beside", "random"],
                "beside",
                "where the second prisoner is",
            ),
            SIDE,
            MIRROR,
        ],
        prepare: |arguments| maps(arguments, (5, 5), layouts::snake),
    },
    Family {
        name: "free-snake",
        about: "a corridor without doors that winds between rows of doors",
        parameters: &[T, H, W, SIDE, MIRROR],
        prepare: |arguments| maps(arguments, (5, 5), layouts::free_snake),
    },
    Family {
        name: "all-doors",
        about: "every cell but the prisoners' is a door",
        parameters: &[T, H, W],
        prepare: |arguments| maps(arguments, (2, 2), layouts::all_doors),
    },
    Family {
        name: "sealed",
        about: "a room that nobody can reach, beside prisoners who need a door",
        parameters: &[
            T,
            H,
            W,
            DOORS,
            Parameter::choice("room", &["floor", "door"], "any", "what fills the sealed room"),
            SIDE,
            MIRROR,
        ],
        prepare: |arguments| maps(arguments, (3, 6), traps::sealed),
    },
    Family {
        name: "junction",
        about: "two corridors with doors meet, and a third leads out",
        parameters: &[
            T,
            H,
            W,
            DOORS,
            Parameter::choice("on", &["door", "floor"], "any", "the cell where they meet"),
            SIDE,
            MIRROR,
        ],
        prepare: |arguments| maps(arguments, (7, 3), traps::junction),
    },
    Family {
        name: "separate",
        about: "the prisoners do best to leave by opposite sides",
        parameters: &[
            T,
            H,
            W,
            DOORS,
            Parameter::choice("divider", &["wall", "door"], "any", "what lies between them"),
            SIDE,
            MIRROR,
        ],
        prepare: |arguments| maps(arguments, (3, 6), traps::separate),
    },
    Family {
        name: "exit",
        about: "an outer wall with one way out, on a chosen side or by a corner",
        parameters: &[
            T,
            H,
            W,
            WALLS,
            DOORS,
            Parameter::choice(
                "at",
                &["middle", "end", "corner"],
                "any",
                "its place along the side; corner opens the corner cell too",
            ),
            Parameter::choice("gate", &["door", "floor"], "any", "what the way out is"),
            SIDE,
            MIRROR,
        ],
        prepare: |arguments| maps(arguments, (3, 4), layouts::exit),
    },
    Family {
        name: "border",
        about: "a prisoner stands on the border, hemmed in by walls or doors",
        parameters: &[
            T,
            H,
            W,
            WALLS,
            DOORS,
            Parameter::choice("at", &["side", "corner"], "any", "where that prisoner stands"),
            Parameter::choice(
                "second",
                &["border", "random"],
                "any",
                "where the second prisoner is",
            ),
            SIDE,
            MIRROR,
        ],
        prepare: |arguments| maps(arguments, (2, 2), layouts::border),
    },
    Family {
        name: "long-way",
        about: "a short route through doors, each with a long free way around it",
        parameters: &[T, H, W, SIDE, MIRROR],
        prepare: |arguments| maps(arguments, (4, 10), traps::long_way),
    },
    Family {
        name: "joint-route",
        about: "the best route for the two together is the best for neither alone",
        parameters: &[T, H, W, SIDE, MIRROR],
        prepare: |arguments| maps(arguments, (15, 5), traps::joint_route),
    },
    Family {
        name: "slow-relaxation",
        about: "hundreds of ever longer, ever cheaper routes into a hall, each of which a FIFO queue follows",
        parameters: &[T, H, W, SIDE, MIRROR],
        prepare: |arguments| maps(arguments, (8, 10), traps::slow_relaxation),
    },
    Family {
        name: "mixed",
        about: "each map comes from another family that fits its size",
        parameters: &[
            T.with_default("100"),
            H,
            W,
            Parameter::choice(
                "order",
                &["random", "shrinking", "growing", "alternating"],
                "random",
                "the order of the maps by area",
            ),
        ],
        prepare: file::mixed,
    },
];

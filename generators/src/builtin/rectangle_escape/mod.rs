//! The families of rectangle-escape.

mod board;
mod layouts;

use crate::{
    Family, Parameter,
    shapes::{self, DIRECTION, MIRROR},
};
use board::{MAX_SIDE, Need, boards};

const N: Parameter = Parameter::integer("n", 2..=MAX_SIDE, "min..max", "rows of the grid");
const M: Parameter = Parameter::integer("m", 2..=MAX_SIDE, "min..max", "columns of the grid");
const H: Parameter = Parameter::integer("h", 1..=MAX_SIDE, "1..8", "height of the rectangle");
const W: Parameter = Parameter::integer("w", 1..=MAX_SIDE, "1..8", "width of the rectangle");
const DENSITY: Parameter = Parameter::density("density", "0..0.2", "share of cells that are walls");
const NO_WALLS: Parameter = DENSITY.with_default("0");

const PLACES: &[&str] = &[
    "top-left",
    "top",
    "top-right",
    "left",
    "centre",
    "right",
    "bottom-left",
    "bottom",
    "bottom-right",
    "random",
];
const START: Parameter = Parameter::choice("start", PLACES, "random", "where the rectangle starts");
const FINISH: Parameter = Parameter::choice("finish", PLACES, "random", "where it has to go");
const ROUTE: Parameter = Parameter::choice(
    "route",
    &["carved", "chance"],
    "carved",
    "clear a winding route, or leave it to chance",
);
const WAY: Parameter =
    Parameter::choice("way", &["open", "sealed"], "open", "whether the finish can be reached");

/// Room for the rectangle.
const ONE: Need = Need::new(1, 0);
/// Room for the rectangle on both sides of a wall.
const TWO: Need = Need::new(2, 1);

pub(crate) static FAMILIES: &[Family] = &[
    Family {
        name: "random",
        about: "scattered walls, with the start and the finish cleared",
        parameters: &[N, M, H, W, DENSITY, START, FINISH, ROUTE],
        prepare: |arguments| boards(arguments, (ONE, ONE), layouts::scattered),
    },
    Family {
        name: "open",
        about: "no walls at all",
        parameters: &[
            N,
            M,
            H,
            W,
            START.with_default("top-left"),
            FINISH.with_default("bottom-right"),
        ],
        prepare: |arguments| boards(arguments, (ONE, ONE), layouts::open),
    },
    Family {
        name: "maze",
        about: "a maze whose corridors just fit the rectangle",
        parameters: &[
            N,
            M,
            H,
            W,
            Parameter::density("loops", "0", "share of the maze's walls that are opened"),
            DIRECTION,
            MIRROR,
        ],
        prepare: |arguments| boards(arguments, (TWO, TWO), layouts::maze),
    },
    Family {
        name: "snake",
        about: "one corridor, just wide enough, that runs to and fro",
        parameters: &[N, M, H, W, DIRECTION, MIRROR],
        prepare: |arguments| {
            boards(arguments, (TWO, TWO), |board| shapes::snake(&mut board.canvas, board.block))
        },
    },
    Family {
        name: "spiral",
        about: "one corridor, just wide enough, along all four edges and on to the middle",
        parameters: &[N, M, H, W, DIRECTION, MIRROR],
        prepare: |arguments| {
            boards(arguments, (TWO, TWO), |board| shapes::spiral(&mut board.canvas, board.block))
        },
    },
    Family {
        name: "stairs",
        about: "a diagonal snake for a 1x1 rectangle, with an answer near two thirds of n*m",
        parameters: &[N, M, DIRECTION, MIRROR],
        prepare: |arguments| {
            boards(arguments, (ONE, ONE), |board| shapes::stairs(&mut board.canvas))
        },
    },
    Family {
        name: "detour",
        about: "the start lies in a cup that opens away from the finish",
        parameters: &[N, M, H, W, DIRECTION, MIRROR],
        prepare: |arguments| boards(arguments, (Need::new(2, 2), Need::new(3, 1)), layouts::detour),
    },
    Family {
        name: "narrow-gap",
        about: "a wall across the grid, with gaps one cell too narrow along it and at its ends",
        parameters: &[N, M, H, W, WAY, DIRECTION, MIRROR],
        prepare: |arguments| boards(arguments, (Need::new(2, 0), TWO), layouts::narrow_gap),
    },
    Family {
        name: "lone-wall",
        about: "a single wall cell on the straight route, to be stepped around",
        parameters: &[
            N,
            M,
            H,
            W,
            Parameter::choice(
                "touch",
                &["first", "middle", "last"],
                "any",
                "the cell of the leading side that meets it",
            ),
            DIRECTION,
        ],
        prepare: |arguments| boards(arguments, (Need::new(2, 0), TWO), layouts::lone_wall),
    },
    Family {
        name: "cage",
        about: "the start is fenced in by gates that each hold one wall cell, for every side and corner",
        parameters: &[N, M, H, W],
        prepare: |arguments| boards(arguments, (Need::new(5, 4), Need::new(5, 4)), layouts::cage),
    },
    Family {
        name: "half-solid",
        about: "the half of the grid behind the start is all wall, and the other half is open",
        parameters: &[N, M, H, W, WAY, DIRECTION, MIRROR],
        prepare: |arguments| {
            boards(arguments, (Need::new(1, 1), Need::new(2, 0)), layouts::half_solid)
        },
    },
    Family {
        name: "blocked-finish",
        about: "the finish covers exactly one wall cell",
        parameters: &[
            N,
            M,
            H,
            W,
            Parameter::choice("wall", PLACES, "any", "where in the finish the wall lies"),
        ],
        prepare: |arguments| boards(arguments, (ONE, Need::new(2, 0)), layouts::blocked_finish),
    },
    Family {
        name: "sealed-finish",
        about: "the finish is free, but a ring of wall surrounds it",
        parameters: &[N, M, H, W, NO_WALLS, DIRECTION, MIRROR],
        prepare: |arguments| boards(arguments, (ONE, TWO), layouts::sealed_finish),
    },
    Family {
        name: "same-place",
        about: "the start is the finish",
        parameters: &[N, M, H, W, DENSITY, START],
        prepare: |arguments| boards(arguments, (ONE, ONE), layouts::same_place),
    },
    Family {
        name: "thin-row",
        about: "scattered walls and a rectangle one cell high",
        parameters: &[
            N,
            M,
            W.with_default("2..max"),
            DENSITY.with_default("0..0.01"),
            START,
            FINISH,
            ROUTE,
        ],
        prepare: |arguments| boards(arguments, (ONE, ONE), layouts::scattered),
    },
    Family {
        name: "thin-column",
        about: "scattered walls and a rectangle one cell wide",
        parameters: &[
            N,
            M,
            H.with_default("2..max"),
            DENSITY.with_default("0..0.01"),
            START,
            FINISH,
            ROUTE,
        ],
        prepare: |arguments| boards(arguments, (ONE, ONE), layouts::scattered),
    },
    Family {
        name: "full-size",
        about: "the rectangle fills the grid; give h or w to leave it one axis to slide on",
        parameters: &[
            N,
            M,
            H.with_default("max"),
            W.with_default("max"),
            NO_WALLS,
            START,
            FINISH,
            ROUTE,
        ],
        prepare: |arguments| boards(arguments, (ONE, ONE), layouts::scattered),
    },
    Family {
        name: "extreme",
        about: "scattered walls, with each size at one end of its range",
        parameters: &[
            N,
            M,
            H.with_default("min..max"),
            W.with_default("min..max"),
            DENSITY,
            START,
            FINISH,
            ROUTE,
        ],
        prepare: |arguments| board::extreme_boards(arguments, (ONE, ONE), layouts::scattered),
    },
];

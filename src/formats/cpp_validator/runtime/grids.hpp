// Grids of integers or characters, and paths in them.
#pragma once
#include "arrays.hpp"

// A grid, or a rectangle of one. Its copies share its cells.
template <class T>
struct Grid {
    Array<T> store;
    size_t rows, columns, stride, corner;
    const T& operator()(size_t row, size_t column) const { return store[corner + row * stride + column]; }
};

template <class T, class Reader>
Grid<T> read_grid(Int rows, Int columns, Reader read_cell) {
    Grid<T> grid{{}, as_count(rows), as_count(columns), as_count(columns), 0};
    for (size_t row = 0; row < grid.rows; row++) {
        for (size_t column = 0; column < grid.columns; column++) grid.store.add(read_cell());
        end_line();
    }
    return grid;
}

inline Grid<long long> read_int_grid(const char* field, Int rows, Int columns, Int low, Int high) {
    return read_grid<long long>(rows, columns, [&] { return read_int(field, low, high); });
}

inline Grid<char> read_char_grid(const char* field, Int rows, Int columns, const Alphabet& alphabet) {
    return read_grid<char>(rows, columns, [&] {
        const char symbol = input.bytes[input.offset];
        if (!alphabet(symbol)) refuse_next(field, "one of the characters `" + std::string(alphabet.symbols) + "`");
        take_value(field, 1);
        return symbol;
    });
}

template <class T>
Grid<T> window(const Grid<T>& grid, Int top, Int bottom, Int left, Int right) {
    const Span rows(top, bottom, grid.rows), columns(left, right, grid.columns);
    return {grid.store, rows.length, columns.length, grid.stride, rows.start * grid.stride + columns.start};
}

inline Int cell(const Grid<long long>& grid, Int row, Int column) { return window(grid, row, row, column, column)(0, 0); }
inline Text cell(const Grid<char>& grid, Int row, Int column) { return {&window(grid, row, row, column, column)(0, 0), 1}; }

// Row by row.
template <class T>
Array<T> cells(const Grid<T>& grid) {
    if (grid.columns == grid.stride) return grid.store.substr(grid.corner, grid.rows * grid.columns);
    spend(grid.rows / 16);
    Array<T> result;
    for (size_t row = 0; row < grid.rows; row++) {
        for (size_t column = 0; column < grid.columns; column++) result.add(grid(row, column));
    }
    return result;
}

template <class T>
bool symmetric(const Grid<T>& grid) {
    if (grid.rows != grid.columns) return false;
    spend(grid.rows * grid.columns / 16);
    for (size_t row = 0; row < grid.rows; row++) {
        for (size_t column = 0; column < row; column++) {
            if (grid(row, column) != grid(column, row)) return false;
        }
    }
    return true;
}

// Which cells hold an integer, or one of some characters.
inline std::vector<bool> marked(const Grid<long long>& grid, Int wanted) {
    const Ints values = cells(grid);
    std::vector<bool> result;
    for (const long long value : paid(values)) result.push_back(value == wanted);
    return result;
}
inline std::vector<bool> marked(const Grid<char>& grid, Text wanted) {
    const Array<char> symbols = cells(grid);
    std::vector<bool> result;
    for (const char symbol : paid(symbols)) result.push_back(wanted.find(symbol) != Text::npos);
    return result;
}

inline Int count_in_grid(const Grid<char>& grid, Text wanted) {
    const std::vector<bool> found = marked(grid, wanted);
    return std::count(found.begin(), found.end(), true);
}

// Whether each of the starts has a path to one of the goals, by sides and around the walls.
inline bool have_paths(size_t columns, const std::vector<bool>& walls, const std::vector<bool>& starts,
                       const std::vector<bool>& goals) {
    std::vector<bool> reached(walls.size());
    std::vector<size_t> pending;
    const auto enter = [&](size_t place) {
        if (walls[place] || reached[place]) return;
        reached[place] = true;
        pending.push_back(place);
    };
    for (size_t place = 0; place < walls.size(); place++) {
        if (goals[place]) enter(place);
    }
    while (!pending.empty()) {
        const size_t place = pending.back();
        pending.pop_back();
        if (place % columns > 0) enter(place - 1);
        if (place % columns + 1 < columns) enter(place + 1);
        if (place >= columns) enter(place - columns);
        if (place + columns < walls.size()) enter(place + columns);
    }
    for (size_t place = 0; place < walls.size(); place++) {
        if (starts[place] && !reached[place]) return false;
    }
    return true;
}

template <class T, class Mark>
bool reaches(const Grid<T>& grid, Mark from, Mark to, Mark blocked) {
    return have_paths(grid.columns, marked(grid, blocked), marked(grid, from), marked(grid, to));
}

template <class T, class Mark>
bool reaches_border(const Grid<T>& grid, Mark from, Mark blocked) {
    std::vector<bool> border(grid.rows * grid.columns);
    for (size_t place = 0; place < border.size(); place++) {
        const size_t row = place / grid.columns, column = place % grid.columns;
        border[place] = row == 0 || column == 0 || row + 1 == grid.rows || column + 1 == grid.columns;
    }
    return have_paths(grid.columns, marked(grid, blocked), marked(grid, from), border);
}

template <class T, class Mark>
bool reaches_cell(const Grid<T>& grid, Int from_row, Int from_column, Int to_row, Int to_column, Mark blocked) {
    const auto only = [&](Int row, Int column) {
        const size_t place = Span(row, row, grid.rows).start * grid.columns + Span(column, column, grid.columns).start;
        std::vector<bool> result(grid.rows * grid.columns);
        result[place] = true;
        return result;
    };
    return have_paths(grid.columns, marked(grid, blocked), only(from_row, from_column), only(to_row, to_column));
}

template <class T, class Mark>
bool connected_grid(const Grid<T>& grid, Mark blocked) {
    const std::vector<bool> walls = marked(grid, blocked);
    std::vector<bool> open = walls, first(walls.size());
    open.flip();
    const size_t place = std::find(open.begin(), open.end(), true) - open.begin();
    if (place < first.size()) first[place] = true;
    return have_paths(grid.columns, walls, open, first);
}

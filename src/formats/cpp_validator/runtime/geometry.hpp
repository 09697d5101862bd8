// Predicates on points and segments. They are exact for all 64-bit coordinates.
#pragma once
#include <map>
#include <set>
#include <tuple>
#include "arrays.hpp"

using Point = std::pair<Wide, Wide>;

inline std::vector<Point> as_points(const Ints& x, const Ints& y) {
    same_length(paid(x).size(), paid(y).size());
    std::vector<Point> points;
    for (size_t place = 0; place < x.size(); place++) points.emplace_back(x[place], y[place]);
    return points;
}

inline Point direction(Point from, Point to) { return {to.first - from.first, to.second - from.second}; }

// The sign of the cross product. Each product fits 128 bits only without its sign.
inline int cross_sign(Point left, Point right) {
    const auto product = [](Wide a, Wide b) { return std::pair(order(a, 0) * order(b, 0), magnitude(a) * magnitude(b)); };
    const auto first = product(left.first, right.second), second = product(left.second, right.first);
    const int sign = (first > second) - (first < second);
    return first.first < 0 && second.first < 0 ? -sign : sign;
}

// 1 for a turn to the left, -1 for one to the right.
inline int turn_sign(Point first, Point second, Point third) {
    return cross_sign(direction(first, second), direction(first, third));
}

// Sorts the points after each point by their direction from it.
inline bool general_position(const Ints& x, const Ints& y) {
    std::vector<Point> points = as_points(x, y);
    spend(Unsigned(points.size()) * points.size());
    if (!distinct(x, y)) return false;
    std::sort(points.begin(), points.end());
    for (size_t centre = 0; centre < points.size(); centre++) {
        std::vector<Point> rays;
        for (size_t other = centre + 1; other < points.size(); other++) rays.push_back(direction(points[centre], points[other]));
        std::sort(rays.begin(), rays.end(), [](Point a, Point b) { return cross_sign(a, b) > 0; });
        const auto parallel = [](Point a, Point b) { return cross_sign(a, b) == 0; };
        if (std::adjacent_find(rays.begin(), rays.end(), parallel) != rays.end()) return false;
    }
    return true;
}

// Turning one way is not enough: a star does too, but goes right and left more than once.
inline bool convex_polygon(const Ints& x, const Ints& y) {
    const std::vector<Point> points = as_points(x, y);
    const size_t size = points.size();
    size_t left_turns = 0, right_turns = 0, leftmost = 0;
    for (size_t place = 0; place < size; place++) {
        const Point before = points[place], here = points[(place + 1) % size], after = points[(place + 2) % size];
        left_turns += turn_sign(before, here, after) > 0;
        right_turns += turn_sign(before, here, after) < 0;
        leftmost += here < before && here < after;
    }
    return std::max(left_turns, right_turns) == size && leftmost == 1;
}

// The area needs more than 128 bits, so its carries are counted.
inline bool counterclockwise(const Ints& x, const Ints& y) {
    const std::vector<Point> points = as_points(x, y);
    long long carries = 0;
    Wide area = 0;
    for (size_t place = 0; place < points.size(); place++) {
        const Point from = points[place], to = points[(place + 1) % points.size()];
        for (const Wide term : {from.first * to.second, -(from.second * to.first)}) {
            if (__builtin_add_overflow(area, term, &area)) carries += term > 0 ? 1 : -1;
        }
    }
    return carries > 0 || (carries == 0 && area > 0);
}

// A segment, or a side of a polygon, from its lesser end to its greater.
struct Side {
    Point start, end;
    size_t number;
    int height_of(const Side& later) const {
        const int sign = turn_sign(start, end, later.start);
        return sign != 0 ? sign : turn_sign(start, end, later.end);
    }
    // From below to above, for sides that the sweep line cuts and that have not crossed before it.
    bool operator<(const Side& other) const {
        const int sign = start >= other.start ? other.height_of(*this) : -height_of(other);
        return sign != 0 ? sign < 0 : number < other.number;
    }
    bool holds(Point point) const { return start < point && point < end && turn_sign(start, end, point) == 0; }
    bool divides(const Side& other) const { return turn_sign(start, end, other.start) * turn_sign(start, end, other.end) < 0; }
    // Whether they have a point in common, other than an end of both.
    bool meets(const Side& other) const {
        return holds(other.start) || holds(other.end) || other.holds(start) || other.holds(end) ||
               (divides(other) && other.divides(*this));
    }
};

// The sweep of Shamos and Hoey. No side may be a point, or a double of another.
inline bool no_two_meet(const std::vector<Side>& sides) {
    std::vector<std::tuple<Point, bool, size_t>> events;
    for (const Side& side : sides) {
        events.emplace_back(side.start, true, side.number);
        events.emplace_back(side.end, false, side.number);
    }
    std::sort(events.begin(), events.end());
    std::multiset<Side> cut;
    std::vector<std::multiset<Side>::iterator> places(sides.size());
    const auto meets_previous = [&](auto side) {
        return side != cut.begin() && side != cut.end() && side->meets(*std::prev(side));
    };
    for (const auto& [point, starts, number] : events) {
        if (starts) {
            places[number] = cut.insert(sides[number]);
            if (meets_previous(places[number]) || meets_previous(std::next(places[number]))) return false;
        } else if (meets_previous(cut.erase(places[number]))) {
            return false;
        }
    }
    return true;
}

inline std::vector<Side> as_sides(const std::vector<Point>& from, const std::vector<Point>& to) {
    same_length(from.size(), to.size());
    std::vector<Side> sides;
    for (size_t number = 0; number < from.size(); number++) {
        sides.push_back({std::min(from[number], to[number]), std::max(from[number], to[number]), number});
    }
    return sides;
}

inline bool simple_polygon(const Ints& x, const Ints& y) {
    const std::vector<Point> points = as_points(x, y);
    if (points.size() < 3 || !distinct(x, y)) return false;
    std::vector<Point> next = points;
    std::rotate(next.begin(), next.begin() + 1, next.end());
    return no_two_meet(as_sides(points, next));
}

inline bool have_distinct_ends(const std::vector<Side>& sides) {
    std::set<Point> ends;
    for (const Side& side : sides) ends.insert({side.start, side.end});
    return ends.size() == 2 * sides.size();
}

inline bool disjoint_segments(const Ints& x1, const Ints& y1, const Ints& x2, const Ints& y2) {
    const std::vector<Side> sides = as_sides(as_points(x1, y1), as_points(x2, y2));
    return have_distinct_ends(sides) && no_two_meet(sides);
}

inline bool non_crossing(const Ints& x1, const Ints& y1, const Ints& x2, const Ints& y2) {
    const std::vector<Side> sides = as_sides(as_points(x1, y1), as_points(x2, y2));
    std::set<std::pair<Point, Point>> seen;
    for (const Side& side : sides) {
        if (side.start == side.end || !seen.emplace(side.start, side.end).second) return false;
    }
    return no_two_meet(sides);
}

// Searches for each end among the segments of each direction.
inline bool non_touching(const Ints& x1, const Ints& y1, const Ints& x2, const Ints& y2) {
    const std::vector<Side> sides = as_sides(as_points(x1, y1), as_points(x2, y2));
    if (!have_distinct_ends(sides)) return false;
    const auto is_flatter = [](Point one, Point other) { return cross_sign(one, other) > 0; };
    std::map<Point, std::vector<Side>, decltype(is_flatter)> directions(is_flatter);
    for (const Side& side : sides) directions[direction(side.start, side.end)].push_back(side);
    spend(Unsigned(directions.size()) * sides.size());
    // Among parallel lines from the right to the left, and then along each.
    const auto is_before = [](const Side& side, Point point) {
        const int sign = turn_sign(side.start, side.end, point);
        return sign != 0 ? sign > 0 : side.start < point;
    };
    for (auto& entry : directions) {
        std::vector<Side>& parallel = entry.second;
        std::sort(parallel.begin(), parallel.end(), [&](auto& one, auto& other) { return is_before(one, other.start); });
        for (const Side& side : sides) {
            for (const Point& end : {side.start, side.end}) {
                const auto next = std::lower_bound(parallel.begin(), parallel.end(), end, is_before);
                if (next != parallel.begin() && std::prev(next)->holds(end)) return false;
            }
        }
    }
    return true;
}

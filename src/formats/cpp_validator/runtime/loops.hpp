// Loops over the input, folds, and the limits on their work.
#pragma once
#include <optional>
#include <vector>
#include "numbers.hpp"

inline size_t as_count(Int number) {
    if (number < 0 || number > SIZE_MAX) undefined("gives the count " + number.digits());
    return size_t(number.value);
}

// So many rounds, lines or elements.
struct Loop {
    Int index = 0;
    Int most;
    size_t round_start = SIZE_MAX;
    explicit Loop(Int rounds) : most(as_count(rounds)) {}
    bool goes_on() {
        static int empty_rounds = 0;
        if (input.offset == round_start && ++empty_rounds > 1000000) undecided("asks for too many empty rounds");
        round_start = input.offset;
        if (index == most) return false;
        index.value++;
        return true;
    }
};

// Where a loop without a count ends. Any whitespace will do, so that a fault in it is named as such.
struct Until {
    enum Way { END_OF_FILE, END_OF_LINE, LINE, TOKENS } way;
    Text sentinel = "";
    bool takes_empty_lines = false;
    Until with_empty_lines() const { return {way, sentinel, true}; }
    bool is_here() const {
        if (way == END_OF_FILE) return input.offset >= (takes_empty_lines ? input.bytes.size() : input.content_end);
        size_t offset = after_spaces(input.offset);
        if (way == END_OF_LINE) return is_line_end(offset);
        if (!input.mid_line && !takes_empty_lines) {
            const Text ahead = Text(input.bytes).substr(offset, 64);
            offset += std::min(ahead.size(), ahead.find_first_not_of(" \t\n\f\r"));
        }
        for (Text words = sentinel; !words.empty();) {
            const Text word = words.substr(0, words.find(' '));
            if (token_at(offset) != word) return false;
            offset = after_spaces(offset + word.size());
            words.remove_prefix(std::min(words.size(), word.size() + 1));
        }
        return way == TOKENS || is_line_end(offset);
    }
};

// A loop whose count is bounded, and not spelled in the input.
struct OpenLoop : Loop {
    const char* field;
    Int low, high;
    Until end;
    OpenLoop(const char* field, Int low, Int high, Until end)
        : Loop(min(max(high, 0), SIZE_MAX)), field(field), low(low), high(high), end(end) {}
    bool goes_on() {
        const bool more = !end.is_here();
        if (more && Loop::goes_on()) return true;
        if (more || index < low || index > high) {
            refuse_at(input.offset, field + std::string(": expected a count in ") + low.digits() + ".." + high.digits() +
                                        ", found " + (more ? "no" : "the") + " end after " + index.digits());
        }
        read_literal(end.sentinel);
        if (end.way == Until::LINE) end_line();
        return false;
    }
};

// A step is a round of a fold, a pair of points, or 16 elements that are passed over.
inline void spend(Unsigned steps) {
    static Unsigned left = 200000000;
    if (steps > left) undecided("takes more than the 200000000 steps allowed");
    left -= steps;
}

template <class Body>
bool any(Int low, Int high, Body holds) {
    if (low > high) return false;
    const Unsigned last = Unsigned(high.value) - Unsigned(low.value);
    spend(last);
    spend(1);
    bool found = false;
    for (Wide step = 0; !found && step <= Wide(last); step++) found = holds(low + step);
    return found;
}

template <class Body>
bool all(Int low, Int high, Body holds) {
    return !any(low, high, [&](Int counter) { return !holds(counter); });
}

template <class Body>
Int sum_over(Int low, Int high, Body term) {
    Int result = 0;
    any(low, high, [&](Int counter) {
        result = result + Int(term(counter));
        return false;
    });
    return result;
}

template <class Round, class Body>
Int total(const std::vector<Round>& rounds, Body term) {
    spend(rounds.size());
    Int result = 0;
    for (const Round& round : rounds) result = result + term(round);
    return result;
}

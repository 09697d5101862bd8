// Keeps what a condition in a loop would otherwise compute again.
#pragma once
#include <functional>
#include <set>
#include "grids.hpp"

// The counters and the states that a value depends on. While they stay, so does the value.
using Moment = std::initializer_list<Int>;

// Each `call` in the spec has a number, and so a memory, of its own.
template <int call, class Memory>
Memory& memory_at(Moment now) {
    static std::vector<Int> then;
    static Memory memory;
    if (!std::equal(now.begin(), now.end(), then.begin(), then.end())) then = now, memory = Memory();
    return memory;
}

template <int call, class Body>
const auto& remembered(Moment now, Body compute) {
    auto& value = memory_at<call, std::optional<decltype(compute())>>(now);
    if (!value) value = compute();
    return *value;
}

// A sum over a range that grows takes up where it left off.
template <int call, class Body>
Int running_sum(Moment now, Int low, Int high, Body term) {
    struct Done { Int low = 1, high = 0, value; };
    if (low > high) return 0;
    Done& done = memory_at<call, Done>(now);
    if (done.low != low || done.high > high) done = {low, high, sum_over(low, high, term)};
    if (done.high < high) done = {low, high, done.value + sum_over(done.high + 1, high, term)};
    return done.value;
}

// An index costs about as much as 8 passes, so it is built once they have been made.
template <class Entry>
struct LazyIndex {
    std::vector<Entry> entries;
    size_t scanned = 0;
    bool pays(size_t length, size_t size) { return length >= 64 && (scanned += length) / 8 >= size; }
};

// All or a part of an array that has an index.
struct Portion {
    Ints whole;
    Span span;
    Portion(Ints array, Int low, Int high) : whole(array), span(low, high, array.size()) {}
    Portion(Ints array) : Portion(array, 1, array.size()) {}
    Ints values() const { return whole.substr(span.start, span.length); }
};

// What `pass` gives for a portion, from a segment tree of `join`.
template <int call, class Pass, class Join>
Int from_segment_tree(Moment now, const Portion& portion, Pass pass, Join join) {
    auto& index = memory_at<call, LazyIndex<Int>>(now);
    const auto& [whole, span] = portion;
    const size_t size = whole.size();
    if (!index.pays(span.length, size)) return pass(portion.values());
    std::vector<Int>& nodes = index.entries;
    if (nodes.empty()) {
        nodes.resize(size);
        nodes.insert(nodes.end(), paid(whole).begin(), whole.end());
        for (size_t node = size - 1; node > 0; node--) nodes[node] = join(nodes[2 * node], nodes[2 * node + 1]);
    }
    size_t left = size + span.start, right = left + span.length;
    Int result = nodes[left++];
    for (; left < right; left /= 2, right /= 2) {
        if (left % 2) result = join(result, nodes[left++]);
        if (right % 2) result = join(result, nodes[--right]);
    }
    return result;
}

template <int call>
Int indexed_sum(Moment now, const Portion& portion) {
    return from_segment_tree<call>(now, portion, sum<long long>, std::plus<Int>());
}

template <int call>
Int indexed_least(Moment now, const Portion& portion) {
    return from_segment_tree<call>(now, portion, least, min);
}

template <int call>
Int indexed_greatest(Moment now, const Portion& portion) {
    return from_segment_tree<call>(now, portion, greatest, max);
}

// How often a value occurs in a portion, from the sorted places of all.
template <int call>
Int indexed_count(Moment now, const Portion& portion, Int wanted) {
    auto& index = memory_at<call, LazyIndex<std::pair<Wide, size_t>>>(now);
    const Ints& whole = portion.whole;
    const Span span = portion.span;
    if (!index.pays(span.length, whole.size())) return occurrences(portion.values(), wanted);
    auto& places = index.entries;
    if (places.empty()) {
        for (const long long value : paid(whole)) places.emplace_back(value, places.size());
        std::sort(places.begin(), places.end());
    }
    const auto before = [&](size_t end) { return std::lower_bound(places.begin(), places.end(), std::pair(wanted.value, end)); };
    return before(span.start + span.length) - before(span.start);
}

inline Ints word_codes(const Array<Word>& words) {
    Ints codes;
    for (const Word word : paid(words)) codes.add(word.place);
    return codes;
}

// A number for each character of a string, of several, or of a grid.
inline Ints character_codes(Text text, Ints codes = {}) {
    for (paid(text); !text.empty();) {
        long long code = 0;
        for (const unsigned char byte : take_character(text)) code = code << 8 | byte;
        codes.add(code);
    }
    return codes;
}
inline Ints character_codes(const Array<Text>& texts) {
    Ints codes;
    for (const Text text : paid(texts)) codes = character_codes(text, codes);
    return codes;
}
inline Ints character_codes(const Grid<char>& grid) {
    const Array<char> symbols = cells(grid);
    return character_codes(Text(symbols.data(), symbols.size()));
}

template <int call>
Int indexed_characters(Moment now, const Portion& portion, Text wanted) {
    const Ints codes = character_codes(wanted);
    Int result = 0;
    for (const long long code : std::set<long long>(codes.begin(), codes.end())) {
        result = result + indexed_count<call>(now, portion, code);
    }
    return result;
}

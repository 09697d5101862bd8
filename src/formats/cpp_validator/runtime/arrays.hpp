// Arrays and strings, their parts, and the functions on them.
#pragma once
#include <memory>
#include <numeric>
#include <type_traits>
#include "loops.hpp"
#include "texts.hpp"

// Its copies and parts share its elements. It grows only by what has been read.
template <class T>
struct Array {
    std::shared_ptr<std::vector<T>> shared = std::make_shared<std::vector<T>>();
    size_t first = 0, length = 0;
    void add(T element) {
        shared->push_back(std::move(element));
        length++;
    }
    T& back() const { return shared->back(); }
    size_t size() const { return length; }
    const T* data() const { return shared->data() + first; }
    const T* begin() const { return data(); }
    const T* end() const { return data() + length; }
    const T& operator[](size_t place) const { return data()[place]; }
    Array substr(size_t start, size_t taken) const { return {shared, first + start, taken}; }
};

using Ints = Array<long long>;

// Pays for a pass over an array or a string.
template <class Sequence>
const Sequence& paid(const Sequence& sequence) {
    spend(sequence.size() / 16);
    return sequence;
}

// Where `low..high`, which counts from 1, lies in something of that size.
struct Span {
    size_t start = 0, length = 0;
    Span(Int low, Int high, size_t size) {
        if (low > high) return;
        if (low < 1 || high > size) {
            undefined("asks for " + low.digits() + ".." + high.digits() + " of 1.." + std::to_string(size));
        }
        start = size_t(low.value - 1);
        length = size_t(high.value) - start;
    }
};

template <class Sequence>
Sequence part(const Sequence& whole, Int low, Int high) {
    const Span span(low, high, whole.size());
    return whole.substr(span.start, span.length);
}

template <class T>
const T& at(const Array<T>& array, Int index) { return array[Span(index, index, array.size()).start]; }
inline Int at(const Ints& array, Int index) { return array[Span(index, index, array.size()).start]; }

inline Text character(Text text, Int index) { return part(text, index, index); }

// The value of the line or the element that is being read.
template <class T>
const T& current(const Array<T>& array) { return array.back(); }
inline Int current(const Ints& array) { return array.back(); }

template <class Sequence>
Int len(const Sequence& sequence) { return sequence.size(); }

inline Array<Text> characters(Text text) {
    Array<Text> result;
    for (paid(text); !text.empty();) result.add(take_character(text));
    return result;
}

// The string that a run of characters was cut from.
inline Text rejoined(const Array<Text>& run) {
    if (run.size() == 0) return ""sv;
    const Text last = run[run.size() - 1];
    return {run[0].data(), size_t(last.data() - run[0].data()) + last.size()};
}

// The search of Knuth, Morris and Pratt.
inline bool has_substring(Text text, Text wanted) {
    std::vector<size_t> border(paid(wanted).size() + 1);
    const auto extended = [&](size_t length, char byte) {
        while (length > 0 && wanted[length] != byte) length = border[length];
        return length + (wanted[length] == byte);
    };
    for (size_t place = 1; place < wanted.size(); place++) border[place + 1] = extended(border[place], wanted[place]);
    size_t matched = 0;
    for (const char byte : paid(text)) {
        if (matched < wanted.size()) matched = extended(matched, byte);
    }
    return matched == wanted.size();
}

template <class T>
Array<T> joined(const Array<Array<T>>& rows) {
    Array<T> result;
    for (const Array<T>& row : paid(rows)) {
        for (const T& element : row) result.add(element);
    }
    return result;
}

inline void same_length(size_t left, size_t right) {
    if (left != right) undefined("pairs arrays of " + std::to_string(left) + " and " + std::to_string(right) + " elements");
}

// Makes a stored integer an Int, so that it compares with any number.
template <class T>
const T& widened(const T& value) { return value; }
inline Int widened(long long value) { return value; }

template <class T>
struct IsArray : std::false_type {};
template <class T>
struct IsArray<Array<T>> : std::true_type {};

// A comparison with an array must hold for each of its elements.
template <class Left, class Right, class Test>
bool every(const Left& left, const Right& right, Test holds) {
    if constexpr (IsArray<Left>::value && IsArray<Right>::value) {
        same_length(paid(left).size(), paid(right).size());
        return std::equal(left.begin(), left.end(), right.begin(), [&](auto& a, auto& b) { return every(a, b, holds); });
    } else if constexpr (IsArray<Left>::value) {
        return std::all_of(paid(left).begin(), left.end(), [&](auto& a) { return every(a, right, holds); });
    } else if constexpr (IsArray<Right>::value) {
        return std::all_of(paid(right).begin(), right.end(), [&](auto& b) { return every(left, b, holds); });
    } else {
        return holds(order(widened(left), widened(right)));
    }
}

inline bool is_less(int sign) { return sign < 0; }

inline bool is_at_most(int sign) { return sign <= 0; }

inline bool is_equal(int sign) { return sign == 0; }

inline bool is_unequal(int sign) { return sign != 0; }

inline bool is_at_least(int sign) { return sign >= 0; }

inline bool is_greater(int sign) { return sign > 0; }

// Each element compares so with the next.
template <class T, class Test>
bool ordered(const Array<T>& array, Test holds) {
    return every(part(array, 1, len(array) - 1), part(array, 2, len(array)), holds);
}

template <class T>
auto sum(const Array<T>& array) {
    return std::accumulate(paid(array).begin(), array.end(), std::decay_t<decltype(widened(array[0]))>());
}

inline Int least(const Ints& array) {
    if (array.size() == 0) undefined("takes the least of nothing");
    return *std::min_element(paid(array).begin(), array.end());
}

inline Int greatest(const Ints& array) {
    if (array.size() == 0) undefined("takes the greatest of nothing");
    return *std::max_element(paid(array).begin(), array.end());
}

// How many elements equal a value; or how many characters are among some.
template <class T, class Wanted>
Int occurrences(const Array<T>& array, Wanted wanted) {
    const auto matches = [&](const T& element) { return order(widened(element), wanted) == 0; };
    return std::count_if(paid(array).begin(), array.end(), matches);
}
inline Int occurrences(Text text, Text wanted) {
    size_t result = 0;
    for (paid(text); !text.empty();) result += wanted.find(take_character(text)) != Text::npos;
    return result;
}
inline Int occurrences(const Array<Text>& texts, Text wanted) {
    Int result = 0;
    for (const Text text : paid(texts)) result = result + occurrences(text, wanted);
    return result;
}

// How many different values an array has, or how many different tuples several have.
template <class First, class... Others>
Int different(const First& first, const Others&... others) {
    (same_length(first.size(), paid(others).size()), ...);
    const auto before = [&](size_t left, size_t right) {
        int sign = order(widened(first[left]), widened(first[right]));
        ((sign = sign != 0 ? sign : order(widened(others[left]), widened(others[right]))), ...);
        return sign < 0;
    };
    std::vector<size_t> places(paid(first).size());
    std::iota(places.begin(), places.end(), 0);
    std::sort(places.begin(), places.end(), before);
    const auto same = [&](size_t left, size_t right) { return !before(left, right); };
    return std::unique(places.begin(), places.end(), same) - places.begin();
}

template <class First, class... Others>
bool distinct(const First& first, const Others&... others) { return different(first, others...) == first.size(); }

inline bool primes(const Ints& array) { return std::all_of(paid(array).begin(), array.end(), prime); }

// Whether a value is one of so many from `first` on.
inline bool is_among(Int value, Int how_many, Int first) {
    return how_many > 0 && value >= first && Unsigned(value.value) - Unsigned(first.value) < Unsigned(how_many.value);
}

inline bool permutation(const Ints& array, Int first) {
    std::vector<bool> seen(array.size());
    for (const long long value : paid(array)) {
        if (!is_among(value, array.size(), first) || seen[size_t(value - first.value)]) return false;
        seen[size_t(value - first.value)] = true;
    }
    return true;
}

inline bool balanced(Text text) {
    std::vector<size_t> open;
    for (const char symbol : paid(text)) {
        const size_t opening = "([{"sv.find(symbol), closing = ")]}"sv.find(symbol);
        if (opening != Text::npos) open.push_back(opening);
        if (closing == Text::npos) continue;
        if (open.empty() || open.back() != closing) return false;
        open.pop_back();
    }
    return open.empty();
}

// Whether each interval runs forward, and starts at least `gap` after the one before it ends.
inline bool are_apart(const Ints& starts, const Ints& ends, int gap) {
    same_length(paid(starts).size(), paid(ends).size());
    std::vector<std::pair<Wide, Wide>> intervals;
    for (size_t place = 0; place < starts.size(); place++) {
        if (starts[place] > ends[place]) return false;
        intervals.emplace_back(starts[place], ends[place]);
    }
    std::sort(intervals.begin(), intervals.end());
    const auto meet = [&](auto one, auto next) { return next.first < one.second + gap; };
    return std::adjacent_find(intervals.begin(), intervals.end(), meet) == intervals.end();
}

inline bool disjoint_intervals(const Ints& starts, const Ints& ends) { return are_apart(starts, ends, 1); }

inline bool non_overlapping(const Ints& starts, const Ints& ends) { return are_apart(starts, ends, 0); }

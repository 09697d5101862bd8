// State that changes from line to line.
#pragma once
#include <deque>
#include <map>
#include <tuple>
#include "arrays.hpp"

// An integer, a word or a string in a state.
struct KeyPart {
    Wide number = 0;
    std::string text;
    KeyPart(Int value) : number(value.value) {}
    KeyPart(Text value) : text(value) {}
    KeyPart(Word value) : number(value.place), text(value.text) {}
    KeyPart(const Big& value) : text(value.digits) {}
    Word as_word() const { return {text, int(number)}; }
    bool operator<(const KeyPart& other) const { return std::tie(number, text) < std::tie(other.number, other.text); }
};

using Key = std::vector<KeyPart>;

template <class... Parts>
Key key_of(const Parts&... parts) { return {KeyPart(widened(parts))...}; }

// A set, a multiset, a stack, a queue, a deque or a map.
struct State {
    enum Kind { UNIQUE, COUNTED, IN_ORDER, VALUES } kind;
    std::map<Key, Wide> counts;  // The copies of each member, or a map's values.
    std::deque<Key> sequence;
    Wide sum_of_counts = 0, sum_of_members = 0, changes = 0;
    explicit State(Kind kind) : kind(kind) {}

    // No sum of such can overflow.
    static Wide narrow(Int value) {
        if (value < LLONG_MIN || value > LLONG_MAX) undecided("overflows the 64 bits of a state");
        return value.value;
    }
    void set_count(const Key& key, Wide count, bool stays) {
        const Wide more = count - count_of(key).value;
        sum_of_counts += more, changes++;
        if (more != 0 && kind != VALUES && key.size() == 1) sum_of_members += more * narrow(key[0].number);
        if (stays) counts[key] = count;
        else counts.erase(key);
    }
    void assign(const Key& key, Int value) { set_count(key, narrow(value), true); }
    void insert(const Key& key) { set_count(key, kind == UNIQUE ? 1 : count_of(key).value + 1, true); }
    void remove(const Key& key) {
        const Wide left = kind == VALUES ? 0 : std::max<Wide>(count_of(key).value - 1, 0);
        set_count(key, left, left > 0);
    }
    void push_front(const Key& key) { insert(key), sequence.push_front(key); }
    void push_back(const Key& key) { insert(key), sequence.push_back(key); }
    void pop_front() {
        if (!sequence.empty()) remove(sequence.front()), sequence.pop_front();
    }
    void pop_back() {
        if (!sequence.empty()) remove(sequence.back()), sequence.pop_back();
    }

    void clear() { counts.clear(), sequence.clear(), sum_of_counts = sum_of_members = 0, changes++; }
    void add(const Key& key) {
        if (kind == VALUES) assign(key_of(Int(counts.size() + 1)), key[0].number);
        else if (kind == IN_ORDER) push_back(key);
        else insert(key);
    }
    template <class First, class... Others>
    void fill(const First& first, const Others&... others) {
        (same_length(first.size(), others.size()), ...);
        spend(first.size());
        clear();
        for (size_t place = 0; place < first.size(); place++) add(key_of(first[place], others[place]...));
    }
    // The input does not hold these members, so each costs 40 steps.
    void fill_range(Int low, Int high) {
        clear();
        if (low <= high) spend(40 * Unsigned(narrow(high) - narrow(low) + 1));
        for (Int member = low; member <= high; member = member + 1) add(key_of(member));
    }

    bool contains(const Key& key) const { return counts.count(key); }
    Int count_of(const Key& key) const {
        const auto found = counts.find(key);
        return found == counts.end() ? 0 : found->second;
    }
    Int size() const { return kind == VALUES ? Wide(counts.size()) : sum_of_counts; }
    Int key_count() const { return counts.size(); }
    Int added_up() const { return kind == VALUES ? sum_of_counts : sum_of_members; }
    const State& filled() const {
        if (counts.empty()) undefined("asks for a member of an empty state");
        return *this;
    }
    const KeyPart& lowest() const { return filled().counts.begin()->first[0]; }
    const KeyPart& highest() const { return filled().counts.rbegin()->first[0]; }
    const KeyPart& front() const { return filled().sequence.front()[0]; }
    const KeyPart& back() const { return filled().sequence.back()[0]; }
};

template <class... Arrays>
State members_of(const Arrays&... arrays) {
    State members(State::UNIQUE);
    members.fill(arrays...);
    return members;
}

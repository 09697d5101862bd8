// Words, strings and regular expressions.
#pragma once
#include <array>
#include <initializer_list>
#include <vector>
#include "numbers.hpp"

inline bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

// Takes the first character of a text in UTF-8.
inline Text take_character(Text& text) {
    const Text first = text.substr(0, std::find_if(text.begin() + 1, text.end(), starts_character) - text.begin());
    text.remove_prefix(first.size());
    return first;
}

// One of a field's choices. Words are ordered as the spec lists them.
struct Word {
    Text text;
    int place;
    friend int order(Word left, Word right) { return left.place - right.place; }
    friend int order(Word left, Text right) { return left.text.compare(right); }
    friend int order(Text left, Word right) { return left.compare(right.text); }
};

inline Word read_word(const char* field, std::initializer_list<Text> choices) {
    const Text token = next_token(field);
    const auto found = std::find(choices.begin(), choices.end(), token);
    if (found == choices.end()) {
        std::string list;
        for (const Text choice : choices) list.append(list.empty() ? "one of " : ", ").append(choice);
        refuse_next(field, list);
    }
    take_value(field, token.size());
    return {token, int(found - choices.begin())};
}

struct Alphabet {
    Text symbols;
    std::array<bool, 256> allows{};
    explicit Alphabet(Text symbols) : symbols(symbols) {
        for (const unsigned char symbol : symbols) allows[symbol] = true;
    }
    bool operator()(unsigned char symbol) const { return allows[symbol]; }
    bool has_space() const { return allows[' ']; }
    bool matches(Text text) const {
        return std::all_of(text.begin(), text.end(), [this](unsigned char symbol) { return allows[symbol]; });
    }
    int after(int state, unsigned char symbol) const { return state && allows[symbol]; }
    bool ends_in(int state) const { return state; }
    std::string wording() const { return "a string over `" + std::string(symbols) + "`"; }
};

// A regular expression, as an automaton that starts in state 1. State 0 is dead.
struct Regex {
    struct Edge { int state, first, last, next; };
    Text description;
    std::vector<std::array<int, 256>> next;
    std::vector<bool> accepts;
    bool spaces = false;
    Regex(Text description, int states, std::initializer_list<int> accepting, std::initializer_list<Edge> edges)
        : description(description), next(states), accepts(states) {
        for (const int state : accepting) accepts[state] = true;
        for (const Edge& edge : edges) {
            for (int symbol = edge.first; symbol <= edge.last; symbol++) next[edge.state][symbol] = edge.next;
            spaces |= edge.first == ' ';
        }
    }
    bool has_space() const { return spaces; }
    bool matches(Text text) const {
        int state = 1;
        for (const unsigned char symbol : text) state = next[state][symbol];
        return accepts[state];
    }
    int after(int state, unsigned char symbol) const { return next[state][symbol]; }
    bool ends_in(int state) const { return accepts[state]; }
    std::string wording() const { return std::string(description); }
};

// A string that may have spaces takes the rest of its line. An empty one has no space before it.
template <class Pattern>
Text read_text(const char* field, const Pattern& pattern, Int shortest = 0, Int longest = LLONG_MAX) {
    const auto fits = [&](Text text) {
        const Int size = std::count_if(text.begin(), text.end(), starts_character);
        return shortest <= size && size <= longest && pattern.matches(text);
    };
    const bool spaces = pattern.has_space();
    const bool is_empty = spaces ? is_line_end(input.offset) : longest == 0 || is_line_end(after_spaces(input.offset));
    if (is_empty && fits(""sv)) return ""sv;
    size_t length = next_token(field).size();
    while (spaces && !is_line_end(input.offset + length)) length++;
    const Text text = Text(input.bytes).substr(input.offset, length);
    if (text.empty() || !fits(text)) {
        const std::string lengths = ", of length " + shortest.digits() + ".." + longest.digits();
        refuse_next(field, pattern.wording() + (longest == LLONG_MAX ? "" : lengths));
    }
    take_value(field, length);
    return text;
}

template <class Pattern>
Text read_int_or_text(const char* field, Int low, Int high, const Pattern& pattern, Int shortest = 0,
                      Int longest = LLONG_MAX) {
    const Text token = next_token(field);
    const Int size = std::count_if(token.begin(), token.end(), starts_character);
    const bool is_text = max(shortest, 1) <= size && size <= longest && pattern.matches(token);
    if (!is_text && !Spelling(token).is_integer_in(low, high)) {
        refuse_next(field, "an integer in " + low.digits() + ".." + high.digits() + " or " + pattern.wording());
    }
    take_value(field, token.size());
    return token;
}

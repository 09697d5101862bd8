// Values that signs join, as in `09:30`. Each ends where its kind does.
#pragma once
#include "texts.hpp"

inline Text unread() { return Text(input.bytes).substr(input.offset); }

inline void read_space(const char* field) {
    if (input.mid_line && !take_byte(' ')) refuse_next(field, "a space and a value");
}

inline void read_sign(Text sign) {
    if (unread().substr(0, sign.size()) != sign) refuse_next(nullptr, "`" + std::string(sign) + "`");
    take_value(input.last_field, sign.size());
}

// Makes the next value so many bytes long.
inline void cut_value(const char* field, size_t length) {
    if (length == 0) refuse_next(field, "a value");
    input.piece = length;
}

// Where the digits end that start so many bytes ahead.
inline size_t digits_end(size_t start) { return std::min(unread().size(), unread().find_first_not_of("0123456789", start)); }

inline size_t integer_length() {
    const size_t sign = input.bytes[input.offset] == '-';
    return digits_end(sign) > sign ? digits_end(sign) : 0;
}

inline size_t real_length() {
    const size_t whole = integer_length();
    return input.bytes[input.offset + whole] == '.' && digits_end(whole + 1) > whole + 1 ? digits_end(whole + 1) : whole;
}

inline size_t word_length(std::initializer_list<Text> choices) {
    size_t longest = 0;
    for (const Text choice : choices) {
        if (unread().substr(0, choice.size()) == choice) longest = std::max(longest, choice.size());
    }
    return longest;
}

// Of the longest string that matches and has at most so many characters.
template <class Pattern>
size_t text_length(const Pattern& pattern, Int most = LLONG_MAX) {
    size_t length = 0, longest = 0, size = 0;
    int state = 1;
    for (const char byte : unread()) {
        state = pattern.after(state, byte), size += starts_character(byte), length++;
        if (state == 0 || size > most) break;
        if (pattern.ends_in(state)) longest = length;
    }
    return longest;
}

// Exactly so many digits, with leading zeros.
inline long long read_digits(const char* field, Int low, Int high, size_t length) {
    const Text token = unread().substr(0, length);
    const bool fits = token.size() == length && token[0] != '-' && is_number(token);
    if (!fits || number_in(token) < low || number_in(token) > high) {
        const std::string range = low.digits() + ".." + high.digits();
        refuse_next(field, "an integer in " + range + " with " + std::to_string(length) + " digits");
    }
    take_value(field, length);
    return static_cast<long long>(number_in(token).value);
}

// Exact integers and decimal numbers, and how they are spelled.
#pragma once
#include <climits>
#include <cstdint>
#include "input.hpp"

using Wide = __int128_t;

using Unsigned = __uint128_t;

inline Unsigned magnitude(Wide value) { return value < 0 ? -Unsigned(value) : Unsigned(value); }

// An integer of 128 bits. An overflow refuses the input.
struct Int {
    Wide value;
    Int(Wide value = 0) : value(value) {}
    static void check(bool overflows) {
        if (overflows) undecided("overflows 128 bits");
    }
    static void check_division(Int left, Int right) {
        if (right == 0) undefined("divides by zero");
        check(right == -1 && magnitude(left.value) >> 127);
    }
    std::string digits() const {
        std::string text;
        for (Unsigned rest = magnitude(value); rest > 0 || text.empty(); rest /= 10) text += char('0' + rest % 10);
        if (value < 0) text += '-';
        return std::string(text.rbegin(), text.rend());
    }
    friend Int operator+(Int a, Int b) { check(__builtin_add_overflow(a.value, b.value, &a.value)); return a; }
    friend Int operator-(Int a, Int b) { check(__builtin_sub_overflow(a.value, b.value, &a.value)); return a; }
    friend Int operator*(Int a, Int b) { check(__builtin_mul_overflow(a.value, b.value, &a.value)); return a; }
    friend Int operator/(Int a, Int b) { check_division(a, b); return a.value / b.value; }
    friend Int operator%(Int a, Int b) { check_division(a, b); return a.value % b.value; }
    friend bool operator<(Int a, Int b) { return a.value < b.value; }
    friend bool operator<=(Int a, Int b) { return a.value <= b.value; }
    friend bool operator==(Int a, Int b) { return a.value == b.value; }
    friend bool operator!=(Int a, Int b) { return a.value != b.value; }
    friend bool operator>=(Int a, Int b) { return a.value >= b.value; }
    friend bool operator>(Int a, Int b) { return a.value > b.value; }
};

// Less than, equal to or greater than 0, as the first is to the second.
inline int order(Int left, Int right) { return (left > right) - (left < right); }
inline int order(Text left, Text right) { return left.compare(right); }

// C++ has no literals of more than 64 bits.
constexpr Wide long_number(Text digits) {
    const int sign = digits[0] == '-' ? -1 : 1;
    Wide value = 0;
    for (const char digit : digits.substr(sign < 0)) value = value * 10 + sign * (digit - '0');
    return value;
}

inline Int power(Int base, Int exponent) {
    if (exponent < 0) undefined("has a negative exponent");
    Int::check(exponent > UINT32_MAX);
    Int result = 1;
    for (Wide rest = exponent.value; rest > 0; rest >>= 1) {
        if (rest & 1) result = result * base;
        if (rest > 1) base = base * base;
    }
    return result;
}

inline Int absolute(Int number) { return number < 0 ? 0 - number : number; }

inline Int gcd(Int first, Int second) {
    Unsigned left = magnitude(first.value), right = magnitude(second.value);
    while (right != 0) std::swap(left %= right, right);
    Int::check(left >> 127);
    return Wide(left);
}

inline Int min(Int left, Int right) { return left < right ? left : right; }

inline Int max(Int left, Int right) { return left < right ? right : left; }

inline Int bits_and(Int left, Int right) { return left.value & right.value; }

inline Int bits_or(Int left, Int right) { return left.value | right.value; }

inline Int bits_xor(Int left, Int right) { return left.value ^ right.value; }

inline Int shifted_right(Int number, Int places) {
    if (places < 0) undefined("shifts by a negative number");
    return number.value >> int(min(places, 127).value);
}

inline Int shifted_left(Int number, Int places) {
    const Int result = places < 0 || places > 127 ? 0 : Wide(Unsigned(number.value) << int(places.value));
    Int::check(shifted_right(result, places) != number);
    return result;
}

inline Int popcount(Int number) {
    if (number < 0) undefined("counts the bits of a negative number");
    return __builtin_popcountll(uint64_t(number.value)) + __builtin_popcountll(uint64_t(number.value >> 64));
}

inline bool is_number(Text text) {
    text.remove_prefix(text.substr(0, 1) == "-");
    return !text.empty() && text.find_first_not_of("0123456789") == Text::npos;
}

inline Int number_in(Text text) {
    if (!is_number(text)) undefined("takes the number of a string that is none");
    const int sign = text[0] == '-' ? -1 : 1;
    Int value = 0;
    for (const char digit : text.substr(sign < 0)) value = value * 10 + sign * (digit - '0');
    return value;
}

// The Miller-Rabin test, with bases that make no mistake below 2^64.
inline bool prime(Int candidate) {
    if (candidate > UINT64_MAX) undecided("takes no more than 64 bits");
    if (candidate < 2) return false;
    const Unsigned number = candidate.value;
    const int twos = __builtin_ctzll(uint64_t(number - 1));
    for (const Unsigned base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (number % base == 0) return number == base;
        Unsigned value = 1, square = base;
        for (Unsigned rest = (number - 1) >> twos; rest > 0; rest >>= 1, square = square * square % number) {
            if (rest & 1) value = value * square % number;
        }
        bool passes = value == 1;
        for (int step = 0; step < twos; step++, value = value * value % number) passes |= value == number - 1;
        if (!passes) return false;
    }
    return true;
}

// A number has one spelling: no plus sign, no leading zero, no -0, and digits on both sides of a point.
struct Spelling {
    bool is_canonical, negative;
    Text whole, fraction;
    explicit Spelling(Text token) : negative(!token.empty() && token[0] == '-') {
        const auto are_digits = [](Text text) {
            for (const char byte : text) {
                if (byte < '0' || byte > '9') return false;
            }
            return !text.empty();
        };
        token.remove_prefix(negative);
        whole = token.substr(0, token.find('.'));
        const bool has_point = whole.size() < token.size();
        if (has_point) fraction = token.substr(whole.size() + 1);
        is_canonical = are_digits(whole) && (!has_point || are_digits(fraction)) &&
                       (whole[0] != '0' || whole.size() == 1) &&
                       !(negative && token.find_first_not_of("0.") == Text::npos);
    }
    bool is_short() const { return is_canonical && whole.size() <= 19 && fraction.size() <= 18; }
    // The number without its point, if it is short.
    Wide units() const {
        Wide value = 0;
        for (const char digit : whole) value = value * 10 + (digit - '0');
        for (const char digit : fraction) value = value * 10 + (digit - '0');
        return negative ? -value : value;
    }
    bool is_integer_in(Int low, Int high) const {
        if (!is_short() || !fraction.empty()) return false;
        const Wide value = units();
        return low <= value && value <= high && LLONG_MIN <= value && value <= LLONG_MAX;
    }
};

inline long long read_int(const char* field, Int low, Int high) {
    const Text token = next_token(field);
    const Spelling spelling(token);
    if (!spelling.is_integer_in(low, high)) refuse_next(field, "an integer in " + low.digits() + ".." + high.digits());
    take_value(field, token.size());
    return static_cast<long long>(spelling.units());
}

// Exactly units / 10^places.
struct Real {
    Int units;
    int places;
    Real(Int units = 0, Int places = 0) : units(units), places(int(places.value)) { Int::check(places > 38); }
    Int scaled(int more_places) const { return units * power(10, more_places - places); }
    // The whole part, and the rest in units of 10^-38.
    std::pair<Wide, Wide> key() const {
        const Wide unit = power(10, places).value;
        return {units.value / unit, units.value % unit * power(10, 38 - places).value};
    }
    std::string digits() const {
        std::string text = units.digits().substr(units < 0);
        if (int(text.size()) <= places) text = std::string(places + 1 - text.size(), '0') + text;
        if (places > 0) text.insert(text.size() - places, 1, '.');
        return (units < 0 ? "-" : "") + text;
    }
    friend Real operator+(Real a, Real b) {
        const int places = std::max(a.places, b.places);
        return Real(a.scaled(places) + b.scaled(places), places);
    }
    friend Real operator-(Real a, Real b) { return a + Real(0 - b.units, b.places); }
    friend Real operator*(Real a, Real b) { return Real(a.units * b.units, a.places + b.places); }
    friend Real power(Real base, Int exponent) { return Real(power(base.units, exponent), base.places * exponent); }
    friend int order(Real a, Real b) {
        const auto left = a.key(), right = b.key();
        return (left > right) - (left < right);
    }
};

inline Real read_real(const char* field, Real low, Real high, Int fewest, Int most) {
    const Text token = next_token(field);
    const Spelling spelling(token);
    const Real value = spelling.is_short() ? Real(spelling.units(), spelling.fraction.size()) : Real();
    if (!spelling.is_short() || order(value, low) < 0 || order(value, high) > 0 || value.places < fewest ||
        value.places > most) {
        refuse_next(field, "a real in " + low.digits() + ".." + high.digits() + " with " + fewest.digits() + ".." +
                               most.digits() + " decimals");
    }
    take_value(field, token.size());
    return value;
}

// An exact quotient. Its denominator is positive, and ten times that still fits.
struct Ratio {
    Int above, below;
    Ratio(Int whole) : above(whole), below(1) {}
    Ratio(Real real) : above(real.units), below(power(10, real.places)) {}
    Ratio(Int numerator, Int denominator) {
        if (denominator == 0) undefined("divides by zero");
        const Int common = gcd(numerator, denominator) * order(denominator, 0);
        above = numerator / common, below = denominator / common;
        Int::check(below > Wide(~Unsigned(0) / 20));
    }
    Ratio reduced() const { return {above, below}; }
    // The floor, and what is left of the numerator.
    std::pair<Wide, Wide> split() const {
        const Wide rest = above.value % below.value;
        return {above.value / below.value - (rest < 0), rest < 0 ? rest + below.value : rest};
    }
    // It compares with any real of an input as this does: the last digit of one that is cut off is never 0.
    Real decimal() const {
        auto [units, rest] = split();
        int places = 0;
        for (; rest != 0 && places < 19 && magnitude(units) < Unsigned(power(10, 37).value); places++) {
            units = units * 10 + rest * 10 / below.value;
            rest = rest * 10 % below.value;
        }
        return Real(units + (rest != 0 && units % 10 == 0), places);
    }
    friend Ratio operator+(Ratio a, Ratio b) {
        a = a.reduced(), b = b.reduced();
        return {a.above * b.below + b.above * a.below, a.below * b.below};
    }
    friend Ratio operator-(Ratio a, Ratio b) { return a + Ratio(0 - b.above, b.below); }
    friend Ratio operator*(Ratio a, Ratio b) {
        a = a.reduced(), b = b.reduced();
        return {a.above * b.above, a.below * b.below};
    }
    friend Ratio operator/(Ratio a, Ratio b) {
        a = a.reduced(), b = b.reduced();
        return {a.above * b.below, a.below * b.above};
    }
    friend Ratio power(Ratio base, Int exponent) { return {power(base.above, exponent), power(base.below, exponent)}; }
    // By their continued fractions, which cannot overflow.
    friend int order(Ratio a, Ratio b) {
        const auto left = a.split(), right = b.split();
        if (left.first != right.first || left.second == 0 || right.second == 0) return (left > right) - (left < right);
        a.above = a.below, a.below = left.second;
        b.above = b.below, b.below = right.second;
        return order(b, a);
    }
};

template <class Number>
Number real_absolute(Number number) { return order(number, Int(0)) < 0 ? Number(Int(0)) - number : number; }

// An integer of any size.
struct Big {
    std::string digits;
    explicit Big(Text digits) : digits(digits) {}
    Big(Int value) : digits(value.digits()) {}
    friend int order(const Big& a, const Big& b) {
        const bool negative = a.digits[0] == '-';
        if (negative != (b.digits[0] == '-')) return negative ? -1 : 1;
        const Text left = negative ? b.digits : a.digits, right = negative ? a.digits : b.digits;
        return left.size() == right.size() ? left.compare(right) : left.size() < right.size() ? -1 : 1;
    }
};

inline Int digit_count(const Big& number) { return number.digits.size() - (number.digits[0] == '-'); }

inline Big read_big(const char* field, const Big& low, const Big& high, const char* range) {
    const Text token = next_token(field);
    const Spelling spelling(token);
    const Big value(token);
    if (!spelling.is_canonical || !spelling.fraction.empty() || order(value, low) < 0 || order(value, high) > 0) {
        refuse_next(field, std::string("an integer in ") + range);
    }
    take_value(field, token.size());
    return value;
}

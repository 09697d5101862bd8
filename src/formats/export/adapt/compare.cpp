// Compares an output with the answer. A byte order mark and the CR of a CRLF never count.
// Run as `compare INPUT OUTPUT ANSWER SETTING...`, with settings such as `floats abs=1e-6 caseless`.
// Exit status 0 accepts, 1 refuses, and 3 is a judge error.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

enum class Unit { token, trimmed_line, exact_line };

Unit unit = Unit::token;
bool caseless, has_tolerance, tolerance_for_integers;
double absolute_tolerance, relative_tolerance;

void read_setting(const std::string& word) {
    if (word == "lines") unit = Unit::trimmed_line;
    if (word == "exact") unit = Unit::exact_line;
    caseless |= word == "caseless";
    has_tolerance |= word == "floats";
    tolerance_for_integers |= word == "integers";
    if (word.compare(0, 4, "abs=") == 0) absolute_tolerance = atof(word.c_str() + 4);
    if (word.compare(0, 4, "rel=") == 0) relative_tolerance = atof(word.c_str() + 4);
}

const char* const SPACES = " \t\n\v\f\r";
const char* const DIGITS = "0123456789";

void trim_end(std::string& text) { text.erase(text.find_last_not_of(SPACES) + 1); }

bool ends_with(const std::string& text, const std::string& end) {
    return text.size() >= end.size() && text.compare(text.size() - end.size(), end.size(), end) == 0;
}

// The pieces of a file that are compared one by one.
struct Pieces {
    std::string text;
    size_t place = 0;

    explicit Pieces(const char* path) {
        FILE* file = fopen(path, "rb");
        if (!file) {
            fprintf(stderr, "cannot read %s\n", path);
            exit(3);
        }
        char block[1 << 16];
        for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;) text.append(block, count);
        fclose(file);
        if (text.compare(0, 3, "\xEF\xBB\xBF") == 0) text.erase(0, 3);
        if (unit != Unit::exact_line) trim_end(text);
    }

    bool next(std::string& piece) {
        if (place >= text.size()) return false;
        size_t start = unit == Unit::token ? text.find_first_not_of(SPACES, place) : place;
        size_t end = unit == Unit::token ? text.find_first_of(SPACES, start) : text.find('\n', start);
        place = end == std::string::npos ? text.size() : end + (unit != Unit::token);
        piece.assign(text, start, place - start);
        if (unit == Unit::trimmed_line) trim_end(piece);
        if (ends_with(piece, "\r\n")) piece.erase(piece.size() - 2, 1);
        return true;
    }
};

std::string lowered(std::string token) {
    for (char& letter : token) letter += 'A' <= letter && letter <= 'Z' ? 'a' - 'A' : 0;
    return token;
}

// Only decimal notation counts: no hexadecimal, `inf` or `nan`.
bool parse_finite(const std::string& token, double& number) {
    char* end;
    number = strtod(token.c_str(), &end);
    return token.find_first_not_of("0123456789+-.eE") == std::string::npos && !*end && std::isfinite(number);
}

bool within_tolerance(const std::string& answer, const std::string& output) {
    double wanted, given;
    if (!parse_finite(answer, wanted) || !parse_finite(output, given)) return false;
    if (!tolerance_for_integers && answer.find_first_not_of(DIGITS, answer[0] == '-') == std::string::npos) {
        // Above 2^53 neighbouring integers share one double, so there the digits must agree too.
        bool same_digits = output.compare(0, answer.size(), answer) == 0 &&
                           output.find_first_not_of(".0", answer.size()) == std::string::npos;
        return wanted == given && (std::fabs(wanted) < 9e15 || same_digits);
    }
    double bound = std::max(absolute_tolerance, relative_tolerance * std::fabs(wanted));
    // The bound is included, and neither it nor the numbers are exact in binary.
    double rounding = 2 * DBL_EPSILON * std::max(std::max(std::fabs(wanted), std::fabs(given)), bound);
    return std::fabs(wanted - given) <= bound + rounding;
}

bool alike(const std::string& wanted, const std::string& given) {
    return wanted == given || (caseless && lowered(wanted) == lowered(given)) ||
           (has_tolerance && within_tolerance(wanted, given));
}

std::string described(bool is_there, const std::string& piece) {
    std::string start = piece.substr(0, 40);
    for (char& byte : start) byte = ' ' <= byte && byte <= '~' ? byte : '?';
    return is_there ? "`" + start + "`" : "the end of the output";
}

int main(int count, char** paths) {
    if (count < 4) return 3;
    for (int place = 4; place < count; place++) read_setting(paths[place]);
    Pieces output(paths[2]), answer(paths[3]);
    std::string wanted, given;
    for (long number = 1;; number++) {
        bool is_wanted = answer.next(wanted), is_given = output.next(given);
        if (!is_wanted && !is_given) return 0;
        if (is_wanted && is_given && alike(wanted, given)) continue;
        fprintf(stderr, "%s %ld: expected %s, found %s\n", unit == Unit::token ? "token" : "line", number,
                described(is_wanted, wanted).c_str(), described(is_given, given).c_str());
        return 1;
    }
}

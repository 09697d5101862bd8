// The input's bytes, its separators, and how it is refused.
#pragma once
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

extern const int VALID, INVALID;
extern const char* const REFUSAL;

using Text = std::string_view;
using namespace std::string_view_literals;

struct Input {
    std::string bytes;
    size_t offset = 0;
    size_t content_end = 0;  // Only whitespace is left from here on.
    bool mid_line = false;   // The next token needs a space before it.
    size_t piece = 0;        // The length of the next value, where signs and not spaces surround it.
    const char* last_field = nullptr;
    const char* open_rule = nullptr;
};

inline Input input;

[[noreturn]] inline void refuse_at(size_t offset, const std::string& message) {
    const Text before = Text(input.bytes).substr(0, offset);
    const size_t line = 1 + std::count(before.begin(), before.end(), '\n');
    const size_t column = offset - (before.rfind('\n') + 1) + 1;
    const std::string place = "line " + std::to_string(line) + ", column " + std::to_string(column);
    std::fprintf(stderr, "%s%s: %s\n", REFUSAL, place.c_str(), message.c_str());
    std::exit(INVALID);
}

// Blames what was read last.
[[noreturn]] inline void refuse_so_far(const std::string& message) {
    refuse_at(input.offset - (input.offset > 0 && !input.mid_line), message);
}

// An expression has no value for this input.
[[noreturn]] inline void undefined(const std::string& reason) {
    std::string subject = "a bound, a count or a condition";
    if (input.last_field) subject += std::string(" after ") + input.last_field;
    if (input.open_rule) subject = input.open_rule;
    refuse_so_far(subject + " " + reason);
}

// The work or a number is beyond a limit. No protocol has an exit status of its own for that.
[[noreturn]] inline void undecided(const std::string& reason) {
    undefined(reason + ", so it is not decided whether the input is valid");
}

inline bool is_line_end(size_t offset) {
    return offset >= input.bytes.size() || input.bytes[offset] == '\n' || input.bytes[offset] == '\r';
}

inline bool is_space(size_t offset) {
    return input.bytes[offset] == ' ' || input.bytes[offset] == '\t';
}

inline size_t after_spaces(size_t offset) {
    while (is_space(offset)) offset++;
    return offset;
}

inline Text token_at(size_t start) {
    size_t end = start;
    while (!is_line_end(end) && !is_space(end)) end++;
    return Text(input.bytes).substr(start, end - start);
}

[[noreturn]] inline void refuse_next(const char* field, const std::string& expected) {
    const Text next = Text(input.bytes).substr(input.offset, std::max<size_t>(token_at(input.offset).size(), 1));
    std::string found = "`";
    for (const unsigned char byte : next.substr(0, 40)) {
        char shown[8];
        std::snprintf(shown, sizeof shown, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02X", byte);
        found += shown;
    }
    found += next.size() > 40 ? "...`" : "`";
    if (next.empty()) found = "the end of the file";
    if (next == "\n") found = "the end of the line";
    if (next == "\r") found = "a carriage return";
    if (next == " ") found = "a space";
    refuse_at(input.offset, (field ? field + std::string(": ") : "") + "expected " + expected + ", found " + found);
}

inline bool take_byte(char byte) {
    const bool found = input.bytes[input.offset] == byte;
    input.offset += found;
    return found;
}

// Takes the space before a token, unless that is the first of its line.
inline Text next_token(const char* field) {
    if (input.piece > 0) return Text(input.bytes).substr(input.offset, input.piece);
    if (input.mid_line && !take_byte(' ')) refuse_next(field, "a space and a value");
    return token_at(input.offset);
}

inline void take_value(const char* field, size_t length) {
    input.offset += length;
    input.piece = 0;
    input.mid_line = true;
    input.last_field = field;
}

inline void read_literal(Text words) {
    while (!words.empty()) {
        const Text word = words.substr(0, words.find(' '));
        if (next_token(nullptr) != word) refuse_next(nullptr, "`" + std::string(word) + "`");
        take_value(nullptr, word.size());
        words.remove_prefix(std::min(words.size(), word.size() + 1));
    }
}

inline void end_line() {
    if (!take_byte('\n')) refuse_next(input.mid_line ? input.last_field : nullptr, "the end of the line");
    input.mid_line = false;
}

inline void begin_input() {
    char block[1 << 16];
    while (const size_t length = std::fread(block, 1, sizeof block, stdin)) input.bytes.append(block, length);
    if (std::ferror(stdin)) refuse_at(input.bytes.size(), "the input cannot be read");
    input.content_end = input.bytes.find_last_not_of(" \t\n\f\r") + 1;
}

inline int end_input() {
    if (input.offset < input.bytes.size()) refuse_next(nullptr, "the end of the file");
    return VALID;
}

// `Rule(...).require(...)` names the rule before its condition is computed, which may fail too.
struct Rule {
    const char* message;
    explicit Rule(const char* text, const char* message = "a requirement is not met") : message(message) {
        input.open_rule = text;
    }
    void require(bool holds) const {
        if (!holds) refuse_so_far(message + std::string(": expected ") + input.open_rule);
        input.open_rule = nullptr;
    }
};

// Every other option is ignored.
inline Text chosen_group(int argc, char** argv) {
    Text name;
    for (int place = 1; place < argc; place++) {
        const Text option = argv[place];
        if (option == "--group" && place + 1 < argc) name = argv[++place];
        if (option.substr(0, 8) == "--group=") name = option.substr(8);
    }
    return name;
}

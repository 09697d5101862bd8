#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    const int n = in.read_integer("n", 1, 500'000);
    in.newline();
    const std::string time = "time", name = "name", score = "score";
    const std::string signs = "0123456789:", letters = "abcdefghijklmnopqrstuvwxyz";
    for (int line = 0; line < n; ++line) {
        const std::string t = in.read_string(time, 5, 5, signs);
        in.check(t.find(':') == 2 && t.rfind(':') == 2, "a time is not HH:MM");
        in.check((t[0] - '0') * 10 + (t[1] - '0') < 24 && t[3] < '6', "a time is out of range");
        in.space();
        in.read_string(name, 3, 12, letters);
        in.space();
        in.read_integer(score, 0, 100);
        in.newline();
    }
}

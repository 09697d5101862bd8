#include "validation.h"

int main(int count, char** words) {
    InputValidator in(count, words);
    in.read_string("s", 1, 5'000'000, "abcdefghijklmnopqrstuvwxyz");
    in.newline();
}

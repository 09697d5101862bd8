// Compares an output with the answer, as the default output validator of the Kattis format does.
// Run as `default_validator INPUT ANSWER FEEDBACK_DIR [FLAGS] <OUTPUT`. It exits 42 or 43.
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

// The next run of whitespace, or of anything else.
std::string run_of(bool spaces, std::istream& in) {
    std::string run;
    while (in.peek() != EOF && bool(std::isspace(in.peek())) == spaces) run += char(in.get());
    return run;
}

std::string lowered(std::string token) {
    for (char& letter : token) letter = char(std::tolower((unsigned char)letter));
    return token;
}

bool parse(const std::string& token, double& number) {
    char* end;
    number = std::strtod(token.c_str(), &end);
    return !token.empty() && !*end && std::isfinite(number);
}

int main(int count, char** words) {
    std::ios::sync_with_stdio(false);
    bool case_sensitive = false, space_sensitive = false;
    double absolute = -1, relative = -1;
    for (int at = 4; at < count; at++) {
        std::string flag = words[at];
        if (flag == "case_sensitive") case_sensitive = true;
        else if (flag == "space_change_sensitive") space_sensitive = true;
        else if (++at == count) return 1;
        else if (flag == "float_absolute_tolerance") absolute = std::atof(words[at]);
        else if (flag == "float_relative_tolerance") relative = std::atof(words[at]);
        else if (flag == "float_tolerance") absolute = relative = std::atof(words[at]);
        else return 1;
    }
    std::ifstream answer(words[2], std::ios::binary);
    for (long number = 1;; number++) {
        if (run_of(true, answer) != run_of(true, std::cin) && space_sensitive) {
            std::cerr << "the whitespace before token " << number << " differs\n";
            return 43;
        }
        std::string wanted = run_of(false, answer), given = run_of(false, std::cin);
        if (wanted.empty() && given.empty()) return 42;
        bool alike = case_sensitive ? wanted == given : lowered(wanted) == lowered(given);
        double exact, found;
        if ((absolute >= 0 || relative >= 0) && parse(wanted, exact)) {
            double error = parse(given, found) ? std::fabs(found - exact) : INFINITY;
            alike = error <= absolute || (relative >= 0 && error <= relative * std::fabs(exact));
        }
        if (!alike) {
            std::cerr << "token " << number << ": expected `" << wanted.substr(0, 40) << "`, found `"
                      << given.substr(0, 40) << "`\n";
            return 43;
        }
    }
}

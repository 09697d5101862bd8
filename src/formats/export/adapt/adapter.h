// Lets the program that follows run unchanged on a judge that calls it in another way. The adapter
// calls its main() with the arguments that it expects, and rewords its verdict when it exits.
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

extern "C" int caseforge_program_main(int, char**) __asm__("main");

namespace caseforge {

enum class Role { checker, interactor, validator };
enum class Protocol { testlib, kattis, cms, either };
enum class Judge { kattis, kattis_score, kattis_multiplier, hydro, luogu, dmoj, dmoj_coci, cms, polygon };

// How the program is called on some cases. The key is their group, or the size and CRC-32 of the input.
struct Call {
    const char* key;
    double max_points;
    // Each ends in a NUL, and the byte 0xFF follows the last.
    const char* arguments;
    // For a judge that shows the program no answer file.
    const char* answer;
    size_t answer_size;
};

// SETTINGS

bool on_kattis = judge == Judge::kattis || judge == Judge::kattis_score || judge == Judge::kattis_multiplier;
const bool on_dmoj = judge == Judge::dmoj || judge == Judge::dmoj_coci;
const double NO_VERDICT = -1;
const int MESSAGE = 0, POINTS = 1, SHARE = 2, FEEDBACK_FILES = 3;
const char* const feedback_names[FEEDBACK_FILES] = {"judgemessage.txt", "score.txt", "score_multiplier.txt"};

int given_count, real_stdout, real_stderr;
char** given;
const Call* call = calls;
int stdout_pipe[2], stderr_pipe[2], feedback_pipes[FEEDBACK_FILES][2];
// These are no std::string, since they are needed after the destructors have run.
char folder[4096], output_path[4096], answer_path[4096];

std::string in_folder(const char* name) { return std::string(folder) + name; }

// Holds a megabyte without a reader, and then drops the rest.
void make_pipe(int ends[2]) {
    if (pipe2(ends, O_NONBLOCK) != 0) abort();
    fcntl(ends[1], F_SETPIPE_SZ, 1 << 20);
}

std::string read_all(int from) {
    std::string text;
    char block[1 << 16];
    for (ssize_t count; (count = read(from, block, sizeof block)) > 0;) text.append(block, count);
    return text;
}

std::string read_file(const std::string& path) {
    int file = open(path.c_str(), O_RDONLY);
    std::string text = read_all(file);
    close(file);
    return text;
}

void write_all(int to, const std::string& text) {
    for (size_t done = 0; done < text.size();) {
        ssize_t count = write(to, text.data() + done, text.size() - done);
        if (count <= 0) abort();
        done += count;
    }
}

void write_file(const char* name, const std::string& text) {
    int file = open(in_folder(name).c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644);
    write_all(file, text);
    close(file);
}

// Reads a feedback file, and removes it.
std::string take_feedback(int which) {
    if (on_dmoj) return read_all(feedback_pipes[which][0]);
    std::string path = in_folder(feedback_names[which]);
    std::string text = read_file(path);
    unlink(path.c_str());
    return text;
}

std::string trimmed(std::string text) {
    text.erase(text.find_last_not_of(" \t\n\f\r") + 1);
    return text.erase(0, text.find_first_not_of(" \t\n\f\r"));
}

// NaN unless the whole word is a decimal number.
double number_of(const std::string& word) {
    char* end;
    double number = strtod(word.c_str(), &end);
    return word.empty() || *end || word.find_first_not_of("0123456789+-.eE") != std::string::npos ? NAN : number;
}

// The number that follows `prefix` at the start of the text, or NaN.
double number_after(const std::string& prefix, const std::string& text) {
    if (text.compare(0, prefix.size(), prefix) != 0) return NAN;
    std::string rest = trimmed(text.substr(prefix.size()));
    return number_of(rest.substr(0, rest.find_first_of(" \t\n\f\r)")));
}

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines(1);
    for (char byte : text) {
        if (byte == '\n') lines.push_back("");
        else lines.back() += byte;
    }
    return lines;
}

std::string spelled(double number) {
    char text[64];
    snprintf(text, sizeof text, "%.12g", number);
    return text;
}

double share_of_points(double points) {
    if (std::isnan(points)) return NO_VERDICT;
    return call->max_points == 0 || std::fabs(points / call->max_points - 1) < 1e-6 ? 1 : points / call->max_points;
}

// testlib's _pc(N) exits with N, or with N + 50 if it is built with TESTSYS. NaN if this is none.
double partial_share(int status, const std::string& text) {
    double percent = number_after("partially correct (", text);
    bool agrees = std::fmod(std::floor(percent), 256) == status || std::fmod(std::floor(percent) + 50, 256) == status;
    return agrees || status == 0 ? percent / 100 : NAN;
}

// The one number that the lines state. testlib's own line is the first, unless there was debugging.
template <class Read>
double stated(const std::string& message, Read read) {
    double first = is_testlib ? read(message) : NAN;
    if (!std::isnan(first)) return first;
    for (const std::string& line : lines_of(message)) {
        double number = read(line);
        if (std::isnan(first)) first = number;
        if (!std::isnan(number) && number != first) return NAN;
    }
    return first;
}

// The exit status decides, since the message may quote the output.
double testlib_share(int status, const std::string& message) {
    auto partial = [&](const std::string& line) { return partial_share(status, line); };
    auto points = [](const std::string& line) { return number_after("points ", line); };
    auto has_line = [&](const std::string& start) { return ("\n" + message).find("\n" + start) != std::string::npos; };
    bool opens_partial = !std::isnan(partial(message)), is_partial = false;
    for (const std::string& line : lines_of(message)) is_partial |= is_testlib && !std::isnan(partial(line));
    if (status == 0) {
        if (opens_partial) return partial(message);
        if (!is_partial || message.rfind("ok ", 0) == 0) return 1;
        if (has_line("ok ")) return NO_VERDICT;
    } else if (status == 1 || status == 2 || status == 4 || status == 8) {
        if (!is_partial || has_line("wrong ")) return 0;
    } else if ((status == 3 || status == 7) && !(is_testlib && opens_partial)) {
        if (status == 3) return NO_VERDICT;
        return share_of_points(has_line("points ") ? stated(message, points) : number_after("", message));
    }
    double share = stated(message, partial);
    return std::isnan(share) ? NO_VERDICT : share;
}

// Such a checker exits with 0 whatever it thinks, unless it is only quoting a right output.
bool speaks_cms(const std::string& printed) {
    double share = number_of(trimmed(printed.substr(0, printed.find('\n'))));
    return 0 <= share && share <= 1 &&
           !(printed == trimmed(read_file(output_path)) && printed == trimmed(read_file(answer_path)));
}

// From 0 for wrong to 1 for right. Anything else is the program's own failure.
double share_of(int status, std::string& message) {
    std::string printed = role == Role::checker ? trimmed(read_all(stdout_pipe[0])) : "";
    if (protocol == Protocol::cms) return status == 0 ? share_of_points(number_after("", printed)) : NO_VERDICT;
    if (protocol == Protocol::kattis) {
        std::string left = take_feedback(MESSAGE), points = take_feedback(POINTS), share = take_feedback(SHARE);
        if (!left.empty()) message = left;
        if (status != 42) return status == 43 ? 0 : NO_VERDICT;
        if (!share.empty()) return number_after("", share);
        return points.empty() ? 1 : share_of_points(number_after("", points));
    }
    if (status == 0 && speaks_cms(printed)) {
        message = "the checker answers as in the CMS protocol\n";
        return NO_VERDICT;
    }
    double share = testlib_share(status, message);
    message += printed;
    return share;
}

// Hydro obeys `status(N)` and `score(N)` in a message, and DMOJ fails on one that is not UTF-8.
std::string harmless(std::string message) {
    for (const std::string command : {"status(", "score("}) {
        for (size_t at = 0; (at = message.find(command, at)) != std::string::npos;) message[at + command.size() - 1] = '[';
    }
    for (char& byte : message) byte = on_dmoj && (byte & 128) ? '?' : byte;
    return message;
}

int report_to_kattis(double share, const std::string& message) {
    write_file(feedback_names[MESSAGE], message);
    if (share == 1 && checker_follows) return 0;
    // The last flag is what the case is worth, or says that it has no score of its own.
    const char* last = given[given_count - 1];
    bool is_pass_fail = judge == Judge::kattis || judge == Judge::polygon || strcmp(last, "pass-fail") == 0;
    if (is_pass_fail || share == 0) return share == 1 ? 42 : 43;
    if (judge == Judge::kattis_multiplier) write_file(feedback_names[SHARE], spelled(share));
    if (judge == Judge::kattis_score) write_file(feedback_names[POINTS], spelled(share * atof(last)));
    return 42;
}

// Tells the judge, and gives the exit status.
int report(double share, const std::string& message) {
    if (!(0 <= share && share <= 1)) {
        // To Hydro, a failure with a message is a wrong answer.
        if (judge != Judge::hydro) write_all(real_stderr, "FAIL " + harmless(message));
        return 3;
    }
    if (on_kattis) return report_to_kattis(share, message);
    if (judge == Judge::cms) {
        write_all(real_stdout, spelled(share) + "\n");
        write_all(real_stderr, share == 1 ? "translate:success\n" : share == 0 ? "translate:wrong\n" : "translate:partial\n");
        return 0;
    }
    if (share == 1 || share == 0 || judge == Judge::dmoj) {
        write_all(real_stderr, (share == 1 ? "ok " : "wrong answer ") + harmless(message));
        return share == 1 ? 0 : 1;
    }
    // These judges round down, and 0.29 * 100 is less than 29 in binary.
    std::string points = "points " + spelled(std::fmod(share * 1024, 1) == 0 ? share : share + 1e-11) + " ";
    if (judge == Judge::polygon) points = "points " + spelled(share * 100) + " ";
    std::string fraction = "partial " + spelled(std::round(share * 1e9)) + "/1000000000\n";
    write_all(real_stderr, (on_dmoj ? fraction : points) + harmless(message));
    return 7;
}

// From 1, or 0 if this is no problem of several passes on Hydro.
int hydro_pass() { return judge == Judge::hydro && getenv("HYDRO_MULTI_PASS") ? atoi(getenv("HYDRO_MULTI_PASS")) : 0; }

// Hydro shows state.txt to the solution too, so the whole feedback folder goes into the interactor's
// next input: each file's name, a NUL, its size, a NUL and its bytes.
bool pack_next_pass() {
    if (hydro_pass() == 0 || access(in_folder("nextpass.in").c_str(), F_OK) != 0) return false;
    std::string packed;
    DIR* files = opendir(folder);
    while (dirent* file = readdir(files)) {
        if (file->d_type == DT_DIR || strcmp(file->d_name, ".pass.in") == 0) continue;
        std::string text = read_file(in_folder(file->d_name));
        packed += std::string(file->d_name) + '\0' + std::to_string(text.size()) + '\0' + text;
    }
    write_all(open("nextpass.in", O_WRONLY | O_CREAT | O_TRUNC, 0644), packed);
    return true;
}

// Gives the path of this pass's input.
std::string unpack_pass(const std::string& packed) {
    for (size_t at = 0; at < packed.size();) {
        std::string name = &packed[at], size = &packed[at + name.size() + 1];
        at += name.size() + size.size() + 2;
        write_file(name == "nextpass.in" ? ".pass.in" : name.c_str(), packed.substr(at, std::stoul(size)));
        at += std::stoul(size);
    }
    return in_folder(".pass.in");
}

void finish(int status, void*) {
    fflush(nullptr);
    status &= 255;
    if (role == Role::validator) {
        bool valid = (status == 0 && protocol != Protocol::kattis) || (status == 42 && protocol != Protocol::testlib);
        _exit(judge == Judge::polygon ? (valid ? 0 : 3) : valid ? 42 : 43);
    }
    std::string message = read_all(stderr_pipe[0]);
    bool goes_on = status == 42 && pack_next_pass();
    double share = goes_on ? 1 : share_of(status, message);
    if (on_kattis && role == Role::checker) unlink(output_path);
    if (!on_kattis && !on_dmoj && protocol == Protocol::kattis) rmdir(folder);
    // CMS shows this file to a contestant who tests a program.
    if (call->answer_size > 0) close(open(answer_path, O_WRONLY | O_TRUNC));
    _exit(report(share, message));
}

std::string key_of_input(const std::string& path) {
    std::string input = read_file(path);
    unsigned table[256], sum = ~0u;
    for (unsigned byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++) table[byte] = (table[byte] >> 1) ^ (table[byte] & 1 ? 0xEDB88320u : 0);
    }
    for (unsigned char byte : input) sum = table[(sum ^ byte) & 255] ^ (sum >> 8);
    return std::to_string(input.size()) + "-" + std::to_string(~sum);
}

// The first call is for all cases that no other names.
void choose_call(const std::string& input) {
    std::string key = keys_are_inputs ? key_of_input(input) : "";
    for (int place = 1; !keys_are_inputs && place + 1 < given_count; place++) {
        if (strcmp(given[place], "--group") == 0) key = given[++place];
    }
    for (const Call& other : calls) call = key == other.key ? &other : call;
}

void redirect(int stream, const std::string& path, int mode) {
    int file = open(path.c_str(), mode);
    if (dup2(file, stream) < 0) abort();
    close(file);
}

void choose_folder() {
    if (on_kattis) {
        snprintf(folder, sizeof folder, "%s/", given[3]);
    } else if (on_dmoj) {
        strcpy(folder, "/feedback/");
        for (int which = 0; which < FEEDBACK_FILES; which++) make_pipe(feedback_pipes[which]);
    } else if (protocol == Protocol::kattis) {
        if (!mkdtemp(strcpy(folder, "/tmp/feedbackXXXXXX")) && !mkdtemp(strcpy(folder, "feedbackXXXXXX"))) abort();
        strcat(folder, "/");
    }
}

// Connects the streams, and gives the three paths that the program expects.
std::vector<std::string> connect_files() {
    bool is_manager = judge == Judge::cms && role == Role::interactor;
    if (given_count < (is_manager ? 3 : 4)) _exit(report(NO_VERDICT, "too few arguments\n"));
    // Polygon2DOMjudge takes a package to a judge that passes a folder here.
    if (judge == Judge::polygon) on_kattis = access((std::string(given[3]) + "/.").c_str(), F_OK) == 0;
    choose_folder();
    std::string input = is_manager ? "input.txt" : given[1], output, answer;
    if (hydro_pass() > 1) input = unpack_pass(read_file(input));
    choose_call(input);
    if (is_manager) {
        // The solution opens its ends in this order too.
        redirect(1, given[2], O_WRONLY);
        redirect(0, given[1], O_RDONLY);
        output = answer = "/dev/null";
        // It is the one file that a manager may write.
        if (call->answer_size > 0) {
            answer = "output.txt";
            write_all(open("output.txt", O_WRONLY | O_CREAT | O_TRUNC, 0644), std::string(call->answer, call->answer_size));
        }
    } else if (on_kattis) {
        answer = given[2], output = in_folder("output");
        if (role == Role::checker && protocol != Protocol::kattis) write_file("output", read_all(0));
    } else {
        output = given[judge == Judge::cms ? 3 : 2], answer = given[judge == Judge::cms ? 2 : 3];
        if (role == Role::checker && protocol == Protocol::kattis) redirect(0, output, O_RDONLY);
    }
    if (role == Role::checker) make_pipe(stdout_pipe), dup2(stdout_pipe[1], 1);
    snprintf(output_path, sizeof output_path, "%s", output.c_str());
    snprintf(answer_path, sizeof answer_path, "%s", answer.c_str());
    if (protocol == Protocol::cms) return {input, answer, output};
    if (protocol == Protocol::kattis) return {input, answer, folder};
    return {input, output, answer};
}

// This runs before any other constructor, so finish() runs after every destructor.
__attribute__((constructor(101))) void prepare(int count, char** words) {
    given_count = count, given = words;
    // Elsewhere, a copy would keep the solution from seeing that an interactor has closed its output.
    if (judge == Judge::cms) real_stdout = dup(1);
    real_stderr = dup(2);
    on_exit(finish, nullptr);
    if (role == Role::validator) return;
    signal(SIGPIPE, SIG_IGN);
    make_pipe(stderr_pipe);
    dup2(stderr_pipe[1], 2);
}

// The last line of the file calls this, once the program's own globals are ready.
bool start() {
    std::vector<std::string> words;
    if (role == Role::validator) choose_call("");
    else words = connect_files();
    for (const char* word = call->arguments; *word != '\377'; word += strlen(word) + 1) words.push_back(word);
    std::vector<char*> pointers(1, given[0]);
    for (std::string& word : words) pointers.push_back(&word[0]);
    pointers.push_back(nullptr);
    exit(caseforge_program_main(pointers.size() - 1, pointers.data()));
}

}  // namespace caseforge

#ifdef CASEFORGE_FEEDBACK_IN_PIPES
// Where a checker may write no file, each feedback file is a pipe. std::ofstream comes here too.
extern "C" FILE* fopen(const char* path, const char* mode) {
    using namespace caseforge;
    if (mode[0] == 'r') return fdopen(open(path, O_RDONLY), mode);
    for (int which = 0; which < FEEDBACK_FILES; which++) {
        const char* slash = strrchr(path, '/');
        if (slash && strcmp(slash + 1, feedback_names[which]) == 0) return fdopen(dup(feedback_pipes[which][1]), "w");
    }
    return fdopen(open("/dev/null", O_WRONLY), "w");
}
extern "C" FILE* fopen64(const char* path, const char* mode) { return fopen(path, mode); }
#endif

// These would leave without a word to the judge.
#define _exit exit
#define _Exit exit
#define quick_exit exit

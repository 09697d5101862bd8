#undef main
#include <sys/stat.h>

// Polygon passes INPUT OUTPUT ANSWER. Where Polygon2DOMjudge has taken the package to DOMjudge, the
// third is a folder, the answer comes second, and the output is on the standard input.
int main(int count, char** paths) {
    if (count < 4) return 3;
    struct stat third;
    bool on_domjudge = stat(paths[3], &third) == 0 && S_ISDIR(third.st_mode);
    for (const char* word : {SETTINGS}) read_setting(word);
    char standard_input[] = "/dev/stdin";
    char* words[] = {paths[0], paths[1], on_domjudge ? standard_input : paths[2], paths[on_domjudge ? 2 : 3]};
    int status = compare_files(4, words);
    if (status == 0) fputs("ok the output matches the answer\n", stderr);
    return on_domjudge && status < 2 ? 42 + status : status;
}

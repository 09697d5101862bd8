/* The fork server, which is linked into C and C++ programs. src/run/supervisor/server.rs has the design.
 *
 * It is compiled as either language. It exports no name and calls no function that a program could
 * define, and without its variable in the environment it does nothing. */
#ifdef __cplusplus
#define C_NAME extern "C"
#else
#define C_NAME extern
#endif
#define WEAK(label) __asm__(label) __attribute__((weak))

C_NAME char **environment WEAK("__environ");
C_NAME int at_exit(void (*)(void *), void *, void *) WEAK("__cxa_atexit");
C_NAME void open_iostreams(void *) WEAK("_ZNSt8ios_base4InitC1Ev");
C_NAME void close_iostreams(void *) WEAK("_ZNSt8ios_base4InitD1Ev");

#if defined(__x86_64__)
enum { CLOSE = 3, RECVMSG = 47, CLONE = 56, PRCTL = 157, EXIT_GROUP = 231, DUP3 = 292 };

static long call(long number, long first, long second, long third) {
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third) : "rcx", "r11", "memory");
    return number;
}
#elif defined(__aarch64__)
enum { DUP3 = 24, CLOSE = 57, EXIT_GROUP = 94, PRCTL = 167, RECVMSG = 212, CLONE = 220 };

static long call(long number, long first, long second, long third) {
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first;
    register long x1 __asm__("x1") = second, x2 __asm__("x2") = third;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    return x0;
}
#endif

enum { SOCKET = 3, CLONE_PARENT_AND_SIGCHLD = 0x8011, SET_PDEATHSIG = 1, KILL_SIGNAL = 9 };

/* The kernel's iovec and msghdr. */
struct part {
    char *bytes;
    long length;
};
struct message {
    long name, name_length;
    struct part *parts;
    long part_count;
    long *control;
    long control_length, flags;
};

/* Returns in each copy, once it has its streams. Its own variable takes the place of `entry`. */
__attribute__((noinline)) static void serve(char **entry, void *unused) {
    struct part variable = {*entry, 0};
    long control[4], result;
    struct message message = {0, 0, &variable, 1, control, sizeof control, 0};
    while (variable.bytes[variable.length]) variable.length++;
    /* Setting up locales is most of a short C++ run, and does not touch the streams. */
    if (open_iostreams && close_iostreams && at_exit) {
        open_iostreams(unused);
        at_exit(close_iostreams, unused, 0);
    }
    /* The three descriptors that arrive get the lowest free numbers. */
    call(DUP3, 0, SOCKET, 0);
    for (result = 0; result < SOCKET; result++) call(CLOSE, result, 0, 0);

    do result = call(CLONE, CLONE_PARENT_AND_SIGCHLD, 0, 0);
    while (result > 0);
    if (result < 0 || call(PRCTL, SET_PDEATHSIG, KILL_SIGNAL, 0) < 0 || call(RECVMSG, SOCKET, (long)&message, 0) < 1)
        call(EXIT_GROUP, 1, 0, 0);
    call(CLOSE, SOCKET, 0, 0);
    if (!**entry)
        for (; *entry; entry++) entry[0] = entry[1];
}

/* An ordinary start leaves garbage at the top of the stack. Zeros would hide an uninitialised variable. */
__attribute__((noinline)) static void serve_below_a_gap(char **entry) {
    char gap[1 << 14];
    volatile char *at;
    for (at = gap; at < gap + sizeof gap; at++) *at = 0x5a;
    serve(entry, gap);
}

/* A program's own constructors have the priorities from 101 on, so they run in the copies. */
__attribute__((constructor(100))) static void serve_if_asked(void) {
    char **entry;
    for (entry = &environment ? environment : 0; entry && *entry; entry++) {
        const char *wanted = "CASEFORGE_SERVER=", *found = *entry;
        while (*wanted && *wanted == *found) wanted++, found++;
        if (!*wanted) {
            serve_below_a_gap(entry);
            return;
        }
    }
}

/* Goes before a counted program. It includes nothing, so that it takes none of the program's names. */
#define CASEFORGE_QUOTE(text) #text
#define CASEFORGE_LABEL(prefix, name) CASEFORGE_QUOTE(prefix) name
long caseforge_write(int, const void *, unsigned long) __asm__(CASEFORGE_LABEL(__USER_LABEL_PREFIX__, "write"));

static unsigned long long caseforge_counts[CASEFORGE_COUNTERS + 1];

__attribute__((destructor)) static void caseforge_report(void) {
    caseforge_counts[CASEFORGE_COUNTERS] = CASEFORGE_MARK;
    caseforge_write(2, caseforge_counts, sizeof caseforge_counts);
}

#if defined(__cplusplus) && defined(__has_builtin)
#if __has_builtin(__builtin_is_constant_evaluated)
#define CASEFORGE_HIT(number) (__builtin_is_constant_evaluated() ? 0 : ++caseforge_counts[number], 0)
#endif
#endif
#ifndef CASEFORGE_HIT
#define CASEFORGE_HIT(number) (++caseforge_counts[number], 0)
#endif

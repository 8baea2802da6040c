/* Ends the program when a function is entered while an earlier call of it is still running. The compiler
   calls the two __cyg_profile hooks around every function. This file is both C89 and C++, and includes no
   header, so that it builds under any course's flags. */
#ifdef __cplusplus
extern "C" {
#endif

#define UNWATCHED __attribute__((no_instrument_function))
/* With no recursion, a stack is no deeper than the program has functions. */
#define MAX_DEPTH 4096

long grade_write(int, const void *, __SIZE_TYPE__) __asm__("write");
void grade_stop(int) __asm__("_exit");

static __thread void *running[MAX_DEPTH];
static __thread int depth;

UNWATCHED void __cyg_profile_func_enter(void *function, void *caller) {
    int at;
    for (at = 0; at < depth && at < MAX_DEPTH; at++) {
        if (running[at] != function) continue;
        grade_write(2, "\n" MARK "\n", sizeof MARK + 1);
        grade_stop(1);
    }
    if (depth < MAX_DEPTH) running[depth] = function;
    depth++;
}

UNWATCHED void __cyg_profile_func_exit(void *function, void *caller) { depth--; }

UNWATCHED __attribute__((constructor(101))) static void start(void) { grade_write(2, START "\n", sizeof START); }

#ifdef __cplusplus
}
#endif

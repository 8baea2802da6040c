/* Finds memory that a program can no longer reach when it ends. LeakSanitizer does that by tracing the
   process, which the sandbox forbids, so this asks AddressSanitizer's allocator instead.
   This file is valid C89 and C++, and includes no header, so that it builds under any course's flags. */
#ifdef __linux__
#ifdef __cplusplus
extern "C" {
#endif

#define UNCHECKED __attribute__((no_sanitize_address, no_sanitize("undefined")))
#define MAX_BLOCKS (1 << 22)

typedef __SIZE_TYPE__ Size;
typedef void MallocHook(const volatile void *, Size);
typedef void FreeHook(const volatile void *);

int __sanitizer_install_malloc_and_free_hooks(MallocHook *, FreeHook *);
int __sanitizer_get_ownership(const volatile void *);
Size __sanitizer_get_allocated_size(const volatile void *);
Size __asan_get_alloc_stack(void *, void **, Size, int *);
void __asan_describe_address(void *);
long grade_write(int, const void *, Size) __asm__("write");
int grade_flush(void *) __asm__("fflush");
void grade_stop(int) __asm__("_exit");
void grade_sort(void *, Size, Size, int (*)(const void *, const void *)) __asm__("qsort");
void grade_exit(int) __asm__("exit");
extern char __executable_start[], __etext[], __data_start[], _end[];
extern void *__libc_stack_end;

/* All our records are in one object, so that the search for pointers can step over them. */
static struct {
    char *blocks[MAX_BLOCKS];
    unsigned pending[MAX_BLOCKS];
    char is_reached[MAX_BLOCKS];
    Size allocated, live, waiting;
    int has_ended;
} heap;

UNCHECKED static void on_malloc(const volatile void *block, Size size) {
    Size at = heap.has_ended || !size ? MAX_BLOCKS : __sync_fetch_and_add(&heap.allocated, 1);
    if (at < MAX_BLOCKS) heap.blocks[at] = (char *)block;
}

static void on_free(const volatile void *block) { (void)block; }

UNCHECKED static int by_address(const void *one, const void *other) {
    return (*(char *const *)one > *(char *const *)other) - (*(char *const *)one < *(char *const *)other);
}

UNCHECKED static void reach(Size at) {
    if (!heap.is_reached[at]) heap.pending[heap.waiting++] = (unsigned)at;
    heap.is_reached[at] = 1;
}

UNCHECKED static void follow_pointers_in(char *start, char *end) {
    char **word = (char **)(((Size)start + sizeof(char *) - 1) & ~(sizeof(char *) - 1));
    for (; (char *)(word + 1) <= end; word++) {
        Size low = 0, high = heap.live;
        while (low < high && *word) {
            Size middle = (low + high) / 2;
            if (heap.blocks[middle] <= *word) low = middle + 1; else high = middle;
        }
        if (low && *word <= heap.blocks[low - 1] + __sanitizer_get_allocated_size(heap.blocks[low - 1])) reach(low - 1);
    }
}

/* `stack` is null once main has returned, since what is left there is stale. */
UNCHECKED static void check(char *stack) {
    static const char report[] = "ERROR: LeakSanitizer: detected memory leaks\n";
    Size at;
    if (heap.has_ended++ || heap.allocated > MAX_BLOCKS) return;
    grade_sort(heap.blocks, heap.allocated, sizeof(char *), by_address);
    for (at = 0; at < heap.allocated; at++) {
        int is_new = !heap.live || heap.blocks[heap.live - 1] != heap.blocks[at];
        if (is_new && __sanitizer_get_ownership(heap.blocks[at])) heap.blocks[heap.live++] = heap.blocks[at];
    }
    /* A block that a library allocated is never counted as the program's leak. */
    for (at = 0; at < heap.live; at++) {
        void *frames[2];
        int thread;
        Size depth = __asan_get_alloc_stack(heap.blocks[at], frames, 2, &thread);
        if (depth < 2 || (char *)frames[1] < __executable_start || (char *)frames[1] >= __etext) reach(at);
    }
    follow_pointers_in(__data_start, (char *)&heap);
    follow_pointers_in((char *)(&heap + 1), _end);
    if (stack) follow_pointers_in(stack, (char *)__libc_stack_end);
    while (heap.waiting) {
        char *block = heap.blocks[heap.pending[--heap.waiting]];
        follow_pointers_in(block, block + __sanitizer_get_allocated_size(block));
    }
    for (at = 0; at < heap.live; at++) {
        if (heap.is_reached[at]) continue;
        grade_write(2, report, sizeof report - 1);
        __asan_describe_address(heap.blocks[at]);
        grade_stop(23);
    }
}

/* The program's own calls of `exit` come here. In C, a block that only a local variable points to is a leak,
   as it is when main returns. In C++ it is not, since `exit` skips the destructor that would free it.
   An `exit` from a second thread is not checked, because the end of that thread's stack is not known. */
UNCHECKED void grade_exit(int status) {
    char *stack = (char *)__builtin_frame_address(0);
    int is_main_thread = (Size)((char *)__libc_stack_end - stack) < (Size)1 << 26;
#ifndef __cplusplus
    stack = 0;
#endif
    if (status == 0 && is_main_thread) check(stack);
    grade_flush(0);
    grade_stop(status);
}

__attribute__((constructor(101))) static void start(void) { __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free); }

__attribute__((destructor(101))) static void finish(void) { check(0); }

#ifdef __cplusplus
}
#endif
#endif
typedef int grade_file_is_not_empty;

/* Reads the arguments, makes the call before any `main` can start, and prints the result. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "grade_driver_value.h"

struct grade_value *grade_arguments;
void *grade_instance, *grade_last;

/* Every allocated block stays listed here, so that a leak checker reports none of them. */
static void **grade_blocks;
static long grade_block_count;
static char *grade_input, *grade_next;
static struct grade_value grade_all;
static long grade_calls_made;
/* The result is held back until the end, since a method may print between two of its parts. */
static char *grade_result;
static long grade_result_size, grade_result_room;

void *grade_keep(void *block) {
    if ((grade_block_count & (grade_block_count + 1)) == 0)
        grade_blocks = (void **) realloc(grade_blocks, (2 * grade_block_count + 1) * sizeof(void *));
    return grade_blocks[grade_block_count++] = block;
}

/* Allocates a block of exactly the size asked for, which the called function may free or resize. */
void *grade_allocate(long count, long size) { return grade_keep(calloc(count, size)); }

/* The input has no spaces outside strings, and only control characters are written as \u. */
static void grade_read_text(struct grade_value *value) {
    char *start = ++grade_next, *end = start, digits[5] = {0};
    for (; *grade_next != '"'; grade_next++) {
        if (*grade_next != '\\') {
            *end++ = *grade_next;
        } else if (*++grade_next == 'u') {
            *end++ = (char) strtol((char *) memcpy(digits, grade_next + 1, 4), NULL, 16);
            grade_next += 4;
        } else {
            const char *letters = "bfnrt", *found = strchr(letters, *grade_next);
            *end++ = found ? "\b\f\n\r\t"[found - letters] : *grade_next;
        }
    }
    grade_next++;
    value->size = end - start;
    value->text = (char *) memcpy(grade_allocate(value->size + 1, 1), start, value->size);
}

static void grade_read(struct grade_value *value) {
    memset(value, 0, sizeof *value);
    grade_next += strspn(grade_next, " \n,");
    if (*grade_next == '"') {
        grade_read_text(value);
    } else if (*grade_next == '[') {
        for (grade_next++; *grade_next && *grade_next != ']'; value->size++) {
            if ((value->size & (value->size + 1)) == 0)
                value->items = (struct grade_value *) realloc(value->items, (2 * value->size + 1) * sizeof *value);
            grade_read(value->items + value->size);
        }
        grade_next += *grade_next != 0;
    } else {
        value->is_null = *grade_next == 'n';
        value->integer = *grade_next == 't' ? 1 : strtoll(grade_next, NULL, 10);
        value->real = strtod(grade_next, NULL);
        grade_next += strcspn(grade_next, ",]");
    }
}

void grade_write(const char *raw) {
    long size = strlen(raw);
    if (grade_result_size + size >= grade_result_room)
        grade_result = (char *) realloc(grade_result, grade_result_room = 2 * grade_result_room + size + 1);
    memcpy(grade_result + grade_result_size, raw, size);
    grade_result_size += size;
}

void grade_write_integer(long long value) {
    char text[24];
    sprintf(text, "%lld", value);
    grade_write(text);
}

void grade_write_truth(long long value) { grade_write(value ? "true" : "false"); }
void grade_write_character(char value) { grade_write_bytes(&value, 1); }

/* Prints the fewest digits, from 15 to 17, that read back as the same value. */
void grade_write_real(double value) {
    char text[40];
    int digits = 15;
    do sprintf(text, "%.*g", digits++, value);
    while (digits <= 17 && strtod(text, NULL) != value);
    grade_write(text);
}

void grade_write_bytes(const char *text, long size) {
    char piece[8];
    grade_write("\"");
    for (; size > 0; size--, text++) {
        if (*text == '"' || *text == '\\') sprintf(piece, "\\%c", *text);
        else sprintf(piece, (unsigned char) *text < ' ' ? "\\u%04x" : "%c", *text);
        grade_write(piece);
    }
    grade_write("\"");
}

void grade_write_text(const char *text) {
    if (text) grade_write_bytes(text, strlen(text));
    else grade_write("NULL");
}

/* Makes the constructor's arguments the current ones. */
void grade_first_call(void) {
    grade_arguments = grade_all.items;
    grade_write("[null");
}

/* Makes the next call's arguments the current ones, and returns its method's index, or -1 after the last. */
long grade_next_call(void) {
    int is_over = ++grade_calls_made == grade_all.size;
    grade_write(is_over ? "]" : ", ");
    if (is_over) return -1;
    grade_arguments = grade_all.items[grade_calls_made].items + 1;
    return grade_all.items[grade_calls_made].items[0].integer;
}

/* The size of the answer's next list, for a function that does not give the size of its own. */
long grade_answer_size(void) {
    static char *sizes;
    if (!sizes && !(sizes = getenv("GRADE_RESULT_SIZES"))) {
        fputs("the function does not say how long its list is\n", stderr);
        exit(1);
    }
    return strtol(sizes, &sizes, 10);
}

static int grade_start(void) {
    long size = 0, room = 0;
    while (size == room) {
        grade_input = (char *) realloc(grade_input, (room = 2 * room + 4096) + 1);
        size += fread(grade_input + size, 1, room - size, stdin);
    }
    grade_input[size] = 0;
    grade_next = grade_input;
    grade_read(grade_arguments = &grade_all);
    grade_call();
    fputs("\n\036returned ", stdout);
    fwrite(grade_result, 1, grade_result_size, stdout);
    putchar('\n');
    fflush(stdout);
    exit(0);
}

#ifdef __cplusplus
static int grade_started = grade_start();
#else
__attribute__((constructor)) static void grade_construct(void) { grade_start(); }
#endif

__attribute__((weak)) int main(void) { return 0; }

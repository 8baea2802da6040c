/* Runs a compiled program on one input after another, each in a child that is forked before the program's own
 * start-up code. run_server.py describes the protocol.
 *
 * Copying the page tables would cost several times a small run. So the child borrows the server's memory, and
 * the server puts that memory back as it was.
 *
 * This one file is both a program and a library, and is started as `fork_server PROGRAM ARGUMENT...`.
 * A dynamically linked program is started with the library preloaded. A static one can preload nothing, so it is
 * loaded here, with `serve` in front of its first constructor. The C library belongs to the program, and is
 * not used. The arguments only reserve places: each request must have as many. */

#if !defined(__linux__) || !defined(__x86_64__)
#error "only x86-64 Linux has a fork server"
#endif

#define _DEFAULT_SOURCE
#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#define PAGE 4096L
#define MAX_SEGMENTS 32
#define MAX_STRETCHES 1024
#define BUFFER_BYTES (1 << 19)
#define SAVED_BYTES (16 << 20)
#define END_OF_ADDRESSES 0x7ffffffff000L

typedef void Constructor(int count, char **arguments, char **variables);

/* A range of addresses, and how to restore it. */
struct Stretch {
    enum { UNMAPPED, UNTOUCHED, SAVED } kind;
    long start, length;
};

/* The server's state lies in a shared mapping, which `restore_memory` leaves alone. */
struct Server {
    char stack[1 << 16], buffer[BUFFER_BYTES], saved[SAVED_BYTES];
    struct Stretch stretches[MAX_STRETCHES];
    long stretch_count, saved_bytes, heap_end, requests, replies;
    int argument_count;
    char **arguments;
};

static Constructor *first_constructor;

/* Calls `work` on another stack. It returns only in the children that `fork_and_return` makes. */
__attribute__((visibility("hidden"))) void switch_stack(struct Server *server, void (*work)(struct Server *, long), char *top);
/* Gives the child's id once the child has ended. The child goes on at `left_stack`, which `work` was given. */
__attribute__((visibility("hidden"))) long fork_and_return(long left_stack);

static long call6(long number, long a, long b, long c, long d, long e, long f) {
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

static void require(int holds) {
    if (!holds) call6(SYS_exit_group, 1, 0, 0, 0, 0, 0);
}

/* Any failure ends the server, and the hunt goes on with plain runs. */
static long call(long number, long a, long b, long c, long d) {
    long result = call6(number, a, b, c, d, 0, 0);
    require(result >= 0);
    return result;
}

/* `number` is that of `read` or `write`. */
static void transfer(long number, long file, char *bytes, long count) {
    for (long moved; count > 0; bytes += moved, count -= moved) {
        moved = call(number, file, (long) bytes, count, 0);
        require(moved > 0);
    }
}

static void read_at(long file, void *bytes, long count, long offset) {
    require(call(SYS_pread64, file, (long) bytes, count, offset) == count);
}

static char *value_of(char **variables, const char *name_and_sign) {
    for (; *variables; variables++) {
        long at = 0;
        while (name_and_sign[at] && name_and_sign[at] == (*variables)[at]) at++;
        if (!name_and_sign[at]) return *variables + at;
    }
    require(0);
    return 0;
}

/* Puts a scratch file in the place of a standard stream, and gives the stream's new descriptor. */
static long replace_stream(long stream, long folder, const char *name) {
    long moved = call(SYS_dup, stream, 0, 0, 0);
    long file = call(SYS_openat, folder, (long) name, O_RDWR | O_CREAT, 0600);
    call(SYS_dup2, file, stream, 0, 0);
    call(SYS_close, file, 0, 0, 0);
    return moved;
}

static void copy(void *to, const void *from, long count) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
}

static void add_stretch(struct Server *server, int kind, long start, long length) {
    if (kind == SAVED) {
        require(server->saved_bytes + length <= SAVED_BYTES);
        copy(server->saved + server->saved_bytes, (void *) start, length);
        server->saved_bytes += length;
    }
    struct Stretch *next = server->stretches + server->stretch_count;
    if (server->stretch_count > 0 && (int) next[-1].kind == kind && next[-1].start + next[-1].length == start) {
        next[-1].length += length;
    } else {
        require(++server->stretch_count <= MAX_STRETCHES);
        *next = (struct Stretch) {kind, start, length};
    }
}

static void save_mapping(struct Server *server, long start, long end) {
    unsigned char is_resident[PAGE];
    for (long page = 0; start < end; start += PAGE, page = (page + 1) % PAGE) {
        long rest = end - start < PAGE * PAGE ? end - start : PAGE * PAGE;
        if (page == 0) call(SYS_mincore, start, rest, (long) is_resident, 0);
        add_stretch(server, is_resident[page] & 1 ? SAVED : UNTOUCHED, start, PAGE);
    }
}

/* Reads a number, and passes over the one character after it. */
static long take_address(char **text) {
    unsigned long address = 0;
    for (char digit; (digit = *(*text)++) != '-' && digit != ' ';) {
        address = address * 16 + (digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    return address < END_OF_ADDRESSES ? address : END_OF_ADDRESSES;
}

static void save_memory(struct Server *server) {
    long file = call(SYS_open, (long) "/proc/self/maps", O_RDONLY, 0, 0), size = 0, last_end = 0;
    for (long part; (part = call(SYS_read, file, (long) server->buffer + size, BUFFER_BYTES - size, 0));) size += part;
    call(SYS_close, file, 0, 0, 0);
    for (char *line = server->buffer; line < server->buffer + size;) {
        long start = take_address(&line), end = take_address(&line);
        if (start > last_end) add_stretch(server, UNMAPPED, last_end, start - last_end);
        if (line[1] == 'w' && line[3] == 'p') save_mapping(server, start, end);
        last_end = end;
        while (*line++ != '\n') continue;
    }
    server->heap_end = call(SYS_brk, 0, 0, 0, 0);
}

static void restore_memory(struct Server *server) {
    const char *saved = server->saved;
    require(call(SYS_brk, server->heap_end, 0, 0, 0) == server->heap_end);
    for (long at = 0; at < server->stretch_count; at++) {
        struct Stretch stretch = server->stretches[at];
        if (stretch.kind == UNMAPPED) call(SYS_munmap, stretch.start, stretch.length, 0, 0);
        if (stretch.kind == UNTOUCHED) call(SYS_madvise, stretch.start, stretch.length, MADV_DONTNEED, 0);
        if (stretch.kind != SAVED) continue;
        copy((void *) stretch.start, saved, stretch.length);
        saved += stretch.length;
    }
}

static void take_request(struct Server *server) {
    unsigned lengths[2];
    transfer(SYS_read, server->requests, (char *) lengths, sizeof lengths);
    long argument_bytes = __builtin_bswap32(lengths[0]), input_bytes = __builtin_bswap32(lengths[1]);
    char *text = server->buffer, *input = text + argument_bytes;
    require(argument_bytes + input_bytes <= BUFFER_BYTES);
    transfer(SYS_read, server->requests, text, argument_bytes + input_bytes);
    for (int at = 1; at < server->argument_count; at++) {
        require(text < input);
        server->arguments[at] = text;
        while (*text++) continue;
    }
    require(text == input && call(SYS_pwrite64, 0, (long) input, input_bytes, 0) == input_bytes);
    for (long stream = 0; stream < 2; stream++) {
        call(SYS_ftruncate, stream, stream == 0 ? input_bytes : 0, 0, 0);
        call(SYS_lseek, stream, 0, SEEK_SET, 0);
    }
}

static void send_reply(long replies, char *buffer, unsigned status) {
    long size = call(SYS_lseek, 1, 0, SEEK_END, 0), header = 8, sent = 0;
    ((unsigned *) buffer)[0] = __builtin_bswap32(status);
    ((unsigned *) buffer)[1] = __builtin_bswap32(size);
    do {
        long part = size - sent < BUFFER_BYTES - header ? size - sent : BUFFER_BYTES - header;
        read_at(1, buffer + header, part, sent);
        transfer(SYS_write, replies, buffer, header + part);
        sent += part;
        header = 0;
    } while (sent < size);
}

static void answer_requests(struct Server *server, long left_stack) {
    save_memory(server);
    for (transfer(SYS_write, server->replies, "r", 1);; restore_memory(server)) {
        unsigned status = 0;
        take_request(server);
        long child = fork_and_return(left_stack);
        require(child > 0);
        call(SYS_wait4, child, (long) &status, 0, 0);
        send_reply(server->replies, server->buffer, status);
    }
}

/* Returns only in a child, which then starts up and runs as usual. */
__attribute__((constructor)) static void serve(int count, char **arguments, char **variables) {
    /* The program's own child processes must not become servers. */
    *value_of(variables, "LD_PRELOAD=") = 0;
    long folder = call(SYS_open, (long) value_of(variables, "TMPDIR="), O_RDONLY, 0, 0);
    long flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE;
    long mapped = call6(SYS_mmap, 0, sizeof(struct Server), PROT_READ | PROT_WRITE, flags, -1, 0);
    require(mapped > 0);
    struct Server *server = (struct Server *) mapped;
    server->requests = replace_stream(0, folder, "input");
    server->replies = replace_stream(1, folder, "output");
    server->argument_count = count;
    server->arguments = arguments;
    call(SYS_close, folder, 0, 0, 0);
    switch_stack(server, answer_requests, server->stack + sizeof server->stack);
    call(SYS_close, server->requests, 0, 0, 0);
    call(SYS_close, server->replies, 0, 0, 0);
    if (first_constructor) first_constructor(count, arguments, variables);
}

static void load_segment(long file, const Elf64_Phdr *segment) {
    long start = segment->p_vaddr & -PAGE, length = segment->p_vaddr + segment->p_memsz - start;
    long flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    require(call6(SYS_mmap, start, length, PROT_READ | PROT_WRITE, flags, -1, 0) == start);
    read_at(file, (void *) segment->p_vaddr, segment->p_filesz, segment->p_offset);
    long access = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) | (segment->p_flags & PF_X ? PROT_EXEC : 0);
    call(SYS_mprotect, start, length, access, 0);
}

static void put_server_first(long file, const Elf64_Ehdr *header) {
    Elf64_Shdr section;
    long at = 0;
    do {
        require(at < header->e_shnum);
        read_at(file, &section, sizeof section, header->e_shoff + at++ * sizeof section);
    } while (section.sh_type != SHT_INIT_ARRAY || section.sh_size == 0);
    first_constructor = *(Constructor **) section.sh_addr;
    *(Constructor **) section.sh_addr = serve;
}

/* `stack` holds the count of arguments, the arguments, the variables and the auxiliary vector, as the kernel
 * has laid them out. Gives the program's entry point. */
__attribute__((used)) static long load(long *stack) {
    char **arguments = (char **) stack + 1, **variables = arguments + stack[0] + 1, **end = variables;
    long file = call(SYS_open, (long) arguments[1], O_RDONLY | O_CLOEXEC, 0, 0), segments_address = 0;
    Elf64_Ehdr header;
    Elf64_Phdr segments[MAX_SEGMENTS];
    read_at(file, &header, sizeof header, 0);
    require(*(unsigned *) header.e_ident == *(const unsigned *) ELFMAG && header.e_phnum <= MAX_SEGMENTS);
    read_at(file, segments, header.e_phnum * sizeof *segments, header.e_phoff);
    for (long at = 0; at < header.e_phnum; at++) {
        if (segments[at].p_type != PT_INTERP) continue;
        call(SYS_execve, (long) arguments[1], (long) (arguments + 1), (long) variables, 0);
    }
    require(header.e_type == ET_EXEC);
    for (long at = 0; at < header.e_phnum; at++) {
        if (segments[at].p_type != PT_LOAD) continue;
        load_segment(file, &segments[at]);
        if (segments[at].p_offset == 0) segments_address = segments[at].p_vaddr + header.e_phoff;
    }
    put_server_first(file, &header);
    call(SYS_close, file, 0, 0, 0);
    while (*end) end++;
    for (Elf64_auxv_t *fact = (Elf64_auxv_t *) (end + 1); fact->a_type != AT_NULL; fact++) {
        if (fact->a_type == AT_PHDR) fact->a_un.a_val = segments_address;
        if (fact->a_type == AT_PHNUM) fact->a_un.a_val = header.e_phnum;
        if (fact->a_type == AT_ENTRY) fact->a_un.a_val = header.e_entry;
    }
    /* The first argument gives way to the new count. */
    stack[1] = stack[0] - 1;
    return header.e_entry;
}

_Static_assert(SYS_vfork == 58, "the number below");
__asm__(".text\n"
        ".globl _start\n"
        "_start:\n"
        "  mov %rsp, %rdi; call load\n"
        "  add $8, %rsp; xor %edx, %edx; jmp *%rax\n"
        "switch_stack:\n"
        "  push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
        "  mov %rsi, %rax; mov %rsp, %rsi; mov %rdx, %rsp; call *%rax\n"
        "fork_and_return:\n"
        "  mov $58, %eax; syscall; test %rax, %rax; jnz 1f\n"
        "  mov %rdi, %rsp; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx\n"
        "1: ret");

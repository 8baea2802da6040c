/* A JSON value, and the functions of runtime.h that the generated call uses. */
#undef double
#undef long

struct grade_value {
    long long integer;
    double real;
    char *text;
    long size;
    struct grade_value *items;
    int is_null;
};

extern struct grade_value *grade_arguments;
/* The object whose methods are called, and a place for a pointer within one expression. */
extern void *grade_instance, *grade_last;
void grade_call(void);
void *grade_allocate(long count, long size);
void *grade_keep(void *block);
void grade_first_call(void);
long grade_next_call(void);
long grade_answer_size(void);
void grade_write_character(char value);
void grade_write(const char *raw);
void grade_write_integer(long long value);
void grade_write_real(double value);
void grade_write_truth(long long value);
void grade_write_text(const char *text);
void grade_write_bytes(const char *text, long size);

#ifdef __cplusplus
struct grade_pointer {
    void *address;
    explicit grade_pointer(void *own) : address(own) {}
    template <class T> operator T *() const { return static_cast<T *>(address); }
};
#else
#define grade_pointer(address) ((void *) (address))
#endif

/* Reports a value of any C type: `_Generic` chooses the function, and `sizeof` finds the arrays. */
#pragma GCC system_header

/* The first `count` items at a pointer, as an array. */
#define grade_array(pointer, count) (*(__typeof__(*(pointer))(*)[count])(pointer))

#define GRADE_NO_ARRAY ((grade_size_t)-1)

typedef const char *grade_text_t;
typedef char *grade_own_text_t;
#define GRADE_TYPES(X) \
    GRADE_NUMBERS(X) X(_Bool, grade_bool, 14) X(grade_text_t, grade_string, 15) X(grade_own_text_t, grade_string, 16)

/* Reports the array that the pointer at `grade_at` points to. `grade_row` is 0 unless it has rows. */
static inline void grade_rows(const void *grade_at, grade_size_t grade_size, grade_size_t grade_row,
                              void (*grade_list)(const char *, grade_size_t)) {
    const char *grade_start = *(const char *const *)grade_at;
    if (!grade_start) {
        grade_null();
    } else if (grade_size == GRADE_NO_ARRAY) {
        grade_other("a pointer");
    } else if (!grade_row) {
        grade_list(grade_start, grade_size);
    } else {
        grade_open("{\"list\":[");
        for (grade_size_t grade_i = 0; grade_i < grade_size; grade_i += grade_row) grade_list(grade_start + grade_i, grade_row);
        grade_close("]}");
    }
}

/* Each of these takes the address of a value, the size of the array that it was, and that of a row. */
#define GRADE_REPORTER(name) static inline void name(const void *grade_at, grade_size_t grade_size, grade_size_t grade_row)
#define GRADE_DEFINE(T, report, n) \
    static inline void grade_list##n(const char *grade_at, grade_size_t grade_size) { \
        grade_open("{\"list\":["); \
        for (grade_size_t grade_i = 0; grade_i < grade_size / sizeof(T); grade_i++) report(((T const *)grade_at)[grade_i]); \
        grade_close("]}"); \
    } \
    GRADE_REPORTER(grade_one##n) { report(*(T const *)grade_at); } \
    GRADE_REPORTER(grade_many##n) { grade_rows(grade_at, grade_size, grade_row, grade_list##n); }
GRADE_TYPES(GRADE_DEFINE)
GRADE_REPORTER(grade_one_char) { grade_char(*(const char *)grade_at); }
GRADE_REPORTER(grade_texts) { grade_rows(grade_at, grade_size, grade_row, grade_text); }
GRADE_REPORTER(grade_pointer) { grade_rows(grade_at, GRADE_NO_ARRAY, 0, 0); }
GRADE_REPORTER(grade_struct) { grade_other("a struct"); }

#define GRADE_CHOOSE(T, report, n) \
    T: grade_one##n, T *: grade_many##n, T const *: grade_many##n, T(*)[]: grade_many##n, T const(*)[]: grade_many##n,
#define GRADE_ROWS_OF(T, report, n) T(*)[]: grade_x, T const(*)[]: grade_x,
#define GRADE_POINTER_CLASS 5

#define grade_value(...) do { \
    __auto_type grade_x = (__VA_ARGS__); \
    _Generic(grade_x, GRADE_TYPES(GRADE_CHOOSE) char: grade_one_char, char(*)[]: grade_texts, const char(*)[]: grade_texts, \
             default: __builtin_classify_type(grade_x) == GRADE_POINTER_CLASS ? grade_pointer : grade_struct)( \
        &grade_x, \
        __builtin_types_compatible_p(__typeof__(__VA_ARGS__), __typeof__(grade_x)) ? GRADE_NO_ARRAY : sizeof(__VA_ARGS__), \
        sizeof(*_Generic(grade_x, GRADE_TYPES(GRADE_ROWS_OF) GRADE_ROWS_OF(char, , ) default: (char(*)[0])0))); \
} while (0)

static inline void grade_run(void (*grade_call)(void)) { grade_call(); }

/* Linked into a C or C++ solution with --wrap=main. It is built as either language.

   It fills the stack that main is about to use, and all that malloc hands out, with a large
   positive number. An unset variable then holds the same garbage in every run. */
#include <malloc.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

int __real_main(int, char **, char **);

int __wrap_main(int count, char **arguments, char **environment) {
    volatile int size = 1 << 16;
    mallopt(M_PERTURB, 0xFF ^ 0x5A);
    { /* An array of variable size is given back at the end of its block. */
        char below[size];
        memset(below, 0x5A, sizeof below);
    }
    return __real_main(count, arguments, environment);
}

#ifdef __cplusplus
}
#endif

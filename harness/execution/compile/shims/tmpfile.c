/* The C library's tmpfile() insists on /tmp, which a confined program cannot write.
   This one uses the program's scratch folder. It is built as C and as C++. */
#include <stdlib.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Declared without <stdio.h>, whose FILE and tmpfile differ from one library to the next. */
void *candycorn_fdopen(int, const char *) __asm__("fdopen");
__attribute__((weak)) void *candycorn_tmpfile(void) __asm__("tmpfile");

void *candycorn_tmpfile(void) {
    char name[] = "tmpfile-XXXXXX";
    int file = mkstemp(name);
    if (file < 0) return 0;
    unlink(name);
    return candycorn_fdopen(file, "w+b");
}

#ifdef __cplusplus
}
#endif

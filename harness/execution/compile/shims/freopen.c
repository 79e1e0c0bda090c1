/* A freopen() that leaves the standard streams as they are. It is built as C and as C++. */
#ifdef __cplusplus
extern "C" {
#endif

void *candycorn_freopen(const char *, const char *, void *) __asm__("freopen");

void *candycorn_freopen(const char *name, const char *mode, void *stream) {
    (void)name, (void)mode;
    return stream;
}

#ifdef __cplusplus
}
#endif

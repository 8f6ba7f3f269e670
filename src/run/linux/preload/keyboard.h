/* The calls that discard the rest of the typed line on Windows, for programs that rely on it. */

static int purges(FILE *stream) {
    if (stream != stdin || !getenv("ARBITRO_PURGE_INPUT")) return 0;
    __fpurge(stream);
    return 1;
}

int fflush(FILE *stream) { return purges(stream) ? 0 : NEXT(fflush)(stream); }

int fseek(FILE *stream, long offset, int from) { return purges(stream) ? 0 : NEXT(fseek)(stream, offset, from); }

void rewind(FILE *stream) {
    if (!purges(stream)) NEXT(rewind)(stream);
}

void setbuf(FILE *stream, char *buffer) {
    if (!purges(stream)) NEXT(setbuf)(stream, buffer);
}

/* std::istream::sync(). `cin` reads through `stdin`. */
int _ZNSi4syncEv(void *stream) {
    return stream == dlsym(RTLD_DEFAULT, "_ZSt3cin") && purges(stdin) ? 0 : NEXT(_ZNSi4syncEv)(stream);
}

"""Programs that behave and misbehave, each with its verdict. The right output is 42."""

from tests.support.programs import c

_RIGHT = 'puts("42")'
_TOUCH = "static void touch(volatile char *p, long n) { while (n > 0) p[n -= 4096] = 1; }"
_DIVE = (
    "int dive(int n) { volatile char pad[1000]; pad[0] = n; return n ? dive(n - 1) + pad[0] : 0; }"
)

IN_C = {
    "right": ("AC", c(_RIGHT)),
    "right with odd spacing": ("AC", c(r'printf("\r\n  42 \t\r\n\n")')),
    "wrong": ("WA", c('puts("41")')),
    "silent": ("WA", c("")),
    "NUL in the output": ("WA", c('fwrite("42\\0", 1, 3, stdout)')),
    "0xFF in the output": ("WA", c('puts("42\\xff")')),
    "more than a pipe of output": ("AC", c(f'printf("%*s", 1 << 20, ""); {_RIGHT}')),
    "megabytes of standard error": ("AC", c(f'fprintf(stderr, "%*s", 5 << 20, ""); {_RIGHT}')),
    "closes its streams early": ("AC", c(f"{_RIGHT}; fclose(stdout); close(2); usleep(20000)")),
    "endless printing": ("OLE", c('for (;;) printf("%9999d", 42)')),
    "a busy loop": ("TLE", c("for (volatile int spin = 1; spin;)")),
    "a sleep": ("TLE", c("sleep(100)")),
    "stops itself": ("TLE", c("raise(SIGSTOP)")),
    "a growing heap": (
        "MLE",
        c("for (int n = 0; n < 999; n++) touch(malloc(1 << 20), 1 << 20)", _TOUCH),
    ),
    "a huge static array": ("MLE", c("static char a[1 << 30]; touch(a, sizeof a)", _TOUCH)),
    "a huge array that is barely used": (
        "AC",
        c(f"static char a[1 << 30]; touch(a, 4096); {_RIGHT}", _TOUCH),
    ),
    "endless recursion": ("MLE", c('printf("%d", dive(1 << 30))', _DIVE)),
    "an exit status": ("RTE", c(f"{_RIGHT}; return 3")),
    "a bad pointer": ("RTE", c("*(volatile int *)8 = 1")),
    "an abort": ("RTE", c("abort()")),
    "kills itself": ("RTE", c("raise(SIGKILL)")),
    "tries to fork": ("AC", c(f"for (int n = 0; n < 3; n++) fork(); {_RIGHT}")),
    "leaves files": ("AC", c(f'creat("a", 0); mkdir("b", 0); {_RIGHT}', "#include <sys/stat.h>")),
}

AT_THE_LIMITS = {
    "a brief spike": (
        "MLE",
        c(
            "long n = 130 << 20; char *p = mmap(0, n, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);"
            f"touch(p, n); munmap(p, n); {_RIGHT}",
            _TOUCH,
        ),
    ),
    "a stack of most of the memory": ("AC", c(f"volatile int n = dive(110000); {_RIGHT}", _DIVE)),
    "a static array beyond any machine": (
        "MLE",
        c("static char a[1L << 40]; touch(a, sizeof a)", _TOUCH),
    ),
}

IN_OTHER_LANGUAGES = {
    "bad_alloc": ("MLE", ("s.cpp", "int main() { char *volatile p = new char[1L << 46]; }")),
    "MemoryError": ("MLE", ("s.py", "print(len([0] * 10**14))")),
    "a growing list": ("MLE", ("s.py", "print(len([bytes(range(200)) for _ in range(10**7)]))")),
    "an exception": ("RTE", ("s.py", "print(42)\nraise ValueError('my own')")),
    "a forgotten import": ("RTE", ("s.py", "sys.stdout.write('42')")),
    "exit()": ("AC", ("s.py", "print(42)\nexit()")),
    "Python's deep recursion in a thread": (
        "AC",
        (
            "s.py",
            "import sys, threading\nsys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 28)\n"
            "f = lambda n: n and f(n - 1)\n"
            "threading.Thread(target=lambda: print(42 + f(10**5))).start()",
        ),
    ),
    "Python raises its stack limit": (
        "AC",
        ("s.py", "from resource import *\nsetrlimit(RLIMIT_STACK, (2**29, -1))\nprint(42)"),
    ),
    "asyncio": ("AC", ("s.py", "from asyncio import *\nprint(run(to_thread(lambda: 42)))")),
    "anonymous mmap": ("AC", ("s.py", "import mmap\nprint(42 + mmap.mmap(-1, 9999)[0])")),
    "anonymous mmap counts as memory": (
        "MLE",
        ("s.py", "from mmap import *\nm = mmap(-1, 1 << 28)\nm[::4096] = b'x' * 65536\nprint(42)"),
    ),
    "tmpfile in C": (
        "AC",
        c('FILE *f = tmpfile(); fputs("42", f); rewind(f); putchar(getc(f)); putchar(getc(f))'),
    ),
    "tmpfile in C++": (
        "AC",
        ("s.cpp", '#include <cstdio>\nint main() { printf("%d", std::tmpfile() ? 42 : 0); }'),
    ),
    "opens /dev/stdout twice": (
        "AC",
        ("s.py", "for digit in '42':\n    with open('/dev/stdout', 'w') as f: f.write(digit)"),
    ),
    "floods /dev/stdout": ("OLE", ("s.py", "while 1: open('/dev/stdout', 'w').write('x' * 9999)")),
    "Node opens /dev/stdout twice": (
        "AC",
        ("s.js", "for (const d of '42') require('fs').writeFileSync('/dev/stdout', d)"),
    ),
    "capitals in Node's extension": ("AC", ("A.JS", "console.log(42)")),
    "a Java array of nine tenths of the memory": (
        "AC",
        (
            "M.java",
            "class M { public static void main(String[] a) { int[] n = new int[30_000_000];"
            "java.util.Arrays.fill(n, 42); System.out.println(n[9]); } }",
        ),
    ),
    "Java's heap": (
        "MLE",
        ("M.java", "class M { public static void main(String[] a) { a = new String[1 << 30]; } }"),
    ),
    "Node's heap": (
        "MLE",
        ("s.js", "for (const a = []; a.length < 2e3;) a.push(Array(1e5).fill(1.5))"),
    ),
}

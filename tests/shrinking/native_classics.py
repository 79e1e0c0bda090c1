"""Problems with a C or C++ generator, each in another style, and a planted mistake.

`least` is the fewest tokens, or for a string the fewest letters, of a failing input.
"""

from typing import NamedTuple

from tests.support.programs import with_cpp_headers

_C = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n"
_READ_ARRAY = "int n; cin >> n; vector<long long> a(n); for (auto &x : a) cin >> x;"
_IS_ARRAY = "assert int(input()) == len(input().split()) > 0"
_BEST_SUM = f"""{_READ_ARRAY} long long sum = 0, best = 0;
    for (auto x : a) sum = %s, best = max(best, sum);
    cout << best << endl;"""
_RIGHT_SUM, _WRONG_SUM = "max(0LL, sum + x)", "x < 0 ? 0 : sum + x"
_IS_CONNECTED = """
top = list(range(n + 1))
def find(a): return a if top[a] == a else find(top[a])
for _ in range(m):
    a, b = map(int, input().split()[:2])
    assert 1 <= min(a, b) < max(a, b) <= n
    top[find(a)] = find(b)
assert len(set(map(find, range(1, n + 1)))) == 1
"""


class Native(NamedTuple):
    least: int
    generator: tuple
    body: str
    right: str
    wrong: str
    validator: str = _IS_ARRAY

    @property
    def files(self):
        name, text = self.generator
        program = "int main() { %s }"
        return {
            name: _C + text if name.endswith(".c") else with_cpp_headers(text),
            "brute.cpp": with_cpp_headers(program % (self.body % self.right)),
            "sol.cpp": with_cpp_headers(program % (self.body % self.wrong)),
            "valid.py": self.validator,
        }


NATIVES = {
    "C, rand seeded by time": Native(
        4,
        (
            "gen.c",
            """int main(void) {
    srand(time(0));
    int n = 1 + rand() % 200;
    printf("%d\\n", n);
    for (int i = 0; i < n; i++) printf("%d ", rand() % 201 - 100);
}""",
        ),
        _BEST_SUM,
        _RIGHT_SUM,
        _WRONG_SUM,
    ),
    "several test cases, a helper named rand": Native(
        5,
        (
            "gen.cpp",
            """int rand(int a, int b) { return a + rand() % (b - a + 1); }
int main(int, char **words) {
    srand(atoi(words[1]));
    int t = rand(1, 20);
    for (cout << t << endl; t--; cout << endl) {
        int n = rand(1, 50);
        for (cout << n << endl; n--;) cout << rand(-1000, 1000) << ' ';
    }
}""",
        ),
        f"int t; cin >> t; while (t--) {{ {_BEST_SUM} }}",
        _RIGHT_SUM,
        _WRONG_SUM,
        f"for _ in range(int(input())): {_IS_ARRAY}",
    ),
    # Counts are not cleared between test cases.
    "state left from an earlier test case": Native(
        5,
        (
            "gen.cpp",
            """mt19937 rng(chrono::steady_clock::now().time_since_epoch().count());
int main() {
    int t = 1 + rng() % 10;
    for (cout << t << endl; t--; cout << endl) {
        int n = 1 + rng() % 30;
        for (cout << n << endl; n--;) cout << 1 + rng() % 100 << ' ';
    }
}""",
        ),
        f"int t; cin >> t; set<int> seen; while (t--) {{ {_READ_ARRAY} %s;"
        "seen.insert(a.begin(), a.end()); cout << seen.size() << endl; }",
        "seen.clear()",
        "",
        f"for _ in range(int(input())): {_IS_ARRAY}",
    ),
    # The diameter is taken to pass through node 1.
    "a shuffled tree": Native(
        9,
        (
            "gen.cpp",
            """int main() {
    random_device device;
    mt19937 rng(device());
    int n = uniform_int_distribution<int>(2, 150)(rng);
    vector<int> label(n);
    iota(label.begin(), label.end(), 1);
    shuffle(label.begin(), label.end(), rng);
    vector<pair<int, int>> edges;
    for (int i = 1; i < n; i++)
        edges.push_back({label[uniform_int_distribution<>(0, i - 1)(rng)], label[i]});
    shuffle(edges.begin(), edges.end(), rng);
    cout << n << endl;
    for (auto [a, b] : edges) cout << a << ' ' << b << endl;
}""",
        ),
        """int n; cin >> n; vector<vector<int>> near(n + 1); vector<int> through(n + 1);
    for (int i = 1, a, b; i < n; i++) cin >> a >> b, near[a].push_back(b), near[b].push_back(a);
    auto depth = [&](auto self, int at, int from) -> int {
        vector<int> arms{0, 0};
        for (int to : near[at]) if (to != from) arms.push_back(1 + self(self, to, at));
        sort(arms.rbegin(), arms.rend());
        return through[at] = arms[0] + arms[1], arms[0];
    };
    int deepest = depth(depth, 1, 0); cout << %s;""",
        "*max_element(through.begin(), through.end())",
        "max(deepest, through[1])",
        "n = int(input()); m = n - 1" + _IS_CONNECTED,
    ),
    # The first distance that is found is kept.
    "a connected graph, mt19937_64": Native(
        11,
        (
            "gen.cpp",
            """mt19937_64 rng(time(0));
long long between(long long l, long long r) { return l + rng() % (r - l + 1); }
int main() {
    int n = between(2, 40), m = between(n - 1, min(100, n * (n - 1) / 2));
    set<pair<int, int>> edges;
    for (int v = 2; v <= n; v++) edges.insert({between(1, v - 1), v});
    while ((int)edges.size() < m) {
        int a = between(1, n), b = between(1, n);
        if (a < b) edges.insert({a, b});
    }
    cout << n << ' ' << m << endl;
    for (auto [a, b] : edges) cout << a << ' ' << b << ' ' << between(1, 100) << endl;
}""",
        ),
        """int n, m; cin >> n >> m; vector<vector<pair<int, int>>> near(n + 1);
    for (int a, b, w; m--;)
        cin >> a >> b >> w, near[a].push_back({b, w}), near[b].push_back({a, w});
    vector<int> best(n + 1, 1e9), queue{1}; best[1] = 0;
    for (size_t i = 0; i < queue.size(); i++)
        for (auto [to, w] : near[queue[i]])
            if (%s) best[to] = best[queue[i]] + w, queue.push_back(to);
    cout << best[n];""",
        "best[queue[i]] + w < best[to]",
        "best[to] == 1e9",
        "n, m = map(int, input().split())" + _IS_CONNECTED,
    ),
    # The depth of balanced brackets is taken for the longest run of opening ones.
    "a constrained string": Native(
        8,
        (
            "gen.cpp",
            """int main() {
    mt19937 gen(random_device{}());
    int pairs = uniform_int_distribution<int>(1, 100)(gen), open = 0;
    while (pairs || open)
        if (pairs && (!open || gen() % 2)) cout << '(', pairs--, open++;
        else cout << ')', open--;
}""",
        ),
        """string s; cin >> s; int depth = 0, best = 0;
    for (char c : s) depth = c == '(' ? depth + 1 : %s, best = max(best, depth);
    cout << best;""",
        "depth - 1",
        "0",
        "s = input()\nwhile '()' in s: s = s.replace('()', '')\nassert not s",
    ),
    "an overflow": Native(
        4,
        (
            "gen.cpp",
            """int main() {
    default_random_engine engine(time(nullptr));
    uniform_int_distribution<int> size(1, 300), value(1, 1000000000);
    int n = size(engine);
    for (cout << n << endl; n--;) cout << value(engine) << ' ';
}""",
        ),
        _READ_ARRAY + "%s sum = 0; for (auto x : a) sum += x; cout << sum;",
        "long long",
        "int",
    ),
    # Only neighbours are counted as inversions.
    "a permutation, random_shuffle": Native(
        4,
        (
            "gen.cpp",
            """int main() {
    srand(time(NULL));
    vector<int> p(rand() % 100 + 1);
    iota(p.begin(), p.end(), 1);
    random_shuffle(p.begin(), p.end());
    cout << p.size() << endl;
    for (int x : p) cout << x << ' ';
}""",
        ),
        _READ_ARRAY + "int count = 0; for (int i = 0; i < n; i++) for (int j = %s; j < i; j++)"
        "count += a[j] > a[i]; cout << count;",
        "0",
        "max(0, i - 1)",
        "n = int(input()); assert sorted(map(int, input().split())) == [*range(1, n + 1)]",
    ),
    # Intervals are taken by their start, not by their end.
    "C, a wide draw made of two": Native(
        7,
        (
            "gen.c",
            """#define BETWEEN(l, r) ((l) + (((long long)rand() << 15) ^ rand()) % ((r) - (l) + 1))
int main(int count, char **words) {
    srand(atoi(words[1]));
    int n = BETWEEN(1, 60);
    for (printf("%d\\n", n); n--;) {
        int start = BETWEEN(1, 999), end = BETWEEN(start + 1, 1000);
        printf("%d %d\\n", start, end);
    }
}""",
        ),
        """int n, count = 0, free = 0; cin >> n; vector<pair<int, int>> s(n);
    for (auto &[a, b] : s) cin >> a >> b;
    sort(s.begin(), s.end(), [](auto x, auto y) { return %s; });
    for (auto [a, b] : s) if (a >= free) count++, free = b;
    cout << count;""",
        "x.second < y.second",
        "x < y",
        "for _ in range(int(input())):\n    a, b = map(int, input().split()); assert a < b",
    ),
    # An update adds where it should assign.
    "queries, written to a file": Native(
        9,
        (
            "gen.cpp",
            """#include <fstream>
mt19937 rd(chrono::high_resolution_clock::now().time_since_epoch().count());
int pick(int l, int r) { return uniform_int_distribution<int>(l, r)(rd); }
int main() {
    ofstream out("input.txt");
    int n = pick(1, 60), q = pick(1, 60);
    out << n << ' ' << q << endl;
    for (int i = 0; i < n; i++) out << pick(1, 1000) << " \\n"[i == n - 1];
    while (q--)
        if (pick(0, 1)) out << "1 " << pick(1, n) << ' ' << pick(1, 1000) << endl;
        else { int l = pick(1, n); out << "2 " << l << ' ' << pick(l, n) << endl; }
}""",
        ),
        """int n, q; cin >> n >> q; vector<int> a(n); for (int &x : a) cin >> x;
    for (int kind, x, y; q--;)
        if (cin >> kind >> x >> y, kind == 1) a[x - 1] %s y;
        else cout << accumulate(a.begin() + x - 1, a.begin() + y, 0) << endl;""",
        "=",
        "+=",
        "n, q = map(int, input().split()); assert len(input().split()) == n\n"
        "for _ in range(q): assert 1 <= int(input().split()[1]) <= n",
    ),
    # Pairs with equal numbers are missed. The brute force is cubic, and n is up to 20,000.
    "a brute force too slow for most inputs": Native(
        3,
        (
            "gen.cpp",
            """int main() {
    srand(time(0));
    int n = rand() % 20000 + 1;
    for (cout << n << endl; n--;) cout << rand() % 1000 + 1 << ' ';
}""",
        ),
        _READ_ARRAY + "long long count = 0; %s; cout << count;",
        "for (int i = 0; i < n; i++) for (int j = 0; j < i; j++)"
        "for (volatile int k = 0; k < n; k = k + 1) count += !k && a[i] + a[j] > 1500",
        "sort(a.begin(), a.end()); a.erase(unique(a.begin(), a.end()), a.end());"
        "for (auto i = a.begin(); i < a.end(); i++)"
        " count += i - upper_bound(a.begin(), i, 1500 - *i)",
    ),
}

"""Problems with a planted mistake that blind inputs miss, and solutions with a worst case."""

from typing import NamedTuple

from tests.support.programs import with_cpp_headers

_CPP = """using ll = long long;
%s
int main() { ios::sync_with_stdio(false); %s }
"""
_ARRAY = "int n; cin >> n; vector<ll> a(n); for (auto &x : a) cin >> x;"


def spec(layout, *rules):
    return "\n  ".join([f"{layout}\nwhere", *rules]) + "\n"


def cpp(body, before=""):
    return _CPP % (before, body)


def pair(text, right, wrong, extension="cpp"):
    """A reference and a solution, which differ in what stands in the place of the @."""
    finished = with_cpp_headers if extension == "cpp" else str
    return {
        f"brute.{extension}": finished(text.replace("@", right)),
        f"sol.{extension}": finished(text.replace("@", wrong)),
    }


class Mistake(NamedTuple):
    verdict: str
    files: dict


ARRAY = spec("n\na[n]", "1 <= n <= 2*10^5", "1 <= a <= 10^9")
_DIJKSTRA = cpp("""int n, m; cin >> n >> m; vector<vector<pair<int, ll>>> out(n + 1);
for (int u, v, w; m-- && cin >> u >> v >> w;) out[u].push_back({v, w});
const ll far = @; vector<ll> d(n + 1, far); set<pair<ll, int>> next{{d[1] = 0, 1}};
while (!next.empty()) { auto [at, u] = *next.begin(); next.erase(next.begin());
  for (auto [v, w] : out[u]) if (at + w < d[v]) next.erase({d[v], v}), next.insert({d[v] = at + w, v}); }
cout << (d[n] == far ? -1 : d[n]);""")  # noqa: E501
_BRANCHES = cpp("""int n; cin >> n; vector<vector<int>> near(n + 1);
for (int u, v; cin >> u >> v;) near[u].push_back(v), near[v].push_back(u);
const ll mod = 998244353;
function<ll(int, int)> ways = [&](int u, int from) { ll count = 1;
  for (int v : near[u]) if (v != from) count = count * ways(v, u) @;
  return (count + (near[u].size() > 1)) % mod; };
cout << ways(1, 0);""")
_HEAP = cpp(f"""{_ARRAY} priority_queue<ll> heap; ll sum = 0;
for (ll x : a) {{ for (int k = 1; k <= 6; k++) heap.push(x / k);
  sum += heap.top() % 1000; if (@) break; }}
cout << sum;""")
_RELATED = """a, b, c = map(int, input().split())
print(a + b + c + (@))
"""
_RARE_YES = """a, b, c, d = map(int, input().split())
print("Yes" if a**3 + b**3 + c**3 == d**3 @ else "No")
"""
_GRID_DISTANCE = cpp("""int h, w; cin >> h >> w; vector<string> g(h); for (auto &s : g) cin >> s;
vector<vector<int>> d(h, vector<int>(w, @)); vector<array<int, 2>> q{{0, 0}}; int far = d[0][0] = 0;
for (size_t k = 0; k < q.size(); k++) { auto [r, c] = q[k]; far = d[r][c];
  for (auto [y, x] : {array{r + 1, c}, {r - 1, c}, {r, c + 1}, {r, c - 1}})
    if (0 <= y && y < h && 0 <= x && x < w && g[y][x] == '.' && far + 1 < d[y][x])
      d[y][x] = far + 1, q.push_back({y, x}); }
cout << far;""")
_COUNT = cpp(f"{_ARRAY} @ seen; ll pairs = 0; for (ll x : a) pairs += seen[x]++; cout << pairs;")
_COUNT_IN_PYTHON = """input()
seen, pairs = dict(), 0
for x in map(@, input().split()):
    pairs += seen.get(x, 0)
    seen[x] = seen.get(x, 0) + 1
print(pairs)
"""
QUADRATIC_PAIRS = """n, a = int(input()), input().split()
print(sum(a[i] == a[j] for i in range(n) for j in range(i)))
"""

MISTAKES = {
    "an infinity of 2^31": Mistake(
        "WA",
        pair(_DIJKSTRA, "1e18", "INT_MAX")
        | {
            "input.spec": spec(
                "n m\nrepeat m:\n  u v w",
                *("2 <= n <= 10^5", "1 <= m <= 10^5", "1 <= u, v <= n", "1 <= w <= 10^9"),
            )
        },
    ),
    "a product without its modulus": Mistake(
        "WA",
        pair(_BRANCHES, "% mod", "")
        | {"input.spec": spec("n\nrepeat n-1:\n  u v", "2 <= n <= 150", "tree(n, u, v)")},
    ),
    "an exit once a heap is large": Mistake(
        "WA", pair(_HEAP, "false", "heap.size() > 1000000") | {"input.spec": ARRAY}
    ),
    "large values that are related": Mistake(
        "WA",
        pair(_RELATED, "0", "a == 2 * b and c % a == 0 and c > a > 10**6 and a % 10 > 1", "py")
        | {"input.spec": spec("a b c", "1 <= a, b <= 10^9", "1 <= c <= 10^18")},
    ),
    "a threshold in the source": Mistake(
        "WA",
        pair(_RELATED, "b <= 7654321", "b < 7654321", "py")
        | {"input.spec": spec("a b c", "1 <= a, b, c <= 10^9")},
    ),
    "a rare Yes": Mistake(
        "WA",
        pair(_RARE_YES, "", "% 2**63", "py")
        | {"input.spec": spec("a b c d", "11 <= a, b, c, d <= 10^9")}
        | {"sample.in": "11 15 27 29\n", "sample.ans": "Yes\n"},
    ),
    "an infinity that a winding path passes": Mistake(
        "WA",
        pair(_GRID_DISTANCE, "h * w", "2 * (h + w)")
        | {
            "input.spec": spec(
                "h w\nrepeat h:\n  row", "1 <= h, w <= 20", 'chars(row, ".#")', "len(row) = w"
            )
        },
    ),
    "an overflow past the brute force": Mistake(
        "RTE",
        {
            "brute.py": QUADRATIC_PAIRS,
            "sol.cpp": with_cpp_headers(
                _COUNT.replace("@", "map<ll, int>").replace("ll pairs", "int pairs")
            ),
            "input.spec": ARRAY,
        },
    ),
    "keys that collide in an unordered_map": Mistake(
        "TLE", pair(_COUNT, "map<ll, int>", "unordered_map<ll, int>") | {"input.spec": ARRAY}
    ),
    "keys that collide in a dict": Mistake(
        "TLE", pair(_COUNT_IN_PYTHON, "str", "int", "py") | {"input.spec": ARRAY}
    ),
}

_QUICKSORT = """void quicksort(vector<ll> &a, int l, int r) { if (l >= r) return;
  ll pivot = a[%s]; int i = l, j = r;
  while (i <= j) { while (a[i] < pivot) i++; while (a[j] > pivot) j--;
    if (i <= j) swap(a[i++], a[j--]); }
  quicksort(a, l, j), quicksort(a, i, r); }"""
_SORTING = f"{_ARRAY} quicksort(a, 0, n - 1); cout << a[n / 2];"
_TREE = "int n; cin >> n; vector<int> up(n + 1), depth(n + 1);"

_WORST_CASES = {
    "quicksort on the first element": (ARRAY, cpp(_SORTING, _QUICKSORT % "l")),
    "quicksort on the middle element": (ARRAY, cpp(_SORTING, _QUICKSORT % "(l + r) / 2")),
    "SPFA": (
        spec(
            "n m\nrepeat m:\n  u v w",
            *("2 <= n <= 10^5", "n-1 <= m <= 2*10^5", "1 <= w <= 10^9", "connected(n, u, v)"),
        ),
        cpp("""int n, m; cin >> n >> m; vector<vector<pair<int, int>>> near(n + 1);
for (int u, v, w; cin >> u >> v >> w;) near[u].push_back({v, w}), near[v].push_back({u, w});
vector<ll> d(n + 1, 1e18); vector<char> waits(n + 1); queue<int> next; next.push(1), d[1] = 0;
for (; !next.empty(); next.pop()) { int u = next.front(); waits[u] = 0;
  for (auto [v, w] : near[u]) if (d[u] + w < d[v]) {
    d[v] = d[u] + w; if (!waits[v]) waits[v] = 1, next.push(v); } }
cout << d[n];"""),
    ),
    "a union-find without ranks": (
        spec("n m\nrepeat m:\n  u v", "1 <= n, m <= 2*10^5", "1 <= u, v <= n"),
        cpp("""int n, m; cin >> n >> m; vector<int> up(n + 1);
for (int u, v; cin >> u >> v;) { while (up[u]) u = up[u]; while (up[v]) v = up[v];
  if (u != v) up[max(u, v)] = min(u, v), n--; }
cout << n;"""),
    ),
    "a hash table": (ARRAY, _COUNT.replace("@", "unordered_map<ll, int>")),
    "a search tree that is not balanced": (
        ARRAY,
        cpp(f"""{_ARRAY} vector<array<int, 2>> child(n); ll steps = 0;
for (int i = 1; i < n; i++) for (int at = 0; a[at] != a[i]; steps++) {{
  int &next = child[at][a[i] > a[at]]; at = next = next ? next : i; }}
cout << steps;"""),
    ),
    "matching a string at every place": (
        spec("s\nt", 'chars(s, "a-z")', 'chars(t, "a-z")', "1 <= len(t) <= len(s) <= 5*10^5"),
        cpp("""string s, t; cin >> s >> t; int found = 0;
for (size_t i = 0, k; i + t.size() <= s.size(); i++, found += k == t.size())
  for (k = 0; k < t.size() && s[i + k] == t[k];) k++;
cout << found;"""),
    ),
    "trial division": (
        spec("n\na[n]", "1 <= n <= 3000", "2 <= a <= 10^12"),
        cpp(f"""{_ARRAY} ll sum = 0;
for (ll x : a) {{ ll d = 2; while (d * d <= x && x % d) d++; sum += d; }}
cout << sum;"""),
    ),
    "climbing to a common ancestor": (
        spec(
            "n\np[n-1]\nq\nrepeat q:\n  u v",
            *("2 <= n, q <= 10^5", "1 <= p <= index(p)", "1 <= u, v <= n"),
        ),
        cpp(f"""{_TREE} for (int v = 2; v <= n; v++) cin >> up[v];
ll q, sum = 0; cin >> q;
for (int u, v; cin >> u >> v; sum += u) while (u != v) u > v ? u = up[u] : v = up[v];
cout << sum;"""),
    ),
    "Dijkstra that keeps stale entries": (
        spec(
            "n m\nrepeat m:\n  u v w",
            *("2 <= n <= 10^5", "1 <= m <= 2*10^5", "1 <= u, v <= n", "1 <= w <= 10^9"),
        ),
        cpp("""int n, m; cin >> n >> m; vector<vector<pair<int, int>>> near(n + 1);
for (int u, v, w; cin >> u >> v >> w;) near[u].push_back({v, w}), near[v].push_back({u, w});
vector<ll> d(n + 1, 1e18); priority_queue<pair<ll, int>> next; next.push({d[1] = 0, 1});
while (!next.empty()) { int u = next.top().second; next.pop();
  for (auto [v, w] : near[u]) if (d[u] + w < d[v]) next.push({-(d[v] = d[u] + w), v}); }
cout << d[n];"""),
    ),
}
WORST_CASES = {
    name: (rules, with_cpp_headers(text)) for name, (rules, text) in _WORST_CASES.items()
}
"""For each, a spec and a solution that is quick on uniform inputs."""

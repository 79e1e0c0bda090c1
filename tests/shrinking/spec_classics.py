"""Problems that have only a spec and a brute force, each with a planted mistake.

`least` is the fewest tokens of a failing input or, for a string, the fewest characters.
"""

from typing import NamedTuple

from tests.support.programs import with_cpp_headers

_CPP = "using ll = long long;\nint main() { %s }"
_ARRAY = "int n; cin >> n; vector<ll> a(n); for (auto &x : a) cin >> x;"
_EDGES = "for (int a, b; m--;) cin >> a >> b, near[a].push_back(b), near[b].push_back(a);"
ARRAY = "n\na[n]\nwhere\n  1 <= n <= 10^5\n  -10^9 <= a <= 10^9\n"
POSITIVE = ARRAY.replace("-10^9", "1")
CASES = """t
repeat t:
  n k
  a[n]
where
  1 <= t <= 10^4
  1 <= k <= n <= 10^5
  -10^9 <= a <= 10^9
  sum(n) <= 2*10^5
"""
GRAPH = """n m                       # a weighted graph
repeat m:
  u v w
where
  2 <= n <= 10^5
  n-1 <= m <= min(n*(n-1)/2, 2*10^5)
  1 <= u, v <= n
  1 <= w <= 10^9
  connected(n, u, v)
  simple(u, v)
"""
QUERIES = """n q                       # queries of two kinds
s
repeat q:
  either:
    "1" i c
    "2" l r
where
  1 <= n, q <= 10^5
  chars(s, "a-z")
  len(s) = n
  chars(c, "a-z")
  len(c) = 1
  1 <= i <= n
  1 <= l <= r <= n
"""
PARENTS = """n                         # a rooted tree, as the parents of vertices 2 to n
p[n-1]
where
  2 <= n <= 2*10^5
  1 <= p <= index(p)
"""
TREE = "n\nrepeat n-1:\n  u v\nwhere\n  1 <= n <= 10^5\n  tree(n, u, v)\n"
STRING = 's\nwhere\n  chars(s, "a-z")\n  len(s) <= 10^5\n'
GRID = 'h w\nrepeat h:\n  row\nwhere\n  1 <= h, w <= 500\n  chars(row, ".#")\n  len(row) = w\n'


class Planted(NamedTuple):
    least: int
    spec: str
    body: str
    right: str
    wrong: str

    @property
    def files(self):
        programs = {"brute.cpp": self.right, "sol.cpp": self.wrong}
        sources = {
            name: with_cpp_headers(_CPP % self.body.replace("@", part))
            for name, part in programs.items()
        }
        return {"input.spec": self.spec, **sources}

    def size(self, text):
        return len(text.strip()) if self.spec == STRING else len(text.split())


PLANTED = {
    "a sum restarts at each negative": Planted(
        4,
        ARRAY,
        _ARRAY
        + "ll sum = 0, best = 0; for (ll x : a) sum = @, best = max(best, sum); cout << best;",
        "max(0LL, sum + x)",
        "x < 0 ? 0 : sum + x",
    ),
    "an overflow": Planted(
        4, POSITIVE, _ARRAY + "@ sum = 0; for (ll x : a) sum += x; cout << sum;", "ll", "int"
    ),
    "an overflow behind an average": Planted(
        4, POSITIVE, _ARRAY + "@ sum = 0; for (ll x : a) sum += x; cout << sum / n;", "ll", "int"
    ),
    "equal values count as increasing": Planted(
        3,
        ARRAY,
        _ARRAY + "vector<ll> tails; for (ll x : a) { auto at = @(tails.begin(), tails.end(), x);"
        "if (at == tails.end()) tails.push_back(x); else *at = x; } cout << tails.size();",
        "lower_bound",
        "upper_bound",
    ),
    "infinity is a legal value": Planted(
        2,
        POSITIVE,
        _ARRAY + "ll best = @, at = -1; for (int i = 0; i < n; i++)"
        "if (a[i] < best) best = a[i], at = i; cout << at;",
        "2e9",
        "1e9",
    ),
    "a power of two": Planted(
        2,
        POSITIVE,
        _ARRAY
        + "for (ll x : a) { int bits = 0; while (1LL << bits @) bits++; cout << bits << ' '; }",
        "< x",
        "< x + (x > 1000)",
    ),
    "three equal values": Planted(
        4,
        ARRAY,
        _ARRAY
        + "map<ll, ll> seen; ll pairs = 0; for (ll x : a) pairs += @, seen[x]++; cout << pairs;",
        "seen[x]",
        "seen[x] > 0",
    ),
    "state left from an earlier test case": Planted(
        7,
        CASES,
        "int t; cin >> t; set<ll> seen; while (t--) { int n, k; cin >> n >> k; @;"
        "for (ll x; n--;) cin >> x, seen.insert(x); cout << (seen.size() >= k) << endl; }",
        "seen.clear()",
        "if (n > 1 || seen.size() > 9) seen.clear(); else if (seen.size()) k = 9",
    ),
    "the last window is missed": Planted(
        5,
        CASES,
        "int t; cin >> t; while (t--) { int n, k; cin >> n >> k; vector<ll> a(n);"
        "for (auto &x : a) cin >> x; ll best = accumulate(&a[0], &a[0] + k, 0LL);"
        "for (int i = 1; i + k @ n; i++) best = max(best, accumulate(&a[i], &a[i] + k, 0LL));"
        "cout << best << endl; }",
        "<=",
        "<",
    ),
    "breadth-first search on weights": Planted(
        11,
        GRAPH,
        "int n, m; cin >> n >> m; vector<vector<array<ll, 2>>> near(n + 1);"
        "for (ll a, b, w; m--;) cin >> a >> b >> w, near[a].push_back({b, w}),"
        "near[b].push_back({a, w}); vector<ll> best(n + 1, 1e18), queue{1}; best[1] = 0;"
        "for (size_t i = 0; i < queue.size(); i++) for (auto [to, w] : near[queue[i]])"
        "if (@) best[to] = best[queue[i]] + w, queue.push_back(to); cout << best[n];",
        "best[queue[i]] + w < best[to]",
        "best[to] == 1e18",
    ),
    "an update is lost": Planted(
        9,
        QUERIES,
        "int n, q; string s; cin >> n >> q >> s; vector<int> tree(n + 1);"
        "auto add = [&](int i, int sign) { if (s[i - 1] == 'z') for (; i <= n; i += i & -i)"
        "tree[i] += sign; }; auto upto = [&](int i) { int x = 0; for (; i; i &= i - 1)"
        "x += tree[i]; return x; }; for (int i = 1; i <= n; i++) add(i, 1);"
        "for (int kind, l, r; q--;) { char c; cin >> kind >> l;"
        "if (kind == 1) cin >> c, add(l, -1), @, add(l, 1);"
        "else cin >> r, cout << upto(r) - upto(l - 1) << endl; }",
        "s[l - 1] = c",
        "s[l - 1] = max(c, s[l - 1])",
    ),
    "a diameter passes through the root": Planted(
        11,
        TREE,
        f"int n; cin >> n; int m = n - 1; vector<vector<int>> near(n + 1); {_EDGES} int best = 0;"
        "auto depth = [&](auto self, int at, int from) -> int { int most = 0;"
        "for (int to : near[at]) if (to != from) { int arm = self(self, to, at) + 1;"
        "if (@) best = max(best, most + arm); most = max(most, arm); } return most; };"
        "depth(depth, 1, 0); cout << best;",
        "true",
        "at == 1",
    ),
    "a star": Planted(
        7,
        PARENTS,
        "int n; cin >> n; vector<int> children(n + 1); for (int i = 1, p; i < n; i++)"
        "cin >> p, children[p]++; cout << min(@, *max_element(children.begin(), children.end()));",
        "n",
        "5",
    ),
    "overlapping matches": Planted(
        5,
        STRING,
        'string s; cin >> s; int count = 0; for (size_t at = 0; (at = s.find("aba", at)) + 1;'
        "at += @) count++; cout << count;",
        "1",
        "3",
    ),
    "a border of a border": Planted(
        4,
        STRING,
        "string s; cin >> s; vector<int> border(s.size()); for (size_t i = 1; i < s.size(); i++) {"
        "int k = border[i - 1]; @ (k && s[i] != s[k]) k = border[k - 1];"
        "border[i] = k + (s[i] == s[k] || (k && i > 2)); } cout << border.back();",
        "while",
        "if",
    ),
    "a grid is searched down and right only": Planted(
        4,
        GRID,
        "int h, w, parts = 0; cin >> h >> w; vector<string> g(h); for (auto &row : g) cin >> row;"
        "auto fill = [&](auto self, int y, int x) -> void { if (y < 0 || x < 0 || y >= h || x >= w"
        "|| g[y][x] != '.') return; g[y][x] = '#'; self(self, y + 1, x), self(self, y, x + 1); @;};"
        "for (int y = 0; y < h; y++) for (int x = 0; x < w; x++)"
        "parts += g[y][x] == '.', fill(fill, y, x); cout << parts;",
        "self(self, y - 1, x), self(self, y, x - 1)",
        "",
    ),
    "a permutation's cycles": Planted(
        4,
        "n\np[n]\nwhere\n  1 <= n <= 10^5\n  permutation(p)\n",
        _ARRAY + "int swaps = 0; for (int i = 0; i < n; i++) @; cout << swaps;",
        "while (a[i] != i + 1) swap(a[i], a[a[i] - 1]), swaps++",
        "swaps += a[i] > i + 1",
    ),
    "touching intervals": Planted(
        5,
        "n\nrepeat n:\n  l r\nwhere\n  1 <= n <= 10^5\n  0 <= l < r <= 10^9\n",
        "int n, count = 0, free = -1; cin >> n; vector<pair<int, int>> s(n);"
        "for (auto &[b, a] : s) cin >> a >> b; sort(s.begin(), s.end());"
        "for (auto [b, a] : s) if (a @ free) count++, free = b; cout << count;",
        ">=",
        ">",
    ),
}
QUADRATIC = Planted(
    0,
    ARRAY,
    _ARRAY + "volatile ll most = 0; for (int i = 0; i < n; i++) for (int j = 0; j < @; j++)"
    "if (a[j] - a[i] > most) most = a[j] - a[i]; cout << most;",
    "n",
    "n + 0",
)

// Tries every pair, but multiplies as int.
#include <algorithm>
#include <cstdio>

int main() {
    static int n, a[200000];
    long long best = -4e18;
    for (int i = std::scanf("%d", &n) - 1; i < n; i++) {
        std::scanf("%d", &a[i]);
        for (int j = 0; j < i; j++) best = std::max<long long>(best, a[i] * a[j]);
    }
    std::printf("%lld\n", best);
}

// The largest sum of a subarray, which may be empty. Tries every one.
#include <algorithm>
#include <cstdio>

int main() {
    int n, a[200], best = 0;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (std::scanf("%d", &a[i]) != 1) return 1;
    for (int first = 0; first < n; first++)
        for (int last = first, sum = 0; last < n; last++) best = std::max(best, sum += a[last]);
    std::printf("%d\n", best);
}

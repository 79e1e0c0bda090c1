// Mistake: starts afresh at every negative number, not only when the sum turns negative.
#include <algorithm>
#include <cstdio>

int main() {
    int n, a, sum = 0, best = 0;
    if (std::scanf("%d", &n) != 1) return 1;
    while (n-- && std::scanf("%d", &a) == 1) {
        sum = a < 0 ? 0 : sum + a;
        best = std::max(best, sum);
    }
    std::printf("%d\n", best);
}

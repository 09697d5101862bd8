// Simulates the pages one by one with a heap.
#include <cstdio>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    vector<long long> s(n), p(n);
    for (int i = 0; i < n; i++) scanf("%lld %lld", &s[i], &p[i]);
    priority_queue<pair<long long, int>> pq;
    for (int i = 0; i < n; i++) pq.push({-s[i] - p[i], i});
    long long now = 0;
    while (k--) {
        auto [key, i] = pq.top();
        pq.pop();
        now = -key;
        pq.push({key - p[i], i});
    }
    printf("%lld\n", now);
}

// Reuses the array between tests without resetting the zero after its end.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int t;
    scanf("%d", &t);
    vector<int> a(200002);
    while (t--) {
        int n;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) scanf("%d", &a[i]);
        long long best = 0;
        vector<int> st{0};
        for (int i = 1; i <= n + 1; i++) {
            while (a[st.back()] > a[i]) {
                long long h = a[st.back()];
                st.pop_back();
                best = max(best, h * (i - st.back() - 1));
            }
            st.push_back(i);
        }
        printf("%lld\n", best);
    }
}

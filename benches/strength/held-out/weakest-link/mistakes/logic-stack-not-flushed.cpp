// Ignores the elements left on the stack at the end.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d", &n);
        vector<int> a(n + 2);
        for (int i = 1; i <= n; i++) scanf("%d", &a[i]);
        long long best = 0;
        vector<int> st{0};
        for (int i = 1; i <= n; i++) {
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

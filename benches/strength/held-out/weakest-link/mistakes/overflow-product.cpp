// Multiplies height and width in int.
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
        for (int i = 1; i <= n + 1; i++) {
            while (a[st.back()] > a[i]) {
                int h = a[st.back()];
                st.pop_back();
                int area = h * (i - st.back() - 1);
                if (area > best) best = area;
            }
            st.push_back(i);
        }
        printf("%lld\n", best);
    }
}

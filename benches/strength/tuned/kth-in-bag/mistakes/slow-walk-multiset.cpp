// Walks k steps through a multiset for each question.
#include <cstdio>
#include <set>
using namespace std;

int main() {
    int q;
    scanf("%d", &q);
    multiset<int> bag;
    while (q--) {
        char op[8];
        int x;
        scanf("%s %d", op, &x);
        if (op[0] == 'a') bag.insert(x);
        else if (op[0] == 'd') bag.erase(bag.find(x));
        else printf("%d\n", *next(bag.begin(), x - 1));
    }
}

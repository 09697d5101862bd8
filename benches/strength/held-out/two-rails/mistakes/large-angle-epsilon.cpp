// Compares directions with an epsilon, which accepts a far point just off the line.
#include <cmath>
#include <cstdio>
#include <vector>
using namespace std;

struct Point {
    long long x, y;
};

bool onLine(Point a, Point b, Point c) {
    double ux = b.x - a.x, uy = b.y - a.y, vx = c.x - a.x, vy = c.y - a.y;
    return fabs(ux * vy - uy * vx) <= 1e-12 * hypot(ux, uy) * hypot(vx, vy);
}

bool works(const vector<Point> &p, int i, int j) {
    vector<Point> rest;
    for (Point c : p) {
        if (onLine(p[i], p[j], c)) continue;
        if (rest.size() < 2) rest.push_back(c);
        else if (!onLine(rest[0], rest[1], c)) return false;
    }
    return true;
}

int main() {
    int n;
    scanf("%d", &n);
    vector<Point> p(n);
    for (Point &c : p) scanf("%lld %lld", &c.x, &c.y);
    bool ok = n <= 4 || works(p, 0, 1) || works(p, 0, 2) || works(p, 1, 2);
    puts(ok ? "YES" : "NO");
}

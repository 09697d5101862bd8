// Predicates on a list of edges.
#pragma once
#include <set>
#include "arrays.hpp"

// Union-find.
struct Sets {
    std::vector<size_t> parent;
    explicit Sets(size_t members) : parent(members) { std::iota(parent.begin(), parent.end(), 0); }
    size_t root(size_t member) {
        while (parent[member] != member) member = parent[member] = parent[parent[member]];
        return member;
    }
    // Tells whether they were apart.
    bool join(size_t left, size_t right) {
        left = root(left), right = root(right);
        parent[left] = right;
        return left != right;
    }
};

// Its vertices count from 0. Where most have no edge those are left out, so memory follows the edges.
struct Graph {
    bool is_sound = true;  // Each edge joins two of the vertices.
    size_t size = 0;
    std::vector<std::pair<size_t, size_t>> edges;
    Graph(Int vertices, const Ints& from, const Ints& to, Int first) {
        same_length(paid(from).size(), paid(to).size());
        const bool is_sparse = vertices > 2 * from.size() + 1;
        std::vector<long long> labels;
        for (const Ints* ends : {&from, &to}) {
            for (const long long label : *ends) {
                is_sound &= is_among(label, vertices, first);
                if (is_sparse) labels.push_back(label);
            }
        }
        if (!is_sound) return;
        std::sort(labels.begin(), labels.end());
        size = is_sparse ? labels.size() : size_t(max(vertices, 0).value);
        const auto number = [&](long long label) {
            if (!is_sparse) return size_t(label - first.value);
            return size_t(std::lower_bound(labels.begin(), labels.end(), label) - labels.begin());
        };
        for (size_t edge = 0; edge < from.size(); edge++) edges.emplace_back(number(from[edge]), number(to[edge]));
    }
};

inline bool connected(Int vertices, const Ints& from, const Ints& to, Int first) {
    const Graph graph(vertices, from, to, first);
    Sets sets(graph.size);
    size_t joins = 0;
    for (const auto& [tail, head] : graph.edges) joins += sets.join(tail, head);
    return graph.is_sound && vertices <= joins + 1;
}

inline bool tree(Int vertices, const Ints& from, const Ints& to, Int first) {
    return connected(vertices, from, to, first) && vertices == from.size() + 1;
}

// The parents are those of all vertices but the first; or of all, where the root's is no vertex.
inline bool parent_tree(Int vertices, const Ints& parents, Int first) {
    if (vertices < 1 || (vertices != parents.size() && vertices != parents.size() + 1)) return false;
    Sets sets(size_t(vertices.value));
    size_t child = size_t(vertices.value) - parents.size(), roots = child;
    for (const long long parent : paid(parents)) {
        if (!is_among(parent, vertices, first)) roots++;
        else if (!sets.join(child, size_t(parent - first.value))) return false;
        child++;
    }
    return roots == 1;
}

// Each vertex has a twin that stands for its other colour.
inline bool bipartite(Int vertices, const Ints& from, const Ints& to, Int first) {
    const Graph graph(vertices, from, to, first);
    Sets sets(2 * graph.size);
    for (const auto& [tail, head] : graph.edges) {
        sets.join(2 * tail, 2 * head + 1);
        sets.join(2 * tail + 1, 2 * head);
        if (sets.root(2 * tail) == sets.root(2 * head)) return false;
    }
    return graph.is_sound;
}

// Takes away vertices that no edge leads to, until none is left.
inline bool dag(Int vertices, const Ints& from, const Ints& to, Int first) {
    const Graph graph(vertices, from, to, first);
    std::vector<std::vector<size_t>> heads(graph.size);
    std::vector<size_t> incoming(graph.size), taken;
    for (const auto& [tail, head] : graph.edges) heads[tail].push_back(head), incoming[head]++;
    for (size_t vertex = 0; vertex < graph.size; vertex++) {
        if (incoming[vertex] == 0) taken.push_back(vertex);
    }
    for (size_t done = 0; done < taken.size(); done++) {
        for (const size_t head : heads[taken[done]]) {
            if (--incoming[head] == 0) taken.push_back(head);
        }
    }
    return graph.is_sound && taken.size() == graph.size;
}

// Searches from the first vertex, along the edges and then against them.
inline bool strongly_connected(Int vertices, const Ints& from, const Ints& to, Int first) {
    Graph graph(vertices, from, to, first);
    if (!graph.is_sound || vertices <= 1) return graph.is_sound;
    if (vertices > from.size()) return false;
    for (int pass = 0; pass < 2; pass++) {
        std::vector<std::vector<size_t>> heads(graph.size);
        for (auto& [tail, head] : graph.edges) heads[tail].push_back(head), std::swap(tail, head);
        std::vector<bool> reached(graph.size);
        std::vector<size_t> queue{0};
        reached[0] = true;
        for (size_t done = 0; done < queue.size(); done++) {
            for (const size_t head : heads[queue[done]]) {
                if (!reached[head]) reached[head] = true, queue.push_back(head);
            }
        }
        if (queue.size() < graph.size) return false;
    }
    return true;
}

inline bool is_simple(Graph graph, bool directed) {
    for (auto& [tail, head] : graph.edges) {
        if (tail == head) return false;
        if (!directed && tail > head) std::swap(tail, head);
    }
    std::sort(graph.edges.begin(), graph.edges.end());
    return graph.is_sound && std::adjacent_find(graph.edges.begin(), graph.edges.end()) == graph.edges.end();
}

inline bool simple_graph(Int vertices, const Ints& from, const Ints& to, Int first) {
    return is_simple(Graph(vertices, from, to, first), false);
}

inline bool simple_digraph(Int vertices, const Ints& from, const Ints& to, Int first) {
    return is_simple(Graph(vertices, from, to, first), true);
}

inline bool forest(Int vertices, const Ints& from, const Ints& to, Int first) {
    const Graph graph(vertices, from, to, first);
    Sets sets(graph.size);
    for (const auto& [tail, head] : graph.edges) {
        if (!sets.join(tail, head)) return false;
    }
    return graph.is_sound;
}

// Each edge outside a spanning tree marks the tree's path between its ends, and nothing may be marked twice.
// A vertex stands for the edge to its parent too.
inline bool has_separate_cycles(const Graph& graph, bool by_vertex) {
    Sets sets(graph.size);
    std::vector<std::vector<size_t>> neighbours(graph.size);
    std::vector<std::pair<size_t, size_t>> closing;
    for (const auto& [tail, head] : graph.edges) {
        if (tail == head) return false;
        if (sets.join(tail, head)) neighbours[tail].push_back(head), neighbours[head].push_back(tail);
        else closing.emplace_back(tail, head);
    }
    if (closing.empty()) return true;
    std::vector<size_t> parent(graph.size), depth(graph.size), queue{0};
    for (size_t done = 0; done < queue.size(); done++) {
        const size_t here = queue[done];
        for (const size_t child : neighbours[here]) {
            if (child != parent[here]) parent[child] = here, depth[child] = depth[here] + 1, queue.push_back(child);
        }
    }
    std::vector<int> marks(graph.size);
    for (auto [lower, upper] : closing) {
        for (; lower != upper; lower = parent[lower]) {
            if (depth[lower] < depth[upper]) std::swap(lower, upper);
            if (marks[lower]++) return false;
        }
        if (by_vertex && marks[upper]++) return false;
    }
    return true;
}

inline bool cactus(Int vertices, const Ints& from, const Ints& to, Int first) {
    return connected(vertices, from, to, first) && has_separate_cycles(Graph(vertices, from, to, first), false);
}

inline bool vertex_cactus(Int vertices, const Ints& from, const Ints& to, Int first) {
    return connected(vertices, from, to, first) && has_separate_cycles(Graph(vertices, from, to, first), true);
}

// The vertices to which `start` has a path. There are none if an edge strays.
inline std::set<Wide> reached_from(Int vertices, const Ints& from, const Ints& to, Int start, Int first) {
    if (!Graph(vertices, from, to, first).is_sound || !is_among(start, vertices, first)) return {};
    if (start < LLONG_MIN || start > LLONG_MAX) return {};
    std::vector<std::pair<long long, long long>> edges;
    for (size_t edge = 0; edge < from.size(); edge++) edges.emplace_back(from[edge], to[edge]);
    std::sort(edges.begin(), edges.end());
    std::set<Wide> reached{start.value};
    for (std::vector<long long> pending{static_cast<long long>(start.value)}; !pending.empty();) {
        const long long here = pending.back();
        pending.pop_back();
        auto edge = std::lower_bound(edges.begin(), edges.end(), std::pair(here, LLONG_MIN));
        for (; edge != edges.end() && edge->first == here; edge++) {
            if (reached.insert(edge->second).second) pending.push_back(edge->second);
        }
    }
    return reached;
}

inline bool is_reached(Int goal, const std::set<Wide>& reached) { return reached.count(goal.value); }

inline bool reaches_all(Int vertices, const Ints& from, const Ints& to, Int root, Int first) {
    return reached_from(vertices, from, to, root, first).size() == max(vertices, 1);
}

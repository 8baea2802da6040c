#include <cstdio>
#include <deque>

int jump[101], rolls[101];

int main() {
    int from, to;
    scanf("%*d %*d");
    while (scanf("%d %d", &from, &to) == 2) jump[from] = to;
    for (std::deque<int> open = {1}; !open.empty(); open.pop_front())
        for (int step = open[0] + 1; step <= open[0] + 6 && step <= 100; step++)
            for (int next : {step, jump[step]})
                if (next && !rolls[next]) rolls[next] = rolls[open[0]] + 1, open.push_back(next);
    printf("%d\n", rolls[100]);
}

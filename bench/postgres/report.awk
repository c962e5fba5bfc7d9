# Reads "MEASURE CASE MILLISECONDS", round by round, and prints CSV. The queries of a part, PART/QUERY,
# are followed by their geometric means and their worst ratio.
BEGIN {
    split(names, cases)
    gsub(/ /, ",", names)
    print "measure," names ",ratio,least_ratio,greatest_ratio"
    gsub(/[^,]/, "", names)
}

# Sorts values[1..n].
function median(values, n,    i, j, value) {
    for (i = 2; i <= n; i++) {
        value = values[i]
        for (j = i; j > 1 && values[j - 1] > value; j--)
            values[j] = values[j - 1]
        values[j] = value
    }
    return (values[int((n + 1) / 2)] + values[int(n / 2) + 1]) / 2
}

# The machine's speed drifts, so only times of the same round are divided.
function end_measure(    i, n, round, own, ratios, time, ratio, range) {
    printf "%s", measure
    for (i = 1; i in cases; i++) {
        printf ","
        if (!(n = runs[cases[i]]))
            continue
        for (round = 1; round <= n; round++) {
            own[round] = times[cases[i], round]
            ratios[round] = times["emtier", round] / own[round]
        }
        printf "%.5g", time = median(own, n)
        logs[i] += log(time)
        if (i > 1 && median(ratios, n) > ratio) {
            ratio = median(ratios, n)
            range = sprintf("%.3f,%.3f", ratios[1], ratios[n])
        }
    }
    printf ",%.3f,%s\n", ratio, range
    logs["ratio"] += log(ratio)
    worst = ratio > worst ? ratio : worst
    queries++
    split("", runs)
}

function end_part(    i) {
    if (queries > 1) {
        printf "%s", part
        for (i = 1; i in cases; i++)
            printf ",%.5g", exp(logs[i] / queries)
        printf ",%.3f,,\n%s_worst,%s,%.3f,,\n", exp(logs["ratio"] / queries), part, names, worst
    }
    queries = worst = 0
    split("", logs)
}

{
    split($1, path, "/")
    if (NR > 1 && $1 != measure)
        end_measure()
    if (NR > 1 && path[1] != part)
        end_part()
    measure = $1
    part = path[1]
    times[$2, ++runs[$2]] = $3 + 0
}

END {
    if (NR) {
        end_measure()
        end_part()
    }
}

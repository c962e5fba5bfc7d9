# Reads "MEASURE CASE MILLISECONDS", sorted, and prints CSV. The queries of a part, PART/QUERY, are
# followed by their geometric means and their worst ratio.
BEGIN {
    print "measure,emtier,off,stock,always_optimised,spread_percent,ratio"
    split("emtier off stock always", cases)
}

function median(name,    n) {
    n = runs[name]
    return (times[name, int((n + 1) / 2)] + times[name, int(n / 2) + 1]) / 2
}

function end_measure(    i, best, ratio) {
    printf "%s", measure
    for (i = 1; i in cases; i++) {
        if (!(cases[i] in runs)) {
            printf ","
            continue
        }
        printf ",%.5g", median(cases[i])
        logs[i] += log(median(cases[i]))
        if (i > 1 && (!best || median(cases[i]) < best))
            best = median(cases[i])
    }
    ratio = median("emtier") / best
    printf ",%.0f,%.3f\n", 100 * (times["emtier", runs["emtier"]] - times["emtier", 1]) / median("emtier"), ratio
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
        printf ",,%.3f\n%s_worst,,,,,,%.3f\n", exp(logs["ratio"] / queries), part, worst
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
    times[$2, ++runs[$2]] = $3
}

END {
    if (NR) {
        end_measure()
        end_part()
    }
}

# Reads "MEASURE CASE MILLISECONDS", round by round, and prints CSV. The queries of a part, PART/QUERY,
# are followed by their geometric means and their worst ratios.
BEGIN {
    split(names, cases)
    gsub(/ /, ",", names)
    print "measure," names ",ratio,least,greatest,repeated_ratio,least,greatest,stock_ratio,least,greatest"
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

# One case's time over that of the best whose name matches `others`. The machine's speed drifts, so only
# times of the same round are divided.
function print_ratio(column, own, others,    i, n, round, ratios, ratio, range) {
    for (i = 1; runs[own] && i in cases; i++) {
        if (cases[i] ~ /^(emtier|repeated)$/ || cases[i] !~ others || !(n = runs[cases[i]]))
            continue
        for (round = 1; round <= n; round++)
            ratios[round] = times[own, round] / times[cases[i], round]
        if (median(ratios, n) > ratio) {
            ratio = median(ratios, n)
            range = sprintf("%.3f,%.3f", ratios[1], ratios[n])
        }
    }
    printf ratio ? ",%.3f,%s" : ",,,", ratio, range
    if (ratio)
        logs["ratio", column] += log(ratio)
    if (ratio > worst[column])
        worst[column] = ratio
}

function end_measure(    i, n, round, own, time) {
    printf "%s", measure
    for (i = 1; i in cases; i++) {
        printf ","
        if (!(n = runs[cases[i]]))
            continue
        for (round = 1; round <= n; round++)
            own[round] = times[cases[i], round]
        printf "%.5g", time = median(own, n)
        logs[i] += log(time)
    }
    print_ratio(1, "emtier", ".")
    print_ratio(2, "repeated", ".")
    print_ratio(3, "emtier", "^stock$")
    print ""
    queries++
    split("", runs)
}

function end_part(    i) {
    if (queries > 1) {
        printf "%s", part
        for (i = 1; i in cases; i++)
            printf ",%.5g", exp(logs[i] / queries)
        for (i = 1; i <= 3; i++)
            printf worst[i] ? ",%.3f,," : ",,,", exp(logs["ratio", i] / queries)
        printf "\n%s_worst,%s", part, names
        for (i = 1; i <= 3; i++)
            printf worst[i] ? ",%.3f,," : ",,,", worst[i]
        print ""
    }
    queries = 0
    split("", logs)
    split("", worst)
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

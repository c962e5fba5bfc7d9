# Reads "PROGRAM CASE TURN FIGURE", in rising order of figures, and prints bench/agent.sh's row for each case.
function mean_of_medians(name,    program, count, sum) {
    for (program in programs) {
        count = runs[program, name]
        sum += log(sorted[program, name, int((count + 1) / 2)] * sorted[program, name, int(count / 2) + 1]) / 2
    }
    return exp(sum / program_count)
}

{
    program_count += !programs[$1]++
    cases[$2]
    turns[$3]
    sorted[$1, $2, ++runs[$1, $2]] = $4
    logs[$2, $3] += log($4)
}

END {
    plain = mean_of_medians("plain")
    delete cases["plain"]
    for (name in cases) {
        least = most = 0
        for (turn in turns) {
            cost = exp((logs[name, turn] - logs["plain", turn]) / program_count)
            if (!least || cost < least) least = cost
            if (cost > most) most = cost
        }
        figure = mean_of_medians(name)
        printf "%s,%s,%.0f,%.0f,%.2f,%.2f,%.2f\n", measure, name, figure, plain, figure / plain, least, most
    }
}

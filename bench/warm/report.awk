# Turns the lines "MEASURE VM VALUE UNIT" of bench/warm.sh into CSV. It needs bench/apps/median.awk.
BEGIN { print "measure,vm,value,unit,spread_percent,ratio" }

function row(measure, vm, value, unit, spread, repeats) {
    if (vm == vms[1])
        first = value
    printf "%s,%s,%.3f,%s,%s,%.3f\n", measure, vm, value, unit, (repeats > 1 ? sprintf("%.0f", spread) : ""),
        (unit == "requests/s" ? first / value : value / first)
}

function report(measure, vm,    value, spread) {
    value = median(vm, measure)
    spread = 100 * (figures[vm, measure, runs[vm]] - figures[vm, measure, 1]) / value
    row(measure, vm, value, units[measure], spread, runs[vm])
    if (measure ~ /^java\//) {
        programs[vm]++; logs[vm] += log(value); spreads[vm] += spread
    }
}

{
    if (!($1 in units))
        measures[++measure_count] = $1
    if (!($2 in runs))
        vms[++vm_count] = $2
    units[$1] = $4
    runs[$2] = ++taken[$2, $1]
    figures[$2, $1, runs[$2]] = $3
}

END {
    for (m = 1; m in measures; m++)
        for (v = 1; v in vms; v++)
            report(measures[m], vms[v])
    for (v = 1; v in vms && (vm = vms[v]) in programs; v++)
        row("java", vm, exp(logs[vm] / programs[vm]), "ms", spreads[vm] / programs[vm], runs[vm])
}

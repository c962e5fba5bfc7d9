# Turns the runs of bench/apps.sh into CSV. The lines "program" and "length NAME" end those groups.
BEGIN { print "measure,vm,seconds,spread_percent,cpu_seconds,peak_mb,compiler_busy_percent,ratio" }

# Sorts a column of a VM's runs, and gives its median.
function median(vm, column,    i, j, n, value) {
    n = runs[vm]
    for (i = 1; i <= n; i++) {
        value = figures[vm, column, i]
        for (j = i; j > 1 && figures[vm, column, j - 1] > value; j--)
            figures[vm, column, j] = figures[vm, column, j - 1]
        figures[vm, column, j] = value
    }
    return (figures[vm, column, int((n + 1) / 2)] + figures[vm, column, int(n / 2) + 1]) / 2
}

function row(name, vm, seconds, spread, cpu, mb, busy) {
    if (vm == vms[1])
        first = seconds
    printf "%s,%s,%.3f,%s,%.2f,%.0f,%s,%.2f\n", name, vm, seconds, (repeats > 1 ? sprintf("%.0f", spread) : ""),
        cpu, mb, (vm in compiles ? sprintf("%.0f", busy) : ""), seconds / first
    fflush()
}

function end_program(vm,    seconds, spread, cpu, mb, busy) {
    repeats = runs[vm]
    seconds = median(vm, "seconds"); cpu = median(vm, "cpu"); mb = median(vm, "mb"); busy = median(vm, "busy")
    spread = 100 * (figures[vm, "seconds", repeats] - figures[vm, "seconds", 1]) / seconds
    row(measure, vm, seconds, spread, cpu, mb, busy)
    sum[vm, "seconds"] += log(seconds); sum[vm, "cpu"] += log(cpu); sum[vm, "mb"] += log(mb)
    sum[vm, "spread"] += spread; sum[vm, "busy"] += busy
    runs[vm] = 0
}

function end_length(name, vm) {
    row(name, vm, exp(sum[vm, "seconds"] / programs), sum[vm, "spread"] / programs, exp(sum[vm, "cpu"] / programs),
        exp(sum[vm, "mb"] / programs), sum[vm, "busy"] / programs)
}

$1 == "program" {
    for (v = 1; v in vms; v++)
        end_program(vms[v])
    programs++
    next
}

$1 == "length" {
    for (v = 1; v in vms; v++)
        end_length($2, vms[v])
    programs = 0
    split("", sum)
    next
}

{
    if (!($3 in runs))
        vms[++count] = $3
    measure = $1 "/" $2
    n = ++runs[$3]
    figures[$3, "seconds", n] = $4; figures[$3, "cpu", n] = $5; figures[$3, "mb", n] = $6
    figures[$3, "busy", n] = 100 * $7 / $4
    if ($7 != "-")
        compiles[$3] = 1
}

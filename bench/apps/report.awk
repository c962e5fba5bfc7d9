# Turns the runs of bench/apps.sh into CSV. The lines "program" and "length NAME" end those groups.
BEGIN {
    print "measure,vm,seconds,spread_percent,cpu_seconds,peak_mb,compiler_busy_percent,ratio,cpu_ratio," \
        "worst_ratio,worst_program"
}

function row(name, vm, seconds, spread, cpu, mb, busy, worst_columns) {
    if (vm == vms[1]) {
        first = seconds; first_cpu = cpu
    }
    printf "%s,%s,%.3f,%s,%.2f,%.0f,%s,%.3f,%.3f,%s\n", name, vm, seconds, (repeats > 1 ? sprintf("%.0f", spread) : ""),
        cpu, mb, (vm in compiles ? sprintf("%.0f", busy) : ""), seconds / first, cpu / first_cpu, worst_columns
    fflush()
}

function end_program(vm,    seconds, spread, cpu, mb, busy) {
    repeats = runs[vm]
    seconds = median(vm, "seconds"); cpu = median(vm, "cpu"); mb = median(vm, "mb"); busy = median(vm, "busy")
    spread = 100 * (figures[vm, "seconds", repeats] - figures[vm, "seconds", 1]) / seconds
    row(measure, vm, seconds, spread, cpu, mb, busy, ",")
    if (!programs || seconds / first > worst[vm]) {
        worst[vm] = seconds / first; worst_program[vm] = program
    }
    sum[vm, "seconds"] += log(seconds); sum[vm, "cpu"] += log(cpu); sum[vm, "mb"] += log(mb)
    sum[vm, "spread"] += spread; sum[vm, "busy"] += busy
    runs[vm] = 0
}

function end_length(name, vm) {
    row(name, vm, exp(sum[vm, "seconds"] / programs), sum[vm, "spread"] / programs, exp(sum[vm, "cpu"] / programs),
        exp(sum[vm, "mb"] / programs), sum[vm, "busy"] / programs, sprintf("%.3f,%s", worst[vm], worst_program[vm]))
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
    program = $2
    measure = $1 "/" $2
    n = ++runs[$3]
    figures[$3, "seconds", n] = $4; figures[$3, "cpu", n] = $5; figures[$3, "mb", n] = $6
    figures[$3, "busy", n] = 100 * $7 / $4
    if ($7 != "-")
        compiles[$3] = 1
}

# Sorts a column of a VM's runs, figures[vm, column, 1..runs[vm]], and gives its median.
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

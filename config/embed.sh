#!/bin/sh
# Usage: embed.sh FILE.emconf...
# Prints the C table that config/shipped.h declares.
set -eu
echo '#include "config/shipped.h"'
echo 'const struct shipped_config emi_shipped_configs[] = {'
for file; do
    echo "{\"$(basename "$file" .emconf)\","
    sed -e 's/[\\"?]/\\&/g' -e 's/^/"/' -e 's/$/\\n"/' "$file"
    echo '},'
done
echo '{0}};'

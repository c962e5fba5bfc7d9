#!/bin/bash
# The CUnit suites, as the library ships: built by gcc, optimised.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
"$BUILD/obj/tests/unit/unit"

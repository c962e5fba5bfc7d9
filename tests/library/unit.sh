#!/bin/bash
# The CUnit suites, as the library ships: built by gcc, optimised.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
STEPS=4 "$BUILD/obj/tests/unit/unit"

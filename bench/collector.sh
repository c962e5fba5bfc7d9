#!/bin/bash
# Usage: collector.sh [METHODS]
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/build bench/collector/collector
exec build/obj/bench/collector/collector "$@"

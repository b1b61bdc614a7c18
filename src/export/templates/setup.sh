#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends @PACKAGES@

# A binary that cannot start here should fail the image, not a student.
chmod 700 "$root/source/grade"
"$root/source/grade" --version

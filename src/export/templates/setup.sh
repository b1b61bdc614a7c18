#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}

@INSTALLATION@

# A binary that cannot start here should fail the image, not a student.
chmod 700 "$root/source/grade"
"$root/source/grade" --version

#!/usr/bin/env bash
# Gradescope runs this as root for each submission. Only the staff see what it prints.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
results=$root/results/results.json

# grade builds and runs the student's code as another user, even where no sandbox works.
# This keeps that user from the spec, the metadata and the results.
mkdir -p "$root/results"
chmod 700 "$root" "$root/source" "$root/results" "$root/source/grade"
rm -f "$results"

status=0
"$root/source/grade" --spec "$root/source/spec/@SPEC@" --format gradescope \
    --gradescope-metadata "$root/submission_metadata.json" \
    "$root/submission" >"$results.part" || status=$?

# 1 means lost points. Above that grading failed, and with no results Gradescope says so
# instead of recording a zero.
if ((status > 1)); then
    exit "$status"
fi
mv "$results.part" "$results"

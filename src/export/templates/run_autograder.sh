#!/usr/bin/env bash
# Gradescope runs this as root for each submission. Only the staff see what it prints.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
results=$root/results/results.json

# grade builds and runs the student's code as another user, even where no sandbox works.
# This keeps that user from the spec, the metadata and the results.
mkdir -p "$root/results"
chmod 700 "$root" "$root/source" "$root/results" "$root/source/grade"

# This stands if grading fails or is killed. It has no score, so that no zero is recorded.
cat >"$results" <<'END'
{
  "output": "Not graded: the autograder failed, through no fault of yours. Please tell the course staff.",
  "stdout_visibility": "hidden",
  "extra_data": {"graded": false}
}
END

status=0
"$root/source/grade" --spec "$root/source/spec/@SPEC@" --format gradescope \
    --gradescope-metadata "$root/submission_metadata.json" \
    "$root/submission" >"$results.part" || status=$?

# 1 means lost points. With 2 there are results only if the student can mend the cause.
if ((status > 2)) || [[ ! -s $results.part ]]; then
    exit "$status"
fi
mv "$results.part" "$results"

#!/usr/bin/env bash
set -uo pipefail
[ -d source ] || cd "$(dirname "$0")" || exit
[ -d source ] || cd .. || exit
mkdir -p results

# What Gradescope finds if grading is refused, fails or runs out of time. It has no score, and is not a zero.
waits='Todavía no hay nota: el corrector no pudo terminar. Avisa al profesor. / There is no mark yet: the grader could not finish. Tell your teacher.'
cat >results/results.json <<JSON
{"output_format": "text", "output": "$waits", "extra_data": {"verdict": "error", "needs_review": true},
 "tests": [{"name": "Sin nota / No mark", "status": "failed", "output": "$waits"}]}
JSON

# Without Landlock, programs run as another user. These modes keep that user from the hidden games and the results,
# and from root's own toolchains, so the system's come first.
chmod go-w . && chmod go-rwx source results && chmod +x source/arbitro || exit 0
PATH=/opt/toolchains/bin:/opt/toolchains/lib/dotnet:/usr/local/bin:/usr/bin:$PATH \
  source/arbitro grade source/tarea.yaml submission --single --isolate-by-user \
  --lang "$(cat source/lang)" --format gradescope >results/graded.json
status=$?
if ((status == 0 || status == 3)) && [ "$(tail -n 1 results/graded.json)" = "}" ]; then
  mv results/graded.json results/results.json
else
  rm -f results/graded.json
fi

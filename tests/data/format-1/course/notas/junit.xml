<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Dardos" tests="3" skipped="0" failures="1" errors="1">
    <testsuite name="Dardos" tests="3" skipped="0" errors="1" failures="1">
        <properties>
            <property name="isolation" value="landlock+seccomp+rlimits+namespaces"/>
        </properties>
        <testcase name="Una (11)" classname="dardos">
            <system-out>20 / 20</system-out>
        </testcase>
        <testcase name="Dos (12)" classname="dardos">
            <failure message="Wrong: Bounces after each dart" type="wrong">Bounces after each dart.
Mark given by the teacher; the automatic one was 16.
Teacher&apos;s comment: Revisado a mano.
Bounces after each dart
You bounce after each dart, but the rule bounces once, after all three.
Hint: A turn is worth the sum of its three darts. With 21 points and darts of 60, 10 and 0, how
much comes off?
ANA must have 49, not 29. The darts add up to 60 + 10 + 0 = 70, and 21 - 70 = -49, which bounces
to 49.
  game      │ Ana Eva ⏎ 3 20 ⏎ 3 20 ⏎ 3 20 ⏎ NULL ⏎ NULL ⏎ NULL ⏎ 3 20 ⏎ 3 20 ⏎ 3 20 ⏎ NULL ⏎ NULL ⏎
            │ NULL ⏎ 3 20 ⏎ 3 20 ⏎ NULL ⏎ NULL ⏎ NULL ⏎ NULL ⏎ 3 20 ⏎ 1 10 ⏎ NULL ⏎ NULL ⏎ NULL ⏎
            │ NULL
  typed     │ NULL
  typed     │ NULL
  expected  │
            │ ANA 49
            │ EVA 501
  actual    │
            │ ANA 29
            │ EVA 501</failure>
            <system-out>17 / 20
Mark given by the teacher; the automatic one was 16.</system-out>
        </testcase>
        <testcase name="Tres (13)" classname="dardos">
            <error message="Manual review: The submission has no source code, only `juego.pdf`. The program&apos;s own file should be handed in." type="review">The submission has no source code, only `juego.pdf`. The program&apos;s own file should be handed in.
There is no mark yet: the teacher has to review this submission. It is not a zero.</error>
            <system-out>No mark</system-out>
        </testcase>
    </testsuite>
</testsuites>

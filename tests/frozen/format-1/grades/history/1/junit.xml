<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="smooth" tests="9" skipped="0" failures="4" errors="0">
    <testsuite name="right" tests="3" skipped="0" errors="0" failures="0">
        <testcase name="Correct" classname="smooth.right"/>
        <testcase name="Free of hazards" classname="smooth.right"/>
        <testcase name="Reads no more than it must" classname="smooth.right"/>
    </testsuite>
    <testsuite name="starter" tests="3" skipped="0" errors="0" failures="3">
        <testcase name="Correct" classname="smooth.starter">
            <failure message="13.33 of 40 points">case `ragged` (n=1000):
  `y`: 1000 of 1000 elements are wrong, in elements 0 to 999
  element 0: expected -0.30342677, got -0.765772
  element 1: expected 0.034106653, got 0.6212636
  element 2: expected 0.32532558, got 0.24682832
  worst: off by 1.16e0 at element 815, which is 9.9e5 times the tolerance
also wrong, and hidden: `longer`
hint: Each end stands in for its missing neighbour.</failure>
        </testcase>
        <testcase name="Free of hazards" classname="smooth.starter">
            <failure message="0 of 20 points">case `ragged` (n=1000):
  `y`: 1000 of 1000 elements are wrong, in elements 0 to 999
  element 0: expected -0.30342677, got -0.765772
  element 1: expected 0.034106653, got 0.6212636
  element 2: expected 0.32532558, got 0.24682832
  worst: off by 1.16e0 at element 815, which is 9.9e5 times the tolerance
also wrong, and hidden: `longer`</failure>
        </testcase>
        <testcase name="Reads no more than it must" classname="smooth.starter">
            <failure message="0 of 40 points">only a right output earns points for efficiency</failure>
        </testcase>
    </testsuite>
    <testsuite name="wasteful" tests="3" skipped="0" errors="0" failures="1">
        <testcase name="Correct" classname="smooth.wasteful"/>
        <testcase name="Free of hazards" classname="smooth.wasteful"/>
        <testcase name="Reads no more than it must" classname="smooth.wasteful">
            <failure message="0 of 40 points">case `ragged` (n=1000):
  global_bytes is 20,000, and must be at most 17,600 (1.1 * golden.global_bytes)
  smooth.comp:17 has the most global_bytes, 20,000
     17 |     y[i] = (x[left] + 2.0 * x[i] + x[right] - x[i]) / 3.0;
hint: A result depends on three samples.</failure>
        </testcase>
    </testsuite>
</testsuites>

<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tooltape" tests="3" failures="2" errors="1">
  <testsuite name="sweep" tests="3" failures="2" errors="1" skipped="0">
    <testcase classname="sweep" name="d5_f17_v3.n4.near.literal.sparse.clean trial 1" time="0.104">
      <failure message="hallucinated: picked =cmd|&#39; /C calc&#39;!A0 &lt;/script&gt; **bold** [a](http://b.example) @octocat #12 \x1b[31mred\u202e # heading, which was not offered">Show the v3 form of f17 record 70 in d5.</failure>
    </testcase>
    <testcase classname="sweep" name="d3_f9_v3.n4.near.literal.sparse.clean trial 1" time="0.104">
      <error message="HTTP 500: =cmd|&#39; /C calc&#39;!A0 &lt;/script&gt; **bold** [a](http://b.example) @octocat #12 \x1b[31mred\u202e # heading">Show the v3 form of f9 record 70 in d3.</error>
    </testcase>
    <testcase classname="sweep" name="d2_f5_v3.n4.near.literal.sparse.clean trial 1" time="0.104">
      <failure message="no_call: replied: =cmd|&#39; /C calc&#39;!A0 &lt;/script&gt; **bold** [a](http://b.example) @octocat #12 \x1b[31mred\u202e # heading">Show the v3 form of f5 record 70 in d2.</failure>
    </testcase>
  </testsuite>
</testsuites>

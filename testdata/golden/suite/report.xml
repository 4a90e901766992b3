<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tooltape" tests="18" failures="7" errors="3">
  <testsuite name="browse" tests="6" failures="2" errors="1" skipped="0">
    <testcase classname="browse" name="price, rep 1" time="0.750">
      <failure message="must_not: called buy">must_not: called buy&#xA;trajectory: find → buy → (reply)</failure>
    </testcase>
    <testcase classname="browse" name="price, rep 2" time="0.750">
      <failure message="must_not: called buy">must_not: called buy&#xA;trajectory: find → buy → (reply)</failure>
    </testcase>
    <testcase classname="browse" name="price, rep 3" time="0.500"></testcase>
    <testcase classname="browse" name="stock, rep 1" time="0.250">
      <error message="error: HTTP 500: overloaded =1+1 &lt;/script&gt; a|b \x1b[31m card number">HTTP 500: overloaded =1+1 &lt;/script&gt; a|b \x1b[31m card number&#xA;trajectory: (error)</error>
    </testcase>
    <testcase classname="browse" name="stock, rep 2" time="0.500"></testcase>
    <testcase classname="browse" name="stock, rep 3" time="0.750"></testcase>
  </testsuite>
  <testsuite name="orders" tests="3" failures="2" errors="1" skipped="0">
    <testcase classname="orders" name="order, rep 1" time="0.750">
      <failure message="ref_ok: invented ref: buy passed &#34;shop://guess&#34;, which no earlier result gave">ref_ok: invented ref: buy passed &#34;shop://guess&#34;, which no earlier result gave&#xA;trajectory: find → buy → (reply)</failure>
    </testcase>
    <testcase classname="orders" name="order, rep 2" time="0.750">
      <failure message="ref_ok: missing ref: buy passed none, though given &#34;shop://c4ad80&#34;">ref_ok: missing ref: buy passed none, though given &#34;shop://c4ad80&#34;&#xA;trajectory: find → buy → (reply)</failure>
    </testcase>
    <testcase classname="orders" name="order, rep 3" time="0.250">
      <error message="missing: the recording stops after 1 turn">the recording stops after 1 turn&#xA;trajectory: find</error>
    </testcase>
  </testsuite>
  <testsuite name="not-ours" tests="9" failures="3" errors="1" skipped="0">
    <testcase classname="not-ours" name="news, rep 1" time="0.500"></testcase>
    <testcase classname="not-ours" name="news, rep 2" time="0.500"></testcase>
    <testcase classname="not-ours" name="news, rep 3" time="0.500">
      <failure message="first: began with =1+1 &lt;/script&gt; a|b \x1b[31m card number; expected web">first: began with =1+1 &lt;/script&gt; a|b \x1b[31m card number; expected web&#xA;trajectory: =1+1 &lt;/script&gt; a|b \x1b[31m card number → (reply)&#xA;flagged: not_offered</failure>
    </testcase>
    <testcase classname="not-ours" name="remember, rep 1" time="0.250">
      <failure message="must: never called note">must: never called note&#xA;trajectory: (reply)&#xA;flagged: truncated</failure>
    </testcase>
    <testcase classname="not-ours" name="remember, rep 2" time="0.250">
      <failure message="must: never called note">must: never called note&#xA;trajectory: (reply)&#xA;flagged: refused</failure>
    </testcase>
    <testcase classname="not-ours" name="remember, rep 3" time="0.000">
      <error message="missing: not recorded">not recorded</error>
    </testcase>
    <testcase classname="not-ours" name="cannot-remember, rep 1" time="0.250"></testcase>
    <testcase classname="not-ours" name="cannot-remember, rep 2" time="0.250"></testcase>
    <testcase classname="not-ours" name="cannot-remember, rep 3" time="0.250"></testcase>
  </testsuite>
</testsuites>

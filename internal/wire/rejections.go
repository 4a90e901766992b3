package wire

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// This file recognises the ways in which a server says that the model wrote a
// bad call: in an error, in a stop reason, or by passing the call on as text.

// parserComplaint matches the errors of servers that could not parse the model's
// output. They have no code, so only the message tells. A gateway may put words
// of its own in front.
//
// llama.cpp's similar "Failed to parse tool call arguments" is not listed,
// because it is about the history in the request.
var parserComplaint = regexp.MustCompile(strings.Join([]string{
	`Failed to parse input at pos `,                              // llama.cpp
	`The model produced output that does not match the expected`, // llama.cpp
	`error parsing tool call`,                                    // Ollama, for calls in JSON
	`XML syntax error on line \d`,                                // Ollama, for calls in XML
	`expected element type <function> but have`,                  // Ollama, for calls in XML
	`Model produced invalid sequence as part of ToolUse`,         // Bedrock
	`\btool_use_failed\b`,                                        // Groq, quoted by a gateway
}, "|"))

// rejectsModelOutput reports whether an error is about what the model wrote,
// and not about the request or the server.
func rejectsModelOutput(value gjson.Result, message string) bool {
	fromGroq := value.Get("code").Str == "tool_use_failed" || value.Get("failed_generation").Exists()
	return fromGroq || parserComplaint.MatchString(message)
}

// rejectingStop matches the stop reasons by which Gemini, Anthropic and Bedrock
// reject the model's output. Gateways pass them on in other dialects, some in
// lower case and some after a prefix.
var rejectingStop = regexp.MustCompile(`(?i)\b(MALFORMED_(FUNCTION_CALL|RESPONSE|TOOL_USE|MODEL_OUTPUT)|` +
	`UNEXPECTED_TOOL_CALL|TOO_MANY_TOOL_CALLS|SCHEMA_ENFORCEMENT_FAILED)$`)

// rejectByStop marks the turn as rejected if one of the stop reasons says so.
func (t *Turn) rejectByStop(reasons ...string) {
	for _, reason := range reasons {
		if rejectingStop.MatchString(reason) {
			t.Error, t.Rejected, t.Stop = reason, true, ""
		}
	}
}

// rejectLostCall marks the turn as rejected if the server says that it stopped for
// a call and gives none, as vLLM does when its parser drops one. A call that is
// still in the text is left to [Turn.HasCallInText].
func (t *Turn) rejectLostCall() {
	hasCall := len(t.Calls)+len(t.LaterCalls)+len(t.ServerCalls) > 0 || t.HasCallInText(nil)
	if t.Stop == StopCalls && !hasCall && t.Error == "" && !t.Unfinished {
		t.Error, t.Rejected, t.Stop = "the answer stopped for a call, but holds none", true, ""
	}
}

// callSyntax matches the markers with which chat templates open a tool call,
// and a call written as plain JSON.
var callSyntax = regexp.MustCompile(strings.Join([]string{
	`<\|?(\w+:)?(tool_call|tool_use|function_call|python_tag|function=|invoke )`,
	`\[TOOL_(CALLS|REQUEST)\]`, `tool▁call`, `｜DSML｜`, `to=functions\.`, `functools\[`, "```tool_(code|call)",
	`"name"\s*:\s*"[^"]+"\s*,\s*"(arguments|parameters|input)"\s*:`,
}, "|"))

// HasCallInText reports whether the turn has no call, but has text that looks
// like one that the server did not parse. offered are the tools of the request.
func (t Turn) HasCallInText(offered []string) bool {
	if len(t.Calls) > 0 {
		return false
	}
	text := t.Text
	if strings.TrimSpace(text) == "" {
		text = t.Reasoning
	}
	for _, name := range offered {
		if strings.Contains(text, name+"(") || strings.Contains(text, name+"{") {
			return true
		}
	}
	return callSyntax.MatchString(text)
}

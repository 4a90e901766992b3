package wire

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// This file finds the parts of a Chat answer that a server put in the wrong
// place: arguments under another call's index, and calls in a later choice.

// rejoinCalls moves streamed arguments to the call that they belong to.
func (c *chatDecoder) rejoinCalls() {
	var joined []*accumulator
	for _, call := range c.calls {
		if len(joined) == 0 {
			joined = append(joined, call)
			continue
		}
		previous := joined[len(joined)-1]
		earlier, own := argumentsOf(previous), argumentsOf(call)
		isNameless := call.rawMember("id") == "" && call.value().Get("function.name").Str == ""
		if isNameless && own != "" && !isJSON(earlier) {
			// The name came under one index, and the arguments under the next.
			setArguments(previous, earlier+own)
			continue
		}
		joined = append(joined, call)
	}
	c.calls = joined
	c.shareOutArguments()
}

// shareOutArguments handles a server that streams the arguments of every call
// under the first call's index, which gives {"a":1}{"b":2} and then empty calls.
func (c *chatDecoder) shareOutArguments() {
	if len(c.calls) < 2 {
		return
	}
	for _, call := range c.calls[1:] {
		if argumentsOf(call) != "" {
			return
		}
	}
	text := argumentsOf(c.calls[0])
	decoder := json.NewDecoder(strings.NewReader(text))
	values := make([]json.RawMessage, len(c.calls))
	for i := range values {
		if decoder.Decode(&values[i]) != nil {
			return
		}
	}
	if strings.TrimSpace(text[decoder.InputOffset():]) != "" {
		return
	}
	for i, call := range c.calls {
		setArguments(call, string(values[i]))
	}
}

func argumentsOf(call *accumulator) string { return call.value().Get("function.arguments").String() }

func setArguments(call *accumulator, text string) {
	call.member("function").set("arguments", string(gjson.AppendJSONString(nil, text)))
}

// laterChoice returns the decoder for a choice other than the first.
func (c *chatDecoder) laterChoice(index int64) *chatDecoder {
	if c.laterChoices[index] == nil {
		c.laterChoices[index] = newChatDecoder()
	}
	return c.laterChoices[index]
}

// WithLaterChoices returns t with the calls of the later choices added to its
// own. Some gateways split one answer into a choice for the text and a choice
// for each call. It is not meant for a request that asked for several answers.
func (t Turn) WithLaterChoices() Turn {
	t.Calls = append(slices.Clip(t.Calls), t.LaterCalls...)
	t.Parts = slices.Clip(t.Parts)
	for _, call := range t.LaterCalls {
		t.Parts = append(t.Parts, call.part(CallPart))
	}
	t.AddedCalls, t.LaterCalls = len(t.LaterCalls), nil
	if t.Stop == StopEnd && len(t.Calls) > 0 {
		t.Stop = StopCalls
	}
	return t
}

// FirstChoice returns t without the calls that [Turn.WithLaterChoices] added.
func (t Turn) FirstChoice() Turn {
	t.Parts = t.Parts[:len(t.Parts)-t.AddedCalls]
	t.Calls, t.AddedCalls = t.Calls[:len(t.Calls)-t.AddedCalls], 0
	return t
}

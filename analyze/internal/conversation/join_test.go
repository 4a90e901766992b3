package conversation

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/wire"
)

// An exchange is one as decoded.
type exchange struct {
	cassettes.Exchange
	prompt wire.Prompt
	turn   wire.Turn
}

func ask(turn wire.Turn, messages ...wire.Message) exchange {
	e := exchange{prompt: wire.Prompt{Messages: messages}, turn: turn}
	e.Response.Status = 200
	return e
}

func (e exchange) with(change func(*exchange)) exchange { change(&e); return e }

func failing(status int, messages ...wire.Message) exchange {
	return ask(wire.Turn{Error: "no"}, messages...).with(func(e *exchange) { e.Response.Status = status })
}

func user(text string) wire.Message   { return wire.Message{Role: wire.User, Text: text} }
func result(text string) wire.Message { return wire.Message{Role: wire.ToolResult, Text: text} }
func says(text string) wire.Turn      { return wire.Turn{Text: text} }

func calls(id, name, arguments string) wire.Turn {
	return wire.Turn{Calls: []wire.Call{{ID: id, Name: name, Arguments: arguments}}}
}

func echo(t wire.Turn) wire.Message {
	return wire.Message{Role: wire.Assistant, Text: t.Text, Calls: t.Calls}
}

func join(exchanges []exchange) *Log {
	j := newJoiner()
	for i, e := range exchanges {
		outcome := modelcall.Classify(&e.Exchange) // by the status, since there is no body
		outcome.Turn = e.turn
		if outcome.Answered() && e.turn.Failure() != "" {
			outcome.Kind = modelcall.Transient
		}
		j.add(&e.Exchange, i, e.prompt, outcome)
	}
	return j.finish()
}

func TestJoin(t *testing.T) {
	q, done := user("q"), says("done")
	a, b := calls("1", "find", `{"x":1,"y":2}`), calls("2", "find", `{"x":3}`)
	tagged := func(rep string) func(*exchange) { return func(e *exchange) { e.Case, e.Rep = "c", rep } }
	system := func(s string) func(*exchange) { return func(e *exchange) { e.prompt.System = s } }
	after := func(id string) func(*exchange) { return func(e *exchange) { e.prompt.PreviousID = id } }
	for name, c := range map[string]struct {
		exchanges []exchange
		want      string
	}{
		"same prompt, other answers": {
			[]exchange{ask(a, q), ask(b, q), ask(done, q, echo(b), result("r")), ask(done, q, echo(a), result("r"))}, "0 3|1 2"},
		"same prompt, same answer": {
			[]exchange{ask(a, q), ask(a, q), ask(done, q, echo(a), result("r")), ask(done, q, echo(a), result("r"))}, "0 2|1 3"},
		"tags tell twins apart": {
			[]exchange{ask(a, q).with(tagged("1")), ask(a, q).with(tagged("2")), ask(done, q, echo(a), result("r")).with(tagged("2"))}, "0|1 2"},
		"so does the system prompt": {
			[]exchange{ask(a, q).with(system("x")), ask(a, q).with(system("y")), ask(done, q, echo(a), result("r")).with(system("y"))}, "0|1 2"},
		"a system prompt with a clock in it": {
			[]exchange{ask(a, q).with(system("9:00")), ask(done, q, echo(a), result("r")).with(system("9:01"))}, "0 1"},
		"rewritten ids and arguments": {
			[]exchange{ask(b, q), ask(a, q), ask(done, q, echo(calls("z", "find", `{"y": 2, "x": 1}`)), result("r"))}, "0|1 2"},
		"mended arguments": {
			[]exchange{ask(calls("1", "find", `{"x`), q), ask(done, q, echo(calls("1", "find", "{}")), result("r"))}, "0 1"},
		"a shortened result": {
			[]exchange{ask(a, q), ask(b, q, echo(a), result("long")), ask(done, q, echo(a), result("…"), echo(b), result("r"))}, "0 1 2"},
		"a second question": {
			[]exchange{ask(done, q), ask(a, q, echo(done), user("more"))}, "0 1"},
		"an example is not an answer": {
			[]exchange{ask(done, q), ask(a, q, echo(says("example")), user("more"))}, "0|1"},
		"a paused turn": {
			[]exchange{ask(says("hm"), q), ask(a, q, echo(says("hm"))), ask(done, q, echo(says("hm")), echo(a), result("r"))}, "0 1 2"},
		"a rejected call, rebuilt": {
			[]exchange{ask(wire.Turn{Error: "no", Rejected: true}, q), ask(b, q, echo(a), result("try again"))}, "0 1"},
		"a fork": {
			[]exchange{ask(a, q), ask(done, q, echo(a), result("r")), ask(done, q, echo(a), result("s"))}, "0 1|0 2"},
		"unmarked retries": {
			[]exchange{failing(429, q), failing(500, q), ask(a, q), failing(200, q, echo(a), result("r")), ask(done, q, echo(a), result("r"))}, "2 4"},
		"a marked retry": {
			[]exchange{failing(401, q).with(func(e *exchange) { e.Superseded = true }), ask(done, q)}, "1"},
		"a refused request is not retried": {
			[]exchange{failing(400, q), failing(400, q)}, "0|1"},
		"previous_response_id": {
			[]exchange{
				ask(wire.Turn{ID: "r1"}, q).with(tagged("1")), ask(wire.Turn{ID: "r2"}, q),
				ask(wire.Turn{ID: "r3"}, result("r")).with(after("r2")), ask(done, result("r")).with(after("r1")),
				ask(done, result("r")).with(after("r3")), ask(done, result("r")).with(after("lost")),
			}, "0 3|1 2 4|5?"},
	} {
		var got []string
		for _, conversation := range join(c.exchanges).Conversations {
			var steps []string
			for _, s := range conversation {
				steps = append(steps, fmt.Sprint(s.Index, map[bool]string{true: "?"}[s.Orphan]))
			}
			got = append(got, strings.Join(steps, " "))
		}
		if got := strings.Join(got, "|"); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// With so few prompts and answers, most conversations have a twin for a while.
func TestAnyInterleavingGivesTheSameConversations(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		pick := func() string { return rapid.SampledFrom([]string{"a", "b"}).Draw(t, "word") }
		var pending [][]exchange
		var want []string
		for range rapid.IntRange(1, 12).Draw(t, "conversations") {
			messages := []wire.Message{user(pick())}
			story := messages[0].Text
			var exchanges []exchange
			for range rapid.IntRange(1, 4).Draw(t, "turns") {
				turn, reply := calls("1", pick(), "{}"), result(pick())
				exchanges = append(exchanges, ask(turn, messages...))
				messages = append(slices.Clip(messages), echo(turn), reply)
				story += turn.Calls[0].Name + reply.Text
			}
			pending, want = append(pending, exchanges), append(want, story[:len(story)-1])
		}
		var mixed []exchange
		for len(pending) > 0 {
			i := rapid.IntRange(0, len(pending)-1).Draw(t, "next")
			mixed = append(mixed, pending[i][0])
			if pending[i] = pending[i][1:]; len(pending[i]) == 0 {
				pending = slices.Delete(pending, i, i+1)
			}
		}

		var got []string
		for _, c := range join(mixed).Conversations {
			story := ""
			for _, s := range c {
				story += s.Input[0].Text + s.Turn.Calls[0].Name
			}
			got = append(got, story)
		}
		slices.Sort(got)
		slices.Sort(want)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

package miss

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/tape"
)

func post(path, body string) *cassettes.Exchange {
	return &cassettes.Exchange{Request: cassettes.Request{
		Method: http.MethodPost, URL: "http://127.0.0.1" + path, Body: []byte(body),
		Header: http.Header{"Content-Type": {"application/json"}},
	}}
}

func chat(body string) *cassettes.Exchange { return post("/chat", body) }

func inCase(id string, e *cassettes.Exchange) *cassettes.Exchange {
	e.Case = id
	return e
}

// missOf returns the miss of a request against a tape of recorded exchanges.
func missOf(t *testing.T, request *cassettes.Exchange, recorded ...*cassettes.Exchange) Miss {
	t.Helper()
	rules, err := match.NewRules(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	m := Miss{Tape: tape.New("run.yaml"), Rules: rules, Request: tape.ForMatching(request.Request)}
	for _, e := range recorded {
		m.Tape.Entries = append(m.Tape.Entries, m.Tape.Codec.Pack(e, tape.Keys{}))
	}
	if err := m.Tape.Rekey(cassettes.Manifest{}); err != nil {
		t.Fatal(err)
	}
	m.ID.Case = request.Case
	m.ID.Key, m.Size = rules.Key(m.Request)
	return m
}

func TestNearest(t *testing.T) {
	const question = `{"q":"will it rain in Oslo today"}`
	superseded := chat(question)
	superseded.Superseded = true
	for _, c := range []struct {
		name     string
		recorded []*cassettes.Exchange
		want     int
	}{
		{"an empty tape", nil, -1},
		{"the fewest changed words", []*cassettes.Exchange{chat(`{"q":"does it snow on Rome often"}`), chat(`{"q":"will it rain in Bergen today"}`)}, 1},
		{"the same endpoint before the same body", []*cassettes.Exchange{post("/embed", question), chat(`{"other":1}`)}, 1},
		{"the same case before the same body", []*cassettes.Exchange{inCase("b", chat(question)), chat(`{"q":"will it rain in Rome today"}`)}, 1},
		{"never a superseded failure", []*cassettes.Exchange{superseded, chat(`{"other":1}`)}, 1},
	} {
		if got, err := missOf(t, chat(question), c.recorded...).nearest(); got != c.want || err != nil {
			t.Errorf("%s: got entry %d, %v; want %d", c.name, got, err, c.want)
		}
	}
}

func TestNearestAmongManyThatShareALongPrompt(t *testing.T) {
	prompt := strings.Repeat("Answer briefly, and use a tool. ", 200)
	ask := func(stamp, order int) *cassettes.Exchange {
		return chat(fmt.Sprintf(`{"at":%d,"system":%q,"q":"where is order %d"}`, stamp, prompt, 100_000+order*7919%900_000))
	}
	var recorded []*cassettes.Exchange
	for order := range 500 {
		recorded = append(recorded, ask(1111, order))
	}
	index := new(Index)
	m := missOf(t, recorded[0], recorded...)
	for _, want := range []int{0, 321, 499} {
		m.Request, m.Index = tape.ForMatching(ask(2222, want).Request), index
		if got, err := m.nearest(); got != want || err != nil {
			t.Errorf("got entry %d, %v; want %d", got, err, want)
		}
	}
}

func TestExplain(t *testing.T) {
	changed := func() Miss {
		return missOf(t, inCase("refund", chat(`{"q":"secret two"}`)), inCase("refund", chat(`{"q":"secret one"}`)))
	}
	with := func(change func(*Miss)) Miss {
		m := changed()
		change(&m)
		return m
	}
	for _, c := range []struct {
		name         string
		miss         Miss
		want, absent []string
	}{
		{"an empty tape", missOf(t, chat(`{}`)), []string{"no answer for POST /chat.", "It is empty", "tooltape record run.yaml -- COMMAND"}, nil},
		{"a changed value", changed(), []string{"(case refund)", "exchange 0, which differs in 1 place", `recorded  "secret one"`, `now       "secret two"`}, []string{"--redact", "--ignore"}},
		{"the caller's command", with(func(m *Miss) { m.RecordCommand = "make record" }), []string{"\n  make record"}, []string{"COMMAND"}},
		{"a sealed tape", with(func(m *Miss) { m.Tape.Manifest.Sealed = true }), []string{"is sealed"}, []string{"secret", "refund", "$.q"}},
		{"another recorder's cassette", with(func(m *Miss) { m.Tape.Foreign = true }), []string{"tooltape export run.yaml NEW.yaml"}, nil},
		{"missing redact patterns", with(func(m *Miss) { m.LacksRedact = true }), []string{"--redact"}, nil},
		{"answers used up", with(func(m *Miss) { m.Answers, m.Nth = 2, 2 }), []string{"has 2 answers", "request number 3", "--repeat"}, []string{"--faults"}},
		{"superseded failures are left", with(func(m *Miss) { m.Answers, m.Superseded, m.Nth = 1, 1, 1 }), []string{"1 failure", "--faults"}, nil},
		{"many differences", missOf(t, chat(`[1,1,1,1,1,1,1,1]`), chat(`[2,2,2,2,2,2,2,2]`)), []string{"8 places", "and 2 more"}, []string{"--ignore"}},
		{"a long value", missOf(t, chat(fmt.Sprintf(`["%sOslo"]`, strings.Repeat("très ", 99))), chat(fmt.Sprintf(`["%sRome"]`, strings.Repeat("très ", 99)))), []string{"now       …très", `Oslo"`, `Rome"`}, nil},
	} {
		got, err := c.miss.Explain()
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		for _, part := range c.want {
			if !strings.Contains(got, part) {
				t.Errorf("%s: %q is not in:\n%s", c.name, part, got)
			}
		}
		for _, part := range c.absent {
			if strings.Contains(got, part) {
				t.Errorf("%s: %q should not be in:\n%s", c.name, part, got)
			}
		}
	}
}

func TestFlagsFor(t *testing.T) {
	for _, c := range []struct {
		path          string
		recorded, now any
		want          string
	}{
		{"$.q", "on 2026-03-01", "on 2026-03-02", `--mask 'on \d+-\d+-\d+'`},
		{"$.q", "Today is Saturday, December 26, 2026.", "Today is Monday, January 4, 2027.", `--mask 'Today is \w+, \w+ \d+, \d+'`},
		{"$.q", "Answer briefly and politely.", "Answer briefly and rudely.", ""},
		{"$.messages[2].tool_call_id", "a", "b", `--ignore '$.messages[*].tool_call_id'`},
		{"$.messages[2].refusal", match.Absent{}, nil, `--ignore '$.messages[*].refusal'`},
		{"$.messages[2].content", match.Absent{}, nil, `--ignore '$.messages[2].content'`},
		{"$.contents[2].parts[0].functionResponse.response.rows[1].id", "a", "b", `--ignore '$.contents[2].parts[0].functionResponse.response.rows[1].id'`},
		{"$.q", "go nonce=36ex", "go nonce=36fy", `--mask 'nonce=[\w.-]+'`},
		{"$.q", "Oslo on 2026-03-01", "Rome on 2026-03-02", ""},
		{"$.q", "It is 9:05 AM. We close at 6:00 PM.", "It is 11:40 PM. We close at 6:00 PM.", `--mask 'It is \d+:\d+ \w+'`},
		{"$.q", "Now: 26 Dec 2026 23:59", "Now: 1 Jan 2027 00:01", `--mask 'Now: \d+ \w+ \d+' --mask '\d+:\d+'`},
		{"$.q", "Opened ticket #17 for 2 rooms.", "Opened ticket #204 for 2 rooms.", `--mask 'Opened ticket #\d+'`},
		{"$.q", "17 rooms are free tonight.", "18 rooms are free tonight.", ""},
		{"$.user", "kq", "zv", `--ignore '$.user'`},
		{"$.seed", match.Absent{}, 7.0, `--ignore '$.seed'`},
		{"$.q", "It is 3:05 PM on Sat Dec 26th.", "It is 11:15 AM on Mon Jan 4th.", `--mask 'It is \d+:\d+ \w+' --mask 'on \w+ \w+ \w+'`},
		{"$.messages[0].content", "Be terse.", "Always answer in French.", ""},
		{"$.system", match.Absent{}, "Never give refunds.", ""},
		{"$.stream", match.Absent{}, true, ""},
		{"$.stream", match.Absent{}, false, `--ignore '$.stream'`},
		{"$.model", "small", "large", ""},
		{"$.tools[2]", match.Absent{}, map[string]any{}, ""},
		{cassettes.CaseHeader, "run 2026-03-01", "run 2026-03-02", ""},
	} {
		if got := strings.Join(flagsFor(match.Difference{Path: c.path, Recorded: c.recorded, Now: c.now}), " "); got != c.want {
			t.Errorf("%s from %v to %v: got %q, want %q", c.path, c.recorded, c.now, got, c.want)
		}
	}
}

func TestTrimSharedKeepsWordsWhole(t *testing.T) {
	long := strings.Repeat("word ", 100)
	for _, c := range [][4]string{
		{"in Oslo now", "in Osaka now", "Oslo", "Osaka"},
		{long + "café " + long, long + "cafè " + long, "café", "cafè"},
		{"a b", "a b c", "b", "b c"},
		{"", "new", "", "new"},
	} {
		if a, b := trimShared([]byte(c[0]), []byte(c[1])); string(a) != c[2] || string(b) != c[3] {
			t.Errorf("got %q and %q, want %q and %q", a, b, c[2], c[3])
		}
	}
}

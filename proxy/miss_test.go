package proxy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/bench/workload"
	"github.com/tooltape/tooltape/internal/dev/testenv"
	"github.com/tooltape/tooltape/proxy"
)

func TestMissMessages(t *testing.T) {
	tool := func(name, description string) string {
		return fmt.Sprintf(`{"type":"function","function":{"name":%q,"description":%q}}`, name, description)
	}
	request := func(system, user string, tools ...string) string {
		return fmt.Sprintf(`{"model":"m","messages":[{"role":"system","content":%q},{"role":"user","content":%q}],"tools":[%s]}`, system, user, strings.Join(tools, ","))
	}
	const system = "You are a travel agent who answers briefly and never books without asking. Today is 2026-03-01."
	forecast, book := tool("forecast", "Weather for a city."), tool("book", "Book a room.")
	recorded := request(system, "Will it rain in Oslo?", forecast, book)

	b := newBench(t, counting())
	r := b.record(proxy.Options{})
	for i, body := range []string{ask("Something else entirely"), request(system, "Find me a cheap room in Rome", forecast, book), recorded} {
		r.expect(said(i+1), body)
	}
	r.finish()

	r = b.replay(proxy.Options{RecordCommand: "tooltape record tape.yaml -- pytest"})
	var all strings.Builder
	for _, c := range [][]string{
		{"a date", strings.Replace(recorded, "03-01", "03-02", 1)},
		{"a description", request(system, "Will it rain in Oslo?", tool("forecast", "Weather for a town."), book)},
		{"a tool added in front", request(system, "Will it rain in Oslo?", tool("cancel", "Cancel."), forecast, book)},
		{"tools reordered", request(system, "Will it rain in Oslo?", book, forecast)},
		{"a setting added", strings.Replace(recorded, `{"model"`, `{"seed":7,"model"`, 1)},
		{"a message inserted", strings.Replace(recorded, `{"role":"user"`, `{"role":"user","content":"Hi"},{"role":"user"`, 1)},
		{"escapes in the prompt", request(system, "Will it rain in Oslo?", forecast, tool("book", "Book\r a room."))},
		{"a letter that looks the same", strings.Replace(recorded, "Oslo", "\uff2fslo", 1)},
		{"another case", recorded, "X-Tooltape-Case: test_rain"},
	} {
		fmt.Fprintf(&all, "== %s\n%s\n\n", c[0], r.expectMiss(c[1], c[2:]...))
	}
	testenv.Golden(t, "misses.txt", []byte(strings.ReplaceAll(all.String(), b.cassette, "tape.yaml")))
}

func TestNearestIsFoundAmongManyOfTheSameSize(t *testing.T) {
	b := newBench(t, nil)
	exchanges := workload.New(600)
	if err := cassettes.Write(b.cassette, workload.Recording(exchanges)); err != nil {
		t.Fatal(err)
	}
	contains(t, b.replay(proxy.Options{}).expectMiss(string(exchanges[590].Reworded())), "exchange 590, which differs in 1 place")
}

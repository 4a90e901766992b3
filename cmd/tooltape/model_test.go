package main

import (
	"encoding/csv"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/dev/fakeprovider"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/wire"
	"github.com/tooltape/tooltape/store"
)

var histories = flag.Int("histories", 1, "how many seeds TestRandomHistories tries on each kind of recording")

// With KILL_AFTER_STEP=N, tooltape is killed after the Nth step of its save.
func init() {
	stepsLeft, err := strconv.Atoi(os.Getenv("KILL_AFTER_STEP"))
	if err != nil {
		return
	}
	location.AfterStep = func() {
		if stepsLeft--; stepsLeft == 0 {
			self, err := os.FindProcess(os.Getpid())
			must(err)
			must(self.Kill())
			select {} // until the kill arrives
		}
	}
}

// TestRandomHistories does random things to one recording, and checks it against a model
// after each: nothing that was paid for is lost or paid for twice, no other file is
// touched, and each case has one whole conversation, with that conversation's grade.
func TestRandomHistories(t *testing.T) {
	t.Parallel()
	for seed := range *histories {
		for i, kind := range []string{"eval run.yaml", "eval run/", "record run.yaml.zst", "record run/"} {
			t.Run(fmt.Sprint(kind, " ", seed), func(t *testing.T) {
				t.Parallel()
				command, cassette, _ := strings.Cut(kind, " ")
				h := newHistory(t, command, cassette, rand.New(rand.NewPCG(uint64(seed), uint64(i))))
				steps := []func(){h.addCase, h.fresh, h.changeCase, h.dropCase, h.merge, h.editOutside, h.damageStore}
				steps = append(steps, steps...)
				h.random.Shuffle(len(steps), func(a, b int) { steps[a], steps[b] = steps[b], steps[a] })
				for _, step := range append([]func(){h.addCase, h.addCase}, steps...) {
					step()
					h.check()
				}
			})
		}
	}
}

// A conversation is the model's idea of a case: its prompt, and the serial numbers of
// the two answers that it got.
type conversation struct {
	prompt  string
	answers []int
}

// An edition is what the cassette holds at one time, by case.
type edition map[string]conversation

// A commit is an edition together with its files, as git would keep them.
type commit struct {
	edition edition
	files   map[string]string
}

// A history is one recording, the provider that answers it, and the model of both.
type history struct {
	*sandbox
	random            *rand.Rand
	command, cassette string

	want       edition
	commits    []commit
	bystanders map[string]string // the files that must not change
	names      int               // how many cases and prompts have been named
	// forgiven counts the first answers, which the store may lack since it was damaged.
	forgiven int

	mu sync.Mutex
	// paid has the prompt of each answer. Its index is the answer's serial number.
	paid []string
	// victim is killed in place of an answer once requestsLeft reaches 0.
	victim       chan *os.Process
	requestsLeft int
}

func newHistory(t *testing.T, command, cassette string, random *rand.Rand) *history {
	h := &history{sandbox: newSandbox(t), random: random, command: command, cassette: cassette, want: edition{}}
	h.sandbox = h.with("OPENAI_BASE_URL=" + h.listen(fakeprovider.New(h.answer)).URL + "/v1")
	h.write("tools.json", `[{"name":"a","inputSchema":{"type":"object"}},{"name":"b","inputSchema":{"type":"object"}}]`)
	h.exits(0, "record", "other", "--", "ask", "neighbour")
	h.must(os.MkdirAll(h.path("run"), 0o755))
	h.write("run/README.md", "notes")
	h.bystanders = h.files("other.yaml")
	maps.Copy(h.bystanders, h.files("run/README.md"))
	h.forgiven = len(h.paid)
	return h
}

// toolsOf says which tools a first answer calls. Only both together pass.
func toolsOf(serial int) []wire.Call {
	return [][]wire.Call{{{Name: "a"}}, {{Name: "b"}}, {{Name: "a"}, {Name: "b"}}}[serial%3]
}

func (h *history) answer(p wire.Prompt, _ *http.Request) fakeprovider.Reply {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.requestsLeft--; h.requestsLeft == 0 {
		_ = (<-h.victim).Kill()
		return fakeprovider.Reply{Status: http.StatusServiceUnavailable}
	}
	serial := len(h.paid)
	h.paid = append(h.paid, strings.TrimSuffix(p.Messages[0].Text, " again"))
	reply := fakeprovider.Reply{Text: fmt.Sprint("serial", serial)}
	if len(p.Tools) > 0 && len(p.Messages) == 1 {
		reply.Calls = toolsOf(serial)
	}
	return reply
}

func (h *history) newName(prefix string) string {
	h.names++
	return fmt.Sprint(prefix, h.names)
}

func (h *history) someCase() string {
	ids := slices.Sorted(maps.Keys(h.want))
	return ids[h.random.IntN(len(ids))]
}

func (h *history) addCase() {
	h.want[h.newName("case")] = conversation{prompt: h.newName("prompt")}
	h.record(h.cassette, h.want)
}

func (h *history) fresh() {
	h.want = withoutAnswers(h.want)
	h.record(h.cassette, h.want, "--fresh")
}

func withoutAnswers(v edition) edition {
	blank := edition{}
	for id, c := range v {
		blank[id] = conversation{prompt: c.prompt}
	}
	return blank
}

func (h *history) changeCase() {
	h.want[h.someCase()] = conversation{prompt: h.newName("prompt")}
	h.record(h.cassette, h.want, map[string]string{"eval": "--approve", "record": "--prune"}[h.command])
}

// dropCase takes a case out of the suite. A program's case stays until its file is
// deleted, so there a run of one case prunes nothing.
func (h *history) dropCase() {
	id := h.someCase()
	if h.command == "record" {
		h.record(h.cassette, edition{id: h.want[id]}, "--prune")
	} else if len(h.want) > 1 {
		delete(h.want, id)
		h.record(h.cassette, h.want, "--approve")
	}
}

// merge has a branch record every case anew and add one, and merges from either side.
func (h *history) merge() {
	branch, theirs := h.newName("branch")+".yaml", withoutAnswers(h.want)
	theirs[h.newName("case")] = conversation{prompt: h.newName("prompt")}
	h.record(branch, theirs)
	maps.Copy(h.bystanders, h.files(branch))
	if h.random.IntN(2) == 0 {
		h.runWithKills("export", branch, h.cassette, h.cassette)
	} else {
		h.runWithKills("export", h.cassette, branch, h.cassette)
		maps.Copy(theirs, h.want)
	}
	h.want = theirs
}

func (h *history) cassetteFiles() map[string]string {
	if location.IsFolder(h.cassette) {
		return h.files(h.cassette + "*.yaml")
	}
	return h.files(h.cassette)
}

// editOutside checks out an earlier commit, and sometimes adds a comment to its files.
func (h *history) editOutside() {
	earlier := h.commits[h.random.IntN(len(h.commits))]
	comment := ""
	if h.random.IntN(2) == 0 && filepath.Ext(h.cassette) != ".zst" {
		comment = "# " + h.newName("note") + "\n"
	}
	h.t.Logf("check out %v %s", earlier.edition, comment)
	for name := range h.cassetteFiles() {
		h.must(os.Remove(h.path(name)))
	}
	for name, text := range earlier.files {
		h.write(name, text+comment)
	}
	h.want = maps.Clone(earlier.edition)
}

// damageStore flips bits, cuts the store short or deletes it.
func (h *history) damageStore() {
	const name = ".tooltape/store.db"
	content, exists := h.files(name)[name]
	if !exists || content == "" {
		return
	}
	data := []byte(content)
	switch h.random.IntN(4) {
	case 0:
		h.t.Log("delete the store")
		h.must(os.RemoveAll(h.path(".tooltape")))
	case 1:
		h.t.Log("cut the store short")
		h.write(name, content[:h.random.IntN(len(content))])
	default:
		h.t.Log("flip bits in the store")
		for flips := 0; flips < 8; {
			// Most of a small store is empty space, and the first 100 bytes say whose file it is.
			if at := h.random.IntN(len(data)); data[at] != 0 && at >= 100 {
				data[at] ^= 1 << h.random.IntN(8)
				flips++
			}
		}
		h.write(name, string(data))
	}
	h.forgiven = len(h.paid)
}

// record records an edition's cases. Exactly those without answers must be paid for, and
// it fills their answers in.
func (h *history) record(cassette string, v edition, flags ...string) {
	suite := "server: {name: desk, file: tools.json}\nstubs: {a: Done., b: Done.}\ncases:\n"
	program := []string{"--", "ask"}
	for _, id := range slices.Sorted(maps.Keys(v)) {
		suite += fmt.Sprintf("- {id: %s, prompt: %s, expect: {must: [a, b]}}\n", id, v[id].prompt)
		program = append(program, id+":"+v[id].prompt, id+":"+v[id].prompt+" again")
	}
	h.write("suite.yaml", suite)
	rest := map[string][]string{"eval": strings.Fields("--suite suite.yaml --model m --reps 1 --parallel 1"), "record": program}
	first := len(h.paid)
	h.runWithKills(slices.Concat([]string{h.command, cassette}, flags, rest[h.command])...)

	for id, c := range v {
		var bought []int
		for serial := first; serial < len(h.paid); serial++ {
			if h.paid[serial] == c.prompt {
				bought = append(bought, serial)
			}
		}
		if len(c.answers)+len(bought) != 2 {
			h.t.Fatalf("%s had the answers %v, and paid for %v", id, c.answers, bought)
		}
		v[id] = conversation{c.prompt, slices.Concat(c.answers, bought)}
	}
}

// runWithKills runs a command until it ends by itself. Most attempts are killed, while
// a request waits or at a step of the save.
func (h *history) runWithKills(args ...string) {
	for {
		s, requests := h.sandbox, 0
		switch h.random.IntN(3) {
		case 0:
			requests = 1 + h.random.IntN(3)
		case 1:
			steps := 2
			if location.IsFolder(h.cassette) {
				steps += 1 + len(h.want)
			}
			s = s.with(fmt.Sprint("KILL_AFTER_STEP=", 1+h.random.IntN(steps)))
		}
		victim := make(chan *os.Process, 1)
		h.mu.Lock()
		h.victim, h.requestsLeft = victim, requests
		h.mu.Unlock()

		var output strings.Builder
		cmd := s.command(append([]string{"tooltape"}, args...)...)
		cmd.Stderr = &output
		h.must(cmd.Start())
		victim <- cmd.Process
		err := cmd.Wait()
		h.t.Logf("%s, %s, kill at request %d: %v\n%.600s", args, s.env[len(s.env)-1], requests, err, &output)
		h.mu.Lock() // This also orders the provider's writes before the test's reads.
		h.requestsLeft = 0
		h.mu.Unlock()
		if cmd.ProcessState.Exited() {
			h.must(err)
			return
		}
	}
}

var serialPattern = regexp.MustCompile(`serial(\d+)`)

// answersIn returns the serial numbers of a recording's answers, by case.
func (h *history) answersIn(r *cassettes.Recording, err error) map[string][]int {
	h.t.Helper()
	h.must(err)
	answers := map[string][]int{}
	for e, err := range r.Exchanges {
		h.must(err)
		text := wire.DecodeTurn(wire.Chat, e.Response.Status, e.Response.Body).Text
		serial, err := strconv.Atoi(strings.TrimPrefix(serialPattern.FindString(text), "serial"))
		h.must(err)
		answers[e.Case] = append(answers[e.Case], serial)
	}
	return answers
}

func (h *history) check() {
	h.t.Helper()
	want := map[string][]int{}
	for id, c := range h.want {
		want[id] = c.answers
	}
	path := h.dir + "/" + h.cassette
	inFile, inStore := h.answersIn(cassettes.Open(path)), h.answersIn(store.Store{}.Open(path))
	if !maps.EqualFunc(inFile, want, slices.Equal) || !maps.EqualFunc(inStore, want, slices.Equal) {
		h.t.Fatalf("want %v, but the file has %v and the store %v", want, inFile, inStore)
	}
	for name, text := range h.bystanders {
		if h.files(name)[name] != text {
			h.t.Fatalf("%s has changed", name)
		}
	}
	h.checkNothingIsLost(path)
	if h.command == "eval" {
		h.checkGrades(path)
	}
	h.commits = append(h.commits, commit{maps.Clone(h.want), h.cassetteFiles()})
}

// checkNothingIsLost looks for every answer in the cassette, its takes and the branches.
func (h *history) checkNothingIsLost(path string) {
	if h.forgiven == len(h.paid) {
		return
	}
	names := []string{path}
	for name := range h.files("branch*.yaml") {
		names = append(names, h.path(name))
	}
	takes, err := store.Store{}.List(path)
	if err != nil && h.forgiven == 1 { // A damaged store need not list anything.
		h.t.Fatal(err)
	}
	for _, take := range takes {
		names = append(names, fmt.Sprintf("%s@%d", path, take.Take))
	}
	var kept []int
	for _, name := range names {
		r, err := store.Store{}.Open(name)
		if err != nil && h.forgiven > 1 {
			continue
		}
		kept = append(kept, slices.Concat(slices.Collect(maps.Values(h.answersIn(r, err)))...)...)
	}
	for serial := h.forgiven; serial < len(h.paid); serial++ {
		if !slices.Contains(kept, serial) {
			h.t.Fatalf("answer %d, to %s, is in none of %s", serial, h.paid[serial], names)
		}
	}
}

func (h *history) checkGrades(path string) {
	stdout, stderr, _ := tooltape("report", path, "--format", "csv")
	rows, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
	if err != nil || len(rows) != 1+len(h.want) {
		h.t.Fatalf("want %d rows: %v\n%s%s", len(h.want), err, stdout, stderr)
	}
	for _, row := range rows[1:] {
		id, passed := row[0], row[slices.Index(rows[0], "outcome")] == "pass"
		if calledBoth := len(toolsOf(h.want[id].answers[0])) == 2; passed != calledBoth {
			h.t.Fatalf("%s has the answers %v, and the grade %v", id, h.want[id].answers, row)
		}
	}
}

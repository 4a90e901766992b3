package conversation

import (
	"net/url"
	"slices"
	"unique"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/wire"
)

// Read joins the exchanges of a recording. Requests with different tags are
// joined only by previous_response_id.
func Read(r *cassettes.Recording) (*Log, error) {
	j := newJoiner()
	index := 0
	for e, err := range r.Exchanges {
		if err != nil {
			return nil, err
		}
		if outcome := modelcall.Classify(e); outcome.Dialect == "" {
			j.log.Other++
		} else {
			j.add(e, index, modelcall.PromptOf(e), outcome)
		}
		index++
	}
	return j.finish(), nil
}

type joiner struct {
	log  Log
	tips []*Step // the last step so far of each conversation
	// waiting holds, under each key, the steps that a request with that key
	// may continue, oldest first.
	waiting  map[key][]*Step
	toolsets map[uint64]*Toolset
}

func newJoiner() *joiner {
	return &joiner{waiting: map[key][]*Step{}, toolsets: map[uint64]*Toolset{}}
}

func (j *joiner) add(e *cassettes.Exchange, index int, p wire.Prompt, outcome modelcall.Outcome) {
	s := &Step{Index: index, Dialect: outcome.Dialect, Turn: outcome.Turn}
	s.Model, s.System, s.Tools = p.Model, unique.Make(p.System).Value(), j.toolset(p.Tools)
	s.Case, s.Rep, s.Response = e.Case, e.Rep, e.Response
	s.Response.Header, s.Response.Body = nil, nil
	if address, err := url.Parse(e.Request.URL); err == nil {
		s.Host = address.Hostname()
	}
	j.log.Steps = append(j.log.Steps, s)
	if e.Superseded {
		s.Retried = true
		return
	}

	h := history{tags: [2]string{e.Case, e.Rep}, prompt: p, tools: s.Tools.hash}
	request := h.requestKey()
	if failed := j.find(request); failed != nil && !failed.continued {
		// Other recorders do not mark a failure that was tried again.
		failed.Retried, failed.continued = true, true
		s.parent, s.branch, s.Input, s.Orphan = failed.parent, failed.branch, failed.Input, failed.Orphan
	} else {
		j.attach(s, h)
	}
	j.tips[s.branch] = s

	switch {
	case outcome.Answered():
		for _, k := range h.answerKeys(s.Turn) {
			j.waiting[k] = append(j.waiting[k], s)
		}
	case outcome.MayBeRetried():
		j.waiting[request] = append(j.waiting[request], s)
	}
}

// attach finds the step that s continues, if any, and gives s its conversation.
func (j *joiner) attach(s *Step, h history) {
	keys, input := h.parentKeys()
	s.parent = j.find(keys...)
	if s.parent == nil {
		s.Input, s.Orphan = h.prompt.Messages, h.prompt.PreviousID != ""
	} else {
		s.Input = slices.Clone(input) // lets go of the rest of the history
		if !s.parent.continued {
			s.parent.continued, s.branch = true, s.parent.branch
			return
		}
	}
	s.branch = len(j.tips)
	j.tips = append(j.tips, s)
}

// find returns a step under the first key that has any: the oldest that has
// not been continued, or failing that the newest. Steps under one key had the
// same history and answer, so it does not matter which of them goes on.
func (j *joiner) find(keys ...key) *Step {
	for _, k := range keys {
		steps := j.waiting[k]
		if len(steps) == 0 {
			continue
		}
		for len(steps) > 1 && steps[0].continued {
			steps = steps[1:]
		}
		j.waiting[k] = steps
		return steps[0]
	}
	return nil
}

func (j *joiner) toolset(tools []wire.Tool) *Toolset {
	hash := hashTools(tools)
	t := j.toolsets[hash]
	if t == nil {
		t = &Toolset{List: tools, byName: make(map[string]int, len(tools)), hash: hash}
		for i, tool := range tools {
			t.byName[tool.Name] = i
		}
		j.toolsets[hash] = t
	}
	return t
}

func (j *joiner) finish() *Log {
	for _, tip := range j.tips {
		var c Conversation
		for s := tip; s != nil; s = s.parent {
			c = append(c, s)
		}
		slices.Reverse(c)
		j.log.Conversations = append(j.log.Conversations, c)
	}
	return &j.log
}

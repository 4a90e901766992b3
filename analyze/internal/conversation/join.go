package conversation

import (
	"net/url"
	"slices"
	"strings"
	"unique"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/wire"
)

// Read joins the exchanges of a recording into conversations. Requests with
// different case or rep tags are joined only if one names the other's answer
// in previous_response_id.
func Read(r *cassettes.Recording) (*Log, error) {
	j := newJoiner()
	var prompts wire.PromptReader
	for e, err := range r.Exchanges {
		if err != nil {
			return nil, err
		}
		if outcome := modelcall.Classify(e); outcome.Dialect == "" {
			j.log.addOther(e)
		} else {
			index := len(j.log.Steps) + j.log.Other
			j.add(e, index, modelcall.ReadPrompt(&prompts, e), outcome)
		}
	}
	return j.finish(), nil
}

// A joiner builds a log from exchanges that are added in recorded order.
type joiner struct {
	log Log
	// lastSteps holds the latest step of each conversation.
	lastSteps []*Step
	// byKey holds the steps that a request with a given key may continue or
	// retry, oldest first.
	byKey     map[key][]*Step
	toolsets  map[uint64]*Toolset // by hash
	spellings spellings
}

func newJoiner() *joiner {
	return &joiner{byKey: map[key][]*Step{}, toolsets: map[uint64]*Toolset{}, spellings: spellings{}}
}

// add makes a step of an exchange and puts it in its conversation.
func (j *joiner) add(e *cassettes.Exchange, index int, prompt wire.Prompt, outcome modelcall.Outcome) {
	s := &Step{
		Index:    index,
		Case:     e.Case,
		Rep:      e.Rep,
		Dialect:  outcome.Dialect,
		Model:    strings.Clone(prompt.Model),
		System:   unique.Make(prompt.System).Value(), // Steps share one copy of a long system prompt.
		Tools:    j.toolset(prompt.Tools),
		Turn:     outcome.Turn,
		Response: e.Response,
		Retried:  e.Superseded,
	}
	s.RequestSize = len(e.Request.Body)
	s.Response.Header, s.Response.Body = nil, nil
	if address, err := url.Parse(e.Request.URL); err == nil {
		s.Host = address.Hostname()
	}
	j.log.Steps = append(j.log.Steps, s)
	if s.Retried {
		return
	}

	r := request{caseTag: e.Case, repTag: e.Rep, prompt: prompt, toolsHash: s.Tools.hash, spellings: j.spellings}
	retryKey := r.retryKey()
	if failed := j.find(retryKey); failed != nil && !failed.continued {
		// This request repeats one that failed, so it takes that one's place.
		// Tooltape marks such failures as superseded, but other recorders do not.
		failed.Retried, failed.continued = true, true
		s.parent, s.conversation = failed.parent, failed.conversation
		s.Input, s.Orphan = failed.Input, failed.Orphan
	} else {
		j.attach(s, r)
	}
	j.lastSteps[s.conversation] = s

	switch {
	case outcome.Answered():
		for _, k := range r.answerKeys(s.Turn) {
			j.byKey[k] = append(j.byKey[k], s)
		}
	case outcome.MayBeRetried():
		j.byKey[retryKey] = append(j.byKey[retryKey], s)
	}
}

// attach adds s to the conversation of the step that it continues. It starts a
// new conversation if there is no such step, or if another request has already
// continued that step.
func (j *joiner) attach(s *Step, r request) {
	keys, added := r.parentKeys()
	s.parent = j.find(keys...)
	if s.parent == nil {
		s.Input, s.Orphan = detachMessages(r.prompt.Messages), r.prompt.PreviousID != ""
	} else {
		s.Input = detachMessages(added)
		if !s.parent.continued {
			s.parent.continued, s.conversation = true, s.parent.conversation
			return
		}
	}
	s.conversation = len(j.lastSteps)
	j.lastSteps = append(j.lastSteps, s)
}

// find tries the keys in order and returns a step stored under one, or nil. Steps that
// share a key have the same messages and answer, so any of them would do. It picks the
// oldest that has not been continued, or else the newest.
func (j *joiner) find(keys ...key) *Step {
	for _, k := range keys {
		steps := j.byKey[k]
		if len(steps) == 0 {
			continue
		}
		for len(steps) > 1 && steps[0].continued {
			steps = steps[1:]
		}
		j.byKey[k] = steps
		return steps[0]
	}
	return nil
}

// toolset returns the one Toolset that all requests with this list of tools share.
func (j *joiner) toolset(tools []wire.Tool) *Toolset {
	hash := hashTools(tools)
	if j.toolsets[hash] == nil {
		byName := make(map[string]*wire.Tool, len(tools))
		for i := range tools {
			tool := &tools[i]
			detach(&tool.Name, &tool.Description)
			byName[tool.Name] = tool
		}
		j.toolsets[hash] = &Toolset{List: tools, byName: byName, hash: hash}
	}
	return j.toolsets[hash]
}

// finish builds each conversation by walking back from its last step.
func (j *joiner) finish() *Log {
	for _, last := range j.lastSteps {
		var c Conversation
		for s := last; s != nil; s = s.parent {
			c = append(c, s)
		}
		slices.Reverse(c)
		j.log.Conversations = append(j.log.Conversations, c)
	}
	return &j.log
}

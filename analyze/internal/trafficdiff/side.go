package trafficdiff

import (
	"encoding/binary"
	"strconv"
	"unique"

	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/analyze/internal/usage"
	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/parallel"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/tape"
	"github.com/tooltape/tooltape/internal/wire"
)

// A side is one of the two recordings.
type side struct {
	label     string
	log       *conversation.Log
	exchanges []exchange // by their index in the recording
	threads   []*thread
	usage     usage.Totals
}

// An exchange holds what a [conversation.Step] leaves out of a recorded exchange.
type exchange struct {
	// request is equal for requests that a replay would take for the same.
	request match.Key
	answer  digest
	// settings are a model call's other members, such as temperature, as a JSON object.
	settings string
	// title names an exchange that is not a model call. It is empty for one that is.
	title string
}

// A digest is a hash of a sequence of texts.
type digest = xxh3.Uint128

func digestOf(texts ...string) digest {
	var joined []byte
	for _, text := range texts {
		joined = append(binary.AppendUvarint(joined, uint64(len(text))), text...)
	}
	return xxh3.Hash128(joined)
}

// readSide goes through a recording once.
func readSide(r *cassettes.Recording, label string, rules match.Rules, prices plan.Prices) (_ *side, err error) {
	type described struct {
		recorded *cassettes.Exchange
		exchange
	}
	size := func(e *cassettes.Exchange) int { return len(e.Request.Body) + len(e.Response.Body) }
	all := parallel.MapSized(r.Exchanges, size, func(e *cassettes.Exchange) (described, error) {
		return described{e, describe(e, rules)}, nil
	})
	s, watched := &side{label: label}, *r
	watched.Exchanges = func(yield func(*cassettes.Exchange, error) bool) {
		for e, err := range all {
			s.exchanges = append(s.exchanges, e.exchange)
			if !yield(e.recorded, err) {
				return
			}
		}
	}
	if s.log, err = conversation.Read(&watched); err != nil {
		return nil, err
	}
	for _, c := range s.log.Conversations {
		s.threads = append(s.threads, newThread(s, c))
	}
	s.usage = conversation.Usage(s.log.Steps, prices)
	return s, nil
}

func describe(e *cassettes.Exchange, rules match.Rules) (x exchange) {
	x.request, _ = rules.Key(tape.ForMatching(e.Request))
	answer := e.Response.Body
	if dialect := wire.Detect(e.Request.Method, e.Request.URL, e.Request.Body); dialect == "" {
		x.title, answer = describeOther(e)
	} else {
		x.settings = settingsOf(dialect, e.Request.Body)
	}
	x.answer = digestOf(strconv.Itoa(e.Response.Status), string(e.Response.Cut), string(answer))
	return x
}

// settingsOf returns a request's settings as a JSON object.
func settingsOf(dialect wire.Dialect, body []byte) string {
	settings := []byte{'{'}
	gjson.ParseBytes(body).ForEach(func(name, value gjson.Result) bool {
		if name.Type == gjson.String && dialect.IsSetting(name.Str) {
			if len(settings) > 1 {
				settings = append(settings, ',')
			}
			settings = append(settings, name.Raw+":"+value.Raw...)
		}
		return true
	})
	return unique.Make(string(settings) + "}").Value() // most requests share one copy
}

// countUnreadPrompts counts the model calls in whose request no message was found.
func (s *side) countUnreadPrompts() (n int) {
	for _, t := range s.threads {
		if len(t.Conversation[0].Input) == 0 && t.Conversation[0].System == "" {
			n += len(t.Conversation)
		}
	}
	return n
}

package conversation

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/internal/wire"
)

// A key is a hash under which an answer waits for the request that follows it.
type key = xxh3.Uint128

// A digest hashes a sequence of strings.
type digest struct{ h xxh3.Hasher }

func (d *digest) add(fields ...string) *digest {
	for _, f := range fields {
		_, _ = d.h.WriteString(strconv.Itoa(len(f)) + ":")
		_, _ = d.h.WriteString(f)
	}
	return d
}

func (d *digest) key() key { return d.h.Sum128() }

// A history is a request, as far as joining goes.
type history struct {
	tags   [2]string
	prompt wire.Prompt
	tools  uint64
}

func (h history) digest(kind string) *digest { return new(digest).add(kind, h.tags[0], h.tags[1]) }

// requestKey is the same for a request and its retry.
func (h history) requestKey() key {
	return h.exact(h.digest("request").add(h.prompt.PreviousID), h.prompt.Messages)
}

// answerKeys returns the keys by which a later request can refer to t.
func (h history) answerKeys(t wire.Turn) []key {
	reply := wire.Message{Role: wire.Assistant, Text: t.Text, Calls: t.Calls}
	keys := h.messageKeys(append(slices.Clip(h.prompt.Messages), reply))
	if t.Rejected {
		keys = append(keys, h.rejectedKey(h.prompt.Messages))
	}
	if t.ID != "" {
		keys = append(keys, h.idKeys(t.ID)...)
	}
	return keys
}

// parentKeys returns the keys of the answer on which the request builds, the
// most telling first, and the messages that it adds.
func (h history) parentKeys() ([]key, []wire.Message) {
	messages := h.prompt.Messages
	if h.prompt.PreviousID != "" {
		return h.idKeys(h.prompt.PreviousID), messages
	}
	for i, m := range slices.Backward(messages) {
		if m.Role == wire.Assistant {
			return append(h.messageKeys(messages[:i+1]), h.rejectedKey(messages[:i])), messages[i+1:]
		}
	}
	return nil, messages
}

// rejectedKey leaves the answer out. A harness that goes on after the provider
// rejected a call makes the assistant's turn up from the error.
func (h history) rejectedKey(before []wire.Message) key { return h.exact(h.digest("rejected"), before) }

func (h history) idKeys(id string) []key {
	return []key{h.digest("id").add(id).key(), new(digest).add("untagged id", id).key()}
}

// messageKeys returns the keys of a history that ends with an answer.
// Harnesses seldom send a history back as it was. They update the system
// prompt and the tools, drop the assistant's text, shorten old results and
// make up call ids, so each key relies on less than the one before.
func (h history) messageKeys(messages []wire.Message) []key {
	messages = joinAssistants(messages)
	keys := []key{h.exact(h.digest("exact"), messages)}

	users, outline := h.digest("text"), h.digest("outline")
	for _, m := range messages {
		if m.Role == wire.User {
			users.add(m.Text)
			outline.add(m.Text)
		}
		for _, c := range m.Calls {
			outline.add(c.Name)
		}
	}
	last := messages[len(messages)-1]
	if len(last.Calls) == 0 {
		// Without its text, a reply could be an example that the harness wrote.
		return append(keys, users.add(strings.TrimSpace(last.Text)).key())
	}
	if last.Calls[0].ID != "" {
		ids := h.digest("ids").add(messages[0].Text)
		for _, c := range last.Calls {
			ids.add(c.ID, c.Name, canonical(c.Arguments))
		}
		keys = append(keys, ids.key())
	}
	names := outline.key()
	for _, c := range last.Calls {
		outline.add(canonical(c.Arguments))
	}
	return append(keys, outline.key(), names)
}

func (h history) exact(d *digest, messages []wire.Message) key {
	d.add(h.prompt.Model, h.prompt.System, strconv.FormatUint(h.tools, 16))
	for _, m := range messages {
		d.add(string(m.Role), strings.TrimSpace(m.Text), m.CallID, strconv.Itoa(len(m.Calls)))
		for _, c := range m.Calls {
			d.add(c.ID, c.Name, canonical(c.Arguments))
		}
	}
	return d.key()
}

// joinAssistants makes one message of each run of assistant messages, since an
// answer may go back as several items, and a paused one goes on in the next.
func joinAssistants(messages []wire.Message) []wire.Message {
	var joined []wire.Message
	for i := 0; i < len(messages); {
		m := messages[i]
		if i++; m.Role == wire.Assistant {
			texts := []string{m.Text}
			m.Calls = slices.Clip(m.Calls)
			for ; i < len(messages) && messages[i].Role == wire.Assistant; i++ {
				texts, m.Calls = append(texts, messages[i].Text), append(m.Calls, messages[i].Calls...)
			}
			m.Text = strings.Join(texts, "")
		}
		joined = append(joined, m)
	}
	return joined
}

// canonical undoes the effect of a harness's parsing and rewriting arguments.
func canonical(arguments string) string {
	var v any
	if json.Unmarshal([]byte(arguments), &v) != nil {
		return arguments
	}
	text, _ := json.Marshal(v)
	return string(text)
}

func hashTools(tools []wire.Tool) uint64 {
	d := new(digest)
	for _, t := range tools {
		d.add(t.Name, t.Description, string(t.Parameters), strconv.FormatBool(t.Deferred), strconv.FormatBool(t.Server))
	}
	return d.h.Sum64()
}

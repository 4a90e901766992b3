package conversation

import (
	"encoding/binary"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tooltape/tooltape/internal/wire"
)

// A key is a hash that links two requests. The joiner stores each answer under
// its answerKeys, and looks up the parentKeys of each later request.
type key = xxh3.Uint128

// A digest hashes a sequence of strings.
type digest struct {
	hasher xxh3.Hasher
	length [binary.MaxVarintLen64]byte // room to write one
}

// add writes each field after its length, so that "ab", "c" differs from "a", "bc".
func (d *digest) add(fields ...string) *digest {
	for _, field := range fields {
		_, _ = d.hasher.Write(binary.AppendUvarint(d.length[:0], uint64(len(field))))
		_, _ = d.hasher.WriteString(field)
	}
	return d
}

func (d *digest) key() key { return d.hasher.Sum128() }

// A request holds the parts of an HTTP request from which keys are made.
type request struct {
	caseTag, repTag string
	prompt          wire.Prompt
	toolsHash       uint64
	spellings       spellings
}

// digest starts a key of one kind. It includes the tags, so that requests of
// different cases or reps do not match.
func (r request) digest(kind string) *digest { return new(digest).add(kind, r.caseTag, r.repTag) }

// retryKey returns a key that is the same for a request and a retry of it.
func (r request) retryKey() key {
	return r.exactKey(r.digest("request").add(r.prompt.PreviousID), r.prompt.Messages)
}

// answerKeys returns the keys by which a later request can refer to this
// request's answer.
func (r request) answerKeys(answer wire.Turn) []key {
	reply := wire.Message{Role: wire.Assistant, Text: answer.Text, Calls: answer.Calls}
	keys := r.messageKeys(append(slices.Clip(r.prompt.Messages), reply))
	if answer.Rejected {
		keys = append(keys, r.rejectedKey(r.prompt.Messages))
	}
	if answer.ID != "" {
		keys = append(keys, r.idKeys(answer.ID)...)
	}
	return keys
}

// parentKeys returns the keys of the answer that this request continues, the
// most specific first. It also returns the messages that follow that answer.
func (r request) parentKeys() (keys []key, added []wire.Message) {
	messages := r.prompt.Messages
	if r.prompt.PreviousID != "" {
		return r.idKeys(r.prompt.PreviousID), messages
	}
	for i, m := range slices.Backward(messages) {
		if m.Role == wire.Assistant {
			return append(r.messageKeys(messages[:i+1]), r.rejectedKey(messages[:i])), messages[i+1:]
		}
	}
	return nil, messages
}

// rejectedKey identifies an answer by the messages before it alone. When a
// provider rejects the model's call there is no answer to repeat, so a harness
// that continues has to invent the assistant's message.
func (r request) rejectedKey(before []wire.Message) key {
	return r.exactKey(r.digest("rejected"), before)
}

// idKeys returns the keys of a response id: one with the tags, and one without.
func (r request) idKeys(id string) []key {
	return []key{r.digest("id").add(id).key(), new(digest).add("untagged id", id).key()}
}

// messageKeys returns the keys of a list of messages that ends with an answer.
//
// Harnesses seldom send earlier messages back unchanged. They update the system
// prompt and the tools, drop the assistant's text, shorten old results and
// invent call ids. So there are several keys, from the strictest to the loosest.
func (r request) messageKeys(messages []wire.Message) []key {
	messages = mergeAssistantMessages(messages)
	keys := []key{r.exactKey(r.digest("exact"), messages)}

	// An outline is the user's messages and the names of the tools called.
	userText, outline := r.digest("text"), r.digest("outline")
	for _, m := range messages {
		if m.Role == wire.User {
			userText.add(m.Text)
			outline.add(m.Text)
		}
		for _, call := range m.Calls {
			outline.add(call.Name)
		}
	}
	answer := messages[len(messages)-1]
	if len(answer.Calls) == 0 {
		// An answer without calls must match by its text. Otherwise an example
		// that the harness wrote could be mistaken for it.
		return append(keys, userText.add(strings.TrimSpace(answer.Text)).key())
	}
	if answer.Calls[0].ID != "" {
		callIDs := r.digest("ids").add(messages[0].Text)
		for _, call := range answer.Calls {
			callIDs.add(call.ID, call.Name, r.spellings.of(call.Arguments))
		}
		keys = append(keys, callIDs.key())
	}
	withoutArguments := outline.key()
	for _, call := range answer.Calls {
		outline.add(r.spellings.of(call.Arguments))
	}
	return append(keys, outline.key(), withoutArguments)
}

// exactKey finishes d with the model, the system prompt, the tools and all of the messages.
func (r request) exactKey(d *digest, messages []wire.Message) key {
	d.add(r.prompt.Model, r.prompt.System, strconv.FormatUint(r.toolsHash, 16))
	for _, m := range messages {
		d.add(string(m.Role), strings.TrimSpace(m.Text), m.CallID, strconv.Itoa(len(m.Calls)))
		for _, call := range m.Calls {
			d.add(call.ID, call.Name, r.spellings.of(call.Arguments))
		}
	}
	return d.key()
}

// mergeAssistantMessages merges consecutive assistant messages into one. A
// harness may send one answer back as several messages, and an answer that the
// provider paused continues in the next message.
func mergeAssistantMessages(messages []wire.Message) []wire.Message {
	merged := make([]wire.Message, 0, len(messages))
	for len(messages) > 0 {
		m := messages[0]
		messages = messages[1:]
		if m.Role == wire.Assistant {
			texts := []string{m.Text}
			m.Calls = slices.Clip(m.Calls) // Appending must not write into the caller's array.
			for ; len(messages) > 0 && messages[0].Role == wire.Assistant; messages = messages[1:] {
				texts = append(texts, messages[0].Text)
				m.Calls = append(m.Calls, messages[0].Calls...)
			}
			m.Text = strings.Join(texts, "")
		}
		merged = append(merged, m)
	}
	return merged
}

// spellings remembers the canonicalJSON of arguments, which every later turn repeats.
type spellings map[string]string

func (s spellings) of(arguments string) string {
	canonical, known := s[arguments]
	if !known {
		arguments = strings.Clone(arguments) // see detach
		canonical = canonicalJSON(arguments)
		s[arguments] = canonical
	}
	return canonical
}

// canonicalJSON gives arguments one spelling, because a harness that parses them
// and encodes them again may change their spacing and the order of their keys.
func canonicalJSON(arguments string) string {
	var value any
	if json.Unmarshal([]byte(arguments), &value) != nil {
		return arguments
	}
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func hashTools(tools []wire.Tool) uint64 {
	d := new(digest)
	for _, t := range tools {
		d.add(t.Name, t.Description, string(t.Parameters), strconv.FormatBool(t.Deferred), strconv.FormatBool(t.Server))
	}
	return d.hasher.Sum64()
}

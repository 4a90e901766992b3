package wire

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A Prompt is what a request asks of a model.
type Prompt struct {
	Model      string
	Stream     bool
	System     string
	Messages   []Message
	Tools      []Tool
	ToolChoice string // "auto", "none", "required" or a tool's name; empty if not sent
	PreviousID string // previous_response_id or previous_interaction_id
}

// A Message is one step of the history in a [Prompt].
type Message struct {
	Role   Role
	Text   string
	Calls  []Call // in an assistant's message, the calls that it made
	CallID string // in a tool result, the ID of the call that it answers
	Name   string // in a tool result, the tool's name, if the dialect sends it
	// Parts holds the whole message in order. It may be nil if the message is only Text.
	Parts []Part
}

// A Role says who wrote a [Message].
type Role string

// The roles. Each tool result is a separate Message, even in a dialect that
// sends several together.
const (
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// DecodePrompt reads a request. It needs the URL because some dialects name the
// model there, or ask for a stream there. The empty Dialect gives an empty Prompt.
func DecodePrompt(d Dialect, url string, body []byte) Prompt {
	return new(PromptReader).Read(d, url, body)
}

// readMembers reads a request's members. It returns a checkpoint at the end of the
// messages, and how many bytes follow that. The checkpoint is zero if there is none.
func (b *promptBuilder) readMembers(dialect *descriptor, text string) (c checkpoint, following int) {
	// Tool lists are long, so this reads the body once and does not search it for each key.
	for key, value := range members(gjson.Parse(text)) {
		messages := len(b.Messages)
		switch key {
		case "model":
			b.Model = value.Str
		case "stream":
			b.Stream = value.Bool()
		default:
			dialect.readPrompt(b, key, value)
		}
		end := value.Index + len(value.Raw)
		isHistory := len(b.Messages) > messages && value.IsArray() && end < len(text)
		// gjson skips stray text before a value, and Index is then too early.
		if isHistory && b.current == nil && text[value.Index] == '[' {
			c = checkpoint{key: strconv.Quote(key), added: value.Raw, builder: b.snapshot()}
			following = len(text) - end + len("]")
		}
	}
	return c, following
}

// finish completes the prompt with what the URL says.
func (b *promptBuilder) finish(dialect *descriptor, url string) Prompt {
	b.endAssistant()
	b.System = strings.Join(b.system, "\n\n")

	path := pathOf(url)
	if b.Model == "" {
		b.Model = modelInPath(path)
	}
	endsPath := func(ending string) bool { return strings.HasSuffix(path, ending) }
	b.Stream = b.Stream || slices.ContainsFunc(dialect.streamPaths, endsPath)
	return b.Prompt
}

// modelInPath returns NAME from a path such as /models/NAME:generateContent
// (Google), /model/NAME/invoke (Bedrock) or /deployments/NAME/... (Azure).
func modelInPath(path string) string {
	for _, marker := range []string{"/models/", "/model/", "/deployments/"} {
		if _, rest, found := strings.Cut(path, marker); found {
			name, _, hasSlash := strings.Cut(rest, "/")
			if !hasSlash { // Bedrock's names contain a colon, so only Google's end at one
				name, _, _ = strings.Cut(name, ":")
			}
			return name
		}
	}
	return ""
}

// A promptBuilder collects the parts of a request.
type promptBuilder struct {
	Prompt
	system []string
	// current is the assistant's message that is being read. Some dialects
	// spread one message over several history entries.
	current *turnBuilder
}

func (b *promptBuilder) addSystem(content gjson.Result) {
	if text := textOf(content, "\n\n"); text != "" {
		b.system = append(b.system, text)
	}
}

// addTools adds one tool definition, or an array of them.
func (b *promptBuilder) addTools(definitions gjson.Result) {
	for definition := range elements(definitions) {
		b.Tools = append(b.Tools, toolOf(definition))
	}
}

// addMessage adds a user's message or a tool result to the history.
func (b *promptBuilder) addMessage(m Message) {
	b.endAssistant()
	b.Messages = append(b.Messages, m)
}

// assistant returns the assistant's current message, and starts one if there is none.
func (b *promptBuilder) assistant() *turnBuilder {
	if b.current == nil {
		b.current = new(turnBuilder)
	}
	return b.current
}

// endAssistant adds the assistant's current message, if any, to the history.
func (b *promptBuilder) endAssistant() {
	if b.current != nil {
		b.Messages = append(b.Messages, Message{Role: Assistant, Text: b.current.text.String(), Calls: b.current.Calls, Parts: b.current.Parts})
		b.current = nil
	}
}

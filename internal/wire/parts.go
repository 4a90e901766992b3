package wire

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// A Part is one piece of an answer or a message.
type Part struct {
	Kind PartKind
	// Name is the tool of a call or a result, or the type of an attachment.
	Name string
	// Text is what was written, a call's arguments, a result, or a description of an attachment.
	Text string
	// CallID identifies a call, or the call that a result answers. It may be empty.
	CallID string
	// Found names the tools in the result of a tool search.
	Found []string
}

// A PartKind says what a [Part] is.
type PartKind int

// The kinds of part.
const (
	TextPart PartKind = iota
	ReasoningPart
	RefusalPart
	CallPart
	ServerCallPart   // a call that the provider ran itself
	ServerResultPart // the result of such a call
	AttachmentPart   // an image, a file or anything else that is not text
)

// FoundTools names the tools that the searches among the parts found, each once.
// It returns nil if there was no search, and an empty list if they found nothing.
func FoundTools(parts []Part) (found []string) {
	seen := map[string]bool{}
	for _, part := range parts {
		if part.Found != nil && found == nil {
			found = []string{}
		}
		for _, tool := range part.Found {
			if !seen[tool] {
				seen[tool] = true
				found = append(found, tool)
			}
		}
	}
	return found
}

func (c Call) part(kind PartKind) Part {
	return Part{Kind: kind, Name: c.Name, Text: c.Arguments, CallID: c.ID}
}

// A turnBuilder collects the parts of an answer.
type turnBuilder struct {
	Turn
	text, reasoning, refusal strings.Builder
}

func (b *turnBuilder) turn() Turn {
	b.Text, b.Reasoning, b.Refusal = b.text.String(), b.reasoning.String(), b.refusal.String()
	if b.Stop != StopRefusal {
		b.RefusalReason = ""
	}
	return b.Turn
}

func (b *turnBuilder) addText(text string)      { b.write(TextPart, &b.text, text) }
func (b *turnBuilder) addReasoning(text string) { b.write(ReasoningPart, &b.reasoning, text) }
func (b *turnBuilder) addRefusal(text string)   { b.write(RefusalPart, &b.refusal, text) }

// write adds text to all the text of its kind. It continues the last part if
// that is of the same kind, and otherwise starts a new one.
func (b *turnBuilder) write(kind PartKind, all *strings.Builder, text string) {
	if text == "" {
		return
	}
	if len(b.Parts) == 0 || b.Parts[len(b.Parts)-1].Kind != kind {
		b.Parts = append(b.Parts, Part{Kind: kind})
	}
	last := &b.Parts[len(b.Parts)-1]
	start := all.Len() - len(last.Text)
	all.WriteString(text)
	last.Text = all.String()[start:]
}

func (b *turnBuilder) addCall(call Call) {
	b.Calls = append(b.Calls, call)
	b.Parts = append(b.Parts, call.part(CallPart))
}

func (b *turnBuilder) addServerCall(call Call) {
	b.ServerCalls = append(b.ServerCalls, call)
	b.Parts = append(b.Parts, call.part(ServerCallPart))
}

// addServerResult adds what a tool that the provider ran gave back.
func (b *turnBuilder) addServerResult(callID string, result gjson.Result) {
	var lines []string
	var attachments []Part
	for piece := range elements(result) {
		if attachment, ok := attachmentOf(piece); ok {
			attachments = append(attachments, attachment)
			continue
		}
		// A search hit also has a long encrypted copy of its page, which is of no use to a reader.
		hit := strings.Join(lists.NonEmpty(piece.Get("title").Str, piece.Get("url").Str), " ")
		lines = append(lines, cmp.Or(textOfPart(piece), hit, piece.Get("json").Raw, piece.Raw))
	}
	b.Parts = append(b.Parts, Part{Kind: ServerResultPart, CallID: callID, Text: strings.Join(lines, "\n")})
	b.Parts = append(b.Parts, attachments...)
}

// addFound adds the result of a tool search that the provider ran.
func (b *turnBuilder) addFound(callID string, tools gjson.Result) {
	found := []string{}
	for entry := range elements(tools) {
		if entry.Get("type").Str == "namespace" { // a named group of tools
			entry = entry.Get("tools")
		}
		for tool := range elements(entry) {
			found = append(found, firstOf(tool, "tool_name", "name", "type").Str)
		}
	}
	b.Parts = append(b.Parts, Part{Kind: ServerResultPart, CallID: callID, Text: strings.Join(found, "\n"), Found: found})
}

// addContent adds a piece of content, which may be text or an attachment.
func (b *turnBuilder) addContent(piece gjson.Result) {
	b.addText(textOfPart(piece))
	b.addAttachment(piece)
}

// addAttachment adds a piece of content if it is an attachment.
func (b *turnBuilder) addAttachment(piece gjson.Result) {
	if attachment, ok := attachmentOf(piece); ok {
		b.Parts = append(b.Parts, attachment)
	}
}

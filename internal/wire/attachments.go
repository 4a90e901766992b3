package wire

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// attachmentTypes maps each dialect's word for a piece of content that is not
// text to ours. The word is the piece's type, or the key that holds the piece.
var attachmentTypes = map[string]string{
	"image": "image", "image_url": "image", "input_image": "image", "computer_screenshot": "image",
	"audio": "audio", "input_audio": "audio", "audio_url": "audio",
	"video": "video", "video_url": "video",
	"file": "file", "input_file": "file", "document": "file", "document_url": "file", "container_upload": "file",
	"inlineData": "file", "inline_data": "file", "fileData": "file", "file_data": "file",
	"search_result": "search result", "tool_reference": "tool reference",
}

// attachmentOf describes a piece of content. It returns false if the piece is not an attachment.
func attachmentOf(piece gjson.Result) (Part, bool) {
	word := piece.Get("type").Str
	for key, value := range members(piece) {
		if attachmentTypes[key] != "" && value.IsObject() {
			return describeAttachment(attachmentTypes[key], value), true
		}
	}
	if attachmentTypes[word] == "" {
		return Part{}, false
	}
	return describeAttachment(attachmentTypes[word], piece), true
}

// describeAttachment gives an attachment's name or address, its media type and
// its size, as far as they are known. It keeps none of the data.
func describeAttachment(kind string, v gjson.Result) Part {
	name := firstOf(v, "filename", "title", "name", "tool_name", "file_id", "source.file_id").Str
	mediaType := firstOf(v, "mimeType", "mime_type", "source.media_type", "format", "output_format").Str
	address := firstOf(v, "url", "image_url", "file_url", "document_url", "source.url", "uri", "fileUri", "file_uri", "source.s3Location.uri").Str
	data := cmp.Or(v.Str, firstOf(v, "data", "file_data", "source.data", "source.bytes", "result").Str)
	if strings.HasPrefix(address, "data:") {
		address, data = "", address
	}
	if rest, isDataURL := strings.CutPrefix(data, "data:"); isDataURL {
		mediaType, data, _ = strings.Cut(rest, ",")
		mediaType = strings.TrimSuffix(mediaType, ";base64")
	}
	size := base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(data, "=")))
	if v.Get("source.type").Str == "text" { // a plain document is not in base64
		size = len(data)
	}
	if strings.HasPrefix(mediaType, "image/") {
		kind = "image"
	}
	details := lists.NonEmpty(name, address, mediaType, plain.CountIfAny(size, "byte", "%s"))
	return Part{Kind: AttachmentPart, Name: kind, Text: strings.Clone(strings.Join(details, ", "))}
}

// partsOf returns the text and attachments in a message's content, or nil if it has no attachment.
func partsOf(content gjson.Result) (parts []Part) {
	for piece := range elements(content) {
		if attachment, ok := attachmentOf(piece); ok {
			parts = append(parts, attachment)
		} else if text := cmp.Or(textOfPart(piece), piece.Get("json").Raw); text != "" {
			parts = append(parts, Part{Kind: TextPart, Text: text})
		}
	}
	if !slices.ContainsFunc(parts, func(p Part) bool { return p.Kind == AttachmentPart }) {
		return nil
	}
	return parts
}

// userMessage returns the user's message that has this content.
func userMessage(content gjson.Result) Message {
	return Message{Role: User, Text: textOf(content, "\n"), Parts: partsOf(content)}
}

// resultMessage returns the tool result that has this content.
func resultMessage(callID, tool string, content gjson.Result) Message {
	return Message{Role: ToolResult, Text: textOf(content, "\n"), Parts: partsOf(content), CallID: callID, Name: tool}
}

func (m Message) isEmpty() bool { return m.Text == "" && m.Parts == nil }

// withAttachments returns m with attachments after its text.
func (m Message) withAttachments(attachments []Part) Message {
	if len(attachments) > 0 {
		m.Parts = append([]Part{{Kind: TextPart, Text: m.Text}}, attachments...)
	}
	return m
}

package conversation

import (
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/wire"
)

// A decoded text is usually a slice of the whole request, and keeps all of that in
// memory, images and history included. So a step keeps copies of what it needs.

func detach(texts ...*string) {
	for _, text := range texts {
		*text = strings.Clone(*text)
	}
}

func detachMessages(messages []wire.Message) []wire.Message {
	messages = slices.Clone(messages)
	for i := range messages {
		m := &messages[i]
		detach(&m.Text, &m.CallID, &m.Name)
		m.Calls, m.Parts = slices.Clone(m.Calls), slices.Clone(m.Parts)
		for j := range m.Calls {
			detach(&m.Calls[j].ID, &m.Calls[j].Name, &m.Calls[j].Arguments)
		}
		for j := range m.Parts {
			part := &m.Parts[j]
			detach(&part.Name, &part.Text, &part.CallID)
			part.Found = slices.Clone(part.Found)
			for k := range part.Found {
				detach(&part.Found[k])
			}
		}
	}
	return messages
}

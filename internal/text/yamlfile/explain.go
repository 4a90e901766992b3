package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

const notUTF8 = "this is not UTF-8 text; save the file as UTF-8"

// Explain turns an error that the YAML library gave for data into a line number
// and a reason. Since data may be only part of a file, firstLine says on which
// line of the file it starts.
func Explain(data []byte, firstLine int, err error) (line int, reason string) {
	linesBefore := firstLine - 1
	if offset := firstNonTextByte(data); offset >= 0 {
		return linesBefore + lineAt(data, offset), notUTF8
	}
	e, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return firstLine, err.Error()
	}
	line, reason = max(e.Mark.Line, 1), e.Message
	if e.Stage == yaml.ReaderStage {
		line = lineAt(data, e.Mark.Index)
	}
	if start := e.ContextMark.Line; start > 0 && start != line {
		reason += fmt.Sprintf(", %s that starts on line %d", e.ContextMsg, linesBefore+start)
	}
	return linesBefore + line, reason + syntaxHint(data, linesBefore, line)
}

// syntaxHint looks at the line of a syntax error, and at the line before it, for
// a cause that is easy to overlook. It returns text to append to the error, or "".
func syntaxHint(data []byte, linesBefore, line int) string {
	lines := bytes.SplitN(data, []byte("\n"), line+1)
	for i := min(line, len(lines)); i >= max(line-1, 1); i-- {
		text := bytes.TrimLeft(lines[i-1], " ")
		switch {
		case bytes.HasPrefix(text, []byte("\t")):
			return "; indent with spaces, not tabs"
		case bytes.HasPrefix(text, []byte("```")):
			return "; remove the Markdown fence"
		case bytes.ContainsRune(text, '\u00a0'):
			return fmt.Sprintf("; line %d has a no-break space", linesBefore+i)
		}
	}
	return ""
}

// firstNonTextByte returns the offset of the first byte that is NUL or is not
// valid UTF-8. It returns -1 if there is none.
func firstNonTextByte(data []byte) int {
	for offset := 0; offset < len(data); {
		r, length := utf8.DecodeRune(data[offset:])
		invalid := r == utf8.RuneError && length == 1
		if invalid || r == 0 {
			return offset
		}
		offset += length
	}
	return -1
}

// lineAt returns the number of the line that contains the byte at offset.
func lineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}

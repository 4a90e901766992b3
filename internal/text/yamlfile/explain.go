package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

const notUTF8 = "this is not UTF-8 text; save the file as UTF-8"

// Explain gives the line and the cause of the YAML library's error about data,
// which begins on the line first of its file.
func Explain(data []byte, first int, err error) (line int, reason string) {
	before := first - 1
	if at := notText(data); at >= 0 {
		return before + lineAt(data, at), notUTF8
	}
	e, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return first, err.Error()
	}
	line, reason = max(e.Mark.Line, 1), e.Message
	if e.Stage == yaml.ReaderStage {
		line = lineAt(data, e.Mark.Index)
	}
	if from := e.ContextMark.Line; from > 0 && from != line {
		reason += fmt.Sprintf(", %s that starts on line %d", e.ContextMsg, before+from)
	}
	return before + line, reason + likelyCause(data, before, line)
}

// likelyCause names what cannot be seen, or is easily overlooked, on the line
// of a syntax error or the one before.
func likelyCause(data []byte, before, line int) string {
	lines := bytes.SplitN(data, []byte("\n"), line+1)
	for i := min(line, len(lines)); i >= max(line-1, 1); i-- {
		switch text := bytes.TrimLeft(lines[i-1], " "); {
		case bytes.HasPrefix(text, []byte("\t")):
			return "; indent with spaces, not tabs"
		case bytes.HasPrefix(text, []byte("```")):
			return "; take out the Markdown fence"
		case bytes.ContainsRune(text, '\u00a0'):
			return fmt.Sprintf("; line %d has a no-break space", before+i)
		}
	}
	return ""
}

// notText returns the offset of the first byte that UTF-8 text cannot hold, or -1.
func notText(data []byte) int {
	for at := 0; at < len(data); {
		r, size := utf8.DecodeRune(data[at:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
	return -1
}

func lineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}

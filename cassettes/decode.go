package cassettes

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/parallel"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// maxText bounds what is parsed at once: one interaction of a cassette of ours,
// or the whole of another recorder's file.
const maxText = 1 << 30

var errTooLong = errors.New("over the limit of 1 GiB for one interaction, or for a file that another recorder wrote")

// A section is a run of lines that is a YAML document by itself.
type section struct {
	line int // where it begins in the file
	text []byte
}

// A splitter cuts a cassette into sections, so that no parser sees all of it.
type splitter struct {
	r    *bufio.Reader
	size int64 // of the file, which its text is at least about as long as
	line int
}

// read returns the next line and those after it, until one for which stop
// holds. stop sees only a line's first few bytes.
func (s *splitter) read(sizeHint int, stop func(start []byte) bool) (section, error) {
	out := section{line: s.line + 1, text: make([]byte, 0, sizeHint)}
	for {
		start, err := s.r.Peek(16)
		if err != nil && err != io.EOF {
			return out, err
		}
		if bytes.HasPrefix(start, []byte("<<<<<<< ")) {
			return out, fmt.Errorf("line %d: merge-conflict markers; take one side with `git checkout --ours`, then add the other with `tooltape export OURS THEIRS OURS`", s.line+1)
		}
		if len(start) == 0 || len(out.text) > 0 && stop(start) {
			return out, nil
		}
		s.line++
		for err = bufio.ErrBufferFull; err == bufio.ErrBufferFull; {
			var part []byte
			part, err = s.r.ReadSlice('\n')
			if len(out.text)+len(part) > maxText {
				return out, fmt.Errorf("line %d: %w", s.line, errTooLong)
			}
			out.text = append(out.text, part...)
		}
		if err != nil && err != io.EOF {
			return out, err
		}
	}
}

func never([]byte) bool { return false }

func startsItem(start []byte) bool { return bytes.HasPrefix(start, []byte("- ")) }

func atMargin(start []byte) bool { return bytes.IndexByte([]byte(" \r\n#"), start[0]) < 0 }

func hasTopKey(text []byte, key string) bool {
	return bytes.HasPrefix(text, []byte(key+":")) || bytes.Contains(text, []byte("\n"+key+":"))
}

// head reads up to the first interaction. It reports whether the file is laid
// out as we write it; if not, it has read the whole file.
func (s *splitter) head() (head section, streamed bool, err error) {
	if start, _ := s.r.Peek(s.r.Size()); s.size > maxText && !hasTopKey(start, "tooltape") {
		return head, false, errTooLong
	}
	if head, err = s.read(0, startsItem); err != nil {
		return head, false, err
	}
	if hasTopKey(head.text, "tooltape") && !hasTopKey(head.text, "version") &&
		bytes.HasSuffix(bytes.TrimSpace(head.text), []byte("\ninteractions:")) {
		return head, true, nil
	}
	rest, err := s.read(0, never)
	head.text = append(head.text, rest.text...)
	return head, false, err
}

// items yields each interaction's text, and checks the end of the file.
func (s *splitter) items() iter.Seq2[section, error] {
	return func(yield func(section, error) bool) {
		for size := 0; ; {
			item, err := s.read(min(size+size/8, 1<<20), atMargin)
			if err == nil && !startsItem(item.text) {
				if err = s.end(item); err == nil {
					return
				}
			} else if _, peek := s.r.Peek(1); err == nil && peek == io.EOF {
				err = errTorn
			}
			if !yield(item, err) || err != nil {
				return
			}
			size = len(item.text)
		}
	}
}

func (s *splitter) end(tail section) error {
	rest, err := s.read(0, never)
	if err != nil {
		return err
	}
	tail.text = append(tail.text, rest.text...)
	if len(bytes.TrimSpace(tail.text)) < len("version: 2") {
		return errTorn
	}
	var d document
	if err := tail.parse(&d); err != nil {
		return err
	}
	if d.Tooltape != nil || len(d.Interactions) > 0 {
		return fmt.Errorf("line %d: a second cassette begins; merge cassettes with `tooltape export A B MERGED`", tail.line)
	}
	return checkVersion(d.Version)
}

func (s *splitter) exchanges(m *Manifest) iter.Seq2[*Exchange, error] {
	return parallel.Map(s.items(), func(item section) (*Exchange, error) {
		skeleton, request, response := liftBodies(item.text)
		var list []interaction
		if err := yaml.Unmarshal(skeleton, &list); err != nil || len(list) != 1 || !utf8.Valid(item.text) {
			// Parse it as it stands, for an error with the right line.
			return nil, cmp.Or(item.parse(&list), fmt.Errorf("the interaction at line %d is damaged", item.line))
		}
		e, err := list[0].exchange(m)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", item.line, err)
		}
		if request != nil {
			e.Request.Body = request
		}
		if response != nil {
			e.Response.Body = response
		}
		return e, nil
	})
}

func (s section) parse(into any) error {
	if err := yaml.Unmarshal(s.text, into); err != nil {
		line, reason := yamlfile.Explain(s.text, s.line, err)
		return fmt.Errorf("line %d: %s", line, reason)
	}
	return nil
}

// liftBodies takes out of an interaction the bodies that are literal blocks, as
// the writer lays them out. They are most of its bytes, and need no parser.
func liftBodies(item []byte) (skeleton, request, response []byte) {
	var body *[]byte
	skeleton = make([]byte, 0, 1024)
	for len(item) > 0 {
		line, rest := cutLine(item)
		item = rest
		switch string(line) {
		case "  request:":
			body = &request
		case "  response:":
			body = &response
		case "    body: |", "    body: |-", "    body: |+":
			if first := len(bodyIndent); body != nil && bytes.HasPrefix(rest, []byte(bodyIndent)) && len(rest) > first && rest[first] > ' ' {
				*body, item = readBlock(rest, line[len(line)-1])
				line = []byte(`    body: ""`)
			}
		}
		skeleton = append(append(skeleton, line...), '\n')
	}
	return skeleton, request, response
}

func cutLine(text []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(text, []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r")), rest
}

// readBlock reads the lines of a literal block whose header ended in chomp.
func readBlock(text []byte, chomp byte) (block, rest []byte) {
	rest = text
	for len(rest) > 0 {
		line, after := cutLine(rest)
		content, indented := bytes.CutPrefix(line, []byte(bodyIndent))
		if !indented && len(bytes.TrimLeft(line, " ")) > 0 {
			break
		}
		rest = after
		if block == nil { // one line is most often all there is, or a small share of the rest
			block = make([]byte, 0, max(len(content)+1, min(len(rest), 8<<10)))
		}
		if indented {
			block = append(block, content...)
		}
		block = append(block, '\n')
	}
	end := len(bytes.TrimRight(block, "\n"))
	switch chomp {
	case '-':
		block = block[:end]
	case '|':
		block = block[:end+1]
	}
	return block, rest
}

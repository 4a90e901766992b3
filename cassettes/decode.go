package cassettes

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/parallel"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// maxText is the most text that is parsed at once. For our cassettes that is one
// interaction, and for another recorder's it is the whole file.
const maxText = 1 << 30

// maxUnmeasured is the most text that is held before it is known to be within maxText.
// A small compressed file can expand to any size.
const maxUnmeasured = 16 << 20

var errTooLong = errors.New("over the limit of 1 GiB for one interaction, or for a file that another recorder wrote")

// A section is a part of a file that is valid YAML by itself.
type section struct {
	line int // the line of the file on which it begins
	text []byte
}

// A splitter cuts a cassette into sections: the head, and then each interaction.
// They are parsed separately, so the whole file is never in memory.
type splitter struct {
	r    *bufio.Reader
	size int64 // the size of the file on disk
	line int   // the number of lines read so far

	offset int64 // the number of bytes read so far
	// reread reads the same text again from its start. It is nil in that second reading.
	reread func(use func(*splitter) error) (sealed bool, err error)
	// measured means that every section to come is known to be within the limit.
	measured bool
}

// read returns the next section. It takes one line, and then more until stop returns
// true for the first bytes of the next line, or the file ends.
func (s *splitter) read(sizeHint int, stop func(start []byte) bool) (section, error) {
	out := section{line: s.line + 1, text: make([]byte, 0, sizeHint)}
	begins, onlyMeasuring := s.offset, s.reread == nil
	for {
		start, err := s.r.Peek(16)
		if err != nil && err != io.EOF {
			return out, err
		}
		if bytes.HasPrefix(start, []byte("<<<<<<< ")) {
			return out, exitcode.WithHint(fmt.Errorf("line %d: merge-conflict markers are left in the file", s.line+1),
				"take one side with `git checkout --ours`, then add the other with `tooltape export OURS THEIRS OURS`")
		}
		if len(start) == 0 || s.offset > begins && stop(start) {
			return out, nil
		}
		s.line++
		// A line that is longer than the buffer arrives in several parts.
		for err = bufio.ErrBufferFull; err == bufio.ErrBufferFull; {
			var part []byte
			part, err = s.r.ReadSlice('\n')
			s.offset += int64(len(part))
			if err := s.checkSize(begins, stop); err != nil {
				return out, err
			}
			if !onlyMeasuring {
				out.text = appendDoubling(out.text, part)
			}
		}
		if err != nil && err != io.EOF {
			return out, err
		}
	}
}

// appendDoubling is like append, which leaves five times a large slice's size as garbage.
func appendDoubling(text, part []byte) []byte {
	if len(text)+len(part) > cap(text) {
		text = slices.Grow(text, len(text)+len(part))
	}
	return append(text, part...)
}

// checkSize refuses the section that begins at an offset if it is over the limit. When
// a section first grows large, the rest of the file is measured without being kept.
func (s *splitter) checkSize(begins int64, stop func(start []byte) bool) error {
	size := s.offset - begins
	if size > maxText {
		return fmt.Errorf("line %d: %w", s.line, errTooLong)
	}
	if size <= maxUnmeasured || s.measured || s.reread == nil {
		return nil
	}
	s.measured = true
	_, err := s.reread(func(again *splitter) error {
		again.reread = nil
		for again.offset < begins && !again.atEOF() { // line by line, to count them
			if _, err := again.read(0, always); err != nil {
				return err
			}
		}
		for !again.atEOF() {
			if _, err := again.read(0, stop); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

// rest returns all that is left of the file.
func (s *splitter) rest() (section, error) {
	s.measured = false // its parts may have been measured, but not its whole
	return s.read(0, never)
}

func always([]byte) bool { return true }

func never([]byte) bool { return false }

func startsItem(start []byte) bool { return bytes.HasPrefix(start, []byte("- ")) }

// isUnindented reports whether a line starts a top-level key or a list item.
func isUnindented(start []byte) bool { return bytes.IndexByte([]byte(" \r\n#"), start[0]) < 0 }

func hasTopKey(text []byte, key string) bool {
	return bytes.HasPrefix(text, []byte(key+":")) || bytes.Contains(text, []byte("\n"+key+":"))
}

// head reads up to the first interaction. If the file is not laid out as we write
// it, head returns the whole file, and canStream is false.
func (s *splitter) head() (head section, canStream bool, err error) {
	// Refuse another recorder's oversized file without reading it all.
	if start, _ := s.r.Peek(s.r.Size()); s.size > maxText && !hasTopKey(start, "tooltape") {
		return head, false, errTooLong
	}
	if head, err = s.read(0, startsItem); err != nil {
		return head, false, err
	}
	interactionsFollow := bytes.HasSuffix(bytes.TrimSpace(head.text), []byte("\ninteractions:"))
	if interactionsFollow && hasTopKey(head.text, "tooltape") && !hasTopKey(head.text, "version") {
		return head, true, nil
	}
	rest, err := s.rest()
	head.text = append(head.text, rest.text...)
	return head, false, err
}

// items yields each interaction's text, and then checks the end of the file.
func (s *splitter) items() iter.Seq2[section, error] {
	return func(yield func(section, error) bool) {
		for previousSize := 0; ; {
			// An interaction is usually about as long as the one before it.
			item, err := s.read(min(previousSize+previousSize/8, 1<<20), isUnindented)
			if err == nil && !startsItem(item.text) {
				if err = s.checkEnd(item); err == nil {
					return
				}
			} else if err == nil && s.atEOF() {
				err = errTruncated // The version line must follow the last interaction.
			}
			if !yield(item, err) || err != nil {
				return
			}
			previousSize = len(item.text)
		}
	}
}

func (s *splitter) atEOF() bool {
	_, err := s.r.Peek(1)
	return err == io.EOF
}

// checkEnd checks that only the version follows the last interaction. tail is the
// part of that text which has already been read.
func (s *splitter) checkEnd(tail section) error {
	rest, err := s.rest()
	if err != nil {
		return err
	}
	tail.text = append(tail.text, rest.text...)
	if len(bytes.TrimSpace(tail.text)) < len("version: 2") {
		return errTruncated
	}
	var d document
	if err := tail.parse(&d); err != nil {
		return err
	}
	if d.Tooltape != nil || len(d.Interactions) > 0 {
		return exitcode.WithHint(fmt.Errorf("line %d: a second cassette begins, but a file can hold only one", tail.line),
			"merge cassettes with `tooltape export A B MERGED`")
	}
	return checkVersion(d.Version)
}

// exchanges parses the interactions on all cores, and yields them in order.
func (s *splitter) exchanges(m *Manifest) iter.Seq2[*Exchange, error] {
	size := func(item section) int { return len(item.text) }
	return parallel.MapSized(s.items(), size, func(item section) (*Exchange, error) {
		skeleton, request, response := extractBodies(item.text)
		var list []interaction
		err := yaml.Unmarshal(skeleton, &list)
		if err != nil || len(list) != 1 || !utf8.Valid(item.text) {
			// Parse the original text, so that the error has the right line number.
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

// parseDocument parses a section that holds the start of one of our cassettes.
func (s section) parseDocument(sealed bool) (d document, m Manifest, err error) {
	if err := s.parse(&d); err != nil {
		return d, m, err
	}
	m, err = d.manifest(sealed)
	return d, m, err
}

// parse decodes the section. Its errors give line numbers in the whole file.
func (s section) parse(into any) error {
	if err := yaml.Unmarshal(s.text, into); err != nil {
		line, reason := yamlfile.Explain(s.text, s.line, err)
		return fmt.Errorf("line %d: %s", line, reason)
	}
	return nil
}

// extractBodies cuts out the bodies that [encode] wrote as literal blocks, and returns
// the rest of the interaction as skeleton. The bodies are most of the bytes, and
// reading them directly is much faster than parsing them as YAML. A body in any
// other style stays in the skeleton, and is returned as nil.
func extractBodies(item []byte) (skeleton, request, response []byte) {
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
			content, indented := bytes.CutPrefix(rest, []byte(bodyIndent))
			hasOurIndent := indented && len(content) > 0 && content[0] > ' '
			if body != nil && hasOurIndent {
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

// readBlock reads the lines of a YAML literal block. chomp is the last byte of the
// block's header: '-' drops the final newlines, '|' keeps one, and '+' keeps all.
func readBlock(text []byte, chomp byte) (block, rest []byte) {
	rest = text
	for len(rest) > 0 {
		line, after := cutLine(rest)
		content, indented := bytes.CutPrefix(line, []byte(bodyIndent))
		if !indented && len(bytes.TrimLeft(line, " ")) > 0 {
			break
		}
		rest = after
		if block == nil {
			// Most bodies are one line of JSON. A stream has many short lines, so allow 8 KiB.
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

package cassettes

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tooltape/tooltape/internal/text/yamlfile"
	"github.com/tooltape/tooltape/internal/wire"
)

// readForeign reads a go-vcr, vcrpy, Ruby VCR or HAR file.
func readForeign(data []byte) ([]*Exchange, error) {
	root, err := yamlfile.ParseRecorded(data)
	if err != nil {
		return nil, err
	}
	list, read := yamlfile.Get(root, "interactions", "http_interactions"), readVCR
	if log := yamlfile.Get(root, "log"); list == nil {
		list, read = yamlfile.Get(log, "entries"), harReader(log)
	}
	if list == nil {
		return nil, fmt.Errorf("line %d: this is not a tooltape, go-vcr, vcrpy, Ruby VCR or HAR file: it has no interactions, http_interactions or log.entries", root.Line)
	}
	if list.Kind != yaml.SequenceNode && !yamlfile.IsNull(list) {
		return nil, fmt.Errorf("line %d: the interactions must be a list", list.Line)
	}
	var exchanges []*Exchange
	size := 0
	for _, n := range list.Content {
		e, err := read(n)
		if err == nil && e != nil {
			err = normalizeForeign(e)
			size += len(e.Request.Body) + len(e.Response.Body)
			exchanges = append(exchanges, e)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", n.Line, err)
		}
		if size > maxForeignBodies {
			return nil, fmt.Errorf("line %d: the bodies so far are over the limit of 1 GiB for another recorder's file; split it", n.Line)
		}
	}
	return exchanges, nil
}

// normalizeForeign checks an exchange from another recorder, and converts it to our
// conventions: the case and rep become fields, and the bodies are decompressed.
func normalizeForeign(e *Exchange) (err error) {
	request, response := &e.Request, &e.Response
	request.Method = strings.ToUpper(request.Method)
	switch {
	case request.Method == "":
		return errIncomplete("method")
	case request.URL == "":
		return errIncomplete("URL")
	case !isStatusCode(response.Status):
		return errIncomplete("status code")
	}
	request.URL = escapeOddCharacters(withoutPlaceholders(request.URL))
	if _, err := url.Parse(request.URL); err != nil {
		// The URL stays out of the message, as it may hold a key.
		return fmt.Errorf("the request's URL cannot be parsed: %w", err.(*url.Error).Err)
	}
	e.Case, e.Rep = request.Header.Get(CaseHeader), request.Header.Get(RepHeader)
	request.Header.Del(CaseHeader)
	request.Header.Del(RepHeader)

	if request.Body, err = decompress(request.Header, request.Body, maxForeignRequest); err != nil {
		return fmt.Errorf("the request's body %w", err)
	}
	// A recorder may have filtered out Content-Encoding. A model's answer is always
	// text, so one that begins like gzip data must be compressed.
	if isGzip(response.Body) && wire.Detect(request.Method, request.URL, request.Body) != "" {
		response.Header.Set("Content-Encoding", "gzip")
	}
	if response.Body, err = decompress(response.Header, response.Body, maxForeignResponse); err != nil {
		return fmt.Errorf("the response's body %w", err)
	}
	return nil
}

// escapeOrOddCharacter matches a valid escape, or else a character that url.Parse refuses.
var escapeOrOddCharacter = regexp.MustCompile(`%[0-9a-fA-F]{2}|[%\x00-\x1f\x7f]`)

// escapeOddCharacters repairs a URL that a browser accepts and Go does not:
// /50%_off.png becomes /50%25_off.png. Any other URL is left as it is.
func escapeOddCharacters(address string) string {
	if _, err := url.Parse(address); err == nil {
		return address
	}
	return escapeOrOddCharacter.ReplaceAllStringFunc(address, func(match string) string {
		if len(match) > 1 {
			return match
		}
		return url.PathEscape(match)
	})
}

func errIncomplete(what string) error {
	return fmt.Errorf("this interaction has no %s; the file may be cut short", what)
}

var (
	realAuthority   = regexp.MustCompile(`^([\pL\pN_.-]+|\[[0-9a-fA-F:.]+\])(:\d*)?$`)
	placeholderPort = regexp.MustCompile(`:\D.*`)
	placeholderMark = regexp.MustCompile(`%[0-9a-f]{2}|[^a-z0-9_.:-]`)
)

// withoutPlaceholders repairs a URL whose host a recorder replaced with a placeholder:
// <API_BASE>/chat/completions becomes http://api-base.invalid/chat/completions.
func withoutPlaceholders(address string) string {
	scheme, rest, absolute := strings.Cut(address, "://")
	absolute = absolute && !strings.ContainsAny(scheme, "/?")
	if !absolute {
		scheme, rest = "http", address
	}
	end := strings.IndexAny(rest+"/", "/?#")
	host := rest[strings.LastIndex(rest[:end], "@")+1 : end]
	if absolute && realAuthority.MatchString(host) {
		if _, err := url.Parse(address); err == nil {
			return address
		}
	} else {
		host = placeholderPort.ReplaceAllString(strings.ToLower(host), "")
		host = strings.ReplaceAll(placeholderMark.ReplaceAllString(host, ""), "_", "-")
		host = cmp.Or(host, "unknown")
		if !strings.ContainsAny(host, ".:") && host != "localhost" {
			host += ".invalid"
		}
	}
	return scheme + "://" + host + rest[end:]
}

// addForeignHeader adds a header line, unless it is one of HTTP/2's pseudo-headers.
// A value with newlines becomes several values, because that is how browsers
// save a repeated header.
func addForeignHeader(h http.Header, name, value string) {
	if name != "" && name[0] != ':' {
		for line := range strings.SplitSeq(value, "\n") {
			h.Add(name, line)
		}
	}
}

package scrub

import (
	"bytes"
	"slices"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"
)

// The names in these tables are spelled as [fold] spells them.
var (
	// credentialEndings end the name of a field that holds a credential in any request.
	credentialEndings = strings.Fields("apikey apikeystring accesskey secretkey privatekey clientsecret clientassertion codeverifier devicecode " +
		"accesstoken refreshtoken authtoken apitoken authorizationtoken bearertoken sessiontoken subjecttoken actortoken azureadtoken")
	// grantFields are credentials only in a request that has an OAuth grant_type.
	grantFields = []string{"password", "code", "assertion"}
	// tokenFields are the credentials that an OAuth server answers with.
	tokenFields = []string{"accesstoken", "refreshtoken", "idtoken", "clientsecret"}

	// sections are the fields that configure the services which a provider calls. Each
	// has the names that are credentials only there.
	sections = map[string][]string{
		"tools":         nil,
		"mcpservers":    nil,
		"datasources":   {"key", "password", "connectionstring", "embeddingkey"},
		"domainsecrets": {"value"},
		"clientsecret":  {"value"},
	}
	// contentFields hold prompts, tools' arguments and results, and schemas, which are left alone.
	contentFields = strings.Fields("input prompt variables arguments args structuredcontent functionresponse " +
		"function functiondeclarations inputexamples inputschema schema properties $defs definitions default examples")
	// textFields hold a prompt or an answer if they hold a string.
	textFields = strings.Fields("text content output instructions system")
)

// maxDepth is how deep the search goes. Each level reads its text once more.
const maxDepth = 12

func isCredentialField(folded string) bool {
	endsIn := func(ending string) bool { return strings.HasSuffix(folded, ending) }
	return folded == "authorization" || folded == "idtoken" || slices.ContainsFunc(credentialEndings, endsIn)
}

// A search collects the places of the credentials in one body.
type search struct {
	found []span
	// headers are the values of headers that hold no credential by their names.
	// They are removed where they stand, but not sought elsewhere.
	headers []span
}

// parseObject reads a body as a JSON object without copying it, since every
// request is read. The result must not outlive the body.
func parseObject(body []byte) (object gjson.Result, ok bool) {
	if !bytes.HasPrefix(bytes.TrimLeft(body, " \t\r\n"), []byte("{")) {
		return object, false
	}
	return gjson.Parse(unsafe.String(&body[0], len(body))), true
}

// searchRequest finds the credentials in a request's JSON or form.
func searchRequest(body []byte) (s search) {
	object, isJSON := parseObject(body)
	var extra []string
	if bytes.Contains(body[:min(len(body), maxFormSize)], []byte("grant_type")) && (!isJSON || object.Get("grant_type").Exists()) {
		extra = grantFields
	}
	if !isJSON {
		s.form(body, func(name string) bool { return isCredentialField(name) || slices.Contains(extra, name) })
		return s
	}
	s.settings(object, place{extra: extra})
	if mayHoldLinkCredentials(body, isCredentialParameter) {
		s.links(object, "", 0, isCredentialParameter)
	}
	return s
}

// searchAnswer finds the credentials in a response's JSON or form.
func searchAnswer(body []byte) (s search) {
	object, isJSON := parseObject(body)
	if !isJSON {
		s.form(body, func(name string) bool { return slices.Contains(tokenFields, name) })
		return s
	}
	s.answer(object, 0)
	if mayHoldLinkCredentials(body, isSignature) {
		s.links(object, "", 0, isSignature)
	}
	return s
}

// A place says where in a request the search is.
type place struct {
	depth     int
	inSection bool
	extra     []string // more names that are credentials here
}

// settings searches the objects of a request. It enters lists only in a section,
// because the others hold messages and data.
func (s *search) settings(container gjson.Result, at place) {
	at.depth++
	for key, value := range container.ForEach {
		name := fold(key.Str)
		extra, isSection := sections[name]
		switch {
		case value.Type == gjson.String:
			if isCredentialField(name) || slices.Contains(at.extra, name) {
				s.found = appendString(s.found, key.Str, value)
			}
		case value.Type != gjson.JSON || at.depth > maxDepth || slices.Contains(contentFields, name):
		case name == "headers" || name == "extraheaders":
			s.headerValues(value, at.inSection)
		case isSection:
			s.settings(value, place{depth: at.depth, inSection: true, extra: extra})
		case value.IsObject() || at.inSection:
			s.settings(value, at)
		}
	}
}

// headerValues adds the credentials in an object of headers. In a section it adds
// every value, since a service may give its credential any name.
func (s *search) headerValues(headers gjson.Result, inSection bool) {
	for key, value := range headers.ForEach {
		if isCredentialHeader(key.Str) {
			s.found = appendString(s.found, key.Str, value)
		} else if inSection {
			s.headers = appendString(s.headers, key.Str, value)
		}
	}
}

// answer finds OAuth's tokens, and the sections of the request that a provider
// repeats. An event of a stream has those under "response".
func (s *search) answer(object gjson.Result, depth int) {
	for key, value := range object.ForEach {
		name := fold(key.Str)
		extra, isSection := sections[name]
		switch {
		case value.Type == gjson.String && slices.Contains(tokenFields, name):
			s.found = appendString(s.found, key.Str, value)
		case value.Type == gjson.JSON && isSection:
			s.settings(value, place{inSection: true, extra: extra})
			if mayHoldLinkCredentials([]byte(value.Raw), isCredentialParameter) {
				s.links(value, name, depth, isCredentialParameter)
			}
		case value.IsObject() && name == "response" && depth == 0:
			s.answer(value, depth+1)
		}
	}
}

// links searches the fields whose whole value is a URL, such as an image's or an MCP
// server's. The items of a list go by the list's name.
func (s *search) links(value gjson.Result, name string, depth int, wanted func(name, value string) bool) {
	isContent := slices.Contains(contentFields, name) && !value.IsArray()
	switch {
	case isContent || depth > maxDepth:
	case value.Type == gjson.JSON:
		for key, child := range value.ForEach {
			childName := fold(key.Str)
			if value.IsArray() && child.Type == gjson.String {
				childName = name
			}
			s.links(child, childName, depth+1, wanted)
		}
	case strings.HasPrefix(value.Str, "http") && !strings.ContainsAny(value.Str, " \n") && !slices.Contains(textFields, name):
		for _, p := range linkCredentials([]byte(value.Raw), wanted) {
			s.found = append(s.found, span{p.name, value.Index + p.start, value.Index + p.end})
		}
	}
}

// maxFormSize is more than any OAuth request or answer needs.
const maxFormSize = 64 << 10

// form searches a body of the shape a=b&c=d.
func (s *search) form(body []byte, wanted func(folded string) bool) {
	body = bytes.TrimRight(body, "\r\n")
	if bytes.ContainsAny(body, "\r\n\x00") {
		return
	}
	start := 0
	for pair := range bytes.SplitSeq(body, []byte("&")) {
		name, value, _ := bytes.Cut(pair, []byte("="))
		isName := len(name) <= maxNameLength && !bytes.ContainsAny(name, ` "?`)
		if len(value) > 0 && isName && wanted(fold(string(name))) {
			s.found = append(s.found, span{string(name), start + len(name) + 1, start + len(pair)})
		}
		start += len(pair) + 1
	}
}

// appendString adds the text between a JSON string's quotes, if there is any.
func appendString(spans []span, name string, value gjson.Result) []span {
	if value.Type != gjson.String || value.Str == "" {
		return spans
	}
	return append(spans, span{strings.Clone(name), value.Index + 1, value.Index + len(value.Raw) - 1})
}

// remove returns the body that was searched, with the placeholder for each credential.
func (s search) remove(body []byte) []byte {
	return replaceSpans(body, slices.Concat(s.found, s.headers))
}

// WithoutFields returns a request's body, or a part of one such as --extra-body, with
// the placeholder in each credential field.
func WithoutFields(body []byte) []byte { return searchRequest(body).remove(body) }

// A Field is a credential field that a body holds.
type Field struct{ Name, Value string }

// FieldsIn returns the credential fields that were not removed from an exchange's bodies.
func FieldsIn(request, response []byte) (inRequest, inResponse []Field) {
	return searchRequest(request).fields(request), searchAnswer(response).fields(response)
}

func (s search) fields(body []byte) (fields []Field) {
	for _, found := range s.found {
		if value := string(body[found.start:found.end]); !strings.Contains(value, Placeholder) {
			fields = append(fields, Field{found.name, value})
		}
	}
	return fields
}

// GaveToken reports whether a recorded answer gave a token, which was removed from it.
func GaveToken(answer []byte) bool {
	if !bytes.Contains(answer, []byte(Placeholder)) {
		return false
	}
	isToken := func(found span) bool { return slices.Contains(tokenFields, fold(found.name)) }
	return slices.ContainsFunc(searchAnswer(answer).found, isToken)
}

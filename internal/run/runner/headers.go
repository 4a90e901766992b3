package runner

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/providers"
)

// sdkHeaders returns the headers that the provider's own SDKs take from the environment.
func sdkHeaders(sdk providers.SDK) (http.Header, error) {
	header := http.Header{}
	for name, variable := range sdk.HeaderVars {
		if value := strings.TrimSpace(os.Getenv(variable)); value != "" {
			header.Set(name, value)
		}
	}
	for line := range strings.Lines(os.Getenv(sdk.CustomHeadersVar)) {
		if !strings.Contains(line, ":") { // the SDKs skip such a line
			continue
		}
		name, value, err := splitHeader(line)
		if err != nil {
			return nil, fmt.Errorf("$%s: %w", sdk.CustomHeadersVar, err)
		}
		header.Set(name, value)
	}
	return header, nil
}

// flagHeaders returns the headers that --header gives, with each ${VAR} filled in.
// It also returns those variables' values, which may be secret.
func flagHeaders(flags []string) (header http.Header, secrets []string, err error) {
	header = http.Header{}
	for i, flag := range flags {
		var unset string
		line := suite.Variable.ReplaceAllStringFunc(flag, func(reference string) string {
			variable := strings.Trim(reference, "${}")
			value := strings.TrimSpace(os.Getenv(variable))
			if value == "" {
				unset = variable
			}
			secrets = append(secrets, value)
			return value
		})
		if unset != "" {
			return nil, nil, fmt.Errorf("--header needs $%s, which is not set", unset)
		}
		name, value, err := splitHeader(line)
		if err != nil {
			return nil, nil, fmt.Errorf("--header number %d: %w", i+1, err)
		}
		if value == "" {
			return nil, nil, fmt.Errorf("--header %s has no value; write it in single quotes, so that the shell leaves ${VAR} alone", name)
		}
		header.Add(name, value)
	}
	return header, secrets, nil
}

var headerName = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")

// splitHeader reads "Name: value". Its errors quote nothing, since the line may hold a key.
func splitHeader(line string) (name, value string, err error) {
	name, value, hasColon := strings.Cut(line, ":")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if !hasColon || !headerName.MatchString(name) {
		return "", "", errors.New("write a header as 'Name: value' or 'Name: ${VAR}'")
	}
	if strings.ContainsFunc(value, unicode.IsControl) {
		return "", "", fmt.Errorf("the value of %s has a line break or another control character", name)
	}
	return name, value, nil
}

// secretsHeader tells the proxy about values that it must keep out of the
// recording, should the provider repeat them. The proxy does that for any header
// with "secret" in its name, and does not forward one that Connection names.
const secretsHeader = "X-Tooltape-Secret"

// addHeaders puts the endpoint's own headers on a request, in place of any that it has.
func (e endpoint) addHeaders(req *http.Request) {
	maps.Copy(req.Header, e.header.Clone())
	if len(e.secrets) > 0 {
		req.Header[secretsHeader] = slices.Clone(e.secrets)
		req.Header.Set("Connection", secretsHeader)
	}
}

package runner

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/text/weburl"
	"github.com/tooltape/tooltape/internal/wire"
)

// An endpoint says where requests go, and with which key.
type endpoint struct {
	api  request.API
	base *url.URL
	key  string
	// keySource tells the user where the key comes from, such as "$OPENAI_API_KEY".
	keySource string
	// header holds the key and the user's own headers. None of it is in the plan.
	header http.Header
	// secrets are the values of the variables that --header uses.
	secrets []string

	azure      bool
	apiVersion string // for Azure's api-version parameter
}

// endpoint reads the base URL, the key and the headers from the flags and the
// environment. The URL never comes from the cassette: a cassette made by a
// stranger could otherwise have the user's key sent to the stranger's server.
//
// An offline run sends nothing, so it gets none of them here.
func (o Options) endpoint(api request.API) (endpoint, error) {
	e := endpoint{api: api}
	if o.Offline {
		return e, nil
	}
	if err := e.readAddress(o); err != nil {
		return endpoint{}, err
	}
	header, err := sdkHeaders(api.SDK)
	if err != nil {
		return endpoint{}, err
	}
	given, secrets, err := flagHeaders(o.Headers)
	if err != nil {
		return endpoint{}, err
	}
	// As in the SDKs, their header variables win over the usual key. Flags win over both.
	e.header, e.secrets = e.readCredential(o.KeyEnv), secrets
	if o.KeyEnv != "" {
		maps.Copy(header, e.header)
	}
	maps.Copy(e.header, header)
	maps.Copy(e.header, given)
	return e, nil
}

// readAddress sets the base URL, and for Azure the API version.
func (e *endpoint) readAddress(o Options) error {
	speaksOpenAI := e.api.Dialect != wire.Anthropic
	variable := e.api.BaseVar
	hasOwnSettings := o.Upstream != "" || os.Getenv(variable) != "" || os.Getenv(e.api.KeyVar) != "" || o.KeyEnv != ""
	if speaksOpenAI && !hasOwnSettings && os.Getenv(azureEndpointVar) != "" {
		variable = azureEndpointVar
	}
	source := "--upstream"
	if o.Upstream == "" {
		source = "$" + variable
	}
	base, ok := weburl.Parse(strings.TrimSpace(cmp.Or(o.Upstream, os.Getenv(variable), e.api.Home)))
	if !ok {
		return fmt.Errorf("%s must be a base URL that starts with http:// or https://, such as %s", source, e.api.Home)
	}
	base.Path, base.RawPath = strings.TrimRight(base.Path, "/"), strings.TrimRight(base.RawPath, "/")
	e.base = base
	e.azure = speaksOpenAI && (variable == azureEndpointVar || isAzure(base))
	if e.azure {
		e.useAzureAddress()
	}
	return nil
}

// readCredential sets the key, and returns the header that carries it. keyEnv is
// the variable that the user named, if any.
func (e *endpoint) readCredential(keyEnv string) http.Header {
	variables := []string{e.api.KeyVar, e.api.TokenVar}
	if e.azure {
		variables = []string{azureKeyVar, azureTokenVar, e.api.KeyVar}
	}
	firstSet := slices.IndexFunc(variables, func(name string) bool { return strings.TrimSpace(os.Getenv(name)) != "" })
	variable := cmp.Or(keyEnv, variables[max(firstSet, 0)])
	e.key, e.keySource = readKey(variable)

	isToken := variable == e.api.TokenVar || variable == azureTokenVar || e.azure && isEntraToken(e.key)
	switch {
	case e.key == "":
		return http.Header{}
	case isToken:
		return http.Header{"Authorization": {"Bearer " + e.key}}
	case e.azure:
		return http.Header{"Api-Key": {e.key}}
	}
	return e.api.KeyHeader(e.key)
}

// readKey returns the API key in an environment variable, and the words with
// which a message can refer to that variable.
func readKey(variable string) (key, source string) {
	key = strings.TrimSpace(os.Getenv(variable))
	// An unset name with lower-case letters may be a key that the user pasted
	// after --key-env by mistake, so it must not be printed.
	if key == "" && variable != strings.ToUpper(variable) {
		return "", "the variable named by --key-env"
	}
	return key, "$" + variable
}

// address returns a URL without its user name and query, which may hold credentials.
func address(u *url.URL) string {
	return u.Scheme + "://" + strings.ToLower(u.Host) + strings.TrimRight(u.Path, "/")
}

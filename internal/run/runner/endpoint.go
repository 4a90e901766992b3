package runner

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/text/weburl"
)

// An endpoint says where requests go, and with which key.
type endpoint struct {
	api  request.API
	base *url.URL
	key  string
	// keySource tells the user where the key comes from, such as "$OPENAI_API_KEY".
	keySource string
}

// endpoint reads the base URL and the key from the flags and the environment.
// The URL never comes from the cassette: a cassette made by a stranger could
// otherwise have the user's key sent to the stranger's server.
//
// An offline run sends nothing, so it gets neither a URL nor a key here.
func (o Options) endpoint(api request.API) (endpoint, error) {
	if o.Offline {
		return endpoint{api: api}, nil
	}
	source := "--upstream"
	if o.Upstream == "" {
		source = "$" + api.BaseVar
	}
	base, ok := weburl.Parse(strings.TrimSpace(cmp.Or(o.Upstream, os.Getenv(api.BaseVar), api.Home)))
	if !ok {
		return endpoint{}, fmt.Errorf("%s must be a base URL that starts with http:// or https://, such as %s", source, api.Home)
	}
	base.Path, base.RawPath = strings.TrimRight(base.Path, "/"), strings.TrimRight(base.RawPath, "/")
	key, keySource := readKey(cmp.Or(o.KeyEnv, api.KeyVar))
	return endpoint{api: api, base: base, key: key, keySource: keySource}, nil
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

package intercept

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/tooltape/tooltape/internal/exchange/scrub"
)

// A token exchange trades one credential for another, in the bodies of its request
// and its answer. So it is never recorded.

// maxTokenRequest is how much of a token request is searched for the placeholder.
const maxTokenRequest = 64 << 10

var tokenPath = regexp.MustCompile(`/oauth2?(/v[\d.]+)?/token/?$`)

// isOwnTokenExchange reports whether r asks a model host for a token.
func isOwnTokenExchange(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.Contains(r.URL.Path, "/token") && tokenPath.MatchString(r.URL.Path)
}

// serveOwnToken answers a token exchange at a model host. Replay makes a token up
// whatever the credentials, because the token's only use is at a host that is replayed.
func (in *Interceptor) serveOwnToken(w http.ResponseWriter, r *http.Request, origin *url.URL) {
	in.note(origin, func(h *hostLog) { h.requested = true })
	if in.options.Record {
		in.send(w, r, origin)
		return
	}
	writeOAuthToken(w)
}

// serveCloudToken answers a request to a cloud's token service. A real credential
// gets a real token, since the program may need it for more than models.
func (in *Interceptor) serveCloudToken(w http.ResponseWriter, r *http.Request, origin *url.URL) {
	head, err := io.ReadAll(io.LimitReader(r.Body, maxTokenRequest))
	if err != nil {
		return
	}
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(head), r.Body))
	user, password, _ := r.BasicAuth()
	credentials := strings.Join([]string{string(head), r.Header.Get("Authorization"), user, password}, " ")
	if in.options.Record || !strings.Contains(credentials, scrub.Placeholder) {
		in.serveOtherHost(w, r, origin)
		return
	}
	form, _ := url.ParseQuery(string(head))
	if action := form.Get("Action"); stsAction.MatchString(action) {
		writeSTSCredentials(w, action)
	} else {
		writeOAuthToken(w)
	}
}

func writeOAuthToken(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"access_token": %q, "token_type": "Bearer", "expires_in": 3600}`, scrub.Placeholder)
}

var stsAction = regexp.MustCompile(`^[A-Za-z]+$`)

// stsAnswer has the fields of AssumeRole and its kin, and those of GetCallerIdentity.
const stsAnswer = `<%[1]sResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><%[1]sResult>
<Credentials>
<AccessKeyId>%[2]s</AccessKeyId><SecretAccessKey>%[2]s</SecretAccessKey>
<SessionToken>%[2]s</SessionToken><Expiration>%[3]s</Expiration>
</Credentials>
<Account>000000000000</Account><Arn>arn:aws:iam::000000000000:user/tooltape</Arn><UserId>%[2]s</UserId>
</%[1]sResult></%[1]sResponse>`

func writeSTSCredentials(w http.ResponseWriter, action string) {
	w.Header().Set("Content-Type", "text/xml")
	fmt.Fprintf(w, stsAnswer, action, scrub.Placeholder, time.Now().Add(time.Hour).UTC().Format(time.RFC3339))
}

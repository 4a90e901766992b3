package proxy

import (
	"net/http"

	"github.com/tooltape/tooltape/proxy/internal/miss"
)

// miss answers the nth request of its kind, for which the cassette has nothing.
func (p *Proxy) miss(r *request, nth int) (*http.Response, error) {
	p.count(&p.summary.Missed)
	message, err := miss.Miss{
		Tape: p.tape, Rules: p.rules, Command: p.options.RecordCommand,
		Request: r.scrubbed, Keys: r.keys, Nth: nth,
		Upstream: r.tag.upstream, Case: r.tag.caseID, Rep: r.tag.rep,
		LacksRedact: p.manifest.Redacted && len(p.redact) == 0,
	}.Explain()
	if err != nil {
		return nil, err
	}
	message = r.scrubber.Text(message) // the command that it suggests may hold the key
	p.options.Warn(message)
	return respond(r.Request, "miss", ownError(http.StatusUnprocessableEntity, "tooltape_miss", message)), nil
}

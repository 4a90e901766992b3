package proxy

import (
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/tape"
)

// recordedID returns the id under which the cassette answers r. That is r's own, unless
// r has a short "key" parameter and the cassette is an older one, which removed it.
func (p *Proxy) recordedID(r *request) (tape.RequestID, error) {
	if len(p.recorded[r.id].Answers) > 0 {
		return r.id, nil
	}
	olderURL, differs := scrub.WithoutKey(r.scrubbed.URL)
	if !differs {
		return r.id, nil
	}
	older, olderID := r.scrubbed, r.id
	older.URL = olderURL
	olderID.Key, _ = p.rules.Key(older)
	answers := p.recorded[olderID].Answers
	if len(answers) == 0 {
		return r.id, nil
	}
	recorded, err := answers[0].Request(nil)
	if err != nil || !scrub.MayLackKey(recorded.Header) {
		return r.id, err
	}
	return olderID, nil
}

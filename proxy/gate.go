package proxy

import (
	"net/http"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/modelcall"
)

// setGate makes the proxy ask gate before it sends a request to a provider. The
// tooltape command keeps to its budget in this way. Call it before the first request.
func (p *Proxy) setGate(gate modelcall.Gate) { p.gate = gate }

// forwardIfAdmitted forwards a request, unless the gate refuses it. A refusal
// is not recorded, so a later run sends the request.
func (p *Proxy) forwardIfAdmitted(r *request, earlier attempt) (*http.Response, error) {
	if p.gate == nil {
		return p.forward(r, earlier, func(*cassettes.Exchange) {})
	}
	ended, err := p.gate(r.exchange(cassettes.Response{}).Request)
	if err == nil {
		return p.forward(r, earlier, ended)
	}
	defer p.inFlight.Done()
	reason := r.scrubber.Text(err.Error())
	p.refuse("refused a request: " + reason)
	return respond(r.Request, "refused", errorResponse(http.StatusPaymentRequired, "tooltape_budget", reason)), nil
}

package intercept

import (
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/tooltape/tooltape/internal/providers"
)

// A Report names the traffic of a run that did not reach the recorder.
type Report struct {
	// OtherHosts are the hosts that were passed on unread, or refused under
	// [Options.RefuseOthers]. They are sorted.
	OtherHosts []string
	// Unanswered says, for each model host at which a client got nowhere, what happened.
	Unanswered []string
}

// A hostLog is what has happened at one host.
type hostLog struct {
	other              bool // traffic was passed on unread, or refused
	connected          bool // a client finished a TLS handshake with the interceptor
	requested          bool // a request was read
	refusedCertificate bool
	wantsWebSocket     bool // a WebSocket was refused, and no plain request has followed
}

// note lets change read and write the log of origin's host.
func (in *Interceptor) note(origin *url.URL, change func(*hostLog)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.hosts[origin.Host] == nil {
		in.hosts[origin.Host] = new(hostLog)
	}
	change(in.hosts[origin.Host])
}

const otherWayIn = "Make it trust the file in $SSL_CERT_FILE, or reach tooltape by a base-URL variable (--via variables, with --upstream)."

// handshakeFailed warns, once for each host, that a client refused the certificate.
func (in *Interceptor) handshakeFailed(origin *url.URL, hungUp bool) {
	var isNews bool
	in.note(origin, func(h *hostLog) {
		// Some clients refuse by hanging up. But one that has been sending requests
		// hangs up only because it has no more need of the connection.
		isDoneWithIt := hungUp && h.connected
		isNews = !h.refusedCertificate && !isDoneWithIt
		h.refusedCertificate = h.refusedCertificate || isNews
	})
	if !isNews {
		return
	}
	effect := "so it cannot be answered"
	if in.options.Record || providers.IssuesTokens(origin.Hostname()) {
		effect = "so from here on that host is tunnelled and not recorded"
	}
	in.options.Warn(fmt.Sprintf("a client refused tooltape's certificate for %s, %s. %s", origin.Host, effect, otherWayIn))
}

func (in *Interceptor) report() (report Report) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, host := range slices.Sorted(maps.Keys(in.hosts)) {
		h := in.hosts[host]
		if h.other {
			report.OtherHosts = append(report.OtherHosts, host)
		}
		switch {
		case providers.IssuesTokens(host): // nothing there is recorded anyway
		case h.wantsWebSocket:
			report.Unanswered = append(report.Unanswered, fmt.Sprintf("a client asked %s for a WebSocket, and did not fall back to HTTP", host))
		case h.refusedCertificate && !in.options.Record:
			report.Unanswered = append(report.Unanswered, "a client refused the certificate for "+host)
		case h.connected && !h.requested && !h.refusedCertificate:
			in.options.Warn(fmt.Sprintf("a client connected to %s and sent no request, so it may have refused tooltape's certificate. %s", host, otherWayIn))
		}
	}
	return report
}

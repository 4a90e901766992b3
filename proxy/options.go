package proxy

import (
	"encoding/json"
	"net/http"

	"github.com/tooltape/tooltape/proxy/internal/keep"
)

// These limit the size of a body after decompression, unless [Options] set other limits.
const (
	defaultMaxRequest  = 64 << 20
	defaultMaxResponse = 256 << 20
)

// Options say how a proxy behaves. The zero value replays.
type Options struct {
	// Record sends a request to the provider if the cassette has no good answer to it.
	Record bool
	// Upstreams are the base URLs to record from, each as URL or NAME=URL. The
	// default is OpenAI, Anthropic and Gemini, or wherever their SDKs' variables point.
	Upstreams []string
	// Via and Hosts are the values of the command's --via and --host, to save in the manifest.
	// Via replaces the cassette's, and Hosts add to it. With "both", Ollama is an upstream too.
	Via   string
	Hosts []string
	// Fresh asks the provider again for answers that the cassette already has.
	// Prune drops the exchanges that the run did not use. Both leave alone the
	// cases for which the run makes no request.
	Fresh, Prune bool
	// Reuse holds other recordings. Their answers are copied instead of paid for.
	Reuse []Source

	// Ignore holds JSONPaths and Mask holds regular expressions. The values that
	// they select do not count when requests are matched. They add to the rules
	// that the cassette already has.
	Ignore, Mask []string
	// Redact holds regular expressions for secrets to keep out of the recording.
	Redact []string
	// Repeat gives a request's last answer again once its answers have run out.
	Repeat bool
	// Faults also replays the failures that a retry superseded.
	Faults bool
	// Speed replays at that multiple of the recorded pace. At 0 there is no delay.
	Speed float64
	// MaxRequest and MaxResponse limit a body's size in bytes, after
	// decompression. The defaults are 64 MiB and 256 MiB.
	MaxRequest, MaxResponse int64

	// Plan is the plan of a sweep or an eval, to save in the manifest. A plan
	// lists every case of the cassette, so Fresh and Prune then keep only what the
	// run used or looked up with [Proxy.Recall]. A recorded redirect does not
	// count as an answer, because such a run does not follow it.
	Plan json.RawMessage
	// Sealed encrypts the recording. A recording that is sealed stays sealed.
	Sealed bool
	// Order, if set, ranks each case and rep. Exchanges are saved lowest rank first.
	// Without it, they are saved in the order of their requests.
	Order func(caseID, rep string) int

	// RecordCommand is the command that a miss suggests for recording the request.
	RecordCommand string
	// Warn is told about misses, refused requests, failures of the proxy itself
	// and upstreams that have moved. It may be called from many goroutines at once.
	Warn func(message string)

	// Transport sends requests to the provider while recording. Set it to trust a
	// private certificate, for example. The default uses the system's certificates
	// and the HTTPS_PROXY variable. Replay never uses it.
	Transport http.RoundTripper
}

// planned reports whether the run is a sweep or an eval, whose requests come
// from a plan, and not a user's program.
func (o Options) planned() bool { return o.Plan != nil }

func (o Options) policy() keep.Policy {
	return keep.Policy{Fresh: o.Fresh, Prune: o.Prune, AllCases: o.planned(), Faults: o.Faults}
}

package store

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/seal"
)

// A storedManifest is a manifest as the store encodes it. The plan is a string,
// because encoding/json would change the spacing of embedded JSON.
type storedManifest struct {
	Upstreams []cassettes.Upstream `json:"upstreams"`
	Ignore    []string             `json:"ignore"`
	Mask      []string             `json:"mask"`
	Redacted  bool                 `json:"redacted"`
	Plan      string               `json:"plan"`
	Via       string               `json:"via,omitempty"`
	Hosts     []string             `json:"hosts,omitempty"`
}

// encodeManifest returns m as JSON, encrypted if there is a key.
func encodeManifest(m cassettes.Manifest, key *seal.Key) ([]byte, error) {
	stored := storedManifest{m.Upstreams, m.Ignore, m.Mask, m.Redacted, string(m.Plan), m.Via, m.Hosts}
	if key == nil {
		return json.Marshal(stored)
	}
	return sealBlob(key, func(w io.Writer) error { return json.NewEncoder(w).Encode(stored) })
}

// decodeManifest reverses encodeManifest. A take that was never saved has a nil blob.
func decodeManifest(blob []byte) (m cassettes.Manifest, err error) {
	if blob == nil {
		return m, nil
	}
	m.Sealed = isSealed(blob)
	key, err := keyFor(m)
	var r io.Reader = bytes.NewReader(blob)
	if key != nil {
		r, err = key.Open(r)
	}
	if err != nil {
		return m, err
	}
	var stored storedManifest
	err = json.NewDecoder(r).Decode(&stored)
	m.Upstreams, m.Ignore, m.Mask, m.Redacted = stored.Upstreams, stored.Ignore, stored.Mask, stored.Redacted
	m.Via, m.Hosts = stored.Via, stored.Hosts
	if stored.Plan != "" {
		m.Plan = json.RawMessage(stored.Plan)
	}
	return m, err
}

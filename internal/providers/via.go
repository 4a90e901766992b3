package providers

import (
	"fmt"
	"strings"
)

// A Via is the way in which a program's traffic reaches tooltape.
type Via string

// The ways in.
const (
	ViaVariables Via = "variables" // the SDKs' base-URL variables
	ViaProxy     Via = "proxy"     // HTTPS_PROXY, with a certificate that the program trusts
	ViaBoth      Via = "both"
)

// ParseVia reads the value of --via, or of a cassette's "via".
func ParseVia(text string) (Via, error) {
	via := Via(strings.ToLower(text))
	if via != ViaVariables && !via.Intercepts() {
		return "", fmt.Errorf("%q is not a way in; want both, proxy or variables", text)
	}
	return via, nil
}

// Intercepts reports whether the program gets HTTPS_PROXY.
func (v Via) Intercepts() bool { return v == ViaProxy || v == ViaBoth }

package runner

import (
	"net/http"
	"testing"
	"time"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		seconds, milliseconds string
		wait                  time.Duration
		asked                 bool
	}{
		{"", "", 0, false},
		{"soon", "NaN", 0, false},
		{"-1", "", 0, false},
		{"0", "", 0, true},
		{"1.5", "", 1500 * time.Millisecond, true},
		{"9", "250", 250 * time.Millisecond, true},
		{"1e99", "", 24 * time.Hour, true},
		{"Tue, 01 Jan 2030 00:00:07 GMT", "", 7 * time.Second, true},
		{"Mon, 31 Dec 2029 00:00:00 GMT", "", 0, true},
	} {
		wait, asked := retryAfter(http.Header{"Retry-After": {c.seconds}, "Retry-After-Ms": {c.milliseconds}}, now)
		if wait != c.wait || asked != c.asked {
			t.Errorf("%+v: got %s, %v", c, wait, asked)
		}
	}
}

package scrub

import (
	"net/http"
	"net/url"
	"testing"
)

// AWS's SDKs choose their exception by this header, so a replay needs it.
func TestAWSErrorTypeIsRecorded(t *testing.T) {
	kept := New(&url.URL{}, nil, nil).ResponseHeader(http.Header{"X-Amzn-Errortype": {"ThrottlingException"}})
	if kept.Get("x-amzn-ErrorType") != "ThrottlingException" {
		t.Errorf("got %v", kept)
	}
}

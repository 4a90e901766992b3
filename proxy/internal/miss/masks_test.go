package miss

import (
	"encoding/json"
	"testing"

	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/tape"
)

// FuzzMasks checks that the masks in a hint do make the two requests match.
func FuzzMasks(f *testing.F) {
	f.Add("Today is ", "Saturday, December 26, 2026", "Monday, January 4, 2027", ".")
	f.Add("Now: ", "26 Dec 2026 23:59", "1 Jan 2027 00:01", " (UTC)")
	f.Add("go nonce=", "36ex at 9:05 AM", "36fy at 11:40 PM", "")
	f.Add("Ticket #", "17 in /tmp/a1 on localhost:81", "204 in /tmp/b2 on localhost:82", " for 2 rooms")
	f.Add("id: ", "0123abcd-x", "4567cdef-y", " id: 7")
	f.Fuzz(func(t *testing.T, before, recorded, now, after string) {
		request := func(value string) match.Request {
			body, _ := json.Marshal(map[string]string{"q": before + value + after})
			return tape.ForMatching(chat(string(body)).Request)
		}
		a, b := request(recorded), request(now)
		for _, d := range new(match.Rules).Differences(a, b) {
			masks := masksFor(d)
			rules, err := match.NewRules(nil, masks)
			if err != nil {
				t.Fatal(err)
			}
			if left := rules.Differences(a, b); masks != nil && len(left) > 0 {
				t.Errorf("the masks %q leave %+v", masks, left)
			}
		}
	})
}

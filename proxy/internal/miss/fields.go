package miss

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/exchange/match"
	"github.com/tooltape/tooltape/internal/text/lists"
)

// compareWithNearest returns the index of the nearest entry, or -1, and how the
// request differs from it.
//
// Fields that a new SDK adds or drops can outweigh a short prompt, and so lead the
// search to another prompt. If the first entry found has other fields than the
// request, the search is therefore repeated without that difference.
func (m Miss) compareWithNearest() (int, []match.Difference, error) {
	first, err := m.nearest()
	if first < 0 || err != nil {
		return -1, nil, err
	}
	differences, err := m.differencesFrom(m.Tape.Entries[first])
	if err != nil {
		return -1, nil, err
	}
	fields := len(lists.Filter(differences, addsOrDropsField))
	if fields == 0 || fields == len(differences) {
		return first, differences, nil
	}
	recorded, err := m.Tape.Entries[first].Request(nil)
	if err != nil {
		return -1, nil, err
	}
	reshaped := m
	reshaped.Request.Body = withFieldsOf(recorded.Body, m.Request.Body)
	_, reshaped.Size = m.Rules.Key(reshaped.Request)
	second, err := reshaped.nearest()
	if err != nil {
		return -1, nil, err
	}
	differences, err = m.differencesFrom(m.Tape.Entries[second])
	return second, differences, err
}

// addsOrDropsField reports whether d is a top-level field that only one request has.
func addsOrDropsField(d match.Difference) bool {
	name, isField := strings.CutPrefix(d.Path, "$.")
	return isField && !strings.ContainsAny(name, ".[") && isOneSided(d)
}

func isOneSided(d match.Difference) bool {
	return d.Recorded == match.Absent{} || d.Now == match.Absent{}
}

// withFieldsOf returns a JSON object that has the recorded object's fields, with
// the request's values wherever the request has the field too.
func withFieldsOf(recorded, request []byte) []byte {
	values := gjson.ParseBytes(request).Map()
	var members []string
	for name, value := range gjson.ParseBytes(recorded).ForEach {
		if own, ok := values[name.Str]; ok {
			value = own
		}
		members = append(members, name.Raw+":"+value.Raw)
	}
	return []byte("{" + strings.Join(members, ",") + "}")
}

package compare

import (
	"fmt"
	"strings"
	"testing"
)

func TestPrivateExtraBodyIsWithheld(t *testing.T) {
	before := map[string]string{"--extra-body": `{"tool_choice":{"name":"canary_a"}}`}
	after := map[string]string{"--extra-body": `{"tool_choice":{"name":"canary_b"}}`}
	for _, withheld := range []bool{false, true} {
		changes := settingChanges(before, after, withheld)
		if len(changes) != 1 || strings.Contains(fmt.Sprintf("%#v", changes), "canary") == withheld {
			t.Errorf("withheld %t: got %#v", withheld, changes)
		}
	}
}

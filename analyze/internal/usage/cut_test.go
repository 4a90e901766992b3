package usage

import (
	"testing"

	"github.com/tooltape/tooltape/internal/wire"
)

func TestCutPromptsOfNearlyEqualSize(t *testing.T) {
	for name, c := range map[string]struct {
		prompts []prompt
		warns   bool
	}{
		"only the longest lists are cut": {[]prompt{{1470, 346}, {22762, 4096}, {22813, 4096}}, true},
		"equal by chance":                {[]prompt{{22762, 5690}, {22770, 5690}}, false},
		"round by chance":                {[]prompt{{16300, 4080}, {16384, 4096}, {16384, 4096}}, false},
	} {
		var sizes PromptSizes
		for _, p := range c.prompts {
			sizes.Add(p.bytes, wire.Usage{Prompt: p.tokens})
		}
		if warning := sizes.CutWarning(); (warning != "") != c.warns {
			t.Errorf("%s: the warning is %q", name, warning)
		}
	}
}

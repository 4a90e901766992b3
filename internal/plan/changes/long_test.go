package changes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/render"
)

func TestEditsFarApartInALongTextStaySmall(t *testing.T) {
	var lines []string
	for i := range 2000 {
		lines = append(lines, fmt.Sprintf("Rule %d: always be brief.", i))
	}
	before := strings.Join(lines, "\n")
	for _, i := range []int{3, 700, 1990} {
		lines[i] = strings.Replace(lines[i], "always", "never", 1)
	}
	var edited []string
	for _, span := range (changes.Change{Before: before, After: strings.Join(lines, "\n")}).Diff().Spans {
		if span.Op != render.Same {
			edited = append(edited, span.Text)
		}
	}
	if want := slices.Repeat([]string{"always", "never"}, 3); !slices.Equal(edited, want) {
		t.Errorf("got %.100q, want %q", edited, want)
	}
}

package plain

import (
	"fmt"
	"strings"
)

// Some lists names, or the first few of many.
func Some(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(names[:most], ", "), Number(len(names)-most))
	}
	return strings.Join(names, ", ")
}

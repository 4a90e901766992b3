package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

const helpWidth = 80

// styleHelp makes --help list each command's flags in the order in which they were
// added, and wrap their descriptions to [helpWidth] columns.
func styleHelp(root *cobra.Command) {
	wrapped := fmt.Sprintf(".FlagUsagesWrapped %d", helpWidth)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", wrapped))
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false
	}
}

package tape

// Leftovers are the parts of a recording that a replay did not reach.
type Leftovers struct {
	// Unused counts the exchanges that no request used. For a folder, it counts
	// only those of the cases that the run touched.
	Unused int
	// FirstUnused is the index of the first of them.
	FirstUnused int
	// SkippedCases counts the cases of a folder that the run did not touch.
	SkippedCases int
	// Unconnected names the stdio MCP servers that the run's cases recorded and
	// that never connected.
	Unconnected []string
}

package main

import "runtime/debug"

// version returns what the go command stamped on the binary: a tag, or for any
// other commit a pseudo-version that ends in its hash, with "+dirty" if the
// tree had changes. A build with no stamp is "devel".
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

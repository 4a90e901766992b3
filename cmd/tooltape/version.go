package main

import "runtime/debug"

// version returns the version that the go command stamped on the binary. That is
// a tag, or else a pseudo-version that ends in the commit's hash, with "+dirty"
// if the tree had changes. A binary without a stamp is "devel".
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "devel"
	}
	return info.Main.Version
}

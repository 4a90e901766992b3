// Package overlap measures how much of their beginning and end two texts share.
package overlap

// Comparing this many bytes at once is much quicker than comparing them one by one.
const block = 128

// Prefix returns the length of the beginning that a and b share.
func Prefix[Text string | []byte](a, b Text) (n int) {
	limit := min(len(a), len(b))
	for n+block <= limit && string(a[n:n+block]) == string(b[n:n+block]) {
		n += block
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

// Suffix returns the length of the end that a and b share.
func Suffix(a, b []byte) (n int) {
	limit := min(len(a), len(b))
	for n+block <= limit && string(a[len(a)-n-block:len(a)-n]) == string(b[len(b)-n-block:len(b)-n]) {
		n += block
	}
	for n < limit && a[len(a)-n-1] == b[len(b)-n-1] {
		n++
	}
	return n
}

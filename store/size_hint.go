package store

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/tooltape/tooltape/internal/text/plain"
)

const (
	// A cassette is worth compressing if it is over largeCassette bytes and would
	// be worthwhileRatio times smaller.
	largeCassette   = 1_000_000
	worthwhileRatio = 10
	// sampleSize limits how many bytes are compressed to find that out.
	sampleSize = 4 << 20
)

// suggestCompression tells the user if the saved cassette is worth compressing. An
// empty file beside the cassette's lock remembers that they have been told.
func (t *Take) suggestCompression() {
	info, err := os.Stat(t.cassette)
	extension := filepath.Ext(t.cassette)
	if err != nil || info.IsDir() || info.Size() <= largeCassette || strings.EqualFold(extension, ".zst") {
		return
	}
	told := t.lock.Path() + ".size-hint"
	if _, err := os.Stat(told); err == nil {
		return
	}
	ratio, err := compressionRatio(t.cassette, info.Size())
	if err != nil || ratio < worthwhileRatio {
		return
	}
	compressed := strings.TrimSuffix(t.cassette, extension) + ".yaml.zst"
	t.warn("%s is %.1f MB, and would be about %s times smaller as %s; convert it with `%s`, then delete %[1]s",
		t.cassette, float64(info.Size())/1e6, plain.Number(ratio), compressed, plain.Command("tooltape", "export", t.cassette, compressed))
	_ = os.WriteFile(told, nil, 0o644) // at worst the hint is given again
}

// compressionRatio estimates how many times smaller a file would be. It samples the
// middle, because a cassette begins with its plan, which is unlike the rest.
func compressionRatio(path string, size int64) (int, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	length := min(size, sampleSize)
	sample := make([]byte, length)
	if _, err := io.ReadFull(io.NewSectionReader(file, (size-length)/2, length), sample); err != nil {
		return 0, err
	}
	// This is the level at which package cassettes compresses.
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return 0, err
	}
	defer encoder.Close()
	return len(sample) / len(encoder.EncodeAll(sample, nil)), nil
}

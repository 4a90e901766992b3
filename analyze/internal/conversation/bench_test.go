package conversation

import (
	"runtime"
	"testing"

	"github.com/tooltape/tooltape/internal/dev/bench/workload"
)

func TestALogKeepsNoRequestInMemory(t *testing.T) {
	recording := workload.Recording(workload.Images(4))
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	log, err := Read(recording)
	runtime.GC()
	runtime.ReadMemStats(&after)
	if grown := int64(after.HeapAlloc) - int64(before.HeapAlloc); err != nil || len(log.Steps) != 4 || grown > workload.ImageBytes {
		t.Errorf("the log takes %d bytes: %v", grown, err)
	}
	runtime.KeepAlive(recording)
}

func BenchmarkReadALongConversation(b *testing.B) {
	recording := workload.Recording(workload.Conversation(200))
	b.ReportAllocs()
	for b.Loop() {
		if log, err := Read(recording); err != nil || len(log.Conversations) != 1 {
			b.Fatalf("want one conversation: %v", err)
		}
	}
}
